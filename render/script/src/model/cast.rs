//! Characters: who they are, how they look, and what a beat can have them do.

use serde_json::{Value as Json, json};

use crate::{
    Accessory, Clothes, Color, Hair, HairColor, Id, Keyword, Length, Look, Several, SkinTone, Voice,
    decode::{Decode, Reader},
    schema::Definitions,
    tree::Node,
};

record! {
    /// Someone who speaks beats. They are drawn once the script gives them a look or a direction, or puts them on a
    /// set or a `stage`; until then they are only a voice. A string is their `look`.
    pub struct Speaker short |_| "look"; {
        /// Shown in subtitle files. Default: the id.
        name: Option<String>,
        /// Default: one that suits their look and differs from the other speakers'.
        voice: Option<Voice>,
        /// The colour of their captions and clothes. Default: their clothes', or the next in the theme's palette.
        color: Option<Color>,
        /// A built-in look, an emoji or an `art` name. Default `auto`. What the keys below leave open is chosen from
        /// the id, the same in every script.
        look: Option<Appearance>,
        /// The colour of their skin, fur or metal.
        skin: Option<Tint<SkinTone>>,
        /// A hairstyle.
        hair: Option<Hair>,
        /// The colour of their hair and beard, or of an animal's markings.
        hair_color: Option<Tint<HairColor>>,
        /// An outfit.
        clothes: Option<Clothes>,
        /// Default: `color`.
        clothes_color: Option<Color>,
        /// One or a list. `[]` takes off those of the look.
        accessories: Option<Several<Accessory>>,
        /// Your own character: a picture or an SVG, drawn instead of a look.
        src: Option<String>,
        /// Where the mouth is on `src`.
        mouth: Option<MouthPlace>,
        /// A folder of mouth pictures: `rest` and `ah`, and any of `mbp`, `eh`, `ee`, `oh`, `oo`, `fv`, `th`, `ss` and
        /// `sh`. They are drawn at `mouth`, or else over all of `src`; with no `src`, each is the whole character.
        mouths: Option<String>,
    }
}

/// What a character is drawn as.
#[derive(Debug, Clone)]
pub enum Appearance {
    Stock(Look),
    /// An emoji or the script's own art, which is given a face.
    Thing(Id),
}

impl Decode for Appearance {
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        let text = String::decode(node, reader)?;
        let is_emoji = text.starts_with(':') || !text.chars().any(|letter| letter.is_ascii_alphabetic());
        if is_emoji || reader.art.contains(&text) {
            Id::decode(node, reader).map(Self::Thing)
        } else {
            Look::decode(node, reader).map(Self::Stock)
        }
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [Look::schema(definitions), Id::schema(definitions)] })
    }
}

impl Speaker {
    pub fn stock_look(&self) -> Option<Look> {
        if let Some(Appearance::Stock(look)) = self.look { Some(look) } else { None }
    }

    /// The keys that are given of those that dress a built-in look.
    pub fn dressing(&self) -> impl Iterator<Item = &'static str> {
        let keys = [
            ("skin", self.skin.is_some()),
            ("hair", self.hair.is_some()),
            ("hairColor", self.hair_color.is_some()),
            ("clothes", self.clothes.is_some()),
            ("clothesColor", self.clothes_color.is_some()),
            ("accessories", self.accessories.is_some()),
        ];
        keys.into_iter().filter_map(|(key, is_given)| is_given.then_some(key))
    }

    /// Whether any key is about the script's own pictures.
    pub fn is_pictured(&self) -> bool {
        let is_thing = matches!(self.look, Some(Appearance::Thing(_)));
        is_thing || self.src.is_some() || self.mouth.is_some() || self.mouths.is_some()
    }
}

record! {
    /// A mouth's place on a picture, in the picture's own pixels, "50%" or a share from 0 to 1.
    pub struct MouthPlace {
        /// Its centre.
        x: Length,
        /// Its centre.
        y: Length,
        /// Default "18%", or the width of the pictures in `mouths`.
        width: Option<Length>,
    }
}

/// One of a list of natural colours, or any colour.
#[derive(Debug, Clone, Copy)]
pub enum Tint<K> {
    Named(K),
    Own(Color),
}

impl<K: Keyword + Decode> Decode for Tint<K> {
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        let text = String::decode(node, reader)?;
        match text.trim().parse() {
            Ok(colour) if K::parse(&text).is_none() => Some(Self::Own(colour)),
            _ => K::decode(node, reader).map(Self::Named),
        }
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [K::schema(definitions), Color::schema(definitions)] })
    }
}
