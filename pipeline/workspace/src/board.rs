//! The board: tasks and messages.

use std::path::PathBuf;

use rusqlite::params;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use twe_flow::{Mode, Output, Usage, check_name};

use crate::{
    Actor, Brief, Error, Millis, Result, Topic, Workspace,
    database::{Tx, stored},
    now,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TaskState {
    Open,
    Claimed,
    Done,
    Failed,
    /// Its step was run again, or a person took it off the board.
    Withdrawn,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub id: i64,
    pub title: String,
    pub state: TaskState,
    pub brief: Brief,
    pub mode: Mode,
    /// The one agent that may claim it.
    pub agent: Option<String>,
    /// The user chose `agent` for the whole run.
    pub is_chosen: bool,
    /// The agent that has it, or had it last.
    pub holder: Option<String>,
    pub lease_until: Option<Millis>,
    pub run: Option<i64>,
    pub step: Option<String>,
    pub attempt: Option<u32>,
    /// False once its run has been stopped or its step run again: its result then changes no run.
    pub is_current: bool,
    pub output: Option<Output>,
    pub error: Option<String>,
    pub usage: Option<Usage>,
    pub created: Millis,
    pub finished: Option<Millis>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewTask {
    pub prompt: String,
    /// Default: the prompt's first line.
    #[serde(default)]
    pub title: Option<String>,
    /// Default: any agent.
    #[serde(default)]
    pub agent: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Message {
    pub id: i64,
    /// The agent or the schedule that posted it; none for a person.
    pub author: Option<String>,
    pub text: String,
    pub created: Millis,
}

pub fn must_say(text: &str, what: &str) -> Result<()> {
    if text.trim().is_empty() { Err(Error::Invalid(format!("the {what} is empty"))) } else { Ok(()) }
}

impl NewTask {
    pub(crate) fn check(&self) -> Result<()> {
        self.agent.iter().try_for_each(|name| check_name(name)).map_err(Error::Invalid)?;
        must_say(&self.prompt, "prompt")
    }
}

impl Tx<'_> {
    pub fn add_task(&self, new: &NewTask) -> Result<Task> {
        new.check()?;
        let title = new.title.as_deref().filter(|title| !title.trim().is_empty()).unwrap_or(&new.prompt);
        let title: String = title.trim().lines().next().unwrap_or_default().chars().take(100).collect();
        let brief = Brief { prompt: new.prompt.clone(), ..Brief::default() };
        let sql = "INSERT INTO tasks (title, brief, mode, agent, created) VALUES (?, ?, 'board', ?, ?)";
        let id = self.insert(sql, params![title, stored(brief), new.agent, now()])?;
        self.changed(Topic::Task, id)?;
        self.by_id("tasks", "task", id)
    }

    pub fn post_message(&self, author: Option<&str>, text: &str) -> Result<Message> {
        must_say(text, "message")?;
        let id =
            self.insert("INSERT INTO messages (author, text, created) VALUES (?, ?, ?)", params![author, text, now()])?;
        self.changed(Topic::Message, id)?;
        self.by_id("messages", "message", id)
    }
}

impl Workspace {
    pub fn add_task(&self, new: &NewTask) -> Result<Task> {
        self.write(|tx| tx.add_task(new))
    }

    pub fn task(&self, id: i64) -> Result<Task> {
        self.read(|tx| tx.by_id("tasks", "task", id))
    }

    /// Open and claimed tasks, the oldest first; then, with `finished`, that many of the latest others.
    pub fn tasks(&self, finished: u32) -> Result<Vec<Task>> {
        self.read(|tx| {
            let mut tasks = tx.all("SELECT * FROM tasks WHERE state IN ('open', 'claimed') ORDER BY id", [])?;
            tasks.extend(
                tx.all("SELECT * FROM tasks WHERE state IN ('done', 'failed') ORDER BY id DESC LIMIT ?", [finished])?,
            );
            Ok(tasks)
        })
    }

    /// A run's open tasks, one for each agent and mode, unless a failure has paused it.
    pub fn startable_tasks(&self, run: i64) -> Result<Vec<Task>> {
        let sql = "SELECT * FROM tasks WHERE state = 'open' AND +run = ?1 AND isCurrent
                   AND (SELECT state FROM runs WHERE id = ?1) != 'failed' GROUP BY agent, isChosen, mode";
        self.read(|tx| tx.all(sql, [run]))
    }

    /// Takes a task off the board. One that a step waits for is ended by failing it, or by stopping its run.
    pub fn withdraw_task(&self, actor: &Actor, id: i64) -> Result<()> {
        actor.must_be_person("withdraw a task")?;
        self.write(|tx| match tx.by_id::<Task>("tasks", "task", id)? {
            Task { run: Some(run), is_current: true, .. } => {
                Err(Error::Conflict(format!("task {id} belongs to run {run}; stop that first")))
            }
            _ => {
                tx.run(
                    "UPDATE tasks SET state = 'withdrawn', lease = NULL WHERE id = ? AND state IN ('open', 'claimed')",
                    [id],
                )?;
                tx.changed(Topic::Task, id)
            }
        })
    }

    /// Where a task's briefing, log and transcript are kept.
    pub fn task_artifacts(&self, task: &Task) -> Result<PathBuf> {
        Ok(match (task.run, &task.step, task.attempt) {
            (Some(run), Some(step), Some(attempt)) => self.artifacts(&self.run_info(run)?, step, attempt),
            _ => self.path("tasks").join(task.id.to_string()),
        })
    }

    pub fn post_message(&self, actor: &Actor, text: &str) -> Result<Message> {
        self.write(|tx| tx.post_message(actor.agent(), text))
    }

    /// The oldest first.
    pub fn all_messages(&self) -> Result<Vec<Message>> {
        self.read(|tx| tx.all("SELECT * FROM messages ORDER BY id", []))
    }

    /// The first 200 after `after`, or without it the last 200; the oldest first.
    pub fn messages(&self, after: Option<i64>) -> Result<Vec<Message>> {
        let sql =
            "SELECT * FROM messages WHERE id > coalesce(?, (SELECT max(id) FROM messages) - 200) ORDER BY id LIMIT 200";
        self.read(|tx| tx.all(sql, [after]))
    }
}
