//! One render's frames: their size, their painter and their progress.

use std::{
    ops::Range,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use twe_display::DisplayList;
use twe_media::{Layout, Pixels};
use twe_paint::{Backend, Painter};
use twe_scene::Timeline;
use twe_script::Canvas;
use twe_store::{Monitor, Progress};

use crate::{Format, RenderError, Result, Settings};

pub struct Job<'a> {
    pub timeline: &'a Timeline,
    pub settings: &'a Settings,
    pub width: u32,
    pub height: u32,
    pub backend: Backend,
    /// The frames that progress is counted against.
    pub total: u64,
    monitor: &'a dyn Monitor,
    done: AtomicU64,
}

/// The canvas at `scale`, with sides that are multiples of `step`.
pub fn scaled_size(timeline: &Timeline, scale: f64, step: u32) -> Result<(u32, u32)> {
    let side = |side: u32| (f64::from(side) * scale / f64::from(step)).round() * f64::from(step);
    let canvas = Canvas::new(side(timeline.width), side(timeline.height))
        .map_err(|cause| RenderError::Refused(format!("at that --scale, {cause}")))?;
    Ok((canvas.width, canvas.height))
}

/// The size of a video file's frames.
pub fn movie_size(timeline: &Timeline, scale: f64) -> Result<(u32, u32)> {
    let Timeline { width, height, .. } = timeline;
    if scale == 1.0 && (width % 2 == 1 || height % 2 == 1) {
        let even = format!("{}×{}", width.next_multiple_of(2), height.next_multiple_of(2));
        return Err(RenderError::Refused(format!(
            "video needs even sides, and the canvas is {width}×{height}; use {even}"
        )));
    }
    scaled_size(timeline, scale, 2)
}

impl<'a> Job<'a> {
    pub fn new(
        timeline: &'a Timeline,
        format: Format,
        settings: &'a Settings,
        backend: Backend,
        monitor: &'a dyn Monitor,
    ) -> Result<Self> {
        let (width, height) = match format {
            Format::Movie(..) => movie_size(timeline, settings.scale)?,
            Format::Gif | Format::Png | Format::Wav => scaled_size(timeline, settings.scale, 1)?,
        };
        let total = timeline.frames.end - timeline.frames.start;
        Ok(Self { timeline, settings, width, height, backend, total, monitor, done: AtomicU64::new(0) })
    }

    pub fn list(&self, frame: u64) -> DisplayList {
        self.timeline.at(frame).resized(self.width, self.height)
    }

    pub fn check_cancelled(&self) -> Result<()> {
        if self.monitor.cancelled() { Err(RenderError::Cancelled) } else { Ok(()) }
    }

    pub fn advance(&self, frames: u64) -> Result<()> {
        self.monitor
            .report(Progress::Frames { frames: self.done.fetch_add(frames, Relaxed) + frames, total: self.total });
        self.check_cancelled()
    }

    /// Paints `frames` into `sink`, which gets `None` for a frame like the one before.
    pub fn paint(
        &self,
        painter: &mut Painter,
        frames: Range<u64>,
        layout: Layout,
        mut sink: impl FnMut(Option<Pixels<'_>>) -> Result<()>,
    ) -> Result<()> {
        painter.paint(frames.map(|frame| self.list(frame)), layout, &mut |pixels| {
            sink(pixels).and_then(|()| self.advance(1))
        })
    }
}
