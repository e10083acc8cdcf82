//! Anyone who can stand on the stage.

use kurbo::{Affine, Ellipse, Point, Rect};
use peniko::Color;
use twe_display::Node;

use crate::{
    Figure, Library, Puppet, Stance,
    drawing::Layer,
    library::ArmKey,
    palette::Palette,
    pen::{Pen, Turn},
    pose::{Arm, Pose},
};

pub enum Character {
    Figure(Box<Figure>),
    Puppet(Puppet),
}

#[derive(Debug, Clone, Copy)]
pub struct Face {
    /// From the brows to the chin.
    pub area: Rect,
    /// Around the mouth at its widest.
    pub mouth: Rect,
}

impl Face {
    pub fn transformed(self, transform: Affine) -> Self {
        Self { area: transform.transform_rect_bbox(self.area), mouth: transform.transform_rect_bbox(self.mouth) }
    }
}

impl Character {
    /// With the point between the feet at the origin.
    pub fn draw(&self, stance: &Stance) -> Node {
        match self {
            Self::Figure(figure) => figure.draw(stance),
            Self::Puppet(puppet) => puppet.draw(stance),
        }
    }

    pub fn face(&self, stance: &Stance) -> Face {
        match self {
            Self::Figure(figure) => figure.face(stance),
            Self::Puppet(puppet) => puppet.face(stance),
        }
    }

    /// Around the head at rest, down to the chin.
    pub fn head_box(&self) -> Rect {
        match self {
            Self::Figure(figure) => figure.head_box(),
            Self::Puppet(puppet) => puppet.head_box(),
        }
    }

    pub(crate) fn library(&self) -> &'static Library {
        match self {
            Self::Figure(figure) => figure.library,
            Self::Puppet(puppet) => puppet.library,
        }
    }

    pub(crate) fn arm(&self, key: &ArmKey, pose: &Pose, side: f64) -> Arm {
        match self {
            Self::Figure(figure) => figure.arm(key, pose, side),
            Self::Puppet(puppet) => puppet.library.arm(key),
        }
    }

    /// The length of their legs, and how far each foot stands from the middle.
    pub(crate) fn legs(&self) -> (f64, f64) {
        match self {
            Self::Figure(figure) => (figure.build.legs, figure.foot_apart()),
            Self::Puppet(_) => (240.0, 0.0),
        }
    }
}

/// The shadow on the floor, which shrinks under a jump.
pub fn shadow(pen: &mut Pen<'_>, radius: f64, lift: f64) {
    let radius = radius / (1.0 + lift / 300.0);
    for share in [1.0, 0.74] {
        let pool = Ellipse::new((8.0, -4.0), (radius * share, radius * share * 0.17), 0.0);
        pen.art.fill(&pool, Color::from_rgba8(0x2a, 0x18, 0x38, 30));
    }
}

/// The mark of a mood, such as a drop of sweat.
pub fn mark(library: &Library, stance: &Stance, head: Affine) -> Option<Node> {
    let (mark, size) = stance.mark.filter(|(_, size)| *size > 0.01)?;
    let mut pen = Pen::new(&Palette::PLAIN);
    let at = Point::new(mark.1, mark.2);
    pen.art.transform = head * Affine::scale(size).then_rotate(stance.swing).then_translate(at.to_vec2());
    pen.layer(&library.part(&mark.0).ok()?.shapes, Layer::Mark, &Turn::NONE);
    Some(pen.finish())
}
