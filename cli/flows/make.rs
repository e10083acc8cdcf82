//! `twe make`: the TWE-1 Video starter, with its approval asked for in the terminal.

use std::path::PathBuf;

use serde_json::json;
use twe_flow::{MediaKind, Phase, RunState};
use twe_tui::plain;
use twe_workspace::{Error, RunView};

use super::{
    Desk,
    form::{ask, choose},
    naming::Given,
    serve::has_desktop,
    show::{painter_note, video},
};
use crate::terminal::Failure;

#[derive(clap::Args)]
pub struct Args {
    /// What the video is about.
    idea: String,
    /// Approve the preview without asking.
    #[arg(short, long)]
    yes: bool,
    /// An .mp4. Default: named after the video's title.
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    given: Given,
}

/// Shows the preview and asks. Gives false if the person leaves it for later.
fn review(desk: &Desk<'_>, view: &RunView, at: usize, yes: bool) -> Result<bool, Failure> {
    let step = &view.steps[at];
    desk.terminal.note(&desk.present(view, at)?);
    let given = step.given.iter().filter_map(|id| view.steps.iter().find(|it| it.id == *id)?.output.as_ref());
    if let Some(draft) = { given }.find_map(|output| output.first(MediaKind::Video)).filter(|_| !yes && has_desktop()) {
        open::that_detached(desk.workspace().file_of(draft)).ok();
    }
    let note = match if yes {
        0
    } else {
        choose("Render the video?", ["Approve", "Send it back with a note", "Decide later"], 0)?
    } {
        0 => None,
        1 => Some(ask("What should change?", false)?),
        _ => return Ok(false),
    };
    match desk.workspace().decide(&desk.actor, view.run.id, Some(&step.id), Some(&step.inputs), note.as_deref()) {
        // It was decided or changed elsewhere meanwhile; the loop shows how it stands.
        Err(Error::Refused(refusal)) => desk.terminal.note(&refusal.to_string()),
        decided => drop(decided?),
    }
    Ok(true)
}

pub fn run(desk: &Desk<'_>, args: &Args) -> Result<(), Failure> {
    let (workspace, output) = (desk.workspace(), args.output.as_deref());
    if args.idea.trim().is_empty() {
        return Err(Failure::Usage("the idea is empty".into()));
    }
    if let Some(path) = output {
        if crate::render::extension(path) != "mp4" {
            return Err(Failure::Usage(format!("{} does not end in .mp4", path.display())));
        }
        // Made and dropped, so that a folder that cannot be written to is found before an agent is paid.
        twe_store::PendingFile::create(path)?;
    }
    if args.yes {
        desk.actor.must_be_person("approve, as --yes would")?;
    }
    let run = workspace.start_run(
        &desk.actor,
        &workspace.flow(twe_starters::VIDEO_FLOW)?,
        &args.given.new_run(desk, &args.idea)?,
    )?;
    desk.deliver_to(run, output.unwrap_or(".".as_ref()))?;
    loop {
        let view = desk.drive(run, false)?;
        let awaiting = view
            .steps
            .iter()
            .position(|step| step.phase == Phase::Approval)
            .filter(|_| view.run.state != RunState::Failed);
        if let Some(at) = awaiting.filter(|_| args.yes || desk.can_ask())
            && review(desk, &view, at, args.yes)?
        {
            continue;
        }
        if view.run.state != RunState::Done {
            desk.show(&view, None)?;
            return Err(if matches!(view.run.state, RunState::Failed | RunState::Stopped) {
                Failure::Reported
            } else {
                Failure::Waiting
            });
        }
        let (path, made) = (desk.deliver(&view)?.unwrap_or_default(), video(&view).cloned().unwrap_or_default());
        let (path, duration) = (path.to_string_lossy(), made.report.as_ref().map(|report| report.duration));
        let json = json!({ "ok": true, "id": run, "state": view.run.state, "output": path, "duration": duration, "caption": made.text, "script": made.script,
            "painter": made.painter, "gpuFault": made.gpu_fault });
        if let Some(note) = painter_note(&made) {
            desk.terminal.note(&note);
        }
        return desk.terminal.result(plain(&format!("{path}\n\n{}", made.text)).trim_end(), json);
    }
}
