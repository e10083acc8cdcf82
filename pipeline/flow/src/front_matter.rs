//! Reads and writes YAML settings. Keys and keywords match in any case, with or without `-` and `_`.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use twe_script::{nearest, same_name};

use crate::Problem;

/// Other names that have one meaning.
const ALIASES: [(&str, &str); 8] = [
    ("dependsOn", "inputs"),
    ("approveFirst", "approve"),
    ("agentTask", "agent"),
    ("renderPreview", "preview"),
    ("renderVideo", "video"),
    ("headless", "headless_agent"),
    ("interactive", "interactive_agent"),
    ("any", "first"),
];

/// The YAML between a file's first two `---` lines, and what follows.
pub fn split(text: &str) -> Result<(&str, &str), Problem> {
    let start = text.len() - text.trim_start().len();
    let mut lines = text[start..].split_inclusive('\n');
    let Some(first) = lines.next().filter(|line| line.trim_end() == "---") else { return Ok(("", text)) };
    let mut at = start + first.len();
    for line in lines {
        if line.trim_end() == "---" {
            // With its opening line, which YAML allows, so that errors have the file's own line numbers.
            return Ok((&text[..at], &text[at + line.len()..]));
        }
        at += line.len();
    }
    Err(Problem::new("the front matter has no closing `---`"))
}

/// Whether `written` is `name`, in any case or by one of its other names.
pub fn is_spelling_of(written: &str, name: &str) -> bool {
    same_name(name, written) || ALIASES.iter().any(|(alias, meant)| *meant == name && same_name(alias, written))
}

fn known<'a>(written: &str, names: &[&'a str], what: &str) -> Result<&'a str, String> {
    names.iter().copied().find(|name| is_spelling_of(written, name)).ok_or_else(|| {
        match nearest(written, names.iter().copied()) {
            Some(near) => format!("unknown {what} `{written}`; did you mean `{near}`?"),
            None => format!("unknown {what} `{written}`; there are {}", names.join(", ")),
        }
    })
}

/// A value as the type wants it, where what was written has one meaning.
fn settle(value: Value, key: &str, property: &Value, schema: &Value) -> Result<Value, String> {
    let is = |kind: &str| property["type"] == kind || property["type"][0] == kind;
    let keywords = property["$ref"].as_str().and_then(|path| schema.pointer(&path[1..])?["oneOf"].as_array());
    Ok(match (value, keywords) {
        (Value::String(word), Some(keywords)) => {
            known(&word, &keywords.iter().filter_map(|it| it["const"].as_str()).collect::<Vec<_>>(), key)?.into()
        }
        (Value::Array(items), _) if is("array") => {
            items.into_iter().map(|item| settle(item, key, &property["items"], schema)).collect::<Result<_, _>>()?
        }
        (single, _) if is("array") => vec![settle(single, key, &property["items"], schema)?].into(),
        (plain @ (Value::Number(_) | Value::Bool(_)), _) if is("string") => plain.to_string().into(),
        (Value::String(word), _) if is("boolean") => match word.to_lowercase().as_str() {
            "true" | "yes" | "on" => true.into(),
            "false" | "no" | "off" => false.into(),
            _ => word.into(),
        },
        (value, _) => value,
    })
}

/// Reads `yaml` over `defaults`. The keys in `hidden` cannot be set there.
pub fn read<T: DeserializeOwned + JsonSchema>(yaml: &str, defaults: Value, hidden: &[&str]) -> Result<T, Problem> {
    let written: Option<Map<String, Value>> = match yaml.trim().trim_matches('-').is_empty() {
        true => None,
        false => serde_saphyr::from_str_with_options(
            yaml,
            serde_saphyr::options! { strict_booleans: true, with_snippet: false },
        )
        .map_err(|error| Problem { line: error.location().map(|it| it.line() as usize), ..Problem::new(error) })?,
    };
    let schema = schemars::schema_for!(T).to_value();
    let names = schema["properties"].as_object().into_iter().flat_map(|it| it.keys().map(String::as_str));
    let names: Vec<_> = names.filter(|name| !hidden.contains(name)).collect();
    let mut settings = defaults;
    for (key, value) in written.into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        let line = yaml.lines().position(|line| line.starts_with(&key)).map(|index| index + 1);
        let placed = |message: String| Problem { line, ..Problem::new(message) };
        let name = known(&key, &names, "key").map_err(placed)?;
        settings[name] = settle(value, name, &schema["properties"][name], &schema).map_err(placed)?;
        T::deserialize(&settings).map_err(|error| placed(format!("`{name}`: {error}")))?;
    }
    T::deserialize(&settings).map_err(Problem::new)
}

/// YAML without the keys in `hidden`.
pub fn write(value: Value, hidden: &[&str]) -> String {
    // JSON is YAML. A key on each line, with plain words unquoted, is what a person would type.
    let scalar = |value: &Value| {
        let is_plain = |text: &str| {
            text.starts_with(char::is_alphabetic)
                && text.chars().all(|c| c.is_alphanumeric() || " -_".contains(c))
                && !text.ends_with(' ')
                && !["true", "false", "null", "nan", "inf", "infinity"].contains(&text.to_lowercase().as_str())
        };
        value.as_str().filter(|text| is_plain(text)).map_or_else(|| value.to_string(), str::to_owned)
    };
    let line = |(key, value): (&String, &Value)| match value {
        Value::Array(items) => format!("{key}: [{}]\n", items.iter().map(scalar).collect::<Vec<_>>().join(", ")),
        _ => format!("{key}: {}\n", scalar(value)),
    };
    value.as_object().into_iter().flatten().filter(|(key, _)| !hidden.contains(&key.as_str())).map(line).collect()
}
