//! Each verb, on each kind of thing.

use serde_json::{Value, json};

use crate::{
    desk::{Desk, assert_near, with},
    painters::match_snapshot,
    things::*,
};

const SHAPES: &str = "<circle id='ball' cx='400' cy='540' r='120' fill='#fbbf24'/>\
    <rect id='box' x='1280' y='400' width='280' height='280' rx='30' fill='#5cc8ff'/>\
    <path id='road' d='M400 540C700 100 1000 1000 1500 900' fill='none' stroke='#556' stroke-width='10'/>\
    <text id='word' x='960' y='200' text-anchor='middle' font-size='110'>Before</text>";

fn shapes(event: Value) -> twe_scene::Timeline {
    acted(json!([drawing(SHAPES, json!({}))]), json!([with(json!({ "at": 1, "id": "ball" }), event)]))
}

#[test]
fn both_painters_match_a_snapshot_of_each_verb_in_mid_motion() {
    let marks = ["circle", "underline", "highlight", "cross", "tick", "point", "spotlight"];
    let plays = ["pulse", "shake", "bounce", "flash", "pop", "confetti", "ripple"];
    let mut verbs = vec![
        ("move".to_owned(), json!({ "moveTo": "box", "side": "above", "trail": true })),
        ("follow".into(), json!({ "id": "word", "follow": "road", "turn": true })),
        ("orbit".into(), json!({ "id": "box", "orbit": "ball", "radius": 340, "trail": true })),
        (
            "set".into(),
            json!({ "id": "box", "set": { "scale": 1.6, "rotate": 40, "fill": "#fb7185", "face": "shocked" } }),
        ),
        ("set-text".into(), json!({ "id": "word", "set": { "text": "After", "color": "#34d399" } })),
        ("set-d".into(), json!({ "id": "road", "set": { "d": "M200 900L1000 300L1700 900" } })),
        ("become".into(), json!({ "become": "box" })),
        ("send".into(), json!({ "send": "💌", "to": "box" })),
        ("swap".into(), json!({ "swap": "box" })),
    ];
    verbs.extend(marks.map(|mark| (format!("mark-{mark}"), json!({ "mark": mark }))));
    verbs.extend(plays.map(|play| (format!("play-{play}"), json!({ "play": play }))));
    for (name, verb) in verbs {
        let timeline = shapes(with(verb, json!({ "duration": 1 })));
        let digests = [15, 42, 150].map(|frame| timeline.at(frame).digest());
        assert!(digests[1] != digests[0] && digests[1] != digests[2], "{name} is not in motion");
        match_snapshot(&timeline, 42, &format!("verb-{name}"));
    }
}

#[test]
fn a_verb_starts_where_the_last_left_off_and_nothing_jumps() {
    let events = json!([
        { "at": 0.5, "id": "ball", "moveTo": [1000, 800] },
        { "at": 1.0, "id": "ball", "moveTo": "box", "side": "left" },
        { "at": 2.5, "id": "ball", "orbit": "box", "laps": 0.5, "duration": 1 },
        { "at": 3.2, "id": "ball", "follow": "road", "duration": 2 },
    ]);
    let timeline = acted(json!([drawing(SHAPES, json!({}))]), events);
    assert_at(centre(&timeline, "ball", 2.4), (1280.0 - 24.0 - 120.0, 540.0));
    assert_at(centre(&timeline, "ball", 5.9), (1500.0, 900.0));
    let step = |tick: u32| {
        centre(&timeline, "ball", f64::from(tick) / 600.0).distance(centre(
            &timeline,
            "ball",
            f64::from(tick + 1) / 600.0,
        ))
    };
    assert!((0..3500).all(|tick| step(tick) < 9.0));
}

#[test]
fn a_move_draws_back_travels_on_an_arc_and_overshoots() {
    let timeline = shapes(json!({ "moveTo": "box", "duration": 1 }));
    assert!(centre(&timeline, "ball", 1.1).x < 390.0);
    assert!(centre(&timeline, "ball", 1.45).y < 440.0);
    assert!(centre(&timeline, "ball", 1.82).x > 1440.0);
    assert_at(centre(&timeline, "ball", 2.0), (1420.0, 540.0));
}

