//! Stills, sheets, strips, drafts and watching.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::{Value, json};

use crate::desk::{Desk, assert_near, extent, is_lit, small};

fn coloured(colours: &[&str]) -> Value {
    let scene = |colour: &&str| json!({ "background": colour, "say": "A line.", "layers": [{ "type": "icon", "name": "star" }] });
    json!({ "voice": "espeak", "scenes": colours.iter().map(scene).collect::<Value>() })
}

#[test]
fn a_still_is_the_same_picture_as_in_the_video() {
    let desk = Desk::new();
    desk.script(&small(2.0, json!([{ "type": "text", "text": "Moving", "fontSize": 60, "color": "white", "x": 0, "y": 50, "animate": { "x": [0, 120] } }])));
    desk.twe("render s.json --quality lossless");
    desk.twe("preview s.json --at 0.5,1.234 -o a.png");
    let frames = desk.frames("s.mp4");
    for (name, frame) in [("a-1.png", 15), ("a-2.png", 37)] {
        desk.picture(name)
            .pixels()
            .zip(frames[frame].pixels())
            .for_each(|(still, video)| assert_near(&still.0, video.0, 2));
    }
    desk.twe("preview s.json --at 0.5 --scale 2 -o big.png");
    let (plain, big) =
        (extent(&desk.picture("a-1.png"), is_lit).unwrap(), extent(&desk.picture("big.png"), is_lit).unwrap());
    assert!(plain.iter().zip(big).all(|(plain, big)| (plain * 2).abs_diff(big) <= 2));
}

#[test]
fn a_sheet_shows_every_scene_and_outlines_findings() {
    let desk = Desk::new();
    let has = |picture: &image::RgbaImage, [r, g, b]: [u8; 3]| {
        picture.pixels().filter(|pixel| pixel.0 == [r, g, b, 255]).count()
    };
    let mut script = coloured(&["#800", "#080", "#008"]);
    assert_eq!(desk.script(&script).twe("preview s.json")["output"], "s.preview.png");
    let sheet = desk.picture("s.preview.png");
    assert!(
        sheet.width().max(sheet.height()) <= 1568
            && [[136, 0, 0], [0, 136, 0], [0, 0, 136]].iter().all(|colour| has(&sheet, *colour) > 150_000)
    );
    assert_eq!(has(&sheet, [0xff, 0x3d, 0x6e]), 0);

    script["scenes"][1]["layers"][0] = json!({ "type": "text", "text": "Faint", "color": "#090", "style": "title" });
    assert_eq!(desk.script(&script).twe("preview s.json")["findings"][0]["code"], "low-contrast");
    assert!(has(&desk.picture("s.preview.png"), [0xff, 0x3d, 0x6e]) > 500);
    assert_eq!(
        desk.script(&coloured(&["#800"; 20])).twe("preview s.json -o many.png")["outputs"],
        json!(["many.png", "many-2.png"])
    );
}

#[test]
fn a_strip_shows_a_stretch_and_a_draft_has_sound() {
    let desk = Desk::new();
    desk.script(&small(4.0, json!([{ "type": "rect", "x": 0, "y": 0, "width": 320, "height": 180, "animate": { "fill": ["#000", "#f00"] } }])));
    desk.twe("preview s.json --strip 1-3 --frames 3 -o strip.png");
    assert!(
        [64, 128, 191]
            .iter()
            .all(|red| extent(&desk.picture("strip.png"), |[r, g, ..]| r.abs_diff(*red) <= 1 && g == 0).is_some())
    );
    desk.script(&coloured(&["#800"])).twe("preview s.json -o draft.mp4");
    assert!(
        desk.frames("draft.mp4")[0].dimensions() == (960, 540) && crate::signal::peak(&desk.sound("draft.mp4")) > 0.1
    );
}

