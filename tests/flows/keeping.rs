//! Commands that remove things leave a person's own files.

use crate::{
    desk::Desk,
    office::{assert_has, plain_script},
    plans::{repository, shell},
};

const WORKTREE: &str = ".twe/worktrees/lunch";

fn plan_with_a_worktree() -> Desk {
    let desk = repository();
    desk.write(".gitignore", desk.text(".gitignore") + ".env\n/out\n/target\nnode_modules\n");
    shell(&desk, "git commit -qam Ignore");
    desk.twe("flow init lunch --recipe chef-cook-critic --input soup --worktree");
    desk
}

/// Stores a picture of its own for each shade, and gives the handle.
fn put_picture(desk: &Desk, shade: u8) -> String {
    image::RgbImage::from_pixel(8, 8, [shade; 3].into()).save(desk.path("picture.png")).unwrap();
    desk.twe("media put picture.png")["media"]["handle"].as_str().unwrap().to_owned()
}

fn make_media_old(desk: &Desk, workspace: &str) {
    let database = rusqlite::Connection::open(desk.path(workspace).join(".twe/twe.db")).unwrap();
    database.execute("UPDATE media SET stored = 0", []).unwrap();
}

#[test]
fn finishing_keeps_ignored_files_and_drops_build_folders() {
    let desk = plan_with_a_worktree();
    let own = [".env", "out/final.mp4", "web app/.env", "PANTRY.md"];
    let built = ["target/CACHEDIR.TAG", "target/debug/app", "web app/node_modules/left-pad/index.js"];
    shell(&desk, &format!("git -C {WORKTREE} update-index --skip-worktree PANTRY.md"));
    for name in own.iter().chain(&built) {
        desk.write(&format!("{WORKTREE}/{name}"), name);
    }

    let finished = desk.twe("flow finish lunch");
    assert_eq!(own.map(|name| desk.text(&format!(".twe/kept/lunch/{name}"))), own);
    assert_eq!(desk.list(".twe/kept/lunch"), [".env", "PANTRY.md", "out", "web app"]);
    assert_eq!(desk.list(".twe/kept/lunch/web app"), [".env"]);
    assert_has(&finished["text"], ".twe/kept/lunch");
    assert!(!desk.path(WORKTREE).exists());
}

#[test]
fn a_worktree_that_cannot_be_removed_keeps_its_files() {
    let desk = plan_with_a_worktree();
    desk.write(&format!("{WORKTREE}/.env"), "mine");
    shell(&desk, &format!("git worktree lock {WORKTREE}"));
    assert_has(desk.refusal("flow finish lunch"), "locked");
    assert_eq!(desk.text(&format!("{WORKTREE}/.env")), "mine");
}

#[test]
fn merging_writes_over_no_ignored_file() {
    let desk = plan_with_a_worktree();
    for name in [".env", "out/final.mp4", "out/new.txt"] {
        desk.write(&format!("{WORKTREE}/{name}"), "the agent's");
    }
    shell(&desk, &format!("cd {WORKTREE} && git add --force .env out && git commit -qm Add"));
    desk.write(".env", "mine");
    desk.write("out/final.mp4", "mine");

    assert!(desk.refusal("flow merge lunch").ends_with(":\n  .env\n  out/final.mp4"));
    assert_eq!([desk.text(".env"), desk.text("out/final.mp4")], ["mine"; 2]);
    shell(&desk, "mv .env out/final.mp4 home");
    desk.twe("flow merge lunch");
}

#[test]
fn deleting_a_flow_or_a_run_keeps_the_other_files_in_its_folder() {
    let desk = Desk::office();
    desk.flow("f", &[("a", "type: text", "A")]);
    desk.twe("flow run f");
    desk.twe("flow run f");
    desk.write(".twe/flows/f/README.md", "About");
    desk.write(".twe/runs/1-f/drafts/notes.txt", "Notes");

    assert_has(&desk.twe("flow delete 1")["text"], ".twe/kept/1-f");
    desk.twe("flow delete 2");
    desk.twe("flow delete f");
    assert_eq!(desk.list(".twe/kept"), ["1-f", "f"]);
    assert_eq!([desk.list(".twe/kept/1-f"), desk.list(".twe/kept/f")], [["drafts"], ["README.md"]]);
    assert!(desk.list(".twe/runs").is_empty() && !desk.path(".twe/flows/f").exists());
}

