//! Where a step and a run stand.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Output;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// Its inputs are not done, or nobody has started it.
    #[default]
    Waiting,
    Approval,
    /// It needs only a slot.
    Ready,
    /// Its task is on the board, and takes no slot until it is claimed.
    Posted,
    Running,
    /// A chat has had its reply, and waits for the person.
    Chatting,
    Done,
    Failed,
}

/// A step's state as people see it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Waiting,
    Running,
    WaitingForApproval,
    Done,
    Failed,
}

impl Phase {
    pub fn state(self) -> State {
        match self {
            Self::Waiting | Self::Ready | Self::Posted | Self::Chatting => State::Waiting,
            Self::Approval => State::WaitingForApproval,
            Self::Running => State::Running,
            Self::Done => State::Done,
            Self::Failed => State::Failed,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Waiting | Self::Ready => "waiting",
            Self::Approval => "waiting for approval",
            Self::Posted => "waiting for an agent",
            Self::Running => "running",
            Self::Chatting => "waiting for you",
            Self::Done => "done",
            Self::Failed => "failed",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RunState {
    /// For an agent, or for a person to start a step or to go on with a chat.
    Waiting,
    Running,
    WaitingForApproval,
    Done,
    /// Paused by a step's failure.
    Failed,
    Stopped,
}

impl RunState {
    pub fn label(self) -> &'static str {
        ["waiting", "running", "waiting for approval", "done", "failed", "stopped"][self as usize]
    }
}

/// Why work came back to a step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Feedback {
    /// The step that sent it back.
    pub from: String,
    /// A person wrote the note; otherwise it holds a check's findings.
    pub rejected: bool,
    pub note: String,
}

/// All that the rules know of one step.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StepState {
    pub phase: Phase,
    /// Never used twice in a run. A result counts only if it names the current one.
    pub attempt: u32,
    /// Waits for a person to start it, as a plan's jobs do.
    pub held: bool,
    /// The inputs that it starts with.
    pub given: Vec<String>,
    /// Inputs that were done before another was redone, and so cannot be the first.
    pub stale: Vec<String>,
    /// Names the step and all that it is given.
    pub inputs: String,
    /// The `inputs` that a person approved.
    pub approved: Option<String>,
    pub output: Option<Output>,
    /// Names `inputs` and `output` together.
    pub stamp: String,
    pub error: Option<String>,
    pub feedback: Vec<Feedback>,
    /// The answer that the feedback is about.
    pub previous: Option<Output>,
    pub sent_back: u32,
}
