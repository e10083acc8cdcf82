//! The cast's face without a head, for things that are given one.

use std::sync::{Arc, Mutex, PoisonError};

use kurbo::{Affine, Point, Rect, Vec2};
use peniko::Color;
use twe_display::{Node, luminance};
use twe_motion::{Dice, Ease, Track};
use twe_script::CharacterMood;

use super::{Features, eyes, mouth};
use crate::{
    Library, Stance,
    acting::idle,
    palette::Palette,
    pen::{Pen, Turn},
    pose::{Mouth, Pose},
};

const FEATURES: Features = Features {
    eye: [50.0, -18.0, 36.0, 41.0],
    iris: 26.0,
    pupil: None,
    brow: 12.0,
    mouth: [58.0, 38.0],
    cleft: 0.0,
    screen: false,
    lashes: false,
};
/// Of the features, from cheek to cheek.
const WIDTH: f64 = 210.0;
const PATCH: Rect = Rect::new(-116.0, -116.0, 116.0, 116.0);
/// Seconds that a change of mood takes.
const CHANGE: f64 = 0.35;
/// On skin darker than this, brows and lips are light.
const DARK: f32 = 0.06;
/// Expressions that a face and its copies keep drawn. Between a blink and a glance it has only one.
const REMEMBERED: usize = 32;

/// All that a face's picture depends on.
#[derive(Clone, Copy, PartialEq)]
struct Expression {
    pose: Pose,
    skin: Color,
    size: f64,
}

#[derive(Clone)]
pub struct LooseFace {
    library: &'static Library,
    /// A square, in its thing's coordinates.
    area: Rect,
    skin: Color,
    has_patch: bool,
    dice: Dice,
    mood: Track<Pose>,
    /// It grows from nothing where it is given to a thing that is there already.
    size: Track<f64>,
    /// The latest last.
    drawn: Arc<Mutex<Vec<(Expression, Node)>>>,
}

impl LooseFace {
    pub fn new(library: &'static Library, area: Rect, skin: Color, mood: CharacterMood, dice: Dice) -> Self {
        let mood = Track::new(Self::pose(library, mood));
        Self { library, area, skin, has_patch: false, dice, mood, size: Track::new(1.0), drawn: Arc::default() }
    }

    fn pose(library: &Library, mood: CharacterMood) -> Pose {
        let file = library.mood(mood);
        Pose { gape: file.gape, ..file.pose }
    }

    pub fn change(&mut self, time: f64, mood: CharacterMood) {
        self.mood.add(time, CHANGE, Self::pose(self.library, mood), Ease::Lively);
    }

    pub fn appearing(mut self, time: f64) -> Self {
        self.size = Track::new(0.0);
        self.size.add(time, CHANGE, 1.0, Ease::Smooth);
        self
    }

    /// The same face, on a patch of its skin.
    pub fn on_patch(self) -> Self {
        Self { has_patch: true, ..self }
    }

    /// The same face, blinking at other times.
    pub fn with_dice(self, dice: Dice) -> Self {
        Self { dice, ..self }
    }

    /// `tint` is a colour that its thing is taking on, and how far it has.
    pub fn draw(&self, time: f64, tint: Option<(Color, f64)>) -> Node {
        let skin = tint.map_or(self.skin, |(colour, share)| self.skin.lerp_rect(colour, share as f32));
        let Pose { shut, look_x, look_y, .. } = idle(self.dice, time);
        let pose = self.mood.at(time).plus(Pose { shut, look_x, look_y, ..Pose::default() }, 1.0);
        let wanted = Expression { pose, skin, size: self.size.at(time) };
        let mut drawn = self.drawn.lock().unwrap_or_else(PoisonError::into_inner);
        let node = match drawn.iter().rposition(|(expression, _)| *expression == wanted) {
            Some(index) => drawn.remove(index).1,
            None => self.posed(&pose, &Mouth::gaping(&pose, pose.gape), skin, wanted.size),
        };
        if drawn.len() >= REMEMBERED {
            drawn.remove(0);
        }
        drawn.push((wanted, node.clone()));
        node
    }

    /// The face of a character who acts and speaks.
    pub(crate) fn acting(&self, stance: &Stance) -> Node {
        self.posed(&stance.pose, &stance.mouth, self.skin, 1.0)
    }

    /// The centre of its mouth, and the width that a mouth on a picture would be given.
    pub fn mouth(&self) -> (Point, f64) {
        let scale = self.area.width() / WIDTH;
        (self.area.center() + Vec2::new(0.0, FEATURES.mouth[0] * scale), 2.0 * FEATURES.mouth[1] * scale)
    }

    fn posed(&self, pose: &Pose, lips: &Mouth, skin: Color, size: f64) -> Node {
        let is_dark = luminance(skin) < DARK;
        let hair = if is_dark { Color::from_rgb8(0xf4, 0xf1, 0xff) } else { Color::from_rgb8(0x3a, 0x26, 0x3c) };
        let palette = Palette {
            skin,
            hair,
            eyes: Color::from_rgb8(0x4a, 0x38, 0x68),
            lips: is_dark.then_some(hair),
            ..Palette::PLAIN
        };
        let mut pen = Pen::new(&palette);
        pen.art.transform =
            Affine::scale(self.area.width() / WIDTH * size).then_translate(self.area.center().to_vec2());
        if self.has_patch {
            pen.art.fill(&PATCH.to_rounded_rect(PATCH.width() * 0.2), skin);
        }
        eyes::cheeks(&mut pen, &FEATURES, pose, &Turn::NONE);
        eyes::eyes(&mut pen, &FEATURES, pose, &Turn::NONE);
        eyes::brows(&mut pen, &FEATURES, pose, &Turn::NONE);
        mouth::draw(&mut pen, &FEATURES, pose, lips, &Turn::NONE);
        pen.finish()
    }
}
