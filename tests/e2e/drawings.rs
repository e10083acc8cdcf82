//! SVG in a script: its parts, its art, its formulas, its labels and its faults.

use serde_json::{Value, json};

use crate::{
    desk::{Desk, assert_near},
    painters::match_snapshot,
    things::*,
};

fn script(layer: Value) -> Value {
    json!({ "scenes": [{ "duration": 3, "layers": [layer] }] })
}

fn lines(inner: &[&str]) -> Value {
    let svg: Vec<_> = ["<svg viewBox='0 0 160 90'>", "<circle cx='80' cy='45' r='40' fill='teal'/>"]
        .iter()
        .chain(inner)
        .chain(&["</svg>"])
        .collect();
    script(json!({ "type": "drawing", "svg": svg }))
}

#[test]
fn a_drawing_looks_as_resvg_draws_it() {
    let svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='-20 -10 320 180'><rect x='-20' y='-10' width='320' height='180' fill='#fff'/>\
        <defs><radialGradient id='g'><stop stop-color='gold'/><stop offset='1' stop-color='crimson'/></radialGradient>\
        <clipPath id='c'><circle cx='50' cy='50' r='40'/></clipPath><mask id='m'><rect width='300' height='130' fill='#888'/></mask>\
        <pattern id='p' width='10' height='10' patternUnits='userSpaceOnUse'><rect width='5' height='10' fill='navy'/></pattern>\
        <symbol id='s' viewBox='0 0 2 2'><path d='M0 0H3V1H0Z' fill='green'/></symbol></defs>\
        <g id='a' transform='rotate(10)' clip-path='url(#c)' opacity='.8'><rect id='b' width='70' height='70' fill='url(#g)'/></g>\
        <g transform='translate(110 0) scale(1.2)'><rect id='d' width='50' height='50' fill='url(#p)'/><circle cx='30' cy='100' r='25' mask='url(#m)'/></g>\
        <use id='e' href='#s' x='200' y='10' width='60' height='60'/><path d='M200 100l80 50' stroke='purple' stroke-width='8' stroke-dasharray='12 6'/>\
        <text x='0' y='150' font-family='Inter' font-weight='700' font-size='30' fill='#222'>Same</text></svg>";
    let desk = Desk::new();
    desk.write("a.svg", svg);
    let [drawn, resvg] = ["drawing", "image"].map(|kind| desk.showing(kind, "a.svg", [640, 360], 0.0));
    let far = drawn.iter().zip(resvg.iter()).filter(|(a, b)| a.abs_diff(**b) > 48).count();
    assert!(far < drawn.len() / 1000, "{far} channels differ");
}

#[test]
fn art_emoji_icons_faces_labels_and_the_theme_work_inside() {
    let art = json!({ "drop": "<svg viewBox='-50 -60 100 120'><path d='M0-60Q50 0 45 20A45 42 0 0 1-45 20Q-50 0 0-60'/></svg>" });
    let svg = "<svg viewBox='0 0 1600 900'><use id='drop' href='#drop' x='100' y='200' width='420' fill='var(--accent)'/>\
        <use id='earth' xlink:href='#🌍' x='620' y='250' width='400'/><use id='rocket' href='#rocket' x='1150' y='300' width='300'/></svg>";
    let parts = json!({ "drop": { "face": "happy", "label": "Water" }, "earth": { "glow": "secondary" }, "rocket": { "count": 4 } });
    let scene = scene(json!([{ "type": "drawing", "svg": svg, "parts": parts }]), json!({ "background": "stars" }));
    match_snapshot(&load(&Desk::new(), &json!({ "art": art, "scenes": [scene] })), 90, "drawing");
}

#[test]
fn every_backdrop_differs_in_every_theme_and_keeps_text_readable() {
    use twe_script::Keyword;
    let desk = Desk::new();
    let mut seen = Vec::new();
    for (theme, _) in twe_assets::THEMES {
        let scene = |backdrop| json!({ "duration": 1.5, "background": backdrop, "layers": [{ "type": "text", "text": "Read me" }] });
        let script =
            json!({ "theme": theme, "fps": 5, "scenes": twe_script::Backdrop::names().map(scene).collect::<Vec<_>>() });
        assert_eq!(desk.findings(&script), [""; 0], "{theme}");
        let timeline = load(&desk, &script);
        for ground in timeline.scenes.iter().map(|scene| twe_paint::ground(&timeline.at(scene.frames.start)).unwrap()) {
            assert!(!seen.contains(&ground), "{theme}");
            seen.push(ground);
        }
    }
}

