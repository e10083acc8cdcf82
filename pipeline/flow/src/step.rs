//! What people write: flows and their steps.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Backend, Turn, fingerprint::Fingerprint};

/// How often a step sends work back unless it says otherwise.
const SEND_BACKS: u32 = 3;
const REVISION_DIGITS: usize = 16;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Steps wired together.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Flow {
    #[serde(default, skip_serializing_if = "is_default")]
    pub title: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// What to type as the run's input, such as "The question to research".
    #[serde(default, skip_serializing_if = "is_default")]
    pub input_hint: String,
    /// In a git repository, each run's agents work in a worktree of their own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub worktree: bool,
    #[serde(default)]
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StepType {
    /// A task for an agent.
    #[default]
    Agent,
    /// The prompt itself or, with `written`, what an agent makes of it.
    Text,
    /// One to four images.
    Image,
    /// Checks a script, and makes a contact sheet, a draft and a frozen bundle of it.
    Preview,
    /// The finished video of a preview's bundle, or of a script.
    Video,
}

/// What goes along a wire.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Wire {
    Text,
    Image,
    Video,
}

/// How an agent does a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Whichever agent claims it.
    #[default]
    Board,
    /// One call of a model.
    Oneshot,
    /// A conversation, which a person ends.
    Chat,
    /// A command agent, by itself.
    HeadlessAgent,
    /// A command agent in tmux, with a person.
    InteractiveAgent,
}

impl Mode {
    pub const ALL: [Self; 5] = [Self::Board, Self::Oneshot, Self::Chat, Self::HeadlessAgent, Self::InteractiveAgent];

    pub fn name(self) -> &'static str {
        ["board", "oneshot", "chat", "headless_agent", "interactive_agent"][self as usize]
    }
}

/// When a step starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    /// After all inputs.
    #[default]
    All,
    /// After the first input, once.
    First,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Step {
    /// Names the step in wires and in its file's name.
    pub id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub title: String,
    #[serde(rename = "type")]
    pub kind: StepType,
    /// The ids of the steps that are wired into this one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inputs: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: Start,
    /// Waits for a person's approval before it starts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub approve: bool,
    /// For a text step: an agent writes the text from the prompt.
    #[serde(default, skip_serializing_if = "is_default")]
    pub written: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mode: Mode,
    /// The name of the one agent that may do it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub agent: Option<String>,
    /// The name of the template that gives the agent's instructions.
    #[serde(default, skip_serializing_if = "is_default")]
    pub template: Option<String>,
    /// Globs of the files to put in the briefing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub context: Vec<String>,
    /// For an image step: media handles, or files in the flow's folder.
    #[serde(default, skip_serializing_if = "is_default")]
    pub images: Vec<String>,
    /// For an image step: it may have none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    /// How often a failed check or a rejection here goes back to an earlier step, from 0 to 20. Default: 3.
    #[serde(default, skip_serializing_if = "is_default")]
    pub send_back: Option<u32>,
    /// That earlier step. Default: the one that wrote the script.
    #[serde(default, skip_serializing_if = "is_default")]
    pub send_back_to: Option<String>,
    /// For a render step: the painter. Default: auto.
    #[serde(default, skip_serializing_if = "is_default")]
    pub backend: Backend,
    /// Its place on the canvas, as x and y.
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: Option<[i32; 2]>,
    /// The prompt, the fixed text, or a render step's own script.
    #[serde(default, skip_serializing_if = "is_default")]
    pub prompt: String,
    /// What follows the prompt in a run's copy: replies, and what was typed after them. Saving leaves it as it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turns: Vec<Turn>,
}

impl StepType {
    pub const ALL: [Self; 5] = [Self::Agent, Self::Text, Self::Image, Self::Preview, Self::Video];

    pub fn label(self) -> &'static str {
        ["Agent task", "Text", "Image", "Render preview", "Render video"][self as usize]
    }

    pub fn puts_out(self) -> Wire {
        match self {
            Self::Agent | Self::Text => Wire::Text,
            Self::Image => Wire::Image,
            Self::Preview | Self::Video => Wire::Video,
        }
    }

    /// Why a step of this type takes no wire from one of type `from`.
    pub fn refuses(self, from: Self) -> Option<&'static str> {
        match (from, self) {
            (_, Self::Image) => Some("an Image step takes no wires"),
            (Self::Preview | Self::Video, Self::Preview) => Some("Render preview takes text and images, not video"),
            (Self::Video, Self::Video) => Some("Render video takes a preview, text and images, not a finished video"),
            _ => None,
        }
    }
}

impl Step {
    pub fn name(&self) -> &str {
        if self.title.is_empty() { &self.id } else { &self.title }
    }

    /// Whether it is done through a task on the board.
    pub fn is_task(&self) -> bool {
        self.kind == StepType::Agent || self.kind == StepType::Text && self.written
    }

    pub fn is_chat(&self) -> bool {
        self.is_task() && self.mode == Mode::Chat
    }

    pub fn send_backs(&self) -> u32 {
        self.send_back.unwrap_or(SEND_BACKS)
    }

    /// The prompt and all that was typed after it, without the replies.
    pub fn whole_prompt(&self) -> String {
        let typed = self.turns.iter().filter(|turn| turn.role == crate::Role::User).map(|turn| turn.text.as_str());
        [self.prompt.as_str()].into_iter().chain(typed).collect::<Vec<_>>().join("\n\n").trim().into()
    }

    /// Names all that decides what the step does. Approvals are stored under it, so the keys of its JSON keep their
    /// names and their order, and a new one is left out at its default.
    pub(crate) fn digest(&self) -> u128 {
        let doing = Self {
            title: String::new(),
            position: None,
            prompt: self.whole_prompt(),
            turns: Vec::new(),
            ..self.clone()
        };
        Fingerprint::of_text(&serde_json::json!(doing).to_string()).digest()
    }
}

impl Flow {
    /// Changes whenever the flow does, other than by a reply.
    pub fn revision(&self) -> String {
        let mut flow = self.clone();
        flow.steps.iter_mut().for_each(|step| step.turns.clear());
        Fingerprint::of_text(&serde_json::json!(flow).to_string()).hex(REVISION_DIGITS)
    }
}
