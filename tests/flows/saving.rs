//! Saving changes what was asked, and leaves comments, permissions and links.

use std::{fs, os::unix::fs::PermissionsExt};

use serde_json::{Value, json};
use twe_flow::{Folder, Step};

use crate::{
    desk::Desk,
    office::{assert_has, plain_script},
};

const PRIVATE: u32 = 0o600;
const IDEA: &str = "---\n# Keep it short.\ntype: text  # fixed\n---\nAn idea\n";
const REVIEW: &str = "---\n# Ada reads this.\ninputs: [idea]\nApprove: yes # it costs\n---\nReview it\n";
const SETTINGS: &str = "# Shared with the team.\ntitle: Ours # for now\n";

fn commented_flow() -> Desk {
    let desk = Desk::office();
    desk.write(".twe/flows/f/01-idea.md", IDEA);
    desk.write(".twe/flows/f/02-review.md", REVIEW);
    desk.write(".twe/flows/f/flow.yaml", SETTINGS);
    desk
}

fn make_private(desk: &Desk, name: &str) {
    fs::set_permissions(desk.path(name), PermissionsExt::from_mode(PRIVATE)).unwrap();
}

fn is_private(desk: &Desk, name: &str) -> bool {
    desk.path(name).metadata().unwrap().permissions().mode() & 0o777 == PRIVATE
}

#[test]
fn saving_a_flow_changes_only_the_keys_that_differ() {
    let desk = commented_flow();
    make_private(&desk, ".twe/flows/f/01-idea.md");
    let served = desk.serve();
    let mut flow = served.ok("GET /api/flows/f", Value::Null)["flow"].take();
    flow["title"] = "Theirs".into();
    flow["steps"][0]["position"] = json!([10, 20]);
    flow["steps"][1]["prompt"] = "Review it twice".into();
    served.ok("PUT /api/flows/f", json!({ "flow": flow }));

    assert_eq!(desk.text(".twe/flows/f/01-idea.md"), IDEA.replace("fixed\n", "fixed\nposition: [10, 20]\n"));
    assert_eq!(desk.text(".twe/flows/f/02-review.md"), REVIEW.replace("Review it", "Review it twice"));
    assert_eq!(desk.text(".twe/flows/f/flow.yaml"), SETTINGS.replace("Ours", "Theirs"));
    assert!(is_private(&desk, ".twe/flows/f/01-idea.md"));

    flow["steps"].as_array_mut().unwrap().pop();
    served.ok("PUT /api/flows/f", json!({ "flow": flow }));
    assert_has(desk.text(".twe/flows/f/.artifacts/removed/1-02-review.md"), "# Ada reads this.");
}

/// A step's front matter after a change has been saved.
fn edited(yaml: &str, change: impl Fn(&mut Step)) -> String {
    let desk = Desk::new();
    desk.write("01-a.md", "Go");
    desk.write("02-b.md", "Go");
    desk.write("03-last.md", format!("---\n{yaml}---\nGo\n"));
    let mut flow = Folder::read(&desk.path("")).unwrap().flow;
    change(&mut flow.steps[2]);
    assert_eq!(Folder::write(&desk.path(""), &flow).unwrap().flow, flow);
    desk.text("03-last.md").split("---\n").nth(1).unwrap().into()
}

#[test]
fn a_changed_key_keeps_the_comments_on_and_among_its_lines() {
    let yaml = "# Top\nDepends_On:  # why\n  - a # first\n  # between\n  - b\n\nApprove: yes # costly\n";
    assert_eq!(
        edited(yaml, |step| step.inputs = vec!["b".into()]),
        "# Top\ninputs: [b]  # why\n# first\n  # between\n\nApprove: yes # costly\n"
    );
}

#[test]
fn a_removed_key_leaves_its_comment() {
    let withdraw = |step: &mut Step| step.approve = false;
    assert_eq!(edited("approve: true # costly\ntitle: A\n", withdraw), "# costly\ntitle: A\n");
    assert_eq!(edited("approve: true # costly\n", withdraw), "# costly\n");
    assert_eq!(edited("# Top\n{ title: A, approve: true } # end\n", withdraw), "# Top\n# end\ntitle: A\ntype: agent\n");
}

#[test]
fn a_hash_in_a_value_is_no_comment() {
    for yaml in ["title: \"No #1\" # real\n", "title: C# # real\n", "title: | # real\n  # No\n  more\n"] {
        assert_eq!(edited(yaml, |step| step.title = "B".into()), "title: B # real\n");
    }
}

#[test]
fn copies_of_a_flow_have_its_comments() {
    let desk = commented_flow();
    desk.twe("flow save f copy");
    desk.twe("flow init lunch --recipe f");
    desk.twe("flow add lunch --title Wine --after review");
    for folder in [".twe/flows/copy", "lunch"] {
        let texts = ["01-idea.md", "02-review.md", "flow.yaml"].map(|name| desk.text(&format!("{folder}/{name}")));
        assert_eq!(texts, [IDEA, REVIEW, SETTINGS]);
    }
}

#[test]
fn a_private_script_and_a_private_video_stay_private() {
    let desk = Desk::office();
    desk.script(&plain_script("red")).twe("render s.json");
    make_private(&desk, "s.json");
    make_private(&desk, "s.mp4");
    let served = desk.serve_with("preview s.json --open");
    let mut file = served.ok("GET /api/file", Value::Null);
    file["text"] = plain_script("blue").to_string().into();
    served.ok("PUT /api/file", file);
    desk.twe("render s.json");

    assert_has(desk.text("s.json"), "blue");
    assert_eq!(["s.json", "s.mp4"].map(|name| is_private(&desk, name)), [true; 2]);
}

#[test]
fn setup_keeps_the_comments_permissions_and_link_of_its_file() {
    let desk = Desk::office();
    let typed = "# My agents\ndefault = \"a\" # the cheap one\n\n# Fast\n[agents.a]\n# Ask Ada\ncommand = [\n  \"cat\", # echoes\n]\ntimeout = 5 # seconds\n\n# Slow\n[agents.b]\ncommand = [\"cat\"]\n";
    desk.write("dotfiles/twe.toml", typed);
    make_private(&desk, "dotfiles/twe.toml");
    fs::create_dir(desk.path("home")).unwrap();
    std::os::unix::fs::symlink(desk.path("dotfiles/twe.toml"), desk.path("home/config.toml")).unwrap();

    desk.twe("setup a --timeout 9");
    desk.twe("setup b --default");
    assert_eq!(desk.text("dotfiles/twe.toml"), typed.replace("= 5", "= 9").replace("= \"a\"", "= \"b\""));
    desk.twe("setup a --command true");
    assert_eq!(desk.twe("setup b --remove")["agents"]["a"]["command"], json!(["true"]));
    assert_eq!(desk.text("dotfiles/twe.toml").matches('#').count(), typed.matches('#').count());
    assert!(is_private(&desk, "dotfiles/twe.toml"));
}
