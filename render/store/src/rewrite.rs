//! Replacing a file that a person keeps, so that only its words change.

use std::{fs, io, os::unix::fs::MetadataExt, path::Path};

use crate::{FileError, PendingFile};

/// Gives `new` the owner and the permissions of `old`, if that is a file.
pub(crate) fn copy_access(old: &Path, new: &Path) -> io::Result<()> {
    let Some(old) = fs::metadata(old).ok().filter(fs::Metadata::is_file) else { return Ok(()) };
    // Only root may give a file away, and only a member may choose a group.
    std::os::unix::fs::chown(new, None, Some(old.gid())).ok();
    std::os::unix::fs::chown(new, Some(old.uid()), None).ok();
    // Some file systems give every file one mode, and refuse to set it.
    if fs::metadata(new)?.permissions() == old.permissions() {
        return Ok(());
    }
    fs::set_permissions(new, old.permissions())
}

/// Writes a text file in one step. One that exists keeps its permissions and its line ends, and a link stays a link.
pub fn rewrite_text(path: &Path, text: &str) -> Result<(), FileError> {
    let file = path.canonicalize().unwrap_or_else(|_| path.into());
    let has_crlf = fs::read(&file).is_ok_and(|bytes| bytes.windows(2).any(|pair| pair == b"\r\n"));
    if has_crlf {
        PendingFile::write(&file, text.replace("\r\n", "\n").replace('\n', "\r\n"))
    } else {
        PendingFile::write(&file, text)
    }
}
