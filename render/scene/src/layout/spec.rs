//! What a layer asks of layout.

use kurbo::{Insets, Point, Rect, Size, Vec2};
use twe_motion::{Curve, Span};
use twe_script::{Align, AnchorPoint, Justify, Kind, Layer, Length, Track};

use crate::{
    element::{Chrome, Context, Joined},
    layers,
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Flow {
    Leaf,
    Row,
    Column,
    Card,
    Grid(Option<usize>),
}

/// A length from the script, or the theme's, which follows the zoom.
#[derive(Debug, Clone, Copy)]
pub struct Room<T> {
    pub value: T,
    pub is_given: bool,
}

impl<T> Room<T> {
    /// A script's own spacing only ever shrinks, and only where the content would not fit otherwise.
    pub fn factor(&self, zoom: f64) -> f64 {
        if self.is_given { (zoom / 0.9).min(1.0) } else { zoom.min(1.2) }
    }
}

#[derive(Debug, Clone)]
pub struct Spec {
    flows: bool,
    pub fills_parent: bool,
    position: [Option<Length>; 2],
    /// Its position is animated, so it may start outside its parent.
    travels: bool,
    anchor: Option<AnchorPoint>,
    pub size: [Option<Length>; 2],
    pub flow: Flow,
    pub padding: Room<Insets>,
    pub gap: Room<f64>,
    pub align: Option<Align>,
    pub justify: Option<Justify>,
    pub grow: Option<f64>,
    pub unit: f64,
    /// An arrow of the scene skips a layer, and so has to go round it.
    pub has_detours: bool,
}

fn holds(layer: &Layer, id: &str) -> bool {
    layer.common.id.as_deref() == Some(id) || layer.kind.children().iter().any(|child| holds(child, id))
}

/// The gap, in theme pixels, that the arrows from one of these layers to another need.
pub fn arrow_room(layers: &[Layer], arrows: &[Joined]) -> f64 {
    let crosses = |arrow: &&Joined| {
        let [from, to] = arrow.ids.each_ref().map(|id| layers.iter().position(|layer| holds(layer, id)));
        from.zip(to).is_some_and(|(from, to)| from != to)
    };
    arrows.iter().filter(crosses).map(|arrow| arrow.room).fold(0.0, f64::max)
}

impl Spec {
    pub fn layer_flows(layer: &Layer) -> bool {
        let has_own_place = match &layer.kind {
            Kind::Arrow(_) => true,
            Kind::Line(line) => !line.points.is_empty(),
            _ => Self::is_canvas(layer),
        };
        layer.common.x.is_none() && layer.common.y.is_none() && !has_own_place
    }

    /// A group of placed layers, or a shader, with no size of its own.
    fn is_canvas(layer: &Layer) -> bool {
        let unsized_ = layer.common.width.is_none() && layer.common.height.is_none();
        match &layer.kind {
            Kind::Group(group) => unsized_ && !group.layers.is_empty() && !group.layers.iter().any(Self::layer_flows),
            Kind::Shader(shader) => unsized_ && !shader.layers.iter().any(Self::layer_flows),
            _ => false,
        }
    }

    pub fn new(layer: &Layer, chrome: &Chrome, animated_size: &[Option<Curve<Span>>; 2], cx: &Context<'_, '_>) -> Self {
        let (common, unit, container) = (&layer.common, cx.unit(), layers::container(&layer.kind));
        let arrow_room = arrow_room(layer.kind.children(), cx.site.arrows);
        let (flow, gap) = match &layer.kind {
            Kind::Row(_) => (Flow::Row, 44.0_f64.max(arrow_room)),
            Kind::Grid(grid) => (Flow::Grid(grid.columns.map(|count| count.0)), 32.0_f64.max(arrow_room)),
            Kind::Card(_) => (Flow::Card, 20.0),
            Kind::Column(column) if column.layers.iter().any(|it| matches!(it.kind, Kind::Card(_))) => {
                (Flow::Column, 28.0_f64.max(arrow_room * 0.7))
            }
            Kind::Column(_) | Kind::Group(_) | Kind::Shader(_) => (Flow::Column, 22.0),
            _ => (Flow::Leaf, 0.0),
        };
        let padding = match &layer.kind {
            Kind::Card(_) => Insets::uniform_xy(40.0, 42.0),
            Kind::Text(_) | Kind::Counter(_) if chrome.is_visible() && common.height.is_none() => {
                Insets::uniform_xy(28.0, 12.0)
            }
            _ => Insets::ZERO,
        };
        // A size that is only animated is laid out at its last value.
        let last = |track: Option<&Track<Length>>, curve: &Option<Curve<Span>>| match track? {
            Track::Keyframes(keyframes) => keyframes.last().map(|key| key.value),
            Track::Formula(_) => curve.as_ref().map(|curve| Length::Pixels(curve.at(curve.end()).of(0.0))),
        };
        let animate = common.traits.animate.as_ref();
        let size = [
            common.width.or(last(animate.and_then(|keys| keys.width.as_ref()), &animated_size[0])),
            common.height.or(last(animate.and_then(|keys| keys.height.as_ref()), &animated_size[1])),
        ];
        let fills_parent = Self::is_canvas(layer);
        let given_gap = container.and_then(|it| it.gap);
        Self {
            flows: cx.flows,
            fills_parent,
            position: [common.x, common.y],
            travels: animate.is_some_and(|it| {
                it.x.is_some() || it.y.is_some() || it.translate_x.is_some() || it.translate_y.is_some()
            }),
            anchor: common.anchor,
            size: if fills_parent { [Some(Length::Share(1.0)); 2] } else { size },
            flow,
            padding: Room {
                value: common.padding.map_or(padding * unit, |it| it.0),
                is_given: common.padding.is_some(),
            },
            gap: Room { value: given_gap.map_or(gap * unit, |gap| *gap), is_given: given_gap.is_some() },
            align: common.align,
            justify: container.and_then(|it| it.justify),
            grow: common.grow.map(|grow| *grow),
            unit,
            has_detours: cx.site.has_detours,
        }
    }

    pub fn flows(&self) -> bool {
        self.flows
    }

    /// Puts it in the middle of its parent instead.
    pub fn stop_flowing(&mut self) {
        self.flows = false;
    }

    /// As shares of the box. On an axis with no position, the centre.
    pub fn anchor(&self) -> Vec2 {
        let given = self.anchor.map_or(Vec2::ZERO, AnchorPoint::shares);
        let share = |axis: usize, share: f64| {
            if self.position[axis].is_some() || self.flows && self.anchor.is_some() { share } else { 0.5 }
        };
        Vec2::new(share(0, given.x), share(1, given.y))
    }

    fn point(&self, parent: Size) -> Point {
        let on = |axis: usize, whole: f64| self.position[axis].map_or(whole / 2.0, |length| length.of(whole));
        Point::new(on(0, parent.width), on(1, parent.height))
    }

    /// The room that a placed layer has before it meets an edge of its parent.
    pub fn room(&self, parent: Size) -> Size {
        let (point, anchor) = (self.point(parent), self.anchor());
        let axis = |given: Option<Length>, at: f64, whole: f64, share: f64| {
            let margin = whole * 0.03;
            let room = match share {
                0.0 => whole - margin - at,
                1.0 => at - margin,
                _ => ((at - margin) / share).min((whole - margin - at) / (1.0 - share)),
            };
            given.map_or(if self.travels || room < whole * 0.12 { whole } else { room }, |length| {
                length.of(whole).max(0.0)
            })
        };
        Size::new(
            axis(self.size[0], point.x, parent.width, anchor.x),
            axis(self.size[1], point.y, parent.height, anchor.y),
        )
    }

    /// The corner of a placed layer of this size. `own` is the box that its content has in its own coordinates.
    pub fn corner(&self, size: Size, parent: Size, own: Option<Rect>) -> Point {
        let (point, anchor) = (self.point(parent), self.anchor());
        match own {
            Some(own) if self.position == [None; 2] => own.origin(),
            Some(own) if self.anchor.is_none() && self.position.iter().all(Option::is_some) => {
                point + own.origin().to_vec2()
            }
            _ => point - Vec2::new(size.width * anchor.x, size.height * anchor.y),
        }
    }
}
