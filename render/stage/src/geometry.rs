//! Small sums on boxes and transforms.

use std::f64::consts::{PI, TAU};

use kurbo::{Affine, Point, Rect, Vec2};

/// `transform`, with `centre` as its fixed point.
pub fn about(centre: Point, transform: Affine) -> Affine {
    Affine::translate(centre.to_vec2()) * transform * Affine::translate(-centre.to_vec2())
}

/// A thing that is scaled to nothing has no inverse, and then only its shift is undone.
pub fn inverse(transform: Affine) -> Affine {
    if transform.determinant().abs() < 1e-12 {
        Affine::translate(-transform.translation())
    } else {
        transform.inverse()
    }
}

pub fn union(areas: impl IntoIterator<Item = Rect>) -> Option<Rect> {
    areas.into_iter().reduce(|all, next| all.union(next))
}

/// The box of the ellipse in `area`, under a transform. Unlike that of its corners, it does not swell as a thing spins.
pub fn reach(transform: Affine, area: Rect) -> Rect {
    let [a, b, c, d, ..] = transform.as_coeffs();
    let size = ((a * area.width()).hypot(c * area.height()), (b * area.width()).hypot(d * area.height()));
    Rect::from_center_size(transform * area.center(), size)
}

/// The point of the ellipse in `area` that lies this way from its centre.
pub fn rim(area: Rect, way: Vec2) -> Point {
    let radii = area.size().to_vec2() / 2.0;
    let stretched = Vec2::new(way.x / radii.x.max(1e-6), way.y / radii.y.max(1e-6));
    area.center() + way / stretched.length().max(1e-9)
}

/// The smallest turn that takes one angle to another, in radians.
pub fn turn_between(from: f64, to: f64) -> f64 {
    (to - from + PI).rem_euclid(TAU) - PI
}

/// The point `share` of the way along an arc, which bows upwards (or, on an upright way, to the right) by `bow` times
/// its length.
pub fn along_arc(from: Point, to: Point, bow: f64, share: f64) -> Point {
    let chord = to - from;
    let left = Vec2::new(chord.y, -chord.x);
    let upwards = if chord.x < 0.0 { -left } else { left };
    from.lerp(to, share) + upwards * bow * (share.clamp(0.0, 1.0) * PI).sin()
}
