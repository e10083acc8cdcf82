//! The queue of renders that belong to no flow, and the library of finished videos.

use std::collections::BTreeMap;

use rusqlite::params;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use twe_flow::{Backend, Output};

use crate::{
    Actor, Error, Millis, Result, RunInfo, Topic, Workspace,
    database::{Tx, stored},
    now,
};

const MAX_QUEUED: u32 = 100;
/// Each render uses every core, so more at once would only delay the first.
const AT_ONCE: u32 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum VideoQuality {
    Draft,
    #[default]
    Good,
    Best,
}

/// A script: an object, or its text as JSON or Markdown.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct ScriptText(
    #[serde(deserialize_with = "script_text")]
    #[schemars(schema_with = "script_schema")]
    pub String,
);

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct JobRequest {
    pub script: ScriptText,
    /// Values for its `{{variables}}`.
    #[serde(default)]
    pub vars: BTreeMap<String, serde_json::Value>,
    #[serde(default)]
    pub quality: VideoQuality,
    #[serde(default)]
    pub backend: Backend,
}

fn script_text<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match serde_json::Value::deserialize(deserializer)? {
        serde_json::Value::String(text) => Ok(text),
        object @ serde_json::Value::Object(_) => Ok(format!("{object:#}")),
        _ => Err(serde::de::Error::custom("a script is an object or a string")),
    }
}

fn script_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({ "anyOf": [{ "type": "string" }, { "type": "object", "additionalProperties": true }] })
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum JobState {
    Queued,
    Running,
    Done,
    Failed,
    Cancelled,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Job {
    pub id: i64,
    pub state: JobState,
    pub started_by: Option<String>,
    /// From 0 to 1.
    pub progress: Option<f64>,
    pub activity: Option<String>,
    /// Its `media` are the video, its poster and, where there is speech, its subtitles.
    pub output: Option<Output>,
    pub error: Option<String>,
    pub created: Millis,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct LibraryItem {
    pub id: i64,
    pub title: String,
    pub run: Option<i64>,
    /// Its `text` is the caption for posting.
    pub output: Output,
    pub created: Millis,
}

impl Tx<'_> {
    pub fn shelve(&self, output: &Output, run: Option<&RunInfo>) -> Result<()> {
        let titles = [output.report.as_ref().and_then(|it| it.title.as_deref()), run.map(|run| run.input.as_str())];
        let title = titles.into_iter().flatten().find(|title| !title.trim().is_empty()).unwrap_or("Untitled");
        let (title, sql) = (
            title.chars().take(120).collect::<String>(),
            "INSERT INTO library (title, run, output, created) VALUES (?, ?, ?, ?)",
        );
        self.changed(Topic::Library, self.insert(sql, params![title, run.map(|run| run.id), stored(output), now()])?)
    }

    fn count_jobs(&self, state: JobState) -> Result<u32> {
        Ok(self.first("SELECT count(*) FROM jobs WHERE state = ?", [stored(state)])?.unwrap_or(0))
    }
}

impl Workspace {
    pub fn add_job(&self, actor: &Actor, request: &JobRequest) -> Result<Job> {
        self.write(|tx| {
            if tx.count_jobs(JobState::Queued)? >= MAX_QUEUED {
                return Err(Error::Busy(format!(
                    "{MAX_QUEUED} renders are waiting already; try again when some have ended"
                )));
            }
            let id = tx.insert(
                "INSERT INTO jobs (request, startedBy, created) VALUES (?, ?, ?)",
                params![stored(request), actor.agent(), now()],
            )?;
            tx.changed(Topic::Job, id)?;
            tx.by_id("jobs", "render job", id)
        })
    }

    pub fn job(&self, id: i64) -> Result<Job> {
        self.read(|tx| tx.by_id("jobs", "render job", id))
    }

    /// The latest 100.
    pub fn jobs(&self) -> Result<Vec<Job>> {
        self.read(|tx| tx.all("SELECT id, state, startedBy, progress, activity, output, error, created FROM jobs ORDER BY id DESC LIMIT 100", []))
    }

    pub fn cancel_job(&self, actor: &Actor, id: i64) -> Result<Job> {
        self.write(|tx| {
            actor.must_own(
                tx.by_id::<Job>("jobs", "render job", id)?.started_by.as_deref(),
                &format!("render job {id}"),
            )?;
            tx.run("UPDATE jobs SET state = 'cancelled' WHERE id = ? AND state IN ('queued', 'running')", [id])?;
            tx.changed(Topic::Job, id)?;
            tx.by_id("jobs", "render job", id)
        })
    }

    pub fn take_job(&self) -> Result<Option<(i64, JobRequest)>> {
        self.write(|tx| {
            let next = tx.first::<i64>("SELECT id FROM jobs WHERE state = 'queued' ORDER BY id LIMIT 1", [])?;
            let (Some(id), true) = (next, tx.count_jobs(JobState::Running)? < AT_ONCE) else { return Ok(None) };
            tx.run("UPDATE jobs SET state = 'running' WHERE id = ?", [id])?;
            tx.changed(Topic::Job, id)?;
            Ok(tx.first("SELECT request FROM jobs WHERE id = ?", [id])?.map(|request| (id, request)))
        })
    }

    pub fn report_job(&self, id: i64, activity: &str, progress: Option<f64>) -> Result<()> {
        self.write(|tx| {
            tx.run(
                "UPDATE jobs SET activity = ?, progress = ? WHERE id = ? AND state = 'running'",
                params![activity, progress, id],
            )?;
            tx.changed(Topic::Job, id)
        })
    }

    pub fn end_job(&self, id: i64, result: Result<Output, String>) -> Result<()> {
        let state = if result.is_ok() { JobState::Done } else { JobState::Failed };
        self.write(|tx| {
            let sql = "UPDATE jobs SET state = ?, output = ?, error = ?, progress = NULL, activity = NULL WHERE id = ? AND state = 'running'";
            if let (1, Ok(output)) = (tx.run(sql, params![stored(state), stored(result.as_ref().ok()), result.as_ref().err(), id])?, &result) {
                tx.shelve(output, None)?;
            }
            tx.changed(Topic::Job, id)
        })
    }

    /// The newest first.
    pub fn library(&self, before: Option<i64>) -> Result<Vec<LibraryItem>> {
        self.read(|tx| tx.all("SELECT * FROM library WHERE ?1 IS NULL OR id < ?1 ORDER BY id DESC LIMIT 100", [before]))
    }

    /// Takes a video off the list, and forgets the job that made it. Its files go when media is next collected, if
    /// no run has them.
    pub fn unshelve(&self, actor: &Actor, id: i64) -> Result<()> {
        actor.must_be_person("remove a video")?;
        self.write(|tx| {
            tx.by_id::<LibraryItem>("library", "video", id)?;
            tx.run("DELETE FROM jobs WHERE output = (SELECT output FROM library WHERE id = ?)", [id])?;
            tx.run("DELETE FROM library WHERE id = ?", [id])?;
            tx.changed(Topic::Library, id)
        })
    }
}
