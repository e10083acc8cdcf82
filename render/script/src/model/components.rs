//! The keys of each layer type, other than text.

use serde_json::{Value as Json, json};

use crate::{
    decode::{Condition, Decode, Reader, Takes},
    schema::Definitions,
    tree::{Node, Value},
    *,
};

keywords! {
    /// How a picture meets its box.
    pub enum Fit {
        /// All of it shows; the default.
        Contain = "contain",
        /// It fills the box and is cropped.
        Cover = "cover",
        /// It is stretched.
        Fill = "fill",
    }
}

record! {
    /// The part of a picture to look at. A number is its `zoom`.
    pub struct Focus short |_| "zoom"; {
        /// The point to centre on: the picture's own pixels, "30%", or a share from 0 to 1. Default "50%".
        x: Option<Length>,
        /// Default "50%".
        y: Option<Length>,
        /// Default 1.
        zoom: Option<Factor<0, 100>>,
    }
}

record! {
    /// A picture.
    pub struct Image {
        /// A path relative to the script, or an http(s) URL.
        src: String,
        /// Default `contain`.
        fit: Option<Fit>,
        /// Pans and zooms inside the box.
        focus: Option<Focus>,
    }
}

record! {
    /// A clip.
    pub struct Video [image: Image] {
        /// A start, or `[start, end]`, in the clip's own seconds.
        trim: Trim,
        /// The sound keeps its pitch. Default 1.
        speed: Factor<0, 100> = Factor(1.0),
        /// Default false.
        r#loop: bool = false,
        /// Default 1.
        volume: Volume = Factor(1.0),
        /// Default false.
        muted: bool = false,
    }
}

record! {
    /// An icon.
    pub struct Icon {
        /// An emoji, a name in `art`, a Lucide icon's name such as "rocket", or an emoji's name such as ":rocket:".
        name: String,
        /// Its width and height.
        size: Option<Pixels<1, 8192>>,
        /// Of a line icon. Default `accent`.
        color: Option<Paint>,
    }
}

record! {
    /// A filled or stroked shape.
    pub struct Shape {
        /// Default `accent`, or none where there is a stroke.
        fill: Option<Paint>,
        /// Centred on the edge.
        stroke: Option<Stroke>,
    }
}

record! {
    /// A line.
    pub struct Line [shape: Shape] {
        /// `[[x, y], ...]` in the parent, or from the layer's own `x` and `y`. Without them, a rule that flows.
        points: Vec<[Length; 2]>,
    }
}

record! {
    /// A path.
    pub struct PathShape [shape: Shape] {
        /// SVG path data. It is scaled to the box where the layer flows or has a size.
        d: String,
    }
}

record! {
    /// A point within a layer. A string is its `id`.
    pub struct Target short |_| "id"; {
        /// The layer's id.
        id: String,
        /// From the layer's left edge. Default: the edge that faces the other end.
        x: Option<Length>,
        /// From the layer's top edge.
        y: Option<Length>,
    }
}

/// One end of an arrow.
#[derive(Debug, Clone)]
pub enum ArrowEnd {
    Layer(Target),
    Point([Length; 2]),
}

impl Decode for ArrowEnd {
    const TAKES: Takes = Takes::List;

    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        match node.value {
            Value::Array(_) => Decode::decode(node, reader).map(Self::Point),
            _ => Target::decode(node, reader).map(Self::Layer),
        }
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [Target::schema(definitions), <[Length; 2]>::schema(definitions)] })
    }
}

record! {
    /// An arrow.
    pub struct Arrow {
        /// A thing's id, `{id, x, y}` within it, or `[x, y]`.
        from: ArrowEnd,
        /// The same, for its head.
        to: ArrowEnd,
        /// A label at its middle.
        text: Option<Markup>,
        /// Default `accent`.
        color: Option<Color>,
        /// Its width, colour and dashes.
        stroke: Option<Stroke>,
        /// Bows it to the left of its way (or, below 0, the right). Default: what clears the layers between.
        curve: Option<Factor<-2, 2>>,
    }
}

record! {
    /// One item of a list. A string is its `text`.
    pub struct Item short |_| "text"; {
        /// The words.
        text: Markup,
        /// A name for verbs and arrows. Default: its text, and the list's id with its index, as `steps[0]`.
        id: Option<String>,
        /// Replaces the bullet.
        icon: Option<String>,
        /// Default: shortly after the item before.
        start: Option<Time>,
        /// `"{{name}}"` or `"!{{name}}"`: leaves the item out where the value is empty or false.
        r#if: Option<Condition>,
    }
}

record! {
    /// A list.
    pub struct List [keys: TextKeys] {
        /// Strings, or `{text, icon, start}`.
        items: Vec<Item>,
        /// Numbers the items. Default false.
        numbered: bool = false,
        /// Pixels between items.
        gap: Option<Pixels>,
        /// Seconds between items. Default 0.35.
        stagger: Option<Seconds>,
    }
}

keywords! {
    /// The kinds of chart.
    pub enum ChartKind {
        /// Upright bars, or bars on their side where the labels are long.
        Bar = "bar",
        /// A line over a shaded area.
        Line = "line",
        /// A ring with a legend.
        Pie = "pie" | "donut",
    }
}

record! {
    /// How figures are written.
    pub struct Figures {
        /// Before the number, such as "$".
        prefix: Option<String>,
        /// After the number, such as "%".
        suffix: Option<String>,
        /// Default: as many as the values have, up to 3. Money has cents or none.
        decimals: Option<Count<0, 10>>,
        /// Between thousands. Default ",", and none for years.
        separator: Option<String>,
    }
}

