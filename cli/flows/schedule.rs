//! `twe schedule`.

use clap::Subcommand;
use serde_json::json;
use twe_flow::Timetable;
use twe_workspace::{Action, NewSchedule, NewTask, Schedule};

use super::Desk;
use crate::terminal::Failure;

#[derive(clap::Args)]
pub struct Settings {
    /// Run this flow.
    #[arg(long, value_name = "NAME", group = "action")]
    flow: Option<String>,
    /// The run's input.
    #[arg(short, long, value_name = "TEXT", conflicts_with_all = ["task", "message"])]
    input: Option<String>,
    /// Create a task with this prompt.
    #[arg(long, value_name = "PROMPT", group = "action")]
    task: Option<String>,
    /// The one agent that may claim the task.
    #[arg(long, value_name = "NAME", requires = "task")]
    agent: Option<String>,
    /// Post this message.
    #[arg(long, value_name = "TEXT", group = "action")]
    message: Option<String>,
    /// The first time, such as 09:00 or 2027-03-01T09:00.
    #[arg(long, value_name = "TIME")]
    at: Option<String>,
    /// once, hourly, daily, weekly, or from 5m to 1y. Default: once.
    #[arg(long, value_name = "SPAN")]
    every: Option<String>,
    /// Such as Europe/Paris. Default: this computer's.
    #[arg(long, value_name = "ZONE")]
    time_zone: Option<String>,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the schedules, with their next times.
    List,
    /// Add a schedule.
    Add(Settings),
    /// Change what is given, and keep the rest.
    Edit {
        id: i64,
        #[command(flatten)]
        settings: Settings,
    },
    /// Skip its times until it is resumed.
    Pause { id: i64 },
    /// Go on from now.
    Resume { id: i64 },
    /// Delete a schedule.
    Delete { id: i64 },
}

impl Settings {
    fn over(self, old: Option<Schedule>) -> Result<NewSchedule, Failure> {
        let (paused, (action, timetable)) =
            (old.as_ref().is_some_and(|old| old.paused), old.map(|old| (old.action, old.timetable)).unzip());
        let action = match (self.flow, self.task, self.message, action) {
            (_, Some(prompt), ..) => Action::CreateTask { task: NewTask { prompt, title: None, agent: self.agent } },
            (_, _, Some(text), _) => Action::PostMessage { text },
            (new, .., Some(Action::RunFlow { flow, input })) => {
                Action::RunFlow { flow: new.unwrap_or(flow), input: self.input.unwrap_or(input) }
            }
            (Some(flow), ..) => Action::RunFlow { flow, input: self.input.unwrap_or_default() },
            (.., action) => action.ok_or(Failure::Usage("give one of --flow, --task and --message".into()))?,
        };
        let timetable = Timetable {
            start: self
                .at
                .map(|at| timetable.as_ref().map_or(at.clone(), |old| old.start_at(&at)))
                .or(timetable.as_ref().map(|it| it.start.clone()))
                .ok_or(Failure::Usage("give the first time with --at".into()))?,
            every: self
                .every
                .or(timetable.as_ref().and_then(|it| it.every.clone()))
                .filter(|every| !every.eq_ignore_ascii_case("once")),
            time_zone: self.time_zone.or(timetable.and_then(|it| it.time_zone)),
        };
        Ok(NewSchedule { action, timetable, paused })
    }
}

fn row(schedule: &Schedule) -> Vec<String> {
    let action = match &schedule.action {
        Action::RunFlow { flow, input } => format!("run {flow} {input}"),
        Action::CreateTask { task } => format!("task: {}", task.prompt),
        Action::PostMessage { text } => format!("message: {text}"),
    };
    let next = schedule
        .next_shown()
        .map_or(if schedule.paused { "paused".into() } else { "over".into() }, |next| format!("next {next}"));
    let error = schedule.error.as_ref().map(|error| format!("last time: {error}")).unwrap_or_default();
    vec![
        schedule.id.to_string(),
        action.chars().take(50).collect(),
        schedule.timetable.every.clone().unwrap_or("once".into()),
        next,
        error,
    ]
}

pub fn run(desk: &Desk<'_>, command: Command) -> Result<(), Failure> {
    let (workspace, actor) = (desk.workspace(), &desk.actor);
    let save = |id, new| workspace.save_schedule(actor, id, new).map(|saved| vec![saved]);
    let pause = |id, paused| {
        workspace
            .schedule(id)
            .and_then(|old| save(Some(id), NewSchedule { action: old.action, timetable: old.timetable, paused }))
    };
    let schedules = match command {
        Command::List => workspace.schedules()?,
        Command::Add(settings) => save(None, settings.over(None)?)?,
        Command::Edit { id, settings } => save(Some(id), settings.over(Some(workspace.schedule(id)?))?)?,
        Command::Pause { id } => pause(id, true)?,
        Command::Resume { id } => pause(id, false)?,
        Command::Delete { id } => {
            return workspace.delete_schedule(actor, id).map(|()| desk.done(&format!("Deleted schedule {id}.")))?;
        }
    };
    let is_running = workspace.lock_engine()?.is_none();
    let mut text = if schedules.is_empty() {
        "There are no schedules.".into()
    } else {
        twe_tui::columns(schedules.iter().map(row))
    };
    if !is_running && schedules.iter().any(|schedule| schedule.next.is_some()) {
        text += "\n\nNothing is running that would fire it. Keep `twe serve` running; a time that is missed fires once when it is back.";
    }
    desk.terminal.result(&text, json!({ "ok": true, "schedules": schedules, "isRunning": is_running }))
}
