//! Contents by hash: what a client has to send, and what a worker has fetched.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::SystemTime,
};

use tokio::sync::OnceCell;
use twe_store::{Digest, IoContext, PendingFile, locked};

use crate::{
    FarmError, Result,
    link::{LIFE, Link},
    order::Parcel,
    wire::Name,
};

const MAX_FILE_BYTES: u64 = 16 << 30;

fn object(name: Name) -> String {
    format!("file/{name}")
}

/// Does something once for each name, however many ask at a time.
#[derive(Default)]
struct Once(Mutex<HashMap<Name, Arc<OnceCell<()>>>>);

impl Once {
    async fn run(&self, name: Name, work: impl Future<Output = Result<()>>) -> Result<()> {
        let cell = locked(&self.0).entry(name).or_default().clone();
        let result = cell.get_or_try_init(|| work).await.copied();
        locked(&self.0).remove(&name);
        result
    }
}

/// The client's side.
pub struct Outbox {
    scratch: tempfile::TempDir,
    paths: Mutex<HashMap<Name, PathBuf>>,
    /// Names by what a content was known as before it was hashed.
    known: Mutex<HashMap<Digest, Name>>,
    sending: Once,
}

impl Outbox {
    pub fn new() -> Result<Self> {
        let scratch = tempfile::TempDir::with_prefix("twe-outbox-").writing(&std::env::temp_dir())?;
        Ok(Self { scratch, paths: Mutex::default(), known: Mutex::default(), sending: Once::default() })
    }

    fn add(&self, identity: Digest, path: impl FnOnce() -> Result<PathBuf>) -> Result<Name> {
        if let Some(name) = locked(&self.known).get(&identity) {
            return Ok(*name);
        }
        let path = path()?;
        let name = Name(Digest::of_file(&path)?);
        locked(&self.paths).insert(name, path);
        locked(&self.known).insert(identity, name);
        Ok(name)
    }

    /// `identity` stands for the bytes, which are asked for only the first time.
    pub fn bytes(&self, identity: Digest, bytes: impl FnOnce() -> std::io::Result<Vec<u8>>) -> Result<Name> {
        self.add(identity, || {
            let path = self.scratch.path().join(identity.to_string());
            PendingFile::write(&path, bytes().reading(&path)?)?;
            Ok(path)
        })
    }

    pub fn parcel(&self, path: &Path) -> Result<Parcel> {
        let is_voice =
            |path: &PathBuf| [".onnx", ".onnx.json"].iter().any(|ending| path.to_string_lossy().ends_with(ending));
        let paths: Vec<_> = match path.read_dir() {
            Ok(folder) => folder.flatten().map(|file| file.path()).filter(is_voice).collect(),
            Err(_) => [path.into()]
                .into_iter()
                .chain(Some(path.with_added_extension("json")).filter(|it| is_voice(it) && it.is_file()))
                .collect(),
        };
        // The endings alone, so that an order does not change with the name of a download.
        let plain = |path: &Path| match path.file_name().unwrap_or_default().to_string_lossy() {
            name if is_voice(&path.into()) => name.into(),
            _ => format!("file.{}", path.extension().unwrap_or_default().display()),
        };
        let file = |path: PathBuf| {
            let meta = path.metadata().reading(&path)?;
            Ok((plain(&path), self.add(Digest::of((&path, meta.len(), meta.modified().ok())), || Ok(path.clone()))?))
        };
        Ok(Parcel {
            entry: path.is_file().then(|| plain(path)),
            files: paths.into_iter().map(file).collect::<Result<BTreeMap<_, _>>>()?,
        })
    }

    pub async fn send(&self, link: &Link, name: Name) -> Result<()> {
        let path = locked(&self.paths).get(&name).cloned().unwrap_or_default();
        let send = async {
            if link.has(&object(name)).await? {
                Ok(())
            } else {
                link.put(&object(name), tokio::fs::File::open(&path).await.reading(&path)?).await
            }
        };
        self.sending.run(name, send).await
    }
}

/// The worker's side: a folder of files named by their hashes.
pub struct Inbox {
    pub folder: PathBuf,
    fetching: Once,
}

impl Inbox {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, fetching: Once::default() }
    }

    pub async fn fetch(&self, link: &Link, name: Name) -> Result<()> {
        let path = self.folder.join(name.to_string());
        let fetch = async {
            if fs::File::open(&path).and_then(|file| file.set_modified(SystemTime::now())).is_ok() {
                return Ok(());
            }
            let pending = PendingFile::create(&path)?;
            link.get(&object(name), &mut tokio::fs::File::create(pending.path()).await.writing(&path)?, MAX_FILE_BYTES)
                .await?;
            if Name(tokio::task::block_in_place(|| Digest::of_file(pending.path()))?) != name {
                link.discard(&object(name)).await;
                return Err(FarmError::Malformed(format!("the stored file {name} is not what its name says")));
            }
            tracing::info!(%name, bytes = pending.path().metadata().map_or(0, |meta| meta.len()), "fetched a file");
            Ok(pending.commit()?)
        };
        self.fetching.run(name, fetch).await
    }

    /// Removes what no job has used for a day.
    pub fn trim(&self) {
        let is_old = |file: &fs::DirEntry| {
            file.metadata()
                .and_then(|meta| meta.modified())
                .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LIFE))
        };
        self.folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .filter(is_old)
            .for_each(|file| drop(fs::remove_file(file.path())));
    }
}
