//! Finished work, kept under the digest of everything that went into it.
//!
//! Guarantees, for any number of processes:
//! - An entry appears whole, by a rename, and ends with a checksum. A damaged one is a miss.
//! - A [`Blob`] is a hard link in this process's [`Scratch`], so eviction cannot take it from a reader.

use std::{
    fs::{self, File},
    hash::Hasher,
    io::{self, BufReader, BufWriter, Read, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::SystemTime,
};

use tempfile::TempPath;

use crate::{Digest, Digester, FileError, IoContext, Scratch, locked};

const CHECKSUM_BYTES: u64 = 16;
const DEFAULT_LIMIT_MB: u64 = 4096;

/// The kinds of entry, one folder each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    Segments,
    Sound,
    Speech,
    Receipts,
}

impl Shelf {
    pub const ALL: [Self; 4] = [Self::Segments, Self::Sound, Self::Speech, Self::Receipts];

    pub fn name(self) -> &'static str {
        match self {
            Self::Segments => "segments",
            Self::Sound => "sound",
            Self::Speech => "speech",
            Self::Receipts => "receipts",
        }
    }
}

/// How much one shelf holds.
#[derive(Debug, Clone, Copy)]
pub struct Usage {
    pub entries: usize,
    pub bytes: u64,
}

/// The cache folder. When disabled it finds and keeps nothing, and only lends room for work in progress.
pub struct Cache {
    root: PathBuf,
    enabled: bool,
    limit: u64,
    scratch: Mutex<Option<Arc<Scratch>>>,
    /// While [`Cache::noting`] runs: its shelf, and the keys used there.
    noted: Mutex<Option<(Shelf, Vec<Digest>)>>,
}

impl Cache {
    /// The cache under `home`, bounded by `TWE_CACHE_MB`.
    pub fn new(home: &Path, enabled: bool) -> Self {
        let megabytes = std::env::var("TWE_CACHE_MB").ok().and_then(|limit| limit.parse().ok());
        let limit = megabytes.unwrap_or(DEFAULT_LIMIT_MB).saturating_mul(1 << 20);
        Self { root: home.join("cache"), enabled, limit, scratch: Mutex::default(), noted: Mutex::default() }
    }

    /// Also gives the keys on `shelf` that `work` found or filed.
    pub fn noting<T>(&self, shelf: Shelf, work: impl FnOnce() -> T) -> (T, Vec<Digest>) {
        *locked(&self.noted) = Some((shelf, Vec::new()));
        (work(), locked(&self.noted).take().map(|(_, keys)| keys).unwrap_or_default())
    }

    fn note(&self, shelf: Shelf, key: Digest) {
        if let Some((_, keys)) = locked(&self.noted).as_mut().filter(|(watched, _)| *watched == shelf) {
            keys.push(key);
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    /// The entry, if it is there and sound.
    pub fn get(&self, shelf: Shelf, key: Digest) -> Option<Blob> {
        let entry = self.entry(shelf, key);
        if !self.enabled || !entry.exists() {
            return None;
        }
        let scratch = self.scratch().ok()?;
        let link = tempfile::Builder::new().make_in(scratch.path(), |path| link_or_copy(&entry, path)).ok()?;
        let blob = Blob { path: link.into_temp_path(), _scratch: scratch };
        if blob.verify().is_err() {
            fs::remove_file(entry).ok();
            return None;
        }
        self.note(shelf, key);
        Some(blob)
    }

    /// Starts an entry.
    pub fn writer(&self) -> Result<BlobWriter, FileError> {
        let scratch = self.scratch()?;
        let (file, path) = tempfile::NamedTempFile::new_in(scratch.path()).writing(&self.root)?.into_parts();
        Ok(BlobWriter { file: BufWriter::new(file), sum: Digester::new(), blob: Blob { path, _scratch: scratch } })
    }

    /// Finishes an entry and files it under `key`.
    pub fn put(&self, shelf: Shelf, key: Digest, mut writer: BlobWriter) -> Result<Blob, FileError> {
        let sum = Digester::finish(&mut writer.sum).0.to_le_bytes();
        writer.file.write_all(&sum).and_then(|()| writer.file.flush()).writing(&self.root)?;
        if self.enabled {
            let folder = self.root.join(shelf.name());
            fs::create_dir_all(&folder).writing(&folder)?;
            let scratch = writer.blob._scratch.path();
            let link = tempfile::Builder::new().make_in(scratch, |path| link_or_copy(&writer.blob.path, path));
            link.and_then(|link| Ok(link.persist(self.entry(shelf, key))?)).writing(&folder)?;
        }
        self.note(shelf, key);
        Ok(writer.blob)
    }

    /// Files `bytes` under `key`.
    pub fn put_bytes(&self, shelf: Shelf, key: Digest, bytes: &[u8]) -> Result<Blob, FileError> {
        let mut writer = self.writer()?;
        writer.file.write_all(bytes).writing(&self.root)?;
        writer.sum.write(bytes);
        self.put(shelf, key, writer)
    }

    pub fn usage(&self, shelf: Shelf) -> Usage {
        let entries = self.entries(shelf);
        Usage { entries: entries.len(), bytes: entries.iter().map(|(_, bytes, _)| bytes).sum() }
    }

    /// Evicts the entries used longest ago until the cache is within its limit.
    pub fn trim(&self) {
        self.trim_to(self.limit);
    }

    pub fn clear(&self) {
        self.trim_to(0);
    }

    fn trim_to(&self, limit: u64) {
        let mut entries: Vec<_> = Shelf::ALL.into_iter().flat_map(|shelf| self.entries(shelf)).collect();
        entries.sort_unstable_by(|a, b| b.cmp(a));
        let mut kept = 0;
        for (_, bytes, path) in entries {
            kept += bytes;
            if kept > limit {
                fs::remove_file(path).ok();
            }
        }
        Scratch::sweep(&self.root.join("work"));
    }

    fn entries(&self, shelf: Shelf) -> Vec<(SystemTime, u64, PathBuf)> {
        let files = fs::read_dir(self.root.join(shelf.name())).into_iter().flatten().flatten();
        files
            .filter_map(|file| {
                let meta = file.metadata().ok()?;
                Some((meta.modified().ok()?, meta.len(), file.path()))
            })
            .collect()
    }

    fn entry(&self, shelf: Shelf, key: Digest) -> PathBuf {
        self.root.join(shelf.name()).join(key.to_string())
    }

    /// This process's own room for files that are no entries.
    pub fn scratch(&self) -> Result<Arc<Scratch>, FileError> {
        let work = self.root.join("work");
        Ok(locked(&self.scratch).insert(Scratch::within(&work).writing(&work)?).clone())
    }
}

/// FAT and some network file systems have no hard links.
fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::hard_link(from, to).or_else(|_| io::copy(&mut File::open(from)?, &mut File::create_new(to)?).map(drop))
}

/// An entry's bytes, which stay readable for as long as this value lives.
pub struct Blob {
    path: TempPath,
    _scratch: Arc<Scratch>,
}

impl Blob {
    /// The file: the entry's bytes, then the checksum.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn open(&self) -> io::Result<io::Take<BufReader<File>>> {
        let file = File::open(&self.path)?;
        let length = file.metadata()?.len().checked_sub(CHECKSUM_BYTES).ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(BufReader::with_capacity(1 << 16, file).take(length))
    }

