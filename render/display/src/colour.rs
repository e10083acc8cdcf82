//! Colour arithmetic that more than one stage needs: CSS's filters and blend modes, and WCAG's contrast.

use peniko::Color;

use crate::Blend;

/// New red, green and blue from the old ones and a constant, and a factor on alpha.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ColourMatrix {
    pub rows: [[f32; 4]; 3],
    pub alpha: f32,
}

const GREY: [f32; 3] = [0.2126, 0.7152, 0.0722];

impl ColourMatrix {
    pub const IDENTITY: Self = Self::linear(1.0, 0.0);

    /// `slope × c + offset` on each channel.
    pub const fn linear(slope: f32, offset: f32) -> Self {
        Self { rows: [[slope, 0.0, 0.0, offset], [0.0, slope, 0.0, offset], [0.0, 0.0, slope, offset]], alpha: 1.0 }
    }

    /// Keeps only the shape, in one colour.
    pub fn tint(colour: Color) -> Self {
        let [r, g, b, alpha] = colour.components;
        Self { rows: [r, g, b].map(|channel| [0.0, 0.0, 0.0, channel]), alpha }
    }

    /// `amount` of the way from no change to `target`.
    fn towards(target: [[f32; 3]; 3], amount: f32) -> Self {
        let mut matrix = Self::linear(1.0 - amount, 0.0);
        for (row, target) in matrix.rows.iter_mut().zip(target) {
            row.iter_mut().zip(target).for_each(|(cell, target)| *cell += amount * target);
        }
        matrix
    }

    pub fn saturate(amount: f32) -> Self {
        Self::towards([GREY; 3], 1.0 - amount)
    }

    pub fn sepia(amount: f32) -> Self {
        Self::towards([[0.393, 0.769, 0.189], [0.349, 0.686, 0.168], [0.272, 0.534, 0.131]], amount)
    }

    /// grey + cos θ (identity − grey) + sin θ × the quarter turn, from the Filter Effects specification.
    pub fn hue_rotate(degrees: f32) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let quarter = [[-0.213, -0.715, 0.928], [0.143, 0.140, -0.283], [-0.787, 0.715, 0.072]];
        let mut matrix = Self::saturate(cos);
        for (row, quarter) in matrix.rows.iter_mut().zip(quarter) {
            row.iter_mut().zip(quarter).for_each(|(cell, quarter)| *cell += sin * quarter);
        }
        matrix
    }

    /// This, and then `next`.
    pub fn then(self, next: Self) -> Self {
        let row = |next: [f32; 4]| {
            let mut row = [0, 1, 2, 3].map(|column| (0..3).map(|k| next[k] * self.rows[k][column]).sum::<f32>());
            row[3] += next[3];
            row
        };
        Self { rows: next.rows.map(row), alpha: self.alpha * next.alpha }
    }

    pub fn values(&self) -> impl Iterator<Item = f32> {
        self.rows.into_iter().flatten().chain([self.alpha])
    }
}

impl Blend {
    /// B(below, above), from the Compositing and Blending specification.
    fn mix(self, b: f32, s: f32) -> f32 {
        match self {
            Self::Normal => s,
            Self::Multiply => b * s,
            Self::Screen => b + s - b * s,
            Self::Overlay => Self::HardLight.mix(s, b),
            Self::Darken => b.min(s),
            Self::Lighten => b.max(s),
            Self::ColorDodge => b / (1.0 - s).max(1e-6),
            Self::ColorBurn => 1.0 - (1.0 - b) / s.max(1e-6),
            Self::HardLight if s <= 0.5 => 2.0 * b * s,
            Self::HardLight => Self::Screen.mix(b, 2.0 * s - 1.0),
            Self::SoftLight if s <= 0.5 => b - (1.0 - 2.0 * s) * b * (1.0 - b),
            Self::SoftLight if b <= 0.25 => b + (2.0 * s - 1.0) * (((16.0 * b - 12.0) * b + 4.0) * b - b),
            Self::SoftLight => b + (2.0 * s - 1.0) * (b.sqrt() - b),
            Self::Difference => (b - s).abs(),
            Self::Exclusion => b + s - 2.0 * b * s,
            Self::Add => b + s,
        }
    }

    /// The mode as 256 rows (below) of 256 values (above). Both painters look it up, so it is written once.
    pub fn table(self) -> Vec<u8> {
        let levels = || (0..=255_u8).map(|level| f32::from(level) / 255.0);
        levels().flat_map(|b| levels().map(move |s| (self.mix(b, s) * 255.0).round() as u8)).collect()
    }
}

/// WCAG's relative luminance, ignoring alpha.
pub fn luminance(colour: Color) -> f32 {
    colour.discard_alpha().relative_luminance()
}

/// WCAG's contrast ratio, from 1 to 21.
pub fn contrast(a: Color, b: Color) -> f32 {
    let (a, b) = (luminance(a) + 0.05, luminance(b) + 0.05);
    a.max(b) / a.min(b)
}
