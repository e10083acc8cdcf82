//! 128-bit names for content.

use std::{
    fmt,
    fs::File,
    hash::{Hash, Hasher},
    path::Path,
};

use xxhash_rust::xxh3::Xxh3Default;

use crate::{FileError, IoContext};

/// Names a file's bytes, or a value, by content.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub struct Digest(pub u128);

impl Digest {
    /// The digest of a value that has no floats in it.
    pub fn of(value: impl Hash) -> Self {
        Digester::new().with(value).finish()
    }

    /// Files come from anywhere, so they get a cryptographic hash.
    pub fn of_file(path: &Path) -> Result<Self, FileError> {
        let mut hasher = blake3::Hasher::new();
        hasher.update_reader(File::open(path).reading(path)?).reading(path)?;
        Ok(Self::of_hashed(&hasher))
    }

    pub(crate) fn of_hashed(hasher: &blake3::Hasher) -> Self {
        let mut bytes = [0; 16];
        hasher.finalize_xof().fill(&mut bytes);
        Self(u128::from_le_bytes(bytes))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Builds a [`Digest`] from parts.
#[derive(Clone, Default)]
pub struct Digester(Xxh3Default);

impl Digester {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with(&mut self, value: impl Hash) -> &mut Self {
        value.hash(self);
        self
    }

    /// Adds floats by their bits, with -0 counted as 0.
    pub fn floats<F: Into<f64>>(&mut self, values: impl IntoIterator<Item = F>) -> &mut Self {
        values.into_iter().for_each(|value| self.write_u64((value.into() + 0.0).to_bits()));
        self
    }

    pub fn finish(&mut self) -> Digest {
        Digest(self.0.digest128())
    }
}

impl Hasher for Digester {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.digest()
    }
}
