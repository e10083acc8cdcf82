//! What a script's author is told, and what is accepted without a word.

use serde_json::json;

use crate::{
    desk::{Desk, small},
    server::serve,
};

#[test]
fn all_errors_come_in_one_pass_with_line_caret_path_and_suggestion() {
    let desk = Desk::new();
    desk.write(
        "s.json",
        r#"{
  "theme": "neom",
  "scenes": [
    { "say": "The sky is blue.", "transition": "fadee", "layers": [
      { "type": "text", "text": "Hi", "fontSzie": 40, "start": "word:bleu" },
      { "type": "txet", "text": "Hi" },
      { "type": "image", "src": "s.jsno", "opacity": 2 },
      { "type": "text", "text": "a", "fontFamily": "Intre", "color": "acent" },
      { "type": "icon", "name": "rockte" },
      { "type": "arrow", "from": "nowhere", "to": [1, 2] },
      { "type": "text" },
      { "type": "text", "text": "\udbff\udfee {{who}}" },
      { "type": "text", "text": "\udbff\udfee" }
    ] }
  ]
}"#,
    );
    let findings = desk.exits(1, "render s.json")["findings"].as_array().unwrap().clone();
    let wanted = [
        (2, "theme", "`neon`"),
        (4, "scenes[0].transition", "`fade`"),
        (5, "scenes[0].layers[0].fontSzie", "`fontSize`"),
        (5, "scenes[0].layers[0].start", "`word:blue`"),
        (6, "scenes[0].layers[1].type", "`text`"),
        (7, "scenes[0].layers[2].src", "`s.json`"),
        (7, "scenes[0].layers[2].opacity", "the most is 1"),
        (8, "scenes[0].layers[3].fontFamily", "`Inter`"),
        (8, "scenes[0].layers[3].color", "`accent`"),
        (9, "scenes[0].layers[4].name", "`rocket`"),
        (10, "scenes[0].layers[5].from", "`nowhere`"),
        (11, "scenes[0].layers[6]", "`text` is missing"),
        (12, "scenes[0].layers[7].text", "--var who="),
        (13, "scenes[0].layers[8].text", "U+10FFEE"),
    ];
    assert_eq!(findings.len(), wanted.len(), "{findings:#?}");
    for (finding, (line, path, words)) in findings.iter().zip(wanted) {
        assert!(finding["line"] == line && finding["path"] == path && finding.to_string().contains(words), "{finding}");
    }
    assert!(findings[13]["hint"].as_str().unwrap().contains("install fonts-"));
    let shown = String::from_utf8(desk.run("render s.json").stderr).unwrap();
    assert!(
        shown.contains("s.json:5:39")
            && shown.contains("^^^^^^^^^^ scenes[0].layers[0].fontSzie")
            && shown.contains("14 errors"),
        "{shown}"
    );
    assert!(!desk.path("s.mp4").exists() && !desk.path("home/voices").exists());
}

