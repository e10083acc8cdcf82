//! A layer that has been laid out, as the body of a thing.

use std::sync::Arc;

use kurbo::{Affine, Rect, RoundedRect, Size, Vec2};
use twe_display::{Blend, Node};
use twe_motion::{Curve, Span, Track};
use twe_stage::{Axis, Body, Edit, Move, Placement};

use super::{Chrome, Element, Filters, Frame, Seed};
use crate::layers::{Content, Moment};

#[derive(Clone)]
pub struct LayerBody {
    frame: Frame,
    /// As shares of the box. It stays still while the size changes.
    anchor: Vec2,
    size: [Option<Curve<Span>>; 2],
    extent: Option<Rect>,
    content: Arc<dyn Content>,
    chrome: Chrome,
    filters: Filters,
    blend: Blend,
}

impl Element {
    /// It and all in it, ready for the stage.
    pub fn into_seed(mut self) -> Seed {
        let Frame { rect, padding, parent, .. } = self.frame;
        let anchor = self.spec.anchor();
        let extent = self.extent();
        let parts = self.content.parts(rect.size().to_rect() - padding);
        let content: Arc<dyn Content> = self.content.into();
        let mut seed = self.seed;
        let [x, y] = self.position;
        let axis = |curve: Option<Curve<Span>>, whole: f64, anchored: f64| {
            Some(Axis { curve: curve?, whole, rest: (!self.spec.flows()).then_some(anchored) })
        };
        seed.thing.properties.position = [
            axis(x, parent.width, rect.x0 + rect.width() * anchor.x),
            axis(y, parent.height, rect.y0 + rect.height() * anchor.y),
        ];
        seed.arrow = content.ends().is_some().then(|| content.clone());
        seed.holder = self.chrome.is_visible().then_some(extent.map_or(rect.size(), |extent| extent.size()));
        seed.flows = self.spec.flows();
        seed.makes_room = !self.chrome.is_visible() && self.spec.justify.is_none();
        seed.is_obstacle = (self.children.is_empty() || self.chrome.is_visible()) && seed.arrow.is_none();
        let Self { frame, size, chrome, filters, blend, children, .. } = self;
        seed.thing.body = Arc::new(LayerBody { frame, anchor, size, extent, content, chrome, filters, blend });
        seed.children = parts.into_iter().chain(children.into_iter().map(Self::into_seed)).collect();
        seed
    }
}

impl LayerBody {
    /// Its box in its parent.
    fn rect(&self, time: f64) -> Rect {
        let Frame { rect, parent, .. } = self.frame;
        let side = |curve: &Option<Curve<Span>>, whole: f64, own: f64| {
            curve.as_ref().map_or(own, |curve| curve.at(time).of(whole).max(0.0))
        };
        let size = Size::new(
            side(&self.size[0], parent.width, rect.width()),
            side(&self.size[1], parent.height, rect.height()),
        );
        let lost = rect.size() - size;
        Rect::from_origin_size(rect.origin() + Vec2::new(lost.width * self.anchor.x, lost.height * self.anchor.y), size)
    }

    fn outline(&self, time: f64) -> RoundedRect {
        let size = self.rect(time).size();
        size.to_rounded_rect(self.chrome.radius(time, size))
    }
}

impl Body for LayerBody {
    fn placement(&self, time: f64, _: &Track<f64>) -> Placement {
        let rect = self.rect(time);
        let area = self.content.area().or(self.extent).unwrap_or(rect.size().to_rect());
        Placement { transform: Affine::translate(rect.origin().to_vec2()), area }
    }

    fn draw(&self, posed: &twe_stage::Moment<'_>, children: Vec<Node>) -> Node {
        let outline = self.outline(posed.time);
        let padding = self.frame.padding;
        let size = (outline.rect().size() - padding.size()).max(Size::ZERO);
        let moment = Moment { posed: *posed, size, radius: outline.radii().top_left };
        let content = self.content.draw(&moment).map(|node| node.moved((padding.x0, padding.y0)));
        let content = self.content.finish(content.into_iter().chain(children).collect(), &moment);
        let keyed = self.filters.keyed(content, outline.rect());
        self.filters.applied(self.chrome.dress(keyed, posed.time, outline, self.content.is_box()), posed.time)
    }

    fn frost(&self, time: f64, opacity: f64) -> Option<Node> {
        self.filters.frost().map(|sigma| Node::Frost { area: self.outline(time), sigma, opacity: opacity as f32 })
    }

    fn blend(&self) -> Blend {
        self.blend
    }

    fn performs(&self, motion: &Move) -> bool {
        self.content.performs(motion)
    }

    fn has_value(&self) -> bool {
        self.content.has_value()
    }

    fn settles(&self) -> f64 {
        self.content.settles()
    }

    fn edited(&self, edit: Edit<'_>) -> Option<Result<Arc<dyn Body>, String>> {
        let with =
            |content: Box<dyn Content>| Arc::new(Self { content: content.into(), ..self.clone() }) as Arc<dyn Body>;
        Some(self.content.edited(edit)?.map(with))
    }

    fn numbered(&self, copy: usize, copies: usize) -> Option<Arc<dyn Body>> {
        let mut body = self.clone();
        body.size.iter_mut().chain([&mut body.chrome.radius]).flatten().for_each(|curve| curve.number(copy, copies));
        body.filters.number(copy, copies);
        Some(Arc::new(body))
    }
}
