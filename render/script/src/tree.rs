//! JSON values that remember where they were written. JSON, Markdown and variables all become these.

use std::{ops::Range, sync::Arc};

use jsonc_parser::{CollectOptions, ParseOptions, ast, common::Ranged};

use crate::{Code, Diagnostic, Place, Source, same_name, values::escape_markup};

#[derive(Debug, Clone)]
pub struct Node {
    pub value: Value,
    pub span: Range<usize>,
}

#[derive(Debug, Clone)]
pub enum Value {
    Null,
    Bool(bool),
    Number(f64),
    /// A string as its author wrote it, which may hold variables and markup.
    Written(String),
    /// A string with its variables filled in. In `markup` their values are escaped.
    Filled {
        plain: String,
        markup: String,
        /// The bytes of `plain` that are variables' values.
        values: Vec<Range<usize>>,
    },
    Array(Vec<Node>),
    Object(Vec<Entry>),
}

impl Value {
    /// A string that is one variable's value and nothing else.
    fn variable(plain: String, markup: String) -> Self {
        let values = Vec::from([Range { start: 0, end: plain.len() }]);
        Self::Filled { plain, markup, values }
    }
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub key: String,
    pub key_span: Range<usize>,
    pub value: Node,
}

impl Node {
    pub fn object<'a>(span: Range<usize>, entries: impl IntoIterator<Item = (&'a str, Node)>) -> Self {
        let entry = |(key, value): (&str, Node)| Entry { key: key.into(), key_span: value.span.clone(), value };
        Self { value: Value::Object(entries.into_iter().map(entry).collect()), span }
    }

    /// A variable's value. Its strings are only ever data.
    pub fn data(json: &serde_json::Value, span: &Range<usize>) -> Self {
        use serde_json::Value as Json;
        let value = match json {
            Json::Null => Value::Null,
            Json::Bool(value) => Value::Bool(*value),
            // As text, so that a long id keeps every digit; numbers are read from text anyway.
            Json::Number(number) => Value::variable(number.to_string(), number.to_string()),
            Json::String(text) => Value::variable(text.clone(), escape_markup(text)),
            Json::Array(items) => Value::Array(items.iter().map(|item| Self::data(item, span)).collect()),
            Json::Object(map) => Self::object(span.clone(), map.iter().map(|(k, v)| (&**k, Self::data(v, span)))).value,
        };
        Self { value, span: span.clone() }
    }

    pub fn entries(&self) -> &[Entry] {
        if let Value::Object(entries) = &self.value { entries } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|entry| same_name(&entry.key, key)).map(|entry| &entry.value)
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Written(text) | Value::Filled { plain: text, .. } => Some(text),
            _ => None,
        }
    }

    /// The string, with each variable's value passed through `escape`, so that it stays data in another language.
    pub fn escaped(&self, escape: impl Fn(&str) -> Result<String, String>) -> Result<String, String> {
        let Value::Filled { plain, values, .. } = &self.value else {
            return self.as_str().map(str::to_owned).ok_or_else(|| format!("expected a string, found {}", self.kind()));
        };
        let mut text = String::new();
        let mut copied = 0;
        for value in values {
            text += &plain[copied..value.start];
            text += &escape(&plain[value.clone()])?;
            copied = value.end;
        }
        Ok(text + &plain[copied..])
    }

    /// `true` and `false`, also as strings.
    pub fn as_bool(&self) -> Option<bool> {
        match self.value {
            Value::Bool(value) => Some(value),
            _ => self.as_str()?.trim().to_lowercase().parse().ok(),
        }
    }

    /// What a message calls this value.
    pub fn kind(&self) -> &'static str {
        match self.value {
            Value::Null => "null",
            Value::Bool(_) => "true or false",
            Value::Number(_) => "a number",
            Value::Written(_) | Value::Filled { .. } => "a string",
            Value::Array(_) => "a list",
            Value::Object(_) => "an object",
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Bool(value) => (*value).into(),
            Value::Number(value) if value.fract() == 0.0 && value.abs() < 9e15 => (*value as i64).into(),
            Value::Number(value) => (*value).into(),
            Value::Written(text) | Value::Filled { plain: text, .. } => text.as_str().into(),
            Value::Array(items) => items.iter().map(Self::to_json).collect(),
            Value::Object(entries) => entries.iter().map(|entry| (entry.key.clone(), entry.value.to_json())).collect(),
        }
    }
}

/// Parses JSON with comments and trailing commas.
pub fn parse(source: &Arc<Source>) -> Result<Node, Box<Diagnostic>> {
    let fail = |span, message: String| Box::new(Place::new(source.clone(), "", span).error(Code::Syntax, message));
    let options = ParseOptions { allow_missing_commas: false, allow_hexadecimal_numbers: false, ..Default::default() };
    match jsonc_parser::parse_to_ast(&source.text, &CollectOptions::default(), &options) {
        Ok(parsed) => parsed.value.map(convert).ok_or_else(|| fail(0..0, "the script is empty".into())),
        Err(error) => Err(fail(error.range().start..error.range().end, error.kind().to_string().to_lowercase())),
    }
}

fn convert(value: ast::Value<'_>) -> Node {
    let span = value.start()..value.end();
    let value = match value {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(literal) => Value::Bool(literal.value),
        ast::Value::NumberLit(literal) => Value::Number(literal.value.parse().unwrap_or(f64::NAN)),
        ast::Value::StringLit(literal) => Value::Written(literal.value.into_owned()),
        ast::Value::Array(array) => Value::Array(array.elements.into_iter().map(convert).collect()),
        ast::Value::Object(object) => {
            let entry = |property: ast::ObjectProp<'_>| Entry {
                key_span: property.name.start()..property.name.end(),
                key: property.name.into_string(),
                value: convert(property.value),
            };
            Value::Object(object.properties.into_iter().map(entry).collect())
        }
    };
    Node { value, span }
}
