//! What verbs do to the drawing operations of any thing: recolour them, trace them, and run dashes along them.

mod lines;
mod recolour;

pub use lines::{drawn, flowing, has_lines, is_only_lines, longest_line, traced};
pub use recolour::{Target, Tints};
use twe_display::{Art, ArtBuilder, Ink, Node, Op};

/// A drawing with each operation replaced by those that `change` makes of it. One that resvg draws stays as it is.
fn rewritten(art: &std::sync::Arc<Art>, mut change: impl FnMut(&Op) -> Vec<Op>) -> Node {
    if art.ops().is_empty() {
        return Node::Art(art.clone());
    }
    let mut builder = ArtBuilder::default();
    builder.lettering = art.lettering.clone();
    for (transform, op) in art.ops() {
        change(op).into_iter().for_each(|op| builder.op(*transform, op));
    }
    builder.finish().into()
}

/// The same paint with each of its colours changed.
pub fn each_colour(ink: &Ink, change: impl Fn(peniko::Color) -> peniko::Color) -> Ink {
    match ink {
        Ink::Solid(colour) => Ink::Solid(change(*colour)),
        Ink::Gradient(gradient, transform) => {
            let mut gradient = (**gradient).clone();
            gradient.stops.iter_mut().for_each(|stop| stop.color = change(stop.color.to_alpha_color()).into());
            Ink::Gradient(gradient.into(), *transform)
        }
    }
}

pub fn fainter(ink: &Ink, opacity: f64) -> Ink {
    each_colour(ink, |colour| colour.multiply_alpha(opacity.clamp(0.0, 1.0) as f32))
}
