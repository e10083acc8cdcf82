//! Cartoon characters, as one more source of display lists.
//!
//! ```text
//! beats ─block→ who stands and walks where ─act→ tracks ─at(t)→ Stance ─draw→ Node
//!                                          ─direct→ shots
//! ```
//!
//! Lengths are stage units, in which an adult is about 800 tall. The floor is y = 0, and up is negative. Whatever
//! looks random is seeded, so a frame is a pure function of its time.

mod acting;
mod blocking;
mod character;
mod director;
mod drawing;
mod dress;
mod figure;
mod library;
mod lips;
mod palette;
mod pen;
mod pose;
mod puppet;
mod scenery;
mod walk;

pub use acting::{Actor, Beat, PROP_SIZE, acting_time, headroom, lead_in};
pub use blocking::{Blocking, Misdirection};
pub use character::{Character, Face};
pub use director::{Frame, Framing, Shot, direct};
pub use dress::{Choices, StockVoice};
pub use figure::{Figure, face::LooseFace};
pub use library::Library;
pub use pose::Stance;
pub use puppet::{Picture, Puppet};
pub use scenery::Scenery;

/// A file of `assets/cast` or `assets/sets` that cannot be used.
#[derive(Debug, Clone, thiserror::Error)]
#[error("the built-in {file} is broken: {cause}")]
pub struct AssetError {
    file: String,
    cause: String,
}

impl AssetError {
    fn new(file: &str, cause: impl ToString) -> Self {
        Self { file: file.into(), cause: cause.to_string() }
    }
}

/// One of the embedded `files`.
fn asset(files: &[(&str, &'static str)], name: &str) -> Result<&'static str, AssetError> {
    files
        .iter()
        .find(|(file, _)| *file == name)
        .map(|(_, text)| *text)
        .ok_or_else(|| AssetError::new(name, "it is missing"))
}
