//! The one grammar of times.

use std::str::FromStr;

use serde_json::{Value as Json, json};

use super::number::{with_unit, within};
use crate::{
    Place,
    decode::{Decode, Reader, Takes},
    schema::Definitions,
    tree::{Node, Value},
};

/// A length of time, or a time from some start.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Default)]
pub struct Seconds(pub f64);

impl Seconds {
    /// A day: the longest time that a script can name.
    pub const MAX: i32 = 86_400;
}

impl FromStr for Seconds {
    type Err = String;

    /// `1.5`, `1.5s`, `200ms`, `1:05.5` or `1:00:05`.
    fn from_str(text: &str) -> Result<Self, String> {
        let part = |part| with_unit(part, &[("ms", 0.001), ("s", 1.0)]);
        let seconds = text.split(':').try_fold(0.0, |sum, next| part(next).map(|next| sum * 60.0 + next))?;
        within(seconds, 0, Self::MAX).map(Self)
    }
}

scalar!(Seconds, ["number", "string"], "Seconds: 1.5, \"1.5s\", \"200ms\", \"1:05.5\".");

/// What a time is counted from.
#[derive(Debug, Clone, PartialEq)]
pub enum Anchor {
    Start,
    End,
    /// The start of a phrase's nth use, from 1.
    Word(String, usize),
    /// The start of the nth beat, from 1.
    Beat(usize),
}

/// A moment in a scene, or in the video for overlays and tracks.
#[derive(Debug, Clone)]
pub struct Time {
    pub anchor: Anchor,
    pub offset: f64,
    pub at: Place,
}

fn parse_time(text: &str) -> Result<(Anchor, f64), String> {
    let (kind, rest) = text.split_once(':').unwrap_or((text, ""));
    let ordinal = |text: &str| {
        let ordinal = text.trim().parse().ok().filter(|ordinal| *ordinal > 0);
        ordinal.ok_or_else(|| format!("`{text}` is not a count from 1"))
    };
    match kind.trim().to_lowercase().as_str() {
        "word" => {
            let (name, offset) = split_offset(rest);
            let nth = name.rsplit_once('#').filter(|(word, nth)| !word.is_empty() && nth.parse::<usize>().is_ok());
            let (phrase, nth) = nth.unwrap_or((name, "1"));
            Ok((Anchor::Word(phrase.trim().into(), ordinal(nth)?), offset))
        }
        "beat" => {
            let (number, offset) = split_offset(rest);
            Ok((Anchor::Beat(ordinal(number)?), offset))
        }
        _ if split_offset(text).0.eq_ignore_ascii_case("end") => Ok((Anchor::End, split_offset(text).1)),
        _ if text.starts_with(char::is_alphabetic) => {
            Err(format!("cannot read the time `{text}`: use seconds, \"word:{text}\", \"beat:2\" or \"end-1\""))
        }
        _ => Ok((Anchor::Start, text.parse::<Seconds>()?.0)),
    }
}

/// Takes `+0.3` or `-0.3` off the end.
fn split_offset(text: &str) -> (&str, f64) {
    let split = text.rfind(['+', '-']).filter(|at| *at > 0).and_then(|at| {
        let seconds = text[at + 1..].parse::<Seconds>().ok()?.0;
        Some((text[..at].trim(), if text[at..].starts_with('-') { -seconds } else { seconds }))
    });
    split.unwrap_or((text.trim(), 0.0))
}

impl Decode for Time {
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        let (anchor, offset) = reader.parse(node, parse_time)?;
        Some(Self { anchor, offset, at: reader.place(&node.span) })
    }

    fn schema(definitions: &mut Definitions) -> Json {
        let doc = "Seconds from the scene's start, \"1:05.5\", \"word:blue\", \"word:one click\", \"word:blue#2\", \
                   \"beat:2\" or \"end\"; anchors take an offset, as in \"word:blue+0.3\".";
        definitions.define("Time", |_| json!({ "type": ["number", "string"], "description": doc }))
    }
}

/// The part of a clip or sound to use, in its own seconds.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Trim {
    pub start: f64,
    pub end: Option<f64>,
}

impl Decode for Trim {
    const TAKES: Takes = Takes::List;

    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        let Value::Array(_) = node.value else {
            return Seconds::decode(node, reader).map(|start| Self { start: start.0, end: None });
        };
        match <[Seconds; 2]>::decode(node, reader)? {
            [start, end] if start < end => Some(Self { start: start.0, end: Some(end.0) }),
            _ => reader.bad_value(node, "`trim` is [start, end], and must end after it starts"),
        }
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [Seconds::schema(definitions), <[Seconds; 2]>::schema(definitions)] })
    }

    fn absent() -> Option<Self> {
        Some(Self::default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_whole_grammar() {
        let word = |phrase: &str, nth| Anchor::Word(phrase.into(), nth);
        for (text, anchor, offset) in [
            ("1.5s", Anchor::Start, 1.5),
            ("1:05.5", Anchor::Start, 65.5),
            ("word:one click", word("one click", 1), 0.0),
            ("Word:blue#2+0.3", word("blue", 2), 0.3),
            ("word:well-known - 200ms", word("well-known", 1), -0.2),
            ("word:#1", word("#1", 1), 0.0),
            ("beat:2+1", Anchor::Beat(2), 1.0),
            ("end-1", Anchor::End, -1.0),
        ] {
            assert_eq!(parse_time(text), Ok((anchor, offset)), "{text}");
        }
        assert!(parse_time("blue").unwrap_err().contains("word:blue"));
        assert!(parse_time("beat:0").is_err());
    }
}
