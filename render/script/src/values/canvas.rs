//! The canvas's size and frame rate.

use std::str::FromStr;

use serde_json::{Value as Json, json};

use super::number::{Pixels, with_unit, within};
use crate::{
    decode::{Decode, Reader, Takes},
    schema::Definitions,
    tree::{Node, Value},
};

/// The canvas, in pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Canvas {
    pub width: u32,
    pub height: u32,
}

impl Canvas {
    pub const LANDSCAPE: Self = Self { width: 1920, height: 1080 };
    pub const MAX_SIDE: u32 = 8192;

    pub fn new(width: f64, height: f64) -> Result<Self, String> {
        let side = |side: f64| match within(side, 16, Self::MAX_SIDE as i32) {
            Ok(side) if side.fract() == 0.0 => Ok(side as u32),
            _ => Err(format!("a canvas's sides are whole numbers from 16 to {}, not {side}", Self::MAX_SIDE)),
        };
        Ok(Self { width: side(width)?, height: side(height)? })
    }
}

impl FromStr for Canvas {
    type Err = String;

    /// A shape such as `9:16`, whose shorter side is 1080, or pixels such as `1280x720`.
    fn from_str(text: &str) -> Result<Self, String> {
        let pair = |separators: &[char]| {
            let (width, height) = text.split_once(separators)?;
            Some((with_unit(width, &[]).ok()?, with_unit(height, &[]).ok()?))
        };
        if let Some((width, height)) = pair(&[':']).filter(|(width, height)| width.min(*height) > 0.0) {
            let even = |side: f64| (side * 540.0 / width.min(height)).round() * 2.0;
            return Self::new(even(width), even(height));
        }
        let (width, height) = pair(&['x', 'X', '×', ',']).ok_or_else(|| {
            format!("unknown size `{text}`: use \"16:9\", \"9:16\", \"1:1\", \"4:5\", or pixels such as \"1280x720\"")
        })?;
        Self::new(width, height)
    }
}

impl Decode for Canvas {
    const TAKES: Takes = Takes::List;

    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        let Value::Array(_) = node.value else { return reader.parse(node, str::parse) };
        let [width, height] = <[Pixels; 2]>::decode(node, reader)?;
        Self::new(*width, *height).map_or_else(|message| reader.bad_value(node, message), Some)
    }

    fn schema(_: &mut Definitions) -> Json {
        json!({ "type": ["string", "array"], "items": { "type": "integer" }, "minItems": 2, "maxItems": 2 })
    }
}

/// An exact frame rate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fps {
    pub frames: u32,
    pub seconds: u32,
}

impl Fps {
    pub const DEFAULT: Self = Self { frames: 30, seconds: 1 };

    pub fn rate(self) -> f64 {
        f64::from(self.frames) / f64::from(self.seconds)
    }

    /// When a frame shows, in seconds.
    pub fn time(self, frame: u64) -> f64 {
        frame as f64 * f64::from(self.seconds) / f64::from(self.frames)
    }
}

impl FromStr for Fps {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let rate = within(with_unit(text, &[("fps", 1.0)])?, 1, 240)?;
        let ntsc = [24, 30, 48, 60, 120].into_iter().find(|whole| (f64::from(*whole) / 1.001 - rate).abs() < 0.005);
        Ok(match ntsc {
            Some(whole) => Self { frames: whole * 1000, seconds: 1001 },
            None if rate.fract() == 0.0 => Self { frames: rate as u32, seconds: 1 },
            None => Self { frames: (rate * 1000.0).round() as u32, seconds: 1000 },
        })
    }
}

scalar!(Fps, ["number", "string"], "1 to 240. 23.976, 29.97 and 59.94 mean the exact NTSC rates.");
