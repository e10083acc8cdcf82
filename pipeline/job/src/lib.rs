//! Checks, frames, previews and videos, made in a child process so that a crash in a codec or a looping shader costs
//! one job. The child ends when its parent does.

mod bundle;
mod child;
mod client;
mod extract;
mod report;

use std::{collections::BTreeMap, path::PathBuf};

pub use child::serve;
pub use client::{Pool, make};
pub use extract::{Author, extract_script};
use serde::{Deserialize, Serialize};
pub use twe_child::{Fault, Watch};
use twe_flow::{Backend, Output};
use twe_workspace::VideoQuality;

/// The hidden command of `twe` that calls [`serve`].
pub const CHILD_COMMAND: &str = "render-child";

/// Which files a script may read, besides media handles.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Reach {
    /// What is in this folder and not hidden, and public URLs.
    Confined(#[serde(with = "twe_store::path_text")] PathBuf),
    /// It is the user's own file at this path, and reads what `twe render` would.
    Beside(#[serde(with = "twe_store::path_text")] PathBuf),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// JSON or Markdown.
    pub script: String,
    pub vars: BTreeMap<String, serde_json::Value>,
    pub reach: Reach,
    /// A bundle whose speech and files go before any others.
    pub bundle: Option<String>,
}

impl Source {
    pub fn new(script: String, reach: Reach) -> Self {
        Self { script, vars: BTreeMap::new(), reach, bundle: None }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Make {
    /// Only the report.
    Check,
    /// A JPEG whose longer side is at most `size`.
    Frame { time: f64, size: u32 },
    /// The contact sheets.
    Sheets,
    /// The sheets, a draft with sound, and a bundle.
    Preview,
    /// With a bundle, exactly what that preview showed.
    Video(VideoQuality),
}

#[derive(Serialize, Deserialize)]
struct Request {
    source: Source,
    make: Make,
    backend: Backend,
    farm: Option<twe_farm::Address>,
}

/// Where the script has errors, `output` has only its report.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Made {
    pub output: Output,
    /// Base64.
    pub frame: Option<String>,
}

impl Made {
    pub fn is_ok(&self) -> bool {
        self.output.report.as_ref().is_some_and(|report| report.ok)
    }
}