#[test]
fn deleting_a_linked_flow_removes_only_the_link() {
    let desk = Desk::office();
    desk.write("shared/01-a.md", "Go");
    std::os::unix::fs::symlink(desk.path("shared"), desk.path(".twe/flows/f")).unwrap();
    desk.twe("flow delete f");
    assert_eq!([desk.list("shared"), desk.list(".twe/flows")], [["01-a.md"], [".keep"]]);
}

#[test]
fn a_new_database_does_not_cost_the_old_runs_their_replies() {
    let desk = Desk::office();
    desk.flow("f", &[("a", "", "A")]);
    desk.exits(3, "flow run f");
    desk.twe("task complete 1 the-old-reply");
    std::fs::remove_file(desk.path(".twe/twe.db")).unwrap();
    desk.exits(3, "flow run f");
    assert_has(desk.text(".twe/kept/1-f/01-a.md"), "the-old-reply");
}

#[test]
fn media_that_any_file_in_the_workspace_names_is_not_collected() {
    let desk = Desk::office();
    let [loose, in_json, in_markdown, in_utf16, by_hash, in_stored] =
        [1, 2, 3, 4, 5, 6].map(|shade| put_picture(&desk, shade));
    desk.script(&plain_script(&in_json));
    desk.write(".gitignore", "/ignored");
    desk.write("ignored/.drafts/talk.md", format!("# Hello\n\n![]({in_markdown})"));
    let utf16: Vec<_> = format!("\u{feff}logo\n{in_utf16}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    desk.write("rows.csv", utf16);
    desk.write("hashes.csv", [b"caf\xe9,", by_hash.strip_prefix("media:").unwrap().as_bytes()].concat());
    let outside = Desk::new();
    outside.write("stored.md", format!("![]({in_stored})"));
    let stored = desk.twe(&format!("media put {}", outside.path("stored.md").display()));
    desk.write("handles.txt", stored["media"]["handle"].as_str().unwrap());
    desk.write(".twe/media/mine.png", "not twe's");
    std::os::unix::fs::symlink("circle", desk.path("circle")).unwrap();
    make_media_old(&desk, "");

    assert_eq!(desk.twe("media collect")["files"], 1);
    assert!(desk.workspace().media(&loose).is_err());
    desk.twe("render s.json");
}

#[test]
fn media_that_a_spreadsheet_names_is_not_collected() {
    let desk = Desk::office();
    desk.write("dot.svg", r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>"#);
    desk.twe("media put dot.svg");
    // One of its cells is that picture's handle.
    desk.write("rows.xlsx", include_bytes!("handles.xlsx"));
    make_media_old(&desk, "");
    assert_eq!(desk.twe("media collect")["files"], 0);
    std::fs::remove_file(desk.path("rows.xlsx")).unwrap();
    assert_eq!(desk.twe("media collect")["files"], 1);
}

#[test]
fn media_that_a_script_outside_the_workspace_uses_is_not_collected() {
    // With no `.twe` here, the workspace is the one in twe's home.
    let desk = Desk::new();
    let (elsewhere, empty) = (Desk::new(), Desk::new());
    let [beside, far] = [1, 2].map(|shade| put_picture(&desk, shade));
    desk.script(&plain_script(&beside));
    elsewhere.script(&plain_script(&far));
    desk.twe(&format!("check {}", elsewhere.path("s.json").display()));
    make_media_old(&desk, "home/workspace");

    let collect = format!("media collect --workspace {}", desk.path("home/workspace").display());
    assert_eq!(empty.twe(&collect)["files"], 0);
    drop(elsewhere);
    assert_eq!(empty.twe(&collect)["files"], 1);
}
