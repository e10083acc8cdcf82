//! The parent's side: starts a child, follows it, and ends it.

use std::{
    io::{BufRead, BufReader, Read, Write},
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{
        Condvar, Mutex,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread::JoinHandle,
    time::{Duration, Instant},
};

use twe_store::locked;

use crate::{CHILD_COMMAND, Line, Made, Make, Request, Source};

/// A child that reports nothing for this long is stuck, as in a shader that never ends.
const SILENCE: Duration = Duration::from_secs(300);
const WARM: usize = 3;
const LONGEST_QUEUE: Duration = Duration::from_secs(20);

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

/// Follows a job.
pub trait Watch {
    fn report(&self, _activity: &str, _progress: Option<f64>) {}

    fn is_wanted(&self) -> bool {
        true
    }
}

impl Watch for () {}

/// A child process.
pub struct Worker {
    child: Child,
    lines: Receiver<String>,
    errors: Option<JoinHandle<String>>,
    _scratch: tempfile::TempDir,
}

impl Worker {
    /// One for the `background` yields the cores to whatever a person is waiting for.
    pub fn start(workspace: &Path, background: bool) -> Result<Self, Fault> {
        let start = || {
            let scratch = tempfile::TempDir::with_prefix("twe-job-")?;
            // On Linux this names the running program even after an upgrade has replaced its file.
            let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
            let mut command = Command::new::<PathBuf>(program);
            command.arg0("twe").arg(CHILD_COMMAND).arg(workspace).arg(scratch.path()).env("TMPDIR", scratch.path());
            // A group of its own, so that Ctrl-C reaches only its parent, which knows what to keep.
            let mut child =
                command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
            if background {
                // SAFETY: it takes plain numbers, and at worst fails.
                unsafe { libc::setpriority(libc::PRIO_PROCESS, child.id(), 10) };
            }
            let ((sender, lines), stdout, mut stderr) = (mpsc::channel(), child.stdout.take(), child.stderr.take());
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
            Ok(Self { child, lines, errors: Some(errors), _scratch: scratch })
        };
        start().map_err(|error: std::io::Error| Fault::Failed(format!("cannot start the renderer: {error}")))
    }

    pub fn make(&mut self, source: Source, make: Make, watch: &dyn Watch) -> Result<Made, Fault> {
        // If the child is gone, reading says why.
        self.child
            .stdin
            .as_mut()
            .map(|stdin| stdin.write_all(format!("{}\n", serde_json::json!(Request { source, make })).as_bytes()));
        let mut heard = Instant::now();
        loop {
            match self.lines.recv_timeout(Duration::from_millis(100)).map(|line| serde_json::from_str(&line)) {
                Ok(Ok(Line::Done(made))) => return Ok(*made),
                Ok(Ok(Line::Failed(error))) => return Err(Fault::Failed(error)),
                _ if !watch.is_wanted() => return Err(Fault::Cancelled),
                Ok(Ok(Line::Progress(activity, progress))) => {
                    heard = Instant::now();
                    watch.report(&activity, progress);
                }
                Err(RecvTimeoutError::Disconnected) => {
                    let status = self.child.wait().map(|status| status.to_string()).unwrap_or_default();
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

impl Drop for Worker {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// A few warm children, for the checks and frames that someone is waiting for.
pub struct Pool {
    workspace: PathBuf,
    /// The idle ones, and how many are at work.
    workers: Mutex<(Vec<Worker>, usize)>,
    freed: Condvar,
}

impl Pool {
    pub fn new(workspace: &Path) -> Self {
        Self { workspace: workspace.into(), workers: Mutex::default(), freed: Condvar::new() }
    }

    pub fn make(&self, source: Source, make: Make) -> Result<Made, Fault> {
        let idle = {
            let waited = self.freed.wait_timeout_while(locked(&self.workers), LONGEST_QUEUE, |(_, busy)| *busy >= WARM);
            let (mut workers, _) = waited.ok().filter(|(_, wait)| !wait.timed_out()).ok_or(Fault::Busy)?;
            let (idle, busy) = &mut *workers;
            *busy += 1;
            idle.pop()
        };
        let mut worker = idle.map_or_else(|| Worker::start(&self.workspace, false), Ok);
        let made = match &mut worker {
            Ok(worker) => worker.make(source, make, &()),
            Err(fault) => Err(Fault::Failed(fault.to_string())),
        };
        let (idle, busy) = &mut *locked(&self.workers);
        idle.extend(worker.ok().filter(|_| !matches!(made, Err(Fault::Crashed(_)))));
        *busy -= 1;
        self.freed.notify_one();
        made
    }
}
