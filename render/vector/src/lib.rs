//! SVG, read once into parts that can move.
//!
//! ```text
//! text ─prepare→ plain SVG ─parse (usvg)→ tree ─divide→ Part, Part, ...
//! ```
//!
//! A part is drawing operations in the `viewBox`'s units, so moving it parses nothing again.

mod divide;
mod effects;
mod fonts;
mod illustration;
mod lint;
mod parse;
mod plain;
mod prepare;
mod symbols;
mod xml;

use std::ops::Range;

pub use effects::Effects;
pub use fonts::OwnFont;
pub use illustration::{Edit, Element, Illustration, Part, fit};
pub use parse::{GZIP, Parsed, open, parse, read_file};
pub use plain::{draw_plain, outline};
use twe_display::Node;
pub use xml::ids;

/// The side of the square that emoji and line icons are drawn on.
pub const GRID: f64 = 24.0;

/// What a `<use>` may name besides the SVG's own ids and the script's art.
pub enum Symbol {
    /// An emoji or a character.
    Picture(Node),
    /// SVG elements, to be stroked.
    Icon(&'static str),
}

/// All that an SVG can draw on from outside itself.
pub struct Kit<'a> {
    /// The values of `var(--name)`, by name without the dashes.
    pub variables: &'a [(String, String)],
    /// SVG text by name.
    pub art: &'a [(String, String)],
    pub fonts: &'a [OwnFont],
    pub symbol: &'a mut dyn FnMut(&str) -> Option<Symbol>,
}

/// Something wrong in an SVG.
#[derive(Debug, Clone)]
pub struct Fault {
    /// Of its text.
    pub bytes: Range<usize>,
    pub message: String,
    pub hint: String,
}

impl Fault {
    fn new(bytes: Range<usize>, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { bytes, message: message.into(), hint: hint.into() }
    }
}
