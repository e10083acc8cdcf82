//! Finding and opening a workspace, and the lock that its engine holds.

use std::{
    ffi::OsStr,
    fs::{self, File},
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    sync::Mutex,
};

use twe_store::{IoContext, PendingFile, path_text};

use crate::{Result, changes::Bell, database::Database, runs::Label};

const FOLDER: &str = ".twe";
/// Flows and templates are for sharing; the rest belongs to this computer.
const IGNORED: &str = "/*\n!/flows\n!/templates\n";

pub struct Workspace {
    root: PathBuf,
    pub(crate) database: Mutex<Database>,
    pub(crate) bell: Bell,
}

/// Held by the one process that runs a workspace's steps and schedules. The system frees it when that process ends.
pub struct EngineLock {
    _file: File,
}

/// The repository that `folder` is a linked worktree of.
fn main_checkout(folder: &Path) -> Option<PathBuf> {
    let link = fs::read(folder.join(".git")).ok()?;
    let git = folder.join(OsStr::from_bytes(link.strip_prefix(b"gitdir:")?.trim_ascii()));
    let common = git.join(fs::read_to_string(git.join("commondir")).ok()?.trim()).canonicalize().ok()?;
    common.parent().map(Path::to_owned)
}

impl Workspace {
    /// The folder of the workspace that `start` lies in: the nearest with `.twe` in it, or else the one in `home`.
    pub fn find(start: &Path, home: &Path) -> PathBuf {
        let start = start.canonicalize().unwrap_or_else(|_| start.into());
        // A run's own folder or worktree, even where that holds a committed `.twe`.
        let inside = start.ancestors().find(|folder| folder.ends_with(FOLDER) && folder.join("twe.db").exists());
        let holds = |folder: &Path| folder.join(FOLDER).is_dir();
        let nearest = |folder: &Path| match main_checkout(folder) {
            Some(parent) => parent.ancestors().find(|it| holds(it)).map(Path::to_owned),
            None => holds(folder).then(|| folder.to_owned()),
        };
        let label =
            start.ancestors().take(2).find_map(Label::of).map(|label| label.workspace).filter(|root| holds(root));
        let found =
            inside.and_then(Path::parent).map(Path::to_owned).or(label).or_else(|| start.ancestors().find_map(nearest));
        found.unwrap_or_else(|| home.join("workspace"))
    }

    /// Opens the workspace in `root`, making it if need be.
    pub fn open(root: &Path) -> Result<Self> {
        let folder = root.join(FOLDER);
        fs::create_dir_all(&folder).writing(&folder)?;
        let root = root.canonicalize().reading(root)?;
        let database = Mutex::new(Database::open(&root.join(FOLDER).join("twe.db"))?);
        if !folder.join(".gitignore").exists() {
            PendingFile::write(&folder.join(".gitignore"), IGNORED)?;
        }
        Ok(Self { root, database, bell: Bell::default() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A path in `.twe`.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(FOLDER).join(name)
    }

    /// As the database keeps a path: from the root where it can, so that a workspace can move.
    pub(crate) fn stored_path(&self, path: &Path) -> String {
        path_text::encode(path.strip_prefix(&self.root).unwrap_or(path))
    }

    /// The whole path that [`Self::stored_path`] stands for.
    pub(crate) fn restored_path(&self, stored: &str) -> PathBuf {
        self.root.join(path_text::decode(stored))
    }

    /// False once its folder has been moved or deleted under this process.
    pub fn is_in_place(&self) -> bool {
        self.path("twe.db").exists()
    }

    /// Takes the lock if it is free, and puts back in the queue whatever its last holder left unfinished.
    pub fn lock_engine(&self) -> Result<Option<EngineLock>> {
        let path = self.path("engine.lock");
        let file = File::options().create(true).append(true).open(&path).writing(&path)?;
        match file.try_lock() {
            Ok(()) => self.recover().map(|()| Some(EngineLock { _file: file })),
            Err(fs::TryLockError::WouldBlock) => Ok(None),
            Err(fs::TryLockError::Error(error)) => Ok(Err(error).writing(&path)?),
        }
    }
}
