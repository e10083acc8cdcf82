//! The JSON Schema, built from the same declarations as the reader.

use serde_json::{Map, Value, json};

use crate::{
    Script,
    decode::{Decode, Key, Record},
    same_name,
};

/// The schema of a script as it is best written. The reader also accepts other spellings of the same thing.
pub fn schema() -> Value {
    let mut definitions = Definitions::default();
    Script::schema(&mut definitions);
    let mut root = json!({ "$schema": "https://json-schema.org/draft/2020-12/schema", "title": "twe script" });
    if let (Some(root), Some(Value::Object(script))) = (root.as_object_mut(), definitions.0.shift_remove("Script")) {
        root.extend(script);
    }
    root["properties"]["$schema"] = json!({ "type": "string", "description": "For editors; twe ignores it." });
    root["$defs"] = Value::Object(definitions.0);
    root
}

/// A closed list of names; see `keywords!`.
pub trait Keyword: Copy + 'static {
    const NAME: &'static str;
    const DOC: &'static str;
    const ALL: &'static [Self];

    /// The name, then its aliases.
    fn spellings(self) -> &'static [&'static str];

    fn doc(self) -> &'static str;

    fn name(self) -> &'static str {
        self.spellings()[0]
    }

    fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|keyword| keyword.name())
    }

    fn parse(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|keyword| keyword.spellings().iter().any(|name| same_name(name, word)))
    }

    /// What a message calls it: "caption style" for `CaptionStyle`.
    fn noun() -> String {
        let spaced = Self::NAME.trim_end_matches("Kind").chars();
        let spaced = spaced.flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain([c]));
        spaced.collect::<String>().trim().to_lowercase()
    }
}

/// The schema's `$defs`.
#[derive(Default)]
pub struct Definitions(Map<String, Value>);

impl Definitions {
    /// Refers to `name`, building its schema on first use.
    pub fn define(&mut self, name: &str, build: impl FnOnce(&mut Self) -> Value) -> Value {
        if !self.0.contains_key(name) {
            self.0.insert(name.into(), Value::Null);
            let schema = build(self);
            self.0.insert(name.into(), schema);
        }
        json!({ "$ref": format!("#/$defs/{name}") })
    }

    pub fn record<R: Record>(&mut self) -> Value {
        self.define(R::NAME, |definitions| {
            let mut schema = definitions.object(R::DOC, R::keys);
            schema["additionalProperties"] = false.into();
            if R::SHORT.is_some() {
                schema["type"] = json!(["object", "string", "number", "boolean"]);
            }
            schema
        })
    }

    /// An object with these keys, and open to others.
    pub fn object(&mut self, doc: &str, list: impl FnOnce(&mut Vec<Key>)) -> Value {
        let mut keys = Vec::new();
        list(&mut keys);
        let required: Vec<_> = keys.iter().filter(|key| key.required).map(|key| camel_case(key.field)).collect();
        let property = |key: &Key| {
            let mut schema = (key.schema)(self);
            schema["description"] = key.doc.trim().into();
            (camel_case(key.field), schema)
        };
        let properties: Map<_, _> = keys.iter().map(property).collect();
        json!({ "type": "object", "description": doc.trim(), "properties": properties, "required": required })
    }

    pub fn keyword<K: Keyword>(&mut self) -> Value {
        self.define(K::NAME, |_| {
            let docs: Vec<_> = K::ALL.iter().map(|keyword| keyword.doc()).collect();
            json!({ "description": K::DOC.trim(), "enum": K::names().collect::<Vec<_>>(), "enumDescriptions": docs })
        })
    }
}

/// A Rust field's name as a script writes it.
pub fn camel_case(field: &str) -> String {
    let mut words = field.trim_start_matches("r#").trim_end_matches('_').split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}