#[test]
fn watching_redoes_the_preview_on_each_save_and_outlives_errors() {
    let desk = Desk::new();
    let script =
        |background: &str| json!({ "size": [64, 36], "scenes": [{ "duration": 1, "background": background }] });
    let mut child = desk
        .script(&script("red"))
        .command("preview s.json --at 0 -o a.png --watch --json")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut until = |wanted: &dyn Fn(&str) -> bool| lines.find(|line| wanted(line.as_ref().unwrap())).unwrap().unwrap();
    let colour = || desk.picture("a.png").get_pixel(5, 5).0;
    until(&|line| line.contains("\"ok\":true") && colour() == [255, 0, 0, 255]);
    desk.script(&script("photo.png"));
    until(&|line| line.contains("there is no file"));
    for blue in [255, 100] {
        image::RgbImage::from_pixel(64, 36, [0, 0, blue].into()).save(desk.path("photo.png")).unwrap();
        until(&|line| line.contains("\"ok\":true") && colour() == [0, 0, blue, 255]);
    }
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn watching_notices_the_table_and_files_however_they_are_named_or_replaced() {
    let desk = Desk::new();
    let save_picture = |colour: [u8; 3]| {
        image::RgbImage::from_pixel(64, 36, colour.into()).save(desk.path("saving.bmp")).unwrap();
        // Of the same length and time as the one before, as a copy that keeps times can be.
        std::fs::File::open(desk.path("saving.bmp")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        std::fs::rename(desk.path("saving.bmp"), desk.path("art/photo.bmp")).unwrap();
    };
    desk.write("art/.keep", "");
    save_picture([0, 0, 255]);
    desk.write("rows.csv", "ground\nred\n");
    desk.script(&json!({ "size": [64, 36], "scenes": [{ "duration": 1, "background": "{{ground}}" }] }));
    let mut command = desk.command("preview s.json --data rows.csv --at 0 -o a.png --watch");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    // The limit only keeps a fault from hanging the suite.
    let comes_to_show = |colour: [u8; 4]| {
        (0..6000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(5));
            desk.path("a.png").exists() && desk.picture("a.png").get_pixel(5, 5).0 == colour
        })
    };
    let at_first = comes_to_show([255, 0, 0, 255]);
    desk.write("rows.csv", "ground\nart\\photo.bmp\n");
    let after_the_table = comes_to_show([0, 0, 255, 255]);
    save_picture([0, 255, 0]);
    let after_the_picture = comes_to_show([0, 255, 0, 255]);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!([at_first, after_the_table, after_the_picture], [true; 3]);
}

#[test]
fn sheets_and_strips_take_the_scale_and_the_painter() {
    let mut desk = Desk::new();
    let scene = |colour: &str| json!({ "duration": 1, "background": colour });
    desk.script(&json!({ "scenes": [scene("#800"), scene("#080"), scene("#008")] }));
    for kind in ["", " --strip 0-2.9"] {
        let blue_tiles = |desk: &Desk, options: &str| {
            desk.twe(&format!("preview s.json{kind} -o a.png {options}"));
            let page = desk.picture("a.png");
            (page.width(), extent(&page, |pixel| pixel == [0, 0, 136, 255]).unwrap())
        };
        desk.env.clear();
        let (plain_width, plain_tiles) = blue_tiles(&desk, "--backend gpu");
        for scale in [0.25, 2.0] {
            let (width, tiles) = blue_tiles(&desk, &format!("--scale {scale}"));
            let is_scaled = |plain: u32, scaled: u32| (f64::from(plain) * scale - f64::from(scaled)).abs() < 2.0;
            assert!(is_scaled(plain_width, width), "{width} is not {scale} times {plain_width}");
            assert!((0..4).all(|edge| is_scaled(plain_tiles[edge], tiles[edge])), "{tiles:?} at {scale}");
        }
        assert!(desk.refusal(&format!("preview s.json{kind} --scale 16")).starts_with("at that --scale"));
        desk.env.push(("TWE_TEST_GPU", "unopenable".into()));
        assert!(desk.refusal(&format!("preview s.json{kind} --backend gpu")).contains("does not open"));
    }
}
