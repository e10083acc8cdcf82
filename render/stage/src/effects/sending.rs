//! Something small that travels from one thing to another.

use kurbo::{Affine, Point};
use twe_display::Node;
use twe_motion::{Ease, progress, smooth};

use crate::{Posed, ThingId, geometry::along_arc, way::Way};

/// The share of the way over which it grows at the start, and shrinks at the end.
const GROWTH: f64 = 0.14;

#[derive(Clone)]
pub struct Sending {
    /// About the origin.
    pub token: Node,
    pub from: ThingId,
    pub to: ThingId,
    /// One that joins the two, either way round.
    pub arrow: Option<ThingId>,
    pub start: f64,
    pub takes: f64,
    pub ease: Ease,
    pub bow: f64,
}

impl Sending {
    fn along_arrow(&self, posed: &Posed<'_>, share: f64) -> Option<Point> {
        let arrow = self.arrow?;
        let way = Way::longest(&posed.line(arrow)?)?;
        let is_backwards = posed.stage[arrow].joins[0] != Some(self.from);
        Some(
            posed.stage.world(arrow, posed.time)
                * way.point(way.length() * if is_backwards { 1.0 - share } else { share }),
        )
    }

    pub fn draw(&self, posed: &Posed<'_>) -> Option<Node> {
        let passed =
            Some(progress(posed.time, self.start, self.takes)).filter(|passed| *passed > 0.0 && *passed < 1.0)?;
        let share = self.ease.at(passed);
        let [from, to] = [self.from, self.to].map(|end| posed.bounds(end).center());
        let point = self.along_arrow(posed, share).unwrap_or_else(|| along_arc(from, to, self.bow, share));
        let size = smooth(passed / GROWTH) * smooth((1.0 - passed) / GROWTH);
        Some(self.token.clone().transformed(Affine::scale(size).then_translate(point.to_vec2())))
    }
}
