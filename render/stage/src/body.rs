//! The one thing that differs between kinds of thing: what they look like.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Rect};
use twe_display::{Blend, Node};
use twe_motion::Track;
use twe_script::Markup;

use crate::Move;

/// Where a body is before anything moves it.
#[derive(Debug, Clone, Copy)]
pub struct Placement {
    /// From its own coordinates to its parent's.
    pub transform: Affine,
    /// What it fills, in its own.
    pub area: Rect,
}

/// What a body needs to know to draw itself.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub time: f64,
    /// An entrance or exit under way that the body [performs](Body::performs).
    pub own_move: Option<Move>,
    /// What `set` does to its value.
    pub value: &'a Track<f64>,
    /// The boxes of the things that it joins, in its own coordinates.
    pub ends: [Option<Rect>; 2],
    /// A morph wants its words apart, each under a `Tag::Piece`.
    pub in_pieces: bool,
    /// What the camera shows, in its own coordinates.
    pub seen: Rect,
}

impl Moment<'_> {
    /// How much of an outline that draws itself is there, from 0 to 1.
    pub fn drawn_share(&self) -> f64 {
        self.own_move.map_or(1.0, |motion| motion.presence(self.time).clamp(0.0, 1.0))
    }
}

/// A change that only a body can make.
#[derive(Clone, Copy)]
pub enum Edit<'a> {
    Text(&'a Markup),
    /// SVG path data.
    Outline(&'a str),
}

pub trait Body: Send + Sync {
    /// `value` is what `set` does to its value.
    fn placement(&self, time: f64, value: &Track<f64>) -> Placement;

    /// In its own coordinates, as its `children` are.
    fn draw(&self, moment: &Moment<'_>, children: Vec<Node>) -> Node;

    /// What has to see the picture behind it, and so stands outside all that fades it.
    fn frost(&self, _time: f64, _opacity: f64) -> Option<Node> {
        None
    }

    fn blend(&self) -> Blend {
        Blend::Normal
    }

    /// Whether it carries out this move itself, letter by letter or stroke by stroke.
    fn performs(&self, _motion: &Move) -> bool {
        false
    }

    /// The line that others follow, where that is not simply the longest that it draws.
    fn line(&self) -> Option<BezPath> {
        None
    }

    /// Whether it shows a number that `set` can change.
    fn has_value(&self) -> bool {
        false
    }

    /// When its own build-up is over.
    fn settles(&self) -> f64 {
        0.0
    }

    /// The body after an edit, or why that failed. `None` if it has nothing of that kind.
    fn edited(&self, _edit: Edit<'_>) -> Option<Result<Arc<dyn Body>, String>> {
        None
    }

    /// The body of one of several copies, if its formulas make those differ.
    fn numbered(&self, _copy: usize, _copies: usize) -> Option<Arc<dyn Body>> {
        None
    }
}

/// A body that only puts its children somewhere.
pub struct Holder(pub Placement);

impl Body for Holder {
    fn placement(&self, _: f64, _: &Track<f64>) -> Placement {
        self.0
    }

    fn draw(&self, _: &Moment<'_>, children: Vec<Node>) -> Node {
        children.into()
    }
}
