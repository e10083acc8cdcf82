//! A flow on disk: `flow.yaml`, and one numbered Markdown file for each step.

use std::{collections::HashMap, fs, path::Path};

use serde_json::json;
use twe_store::{IoContext, read_text};

use crate::{Flow, Graph, Problem, Problems, Step, front_matter, turns};

pub const FLOW_FILE: &str = "flow.yaml";
pub(crate) const IN_THE_BODY: [&str; 3] = ["id", "prompt", "turns"];

/// A flow as it was read, with the name of each step's file.
pub struct Folder {
    pub flow: Flow,
    pub files: Vec<String>,
}

pub(crate) fn is_flow_file(name: &str) -> bool {
    [FLOW_FILE, "flow.yml"].iter().any(|it| it.eq_ignore_ascii_case(name))
}

/// `03-review.md` is step `review`, and the third.
pub(crate) fn number_and_id(file: &str) -> Option<(u64, &str)> {
    let (stem, _) = file.rsplit_once('.').filter(|(_, ending)| ending.eq_ignore_ascii_case("md"))?;
    let numbered = stem.split_once(['-', '_', ' ']).and_then(|(number, id)| Some((number.parse().ok()?, id)));
    (!file.starts_with('.') && !stem.eq_ignore_ascii_case("readme")).then(|| numbered.unwrap_or((u64::MAX, stem)))
}

fn step(file: &str, text: &str) -> Result<Step, Problem> {
    let id = number_and_id(file).map_or(file, |(_, id)| id);
    let read = || {
        let (yaml, body) = front_matter::split(text)?;
        let (prompt, rest) = turns::split(body);
        let settings = front_matter::read(yaml, json!({ "id": id, "type": "agent" }), &IN_THE_BODY)?;
        Ok(Step { prompt: prompt.trim().into(), turns: turns::parse(rest), ..settings })
    };
    read().map_err(|problem| Problem { step: Some(id.into()), file: Some(file.into()), ..problem })
}

pub(crate) fn names(path: &Path) -> Result<Vec<String>, Problem> {
    let entries = fs::read_dir(path).reading(path).map_err(Problem::new)?;
    let mut names: Vec<_> = entries.flatten().flat_map(|entry| entry.file_name().into_string()).collect();
    names.retain(|name| is_flow_file(name) || number_and_id(name).is_some());
    Ok(names)
}

impl Folder {
    pub fn read(path: &Path) -> Result<Self, Problems> {
        let read = |name: String| Ok((read_text(&path.join(&name)).map_err(Problem::new)?, name));
        let files: Vec<_> = names(path)?.into_iter().map(read).collect::<Result<_, Problem>>()?;
        Self::parse(files.iter().map(|(text, name)| (name.as_str(), text.as_str())))
    }

    /// From the names and the texts of its files.
    pub fn parse<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self, Problems> {
        let mut files: Vec<_> = files.into_iter().collect();
        files.sort_by_key(|(name, _)| number_and_id(name));
        let (mut folder, mut problems) = (Self { flow: Flow::default(), files: Vec::new() }, Vec::new());
        for (name, text) in files {
            if is_flow_file(name) {
                match front_matter::read(text, json!({}), &["steps"]) {
                    Ok(flow) => folder.flow = flow,
                    Err(problem) => problems.push(Problem { file: Some(name.into()), ..problem }),
                }
            } else if number_and_id(name).is_some() {
                folder.files.push(name.into());
                step(name, text).map_or_else(|problem| problems.push(problem), |step| folder.flow.steps.push(step));
            }
        }
        if problems.is_empty() { Ok(folder.with_ids()) } else { Err(Problems(problems)) }
    }

