//! Values that have others between them.

use kurbo::{Point, Vec2};
use peniko::Color;
use twe_script::Length;

pub trait Lerp: Copy {
    /// `share` may pass 0 and 1, for anticipation and overshoot.
    fn lerp(self, to: Self, share: f64) -> Self;

    /// The value that a formula's result stands for, where one number is enough.
    fn of_number(_number: f64) -> Option<Self> {
        None
    }
}

impl Lerp for f64 {
    fn lerp(self, to: Self, share: f64) -> Self {
        self + (to - self) * share
    }

    fn of_number(number: f64) -> Option<Self> {
        Some(number)
    }
}

impl<T: Lerp, const N: usize> Lerp for [T; N] {
    fn lerp(self, to: Self, share: f64) -> Self {
        std::array::from_fn(|index| self[index].lerp(to[index], share))
    }
}

impl Lerp for Color {
    fn lerp(self, to: Self, share: f64) -> Self {
        self.lerp_rect(to, share.clamp(0.0, 1.0) as f32)
    }
}

impl Lerp for Vec2 {
    fn lerp(self, to: Self, share: f64) -> Self {
        Vec2::lerp(self, to, share)
    }
}

impl Lerp for Point {
    fn lerp(self, to: Self, share: f64) -> Self {
        Point::lerp(self, to, share)
    }
}

/// Pixels plus a share of the parent, so that `0` can be animated to `"100%"`.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    pixels: f64,
    share: f64,
}

impl Span {
    pub fn of(self, whole: f64) -> f64 {
        self.pixels + self.share * whole
    }
}

impl From<Length> for Span {
    fn from(length: Length) -> Self {
        match length {
            Length::Pixels(pixels) => Self { pixels, share: 0.0 },
            Length::Share(share) => Self { pixels: 0.0, share },
        }
    }
}

impl Lerp for Span {
    fn lerp(self, to: Self, share: f64) -> Self {
        Self { pixels: self.pixels.lerp(to.pixels, share), share: self.share.lerp(to.share, share) }
    }

    fn of_number(pixels: f64) -> Option<Self> {
        Some(Self { pixels, share: 0.0 })
    }
}
