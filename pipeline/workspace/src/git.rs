//! Running git.

use std::{
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

use crate::{Error, Result};

pub fn command(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(["-c", "core.quotePath=false"]).args(args).stdin(Stdio::null());
    command
        .env("GIT_OPTIONAL_LOCKS", "0")
        .env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE")
        .env_remove("GIT_INDEX_FILE");
    command
}

pub fn output(command: &mut Command) -> Result<Output> {
    command.output().map_err(|error| Error::Conflict(format!("cannot run git: {error}")))
}

fn bytes(command: &mut Command) -> Result<Vec<u8>> {
    let Output { status, stdout, stderr } = output(command)?;
    match status.success() {
        true => Ok(stdout),
        false => Err(Error::Conflict(format!("git says: {}", String::from_utf8_lossy(&stderr).trim()))),
    }
}

pub fn text(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&bytes(command)?).trim_end().into())
}

pub fn git(folder: &Path, args: &[&str]) -> Result<String> {
    text(&mut command(folder, args))
}

/// The top folder of the checkout that `folder` is in.
pub fn top_level(folder: &Path) -> Result<PathBuf> {
    let line = bytes(&mut command(folder, &["rev-parse", "--show-toplevel"]))?;
    Ok(OsStr::from_bytes(line.strip_suffix(b"\n").unwrap_or(&line)).into())
}

/// The paths that a command with `-z` lists after one of these tags.
fn paths(folder: &Path, args: &[&str], tags: &[&str]) -> Result<Vec<PathBuf>> {
    let listing = bytes(&mut command(folder, args))?;
    let entries = listing.split(|byte| *byte == 0).filter(|entry| !entry.is_empty());
    let tagged = entries.filter_map(|entry| tags.iter().find_map(|tag| entry.strip_prefix(tag.as_bytes())));
    // Taken apart, which drops the slash after a folder.
    Ok(tagged.map(|path| Path::new(OsStr::from_bytes(path)).components().collect()).collect())
}

/// The files and folders of a checkout that git ignores.
pub fn ignored(checkout: &Path) -> Result<Vec<PathBuf>> {
    paths(checkout, &["status", "--porcelain", "-z", "--ignored=matching", "--untracked-files=all"], &["!! "])
}

/// The files whose changes git was told to overlook, by `--skip-worktree` or `--assume-unchanged`.
pub fn overlooked(checkout: &Path) -> Result<Vec<PathBuf>> {
    paths(checkout, &["ls-files", "-v", "-z"], &["S ", "s ", "h "])
}

/// The files that the tree `new` has and `old` lacks.
pub fn added(repository: &Path, old: &str, new: &str) -> Result<Vec<PathBuf>> {
    paths(repository, &["diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=A", old, new], &[""])
}