#[test]
fn a_thing_meets_a_target_that_moves_and_circles_one_that_circles() {
    let events = json!([{ "at": 1, "id": "ball", "moveTo": "box" }, { "at": 1.2, "id": "box", "moveTo": [900, 300], "duration": 0.5 }]);
    assert_at(centre(&acted(json!([drawing(SHAPES, json!({}))]), events), "ball", 3.0), (900.0, 300.0));
    let events = json!([{ "at": 0, "id": "box", "orbit": "word", "radius": 300 }, { "at": 0, "id": "ball", "orbit": "box", "radius": 200 }]);
    let timeline = acted(json!([drawing(SHAPES, json!({}))]), events);
    for time in [1.0, 3.3, 5.9] {
        assert!((centre(&timeline, "ball", time).distance(centre(&timeline, "box", time)) - 200.0).abs() < 0.5);
    }
}

#[test]
fn every_verb_works_on_every_kind_of_thing() {
    let layers = json!([
        { "type": "row", "layers": [
            { "type": "chart", "id": "sales", "data": { "Jan": 3, "Feb": 5 } },
            { "type": "list", "id": "steps", "items": ["Wash", "Dry"] },
            { "type": "drawing", "svg": "<svg viewBox='0 0 100 100'><circle id='dot' cx='50' cy='50' r='40' fill='red'/></svg>" } ] },
        { "type": "row", "layers": [{ "type": "icon", "id": "cat", "name": "🐱" }, { "type": "text", "id": "title", "text": "Hello" }] },
        { "type": "ellipse", "id": "goal", "x": 1500, "y": 40, "width": 90, "height": 90 },
    ]);
    let verbs = [
        json!({ "moveTo": "goal" }),
        json!({ "follow": "goal" }),
        json!({ "orbit": "goal" }),
        json!({ "swap": "goal" }),
        json!({ "become": "goal" }),
        json!({ "send": "hi", "to": "goal" }),
        json!({ "mark": "circle" }),
        json!({ "play": "bounce" }),
        json!({ "set": { "fill": "lime" } }),
        json!({ "set": { "scale": 2 } }),
        json!({ "set": { "face": "happy" } }),
        json!({ "set": { "label": "Look" } }),
        json!({ "exit": "fade" }),
    ];
    let desk = Desk::new();
    let script = |events: Value| json!({ "cast": { "ada": "woman" }, "scenes": [scene(layers.clone(), json!({ "stage": "ada", "do": events }))] });
    let untouched = load(&desk, &script(json!([]))).at(102).digest();
    for id in ["sales.Jan", "steps[1]", "dot", "cat", "title", "ada"] {
        for verb in &verbs {
            let timeline = load(&desk, &script(json!([with(json!({ "at": 3, "id": id }), verb.clone())])));
            assert!(timeline.at(102).digest() != untouched, "{verb} does nothing to {id}");
        }
    }
}

#[test]
fn set_changes_words_values_and_only_the_main_colour() {
    let cell = "<g id='cell'><circle cx='960' cy='540' r='300' fill='#00f'/><circle cx='960' cy='540' r='60' fill='#fff'/></g>";
    let timeline =
        acted(json!([drawing(cell, json!({}))]), json!([{ "at": 1, "id": "cell", "set": { "fill": "#f00" } }]));
    assert_near(&pixel(&timeline, 3.0, (1160.0, 540.0)), [255, 0, 0], 1);
    assert_near(&pixel(&timeline, 3.0, (960.0, 540.0)), [255, 255, 255], 1);

    let layers = json!([{ "type": "text", "id": "note", "text": "Short" }, { "type": "counter", "to": 5 }, { "type": "chart", "data": { "A": 2, "B": 4 } }]);
    let events = json!([
        { "at": 3, "id": "note", "set": { "text": "A good deal longer" } },
        { "at": 3, "id": "counter", "set": { "value": 1200 } },
        { "at": 3, "id": "A", "set": { "value": 16 } },
    ]);
    let timeline = acted(layers, events);
    assert!(text(&timeline, "A good deal longer", 5.0).area.height() < 60.0);
    assert!(text(&timeline, "1,200", 5.0).is_upright);
    assert!((area(&timeline, "A", 5.0).height() / area(&timeline, "B", 5.0).height() - 4.0).abs() < 0.01);
    assert!(area(&timeline, "chart", 5.0).contains_rect(area(&timeline, "A", 5.0)));
}

