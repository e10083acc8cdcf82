//! `twe media`.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde_json::json;
use twe_store::{IoContext, PendingFile, counted};

use super::Desk;
use crate::terminal::Failure;

#[derive(Subcommand)]
pub enum Command {
    /// Store a file, and print its handle.
    Put { file: PathBuf },
    /// Copy the file behind a handle.
    Get { handle: String, output: PathBuf },
    /// Remove the media, over a day old, that no script, table, flow, run, task, job or library video refers to.
    Collect,
}

pub fn copy_out(desk: &Desk<'_>, handle: &str, path: &Path) -> Result<(), Failure> {
    let (source, file) = (desk.workspace().media(handle)?.1, PendingFile::create(path)?);
    std::fs::copy(source, file.path()).writing(path)?;
    Ok(file.commit()?)
}

pub fn run(desk: &Desk<'_>, command: Command) -> Result<(), Failure> {
    match command {
        Command::Put { file } => {
            let media = desk.workspace().put_file(&file)?;
            // The script that the handle is for is likely to be written here.
            desk.workspace().note_media_users([".".into()])?;
            desk.terminal.result(&media.handle, json!({ "ok": true, "media": media }))
        }
        Command::Get { handle, output } => {
            copy_out(desk, &handle, &output).and_then(|()| desk.done(&output.to_string_lossy()))
        }
        Command::Collect => {
            desk.workspace().note_media_users([".".into()])?;
            let it = desk.workspace().collect_media(&desk.actor)?;
            let text = format!("Removed {}, {:.1} MB.", counted(it.files, "file"), it.bytes as f64 / 1e6);
            desk.terminal.result(&text, json!({ "ok": true, "files": it.files, "bytes": it.bytes }))
        }
    }
}
