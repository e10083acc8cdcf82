//! What a group does to all that it holds, as far as the painters can do it: a clip, a blur, a glow or a shadow.

use std::sync::Arc;

use kurbo::{Affine, Vec2};
use peniko::Color;
use resvg::usvg::{
    self,
    filtra_types::{Input, Primitive},
};
use twe_display::{Art, ArtBuilder, Blend, ColourMatrix, Filter, Group, Mask, Node, Tag, scale_of};

use crate::plain::clip_outline;

#[derive(Clone, Copy)]
enum Softening {
    Blur(f64),
    /// The content, over a blur of itself.
    Glow(f64),
    Shadow {
        offset: Vec2,
        sigma: f64,
        colour: Color,
    },
}

#[derive(Clone, Default)]
pub struct Effects {
    clip: Option<Arc<Art>>,
    softening: Option<Softening>,
    blend: Option<Blend>,
}

fn softening(filter: &usvg::filter::Filter, transform: Affine) -> Option<Softening> {
    let sigma = |across: f32, down: f32| (across == down).then_some(f64::from(across) * scale_of(transform));
    let (first, rest) = filter.nodes().split_first().filter(|(first, _)| first.inputs == [Input::SourceGraphic])?;
    match (&first.primitive, rest) {
        (Primitive::GaussianBlur(blur), []) => sigma(blur.std_dev_x, blur.std_dev_y).map(Softening::Blur),
        (Primitive::GaussianBlur(blur), [merge])
            if matches!(merge.primitive, Primitive::Merge { .. })
                && merge.inputs == [Input::Result(0), Input::SourceGraphic] =>
        {
            sigma(blur.std_dev_x, blur.std_dev_y).map(Softening::Glow)
        }
        (Primitive::DropShadow(shadow), []) => Some(Softening::Shadow {
            offset: (transform.with_translation(Vec2::ZERO) * kurbo::Point::new(shadow.dx.into(), shadow.dy.into()))
                .to_vec2(),
            sigma: sigma(shadow.std_dev_x, shadow.std_dev_y)?,
            colour: Color::new([shadow.color.r, shadow.color.g, shadow.color.b, shadow.color.a * shadow.opacity]),
        }),
        _ => None,
    }
}

fn blend(mode: usvg::BlendMode) -> Option<Blend> {
    Some(match mode {
        usvg::BlendMode::Multiply => Blend::Multiply,
        usvg::BlendMode::Screen => Blend::Screen,
        usvg::BlendMode::Overlay => Blend::Overlay,
        usvg::BlendMode::Darken => Blend::Darken,
        usvg::BlendMode::Lighten => Blend::Lighten,
        usvg::BlendMode::ColorDodge => Blend::ColorDodge,
        usvg::BlendMode::ColorBurn => Blend::ColorBurn,
        usvg::BlendMode::HardLight => Blend::HardLight,
        usvg::BlendMode::SoftLight => Blend::SoftLight,
        usvg::BlendMode::Difference => Blend::Difference,
        usvg::BlendMode::Exclusion => Blend::Exclusion,
        _ => return None,
    })
}

impl Effects {
    /// `None` if only resvg can do what the group asks for. `transform` includes the group's own.
    pub(crate) fn of(group: &usvg::Group, transform: Affine) -> Option<Self> {
        let softening = match group.filters() {
            _ if group.mask().is_some() => return None,
            [] => None,
            [only] => Some(softening(only, transform)?),
            _ => return None,
        };
        let clip = group.clip_path().map(|clip| {
            let mut art = ArtBuilder::default();
            art.transform = transform;
            art.fill(&clip_outline(clip), Color::WHITE);
            Arc::new(art.finish())
        });
        Some(Self { clip, softening, blend: blend(group.blend_mode()) })
    }

    /// What the clip leaves of an area.
    pub fn cut(&self, area: kurbo::Rect) -> kurbo::Rect {
        self.clip.as_ref().map_or(area, |clip| area.intersect(clip.bounds))
    }

    pub fn apply(&self, content: Node) -> Node {
        let behind = |soft: Node| Node::from(vec![soft.tagged(Tag::Decoration), content.clone()]);
        let softened = match self.softening {
            None => content.clone(),
            Some(Softening::Blur(sigma)) => content.clone().filtered(Filter::Blur(sigma)),
            Some(Softening::Glow(sigma)) => behind(content.clone().filtered(Filter::Blur(sigma))),
            Some(Softening::Shadow { offset, sigma, colour }) => {
                let shape = content.clone().filtered(Filter::Recolour(ColourMatrix::tint(colour)));
                behind(shape.filtered(Filter::Blur(sigma)).moved(offset))
            }
        };
        if self.clip.is_none() && self.blend.is_none() {
            return softened;
        }
        let clip = self.clip.clone().map(Mask::Art);
        Group { clip, blend: self.blend.unwrap_or(Blend::Normal), ..Group::of(vec![softened]) }.into()
    }
}
