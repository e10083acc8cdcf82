//! Sound files as recorders, encoders and `cat` leave them.

use serde_json::json;

use crate::{
    desk::{Desk, samples},
    signal::{between, onset, peak, tone, true_peak},
};

const TONE: &str = "0.4*sin(2*PI*1000*t)";

fn heard(desk: &Desk, src: &str) -> Vec<[f32; 2]> {
    desk.script(&json!({ "audio": [src], "scenes": [{ "duration": 2.5 }] })).twe("render s.json -o s.wav");
    samples(&desk.read("s.wav"))
}

fn length(desk: &Desk, name: &str) -> f64 {
    let file = twe_media::MediaFile::open(&desk.path(name)).unwrap();
    twe_media::SoundReader::open(&file, None, 0.0).unwrap().remaining().unwrap()
}

#[test]
fn any_rate_keeps_its_pitch_and_any_codec_loses_its_padding() {
    let desk = Desk::new();
    for (name, rate) in [
        ("a.wav", 11_025),
        ("a.flac", 192_000),
        ("a.mp3", 22_050),
        ("a.m4a", 8000),
        ("a.opus", 48_000),
        ("a.ogg", 44_100),
    ] {
        desk.ffmpeg(&format!("-f lavfi -i aevalsrc={TONE}:s={rate}:d=1 {name}"));
        let sound = heard(&desk, name);
        assert!((length(&desk, name) - 1.0).abs() < 1e-6, "{name} lasts {}", length(&desk, name));
        assert!(onset(&sound, 0.1) < 0.003 && (tone(between(&sound, 0.2, 0.8), 1000.0) - 0.4).abs() < 0.03, "{name}");
    }
}

#[test]
fn apples_tag_trims_aac_that_has_no_edit_list() {
    let desk = Desk::new();
    // Priming, padding and the length: 1,024, 192 and 8,000 samples.
    let tag = "iTunSMPB=0\t400\tC0\t1F40";
    desk.ffmpeg(&format!(
        "-f lavfi -i aevalsrc={TONE}:s=8000:d=1.024 -use_editlist 0 -movflags use_metadata_tags -metadata {tag} a.mp4"
    ));
    desk.ffmpeg("-i a.mp4 -c copy -use_editlist 0 -map_metadata -1 untagged.mp4");
    assert!(length(&desk, "untagged.mp4") > 1.1 && length(&desk, "a.mp4") == 1.0, "{}", length(&desk, "a.mp4"));
}

#[test]
fn a_wrong_length_in_the_header_loses_nothing() {
    let desk = Desk::new();
    desk.ffmpeg(&format!("-f lavfi -i aevalsrc={TONE}:d=2 a.wav"));
    let wav = desk.read("a.wav");
    let at = wav.windows(4).position(|id| id == b"data").unwrap() + 4;
    for size in [0, 44_100, 10_000_000, u32::MAX] {
        desk.write("b.wav", [&wav[..at], &size.to_le_bytes(), &wav[at + 4..]].concat());
        assert!((length(&desk, "b.wav") - 2.0).abs() < 1e-6, "{size}");
    }
    desk.write("b.wav", [&wav[..], b"LIST\0\x08\0\0", &[b'x'; 2048]].concat());
    assert!((length(&desk, "b.wav") - 2.0).abs() < 1e-6, "a tag is no sound");
    for name in ["a.mp3", "a.ogg"] {
        desk.ffmpeg(&format!("-f lavfi -i aevalsrc={TONE}:d=1 {name}"));
        desk.write(name, desk.read(name).repeat(2));
        assert!(
            (1.95..2.15).contains(&length(&desk, name)) && peak(between(&heard(&desk, name), 1.8, 1.9)) > 0.3,
            "{name}"
        );
    }
}

#[test]
fn surround_keeps_its_centre_drops_its_lfe_and_does_not_clip() {
    let desk = Desk::new();
    for (name, layout, channels, wanted) in [
        ("a.wav", "5.1", "0|0|T|T|0|0", [0.283, 0.283]),
        ("a.m4a", "5.1", "0|0|T|0|0|0", [0.283, 0.283]),
        ("a.ogg", "5.1", "0|0|0|0|0|T", [0.0, 0.283]),
        ("a.wav", "4.0", "0|0|T|0", [0.283, 0.283]),
        ("a.wav", "2.1", "T|0|T", [0.4, 0.0]),
    ] {
        desk.ffmpeg(&format!("-f lavfi -i aevalsrc={}:c={layout}:d=1 {name}", channels.replace('T', TONE)));
        let sound = between(&heard(&desk, name), 0.2, 0.8).to_vec();
        let levels = [0, 1].map(|side| tone(&sound.iter().map(|it| [it[side]; 2]).collect::<Vec<_>>(), 1000.0));
        assert!((0..2).all(|side| (levels[side] - wanted[side]).abs() < 0.02), "{layout} in {name}: {levels:?}");
    }
    desk.ffmpeg(&format!("-f lavfi -i aevalsrc=2.4*{TONE}:c=5.1:d=1 a.wav"));
    let loud = heard(&desk, "a.wav");
    assert!(true_peak(&loud) < -1.0 && tone(between(&loud, 0.2, 0.8), 3000.0) < 0.001, "clipping would add harmonics");
}

#[test]
fn ten_minutes_do_not_drift() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i aevalsrc=0.5:s=11025:d=0.5 -af adelay=600000 a.flac");
    desk.script(&json!({ "audio": ["a.flac"], "scenes": [{ "duration": 601 }] }));
    let timeline = desk.timeline("s.json", &Default::default());
    let (mut mixer, mut passed) = (twe_sound::Mixer::new(&timeline.mix), 0.0);
    let click = loop {
        match mixer.next_block().unwrap().unwrap() {
            block if peak(block) > 0.25 => break passed + onset(block, 0.25),
            block => passed += block.len() as f64 / 48_000.0,
        }
    };
    assert!((click - 600.0).abs() < 0.0002, "{click}");
}
