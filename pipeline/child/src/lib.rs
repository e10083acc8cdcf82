//! Work in a child process, so that a crash in a codec or a shader that never ends costs one job.
//!
//! A request is a line of JSON on the child's standard input; progress and the result are lines on its output. The
//! child ends when its input closes, and so when its parent does.

mod parent;
mod serve;

pub use parent::{Child, Fault, Watch};
use serde::{Deserialize, Serialize};
pub use serve::{Reporter, serve};

#[derive(Serialize, Deserialize)]
enum Line<T> {
    /// What it is doing, and how far it is from 0 to 1.
    Progress(String, Option<f64>),
    Done(T),
    Failed(String),
}
