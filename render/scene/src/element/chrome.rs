//! What a box has around its content: a fill, a border, shadows and a glow.

use kurbo::{RoundedRect, Shape, Size};
use peniko::Color;
use twe_display::{Art, ArtBuilder, Mask, Node};
use twe_motion::{Curve, Span};

use crate::look::{
    ink::{Fill, Pen},
    theme::Shadow,
};

#[derive(Clone, Default)]
pub struct Chrome {
    pub fill: Option<Fill>,
    pub animated_fill: Option<Curve<Color>>,
    pub border: Option<Pen>,
    pub radius: Option<Curve<Span>>,
    /// The first on top.
    pub shadows: Vec<Shadow>,
    /// Always of the content's shape.
    pub glows: Vec<Shadow>,
    pub clips: bool,
}

impl Chrome {
    pub fn radius(&self, time: f64, size: Size) -> f64 {
        self.radius.as_ref().map_or(0.0, |radius| radius.at(time).of(size.min_side()).clamp(0.0, size.min_side() / 2.0))
    }

    /// Whether it draws a box of its own.
    pub fn is_visible(&self) -> bool {
        self.fill.is_some() || self.animated_fill.is_some() || self.border.is_some()
    }

    /// `content_is_box` where the content itself fills `area`.
    pub fn dress(&self, content: Node, time: f64, area: RoundedRect, content_is_box: bool) -> Node {
        let radius = area.radii().top_left;
        let mut body = vec![if self.clips { content.clipped(Mask::Box(area)) } else { content }];
        let fill = self.animated_fill.as_ref().map(|curve| Fill::Solid(curve.at(time))).or_else(|| self.fill.clone());
        if let Some(fill) = &fill {
            body.insert(0, Art::filled(&area, fill.over(area.rect())).into());
        }
        if let Some(pen) = self.border {
            let (mut art, half) = (ArtBuilder::default(), (pen.width / 2.0).min(area.rect().size().min_side() / 2.0));
            art.stroke(&area.rect().inset(-half).to_rounded_rect((radius - half).max(0.0)), pen.sharp(), pen.colour);
            body.push(art.finish().into());
        }
        if self.shadows.is_empty() && self.glows.is_empty() {
            return body.into();
        }
        let body = Node::from(body);
        let shadow = |shadow: &Shadow| {
            if fill.is_none() && !content_is_box {
                return shadow.halo().behind(&body);
            }
            let grown = area.rect().inset(shadow.spread.max(-area.rect().size().min_side() / 2.0));
            let shape = Art::filled(
                &grown.to_rounded_rect(if radius > 0.0 { (radius + shadow.spread).max(0.0) } else { 0.0 }),
                shadow.colour,
            );
            let node = shadow.halo().soften(shape.into());
            if content_is_box || fill.as_ref().is_some_and(Fill::is_opaque) {
                return node;
            }
            // As in CSS, a shadow does not show through its own box.
            let reach = 3.0 * shadow.sigma + shadow.offset.length() + shadow.spread.abs();
            let (mut outside, mut ring) = (ArtBuilder::default(), area.rect().inset(reach).to_path(0.1));
            ring.extend(area.path_elements(0.01));
            outside.fill_even_odd(ring, Color::WHITE);
            node.clipped(Mask::Art(outside.finish().into()))
        };
        let glows = self.glows.iter().map(|glow| glow.halo().behind(&body));
        self.shadows.iter().rev().map(shadow).chain(glows).chain([body.clone()]).collect::<Vec<_>>().into()
    }
}
