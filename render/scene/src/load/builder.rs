//! What every part of resolving shares: the findings so far, files and fonts.

use std::{
    any::Any,
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use kurbo::Size;
use twe_media::{Clip, MediaFile};
use twe_script::{Code, Diagnostic, Place, limits};
use twe_sound::Part;
use twe_text::{Family, TextError};

use crate::{
    LayerInfo,
    load::{art::Gallery, files::Opened},
    look::typeset::Typesetter,
    resolve::Request,
};

pub struct Builder<'a> {
    pub request: Request<'a>,
    pub canvas: Size,
    pub typesetter: Typesetter,
    pub found: Vec<Diagnostic>,
    /// Each `src` as it is written, and the file that it is.
    pub files: Vec<(String, PathBuf)>,
    /// Why each other `src` could not be had, so that a server that stalls is waited for once.
    pub missing: HashMap<String, String>,
    pub opened: Opened,
    pub layers: Vec<LayerInfo>,
    pub art: Gallery,
    /// The sound of the clips built since it was last taken, on their own clock.
    pub sounds: Vec<Part>,
}

impl Builder<'_> {
    /// One pixel of a canvas whose shorter side is 1080. Themes are measured in these.
    pub fn unit(&self) -> f64 {
        self.canvas.min_side() / 1080.0
    }

    /// Lists a layer, a part or a label for checks, and gives its index.
    pub fn list(&mut self, layer: LayerInfo) -> usize {
        self.layers.push(layer);
        self.layers.len() - 1
    }

    pub fn has_errors(&self) -> bool {
        self.found.iter().any(Diagnostic::is_error)
    }

    pub fn report<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        let same =
            |other: &Diagnostic| other.message == diagnostic.message && other.place.span == diagnostic.place.span;
        // Past the errors that are shown, searching all of them again for each would only take time.
        let is_full =
            diagnostic.is_error() && self.found.iter().filter(|it| it.is_error()).nth(limits::ERRORS).is_some();
        if !is_full && !self.found.iter().any(same) {
            self.found.push(diagnostic);
        }
        None
    }

    /// The value, or `None` with its error reported.
    pub fn check<T>(&mut self, result: Result<T, impl ToString>, code: Code, place: &Place) -> Option<T> {
        result.map_or_else(|error| self.report(place.error(code, error.to_string())), Some)
    }

    /// The value, or `None` with its diagnostic reported.
    pub fn accept<T>(&mut self, result: Result<T, Box<Diagnostic>>) -> Option<T> {
        result.map_or_else(|error| self.report(*error), Some)
    }

    pub fn locate(&mut self, src: &str) -> Result<PathBuf, String> {
        if let Some((_, path)) = self.files.iter().find(|(known, _)| known == src) {
            return Ok(path.clone());
        }
        if let Some(cause) = self.missing.get(src) {
            return Err(cause.clone());
        }
        let located = self.request.locate.locate(src, self.request.monitor);
        let path = located.inspect_err(|cause| drop(self.missing.insert(src.into(), cause.clone())))?;
        // A pipe would be waited for, and a device read, without end.
        if path.metadata().is_ok_and(|meta| !meta.is_file() && !meta.is_dir()) {
            return Err(format!("{src} is not a file"));
        }
        self.files.push((src.into(), path.clone()));
        Ok(path)
    }

    /// Opens a file as a `T`, unless it is open as one already.
    pub fn open<T: Any + Send + Sync>(
        &mut self,
        src: &str,
        place: &Place,
        open: impl FnOnce(&Path) -> Result<T, String>,
    ) -> Option<Arc<T>> {
        let opened = self.locate(src).and_then(|path| {
            let opened = self.opened.get_or_open(&path, || self.request.studio.library.open(&path, || open(&path)));
            // A download's name on disk means nothing to its author.
            opened.map_err(
                |message| if src.contains(':') { message.replace(&*path.to_string_lossy(), src) } else { message },
            )
        });
        self.check(opened, Code::BadFile, place)
    }

    pub fn clip(&mut self, src: &str, place: &Place) -> Option<Arc<Clip>> {
        self.open(src, place, |path| Clip::open(media_file(path)?).map_err(|error| error.to_string()))
    }

    /// A text file, named as the script names it.
    pub fn text_file(&mut self, src: &str, place: &Place) -> Option<twe_script::Source> {
        let text = self.open(src, place, |path| twe_store::read_text(path).map_err(|error| error.to_string()))?;
        Some(twe_script::Source { name: src.into(), text: (*text).clone() })
    }

    /// A family's name, or a font file.
    pub fn family(&mut self, name: &str, place: &Place) -> Option<Family> {
        let is_file = [".ttf", ".otf", ".ttc", ".woff", ".woff2"].iter().any(|it| name.to_lowercase().ends_with(it))
            || name.contains(['/', ':']);
        let found = if is_file {
            let path = self.locate(name);
            let path = self.check(path, Code::BadFile, place)?;
            self.opened
                .get_or_open(&path, || self.typesetter.fonts().file(&path).map(Arc::new))
                .map(Arc::unwrap_or_clone)
        } else {
            self.typesetter.fonts().family(name)
        };
        found.map_or_else(|error| self.text_error(&error, place), Some)
    }

    pub fn text_error<T>(&mut self, error: &TextError, place: &Place) -> Option<T> {
        let diagnostic = place.error(Code::Font, error.to_string());
        self.report(match error {
            TextError::NoFamily { name, known } => match twe_script::nearest(name, known.iter().map(String::as_str)) {
                Some(near) => diagnostic.hint(format!("did you mean `{near}`?")),
                None => diagnostic.hint("name a font file, or one of the families that `twe doctor` lists"),
            },
            TextError::NoGlyph { package, .. } => {
                diagnostic.hint(format!("install {package}, or set `fontFamily` to a font file that has it"))
            }
            _ => diagnostic,
        })
    }
}

pub fn media_file(path: &Path) -> Result<MediaFile, String> {
    MediaFile::open(path).map_err(|error| error.to_string())
}