#[test]
fn what_has_one_meaning_is_accepted() {
    let desk = Desk::new();
    let clean = desk
        .script(&small(
            1.5,
            json!([{ "type": "text", "text": "4", "fontSize": 48, "x": 10.5, "y": 20, "enter": "fade-up" }]),
        ))
        .still(0.3);
    let loose = "\u{feff}// A comment\r\n{ \"SIZE\": \"320x180\", \"Scenes\": [{ \"duration\": \"1.5s\", \"background\": \"Black\", /* too */
        \"layers\": [{ \"Type\": \"Text\", \"text\": 4, \"font_size\": \"48px\", \"x\": \"10,5\", \"y\": \"20\", \"enter\": \"Fade_Up\", },], },], }";
    desk.write("s.json", loose);
    assert!(desk.still(0.3) == clean);
    desk.write("s.json", loose.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert!(desk.still(0.3) == clean);
}

#[test]
fn a_charts_data_may_be_an_object_and_a_wrong_figure_is_one_error() {
    let desk = Desk::new();
    let chart = |data| small(3.0, json!([{ "type": "chart", "data": data }]));
    let listed =
        desk.script(&chart(json!([{ "label": "Jan", "value": 1200.5 }, { "label": "Feb", "value": 9 }]))).still(2.9);
    assert!(desk.script(&chart(json!({ "Jan": "1\u{202f}200.5", "Feb": { "value": 9 } }))).still(2.9) == listed);
    assert_eq!(desk.findings(&chart(json!({ "Jan": "many" }))), ["bad-value scenes[0].layers[0].data.Jan"]);
    assert_eq!(desk.findings(&chart(json!(true))), ["bad-value scenes[0].layers[0].data"]);
    let counter = |to| desk.findings(&small(1.0, json!([{ "type": "counter", "to": to }])));
    assert_eq!(counter(json!("n/a")), ["bad-value scenes[0].layers[0].to"]);
    assert_eq!(counter(json!(null)), ["missing-key scenes[0].layers[0]"]);
}

#[test]
fn a_shader_error_points_into_the_shader() {
    let desk = Desk::new();
    desk.write("a.wgsl", "fn shade(uv: vec2f) -> vec4f {\n    let a = 1.0;\n    return vec4f(uv, params.nope, a);\n}");
    desk.script(&small(1.0, json!([{ "type": "shader", "src": "a.wgsl", "params": { "gain": 1 } }])));
    let finding = &desk.exits(1, "check s.json")["findings"][0];
    assert!(finding["code"] == "shader" && finding["file"] == "a.wgsl" && finding["line"] == 3, "{finding}");
}

#[test]
fn wrong_usage_exits_2_and_failed_work_exits_1() {
    let desk = Desk::new();
    desk.script(&small(0.2, json!([])));
    for arguments in [
        "render",
        "render s.json --backend tpu",
        "render s.json -o s.avi",
        "render s.json -o s.webm --codec h264",
        "preview s.json --at soon",
    ] {
        desk.exits(2, arguments);
    }
    for (arguments, cause) in [
        ("render none.json", "none.json"),
        ("render s.json --size 321x180", "even"),
        ("preview s.json --at 9", "0.20 s"),
        ("check s.json --scene 2", "1 to 1"),
    ] {
        assert!(desk.exits(1, arguments).to_string().contains(cause), "{arguments}");
    }
}

#[test]
fn an_input_is_never_overwritten_and_a_failed_render_leaves_the_old_output() {
    let desk = Desk::new();
    desk.script(&small(0.2, json!([]))).twe("render s.json -o a.mp4");
    let before = desk.read("a.mp4");
    desk.script(&small(0.2, json!([{ "type": "video", "src": "a.mp4" }]))).exits(1, "render s.json -o ./a.mp4");
    desk.ffmpeg("-f lavfi -i testsrc2=s=640x360 -frames:v 1 whole.png");
    desk.write("cut.png", &desk.read("whole.png")[..2000]);
    let result =
        desk.script(&small(0.2, json!([{ "type": "image", "src": "cut.png" }]))).exits(1, "render s.json -o a.mp4");
    assert!(result["error"].as_str().unwrap().contains("cut.png") && desk.read("a.mp4") == before);
    assert_eq!(desk.list("."), ["a.mp4", "cut.png", "home", "s.json", "whole.png"]);
}

#[test]
fn a_url_is_fetched_or_its_failure_is_named() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i color=0x00ff00:s=64x36,format=rgb24 -frames:v 1 a.png");
    let bytes = desk.read("a.png");
    let server = serve(move |path| if path == "/a?v=1" { (200, bytes.clone()) } else { (404, Vec::new()) });
    let script = |path: &str| json!({ "size": [64, 36], "scenes": [{ "duration": 1, "background": format!("{}{path}", server.url) }] });
    assert_eq!(desk.script(&script("/a?v=1")).still(0.0).get_pixel(9, 9).0, [0, 255, 0, 255]);
    assert!(desk.script(&script("/b")).exits(1, "check s.json").to_string().contains("404"));
}
