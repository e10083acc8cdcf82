//! Scenes, and what belongs to one as a whole.

use serde_json::{Value as Json, json};

use crate::{
    Angle, Beats, Easing, Factor, Focus, Layer, Length, Paint, Place, Seconds, Time, Transition,
    decode::{Condition, Decode, Reader},
    same_name,
    schema::Definitions,
    tree::{Node, Value},
};

record! {
    /// One scene.
    pub struct Scene {
        /// A name for messages, chapters and `--scene`.
        id: Option<String>,
        /// Seconds. Default: the longer of its speech plus a short tail and its clips; with neither, reading time.
        duration: Option<Seconds>,
        /// A colour or gradient, an image or clip (cover-fitted), or one layer. Default: the theme's backdrop.
        background: Option<Background>,
        /// Into this scene, over its first moments. Default `cut`.
        transition: Option<Transition>,
        /// A string for the narrator, or a list of strings and beats.
        say: Option<Beats>,
        /// Later layers lie on top.
        layers: Vec<Layer>,
        /// Keyframes that move the view over the layers; "auto" pushes in slowly. Default "wide", which stays still.
        camera: Option<Camera>,
        /// `"{{name}}"` or `"!{{name}}"`: leaves the scene out where the value is empty or false.
        r#if: Option<Condition>,
    }
}

/// What lies behind a scene's layers.
#[derive(Debug, Clone)]
pub enum Background {
    Paint(Paint),
    File(String, Place),
    Layer(Box<Layer>),
}

impl Decode for Background {
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        if let Value::Object(_) = node.value {
            return Layer::decode(node, reader).map(|layer| Self::Layer(Box::new(layer)));
        }
        let text = String::decode(node, reader)?;
        if super::is_file(node) && !text.ends_with(')') && text.parse::<Paint>().is_err() {
            return Some(Self::File(text, reader.place(&node.span)));
        }
        Paint::decode(node, reader).map(Self::Paint)
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [{ "type": "string" }, Layer::schema(definitions)] })
    }
}

record! {
    /// Where the camera looks at one time.
    pub struct Shot {
        /// When the camera arrives. Default: evenly between its neighbours.
        time: Option<Time>,
        /// The id of a layer to fill the view with.
        on: Option<String>,
        /// The point of the canvas at the view's centre. Default "50%".
        x: Option<Length>,
        /// Default "50%".
        y: Option<Length>,
        /// Default 1, or what fits the layer that `on` names.
        zoom: Option<Factor<0, 50>>,
        /// Degrees. Default 0.
        rotate: Option<Angle>,
        /// `{x, y, zoom}` as one value, as in other keyframes.
        value: Option<Focus>,
        /// Leads into this shot. Default ease-in-out-cubic.
        easing: Option<Easing>,
    }
}

#[derive(Debug, Clone)]
pub enum Camera {
    Wide,
    Auto,
    Shots(Vec<Shot>),
}

impl Decode for Camera {
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        match node.as_str() {
            Some(name) if same_name(name, "wide") => Some(Self::Wide),
            Some(name) if same_name(name, "auto") => Some(Self::Auto),
            Some(name) => reader.bad_value(node, format!("unknown camera `{name}`: use auto, wide or keyframes")),
            None => Vec::decode(node, reader).map(Self::Shots),
        }
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [{ "enum": ["auto", "wide"] }, Vec::<Shot>::schema(definitions)] })
    }
}
