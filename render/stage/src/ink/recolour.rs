//! New colours for any thing. Only its main colour changes, so that a cell keeps its eyes and a card its text.

use std::sync::Arc;

use kurbo::Shape;
use peniko::Color;
use twe_display::{Art, ColourMatrix, Filter, Ink, Lettering, Node, Op, scale_of};
use twe_motion::{Curve, Ease, Lerp, Track};

use super::{each_colour, rewritten};

/// Which of a thing's colours changes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Target {
    Fill,
    Stroke,
    Text,
}

#[derive(Debug, Clone, Copy)]
struct Tint {
    colour: Color,
    /// How far the thing has gone from its own colour.
    share: f64,
}

impl Default for Tint {
    fn default() -> Self {
        Self { colour: Color::TRANSPARENT, share: 0.0 }
    }
}

impl Lerp for Tint {
    fn lerp(self, to: Self, share: f64) -> Self {
        let colour = if self.share == 0.0 { to.colour } else { Lerp::lerp(self.colour, to.colour, share) };
        Self { colour, share: self.share.lerp(to.share, share.clamp(0.0, 1.0)) }
    }
}

impl Tint {
    /// A colour on its way to the tint. It keeps its own transparency.
    fn on(self, own: Color) -> Color {
        own.lerp_rect(self.colour.multiply_alpha(own.components[3]), self.share as f32)
    }

    /// For what has no colours to replace: its light and shade, in the tint's hue.
    fn matrix(self) -> ColourMatrix {
        const STRENGTH: f32 = 0.8;
        let share = self.share as f32 * STRENGTH;
        let mut matrix = ColourMatrix::linear(1.0 - share, 0.0);
        for (row, level) in matrix.rows.iter_mut().zip(self.colour.components) {
            let toned = [0.2126, 0.7152, 0.0722, 0.3].map(|weight| weight * level);
            row.iter_mut().zip(toned).for_each(|(cell, toned)| *cell += share * toned);
        }
        matrix
    }
}

/// By [`Target`].
#[derive(Clone, Default)]
pub struct Tints {
    pub animated: [Option<Curve<Color>>; 3],
    set: [Track<Tint>; 3],
}

/// What an operation paints with, what kind of colour that is, and roughly how much it covers.
struct Paint<'a> {
    ink: &'a Ink,
    target: Target,
    cover: f64,
}

fn paint<'a>(art: &Art, op: &'a Op) -> Option<Paint<'a>> {
    let (ink, target, cover) = match op {
        Op::Glyphs(run, None, ink) if !run.face.is_colour => (ink, Target::Text, run.bounds.area()),
        Op::Fill(path, _, ink) if art.lettering.is_some() => (ink, Target::Text, path.bounding_box().area()),
        Op::Fill(path, _, ink) => (ink, Target::Fill, path.area().abs()),
        Op::Stroke(path, stroke, ink) if art.lettering.is_none() => {
            (ink, Target::Stroke, path.perimeter(1.0) * stroke.width)
        }
        _ => return None,
    };
    // A faint halo is large, but it is not the thing's colour.
    let opacity = ink.colours().iter().map(|colour| f64::from(colour.components[3])).fold(1.0, f64::min);
    Some(Paint { ink, target, cover: cover * opacity.max(0.01) }).filter(|_| cover > 0.0)
}

/// The colours that cover most, of the first of `targets` that the node has.
fn main_paint(node: &Node, targets: [Target; 3]) -> Option<(Target, Vec<Color>)> {
    let mut covers: Vec<(Target, Vec<Color>, f64)> = Vec::new();
    for leaf in node.leaves() {
        for (transform, op) in leaf.art.ops() {
            let Some(Paint { ink, target, cover }) = paint(leaf.art, op) else { continue };
            let cover = cover * scale_of(leaf.transform * *transform).powi(2) * f64::from(leaf.opacity);
            let colours = ink.colours();
            match covers.iter_mut().find(|(known, same, _)| *known == target && *same == colours) {
                Some((.., sum)) => *sum += cover,
                None => covers.push((target, colours, cover)),
            }
        }
    }
    covers.sort_by(|(.., a), (.., b)| b.total_cmp(a));
    let main = targets.iter().find_map(|wanted| covers.iter().find(|(target, ..)| target == wanted))?;
    Some((main.0, main.1.clone()))
}

fn recoloured(art: &Arc<Art>, target: Target, main: &[Color], tint: Tint) -> Node {
    let is_main = |op: &Op| paint(art, op).is_some_and(|paint| paint.target == target && paint.ink.colours() == main);
    if !art.ops().iter().any(|(_, op)| is_main(op)) {
        return Node::Art(art.clone());
    }
    let node = rewritten(art, |op| {
        let mut changed = op.clone();
        if let Op::Fill(.., ink) | Op::Stroke(.., ink) | Op::Glyphs(.., ink) = &mut changed
            && is_main(op)
        {
            *ink = each_colour(ink, |own| tint.on(own));
        }
        vec![changed]
    });
    let Node::Art(mut fresh) = node else { return node };
    if let Some(Lettering { colours, .. }) = Arc::get_mut(&mut fresh).and_then(|art| art.lettering.as_mut()) {
        colours.iter_mut().filter(|own| main.contains(own)).for_each(|own| *own = tint.on(*own));
    }
    Node::Art(fresh)
}

impl Tints {
    pub fn change(&mut self, target: Target, start: f64, takes: f64, colour: Color, ease: Ease) {
        self.set[target as usize].add(start, takes, Tint { colour, share: 1.0 }, ease);
    }

    fn at(&self, target: Target, time: f64) -> Tint {
        let animated = self.animated[target as usize].as_ref().map(|curve| Tint { colour: curve.at(time), share: 1.0 });
        self.set[target as usize].over(animated.unwrap_or_default(), time)
    }

    /// The fill that a thing is taking on, and how far it has.
    pub fn of_fill(&self, time: f64) -> Option<(Color, f64)> {
        let tints = [Target::Fill, Target::Text].map(|target| self.at(target, time));
        tints.into_iter().find(|tint| tint.share > 0.0).map(|tint| (tint.colour, tint.share))
    }

    pub fn apply(&self, node: Node, time: f64) -> Node {
        use Target::{Fill, Stroke, Text};
        // Where a thing has no colour of the kind that is asked for, the next kind stands in.
        let choices = [[Fill, Text, Stroke], [Stroke, Fill, Text], [Text, Fill, Stroke]];
        let tints = choices
            .into_iter()
            .map(|targets| (self.at(targets[0], time), targets))
            .filter(|(tint, _)| tint.share > 0.0);
        tints.fold(node, |node, (tint, targets)| match main_paint(&node, targets) {
            Some((target, main)) => node.redrawn(&mut |art| recoloured(art, target, &main, tint)),
            None => node.filtered(Filter::Recolour(tint.matrix())),
        })
    }
}
