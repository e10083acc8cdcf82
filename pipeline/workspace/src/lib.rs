//! A workspace: the flows that people write, and a database of runs, tasks, schedules and media.
//!
//! Any process may record events here, each in one transaction. Only the holder of the [`EngineLock`] does the work.

mod appends;
mod board;
mod brief;
mod changes;
mod claims;
mod collect;
mod database;
mod error;
mod flows;
mod git;
mod jobs;
mod kept;
mod live;
mod media;
mod mentions;
mod people;
mod place;
mod runs;
mod schedules;
mod steering;
mod views;
mod work;
mod worktree;

pub use board::{Message, NewTask, Task, TaskState};
pub use brief::{Brief, Earlier};
pub use changes::{Change, Topic};
pub use claims::{Answer, Claim, Takes};
pub use collect::Collected;
pub use error::{Error, Result};
pub use flows::{FlowSummary, StoredFlow};
pub use jobs::{Job, JobRequest, JobState, LibraryItem, ScriptText, VideoQuality};
pub use media::MAX_MEDIA_BYTES;
pub use people::{Actor, SeenAgent, Settings, derived_key, secret};
pub use place::{EngineLock, Workspace};
pub use runs::{NewRun, RunInfo};
pub use schedules::{Action, NewSchedule, Schedule};
pub use views::{RunView, StepView};
pub use work::{RenderFailure, RenderStep};
pub use worktree::{Worktree, WorktreeStatus};

/// Milliseconds since 1970.
pub type Millis = i64;

pub fn now() -> Millis {
    jiff::Timestamp::now().as_millisecond()
}

/// A time on this computer's clock.
pub fn local_time(time: Millis) -> String {
    let time = jiff::Timestamp::from_millisecond(time).unwrap_or_default();
    time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M:%S").to_string()
}
