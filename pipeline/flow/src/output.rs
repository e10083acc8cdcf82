//! What steps put out. Wires carry text and media handles, never bytes or paths.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MediaKind {
    Image,
    Video,
    Sound,
    File,
}

/// A file in the workspace's store.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Media {
    /// `media:` and the hash of the content. A script takes it as a `src`.
    pub handle: String,
    pub kind: MediaKind,
    pub mime: String,
    pub name: String,
    pub bytes: u64,
    pub width: Option<u32>,
    pub height: Option<u32>,
    /// Seconds.
    pub duration: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Area {
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
}

/// An error in a script, or something that a viewer would see going wrong.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// `error` or `warning`.
    pub severity: String,
    pub code: String,
    pub path: String,
    pub line: usize,
    /// Where it starts and ends in the script, in UTF-16 code units.
    pub span: [usize; 2],
    pub message: String,
    pub hint: Option<String>,
    /// Seconds from the video's start.
    pub time: Option<f64>,
    #[serde(rename = "box")]
    pub area: Option<Area>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SceneSpan {
    pub id: String,
    pub start: f64,
    pub duration: f64,
}

/// What checking a script found.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// There is no error.
    pub ok: bool,
    pub title: Option<String>,
    pub duration: f64,
    pub fps: f64,
    pub width: u32,
    pub height: u32,
    pub scenes: Vec<SceneSpan>,
    pub findings: Vec<Finding>,
    /// The same in words, as the terminal shows it.
    pub summary: String,
}

/// A step's or a render job's result.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Output {
    /// An agent's answer, fixed text, a preview's findings, or a video's caption for posting.
    pub text: String,
    /// Attachments or images; a preview's sheets and draft; a video, its poster and its subtitles.
    pub media: Vec<Media>,
    /// Of a render: the script.
    pub script: Option<String>,
    /// Of a render: the handle of the frozen script, speech, fonts and files.
    pub bundle: Option<String>,
    pub report: Option<Report>,
    /// Of a render: the step that wrote the script.
    pub writer: Option<String>,
    /// Of a render: the painter that made its video.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub painter: Option<String>,
    /// Of a render: why the CPU painted what the GPU was meant to.
    #[serde(default, rename = "gpuFault", skip_serializing_if = "Option::is_none")]
    pub gpu_fault: Option<String>,
}

impl Output {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn first(&self, kind: MediaKind) -> Option<&Media> {
        self.media.iter().find(|media| media.kind == kind)
    }
}

/// What an agent's calls used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    /// Input tokens read from the provider's cache.
    pub cached: u64,
    /// The other input tokens.
    pub uncached: u64,
    /// The prompt's part of the input tokens, estimated by its share of the briefing's length.
    pub prompt: u64,
    pub output: u64,
    pub seconds: f64,
    /// Where the agent has prices, in their currency.
    pub cost: Option<f64>,
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.cached += more.cached;
        self.uncached += more.uncached;
        self.prompt += more.prompt;
        self.output += more.output;
        self.seconds += more.seconds;
        self.cost = more.cost.map(|cost| cost + self.cost.unwrap_or(0.0)).or(self.cost);
    }
}
