//! Finds the files that a script names, and opens each once.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    io::Write,
    path::{Component, Path, PathBuf},
    sync::{Arc, Mutex},
};

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use twe_store::{Cache, Download, FileStamp, Monitor, Scratch, is_public, locked};

const MAX_DOWNLOAD_BYTES: u64 = 2 << 30;
/// Opened files that no script is using are dropped once there are this many.
const MAX_OPEN: usize = 256;

/// Turns a script's `src` into a file on disk.
pub trait Locate: Sync {
    fn locate(&self, src: &str, monitor: &dyn Monitor) -> Result<PathBuf, String>;
}

/// Paths relative to a folder, and http(s) URLs.
pub struct Folder {
    base: PathBuf,
    is_confined: bool,
}

/// Each URL is fetched once in a process, and afresh in the next, since what is behind it may change.
static DOWNLOADS: Mutex<Vec<((String, bool), Fetched)>> = Mutex::new(Vec::new());

type Fetched = (tempfile::TempPath, Arc<Scratch>);

/// A path as written, and as other systems write the same one: Windows with backslashes, macOS with accents apart.
fn spellings(src: &str) -> [String; 3] {
    let slashed = src.replace('\\', "/");
    let composed = ComposingNormalizerBorrowed::new_nfc().normalize(&slashed);
    [src.into(), composed.into(), DecomposingNormalizerBorrowed::new_nfd().normalize(&slashed).into()]
}

impl Folder {
    pub fn beside(script: &Path) -> Self {
        Self { base: script.parent().unwrap_or(Path::new("")).to_owned(), is_confined: false }
    }

    /// For a script from someone else: only what lies in `base` and is not hidden, and only public URLs.
    pub fn confined(base: &Path) -> Self {
        Self { base: base.canonicalize().unwrap_or_else(|_| base.into()), is_confined: true }
    }

    /// The file itself, once links are followed. Whether something outside exists is not given away.
    fn inside(&self, src: &str) -> Result<PathBuf, String> {
        let is_open = |path: &Path| {
            let is_plain = |part: Component<'_>| {
                part == Component::CurDir
                    || matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."))
            };
            path.strip_prefix(&self.base).is_ok_and(|rest| rest.components().all(is_plain))
        };
        let path = self.base.join(src);
        let real = path.canonicalize().ok().filter(|real| is_open(&path) && is_open(real) && !src.is_empty());
        real.ok_or(format!("cannot read `{src}`: this script reads only media handles, public URLs, and files in the workspace that exist and are not hidden"))
    }

    /// Deletes the files that were downloaded. Call it before the process ends.
    pub fn forget_downloads() {
        locked(&DOWNLOADS).clear();
    }

    fn download(&self, url: &str, monitor: &dyn Monitor) -> std::io::Result<PathBuf> {
        let mut downloads = locked(&DOWNLOADS);
        let key = (url.to_owned(), self.is_confined);
        if let Some((_, (path, _))) = downloads.iter().find(|(known, _)| *known == key) {
            return Ok(path.to_path_buf());
        }
        let scratch = Cache::new(&twe_store::home(), false).scratch().map_err(std::io::Error::other)?;
        let mut file = tempfile::NamedTempFile::new_in(scratch.path())?;
        let name = url.split(['?', '#']).next().and_then(|url| url.rsplit('/').next()).unwrap_or(url);
        let download = Download { url, name, max_bytes: MAX_DOWNLOAD_BYTES };
        if self.is_confined {
            download.only_from(is_public, &mut file, monitor)
        } else {
            download.to(&mut file, monitor)
        }?;
        file.flush()?;
        let path = file.path().to_owned();
        downloads.push((key, (file.into_temp_path(), scratch)));
        Ok(path)
    }
}

impl Locate for Folder {
    fn locate(&self, src: &str, monitor: &dyn Monitor) -> Result<PathBuf, String> {
        if src.starts_with("http://") || src.starts_with("https://") {
            return self.download(src, monitor).map_err(|cause| format!("cannot download {src}: {cause}"));
        }
        let spellings = spellings(src);
        if self.is_confined {
            return spellings.iter().find_map(|src| self.inside(src).ok()).map_or_else(|| self.inside(src), Ok);
        }
        let path = self.base.join(src);
        if let Some(found) = spellings.iter().map(|src| self.base.join(src)).find(|it| !src.is_empty() && it.exists()) {
            return Ok(found);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let names: Vec<_> =
            folder.read_dir().into_iter().flatten().flatten().flat_map(|it| it.file_name().into_string()).collect();
        let wanted = path.file_name().unwrap_or_default().to_string_lossy();
        Err(match twe_script::nearest(&wanted, names.iter().map(String::as_str)) {
            _ if src.is_empty() => "the file's name is empty".into(),
            Some(near) => format!("there is no file {}; did you mean `{near}`?", path.display()),
            None => format!("there is no file {}", path.display()),
        })
    }
}

/// What a file was opened as, and the marks that change when it does.
type Identity = (TypeId, PathBuf, FileStamp);

/// Opened files, shared by the scripts of a batch and by the turns of `--watch`.
#[derive(Default)]
pub struct Library(Mutex<HashMap<Identity, Arc<dyn Any + Send + Sync>>>);

impl Library {
    pub fn open<T: Any + Send + Sync>(
        &self,
        path: &Path,
        open: impl FnOnce() -> Result<T, String>,
    ) -> Result<Arc<T>, String> {
        let meta = path.metadata().map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        if !meta.is_file() {
            return Err(format!("{} is not a file", path.display()));
        }
        let stamp = FileStamp::from(&meta);
        let identity = (TypeId::of::<T>(), path.to_owned(), stamp);
        if let Some(known) = locked(&self.0).get(&identity).and_then(|known| known.clone().downcast().ok()) {
            return Ok(known);
        }
        let opened = Arc::new(open()?);
        if FileStamp::of(path) != Some(stamp) {
            // It changed while it was read, so no later script may take this for either version.
            return Ok(opened);
        }
        let mut all = locked(&self.0);
        if all.len() >= MAX_OPEN {
            all.retain(|_, it| Arc::strong_count(it) > 1);
        }
        all.insert(identity, opened.clone());
        Ok(opened)
    }
}

/// What one script has opened. A file that is replaced while the script is resolved is still one file to all its scenes.
#[derive(Default)]
pub struct Opened(HashMap<(TypeId, PathBuf), Arc<dyn Any + Send + Sync>>);

impl Opened {
    pub fn get_or_open<T: Any + Send + Sync, E>(
        &mut self,
        path: &Path,
        open: impl FnOnce() -> Result<Arc<T>, E>,
    ) -> Result<Arc<T>, E> {
        let key = (TypeId::of::<T>(), path.to_owned());
        if let Some(known) = self.0.get(&key).and_then(|known| known.clone().downcast().ok()) {
            return Ok(known);
        }
        let opened = open()?;
        self.0.insert(key, opened.clone());
        Ok(opened)
    }
}
