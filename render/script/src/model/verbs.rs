//! A scene's `do`: what happens to its things.

use serde_json::{Value as Json, json};

use crate::{
    decode::{Condition, Decode, Reader, Takes},
    schema::Definitions,
    tree::{Node, Value},
    *,
};

/// The id of a thing, and where it is written.
#[derive(Debug, Clone)]
pub struct Id {
    pub name: String,
    pub at: Place,
}

impl Decode for Id {
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        Some(Self { name: String::decode(node, reader)?, at: reader.place(&node.span) })
    }

    fn schema(definitions: &mut Definitions) -> Json {
        String::schema(definitions)
    }
}

keywords! {
    /// Where one thing stands against another.
    pub enum Side {
        /// Centre on centre.
        On = "on" | "center" | "inside",
        Left = "left",
        Right = "right",
        Above = "above" | "top",
        Below = "below" | "bottom",
        /// Spread round its edge, and moving with it from then on.
        Around = "around",
    }
}

keywords! {
    /// A way out of the frame.
    pub enum Offstage {
        Left = "off-left",
        Right = "off-right",
        Top = "off-top" | "off-up",
        Bottom = "off-bottom" | "off-down",
    }
}

/// Where a thing goes.
#[derive(Debug, Clone)]
pub enum Destination {
    Thing(Id),
    Point([Length; 2]),
    Offstage(Offstage),
}

impl Decode for Destination {
    const TAKES: Takes = Takes::List;

    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        match (&node.value, node.as_str().and_then(Offstage::parse)) {
            (Value::Array(_), _) => Decode::decode(node, reader).map(Self::Point),
            (_, Some(edge)) => Some(Self::Offstage(edge)),
            (_, None) => Id::decode(node, reader).map(Self::Thing),
        }
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [Offstage::schema(definitions), Id::schema(definitions), <[Length; 2]>::schema(definitions)] })
    }
}

keywords! {
    /// A mark by hand on a thing. It follows the thing, and stays until `until`.
    pub enum Mark {
        /// A loop round it.
        Circle = "circle",
        /// A stroke under it.
        Underline = "underline",
        /// A band of colour behind it.
        Highlight = "highlight",
        /// Crosses it out.
        Cross = "cross",
        /// A tick at its corner.
        Tick = "tick" | "check",
        /// An arrow that points at it.
        Point = "point" | "arrow",
        /// Dims everything else, until the next spotlight.
        Spotlight = "spotlight",
        /// Takes its marks away.
        None = "none",
    }
}

keywords! {
    /// An effect that plays once.
    pub enum Play {
        /// It swells and settles.
        Pulse = "pulse",
        /// It shakes from side to side.
        Shake = "shake",
        /// It hops.
        Bounce = "bounce" | "jump",
        /// It lights up.
        Flash = "flash",
        /// It bursts, and is gone.
        Pop = "pop",
        /// Confetti flies from it.
        Confetti = "confetti",
        /// Rings go out from it.
        Ripple = "ripple",
    }
}

record! {
    /// New values for a thing to glide to.
    pub struct Changes {
        /// 1 is the size that it was drawn at.
        scale: Option<Factor<-100, 100>>,
        /// Multiplies `scale` across; -1 mirrors.
        scale_x: Option<Factor<-100, 100>>,
        /// Multiplies `scale` down.
        scale_y: Option<Factor<-100, 100>>,
        /// Degrees clockwise from how it was drawn.
        rotate: Option<Angle>,
        /// From 0 to 1.
        opacity: Option<Share>,
        /// Replaces its main fill colour. An emoji or a photo is tinted.
        fill: Option<Color>,
        /// Replaces the colour of its lines.
        stroke: Option<Color>,
        /// Replaces the colour of its text, or else its main colour.
        color: Option<Color>,
        /// The words of a text, a list's item or an SVG `<text>`. Those that stay glide to their new places.
        text: Option<Markup>,
        /// Of a counter, a progress bar or a chart's bar.
        value: Option<f64>,
        /// The mood of its face, which it gets if it has none.
        face: Option<CharacterMood>,
        /// The outline of a `path` layer or an SVG `<path>`.
        d: Option<String>,
        /// Its label; "" takes that away.
        label: Option<Label>,
    }
}

record! {
    /// One entry of `do`. A verb starts from where the last one left its thing, and its result stays. The verbs of one
    /// entry play together.
    pub struct Event {
        /// When it starts. Default: when the entry before it ends.
        at_: Option<Time>,
        /// One id, or a list.
        id: Several<Id>,
        /// Travels to an id, to `[x, y]` (in a part's `viewBox`), or `off-left` and the like.
        move_to: Option<Destination>,
        /// With `moveTo`: where it stands against that id. Default `on`, and `around` for several things.
        side: Option<Side>,
        /// With `moveTo`, `swap` and `send`: how far the way bows, as a share of its length. 0 is straight.
        arc: Option<Factor<-2, 2>>,
        /// Travels along the line of this id: a path, a shape's edge or an arrow.
        follow: Option<Id>,
        /// Circles this id, clockwise. With neither `duration` nor `laps` it goes on circling.
        orbit: Option<Id>,
        /// With `follow` and `orbit`: how much of the way to go. 0.25 is a quarter, and -1 is backwards. Default 1.
        laps: Option<Factor<-1000, 1000>>,
        /// With `orbit`: the distance. Default: as far as it is.
        radius: Option<Pixels<1>>,
        /// Faces the way that it goes, taking its right side for its front; with `around`, points its top at the middle.
        turn: bool = false,
        /// Leaves a line behind it.
        trail: bool = false,
        /// Glides to new values.
        set: Option<Changes>,
        /// Morphs into this id, which is hidden until then and takes its place.
        r#become: Option<Id>,
        /// Marks it by hand.
        mark: Option<Mark>,
        /// Plays an effect once.
        play: Option<Play>,
        /// An emoji, an icon, a name in `art` or a word, which travels from it to `to`, along their arrow if they have one.
        send: Option<String>,
        /// With `send`: an id, or a list.
        to: Option<Several<Id>>,
        /// Changes places with this id.
        swap: Option<Id>,
        /// Comes in; if that is the first thing that it does, it is hidden until then.
        enter: Option<Motion>,
        /// Goes out.
        exit: Option<Motion>,
        /// Seconds. Default: what suits the verb and the distance.
        duration: Option<Seconds>,
        /// Default: the verb's own, which draws back a little, overshoots and settles.
        easing: Option<Easing>,
        /// Seconds from each thing's start to the next's. Default: a little.
        stagger: Option<Seconds>,
        /// When a mark or a trail fades. Default: with the scene.
        until: Option<Time>,
        /// Of a mark, a trail, an effect or what is sent. Default: from the theme.
        color: Option<Color>,
        /// `"{{name}}"` or `"!{{name}}"`: leaves the entry out where the value is empty or false.
        r#if: Option<Condition>,
    }
}
