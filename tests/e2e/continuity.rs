//! What carries on: morphs, `keep`, room in the flow, arrows and the camera.

use serde_json::{Value, json};

use crate::{
    desk::{Desk, assert_near, extent},
    painters::match_snapshot,
    things::*,
};

fn two_scenes(first: Value, second: Value, more: Value) -> Value {
    json!({ "scenes": [{ "duration": 3, "layers": first }, crate::desk::with(json!({ "duration": 3, "layers": second }), more)] })
}

fn heading(text: &str) -> Value {
    json!({ "type": "text", "style": "heading", "text": text })
}

#[test]
fn both_painters_match_a_snapshot_of_each_morph_halfway() {
    let code = |text: &str| json!([{ "type": "code", "language": "js", "text": text }]);
    let cases = [
        (
            "shapes",
            json!([drawing(
                "<circle id='a' cx='400' cy='540' r='200' fill='#fbbf24'/><rect id='b' x='1300' y='200' width='300' height='80' fill='#fff'/>",
                json!({})
            )]),
            json!([drawing(
                "<path id='a' d='M1100 900L1400 400L1700 900Z' fill='#f43f5e'/><rect id='b' x='300' y='200' width='300' height='80' fill='#fff' transform='rotate(70 450 240)'/>",
                json!({})
            )]),
        ),
        (
            "words",
            json!([{ "type": "text", "id": "t", "style": "title", "text": "Time is money" }]),
            json!([{ "type": "text", "id": "t", "style": "title", "text": "Money cannot buy time" }]),
        ),
        ("code", code("let a = 1;\nsend(a);"), code("let a = 1;\nif (ready) {\n  send(a);\n}")),
        (
            "bars",
            json!([{ "type": "chart", "data": { "A": 1, "B": 4, "C": 2 } }]),
            json!([{ "type": "chart", "data": { "B": 2, "C": 6 } }]),
        ),
    ];
    for (name, first, second) in cases {
        let timeline = load(&Desk::new(), &two_scenes(first, second, json!({ "transition": "morph" })));
        match_snapshot(&timeline, 102, &format!("morph-{name}"));
    }
}

#[test]
fn scenes_that_share_an_id_morph_and_the_shared_thing_glides() {
    let ball = |x: u32, r: u32| {
        json!([drawing(&format!("<circle id='ball' cx='{x}' cy='540' r='{r}' fill='#f00'/>"), json!({}))])
    };
    let timeline = load(&Desk::new(), &two_scenes(ball(300, 80), ball(1500, 240), json!({})));
    let red = |frame: u64| {
        let picture =
            twe_paint::Backend::Cpu.painter().still(timeline.at(frame).resized(480, 270)).unwrap().into_straight();
        extent(&picture, |[r, g, ..]| r > 250 && g < 5).unwrap()
    };
    let seen: Vec<_> = (89..119).map(red).collect();
    assert!(
        seen.windows(2).all(|pair| (0..26).contains(&(pair[1][0] - pair[0][0])) && pair[1][2] - pair[1][0] < 124),
        "{seen:?}"
    );
    assert_eq!(seen[29], red(150));

    let other = json!([drawing("<circle id='moon' cx='9' cy='9' r='9'/>", json!({}))]);
    assert!(!load(&Desk::new(), &two_scenes(ball(300, 80), other, json!({}))).is_in_transition(91));
}

#[test]
fn a_word_that_stays_is_never_faint_in_a_morph() {
    let title = |text: &str| json!([{ "type": "text", "id": "t", "style": "title", "text": text }]);
    let timeline = load(&Desk::new(), &two_scenes(title("alpha"), title("many more words before alpha"), json!({})));
    let solid =
        |time: f64| texts(&timeline, time).into_iter().rfind(|shown| shown.opacity > 0.99).unwrap().area.center().x;
    assert!(solid(3.1) < solid(3.3) && solid(3.3) < solid(3.45));
}

#[test]
fn kept_things_carry_on_as_they_ended() {
    let system = drawing(
        "<circle id='sun' cx='960' cy='540' r='100' fill='#00f'/><circle id='earth' cx='1260' cy='540' r='40' fill='#0f0'/>",
        json!({}),
    );
    let events = json!([{ "at": 0, "id": "earth", "orbit": "sun" }, { "at": 1, "id": "sun", "set": { "fill": "#f00", "scale": 1.5 } }]);
    let whole = load(&Desk::new(), &json!({ "scenes": [scene(json!([system]), json!({ "do": events }))] }));
    let mut script = two_scenes(json!([system]), json!([drawing("", json!({}))]), json!({ "keep": ["sun", "earth"] }));
    script["scenes"][0]["do"] = events;
    let timeline = load(&Desk::new(), &script);
    assert_at(boxes(&timeline, 1, "earth", 2.0)[0].center(), centre(&whole, "earth", 5.0));
    assert_near(&pixel(&timeline, 5.0, (960.0 + 140.0, 540.0)), [255, 0, 0], 1);

    script["scenes"][1] = json!({ "duration": 3, "keep": "sun", "layers": [{ "type": "text", "style": "title", "text": "The Sun" }], "do": [{ "id": "sun", "set": { "scale": 3 } }] });
    let timeline = load(&Desk::new(), &script);
    assert!(boxes(&timeline, 1, "sun", 2.9)[0].y1 < text(&timeline, "The Sun", 5.9).area.y0);

    script["scenes"][1]["keep"] = json!(["sun", "erth"]);
    assert_mentions(&only_report(&script), &["the scene before", "`earth`"]);
}

