//! A line with distances marked along it.

use kurbo::{BezPath, Line, ParamCurve, ParamCurveNearest, PathEl, Point, Shape, Vec2};

#[derive(Debug, Clone)]
pub struct Way {
    points: Vec<Point>,
    /// From the start to each point.
    distances: Vec<f64>,
    pub is_closed: bool,
}

impl Way {
    /// One for each piece of a path that has a length.
    pub fn all(path: &BezPath) -> Vec<Self> {
        let tolerance = (path.bounding_box().size().max_side() / 5000.0).max(1e-6);
        let mut pieces: Vec<Vec<Point>> = Vec::new();
        kurbo::flatten(path, tolerance, |element| match (element, pieces.last_mut()) {
            (PathEl::MoveTo(point), _) => pieces.push(vec![point]),
            (PathEl::LineTo(point), Some(piece)) => piece.push(point),
            (PathEl::ClosePath, Some(piece)) => piece.push(piece[0]),
            _ => {}
        });
        pieces.into_iter().filter_map(Self::through).collect()
    }

    pub fn longest(path: &BezPath) -> Option<Self> {
        Self::all(path).into_iter().reduce(|best, next| if next.length() > best.length() { next } else { best })
    }

    fn through(mut points: Vec<Point>) -> Option<Self> {
        points.dedup();
        let mut distances = vec![0.0];
        for [from, to] in points.array_windows() {
            distances.push(distances[distances.len() - 1] + from.distance(*to));
        }
        let length = *distances.last().filter(|length| **length > 0.0)?;
        let is_closed = points[0].distance(*points.last()?) < length * 1e-4;
        Some(Self { points, distances, is_closed })
    }

    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// A closed way goes round again, and an open one stops at its ends.
    pub fn point(&self, distance: f64) -> Point {
        let distance =
            if self.is_closed { distance.rem_euclid(self.length()) } else { distance.clamp(0.0, self.length()) };
        let next = self.distances.partition_point(|passed| *passed <= distance).clamp(1, self.points.len() - 1);
        let [before, after] = [next - 1, next].map(|index| self.distances[index]);
        self.points[next - 1].lerp(self.points[next], (distance - before) / (after - before).max(f64::MIN_POSITIVE))
    }

    /// Taken over a short stretch, so that it turns smoothly at a corner.
    pub fn direction(&self, distance: f64) -> Vec2 {
        let stretch = self.length() * 0.012;
        self.point(distance + stretch) - self.point(distance - stretch)
    }

    /// How far along it comes nearest to a point.
    pub fn nearest(&self, point: Point) -> f64 {
        let on_segment = |(index, [from, to]): (usize, &[Point; 2])| {
            let segment = Line::new(*from, *to);
            let near = segment.eval(segment.nearest(point, 1e-6).t);
            (near.distance(point), self.distances[index] + from.distance(near))
        };
        let candidates = self.points.array_windows().enumerate().map(on_segment);
        candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, along)| along)
    }
}
