//! Folders for work in progress, which no ending of a process leaves behind for long.
//!
//! A folder is locked while its process lives and is removed with its value. After `kill -9` the lock is free, and the
//! next process to make a folder in the same place removes the dead one.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use tempfile::TempDir;

use crate::locked;

const PREFIX: &str = ".twe-partial-";
const LOCK: &str = "lock";

/// This process's folder in each place where it has had one.
static OURS: Mutex<BTreeMap<PathBuf, Weak<Scratch>>> = Mutex::new(BTreeMap::new());

pub struct Scratch {
    folder: TempDir,
    _lock: File,
}

impl Scratch {
    /// This process's folder in `parent`, which is created too.
    pub fn within(parent: &Path) -> io::Result<Arc<Self>> {
        let (parent, mut ours) = (std::path::absolute(parent)?, locked(&OURS));
        match ours.get(&parent).map(Weak::upgrade) {
            Some(Some(scratch)) if scratch.path().exists() => return Ok(scratch),
            Some(_) => {}
            // Only once, since a batch writes thousands of files to one folder.
            None => Self::sweep(&parent),
        }
        fs::create_dir_all(&parent)?;
        let folder = TempDir::with_prefix_in(PREFIX, &parent)?;
        // The lock gets its name once it is held, so that no sweep finds it free. Where a file system has no locks,
        // no sweep can take one either.
        let lock = File::create(folder.path().join("new"))?;
        lock.lock().ok();
        fs::rename(folder.path().join("new"), folder.path().join(LOCK))?;
        let scratch = Arc::new(Self { folder, _lock: lock });
        ours.insert(parent, Arc::downgrade(&scratch));
        Ok(scratch)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Removes the folders of processes that have died.
    pub(crate) fn sweep(parent: &Path) {
        let entries = fs::read_dir(parent).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
            let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
            let is_dead = match File::options().write(true).open(entry.path().join(LOCK)) {
                Ok(lock) => lock.try_lock().is_ok(),
                Err(error) => error.kind() == io::ErrorKind::NotFound && age() > Some(Duration::from_secs(3600)),
            };
            if is_dead {
                fs::remove_dir_all(entry.path()).ok();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_takes_the_dead_and_leaves_the_living() {
        let parent = tempfile::tempdir().unwrap();
        let [dead, theirs] = [&format!("{PREFIX}dead"), "theirs"].map(|name| parent.path().join(name));
        for folder in [&dead, &theirs] {
            fs::create_dir(folder).unwrap();
            fs::write(folder.join(LOCK), "").unwrap();
        }
        let living = Scratch::within(parent.path()).unwrap();
        Scratch::sweep(parent.path());
        assert_eq!([&dead, &theirs, living.path()].map(Path::exists), [false, true, true]);
    }
}
