//! The segment cache.

use std::{process::Stdio, time::Duration};

use serde_json::{Value, json};

use crate::desk::Desk;

fn scenes(first_line: &str) -> Value {
    let scene = |line: &str, title: &str| json!({ "say": line, "transition": "fade", "layers": [{ "type": "text", "style": "title", "text": title }] });
    json!({ "size": [320, 180], "voice": "espeak", "music": "calm", "scenes": [scene(first_line, "One"), scene("Second.", "Two"), scene("Third.", "Three")] })
}

/// How many segments were reused, of how many. The file must equal a fresh render's.
#[track_caller]
fn reused(desk: &Desk) -> (u64, u64) {
    let result = desk.twe("render s.json");
    desk.twe("render s.json --no-cache --jobs 1 -o fresh.mp4");
    assert!(desk.read("s.mp4") == desk.read("fresh.mp4"));
    (result["reusedSegments"].as_u64().unwrap(), result["segments"].as_u64().unwrap())
}

#[test]
fn an_edit_that_changes_a_scenes_length_encodes_only_that_scene() {
    let desk = Desk::new();
    assert_eq!(reused(desk.script(&scenes("The first."))), (0, 3));
    assert_eq!(reused(&desk), (3, 3));
    assert_eq!(reused(desk.script(&scenes("The first, and a good deal longer."))), (2, 3));
    assert_eq!(desk.twe("render s.json --quality draft")["reusedSegments"], 0);
    assert_eq!(desk.twe("render s.json --scene 3")["reusedSegments"], 1);
}

#[test]
fn a_file_replaced_under_the_same_name_and_time_is_noticed() {
    let desk = Desk::new();
    desk.script(&json!({ "size": [64, 36], "scenes": [{ "duration": 1, "background": "a.bmp" }, { "duration": 1, "background": "red" }] }));
    for (colour, wanted) in [("blue", 0), ("lime", 1)] {
        desk.ffmpeg(&format!("-f lavfi -i color={colour}:s=64x36 -frames:v 1 a.bmp"));
        std::fs::File::open(desk.path("a.bmp")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        assert_eq!(reused(&desk), (wanted, 2));
    }
}

#[test]
fn damaged_entries_heal() {
    let desk = Desk::new();
    desk.script(&scenes("The first.")).twe("render s.json");
    for shelf in ["segments", "sound", "speech"] {
        for (index, name) in desk.list(&format!("home/cache/{shelf}")).iter().enumerate().take(2) {
            let path = format!("home/cache/{shelf}/{name}");
            let mut bytes = desk.read(&path);
            let middle = bytes.len() / 2;
            if index == 0 {
                bytes[middle] ^= 0xff
            } else {
                bytes.truncate(middle)
            }
            desk.write(&path, bytes);
        }
    }
    assert_eq!(reused(&desk), (1, 3));
    assert_eq!(reused(&desk), (3, 3));
}

fn long() -> Value {
    let scene =
        |index: u32| json!({ "duration": 2, "camera": "auto", "layers": [{ "type": "counter", "to": 1000 + index }] });
    json!({ "size": [960, 540], "scenes": (0..24).map(scene).collect::<Value>() })
}

#[test]
fn a_killed_or_interrupted_render_leaves_no_output_and_resumes() {
    let desk = Desk::new();
    desk.script(&long());
    for (signal, segments) in [(libc::SIGKILL, 2), (libc::SIGINT, 6)] {
        let mut child = desk.command("render s.json").stderr(Stdio::null()).spawn().unwrap();
        while desk.list("home/cache/segments").len() < segments {
            std::thread::sleep(Duration::from_millis(2));
        }
        // SAFETY: the process is this test's child, and has not been waited for.
        unsafe { libc::kill(child.id() as i32, signal) };
        assert!(!child.wait().unwrap().success());
        assert_eq!(desk.list("."), ["home", "s.json"]);
    }
    assert!((6..24).contains(&reused(&desk).0));
    assert_eq!(desk.list("home/cache/work"), [""; 0], "what the killed process left has gone");
}

#[test]
fn renders_survive_each_other_and_a_process_that_keeps_clearing_the_cache() {
    let desk = Desk::new();
    desk.script(&scenes("The first.")).twe("render s.json -o alone.mp4");
    let mut children: Vec<_> = (0..4)
        .map(|index| desk.command(&format!("render s.json -o {index}.mp4")).stdout(Stdio::null()).spawn().unwrap())
        .collect();
    while children.iter_mut().any(|child| child.try_wait().unwrap().is_none()) {
        desk.twe("cache clear");
    }
    (0..4).for_each(|index| assert!(desk.read(&format!("{index}.mp4")) == desk.read("alone.mp4")));
}

#[test]
fn the_cache_keeps_to_its_bound() {
    let mut desk = Desk::new();
    desk.env.push(("TWE_CACHE_MB", "1".into()));
    assert!(desk.script(&long()).twe("render s.json --quality lossless --scale 0.5")["bytes"].as_u64() > Some(2 << 20));
    assert!((1..=1 << 20).contains(&desk.twe("cache")["bytes"].as_u64().unwrap()));
    assert_eq!(desk.twe("cache clear")["bytes"], 0);
}
