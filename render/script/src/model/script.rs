//! The top level.

use serde_json::{Value as Json, json};

use crate::{
    Backdrop, Canvas, Captions, Count, Fps, Layer, Music, Scene, SoundTrack, Speaker, Svg, ThemeChoice, Voice,
    decode::{Decode, Reader},
    schema::Definitions,
    tree::{Node, Value},
};

record! {
    /// A video.
    pub struct Script {
        /// The format's version. Default 1.
        version: Option<Count<1, 1>>,
        /// Goes into the file's metadata.
        title: Option<String>,
        /// "16:9" (1920×1080, the default), "9:16", "1:1", "4:5", or `[width, height]`.
        size: Canvas = Canvas::LANDSCAPE,
        /// Frames a second. Default 30.
        fps: Fps = Fps::DEFAULT,
        /// A theme's name, or a theme with your colours and fonts.
        theme: Option<ThemeChoice>,
        /// Behind every scene that has no `background`. Default: the theme's plain one.
        backdrop: Option<Backdrop>,
        /// SVG by name, drawn once and used anywhere: `<use href='#name'>`, an icon's `name`, `send`, `holds`, a `look`
        /// or a `background`.
        art: Option<Named<Svg>>,
        /// Defaults for `{{name}}`.
        vars: Option<Named<Data>>,
        /// The narrator.
        voice: Option<Voice>,
        /// The characters and other speakers, by the id that a beat's `who` names.
        cast: Option<Named<Speaker>>,
        /// true, false, a style, a subtitle file or an object. On where there is speech.
        captions: Option<Captions>,
        /// A mood, a file or an object. It ducks under speech.
        music: Option<Music>,
        /// Sound tracks, timed from the video's start.
        audio: Vec<SoundTrack>,
        /// Layers above every scene, timed from the video's start.
        overlay: Vec<Layer>,
        /// The scenes, in order.
        scenes: Scenes,
    }
}

/// The scenes: a list that must be given.
#[derive(Debug, Clone)]
pub struct Scenes(pub Vec<Scene>);

impl Decode for Scenes {
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        Vec::decode(node, reader).map(Self)
    }

    fn schema(definitions: &mut Definitions) -> Json {
        Vec::<Scene>::schema(definitions)
    }
}

/// An object whose keys the author chooses.
#[derive(Debug, Clone)]
pub struct Named<T>(pub Vec<(String, T)>);

impl<T: Decode> Decode for Named<T> {
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        let Value::Object(entries) = &node.value else { return reader.expected(node, "an object") };
        let read = entries.iter().filter_map(|entry| {
            Some((entry.key.clone(), reader.within(&entry.key, |reader| reader.read(&entry.value))?))
        });
        Some(Self(read.collect()))
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "type": "object", "additionalProperties": T::schema(definitions) })
    }
}

/// A variable's default: any JSON. [`crate::Document::defaults`] reads it before anything else.
#[derive(Debug, Clone)]
pub struct Data;

impl Decode for Data {
    const TAKES: crate::decode::Takes = crate::decode::Takes::Nothing;

    fn decode(_: &Node, _: &mut Reader) -> Option<Self> {
        Some(Self)
    }

    fn schema(_: &mut Definitions) -> Json {
        json!({})
    }
}
