//! Removes the media that nothing refers to.

use std::{collections::HashSet, fs, path::Path};

use serde::{Deserialize, Serialize};

use crate::{Actor, Result, Workspace, now};

/// Younger media may be on its way into a flow or a result.
const GRACE: i64 = 24 * 3600 * 1000;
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
    stored: i64,
}

fn handles(text: &str) -> Vec<String> {
    text.match_indices("media:").filter_map(|(at, _)| text.get(at..at + 38)).map(str::to_owned).collect()
}

/// The handles in the Markdown of a folder and of the folders in it.
fn written_handles(path: &Path, found: &mut Vec<String>) -> Result<()> {
    for entry in path.read_dir().into_iter().flatten().flatten() {
        let path = entry.path();
        if path.is_dir() && entry.file_name() != ".artifacts" {
            written_handles(&path, found)?;
        } else if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md")) {
            found.extend(handles(&twe_store::read_text(&path)?));
        }
    }
    Ok(())
}

impl Workspace {
    pub fn collect_media(&self, actor: &Actor) -> Result<Collected> {
        actor.must_be_person("collect media")?;
        self.write(|tx| {
            let mut open: Vec<_> = tx.all::<String>(HOLDERS, [])?.iter().flat_map(|text| handles(text)).collect();
            let runs =
                tx.all::<String>("SELECT folder FROM runs", [])?.into_iter().map(|folder| self.root().join(folder));
            runs.chain(["flows", "templates"].map(|name| self.path(name)))
                .try_for_each(|it| written_handles(&it, &mut open))?;
            let rows: Vec<Row> = tx.all("SELECT handle, file, stored FROM media", [])?;
            open.extend(rows.iter().filter(|row| row.stored > now() - GRACE).map(|row| row.handle.clone()));
            let mut kept = HashSet::new();
            while let Some(handle) = open.pop() {
                // A bundle refers to its own files.
                if let (true, Ok((media, path))) = (kept.insert(handle.clone()), tx.media(&handle))
                    && media.mime == "application/json"
                {
                    open.extend(handles(&twe_store::read_text(&path).unwrap_or_default()));
                }
            }
            let (live, dead): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| kept.contains(&row.handle));
            dead.iter().try_for_each(|row| tx.run("DELETE FROM media WHERE handle = ?", [&row.handle]).map(drop))?;
            let live: HashSet<_> = live.into_iter().map(|row| row.file).collect();
            let mut collected = Collected::default();
            for entry in self.path("media").read_dir().into_iter().flatten().flatten() {
                let (name, Ok(meta)) = (entry.file_name().to_string_lossy().into_owned(), entry.metadata()) else {
                    continue;
                };
                let is_arriving = name.starts_with('.')
                    && meta.modified().is_ok_and(|it| it.elapsed().is_ok_and(|age| age.as_millis() < GRACE as u128));
                if !live.contains(&name) && !is_arriving && fs::remove_file(entry.path()).is_ok() {
                    collected = Collected { files: collected.files + 1, bytes: collected.bytes + meta.len() };
                }
            }
            Ok(collected)
        })
    }
}
