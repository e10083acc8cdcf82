//! Tells cheaply whether a file has been touched. What is cached never depends on it: see [`crate::MediaFile`].

use std::{
    fs::Metadata,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::Mutex,
};

use crate::locked;

/// What changes when a file is written or replaced.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileStamp {
    inode: u64,
    length: u64,
    /// A copy can keep its source's modification time, but not its change time.
    changed_seconds: i64,
    changed_nanoseconds: i64,
}

impl FileStamp {
    /// `None` while there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        path.metadata().ok().as_ref().map(Self::from)
    }
}

impl From<&Metadata> for FileStamp {
    fn from(metadata: &Metadata) -> Self {
        Self {
            inode: metadata.ino(),
            length: metadata.len(),
            changed_seconds: metadata.ctime(),
            changed_nanoseconds: metadata.ctime_nsec(),
        }
    }
}

/// Some files, as they were just before they were read. A missing file changes by appearing.
#[derive(Default)]
pub struct StampedFiles(Mutex<Vec<StampedFile>>);

struct StampedFile {
    path: PathBuf,
    stamp: Option<FileStamp>,
}

impl StampedFiles {
    pub fn add(&self, path: &Path) {
        locked(&self.0).push(StampedFile { path: path.to_owned(), stamp: FileStamp::of(path) });
    }

    pub fn first_changed(&self) -> Option<PathBuf> {
        let files = locked(&self.0);
        let changed = files.iter().find(|file| FileStamp::of(&file.path) != file.stamp)?;
        Some(changed.path.clone())
    }
}
