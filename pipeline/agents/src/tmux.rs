//! An interactive agent, in a tmux server of its own so that it has an agent's environment and ends with twe.

use std::{
    process::{self, Stdio},
    time::Duration,
};

use twe_store::{Digest, path_text};
use twe_workspace::Workspace;

use crate::{Call, Command, Stop, Wish, tether::Tether};

const SESSION: &str = "twe";
/// tmux can close a pane before it has read a program's last words, so the pane outlives the agent by a moment.
const LINGER: &str = "trap : INT; \"$@\"; status=$?; sleep 0.3; exit $status";
const SET_UP: [&str; 5] = [
    "start-server",
    "set -g remain-on-exit on",
    "set -gq remain-on-exit-format ",
    "set -g history-limit 100000",
    // What a full-screen program shows must reach the history, which is the transcript.
    "set -g alternate-screen off",
];

fn socket(workspace: &Workspace, task: i64) -> String {
    format!("twe-{}-{task}", &Digest::of(workspace.root()).to_string()[..6])
}

/// The command that joins a task's session.
pub fn attach_command(workspace: &Workspace, task: i64) -> [String; 6] {
    ["tmux", "-L", &socket(workspace, task), "attach", "-t", SESSION].map(str::to_owned)
}

fn output(command: &mut process::Command) -> Result<String, String> {
    let output = command
        .env_remove("TMUX")
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("an interactive agent needs tmux, which did not start: {error}"))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into()),
        false => Err(format!("tmux says: {}", String::from_utf8_lossy(&output.stderr).trim())),
    }
}

/// Runs until the agent ends or a person completes the step, and gives the transcript.
pub(crate) fn session(call: &Call<'_>, agent: &Command) -> Result<String, Stop> {
    let socket = socket(call.workspace, call.task.id);
    let _tether = Tether::new("tmux -L \"$1\" kill-server", &socket)?;
    let mut start = call.launch(agent, "tmux")?;
    start.args(["-u", "-L", &socket]).args(SET_UP.iter().flat_map(|line| line.split(' ').chain([";"])));
    // tmux reads a final `;` as its own.
    let words = call.filled(agent.interactive.as_ref().unwrap_or(&agent.command));
    let words = words.iter().map(|word| word.strip_suffix(';').map_or(word.clone(), |word| format!("{word}\\;")));
    output(
        start
            .args(["new-session", "-d", "-s", SESSION, "-x", "120", "-y", "40", "/bin/sh", "-c", LINGER, "twe"])
            .args(words.map(|word| path_text::decode(&word))),
    )
    .map_err(Stop::Failed)?;
    call.overseer.report(&format!("Join with: {}", attach_command(call.workspace, call.task.id).join(" ")));

    let look = [
        "display",
        "-p",
        "-t",
        SESSION,
        "#{pane_dead}:#{pane_dead_status}",
        ";",
        "capture-pane",
        "-p",
        "-J",
        "-S",
        "-",
        "-t",
        SESSION,
    ];
    let mut transcript = String::new();
    loop {
        let wish = call.overseer.wish();
        // If the person has closed the session, what was last seen stands.
        let Ok(seen) = output(process::Command::new("tmux").args(["-u", "-L", &socket]).args(look)) else {
            return Ok(transcript);
        };
        let (state, screen) = seen.split_once('\n').unwrap_or((&seen, ""));
        let screen = screen.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
        if screen.trim() != transcript {
            transcript = screen.trim().into();
            call.log.replace(&transcript);
        }
        match (state.strip_prefix("1:"), wish) {
            (_, Wish::Abandon) => return Err(Stop::Abandoned),
            (Some("0" | "" | "130"), _) | (None, Wish::WrapUp) => {
                return Ok(if transcript.is_empty() {
                    "The session ended with nothing on its screen.".into()
                } else {
                    transcript
                });
            }
            (Some(status), _) => {
                return Err(Stop::Failed(format!(
                    "`{}` ended with status {status}\n{}",
                    call.name,
                    transcript.lines().last().unwrap_or_default()
                )));
            }
            (None, Wish::GoOn) => std::thread::sleep(Duration::from_millis(200)),
        }
    }
}
