//! Lets any device, even a software one, stand in for a real GPU with a fault, so that the way back to the CPU can be
//! tested on a machine that has no such GPU.

use std::{fmt, str::FromStr};

const VARIABLE: &str = "TWE_TEST_GPU";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StandIn {
    Working,
    Unopenable,
    /// It lays sprites on one another without blending them.
    Wrong,
    /// It is lost once it has been given this many frames.
    LostAfter(u64),
}

impl StandIn {
    pub fn is_asked_for() -> bool {
        std::env::var_os(VARIABLE).is_some_and(|value| !value.is_empty())
    }

    pub fn from_environment() -> Result<Option<Self>, String> {
        if !Self::is_asked_for() {
            return Ok(None);
        }
        std::env::var(VARIABLE).unwrap_or_default().parse().map(Some)
    }
}

impl FromStr for StandIn {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "working" => Ok(Self::Working),
            "unopenable" => Ok(Self::Unopenable),
            "wrong" => Ok(Self::Wrong),
            _ => {
                let frames = text.strip_prefix("lost:").and_then(|frames| frames.parse().ok());
                let unknown = || format!("{VARIABLE} is `{text}`; use working, unopenable, wrong or lost:FRAMES");
                frames.map(Self::LostAfter).ok_or_else(unknown)
            }
        }
    }
}

impl fmt::Display for StandIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Working => write!(f, "working"),
            Self::Unopenable => write!(f, "unopenable"),
            Self::Wrong => write!(f, "wrong"),
            Self::LostAfter(frames) => write!(f, "lost:{frames}"),
        }
    }
}
