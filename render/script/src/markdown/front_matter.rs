//! The YAML between two `---` lines at the top of a Markdown script.

use std::sync::Arc;

use saphyr::{LoadableYamlNode, MarkedYaml, Scalar, YamlData};

use super::Span;
use crate::{
    Code, Diagnostic, Place, Source,
    tree::{Entry, Node, Value},
};

/// The top-level keys, and the offset at which the Markdown starts.
pub fn parse(source: &Arc<Source>) -> Result<(Vec<Entry>, usize), Box<Diagnostic>> {
    let mut offset = 0;
    let span = |line: &str| {
        offset += line.len();
        offset - line.len()..offset
    };
    let lines = source.text.split_inclusive('\n').map(span);
    let lines: Vec<Span> = lines.skip_while(|line| source.text[line.clone()].trim().is_empty()).collect();
    let is_fence = |line: &Span| source.text[line.clone()].trim_end() == "---";
    let close = lines.iter().skip(1).position(is_fence).filter(|_| is_fence(&lines[0]));
    let Some(close) = close.map(|index| &lines[index + 1]) else { return Ok((Vec::new(), 0)) };
    // YAML counts lines from 1, and line 0 here is the opening fence.
    let line = |number: usize| lines.get(number).cloned().unwrap_or_default();
    let fail =
        |number, message: &str| Box::new(Place::new(source.clone(), "", line(number)).error(Code::Syntax, message));
    let documents = MarkedYaml::load_from_str(&source.text[lines[0].end..close.start])
        .map_err(|error| fail(error.marker().line(), &format!("front matter: {}", error.info())))?;
    match documents.first().map(|document| convert(document, &line).value) {
        Some(Value::Object(entries)) => Ok((entries, close.end)),
        None | Some(Value::Null) => Ok((Vec::new(), close.end)),
        Some(_) => Err(fail(1, "front matter holds `key: value` lines")),
    }
}

fn convert(yaml: &MarkedYaml<'_>, line: &impl Fn(usize) -> Span) -> Node {
    let value = match &yaml.data {
        YamlData::Value(Scalar::Boolean(value)) => Value::Bool(*value),
        YamlData::Value(Scalar::Integer(value)) => Value::Number(*value as f64),
        YamlData::Value(Scalar::FloatingPoint(value)) => Value::Number(value.0),
        YamlData::Value(Scalar::String(text)) => Value::Written(text.to_string()),
        YamlData::Sequence(items) => Value::Array(items.iter().map(|item| convert(item, line)).collect()),
        YamlData::Mapping(pairs) => {
            let entry = |(key, value)| {
                let key = convert(key, line);
                Entry { key: crate::Vars::text(&key.to_json()), key_span: key.span, value: convert(value, line) }
            };
            Value::Object(pairs.iter().map(entry).collect())
        }
        _ => Value::Null,
    };
    Node { value, span: line(yaml.span.start.line()) }
}
