//! Making a plan, adding to it, and running one of its jobs.

use std::path::PathBuf;

use anyhow::anyhow;
use dialoguer::{Confirm, MultiSelect, theme::ColorfulTheme};
use serde_json::json;
use twe_flow::{Mode, Phase, Start, Step};
use twe_tui::plain;
use twe_workspace::NewRun;

use super::{
    Desk,
    follow::Following,
    form::{ask, choose},
    naming::{Given, source},
};
use crate::terminal::Failure;

#[derive(clap::Args)]
pub struct Init {
    /// The plan's folder. In a terminal, a form asks for whatever is missing.
    #[arg(value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// The flow or starter to copy.
    #[arg(long, value_name = "NAME")]
    recipe: Option<String>,
    /// Goes into every job's briefing.
    #[arg(short, long, value_name = "TEXT")]
    input: Option<String>,
    /// Its agents work in a git worktree and on a branch of their own.
    #[arg(long)]
    worktree: bool,
    #[command(flatten)]
    given: Given,
}

fn mode(text: &str) -> Result<Mode, String> {
    let names = Mode::ALL.map(Mode::name).join(", ");
    Mode::ALL.into_iter().find(|mode| twe_script::same_name(mode.name(), text)).ok_or(format!("use one of {names}"))
}

#[derive(clap::Args)]
pub struct Add {
    /// A plan's folder or a run's number.
    pub run: Option<String>,
    /// In a terminal, a form asks for the job if this is missing.
    #[arg(long)]
    title: Option<String>,
    /// board, oneshot, chat, headless_agent or interactive_agent.
    #[arg(long, default_value = "oneshot", value_parser = mode)]
    mode: Mode,
    /// The jobs that it comes after, by id or file.
    #[arg(long, short = 'd', visible_alias = "depends-on", value_name = "JOB", value_delimiter = ',')]
    after: Vec<String>,
    /// Default: the title.
    #[arg(long, short)]
    prompt: Option<String>,
    #[arg(long, value_name = "NAME")]
    template: Option<String>,
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Files to put in its briefing.
    #[arg(long, value_name = "GLOB")]
    context: Vec<String>,
    /// It waits for your approval before it starts.
    #[arg(long)]
    approve: bool,
}

pub fn init(desk: &Desk<'_>, args: Init) -> Result<(), Failure> {
    let has_form = args.folder.is_none() || args.recipe.is_none() || args.input.is_none();
    if has_form && !desk.can_ask() && (args.folder.is_none() || args.recipe.is_none()) {
        return Err(Failure::Usage(
            "give the plan's folder and its --recipe; `twe flow list` shows the recipes".into(),
        ));
    }
    let folder = args.folder.map_or_else(|| ask("The plan's folder", false).map(PathBuf::from), Ok)?;
    let pick = || {
        let flows = desk.workspace().flows()?;
        let at = choose("Recipe", flows.iter().map(|it| plain(&format!("{:<24} {}", it.name, it.description))), 0)?;
        Ok::<_, Failure>(flows[at].name.clone())
    };
    let recipe = source(desk, &args.recipe.map_or_else(pick, Ok)?)?;
    let hint = Some(recipe.flow.input_hint.as_str()).filter(|hint| !hint.is_empty()).unwrap_or("Input");
    let input = args.input.map_or_else(|| if desk.can_ask() { ask(hint, true) } else { Ok(String::new()) }, Ok)?;
    let asks =
        has_form && desk.can_ask() && !recipe.flow.worktree && twe_workspace::Worktree::is_possible(".".as_ref());
    let worktree = args.worktree
        || asks
            && Confirm::with_theme(&ColorfulTheme::default())
                .with_prompt("Work in a git worktree?")
                .default(true)
                .interact()?;
    let new = NewRun {
        plan: Some(folder.clone()),
        work_folder: std::env::current_dir().ok(),
        worktree,
        ..args.given.new_run(desk, &input)?
    };
    let run = desk.workspace().start_run(&desk.actor, &recipe, &new)?;
    desk.show(&desk.workspace().run_view(run)?, None)?;
    desk.terminal.note(&format!("\n`twe flow status {}` opens it.", shell_words::quote(&folder.to_string_lossy())));
    Ok(())
}

pub fn add(desk: &Desk<'_>, args: Add) -> Result<(), Failure> {
    let Add { run, title, mut mode, mut after, mut prompt, template, agent, context, approve } = args;
    let run = desk.run(run.as_deref())?;
    let title = match title {
        Some(title) => title,
        None if desk.can_ask() => {
            let (title, steps) = (ask("Title", false)?, desk.workspace().run_view(run)?.flow.steps);
            mode = Mode::ALL[choose("Mode", Mode::ALL.map(Mode::name), mode as usize)?];
            let theme = ColorfulTheme::default();
            let picked = MultiSelect::with_theme(&theme)
                .with_prompt("After (space picks)")
                .items(steps.iter().map(|it| plain(it.name())))
                .interact()?;
            after.extend(picked.into_iter().map(|at| steps[at].id.clone()));
            prompt = Some(prompt.map_or_else(|| ask("Prompt", true), Ok)?);
            title
        }
        None => return Err(Failure::Usage("give the job a --title".into())),
    };
    let step = Step {
        title,
        mode,
        inputs: after,
        prompt: prompt.unwrap_or_default(),
        template,
        agent,
        context,
        approve,
        ..Step::default()
    };
    let id = desk.workspace().add_step(&desk.actor, run, step)?;
    let view = desk.workspace().run_view(run)?;
    let file = view
        .steps
        .iter()
        .find(|step| step.id == id)
        .map(|step| desk.workspace().run_folder(&view.run).join(&step.file));
    let file = file.unwrap_or_default().to_string_lossy().into_owned();
    desk.terminal.result(&file, json!({ "ok": true, "step": id, "file": file }))
}

/// Runs the job in `file`, and prints its reply.
pub fn run_job(desk: &Desk<'_>, run: i64, file: &str, how: &Following) -> Result<(), Failure> {
    let workspace = desk.workspace();
    workspace.reread_run(run)?;
    let view = workspace.run_view(run)?;
    let at = view
        .steps
        .iter()
        .position(|step| step.file == file)
        .ok_or_else(|| anyhow!("{file} is not a job of run {run}"))?;
    let def = &view.flow.steps[at];
    let open: Vec<_> = view
        .steps
        .iter()
        .filter(|it| def.inputs.contains(&it.id) && it.phase != Phase::Done)
        .map(|it| it.file.as_str())
        .collect();
    if !open.is_empty() && (def.start == Start::All || open.len() == def.inputs.len()) {
        return Err(anyhow!(
            "{file} comes after {}; run or complete that first, or run the whole plan",
            open.join(" and ")
        )
        .into());
    }
    workspace.start_steps(&desk.actor, run, std::slice::from_ref(&def.id))?;
    let view = if how.no_wait { workspace.run_view(run)? } else { desk.drive(run, how.wait)? };
    let step = view.steps.iter().find(|step| step.file == file);
    match step.filter(|step| matches!(step.phase, Phase::Done | Phase::Chatting)) {
        Some(step) => {
            let reply = step
                .work
                .task
                .map(|task| workspace.task(task))
                .transpose()?
                .and_then(|task| task.output)
                .or(step.output.clone());
            let reply = reply.unwrap_or_default().text;
            desk.terminal.result(&plain(&reply), json!({ "ok": true, "id": run, "reply": reply, "step": step }))
        }
        None => desk.follow(run, &Following { no_wait: how.no_wait, ..Following::default() }),
    }
}
