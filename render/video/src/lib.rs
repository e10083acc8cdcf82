//! Renders a timeline to files: video, sound, stills and contact sheets.
//!
//! ```
//! use twe_scene::{Options, Studio};
//! use twe_store::Silent;
//! use twe_video::{Renderer, Settings};
//!
//! let folder = tempfile::tempdir()?;
//! let script = folder.path().join("hello.json");
//! std::fs::write(&script, r#"{"size": [320, 180], "scenes": [{"duration": 1, "layers": [{"type": "text", "text": "Hello"}]}]}"#)?;
//!
//! let studio = Studio::new(folder.path(), true);
//! let timeline = studio.load(&script, &Options::default(), &Silent).map_err(|errors| errors[0].render(false))?;
//! let outcome = Renderer::new(studio.cache.clone()).render(&timeline, &folder.path().join("hello.mp4"), &Settings::default(), &Silent)?;
//! assert_eq!(outcome.frames, 30);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backend;
mod fallback;
mod format;
mod gif;
mod job;
mod movie;
mod pieces;
mod rehearsal;
mod segments;
mod sheet;
mod sheet_scale;
mod sound;
mod stills;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

pub use backend::{BackendChoice, repays_a_gpu};
pub use format::Format;
use job::Job;
pub use pieces::{Delivery, Elsewhere, Piece, build};
pub use rehearsal::{canvas_error, rehearse};
pub use sheet::{contact_sheets, strip};
pub use stills::{encode_picture, poster_frame, save_picture, still};
use twe_media::{Hardware, MediaError, Quality, VideoCodec, VideoSettings};
use twe_paint::{Backend, PaintError};
use twe_scene::Timeline;
use twe_store::{Cache, Digest, FileError, Monitor};

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error(transparent)]
    Paint(#[from] PaintError),
    #[error(transparent)]
    Media(#[from] MediaError),
    #[error(transparent)]
    File(#[from] FileError),
    /// What was asked for cannot be made.
    #[error("{0}")]
    Refused(String),
    #[error("cancelled")]
    Cancelled,
}

type Result<T, E = RenderError> = std::result::Result<T, E>;

#[derive(Debug, Clone)]
pub struct Settings {
    pub backend: BackendChoice,
    pub quality: Quality,
    /// Default: the one that the extension implies.
    pub codec: Option<VideoCodec>,
    pub hardware: Option<Hardware>,
    pub crf: Option<f32>,
    pub preset: Option<String>,
    /// The same picture, larger or smaller.
    pub scale: f64,
    /// How many segments are encoded at once. The output does not depend on it.
    pub encoders: usize,
    /// Leaves an output alone if it is what this render would write.
    pub skip_finished: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let cores = twe_store::cores();
        Self {
            backend: BackendChoice::Auto,
            quality: Quality::Good,
            codec: None,
            hardware: None,
            crf: None,
            preset: None,
            scale: 1.0,
            // Each has a painter and two encoding threads, which wait on one another often enough to leave room.
            encoders: cores.div_ceil(2).clamp(cores.min(2), 12),
            skip_finished: false,
        }
    }
}

impl Settings {
    /// For a quick look: half size, unless a scale has been chosen or the canvas is small already.
    pub fn draft_of(self, timeline: &Timeline) -> Self {
        let scale = if self.scale == 1.0 { (540.0 / timeline.canvas().min_side()).min(1.0) } else { self.scale };
        Self { quality: Quality::Draft, scale, ..self }
    }
}

/// What a render did.
#[derive(Debug, Clone, Default)]
pub struct Outcome {
    pub path: PathBuf,
    pub bytes: u64,
    pub frames: u64,
    pub width: u32,
    pub height: u32,
    pub painter: String,
    /// Why the CPU painted what the GPU was meant to.
    pub gpu_fault: Option<String>,
    pub encoder: String,
    pub segments: usize,
    /// How many of them came from the cache.
    pub reused: usize,
    /// The output was there already.
    pub skipped: bool,
    /// For each piece that other machines could not reproduce, and so was made here: why not.
    pub declined: Vec<String>,
}

/// Renders timelines, sharing the cache and what is known of the encoders.
pub struct Renderer {
    cache: Arc<Cache>,
    probed: Mutex<Vec<(VideoSettings, Digest)>>,
}

impl Renderer {
    pub fn new(cache: Arc<Cache>) -> Self {
        Self { cache, probed: Mutex::default() }
    }

    /// The extension of `output` picks the format. It appears whole or not at all.
    pub fn render(
        &self,
        timeline: &Timeline,
        output: &Path,
        settings: &Settings,
        monitor: &dyn Monitor,
    ) -> Result<Outcome> {
        self.render_with(timeline, output, settings, monitor, None)
    }

    /// The same, with a video file's segments and sound made `elsewhere`.
    pub fn render_with(
        &self,
        timeline: &Timeline,
        output: &Path,
        settings: &Settings,
        monitor: &dyn Monitor,
        elsewhere: Option<&dyn Elsewhere>,
    ) -> Result<Outcome> {
        let format = Format::of(output, settings)?;
        refuse_input(timeline, output)?;
        let render = |backend| {
            let job = Job::new(timeline, format, settings, backend, monitor)?;
            self.write(&job, format, output, elsewhere)
        };
        let made = match settings.backend {
            _ if format == Format::Wav => render(Backend::Cpu),
            BackendChoice::Auto if backend::wants_a_gpu(timeline, settings) => {
                fallback::on_gpu_or_else_cpu(&self.cache, render)
            }
            choice => render(choice.open()?),
        };
        made.map_err(|error| match error {
            // The only fault that names no file of its own.
            RenderError::Paint(lost @ PaintError::Gpu(_)) => {
                RenderError::Refused(format!("cannot render {}: {lost}", output.display()))
            }
            other => other,
        })
    }

    fn write(
        &self,
        job: &Job<'_>,
        format: Format,
        output: &Path,
        elsewhere: Option<&dyn Elsewhere>,
    ) -> Result<Outcome> {
        let outcome = Outcome {
            path: output.into(),
            frames: job.total,
            width: job.width,
            height: job.height,
            painter: job.backend.name(),
            ..Outcome::default()
        };
        let sized = |outcome| Outcome { bytes: output.metadata().map_or(0, |meta| meta.len()), ..outcome };
        match format {
            Format::Movie(container, codec) => self.movie(job, container, codec, elsewhere, outcome).map(sized),
            Format::Gif => gif::write(job, outcome).map(sized),
            Format::Png => stills::sequence(job, outcome),
            Format::Wav => sound::wav(job, outcome).map(sized),
        }
    }
}

/// An output must not replace one of the files that it is made from.
pub fn refuse_input(timeline: &Timeline, output: &Path) -> Result<()> {
    let Ok(target) = output.canonicalize() else { return Ok(()) };
    let mut inputs =
        timeline.files.iter().map(|(_, path)| path.as_path()).chain([Path::new(&timeline.place.source.name)]);
    match inputs.any(|input| input.canonicalize().is_ok_and(|input| input == target)) {
        true => Err(RenderError::Refused(format!(
            "{} is one of the script's own files; choose another output",
            output.display()
        ))),
        false => Ok(()),
    }
}
