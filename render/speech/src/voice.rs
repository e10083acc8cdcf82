//! Which voice a name stands for.

use std::path::{Path, PathBuf};

use twe_store::{Digest, MediaFile};

use crate::{DEFAULT_VOICE, FEATURED, Result, SpeechError};

#[derive(Debug, Clone, PartialEq)]
pub struct Voice {
    pub engine: Engine,
    pub speed: f64,
    pub pitch: f64,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Engine {
    /// A voice of Piper's catalogue, and one of its speakers if it has several.
    Piper {
        name: String,
        speaker: Option<String>,
    },
    PiperFile {
        model: ModelFile,
        speaker: Option<String>,
    },
    /// eSpeak's own voice, by its language and variant.
    Espeak(String),
    /// A voice of an OpenAI-compatible endpoint.
    Endpoint {
        url: String,
        model: String,
        voice: String,
    },
}

/// A model that the user supplies. Only its content counts in keys.
#[derive(Debug, Clone)]
pub struct ModelFile {
    pub(crate) weights: MediaFile,
    pub(crate) config: MediaFile,
}

impl ModelFile {
    fn open(path: &Path) -> Result<Self> {
        Ok(Self { weights: MediaFile::open(path)?, config: MediaFile::open(&path.with_added_extension("json"))? })
    }

    fn digests(&self) -> [Digest; 2] {
        [self.weights.digest, self.config.digest]
    }
}

impl PartialEq for ModelFile {
    fn eq(&self, other: &Self) -> bool {
        self.digests() == other.digests()
    }
}

impl Eq for ModelFile {}

impl std::hash::Hash for ModelFile {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.digests().hash(state);
    }
}

impl Default for Voice {
    fn default() -> Self {
        Self { engine: Engine::Piper { name: DEFAULT_VOICE.into(), speaker: None }, speed: 1.0, pitch: 1.0 }
    }
}

impl Engine {
    /// `locate` turns a path in a script into one on disk.
    pub fn parse(name: &str, locate: impl FnOnce(&str) -> std::result::Result<PathBuf, String>) -> Result<Self> {
        let (kind, rest) = name.split_once(':').unwrap_or((name, ""));
        match kind.to_lowercase().as_str() {
            "espeak" | "robot" if rest.chars().all(|c| c.is_ascii_alphanumeric() || "-+_".contains(c)) => {
                return Ok(Self::Espeak(if rest.is_empty() { "en-us".into() } else { rest.to_lowercase() }));
            }
            "openai" => return crate::endpoint::engine(rest),
            _ => {}
        }
        let (name, speaker) = name.split_once('#').map_or((name, None), |(name, speaker)| (name, Some(speaker.into())));
        let short = |featured: &&str| featured.split('-').nth(1).is_some_and(|short| short.eq_ignore_ascii_case(name));
        if let Some(name) =
            FEATURED.iter().map(|(name, _)| *name).find(|it| short(it) || twe_script::same_name(it, name))
        {
            return Ok(Self::Piper { name: name.into(), speaker });
        }
        if name.split('-').count() == 3 && name.contains('_') && !name.contains(['/', '\\', '.']) {
            return Ok(Self::Piper { name: name.into(), speaker });
        }
        let path = locate(name).map_err(|cause| {
            let names = FEATURED.iter().flat_map(|(name, _)| name.split('-').nth(1)).chain(["espeak"]);
            match twe_script::nearest(name, names) {
                _ if name.contains(['/', '.']) => SpeechError::new(cause),
                Some(near) => {
                    SpeechError::new(format!("unknown voice `{name}`")).hint(format!("did you mean `{near}`?"))
                }
                None => SpeechError::new(format!("unknown voice `{name}`")).hint("`twe voices` lists them"),
            }
        })?;
        let path = if path.is_dir() { only_model(&path)? } else { path };
        Ok(Self::PiperFile { model: ModelFile::open(&path)?, speaker })
    }
}

fn only_model(folder: &Path) -> Result<PathBuf> {
    let files = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
    let models: Vec<_> = files.filter(|path| path.extension().is_some_and(|it| it == "onnx")).collect();
    let count = models.len();
    <[_; 1]>::try_from(models).map(|[model]| model).map_err(|_| {
        SpeechError::new(format!("{} holds {count} .onnx files", folder.display())).hint("name the model's file itself")
    })
}

impl Voice {
    /// As eSpeak names it.
    pub(crate) fn language(&self) -> String {
        match &self.engine {
            Engine::Espeak(name) => name.split('+').next().unwrap_or_default().into(),
            Engine::Piper { name, .. } if name.starts_with("zh") => "cmn".into(),
            Engine::Piper { name, .. } if !name.starts_with("en_US") => {
                name.split('_').next().unwrap_or_default().into()
            }
            _ => "en-us".into(),
        }
    }
}
