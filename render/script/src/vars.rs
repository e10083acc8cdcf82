//! `{{variables}}`: their values, and finding them in a string.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Decimal, same_name};

/// Values by name. Names match as keys do, so a column `First Name` fills `{{first_name}}`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Vars(Vec<(String, (Value, Decimal))>);

impl Vars {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.entry(name).map(|(value, _)| value)
    }

    pub(crate) fn decimal(&self, name: &str) -> Decimal {
        self.entry(name).map(|(_, decimal)| *decimal).unwrap_or_default()
    }

    /// The same values, as they stood in a table with this decimal mark.
    pub fn written_with(mut self, decimal: Decimal) -> Self {
        self.0.iter_mut().for_each(|(_, entry)| entry.1 = decimal);
        self
    }

    fn entry(&self, name: &str) -> Option<&(Value, Decimal)> {
        let exact = self.0.iter().find(|(key, _)| key == name);
        exact.or_else(|| self.0.iter().find(|(key, _)| same_name(key, name))).map(|(_, value)| value)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// These values with `other`'s on top. An empty value leaves the one under it.
    pub fn overridden_by(mut self, other: &Self) -> Self {
        for (name, value) in &other.0 {
            match self.0.iter_mut().find(|(key, _)| same_name(key, name)) {
                Some(_) if Self::text(&value.0).trim().is_empty() => {}
                Some((_, slot)) => *slot = value.clone(),
                None => self.0.push((name.clone(), value.clone())),
            }
        }
        self
    }

    /// The name of one of these variables that `text` writes with a filter, as `{{total|money}}`.
    pub(crate) fn piped_in<'a>(&self, text: &'a str) -> Option<&'a str> {
        let closed = text.split_inclusive("}}").filter(|piece| piece.ends_with("}}"));
        let opened = closed.filter_map(|piece| piece.rsplit_once("{{"));
        let insides = opened.filter(|(before, _)| !before.ends_with('\\')).map(|(_, inside)| inside);
        insides.filter_map(|inside| Some(inside.split_once('|')?.0.trim())).find(|name| self.get(name).is_some())
    }

    /// A value as it reads inside a string.
    pub fn text(value: &Value) -> String {
        match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        }
    }
}

impl<K: Into<String>> FromIterator<(K, Value)> for Vars {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.into(), (value, Decimal::Typed))).collect())
    }
}

/// A stretch of a string that may hold variables.
#[derive(Debug, PartialEq)]
pub enum Piece<'a> {
    Text(&'a str),
    Variable(&'a str),
}

impl<'a> Piece<'a> {
    pub fn variable(&self) -> Option<&'a str> {
        if let Self::Variable(name) = self { Some(name) } else { None }
    }
}

/// Splits a string at its variables. Braces around anything but a name, as in code, are text.
pub fn pieces(mut text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    fn variable(text: &str) -> Option<(&str, &str)> {
        let text = text.trim_start();
        let (name, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && !"_-. ".contains(c))?);
        Some((name.trim_end(), rest.trim_start().strip_prefix("}}")?)).filter(|_| !name.is_empty())
    }
    while let Some((before, after)) = text.split_once("{{") {
        if let Some(before) = before.strip_suffix('\\') {
            pieces.extend([Piece::Text(before), Piece::Text("{{")]);
            text = after;
        } else if let Some((name, rest)) = variable(after) {
            pieces.extend([Piece::Text(before), Piece::Variable(name)]);
            text = rest;
        } else {
            pieces.push(Piece::Text(&text[..=before.len()]));
            text = &text[before.len() + 1..];
        }
    }
    pieces.push(Piece::Text(text));
    pieces.retain(|piece| *piece != Piece::Text(""));
    pieces
}
