//! A call's log and transcript, with keys taken out.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::Mutex,
};

use twe_flow::Usage;
use twe_store::{FileError, IoContext, PendingFile, locked};

use crate::{Briefing, Stop, secrets::Secrets};

pub const LOG: &str = "log.txt";
pub const BRIEFING: &str = "briefing.xml";
const TRANSCRIPT: &str = "transcript.md";
const MAX_SHOWN_BYTES: u64 = 1 << 20;

/// The last megabyte of one of a call's files; nothing if there is none.
pub fn artifact(folder: &Path, name: &str) -> String {
    let mut bytes = Vec::new();
    let tail = |mut file: File| {
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(MAX_SHOWN_BYTES)))?;
        file.read_to_end(&mut bytes)
    };
    File::open(folder.join(name)).and_then(tail).ok();
    String::from_utf8_lossy(&bytes).into()
}

pub struct Log {
    folder: PathBuf,
    secrets: Secrets,
    /// With the start of a line that is not whole yet, and so might end inside a key.
    file: Mutex<(File, String)>,
}

impl Log {
    pub fn open(folder: &Path, secrets: Secrets) -> Result<Self, FileError> {
        let file = File::options().create(true).append(true).open(folder.join(LOG)).writing(&folder.join(LOG))?;
        Ok(Self { folder: folder.into(), secrets, file: Mutex::new((file, String::new())) })
    }

    /// A log that cannot be written is no reason to lose an answer.
    pub fn stream(&self, text: &str) {
        let (file, open) = &mut *locked(&self.file);
        open.push_str(text);
        let whole: String = open.drain(..open.rfind('\n').map_or(0, |end| end + 1)).collect();
        file.write_all(self.secrets.redact_log(&whole).as_bytes()).ok();
    }

    /// A line of twe's own.
    pub fn note(&self, text: &str) {
        let is_mid_line = !locked(&self.file).1.is_empty();
        self.stream(&format!("{}[twe] {text}\n", if is_mid_line { "\n" } else { "" }));
    }

    /// Shows a terminal's whole text in place of what the log held.
    pub fn replace(&self, text: &str) {
        locked(&self.file).0.set_len(0).ok();
        self.stream(&format!("{text}\n"));
    }

    pub(crate) fn conclude(
        &self,
        agent: &str,
        briefing: &Briefing,
        result: &Result<(String, Vec<String>), Stop>,
        usage: &Usage,
    ) {
        let (heading, text) = match result {
            Ok((text, _)) => (format!("Answer from {agent}"), text.as_str()),
            Err(Stop::Failed(error)) => ("Failed".into(), error.as_str()),
            Err(Stop::Abandoned) => ("Abandoned".into(), ""),
        };
        result.is_err().then(|| self.note(&format!("{heading}. {text}")));
        self.note(&format!("usage: {}", serde_json::json!(usage)));
        let transcript = format!("# Briefing\n\n````xml\n{}````\n\n# {heading}\n\n{text}\n", briefing.xml());
        PendingFile::write(&self.folder.join(TRANSCRIPT), transcript).ok();
    }
}
