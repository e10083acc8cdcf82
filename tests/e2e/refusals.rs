//! `twe check` refuses every script that `twe render` would refuse.

use serde_json::{Value, json};

use crate::desk::{Desk, small, with};

/// Ten seconds, of which only the fifth shows `layer`. It is small and there is no text, so the checks of flashing and
/// contrast paint no frame.
fn briefly(layer: Value) -> Value {
    small(10.0, json!([with(layer, json!({ "start": 4, "end": 5, "width": 32, "height": 32 }))]))
}

#[track_caller]
fn assert_both_refuse(desk: &Desk, cause: &str) {
    let by_render = desk.refusal("render s.json");
    assert!(by_render.contains(cause), "render says: {by_render}");
    let checked = desk.exits(1, "check s.json");
    let findings = checked["findings"].as_array().unwrap();
    let error = findings.iter().find(|finding| finding["severity"] == "error");
    assert!(error.is_some_and(|error| error["message"].as_str().unwrap().contains(cause)), "check says: {checked}");
}

#[test]
fn a_canvas_with_an_odd_side() {
    let desk = Desk::new();
    for size in [[641, 361], [640, 361], [641, 360]] {
        desk.script(&json!({ "size": size, "scenes": [{ "duration": 1 }] }));
        assert_both_refuse(&desk, "video needs even sides");
    }
    assert_eq!(desk.exits(1, "check s.json")["findings"][0]["path"], "size");
    desk.twe("check s.json --scale 0.5");
    desk.twe("preview s.json");
}

#[test]
fn a_picture_that_is_cut_short_however_briefly_it_shows() {
    for name in ["a.png", "a.bmp"] {
        let desk = Desk::new();
        desk.ffmpeg(&format!("-f lavfi -i testsrc2=s=320x180 -frames:v 1 {name}"));
        desk.script(&briefly(json!({ "type": "image", "src": name }))).twe("check s.json");
        let whole = desk.read(name);
        desk.write(name, &whole[..whole.len() / 2]);
        assert_both_refuse(&desk, &format!("cannot read {name}"));
    }
}

#[test]
fn a_clip_with_a_frame_that_cannot_be_decoded() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i testsrc2=s=64x36:r=30:d=1 -c:v png a.mov");
    let mut bytes = desk.read("a.mov");
    let frames: Vec<_> = (0..bytes.len()).filter(|at| bytes[*at..].starts_with(b"\x89PNG")).collect();
    bytes[frames[20]..frames[21]].fill(0);
    desk.write("a.mov", bytes);
    desk.script(&briefly(json!({ "type": "video", "src": "a.mov" })));
    assert_both_refuse(&desk, "frame 20 cannot be decoded");

    // What the video does not show may be damaged.
    desk.script(&small(0.3, json!([{ "type": "video", "src": "a.mov" }])));
    desk.twe("check s.json");
    desk.twe("render s.json");
}

#[test]
fn a_sound_that_stops_decoding_halfway() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i sine=d=1 vorbis.ogg");
    desk.ffmpeg("-f lavfi -i sine=d=1 -c:a libopus opus.ogg");
    desk.write("a.ogg", [desk.read("vorbis.ogg"), desk.read("opus.ogg")].concat());
    desk.script(&json!({ "size": [64, 36], "audio": ["a.ogg"], "scenes": [{ "duration": 3 }] }));
    assert_both_refuse(&desk, "cannot read a.ogg");
}

#[test]
fn a_shader_whose_loops_run_too_long_for_a_moment() {
    let desk = Desk::new();
    let shader = "fn shade(uv: vec2f) -> vec4f {
        let turns = select(1, 60000, abs(twe.time - 0.5) < 0.01);
        var sum = 0.0;
        for (var turn = 0; turn < turns; turn++) { sum += sin(f32(turn) + uv.x); }
        return vec4f(sum, 0.0, 0.0, 1.0);
    }";
    desk.write("a.wgsl", shader);
    desk.script(&briefly(json!({ "type": "shader", "src": "a.wgsl" })));
    assert_both_refuse(&desk, "the loops of the shader a.wgsl");
}

#[test]
fn a_frame_with_too_many_layers() {
    let desk = Desk::new();
    let veil = json!({ "type": "rect", "x": 0, "y": 0, "width": 1920, "height": 1080, "fill": "#fff1", "start": 0.1, "end": 0.2 });
    desk.script(&json!({ "scenes": [{ "duration": 0.3, "layers": vec![veil; 600] }] }));
    assert_both_refuse(&desk, "the layers of one frame cover");
}
