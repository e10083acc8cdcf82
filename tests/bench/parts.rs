//! Every component, effect, preset and transition at 1080p30, while it moves.

use serde_json::{Map, Value, json};
use twe_script::{Keyword, Preset, TransitionKind};

use crate::run::{Bench, repository};

pub fn run(bench: &Bench) {
    let cases: Map<String, Value> =
        serde_json::from_slice(&std::fs::read(repository("tests/snapshots/cases.json")).unwrap()).unwrap();
    let speed = |name: &str, script: Value| {
        bench.write("part.json", script);
        let timing = bench.twe("render part.json --no-cache --backend cpu -o part.mp4");
        (name.to_owned(), timing.json()["duration"].as_f64().unwrap() / timing.seconds)
    };
    let table = |title: &str, mut speeds: Vec<(String, f64)>| {
        speeds.sort_by(|a, b| a.1.total_cmp(&b.1));
        println!(
            "| {title} | {} |",
            speeds.iter().map(|(name, speed)| format!("{name} {speed:.1}")).collect::<Vec<_>>().join(", ")
        );
    };
    println!("| kind | times faster than real time, slowest first |\n| --- | --- |");

    // The camera never rests, so no frame is held and no sprite is kept.
    let component = |(name, layers): (&String, &Value)| {
        speed(name, json!({ "scenes": [{ "duration": 3, "camera": "auto", "layers": layers }] }))
    };
    table("components and effects", cases.iter().map(component).collect());

    let photo = |src: &str| json!({ "type": "image", "src": src, "animate": { "scale": [1, 1.1] } });
    // Two scenes are all transition, so each of two cores has a segment.
    let transition = |name: &str| {
        let scene = |src: &str, layers: &str| json!({ "duration": 3, "transition": { "type": name, "duration": 3 }, "background": photo(src), "layers": cases[layers] });
        let first = json!({ "duration": 0.1, "background": photo("Garden.jpg"), "layers": cases["text-styles"] });
        speed(name, json!({ "scenes": [first, scene("Aqua.jpg", "cards"), scene("Garden.jpg", "text-styles")] }))
    };
    table("transitions, between zooming photos", TransitionKind::names().map(transition).collect());

    let preset = |name: &str| {
        let layers = json!([{ "type": "column", "enter": { "type": name, "duration": 3 }, "layers": cases["cards"] }]);
        speed(name, json!({ "scenes": [{ "duration": 3, "layers": layers }] }))
    };
    table("presets, on a row of cards", Preset::names().map(preset).collect());
}
