//! A run in words: its steps, its results, and the ways to go on.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use serde_json::json;
use twe_flow::{MediaKind, Output, Phase, RunState, StepType};
use twe_store::{IoContext, free_name};
use twe_tui::plain;
use twe_workspace::{RunView, StepView};

use super::Desk;
use crate::terminal::Failure;

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}").trim_end().to_owned() + "\n").collect()
}

fn quoted(path: &Path) -> String {
    shell_words::quote(&path.to_string_lossy()).into()
}

/// The last finished video of a run.
pub fn video(view: &RunView) -> Option<&Output> {
    let videos = view.steps.iter().zip(&view.flow.steps).filter(|(_, def)| def.kind == StepType::Video);
    videos.filter_map(|(step, _)| step.output.as_ref()).next_back()
}

/// Which painter made a render step's video, and why if it was not the one that was meant to.
pub fn painter_note(output: &Output) -> Option<String> {
    let plainly = || output.painter.as_ref().map(|painter| format!("Painter: {painter}"));
    output.gpu_fault.as_deref().map(crate::render::fallback_note).or_else(plainly)
}

impl Desk<'_> {
    /// Notes where the run's video is to go, for whichever command sees the run done.
    pub(super) fn deliver_to(&self, run: i64, path: &Path) -> Result<(), Failure> {
        Ok(self.workspace().set_delivery(run, Some(&std::path::absolute(path).writing(path)?))?)
    }

    /// Copies a done run's video there, once. In a folder it takes its own name, and never replaces another file.
    pub(super) fn deliver(&self, view: &RunView) -> Result<Option<PathBuf>, Failure> {
        let Some(place) = view.run.delivery().filter(|_| view.run.state == RunState::Done) else {
            return Ok(None);
        };
        let media = video(view).and_then(|output| output.first(MediaKind::Video));
        let media = media.ok_or_else(|| anyhow!("run {} has made no video", view.run.id))?;
        let stem = media.name.trim_end_matches(".mp4");
        let named = |stem: &str| place.join(format!("{stem}.mp4"));
        let path = if place.is_dir() { named(&free_name(stem, |stem| !named(stem).exists())) } else { place.clone() };
        super::media::copy_out(self, &media.handle, &path)?;
        self.workspace().set_delivery(view.run.id, None)?;
        Ok(Some(path.strip_prefix(std::env::current_dir().unwrap_or_default()).unwrap_or(&path).into()))
    }

    fn result(&self, view: &RunView, at: usize) -> String {
        let Some(output) = &view.steps[at].output else { return String::new() };
        let mut files = twe_tui::files(self.workspace(), output);
        files.extend(painter_note(output).map(|note| format!("\n{note}")));
        let said = view.flow.steps[at]
            .turns
            .iter()
            .rfind(|_| view.steps[at].phase == Phase::Chatting)
            .filter(|turn| turn.role == twe_flow::Role::Agent);
        format!(
            "\n{}:\n{}",
            view.flow.steps[at].name(),
            indented(format!("{}{files}", said.map_or(&output.text, |turn| &turn.text)).trim())
        )
    }

    /// What a step would be approved with, which from now on counts as shown.
    pub(super) fn present(&self, view: &RunView, at: usize) -> Result<String, Failure> {
        let (step, def) = (&view.steps[at], &view.flow.steps[at]);
        if self.actor.agent().is_none() {
            self.workspace().note_shown(view.run.id, &step.id, &step.inputs)?;
        }
        // A render is given only its own inputs, and an agent everything before it.
        let is_given = |it: &StepView| step.given.contains(&it.id) && (def.is_task() || def.inputs.contains(&it.id));
        let given = (0..view.steps.len()).filter(|at| is_given(&view.steps[*at])).map(|at| self.result(view, at));
        let prompt =
            Some(def.whole_prompt()).filter(|it| !it.is_empty()).map(|it| format!("\nIts prompt:\n{}", indented(&it)));
        Ok(plain(&format!("\n{} waits for your approval.\n{}", def.name(), given.chain(prompt).collect::<String>())))
    }

    fn ways_on(&self, view: &RunView, at: usize) -> Result<String, Failure> {
        let (run, step, name) = (view.run.id, &view.steps[at], view.flow.steps[at].name());
        let (id, file) =
            (shell_words::quote(&step.id), quoted(&self.workspace().run_folder(&view.run).join(&step.file)));
        let came_back = step
            .feedback
            .last()
            .map(|it| format!("\n{name} came back from {}:\n{}", it.from, indented(&it.note)))
            .unwrap_or_default();
        let task = step.work.task.unwrap_or_default();
        let is_first_posted = view.steps.iter().position(|it| it.phase == Phase::Posted) == Some(at);
        Ok(match step.phase {
            Phase::Failed => format!(
                "\n{name} failed:\n{}Mend the cause (the step is {file}), then: twe flow rerun {run} {id}\n",
                indented(step.error.as_deref().unwrap_or_default())
            ),
            Phase::Approval if step.sent_back >= view.flow.steps[at].send_backs() => format!(
                "{}\nApprove:  twe flow approve {run} {id}\nA rejection would fail the step. To send it back, first raise `sendBack` in {file}.\n",
                self.present(view, at)?
            ),
            Phase::Approval => format!(
                "{}\nApprove:       twe flow approve {run} {id}\nSend it back:  twe flow reject {run} {id} --note 'WHAT TO CHANGE'\n",
                self.present(view, at)?
            ),
            Phase::Chatting => format!(
                "{}\nType more at the end of {file} and run it again, or end the chat: twe flow complete {run} {id}\n",
                self.result(view, at)
            ),
            Phase::Posted
                if is_first_posted && view.run.state != RunState::Failed && !self.host.is_under_way(run)? =>
            {
                format!(
                    "{came_back}\n{name} is task {task} on the board, and no agent that can take it is set up. Ways to go on:\n  \
                 Set up an agent:     twe setup, then twe flow run {run}\n  \
                 Connect one by MCP:  have it run `twe mcp`, and ask it to claim the task\n  \
                 Answer it yourself:  twe task show {task}, then twe task complete {task} --file ANSWER\n"
                )
            }
            Phase::Running if !self.host.is_under_way(run)? => {
                format!(
                    "\n{name} is with {}. `twe flow run {run} --wait` waits for it.\n",
                    step.work.agent.as_deref().unwrap_or("an agent")
                )
            }
            Phase::Done
                if view.run.state == RunState::Done
                    && view.flow.steps.iter().all(|it| !it.inputs.contains(&step.id)) =>
            {
                self.result(view, at)
            }
            _ => String::new(),
        })
    }

    /// `saved` is where its video has been copied.
    pub(super) fn show(&self, view: &RunView, saved: Option<&Path>) -> Result<(), Failure> {
        let mut text = twe_tui::table(view);
        text.extend(
            view.run
                .worktree
                .as_ref()
                .map(|it| format!("\nWorktree {}: {}\n", it.path.display(), twe_tui::worktree_line(&it.status()))),
        );
        for at in 0..view.steps.len() {
            text += &self.ways_on(view, at)?;
        }
        text.extend(saved.map(|path| format!("\n{}", path.display())));
        let mut json =
            json!({ "ok": !matches!(view.run.state, RunState::Failed), "id": view.run.id, "state": view.run.state });
        json.as_object_mut()
            .into_iter()
            .for_each(|fields| fields.extend(json!(view).as_object().cloned().unwrap_or_default()));
        json["worktree"] = json!(view.run.worktree.as_ref().and_then(|it| it.status().ok()));
        (json["output"], json["caption"]) =
            (json!(saved.map(Path::to_string_lossy)), json!(video(view).map(|it| &it.text)));
        self.terminal.result(plain(&text).trim_end(), json)
    }
}
