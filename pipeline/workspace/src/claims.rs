//! Claiming a task under a lease, and answering it.

use rusqlite::params;
use schemars::JsonSchema;
use serde::Serialize;
use twe_flow::{Event, Mode, Output, Role, Turn, Usage};

use crate::{
    Actor, Error, Result, Task, TaskState, Topic, Workspace,
    board::must_say,
    database::{Tx, stored},
    live::Live,
    now,
    people::secret,
};

/// Open tasks that can start: those of no run, those that their run has left behind, and, while a slot is free (`?1`),
/// those of a run that is not paused.
const CAN_START: &str = "state = 'open' AND leaseUntil IS NULL AND (run IS NULL OR NOT isCurrent
    OR ?1 AND (SELECT state FROM runs WHERE id = run) != 'failed')";

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Claim {
    pub task: Task,
    /// Goes with each heartbeat, and with the result.
    pub lease: String,
}

/// The tasks that the engine's own agents can do.
#[derive(Debug, Default)]
pub struct Takes {
    pub names: Vec<String>,
    /// Of tasks that name no agent.
    pub modes: Vec<Mode>,
}

#[derive(Debug, Clone)]
pub struct Answer {
    /// Text and the handles of attachments, or the error.
    pub result: Result<(String, Vec<String>), String>,
    pub usage: Option<Usage>,
}

impl Tx<'_> {
    /// An agent that waits for a run of its own is not counted.
    pub fn has_free_slot(&self) -> Result<bool> {
        let sql = "SELECT count(*) FROM steps s WHERE phase = 'running' AND NOT EXISTS (
                     SELECT 1 FROM leads l JOIN runs r ON r.id = l.run WHERE l.task = s.task AND r.state NOT IN ('done', 'stopped'))";
        Ok(self.first::<u32>(sql, [])?.unwrap_or(0) < self.settings()?.slots)
    }

    fn with_step(&mut self, task: &Task, work: impl FnOnce(&mut Self, &mut Live, usize) -> Result<()>) -> Result<()> {
        let (Some(run), Some(step), true) = (task.run, &task.step, task.is_current) else { return Ok(()) };
        self.change(run, |tx, live| live.find(step).and_then(|step| work(tx, live, step)))
    }

    /// Puts claimed tasks that match `condition` back on the board.
    pub fn release(&mut self, condition: &str, params: impl rusqlite::Params) -> Result<()> {
        for task in self.all::<Task>(&format!("SELECT * FROM tasks WHERE state = 'claimed' AND {condition}"), params)? {
            let sql = "UPDATE tasks SET lease = NULL, leaseUntil = NULL, holder = NULL, isEnding = 0,
                       state = iif(isCurrent OR (SELECT state FROM runs WHERE id = run) = 'stopped', 'open', 'withdrawn') WHERE id = ?";
            self.run(sql, [task.id])?;
            self.with_step(&task, |_, live, step| Ok(live.run.apply(Event::Interrupt(step))?))?;
            self.changed(Topic::Task, task.id)?;
        }
        Ok(())
    }

    pub fn expire_leases(&mut self) -> Result<()> {
        self.release("leaseUntil < ?", [now()])
    }

    fn take(&mut self, task: Task, agent: &str, lease_until: Option<i64>) -> Result<Claim> {
        let lease = secret()?;
        let sql = "UPDATE tasks SET state = 'claimed', holder = ?, lease = ?, leaseUntil = ? WHERE id = ?";
        self.run(sql, params![agent, lease, lease_until, task.id])?;
        self.with_step(&task, |_, live, step| Ok(live.run.apply(Event::Start(step))?))?;
        self.changed(Topic::Task, task.id)?;
        Ok(Claim { task: self.by_id("tasks", "task", task.id)?, lease })
    }

    fn lease_end(&self) -> Result<i64> {
        Ok(now() + i64::from(self.settings()?.lease) * 1000)
    }

    fn must_hold(&self, id: i64, lease: &str) -> Result<()> {
        let sql =
            "SELECT id FROM tasks WHERE id = ? AND state = 'claimed' AND lease = ? AND coalesce(leaseUntil, ?3) >= ?3";
        let lost = || {
            Error::Conflict(format!(
                "the lease on task {id} is lost: it ran out, or the task was answered or withdrawn"
            ))
        };
        self.first::<i64>(sql, params![id, lease, now()])?.map(drop).ok_or_else(lost)
    }

    fn record(&mut self, task: &Task, by: Option<&str>, answer: Answer) -> Result<()> {
        let result = match answer.result {
            Ok((text, handles)) => {
                let media = handles.iter().map(|handle| Ok(self.media(handle)?.0)).collect::<Result<Vec<_>>>()?;
                if media.is_empty() {
                    must_say(&text, "result")?;
                }
                Ok(Output { media, ..Output::text(text) })
            }
            Err(error) => must_say(&error, "error").map(|()| Err(error))?,
        };
        let state = if result.is_ok() { TaskState::Done } else { TaskState::Failed };
        self.run(
            "UPDATE tasks SET state = ?, holder = ?, output = ?, error = ?, usage = ?, finished = ?, lease = NULL, leaseUntil = NULL WHERE id = ?",
            params![stored(state), by, stored(result.as_ref().ok()), result.as_ref().err(), stored(answer.usage), now(), task.id],
        )?;
        self.changed(Topic::Task, task.id)?;
        self.with_step(task, |tx, live, step| {
            let (key, attempt) = (params![task.run, task.step], task.attempt.unwrap_or_default());
            if let Some(usage) = answer.usage {
                let before: Option<Option<Usage>> =
                    tx.first("SELECT usage FROM steps WHERE run = ? AND id = ?", key)?;
                let mut total = before.flatten().unwrap_or_default();
                total += usage;
                tx.run(
                    "UPDATE steps SET usage = ? WHERE run = ? AND id = ?",
                    params![stored(total), task.run, task.step],
                )?;
            }
            Ok(live.run.apply(match result {
                Ok(output) => {
                    let (heading, text) =
                        (format!("Reply from {}", by.unwrap_or("a person")), crate::appends::as_written(&output));
                    tx.append(live, step, &Turn::mark(task.brief.asked()), &heading, &text)?;
                    Event::Finish {
                        step,
                        attempt,
                        output: Box::new(Output { text: whole_chat(&task.brief.turns, &output.text), ..output }),
                    }
                }
                Err(error) => Event::Fail { step, attempt, error, blame: None },
            })?)
        })
    }
}

