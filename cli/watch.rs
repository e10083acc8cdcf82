//! Notices when a script, or a file that it names, is saved.

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
    time::{Duration, SystemTime},
};

use twe_scene::{Folder, Locate};
use twe_store::{Monitor, locked};

const POLL: Duration = Duration::from_millis(50);

/// A file's length and time; `None` while it does not exist.
type Stamp = Option<(u64, SystemTime)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().and_then(|meta| Some((meta.len(), meta.modified().ok()?)))
}

/// Stamps each file before it is read, so that a save during the work is not missed. Missing files count too.
pub struct Watched {
    script: PathBuf,
    files: Mutex<Vec<(PathBuf, Stamp)>>,
}

impl Watched {
    pub fn new(script: &Path) -> Self {
        Self { script: script.into(), files: Mutex::new(vec![(script.into(), stamp(script))]) }
    }

    /// Waits for a change. False if it is cancelled first.
    pub fn wait(&self, monitor: &dyn Monitor) -> bool {
        while !monitor.cancelled() && locked(&self.files).iter().all(|(path, before)| stamp(path) == *before) {
            std::thread::sleep(POLL);
        }
        // An editor may write in several steps.
        std::thread::sleep(POLL / 2);
        !monitor.cancelled()
    }
}

impl Locate for Watched {
    fn locate(&self, src: &str, monitor: &dyn Monitor) -> Result<PathBuf, String> {
        let path = self.script.with_file_name(src);
        locked(&self.files).push((path.clone(), stamp(&path)));
        Folder::beside(&self.script).locate(src, monitor)
    }
}