#[test]
fn nested_parts_move_with_their_parents_and_formulas_know_their_copy() {
    let elements = "<g id='arm'><rect x='960' y='520' width='400' height='40'/><circle id='hand' cx='1360' cy='540' r='20'/></g><circle id='dot' r='10'/>";
    let parts = json!({ "arm": { "pivot": [960, 540], "animate": { "rotate": "t * 45" } },
        "dot": { "count": 4, "animate": { "x": "100 + 400 * i / n + {{gap}}", "y": "600 * p" } } });
    let timeline = load(
        &Desk::new(),
        &json!({ "vars": { "gap": -7 }, "scenes": [scene(json!([drawing(elements, parts)]), json!({}))] }),
    );
    assert_at(centre(&timeline, "hand", 2.0), (960.0, 940.0));
    assert_at(boxes(&timeline, 0, "dot", 3.0)[2].center(), (293.0, 300.0));
}

#[test]
fn a_part_that_only_moves_is_the_same_drawing_in_every_frame() {
    let timeline = acted(
        json!([drawing("<path id='kite' d='M300 300l200 100-200 300Z' fill='red'/>", json!({}))]),
        json!([{ "id": "kite", "moveTo": [1400, 500] }]),
    );
    let [early, late] = [0, 30].map(|frame| timeline.at(frame));
    let [early, late] = [&early, &late].map(|list| list.root.leaves().pop().unwrap());
    assert!(std::sync::Arc::ptr_eq(early.art, late.art) && early.transform != late.transform);
}

#[test]
fn a_wrong_formula_is_an_error_and_one_with_no_number_a_finding() {
    let animated = |formula: &str| {
        script(drawing(
            "<circle id='a' cx='960' cy='540' r='300' fill='red'/>",
            json!({ "a": { "animate": { "scale": formula } } }),
        ))
    };
    assert_mentions(&only_report(&animated("1 + sinn(t)")), &["bad-value", "character 5", "did you mean `sin`"]);
    assert_mentions(&only_report(&animated(&"(".repeat(100_000))), &["longer than"]);
    assert_mentions(&only_report(&animated("sqrt(1 - t)")), &["no-number", "t = 1.03"]);
    assert_near(&pixel(&load(&Desk::new(), &animated("sqrt(1 - t)")), 2.0, (960.0, 540.0)), [255, 0, 0], 1);
    let mut hostile = animated("{{size}}");
    hostile["vars"] = json!({ "size": "t * 100" });
    assert_mentions(&only_report(&hostile), &["must be a number"]);
}

#[test]
fn a_variable_in_svg_is_only_text() {
    let words = "</text><rect width='1920' height='1080' fill='red'/><text>&'";
    let mut script = script(drawing("<text x='20' y='540' font-size='50'>{{words}}</text>", json!({})));
    script["vars"] = json!({ "words": words });
    let timeline = load(&Desk::new(), &script);
    assert_near(&pixel(&timeline, 1.0, (100.0, 100.0)), [11, 16, 32], 1);
    assert!(text(&timeline, words, 1.0).is_upright);
}

#[test]
fn a_fault_in_the_svg_is_reported_at_its_line() {
    let desk = Desk::new();
    for (line, code, words) in [
        ("<rect width=5/>", "bad-value", "line 3"),
        ("<text>Tom & Jerry</text>", "bad-value", "&amp;"),
        ("<use href='#nothing-like-it'/>", "bad-value", "there is no `nothing-like-it`"),
        ("<rect width='9' height='9' fill='var(--acent)'/>", "bad-value", "--accent"),
        ("<rect width='9' height='9'><animate attributeName='x'/></rect>", "unfaithful", "`<animate>`"),
        ("<style>@keyframes a {}</style>", "unfaithful", "CSS animation"),
        ("<foreignObject/>", "unfaithful", "foreignObject"),
        ("<script>alert(1)</script>", "unfaithful", "not run"),
        ("<text x='4' y='9' font-size='1'>Tiny</text>", "too-small", "font-size"),
        ("<text x='150' y='50' font-size='12'>Far over the edge</text>", "off-canvas", "right edge"),
        ("<image href='/etc/hostname'/>", "bad-value", "refers to the file"),
        ("<use href='other.svg#a'/>", "bad-value", "never a file"),
    ] {
        let found = reports(&desk, &lines(&[line]));
        assert_eq!(found.len(), 1, "{line}: {found:#?}");
        assert_eq!(found[0]["code"], code, "{line}");
        assert_mentions(&found[0].to_string(), &[words]);
        let written = String::from_utf8(desk.read("s.json")).unwrap();
        assert!(written.lines().nth(found[0]["line"].as_u64().unwrap() as usize - 1).unwrap().contains(line), "{line}");
    }
    let overlapping =
        ["<text x='40' y='50' font-size='12'>One over</text>", "<text x='44' y='52' font-size='12'>another</text>"];
    assert_mentions(&only_report(&lines(&overlapping)), &["overlap"]);
}

