//! A run's steps as rows of a tree, and the columns that a row can show.

use std::collections::HashMap;

use twe_flow::Phase;
use twe_workspace::RunView;

use crate::mark;

/// Deeper steps are not indented further, or a long chain would leave the screen.
const MAX_DEPTH: usize = 7;

pub struct Row {
    pub step: usize,
    /// The lines that lead to it.
    pub branch: String,
}

/// Each step stands under the last of its inputs.
pub fn tree(view: &RunView) -> Vec<Row> {
    let steps = &view.flow.steps;
    let index: HashMap<_, _> = steps.iter().enumerate().map(|(at, step)| (&step.id, at)).collect();
    let mut children = vec![Vec::new(); steps.len() + 1];
    for (at, step) in steps.iter().enumerate() {
        children[step.inputs.iter().filter_map(|id| index.get(id).copied()).max().unwrap_or(steps.len())].push(at);
    }
    let mut open: Vec<_> = children[steps.len()].iter().rev().map(|at| (*at, String::new(), "")).collect();
    let mut rows = Vec::new();
    while let Some((step, above, own)) = open.pop() {
        rows.push(Row { step, branch: format!("{above}{own}") });
        let below = match own {
            _ if own.is_empty() || above.chars().count() >= 2 * (MAX_DEPTH - 1) => above,
            "├ " => above + "│ ",
            _ => above + "  ",
        };
        open.extend(
            children[step]
                .iter()
                .rev()
                .enumerate()
                .map(|(from_end, at)| (*at, below.clone(), if from_end == 0 { "└ " } else { "├ " })),
        );
    }
    rows
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Column {
    Job,
    File,
    Mode,
    State,
    Agent,
    After,
    Time,
    Tokens,
    Cost,
}

impl Column {
    pub const ALL: [Self; 9] = [
        Self::Job,
        Self::File,
        Self::Mode,
        Self::State,
        Self::Agent,
        Self::After,
        Self::Time,
        Self::Tokens,
        Self::Cost,
    ];

    pub fn is_plain(self, view: &RunView) -> bool {
        self != Self::After && (self != Self::File || view.run.is_plan)
    }

    pub fn cell(self, view: &RunView, row: &Row) -> String {
        let (step, def) = (&view.steps[row.step], &view.flow.steps[row.step]);
        let usage = step.work.usage.unwrap_or_default();
        let cell = match self {
            Self::Job => Some(format!("{}{} {}", row.branch, mark(step.phase), def.name())),
            Self::File => Some(step.file.clone()),
            Self::Mode if def.is_task() => Some(def.mode.name().into()),
            Self::Mode => Some(format!("{:?}", def.kind).to_lowercase()),
            Self::State => Some(match step.work.progress {
                Some(progress) => format!("running {:.0}%", progress * 100.0),
                None if step.held && step.phase == Phase::Waiting => "not started".into(),
                None => step.phase.label().into(),
            }),
            Self::Agent => step.work.agent.clone().or(def.agent.clone()),
            Self::After => Some(def.inputs.join(", ")),
            Self::Time => {
                let elapsed = step
                    .work
                    .started
                    .map(|from| (step.work.finished.unwrap_or(twe_workspace::now()) - from) as f64 / 1000.0);
                step.work
                    .usage
                    .filter(|_| step.phase != Phase::Running)
                    .map(|it| it.seconds)
                    .or(elapsed)
                    .map(|it| format!("{it:.1} s"))
            }
            Self::Tokens => {
                Some(usage.cached + usage.uncached + usage.output).filter(|it| *it > 0).map(|it| format!("{it} tokens"))
            }
            Self::Cost => usage.cost.map(|cost| format!("${cost:.4}")),
        };
        cell.unwrap_or_default()
    }
}
