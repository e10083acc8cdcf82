//! Marks as a hand makes them: a little uneven, and drawn stroke by stroke.

use std::f64::consts::TAU;

use kurbo::{BezPath, Cap, Join, Point, Rect, Stroke, Vec2};
use peniko::Color;
use twe_display::{Art, ArtBuilder, Node, Tag};
use twe_motion::{progress, smooth};
use twe_script::Mark;

use super::FADE;
use crate::{Thing, drawn, geometry::rim};

/// Of the pen, on a canvas whose shorter side is 1080.
const WIDTH: f64 = 10.0;

#[derive(Clone)]
pub struct Marking {
    pub mark: Mark,
    pub start: f64,
    pub takes: f64,
    pub until: f64,
    pub colour: Color,
}

/// A stroke that sags a little to one side.
fn stroke(path: &mut BezPath, from: Point, to: Point) {
    path.move_to(from);
    path.quad_to(from.midpoint(to) + (to - from).turn_90() * 0.04, to);
}

/// A loop that overshoots its start, and does not quite meet it.
fn circle(area: Rect, unit: f64) -> BezPath {
    const STEPS: u32 = 80;
    const TURNS: f64 = 1.1;
    // A long word needs a taller loop, or that cuts through its ends.
    let slack = (area.width() / area.height().max(1.0) - 1.0).clamp(0.0, 3.0) * area.height() * 0.06;
    let radii = area.size().to_vec2() * 0.62 + Vec2::new(16.0 * unit, 16.0 * unit + slack);
    let mut path = BezPath::new();
    for step in 0..=STEPS {
        let share = f64::from(step) / f64::from(STEPS);
        let angle = -2.2 + share * TURNS * TAU;
        let way = Vec2::from_angle(angle) * (0.97 + 0.1 * share + 0.02 * (angle * 2.0 + 1.0).sin());
        let point = area.center() + Vec2::new(way.x * radii.x, way.y * radii.y);
        if step == 0 { path.move_to(point) } else { path.line_to(point) }
    }
    path
}

/// An arrow from the side that has most room in `clear`.
fn pointer(area: Rect, clear: Rect, unit: f64) -> BezPath {
    let side = if area.center().x <= clear.center().x + 1.0 { 1.0 } else { -1.0 };
    let below = area.y0 - clear.y0 < 130.0 * unit;
    let way = Vec2::new(side * 0.75, if below { 0.66 } else { -0.66 });
    let tip = rim(area.inflate(area.width() * 0.1, area.height() * 0.1), way) + way * 14.0 * unit;
    let mut path = BezPath::new();
    stroke(&mut path, tip + way * 150.0 * unit, tip);
    for turn in [0.55, -0.45] {
        stroke(&mut path, tip + Vec2::from_angle(way.angle() + turn) * 48.0 * unit, tip);
    }
    path
}

impl Marking {
    fn opacity(&self, time: f64) -> f64 {
        if time < self.start { 0.0 } else { 1.0 - progress(time, self.until, FADE) }
    }

    fn share(&self, time: f64) -> f64 {
        smooth(progress(time, self.start, self.takes))
    }

    fn strokes(&self, area: Rect, clear: Rect, unit: f64) -> Option<BezPath> {
        let mut path = BezPath::new();
        match self.mark {
            Mark::Circle => return Some(circle(area, unit)),
            Mark::Point => return Some(pointer(area, clear, unit)),
            Mark::Underline => {
                let y = area.y1 + 10.0 * unit;
                path.move_to((area.x0 - 8.0 * unit, y + 4.0 * unit));
                path.quad_to((area.center().x, y - 8.0 * unit), (area.x1 + 8.0 * unit, y));
            }
            Mark::Cross => {
                let area = area.inset(6.0 * unit);
                stroke(&mut path, area.origin(), Point::new(area.x1, area.y1));
                stroke(&mut path, Point::new(area.x1, area.y0), Point::new(area.x0, area.y1));
            }
            Mark::Tick => {
                let size = (area.size().min_side() * 0.5).clamp(60.0 * unit, 130.0 * unit);
                let is_a_line = area.width() > 2.5 * area.height();
                let corner = if is_a_line {
                    Point::new(area.x1 + size * 0.7, area.center().y + size * 0.35)
                } else {
                    Point::new(area.x1 - size * 0.1, area.y0 + size * 0.55)
                };
                path.move_to(corner + Vec2::new(-0.36, -0.36) * size);
                path.line_to(corner);
                path.quad_to(corner + Vec2::new(0.25, -0.5) * size, corner + Vec2::new(0.7, -0.85) * size);
            }
            Mark::Highlight | Mark::Spotlight | Mark::None => return None,
        }
        Some(path)
    }

    /// On a thing that fills `area`.
    pub fn draw(&self, area: Rect, clear: Rect, unit: f64, time: f64) -> Option<Node> {
        let opacity = Some(self.opacity(time)).filter(|opacity| *opacity > 0.0)?;
        let path = drawn(&self.strokes(area, clear, unit)?, self.share(time));
        let weight = if matches!(self.mark, Mark::Tick | Mark::Cross) { 1.5 } else { 1.0 };
        let mut art = ArtBuilder::default();
        art.stroke(&path, Stroke::new(WIDTH * weight * unit).with_caps(Cap::Round).with_join(Join::Round), self.colour);
        Some(Node::from(art.finish()).faded(opacity))
    }
}

impl Thing {
    /// The bands behind it, in its own coordinates.
    pub(crate) fn highlights(&self, area: Rect, time: f64) -> impl Iterator<Item = Node> {
        let shown =
            self.marks.iter().filter(move |marking| marking.mark == Mark::Highlight && marking.opacity(time) > 0.0);
        shown.map(move |marking| {
            let margin = area.size().min_side() * 0.14;
            let whole = area.inflate(margin * 1.6, margin * 0.7);
            let band = Rect { x1: whole.x0 + whole.width() * marking.share(time), ..whole };
            let rounded = band.to_rounded_rect((margin * 2.2, margin * 1.2, margin * 2.6, margin));
            let colour = marking.colour.multiply_alpha(0.36 * marking.opacity(time) as f32);
            Node::from(Art::filled(&rounded, colour)).tagged(Tag::Decoration)
        })
    }
}
