//! A preview, frozen: its script, speech and files, all by hash.

use std::{collections::BTreeMap, error::Error, path::PathBuf};

use serde::{Deserialize, Serialize};
use twe_scene::{Folder, Locate, Timeline};
use twe_store::{Cache, Digest, Digester, FileChanged, Monitor, Shelf, StampedFiles, read_text};
use twe_workspace::Workspace;

use crate::Reach;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Default, Serialize, Deserialize)]
pub struct Bundle {
    script: String,
    /// Handles, by the script's own `src`.
    files: BTreeMap<String, String>,
    /// Handles, by key in the speech cache.
    speech: BTreeMap<String, String>,
    /// Names every frame and the sound, and so the system's fonts and twe's own too.
    shows: String,
    /// Of the twe that made it. Empty for 0.2.0.
    #[serde(default)]
    release: String,
}

const RELEASE: &str = env!("CARGO_PKG_VERSION");

fn shows(timeline: &Timeline) -> String {
    let mut digester = Digester::new();
    timeline.frames.clone().for_each(|frame| _ = digester.with(timeline.at(frame).digest()));
    digester.with(timeline.mix.digest()).finish().to_string()
}

impl Bundle {
    /// Stores it, and gives its handle. `read` is the script's files, as they were when it was resolved.
    pub fn freeze(
        timeline: &Timeline,
        read: &StampedFiles,
        speech: &[Digest],
        cache: &Cache,
        workspace: &Workspace,
    ) -> Result<String> {
        let script = timeline.place.source.text.clone();
        let mut bundle = Self { script, shows: shows(timeline), release: RELEASE.into(), ..Self::default() };
        // A voice's model is not needed again, since its speech is kept.
        let is_kept = |path: &PathBuf| path.is_file() && path.extension().is_none_or(|ending| ending != "onnx");
        for (src, path) in timeline.files.iter().filter(|(_, path)| is_kept(path)) {
            let handle = if src.starts_with("media:") { src.clone() } else { workspace.put_file(path)?.handle };
            bundle.files.insert(src.clone(), handle);
        }
        if let Some(path) = read.first_changed() {
            return Err(format!("cannot read {}: {FileChanged}", path.display()).into());
        }
        for (key, blob) in speech.iter().filter_map(|key| Some((key, cache.get(Shelf::Speech, *key)?))) {
            bundle.speech.insert(key.to_string(), workspace.put_media("speech", blob.open()?)?.handle);
        }
        Ok(workspace.put_media("bundle.json", &serde_json::to_vec(&bundle)?[..])?.handle)
    }

    /// Reads one, and puts its speech back in the cache.
    pub fn thaw(handle: &str, cache: &Cache, workspace: &Workspace) -> Result<Self> {
        let text = read_text(&workspace.media(handle)?.1)?;
        let bundle: Self = serde_json::from_str(&text).map_err(|_| format!("{handle} is not a bundle"))?;
        for (key, handle) in &bundle.speech {
            cache.put_bytes(
                Shelf::Speech,
                Digest(u128::from_str_radix(key, 16)?),
                &std::fs::read(workspace.media(handle)?.1)?,
            )?;
        }
        Ok(bundle)
    }

    /// Another release names its frames differently, and may draw them better. Its script, speech and files are still
    /// the ones that were approved, so it goes on.
    pub fn must_show(&self, timeline: &Timeline) -> Result<()> {
        let changed =
            "the video would differ from its preview, because a system font has changed since; run the preview again";
        if self.release != RELEASE || self.shows == shows(timeline) { Ok(()) } else { Err(changed.into()) }
    }
}

/// Finds a script's files: in its bundle, in the media store, or within its reach.
pub struct Files<'a> {
    pub bundle: Option<&'a Bundle>,
    pub workspace: &'a Workspace,
    pub reach: &'a Reach,
    /// Those found so far, other than media, which never change.
    pub read: StampedFiles,
}

impl Locate for Files<'_> {
    fn locate(&self, src: &str, monitor: &dyn Monitor) -> std::result::Result<PathBuf, String> {
        let src = self.bundle.and_then(|bundle| bundle.files.get(src)).map_or(src, String::as_str);
        if src.starts_with("media:") {
            return self.workspace.media(src).map(|(_, path)| path).map_err(|error| error.to_string());
        }
        let folder = match self.reach {
            Reach::Confined(folder) => Folder::confined(folder),
            Reach::Beside(script) => Folder::beside(script),
        };
        folder.locate(src, monitor).inspect(|path| self.read.add(path))
    }
}
