//! Stretches in which there is nothing to see, or nothing happens.

use twe_script::Code;

use crate::{Report, sight::Sight};

/// A kind of stretch that is a fault when it lasts.
struct Lull {
    code: Code,
    /// Seconds.
    longest: f64,
    what: &'static str,
    hint: &'static str,
}

const LULLS: [Lull; 3] = [
    Lull {
        code: Code::Empty,
        longest: 2.0,
        what: "only the background shows",
        hint: "start a layer sooner, or shorten the scene",
    },
    Lull {
        code: Code::Frozen,
        longest: 6.0,
        what: "nothing changes",
        hint: "shorten the scene, bring layers in one by one, or add \"camera\": \"auto\"",
    },
    Lull {
        code: Code::OnlyCaptions,
        longest: 5.0,
        what: "only the captions change",
        hint: "show what is being said: add a `do` or a `start` on one of its words",
    },
];

#[derive(Default)]
pub struct Watch {
    /// The first frame of the present stretch of each of [`LULLS`].
    since: [Option<u64>; 3],
    /// The captions have changed while the picture has stood still.
    has_new_captions: bool,
}

impl Watch {
    pub fn see(&mut self, sight: &Sight, before: &Sight, report: &mut Report<'_>) {
        let canvas = report.timeline.canvas().to_rect();
        let mut content = sight
            .things
            .iter()
            .filter(|thing| !thing.state.is_decoration && thing.bounds.intersect(canvas).area() > 0.0);
        let is_empty = content.clone().next().is_none();
        let is_frozen = sight.digest == before.digest;
        // A video that is only captions is meant to be.
        let has_still_picture = sight.picture == before.picture && content.any(|thing| !thing.state.is_caption);
        self.step(sight.frame, [is_empty, !is_empty && is_frozen, has_still_picture], report);
        self.has_new_captions = has_still_picture && (self.has_new_captions || !is_frozen);
    }

    pub fn finish(mut self, report: &mut Report<'_>) {
        self.step(report.timeline.frames.end, [false; 3], report);
    }

    fn step(&mut self, frame: u64, holds: [bool; 3], report: &mut Report<'_>) {
        let fps = report.timeline.fps;
        for ((since, holds), lull) in self.since.iter_mut().zip(holds).zip(&LULLS) {
            if holds {
                since.get_or_insert(frame);
            } else if let Some(first) = since.take().filter(|first| fps.time(frame - first) > lull.longest)
                && (lull.code != Code::OnlyCaptions || self.has_new_captions)
            {
                report.scene(
                    lull.code,
                    first,
                    format!("{} for {:.1} s", lull.what, fps.time(frame - first)),
                    lull.hint,
                );
            }
        }
    }
}
