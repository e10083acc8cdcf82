//! What each layer type draws. A new type is a file here and a line in [`build`].

mod arrow;
mod chart;
mod code;
mod counter;
mod drawing;
mod figures;
mod icon;
mod list;
mod lottie;
mod picture;
mod progress;
mod room;
mod shader;
mod shape;
mod text;

pub use arrow::Surroundings;
pub use drawing::Page;
pub use icon::{Symbol, bundled_symbol, icon_names};
use kurbo::{Rect, Size};
pub use picture::{is_picture_file, picture_share, whole_picture};
pub use room::Room;
pub use shape::{polygon, polyline};
use twe_display::Node;
use twe_script::{ArrowEnd, Container, Kind, Preset};
use twe_stage::{Edit, Move};

use crate::{
    element::{Context, Seed},
    layout::Fit,
};

pub fn build(kind: &Kind, cx: &mut Context<'_, '_>) -> Option<Box<dyn Content>> {
    fn boxed(content: Option<impl Content + 'static>) -> Option<Box<dyn Content>> {
        Some(Box::new(content?))
    }
    match kind {
        Kind::Drawing(keys) => boxed(drawing::Drawing::new(keys, cx)),
        Kind::Text(keys) => boxed(text::Text::new(keys, cx)),
        Kind::Image(keys) => boxed(picture::Picture::image(keys, cx)),
        Kind::Video(keys) => boxed(picture::Picture::video(keys, cx)),
        Kind::Icon(keys) => boxed(icon::Icon::new(keys, cx)),
        Kind::List(keys) => boxed(list::List::new(keys, cx)),
        Kind::Chart(keys) => boxed(chart::Chart::new(keys, cx)),
        Kind::Counter(keys) => boxed(counter::Counter::new(keys, cx)),
        Kind::Progress(keys) => boxed(Some(progress::Progress::new(keys, cx))),
        Kind::Code(keys) => boxed(code::Code::new(keys, cx)),
        Kind::Arrow(keys) => boxed(arrow::Arrow::new(keys, cx)),
        Kind::Rect(keys) => boxed(Some(shape::Shape::rect(keys, cx))),
        Kind::Ellipse(keys) => boxed(Some(shape::Shape::ellipse(keys, cx))),
        Kind::Line(keys) => boxed(shape::Shape::line(keys, cx)),
        Kind::Path(keys) => boxed(shape::Shape::path(keys, cx)),
        Kind::Lottie(keys) => boxed(lottie::Lottie::new(keys, cx)),
        Kind::Shader(keys) => boxed(shader::Shader::new(keys, cx)),
        Kind::Row(_) | Kind::Column(_) | Kind::Grid(_) | Kind::Card(_) | Kind::Group(_) => boxed(Some(Nothing)),
    }
}

pub fn container(kind: &Kind) -> Option<&Container> {
    match kind {
        Kind::Row(it) | Kind::Column(it) | Kind::Card(it) | Kind::Group(it) => Some(it),
        Kind::Grid(grid) => Some(&grid.container),
        _ => None,
    }
}

/// The room that layout offers some content.
#[derive(Debug, Clone, Copy)]
pub struct Offer {
    pub width: f64,
    /// The width is decided, not just the most there is.
    pub is_set: bool,
    /// Where the script gives one.
    pub height: Option<f64>,
}

impl Offer {
    /// A size of this shape: as large as the script says, or else `natural` high as far as the width allows.
    pub fn shaped(self, aspect: f64, natural: f64) -> Size {
        let height =
            self.height.unwrap_or(if self.is_set { self.width / aspect } else { natural.min(self.width / aspect) });
        Size::new(if self.is_set { self.width } else { height * aspect }, height)
    }
}

/// How content behaves in layout.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sizing {
    Fixed,
    Icon,
    /// It wraps.
    Text,
    /// It wants an equal share of a row.
    Wide,
    /// It takes up the spare room.
    Media,
}

/// How content enters where the script does not say.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Entrance {
    Themed,
    Title,
    /// This, where it flows.
    Preset(Preset),
    /// This, even where it is placed.
    Always(Preset),
    /// Its parts see to it.
    Own,
    /// Its items do, with the script's `enter` too.
    PerItem,
}

/// What content needs to know to draw itself.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub posed: twe_stage::Moment<'a>,
    /// Inside the padding.
    pub size: Size,
    pub radius: f64,
}

impl<'a> std::ops::Deref for Moment<'a> {
    type Target = twe_stage::Moment<'a>;

    fn deref(&self) -> &Self::Target {
        &self.posed
    }
}

/// The inside of a layer.
pub trait Content: Send + Sync {
    fn measure(&mut self, _offer: Offer, _fit: &Fit) -> Size {
        Size::ZERO
    }

    /// Whether it can be drawn well at this size.
    fn is_comfortable(&mut self, _size: Size, _fit: &Fit) -> bool {
        true
    }

    /// The part of this size that it really fills, where the box should shrink to that.
    fn hug(&self, _size: Size) -> Option<Size> {
        None
    }

    /// Its box in its own coordinates, where it has those.
    fn own_frame(&self, _parent: Size) -> Option<Rect> {
        None
    }

    /// Called once, with its final size.
    fn arrange(&mut self, _size: Size, _fit: &Fit) {}

    /// The things that it is made of. Called once, after `arrange`, with its box inside the padding.
    fn parts(&mut self, _area: Rect) -> Vec<Seed> {
        Vec::new()
    }

    /// What an arrow joins.
    fn ends(&self) -> Option<&[ArrowEnd; 2]> {
        None
    }

    /// Lets an arrow find its way, once all is on the stage.
    fn connect(&self, _around: &Surroundings) {}

    /// What it fills, where that is not its box.
    fn area(&self) -> Option<Rect> {
        None
    }

    /// Whether it is a heading over the rest of a scene.
    fn leads(&self) -> bool {
        false
    }

    /// Whether it shows a number that `set` can change.
    fn has_value(&self) -> bool {
        false
    }

    /// As [`twe_stage::Body::edited`].
    fn edited(&self, _edit: Edit<'_>) -> Option<Result<Box<dyn Content>, String>> {
        None
    }

    fn draw(&self, _moment: &Moment<'_>) -> Option<Node> {
        None
    }

    /// Joins what it drew with its children.
    fn finish(&self, nodes: Vec<Node>, _moment: &Moment<'_>) -> Node {
        nodes.into()
    }

    /// Whether it carries out this move itself, letter by letter or stroke by stroke.
    fn performs(&self, _motion: &Move) -> bool {
        false
    }

    fn sizing(&self) -> Sizing {
        Sizing::Fixed
    }

    fn entrance(&self) -> Entrance {
        Entrance::Themed
    }

    /// Whether it fills its box, so that the box's shadow is its own.
    fn is_box(&self) -> bool {
        false
    }

    /// How many letters it has to type.
    fn letters(&self) -> usize {
        0
    }

    /// When its own build-up is over.
    fn settles(&self) -> f64 {
        0.0
    }
}

/// The content of a container.
struct Nothing;

impl Content for Nothing {}
