//! Boxes of whole pixels.

use kurbo::{Affine, Rect};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Region {
    pub x0: i32,
    pub y0: i32,
    pub x1: i32,
    pub y1: i32,
}

/// An edge this near to a pixel's is on it.
const SNAP: f64 = 0.002;

impl Region {
    pub fn sized(width: u32, height: u32) -> Self {
        Self { x0: 0, y0: 0, x1: width as i32, y1: height as i32 }
    }

    /// Every pixel that `rect` touches.
    pub fn around(rect: Rect) -> Self {
        Self::from(rect.inset(-SNAP).expand())
    }

    /// Every pixel that `rect` covers whole.
    pub fn inside(rect: Rect) -> Self {
        let rect = rect.inset(SNAP);
        Self::from(Rect { x0: rect.x0.ceil(), y0: rect.y0.ceil(), x1: rect.x1.floor(), y1: rect.y1.floor() })
    }

    fn from(rect: Rect) -> Self {
        let [x0, y0, x1, y1] = [rect.x0, rect.y0, rect.x1, rect.y1].map(|edge| edge.clamp(-1e8, 1e8) as i32);
        Self { x0, y0, x1, y1 }
    }

    pub fn rect(self) -> Rect {
        Rect::new(self.x0.into(), self.y0.into(), self.x1.into(), self.y1.into())
    }

    pub fn width(self) -> u32 {
        (self.x1 - self.x0).max(0) as u32
    }

    pub fn height(self) -> u32 {
        (self.y1 - self.y0).max(0) as u32
    }

    pub fn area(self) -> u64 {
        u64::from(self.width()) * u64::from(self.height())
    }

    pub fn is_empty(self) -> bool {
        self.area() == 0
    }

    pub fn intersect(self, other: Self) -> Self {
        Self {
            x0: self.x0.max(other.x0),
            y0: self.y0.max(other.y0),
            x1: self.x1.min(other.x1),
            y1: self.y1.min(other.y1),
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            x0: self.x0.min(other.x0),
            y0: self.y0.min(other.y0),
            x1: self.x1.max(other.x1),
            y1: self.y1.max(other.y1),
        }
    }

    pub fn contains(self, other: Self) -> bool {
        self.intersect(other) == other
    }

    pub fn grown(self, by: i32) -> Self {
        Self { x0: self.x0 - by, y0: self.y0 - by, x1: self.x1 + by, y1: self.y1 + by }
    }

    /// As seen from `outer`'s corner.
    pub fn within(self, outer: Self) -> Self {
        Self { x0: self.x0 - outer.x0, y0: self.y0 - outer.y0, x1: self.x1 - outer.x0, y1: self.y1 - outer.y0 }
    }

    /// `transform`, as seen from this region's corner. It is rounded far below what shows, so that content which
    /// moves by whole pixels keeps its sprite.
    pub fn localise(self, transform: Affine) -> Affine {
        let [a, b, c, d, x, y] = transform.as_coeffs();
        let round = |value: f64, steps: f64| (value * steps).round() / steps;
        let [a, b, c, d] = [a, b, c, d].map(|value| round(value, 1e9));
        Affine::new([a, b, c, d, round(x - f64::from(self.x0), 1024.0), round(y - f64::from(self.y0), 1024.0)])
    }
}
