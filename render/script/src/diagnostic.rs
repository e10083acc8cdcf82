//! One type for everything that is wrong with a script, from a typo to text that a viewer cannot read.

use std::{ops::Range, sync::Arc};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use kurbo::Rect;
use serde_json::json;

use crate::{Keyword, folded, same_name};

/// A text that diagnostics point into.
#[derive(Debug, Default)]
pub struct Source {
    pub name: String,
    pub text: String,
}

/// Where a value is written: its JSON path and its bytes in the source.
#[derive(Debug, Clone, Default)]
pub struct Place {
    pub source: Arc<Source>,
    pub path: Arc<str>,
    pub span: Range<usize>,
    pub(crate) keys: Arc<[(String, Range<usize>)]>,
}

impl Place {
    pub fn new(source: Arc<Source>, path: impl Into<Arc<str>>, span: Range<usize>) -> Self {
        Self { source, path: path.into(), span, keys: Arc::default() }
    }

    /// The place of one of this object's values, or of the object if it is written in short form.
    pub fn key(&self, key: &str) -> Self {
        match self.keys.iter().find(|(name, _)| same_name(name, key)) {
            Some((_, span)) if self.path.is_empty() => Self::new(self.source.clone(), key, span.clone()),
            Some((_, span)) => Self::new(self.source.clone(), format!("{}.{key}", self.path), span.clone()),
            None => self.clone(),
        }
    }

    /// The keys that this object is written with.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.keys.iter().map(|(name, _)| name.as_str())
    }

    /// The place of some `bytes` of the string `value` that is written here, as far as they stand in the source as they
    /// do in the string. Escapes and variables may leave only the whole.
    pub fn narrowed(&self, value: &str, bytes: Range<usize>) -> Self {
        let written = self.source.text.get(self.span.clone()).unwrap_or_default();
        let wanted = value.get(bytes.clone()).unwrap_or_default();
        let start = match written.find(value) {
            Some(start) => Some(start + bytes.start),
            None => written.find(wanted).filter(|first| written.rfind(wanted) == Some(*first)),
        };
        let span = start.map(|start| self.span.start + start).map(|start| start..start + wanted.len());
        Self { span: span.unwrap_or(self.span.clone()), ..self.clone() }
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.source.text.as_bytes().iter().take(self.span.start).filter(|&&byte| byte == b'\n').count() + 1
    }

    /// Its index in the list that it is written in, counting entries that `if` left out.
    pub fn index(&self) -> usize {
        let index = self.path.strip_suffix(']').and_then(|path| path.rsplit_once('['));
        index.and_then(|(_, index)| index.parse().ok()).unwrap_or(0)
    }

    pub fn error(&self, code: Code, message: impl Into<String>) -> Diagnostic {
        let (place, message) = (self.clone(), message.into());
        Diagnostic { severity: Severity::Error, code, place, message, hint: None, time: None, area: None }
    }

    pub fn warning(&self, code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..self.error(code, message) }
    }
}

/// An error stops a render; a warning does not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

keywords! {
    /// What a finding is about. A layer's `allow` waives warnings; errors cannot be waived.
    pub enum Code {
        /// Error: the file is not JSON or Markdown that can be parsed.
        Syntax = "syntax",
        /// Error: a key that the object does not have, or has twice.
        UnknownKey = "unknown-key",
        /// Error: a required key is absent.
        MissingKey = "missing-key",
        /// Error: a value of the wrong kind, or out of range.
        BadValue = "bad-value",
        /// Error: no such keyword, theme, icon, language, layer id or speaker.
        UnknownName = "unknown-name",
        /// Error: a `{{variable}}` with no value.
        UnknownVariable = "unknown-variable",
        /// Error: a time names a word or beat that is never said.
        UnknownWord = "unknown-word",
        /// Error: a file is missing or cannot be read.
        BadFile = "bad-file",
        /// Error: no such font, or no font has a character.
        Font = "font",
        /// Error: a voice is missing or failed.
        Voice = "voice",
        /// Error: WGSL that does not compile.
        Shader = "shader",
        /// Error: the script is past one of its limits as a whole.
        TooLarge = "too-large",
        /// An SVG's font is missing, or an SVG or a Lottie file uses what twe does not draw.
        Unfaithful = "unfaithful",
        /// A formula gives no number at some time, as `1 / t` does at the start.
        NoNumber = "no-number",
        /// Speech runs past its scene (an error) or past the video (a warning).
        SpeechCutOff = "speech-cut-off",
        /// Text lies partly outside the canvas, or a thing leaves it without being sent `off-left` or the like.
        OffCanvas = "off-canvas",
        /// Text is cut by, or spills out of, the box that holds it.
        Clipped = "clipped",
        /// Two texts or labels lie on each other.
        Overlap = "overlap",
        /// A later layer hides text.
        Covered = "covered",
        /// The captions lie on text.
        UnderCaptions = "under-captions",
        /// The face of a character who speaks is cut by the canvas's edge, or the captions lie on a face.
        FaceHidden = "face-hidden",
        /// Text is under 2% of the canvas's shorter side.
        TooSmall = "too-small",
        /// Text has a contrast under 3:1 with the pixels behind it.
        LowContrast = "low-contrast",
        /// Text is gone before it can be read.
        TooBrief = "too-brief",
        /// A layer or a part shows in no frame.
        NeverSeen = "never-seen",
        /// Only the backdrop shows for over 2 s.
        Empty = "empty",
        /// Nothing changes for over 6 s.
        Frozen = "frozen",
        /// Only the captions change for over 5 s.
        OnlyCaptions = "only-captions",
        /// All that a scene's drawings show covers under 6% of the canvas.
        TinyPicture = "tiny-picture",
        /// A picture is enlarged more than 3 times.
        Blurry = "blurry",
        /// A sound starts after the video's end, or an effect is cut by it.
        SoundPastEnd = "sound-past-end",
        /// Much of the picture flashes more than three times in a second.
        Flashing = "flashing",
    }
}

