//! Public files of the kinds that people bring, against other tools' answers in the corpus's `expected.json`.
//!
//! The corpus is other people's work and lies outside the project: in `TWE_CORPUS`, or else in `../shared/corpus`.
//! These tests are skipped unless they are asked for, as `./dev test` does where it finds the corpus.
//! `photos`, `footage`, `recordings`, `lottie` and `svg` make their own files.

use std::path::PathBuf;

use image::RgbaImage;
use serde_json::{Value, json};
use twe_media::{Clip, MediaFile, SoundReader, Still};

use crate::{
    desk::{Desk, extent, is_lit, repository, samples, small},
    signal::lufs,
};

fn folder() -> PathBuf {
    std::env::var_os("TWE_CORPUS").map_or(repository("../shared/corpus"), PathBuf::from)
}

/// Each file of these kinds, with its answers.
fn files(kinds: &[&str]) -> Vec<(String, Value)> {
    let text = std::fs::read_to_string(folder().join("expected.json")).expect("TWE_CORPUS names no corpus");
    let all: Vec<Value> = serde_json::from_str(&text).unwrap();
    let path = |it: &Value| folder().join(it["path"].as_str().unwrap()).to_str().unwrap().to_owned();
    let chosen = all.into_iter().filter(|answers| kinds.contains(&answers["kind"].as_str().unwrap()));
    let files: Vec<_> = chosen.map(|answers| (path(&answers), answers)).collect();
    assert!(!files.is_empty(), "the corpus has none of {kinds:?}");
    files
}

fn number(json: &Value) -> f64 {
    json.as_f64().unwrap()
}

fn size(answers: &Value) -> [u32; 2] {
    ["width", "height"].map(|side| number(&answers[side]) as u32)
}

/// How far the furthest mean of a 3×3 grid is from `grid`.
fn distance(picture: &RgbaImage, grid: &Value) -> f64 {
    let off = |index: u32| {
        let (row, column, channel) = (index / 9, index / 3 % 3, index as usize % 3);
        let span = |cell: u32, side: u32| cell * side / 3..(cell + 1) * side / 3;
        let (across, down) = (span(column, picture.width()), span(row, picture.height()));
        let count = (across.len() * down.len()) as f64;
        let sum: f64 =
            down.flat_map(|y| across.clone().map(move |x| f64::from(picture.get_pixel(x, y)[channel]))).sum();
        (sum / count - number(&grid[row as usize][column as usize][channel])).abs()
    };
    (0..27).map(off).fold(0.0, f64::max)
}

#[test]
#[ignore = "skipped: it needs the corpus"]
fn every_picture_has_its_colours() {
    let mut desk = Desk::new();
    desk.env.push(("HOME", desk.path("user").to_str().unwrap().into()));
    for (path, answers) in files(&["image", "clip", "svg", "lottie"]) {
        if let Some(font) = answers["font"].as_str() {
            desk.write("user/.fonts/installed.ttf", std::fs::read(folder().join(font)).unwrap());
        }
        let (kind, size) = match answers["kind"].as_str().unwrap() {
            "svg" => ("image", [500; 2]),
            "clip" => ("video", size(&answers)),
            kind => (kind, size(&answers)),
        };
        let picture = desk.showing(kind, &path, size, answers["reference_frame"].as_f64().unwrap_or(0.0) / 60.0);
        if answers["hdr"] == true {
            let mean = picture.pixels().map(|it| f64::from(it[1])).sum::<f64>() / f64::from(size[0] * size[1]);
            assert!((50.0..200.0).contains(&mean), "{path}: the mean is {mean}");
            continue;
        }
        let unmanaged = answers.get("png_gamma").and(answers.get("grid_unmanaged"));
        let off = distance(&picture, unmanaged.unwrap_or(&answers["grid"]));
        println!("{off:.1} {path}");
        assert!(off <= 6.0, "{path} is off by {off:.1}");
    }
}

