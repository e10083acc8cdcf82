//! `twe make`, and what render steps promise.

use serde_json::json;

use crate::{
    desk::{Desk, assert_near},
    office::{assert_has, plain_script, states},
};

/// Writes a script with a misspelt key until it is told so; then red, or blue once a person has asked for that.
const WRITER: &str = r#"briefing=$(cat)
case $briefing in
  *"Write the caption"*) echo "Watch this. #twe"; exit ;;
  *"make it blue"*) colour=blue key=background ;;
  *"did you mean"*|*"contact sheet and the findings"*) colour=red key=background ;;
  *) colour=red key=backgruond ;;
esac
echo "$colour $key" >> "$DESK/calls"
printf 'Here you are:\n```json\n{"title": "Hi there", "size": [320, 180], "voice": "espeak", "captions": false, "scenes": [{"%s": "%s", "say": "Hello."}]}\n```\nEnjoy!\n' $key $colour"#;

#[test]
fn an_idea_becomes_a_video_after_a_failed_check_and_a_rejection() {
    let desk = Desk::office();
    desk.agent("writer", WRITER);
    let waiting = desk.exits(3, "make greeting");
    assert_eq!(states(&waiting), ["done", "done", "done", "done", "done", "done", "waiting_for_approval"]);
    assert_eq!(desk.text("calls"), "red backgruond\nred background\nred background\n");

    let mut reject = desk.command("flow reject --note");
    assert_eq!(reject.arg("make it blue").output().unwrap().status.code(), Some(3));
    let done = desk.twe("flow approve -o out.mp4");
    assert_eq!(done["caption"], "Watch this. #twe");
    assert_near(&desk.frames("out.mp4")[5].get_pixel(160, 90).0, [0, 0, 255], 4);
    assert!(desk.sound("out.mp4").iter().any(|sample| sample[0].abs() > 0.1));
    // The note went to the step that wrote the script, with the first look's sheet, its answer and what was rejected.
    let briefing = desk.files_with("from=\"a person who rejected it\"");
    assert!(
        briefing.lines().all(|file| file.contains("/.artifacts/improve/")) && briefing.lines().count() == 2,
        "{briefing}"
    );
    let briefing = std::fs::read_to_string(briefing.lines().next().unwrap()).unwrap();
    let (results, previous) = briefing.split_once("<previous_answer>").unwrap();
    assert_has(results, "name=\"sheet-1.png\"");
    assert_has(previous, waiting["steps"][4]["output"]["media"][0]["handle"].as_str().unwrap());

    desk.write("hi-there.mp4", "mine");
    assert_eq!(desk.twe("make greeting --yes")["output"], "hi-there-2.mp4");
    assert_eq!(desk.text("hi-there.mp4"), "mine");
}

#[test]
fn a_reply_edited_by_hand_is_previewed_and_the_output_is_remembered() {
    let desk = Desk::office();
    desk.agent("writer", WRITER);
    desk.exits(3, "make greeting -o mine.mp4");
    let file = ".twe/runs/1-twe-1-video/04-improve.md";
    desk.write(file, desk.text(file).replace("\"red\"", "\"lime\""));
    assert_has(&desk.exits(1, "flow approve video")["error"], "04-improve.md has been edited");
    desk.exits(3, "flow run 1");
    desk.twe("flow approve");
    assert_near(&desk.frames("mine.mp4")[5].get_pixel(160, 90).0, [0, 255, 0], 4);
}

#[test]
fn a_script_goes_back_three_times_and_then_the_run_pauses() {
    let desk = Desk::office();
    desk.agent("chatty", "echo call >> \"$DESK/calls\"; echo '# Sorry, no'");
    let failed = desk.exits(1, "make anything --yes");
    assert_eq!(desk.text("calls").lines().count(), 4);
    assert_has(&failed["steps"][2]["error"], "holds no script");
    assert_has(&failed["steps"][2]["error"], "sent back 3 times");
}

#[test]
fn with_no_agent_nothing_is_launched_and_the_ways_on_are_told() {
    let mut desk = Desk::office();
    ["claude", "codex", "gemini", "opencode"].iter().for_each(|name| desk.program(name, "touch \"$DESK/launched\""));
    desk.env.push(("ANTHROPIC_API_KEY", "not-a-real-key".into()));
    let output = desk.run("make anything");
    assert_eq!(output.status.code(), Some(3));
    ["twe setup", "twe mcp", "twe task complete 1"]
        .iter()
        .for_each(|way| assert_has(String::from_utf8_lossy(&output.stdout), way));
    // Nor does a flow's naming one count as the user's.
    desk.flow("named", &[("a", "agent: claude", "Go")]);
    desk.exits(3, "flow run named");
    assert!(!desk.path("launched").exists());
    assert_eq!(desk.twe("task")["tasks"].as_array().unwrap().len(), 2);
}

