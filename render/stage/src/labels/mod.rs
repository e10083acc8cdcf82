//! Labels: text beside a thing, which follows it, stays upright and keeps its size under a zoom.

mod crowding;
mod placing;

use std::ops::Range;

use kurbo::{Affine, Cap, Line, Point, Rect, Size, Stroke, Vec2};
use peniko::Color;
use twe_display::{ArtBuilder, Group, Node, Tag};
use twe_motion::{Lerp, Track, progress};
use twe_script::{Easing, Side};

use crate::{Posed, ThingId, geometry::rim};

/// Seconds that a label takes to come, and to go.
const ENTRANCE: f64 = 0.4;
const EXIT: f64 = 0.2;
/// A label further from its thing than this gets a leader. Lengths are on a canvas whose shorter side is 1080.
const LEADER_FROM: f64 = 30.0;

/// Where a label stands against its thing.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Spot {
    /// Radians, from the thing's centre.
    angle: f64,
    gap: f64,
}

impl Lerp for Spot {
    fn lerp(self, to: Self, share: f64) -> Self {
        let angle = self.angle + crate::geometry::turn_between(self.angle, to.angle) * share;
        Self { angle, gap: self.gap.lerp(to.gap, share) }
    }
}

#[derive(Clone)]
pub struct Label {
    /// The text on its plate, about the origin.
    plate: Node,
    size: Size,
    colour: Color,
    side: Option<Side>,
    /// On its thing's clock.
    pub life: Range<f64>,
    /// Its index in the timeline's list of layers, for checks.
    source: usize,
    /// The point of its thing that it names, where that is a line and has no inside.
    point: Option<Point>,
    /// On the scene's clock.
    spot: Track<Spot>,
}

impl Label {
    pub fn new(plate: Node, size: Size, colour: Color, side: Option<Side>, source: usize) -> Self {
        Self { plate, size, colour, side, life: 0.0..f64::INFINITY, source, point: None, spot: Track::default() }
    }

    /// The same, on the side of the label that it replaces unless it has its own.
    pub(crate) fn after(self, before: Option<&Self>) -> Self {
        Self { side: self.side.or(before.and_then(|before| before.side)), ..self }
    }

    /// Its box at a spot beside `subject`, before it is kept on the canvas.
    fn area(&self, subject: Rect, spot: Spot) -> Rect {
        if self.side == Some(Side::On) {
            return Rect::from_center_size(subject.center(), self.size);
        }
        let way = Vec2::from_angle(spot.angle);
        // Sideways it clears the thing by its width, and above or below by its height.
        let clearance = Vec2::new((way.x * 1.5).clamp(-0.9, 0.9) + way.x * 0.1, (way.y * 1.5).clamp(-1.0, 1.0));
        let half = Vec2::new(clearance.x * self.size.width, clearance.y * self.size.height) / 2.0;
        Rect::from_center_size(rim(subject, way) + way * spot.gap + half, self.size)
    }
}

/// `area`, moved as little as puts it in `room`.
fn kept_in(area: Rect, room: Rect) -> Rect {
    let shift = |low: f64, high: f64| low.max(0.0) + high.min(0.0);
    area + Vec2::new(shift(room.x0 - area.x0, room.x1 - area.x1), shift(room.y0 - area.y0, room.y1 - area.y1))
}

impl Posed<'_> {
    /// What a label names, on the screen.
    fn subject(&self, id: ThingId, label: &Label) -> Option<Rect> {
        let pose = self.pose(id)?;
        let on_line = label
            .point
            .map(|point| Rect::from_center_size(pose.world * point, Size::ZERO).inset(4.0 * self.stage.unit()));
        Some(self.view(self.stage[id].plane).transform_rect_bbox(on_line.unwrap_or(pose.bounds)))
    }

    /// Every label that shows, on the screen.
    pub fn labels(&self) -> Node {
        let of_thing = |id: ThingId| self.stage[id].labels.iter().filter_map(move |label| self.label(id, label));
        self.stage.ids().flat_map(of_thing).collect::<Vec<_>>().into()
    }

    fn label(&self, id: ThingId, label: &Label) -> Option<Node> {
        let time = self.time + self.stage[id].epoch;
        let unit = self.stage.unit();
        let subject = self.subject(id, label).filter(|_| label.life.contains(&time))?;
        let entered = progress(time, label.life.start, ENTRANCE);
        let staying = 1.0 - progress(time, label.life.end - EXIT, EXIT);
        // It goes as its thing leaves the screen.
        let in_view = subject.intersect(self.stage.canvas.to_rect()).area()
            / subject.area().min(self.stage.canvas.area()).max(1e-9);
        let prominence = self.pose(id)?.prominence * self.trimmings;
        let opacity = (entered * 3.0).min(1.0) * staying * prominence * (in_view * 4.0).min(1.0);
        if opacity <= 0.0 {
            return None;
        }
        let area = kept_in(label.area(subject, label.spot.at(self.time)), self.stage.clear);
        let foot = rim(subject, area.center() - subject.center());
        let head = Point::new(foot.x.clamp(area.x0, area.x1), foot.y.clamp(area.y0, area.y1));
        let leads =
            if label.side == Some(Side::On) { 0.0 } else { (foot.distance(head) / (LEADER_FROM * unit) - 1.0) * 3.0 };
        let mut nodes = Vec::new();
        if leads > 0.0 {
            let mut leader = ArtBuilder::default();
            leader.stroke(&Line::new(foot, area.center()), Stroke::new(4.0 * unit).with_caps(Cap::Round), label.colour);
            nodes.push(Node::from(leader.finish()).faded(leads).tagged(Tag::Decoration));
        }
        let scale = 0.6.lerp(1.0, Easing::SPRING.at(entered));
        // Whole pixels let a label that follows its thing keep its sprite.
        nodes.push(
            label.plate.clone().transformed(Affine::scale(scale).then_translate(area.center().round().to_vec2())),
        );
        let tag = Some(Tag::Layer { index: label.source, moving: opacity < 1.0 || entered < 1.0 });
        Some(Group { opacity: opacity as f32, tag, ..Group::of(nodes) }.into())
    }
}
