//! The parent's side: starts a child, follows it, and ends it.

use std::{
    io::{BufRead, BufReader, Read, Write},
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{self, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread::JoinHandle,
    time::{Duration, Instant},
};

use serde::{Serialize, de::DeserializeOwned};

use crate::{Line, serve::GRACE};

/// A child that reports nothing for this long is stuck.
const SILENCE: Duration = Duration::from_secs(300);

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Failed(String),
    #[error("the renderer ended unexpectedly: {0}")]
    Crashed(String),
    #[error("too many checks and frames are waiting; try again")]
    Busy,
    #[error("cancelled")]
    Cancelled,
}

/// Follows a request.
pub trait Watch {
    fn report(&self, _activity: &str, _progress: Option<f64>) {}

    fn is_wanted(&self) -> bool {
        true
    }
}

impl Watch for () {}

pub struct Child {
    process: process::Child,
    lines: Receiver<String>,
    errors: Option<JoinHandle<String>>,
    _scratch: tempfile::TempDir,
}

impl Child {
    /// Runs this program's `command` with a scratch folder as its first argument. `prepare` gets that folder too.
    pub fn start(
        command: &str,
        prepare: impl FnOnce(&mut Command, &Path) -> std::io::Result<()>,
    ) -> Result<Self, Fault> {
        let start = || {
            let scratch = tempfile::TempDir::with_prefix("twe-job-")?;
            // On Linux this names the running program even after an upgrade has replaced its file.
            let program: PathBuf =
                if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
            let mut launch = Command::new(program);
            prepare(launch.arg0("twe").arg(command).arg(scratch.path()).env("TMPDIR", scratch.path()), scratch.path())?;
            // A group of its own, so that Ctrl-C reaches only its parent, which knows what to keep.
            let mut process =
                launch.process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
            let ((sender, lines), stdout, mut stderr) = (mpsc::channel(), process.stdout.take(), process.stderr.take());
            std::thread::spawn(move || {
                stdout
                    .into_iter()
                    .flat_map(|it| BufReader::new(it).lines().map_while(Result::ok))
                    .try_for_each(|line| sender.send(line))
            });
            let errors = std::thread::spawn(move || {
                let mut bytes = Vec::new();
                stderr.as_mut().map(|it| it.read_to_end(&mut bytes));
                String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(600)..]).trim().to_owned()
            });
            Ok(Self { process, lines, errors: Some(errors), _scratch: scratch })
        };
        start().map_err(|error: std::io::Error| Fault::Failed(format!("cannot start the renderer: {error}")))
    }

    /// Has it yield the cores to whatever a person is waiting for.
    pub fn in_background(self) -> Self {
        // SAFETY: it takes plain numbers, and at worst fails.
        unsafe { libc::setpriority(libc::PRIO_PROCESS, self.process.id(), 10) };
        self
    }

    /// After anything but a result or [`Fault::Failed`], the child is of no more use.
    pub fn ask<A: DeserializeOwned>(&mut self, request: &impl Serialize, watch: &dyn Watch) -> Result<A, Fault> {
        let line = serde_json::to_string(request).map_err(|error| Fault::Failed(error.to_string()))? + "\n";
        // If the child is gone, reading says why.
        self.process.stdin.as_mut().map(|stdin| stdin.write_all(line.as_bytes()));
        let mut heard = Instant::now();
        loop {
            match self.lines.recv_timeout(Duration::from_millis(100)).map(|line| serde_json::from_str(&line)) {
                Ok(Ok(Line::Done(answer))) => return Ok(answer),
                Ok(Ok(Line::Failed(error))) => return Err(Fault::Failed(error)),
                _ if !watch.is_wanted() => return Err(Fault::Cancelled),
                Ok(Ok(Line::Progress(activity, progress))) => {
                    heard = Instant::now();
                    watch.report(&activity, progress);
                }
                Err(RecvTimeoutError::Disconnected) => {
                    let status = self.process.wait().map(|status| status.to_string()).unwrap_or_default();
                    let errors = self.errors.take().and_then(|errors| errors.join().ok()).unwrap_or_default();
                    return Err(Fault::Crashed(format!("{status}\n{errors}").trim().into()));
                }
                _ if heard.elapsed() > SILENCE => {
                    return Err(Fault::Crashed(format!(
                        "it made no progress for {} s, and was ended",
                        SILENCE.as_secs()
                    )));
                }
                _ => {}
            }
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let end = Instant::now() + GRACE;
        while self.lines.recv_timeout(end.saturating_duration_since(Instant::now())).is_ok() {}
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
