//! A GPU that fails to open, paints wrongly or is lost. Whichever device the machine has stands in for it.

use std::os::unix::fs::MetadataExt;

use serde_json::{Value, json};

use crate::desk::Desk;

/// Each fault, and what twe must say of it.
const FAULTS: [(&str, &str); 3] =
    [("unopenable", "does not open"), ("wrong", "differs from the CPU's"), ("lost:40", "the GPU failed")];

/// Three seconds that never stand still, with a shader in the last.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("fade.wgsl", "fn shade(uv: vec2f) -> vec4f { return vec4f(uv, twe.progress, 1.0); }");
    let turning =
        |text: &str| json!({ "type": "text", "text": text, "x": 90, "y": 60, "animate": { "rotate": [0, 90] } });
    let scenes = [
        json!({ "duration": 1, "layers": [turning("One")] }),
        json!({ "duration": 1, "layers": [turning("Two")] }),
        json!({ "duration": 1, "layers": [{ "type": "shader", "src": "fade.wgsl" }, turning("Three")] }),
    ];
    desk.script(&json!({ "size": [320, 180], "scenes": scenes }));
    desk
}

fn with_gpu(desk: &mut Desk, stand_in: &str, arguments: &str) -> Value {
    desk.env = vec![("TWE_TEST_GPU", stand_in.into())];
    desk.twe(arguments)
}

#[test]
fn a_render_ends_with_the_cpus_video_and_says_why() {
    let mut desk = desk();
    for ending in ["mp4", "gif"] {
        desk.twe(&format!("render s.json --backend cpu --no-cache -o cpu.{ending}"));
        for (fault, cause) in FAULTS {
            desk.twe("cache clear");
            let result = with_gpu(&mut desk, fault, &format!("render s.json -o s.{ending}"));
            assert!(result["painter"] == "cpu" && result["gpuFault"].as_str().unwrap().contains(cause), "{result}");
            assert!(desk.read(&format!("s.{ending}")) == desk.read(&format!("cpu.{ending}")), "{fault}");
        }
    }
    let said = desk.run("render s.json --no-cache");
    assert!(String::from_utf8(said.stdout).unwrap().contains("painter cpu"));
    assert!(String::from_utf8(said.stderr).unwrap().contains("The CPU painted this video, because the GPU failed"));
}

#[test]
fn a_gpu_may_be_lost_at_any_frame_while_several_painters_use_it() {
    let mut desk = desk();
    desk.twe("render s.json --backend cpu -o cpu.mp4");
    for frame in (1..80).step_by(7) {
        let result = with_gpu(&mut desk, &format!("lost:{frame}"), "render s.json --jobs 3");
        assert!(result["painter"] == "cpu" && result["gpuFault"].is_string(), "{result}");
        assert!(desk.read("s.mp4") == desk.read("cpu.mp4"), "lost at {frame}");
    }
}

#[test]
fn the_rest_of_a_batch_goes_on_without_a_lost_gpu() {
    let mut desk = desk();
    desk.write("rows.csv", "name\nAda\nBo\n");
    desk.twe("render s.json --backend cpu --no-cache -o cpu.mp4");
    let result = with_gpu(&mut desk, "lost:40", "batch s.json --data rows.csv -o out/{{name}}.mp4");
    for (row, name) in result["rows"].as_array().unwrap().iter().zip(["Ada", "Bo"]) {
        assert!(row["painter"] == "cpu" && row["gpuFault"].is_string(), "{row}");
        assert!(desk.read(&format!("out/{name}.mp4")) == desk.read("cpu.mp4"));
    }
}

#[test]
fn a_gpu_that_agrees_with_the_cpu_is_taken_and_the_answer_is_remembered() {
    for (stand_in, painter) in [("working", "gpu"), ("wrong", "cpu")] {
        let mut desk = desk();
        let mut answers = Vec::new();
        for _ in 0..2 {
            let result = with_gpu(&mut desk, stand_in, "render s.json");
            assert!(result["painter"].as_str().unwrap().starts_with(painter), "{result}");
            let [answer] = &desk.list("home/cache/receipts")[..] else { panic!("there is not one answer") };
            // A link keeps the file's number from being given to another.
            let kept = desk.path(&format!("answer-{}", answers.len()));
            std::fs::hard_link(desk.path(&format!("home/cache/receipts/{answer}")), &kept).unwrap();
            answers.push(kept.metadata().unwrap().ino());
        }
        assert_eq!(answers[0], answers[1], "the trial was held again");
    }
}

#[test]
fn a_painter_that_is_asked_for_is_the_one_that_runs() {
    let mut desk = desk();
    desk.env = vec![("TWE_TEST_GPU", "working".into()), ("TWE_BACKEND", "cpu".into())];
    let result = desk.twe("render s.json");
    assert!(result["painter"] == "cpu" && result["gpuFault"].is_null(), "{result}");

    desk.env = vec![("TWE_TEST_GPU", "lost:40".into())];
    assert!(desk.refusal("render s.json --backend gpu").starts_with("cannot render s.mp4: the GPU failed"));
}
