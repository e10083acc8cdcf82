//! Flows as folders of Markdown steps, and the rules of a run as a pure function of its state and an event.

mod backend;
mod comments;
mod fingerprint;
mod folder;
mod front_matter;
mod graph;
mod output;
mod rules;
mod save;
mod state;
mod step;
mod timetable;
mod turns;
mod yaml_edit;

pub use backend::Backend;
pub use comments::comments;
pub use folder::{FLOW_FILE, Folder};
pub use graph::{Graph, Problem, Problems, check_name};
pub use output::{Area, Finding, Media, MediaKind, Output, Report, SceneSpan, Usage};
pub use rules::{Event, Refusal, Run};
pub use state::{Feedback, Phase, RunState, State, StepState};
pub use step::{Flow, Mode, Start, Step, StepType, Wire};
pub use timetable::Timetable;
pub use turns::{Reply, Role, Turn, defused};
