//! The reference manual, written from the schema.

use std::fmt::Write;

use serde_json::Value;

/// How a key's type reads, with links to the sections that it names.
fn kind(schema: &Value) -> String {
    if let Some(name) = schema["$ref"].as_str().and_then(|path| path.rsplit('/').next()) {
        return format!("[{name}](#{})", name.to_lowercase());
    }
    if let Some(options) = schema["anyOf"].as_array() {
        return options.iter().map(kind).collect::<Vec<_>>().join(" or ");
    }
    let types: Vec<_> = schema["type"]
        .as_array()
        .map_or(vec![&schema["type"]], |all| all.iter().collect())
        .into_iter()
        .flat_map(Value::as_str)
        .collect();
    match types[..] {
        ["array"] => format!("list of {}", kind(&schema["items"])),
        ["object"] if schema["properties"].get("value").is_some() => "keyframe".into(),
        ["object"] if schema["additionalProperties"].is_object() => {
            format!("names to {}", kind(&schema["additionalProperties"]))
        }
        [number @ ("number" | "integer"), "string"] => number.into(),
        [] if schema["enum"].is_array() => "name".into(),
        [] => "anything".into(),
        _ => types.join(" or "),
    }
}

fn section(out: &mut String, name: &str, schema: &Value) -> std::fmt::Result {
    writeln!(out, "\n## {name}\n\n{}", schema["description"].as_str().unwrap_or_default())?;
    if let Some(keys) = schema["properties"].as_object() {
        keys.get("type")
            .and_then(|it| it["const"].as_str())
            .map(|name| writeln!(out, "Its `type` is `{name}`."))
            .transpose()?;
        writeln!(out, "\n| key | value | meaning |\n| --- | --- | --- |")?;
        for (key, value) in keys.iter().filter(|(_, value)| value.get("const").is_none()) {
            let required = if schema["required"].as_array().is_some_and(|all| all.iter().any(|it| it == key)) {
                "Required. "
            } else {
                ""
            };
            writeln!(
                out,
                "| `{key}` | {} | {required}{} |",
                kind(value),
                value["description"].as_str().unwrap_or_default()
            )?;
        }
    }
    if let Some((names, docs)) = schema["enum"].as_array().zip(schema["enumDescriptions"].as_array()) {
        writeln!(out)?;
        for (name, doc) in names.iter().flat_map(Value::as_str).zip(docs.iter().flat_map(Value::as_str)) {
            writeln!(out, "- `{name}`{}{doc}", if doc.is_empty() { "" } else { ": " })?;
        }
    }
    if let Some(variants) = schema["oneOf"].as_array() {
        writeln!(
            out,
            "It has the [Common](#common) keys and those of its type:\n{}.",
            variants.iter().map(kind).collect::<Vec<_>>().join(", ")
        )?;
    }
    Ok(())
}

pub fn reference() -> String {
    let schema = twe_script::schema();
    let mut out = String::from(
        "# Script reference\n\nEvery key and name. `twe guide --reference` writes this page from the types.\n",
    );
    let mut definitions: Vec<_> = schema["$defs"].as_object().into_iter().flatten().collect();
    let first = ["Scene", "Beat", "Layer", "Common", "Animate"];
    definitions.sort_by_key(|(name, _)| {
        (first.iter().position(|it| it == name).unwrap_or(first.len()), !name.ends_with("Layer"), *name)
    });
    for (name, schema) in
        [("Script", &schema)].into_iter().chain(definitions.into_iter().map(|(name, it)| (name.as_str(), it)))
    {
        section(&mut out, name, schema).ok();
    }
    out
}
