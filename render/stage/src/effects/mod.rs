//! What verbs draw round things and between them.

mod marks;
mod plays;
mod sending;
mod trails;

pub use marks::Marking;
pub use plays::Playing;
pub use sending::Sending;
use twe_display::Node;
use twe_motion::{Ease, progress};

use crate::{Plane, Posed, ThingId, geometry::inverse, morph::morph};

/// Seconds that a mark or a trail takes to fade.
const FADE: f64 = 0.35;

/// One thing turning into another.
#[derive(Clone)]
pub struct Becoming {
    pub from: ThingId,
    pub into: ThingId,
    pub start: f64,
    pub takes: f64,
    pub ease: Ease,
}

impl Becoming {
    pub fn apply(&self, posed: &mut Posed<'_>) {
        const BOW: f64 = 0.1;
        let share = progress(posed.time, self.start, self.takes);
        if posed.time >= self.start && share < 1.0 {
            let morphed = morph(&posed.in_pieces(self.from), &posed.in_pieces(self.into), self.ease.at(share), BOW);
            posed.stand_in(self.from, Vec::new().into(), morphed.bounds);
            posed.stand_in(self.into, morphed.node, morphed.bounds);
        }
    }
}

impl Posed<'_> {
    /// Draws `node` in a thing's stead. It and its `bounds` are on the screen.
    pub(crate) fn stand_in(&mut self, id: ThingId, node: Node, bounds: kurbo::Rect) {
        let back = inverse(self.view(self.stage[id].plane));
        if let Some(pose) = &mut self.poses[id.0] {
            pose.bounds = back.transform_rect_bbox(bounds);
            // Several things may be becoming this one.
            let earlier = self.stand_ins.remove(&id);
            self.stand_ins.insert(id, earlier.into_iter().chain([node]).collect::<Vec<_>>().into());
        }
    }

    /// What lies over the things of a plane, on the canvas before the camera.
    pub(crate) fn effects(&self, plane: Plane) -> Vec<Node> {
        let unit = self.stage.unit();
        let mut nodes = Vec::new();
        for id in self.stage.ids().filter(|id| self.stage[*id].plane == plane) {
            let thing = &self.stage[id];
            let time = self.time + thing.epoch;
            for marking in thing.marks.iter().filter(|_| self.presence(id) > 0.0) {
                let mark = marking.draw(self.bounds(id), self.stage.clear, unit, time);
                nodes.extend(mark.map(|mark| mark.faded(self.presence(id))));
            }
            let under_way = thing.plays.iter().filter(|playing| playing.is_under_way(time));
            nodes.extend(under_way.filter_map(|playing| playing.draw(self.bounds(id), thing.dice, unit, time)));
        }
        // From the nearer of its two planes, so that neither end hides it.
        let is_here = |sending: &&Sending| {
            (self.stage[sending.from].plane as u8).max(self.stage[sending.to].plane as u8) == plane as u8
        };
        nodes.extend(self.stage.sendings.iter().filter(is_here).filter_map(|sending| sending.draw(self)));
        nodes
    }
}
