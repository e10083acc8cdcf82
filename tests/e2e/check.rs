//! Each kind of finding is caught on a script that has the fault, and only there.

use serde_json::{Value, json};

use crate::desk::{Desk, with};

fn scene(layers: Value) -> Value {
    json!({ "scenes": [{ "duration": 4, "background": "#111", "layers": layers }] })
}

fn text(keys: Value) -> Value {
    with(json!({ "type": "text", "text": "Some words", "x": 400, "y": 400, "fontSize": 80 }), keys)
}

fn rect(keys: Value) -> Value {
    with(json!({ "type": "rect", "x": 300, "y": 300, "width": 300, "height": 300, "fill": "white" }), keys)
}

#[test]
fn each_fault_of_a_layer_is_found_and_can_be_waived_on_that_layer() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i color=white:s=64x36 -frames:v 1 tiny.png");
    desk.ffmpeg("-f lavfi -i color=0xeeeeee:s=1280x720 -frames:v 1 snow.png");
    let snow = json!({ "type": "image", "src": "snow.png", "x": 0, "y": 0 });
    for (code, at, layers) in [
        ("off-canvas", 0, json!([text(json!({ "x": 1700, "width": 600 }))])),
        ("clipped", 0, json!([text(json!({ "width": 200, "height": 90, "background": "navy" }))])),
        ("overlap", 1, json!([text(json!({})), text(json!({ "text": "Other", "x": 500, "y": 420 }))])),
        ("covered", 0, json!([text(json!({})), rect(json!({ "start": 2 }))])),
        ("too-small", 0, json!([text(json!({ "fontSize": 14 }))])),
        ("low-contrast", 0, json!([text(json!({ "color": "#333" }))])),
        ("low-contrast", 1, json!([snow, text(json!({ "color": "white" }))])),
        ("too-brief", 1, json!([rect(json!({ "x": 0 })), text(json!({ "start": 3.6 }))])),
        ("never-seen", 1, json!([text(json!({})), rect(json!({ "start": 5 }))])),
        ("never-seen", 1, json!([text(json!({})), rect(json!({ "x": 3000 }))])),
        ("never-seen", 0, json!([rect(json!({ "width": 50, "height": 50 })), rect(json!({}))])),
        ("blurry", 0, json!([{ "type": "image", "src": "tiny.png" }])),
    ] {
        assert_eq!(desk.findings(&scene(layers.clone())), [format!("{code} scenes[0].layers[{at}]")], "{layers}");
        let result = desk.twe("check s.json");
        let finding = &result["findings"][0];
        assert!(
            result["ok"] == true
                && finding["severity"] == "warning"
                && finding["line"].as_u64() > Some(1)
                && finding["time"].is_number(),
            "{result}"
        );
        assert!(
            finding["hint"].is_string() && (finding["box"]["width"].is_number() || code == "never-seen"),
            "{finding}"
        );

        let mut waived = layers.clone();
        waived[at]["allow"] = json!([code]);
        assert_eq!(desk.findings(&scene(waived)), [""; 0]);
    }
    let two =
        json!([text(json!({ "fontSize": 14, "allow": ["too-small"] })), text(json!({ "fontSize": 14, "y": 700 }))]);
    assert_eq!(desk.findings(&scene(two)), ["too-small scenes[0].layers[1]"]);
}

#[test]
fn faults_of_pace_and_sound_are_found() {
    let desk = Desk::new();
    desk.write("a.srt", "1\n00:00:01,000 --> 00:00:03,000\nA caption that lies low\n");
    let flashes = json!({ "opacity": (0..25).map(|step| step % 2).collect::<Vec<_>>() });
    let strobe = |seconds: f64| {
        rect(json!({ "x": 0, "y": 0, "width": "100%", "height": "100%", "end": seconds, "animate": flashes }))
    };
    for (wanted, script) in [
        (
            "under-captions scenes[0].layers[0]",
            with(scene(json!([text(json!({ "x": 700, "y": 930 }))])), json!({ "captions": "a.srt" })),
        ),
        ("empty scenes[0]", scene(json!([text(json!({ "start": 2.5 }))]))),
        ("frozen scenes[0]", json!({ "scenes": [{ "duration": 9, "layers": [text(json!({}))] }] })),
        ("flashing scenes[0]", scene(json!([strobe(2.4)]))),
        (
            "sound-past-end audio[0].start",
            with(scene(json!([text(json!({}))])), json!({ "audio": [{ "src": "ding", "start": 4.5 }] })),
        ),
        (
            "speech-cut-off scenes[0].duration",
            json!({ "voice": "espeak", "scenes": [{ "duration": 1, "say": "This takes far more than one second to say." }] }),
        ),
    ] {
        assert_eq!(desk.findings(&script), [wanted]);
    }
    assert_eq!(desk.exits(1, "check s.json")["ok"], false);
    let slow = json!({ "scenes": [{ "duration": 6, "background": "#111", "layers": [strobe(6.0)] }] });
    assert_eq!(desk.findings(&slow), [""; 0], "two flashes a second are allowed");
}

#[test]
fn a_fault_of_a_few_frames_is_found_but_an_entrance_in_flight_is_none() {
    let desk = Desk::new();
    let jump = json!({ "y": [{ "time": 2.0, "value": 700 }, { "time": 2.01, "value": 400 }, { "time": 2.1, "value": 400 }, { "time": 2.11, "value": 700 }] });
    assert_eq!(
        desk.findings(&scene(json!([text(json!({})), text(json!({ "text": "Other", "animate": jump }))]))),
        ["overlap scenes[0].layers[1]"]
    );
    let flying = json!([
        text(json!({})),
        text(json!({ "y": 100, "enter": "slide-up", "exit": "slide-left" })),
        text(
            json!({ "y": 800, "enter": "pop", "animate": { "x": [{ "time": 0, "value": -600 }, { "time": 1, "value": 400 }] } })
        ),
    ]);
    assert_eq!(desk.findings(&scene(flying)), [""; 0]);
}

#[test]
fn the_result_gives_times_from_the_start_of_the_video() {
    let desk = Desk::new();
    desk.script(&json!({ "voice": "espeak", "scenes": [{ "duration": 1.5, "layers": [text(json!({}))] }, { "id": "two", "say": "Hello there." }] }));
    let result = desk.twe("check s.json");
    let second = &result["scenes"][1];
    assert!(second["id"] == "two" && second["start"] == 1.5 && second["words"][1]["text"] == "there.");
    assert!(second["words"][0]["start"].as_f64() > Some(1.5));
    assert!((result["duration"].as_f64().unwrap() - 1.5 - second["duration"].as_f64().unwrap()).abs() < 0.002);
}
