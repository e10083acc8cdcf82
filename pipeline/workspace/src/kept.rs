//! `.twe/kept`: where a person's files go when twe removes the folder that they lie in.

use std::{
    fs,
    path::{Path, PathBuf},
};

use twe_store::{IoContext, free_name};

use crate::{Result, Workspace};

/// Marks a folder whose files can all be made again: <https://bford.info/cachedir/>.
const CACHE_TAG: &str = "CACHEDIR.TAG";
/// Python's environments have this file.
const VIRTUAL_ENVIRONMENT: &str = "pyvenv.cfg";
const TOOL_FOLDERS: [&str; 2] = ["node_modules", "__pycache__"];

/// Whether a tool owns all of a folder. `out`, `dist` and `build` do not count, since people keep results there.
pub fn is_build_folder(path: &Path) -> bool {
    let is_folder = path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir());
    let is_marked = || [CACHE_TAG, VIRTUAL_ENVIRONMENT].iter().any(|mark| path.join(mark).is_file());
    is_folder && (TOOL_FOLDERS.iter().any(|name| path.ends_with(name)) || is_marked())
}

/// Moves a file or a folder, and makes the folders that lead to its new place.
pub fn move_to(from: &Path, to: &Path) -> Result<()> {
    to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(from, to)).writing(to)?;
    Ok(())
}

impl Workspace {
    /// A free place for what is left of `folder`.
    pub(crate) fn kept_place(&self, folder: &Path) -> PathBuf {
        let kept = self.path("kept");
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        kept.join(free_name(&name, |name| kept.join(name).symlink_metadata().is_err()))
    }

    /// Removes the files and folders of these names, and then `folder` itself. If it holds anything else, it moves to
    /// `.twe/kept`, and that place is given.
    pub(crate) fn remove_folder(&self, folder: &Path, own: &[String]) -> Result<Option<PathBuf>> {
        if folder.is_symlink() {
            fs::remove_file(folder).writing(folder)?;
        }
        if !folder.exists() {
            return Ok(None);
        }
        for path in own.iter().map(|name| folder.join(name)) {
            match path.symlink_metadata() {
                Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(&path).writing(&path)?,
                Ok(_) => fs::remove_file(&path).writing(&path)?,
                Err(_) => {}
            }
        }
        if fs::remove_dir(folder).is_ok() {
            return Ok(None);
        }
        let place = self.kept_place(folder);
        move_to(folder, &place)?;
        Ok(Some(place))
    }
}
