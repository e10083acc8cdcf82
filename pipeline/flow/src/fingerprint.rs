//! The digests that are stored: in approvals, in results' stamps and in the marks of replies.
//!
//! Every byte that is hashed is written here, and none comes from `std::hash::Hash`, whose input may differ between
//! versions of Rust and between machines. Changing one voids the approvals that people have given.

use xxhash_rust::xxh3::xxh3_128;

/// No UTF-8 text holds this byte.
const END_OF_TEXT: u8 = 0xff;

/// The bytes of a digest's input.
#[derive(Default)]
pub struct Fingerprint(Vec<u8>);

impl Fingerprint {
    pub fn of_text(text: &str) -> Self {
        Self::default().text(text)
    }

    pub fn text(mut self, text: &str) -> Self {
        self.0.extend(text.as_bytes());
        self.0.push(END_OF_TEXT);
        self
    }

    pub fn texts(mut self, texts: &[&str]) -> Self {
        self.0.extend((texts.len() as u64).to_le_bytes());
        texts.iter().fold(self, |fingerprint, text| fingerprint.text(text))
    }

    pub fn of_digest(digest: u128) -> Self {
        Self(digest.to_le_bytes().into())
    }

    pub fn digest(&self) -> u128 {
        xxh3_128(&self.0)
    }

    /// The first of the digest's 32 hexadecimal digits.
    pub fn hex(&self, digits: usize) -> String {
        format!("{:032x}", self.digest())[..digits].into()
    }
}