    /// A wire may name a step in another case, or by its file.
    fn with_ids(mut self) -> Self {
        let names = self.flow.steps.iter().zip(&self.files).flat_map(|(step, file)| {
            [&file[..], &file[..file.len() - 3], &step.id].map(|name| (name.to_lowercase(), step.id.clone()))
        });
        let mut ids: HashMap<_, _> = names.collect();
        ids.extend(self.flow.steps.iter().map(|step| (step.id.to_lowercase(), step.id.clone())));
        for name in self.flow.steps.iter_mut().flat_map(|step| step.inputs.iter_mut().chain(&mut step.send_back_to)) {
            ids.get(&name.to_lowercase()).inspect(|id| name.clone_from(id));
        }
        self
    }

    /// Checks the wires, and names the file of each problem.
    pub fn graph(&self) -> Result<Graph, Problems> {
        Graph::new(self.flow.steps.clone()).map_err(|mut problems| {
            for problem in &mut problems.0 {
                let index = self.flow.steps.iter().rposition(|step| Some(&step.id) == problem.step.as_ref());
                problem.file = index.map(|index| self.files[index].clone());
            }
            problems
        })
    }

    /// Whether a step's file still says what `known` does.
    pub fn still_says(file: &Path, known: &Step) -> bool {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let read = read_text(file).ok().and_then(|text| step(&name, &text).ok());
        let is_named = |written: &String, id: &String| {
            let written = written.to_lowercase();
            let stem = number_and_id(&written).or(written.split_once('-').map(|(_, id)| (0, id)));
            [Some(written.as_str()), stem.map(|(_, id)| id)].contains(&Some(&id.to_lowercase()))
        };
        read.is_some_and(|read| {
            let mut pairs =
                read.inputs.iter().zip(&known.inputs).chain(read.send_back_to.iter().zip(&known.send_back_to));
            (read.inputs.len(), read.send_back_to.is_some()) == (known.inputs.len(), known.send_back_to.is_some())
                && pairs.all(|(written, id)| is_named(written, id))
                && Step { inputs: known.inputs.clone(), send_back_to: known.send_back_to.clone(), ..read } == *known
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Mode, Start, StepType};

    #[test]
    fn settings_as_people_type_them_mean_the_same() {
        let loose = "\n---  \nType: Agent Task\nDepends_On: 01-Idea.md\nmode: Headless-Agent\nApprove: yes\nSTART: First\ntitle: 2027\nagent:\n---\n\nDo it.\n";
        let flow =
            Folder::parse([("10-b.MD", loose), ("01-idea.md", "No front matter"), ("README.md", "")]).unwrap().flow;
        let wanted = Step {
            id: "b".into(),
            title: "2027".into(),
            kind: StepType::Agent,
            inputs: vec!["idea".into()],
            mode: Mode::HeadlessAgent,
            approve: true,
            start: Start::First,
            prompt: "Do it.".into(),
            ..Step::default()
        };
        assert_eq!((flow.steps.len(), &flow.steps[1]), (2, &wanted));
    }

    #[test]
    fn the_flows_own_file_is_found_under_its_other_spellings() {
        for name in ["Flow.YAML", "flow.yml"] {
            assert_eq!(Folder::parse([(name, "title: Soup")]).unwrap().flow.title, "Soup");
        }
    }

    #[test]
    fn a_wrong_key_is_placed_and_its_neighbour_named() {
        let problems = Folder::parse([("01-a.md", "---\ntype: text\naprove: true\n---\n")]).err().unwrap();
        assert_eq!(problems.to_string(), "01-a.md:3: unknown key `aprove`; did you mean `approve`?");
    }

    #[test]
    fn any_title_survives_its_file() {
        for title in
            ["no", "True", "1e3", "a: b # c", "- x", "\"q\" 'r'\n---\n", "null", "Café ☕", "~", "0x10", "a, b"]
        {
            let written = Step { id: "a".into(), title: title.into(), context: vec![title.into()], ..Step::default() };
            let text = format!("---\n{}---\n", front_matter::write(json!(written), &IN_THE_BODY));
            assert_eq!(step("01-a.md", &text).unwrap(), written);
        }
    }
}
