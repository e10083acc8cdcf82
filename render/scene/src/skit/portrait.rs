//! A member of the cast as a still picture, for `<use href='#mia:happy:wave'>`.

use std::sync::Arc;

use kurbo::{Affine, Rect};
use twe_cast::Character;
use twe_display::Node;
use twe_script::{CharacterMood, Gesture, Keyword};
use twe_vector::GRID;

/// The drawn members of the cast, by id.
#[derive(Default)]
pub struct Portraits(pub Vec<(String, Arc<Character>)>);

impl Portraits {
    /// `name` is an id, then any of a mood, a gesture and `left`, with colons between. They stand in the middle of a
    /// square of side [`GRID`], and are as tall as that whatever their arms do.
    pub fn draw(&self, name: &str) -> Option<Node> {
        let mut words = name.split(':');
        let id = words.next()?;
        let (_, character) = self.0.iter().find(|(known, _)| known == id)?;
        let mut mood = CharacterMood::Neutral;
        let mut gesture = None;
        let mut facing = Affine::IDENTITY;
        for word in words {
            match CharacterMood::parse(word) {
                Some(named) => mood = named,
                None if word == "left" => facing = Affine::FLIP_X,
                None => gesture = Some(Gesture::parse(word)?),
            }
        }
        let at_rest = character.draw(&character.portrait(CharacterMood::Neutral, None, None));
        let height = -at_rest.bounds(Affine::IDENTITY)?.y0;
        let square = Rect::new(-height / 2.0, -height, height / 2.0, 0.0);
        let posed = character.draw(&character.portrait(mood, gesture, None));
        Some(posed.transformed(twe_vector::fit(square, Rect::new(0.0, 0.0, GRID, GRID)) * facing))
    }
}
