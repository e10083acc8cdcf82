//! An arrow's way from one box to another. It is chosen once, and then bends with the boxes, so it never jumps.

use kurbo::{Affine, CubicBez, ParamCurve, Point, Rect, Vec2};

/// Between an arrow's end and its thing, in theme pixels.
const MARGIN: f64 = 16.0;

/// What an arrow sees, in its own coordinates.
pub struct Surroundings {
    /// The things at its ends.
    pub ends: [Option<Rect>; 2],
    pub obstacles: Vec<Rect>,
    pub parent: Rect,
    /// Its ends are not boxes that layout holds in place: they are drawn shapes, or they travel.
    pub is_loose: bool,
}

pub enum Route {
    /// It keeps the points of the two boxes that `curve` has, and that shape between them.
    Fixed { curve: CubicBez, boxes: [Rect; 2] },
    /// From centre to centre, whichever way that is, and cut short at each thing's edge.
    Loose { bow: f64, margin: f64 },
}

/// The point that lies in `to` as `point` does in `from`, and as far outside it.
fn carried(point: Point, from: Rect, to: Rect) -> Point {
    let inside = Point::new(point.x.clamp(from.x0, from.x1), point.y.clamp(from.y0, from.y1));
    let share = |at: f64, start: f64, length: f64| if length > 0.0 { (at - start) / length } else { 0.5 };
    let across = share(inside.x, from.x0, from.width()) * to.width();
    let down = share(inside.y, from.y0, from.height()) * to.height();
    to.origin() + Vec2::new(across, down) + (point - inside)
}

/// How far the edge of a thing is from its centre in some direction, taking it for halfway between round and square.
fn radius(area: Rect, way: Vec2) -> f64 {
    let [across, down] = [way.x / area.width().max(1e-6), way.y / area.height().max(1e-6)].map(f64::abs);
    0.5 / (across.powi(3) + down.powi(3)).cbrt()
}

impl Route {
    pub fn new(boxes: [Rect; 2], bow: Option<f64>, unit: f64, around: &Surroundings) -> Self {
        if around.is_loose {
            return Self::Loose { bow: bow.unwrap_or(0.0), margin: MARGIN * unit };
        }
        let is_apart = |obstacle: &&Rect| boxes.iter().all(|end| !end.overlaps(**obstacle));
        let obstacles: Vec<_> = around.obstacles.iter().filter(is_apart).copied().collect();
        Self::Fixed { curve: between_sides(boxes, bow, unit, &obstacles, around.parent), boxes }
    }

    pub fn curve(&self, now: [Rect; 2]) -> CubicBez {
        match self {
            Self::Fixed { curve, boxes } if *boxes == now => *curve,
            Self::Fixed { curve, boxes } => {
                let [start, end] = [carried(curve.p0, boxes[0], now[0]), carried(curve.p3, boxes[1], now[1])];
                let frame = |from: Point, to: Point| {
                    Affine::new([to.x - from.x, to.y - from.y, from.y - to.y, to.x - from.x, from.x, from.y])
                };
                frame(start, end) * twe_stage::inverse(frame(curve.p0, curve.p3)) * *curve
            }
            Self::Loose { bow, margin } => {
                let chord = now[1].center() - now[0].center();
                // A bowed arrow leaves and arrives at a slant.
                let slant = (bow * 1.8).atan();
                let ways = [chord.angle() - slant, (-chord).angle() + slant].map(Vec2::from_angle);
                let reaches =
                    [0, 1].map(|end| if now[end].area() > 0.0 { radius(now[end], ways[end]) + margin } else { 0.0 });
                // Where the two overlap it shrinks to nothing, and never points backwards.
                let squeeze = (chord.length() / (reaches[0] + reaches[1]).max(1e-6)).min(1.0);
                let [start, end] = [0, 1].map(|end| now[end].center() + ways[end] * reaches[end] * squeeze);
                bowed(start, end, *bow)
            }
        }
    }
}

fn bowed(start: Point, end: Point, bow: f64) -> CubicBez {
    let chord = end - start;
    let out = Vec2::new(chord.y, -chord.x) * bow * 0.6;
    CubicBez::new(start, start + chord / 3.0 + out, end - chord / 3.0 + out, end)
}

/// The curve from a side of one box to a side of the other, round what is in the way.
fn between_sides([from, to]: [Rect; 2], bow: Option<f64>, unit: f64, obstacles: &[Rect], parent: Rect) -> CubicBez {
    let margin = |area: Rect| if area.area() > 0.0 { MARGIN * unit } else { 0.0 };
    let (a, b) = (from.inset(margin(from)), to.inset(margin(to)));
    let (across, down) = ((b.x0 - a.x1).max(a.x0 - b.x1), (b.y0 - a.y1).max(a.y0 - b.y1));
    let way = to.center() - from.center();
    let direction = if down > 0.0 && (across <= 0.0 || down * 1.6 > across) {
        Vec2::new(0.0, way.y.signum())
    } else {
        Vec2::new(way.x.signum(), 0.0)
    };
    let side = |area: Rect, towards: Vec2| {
        area.center() + Vec2::new(towards.x * area.width(), towards.y * area.height()) / 2.0
    };
    let (mut start, mut end) = (side(a, direction), side(b, -direction));
    // Boxes that face each other are joined by a straight line through what they share.
    let shared = from.intersect(to);
    if direction.y == 0.0 && shared.height() > 0.5 * from.height().min(to.height()) {
        (start.y, end.y) = (shared.center().y, shared.center().y);
    } else if direction.x == 0.0 && shared.width() > 0.5 * from.width().min(to.width()) {
        (start.x, end.x) = (shared.center().x, shared.center().x);
    }
    let (chord, are_boxes) = (end - start, from.area() > 0.0 && to.area() > 0.0);
    if let Some(bow) = bow.or((!are_boxes).then_some(0.0)) {
        return bowed(start, end, bow);
    }
    let reach = direction * chord.dot(direction) * 0.55;
    let direct = CubicBez::new(start, start + reach, end - reach, end);
    let hits = |curve: &CubicBez| {
        let blocked =
            |point: Point| !parent.contains(point) || obstacles.iter().any(|it| it.inset(8.0 * unit).contains(point));
        (1..32).filter(|step| blocked(curve.eval(f64::from(*step) / 32.0))).count()
    };
    // Around what is in the way, on the side and at the height that meets least.
    let around = [1.0, 1.6, 2.4, 3.4].into_iter().flat_map(|height| [1.0, -1.0].map(|sign| (height, sign))).map(
        |(height, sign)| {
            let out = Vec2::new(direction.y, -direction.x) * sign;
            let (start, end, lift) = (side(a, out), side(b, out), out * height * 120.0 * unit);
            CubicBez::new(start, start + lift, end + lift, end)
        },
    );
    // Boxes that lie corner to corner can also be joined by their other pair of sides.
    let crosswise = (across > 0.0 && down > 0.0).then(|| {
        let out = if direction.x == 0.0 { Vec2::new(way.x.signum(), 0.0) } else { Vec2::new(0.0, way.y.signum()) };
        let (start, end) = (side(a, out), side(b, -out));
        let reach = out * (end - start).dot(out) * 0.55;
        CubicBez::new(start, start + reach, end - reach, end)
    });
    [direct].into_iter().chain(crosswise).chain(around).min_by_key(hits).unwrap_or(direct)
}
