//! Text with `**bold**`, `*italic*` and `~~struck~~`.

use std::{collections::HashSet, ops::Range};

use serde_json::{Value as Json, json};

use crate::{
    decode::{Decode, Reader},
    schema::Definitions,
    tree::{Node, Value},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Emphasis {
    Bold,
    Italic,
    Struck,
}

/// Text, and the byte ranges of it that are emphasised.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Markup {
    pub text: String,
    pub spans: Vec<(Range<usize>, Emphasis)>,
}

/// Makes text that [`Markup::parse`] gives back as it is.
pub(crate) fn escape_markup(text: &str) -> String {
    text.chars().flat_map(|c| "*~\\".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

impl Markup {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), spans: Vec::new() }
    }

    /// A mark opens before a non-space and closes after one, so `2 * 3 * 4` is text. So is `2*3*4`.
    pub fn parse(source: &str) -> Self {
        const MARKS: [(&str, Emphasis); 3] =
            [("**", Emphasis::Bold), ("~~", Emphasis::Struck), ("*", Emphasis::Italic)];
        let mut markup = Self::default();
        let mut open: Vec<(&str, Emphasis, usize, usize)> = Vec::new();
        // Marks that are known not to close before a limit, so that the same stretch is searched once.
        let mut unclosed = HashSet::new();
        let mut at = 0;
        while let Some(c) = source[at..].chars().next() {
            let rest = &source[at..];
            let closing = open.pop_if(|(.., closes_at)| *closes_at == at);
            let limit = open.last().map_or(source.len(), |(.., closes_at)| *closes_at);
            let in_word = source[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
            let mut opening = || {
                let marks = MARKS.iter().filter(|(mark, _)| rest.starts_with(mark) && !(in_word && *mark == "*"));
                marks.take(1).find_map(|(mark, emphasis)| {
                    let start = at + mark.len();
                    let inside = source.get(start..limit).filter(|inside| !inside.starts_with(char::is_whitespace))?;
                    let closes = if unclosed.contains(&(mark, limit)) { None } else { closer(inside, mark) };
                    if closes.is_none() && !inside.starts_with(&mark[..1]) {
                        unclosed.insert((mark, limit));
                    }
                    Some((*mark, *emphasis, start + closes?))
                })
            };
            if let Some((mark, emphasis, start, _)) = closing {
                markup.spans.push((start..markup.text.len(), emphasis));
                at += mark.len();
            } else if c == '\\' && rest[1..].starts_with(['*', '~', '\\']) {
                markup.text += &rest[1..2];
                at += 2;
            } else if let Some((mark, emphasis, closes_at)) = opening() {
                open.push((mark, emphasis, markup.text.len(), closes_at));
                at += mark.len();
            } else {
                markup.text.push(c);
                at += c.len_utf8();
            }
        }
        markup
    }
}

/// Where `mark` closes in the text that follows its opening.
fn closer(text: &str, mark: &str) -> Option<usize> {
    let (bytes, sign) = (text.as_bytes(), mark.as_bytes()[0]);
    let mut at = 0;
    while at < bytes.len() {
        let run = bytes[at..].iter().take_while(|byte| **byte == sign).count();
        if at > 0 && (run == mark.len() || run == 3) && !bytes[at - 1].is_ascii_whitespace() {
            return Some(at + run - mark.len());
        }
        at += if bytes[at] == b'\\' { 2 } else { run.max(1) };
    }
    None
}

impl Decode for Markup {
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        let source = match &node.value {
            Value::Filled { markup, .. } => markup.clone(),
            _ => String::decode(node, reader)?,
        };
        if let Err(message) = crate::limits::text(&source) {
            return reader.bad_value(node, message);
        }
        Some(Self::parse(&source.replace("\r\n", "\n").replace('\t', "    ")))
    }

    fn schema(definitions: &mut Definitions) -> Json {
        let doc = "Text with **bold** (in the accent colour), *italic* and ~~struck~~. A backslash keeps a mark.";
        definitions.define("Markup", |_| json!({ "type": ["string", "number"], "description": doc }))
    }
}

#[cfg(test)]
mod tests {
    use super::{Emphasis::*, *};

    #[test]
    fn marks_nest_and_stray_ones_stay() {
        let markup = Markup::parse("a **b *c*** ~~d~~");
        assert_eq!(markup.text, "a b c d");
        assert_eq!(markup.spans, [(4..5, Italic), (2..5, Bold), (6..7, Struck)]);
        for text in ["2 * 3 * 4", "2*3*4", "**open", "C:\\temp", "5 ~ 6", "****"] {
            assert_eq!(Markup::parse(text), Markup::plain(text));
        }
    }

    #[test]
    fn escaped_text_is_never_markup() {
        let value = "**a** \\* ~~b~~ \\";
        let markup = Markup::parse(&format!("**{}**", escape_markup(value)));
        assert_eq!(markup, Markup { text: value.into(), spans: vec![(0..value.len(), Bold)] });
    }
}
