//! Ways in for a newcomer: `twe guide`, `twe new` and `twe icons`.

use anyhow::anyhow;
use clap::ValueEnum;
use serde_json::{Value, json};
use twe_script::{
    Arrangement, Backdrop, CaptionStyle, CharacterMood, Clothes, Effect, Gesture, Hair, Idle, Keyword, LayerType, Look,
    Mark, Mood, Offstage, Play, Preset, Set, Side, TextStyle, TransitionKind, same_name,
};
use twe_starters::STARTERS;
use twe_store::PendingFile;

use crate::{
    args::New,
    terminal::{Failure, Terminal},
};

/// What `twe guide TOPIC` prints: a page of the manual.
#[derive(Clone, Copy, ValueEnum)]
pub enum Topic {
    /// SVG, parts, labels, faces, copies, formulas, verbs and morphs.
    Drawings,
    /// Time, layout, themes, variables, Markdown and shaders.
    Scripts,
    /// Characters, sets and the camera.
    Skits,
    /// Voices, captions, music and levels.
    Sound,
    /// Every key and name.
    Reference,
}

impl Topic {
    pub fn page(self) -> String {
        match self {
            Self::Drawings => include_str!("../docs/drawings.md").into(),
            Self::Scripts => include_str!("../docs/scripts.md").into(),
            Self::Skits => include_str!("../docs/skits.md").into(),
            Self::Sound => include_str!("../docs/sound.md").into(),
            Self::Reference => crate::reference::reference(),
        }
    }
}

fn names<K: Keyword>() -> String {
    K::names().collect::<Vec<_>>().join(", ")
}

/// The guide's text, with its lists filled in from the types.
pub fn guide() -> String {
    let schema = twe_script::schema();
    let layer = |kind: &LayerType| {
        let keys = schema["$defs"][format!("{kind:?}Layer")]["properties"]
            .as_object()
            .into_iter()
            .flat_map(|keys| keys.keys());
        // The keys of type are left to the reference.
        let is_typographic =
            |key: &str| ["font", "line", "letter", "textA", "textT"].iter().any(|start| key.starts_with(start));
        let keys: Vec<_> = keys.map(String::as_str).filter(|key| *key != "type" && !is_typographic(key)).collect();
        format!("- `{}` ({}): {}", kind.name(), keys.join(", "), kind.doc())
    };
    let themes: Vec<_> = twe_scene::themes().iter().map(|(name, about)| format!("{name} ({about})")).collect();
    let topics = Topic::value_variants().iter().filter_map(ValueEnum::to_possible_value);
    let topics: Vec<_> = topics.map(|topic| topic.get_name().to_owned()).collect();
    let lists = [
        (
            "layers",
            LayerType::ALL.iter().filter(|kind| **kind != LayerType::Drawing).map(layer).collect::<Vec<_>>().join("\n"),
        ),
        ("themes", themes.join(", ")),
        ("styles", names::<TextStyle>()),
        ("presets", names::<Preset>()),
        ("transitions", names::<TransitionKind>()),
        ("captions", names::<CaptionStyle>()),
        ("moods", names::<Mood>()),
        ("effects", names::<Effect>()),
        ("looks", Look::names().skip(1).collect::<Vec<_>>().join(", ")),
        ("sets", names::<Set>()),
        ("feelings", names::<CharacterMood>()),
        ("gestures", names::<Gesture>()),
        ("hair", names::<Hair>()),
        ("clothes", names::<Clothes>()),
        ("idles", names::<Idle>()),
        ("arrangements", names::<Arrangement>()),
        ("sides", names::<Side>()),
        ("offstage", names::<Offstage>()),
        ("marks", names::<Mark>()),
        ("plays", names::<Play>()),
        ("backdrops", names::<Backdrop>()),
        ("topics", topics.join(", ")),
    ];
    lists
        .iter()
        .fold(include_str!("guide.md").into(), |guide: String, (name, list)| guide.replace(&format!("<{name}>"), list))
}

pub fn new(args: &New, terminal: &Terminal) -> Result<(), Failure> {
    let Some(name) = &args.starter else {
        let lines: Vec<_> = STARTERS.iter().map(|it| format!("{:<12} {}", it.name, it.about)).collect();
        let starters: Value = STARTERS.iter().map(|it| json!({ "name": it.name, "about": it.about })).collect();
        return terminal.result(&lines.join("\n"), json!({ "ok": true, "starters": starters }));
    };
    let starter = STARTERS.iter().find(|it| same_name(it.name, name)).ok_or_else(|| {
        Failure::Usage(format!(
            "there is no starter `{name}`; there are {}",
            STARTERS.iter().map(|it| it.name).collect::<Vec<_>>().join(", ")
        ))
    })?;
    let paths: Vec<_> = starter.files.iter().map(|(name, _)| args.output.join(name)).collect();
    if let Some((path, _)) = paths
        .iter()
        .zip(starter.files)
        .find(|(path, (_, bytes))| path.exists() && std::fs::read(path).ok().as_deref() != Some(bytes))
    {
        return Err(
            anyhow!("{} exists, and is not the starter's; choose another folder with -o", path.display()).into()
        );
    }
    paths.iter().zip(starter.files).try_for_each(|(path, (_, bytes))| PendingFile::write(path, bytes))?;
    let script = paths[0].to_string_lossy();
    terminal.result(&script, json!({ "ok": true, "script": script }))
}

pub fn icons(words: &[String], terminal: &Terminal) -> Result<(), Failure> {
    let matches =
        |name: &str| words.is_empty() || words.iter().any(|word| name.to_lowercase().contains(&word.to_lowercase()));
    let found: Vec<_> = twe_scene::icon_names().filter(|(name, _)| matches(name)).collect();
    let lines: Vec<_> = found.iter().map(|(name, emoji)| format!("{name} {emoji}").trim_end().to_owned()).collect();
    terminal.result(
        &lines.join("\n"),
        json!({ "ok": true, "icons": found.iter().map(|(name, _)| name.as_str()).collect::<Value>() }),
    )
}
