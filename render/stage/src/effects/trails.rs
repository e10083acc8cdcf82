//! The line that a thing leaves behind it.

use kurbo::{Affine, BezPath, Cap, Join, PathEl, Stroke};
use twe_display::{ArtBuilder, Node, Tag, scale_of};
use twe_motion::progress;

use super::FADE;
use crate::{Posed, ThingId, journey::Journey};

/// Points in a whole journey's trail.
const STEPS: f64 = 120.0;
/// On a canvas whose shorter side is 1080.
const WIDTH: f64 = 7.0;

impl Posed<'_> {
    /// In the coordinates of the thing's parent.
    pub(crate) fn trails(&self, id: ThingId) -> impl Iterator<Item = Node> {
        let journeys = &self.stage[id].journeys;
        journeys.iter().enumerate().filter_map(move |(index, journey)| self.trail(id, journey, journeys.get(index + 1)))
    }

    fn trail(&self, id: ThingId, journey: &Journey, next: Option<&Journey>) -> Option<Node> {
        let epoch = self.stage[id].epoch;
        let time = self.time + epoch;
        let trail = journey.trail.filter(|trail| time > journey.start && time < trail.until + FADE)?;
        let last = time.min(journey.end()).min(next.map_or(f64::MAX, |next| next.start));
        let step = journey.takes / STEPS;
        let earlier =
            (0..STEPS as u32).map(|count| journey.start + f64::from(count) * step).take_while(|time| *time < last);
        let mut points = earlier.chain([last]).map(|time| {
            let locator = self.stage.steady(time - epoch);
            locator.bearing(id, locator.parent_world(id)).point
        });
        let path: BezPath = points.next().map(PathEl::MoveTo).into_iter().chain(points.map(PathEl::LineTo)).collect();
        let outer =
            self.stage[id].parent.and_then(|parent| self.pose(parent)).map_or(Affine::IDENTITY, |pose| pose.world);
        let width = WIDTH * self.stage.unit() / scale_of(outer).max(1e-6);
        let mut art = ArtBuilder::default();
        art.stroke(&path, Stroke::new(width).with_caps(Cap::Round).with_join(Join::Round), trail.colour);
        let opacity = (1.0 - progress(time, trail.until, FADE)) * self.trimmings;
        Some(Node::from(art.finish()).faded(opacity).tagged(Tag::Decoration))
    }
}