#[test]
#[ignore = "skipped: it needs the corpus"]
fn every_picture_and_clip_has_its_size_frames_and_length() {
    let open = |path: &str| MediaFile::open(path.as_ref()).unwrap();
    for (path, answers) in files(&["image"]) {
        let still = Still::open(open(&path)).unwrap();
        let frames = (0..10_000).map(|step| still.frame_at(f64::from(step) / 100.0)).max().unwrap() + 1;
        assert_eq!(
            ([still.width, still.height], frames as f64),
            (size(&answers), answers["frames"].as_f64().unwrap_or(1.0)),
            "{path}"
        );
    }
    for (path, answers) in files(&["clip"]) {
        let clip = Clip::open(open(&path)).unwrap();
        assert_eq!([clip.width, clip.height], size(&answers), "{path}");
        assert!(answers["frames"] == clip.frame_at(99.0) + 1 && answers["has_sound"] == clip.has_sound, "{path}");
        let length = clip.duration_with_sound;
        assert!((length - number(&answers["duration"])).abs() < 0.002, "{path} lasts {length}");
    }
}

#[test]
#[ignore = "skipped: it needs the corpus"]
fn every_sound_has_its_samples_and_its_loudness() {
    let desk = Desk::new();
    for (path, answers) in files(&["sound"]) {
        let length =
            SoundReader::open(&MediaFile::open(path.as_ref()).unwrap(), None, 0.0).unwrap().remaining().unwrap();
        assert_eq!((length * number(&answers["rate"])).round(), number(&answers["samples"]), "{path}");
        desk.script(&json!({ "audio": [path], "scenes": [{ "duration": length }] })).twe("render s.json -o s.wav");
        // Mono plays in two channels, which is 3 LU louder. Folding surround down changes how channels add up.
        let (gain, slack) = match answers["channels"].as_u64() {
            Some(1) => (3.0, 0.5),
            Some(2) => (0.0, 0.5),
            _ => (0.0, 3.0),
        };
        let heard = lufs(&samples(&desk.read("s.wav")));
        assert!((heard - gain - number(&answers["loudness_lufs"])).abs() <= slack, "{path} is at {heard} LUFS");
    }
}

#[test]
#[ignore = "skipped: it needs the corpus"]
fn every_caption_file_has_its_cues() {
    let desk = Desk::new();
    for (path, answers) in files(&["captions"]) {
        desk.script(&json!({ "captions": path, "scenes": [{ "duration": 7300 }] }));
        let cue = |cue: &twe_script::Cue| {
            let [start, end] =
                [cue.start, cue.end].map(twe_script::Seconds).map(|time| (time.0 * 1000.0).round() / 1000.0);
            json!({ "start": start, "end": end, "text": cue.text() })
        };
        assert_eq!(
            desk.timeline("s.json", &Default::default()).cues.iter().map(cue).collect::<Value>(),
            answers["cues"],
            "{path}"
        );
    }
}

#[test]
#[ignore = "skipped: it needs the corpus"]
fn every_font_shapes_its_script() {
    let desk = Desk::new();
    for (path, answers) in files(&["font"]) {
        // Joined letters and conjuncts are narrower than the same letters kept apart.
        let letters = if answers["script"] == "Arab" { ["ب", "ب", "ب"] } else { ["क्", "ष", "त्र"] };
        let shown = |text: String, font: Option<&str>| {
            let layer = json!({ "type": "text", "text": text, "fontFamily": font, "fontSize": 60, "x": 0, "y": 20 });
            desk.script(&small(1.0, json!([layer]))).still(0.0)
        };
        let [joined, apart] = ["", "\u{200c}"].map(|between| shown(letters.join(between), Some(&path)));
        let width = |picture| extent(picture, is_lit).map(|[left, _, right, _]| right - left).unwrap();
        assert!(width(&joined) + 15 < width(&apart), "{path}");
    }
}