record! {
    /// One value of a chart. A number is its `value`.
    pub struct Datum short |_| "value"; {
        /// Its name, which is also its id.
        label: Option<String>,
        /// The figure. A currency or `%` in it is the default `prefix` or `suffix`.
        value: Figure,
        /// Default: from the theme.
        color: Option<Color>,
        /// When it grows. Default: shortly after the one before.
        start: Option<Time>,
        /// `"{{name}}"` or `"!{{name}}"`: leaves the value out where the variable is empty or false.
        r#if: Option<Condition>,
    }
}

/// A chart's values: a list, or an object whose keys are the labels.
#[derive(Debug, Clone)]
pub struct ChartData(pub Vec<Datum>);

impl Decode for ChartData {
    const TAKES: Takes = Takes::List;

    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        let errors = reader.errors();
        let data = match node.value {
            Value::Object(_) => {
                let labelled = |(label, datum): (String, Datum)| Datum { label: datum.label.or(Some(label)), ..datum };
                Named::decode(node, reader)?.0.into_iter().map(labelled).collect()
            }
            _ => Vec::decode(node, reader)?,
        };
        // A chart whose values were all wrong is not reported again as empty.
        (!data.is_empty() || reader.errors() == errors).then_some(Self(data))
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [Vec::<Datum>::schema(definitions), Named::<Datum>::schema(definitions)] })
    }
}

record! {
    /// A chart.
    pub struct Chart [figures: Figures] {
        /// Default `bar`.
        kind: ChartKind = ChartKind::Bar,
        /// `[{label, value, color, start}]`, or `{label: value}`.
        data: ChartData,
        /// Of bars and lines that have none of their own. Default `accent`.
        color: Option<Color>,
    }
}

record! {
    /// A counter.
    pub struct Counter [figures: Figures, keys: TextKeys] {
        /// Default 0.
        from: Figure = Figure::default(),
        /// Where it stops. Or animate `value`.
        to: Option<Figure>,
        /// A figure that stands still.
        value: Option<Figure>,
        /// Seconds that the count takes. Default 1.4.
        duration: Option<Seconds>,
        /// Default: a large title in the accent colour.
        style: Option<TextStyle>,
    }
}

record! {
    /// A progress bar.
    pub struct Progress {
        /// Fills to this share, from 0 to 1. Default: it fills evenly over its life.
        value: Option<Share>,
        /// Default `accent`. The layer's `background` is the track.
        color: Option<Paint>,
    }
}

/// Lines of code, from 1: `2`, `"2-4"` or `"1,3"`.
#[derive(Debug, Clone)]
pub struct Lines(pub Vec<std::ops::RangeInclusive<usize>>);

impl std::str::FromStr for Lines {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            Some(first.trim().parse().ok()?..=last.trim().parse().ok()?)
        };
        let ranges: Option<_> = text.split(',').map(range).collect();
        ranges.map(Self).ok_or_else(|| format!("cannot read the lines `{text}`: write 2, \"2-4\" or \"1,3\""))
    }
}

scalar!(Lines, ["integer", "string"], "Lines, from 1: 2, \"2-4\" or \"1,3\".");

record! {
    /// Lines to focus on. A number or string is its `lines`.
    pub struct Highlight short |_| "lines"; {
        /// Which lines.
        lines: Several<Lines>,
        /// From when, until the next highlight that has a start. Default: once the code has entered.
        start: Option<Time>,
    }
}

record! {
    /// Code.
    pub struct CodeBlock {
        /// The code, as it is.
        text: String,
        /// A language's name or file extension.
        language: Option<String>,
        /// Lines to focus on: `2`, `"2-4"`, or `[{lines, start}]`. The others dim.
        highlight: Option<Several<Highlight>>,
        /// In the window's bar.
        title: Option<String>,
        /// Pixels. Without it, the code shrinks to fit.
        font_size: Option<Pixels<1, 4000>>,
    }
}

record! {
    /// A container.
    pub struct Container {
        /// Its children.
        layers: Vec<Layer>,
        /// Pixels between children.
        gap: Option<Pixels>,
        /// Spaces the children along their flow. Default `center`.
        justify: Option<Justify>,
        /// Seconds from each child's start to the next's.
        stagger: Option<Seconds>,
    }
}

record! {
    /// A grid.
    pub struct Grid [container: Container] {
        /// Fewer are used where they do not fit. Default: what suits the count and the canvas.
        columns: Option<Count<1, 100>>,
    }
}

record! {
    /// A Lottie animation.
    pub struct Lottie {
        /// Its JSON file.
        src: String,
        /// Default true.
        r#loop: bool = true,
        /// Default 1.
        speed: Factor<0, 100> = Factor(1.0),
    }
}

/// A value that a shader reads from `params`.
#[derive(Debug, Clone)]
pub enum Parameter {
    Numbers(Vec<f64>),
    Color(Color),
}

impl Decode for Parameter {
    const TAKES: Takes = Takes::List;

    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        if node.as_str().is_some_and(|text| text.trim().parse::<f64>().is_err()) {
            return Color::decode(node, reader).map(Self::Color);
        }
        match Several::<f64>::decode(node, reader)?.0 {
            numbers if (1..=4).contains(&numbers.len()) => Some(Self::Numbers(numbers)),
            _ => reader.bad_value(node, "a parameter is a number, a colour, or two to four numbers"),
        }
    }

    fn schema(_: &mut Definitions) -> Json {
        json!({ "type": ["number", "string", "array"], "items": { "type": "number" }, "maxItems": 4 })
    }
}

record! {
    /// A shader.
    pub struct Shader {
        /// A WGSL file that defines `fn shade(uv: vec2f) -> vec4f`.
        src: String,
        /// Up to 16 numbers, vectors or colours, read in WGSL as `params.name`.
        params: Option<Named<Parameter>>,
        /// Layers that the shader reads with `source(uv)`.
        layers: Vec<Layer>,
    }
}
