//! What every layer has, and the list of layer types.

use serde_json::{Value as Json, json};

use crate::{
    decode::{Condition, Decode, Key, Object, Reader, Record},
    schema::Definitions,
    tree::Node,
    *,
};

keywords! {
    /// The point of a layer that `x` and `y` place.
    pub enum AnchorPoint {
        TopLeft = "top-left" | "left-top",
        Top = "top" | "top-center",
        TopRight = "top-right" | "right-top",
        Left = "left" | "center-left",
        Center = "center" | "centre" | "middle",
        Right = "right" | "center-right",
        BottomLeft = "bottom-left" | "left-bottom",
        Bottom = "bottom" | "bottom-center",
        BottomRight = "bottom-right" | "right-bottom",
    }
}

impl AnchorPoint {
    /// As shares of the layer's width and height.
    pub fn shares(self) -> kurbo::Vec2 {
        kurbo::Vec2::new(f64::from(self as u8 % 3) / 2.0, f64::from(self as u8 / 3) / 2.0)
    }
}

keywords! {
    /// Flexbox's alignment across the direction of flow.
    pub enum Align {
        Start = "start" | "flex-start" | "left" | "top",
        Center = "center" | "centre" | "middle",
        End = "end" | "flex-end" | "right" | "bottom",
        Stretch = "stretch",
    }
}

keywords! {
    /// Flexbox's spacing along the direction of flow.
    pub enum Justify {
        Start = "start" | "flex-start" | "left" | "top",
        Center = "center" | "centre" | "middle",
        End = "end" | "flex-end" | "right" | "bottom",
        SpaceBetween = "space-between",
        SpaceAround = "space-around",
        SpaceEvenly = "space-evenly",
    }
}

keywords! {
    /// CSS's blend modes.
    pub enum BlendMode {
        Normal = "normal",
        Multiply = "multiply",
        Screen = "screen",
        Overlay = "overlay",
        Darken = "darken",
        Lighten = "lighten",
        ColorDodge = "color-dodge",
        ColorBurn = "color-burn",
        HardLight = "hard-light",
        SoftLight = "soft-light",
        Difference = "difference",
        Exclusion = "exclusion",
        Add = "add" | "plus-lighter",
    }
}

record! {
    /// Light around a layer. A string is its `color`, a number its `radius`.
    pub struct Glow short |node| match node.as_str() {
        _ if node.as_bool().is_some() => "enabled",
        Some(text) if text.parse::<Length>().is_err() => "color",
        _ => "radius",
    }; {
        /// Default `accent`.
        color: Color = Color::Themed(Role::Accent, 1.0),
        /// Pixels. Default 32.
        radius: Pixels<0, 1000> = Pixels(32.0),
        /// Default true.
        enabled: bool = true,
    }
}

record! {
    /// Makes one colour transparent. A string is its `color`. It is a shader, so it needs Vulkan or Metal.
    pub struct ChromaKey short |_| "color"; {
        /// The colour to remove.
        color: Color,
        /// How far from it still counts, from 0 to 1. Default 0.3.
        tolerance: Share = Factor(0.3),
        /// The width of the soft edge, from 0 to 1. Default 0.15.
        softness: Share = Factor(0.15),
    }
}

record! {
    /// The keys of every layer. One with neither `x` nor `y` flows in a centred column inside the safe area.
    pub struct Common [traits: Traits] {
        /// A name for verbs, arrows and the camera. Scenes that share one morph.
        id: Option<String>,
        /// Places the anchor. With only one of `x` and `y`, the other axis is centred.
        x: Option<Length>,
        /// Places the anchor.
        y: Option<Length>,
        /// Default: the content's.
        width: Option<Length>,
        /// Default: the content's.
        height: Option<Length>,
        /// Default `top-left`.
        anchor: Option<AnchorPoint>,
        /// Room inside the box.
        padding: Option<Padding>,
        /// On a container, aligns its children; on any other layer, the layer itself.
        align: Option<Align>,
        /// Its share of the spare room in its container.
        grow: Option<Factor<0, 1000>>,
        /// 0 to 1.
        opacity: Share = Factor(1.0),
        /// Degrees clockwise, about the centre.
        rotate: Angle = Degrees(0.0),
        /// About the centre.
        scale: Factor<-100, 100> = Factor(1.0),
        /// Pixels, as CSS's `blur()`.
        blur: Pixels<0, 1000> = Pixels(0.0),
        /// Blurs what lies behind the box, like frosted glass.
        backdrop_blur: Pixels<0, 1000> = Pixels(0.0),
        /// Of the corners.
        radius: Option<Length>,
        /// A line inside the box's edge.
        border: Option<Stroke>,
        /// Fills the box.
        background: Option<Paint>,
        /// How it mixes with what lies behind.
        blend: BlendMode = BlendMode::Normal,
        /// Cuts the content off at the box. Default false.
        clip: bool = false,
        /// As CSS's filter; 1 is unchanged.
        brightness: Factor<0, 10> = Factor(1.0),
        /// As CSS's filter; 1 is unchanged.
        contrast: Factor<0, 10> = Factor(1.0),
        /// As CSS's filter; 1 is unchanged.
        saturate: Factor<0, 10> = Factor(1.0),
        /// As CSS's filter, from 0 to 1.
        grayscale: Share = Factor(0.0),
        /// As CSS's filter, from 0 to 1.
        sepia: Share = Factor(0.0),
        /// As CSS's filter, in degrees.
        hue_rotate: Angle = Degrees(0.0),
        /// Removes a green screen.
        chroma_key: Option<ChromaKey>,
        /// Lies above the scene's other layers and is not moved by the camera. Default false.
        front: bool = false,
        /// `"{{name}}"` or `"!{{name}}"`: leaves the layer out where the value is empty or false.
        r#if: Option<Condition>,
    }
}

