//! Changes settings in YAML that a person typed. Comments, and the keys that do not change, stay as they are.

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    comments::{comments, split_comments},
    front_matter,
};

/// What a kind of settings is read over, and the keys that are not kept in its YAML.
pub struct Form<'a> {
    pub defaults: Value,
    pub hidden: &'a [&'a str],
}

fn parse(yaml: &str) -> Option<Value> {
    serde_saphyr::from_str(yaml).ok()
}

pub fn has_comments(yaml: &str) -> bool {
    !comments(yaml, parse).is_empty()
}

/// The key that a line begins, as it is typed.
fn key_of(code: &str) -> Option<&str> {
    let (key, _) = code.split_once(':').filter(|_| !code.starts_with([' ', '\t', '-']))?;
    Some(key.trim().trim_matches(['"', '\'']))
}

impl Form<'_> {
    /// The keys that `yaml` sets, in their own spelling.
    fn read<T: Serialize + DeserializeOwned + JsonSchema>(&self, yaml: &str) -> Option<Value> {
        let settings: T = front_matter::read(yaml, self.defaults.clone(), self.hidden).ok()?;
        Some(self.visible(&settings))
    }

    fn visible(&self, settings: &impl Serialize) -> Value {
        let mut value = json!(settings);
        if let Some(keys) = value.as_object_mut() {
            keys.retain(|key, _| !self.hidden.contains(&key.as_str()));
        }
        value
    }

    /// `yaml`, changed to say `settings`.
    pub fn edit<T: Serialize + DeserializeOwned + JsonSchema>(&self, yaml: &str, settings: &T) -> String {
        let new = self.visible(settings);
        let old = self.read::<T>(yaml).filter(|_| !yaml.trim().is_empty());
        let edited = old.map(|old| edit_lines(yaml, &old, &new));
        match edited.filter(|edited| self.read::<T>(edited).as_ref() == Some(&new)) {
            Some(edited) => edited,
            // It is new or broken, or its keys do not each begin a line, as in `{ type: text }`.
            None => {
                let kept: String = comments(yaml, parse).iter().map(|comment| format!("{comment}\n")).collect();
                kept + &front_matter::write(new, &[])
            }
        }
    }
}

fn edit_lines(yaml: &str, old: &Value, new: &Value) -> String {
    let keys = [old, new].into_iter().filter_map(Value::as_object).flat_map(|settings| settings.keys());
    let mut changed: Vec<&str> = Vec::new();
    for key in keys {
        if old[key] != new[key] && !changed.contains(&key.as_str()) {
            changed.push(key);
        }
    }
    let setting = |key: &str| match new.get(key) {
        Some(value) => front_matter::write(json!({ key: value }), &[]),
        None => String::new(),
    };

    let mut edited = String::new();
    let mut is_in_changed_key = false;
    for line in split_comments(yaml, parse) {
        let mut code = line.code.to_owned();
        if let Some(typed) = key_of(line.code) {
            let position = changed.iter().position(|key| front_matter::is_spelling_of(typed, key));
            is_in_changed_key = position.is_some();
            if let Some(position) = position {
                code = setting(changed.remove(position)).trim_end().into();
            }
        } else if is_in_changed_key {
            code.clear();
        }
        let is_removed = code.is_empty() && !line.code.trim().is_empty();
        if !is_removed {
            edited += &format!("{code}{}\n", line.comment);
        } else if !line.comment.is_empty() {
            edited += &format!("{}\n", line.comment.trim_start());
        }
    }
    edited.extend(changed.into_iter().map(setting));
    edited
}
