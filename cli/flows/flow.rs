//! `twe flow`.

use std::{io::IsTerminal, path::Path};

use clap::Subcommand;
use serde_json::json;
use twe_store::{Monitor, counted};
use twe_tui::plain;
use twe_workspace::{Error, NewRun, StoredFlow, local_time};

use super::{
    Desk,
    follow::Following,
    naming::{Given, Which, source},
    plan,
};
use crate::terminal::Failure;

#[derive(Subcommand)]
pub enum Command {
    /// List the flows and the starters.
    List,
    /// Show a flow's steps.
    Show { flow: String },
    /// Save a flow, a starter or a folder of steps as a flow of this workspace.
    Save { flow: String, name: Option<String> },
    /// Run a flow; go on with a run or a whole plan; or run one job, or a chat's next turn.
    Run {
        /// A flow's name or folder, a run's number, a plan's folder or a job's file.
        what: String,
        /// Goes into every step's prompt.
        #[arg(short, long, value_name = "TEXT")]
        input: Option<String>,
        #[command(flatten)]
        given: Given,
        #[command(flatten)]
        how: Following,
    },
    /// List the runs.
    Runs,
    /// Show a run. In a terminal this is a live view, where `?` lists the keys.
    Status {
        run: Option<String>,
        /// Plain text, as when piped.
        #[arg(long)]
        plain: bool,
    },
    /// Approve a step, as it was last shown.
    Approve {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        how: Following,
    },
    /// Send the work back with a note. Without one, the step fails.
    Reject {
        #[command(flatten)]
        which: Which,
        #[arg(long, short = 'm', default_value = "")]
        note: String,
        #[command(flatten)]
        how: Following,
    },
    /// Run a step again, as now edited, and everything after it. Default: the one that failed.
    Rerun {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        how: Following,
    },
    /// End a run. Its tasks stay on the board.
    Stop { run: Option<String> },
    /// Delete a run that is over, by its number, or a flow of this workspace, by its name.
    Delete { what: String },
    /// Make a plan: a folder of jobs that you run one by one.
    Init(plan::Init),
    /// Add a job to a plan.
    Add(plan::Add),
    /// End a chat or an interactive session.
    Complete(Which),
    /// Merge a plan's worktree into the branch that it came from.
    Merge { run: Option<String> },
    /// Remove a plan's worktree and branch, unless work would be lost. Its ignored files move to .twe/kept.
    Finish { run: Option<String> },
}

impl Command {
    /// A run's folder or file that the command names, whose workspace is then the one to use.
    pub fn path(&self) -> Option<&Path> {
        let name = match self {
            Self::Init(init) => return init.folder.as_deref()?.ancestors().find(|folder| folder.exists()),
            Self::Run { what, .. } => Some(what),
            Self::Add(plan::Add { run, .. })
            | Self::Status { run, .. }
            | Self::Stop { run }
            | Self::Merge { run }
            | Self::Finish { run } => run.as_ref(),
            Self::Approve { which, .. }
            | Self::Reject { which, .. }
            | Self::Rerun { which, .. }
            | Self::Complete(which) => which.run.as_ref(),
            _ => None,
        };
        name.map(Path::new).filter(|path| path.is_file() || path.join(".artifacts").is_dir())
    }
}

/// Tells of a change that may have moved files, in JSON too.
fn report(desk: &Desk<'_>, text: &str) -> Result<(), Failure> {
    desk.terminal.result(&plain(text), json!({ "ok": true, "text": text }))
}

fn list(desk: &Desk<'_>) -> Result<(), Failure> {
    let flows = desk.workspace().flows()?;
    let rows = flows.iter().map(|it| {
        let kind = it
            .owner
            .as_ref()
            .map_or(if it.is_starter { "starter".into() } else { String::new() }, |owner| format!("by {owner}"));
        let about = it.error.as_ref().map_or(it.description.clone(), |error| format!("error: {error}"));
        vec![it.name.clone(), kind, counted(it.steps, "step"), about]
    });
    desk.terminal.result(&twe_tui::columns(rows), json!({ "ok": true, "flows": flows }))
}

fn show(desk: &Desk<'_>, stored: &StoredFlow) -> Result<(), Failure> {
    twe_flow::Graph::new(stored.flow.steps.clone()).map_err(Error::from)?;
    let rows = stored.flow.steps.iter().map(|step| {
        let joiner = if step.start == twe_flow::Start::First { " or " } else { " and " };
        let after = if step.inputs.is_empty() { String::new() } else { format!("after {}", step.inputs.join(joiner)) };
        vec![
            step.id.clone(),
            step.kind.label().into(),
            step.title.clone(),
            after,
            if step.approve { "approve first".into() } else { String::new() },
        ]
    });
    let place = stored
        .folder
        .as_ref()
        .map_or(format!("A starter. `twe flow save {} NAME` makes it your own.", stored.name), |it| {
            it.display().to_string()
        });
    let text = format!("{}\n{}\n\n{}\n\n{place}", stored.flow.title, stored.flow.description, twe_tui::columns(rows));
    desk.terminal.result(plain(&text).trim_start(), json!(stored))
}

