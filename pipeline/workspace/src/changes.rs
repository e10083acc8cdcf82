//! The numbered list of what has changed, which every face of the engine follows.

use std::{
    sync::{Condvar, Mutex},
    time::{Duration, Instant},
};

use rusqlite::params;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use twe_store::locked;

use crate::{
    Result, Workspace,
    database::{Tx, stored},
};

const KEPT: i64 = 10_000;
/// How often the database is asked about other processes' changes: while things are moving, and once they have
/// stood still for `LULL`.
const POLL: [Duration; 2] = [Duration::from_millis(3), Duration::from_millis(40)];
const LULL: i64 = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Flow,
    Run,
    Task,
    Message,
    Schedule,
    Job,
    Library,
    Agent,
    /// Changes have been missed: read everything again.
    Reset,
}

/// Says what to read again.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    pub id: i64,
    pub topic: Topic,
    /// The name or the id.
    pub subject: String,
}

/// Wakes this process's threads at once, and holds the time of the last change.
#[derive(Default)]
pub struct Bell(Mutex<(u64, i64)>, Condvar);

impl Bell {
    pub fn ring(&self) {
        let mut rings = locked(&self.0);
        *rings = (rings.0 + 1, crate::now());
        self.1.notify_all();
    }
}

impl Tx<'_> {
    pub fn changed(&self, topic: Topic, subject: impl ToString) -> Result<()> {
        let id = self.insert(
            "INSERT INTO changes (topic, subject) VALUES (?, ?)",
            params![stored(topic), subject.to_string()],
        )?;
        if id % 1000 == 0 {
            self.run("DELETE FROM changes WHERE id <= ?", [id - KEPT])?;
        }
        Ok(())
    }
}

impl Workspace {
    pub fn last_change(&self) -> Result<i64> {
        self.read(|tx| Ok(tx.first("SELECT id FROM changes ORDER BY id DESC LIMIT 1", [])?.unwrap_or(0)))
    }

    pub fn changes_after(&self, id: i64) -> Result<Vec<Change>> {
        let (last, changes) = (
            self.last_change()?,
            self.read(|tx| tx.all::<Change>("SELECT * FROM changes WHERE id > ? LIMIT 1000", [id]))?,
        );
        let has_gap = id > last || changes.first().is_some_and(|first| first.id - 1 != id);
        Ok(if has_gap { vec![Change { id: last, topic: Topic::Reset, subject: String::new() }] } else { changes })
    }

    /// Ends this process's waits early.
    pub fn wake(&self) {
        self.bell.ring();
    }

    /// Waits until there is a change after `seen`, or for at most `limit`. Gives the last change.
    pub fn wait(&self, seen: i64, limit: Duration) -> Result<i64> {
        let end = Instant::now() + limit;
        loop {
            let (rings, last_time) = *locked(&self.bell.0);
            let (last, left) = (self.last_change()?, end.saturating_duration_since(Instant::now()));
            if last != seen {
                locked(&self.bell.0).1 = crate::now();
            }
            if last != seen || left.is_zero() {
                return Ok(last);
            }
            let poll = POLL[usize::from(crate::now() - last_time > LULL)];
            let waited = self.bell.1.wait_timeout_while(locked(&self.bell.0), poll.min(left), |now| now.0 == rings);
            if waited.is_ok_and(|(_, wait)| !wait.timed_out()) {
                return self.last_change();
            }
        }
    }
}
