//! What clients and workers say to one another.

use std::fmt;

use serde::{Deserialize, Serialize};
use twe_store::Digest;

/// Goes up when anything here or in an order changes.
const PROTOCOL: u32 = 1;
/// Workers answer a request here with a [`Hello`].
pub const WORKERS: &str = "twe.workers";
pub const CANCEL: &str = "twe.cancel";

/// A digest that has been read as one, and so is safe in a file's name or a subject.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Name(pub Digest);

impl TryFrom<String> for Name {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u128::from_str_radix(&text, 16).map(|number| Self(Digest(number)))
    }
}

impl From<Name> for String {
    fn from(name: Name) -> Self {
        name.to_string()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hello {
    pub name: String,
    /// Jobs go only to workers of the client's own build.
    pub build: String,
    /// The build in words.
    pub version: String,
    pub slots: usize,
}

impl Hello {
    pub fn own(name: String, slots: usize) -> Self {
        let version = format!("twe {} with FFmpeg {}", env!("CARGO_PKG_VERSION"), twe_media::ffmpeg_version());
        Self { name, build: Digest::of((PROTOCOL, twe_video::build())).to_string()[..12].into(), version, slots }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Work {
    /// Every line of the order's script that the order lacks.
    Speech,
    Sound,
    Frames(u64, u64),
}

/// A message in the work queue.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job {
    pub order: Name,
    /// The content key.
    pub key: Name,
    /// Keeps a render with `--no-cache` from finding any earlier result.
    pub salt: Option<Name>,
    pub work: Work,
}

impl Job {
    /// The object that holds its result.
    pub fn result(&self) -> String {
        format!("piece/{}", self.salt.map_or(self.key, |salt| Name(Digest::of((self.key, salt)))))
    }

    pub fn subject(&self, build: &str) -> String {
        format!("twe.jobs.{build}.{}.{}", self.order, self.key)
    }
}

pub fn news_subject(order: Name) -> String {
    format!("twe.news.{order}")
}

/// A worker's word on a job. It may be lost; the stored result is what counts.
#[derive(Debug, Serialize, Deserialize)]
pub struct News {
    pub key: Name,
    pub worker: String,
    pub state: State,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum State {
    /// From 0 to 1.
    Working(f64),
    Stored,
    /// Here the order comes to other frames, for this reason.
    Differs(String),
    Failed {
        tries: i64,
        error: String,
    },
}
