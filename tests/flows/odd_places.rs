//! Working in a folder whose name is not UTF-8.

use std::{ffi::OsStr, fs, os::unix::ffi::OsStrExt, path::PathBuf};

use serde_json::{Value, json};

use crate::{
    desk::{Desk, assert_near, small},
    office::{assert_has, plain_script},
    plans::{repository, shell},
};

/// "café" in Latin-1, which the shell reaches as `caf?`.
fn odd_folder(desk: &Desk) -> PathBuf {
    let folder = desk.path("").join(OsStr::from_bytes(b"caf\xe9"));
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Runs twe in that folder, with its home there too.
#[track_caller]
fn twe_there(desk: &Desk, arguments: &str) -> Value {
    let folder = odd_folder(desk);
    let mut command = desk.command(&format!("{arguments} --json"));
    let output = command.current_dir(&folder).env("TWE_HOME", folder.join("home")).output().unwrap();
    assert!(output.status.success(), "twe {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn clips_are_read_and_videos_written_there() {
    let desk = Desk::new();
    let folder = odd_folder(&desk);
    desk.ffmpeg("-f lavfi -i color=blue:s=320x180:d=1 -f lavfi -i sine=d=1 -pix_fmt yuv420p clip.mp4");
    fs::rename(desk.path("clip.mp4"), folder.join("clip.mp4")).unwrap();
    let clip = json!({ "type": "video", "src": "clip.mp4", "x": 0, "y": 0, "width": 320, "height": 180 });
    fs::write(folder.join("s.json"), small(1.0, json!([clip])).to_string()).unwrap();

    twe_there(&desk, "render s.json");
    fs::rename(folder.join("s.mp4"), desk.path("s.mp4")).unwrap();
    assert_near(&desk.frames("s.mp4")[5].get_pixel(160, 90).0, [0, 0, 255], 6);
    assert!(desk.sound("s.mp4").iter().any(|sample| sample[0].abs() > 0.01));
}

#[test]
fn a_plan_runs_renders_merges_and_finishes_there() {
    for workspace in ["its own", "the folder above"] {
        let desk = repository();
        let folder = odd_folder(&desk);
        shell(&desk, "cd caf? && git init -qb main && git commit -qm Start --allow-empty");
        // It looks for the picture by the path in its briefing.
        let check = "test -f \"$(sed -n 's/.* path=\"\\(.*\\)\".*/\\1/p' \"$TWE_BRIEFING\")\" || exit 9";
        let commit = "echo new > NEW.md; git add NEW.md; git commit -qm New";
        desk.program("a", &format!("{check}\n{commit}\necho '{}'", plain_script("red")));
        desk.flow(
            "f",
            &[
                ("look", "type: image", ""),
                ("write", "inputs: look", "Go"),
                ("video", "type: video; inputs: write", ""),
            ],
        );
        shell(&desk, "mv bin/a caf?/");
        if workspace == "its own" {
            shell(&desk, "mv .twe caf?/");
        }
        image::RgbImage::new(8, 8).save(folder.join("a.png")).unwrap();

        twe_there(&desk, "setup a --command ./a");
        twe_there(&desk, "flow init lunch --recipe f --image a.png --worktree");
        assert_eq!(twe_there(&desk, "flow run lunch -o out.mp4")["state"], "done");
        assert!(folder.join("out.mp4").exists());
        assert_has(fs::read_to_string(folder.join("lunch/02-write.md")).unwrap(), "## Reply from a");
        twe_there(&desk, "flow merge lunch");
        twe_there(&desk, "flow finish lunch");
        assert!(folder.join("NEW.md").exists());
    }
}
