//! A file that is replaced during a render never leaves a cache entry that differs from a fresh render.

use std::time::Instant;

use serde_json::json;
use twe_scene::{Options, Studio};
use twe_store::{MediaFile, Silent};
use twe_video::{Renderer, Settings};

use crate::{
    desk::Desk,
    replacing::{AAC, CLIP, FONT, INPUTS, Input, PICTURE, RECORDING, SOUND, Version, WAYS, Way},
};

const SEEDS_FOR_EACH_INPUT: usize = 3;

/// What a script gives with each version of its file, and no cache.
struct Fresh {
    old: Vec<u8>,
    new: Vec<u8>,
}

impl Fresh {
    fn of(desk: &Desk, input: &Input) -> Self {
        let [new, old] = [Version::New, Version::Old].map(|version| {
            input.put(desk, version, Way::Overwrite);
            desk.twe("render s.json --no-cache -o fresh.mp4");
            desk.read("fresh.mp4")
        });
        assert!(old != new, "the two versions of {} give the same video", input.name);
        Self { old, new }
    }

    /// Renders both versions through whatever is in the cache, and leaves the old one in place.
    #[track_caller]
    fn assert_cache_agrees(&self, desk: &Desk, input: &Input, case: &str) {
        for (version, wanted) in [(Version::New, &self.new), (Version::Old, &self.old)] {
            input.put(desk, version, Way::Overwrite);
            desk.twe("render s.json -o cached.mp4");
            assert!(
                desk.read("cached.mp4") == *wanted,
                "{case}: the cache is wrong for the {version:?} {}",
                input.name
            );
        }
    }
}

/// `command` must write `output` from `s.json`.
fn replace_at_seeded_moments(command: &str, output: &str, first_seed: u64) {
    let mut seeds = first_seed..;
    for input in INPUTS {
        let desk = Desk::new();
        desk.script(&input.prepare(&desk));
        desk.write("rows.csv", "name\nAda\nBo\n");
        let fresh = Fresh::of(&desk, &input);
        let started = Instant::now();
        desk.twe(command);
        let duration = started.elapsed();
        for seed in seeds.by_ref().take(SEEDS_FOR_EACH_INPUT) {
            desk.twe("cache clear");
            std::fs::remove_file(desk.path(output)).ok();
            let ended = input.replace_during(&desk, duration, seed, || desk.run(command));
            if ended.status.success() {
                let video = desk.read(output);
                assert!(video == fresh.old || video == fresh.new, "seed {seed}: a video of neither {}", input.name);
            } else {
                let said = [ended.stdout, ended.stderr].concat();
                let said = String::from_utf8_lossy(&said);
                assert!(ended.status.code() == Some(1) && said.contains(input.name), "seed {seed}: {said}");
            }
            fresh.assert_cache_agrees(&desk, &input, &format!("seed {seed}"));
        }
    }
}

#[test]
fn a_file_replaced_at_seeded_moments_of_a_render_never_spoils_the_cache() {
    replace_at_seeded_moments("render s.json -o out.mp4", "out.mp4", 0);
}

#[test]
fn a_file_replaced_at_seeded_moments_of_a_batch_never_spoils_the_cache() {
    replace_at_seeded_moments("batch s.json --data rows.csv -o out/{{name}}.mp4", "out/Ada.mp4", 1000);
}

#[test]
fn a_file_replaced_between_hashing_and_decoding_is_named_and_may_be_put_back() {
    for input in [PICTURE, CLIP, SOUND, AAC, RECORDING] {
        for way in WAYS {
            let desk = Desk::new();
            desk.script(&input.prepare(&desk));
            // A decoded picture is shared by the whole process, so each case needs content of its own.
            if input.name == PICTURE.name {
                desk.write("Old-logo.png", [desk.read("Old-logo.png"), format!("{way:?}").into()].concat());
            }
            let fresh = Fresh::of(&desk, &input);
            let studio = Studio::new(&desk.path("home"), true);
            let timeline = studio.load(&desk.path("s.json"), &Options::default(), &Silent).ok().unwrap();
            let renderer = Renderer::new(studio.cache.clone());
            let render = || renderer.render(&timeline, &desk.path("out.mp4"), &Settings::default(), &Silent);

            input.put(&desk, Version::New, way);
            let message = render().unwrap_err().to_string();
            assert!(message.contains(&format!("{}: it was changed or removed", input.name)), "{message}");
            assert!(!desk.path("out.mp4").exists());
            fresh.assert_cache_agrees(&desk, &input, &format!("{way:?}"));

            studio.cache.clear();
            render().unwrap();
            assert!(desk.read("out.mp4") == fresh.old, "{} was put back", input.name);
        }
    }
}

