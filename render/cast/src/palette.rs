//! A character's colours, and their lighter and darker tones.

use std::str::FromStr;

use peniko::{
    Color,
    color::{Srgb, parse_color},
};

/// The names that drawings use for a character's colours.
const SLOTS: [&str; 9] = ["skin", "hair", "eyes", "top", "bottom", "accent", "shoes", "cream", "lips"];

/// A colour as the assets write it: `skin`, `hair+1`, `top-2` or `#fff4e2`.
#[derive(Debug, Clone, Copy, serde::Deserialize)]
#[serde(try_from = "String")]
pub enum Swatch {
    Slot(usize, f32),
    Fixed(Color),
}

impl Swatch {
    pub const SKIN: Self = Self::Slot(0, 0.0);
}

impl FromStr for Swatch {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, steps) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let steps = if steps.is_empty() { Some(0.0) } else { steps.parse().ok() };
        match SLOTS.iter().position(|slot| *slot == name).zip(steps) {
            Some((slot, steps)) => Ok(Self::Slot(slot, steps)),
            None => parse_color(text)
                .map(|colour| Self::Fixed(colour.to_alpha_color::<Srgb>()))
                .map_err(|_| format!("unknown colour `{text}`")),
        }
    }
}

impl TryFrom<String> for Swatch {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Palette {
    pub skin: Color,
    pub hair: Color,
    pub eyes: Color,
    pub top: Color,
    pub bottom: Color,
    pub accent: Color,
    pub shoes: Color,
    /// Where they are not a dark tone of the skin.
    pub lips: Option<Color>,
}

impl Palette {
    /// For drawings that belong to nobody.
    pub const PLAIN: Self = {
        let it = Color::from_rgb8(0xe3, 0xad, 0x7c);
        Self { skin: it, hair: it, eyes: it, top: it, bottom: it, accent: it, shoes: it, lips: None }
    };

    pub fn get(&self, swatch: Swatch) -> Color {
        let Self { skin, hair, eyes, top, bottom, accent, shoes, .. } = *self;
        match swatch {
            Swatch::Fixed(colour) => colour,
            Swatch::Slot(slot, steps) => {
                tone([skin, hair, eyes, top, bottom, accent, shoes, tone(skin, 7.5), self.lips()][slot], steps)
            }
        }
    }

    /// The line of a closed mouth.
    pub fn lips(&self) -> Color {
        self.lips.unwrap_or_else(|| tone(self.skin, -4.0).lerp_rect(Color::from_rgb8(0x4a, 0x1c, 0x24), 0.72))
    }
}

/// Lighter for positive `steps`, towards a warm white. Shadows get deeper in colour and cooler, never grey.
pub fn tone(colour: Color, steps: f32) -> Color {
    let [r, g, b, alpha] = colour.components;
    if steps >= 0.0 {
        return colour.lerp_rect(Color::new([1.0, 0.98, 0.94, alpha]), 1.0 - 0.83_f32.powf(steps));
    }
    let most = r.max(g).max(b).max(0.01);
    let darker = |channel: f32, keeps: f32| {
        let paleness = channel / most;
        most * paleness.powf(1.0 - (0.08 + 0.34 * paleness * paleness) * steps) * keeps.powf(-steps)
    };
    Color::new([darker(r, 0.905), darker(g, 0.895), darker(b, 0.92), alpha])
}
