//! Speech, with the time of every written word and every phoneme.
//!
//! ```text
//! text ─normalise→ spoken words ─eSpeak→ phonemes ─Piper→ sound and phoneme times ─match→ word times
//! recording ─time warp against eSpeak's reading of the text→ phoneme and word times
//! ```

mod align;
mod endpoint;
mod espeak;
mod line;
mod normalise;
mod piper;
mod speaker;
mod timing;
mod voice;
mod voices;

pub use line::{Line, Phoneme, Sound, Utterance, Word, written_words};
pub use speaker::{Speaker, Spoken};
pub use voice::{Engine, Voice};
pub use voices::{CatalogueEntry, DEFAULT_VOICE, FEATURED, Voices};

#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct SpeechError {
    pub message: String,
    pub hint: Option<String>,
}

impl SpeechError {
    fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), hint: None }
    }

    fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

impl From<twe_store::FileError> for SpeechError {
    fn from(error: twe_store::FileError) -> Self {
        Self::new(error)
    }
}

impl From<twe_media::MediaError> for SpeechError {
    fn from(error: twe_media::MediaError) -> Self {
        Self::new(error)
    }
}

type Result<T> = std::result::Result<T, SpeechError>;

/// Whether libespeak-ng can be loaded, and if not, why.
pub fn check_espeak() -> Result<()> {
    espeak::Espeak::open("en").map(drop)
}
