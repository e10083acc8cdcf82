//! Arrows that draw themselves, and follow what they join.

mod route;

use std::sync::OnceLock;

use kurbo::{Affine, CubicBez, ParamCurve, ParamCurveDeriv, Point, Rect, Shape, Size, Vec2};
use peniko::Color;
use route::Route;
pub use route::Surroundings;
use twe_display::{ArtBuilder, Node, Tag};
use twe_motion::Curve;
use twe_script::{ArrowEnd, Length, Preset, TextStyle};
use twe_stage::{Move, drawn};
use twe_text::{Align, Block};

use super::{Content, Entrance, Moment, polyline};
use crate::{
    element::Context,
    look::{
        ink::Pen,
        typeset::{Shaped, Type, placed},
    },
};

/// Between an arrow and its words, in theme pixels.
const TEXT_GAP: f64 = 20.0;

/// An arrow that has found its way.
struct Connection {
    route: Route,
    /// The boxes at its ends, and the curve between them, as they were then.
    boxes: [Rect; 2],
    curve: CubicBez,
    words: Option<Block>,
}

pub struct Arrow {
    ends: [ArrowEnd; 2],
    pen: Option<Pen>,
    colour: Option<Curve<Color>>,
    bow: Option<f64>,
    text: Option<Shaped>,
    kind: Type,
    unit: f64,
    connection: OnceLock<Connection>,
}

impl Arrow {
    pub fn new(keys: &twe_script::Arrow, cx: &mut Context<'_, '_>) -> Option<Self> {
        let theme = cx.theme().clone();
        let unit = cx.unit();
        let default = Pen::new(6.5 * unit, keys.color.map_or(theme.inks.accent, |colour| theme.colour(colour)));
        let mut kind = Type::themed(&theme, TextStyle::Body, unit * 0.68);
        kind.style.line_height = 1.15;
        kind.style.weight = kind.style.weight.max(600.0);
        Some(Self {
            ends: [keys.from.clone(), keys.to.clone()],
            pen: keys.stroke.as_ref().map_or(Some(default), |stroke| theme.pen(stroke, default)),
            colour: cx.colour_curve(),
            bow: keys.curve.map(|bow| *bow),
            text: keys.text.as_ref().and_then(|text| kind.shape(text, &keys.at.key("text"), cx.builder)),
            kind,
            unit,
            connection: OnceLock::new(),
        })
    }

    /// The box at each end. A point is a box with no size.
    fn boxes(&self, things: [Option<Rect>; 2], parent: Size) -> [Option<Rect>; 2] {
        std::array::from_fn(|index| match &self.ends[index] {
            ArrowEnd::Point([x, y]) => {
                Some(Rect::from_origin_size((x.of(parent.width), y.of(parent.height)), Size::ZERO))
            }
            ArrowEnd::Layer(target) if target.x.or(target.y).is_none() => things[index],
            ArrowEnd::Layer(target) => things[index].map(|area| {
                let within = |given: Option<Length>, whole: f64| given.map_or(whole / 2.0, |length| length.of(whole));
                let point = area.origin() + Vec2::new(within(target.x, area.width()), within(target.y, area.height()));
                Rect::from_origin_size(point, Size::ZERO)
            }),
        })
    }

    /// Its words, wrapped to the gap that it crosses or to the room beside it.
    fn words(&self, curve: CubicBez, parent: Rect, may_turn: bool) -> Option<Block> {
        let mut paragraph = self.text.clone()?.paragraph;
        let gap = TEXT_GAP * self.unit;
        let middle = curve.eval(0.5);
        let side = text_side(curve);
        let room = match side {
            _ if may_turn => self.kind.size * 11.0,
            _ if side.y.abs() >= side.x.abs() => (curve.p3.x - curve.p0.x).abs() + gap,
            _ if side.x < 0.0 => middle.x - parent.x0 - 2.0 * gap,
            _ => parent.x1 - middle.x - 2.0 * gap,
        };
        let size =
            (self.kind.size * room / paragraph.narrowest(self.kind.size)).clamp(self.kind.size * 0.75, self.kind.size);
        let width = paragraph.measure(size, room.max(paragraph.narrowest(size)), true).width;
        Some(paragraph.set(size, width, Align::Center, true))
    }

