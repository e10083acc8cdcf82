//! Notices when a script, or a file that goes into it, is saved.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use twe_scene::{Folder, Locate};
use twe_store::{Monitor, StampedFiles};

const POLL: Duration = Duration::from_millis(50);

/// Stamps each file before it is read, so that a save during the work is not missed. Missing files count too.
pub struct Watched {
    script: PathBuf,
    files: StampedFiles,
}

impl Watched {
    /// `data` is the table that gives the script's variables.
    pub fn new(script: &Path, data: Option<&Path>) -> Self {
        let files = StampedFiles::default();
        files.add(script);
        if let Some(data) = data {
            files.add(data);
        }
        Self { script: script.into(), files }
    }

    /// Waits for a change. False if it is cancelled first.
    pub fn wait(&self, monitor: &dyn Monitor) -> bool {
        while !monitor.cancelled() && self.files.first_changed().is_none() {
            std::thread::sleep(POLL);
        }
        // An editor may write in several steps.
        std::thread::sleep(POLL / 2);
        !monitor.cancelled()
    }

    /// A voice is a model with its settings beside it, and may be named by its folder.
    fn add_voice(&self, named: &Path) {
        let in_folder = named.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        for path in in_folder.chain([named.to_owned()]) {
            if path.extension().is_some_and(|ending| ending == "onnx") {
                self.files.add(&path);
                self.files.add(&path.with_added_extension("json"));
            }
        }
    }
}

impl Locate for Watched {
    fn locate(&self, src: &str, monitor: &dyn Monitor) -> Result<PathBuf, String> {
        self.files.add(&self.script.with_file_name(src));
        let found = Folder::beside(&self.script).locate(src, monitor)?;
        // It may have been found under another spelling.
        self.files.add(&found);
        self.add_voice(&found);
        Ok(found)
    }
}
