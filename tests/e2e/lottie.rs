//! Lottie files as After Effects exports them.

use image::RgbaImage;
use serde_json::{Value, json};

use crate::{
    desk::{Desk, assert_near, extent, small, with},
    server::serve,
};

pub fn fixed(value: Value) -> Value {
    json!({ "a": 0, "k": value })
}

pub fn layer(keys: Value) -> Value {
    with(json!({ "ty": 4, "ip": 0, "op": 60, "st": 0, "ks": {} }), keys)
}

pub fn file(layers: Value) -> Value {
    json!({ "fr": 60, "ip": 0, "op": 60, "w": 80.0, "h": 80, "layers": layers })
}

/// A white bar that points to the right from its position.
fn bar(keys: Value) -> Value {
    layer(with(json!({ "ty": 1, "sw": 20, "sh": 2, "sc": "#ffffff" }), keys))
}

fn shown(layer: Value, seconds: f64) -> RgbaImage {
    let desk = Desk::new();
    desk.write("a.json", file(json!([layer])).to_string());
    desk.showing("lottie", "a.json", [80, 80], seconds)
}

fn is_white(pixel: [u8; 4]) -> bool {
    pixel[0] > 190
}

#[test]
fn a_layer_follows_its_curve_and_turns_with_it() {
    // An arch on its side, which at half time is at (40, 40) and heading straight down. The last key is in the old form.
    let position =
        json!({ "a": 1, "k": [{ "t": 0, "s": [10, 10], "e": [10, 70], "to": [40, 0], "ti": [40, 0] }, { "t": 60 }] });
    for (orients, wanted) in [(0, [40, 40, 60, 42]), (1, [38, 40, 40, 60])] {
        assert_eq!(extent(&shown(bar(json!({ "ao": orients, "ks": { "p": position } })), 0.5), is_white), Some(wanted));
    }
}

#[test]
fn a_trim_starts_at_the_top_and_takes_shapes_together_or_in_turn() {
    let circle = |x: u32, direction: u32| json!({ "ty": "el", "d": direction, "p": fixed(json!([x, 40])), "s": fixed(json!([30, 30])) });
    let stroke = json!({ "ty": "st", "c": fixed(json!([1, 1, 1])), "o": fixed(json!(100)), "w": fixed(json!(4)) });
    for (mode, wanted) in [(1, [false, true, true, false]), (2, [true, true, false, false])] {
        let trim = json!({ "ty": "tm", "m": mode, "s": fixed(json!(0)), "e": fixed(json!(50)), "o": fixed(json!(0)) });
        let picture = shown(layer(json!({ "shapes": [circle(20, 2), circle(60, 3), trim, stroke] })), 0.0);
        assert_eq!([5, 35, 45, 75].map(|x| is_white(picture.get_pixel(x, 40).0)), wanted, "mode {mode}");
    }
}

#[test]
fn a_gradient_bends_through_its_midpoint() {
    let stops = json!({ "p": 3, "k": fixed(json!([0, 0, 0, 0, 0.25, 0.5, 0.5, 0.5, 1, 1, 1, 1])) });
    let fill = json!({ "ty": "gf", "t": 1, "o": fixed(json!(100)), "s": fixed(json!([0.5, 0])), "e": fixed(json!([80.5, 0])), "g": stops });
    let square = json!({ "ty": "rc", "p": fixed(json!([40, 40])), "s": fixed(json!([80, 80])), "r": fixed(json!(0)) });
    let picture = shown(layer(json!({ "shapes": [square, fill] })), 0.0);
    // The square root, where straight lines would give 170 at the second.
    [(20, 128), (40, 180)].iter().for_each(|(x, level)| assert_near(&picture.get_pixel(*x, 9).0, [*level; 3], 2));
}

#[test]
fn what_is_not_drawn_is_named_and_no_other_file_is_read() {
    let (desk, server) = (Desk::new(), serve(|_| (404, Vec::new())));
    desk.script(&small(1.0, json!([{ "type": "lottie", "src": "a.json" }])));
    desk.write("a.json", file(json!([bar(json!({ "bm": 1 }))])).to_string());
    assert!(desk.twe("check s.json").to_string().contains("a.json is drawn without its blend modes"));
    for folder in [desk.path("").display().to_string(), format!("{}/", server.url)] {
        let assets = json!({ "assets": [{ "id": "i", "w": 9, "h": 9, "u": folder, "p": "secret.png" }] });
        desk.write("a.json", with(file(json!([layer(json!({ "ty": 2, "refId": "i" }))])), assets).to_string());
        assert!(desk.refusal("check s.json").contains("it holds pictures"));
    }
    assert!(server.requests.lock().unwrap().is_empty());
}
