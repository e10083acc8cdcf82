//! The script's cast: who is drawn, and as what.

use std::sync::Arc;

use peniko::Color;
use twe_cast::{Character, Choices, Library, StockVoice};
use twe_script::{Background, Code, Place, Script, Speaker, Tint, same_name};

use crate::{load::builder::Builder, look::theme::Theme};

pub struct Member<'a> {
    pub id: &'a str,
    pub keys: &'a Speaker,
    /// Whether the script asks for more than a voice.
    pub is_drawn: bool,
    /// `None` for a voice, and after an error.
    pub character: Option<Arc<Character>>,
    /// Of their captions.
    pub colour: Color,
    /// Those that suit their look, the best first.
    pub voices: &'static [StockVoice],
}

pub struct Troupe<'a>(pub Vec<Member<'a>>);

/// A character's own beats in a scene.
pub fn beats_of<'a>(scene: &'a twe_script::Scene, id: &str) -> impl Iterator<Item = &'a twe_script::Beat> {
    scene.say.iter().flat_map(|say| &say.0).filter(|it| it.who.as_ref().is_some_and(|who| same_name(who, id)))
}

/// Whether anything in the script asks to see someone.
fn is_drawn(id: &str, keys: &Speaker, script: &Script) -> bool {
    let shows = |scene: &twe_script::Scene| {
        let is_on_set = matches!(scene.background, Some(Background::Set(_)));
        scene.stage.iter().flat_map(|stage| &stage.0).any(|it| same_name(&it.name, id))
            || beats_of(scene, id).any(|beat| is_on_set || beat.direction().is_some())
    };
    keys.look.is_some() || keys.dressing().next().is_some() || keys.is_pictured() || script.scenes.0.iter().any(shows)
}

fn tint<K: Copy>(tint: Option<Tint<K>>, theme: &Theme) -> (Option<Color>, Option<K>) {
    match tint {
        Some(Tint::Own(colour)) => (Some(theme.colour(colour)), None),
        Some(Tint::Named(name)) => (None, Some(name)),
        None => (None, None),
    }
}

fn choices(keys: &Speaker, worn: &[Color], theme: &Theme) -> Choices {
    Choices {
        look: keys.stock_look(),
        skin: tint(keys.skin, theme),
        hair: keys.hair,
        hair_colour: tint(keys.hair_color, theme),
        clothes: keys.clothes,
        clothes_colour: keys.clothes_color.or(keys.color).map(|colour| theme.colour(colour)),
        accessories: keys.accessories.as_ref().map(|it| it.0.clone()),
        voice: keys.voice.as_ref().and_then(|voice| voice.name.clone()),
        worn: worn.into(),
    }
}

impl<'a> Troupe<'a> {
    pub fn new(script: &'a Script, theme: &Theme, builder: &mut Builder<'_>) -> Self {
        let mut worn = Vec::new();
        let member = |(index, (id, keys)): (usize, &'a (String, Speaker))| {
            let (is_drawn, mut colour) = (is_drawn(id, keys, script), theme.series(index));
            let (mut character, mut voices) = (None, &[][..]);
            let library = is_drawn.then(Library::get).and_then(|it| builder.check(it, Code::BadFile, &keys.at));
            if let Some(library) = library
                && let Some((figure, suited)) =
                    builder.check(library.dress(id, &choices(keys, &worn, theme)), Code::BadFile, &keys.at)
            {
                voices = suited;
                if keys.is_pictured() {
                    character = super::puppet::load(keys, library, builder).map(Character::Puppet);
                } else {
                    colour = figure.colour();
                    worn.push(colour);
                    character = Some(Character::Figure(Box::new(figure)));
                }
            }
            let colour = keys.color.map_or(colour, |colour| theme.colour(colour));
            Member { id, keys, is_drawn, character: character.map(Arc::new), colour, voices }
        };
        Self(script.cast.iter().flat_map(|cast| &cast.0).enumerate().map(member).collect())
    }

    pub fn portraits(&self) -> super::Portraits {
        super::Portraits(self.0.iter().filter_map(|it| Some((it.id.to_owned(), it.character.clone()?))).collect())
    }

    /// The index of the member whom `id` names, or else an error at `place`.
    pub fn find(&self, id: &str, place: &Place, builder: &mut Builder<'_>) -> Option<usize> {
        self.0.iter().position(|it| same_name(it.id, id)).or_else(|| {
            let error = place.error(Code::UnknownName, format!("`{id}` is not in `cast`")).hint("add them to `cast`");
            builder.report(error.suggest(id, self.0.iter().map(|it| it.id)))
        })
    }
}
