//! The outline between two outlines.

use kurbo::{BezPath, PathEl, Point, Shape};

use crate::way::Way;

/// Points that stand for each piece of an outline.
const POINTS: usize = 120;

/// Point for point, if both are written with the same commands. That keeps corners sharp.
fn alike(from: &BezPath, to: &BezPath, share: f64) -> Option<BezPath> {
    let mix = |from: Point, to: Point| from.lerp(to, share);
    let element = |pair: (PathEl, PathEl)| match pair {
        (PathEl::MoveTo(a), PathEl::MoveTo(b)) => Some(PathEl::MoveTo(mix(a, b))),
        (PathEl::LineTo(a), PathEl::LineTo(b)) => Some(PathEl::LineTo(mix(a, b))),
        (PathEl::QuadTo(a, c), PathEl::QuadTo(b, d)) => Some(PathEl::QuadTo(mix(a, b), mix(c, d))),
        (PathEl::CurveTo(a, c, e), PathEl::CurveTo(b, d, f)) => Some(PathEl::CurveTo(mix(a, b), mix(c, d), mix(e, f))),
        (PathEl::ClosePath, PathEl::ClosePath) => Some(PathEl::ClosePath),
        _ => None,
    };
    // One that runs the other way round would pass through itself.
    let is_closed = from.elements().last() == Some(&PathEl::ClosePath);
    let is_like = from.elements().len() == to.elements().len() && (!is_closed || from.area() * to.area() >= 0.0);
    is_like.then(|| from.iter().zip(to).map(element).collect())?
}

fn samples(way: Option<&Way>, otherwise: Point) -> Vec<Point> {
    let Some(way) = way else { return vec![otherwise; POINTS] };
    let steps = if way.is_closed { POINTS } else { POINTS - 1 };
    (0..POINTS).map(|step| way.point(way.length() * step as f64 / steps as f64)).collect()
}

/// `to`, in the direction and from the start that move its points least.
fn aligned(from: &[Point], to: Vec<Point>, is_closed: bool) -> Vec<Point> {
    let reversed: Vec<_> = to.iter().rev().copied().collect();
    let starts = 0..if is_closed { POINTS } else { 1 };
    let orders = starts.flat_map(|start| [&to, &reversed].map(|points| points.iter().cycle().skip(start).take(POINTS)));
    let costed = orders.map(|order| (order.clone().zip(from).map(|(a, b)| a.distance_squared(*b)).sum::<f64>(), order));
    costed.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec::new(), |(_, order)| order.copied().collect())
}

pub fn between(from: &BezPath, to: &BezPath, share: f64) -> BezPath {
    if let Some(path) = alike(from, to, share) {
        return path;
    }
    let [old, new] = [from, to].map(Way::all);
    let mut path = BezPath::new();
    for index in 0..old.len().max(new.len()) {
        let ways = [old.get(index), new.get(index)];
        let is_closed = ways.iter().flatten().all(|way| way.is_closed);
        let start = samples(ways[0], from.bounding_box().center());
        let end = aligned(&start, samples(ways[1], to.bounding_box().center()), is_closed);
        let mut points = start.iter().zip(end).map(|(start, end)| start.lerp(end, share));
        path.extend(points.next().map(PathEl::MoveTo));
        path.extend(points.map(PathEl::LineTo));
        if is_closed {
            path.close_path();
        }
    }
    path
}
