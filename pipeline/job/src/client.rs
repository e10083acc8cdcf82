//! The parent's side: a child for one long job, or a few warm ones for short jobs.

use std::{
    path::{Path, PathBuf},
    sync::{Condvar, Mutex},
    time::Duration,
};

use twe_child::{Child, Fault, Watch};
use twe_farm::Address;
use twe_flow::Backend;
use twe_store::locked;

use crate::{CHILD_COMMAND, Made, Make, Request, Source};

const WARM: usize = 3;
const LONGEST_QUEUE: Duration = Duration::from_secs(20);

fn start(workspace: &Path) -> Result<Child, Fault> {
    Child::start(CHILD_COMMAND, |command, _| {
        command.arg(workspace);
        Ok(())
    })
}

/// Makes something in a child of its own. With `farm`, a finished video's segments are made there.
pub fn make(
    workspace: &Path,
    source: Source,
    make: Make,
    backend: Backend,
    farm: Option<Address>,
    watch: &dyn Watch,
) -> Result<Made, Fault> {
    start(workspace)?.in_background().ask(&Request { source, make, backend, farm }, watch)
}

/// For the checks and frames that someone is waiting for.
pub struct Pool {
    workspace: PathBuf,
    /// The idle children, and how many are at work.
    children: Mutex<(Vec<Child>, usize)>,
    freed: Condvar,
}

impl Pool {
    pub fn new(workspace: &Path) -> Self {
        Self { workspace: workspace.into(), children: Mutex::default(), freed: Condvar::new() }
    }

    pub fn make(&self, source: Source, make: Make) -> Result<Made, Fault> {
        let idle = {
            let waited =
                self.freed.wait_timeout_while(locked(&self.children), LONGEST_QUEUE, |(_, busy)| *busy >= WARM);
            let (mut children, _) = waited.ok().filter(|(_, wait)| !wait.timed_out()).ok_or(Fault::Busy)?;
            children.1 += 1;
            children.0.pop()
        };
        let made = idle.map_or_else(|| start(&self.workspace), Ok).and_then(|mut child| {
            let made = child.ask(&Request { source, make, backend: Backend::Auto, farm: None }, &());
            if !matches!(made, Err(Fault::Crashed(_))) {
                locked(&self.children).0.push(child);
            }
            made
        });
        locked(&self.children).1 -= 1;
        self.freed.notify_one();
        made
    }
}