/// One finding.
#[derive(Debug, Clone)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub place: Place,
    pub message: String,
    /// A concrete fix.
    pub hint: Option<String>,
    /// Seconds from the video's start.
    pub time: Option<f64>,
    /// On the canvas.
    pub area: Option<Rect>,
}

impl Diagnostic {
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Offers the nearest of `names` to `wrong`, or else lists them.
    pub fn suggest<'a>(self, wrong: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        let names: Vec<_> = names.into_iter().collect();
        match nearest(wrong, names.iter().copied()) {
            Some(name) => self.hint(format!("did you mean `{name}`?")),
            None if (1..=48).contains(&names.len()) => self.hint(format!("use one of: {}", names.join(", "))),
            None => self,
        }
    }

    pub fn seen(self, time: f64, area: Option<Rect>) -> Self {
        Self { time: Some(time), area, ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// As a compiler shows it: the message, the line, a caret and the path.
    pub fn render(&self, colour: bool) -> String {
        let Place { source, path, span, .. } = &self.place;
        // Underline an object's first line only.
        let written = source.text.get(span.clone()).unwrap_or_default();
        let span = span.start..span.start + written.find(['\r', '\n']).unwrap_or(written.len());
        let when = self.time.map(|time| format!(" at {time:.2} s")).unwrap_or_default();
        let label = format!("{path}{when}");
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let caret = AnnotationKind::Primary.span(span).label(Some(label.as_str()).filter(|label| !label.is_empty()));
        let snippet = Snippet::source(&source.text).path(&source.name).annotation(caret);
        let mut group = level.primary_title(&self.message).id(self.code.name()).element(snippet);
        if let Some(hint) = &self.hint {
            group = group.element(Level::HELP.message(hint));
        }
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }

    /// As `--json` shows it.
    pub fn to_json(&self) -> serde_json::Value {
        let whole = |value: f64| value.round() as i64;
        json!({
            "severity": if self.is_error() { "error" } else { "warning" },
            "code": self.code.name(),
            "file": self.place.source.name,
            "path": &*self.place.path,
            "line": self.place.line(),
            "message": self.message,
            "hint": self.hint,
            "time": self.time.map(|time| (time * 1000.0).round() / 1000.0),
            "box": self.area.map(|area| json!({
                "x": whole(area.x0), "y": whole(area.y0), "width": whole(area.width()), "height": whole(area.height()),
            })),
        })
    }
}

/// The name most like `wrong`, if any is like it at all.
pub fn nearest<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing takes the product of two lengths, and no name is this long.
    let wrong: String = folded(wrong).take(256).collect();
    let likeness = |name: &str| {
        let name: String = folded(name).collect();
        let shorter = name.len().min(wrong.len());
        let contained = shorter >= 3 && (name.contains(&wrong) || wrong.contains(&name));
        let floor = if contained { 0.5 + 0.2 * shorter as f64 / name.len().max(wrong.len()) as f64 } else { 0.0 };
        strsim::normalized_damerau_levenshtein(&wrong, &name).max(floor)
    };
    let scored = names.into_iter().map(|name| (name, likeness(name))).filter(|(_, score)| *score >= 0.5);
    scored.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(name, _)| name)
}