fn start(desk: &Desk<'_>, what: &str, input: Option<&str>, given: &Given, how: &Following) -> Result<(), Failure> {
    let (workspace, is_file) = (desk.workspace(), Path::new(what).is_file());
    if !is_file
        && workspace.run_in(what.as_ref())?.is_none()
        && (what.parse::<i64>().is_err() || workspace.flow(what).is_ok())
    {
        let new =
            NewRun { work_folder: std::env::current_dir().ok(), ..given.new_run(desk, input.unwrap_or_default())? };
        return desk.follow(workspace.start_run(&desk.actor, &source(desk, what)?, &new)?, how);
    }
    if input.is_some() || !given.images.is_empty() {
        return Err(Failure::Usage(format!("{what} has begun already, so it takes no --input or --image")));
    }
    let (run, file) = Which { run: Some(what.into()), step: None }.find(desk)?;
    if let Some(agent) = given.new_run(desk, "")?.agent {
        workspace.choose_agent(&desk.actor, run, &agent)?;
    }
    match file {
        Some(file) => plan::run_job(desk, run, &file, how),
        None => {
            workspace.start_steps(&desk.actor, run, &[])?;
            desk.follow(run, how)
        }
    }
}

pub fn run(desk: &Desk<'_>, command: Command) -> Result<(), Failure> {
    let (workspace, actor) = (desk.workspace(), &desk.actor);
    let decide = |which: Which, rejection: Option<&str>, how: &Following| {
        actor.must_be_person("approve or reject")?;
        let (run, step) = which.find(desk)?;
        let step = workspace.decide(actor, run, step.as_deref(), None, rejection)?;
        desk.terminal
            .note(&format!("{} {step} of run {run}.", if rejection.is_some() { "Rejected" } else { "Approved" }));
        desk.follow(run, how)
    };
    match command {
        Command::List => list(desk),
        Command::Show { flow } => show(desk, &source(desk, &flow)?),
        Command::Save { flow, name } => {
            let from = source(desk, &flow)?;
            let based_on = (name.is_some() || !from.is_starter).then_some("");
            let saved = workspace.copy_flow(actor, name.as_ref().unwrap_or(&from.name), &from, based_on)?;
            desk.terminal.result(&saved.folder.clone().unwrap_or_default().to_string_lossy(), json!(saved))
        }
        Command::Run { what, input, given, how } => start(desk, &what, input.as_deref(), &given, &how),
        Command::Runs => {
            let runs = workspace.runs(None, u32::MAX)?;
            let rows = runs.iter().map(|it| {
                vec![
                    it.id.to_string(),
                    local_time(it.created),
                    if it.is_plan { it.folder.clone() } else { it.flow.clone() },
                    it.state.label().into(),
                    it.input.chars().take(50).collect(),
                ]
            });
            desk.terminal.result(&twe_tui::columns(rows), json!({ "ok": true, "runs": runs }))
        }
        Command::Status { run, plain } => {
            let run = desk.run(run.as_deref())?;
            if !plain && desk.can_ask() && std::io::stdout().is_terminal() {
                return Ok(twe_tui::watch(&desk.host, actor, run, &|| desk.terminal.cancelled())
                    .map_err(anyhow::Error::from)?);
            }
            workspace.reread_run(run).unwrap_or_else(|error| desk.terminal.note(&format!("warning: {error}")));
            desk.show(&workspace.run_view(run)?, None)
        }
        Command::Approve { which, how } => decide(which, None, &how),
        Command::Reject { which, note, how } => decide(which, Some(&note), &how),
        Command::Rerun { which, how } => {
            let (run, step) = which.only(desk, |step, _| step.phase == twe_flow::Phase::Failed)?;
            workspace.rerun(actor, run, &step)?;
            desk.follow(run, &how)
        }
        Command::Stop { run } => {
            let run = desk.run(run.as_deref())?;
            workspace.stop(actor, run)?;
            desk.done(&format!("Stopped run {run}. Its tasks stay on the board."))
        }
        Command::Delete { what } => {
            let kept = match what.parse() {
                Ok(run) => workspace.delete_run(actor, run)?,
                Err(_) => workspace.delete_flow(actor, &what)?,
            };
            let others = kept.map(|place| format!(" The other files in its folder are now in {}.", place.display()));
            report(desk, &format!("Deleted {what}.{}", others.unwrap_or_default()))
        }
        Command::Init(init) => plan::init(desk, init),
        Command::Add(add) => plan::add(desk, add),
        Command::Complete(which) => {
            use twe_flow::{Mode, Phase};
            let (run, step) = which.only(desk, |step, def| {
                step.phase == Phase::Chatting || (step.phase, def.mode) == (Phase::Running, Mode::InteractiveAgent)
            })?;
            workspace.complete_step(actor, run, &step)?;
            desk.show(&desk.drive(run, false)?, None)
        }
        Command::Merge { run } => desk.done(&workspace.merge_run(actor, desk.run(run.as_deref())?)?),
        Command::Finish { run } => report(desk, &workspace.finish_run(actor, desk.run(run.as_deref())?)?),
    }
}
