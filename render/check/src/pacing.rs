//! Stretches in which there is nothing to see, or nothing happens.

use twe_script::Code;

use crate::{Report, sight::Sight};

const LONGEST_EMPTY: f64 = 2.0;
const LONGEST_FROZEN: f64 = 6.0;

#[derive(Default)]
pub struct Watch {
    /// The first frame of the present stretch of each kind.
    empty: Option<u64>,
    frozen: Option<u64>,
}

impl Watch {
    pub fn see(&mut self, sight: &Sight, before: &Sight, report: &mut Report<'_>) {
        let canvas = report.timeline.canvas().to_rect();
        let is_empty =
            !sight.things.iter().any(|it| !it.state.is_decoration && it.bounds.intersect(canvas).area() > 0.0);
        self.step(sight.frame, is_empty, !is_empty && sight.digest == before.digest, report);
    }

    pub fn finish(mut self, report: &mut Report<'_>) {
        self.step(report.timeline.frames.end, false, false, report);
    }

    fn step(&mut self, frame: u64, is_empty: bool, is_frozen: bool, report: &mut Report<'_>) {
        let kinds = [
            (
                &mut self.empty,
                is_empty,
                Code::Empty,
                LONGEST_EMPTY,
                "only the background shows",
                "start a layer sooner, or shorten the scene",
            ),
            (
                &mut self.frozen,
                is_frozen,
                Code::Frozen,
                LONGEST_FROZEN,
                "nothing changes",
                "shorten the scene, bring layers in one by one, or add \"camera\": \"auto\"",
            ),
        ];
        for (since, holds, code, longest, what, hint) in kinds {
            if holds {
                since.get_or_insert(frame);
            } else if let Some(first) = since.take().filter(|first| report.timeline.fps.time(frame - first) > longest) {
                report.scene(code, first, format!("{what} for {:.1} s", report.timeline.fps.time(frame - first)), hint);
            }
        }
    }
}
