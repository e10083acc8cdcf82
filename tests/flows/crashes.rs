//! `kill -9`, a crashing render, and databases of other versions.

use std::{collections::HashMap, time::Duration};

use serde_json::json;
use twe_flow::{Phase, RunState};

use crate::{
    desk::{Desk, repository},
    office::{assert_has, plain_script, states, until},
};

#[test]
fn after_200_kills_no_finished_step_is_lost_or_done_twice() {
    let desk = Desk::office();
    // Each call leaves its step's folder in a list, and gives an answer of its own.
    desk.agent("a", "dirname \"$(dirname \"$TWE_BRIEFING\")\" >> \"$DESK/calls\"; echo \"answer $$\"");
    let script = plain_script("red").to_string();
    let steps = [
        ("a", "", "A"),
        ("b", "inputs: a", "B"),
        ("c", "inputs: a", "C"),
        ("d", "inputs: [b, c]; start: first", "D"),
        ("e", "type: text; inputs: d", "E"),
        ("f", "inputs: [e, b, c]", "F"),
        ("g", "type: video; inputs: e", script.as_str()),
    ];
    desk.flow("f", &steps);
    let (workspace, mut rng) = (desk.workspace(), fastrand::Rng::with_seed(9));
    let calls = |run: i64, step: &str| {
        desk.text("calls").lines().filter(|it| it.ends_with(&format!("/{run}-f/.artifacts/{step}"))).count()
    };
    let (mut finished, mut caught_running) = (HashMap::new(), 0);
    let mut look = || {
        for run in workspace.runs(None, 3).unwrap() {
            for step in workspace.run_view(run.id).unwrap().steps {
                let now = (step.output.clone(), calls(run.id, &step.id));
                let known = if step.phase == Phase::Done {
                    Some(&*finished.entry((run.id, step.id.clone())).or_insert(now.clone()))
                } else {
                    finished.get(&(run.id, step.id.clone()))
                };
                assert!(
                    known.is_none_or(|known| *known == now),
                    "run {} step {}: {known:?} became {now:?}",
                    run.id,
                    step.id
                );
            }
        }
    };
    for kill in 0..200 {
        let open = workspace.runs(None, 1).unwrap().pop().filter(|run| run.state != RunState::Done);
        let seen = workspace.last_change().unwrap();
        let twe = desk.spawn(&open.map_or("flow run f".into(), |run| format!("flow run {}", run.id)));
        // Most kills come amid the work, however slowly the process starts; some come while it starts or recovers.
        if kill % 5 != 0 {
            until("it begins", || (workspace.last_change().unwrap() != seen).then_some(()));
        }
        std::thread::sleep(Duration::from_micros(rng.u64(..if kill % 3 == 0 { 150_000 } else { 25_000 })));
        drop(twe);
        let latest = || {
            workspace.runs(None, 1).unwrap().pop().map_or(Vec::new(), |run| workspace.run_view(run.id).unwrap().steps)
        };
        caught_running += usize::from(latest().iter().any(|step| step.phase == Phase::Running));
        if kill % 2 == 0 {
            until("the lock is free", || workspace.lock_engine().unwrap());
            assert!(latest().iter().all(|step| step.phase != Phase::Running));
        }
        look();
    }
    let runs = workspace.runs(None, 1000).unwrap();
    assert_eq!(states(&desk.twe(&format!("flow run {}", runs[0].id))), ["done"; 7]);
    look();
    assert!(caught_running >= 50, "only {caught_running} kills came while a step ran");
    assert_eq!(workspace.library(None).unwrap().len(), runs.len().min(100));
    for run in runs {
        assert_eq!(workspace.run_info(run.id).unwrap().state, RunState::Done);
        for step in workspace.run_view(run.id).unwrap().steps.iter().filter(|step| step.work.task.is_some()) {
            let file = desk.text(&format!("{}/{}", run.folder, step.file));
            assert_eq!(
                (file.matches("<!-- twe:reply").count(), file.contains(&step.output.as_ref().unwrap().text)),
                (1, true),
                "{file}"
            );
        }
    }
}

#[test]
fn a_render_that_crashes_costs_one_job() {
    let desk = Desk::office();
    let served = desk.serve();
    let long =
        json!({ "scenes": [{ "duration": 3000, "camera": "auto", "layers": [{ "type": "text", "text": "Long" }] }] });
    served.ok("POST /api/jobs", json!({ "script": long }));
    let child = until("the child starts", || {
        let threads = std::fs::read_dir(format!("/proc/{}/task", served.process.0.id())).unwrap().flatten();
        threads
            .filter_map(|thread| {
                std::fs::read_to_string(thread.path().join("children")).ok()?.trim().parse::<i32>().ok()
            })
            .next()
    });
    // SAFETY: it is the child of the server that this test started.
    unsafe { libc::kill(child, libc::SIGABRT) };
    assert_has(&served.once("/api/jobs/1", "/state", "failed")["error"], "SIGABRT");
    served.ok("POST /api/jobs", json!({ "script": plain_script("red") }));
    served.once("/api/jobs/2", "/state", "done");
}

#[test]
fn a_newer_database_is_refused_untouched() {
    let desk = Desk::office();
    desk.twe("message hello");
    rusqlite::Connection::open(desk.path(".twe/twe.db")).unwrap().pragma_update(None, "user_version", 99).unwrap();
    let before = desk.read(".twe/twe.db");
    for command in ["flow list", "make idea", "serve --port 0 --no-open", "mcp"] {
        assert_has(&desk.exits(1, command)["error"], "written by a newer twe");
    }
    assert!(desk.read(".twe/twe.db") == before);
}

/// Each folder in `formats` is a workspace as a release stored it, in mid-run: SQL, with its files beside it.
#[test]
fn every_released_format_opens_whole() {
    for format in repository("tests/flows/formats").read_dir().unwrap().flatten() {
        let desk = Desk::office();
        assert!(
            std::process::Command::new("cp")
                .arg("-R")
                .arg(format.path().join("."))
                .arg(desk.path(".twe"))
                .status()
                .unwrap()
                .success()
        );
        rusqlite::Connection::open(desk.path(".twe/twe.db"))
            .unwrap()
            .execute_batch(&desk.text(".twe/twe.sql"))
            .unwrap();
        assert_eq!(desk.twe("flow show kept")["flow"]["steps"].as_array().unwrap().len(), 4);
        let view = desk.twe("flow status 1");
        assert_eq!(
            (states(&view), &view["run"]["input"]),
            (vec!["done", "done", "waiting_for_approval", "waiting"], &"The input".into())
        );
        assert_eq!(view["steps"][1]["output"]["text"], "An answer");
        let handle = view["steps"][0]["output"]["media"][0]["handle"].as_str().unwrap();
        desk.twe(&format!("media get {handle} dot.svg"));
        assert_has(desk.text("dot.svg"), "<circle");
        assert_eq!(desk.twe("message")["messages"][0]["text"], "A message");
        assert_eq!(desk.twe("schedule")["schedules"][0]["timetable"]["timeZone"], "Europe/Paris");
        assert_eq!(desk.twe("task")["tasks"][0]["title"], "A task");
        desk.exits(3, "flow approve 1");
        assert_eq!(desk.twe("task complete 3 fine")["state"], "done");
    }
}
