//! Layout and findings that decide whether an explainer looks right.

use serde_json::{Value, json};

use crate::{
    desk::{Desk, small},
    things::*,
};

fn card(id: &str, words: &str) -> Value {
    json!({ "type": "card", "id": id, "layers": [{ "type": "text", "text": words }] })
}

#[test]
fn the_demo_moves_in_every_frame_and_no_starter_opens_blank() {
    for starter in twe_starters::STARTERS {
        let desk = Desk::with_voices();
        starter.files.iter().for_each(|(name, bytes)| desk.write(name, bytes));
        let timeline = desk.timeline(starter.files[0].0, &Default::default());
        let first = timeline.at(0);
        assert!(
            first.root.leaves().iter().any(|leaf| leaf.opacity > 0.9 && leaf.art.has_ink())
                || starter.name == "slideshow",
            "{}",
            starter.name
        );
        if starter.name == "explainer" {
            let digests: Vec<_> = timeline.frames.clone().map(|frame| timeline.at(frame).digest()).collect();
            assert!(digests.windows(2).all(|pair| pair[0] != pair[1]));
        }
    }
}

#[test]
fn one_wide_row_does_not_shrink_the_rest() {
    let height = |icons: usize| {
        let row = json!({ "type": "row", "layers": vec![json!({ "type": "icon", "name": "⛵", "size": 200 }); icons] });
        let layers = json!([card("a", "Lisbon"), card("b", "Goa"), { "type": "arrow", "from": "a", "to": "b", "text": "east" }, row]);
        text(&load(&Desk::new(), &json!({ "size": "9:16", "scenes": [scene(layers, json!({}))] })), "Lisbon", 3.0)
            .area
            .height()
    };
    // Alone they grow to 1.5 times the theme's size, and beside the row they keep that size.
    assert!(height(7) > height(1) / 1.5 * 0.98);
}

#[test]
fn an_arrow_goes_straight_through_an_invisible_spacer() {
    let spacer = json!({ "type": "rect", "width": 300, "height": 120, "opacity": 0 });
    let timeline = acted(
        json!([card("a", "Here"), spacer, card("b", "There"), { "type": "arrow", "id": "way", "from": "a", "to": "b" }]),
        json!([]),
    );
    assert!(area(&timeline, "way", 3.0).width() < 30.0);
}

#[test]
fn a_card_is_as_wide_as_its_short_line() {
    let row =
        json!({ "type": "row", "layers": [{ "type": "icon", "name": "star" }, { "type": "text", "text": "Done" }] });
    assert!(area(&acted(json!([{ "type": "card", "id": "a", "layers": [row] }]), json!([])), "a", 3.0).width() < 700.0);
}

#[test]
fn dimming_on_purpose_is_no_fault_and_faint_text_still_is() {
    let dimmed = json!({ "type": "text", "text": "Gone", "animate": { "opacity": [{ "time": 1.5, "value": 1 }, { "time": 2, "value": 0.15 }] } });
    assert_eq!(Desk::new().findings(&small(5.0, json!([dimmed]))), [""; 0]);
    assert_mentions(
        &only_report(&small(5.0, json!([{ "type": "text", "text": "Faint", "color": "#222" }]))),
        &["low-contrast"],
    );
}

#[test]
fn captions_on_text_are_found_under_a_zoom_and_a_head_hides_text() {
    let note =
        json!({ "type": "text", "text": "A footnote that matters a lot", "x": "50%", "y": 735, "anchor": "center" });
    let zoomed = json!({ "say": "These words lie on the note for a good while.", "layers": [note], "camera": [{ "time": 0, "zoom": 2 }, { "time": 1, "zoom": 2 }] });
    assert_mentions(&only_report(&json!({ "voice": "espeak", "scenes": [zoomed] })), &["under-captions"]);
    let behind = crate::desk::with(card("a", "Sales"), json!({ "x": "50%", "y": 330, "anchor": "center" }));
    let scene = json!({ "duration": 3, "stage": "ada", "camera": "wide", "layers": [behind] });
    assert_mentions(
        &only_report(&json!({ "cast": { "ada": "woman" }, "scenes": [scene] })),
        &["covered", "hidden by `ada`"],
    );
}

