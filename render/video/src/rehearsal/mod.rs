//! Finds what would stop a script's video from being rendered, without rendering it.
//!
//! Resolving a script reads only its files' headers, and plans no frame. A rehearsal plans every frame, decodes all
//! that the video shows and plays, and runs its shaders at a small size.

mod decoding;
mod survey;

use survey::Survey;
use twe_media::MediaError;
use twe_paint::{Backend, PaintError};
use twe_scene::Timeline;
use twe_script::{Code, Diagnostic};
use twe_store::{Cache, Monitor, Progress};

use crate::{RenderError, Result, Settings, job::movie_size};

/// The longer side of the frames on which shaders are run.
const SHADER_FRAME_SIDE: f64 = 96.0;

/// The error of a canvas that a video file cannot have.
pub fn canvas_error(timeline: &Timeline, settings: &Settings) -> Option<Diagnostic> {
    let refusal = movie_size(timeline, settings.scale).err()?;
    Some(timeline.place.key("size").error(Code::BadValue, refusal.to_string()))
}

/// The errors that rendering to an MP4 would end with. A fault of the machine is an `Err` instead.
pub fn rehearse(
    timeline: &Timeline,
    settings: &Settings,
    cache: &Cache,
    monitor: &dyn Monitor,
) -> Result<Vec<Diagnostic>> {
    if let Some(error) = canvas_error(timeline, settings) {
        return Ok(vec![error]);
    }
    let errors = Rehearsal { timeline, cache, monitor }.run(settings);
    errors.or_else(|error| {
        let code = match &error {
            RenderError::Paint(PaintError::Crowded(_)) => Code::TooLarge,
            RenderError::Paint(PaintError::Overrun(_)) => Code::Shader,
            _ => return Err(error),
        };
        Ok(vec![timeline.place.error(code, error.to_string())])
    })
}

struct Rehearsal<'a> {
    timeline: &'a Timeline,
    cache: &'a Cache,
    monitor: &'a dyn Monitor,
}

impl Rehearsal<'_> {
    fn run(&self, settings: &Settings) -> Result<Vec<Diagnostic>> {
        let (width, height) = movie_size(self.timeline, settings.scale)?;
        let survey = Survey::of(self, width, height)?;
        let unreadable = self.decode_all(&survey)?;
        if unreadable.is_empty() {
            self.run_shaders(&survey.shader_frames())?;
        }
        let finding = |error: &MediaError| self.timeline.place.error(Code::BadFile, error.to_string());
        Ok(unreadable.iter().map(finding).collect())
    }

    fn run_shaders(&self, frames: &[u64]) -> Result<()> {
        let canvas = self.timeline.canvas();
        let small = (canvas * (SHADER_FRAME_SIDE / canvas.max_side()).min(1.0)).ceil();
        let mut painter = Backend::Cpu.painter();
        for (done, frame) in frames.iter().enumerate() {
            self.advance(done, frames.len())?;
            painter.still(self.timeline.at(*frame).resized(small.width as u32, small.height as u32))?;
        }
        Ok(())
    }

    fn advance(&self, done: usize, total: usize) -> Result<()> {
        self.monitor.report(Progress::Frames { frames: done as u64, total: total as u64 });
        if self.monitor.cancelled() { Err(RenderError::Cancelled) } else { Ok(()) }
    }
}
