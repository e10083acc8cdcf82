//! A drawing: SVG whose elements are things.

mod parts;

use std::sync::Arc;

use kurbo::{Affine, Rect, RoundedRect, Size};
use twe_display::{Mask, Node};
use twe_motion::{Curve, Track};
use twe_script::{Length, Preset};
use twe_stage::{Body, Placement, Role};

use super::{Content, Entrance, Offer, Sizing};
use crate::{
    element::{Context, Seed},
    layout::Fit,
};

/// A drawing that is too wide for its room asks for this much more height than its shape needs, since it grows into
/// whatever its content leaves free.
const GROWING_ROOM: f64 = 1.5;

/// How a drawing meets its box.
#[derive(Clone, Copy, PartialEq)]
enum Framing {
    /// It fills the box, and is cropped.
    Cover,
    /// It has a ground of its own, and is cut to its `viewBox` with corners of this radius.
    Card(f64),
    /// It stands on the scene's ground, and nothing is cut.
    Open,
}

pub struct Drawing {
    view: Rect,
    framing: Framing,
    flows: bool,
    has_size: bool,
    parts: Vec<Seed>,
}

/// The coordinates of a drawing's `viewBox`.
pub struct Page {
    pub view: Rect,
    /// The coefficients of its transform into its layer's box.
    pub framing: Track<[f64; 6]>,
    pub clip: Option<RoundedRect>,
}

impl Body for Page {
    fn placement(&self, time: f64, _: &Track<f64>) -> Placement {
        Placement { transform: Affine::new(self.framing.at(time)), area: self.view }
    }

    fn draw(&self, _: &twe_stage::Moment<'_>, children: Vec<Node>) -> Node {
        self.clip.into_iter().fold(children.into(), |node: Node, clip| node.clipped(Mask::Box(clip)))
    }
}

impl Drawing {
    pub fn new(keys: &twe_script::Drawing, cx: &mut Context<'_, '_>) -> Option<Self> {
        let svg = cx.builder.svg_of(keys)?;
        let mut illustration = cx.builder.illustration(&svg, &cx.site.theme)?;
        let ground = illustration.ground();
        let mut site = cx.site.clone();
        // On a ground of its own, the theme's text is whatever can be read there.
        if let Some(ground) = &ground {
            site.theme = site.theme.on_colours(ground);
            illustration = cx.builder.illustration(&svg, &site.theme)?;
        }
        let framing = match ground {
            _ if site.is_background => Framing::Cover,
            Some(_) if cx.flows => Framing::Card(*site.theme.file.radius * cx.unit()),
            Some(_) => Framing::Card(0.0),
            None => Framing::Open,
        };
        if let Framing::Card(radius) = framing {
            cx.chrome.radius = Some(Curve::constant(Length::Pixels(radius).into()));
        }
        let mut parts = parts::seeds(&illustration, &svg, keys, &site, cx.builder);
        if let Some(first) = parts.first_mut().filter(|_| framing == Framing::Cover && ground.is_some()) {
            first.thing.role = Role::Ground;
        }
        let has_size = cx.common.width.is_some() || cx.common.height.is_some();
        Some(Self { view: illustration.view, framing, flows: cx.flows, has_size, parts })
    }
}

impl Content for Drawing {
    fn measure(&mut self, offer: Offer, fit: &Fit) -> Size {
        let aspect = self.view.width() / self.view.height();
        if !self.flows || self.has_size {
            return offer.shaped(aspect, fit.area.height);
        }
        let spare = if self.framing == Framing::Open { GROWING_ROOM } else { 1.0 };
        Size::new(offer.width, fit.media.min(offer.width / aspect * spare))
    }

    fn hug(&self, size: Size) -> Option<Size> {
        let shown = twe_vector::fit(self.view, size.to_rect()).transform_rect_bbox(self.view);
        matches!(self.framing, Framing::Card(_)).then_some(shown.size())
    }

    fn parts(&mut self, area: Rect) -> Vec<Seed> {
        let view = self.view;
        let transform = match self.framing {
            Framing::Cover => {
                let scale = (area.width() / view.width()).max(area.height() / view.height());
                Affine::translate(-view.center().to_vec2()).then_scale(scale).then_translate(area.center().to_vec2())
            }
            Framing::Card(_) | Framing::Open => twe_vector::fit(view, area),
        };
        let clip = match self.framing {
            Framing::Card(radius) => Some(view.to_rounded_rect(radius / twe_display::scale_of(transform))),
            Framing::Cover | Framing::Open => None,
        };
        let mut page = Seed::new(Arc::new(Page { view, framing: Track::new(transform.as_coeffs()), clip }));
        page.thing.role = Role::Page { view, is_cut: self.framing != Framing::Open };
        page.may_fill = (self.framing == Framing::Open && self.flows && !self.has_size).then_some(area);
        page.children = std::mem::take(&mut self.parts);
        vec![page]
    }

    fn sizing(&self) -> Sizing {
        if self.has_size { Sizing::Fixed } else { Sizing::Media }
    }

    fn entrance(&self) -> Entrance {
        Entrance::Preset(Preset::Fade)
    }
}
