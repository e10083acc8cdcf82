//! A flow's steps once their wires have been checked.

use std::{
    collections::{HashMap, HashSet},
    fmt,
};

use schemars::JsonSchema;
use serde::Serialize;
use twe_script::nearest;

use crate::{Step, StepType};

const MAX_STEPS: usize = 10_000;
const MAX_SEND_BACKS: u32 = 20;

/// What is wrong with a flow, and where.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
pub struct Problem {
    pub message: String,
    pub step: Option<String>,
    /// The step at the start of the wire in question.
    pub input: Option<String>,
    pub file: Option<String>,
    pub line: Option<usize>,
}

impl Problem {
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), ..Self::default() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line, &self.step) {
            (Some(file), Some(line), _) => write!(f, "{file}:{line}: {}", self.message),
            (Some(file), None, _) => write!(f, "{file}: {}", self.message),
            (None, _, Some(step)) => write!(f, "step `{step}`: {}", self.message),
            (None, _, None) => f.write_str(&self.message),
        }
    }
}

#[derive(Debug, Clone, thiserror::Error)]
#[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
pub struct Problems(pub Vec<Problem>);

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

/// Names of flows, steps, templates and agents are parts of file names.
pub fn check_name(name: &str) -> Result<(), String> {
    let fits = (1..=120).contains(&name.len())
        && name.starts_with(char::is_alphanumeric)
        && !name.ends_with([' ', '.'])
        && !name.contains(|c: char| c.is_control() || "/\\:*?\"<>|".contains(c));
    let rule = "start with a letter or a digit, have at most 120 bytes, and hold none of / \\ : * ? \" < > |";
    if fits { Ok(()) } else { Err(format!("`{}` cannot be a name; a name must {rule}", name.escape_debug())) }
}

/// Steps with no cycle among them and only wires that fit.
#[derive(Debug, Clone)]
pub struct Graph {
    pub steps: Vec<Step>,
    index: HashMap<String, usize>,
    inputs: Vec<Vec<usize>>,
    outputs: Vec<Vec<usize>>,
}

impl Graph {
    /// Gives every problem at once.
    pub fn new(steps: Vec<Step>) -> Result<Self, Problems> {
        if steps.len() > MAX_STEPS {
            return Err(Problem::new(format!("a flow has at most {MAX_STEPS} steps, not {}", steps.len())).into());
        }
        let index: HashMap<_, _> = steps.iter().enumerate().map(|(at, step)| (step.id.clone(), at)).collect();
        let (mut inputs, mut outputs) = (vec![Vec::new(); steps.len()], vec![Vec::new(); steps.len()]);
        let (mut problems, mut ids) = (Vec::new(), HashSet::new());
        for (at, step) in steps.iter().enumerate() {
            let mut report = |input: Option<&String>, message: String| {
                problems.push(Problem { step: Some(step.id.clone()), input: input.cloned(), ..Problem::new(message) })
            };
            if !ids.insert(step.id.to_lowercase()) {
                report(None, format!("two steps are called `{}`", step.id));
            }
            settings_problems(step).into_iter().for_each(|message| report(None, message));
            for input in &step.inputs {
                let Some(&from) = index.get(input) else {
                    let near = nearest(input, steps.iter().take(200).map(|step| step.id.as_str()));
                    let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
                    report(Some(input), format!("its input `{input}` is not a step{hint}"));
                    continue;
                };
                if let Some(reason) = step.kind.refuses(steps[from].kind) {
                    report(Some(input), format!("the wire from `{input}` is of the wrong type: {reason}"));
                }
                if outputs[from].last() != Some(&at) {
                    inputs[at].push(from);
                    outputs[from].push(at);
                }
            }
        }
        let graph = Self { steps, index, inputs, outputs };
        problems.extend(graph.cycle());
        problems.extend((0..graph.steps.len()).filter_map(|at| graph.send_back_problem(at)));
        if problems.is_empty() { Ok(graph) } else { Err(Problems(problems)) }
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        self.index.get(id).copied()
    }

    pub fn inputs(&self, step: usize) -> &[usize] {
        &self.inputs[step]
    }

    pub fn outputs(&self, step: usize) -> &[usize] {
        &self.outputs[step]
    }

    /// The steps that `next` leads to from `step`, the nearest first, starting with `step` itself.
    pub fn reach(step: usize, next: impl Fn(usize) -> Vec<usize>) -> Vec<usize> {
        let (mut order, mut seen, mut at) = (vec![step], HashSet::from([step]), 0);
        while let Some(&step) = order.get(at) {
            order.extend(next(step).into_iter().filter(|next| seen.insert(*next)));
            at += 1;
        }
        order
    }

    fn cycle(&self) -> Option<Problem> {
        let mut open: Vec<_> = self.inputs.iter().map(Vec::len).collect();
        let mut free: Vec<_> = (0..open.len()).filter(|at| open[*at] == 0).collect();
        while let Some(step) = free.pop() {
            for &next in &self.outputs[step] {
                open[next] -= 1;
                free.extend((open[next] == 0).then_some(next));
            }
        }
        // Each step that is left has an input that is left, so walking back must come round.
        let mut path = vec![open.iter().position(|count| *count > 0)?];
        loop {
            let before = *self.inputs[*path.last()?].iter().find(|input| open[**input] > 0)?;
            if let Some(start) = path.iter().position(|step| *step == before) {
                let ring = [&before].into_iter().chain(path[start..].iter().rev());
                let ids: Vec<_> = ring.map(|step| self.steps[*step].id.clone()).collect();
                let problem = Problem::new(format!("the wires make a cycle: {}", ids.join(" → ")));
                return Some(Problem { step: Some(ids[1].clone()), input: Some(ids[0].clone()), ..problem });
            }
            path.push(before);
        }
    }

    fn send_back_problem(&self, at: usize) -> Option<Problem> {
        let (step, target) = (&self.steps[at], self.steps[at].send_back_to.as_ref()?);
        let earlier = Self::reach(at, |step| self.inputs[step].clone());
        let fits = self.find(target).is_some_and(|it| earlier[1..].contains(&it) && self.steps[it].is_task());
        let message = format!("it sends back to `{target}`, which is not an earlier step that an agent does");
        (!fits).then(|| Problem { step: Some(step.id.clone()), ..Problem::new(message) })
    }
}

fn settings_problems(step: &Step) -> Vec<String> {
    let names = [&step.id].into_iter().chain(&step.agent).chain(&step.template);
    let mut problems: Vec<_> = names.filter_map(|name| check_name(name).err()).collect();
    let rules = [
        (step.images.len() > 4, format!("an Image step has one to four images, not {}", step.images.len())),
        (!step.images.is_empty() && step.kind != StepType::Image, "only an Image step has `images`".into()),
        (step.send_backs() > MAX_SEND_BACKS, format!("`sendBack` is at most {MAX_SEND_BACKS}")),
        (
            !step.is_task()
                && (step.agent.is_some()
                    || step.template.is_some()
                    || !step.context.is_empty()
                    || step.mode != Default::default()),
            "only an Agent task, or a Text step with `written: true`, has `agent`, `mode`, `template` or `context`"
                .into(),
        ),
    ];
    problems.extend(rules.into_iter().filter(|(is_broken, _)| *is_broken).map(|(_, message)| message));
    problems
}