#[test]
fn a_stretch_in_which_only_the_captions_change_is_found() {
    let say = "This sentence goes on and on, while the picture does nothing at all to help it, for far longer than anyone would care to watch.";
    let script = |idle: Value| json!({ "voice": "espeak", "scenes": [{ "say": say, "layers": [{ "type": "icon", "name": "star", "idle": idle }] }] });
    assert_mentions(&only_report(&script(Value::Null)), &["only-captions"]);
    assert_eq!(Desk::new().findings(&script("spin".into())), [""; 0]);
}

#[test]
fn the_parts_of_a_panning_picture_may_stay_outside_its_window() {
    let tiles: Vec<_> =
        (0..30).map(|index| json!({ "type": "rect", "x": index * 100, "y": 0, "width": 90, "height": 90 })).collect();
    let strip = json!({ "type": "group", "x": 0, "y": 0, "width": 3000, "height": 90, "layers": tiles, "animate": { "x": [0, -300] } });
    let window =
        json!({ "type": "group", "x": 10, "y": 10, "width": 300, "height": 90, "clip": true, "layers": [strip] });
    assert_eq!(Desk::new().findings(&small(3.0, json!([window]))), [""; 0]);
}

#[test]
fn a_findings_frame_is_never_in_a_transition() {
    let timeline =
        load(&Desk::new(), &json!({ "scenes": [{ "duration": 1 }, { "duration": 2, "transition": "push" }] }));
    assert_eq!([10, 30, 40, 60].map(|frame| timeline.clear_of_transition(frame)), [10, 51, 51, 60]);
}

#[test]
fn the_dark_backdrop_has_no_bands() {
    let timeline = load(&Desk::new(), &json!({ "scenes": [{ "duration": 1 }] }));
    let picture = twe_paint::Backend::Cpu.painter().still(timeline.at(0)).unwrap();
    // The means of blocks, along a line that no decoration crosses. In bands they would stand still and then step.
    let mean = |left: u32| {
        (0..64).map(|index| f64::from(picture.pixel(left + index % 8, 96 + index / 8)[2])).sum::<f64>() / 64.0
    };
    let means: Vec<_> = (700..1200).step_by(8).map(mean).collect();
    assert!(means[0] - means[means.len() - 1] > 8.0);
    assert!(means.windows(2).all(|pair| (0.0..0.6).contains(&(pair[0] - pair[1]))), "{means:?}");
}

#[test]
fn figures_read_as_they_are_written() {
    let shown = |counter: Value| {
        texts(&acted(json!([crate::desk::with(json!({ "type": "counter" }), counter)]), json!([])), 5.0)[0].text.clone()
    };
    assert_eq!(shown(json!({ "to": 1, "suffix": " days" })), "1 day");
    assert_eq!(shown(json!({ "to": 2, "suffix": " days" })), "2 days");
    assert_eq!(shown(json!({ "to": "1.299,50 €" })), "1.299,50 €");
    let piped = json!({ "vars": { "total": 5 }, "scenes": [{ "duration": 3, "layers": [{ "type": "text", "text": "Pay {{total|money}}" }, { "type": "icon", "name": "star" }] }] });
    assert_mentions(&only_report(&piped), &["asks for a format"]);
}

#[test]
fn a_dash_may_be_a_list_and_a_list_as_a_value_is_explained() {
    let line = |dash: Value| {
        acted(json!([{ "type": "line", "points": [[0, 500], [1900, 500]], "stroke": { "dash": dash } }]), json!([]))
            .at(90)
            .digest()
    };
    assert!(line(json!([20, 20])) == line(json!(20)) && line(json!([20, 60])) != line(json!(20)));
    let chart = json!({ "type": "chart", "data": [{ "label": "A", "value": [1, 2] }] });
    assert_mentions(&only_report(&small(3.0, json!([chart]))), &["found a list", "its own `{label, value}`"]);
}

#[test]
fn a_heading_that_gives_way_in_a_morph_is_not_too_brief() {
    let titled = |title: &str| {
        let heading = json!({ "type": "text", "style": "heading", "text": title });
        json!({ "duration": 3, "layers": [heading, { "type": "icon", "id": "star", "name": "star", "size": 500 }] })
    };
    assert_eq!(
        Desk::new().findings(&json!({ "scenes": [titled("Four triangles, one gap"), titled("Now slide them")] })),
        [""; 0]
    );
}
