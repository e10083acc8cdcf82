//! Removes the media that nothing refers to.

use std::fs;

use serde::{Deserialize, Serialize};

use crate::{
    Actor, Millis, Result, Workspace,
    mentions::{Mentions, is_hash},
    now,
};

/// Younger media may be on its way into a flow or a result.
const GRACE: Millis = 24 * 3600 * 1000;
/// Every column that can hold a handle.
const HOLDERS: &str = "SELECT definition || state FROM steps
    UNION ALL SELECT input FROM runs
    UNION ALL SELECT brief || coalesce(output, '') FROM tasks
    UNION ALL SELECT request || coalesce(output, '') FROM jobs
    UNION ALL SELECT '' || output FROM library
    UNION ALL SELECT '' || action FROM schedules
    UNION ALL SELECT text FROM messages";

#[derive(Debug, Default, Serialize)]
pub struct Collected {
    pub files: usize,
    pub bytes: u64,
}

#[derive(Deserialize)]
struct Row {
    handle: String,
    file: String,
    stored: Millis,
}

/// A stored file is named by its hash and an ending.
fn hash_of(file: &str) -> &str {
    file.split_once('.').map_or(file, |(hash, _)| hash)
}

impl Workspace {
    /// The rows that nothing names, either itself or through a stored file such as a bundle.
    fn unused(&self, mut rows: Vec<Row>, mentions: &mut Mentions) -> Result<Vec<Row>> {
        loop {
            let used: Vec<_> = rows.extract_if(.., |row| mentions.has(hash_of(&row.file))).collect();
            if used.is_empty() {
                return Ok(rows);
            }
            for row in used {
                mentions.add_file(&self.path("media").join(row.file))?;
            }
        }
    }

    /// Also takes what a crash left without a row, but no file that twe did not name.
    fn remove_unmentioned(&self, mentions: &Mentions) -> Collected {
        let mut collected = Collected::default();
        for entry in self.path("media").read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let bytes = entry.metadata().map_or(0, |metadata| metadata.len());
            if is_hash(hash_of(&name)) && !mentions.has(hash_of(&name)) && fs::remove_file(entry.path()).is_ok() {
                collected.files += 1;
                collected.bytes += bytes;
            }
        }
        collected
    }

    pub fn collect_media(&self, actor: &Actor) -> Result<Collected> {
        actor.must_be_person("collect media")?;
        // Before the transaction, since a large folder takes long and would hold up every other writer.
        let mut mentions = self.mentions_in_files()?;
        self.write(|tx| {
            for text in tx.all::<String>(HOLDERS, [])? {
                mentions.add_text(&text);
            }
            let rows: Vec<Row> = tx.all("SELECT handle, file, stored FROM media", [])?;
            for row in rows.iter().filter(|row| row.stored > now() - GRACE) {
                mentions.add_text(&row.handle);
            }
            for row in self.unused(rows, &mut mentions)? {
                tx.run("DELETE FROM media WHERE handle = ?", [&row.handle])?;
            }
            Ok(self.remove_unmentioned(&mentions))
        })
    }
}