#[test]
fn a_recording_replaced_before_it_is_measured_leaves_no_alignment() {
    let desk = Desk::new();
    RECORDING.prepare(&desk);
    let recording = MediaFile::open(&desk.path(RECORDING.name)).unwrap();
    let line = twe_speech::Line {
        text: "Hello".into(),
        spoken: None,
        voice: Default::default(),
        recording: Some((recording, Default::default())),
    };
    RECORDING.put(&desk, Version::New, Way::Overwrite);
    let cache = twe_store::Cache::new(&desk.path("home"), true);
    let spoken = twe_speech::Speaker::new(&desk.path("home"), cache.into()).speak(&[line], &Silent);
    assert!(spoken.lines[0].as_ref().is_err_and(|error| error.message.contains("take.wav: it was changed")));
    assert_eq!(desk.list("home/cache/speech"), [""; 0]);
}

#[test]
fn a_sound_that_changes_halfway_through_decoding_is_not_taken_to_end_there() {
    for name in ["long.wav", "long.mp3", "long.flac", "long.aac", "long.mkv"] {
        let desk = Desk::new();
        desk.ffmpeg(&format!("-f lavfi -i anoisesrc=d=40:seed=1 {name}"));
        let file = MediaFile::open(&desk.path(name)).unwrap();
        let reader = twe_media::SoundReader::open(&file, None, 0.0).unwrap();
        let bytes = desk.read(name);
        desk.write(name, &bytes[..bytes.len() * 9 / 10]);
        let message = reader.remaining().unwrap_err().to_string();
        assert!(message.contains(&format!("{name}: it was changed or removed")), "{message}");
    }
}

#[test]
fn an_installed_font_written_over_during_a_render_changes_no_glyph() {
    let mut desk = Desk::new();
    FONT.prepare(&desk);
    // Under a name that no bundled font has. Names are stored as UTF-16, and the new one is as long as the old.
    let utf16 = |name: &str| name.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<u8>>();
    let mut font = desk.read("Old-own.ttf");
    let bundled_name = utf16("Inter");
    for at in 0..font.len() - bundled_name.len() {
        if font[at..].starts_with(&bundled_name) {
            font[at..][..bundled_name.len()].copy_from_slice(&utf16("Outer"));
        }
    }
    desk.write("fonts/outer.ttf", &font);
    let folder = desk.path("fonts").display().to_string();
    desk.write(
        "fonts.conf",
        format!("<fontconfig><dir>{folder}</dir><cachedir>{folder}/cache</cachedir></fontconfig>"),
    );
    desk.env.push(("FONTCONFIG_FILE", desk.path("fonts.conf").display().to_string()));
    let scene = |index| json!({ "duration": 1, "camera": "auto", "layers": [{ "type": "text", "text": format!("Scene {index}"), "fontFamily": "Outer" }] });
    desk.script(&json!({ "size": [640, 360], "scenes": (0..30).map(scene).collect::<Vec<_>>() }));
    desk.twe("render s.json --no-cache -o fresh.mp4");

    let mut render = desk.command("render s.json").stdout(std::process::Stdio::null()).spawn().unwrap();
    while desk.list("home/cache/segments").is_empty() && render.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    desk.write("fonts/outer.ttf", vec![0; font.len()]);
    assert!(render.wait().unwrap().success());
    assert!(desk.read("s.mp4") == desk.read("fresh.mp4"));
}
