//! Finds the media that people's own files name: scripts, tables, flows and notes.

use std::{
    collections::{BTreeSet, HashSet},
    fs::{self, File},
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
};

use calamine::Reader;
use twe_store::{IoContext, path_text};

use crate::{Error, Result, Workspace, kept::is_build_folder};

const HASH_DIGITS: usize = 32;
/// Lists the files and folders outside the workspace that have used its media, one on each line.
const OUTSIDE_USERS: &str = "media-users";
const SKIPPED_FOLDERS: [&str; 3] = [".git", ".artifacts", ".twe/media"];
const SPREADSHEETS: [&str; 5] = ["xlsx", "xlsm", "xlsb", "xls", "ods"];
const UTF16_MARKS: [&[u8]; 2] = [b"\xff\xfe", b"\xfe\xff"];

/// The hashes that have been seen. One counts without its `media:`, since a script may get it from a variable, or name
/// the stored file by its path.
#[derive(Default)]
pub struct Mentions(HashSet<String>);

pub fn is_hash(text: &str) -> bool {
    text.len() == HASH_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// A file that is gone, or that this user cannot read, is in none of their renders.
fn is_out_of_reach(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied)
}

impl Mentions {
    pub fn has(&self, hash: &str) -> bool {
        self.0.contains(hash)
    }

    pub fn add_text(&mut self, text: &str) {
        let alone = text.split(|character: char| !character.is_ascii_hexdigit());
        let of_handles = text.split("media:").skip(1).filter_map(|rest| rest.get(..HASH_DIGITS));
        self.0.extend(alone.chain(of_handles).filter(|word| is_hash(word)).map(str::to_owned));
    }

    /// Takes text in any encoding, and spreadsheets.
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        let ending = path.extension().unwrap_or_default();
        if SPREADSHEETS.iter().any(|known| ending.eq_ignore_ascii_case(known)) {
            self.add_spreadsheet(path);
        }
        match self.add_lines(path) {
            Err(error) if is_out_of_reach(&error) => Ok(()),
            read => Ok(read.reading(path)?),
        }
    }

    fn add_spreadsheet(&mut self, path: &Path) {
        // One that cannot be opened cannot fill a script either.
        let Ok(mut workbook) = calamine::open_workbook_auto(path) else { return };
        for (_, sheet) in workbook.worksheets() {
            for (_, _, cell) in sheet.used_cells() {
                self.add_text(&cell.to_string());
            }
        }
    }

    fn add_lines(&mut self, path: &Path) -> io::Result<()> {
        let mut file = BufReader::new(File::open(path)?);
        let head = file.fill_buf()?;
        let is_binary = head.contains(&0) && !UTF16_MARKS.iter().any(|mark| head.starts_with(mark));
        if is_binary {
            return Ok(());
        }
        for line in file.split(b'\n') {
            // UTF-16 has a zero beside each digit.
            self.add_text(&String::from_utf8_lossy(&line?).replace('\0', ""));
        }
        Ok(())
    }

    /// A file, or every file under a folder, hidden, linked and ignored ones too.
    fn add_tree(&mut self, top: &Path) -> Result<()> {
        let mut walk = ignore::WalkBuilder::new(top);
        for entry in walk.standard_filters(false).follow_links(true).filter_entry(is_searched).build() {
            match entry {
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => self.add_file(entry.path())?,
                Err(error) if error.io_error().is_some_and(|cause| !is_out_of_reach(cause)) && !is_link(&error) => {
                    return Err(Error::Conflict(format!("cannot tell which media is in use: {error}")));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn is_searched(entry: &ignore::DirEntry) -> bool {
    let path = entry.path();
    // Such a link could lead through the whole file system.
    let leads_up = entry.path_is_symlink() && path.canonicalize().is_ok_and(|target| path.starts_with(target));
    !leads_up && !is_build_folder(path) && !SKIPPED_FOLDERS.iter().any(|name| path.ends_with(name))
}

/// Whether the error is about a link, such as one that leads to itself.
fn is_link(error: &ignore::Error) -> bool {
    matches!(error, ignore::Error::WithPath { path, .. } if path.is_symlink())
}

impl Workspace {
    fn outside_users(&self) -> Result<BTreeSet<PathBuf>> {
        let list = self.path(OUTSIDE_USERS);
        let text = if list.exists() { fs::read_to_string(&list).reading(&list)? } else { String::new() };
        let paths = text.lines().filter_map(|line| serde_json::from_str::<String>(line).ok());
        Ok(paths.map(|path| path_text::decode(&path)).collect())
    }

    /// Notes files or folders that may name this workspace's media, so that collecting looks there too.
    pub fn note_media_users(&self, paths: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        let known = self.outside_users()?;
        let mut lines = String::new();
        for path in paths.into_iter().filter_map(|path| path.canonicalize().ok()) {
            // The top of the file system is nobody's project, and would have every file searched.
            let is_outside = !path.starts_with(self.root()) && path.parent().is_some();
            if is_outside && !path.ancestors().any(|folder| known.contains(folder)) {
                lines += &format!("{}\n", serde_json::json!(path_text::encode(&path)));
            }
        }
        if lines.is_empty() {
            return Ok(());
        }
        let list = self.path(OUTSIDE_USERS);
        let file = File::options().create(true).append(true).open(&list);
        Ok(file.and_then(|mut file| file.write_all(lines.as_bytes())).writing(&list)?)
    }

    /// What the files in the workspace, in its runs' folders and among its outside users name.
    pub(crate) fn mentions_in_files(&self) -> Result<Mentions> {
        let mut places = self.outside_users()?;
        places.insert(self.root().into());
        let runs = self.runs(None, u32::MAX)?;
        places.extend(runs.iter().map(|run| self.run_folder(run)));

        let mut mentions = Mentions::default();
        let is_within_another = |place: &Path| place.ancestors().skip(1).any(|folder| places.contains(folder));
        for place in places.iter().filter(|place| !is_within_another(place)) {
            mentions.add_tree(place)?;
        }
        Ok(mentions)
    }
}
