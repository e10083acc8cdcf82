//! Settles how a built-in character looks: what the script chose, and the rest from their id.

use std::collections::HashMap;

use kurbo::Point;
use peniko::Color;
use serde::Deserialize;
use twe_display::contrast;
use twe_motion::Dice;
use twe_script::{Accessory, Clothes, Hair, HairColor, Keyword, Look, SkinTone};

use crate::{
    AssetError, Figure, Library,
    drawing::{Layer, Shape},
    figure::{Build, Features},
    palette::{Palette, Swatch, tone},
    pen::mapped,
};

/// A voice's name, pitch and speed.
#[derive(Debug, Clone, Deserialize)]
pub struct StockVoice(pub String, pub f64, pub f64);

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LookFile {
    parts: Vec<String>,
    /// Drawn where no outfit is worn.
    body: Option<String>,
    build: Build,
    face: Features,
    kinds: Vec<Kind>,
}

/// What one kind of a look, such as a grandmother, picks its defaults from.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Kind {
    /// The words of an id that call for it.
    names: String,
    lashes: bool,
    skins: Vec<String>,
    hair_colors: Vec<String>,
    eyes: Vec<String>,
    hair: Vec<String>,
    clothes: Vec<String>,
    accessories: Vec<Vec<String>>,
    voices: Vec<StockVoice>,
}

#[derive(Debug, Deserialize)]
pub struct Colours {
    skin: HashMap<String, Swatch>,
    hair: HashMap<String, Swatch>,
    outfits: Vec<Outfit>,
}

#[derive(Debug, Deserialize)]
struct Outfit {
    top: Swatch,
    bottom: Swatch,
    accent: Swatch,
    shoes: Swatch,
}

/// What a script says of a character's looks. A colour of its own comes before a named one.
#[derive(Debug, Clone, Default)]
pub struct Choices {
    pub look: Option<Look>,
    pub skin: (Option<Color>, Option<SkinTone>),
    pub hair: Option<Hair>,
    pub hair_colour: (Option<Color>, Option<HairColor>),
    pub clothes: Option<Clothes>,
    pub clothes_colour: Option<Color>,
    pub accessories: Option<Vec<Accessory>>,
    /// The voice that the script picked, which hints at a look.
    pub voice: Option<String>,
    /// Colours that others wear, which a default avoids.
    pub worn: Vec<Color>,
}

impl Library {
    /// The look and kind that fit best: by the script's `look`, then its hair, the id's words, its voice, and chance.
    fn kind(&self, id: &str, choices: &Choices, dice: Dice) -> Option<(&LookFile, &Kind)> {
        let wanted = choices.look.filter(|look| *look != Look::Auto).map(Look::name);
        let looks = self.looks.iter().filter(|(name, _)| wanted.is_none_or(|wanted| wanted == *name));
        let kinds = looks.flat_map(|(name, look)| look.kinds.iter().map(move |kind| (name.as_str(), look, kind)));
        let fit = |(name, look, kind): &(&str, &LookFile, &Kind)| {
            let is_named =
                id.split(|c: char| !c.is_alphabetic()).any(|word| kind.names.split(' ').any(|it| it == word));
            let has_hair = choices.hair.is_some_and(|hair| kind.hair.iter().any(|it| it == hair.name()));
            let has_voice = choices.voice.as_ref().is_some_and(|voice| {
                kind.voices.first().is_some_and(|own| own.0 == "john") == voice.to_lowercase().contains("john")
            });
            let is_adult = ["woman", "man"].contains(name);
            let by_chance = (*name == "woman") == (id.ends_with('a') || dice.roll("look") < 0.5);
            (is_named, is_adult, has_hair, has_voice, by_chance, std::ptr::eq(*kind, &look.kinds[0]))
        };
        kinds.max_by_key(fit).map(|(_, look, kind)| (look, kind))
    }

