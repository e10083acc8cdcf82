//! Changes `config.toml`, and leaves the rest of it, with every comment, as it was typed.

use std::path::Path;

use toml_edit::{DocumentMut, Item, Table, TableLike};
use twe_store::rewrite_text;

use crate::{Agent, Crew};

fn comments(text: &str) -> Vec<&str> {
    twe_flow::comments(text, |text| text.parse::<toml::Table>().ok())
}

/// Sets a key where it stands, between its comments.
fn set(table: &mut dyn TableLike, key: &str, mut new: Item) {
    let Some(old) = table.get_mut(key) else {
        table.insert(key, new);
        return;
    };
    if let (Some(old), Some(new)) = (old.as_value(), new.as_value_mut()) {
        *new.decor_mut() = old.decor().clone();
    }
    *old = new;
}

fn keys_of(agent: &Agent) -> Result<Table, String> {
    let document = toml_edit::ser::to_document(agent).map_err(|error| error.to_string())?;
    Ok(document.as_table().clone())
}

/// Makes `typed`, which says `old`, say `new`.
fn update(typed: &mut dyn TableLike, old: &Table, new: &Table) {
    for (key, _) in old.iter().filter(|(key, _)| !new.contains_key(key)) {
        typed.remove(key);
    }
    for (key, value) in new {
        if old.get(key).map(Item::to_string) != Some(value.to_string()) {
            set(typed, key, value.clone());
        }
    }
}

/// `new`, followed by the comments of `old` that went with a key or a table.
fn with_every_comment(new: &str, old: &str) -> String {
    let mut remaining = comments(new);
    let mut text = new.to_owned();
    for comment in comments(old) {
        match remaining.iter().position(|kept| *kept == comment) {
            Some(position) => _ = remaining.remove(position),
            None if text.is_empty() || text.ends_with('\n') => text += &format!("{comment}\n"),
            None => text += &format!("\n{comment}\n"),
        }
    }
    text
}

impl Crew {
    /// Sets or, with `None`, removes an agent.
    pub fn save(home: &Path, name: &str, agent: Option<&Agent>, as_default: bool) -> Result<(), String> {
        let before = Self::load(home)?;
        let typed = Self::text(home)?;
        let mut file: DocumentMut = typed.parse().map_err(|error| format!("{error}"))?;
        let mut implicit = Table::new();
        implicit.set_implicit(true);
        let agents = file.entry("agents").or_insert(implicit.into());
        let agents = agents.as_table_like_mut().ok_or("`agents` is not a table")?;
        let existing = agents.get_mut(name).and_then(Item::as_table_like_mut).zip(before.agents.get(name));
        match (agent, existing) {
            (Some(new), Some((table, old))) => update(table, &keys_of(old)?, &keys_of(new)?),
            (Some(new), None) => _ = agents.insert(name, keys_of(new)?.into()),
            (None, _) => _ = agents.remove(name).ok_or(format!("there is no agent `{name}`"))?,
        }
        if as_default {
            set(file.as_table_mut(), "default", toml_edit::value(name));
        } else if agent.is_none() && before.default.as_deref() == Some(name) {
            file.remove("default");
        }
        let text = with_every_comment(&file.to_string(), &typed);
        Self::parse(&text)?;
        rewrite_text(&Self::path(home), &text).map_err(|error| error.to_string())
    }
}