#[test]
fn a_flowing_layer_takes_its_room_as_it_enters() {
    let card = |id: &str, start: u32| json!({ "type": "card", "id": id, "start": start, "layers": [{ "type": "text", "text": id }] });
    let timeline = acted(json!([{ "type": "row", "layers": [card("a", 0), card("b", 2), card("c", 4)] }]), json!([]));
    let middle =
        |ids: &[&str], time: f64| ids.iter().map(|id| centre(&timeline, id, time).x).sum::<f64>() / ids.len() as f64;
    for (ids, time) in [(&["a"][..], 1.0), (&["a", "b"], 3.0), (&["a", "b", "c"], 5.0)] {
        assert!((middle(ids, time) - 960.0).abs() < 2.0, "{ids:?}");
    }
    let step = |frame: u32| {
        (centre(&timeline, "a", f64::from(frame) / 30.0).x - centre(&timeline, "a", f64::from(frame + 1) / 30.0).x)
            .abs()
    };
    assert!((0..170).all(|frame| step(frame) < 40.0));
}

#[test]
fn headings_keep_one_place_and_never_stand_over_an_empty_page() {
    let script = two_scenes(
        json!([heading("Same"), { "type": "icon", "name": "star" }]),
        json!([heading("Same"), { "type": "chart", "data": [1, 2] }]),
        json!({}),
    );
    let timeline = load(&Desk::new(), &script);
    assert_eq!(text(&timeline, "Same", 2.0).area, text(&timeline, "Same", 5.0).area);
    let late = acted(json!([heading("Same"), { "type": "counter", "to": 5, "start": 3 }]), json!([]));
    assert!((text(&late, "Same", 1.5).area.center().y - 540.0).abs() < 40.0);
    assert_eq!(text(&late, "Same", 5.0).area, text(&timeline, "Same", 2.0).area);
}

#[test]
fn two_scenes_texts_never_lie_on_each_other_in_a_fade() {
    let title = |text: &str| json!([{ "type": "text", "style": "title", "text": text, "enter": "none" }]);
    for transition in ["fade", "zoom", "morph"] {
        let timeline = load(&Desk::new(), &two_scenes(title("Old"), title("New"), json!({ "transition": transition })));
        for frame in 90..120 {
            let shown = texts(&timeline, timeline.fps.time(frame));
            assert!(
                shown.iter().filter(|shown| shown.opacity > 0.02).count() <= 1,
                "{transition} at {frame}: {shown:?}"
            );
        }
    }
}

#[test]
fn arrows_and_the_camera_follow_what_moves() {
    let ends =
        drawing("<circle id='a' cx='400' cy='540' r='60'/><circle id='b' cx='1200' cy='540' r='60'/>", json!({}));
    let arrow = json!({ "type": "arrow", "from": "a", "to": "b", "color": "#f00", "stroke": 24 });
    let timeline = acted(json!([ends, arrow]), json!([{ "at": 1, "id": "b", "moveTo": [400, 100] }]));
    assert_near(&pixel(&timeline, 0.95, (800.0, 540.0)), [255, 0, 0], 1);
    assert_near(&pixel(&timeline, 4.0, (800.0, 540.0)), [11, 16, 32], 1);
    assert_near(&pixel(&timeline, 4.0, (400.0, 330.0)), [255, 0, 0], 1);

    let dot = json!({ "type": "ellipse", "id": "dot", "x": 100, "y": 100, "width": 80, "height": 80 });
    let more = json!({ "camera": [{ "follow": "dot", "zoom": 3 }], "do": [{ "at": 1, "id": "dot", "moveTo": [1700, 900], "duration": 3 }] });
    let timeline = load(&Desk::new(), &json!({ "scenes": [scene(json!([dot]), more)] }));
    for time in [0.0, 2.5, 5.0] {
        assert_at(timeline.scenes[0].stage.view(time) * centre(&timeline, "dot", time), (960.0, 540.0));
    }
}

#[test]
fn an_edit_to_one_drawing_encodes_only_its_scene_and_the_morph_out_of_it() {
    let scene = |colour: &str| json!({ "duration": 1.5, "layers": [drawing(&format!("<circle id='a' cx='900' cy='500' r='200' fill='{colour}'/>"), json!({ "a": { "idle": "float" } }))] });
    let desk = Desk::new();
    let render = |second: &str| {
        desk.script(&json!({ "size": [320, 180], "scenes": (["red", second, "blue", "gold", "teal"].map(scene)) }))
            .twe("render s.json")
    };
    render("green");
    let edited = render("white");
    assert_eq!([&edited["segments"], &edited["reusedSegments"]], [5, 3]);
}
