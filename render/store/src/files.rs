//! Reading text, writing outputs whole or not at all, and errors that name their file.

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use tempfile::TempPath;

use crate::Scratch;

const MAX_TEXT_MB: u64 = 256;

/// An I/O error with the file it happened on.
#[derive(Debug, thiserror::Error)]
#[error("cannot {verb} {}: {cause}", path.display())]
pub struct FileError {
    verb: &'static str,
    pub path: PathBuf,
    pub cause: io::Error,
}

/// Adds the file to an I/O error.
pub trait IoContext<T> {
    fn reading(self, path: &Path) -> Result<T, FileError>;
    fn writing(self, path: &Path) -> Result<T, FileError>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn reading(self, path: &Path) -> Result<T, FileError> {
        self.map_err(|cause| FileError { verb: "read", path: path.to_owned(), cause })
    }

    fn writing(self, path: &Path) -> Result<T, FileError> {
        self.map_err(|cause| FileError { verb: "write", path: path.to_owned(), cause })
    }
}

/// The folder of all data and caches: `TWE_HOME`, or `twe` in the user's data folder.
pub fn home() -> PathBuf {
    match std::env::var_os("TWE_HOME").filter(|home| !home.is_empty()) {
        Some(home) => home.into(),
        None => dirs::data_local_dir().unwrap_or_default().join("twe"),
    }
}

/// All of `source`, unless that is more than a limit.
pub fn read_at_most(source: impl Read, megabytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if source.take((megabytes << 20) + 1).read_to_end(&mut bytes)? as u64 > megabytes << 20 {
        return Err(io::Error::other(format!("it is larger than {megabytes} MB")));
    }
    Ok(bytes)
}

/// Reads UTF-8, or UTF-16 with its byte order mark. Every line of the result ends in a line feed alone.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    fs::File::open(path).and_then(decode_text).reading(path)
}

pub(crate) fn decode_text(source: impl Read) -> io::Result<String> {
    let bytes = read_at_most(source, MAX_TEXT_MB)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let line = text.split('\u{fffd}').next().map_or(0, |before| before.matches('\n').count()) + 1;
        return Err(io::Error::other(format!("line {line} is not UTF-8; save the file as UTF-8")));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// An output in a hidden folder beside its final name. Dropping it leaves any earlier output as it was.
pub struct PendingFile {
    temporary: TempPath,
    target: PathBuf,
    _scratch: Arc<Scratch>,
}

impl PendingFile {
    /// Also creates the target's folder.
    pub fn create(target: &Path) -> Result<Self, FileError> {
        if target.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into()).writing(target);
        }
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let scratch = Scratch::within(folder).writing(target)?;
        // Made by `create_new` so that the umask, not the private mode of temporary files, sets its permissions.
        let file = tempfile::Builder::new().make_in(scratch.path(), |path| fs::File::create_new(path));
        Ok(Self { temporary: file.writing(target)?.into_temp_path(), target: target.to_owned(), _scratch: scratch })
    }

    /// Where to write.
    pub fn path(&self) -> &Path {
        &self.temporary
    }

    /// Gives the file its final name, and the permissions of any file that it replaces.
    pub fn commit(self) -> Result<(), FileError> {
        crate::rewrite::copy_access(&self.target, &self.temporary).writing(&self.target)?;
        self.temporary.persist(&self.target).map_err(|failed| failed.error).writing(&self.target)
    }

    /// Gives the file another final name in the same folder.
    pub fn commit_as(self, target: &Path) -> Result<(), FileError> {
        Self { target: target.to_owned(), ..self }.commit()
    }

    /// Replaces `target` with `bytes` in one step.
    pub fn write(target: &Path, bytes: impl AsRef<[u8]>) -> Result<(), FileError> {
        let file = Self::create(target)?;
        fs::write(file.path(), bytes).writing(target)?;
        file.commit()
    }
}
