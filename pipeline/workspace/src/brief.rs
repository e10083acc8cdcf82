//! What a task hands its agent. It is stored with the task, so it outlives a Stop or a rerun.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use twe_flow::{Feedback, Media, MediaKind, Output, Run, StepType, Turn};

/// An earlier step's result.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Earlier {
    pub step: String,
    pub title: String,
    pub text: String,
    pub media: Vec<Media>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Brief {
    pub template: Option<String>,
    pub prompt: String,
    /// Of a chat: the whole conversation, in place of the prompt.
    pub turns: Vec<Turn>,
    /// The run's input.
    pub input: String,
    pub earlier: Vec<Earlier>,
    /// Why the work came back.
    pub feedback: Vec<Feedback>,
    /// The answer that came back.
    pub previous: Option<Output>,
    /// Globs of files to read.
    pub context: Vec<String>,
}

impl Brief {
    pub(crate) fn of(run: &Run, step: usize, input: &str) -> Self {
        let (def, state) = (&run.graph.steps[step], run.step(step));
        let mut earlier = run.earlier(step);
        earlier.sort_by_key(|step| run.step(*step).attempt);
        let result = |at: usize| {
            let (def, output) = (&run.graph.steps[at], run.step(at).output.clone()?);
            let is_empty = output.text.is_empty() && output.media.is_empty();
            (!is_empty).then(|| Earlier {
                step: def.id.clone(),
                title: def.name().into(),
                text: output.text,
                media: output.media,
            })
        };
        Self {
            template: def.template.clone().or((def.kind == StepType::Text).then(|| "text".into())),
            prompt: def.whole_prompt(),
            turns: if def.is_chat() { Turn::conversation(def) } else { Vec::new() },
            input: input.into(),
            earlier: earlier.into_iter().filter_map(result).collect(),
            feedback: state.feedback.clone(),
            previous: state.previous.clone(),
            context: def.context.clone(),
        }
    }

    /// The pictures to look at, each once, the latest last.
    pub fn images(&self) -> Vec<&Media> {
        let all = self.earlier.iter().flat_map(|it| &it.media).chain(self.previous.iter().flat_map(|it| &it.media));
        let mut seen = std::collections::HashSet::new();
        all.filter(|media| media.kind == MediaKind::Image && seen.insert(&media.handle)).collect()
    }

    /// The text that a reply answers.
    pub fn asked(&self) -> &str {
        self.turns.iter().rfind(|turn| turn.role == twe_flow::Role::User).map_or(&self.prompt, |turn| &turn.text)
    }
}
