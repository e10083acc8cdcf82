//! The values that keys take.

mod canvas;
mod colour;
mod easing;
mod figure;
mod formula;
mod markup;
mod number;
mod outline;
mod svg;
mod time;
mod track;

pub use canvas::*;
pub use colour::*;
pub use easing::*;
pub use figure::*;
pub use formula::*;
pub use markup::*;
pub use number::*;
pub use outline::*;
pub use svg::*;
pub use time::*;
pub use track::*;

/// Splits CSS text at `separator`, but not inside parentheses.
fn split_css(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let parts = text.split(|c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && (c == separator || separator == ' ' && c.is_whitespace())
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// The arguments of the CSS function `name`, if `text` is a call of it.
fn css_call<'a>(text: &'a str, name: &str) -> Option<Vec<&'a str>> {
    let (called, rest) = text.split_once('(')?;
    crate::same_name(called, name).then_some(split_css(rest.strip_suffix(')')?, ','))
}
