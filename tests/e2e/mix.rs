//! The mix, measured on the decoded output.

use serde_json::{Value, json};
use twe_script::{Effect, Keyword, Mood};

use crate::{
    desk::{Desk, small, with},
    signal::*,
};

fn heard(desk: &Desk, seconds: f64, keys: Value, output: &str) -> Vec<[f32; 2]> {
    desk.script(&with(small(seconds, json!([])), keys)).twe(&format!("render s.json -o {output}"));
    desk.sound(output)
}

fn write_tone(desk: &Desk, name: &str, wave: &str, seconds: f64) {
    desk.ffmpeg(&format!("-f lavfi -i aevalsrc={wave}:s=44100:d={seconds} {name}"));
}

#[test]
fn a_click_lands_on_its_time_in_every_container() {
    let desk = Desk::new();
    for source in ["click.wav", "click.mp3", "click.m4a", "click.flac", "click.ogg", "click.opus"] {
        write_tone(&desk, source, "0.6*sin(2*PI*2000*t)*between(t\\,0.25\\,0.26)", 1.0);
        for output in ["s.mp4", "s.mov", "s.webm"].into_iter().take(if source == "click.wav" { 3 } else { 1 }) {
            let sound = heard(&desk, 8.0, json!({ "audio": [{ "src": source, "start": 6.5 }] }), output);
            assert!((onset(&sound, 0.2) - 6.75).abs() < 0.003, "{source} in {output}: {}", onset(&sound, 0.2));
        }
    }
}

#[test]
fn mono_plays_at_full_level_in_both_channels_with_a_clean_tone() {
    let desk = Desk::new();
    write_tone(&desk, "a.wav", "0.5*sin(2*PI*9000*t)", 2.0);
    let sound = heard(&desk, 2.0, json!({ "audio": ["a.wav"] }), "s.wav");
    assert_eq!(sound.len(), 96_000);
    assert!(sound.iter().all(|[left, right]| left == right));
    let middle = between(&sound, 0.5, 1.5);
    // A poor resampler would leave an image of the tone at 48000 − (44100 − 9000) Hz.
    assert!((tone(middle, 9000.0) - 0.5).abs() < 0.002 && tone(middle, 12_900.0) < 1e-4);
}

#[test]
fn true_peaks_stay_under_the_ceiling_after_encoding() {
    let desk = Desk::new();
    write_tone(&desk, "a.wav", "0.9*sin(2*PI*220*t)*lt(mod(t\\,0.5)\\,0.3)", 3.0);
    write_tone(&desk, "b.wav", "0.9*sin(2*PI*11025*t+PI/4)", 3.0);
    for output in ["s.wav", "s.mp4"] {
        let loudest = true_peak(&heard(
            &desk,
            3.0,
            json!({ "audio": [{ "src": "a.wav", "volume": 2 }, "b.wav"], "music": "upbeat" }),
            output,
        ));
        assert!((-3.0..-1.0).contains(&loudest), "{output}: {loudest} dBTP");
    }
}

#[test]
fn cuts_loops_and_fades_do_not_click() {
    let desk = Desk::new();
    write_tone(&desk, "a.wav", "0.5*sin(2*PI*100*t)", 4.0);
    let tracks = json!([{ "src": "a.wav", "start": 0.2, "trim": [0.1025, 0.6] }, { "src": "a.wav", "start": 1, "trim": [0.0025, 0.3075], "loop": true }]);
    let sound = heard(&desk, 2.503, json!({ "audio": tracks }), "s.wav");
    // The tone itself moves 0.0065 a sample.
    assert!(
        largest_step(&sound) < 0.02 && peak(between(&sound, 2.3, 2.4)) > 0.45 && sound.last().unwrap()[0].abs() < 0.01,
        "{}",
        largest_step(&sound)
    );
    let faded = heard(&desk, 5.0, json!({ "audio": [{ "src": "a.wav", "fadeIn": 1, "fadeOut": 2 }] }), "s.wav");
    for (time, wanted) in [(0.5, 0.25), (1.5, 0.5), (3.0, 0.25), (4.5, 0.0)] {
        assert!((peak(between(&faded, time - 0.01, time + 0.01)) - wanted).abs() < 0.02, "at {time}");
    }
}

#[test]
fn music_is_matched_and_ducks_under_speech() {
    let desk = Desk::new();
    write_tone(&desk, "hum.wav", "0.01*sin(2*PI*15000*t)", 3.0);
    let say = json!([{ "pause": 4 }, "The music should make way while this rather long line is being spoken.", { "pause": 5 }]);
    desk.script(&json!({ "size": [64, 64], "voice": "espeak", "music": "hum.wav", "scenes": [{ "say": say }] }))
        .twe("render s.json");
    let sound = desk.sound("s.mp4");
    assert!((lufs(between(&sound, 0.0, 3.5)) + 20.0).abs() < 0.5);
    let level = |from: f64| 20.0 * tone(between(&sound, from, from + 0.05), 15_000.0).log10();
    assert!(
        (level(1.0) - level(5.0) - 12.0).abs() < 1.0 && (level(1.0) - level(10.2)).abs() < 0.5,
        "{} {} {}",
        level(1.0),
        level(5.0),
        level(10.2)
    );
    assert!(
        (0..30).map(|step| 3.0 + f64::from(step) * 0.05).all(|time| (level(time) - level(time + 0.05)).abs() < 4.5),
        "the duck is smooth"
    );
}

#[test]
fn each_mood_is_its_own_tune_at_the_right_level_and_ends_with_the_video() {
    let desk = Desk::new();
    let mut tunes = Vec::new();
    for mood in Mood::names() {
        let sound = heard(&desk, 14.0, json!({ "music": mood }), "s.wav");
        assert!((lufs(&sound) + 20.0).abs() < 0.5 && true_peak(&sound) < -1.0, "{mood}: {}", lufs(&sound));
        assert!(
            (0..25).all(|half| peak(between(&sound, f64::from(half) / 2.0, f64::from(half + 1) / 2.0)) > 0.01),
            "{mood} never stops"
        );
        assert!(
            peak(between(&sound, 12.1, 12.4)) > 0.1 && peak(between(&sound, 13.98, 14.0)) < 0.003,
            "{mood} lands and rings out"
        );
        assert!(!tunes.contains(&sound));
        tunes.push(sound);
    }
    desk.twe("cache clear");
    assert!(heard(&desk, 14.0, json!({ "music": "calm" }), "s.wav") == tunes[0]);
    assert!(heard(&desk, 14.0, json!({ "music": { "mood": "calm", "seed": 1 } }), "s.wav") != tunes[0]);
}

#[test]
fn each_effect_is_audible_and_dies_away() {
    let desk = Desk::new();
    assert!(Effect::ALL.len() >= 12);
    for name in Effect::names() {
        desk.script(&json!({ "scenes": [{ "say": [{ "pause": 0.5 }, { "sound": name }] }] }))
            .twe("render s.json -o s.wav");
        let sound = desk.sound("s.wav");
        assert!(
            (0.1..0.7).contains(&peak(&sound))
                && peak(between(&sound, 0.0, 0.5)) == 0.0
                && peak(&sound[sound.len() - 4800..]) < 0.001,
            "{name}"
        );
    }
}