    /// They keep to the hand of it that they had on the `first` curve.
    fn placed_words(&self, block: &Block, curve: CubicBez, first: CubicBez) -> Node {
        let across = |curve: CubicBez| Vec2::from_angle(curve.deriv().eval(0.5).to_vec2().angle()).turn_90();
        let side = across(curve) * across(first).dot(text_side(first)).signum();
        let anchor = |towards: f64| 0.5 - 0.5 * (towards * 1.6).clamp(-1.0, 1.0);
        let at = curve.eval(0.5) + side * TEXT_GAP * 1.2 * self.unit;
        placed(block, self.kind.fill.colours()[0], at.round(), (anchor(side.x), anchor(side.y)))
    }
}

/// The way from a curve's middle to its words: outside its bow, and else above or to the right.
fn text_side(curve: CubicBez) -> Vec2 {
    let heading = curve.deriv().eval(0.5).to_vec2();
    let bulge = curve.eval(0.5) - curve.p0.midpoint(curve.p3);
    if heading.x.abs() >= heading.y.abs() {
        Vec2::new(0.0, if bulge.y > 1.0 { 1.0 } else { -1.0 })
    } else {
        Vec2::new(if bulge.x < -1.0 { -1.0 } else { 1.0 }, 0.0)
    }
}

impl Content for Arrow {
    fn own_frame(&self, parent: Size) -> Option<Rect> {
        Some(parent.to_rect())
    }

    fn ends(&self) -> Option<&[ArrowEnd; 2]> {
        Some(&self.ends)
    }

    fn connect(&self, around: &Surroundings) {
        let [Some(from), Some(to)] = self.boxes(around.ends, around.parent.size()) else { return };
        let boxes = [from, to];
        let route = Route::new(boxes, self.bow, self.unit, around);
        let curve = route.curve(boxes);
        self.connection.get_or_init(|| Connection {
            route,
            boxes,
            curve,
            words: self.words(curve, around.parent, around.is_loose),
        });
    }

    fn area(&self) -> Option<Rect> {
        Some(self.connection.get()?.curve.bounding_box().inset(self.pen?.width * 2.0))
    }

    fn draw(&self, moment: &Moment<'_>) -> Option<Node> {
        let connection = self.connection.get()?;
        let [from, to] = self.boxes(moment.ends, moment.size);
        let curve = connection.route.curve([from.unwrap_or(connection.boxes[0]), to.unwrap_or(connection.boxes[1])]);
        let share = moment.drawn_share();
        let pen = self.pen?;
        let shaft = drawn(&curve.to_path(0.1), share);
        let last = shaft.segments().last()?.to_cubic();
        let colour = self.colour.as_ref().map_or(pen.colour, |colour| colour.at(moment.time));
        let mut art = ArtBuilder::default();
        art.stroke(&shaft, pen.round(), colour);
        let barb = (pen.width * 2.0 + 6.0 * self.unit).min(shaft.perimeter(1.0) * 0.6);
        art.transform = Affine::rotate((last.p3 - last.eval(0.96)).angle()).then_translate(last.p3.to_vec2());
        let head = polyline([(-barb, -barb * 0.9), (0.0, 0.0), (-barb, barb * 0.9)].map(Point::from));
        art.stroke(&head, Pen { dash: None, ..pen }.round(), colour);
        let words = connection.words.as_ref().map(|block| self.placed_words(block, curve, connection.curve));
        let words =
            words.map(|words| if share < 1.0 { words.faded(share * 2.0 - 1.0).tagged(Tag::InFlight) } else { words });
        Some([art.finish().into()].into_iter().chain(words).collect::<Vec<_>>().into())
    }

    fn performs(&self, motion: &Move) -> bool {
        motion.preset == Preset::Draw
    }

    fn entrance(&self) -> Entrance {
        Entrance::Always(Preset::Draw)
    }
}
