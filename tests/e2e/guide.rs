//! The guide, the schema and the reference say what the reader does.

use serde_json::Value;
use twe_script::{
    CaptionStyle, CharacterMood, Effect, Gesture, Keyword, LayerType, Look, Mood, Preset, Set, TransitionKind,
};

use crate::desk::{Desk, repository};

fn printed(desk: &Desk, arguments: &str) -> String {
    String::from_utf8(desk.run(arguments).stdout).unwrap()
}

#[test]
fn the_guide_is_short_names_everything_and_its_examples_have_no_findings() {
    let desk = Desk::with_voices();
    let guide = printed(&desk, "guide");
    // Tokenisers average over three characters a token on this text; docs/performance.md has the count.
    assert!(guide.len() < 3 * 6500, "{} bytes", guide.len());
    let names = LayerType::names()
        .chain(Preset::names())
        .chain(TransitionKind::names())
        .chain(Mood::names())
        .chain(Effect::names())
        .chain(CaptionStyle::names())
        .chain(Look::names().skip(1))
        .chain(CharacterMood::names())
        .chain(Gesture::names())
        .chain(Set::names());
    names
        .chain(twe_assets::THEMES.iter().map(|(name, _)| *name))
        .for_each(|name| assert!(guide.contains(name), "{name}"));
    let examples: Vec<_> = guide.split("```json").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert_eq!(examples.len(), 3);
    examples.iter().for_each(|example| assert_eq!(desk.findings(&serde_json::from_str(example).unwrap()), [""; 0]));
}

#[test]
fn each_topic_is_its_page_of_the_manual_and_an_unknown_one_lists_them() {
    let desk = Desk::new();
    for topic in ["drawings", "scripts", "skits", "sound"] {
        let page = std::fs::read_to_string(repository(&format!("docs/{topic}.md"))).unwrap();
        assert_eq!(printed(&desk, &format!("guide {topic}")).trim(), page.trim());
    }
    assert!(String::from_utf8_lossy(&desk.run("guide verbs").stderr).contains("drawings"));
}

#[test]
fn the_schema_accepts_the_starters_and_refuses_a_wrong_key() {
    let schema = jsonschema::validator_for(&Desk::new().twe("schema")).unwrap();
    let starters =
        twe_starters::STARTERS.iter().map(|starter| starter.files[0]).filter(|(name, _)| name.ends_with(".json"));
    let cases =
        crate::painters::cases().into_iter().map(|(_, layers)| serde_json::json!({ "scenes": [{ "layers": layers }] }));
    for mut script in starters.map(|(_, bytes)| serde_json::from_slice::<Value>(bytes).unwrap()).chain(cases) {
        schema.validate(&script).unwrap();
        let scene = script["scenes"].as_array_mut().unwrap().iter_mut().find(|scene| scene["layers"].is_array());
        scene.unwrap()["layers"][0]["colour"] = "red".into();
        assert!(!schema.is_valid(&script));
    }
}

#[test]
fn the_reference_in_the_docs_is_current() {
    assert!(
        printed(&Desk::new(), "guide --reference") == std::fs::read_to_string(repository("docs/reference.md")).unwrap(),
        "run ./dev docs"
    );
}

#[test]
fn completions_and_icon_search_work() {
    let desk = Desk::new();
    assert!(printed(&desk, "completions bash").contains("--subtitles"));
    assert!(printed(&desk, "icons rocket").lines().eq(["rocket", ":rocket: 🚀"]));
}
