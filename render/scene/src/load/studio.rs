//! The way in: a script's text becomes a timeline.

use std::{path::Path, sync::Arc};

use twe_script::{Canvas, Code, Diagnostic, Document, Place, Source, Vars};
use twe_speech::Speaker;
use twe_store::{Cache, Monitor};

use crate::{
    Folder, Locate, Timeline,
    load::files::Library,
    resolve::{Request, resolve},
};

/// What a command can change about a script.
#[derive(Debug, Clone, Default)]
pub struct Options {
    pub vars: Vars,
    /// Another canvas, on which flowing layers are laid out again.
    pub size: Option<Canvas>,
    pub fps: Option<twe_script::Fps>,
    /// A built-in theme in place of the script's.
    pub theme: Option<String>,
    /// Only this scene: its id, or its number from 1.
    pub scene: Option<String>,
}

impl Options {
    /// For one row of a table, whose values go over the command's.
    pub fn with_row(&self, row: &Vars) -> Self {
        Self { vars: self.vars.clone().overridden_by(row), ..self.clone() }
    }
}

/// Holds what scripts can share: the cache, loaded voices and opened files.
pub struct Studio {
    pub cache: Arc<Cache>,
    pub(crate) speaker: Speaker,
    pub(crate) library: Library,
    /// Finds the files behind `media:` handles, in place of a script's own [`Locate`].
    pub media: Option<Box<dyn Locate + Send>>,
}

struct WithMedia<'a>(&'a Studio, &'a dyn Locate);

impl Locate for WithMedia<'_> {
    fn locate(&self, src: &str, monitor: &dyn Monitor) -> Result<std::path::PathBuf, String> {
        match &self.0.media {
            Some(media) if src.starts_with("media:") => media.locate(src, monitor),
            _ => self.1.locate(src, monitor),
        }
    }
}

impl Studio {
    pub fn new(home: &Path, use_cache: bool) -> Self {
        Self::with_cache(home, Cache::new(home, use_cache))
    }

    /// With the voices in `home`, and a cache that may be elsewhere.
    pub fn with_cache(home: &Path, cache: Cache) -> Self {
        let cache = Arc::new(cache);
        Self { speaker: Speaker::new(home, cache.clone()), cache, library: Library::default(), media: None }
    }

    /// Parses the script in a file.
    pub fn read(path: &Path) -> Result<Document, Vec<Diagnostic>> {
        let name = path.display().to_string();
        let text = twe_store::read_text(path).map_err(|error| {
            let source = Arc::new(Source { name: name.clone(), text: String::new() });
            vec![Place::new(source, "", 0..0).error(Code::BadFile, error.to_string())]
        })?;
        Document::parse(Source { name, text }).map_err(|error| vec![*error])
    }

    /// Resolves the script in a file, whose own files lie beside it.
    pub fn load(&self, path: &Path, options: &Options, monitor: &dyn Monitor) -> Result<Timeline, Vec<Diagnostic>> {
        self.resolve(&Self::read(path)?, &Folder::beside(path), options, monitor)
    }

    /// On failure, gives every error that could be found, in the order of the script.
    pub fn resolve(
        &self,
        document: &Document,
        locate: &dyn Locate,
        options: &Options,
        monitor: &dyn Monitor,
    ) -> Result<Timeline, Vec<Diagnostic>> {
        let (script, found) = document.read(&options.vars);
        let Some(mut script) = script else { return Err(found) };
        script.fps = options.fps.unwrap_or(script.fps);
        if let Some(name) = options.theme.clone() {
            script.theme = Some(twe_script::ThemeChoice {
                at: script.at.key("theme"),
                extends: Some(name),
                colors: None,
                fonts: None,
            });
        }
        resolve(&script, found, Request { studio: self, locate: &WithMedia(self, locate), options, monitor })
    }
}
