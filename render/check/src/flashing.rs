//! Flashing, by WCAG's general threshold: more than three flashes in a second, over a quarter of the picture.
//! What happens inside a clip or a shader is not looked at.

use peniko::Color;
use twe_display::luminance;
use twe_paint::{Backend, PaintError};
use twe_scene::Timeline;
use twe_script::Code;

use crate::{Report, sight::Sight};

/// A flash is two opposite changes, so more than three is seven changes.
const CHANGES: usize = 7;
/// In relative luminance.
const STEP: f32 = 0.1;
const CELLS: u32 = 16;

/// The frames at which something large changed.
#[derive(Default)]
pub struct Watch(Vec<u64>);

/// One cell's luminance over time.
#[derive(Default, Clone)]
struct Cell {
    /// The furthest that it has gone since it last turned, and whether that was upwards.
    extreme: Option<(f32, Option<bool>)>,
    turns: Vec<u64>,
}

impl Cell {
    fn see(&mut self, level: f32, frame: u64) {
        let (extreme, rising) = self.extreme.get_or_insert((level, None));
        let up = level > *extreme;
        if *rising == Some(up) {
            *extreme = level;
        } else if (level - *extreme).abs() >= STEP && level.min(*extreme) < 0.8 {
            (*extreme, *rising) = (level, Some(up));
            self.turns.push(frame);
        }
    }
}

impl Watch {
    pub fn see(&mut self, sight: &Sight, before: &Sight, timeline: &Timeline) {
        // A transition goes one way, so the frame after it stands for all of it.
        if sight.large != before.large && !timeline.is_in_transition(sight.frame) {
            self.0.push(sight.frame);
        }
    }

    pub fn finish(self, report: &mut Report<'_>) -> Result<(), PaintError> {
        let (timeline, second) = (report.timeline, report.timeline.fps.rate().round() as u64);
        let mut frames: Vec<_> =
            self.0.windows(CHANGES).filter(|run| run[CHANGES - 1] - run[0] < second).flatten().copied().collect();
        frames.sort_unstable();
        frames.dedup();
        let (mut painter, mut cells, mut quiet_from) =
            (Backend::Cpu.painter(), vec![Cell::default(); (CELLS * CELLS) as usize], 0);
        for frame in frames {
            let picture = painter.still(timeline.at(frame).resized(CELLS, CELLS))?;
            cells
                .iter_mut()
                .zip(picture.pixels())
                .for_each(|(cell, [r, g, b, _])| cell.see(luminance(Color::from_rgb8(*r, *g, *b)), frame));
            let since =
                |cell: &Cell| cell.turns.iter().rev().nth(CHANGES - 1).copied().filter(|first| frame - first < second);
            let flashing: Vec<_> = cells.iter().filter_map(since).collect();
            if flashing.len() * 4 >= cells.len() {
                if frame >= quiet_from {
                    let message = "the picture flashes more than three times a second, which can cause seizures";
                    report.scene(
                        Code::Flashing,
                        flashing[0],
                        message.into(),
                        "hold each state for 0.2 s or more, or bring their brightness closer",
                    );
                }
                quiet_from = frame + second;
            }
        }
        Ok(())
    }
}