    /// A built-in character, and the voices that suit them from best to worst.
    pub fn dress(&'static self, id: &str, choices: &Choices) -> Result<(Figure, &'static [StockVoice]), AssetError> {
        let id = id.to_lowercase();
        let (dice, broken) = (Dice::new(&id), |cause: &str| AssetError::new("looks.json", cause));
        let (look, kind) = self.kind(&id, choices, dice).ok_or_else(|| broken("it lacks a look"))?;
        let pick = |question, options: &'static [String]| dice.pick(question, options).map(String::as_str);
        let colour = |name: Option<&str>, named: &HashMap<String, Swatch>| {
            let swatch = name.map(|name| named.get(name).copied().map_or_else(|| name.parse(), Ok)).transpose();
            swatch.map(|swatch| swatch.map(|it| Palette::PLAIN.get(it))).map_err(|cause| broken(&cause))
        };
        let Colours { skin: skins, hair: hairs, outfits } = &self.colours;
        let skin = colour(choices.skin.1.map(SkinTone::name).or(pick("skin", &kind.skins)), skins)?;
        let skin = choices.skin.0.or(skin).ok_or_else(|| broken("a look has no skin"))?.with_alpha(1.0);
        // A default that is lost against the skin gives way to the first of its list.
        let against_skin = |question, options: &'static [String], least: f32| {
            let picked = colour(pick(question, options), hairs)?.filter(|it| contrast(*it, skin) >= least);
            Ok::<_, AssetError>(picked.or(colour(options.first().map(String::as_str), hairs)?))
        };
        let hair = colour(choices.hair_colour.1.map(HairColor::name), hairs)?.or(against_skin(
            "tint",
            &kind.hair_colors,
            1.9,
        )?);
        let first = (dice.roll("outfit") * outfits.len() as f64) as usize;
        let mut in_turn = outfits.iter().cycle().skip(first).take(outfits.len());
        let outfit = in_turn.find(|it| !choices.worn.contains(&Palette::PLAIN.get(it.top))).or(outfits.get(first));
        let outfit = outfit.ok_or_else(|| broken("there are no outfits"))?;
        let [top, bottom, accent, shoes] =
            [outfit.top, outfit.bottom, outfit.accent, outfit.shoes].map(|it| Palette::PLAIN.get(it));
        let own = choices.clothes_colour.map(|colour| colour.with_alpha(1.0));
        // A suit is all in the trousers' colour, and `top` is its tie.
        let (top, bottom) = match (own, choices.clothes) {
            (Some(own), Some(Clothes::Suit)) => (accent, own),
            _ => (own.unwrap_or(top), bottom),
        };
        let palette = Palette {
            skin,
            hair: choices.hair_colour.0.or(hair).unwrap_or(tone(skin, -2.6)).with_alpha(1.0),
            eyes: against_skin("eyes", &kind.eyes, if kind.hair.is_empty() { 1.0 } else { 1.9 })?.unwrap_or(skin),
            top,
            bottom,
            accent,
            shoes,
            lips: None,
        };

        let clothes = choices.clothes.map(Clothes::name).or(pick("clothes", &kind.clothes)).or(look.body.as_deref());
        let clothes = self.part(clothes.ok_or_else(|| broken("a look has no clothes"))?)?;
        let accessories: Vec<_> = match &choices.accessories {
            Some(chosen) => chosen.iter().map(|it| it.name()).collect(),
            None => dice.pick("accessories", &kind.accessories).into_iter().flatten().map(String::as_str).collect(),
        };
        let accessories = accessories.into_iter().map(|name| self.part(name)).collect::<Result<Vec<_>, _>>()?;
        let hair = self.part(choices.hair.map(Hair::name).or(pick("hair", &kind.hair)).unwrap_or("none"))?;
        let brim = accessories.iter().filter_map(|part| part.covers).fold(f64::MIN, f64::max);

        let mut shapes = Vec::new();
        for name in &look.parts {
            shapes.extend_from_slice(&self.part(name)?.shapes);
        }
        shapes.extend(hair.shapes.iter().map(|shape| flattened(shape, brim)));
        shapes.extend([clothes].iter().chain(&accessories).flat_map(|part| &part.shapes).cloned());
        let features = Features { lashes: kind.lashes, ..look.face };
        let (sleeves, legs) = (clothes.sleeves, clothes.legs);
        Ok((Figure { library: self, build: look.build, features, palette, shapes, sleeves, legs }, &kind.voices))
    }
}

/// Hair, pressed down under a hat's brim and sloping away beside it.
fn flattened(shape: &Shape, brim: f64) -> Shape {
    let press = |it: Point| {
        if shape.layer == Layer::Skull {
            it
        } else {
            Point::new(it.x, it.y.max(brim + (it.x.abs() - 122.0).max(0.0) * 0.9))
        }
    };
    Shape { path: mapped(&shape.path, press), ..shape.clone() }
}
