//! A plan's life in the terminal, with real git and real tmux.

use std::{
    process::Command,
    sync::{Mutex, mpsc},
};

use serde_json::{Value, json};

use crate::{
    desk::Desk,
    models::reply,
    office::{assert_has, states, until},
    server::serve,
};

pub fn repository() -> Desk {
    let mut desk = Desk::office();
    desk.env.extend([
        ("HOME", desk.path("home").display().to_string()),
        ("TMUX_TMPDIR", desk.path("home").display().to_string()),
    ]);
    desk.env.extend([("LANG", "C.UTF-8".into()), ("TERM", "xterm".into())]);
    desk.write("home/.gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
    desk.write("PANTRY.md", "There is gouda.\n");
    desk.write(".gitignore", "/bin\n/home\n/.twe\n/lunch\n");
    shell(&desk, "git init -qb main && git add . && git commit -qm Start");
    desk
}

#[track_caller]
pub fn shell(desk: &Desk, line: &str) -> String {
    let mut command = Command::new("/bin/sh");
    command
        .args(["-c", line])
        .current_dir(desk.path(""))
        .env_clear()
        .envs(desk.env.clone())
        .env("TWE_HOME", desk.path("home"));
    let output = command.output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// An 80×24 terminal with a shell in it.
struct Window<'a>(&'a Desk);

impl<'a> Window<'a> {
    fn open(desk: &'a Desk) -> Self {
        shell(desk, "tmux -u -L user new-session -d -x 80 -y 24 'PS1=ready: exec sh' \\; set status off");
        Self(desk)
    }

    fn keys(&self, keys: &str) -> &Self {
        shell(self.0, &format!("tmux -L user send-keys {keys}"));
        self
    }

    #[track_caller]
    fn shows(&self, text: &str) -> &Self {
        let (started, screen) = (std::time::Instant::now(), || shell(self.0, "tmux -u -L user capture-pane -p"));
        until(text, || {
            (screen().split_whitespace().collect::<Vec<_>>().join(" ").contains(text)
                || started.elapsed().as_secs() > 60)
                .then_some(())
        });
        assert!(started.elapsed().as_secs() <= 60, "`{text}` is not on:\n{}", screen());
        self
    }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        shell(self.0, "tmux -L user kill-server; true");
    }
}

