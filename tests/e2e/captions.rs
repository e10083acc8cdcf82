//! Captions on the picture, and subtitle files.

use serde_json::{Value, json};
use twe_script::{CaptionStyle, Keyword};

use crate::desk::{Desk, extent, is_lit, small, with};

const LONG: &str = "Internationalisation is a long word, and this is a long sentence that runs on for quite a while, so that it needs several pages.";

fn is_yellow([r, g, b, _]: [u8; 4]) -> bool {
    r > 200 && g > 200 && b < 80
}

#[test]
fn the_current_word_follows_inline_times_or_else_the_words_lengths() {
    let desk = Desk::new();
    desk.write("a.vtt", "WEBVTT\n\n00:00.500 --> 00:03.500\nmmm <00:03.000>mmm <00:03.200>mmm\n");
    let srt: Vec<u8> = "\u{feff}1\r\n00:00:00,500 --> 00:00:03,500\r\n<i>mmm</i> mmm mmm\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    desk.write("a.srt", srt);
    for (src, thirds) in [("a.vtt", [0, 0, 1, 2]), ("a.srt", [0, 1, 2, 2])] {
        desk.script(&with(
            small(4.0, json!([])),
            json!({ "captions": { "src": src, "style": "highlight", "fontSize": 30, "highlightColor": "#ff0" } }),
        ));
        assert_eq!(
            [1.0, 2.0, 3.1, 3.4].map(|time| extent(&desk.still(time), is_yellow).unwrap()[0] * 3 / 300),
            thirds,
            "{src}"
        );
        assert!([0.4, 3.5].iter().all(|time| extent(&desk.still(*time), is_lit).is_none()));
    }
}

#[test]
fn every_style_keeps_to_two_rows_and_clear_of_the_apps_buttons() {
    let desk = Desk::new();
    let mut looks = Vec::new();
    for style in CaptionStyle::names() {
        desk.script(&json!({ "size": "9:16", "voice": "espeak", "captions": style, "scenes": [{ "background": "black", "say": LONG }] }));
        desk.twe("render s.json --scale 0.25 --fps 5 --quality lossless");
        let frames = desk.frames("s.mp4");
        let boxes: Vec<_> = frames
            .iter()
            .filter_map(|frame| extent(&image::DynamicImage::from(frame.clone()).into_rgba8(), is_lit))
            .collect();
        assert!(boxes.len() > frames.len() * 8 / 10);
        assert!(
            boxes
                .iter()
                .all(|[left, top, right, bottom]| *left >= 24 && *right <= 246 && *bottom <= 384 && bottom - top <= 54),
            "{style}: {boxes:?}"
        );
        assert!(!looks.contains(&frames[8]), "{style}");
        looks.push(frames[8].clone());
    }
}

#[test]
fn speakers_have_their_colours_and_their_names() {
    let desk = Desk::new();
    let say: Value =
        json!([{ "who": "ada", "text": "Is it ready yet?" }, { "who": "bo", "text": "It costs $5 <now>." }]);
    let cast = json!({ "ada": { "name": "Ada", "color": "#ff0" }, "bo": { "color": "#0ff" } });
    desk.script(&json!({ "size": [640, 360], "voice": "espeak", "captions": "plain", "cast": cast, "scenes": [{ "background": "black", "say": say }] }));
    let second = desk.twe("check s.json")["scenes"][0]["words"][5]["start"].as_f64().unwrap();
    assert!(extent(&desk.still(0.6), is_yellow).is_some() && extent(&desk.still(second), is_yellow).is_none());
    assert!(extent(&desk.still(second), |[r, g, b, _]| r < 80 && g > 200 && b > 200).is_some());
    desk.twe("render s.json -o s.wav --subtitles s.vtt");
    let vtt = String::from_utf8(desk.read("s.vtt")).unwrap();
    assert!(vtt.contains("<v Ada>Is <00:00:00.") && vtt.contains("<v bo>It") && vtt.contains("&lt;now&gt;."), "{vtt}");
}

#[test]
fn subtitles_hold_all_the_words_in_short_lines_that_ffmpeg_reads() {
    let desk = Desk::new();
    desk.script(&json!({ "voice": "espeak", "captions": false, "scenes": [{ "duration": 2 }, { "say": LONG }] }))
        .twe("render s.json -o s.wav --subtitles s.srt");
    let srt = String::from_utf8(desk.ffmpeg("-i s.srt -f srt -")).unwrap();
    let lines: Vec<_> = srt.lines().filter(|line| line.contains(char::is_alphabetic)).collect();
    assert_eq!(lines.join(" "), LONG);
    assert!(lines.iter().all(|line| line.len() <= 44) && srt.starts_with("1\n00:00:02,2"), "{srt}");
}
