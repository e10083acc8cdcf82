//! Scenes, and what belongs to one as a whole.

use serde_json::{Value as Json, json};

use crate::{
    Angle, Backdrop, Beats, Code, Easing, Event, Factor, Focus, Id, Keyword, Layer, Length, Paint, Place, Role,
    Seconds, Set, Several, Time, Transition,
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
        /// A scenic backdrop, a colour or gradient, a set, a name in `art`, an image or clip (cover-fitted), or one layer,
        /// such as a drawing. Default: the script's `backdrop`.
        background: Option<Background>,
        /// Into this scene, over its first moments. Default `morph` if it shares an id with the scene before or keeps
        /// something, and else `cut`.
        transition: Option<Transition>,
        /// A string for the narrator, or a list of strings and beats.
        say: Option<Beats>,
        /// Later layers lie on top.
        layers: Vec<Layer>,
        /// What happens to the things in it.
        r#do: Vec<Event>,
        /// Ids from the scene before, whose things carry on as they ended. A drawing's parts go into this scene's
        /// drawing if it has one; otherwise they flow beside the layers that do.
        keep: Option<Several<Id>>,
        /// Who stands there at the start, left to right. Default: whoever has a beat and does not `enter`.
        stage: Option<Several<Id>>,
        /// Keyframes that move the view; "auto" follows the characters, or else pushes in slowly; "wide" stays still.
        /// Default "auto" with characters, no `do` and no layers but placed text, and else "wide".
        camera: Option<Camera>,
        /// `"{{name}}"` or `"!{{name}}"`: leaves the scene out where the value is empty or false.
        r#if: Option<Condition>,
    }
}

/// What lies behind a scene's layers.
#[derive(Debug, Clone)]
pub enum Background {
    Paint(Paint),
    Set(Set),
    Backdrop(Backdrop),
    /// A name in the script's `art`.
    Art(Id),
    File(String, Place),
    Layer(Box<Layer>),
}

impl Decode for Background {
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        if let Value::Object(_) = node.value {
            return Layer::decode(node, reader).map(|layer| Self::Layer(Box::new(layer)));
        }
        let text = String::decode(node, reader)?;
        if reader.art.contains(&text) {
            return Id::decode(node, reader).map(Self::Art);
        }
        if let Some(backdrop) = Backdrop::parse(&text) {
            return Some(Self::Backdrop(backdrop));
        }
        if super::is_file(node) && !text.ends_with(')') && text.parse::<Paint>().is_err() {
            return Some(Self::File(text, reader.place(&node.span)));
        }
        let is_misspelt_set = text.parse::<Paint>().is_err()
            && crate::nearest(&text, Set::names().chain(["black", "orange", "purple", "surface"]))
                .is_some_and(|near| Set::parse(near).is_some());
        if Set::parse(&text).is_some() || is_misspelt_set {
            return Set::decode(node, reader).map(Self::Set);
        }
        match text.parse::<Paint>() {
            Err(_) if text.chars().all(|c| c.is_alphabetic() || " -_".contains(c)) => {
                let error = reader.place(&node.span).error(Code::UnknownName, format!("unknown background `{text}`"));
                let mut names: Vec<&str> = Backdrop::names().chain(Role::names()).collect();
                names.extend(reader.art.iter().map(String::as_str));
                let hint = match crate::nearest(&text, names.into_iter().chain(["black", "white", "orange", "purple"]))
                {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => format!(
                        "use a backdrop ({}), a set ({}), a colour or a picture; or draw it as {{\"type\": \"drawing\", \"svg\": ...}}",
                        Backdrop::names().collect::<Vec<_>>().join(", "),
                        Set::names().collect::<Vec<_>>().join(", "),
                    ),
                };
                reader.report(error.hint(hint))
            }
            _ => Paint::decode(node, reader).map(Self::Paint),
        }
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [Backdrop::schema(definitions), Set::schema(definitions), { "type": "string" }, Layer::schema(definitions)] })
    }
}

record! {
    /// Where the camera looks at one time.
    pub struct Shot {
        /// When the camera arrives. Default: evenly between its neighbours.
        time: Option<Time>,
        /// The id of a thing to fill the view with. The camera holds there until it leaves for the next shot.
        on: Option<Id>,
        /// The id of a thing to keep in view as it moves.
        follow: Option<Id>,
        /// Seconds that the move into this shot takes. Default 1.1 to or from a thing, and else all the time since the
        /// shot before.
        duration: Option<Seconds>,
        /// The point of the canvas at the view's centre. Default "50%".
        x: Option<Length>,
        /// Default "50%".
        y: Option<Length>,
        /// Default 1, or what fits the thing that `on` or `follow` names.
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
