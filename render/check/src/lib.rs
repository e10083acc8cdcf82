//! Finds what a viewer would see going wrong.
//!
//! Geometry is read from the display list of every frame. Only contrast and flashing need pixels, and they paint a
//! few frames, very small.

mod contrast;
mod faces;
mod flashing;
mod framing;
mod layers;
mod pacing;
mod sight;
mod text;

use std::collections::HashSet;

use rayon::prelude::*;
use sight::Sight;
use twe_paint::PaintError;
use twe_scene::Timeline;
use twe_script::{Code, Diagnostic};

/// Frames that are looked at together, in parallel.
const BATCH: u64 = 240;

/// The timeline's own warnings and all that a viewer would notice, in order of time. A picture whose header is sound
/// may still fail to decode, and then that is the one finding, an error.
pub fn check(timeline: &Timeline) -> Result<Vec<Diagnostic>, PaintError> {
    findings(timeline).or_else(|error| match error {
        PaintError::Media(error) => Ok(vec![timeline.place.error(Code::BadFile, error.to_string())]),
        other => Err(other),
    })
}

fn findings(timeline: &Timeline) -> Result<Vec<Diagnostic>, PaintError> {
    let mut report = Report { timeline, found: timeline.warnings.clone(), reported: HashSet::new() };
    let (mut text, mut layers) = (text::Watch::default(), layers::Watch::default());
    let (mut pacing, mut flashing) = (pacing::Watch::default(), flashing::Watch::default());
    let mut framing = framing::Watch::default();
    let (mut faces, mut before) = (faces::Watch::default(), Sight::default());
    for first in timeline.frames.clone().step_by(BATCH as usize) {
        let frames = first..(first + BATCH).min(timeline.frames.end);
        let sights: Vec<_> = frames.into_par_iter().map(|frame| Sight::of(timeline, frame)).collect();
        for sight in sights {
            text.see(&sight, &before, &mut report);
            layers.see(&sight, &mut report);
            framing.see(&sight, &mut report);
            faces.see(&sight, &mut report);
            pacing.see(&sight, &before, &mut report);
            flashing.see(&sight, &before, timeline);
            before = sight;
        }
    }
    pacing.finish(&mut report);
    framing.finish(&mut report);
    layers.finish(&mut report);
    flashing.finish(&mut report)?;
    contrast::check(&text.finish(&mut report), &mut report)?;
    let start = timeline.fps.time(timeline.frames.start);
    report.found.iter_mut().for_each(|finding| finding.time = finding.time.map(|time| (time - start).max(0.0)));
    report.found.sort_by(|a, b| a.time.unwrap_or(0.0).total_cmp(&b.time.unwrap_or(0.0)));
    Ok(report.found)
}

struct Report<'a> {
    timeline: &'a Timeline,
    found: Vec<Diagnostic>,
    /// By where the layer is written.
    reported: HashSet<(&'a str, usize, Code)>,
}

impl Report<'_> {
    /// A layer is reported once for each code, and not where it waives the code.
    fn layer(
        &mut self,
        layer: usize,
        code: Code,
        frame: u64,
        area: Option<kurbo::Rect>,
        words: impl FnOnce() -> (String, String),
    ) {
        let info = &self.timeline.layers[layer];
        if !info.allow.contains(&code) && self.reported.insert((&info.place.path, info.place.span.start, code)) {
            let (message, hint) = words();
            self.found.push(info.place.warning(code, message).hint(hint).seen(self.timeline.fps.time(frame), area));
        }
    }

    /// A finding about a stretch of the video. Any layer of its scene may waive it.
    fn scene(&mut self, code: Code, frame: u64, message: String, hint: &str) {
        let (timeline, place) = (self.timeline, &self.timeline.scene_at(frame).place);
        if !timeline.layers.iter().any(|it| it.allow.contains(&code) && it.place.path.starts_with(&*place.path)) {
            self.found.push(
                place
                    .warning(code, message)
                    .hint(hint)
                    .seen(timeline.fps.time(frame), Some(timeline.canvas().to_rect())),
            );
        }
    }
}

/// What a message calls a layer, a part or a label.
fn title(layer: &twe_scene::LayerInfo) -> String {
    match &layer.name {
        Some(name) if layer.kind == twe_script::LayerType::Drawing => format!("`{name}`"),
        _ if layer.is_label => format!("the label at {}", layer.place.path),
        _ => layer.place.path.to_string(),
    }
}

/// The start of a text, as a message quotes it.
fn quote(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    format!("\"{}{}\"", line.chars().take(32).collect::<String>(), if line.chars().count() > 32 { "…" } else { "" })
}
