//! Scripts other than Latin, and emoji: shaping, order and line breaks, also while text is typed or highlighted.

use serde_json::json;
use twe_text::{Align, Block, Family, Fonts, Style};

use crate::desk::{Desk, extent, is_lit, small, with};

const FAMILY: &str = "👨‍👩‍👧";

fn set(text: &str, width: f64) -> Block {
    let style = Style { family: Family::sans(), weight: 400.0, line_height: 1.2, letter_spacing: 0.0 };
    Fonts::default().shape(text, &[], &style).unwrap().set(40.0, width, Align::Left, false)
}

fn parts(text: &str, ranges: Vec<std::ops::Range<usize>>) -> Vec<&str> {
    ranges.into_iter().map(|range| text[range].trim()).collect()
}

#[test]
fn letters_join_and_emoji_combine() {
    let width = |text: &str| set(text, 2000.0).ink().width();
    assert!(width("ببب") < width("ب\u{200c}ب\u{200c}ب") * 0.7, "Arabic");
    assert!(width("क्ष") < width("क्\u{200c}ष") * 0.7, "a Devanagari conjunct");
    [FAMILY, "👍🏽", "🇧🇷"].iter().for_each(|emoji| assert!(width(emoji) < width("👨") * 1.5, "{emoji}"));
}

#[test]
fn mixed_directions_stand_in_their_order() {
    for (text, from_the_left) in [("one אחת שתיים 12 two", [0, 3, 2, 1, 4]), ("مرحبا big world ٣٤ بك", [4, 3, 1, 2, 0])]
    {
        let block = set(text, 2000.0);
        let left = |word: &str| block.area(&text.find(word).map(|at| at..at + word.len()).unwrap()).unwrap().x0;
        let words: Vec<_> = text.split(' ').collect();
        assert!(from_the_left.map(|index| left(words[index])).is_sorted(), "{text}");
    }
}

#[test]
fn lines_break_where_the_language_allows() {
    let thai = ["ประเทศ", "ไทย", "มี", "อาหาร", "อร่อย", "มาก"];
    let japanese = "今日は、晴れです。「はい」と言った。";
    for width in (200..300).step_by(20).map(f64::from) {
        let (text, ends) = (thai.concat(), (0..=6).map(|count| thai[..count].concat().len()).collect::<Vec<_>>());
        let lines = set(&text, width).lines();
        assert!(lines.len() > 1 && lines.iter().all(|line| ends.contains(&line.end)), "{:?}", parts(&text, lines));
        let lines = parts(japanese, set(japanese, width).lines());
        assert!(
            lines.len() > 1 && lines.iter().all(|line| !line.starts_with(['、', '。', '」']) && !line.ends_with('「')),
            "{lines:?}"
        );
    }
}

#[test]
fn typing_never_splits_what_reads_as_one_character() {
    for letters in [&["a", FAMILY, "👍🏽", "🇧🇷", "e\u{301}"][..], &["कि", "ता", "ब"], &["ที่", "นี่"], &["שָׁ", "ל"]]
    {
        let text = letters.concat();
        assert_eq!(parts(&text, set(&text, 2000.0).letters()), letters);
    }
}

#[test]
fn right_to_left_text_is_typed_from_the_right_in_its_final_shapes() {
    let desk = Desk::new();
    let enter = json!({ "type": "typewriter", "duration": 1 });
    desk.script(&small(
        2.0,
        json!([{ "type": "text", "text": "مرحبا بالعالم", "fontSize": 50, "x": 10, "y": 40, "enter": enter }]),
    ));
    let (half, whole) = (desk.still(0.35), desk.still(1.5));
    let ([left, _, right, _], [end, _, start, _]) = (extent(&half, is_lit).unwrap(), extent(&whole, is_lit).unwrap());
    assert!(right == start && left > end + 60);
    assert!(half.pixels().zip(whole.pixels()).all(|(half, whole)| !is_lit(half.0) || is_lit(whole.0)));
}

#[test]
fn the_highlight_moves_word_by_word_in_reading_order() {
    let desk = Desk::new();
    let captions = json!({ "src": "a.vtt", "style": "highlight", "fontSize": 30, "highlightColor": "#f00" });
    desk.script(&with(small(3.0, json!([])), json!({ "captions": captions })));
    for ([first, second], goes_right) in [
        (["مرحبا ", "بالعالم"], false),
        (["שלום ", "עולם"], false),
        (["नमस्ते ", "दुनिया"], true),
        (["你好", "世界"], true),
    ] {
        desk.write("a.vtt", format!("WEBVTT\n\n00:00.000 --> 00:03.000\n{first}<00:01.500>{second}\n"));
        let [early, late] = [1.0, 2.5].map(|time| extent(&desk.still(time), |[r, g, ..]| r > 200 && g < 60).unwrap());
        let [left, right] = if goes_right { [early, late] } else { [late, early] };
        assert!(left[2] <= right[0] + 4, "{first}: {early:?} then {late:?}");
    }
}
