//! A script's own character: pictures, moved as one piece like a puppet on a stick.

use kurbo::{Affine, Point, Rect, Size, Vec2};
use twe_display::Node;

use crate::{
    Face, Library, LooseFace, PROP_SIZE, Stance,
    character::{mark, shadow},
    figure::{Features, mouth},
    palette::Palette,
    pen::{Pen, Turn},
    pose::SIDES,
};

/// The most room that a picture takes on the stage.
const ROOM: Size = Size::new(500.0, 740.0);

/// Its top left corner is the origin.
#[derive(Clone)]
pub struct Picture {
    pub node: Node,
    pub size: Size,
}

pub struct Puppet {
    pub library: &'static Library,
    /// Of the whole character, in its pictures' units.
    pub size: Size,
    /// `None` where each mouth is the whole character.
    pub body: Option<Node>,
    /// The mouth's centre and width.
    pub mouth: Option<(Point, f64)>,
    /// By the name of their shape. With none, a mouth is drawn.
    pub mouths: Vec<(&'static str, Picture)>,
    /// Eyes, brows and lips, for a body that has none.
    pub face: Option<Box<LooseFace>>,
}

impl Puppet {
    fn scale(&self) -> f64 {
        (ROOM.width / self.size.width).min(ROOM.height / self.size.height)
    }

    /// From the picture to the stage, at rest.
    fn standing(&self) -> Affine {
        Affine::translate((-self.size.width / 2.0, -self.size.height)).then_scale(self.scale())
    }

    fn posed(&self, stance: &Stance) -> Affine {
        let (pose, [(left, _), (right, _)]) = (&stance.pose, stance.gait.feet);
        let stretch = pose.stretch + 0.012 * (pose.shoulders + stance.mouth.open)
            - 0.022 * (pose.slump + pose.pitch)
            - 0.12 * pose.crouch;
        // It waddles, rocking onto the foot that is down.
        let angle = pose.lean * 0.7 + pose.tilt * 0.35 + pose.turn * 2.0 + (right.y - left.y) * 0.09;
        let hop = (left.y + right.y) * 0.6 - stance.lift;
        let moved = Affine::scale_non_uniform(1.0 - 0.6 * stretch, 1.0 + stretch).then_rotate(angle.to_radians());
        moved.then_translate(Vec2::new(0.0, hop)) * self.standing()
    }

    /// A guess at the face, from the mouth.
    fn face_area(&self) -> Rect {
        let whole = self.size.to_rect();
        let around = |(at, width): (Point, f64)| {
            Rect::new(at.x - width * 1.4, at.y - width * 1.9, at.x + width * 1.4, at.y + width * 0.8).intersect(whole)
        };
        self.mouth.map_or(Rect { y1: whole.y1 * 0.55, ..whole }, around)
    }

    pub(crate) fn head_box(&self) -> Rect {
        self.standing().transform_rect_bbox(Rect { y1: self.face_area().y1, ..self.size.to_rect() })
    }

    pub(crate) fn face(&self, stance: &Stance) -> Face {
        let (posed, area) = (self.posed(stance), self.face_area());
        let mouth = self.mouth.map_or(area, |(at, width)| Rect::from_center_size(at, (width * 1.3, width * 1.2)));
        Face { area: posed.transform_rect_bbox(area), mouth: posed.transform_rect_bbox(mouth) }
    }

    /// The picture of a mouth shape, or of the nearest shape that has one.
    fn picture(&self, name: &str) -> Option<&Picture> {
        let mut likes = std::iter::successors(Some(name), |name| self.library.mouths.get(*name)?.like.as_deref());
        likes.find_map(|name| self.mouths.iter().find(|(own, _)| *own == name)).map(|(_, picture)| picture)
    }

    fn draw_mouth(&self, stance: &Stance) -> Option<Node> {
        if let Some(face) = &self.face {
            return Some(face.acting(stance));
        }
        let Some(Picture { node, size }) = self.picture(stance.mouth_name) else {
            let ((centre, width), mut pen) = (self.mouth?, Pen::new(&Palette::PLAIN));
            pen.art.transform = Affine::scale(width / 80.0).then_translate(centre.to_vec2());
            let features = Features { mouth: [0.0, 40.0], ..Features::default() };
            mouth::draw(&mut pen, &features, &stance.pose, &stance.mouth, &Turn::NONE);
            return Some(pen.finish());
        };
        let (centre, width) = self.mouth.unwrap_or((self.size.to_rect().center(), self.size.width));
        let onto = Affine::translate(-size.to_vec2() / 2.0).then_scale(width / size.width);
        Some(node.clone().transformed(onto.then_translate(centre.to_vec2())))
    }

    pub(crate) fn draw(&self, stance: &Stance) -> Node {
        let (posed, mut floor) = (self.posed(stance), Pen::new(&Palette::PLAIN));
        let Size { width, height } = self.size * self.scale();
        shadow(&mut floor, width * 0.42, stance.lift);
        let pictures = Node::from(self.body.iter().cloned().chain(self.draw_mouth(stance)).collect::<Vec<_>>());
        let on_stage = posed * self.standing().inverse();
        let prop = stance.prop.iter().map(|(prop, arm)| {
            let at = Point::new(SIDES[*arm] * (width / 2.0 - PROP_SIZE * 0.2), -height * 0.38);
            prop.clone().moved((on_stage * at).to_vec2())
        });
        let face = self.standing().transform_rect_bbox(self.face_area());
        let head = Affine::scale((face.width() / 230.0).clamp(0.7, 1.3)).then_translate(face.center().to_vec2());
        let nodes = [floor.finish(), pictures.transformed(posed)].into_iter().chain(prop);
        nodes.chain(mark(self.library, stance, on_stage * head)).collect::<Vec<_>>().into()
    }
}
