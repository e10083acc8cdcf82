//! Writes a flow to its folder, and loses nothing that a person typed there.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use serde_json::json;
use twe_store::{IoContext, read_text, rewrite_text};

use crate::{
    FLOW_FILE, Flow, Folder, Graph, Problem, Problems, Step,
    folder::{IN_THE_BODY, is_flow_file, names, number_and_id},
    front_matter, turns,
    yaml_edit::{Form, has_comments},
};

/// A file with a larger number, or with none, does not count in numbering new ones.
const MAX_NUMBER: u64 = u32::MAX as u64;
const REMOVED: &str = ".artifacts/removed";

/// The files of a flow's folder.
#[derive(Default)]
struct Files {
    /// By the step's id in lower case.
    steps: HashMap<String, PathBuf>,
    settings: Option<PathBuf>,
    last_number: u64,
}

impl Files {
    fn of(folder: &Path) -> Result<Self, Problem> {
        let mut files = Self::default();
        for name in names(folder)? {
            if is_flow_file(&name) {
                files.settings = Some(folder.join(&name));
            } else if let Some((number, id)) = number_and_id(&name) {
                files.steps.insert(id.to_lowercase(), folder.join(&name));
                if number <= MAX_NUMBER {
                    files.last_number = files.last_number.max(number);
                }
            }
        }
        Ok(files)
    }
}

fn text_of(file: Option<&PathBuf>) -> Result<String, Problem> {
    file.map_or(Ok(String::new()), |file| read_text(file).map_err(Problem::new))
}

/// The YAML of a step's file, without the `---` lines.
fn yaml_of(text: &str) -> &str {
    let (front_matter, _) = front_matter::split(text).unwrap_or_default();
    front_matter.trim_start().split_once('\n').map_or("", |(_, yaml)| yaml)
}

/// `original` is the file whose front matter a new one starts from.
fn save_step(file: &Path, step: &Step, original: Option<&PathBuf>) -> Result<(), Problem> {
    let text = if file.exists() { read_text(file).map_err(Problem::new)? } else { String::new() };
    let (_, replies) = turns::split(&text);
    let prompt = turns::defused(step.prompt.replace("\r\n", "\n").replace('\r', "\n").trim());
    let step = Step { prompt, turns: turns::parse(replies), ..step.clone() };
    if Folder::still_says(file, &step) {
        return Ok(());
    }
    let typed = if text.is_empty() { &text_of(original)? } else { &text };
    let form = Form { defaults: json!({ "id": step.id, "type": "agent" }), hidden: &IN_THE_BODY };
    let yaml = form.edit(yaml_of(typed), &step);
    let gap = if replies.is_empty() { "" } else { "\n" };
    rewrite_text(file, &format!("---\n{yaml}---\n{}\n{gap}{replies}", step.prompt)).map_err(Problem::new)
}

/// A file that holds more than the step itself is moved aside.
fn remove_step(folder: &Path, file: &Path) -> Result<(), Problem> {
    let is_only_the_step = read_text(file).is_ok_and(|text| {
        let (_, replies) = turns::split(&text);
        replies.is_empty() && !has_comments(yaml_of(&text)) && !yaml_of(&text).is_empty()
    });
    if is_only_the_step {
        return fs::remove_file(file).writing(file).map_err(Problem::new);
    }
    let removed = folder.join(REMOVED);
    let name = file.file_name().unwrap_or_default().display();
    let mut places = (1..=MAX_NUMBER).map(|copy| removed.join(format!("{copy}-{name}")));
    let place = places.find(|place| !place.exists()).unwrap_or_default();
    fs::create_dir_all(&removed).and_then(|()| fs::rename(file, &place)).writing(&place).map_err(Problem::new)
}

fn save_settings(file: &Path, flow: &Flow, typed: &str) -> Result<(), Problem> {
    let form = Form { defaults: json!({}), hidden: &["steps"] };
    let yaml = form.edit(typed, &Flow { steps: Vec::new(), ..flow.clone() });
    if file.exists() && yaml.trim_end() == typed.trim_end() {
        return Ok(());
    }
    rewrite_text(file, &yaml).map_err(Problem::new)
}

impl Folder {
    /// Makes the folder say `flow`. Only the keys that differ are written, so comments and replies stay. The file of a
    /// removed step moves to `.artifacts/removed` if it has either, or has no front matter and so may be a note.
    pub fn write(path: &Path, flow: &Flow) -> Result<Self, Problems> {
        Self::write_copy(path, flow, None)
    }

    /// The same, for a flow that was read from the folder `source`, whose comments the new files take along.
    pub fn write_copy(path: &Path, flow: &Flow, source: Option<&Path>) -> Result<Self, Problems> {
        Graph::new(flow.steps.clone())?;
        fs::create_dir_all(path).writing(path).map_err(Problem::new)?;
        let originals = source.map(Files::of).transpose()?.unwrap_or_default();
        let mut files = Files::of(path)?;
        for step in &flow.steps {
            let id = step.id.to_lowercase();
            let file = files.steps.remove(&id).unwrap_or_else(|| {
                files.last_number += 1;
                path.join(format!("{:02}-{}.md", files.last_number, step.id))
            });
            save_step(&file, step, originals.steps.get(&id))?;
        }
        for file in files.steps.values() {
            remove_step(path, file)?;
        }
        let typed = text_of(files.settings.as_ref().or(originals.settings.as_ref()))?;
        save_settings(&files.settings.unwrap_or_else(|| path.join(FLOW_FILE)), flow, &typed)?;
        Self::read(path)
    }

    /// The names of the files in a folder that are a flow's: its steps and its settings.
    pub fn file_names(path: &Path) -> Result<Vec<String>, Problems> {
        Ok(names(path)?)
    }
}
