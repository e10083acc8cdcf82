//! Contents by hash: what a client has to send, and what a worker has fetched.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    pin::Pin,
    sync::{Arc, Mutex},
    task::{Context, Poll},
    time::SystemTime,
};

use tokio::{
    io::{AsyncRead, ReadBuf},
    sync::OnceCell,
};
use twe_store::{Digest, FileStamp, IoContext, MediaFile, MediaReader, PendingFile, locked};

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

/// A file on its way to the store, where other bytes must never arrive under its name.
struct Upload {
    reader: MediaReader,
    /// Kept here, because the store's client would report it as its own.
    failure: Option<io::Error>,
}

impl AsyncRead for Upload {
    fn poll_read(mut self: Pin<&mut Self>, _: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        while buffer.remaining() > 0 {
            match self.reader.read(buffer.initialize_unfilled()) {
                Ok(0) => break,
                Ok(count) => buffer.advance(count),
                Err(error) => return Poll::Ready(Err(self.failure.insert(error).kind().into())),
            }
        }
        Poll::Ready(Ok(()))
    }
}

/// The client's side.
pub struct Outbox {
    scratch: tempfile::TempDir,
    files: Mutex<HashMap<Name, MediaFile>>,
    /// Names by what a content was known as before it was hashed.
    known: Mutex<HashMap<Digest, Name>>,
    sending: Once,
}

impl Outbox {
    pub fn new() -> Result<Self> {
        let scratch = tempfile::TempDir::with_prefix("twe-outbox-").writing(&std::env::temp_dir())?;
        Ok(Self { scratch, files: Mutex::default(), known: Mutex::default(), sending: Once::default() })
    }

    fn add(&self, identity: Digest, path: impl FnOnce() -> Result<PathBuf>) -> Result<Name> {
        if let Some(name) = locked(&self.known).get(&identity) {
            return Ok(*name);
        }
        let file = MediaFile::open(&path()?)?;
        let name = Name(file.digest);
        locked(&self.files).insert(name, file);
        locked(&self.known).insert(identity, name);
        Ok(name)
    }

    /// `identity` stands for the bytes, which are asked for only the first time.
    pub fn bytes(&self, identity: Digest, bytes: impl FnOnce() -> io::Result<Vec<u8>>) -> Result<Name> {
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
            Ok((plain(&path), self.add(Digest::of((&path, FileStamp::from(&meta))), || Ok(path.clone()))?))
        };
        Ok(Parcel {
            entry: path.is_file().then(|| plain(path)),
            files: paths.into_iter().map(file).collect::<Result<BTreeMap<_, _>>>()?,
        })
    }

    pub async fn send(&self, link: &Link, name: Name) -> Result<()> {
        let file = locked(&self.files).get(&name).cloned();
        let send = async {
            if link.has(&object(name)).await? {
                return Ok(());
            }
            let file = file.ok_or_else(|| FarmError::Malformed(format!("the order names an unknown file {name}")))?;
            let mut upload = Upload { reader: file.reader().reading(&file.path)?, failure: None };
            let sent = link.put(&object(name), &mut upload).await;
            upload.failure.map_or(Ok(()), Err).reading(&file.path)?;
            sent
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
