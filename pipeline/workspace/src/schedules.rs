//! Schedules. A firing and the move to the next time are one transaction, so none is lost or doubled.

use jiff::Timestamp;
use rusqlite::params;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use twe_flow::Timetable;

use crate::{
    Actor, Error, Millis, NewRun, NewTask, Result, Topic, Workspace,
    board::must_say,
    database::{Tx, stored},
    now,
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    RunFlow {
        flow: String,
        #[serde(default)]
        input: String,
    },
    CreateTask {
        task: NewTask,
    },
    PostMessage {
        text: String,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSchedule {
    pub action: Action,
    pub timetable: Timetable,
    #[serde(default)]
    pub paused: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Schedule {
    pub id: i64,
    pub action: Action,
    pub timetable: Timetable,
    pub paused: bool,
    /// None once it is over, and while it is paused.
    pub next: Option<Millis>,
    pub last: Option<Millis>,
    pub firings: u32,
    /// Why its last firing did nothing.
    pub error: Option<String>,
}

fn instant(time: Millis) -> Timestamp {
    Timestamp::from_millisecond(time).unwrap_or_default()
}

fn next_after(timetable: &Timetable, time: Millis) -> Result<Option<Millis>> {
    Ok(timetable.next_after(instant(time)).map_err(Error::Invalid)?.map(Timestamp::as_millisecond))
}

impl Schedule {
    /// Its next time, on its own clock.
    pub fn next_shown(&self) -> Option<String> {
        self.next.map(|next| self.timetable.show(instant(next)))
    }
}

impl Tx<'_> {
    fn act(&mut self, id: i64, action: &Action) -> Result<()> {
        match action {
            Action::RunFlow { flow, input } => self
                .start_run(&Actor::Person, &self.flow(flow)?, &NewRun { input: input.clone(), ..NewRun::default() })
                .map(drop),
            Action::CreateTask { task } => self.add_task(task).map(drop),
            Action::PostMessage { text } => self.post_message(Some(&format!("schedule {id}")), text).map(drop),
        }
    }
}

impl Workspace {
    pub fn schedules(&self) -> Result<Vec<Schedule>> {
        self.read(|tx| tx.all("SELECT * FROM schedules ORDER BY id", []))
    }

    pub fn schedule(&self, id: i64) -> Result<Schedule> {
        self.read(|tx| tx.by_id("schedules", "schedule", id))
    }

    /// Adds a schedule, or with `id` changes one. A firing that is due already still happens.
    pub fn save_schedule(&self, actor: &Actor, id: Option<i64>, new: NewSchedule) -> Result<Schedule> {
        actor.must_be_person("change schedules")?;
        self.write(|tx| {
            let time = now();
            let timetable = new.timetable.settled(instant(time)).map_err(Error::Invalid)?;
            match &new.action {
                Action::RunFlow { flow, .. } => drop(tx.flow(flow)?),
                Action::CreateTask { task } => task.check()?,
                Action::PostMessage { text } => must_say(text, "message")?,
            }
            let old = id.map(|id| tx.by_id::<Schedule>("schedules", "schedule", id)).transpose()?;
            let owed = old.as_ref().and_then(|old| old.next).filter(|next| *next <= time);
            let next = owed.or(next_after(&timetable, time.max(old.as_ref().and_then(|old| old.last).unwrap_or(0)))?);
            if next.is_none() && old.is_none_or(|old| old.timetable != timetable) {
                return Err(Error::Invalid(format!("{} has passed; choose a later time", timetable.start)));
            }
            let sql = "INSERT INTO schedules (id, action, timetable, paused, next) VALUES (?1, ?2, ?3, ?4, ?5)
                       ON CONFLICT DO UPDATE SET action = ?2, timetable = ?3, paused = ?4, next = ?5 RETURNING id";
            let id = tx
                .first(
                    sql,
                    params![id, stored(&new.action), stored(timetable), new.paused, next.filter(|_| !new.paused)],
                )?
                .unwrap_or(0);
            tx.changed(Topic::Schedule, id)?;
            tx.by_id("schedules", "schedule", id)
        })
    }

    pub fn delete_schedule(&self, actor: &Actor, id: i64) -> Result<()> {
        actor.must_be_person("change schedules")?;
        self.write(|tx| {
            tx.by_id::<Schedule>("schedules", "schedule", id)?;
            tx.run("DELETE FROM schedules WHERE id = ?", [id])?;
            tx.changed(Topic::Schedule, id)
        })
    }

    /// Fires each schedule that is due at `time`, once however many of its times have passed.
    pub fn fire_schedules(&self, time: Millis) -> Result<()> {
        self.write(|tx| {
            for due in tx.all::<Schedule>("SELECT * FROM schedules WHERE next <= ? ORDER BY next", [time])? {
                let next = next_after(&due.timetable, time);
                let error = tx.attempt(|tx| tx.act(due.id, &due.action))?.err();
                let error = error.as_ref().or(next.as_ref().err()).map(Error::to_string);
                if let Some(error) = &error {
                    tx.post_message(Some(&format!("schedule {}", due.id)), &format!("It could not fire: {error}"))?;
                }
                let sql = "UPDATE schedules SET next = ?, last = ?, firings = firings + 1, error = ? WHERE id = ?";
                tx.run(sql, params![next.ok().flatten(), time, error, due.id])?;
                tx.changed(Topic::Schedule, due.id)?;
            }
            Ok(())
        })
    }
}
