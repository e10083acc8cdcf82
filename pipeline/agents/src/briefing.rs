//! The XML that an agent is given. All text in it is escaped, so no result can pose as an instruction.

use std::path::{Path, PathBuf};

use html_escape::{encode_double_quoted_attribute, encode_text};
use twe_flow::{Media, Role};
use twe_store::PendingFile;
use twe_workspace::{Result, Task, Workspace, Worktree};

use crate::{
    Crew, Guide, context,
    secrets::{Public, Secrets},
};

const MAX_DIFF_BYTES: usize = 100_000;
const CHAT_NOTE: &str = "Answer the turn whose status is awaiting_response. Earlier replies may have been written under other instructions; follow yours.";

pub struct Briefing {
    /// Instructions and context, which stay the same from call to call and so can be cached.
    pub(crate) standing: String,
    /// Results and the prompt.
    pub(crate) request: String,
    pub artifacts: PathBuf,
    pub work_folder: PathBuf,
    pub(crate) in_worktree: bool,
    pub(crate) secrets: Secrets,
}

fn opening(name: &str, attributes: &[(&str, &str)]) -> String {
    let set = attributes.iter().filter(|(_, value)| !value.is_empty());
    format!(
        "<{name}{}",
        set.map(|(key, value)| format!(" {key}=\"{}\"", encode_double_quoted_attribute(value))).collect::<String>()
    )
}

/// An element around other elements; nothing if there are none.
fn group(name: &str, attributes: &[(&str, &str)], inner: String) -> String {
    if inner.is_empty() { inner } else { format!("{}>\n{inner}</{name}>\n", opening(name, attributes)) }
}

fn escaped(text: &str) -> String {
    if text.trim().is_empty() { String::new() } else { format!("{}\n", encode_text(text.trim_end())) }
}

fn element(name: &str, attributes: &[(&str, &str)], text: &str) -> String {
    group(name, attributes, escaped(text))
}

/// XML holds only UTF-8, so a file under any other name is given from the folder that the agent works in.
fn path_for_agent(file: &Path, work_folder: &Path) -> String {
    if let Some(path) = file.to_str() {
        return path.into();
    }
    let shared = file.components().zip(work_folder.components()).take_while(|(one, other)| one == other).count();
    let up = work_folder.components().skip(shared).map(|_| std::path::Component::ParentDir);
    up.chain(file.components().skip(shared)).collect::<PathBuf>().display().to_string()
}

fn media(workspace: &Workspace, work_folder: &Path, all: &[Media]) -> String {
    let one = |media: &Media| {
        let path =
            workspace.media(&media.handle).map(|(_, file)| path_for_agent(&file, work_folder)).unwrap_or_default();
        let size = media.width.zip(media.height).map(|(width, height)| format!("{width}x{height}")).unwrap_or_default();
        let seconds = media.duration.map(|seconds| format!("{seconds:.1}")).unwrap_or_default();
        let attributes = [
            ("handle", &media.handle),
            ("type", &media.mime),
            ("name", &media.name),
            ("size", &size),
            ("seconds", &seconds),
            ("path", &path),
        ];
        opening("media", &attributes.map(|(key, value)| (key, value.as_str()))) + "/>\n"
    };
    all.iter().map(one).collect()
}

fn request(workspace: &Workspace, work_folder: &Path, task: &Task, changes: &str) -> String {
    let brief = &task.brief;
    let media = |all| media(workspace, work_folder, all);
    let results = brief
        .earlier
        .iter()
        .map(|it| group("result", &[("step", &it.step), ("title", &it.title)], escaped(&it.text) + &media(&it.media)));
    let previous = brief.previous.iter().map(|it| group("previous_answer", &[], escaped(&it.text) + &media(&it.media)));
    let feedback = brief.feedback.iter().map(|it| {
        element(
            "feedback",
            &[
                ("from", if it.rejected { "a person who rejected it" } else { "the script's check" }),
                ("step", &it.from),
            ],
            &it.note,
        )
    });
    let awaiting = brief.turns.iter().rposition(|turn| turn.role == Role::User);
    let turns = brief.turns.iter().enumerate().map(|(at, turn)| {
        let status = if Some(at) == awaiting { "awaiting_response" } else { "" };
        let attributes = [("role", if turn.role == Role::User { "user" } else { "assistant" }), ("status", status)];
        element("turn", &attributes, if turn.text.is_empty() { &brief.input } else { &turn.text })
    });
    let asked = match brief.turns.is_empty() {
        true => element("prompt", &[], &brief.prompt),
        false => element("conversation_note", &[], CHAT_NOTE) + &group("conversation", &[], turns.collect()),
    };
    let parts = [
        element("input", &[], &brief.input),
        group("results", &[], results.collect()),
        element("changes", &[], changes),
    ];
    parts.into_iter().chain(previous).chain(feedback).chain([asked]).collect()
}

impl Briefing {
    /// Makes a task's briefing, and keeps it with the task's artifacts.
    pub fn write(workspace: &Workspace, task: &Task, guide: Guide, crew: &Crew) -> Result<Self> {
        let run = task.run.map(|run| workspace.run_info(run)).transpose()?;
        let work_folder = run.as_ref().map_or(workspace.root().into(), |run| workspace.work_folder(run));
        let mut instructions = workspace.template(task.brief.template.as_deref().unwrap_or("agent"))?;
        if instructions.contains("{{guide}}") {
            instructions = instructions.replace("{{guide}}", &guide());
        }
        let context = context::gather(&work_folder, &task.brief.context)?;
        let files = context.files.iter().map(|(path, text)| element("file", &[("path", path)], text));
        let left_out = element("left_out", &[("reason", "over the size limit")], &context.left_out.join("\n"));
        let standing = element("system_instructions", &[], &instructions)
            + &group("context", &[], files.chain([left_out]).collect());

        let worktree = run.and_then(|run| run.worktree);
        let public =
            Public { folders: &[workspace.root(), &work_folder], typed: &[&task.brief.input, &task.brief.prompt] };
        let secrets = Secrets::of_environment(&crew.key_variables(), &public);
        let diff = worktree.as_ref().map(Worktree::diff).transpose()?.unwrap_or_default();
        // Before it is cut short, which could leave half of a key.
        let mut changes = secrets.redact(&diff);
        if changes.len() > MAX_DIFF_BYTES {
            changes = format!(
                "{}\n[The diff is cut short here. Read the rest in the worktree.]",
                &changes[..changes.floor_char_boundary(MAX_DIFF_BYTES)]
            );
        }
        let [standing, request] = [standing, request(workspace, &work_folder, task, &changes)].map(|part| {
            // XML has no way to write most control characters.
            secrets.redact(&part).replace(|c: char| c.is_ascii_control() && !"\t\n\r".contains(c), "\u{fffd}")
        });
        let briefing = Self {
            standing,
            request,
            artifacts: workspace.task_artifacts(task)?,
            work_folder,
            in_worktree: worktree.is_some(),
            secrets,
        };
        PendingFile::write(&briefing.path(), briefing.xml())?;
        Ok(briefing)
    }

    pub fn xml(&self) -> String {
        format!("<briefing>\n{}{}</briefing>\n", self.standing, self.request)
    }

    pub fn path(&self) -> PathBuf {
        self.artifacts.join(crate::BRIEFING)
    }
}
