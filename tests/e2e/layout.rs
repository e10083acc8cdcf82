//! Automatic layout and themes, judged by `twe check`.

use serde_json::{Value, json};
use twe_scene::{Options, Timeline};

use crate::{
    desk::{Desk, extent},
    painters,
};

pub const SHAPES: [&str; 3] = ["16:9", "9:16", "1:1"];

/// What `check` finds in each theme and at each shape.
fn findings_everywhere(desk: &Desk, script: &str, themes: &[&str]) -> Vec<String> {
    let mut all = Vec::new();
    for (theme, shape) in themes.iter().flat_map(|theme| SHAPES.map(|shape| (theme, shape))) {
        let timeline: Timeline = desk.timeline(
            script,
            &Options { theme: Some((*theme).into()), size: shape.parse().ok(), ..Options::default() },
        );
        all.extend(
            twe_check::check(&timeline)
                .unwrap()
                .iter()
                .map(|it| format!("{script} {theme} {shape} {}: {}", it.place.path, it.message)),
        );
    }
    all
}

fn themes() -> Vec<&'static str> {
    twe_assets::THEMES.iter().map(|(name, _)| *name).collect()
}

#[test]
fn no_starter_has_a_finding_in_any_theme_or_shape() {
    let desk = Desk::with_voices();
    assert!(twe_starters::STARTERS.len() >= 5 && themes().len() >= 6);
    for starter in twe_starters::STARTERS {
        let script = desk.twe(&format!("new {0} -o {0}", starter.name))["script"].as_str().unwrap().to_owned();
        assert_eq!(desk.twe(&format!("check {script}"))["findings"], json!([]), "{script}");
        assert_eq!(findings_everywhere(&desk, &script, &themes()), [""; 0]);
    }
}

#[test]
fn no_component_has_a_finding_in_any_theme_or_shape() {
    let (desk, cases) = (painters::desk(), painters::cases());
    let flowing = cases.iter().filter(|(name, _)| {
        ["cards", "arrows", "grid", "lists", "chart", "counter", "code"].iter().any(|it| name.starts_with(it))
    });
    let scene = |(name, layers): (&String, &Value)| {
        let heading = json!({ "type": "text", "style": "heading", "text": "A heading of an ordinary length" });
        let layers = [&[heading], &layers.as_array().unwrap()[..]].concat();
        json!({ "id": name, "duration": 4, "say": "Some words go with it.", "layers": layers })
    };
    desk.script(&json!({ "voice": "espeak", "fps": 10, "scenes": flowing.map(scene).collect::<Value>() }));
    assert_eq!(findings_everywhere(&desk, "s.json", &themes()), [""; 0]);
}

#[test]
fn a_brand_stays_readable_whatever_its_colours() {
    let (desk, cases) = (painters::desk(), painters::cases());
    let scenes: Value = ["cards", "lists", "chart-pie"]
        .map(|name| json!({ "duration": 4, "layers": cases[name] }))
        .into_iter()
        .collect();
    for colors in [
        json!({ "background": "#fff", "accent": "#ffe14d" }),
        json!({ "background": "#777" }),
        json!({ "background": "#003b2f", "accent": "#00503f", "text": "#222" }),
        json!({ "surface": "white" }),
    ] {
        let script = json!({ "fps": 10, "theme": { "extends": "dark", "colors": colors, "fonts": { "heading": "Fraunces" } }, "scenes": scenes });
        assert_eq!(desk.findings(&script), [""; 0], "{colors}");
    }
    let swatch = json!({ "theme": { "colors": { "accent": "#123456" } }, "scenes": [{ "duration": 1, "background": "accent" }] });
    assert_eq!(desk.script(&swatch).still(0.0).get_pixel(9, 9).0, [0x12, 0x34, 0x56, 255]);
}

#[test]
fn rows_become_columns_and_late_layers_take_room_as_they_enter() {
    let desk = Desk::new();
    let card = |colour: &str, start: f64| json!({ "type": "card", "background": colour, "border": 0, "start": start, "layers": [{ "type": "text", "text": "Some words here" }] });
    desk.script(&json!({ "scenes": [{ "duration": 4, "background": "black", "layers": [{ "type": "row", "layers": [card("#f00", 0.0), card("#0f0", 0.0), card("#00f", 2.0)] }] }] }));
    let boxes = |shape: &str, time: f64| {
        desk.twe(&format!("preview s.json --size {shape} --at {time} -o a.png"));
        [[255, 0, 0, 255], [0, 0, 255, 255]].map(|colour| extent(&desk.picture("a.png"), |pixel| pixel == colour))
    };
    let ([Some(red), Some(blue)], [Some(top), Some(bottom)]) = (boxes("16:9", 3.5), boxes("9:16", 3.5)) else {
        panic!()
    };
    assert!(
        red[2] < blue[0] && red[1] == blue[1] && (red[0] + blue[2]).abs_diff(1920) <= 2 && blue[2] - red[0] > 1400,
        "{red:?} {blue:?}"
    );
    assert!(top[3] < bottom[1] && top[0] == bottom[0] && top[2] - top[0] > 800, "{top:?} {bottom:?}");
    let [Some(early), None] = boxes("16:9", 1.5) else { panic!() };
    assert!(early[0] > red[0] + 200 && early[2] - early[0] == red[2] - red[0], "{early:?}");
}

#[test]
fn long_text_shrinks_to_fit_and_its_lines_are_balanced() {
    let desk = Desk::new();
    let title = |text: String| json!({ "fps": 5, "scenes": [{ "background": "black", "camera": "auto", "layers": [{ "type": "text", "style": "title", "text": text }] }] });
    assert_eq!(desk.findings(&title("Pneumonoultramicroscopicsilicovolcanoconiosis is a word. ".repeat(4))), [""; 0]);
    let picture = desk.script(&title("The quick brown fox jumps over it".into())).still(2.0);
    let half = |top: u32| {
        extent(&image::imageops::crop_imm(&picture, 0, top, 1920, 520).to_image(), crate::desk::is_lit)
            .map(|it| it[2] - it[0])
            .unwrap()
    };
    assert!(half(0).abs_diff(half(560)) < 350, "{} and {}", half(0), half(560));
}

#[test]
fn the_camera_fills_the_view_with_a_layer() {
    let desk = Desk::new();
    let target = json!({ "type": "rect", "id": "a", "x": 20, "y": 20, "width": 80, "height": 45, "fill": "white" });
    desk.script(&json!({ "size": [320, 180], "scenes": [{ "duration": 3, "background": "black", "layers": [target], "camera": [{ "time": 2, "on": "a", "zoom": 2 }] }] }));
    assert_eq!(
        [0.5, 2.5].map(|time| extent(&desk.still(time), crate::desk::is_lit)),
        [Some([20, 20, 100, 65]), Some([80, 45, 240, 135])]
    );
}