#[test]
fn copies_stand_apart_gather_round_a_thing_and_are_named_by_index() {
    let elements = "<circle id='germ' cx='1400' cy='540' r='150'/><circle id='dish' cx='500' cy='540' r='400'/><circle id='cell' cx='0' cy='0' r='30'/>";
    let layers = json!([drawing(elements, json!({ "cell": { "count": 12, "arrange": "scatter", "within": "dish" } }))]);
    let timeline = acted(
        layers,
        json!([{ "at": 1, "id": "cell", "moveTo": "germ" }, { "at": 4, "id": "cell[3]", "moveTo": [100, 100] }]),
    );
    for time in [0.0, 3.5] {
        let cells = boxes(&timeline, 0, "cell", time);
        let is_apart = |(index, cell): (usize, &kurbo::Rect)| {
            cells[..index].iter().all(|other| other.center().distance(cell.center()) > 60.0)
        };
        assert!(cells.len() == 12 && cells.iter().enumerate().all(is_apart));
    }
    assert!(boxes(&timeline, 0, "cell", 0.0).iter().all(|cell| cell.center().distance((500.0, 540.0).into()) < 371.0));
    assert!(
        boxes(&timeline, 0, "cell", 3.5)
            .iter()
            .all(|cell| (150.0..190.0).contains(&cell.center().distance((1400.0, 540.0).into())))
    );
    assert_at(boxes(&timeline, 0, "cell", 5.9)[3].center(), (100.0, 100.0));
}

#[test]
fn an_entry_that_would_do_nothing_is_named() {
    let report = |event: Value| {
        only_report(&json!({ "scenes": [scene(json!([drawing(SHAPES, json!({}))]), json!({ "do": [event] }))] }))
    };
    assert_mentions(&report(json!({ "id": "bal", "play": "pulse" })), &["unknown-name", "did you mean `ball`"]);
    assert_mentions(&report(json!({ "id": "ball" })), &["no verb"]);
    assert_mentions(&report(json!({ "id": "ball", "mark": "tick", "to": "box" })), &["`to` goes with `send`"]);
    assert_mentions(&report(json!({ "id": "ball", "moveTo": "ball" })), &["is this thing"]);
    assert_mentions(&report(json!({ "id": "ball", "set": { "value": 3 } })), &["has no `value`"]);
    assert_mentions(&report(json!({ "at": 9, "id": "ball", "play": "pulse" })), &["never-seen"]);
}

#[test]
fn a_contact_sheet_has_a_frame_for_the_result_of_each_action() {
    let events = json!([{ "at": 0.2, "id": "ball", "moveTo": "box" }, { "at": 2, "id": "box", "mark": "cross" }, { "at": 4, "id": "ball", "send": "x", "to": "word" }]);
    let timeline = acted(json!([drawing(SHAPES, json!({}))]), events);
    let told: Vec<_> =
        timeline.telling_frames(&timeline.scenes[0], 3).into_iter().filter(|told| !told.actions.is_empty()).collect();
    assert_eq!(
        told.iter().map(|told| told.actions.join("")).collect::<Vec<_>>(),
        ["ball moveTo box", "box mark cross", "ball send x"]
    );
    assert_at(centre(&timeline, "ball", timeline.fps.time(told[0].frame)), (1420.0, 540.0));
    assert!((4.3..4.9).contains(&timeline.fps.time(told[2].frame)));
}
