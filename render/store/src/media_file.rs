//! A file that gives the bytes that were hashed, or an error.
//!
//! Work is cached under a file's digest, but the file is decoded long after it was hashed, and anyone may replace it in
//! between. So hashing also notes a checksum for each block, and a [`MediaReader`] hands out only blocks that match.
//! Nothing depends on time stamps, and the file is neither copied nor held open.

use std::{
    fs::File,
    io::{self, BufRead, Read, Seek, SeekFrom},
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use xxhash_rust::xxh3::xxh3_128;

use crate::{Digest, FileError, IoContext, locked};

const BLOCK_BYTES: u64 = 64 << 10;

/// Why a file could not be used.
#[derive(Debug, thiserror::Error)]
#[error("it was changed or removed while twe was using it; try again")]
pub struct FileChanged;

/// A file, named by its content.
#[derive(Debug, Clone)]
pub struct MediaFile {
    pub path: PathBuf,
    pub digest: Digest,
    content: Arc<Content>,
}

#[derive(Debug, Default)]
struct Content {
    length: u64,
    /// One for each block.
    checksums: Vec<u128>,
    failures: Mutex<Failures>,
}

/// The reads that have failed, in all of a file's readers.
#[derive(Debug, Default)]
struct Failures {
    count: u64,
    last_cause: String,
}

impl Content {
    /// Reads a file from end to end, and shows each block to `inspect` too.
    fn scan(path: &Path, mut inspect: impl FnMut(&[u8])) -> io::Result<Self> {
        let file = File::open(path)?;
        let mut content = Self::default();
        let mut block = Vec::with_capacity(BLOCK_BYTES as usize);
        loop {
            block.clear();
            let length = (&file).take(BLOCK_BYTES).read_to_end(&mut block)? as u64;
            inspect(&block);
            content.checksums.push(xxh3_128(&block));
            content.length += length;
            if length < BLOCK_BYTES {
                return Ok(content);
            }
        }
    }

    /// Notes a read that has failed, and gives the error to report for it.
    fn note_failure(&self, error: io::Error) -> io::Error {
        let error = match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::UnexpectedEof => io::Error::other(FileChanged),
            _ => error,
        };
        let mut failures = locked(&self.failures);
        failures.count += 1;
        failures.last_cause = error.to_string();
        error
    }
}

impl MediaFile {
    /// Its digest is that of [`Digest::of_file`].
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let mut hasher = blake3::Hasher::new();
        let content = Content::scan(path, |block| _ = hasher.update(block)).reading(path)?;
        Ok(Self { path: path.to_owned(), digest: Digest::of_hashed(&hasher), content: Arc::new(content) })
    }

    /// For a file of twe's own, whose content has a name already.
    pub fn open_as(path: &Path, digest: Digest) -> Result<Self, FileError> {
        let content = Content::scan(path, |_| {}).reading(path)?;
        Ok(Self { path: path.to_owned(), digest, content: Arc::new(content) })
    }

    /// In bytes.
    pub fn length(&self) -> u64 {
        self.content.length
    }

    /// A decoder that is given one must run inside [`Self::decoding`].
    pub fn reader(&self) -> io::Result<MediaReader> {
        let file = File::open(&self.path).map_err(|error| self.content.note_failure(error))?;
        Ok(MediaReader { file, content: self.content.clone(), position: 0, block: Vec::new(), loaded: None })
    }

    pub fn read_all(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.length() as usize);
        self.reader()?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// As [`crate::read_text`].
    pub fn read_text(&self) -> Result<String, FileError> {
        self.reader().and_then(crate::files::decode_text).reading(&self.path)
    }

    /// Runs `work`, and fails if a read of this file failed meanwhile. Decoders often take a failed read for the end
    /// of the file or for a damaged frame, and go on as if all were well.
    pub fn decoding<T>(&self, work: impl FnOnce() -> T) -> Result<T, FileError> {
        let count_before = locked(&self.content.failures).count;
        let result = work();
        let failures = locked(&self.content.failures);
        if failures.count > count_before {
            return Err(io::Error::other(failures.last_cause.clone())).reading(&self.path);
        }
        Ok(result)
    }
}

/// Reads a [`MediaFile`] as it was when it was hashed. It is buffered.
pub struct MediaReader {
    file: File,
    content: Arc<Content>,
    position: u64,
    block: Vec<u8>,
    /// The index of the block that `block` holds.
    loaded: Option<u64>,
}

impl MediaReader {
    fn load(&mut self, index: u64) -> io::Result<()> {
        let start = index * BLOCK_BYTES;
        self.loaded = None;
        self.block.resize(BLOCK_BYTES.min(self.content.length - start) as usize, 0);
        self.file.read_exact_at(&mut self.block, start)?;
        if xxh3_128(&self.block) != self.content.checksums[index as usize] {
            return Err(io::Error::other(FileChanged));
        }
        self.loaded = Some(index);
        Ok(())
    }
}

impl BufRead for MediaReader {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.position >= self.content.length {
            return Ok(&[]);
        }
        let index = self.position / BLOCK_BYTES;
        if self.loaded != Some(index) {
            self.load(index).map_err(|error| self.content.note_failure(error))?;
        }
        Ok(&self.block[(self.position % BLOCK_BYTES) as usize..])
    }

    fn consume(&mut self, count: usize) {
        self.position += count as u64;
    }
}

impl Read for MediaReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl Seek for MediaReader {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.content.length.checked_add_signed(offset),
        };
        // The system refuses these too, and parsers rely on that when they add to a position.
        let is_possible = |position: &u64| i64::try_from(*position).is_ok();
        self.position = position.filter(is_possible).ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