/// One thing on the screen.
#[derive(Debug, Clone)]
pub struct Layer {
    pub common: Common,
    pub kind: Kind,
}

macro_rules! layer_types {
    ($($(#[doc = $doc:literal])* $variant:ident($keys:ty) = $name:literal $(| $alias:literal)*,)*) => {
        keywords! {
            /// The kinds of layer.
            pub enum LayerType { $($(#[doc = $doc])* $variant = $name $(| $alias)*,)* }
        }

        /// A layer's type, with the keys that only it has.
        #[derive(Debug, Clone)]
        #[allow(clippy::large_enum_variant, reason = "a layer's common keys are larger than any of these")]
        pub enum Kind { $($variant($keys),)* }

        impl Kind {
            pub fn layer_type(&self) -> LayerType {
                match self { $(Self::$variant(_) => LayerType::$variant,)* }
            }
        }

        impl LayerType {
            fn take(self, object: &mut Object, reader: &mut Reader) -> Option<Kind> {
                match self { $(Self::$variant => <$keys>::take(object, reader).map(Kind::$variant),)* }
            }

            fn own_keys(self, keys: &mut Vec<Key>) {
                match self { $(Self::$variant => <$keys>::keys(keys),)* }
            }
        }
    };
}

layer_types! {
    /// SVG whose parts move by name. It takes all the room that is left.
    Drawing(Drawing) = "drawing" | "svg",
    /// Shaped, wrapped text.
    Text(Text) = "text",
    /// A picture: JPEG, PNG, WebP, GIF, BMP, TIFF or SVG.
    Image(Image) = "image",
    /// A clip, with its sound. It holds its last frame if it ends early.
    Video(Video) = "video",
    /// An emoji or a line icon.
    Icon(Icon) = "icon",
    /// Items that enter one by one.
    List(List) = "list",
    /// Bars, a line or a pie that draw themselves.
    Chart(Chart) = "chart",
    /// A number that counts up.
    Counter(Counter) = "counter",
    /// A bar that fills.
    Progress(Progress) = "progress",
    /// Highlighted code in a window.
    Code(CodeBlock) = "code",
    /// Joins two things or points, draws itself and follows them. It never flows.
    Arrow(Arrow) = "arrow",
    /// Children side by side; a column where they do not fit.
    Row(Container) = "row",
    /// Children one above another.
    Column(Container) = "column",
    /// Children in equal cells.
    Grid(Grid) = "grid",
    /// A column on the theme's panel.
    Card(Container) = "card",
    /// Children that move and fade as one. When they are all placed, it is as large as its parent.
    Group(Container) = "group",
    /// A rectangle.
    Rect(Shape) = "rect" | "rectangle",
    /// An ellipse.
    Ellipse(Shape) = "ellipse" | "circle",
    /// Straight strokes through points.
    Line(Line) = "line",
    /// SVG path data.
    Path(PathShape) = "path",
    /// A Lottie animation.
    Lottie(Lottie) = "lottie",
    /// Your own WGSL, drawn over the box or applied to `layers`.
    Shader(Shader) = "shader",
}

impl Kind {
    pub fn children(&self) -> &[Layer] {
        match self {
            Self::Row(it) | Self::Column(it) | Self::Card(it) | Self::Group(it) => &it.layers,
            Self::Grid(grid) => &grid.container.layers,
            Self::Shader(shader) => &shader.layers,
            _ => &[],
        }
    }
}

impl Layer {
    /// The layer of this type that a bare file name, written at `place`, stands for.
    pub fn of_file(src: &str, kind: LayerType, place: &Place) -> Option<Self> {
        Self::implied(&json!({ "type": kind.name(), "src": src }), place)
    }

    /// An empty group, which holds the room for something that is written at `place`.
    pub fn empty(place: &Place) -> Option<Self> {
        Self::implied(&json!({ "type": "group" }), place)
    }

    fn implied(keys: &Json, place: &Place) -> Option<Self> {
        let mut reader = Reader::new(place.source.clone(), Vars::default());
        reader.within(&place.path, |reader| reader.read(&Node::data(keys, &place.span)))
    }
}

impl Decode for Layer {
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        let mut object = Object::open(node, reader)?;
        if node.get("type").is_none() {
            let error = object.place.error(Code::MissingKey, "this layer has no `type`");
            return reader.report(error.suggest("", LayerType::names()));
        }
        let layer_type: LayerType = object.field("type", None, reader)?;
        let (common, kind) = (Common::take(&mut object, reader), layer_type.take(&mut object, reader));
        let keys = |keys: &mut Vec<Key>| {
            layer_type.own_keys(keys);
            Common::keys(keys);
        };
        object.close(kind.is_some(), keys, reader);
        Some(Self { common: common?, kind: kind? })
    }

    fn schema(definitions: &mut Definitions) -> Json {
        definitions.define("Layer", |definitions| {
            let common = definitions.define("Common", |definitions| definitions.object(Common::DOC, Common::keys));
            let variant = |kind: &LayerType| {
                definitions.define(&format!("{kind:?}Layer"), |definitions| {
                    let mut schema = definitions.object(kind.doc(), |keys| kind.own_keys(keys));
                    schema["properties"]["type"] = json!({ "const": kind.name() });
                    schema["allOf"] = json!([common]);
                    schema["unevaluatedProperties"] = false.into();
                    schema
                })
            };
            let variants: Vec<_> = LayerType::ALL.iter().map(variant).collect();
            json!({ "description": "One thing on the screen.", "required": ["type"], "oneOf": variants })
        })
    }
}
