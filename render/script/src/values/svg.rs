//! SVG that is written in a script.

use std::ops::Range;

use serde_json::{Value as Json, json};

use crate::{
    Place,
    decode::{Decode, Reader, Several},
    schema::Definitions,
    tree::Node,
};

/// One string of an SVG, with its variables filled in as text.
#[derive(Debug, Clone)]
struct Line {
    text: String,
    at: Place,
}

impl Decode for Line {
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        match node.escaped(|value| Ok(html_escape::encode_quoted_attribute(value).into())) {
            Ok(text) => Some(Self { text, at: reader.place(&node.span) }),
            Err(message) => reader.bad_value(node, message),
        }
    }

    fn schema(definitions: &mut Definitions) -> Json {
        String::schema(definitions)
    }
}

/// SVG text, which knows where each of its bytes is written.
#[derive(Debug, Clone)]
pub struct Svg {
    pub text: String,
    pub at: Place,
    /// Each line's bytes in `text`, and its place.
    lines: Vec<(Range<usize>, Place)>,
}

impl Svg {
    /// The text of a file, which is written at `place`.
    pub fn of_file(place: Place) -> Self {
        let text = place.source.text.clone();
        Self { lines: vec![(0..text.len(), place.clone())], text, at: place }
    }

    /// Where these bytes of the text are written.
    pub fn place(&self, bytes: Range<usize>) -> Place {
        let begun = self.lines.partition_point(|(line, _)| line.start <= bytes.start);
        let Some((line, place)) = self.lines[..begun].last() else { return self.at.clone() };
        let within = |byte: usize| byte.clamp(line.start, line.end) - line.start;
        place.narrowed(&self.text[line.clone()], within(bytes.start)..within(bytes.end))
    }

    /// The SVG's own line at a byte, from 1.
    pub fn line_of(&self, byte: usize) -> usize {
        self.text.bytes().take(byte).filter(|byte| *byte == b'\n').count() + 1
    }
}

impl Decode for Svg {
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        let errors = reader.errors();
        let written = Several::<Line>::decode(node, reader)?.0;
        let mut svg = Self { text: String::new(), at: reader.place(&node.span), lines: Vec::new() };
        for line in written {
            svg.lines.push((svg.text.len()..svg.text.len() + line.text.len(), line.at));
            svg.text += &line.text;
            svg.text.push('\n');
        }
        // With a line left out, what remains would only give false faults.
        (reader.errors() == errors).then_some(svg)
    }

    fn schema(definitions: &mut Definitions) -> Json {
        let lines = Several::<String>::schema(definitions);
        definitions
            .define("Svg", |_| json!({ "description": "SVG text, or a list of its lines.", "anyOf": lines["anyOf"] }))
    }
}