#[test]
fn what_was_approved_is_what_ships() {
    let desk = Desk::office();
    let paint =
        |colour: [u8; 3]| image::RgbImage::from_pixel(32, 18, colour.into()).save(desk.path("logo.png")).unwrap();
    paint([0, 200, 0]);
    let script = json!({ "size": [320, 180], "voice": "espeak", "captions": false, "scenes": [{ "background": "logo.png", "say": "Hello." }] });
    desk.flow(
        "f",
        &[("look", "type: preview", &script.to_string()), ("video", "type: video; inputs: look; approve: true", "")],
    );
    desk.exits(3, "flow run f");
    paint([200, 0, 0]);
    desk.twe("cache clear");
    desk.twe("flow approve -o out.mp4");
    assert_near(&desk.frames("out.mp4")[0].get_pixel(160, 90).0, [0, 200, 0], 4);
}

#[test]
fn a_flows_script_reads_only_what_it_was_given() {
    let (desk, outside) = (Desk::office(), Desk::new());
    let picture = image::RgbImage::new(8, 8);
    desk.write(".private/keep", "");
    [desk.path("open.png"), desk.path(".private/a.png"), outside.path("a.png")]
        .iter()
        .for_each(|path| picture.save(path).unwrap());
    std::os::unix::fs::symlink(outside.path("a.png"), desk.path("link.png")).unwrap();
    std::os::unix::fs::symlink(desk.path(".private"), desk.path("folder")).unwrap();
    let server = crate::server::serve(|_| (200, Vec::new()));
    let up = format!("../{}/a.png", outside.path("").file_name().unwrap().display());
    let handle = desk.twe(&format!("media put {up}"))["media"]["handle"].as_str().unwrap().to_owned();
    let refused = [
        up,
        outside.path("a.png").display().to_string(),
        ".private/a.png".into(),
        "link.png".into(),
        "folder/a.png".into(),
        format!("{}/a.png", server.url),
    ];
    let served = desk.serve();
    let check = |src: &String| {
        let script = json!({ "scenes": [{ "duration": 1, "layers": [{ "type": "image", "src": src }] }] });
        served.ok("POST /api/scripts/check", json!({ "script": script }))["ok"] == true
    };
    assert_eq!(refused.each_ref().map(check), [false; 6]);
    assert_eq!(["open.png".into(), handle.clone()].each_ref().map(check), [true; 2]);
    assert!(server.requests.lock().unwrap().is_empty());
    // The user's own commands take a handle too.
    desk.script(&plain_script(&handle)).twe("check s.json");
}

#[test]
fn only_media_that_nothing_refers_to_is_collected() {
    let desk = Desk::office();
    let put = |name: &str, shade: u8| {
        image::RgbImage::from_pixel(8, 8, [shade; 3].into()).save(desk.path(name)).unwrap();
        desk.twe(&format!("media put {name}"))["media"]["handle"].as_str().unwrap().to_owned()
    };
    let (loose, in_flow, in_bundle) = (put("a.png", 1), put("b.png", 2), put("c.png", 3));
    desk.flow("unused", &[("a", &format!("type: image; images: [\"{in_flow}\"]"), "")]);
    desk.flow(
        "f",
        &[
            ("look", "type: preview", &plain_script("c.png").to_string()),
            ("video", "type: video; inputs: look; approve: true", ""),
        ],
    );
    desk.exits(3, "flow run f");
    assert_eq!(desk.twe("media collect")["files"], 0);
    rusqlite::Connection::open(desk.path(".twe/twe.db")).unwrap().execute("UPDATE media SET stored = 0", []).unwrap();
    assert_eq!(desk.twe("media collect")["files"], 1);
    assert_eq!([loose, in_flow, in_bundle].map(|handle| desk.workspace().media(&handle).is_ok()), [false, true, true]);
    desk.twe("flow approve");
}

#[test]
fn a_preview_refuses_a_canvas_that_the_video_could_not_have() {
    let desk = Desk::office();
    let script = json!({ "size": [1281, 721], "scenes": [{ "duration": 0.2 }] }).to_string();
    desk.flow("odd", &[("look", "type: preview", &script)]);
    assert_has(&desk.exits(1, "flow run odd")["steps"][0]["error"], "video needs even sides");
}
