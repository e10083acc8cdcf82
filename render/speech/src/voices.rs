//! Piper's catalogue, and the voices that have been downloaded from it.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use md5::{Digest, Md5};
use serde::Deserialize;
use twe_store::{Download, IoContext, Monitor, PendingFile, Silent};

use crate::{Result, SpeechError};

pub const DEFAULT_VOICE: &str = "en_US-ljspeech-medium";

/// Voices trained on public-domain recordings. Each also answers to the middle part of its name.
pub const FEATURED: [(&str, &str); 3] = [
    (DEFAULT_VOICE, "American woman; the default"),
    ("en_US-john-medium", "American man"),
    ("en_GB-cori-high", "British woman; richer, and several times slower"),
];

#[derive(Debug, Deserialize)]
pub struct CatalogueEntry {
    pub key: String,
    pub num_speakers: u32,
    pub language: Language,
    files: BTreeMap<String, CatalogueFile>,
}

#[derive(Debug, Deserialize)]
pub struct Language {
    pub name_english: String,
}

#[derive(Debug, Deserialize)]
struct CatalogueFile {
    size_bytes: u64,
    md5_digest: String,
}

/// The folder of downloaded voices.
pub struct Voices {
    folder: PathBuf,
}

/// `HF_ENDPOINT` names a mirror, as it does for Hugging Face's own clients.
fn url(path: &str) -> String {
    let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
    format!("{}/rhasspy/piper-voices/resolve/main/{path}", hub.trim_end_matches('/'))
}

impl Voices {
    pub fn new(home: &Path) -> Self {
        Self { folder: home.join("voices") }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn installed(&self) -> Vec<String> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut names: Vec<_> =
            files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".onnx")?.to_owned())).collect();
        names.sort();
        names
    }

    pub fn catalogue() -> Result<Vec<CatalogueEntry>> {
        let (url, mut bytes) = (url("voices.json"), Vec::new());
        let fail = |cause: &dyn std::fmt::Display| {
            SpeechError::new(format!("cannot fetch the list of voices from {url}: {cause}"))
        };
        Download { url: &url, name: "voices", max_bytes: 64 << 20 }
            .to(&mut bytes, &Silent)
            .map_err(|error| fail(&error))?;
        let entries: BTreeMap<String, CatalogueEntry> = serde_json::from_slice(&bytes).map_err(|error| fail(&error))?;
        Ok(entries.into_values().collect())
    }

    /// The model's path, after downloading it if need be.
    pub fn get(&self, name: &str, monitor: &dyn Monitor) -> Result<PathBuf> {
        let model = self.folder.join(format!("{name}.onnx"));
        if model.exists() {
            return Ok(model);
        }
        let ways_on = |error: SpeechError| {
            let folder = self.folder.display();
            SpeechError::new(format!("the voice {name} is not installed: {error}")).hint(format!(
                "run again online; or put {name}.onnx and {name}.onnx.json in {folder}; or set \"voice\": \"espeak\", \
                 which needs no download"
            ))
        };
        let catalogue = Self::catalogue().map_err(ways_on)?;
        let Some(entry) = catalogue.iter().find(|entry| entry.key.eq_ignore_ascii_case(name)) else {
            let near = twe_script::nearest(name, catalogue.iter().map(|entry| entry.key.as_str()));
            let hint = near.map_or("`twe voices --all` lists them".into(), |near| format!("did you mean `{near}`?"));
            return Err(SpeechError::new(format!("Piper has no voice `{name}`")).hint(hint));
        };
        // The model comes last, so that its presence means a whole voice.
        for (ending, target) in [(".onnx.json", model.with_added_extension("json")), (".onnx", model.clone())] {
            let listed = entry.files.iter().find(|(path, _)| path.ends_with(ending));
            let (path, file) =
                listed.ok_or_else(|| SpeechError::new(format!("the list of voices has no {name}{ending}")))?;
            fetch(&url(path), name, file, &target, monitor).map_err(ways_on)?;
        }
        Ok(model)
    }
}

fn fetch(url: &str, name: &str, listed: &CatalogueFile, target: &Path, monitor: &dyn Monitor) -> Result<()> {
    let pending = PendingFile::create(target)?;
    let mut file = BufWriter::new(File::create(pending.path()).writing(target)?);
    let download = Download { url, name, max_bytes: listed.size_bytes };
    download.to(&mut file, monitor).map_err(|cause| SpeechError::new(format!("cannot download {url}: {cause}")))?;
    file.flush().writing(target)?;
    if format!("{:x}", Md5::digest(fs::read(pending.path()).reading(target)?)) != listed.md5_digest {
        return Err(SpeechError::new(format!("{url} does not match its checksum")));
    }
    Ok(pending.commit()?)
}