#[test]
fn a_plan_goes_through_its_seven_steps() {
    let desk = repository();
    let model = serve(|_| (200, reply("openai", "Toast it with gouda.", Some("stop"))));
    desk.twe(&format!("setup model --model m --url {} --price 3,15", model.url));
    desk.agent("cook", "if [ -t 0 ]; then echo 'Which bread?'; read -r bread; echo \"Using $bread.\"; echo \"$bread\" > DISH.md; else echo again >> DISH.md; echo Cooked; fi");
    let window = Window::open(&desk);

    // 1. A plan from a recipe, through the form.
    window
        .keys("'twe flow init lunch' Enter")
        .shows("chef-cook-critic")
        .keys("Down Down Down Enter")
        .shows("? The dish");
    window.keys("'grilled cheese' Enter").shows("git worktree?").keys("y").shows("opens it");
    assert_eq!(desk.list("lunch")[..3], [".artifacts", "01-chef.md", "02-cook.md"]);

    // 2. A chat, and a job added to the live plan.
    desk.write("lunch/01-chef.md", desk.text("lunch/01-chef.md").replace("oneshot", "chat"));
    assert_eq!(desk.twe("flow run lunch/01-chef.md")["reply"], "Toast it with gouda.");
    assert_has(&desk.exits(1, "flow run lunch/01-chef.md")["error"], "nothing awaits a reply");
    desk.write("lunch/01-chef.md", desk.text("lunch/01-chef.md") + "Less butter.\n");
    desk.twe("flow run lunch/01-chef.md");
    let sent = model.requests.lock().unwrap()[1].1.clone();
    [r#"status=\"awaiting_response\">\nLess butter."#, "proud chef", "There is gouda.", "grilled cheese"]
        .iter()
        .for_each(|it| assert_has(&sent, it));
    assert_eq!((sent.matches("status=").count(), desk.text("lunch/01-chef.md").matches("Toast it").count()), (1, 2));
    window
        .keys("clear Enter 'twe flow status lunch' Enter")
        .shows("chat waiting for you")
        .keys("c")
        .shows("✓ Plan the dish");
    window.keys("A").shows("Add a job").keys("'Name it' Enter").shows("○ Name it").keys("r").shows("✓ Name it");
    window.keys("T").shows("[ ] Tokens").keys("Down Down Down Down Down Down Space Enter").shows("1050 tokens");
    window.keys("5").shows("Cached context 800 2400").shows("Cost $0.00");

    // 3. An interactive agent, whose log shows in the view.
    window.keys("g Down Y").shows("◂ headless_agent ▸").keys("Right Enter").shows("Cook it interactive_agent");
    window.keys("r 2").shows("Which bread?").keys("Enter").shows("[twe]").keys("rye Enter").shows("✓ Cook it");
    until("the reply is appended", || desk.text("lunch/02-cook.md").contains("twe:end").then_some(()));
    assert_has(desk.text("lunch/02-cook.md"), "Which bread?\nrye\nUsing rye.");

    // 4. The rest, selected and run in order, across a resize.
    window.keys("Down Space Down Space Down Space Down Space r");
    shell(&desk, "tmux -L user resize-window -x 20 -y 5; tmux -L user resize-window -x 120 -y 40");
    window.shows("lunch (run 1): done");
    assert_has(&model.requests.lock().unwrap().last().unwrap().1, r"+rye\n+again");

    // 5. Its artifacts.
    window.keys("4").shows("briefing.xml").shows("log.txt").shows("transcript.md");

    // 6 and 7. Merging and finishing wait for a commit, and finishing for the merge.
    window.shows("dirty (1 uncommitted)").keys("M").shows("the worktree is dirty");
    assert!(!desk.path("DISH.md").exists());
    assert_has(&desk.exits(1, "flow finish lunch")["error"], "DISH.md");
    shell(&desk, "cd .twe/worktrees/lunch && git add . && git commit -qm 'Cook lunch'");
    window
        .shows("clean, 1 commit to merge")
        .keys("C-x Enter")
        .shows("merge first")
        .keys("M")
        .shows("Merged twe/lunch into main");
    assert_eq!(desk.text("DISH.md"), "rye\nagain\n");
    window.keys("C-x Enter").shows("Finished run 1");
    // Its agents would now work in the repository itself.
    assert_has(&desk.exits(1, "flow run lunch/02-cook.md")["error"], "its worktree is gone");
    assert_eq!(
        (shell(&desk, "git branch; git log -1 --format=%s"), desk.list(".twe/worktrees").len()),
        ("* main\nCook lunch\n".into(), 0)
    );
}

#[test]
fn a_plan_is_known_after_a_move_and_under_a_new_workspace() {
    let desk = repository();
    std::fs::remove_dir_all(desk.path(".twe")).unwrap();
    desk.twe("flow init lunch --recipe chef-cook-critic --input soup");
    shell(&desk, "mv lunch dîner && mkdir .twe");
    assert_eq!(desk.exits(3, "flow run dîner/01-chef.md")["run"]["input"], "soup");
    assert_eq!(desk.twe("flow runs")["runs"], json!([]));
}

#[test]
fn the_view_gives_the_terminal_back_on_any_exit() {
    let desk = repository();
    desk.twe("flow init lunch --recipe chef-cook-critic --input soup");
    desk.program("view", "stty -g > before; sh -c 'echo $$ > pid; exec twe flow status lunch'; stty -g | cmp - before && echo \"restored $1\"");
    let window = Window::open(&desk);
    for way in ["q", "C-c", "TERM", "INT"] {
        window.keys(&format!("'view {way}' Enter")).shows("not started");
        match way {
            "q" | "C-c" => drop(window.keys(way)),
            signal => drop(shell(&desk, &format!("kill -s {signal} $(cat pid)"))),
        }
        window.shows(&format!("restored {way}"));
        assert_eq!(shell(&desk, "tmux -L user display -p '#{alternate_on} #{cursor_flag}'"), "0 1\n");
    }
    // Nor does it outlive a terminal that is closed.
    window.keys("'view closed' Enter").shows("not started");
    drop(window);
    let process = format!("/proc/{}/cmdline", desk.text("pid").trim());
    until("it is gone", || std::fs::read(&process).unwrap_or_default().is_empty().then_some(()));
}

#[test]
fn closing_the_terminal_ends_the_view_without_a_crash() {
    let desk = repository();
    desk.twe("flow init lunch --recipe chef-cook-critic --input soup");
    desk.program("view", "trap : HUP; twe flow status lunch; echo $? > status");
    let window = Window::open(&desk);
    window.keys("view Enter").shows("not started");
    drop(window);
    let status = until("it ends", || desk.text("status").trim().parse::<u8>().ok());
    // 130 is twe's own answer to a second signal. A panic gives 101, and an abort 134.
    assert!([0, 1, 130].contains(&status), "it ended with {status}");
}

#[test]
fn an_edit_saved_while_the_model_answers_is_kept_and_then_answered() {
    let desk = repository();
    let ((asked, was_asked), (go, may_go)) = (mpsc::channel(), mpsc::channel());
    let may_go = Mutex::new(may_go);
    let model = serve(move |_| {
        asked.send(()).and(Ok(may_go.lock().unwrap().recv())).ok();
        (200, reply("openai", "A reply.", Some("stop")))
    });
    desk.twe(&format!("setup model --model m --url {}", model.url));
    desk.flow("talk", &[("chat", "mode: chat", "Hello.")]);
    desk.twe("flow init lunch --recipe talk");
    let mut twe = desk.spawn("flow run lunch/01-chat.md");
    was_asked.recv().unwrap();
    // As editors save: a new file in its place.
    desk.write("lunch/.new", desk.text("lunch/01-chat.md") + "And goodbye.\n");
    std::fs::rename(desk.path("lunch/.new"), desk.path("lunch/01-chat.md")).unwrap();
    (0..2).for_each(|_| go.send(()).unwrap());
    assert!(twe.0.wait().unwrap().success());
    assert_has(desk.text("lunch/01-chat.md"), "Hello.\nAnd goodbye.\n\n<!-- twe:reply");
    desk.twe("flow run lunch/01-chat.md");
    assert_has(&model.requests.lock().unwrap()[1].1, r#"awaiting_response\">\nHello.\nAnd goodbye."#);
    assert_eq!(desk.twe("flow complete lunch/01-chat.md")["state"], "done");
}

#[test]
fn the_reviewer_sees_the_real_diff_and_a_conflict_touches_neither_side() {
    let desk = repository();
    desk.agent("a", "b=$(cat); case $b in *'You review'*) echo \"$b\";; *) echo 'There is brie.' > PANTRY.md; git commit -qam Brie; echo new > NEW.md; echo Built;; esac");
    desk.exits(3, "flow run build-and-review --input brie");
    let review = desk.twe("flow approve")["steps"][1]["output"]["text"].to_string();
    [r"-There is gouda.\n+There is brie.", "+++ b/NEW.md"].iter().for_each(|it| assert_has(&review, it));

    // From inside the worktree, the workspace is still its parent's.
    let inside = "cd .twe/worktrees/1-build-and-review";
    assert_has(shell(&desk, &format!("{inside} && rm NEW.md && twe flow runs")), "build-and-review");
    shell(&desk, "echo 'There is feta.' > PANTRY.md && git commit -qam Feta");
    let both = || {
        shell(
            &desk,
            &format!(
                "git status -s; git rev-parse HEAD; cat PANTRY.md; {inside}; git status -s; git rev-parse HEAD; cat PANTRY.md"
            ),
        )
    };
    let before = both();
    assert_has(&desk.exits(1, "flow merge")["error"], "would conflict in PANTRY.md");
    assert_has(&desk.exits(1, "flow finish")["error"], "Brie");
    assert_eq!(both(), before);
}

#[test]
fn the_terminal_and_the_canvas_share_their_runs_and_a_workspace_overrides_a_template() {
    let desk = repository();
    desk.agent("a", "grep -A1 '<system_instructions>'");
    desk.write(".twe/templates/chef.md", "You are terse.");
    desk.twe("flow init lunch --recipe chef-cook-critic --input soup");
    desk.twe("flow add lunch --title Wine --mode headless-agent --after 01-chef.md");
    let served = desk.serve();
    assert_eq!(served.ok("GET /api/runs/1", Value::Null)["flow"]["steps"][6]["inputs"], json!(["chef"]));
    served.ok("POST /api/runs/1/steps/chef/rerun", Value::Null);
    served.once("/api/runs/1", "/steps/0/state", "done");
    assert_has(desk.text("lunch/01-chef.md"), "You are terse.");
    assert_eq!(states(&desk.twe("flow status lunch"))[..2], ["done", "waiting"]);

    served.ok("POST /api/flows/research-and-synthesize/runs", json!({ "input": "tea" }));
    served.once("/api/runs/2", "/run/state", "done");
    assert_has(shell(&desk, "twe flow status .twe/runs/2-research-and-synthesize"), "✓ Compare and recommend");
}
