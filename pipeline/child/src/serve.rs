//! The child's side.

use std::{
    error::Error,
    io::{self, Write},
    path::Path,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc,
    },
    time::{Duration, Instant},
};

use serde::{Serialize, de::DeserializeOwned};
use twe_store::{Monitor, Progress, locked};

use crate::Line;

const REPORT_EVERY: Duration = Duration::from_millis(250);
/// How long work gets to tidy up once the parent has let go.
pub const GRACE: Duration = Duration::from_millis(500);

static IS_ORPHAN: AtomicBool = AtomicBool::new(false);

fn send<T: Serialize>(line: &Line<T>) {
    writeln!(io::stdout(), "{}", serde_json::json!(line)).ok();
}

/// Passes progress to the parent, a few times a second.
pub struct Reporter(Mutex<Instant>);

impl Reporter {
    pub fn tell(&self, activity: &str, progress: Option<f64>) {
        let mut last = locked(&self.0);
        if last.elapsed() >= REPORT_EVERY {
            *last = Instant::now();
            send::<()>(&Line::Progress(activity.into(), progress));
        }
    }
}

impl Monitor for Reporter {
    fn report(&self, progress: Progress<'_>) {
        let share = |done: u64, total: u64| done as f64 / total.max(1) as f64;
        match progress {
            Progress::Download { name, bytes, total } => {
                self.tell(&format!("Downloading {name}"), total.map(|total| share(bytes, total)))
            }
            Progress::Speech { lines, total } => self.tell("Speaking", Some(share(lines as u64, total as u64))),
            Progress::Frames { frames, total } => self.tell("Rendering", Some(share(frames, total))),
        }
    }

    fn cancelled(&self) -> bool {
        IS_ORPHAN.load(Relaxed)
    }
}

/// Answers requests until the parent lets go, then removes `scratch` and ends the process, whatever is under way.
pub fn serve<Q: DeserializeOwned, A: Serialize>(
    scratch: &Path,
    mut answer: impl FnMut(Q, &Reporter) -> Result<A, Box<dyn Error>>,
) -> ! {
    let ((sender, requests), leftovers) = (mpsc::channel(), scratch.to_owned());
    let end = move || -> ! {
        std::fs::remove_dir_all(&leftovers).ok();
        // SAFETY: it runs no handlers, which `exit` would while other threads still use what they free.
        unsafe { libc::_exit(0) }
    };
    let end_anyway = end.clone();
    std::thread::spawn(move || {
        io::stdin().lines().map_while(io::Result::ok).for_each(move |line| drop(sender.send(line)));
        IS_ORPHAN.store(true, Relaxed);
        std::thread::sleep(GRACE);
        end_anyway()
    });
    let reporter = Reporter(Mutex::new(Instant::now()));
    for line in requests {
        let result = serde_json::from_str(&line).map_err(Into::into).and_then(|request| answer(request, &reporter));
        send(&result.map_or_else(|error| Line::Failed(error.to_string()), Line::Done));
    }
    end()
}
