//! Pictures, clips and sound in; encoded packets and finished files out.
//!
//! Whatever comes in leaves this crate in one form: pictures upright, in sRGB, with premultiplied alpha; sound
//! as 48 kHz stereo.

mod bitmap;
mod clip;
mod encode;
mod ffi;
mod sound;
mod still;
mod whole;

use std::path::{Path, PathBuf};

pub use bitmap::Bitmap;
pub use clip::{Clip, ClipFrame, Decoders, Planar};
pub use encode::*;
pub use sound::{Loudness, RATE, Sample, SoundReader, resample, to_i16};
pub use still::Still;
use twe_store::FileError;
pub use twe_store::MediaFile;

/// The most pixels that a picture or a clip's frame may have.
pub const MAX_PIXELS: u64 = 1 << 28;

#[derive(Debug, thiserror::Error)]
pub enum MediaError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: String },
    #[error("cannot encode with {encoder}: {cause}")]
    Encoder { encoder: String, cause: String },
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: String },
}

pub type Result<T, E = MediaError> = std::result::Result<T, E>;

fn check_size((width, height): (u32, u32)) -> Result<(u32, u32), String> {
    if (1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        return Ok((width, height));
    }
    Err(format!("it is {width}×{height}, and the limit is {} megapixels", MAX_PIXELS / 1_000_000))
}

fn unreadable(path: &Path, cause: impl ToString) -> MediaError {
    MediaError::Unreadable { path: path.to_owned(), cause: cause.to_string() }
}

/// Runs a decoder that reads `file`. What it makes comes from the bytes that were hashed, or is an error.
fn decode<T, E: ToString>(file: &MediaFile, decoder: impl FnOnce() -> Result<T, E>) -> Result<T> {
    file.decoding(decoder)?.map_err(|cause| unreadable(&file.path, cause))
}

/// The version of the FFmpeg libraries in use.
pub fn ffmpeg_version() -> String {
    ffi::version()
}