    /// Checks the sum, and marks the entry as just used.
    fn verify(&self) -> io::Result<()> {
        let mut body = self.open()?;
        let mut sum = Summing(Digester::new());
        io::copy(&mut body, &mut sum)?;
        let (mut file, mut stored) = (body.into_inner(), [0; CHECKSUM_BYTES as usize]);
        file.read_exact(&mut stored)?;
        if stored != Digester::finish(&mut sum.0).0.to_le_bytes() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        file.get_ref().set_modified(SystemTime::now()).ok();
        Ok(())
    }
}

struct Summing(Digester);

impl Write for Summing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// An entry being written.
pub struct BlobWriter {
    file: BufWriter<File>,
    sum: Digester,
    blob: Blob,
}

impl BlobWriter {
    pub fn path(&self) -> &Path {
        self.blob.path()
    }
}

impl Write for BlobWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Encoders write here without knowing where that is, so the error has to say.
        let count = self.file.write(bytes).writing(self.blob.path()).map_err(io::Error::other)?;
        self.sum.write(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn read(blob: &Blob) -> Vec<u8> {
        let mut bytes = Vec::new();
        blob.open().unwrap().read_to_end(&mut bytes).unwrap();
        bytes
    }

    #[test]
    fn a_blob_outlives_its_eviction_by_another_process() {
        let home = tempfile::tempdir().unwrap();
        let (ours, theirs) = (Cache::new(home.path(), true), Cache::new(home.path(), true));
        theirs.put_bytes(Shelf::Segments, Digest(1), b"frames").unwrap();
        let blob = ours.get(Shelf::Segments, Digest(1)).unwrap();
        theirs.clear();
        assert!(ours.get(Shelf::Segments, Digest(1)).is_none());
        assert_eq!(read(&blob), b"frames");
    }

    #[test]
    fn a_damaged_entry_is_a_miss_and_is_removed() {
        let home = tempfile::tempdir().unwrap();
        let cache = Cache::new(home.path(), true);
        cache.put_bytes(Shelf::Sound, Digest(1), b"samples").unwrap();
        let entry = cache.entry(Shelf::Sound, Digest(1));
        let mut bytes = fs::read(&entry).unwrap();
        bytes[2] ^= 1;
        fs::write(&entry, bytes).unwrap();
        assert!(cache.get(Shelf::Sound, Digest(1)).is_none());
        assert!(!entry.exists());
    }

    #[test]
    fn trimming_keeps_what_was_used_last() {
        let home = tempfile::tempdir().unwrap();
        let cache = Cache::new(home.path(), true);
        for key in 0..3 {
            let blob = cache.put_bytes(Shelf::Speech, Digest(key), &[0; 84]).unwrap();
            let written = SystemTime::UNIX_EPOCH + Duration::from_secs(key as u64);
            File::open(blob.path()).unwrap().set_modified(written).unwrap();
        }
        cache.get(Shelf::Speech, Digest(0)).unwrap();
        cache.trim_to(200);
        let kept: Vec<_> = (0..3).map(|key| cache.get(Shelf::Speech, Digest(key)).is_some()).collect();
        assert_eq!(kept, [true, false, true]);
    }
}