#[test]
fn inline_svg_has_limits() {
    let nested = "<g>".repeat(200) + &"</g>".repeat(200);
    assert_mentions(&only_report(&lines(&[&nested])), &["nested more than"]);
    let tile = "<pattern id='p' width='9000' height='9000' patternUnits='userSpaceOnUse'><rect width='1' height='1'/></pattern><rect width='9' height='9' fill='url(#p)'/>";
    assert_mentions(&only_report(&lines(&[tile])), &["tile"]);
    let mut looping = lines(&[]);
    looping["art"] = json!({ "a": "<svg viewBox='0 0 1 1'><use href='#a'/></svg>" });
    assert_mentions(&only_report(&looping), &["uses itself"]);
    let crowds =
        drawing("<g id='a'><circle id='b' r='1'/></g>", json!({ "a": { "count": 2000 }, "b": { "count": 2000 } }));
    assert_mentions(&only_report(&script(crowds)), &["too-large"]);
}

#[test]
fn check_sees_what_leaves_what_never_shows_and_what_is_tiny() {
    let ball = "<circle id='ball' cx='400' cy='540' r='200' fill='red'/>";
    let moving = |to: Value| json!({ "scenes": [scene(json!([drawing(ball, json!({}))]), json!({ "do": [{ "id": "ball", "moveTo": to }] }))] });
    assert_mentions(&only_report(&moving(json!([1910, 1000]))), &["off-canvas", "`ball` leaves the frame"]);
    assert_eq!(Desk::new().findings(&moving(json!("off-right"))), [""; 0]);
    assert_mentions(
        &only_report(&script(drawing("<circle id='lost' cx='4000' r='9'/>", json!({})))),
        &["never-seen", "`lost`"],
    );
    assert_mentions(
        &only_report(&script(drawing(ball, json!({ "bell": { "idle": "spin" } })))),
        &["unknown-name", "`ball`"],
    );
    let speck = json!({ "type": "drawing", "svg": "<svg viewBox='0 0 1600 900'><circle cx='800' cy='450' r='40' fill='red'/></svg>" });
    assert_mentions(&only_report(&script(speck)), &["tiny-picture"]);
}

#[test]
fn labels_keep_clear_follow_stay_upright_and_keep_their_size() {
    let elements: String = (0..5)
        .map(|index| format!("<circle id='c{index}' cx='{}' cy='540' r='50' fill='teal'/>", 700 + 130 * index))
        .collect();
    let parts = |side: Value| {
        (0..5)
            .map(|index| (format!("c{index}"), json!({ "label": { "text": format!("Planet {index}"), "side": side } })))
            .collect::<Value>()
    };
    let more = json!({ "do": [{ "at": 2, "id": "c0", "moveTo": [500, 300], "set": { "rotate": 90 } }], "camera": [{ "time": 5, "zoom": 1.3 }] });
    let script = json!({ "scenes": [scene(json!([drawing(&elements, parts(Value::Null))]), more)] });
    assert_eq!(Desk::new().findings(&script), [""; 0]);
    let timeline = load(&Desk::new(), &script);
    let [before, moved, zoomed] = [1.5, 3.8, 5.5].map(|time| text(&timeline, "Planet 0", time));
    assert!(moved.is_upright && moved.area.center().distance((500.0, 300.0).into()) < 220.0);
    assert!((zoomed.area.width() - before.area.width()).abs() < 0.01);

    let stacked = json!({ "scenes": [scene(json!([drawing(&elements, parts("on".into()))]), json!({}))] });
    assert!(Desk::new().findings(&stacked).iter().any(|finding| finding.starts_with("overlap")));
}

#[test]
fn art_and_emoji_can_be_characters_whose_faces_act() {
    let script = |mood: &str| {
        json!({ "voice": "espeak", "art": { "blob": "<svg viewBox='0 0 100 100'><circle cx='50' cy='50' r='50' fill='#ff00ff'/></svg>" },
            "cast": { "a": "blob", "b": "🍋" },
            "scenes": [{ "camera": "wide", "say": [{ "who": "a", "text": "Hello there, lemon.", "mood": mood }, { "who": "b", "text": "Hello." }] }] })
    };
    assert_eq!(Desk::new().findings(&script("happy")), [""; 0]);
    let [happy, angry] = ["happy", "angry"].map(|mood| load(&Desk::new(), &script(mood)));
    let body = area(&happy, "a", 1.0);
    assert_eq!(pixel(&happy, 1.0, (body.x0 + body.width() * 0.1, body.center().y))[..3], [255, 0, 255]);
    assert!(happy.at(30).digest() != angry.at(30).digest());
    let unknown = json!({ "cast": { "a": ":lemmon:" }, "scenes": [{ "duration": 2, "stage": "a" }] });
    assert_mentions(&only_report(&unknown), &[":lemon:"]);
}

