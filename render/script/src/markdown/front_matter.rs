//! The YAML between two `---` lines at the top of a Markdown script.

use std::{collections::HashMap, sync::Arc};

use saphyr::{LoadableYamlNode, MarkedYaml, Scalar, YamlData};
use saphyr_parser::{Event, Parser};

use super::Span;
use crate::{
    Code, Diagnostic, Place, Source, limits,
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
    let yaml = &source.text[lines[0].end..close.start];
    if let Some(number) = overgrown(yaml) {
        return Err(fail(number, "front matter: this is nested too deep, or its aliases repeat too much"));
    }
    let documents = MarkedYaml::load_from_str(yaml)
        .map_err(|error| fail(error.marker().line(), &format!("front matter: {}", error.info())))?;
    match documents.first().map(|document| convert(document, &line).value) {
        Some(Value::Object(entries)) => Ok((entries, close.end)),
        None | Some(Value::Null) => Ok((Vec::new(), close.end)),
        Some(_) => Err(fail(1, "front matter holds `key: value` lines")),
    }
}

/// The line at which loading would nest too deep or copy too much. The loader itself has no limits.
fn overgrown(yaml: &str) -> Option<usize> {
    // Sizes count values and bytes. `open` has each unfinished collection's anchor, and the size before it.
    let (mut anchored, mut open, mut size, mut copied) = (HashMap::new(), Vec::new(), 0, 0);
    for (event, span) in Parser::new_from_str(yaml).map_while(Result::ok) {
        size += 1;
        match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => open.push((anchor, size)),
            Event::SequenceEnd | Event::MappingEnd => {
                anchored.extend(open.pop().map(|(anchor, before)| (anchor, size - before)));
            }
            Event::Scalar(text, _, anchor, _) => {
                size += text.len();
                anchored.insert(anchor, text.len());
            }
            Event::Alias(anchor) => {
                let copy = anchored.get(&anchor).unwrap_or(&0);
                (size, copied) = (size + copy, copied + copy);
            }
            _ => {}
        }
        if open.len() > limits::DEPTH || copied > limits::CHARACTERS {
            return Some(span.start.line());
        }
    }
    None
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
