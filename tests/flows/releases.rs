//! What earlier releases stored still opens, goes on and renders. `releases/README.md` describes the files.

use std::process::Command;

use crate::{
    desk::{Desk, assert_near, repository},
    office::{assert_has, states},
};

const RELEASE: &str = "tests/flows/releases/0.2.0";
const SLIDESHOW_PHOTOS: [&str; 4] = ["aurora.jpg", "dunes.jpg", "peaks.jpg", "sea.jpg"];

fn old_workspace() -> Desk {
    let desk = Desk::office();
    let mut copy = Command::new("cp");
    copy.arg("-R").arg(repository(RELEASE).join("workspace/.")).arg(desk.path(".twe"));
    assert!(copy.status().unwrap().success());
    let database = rusqlite::Connection::open(desk.path(".twe/twe.db")).unwrap();
    database.execute_batch(&desk.text(".twe/twe.sql")).unwrap();
    desk
}

#[test]
fn a_run_that_awaited_approval_goes_on_to_its_video() {
    let desk = old_workspace();
    let waiting = desk.workspace().run_view(1).unwrap();
    assert_eq!(waiting.run.state, twe_flow::RunState::WaitingForApproval);

    assert_eq!(desk.twe("flow approve 1 -o out.mp4")["state"], "done");
    assert_eq!(desk.twe("flow status 1")["caption"], "Watch this.");
    assert_near(&desk.frames("out.mp4")[5].get_pixel(160, 90).0, [255, 0, 0], 4);
    assert!(desk.sound("out.mp4").iter().any(|sample| sample[0].abs() > 0.1));
}

#[test]
fn a_stored_approval_still_holds() {
    let desk = old_workspace();
    // First, since any command that does the workspace's work would render this one.
    desk.twe("flow rerun 3 video -o out.mp4");
    assert_near(&desk.frames("out.mp4")[5].get_pixel(160, 90).0, [0, 0, 255], 4);

    // Redoing an input makes its stamp and the approval's digest afresh, and both must come out as they were stored.
    let view = desk.exits(3, "flow rerun 2 idea");
    assert_eq!(view["steps"][2]["phase"], "posted");
    desk.twe(&format!("task complete {} Paid", view["steps"][2]["task"]));
    assert_eq!(states(&desk.twe("flow status 2")), ["done"; 3]);
}

#[test]
fn a_stored_approval_ends_with_an_edit() {
    let desk = old_workspace();
    let file = ".twe/runs/2-paid/01-idea.md";
    desk.write(file, desk.text(file).replace("Plan A", "Plan B"));
    assert_eq!(desk.exits(3, "flow rerun 2 idea")["steps"][2]["phase"], "approval");
}

#[test]
fn a_stored_reply_still_answers_its_turn() {
    assert_has(old_workspace().refusal("flow run .twe/runs/4-talk/01-chat.md"), "nothing awaits a reply");
}

#[test]
fn the_old_starters_check_and_render() {
    let desk = Desk::with_voices();
    desk.copy_from(&format!("{RELEASE}/scripts"));
    let mut scripts = desk.list("");
    scripts.retain(|name| name != "home");
    assert_eq!(scripts.len(), 8);
    for photo in SLIDESHOW_PHOTOS {
        image::RgbImage::from_pixel(1920, 1080, [30, 60, 90].into()).save(desk.path(photo)).unwrap();
    }
    for script in scripts {
        assert_eq!(desk.twe(&format!("check {script}"))["ok"], true, "{script}");
        desk.twe(&format!("render {script} --scale 0.1 --fps 4 -o out.mp4"));
        let frames = desk.frames("out.mp4");
        assert!(frames.len() > 40 && frames.iter().any(|frame| *frame != frames[0]), "{script}");
        assert!(desk.sound("out.mp4").iter().any(|sample| sample[0].abs() > 0.1), "{script}");
    }
}