#[test]
fn the_side_away_from_the_light_is_dark_wherever_a_thing_goes() {
    let shapes = "<circle id='lamp' cx='960' cy='540' r='40' fill='yellow'/><circle id='ball' cx='400' cy='540' r='150' fill='white'/>";
    let lit = |by: &str| json!([drawing(shapes, json!({ "ball": { "litBy": by } }))]);
    let timeline = acted(lit("lamp"), json!([{ "at": 1, "id": "ball", "moveTo": [1500, 540] }]));
    let sides = |time: f64| {
        let ball = area(&timeline, "ball", time);
        [0.2, 0.8].map(|share| pixel(&timeline, time, (ball.x0 + ball.width() * share, ball.center().y))[0])
    };
    assert!(matches!([sides(0.8), sides(3.0)], [[..110, 255], [255, ..110]]), "{:?}", [sides(0.8), sides(3.0)]);
    assert_mentions(&only_report(&json!({ "scenes": [scene(lit("lamb"), json!({}))] })), &["`lamp`"]);
}

#[test]
fn a_drawing_shows_the_cast_in_any_mood_and_gesture() {
    let script = |name: &str| {
        let person = format!("<use id='who' href='#{name}' x='600' y='100' width='800'/>");
        json!({ "cast": { "mia": "kid" }, "scenes": [scene(json!([drawing(&person, json!({}))]), json!({}))] })
    };
    let [plain, sad, waving] =
        ["mia", "mia:sad", "mia:wave:sad"].map(|name| load(&Desk::new(), &script(name)).at(30).digest());
    assert!(plain != sad && sad != waving);
    assert_mentions(&only_report(&script("mia:glum:ish")), &["#id:mood:gesture"]);
}

#[test]
fn an_open_drawing_starts_close_and_draws_back_for_what_comes_later() {
    let svg = "<svg viewBox='0 0 1600 900'><rect id='a' x='50' y='50' width='200' height='200'/><rect id='b' x='1350' y='650' width='200' height='200'/></svg>";
    let layers = json!([{ "type": "drawing", "svg": svg, "parts": { "b": { "start": 4 } } }]);
    let staged = |more| load(&Desk::new(), &json!({ "scenes": [scene(layers.clone(), more)] }));
    let free = staged(json!({}));
    assert!(centre(&free, "a", 1.0).distance((960.0, 540.0).into()) < 80.0);
    assert!(area(&free, "a", 1.0).width() > area(&free, "a", 5.0).width() * 2.0);
    assert!(free.canvas().to_rect().contains_rect(area(&free, "b", 4.6)));
    let held = staged(json!({ "camera": "wide" }));
    assert_eq!(area(&held, "a", 1.0), area(&free, "a", 5.0));
}

#[test]
fn the_label_of_a_figure_made_of_strokes_stands_clear_of_it() {
    let fork = "<path id='y' d='M960 750V550M810 350Q960 750 1110 350' fill='none' stroke='gold' stroke-width='40'/>";
    let timeline =
        acted(json!([drawing(fork, json!({ "y": { "label": { "text": "Fork", "side": "above" } } }))]), json!([]));
    assert!(text(&timeline, "Fork", 3.0).area.y1 < area(&timeline, "y", 3.0).y0);
}

#[test]
fn a_drawing_and_its_labels_are_there_in_the_first_frame_and_a_label_is_not_pushed_onto_its_thing() {
    let svg = "<svg viewBox='0 0 1600 900'><rect id='a' x='600' y='0' width='400' height='900' fill='#f0f'/></svg>";
    let heading = json!({ "type": "text", "style": "heading", "text": "A tower" });
    let picture =
        json!({ "type": "drawing", "svg": svg, "parts": { "a": { "label": { "text": "Tall", "side": "below" } } } });
    let timeline = acted(json!([heading, picture]), json!([]));
    assert_eq!(pixel(&timeline, 0.0, (960.0, 600.0)), [255, 0, 255, 255]);
    assert!(!text(&timeline, "Tall", 0.0).area.overlaps(area(&timeline, "a", 0.0)));
}

#[test]
fn a_ground_that_runs_out_of_the_view_box_does_not_pull_the_view_after_it() {
    let svg = "<svg viewBox='0 0 1600 900'><circle cx='1300' cy='1900' r='1200'/><rect id='a' x='50' y='50' width='300' height='200'/></svg>";
    let timeline = acted(json!([{ "type": "drawing", "svg": svg }]), json!([]));
    assert!([0.0, 3.0, 5.9].iter().all(|time| timeline.canvas().to_rect().contains_rect(area(&timeline, "a", *time))));
}
