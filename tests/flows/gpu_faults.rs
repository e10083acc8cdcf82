//! Flows on a GPU that fails, and flows that ask for the CPU. Whichever device the machine has stands in for the GPU.

use serde_json::json;

use crate::{desk::Desk, office::assert_has};

fn moving_script() -> String {
    let layer = json!({ "type": "text", "text": "Hello", "x": 90, "y": 60, "animate": { "rotate": [0, 90] } });
    json!({ "size": [320, 180], "scenes": [{ "duration": 2, "layers": [layer] }] }).to_string()
}

#[test]
fn make_ends_with_the_cpus_video_and_says_why() {
    let faults = [("unopenable", "does not open"), ("wrong", "differs from the CPU's"), ("lost:30", "the GPU failed")];
    for (fault, cause) in faults {
        let mut desk = Desk::office();
        desk.write("s.json", moving_script());
        desk.agent("writer", "cat > /dev/null; cat \"$DESK/s.json\"");
        desk.twe("render s.json --backend cpu --no-cache -o cpu.mp4");
        desk.env.push(("TWE_TEST_GPU", fault.into()));
        let made = desk.twe("make greeting --yes -o made.mp4");
        assert_eq!(made["painter"], "cpu");
        assert_has(&made["gpuFault"], cause);
        assert!(desk.read("made.mp4") == desk.read("cpu.mp4"), "{fault}");

        let said = desk.run("make greeting --yes -o made.mp4");
        assert_has(String::from_utf8(said.stderr).unwrap(), "The CPU painted this video, because");
    }
}

#[test]
fn a_step_or_the_environment_asks_for_the_cpu() {
    let mut desk = Desk::office();
    desk.env.push(("TWE_TEST_GPU", "working".into()));
    let script = moving_script();
    desk.flow("two", &[("any", "type: video", &script), ("asks", "type: video; backend: cpu", &script)]);
    let painters = |desk: &Desk| {
        let run = desk.twe("flow run two");
        [0, 1].map(|step| run["steps"][step]["output"]["painter"].as_str().unwrap()[..3].to_owned())
    };
    assert_eq!(painters(&desk), ["gpu", "cpu"]);
    desk.env.push(("TWE_BACKEND", "cpu".into()));
    assert_eq!(painters(&desk), ["cpu", "cpu"]);
    desk.env.push(("TWE_BACKEND", "tpu".into()));
    assert_has(&desk.exits(1, "flow run two")["steps"][0]["error"], "TWE_BACKEND is `tpu`");
}
