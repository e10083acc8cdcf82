//! Drawings, their parts, and what any thing can be given.

use serde_json::{Value as Json, json};

use crate::{
    decode::{Decode, Reader, Takes},
    schema::Definitions,
    tree::{Node, Value},
    *,
};

keywords! {
    /// A small motion that goes on for as long as its thing shows.
    pub enum Idle {
        /// Drifts up and down.
        Float = "float" | "bob",
        /// Turns round and round.
        Spin = "spin",
        /// Swells and shrinks.
        Pulse = "pulse" | "breathe",
        /// Leans from side to side, about its foot or its `pivot`.
        Sway = "sway",
        /// Squashes and rocks, like jelly.
        Wobble = "wobble",
        /// Dims and brightens.
        Twinkle = "twinkle",
        /// Dashes run along its lines.
        Flow = "flow",
    }
}

keywords! {
    /// Where the copies of a thing stand.
    pub enum Arrangement {
        /// In rows and columns.
        Grid = "grid",
        /// On a circle.
        Ring = "ring" | "circle",
        /// Side by side.
        Row = "row" | "line",
        /// Anywhere, but apart.
        Scatter = "scatter" | "random",
    }
}

/// The area that copies fill.
#[derive(Debug, Clone)]
pub enum Within {
    Thing(Id),
    Area(kurbo::Rect),
}

impl Decode for Within {
    const TAKES: Takes = Takes::List;

    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        let Value::Array(_) = node.value else { return Id::decode(node, reader).map(Self::Thing) };
        match Vec::<Offset>::decode(node, reader)?[..] {
            [x, y, width, height] => Some(Self::Area(kurbo::Rect::from_origin_size((*x, *y), (*width, *height)))),
            _ => reader.expected(node, "an id, or [x, y, width, height]"),
        }
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [Id::schema(definitions), Vec::<Offset>::schema(definitions)] })
    }
}

/// The point that a thing turns and grows about.
#[derive(Debug, Clone, Copy)]
pub enum Pivot {
    Anchor(AnchorPoint),
    Point([Offset; 2]),
}

impl Decode for Pivot {
    const TAKES: Takes = Takes::List;

    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        match node.value {
            Value::Array(_) => Decode::decode(node, reader).map(Self::Point),
            _ => AnchorPoint::decode(node, reader).map(Self::Anchor),
        }
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [AnchorPoint::schema(definitions), <[Offset; 2]>::schema(definitions)] })
    }
}

record! {
    /// The cast's eyes, brows and mouth, on any thing. A string is its `mood`.
    pub struct FaceKeys short |_| "mood"; {
        /// Default `neutral`.
        mood: CharacterMood = CharacterMood::Neutral,
        /// The middle of the face: in a part's `viewBox`, or from a layer's corner. Default: where the shape is roundest.
        x: Option<Offset>,
        /// Likewise.
        y: Option<Offset>,
        /// Its width. Default: what the shape has room for.
        size: Option<Pixels<1>>,
    }
}

record! {
    /// Text beside a thing, which follows it and stays upright. A string is its `text`.
    pub struct Label short |_| "text"; {
        /// The words.
        text: Markup,
        /// `left`, `right`, `above`, `below` or `on`. Default: wherever it is clear of the rest.
        side: Option<Side>,
        /// Of its plate. Default: the theme's text colour.
        color: Option<Color>,
        /// Default: once its thing has entered.
        start: Option<Time>,
        /// Default: with its thing.
        end: Option<Time>,
    }
}

record! {
    /// What a layer and a drawing's part can both be given.
    pub struct Traits {
        /// When `enter` begins. Default: with its parent.
        start: Option<Time>,
        /// When `exit` finishes. Default: with its parent.
        end: Option<Time>,
        /// Default: the theme's motion for a layer that flows, `pop` or `draw` for a part with a `start`, and else none.
        enter: Option<Motion>,
        /// Default: a fade for a part, or a layer that flows, with an `end`; and else none.
        exit: Option<Motion>,
        /// Properties over time.
        animate: Option<Animate>,
        /// A small motion that never stops.
        idle: Option<Idle>,
        /// The id of what shines on it. Its far side is dark, wherever the two move.
        lit_by: Option<Id>,
        /// Text beside it.
        label: Option<Label>,
        /// Blinking eyes and a mouth, in a mood.
        face: Option<FaceKeys>,
        /// Of the box if it has a fill, else of the content's shape.
        shadow: Option<Shadows>,
        /// Light around the content.
        glow: Option<Glow>,
        /// What it turns and grows about, and the point of it that verbs move: `[x, y]`, or `bottom` and the like.
        /// Default: its centre.
        pivot: Option<Pivot>,
        /// Makes this many copies. A verb moves them all, and `id[0]` names the first.
        count: Option<Count<1, 2000>>,
        /// Where the copies stand. Default `grid`.
        arrange: Option<Arrangement>,
        /// What the copies fill: a part's id, or `[x, y, width, height]`. Default: the room around the original, and
        /// the whole drawing for `scatter`.
        within: Option<Within>,
        /// Warnings of `twe check` to waive on this alone.
        allow: Vec<Code>,
    }
}

record! {
    /// How one element of a drawing behaves. Its numbers are in the units of the `viewBox`.
    pub struct PartKeys [traits: Traits] {
        /// From 0 to 1. Default: the element's own.
        opacity: Option<Share>,
        /// Degrees clockwise from how it is drawn, about its pivot.
        rotate: Angle = Degrees(0.0),
        /// Times the size that it is drawn at.
        scale: Factor<-100, 100> = Factor(1.0),
    }
}

record! {
    /// A drawing.
    pub struct Drawing {
        /// SVG text, or a list of its lines, with a `viewBox`. Every element with an `id` is a thing that verbs can move.
        svg: Option<Svg>,
        /// An SVG file, or a name in `art`, in place of `svg`.
        src: Option<String>,
        /// How its elements behave, by their `id`.
        parts: Option<Named<PartKeys>>,
    }
}

keywords! {
    /// A scenic backdrop, drawn in the theme's colours.
    pub enum Backdrop {
        /// Deep space.
        Stars = "stars",
        /// An open sky.
        Clouds = "clouds",
        /// Rolling country.
        Hills = "hills",
        /// A city.
        Skyline = "skyline",
        /// A sea bed.
        Underwater = "underwater",
        /// Cells, as inside the body.
        Microscope = "microscope",
        /// Graph paper.
        Blueprint = "blueprint",
        /// Rays from the middle.
        Sunburst = "sunburst",
    }
}
