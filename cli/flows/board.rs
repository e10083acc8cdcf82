//! `twe task` and `twe message`.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde_json::json;
use twe_agents::Briefing;
use twe_tui::{columns, plain};
use twe_workspace::{Answer, NewTask, Task, TaskState, local_time};

use super::{Desk, follow::Following};
use crate::terminal::Failure;

#[derive(Subcommand)]
pub enum Command {
    /// List the open and the claimed tasks.
    List {
        /// And the finished ones.
        #[arg(long)]
        all: bool,
    },
    /// Print a task's briefing, or its result once it has one.
    Show { task: i64 },
    /// Put a task on the board.
    Add {
        prompt: String,
        #[arg(long)]
        title: Option<String>,
        /// The one agent that may claim it.
        #[arg(long, value_name = "NAME")]
        agent: Option<String>,
    },
    /// Claim a task as an agent, and print its lease and briefing. Exits 3 if there is none.
    Claim {
        /// Default: the oldest that this agent may do.
        task: Option<i64>,
        #[arg(long, value_name = "NAME", env = twe_agents::AGENT_VARIABLE)]
        agent: String,
    },
    /// Renew a lease.
    Heartbeat {
        task: i64,
        #[arg(long)]
        lease: String,
    },
    /// Answer a task, and go on with its run.
    #[command(visible_alias = "answer")]
    Complete {
        task: i64,
        #[arg(required_unless_present = "file", allow_hyphen_values = true)]
        result: Option<String>,
        /// Read the answer from this file, or with - from standard input.
        #[arg(long, conflicts_with = "result")]
        file: Option<PathBuf>,
        #[arg(long = "attach", value_name = "FILE")]
        attachments: Vec<PathBuf>,
        /// From `twe task claim`. A person needs none.
        #[arg(long)]
        lease: Option<String>,
        #[command(flatten)]
        how: Following,
    },
    /// Give up a task. Its run pauses with the error.
    Fail {
        task: i64,
        error: String,
        #[arg(long)]
        lease: Option<String>,
    },
    /// Take a task that no run waits for off the board.
    Withdraw { task: i64 },
}

fn row(task: &Task) -> Vec<String> {
    let who = task.holder.clone().or(task.agent.as_ref().map(|name| format!("for {name}"))).unwrap_or_default();
    let run = task.run.map(|run| format!("run {run}{}", if task.is_current { "" } else { " (left behind)" }));
    vec![
        task.id.to_string(),
        format!("{:?}", task.state).to_lowercase(),
        task.title.clone(),
        who,
        run.unwrap_or_default(),
    ]
}

pub fn run(desk: &Desk<'_>, command: Command) -> Result<(), Failure> {
    let (workspace, actor, terminal) = (desk.workspace(), &desk.actor, desk.terminal);
    let report = |task: &Task| terminal.result(&columns([row(task)]), json!({ "ok": true, "task": task }));
    match command {
        Command::List { all } => {
            let tasks = workspace.tasks(if all { u32::MAX } else { 0 })?;
            let text = if tasks.is_empty() { "The board is empty.".into() } else { columns(tasks.iter().map(row)) };
            terminal.result(&text, json!({ "ok": true, "tasks": tasks }))
        }
        Command::Show { task } => {
            let task = workspace.task(task)?;
            let text = match task.state {
                TaskState::Open => Briefing::write(workspace, &task, desk.host.guide, &desk.host.crew()?)?.xml(),
                TaskState::Done | TaskState::Failed => {
                    task.output.clone().map(|it| it.text).or(task.error.clone()).unwrap_or_default()
                }
                _ => twe_agents::artifact(&workspace.task_artifacts(&task)?, twe_agents::BRIEFING),
            };
            terminal.result(plain(&text).trim_end(), json!({ "ok": true, "task": task, "text": text }))
        }
        Command::Add { prompt, title, agent } => report(&workspace.add_task(&NewTask { prompt, title, agent })?),
        Command::Claim { task, agent } => {
            let Some(claim) = workspace.claim(actor.agent().unwrap_or(&agent), task)? else {
                terminal.result("There is no task that can start now.", json!({ "ok": true, "task": null }))?;
                return Err(Failure::Waiting);
            };
            let briefing = desk.host.briefing(&claim.task, &claim.lease)?;
            let text = format!("task {}\nlease {}\n\n{briefing}", claim.task.id, claim.lease);
            terminal.result(
                &plain(&text),
                json!({ "ok": true, "task": claim.task, "lease": claim.lease, "briefing": briefing }),
            )
        }
        Command::Heartbeat { task, lease } => {
            workspace.heartbeat(task, &lease)?;
            desk.done(&format!("Task {task} is yours for {} s more.", workspace.settings()?.lease))
        }
        Command::Complete { task, result, file, attachments, lease, how } => {
            if let Some(name) =
                result.as_ref().filter(|text| Path::new(text).extension().is_some() && Path::new(text).is_file())
            {
                return Err(Failure::Usage(format!(
                    "{name} is a file; give it with --file, or its name on standard input with --file -"
                )));
            }
            let read = |path: &Path| twe_store::read_text(if path == "-" { "/dev/stdin".as_ref() } else { path });
            let text = file.as_deref().map(read).transpose()?.or(result).unwrap_or_default();
            let handles = attachments
                .iter()
                .map(|path| workspace.put_file(path).map(|media| media.handle))
                .collect::<Result<_, _>>()?;
            let task =
                workspace.answer(actor, task, lease.as_deref(), Answer { result: Ok((text, handles)), usage: None })?;
            let Some(run) = task.run.filter(|_| task.is_current && lease.is_none() && !how.no_wait) else {
                return report(&task);
            };
            // The task has been answered, whatever its run now waits for.
            terminal.note(&format!("Answered task {}.", task.id));
            desk.go_on(run, &how).map(drop)
        }
        Command::Fail { task, error, lease } => {
            report(&workspace.answer(actor, task, lease.as_deref(), Answer { result: Err(error), usage: None })?)
        }
        Command::Withdraw { task } => {
            workspace.withdraw_task(actor, task)?;
            report(&workspace.task(task)?)
        }
    }
}

pub fn message(desk: &Desk<'_>, text: Option<&str>) -> Result<(), Failure> {
    let messages = match text {
        Some(text) => vec![desk.workspace().post_message(&desk.actor, text)?],
        None => desk.workspace().all_messages()?,
    };
    let lines: Vec<_> = messages
        .iter()
        .map(|it| format!("{}  {}: {}", local_time(it.created), it.author.as_deref().unwrap_or("you"), it.text))
        .collect();
    desk.terminal.result(&plain(&lines.join("\n")), json!({ "ok": true, "messages": messages }))
}