/// A later reply may say only what to change, so later steps get the conversation from the first reply on.
fn whole_chat(turns: &[Turn], reply: &str) -> String {
    let said = |turn: &Turn| format!("{}: {}\n\n", if turn.role == Role::User { "User" } else { "Reply" }, turn.text);
    let before: String = turns.iter().skip(1).map(said).collect();
    if before.is_empty() { reply.into() } else { format!("{before}Reply: {reply}") }
}

impl Workspace {
    /// Claims a task, or without `id` the oldest that `agent` may do. `None` if there is none that can start now.
    pub fn claim(&self, agent: &str, id: Option<i64>) -> Result<Option<Claim>> {
        self.write(|tx| {
            tx.saw(agent)?;
            tx.expire_leases()?;
            let sql = format!("SELECT * FROM tasks WHERE {CAN_START} AND coalesce(agent, ?2) = ?2 COLLATE NOCASE AND coalesce(?3, id) = id ORDER BY id LIMIT 1");
            let has_slot = tx.has_free_slot()?;
            match (tx.first(&sql, params![has_slot, agent, id])?, id) {
                (Some(task), _) => tx.take(task, agent, Some(tx.lease_end()?)).map(Some),
                (None, None) => Ok(None),
                (None, Some(id)) => Err(Error::Conflict(match tx.by_id::<Task>("tasks", "task", id)? {
                    Task { state: TaskState::Open, agent: Some(other), .. } if !other.eq_ignore_ascii_case(agent) => format!("task {id} is for `{other}`"),
                    Task { state: TaskState::Open, .. } if has_slot => format!("the run of task {id} is paused by a failure"),
                    Task { state: TaskState::Open, .. } => "every slot is in use; try again when a step has ended".into(),
                    Task { state, .. } => format!("task {id} is {}", stored(state).unwrap_or_default()),
                })),
            }
        })
    }

    /// Claims the next task for one of the engine's own agents, which `choose` names. They leave alone what a stopped
    /// run left behind, and do no more tasks of no run at once than there are slots.
    pub fn claim_for_engine(&self, takes: &Takes, choose: impl FnOnce(&Task) -> String) -> Result<Option<Claim>> {
        self.write(|tx| {
            let sql = format!(
                "SELECT * FROM tasks WHERE {CAN_START} AND isCurrent
                 AND (isChosen OR agent IN (SELECT value FROM json_each(?2)) OR agent IS NULL AND mode IN (SELECT value FROM json_each(?3)))
                 AND (run IS NOT NULL OR ?4 > (SELECT count(*) FROM tasks WHERE state = 'claimed' AND leaseUntil IS NULL AND run IS NULL))
                 ORDER BY id LIMIT 1"
            );
            let task = tx.first(&sql, params![tx.has_free_slot()?, stored(&takes.names), stored(&takes.modes), tx.settings()?.slots])?;
            task.map(|task| (choose(&task), task)).map(|(agent, task)| tx.take(task, &agent, None)).transpose()
        })
    }

    pub fn heartbeat(&self, id: i64, lease: &str) -> Result<()> {
        self.write(|tx| {
            tx.must_hold(id, lease)?;
            tx.run("UPDATE tasks SET leaseUntil = ? WHERE id = ? AND leaseUntil IS NOT NULL", [tx.lease_end()?, id])
                .map(drop)
        })
    }

    /// Notes that an agent is connected.
    pub fn greet(&self, agent: &str) -> Result<()> {
        self.write(|tx| tx.saw(agent))
    }

    /// Gives a task back unanswered.
    pub fn release(&self, id: i64, lease: &str) -> Result<()> {
        self.write(|tx| tx.release("id = ? AND lease = ?", params![id, lease]))
    }

    /// Answers a task. An agent needs its lease; a person needs none, and goes before whoever holds it.
    pub fn answer(&self, actor: &Actor, id: i64, lease: Option<&str>, answer: Answer) -> Result<Task> {
        self.write(|tx| {
            let task: Task = tx.by_id("tasks", "task", id)?;
            match (lease, task.state) {
                (Some(lease), _) => tx.must_hold(id, lease)?,
                (None, TaskState::Open | TaskState::Claimed) => {
                    actor.must_be_person("answer a task without claiming it")?
                }
                (None, state) => {
                    return Err(Error::Conflict(format!("task {id} is {} already", stored(state).unwrap_or_default())));
                }
            }
            tx.record(&task, lease.and(task.holder.as_deref()), answer)
        })?;
        let task: Task = self.write(|tx| tx.flush_appends().and_then(|()| tx.by_id("tasks", "task", id)))?;
        // A chat is shown from its file. If that is half edited, the next turn says so.
        task.run.filter(|_| task.mode == Mode::Chat).map(|run| self.reread_run(run));
        Ok(task)
    }
}
