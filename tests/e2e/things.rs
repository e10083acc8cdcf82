//! Helpers for tests of drawings and verbs.

use kurbo::{Point, Rect};
use serde_json::{Value, json};
use twe_scene::{Options, Timeline};
use twe_script::Id;

use crate::desk::{Desk, with};

/// A drawing that fills the canvas, whose units are its pixels.
pub fn drawing(elements: &str, parts: Value) -> Value {
    let svg = format!("<svg viewBox='0 0 1920 1080'><rect width='1920' height='1080' fill='#0b1020'/>{elements}</svg>");
    json!({ "type": "drawing", "svg": svg, "parts": parts })
}

pub fn scene(layers: Value, more: Value) -> Value {
    with(json!({ "duration": 6, "layers": layers }), more)
}

pub fn load(desk: &Desk, script: &Value) -> Timeline {
    desk.script(script).timeline("s.json", &Options::default())
}

/// One scene with this `do`.
pub fn acted(layers: Value, events: Value) -> Timeline {
    load(&Desk::new(), &json!({ "scenes": [scene(layers, json!({ "do": events }))] }))
}

/// The boxes of a thing's copies, at a time of a scene's.
pub fn boxes(timeline: &Timeline, scene: usize, id: &str, time: f64) -> Vec<Rect> {
    let stage = &timeline.scenes[scene].stage;
    let things = stage.find(&Id { name: id.into(), at: Default::default() }).unwrap();
    let posed = stage.pose(time);
    things.into_iter().map(|thing| posed.bounds(thing)).collect()
}

pub fn area(timeline: &Timeline, id: &str, time: f64) -> Rect {
    boxes(timeline, 0, id, time)[0]
}

pub fn centre(timeline: &Timeline, id: &str, time: f64) -> Point {
    area(timeline, id, time).center()
}

#[track_caller]
pub fn assert_at(point: Point, wanted: impl Into<Point>) {
    let wanted = wanted.into();
    assert!(point.distance(wanted) < 1.5, "{point:?} is not {wanted:?}");
}

/// A text that a frame shows.
#[derive(Debug, Clone)]
pub struct Shown {
    pub text: String,
    pub area: Rect,
    pub opacity: f32,
    pub is_upright: bool,
}

pub fn texts(timeline: &Timeline, time: f64) -> Vec<Shown> {
    let list = timeline.at(timeline.frame_at(time));
    let shown = list.root.leaves().into_iter().filter_map(|leaf| {
        Some(Shown {
            text: leaf.art.lettering.as_ref()?.text.to_string(),
            area: leaf.transform.transform_rect_bbox(leaf.art.bounds),
            opacity: leaf.opacity,
            is_upright: twe_display::is_upright(leaf.transform),
        })
    });
    shown.collect()
}

#[track_caller]
pub fn text(timeline: &Timeline, wanted: &str, time: f64) -> Shown {
    texts(timeline, time)
        .into_iter()
        .find(|shown| shown.text == wanted)
        .unwrap_or_else(|| panic!("no `{wanted}` at {time}"))
}

pub fn pixel(timeline: &Timeline, time: f64, at: impl Into<Point>) -> [u8; 4] {
    let at = at.into();
    let list = timeline.at(timeline.frame_at(time)).resized(timeline.width / 4, timeline.height / 4);
    twe_paint::Backend::Cpu.painter().still(list).unwrap().pixel(at.x as u32 / 4, at.y as u32 / 4)
}

/// All that `twe check` reports, whether or not it fails.
pub fn reports(desk: &Desk, script: &Value) -> Vec<Value> {
    let result: Value = serde_json::from_slice(&desk.script(script).run("check s.json --json").stdout).unwrap();
    result["findings"].as_array().unwrap().clone()
}

/// The one finding of a script, as its code, message and hint.
#[track_caller]
pub fn only_report(script: &Value) -> String {
    let found = reports(&Desk::new(), script);
    assert_eq!(found.len(), 1, "{found:#?}");
    ["code", "message", "hint"].map(|key| found[0][key].as_str().unwrap_or_default()).join(" | ")
}

#[track_caller]
pub fn assert_mentions(report: &str, words: &[&str]) {
    assert!(words.iter().all(|word| report.contains(word)), "{report}");
}
