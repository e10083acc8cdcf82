//! The rig that all built-in characters share.

mod eyes;
pub mod face;
mod limbs;
pub mod mouth;

use kurbo::{Affine, Point, Rect, Shape as _, Vec2};
use peniko::Color;
use serde::Deserialize;
use twe_display::Node;

use crate::{
    Face, Library, PROP_SIZE, Stance,
    character::{mark, shadow},
    drawing::{Cloth, Layer, Shape},
    library::ArmKey,
    palette::{Palette, Swatch, tone},
    pen::{Pen, Turn},
    pose::{Arm, Pose},
};

/// In the space that outfits are drawn in: the base of the neck, and the right shoulder.
const NECK: f64 = -235.0;
const SHOULDER: Point = Point::new(72.0, -192.0);
/// In the head's space: the point that it tilts about, and the box of the features.
const PIVOT: f64 = 136.0;
const FACE: Rect = Rect::new(-115.0, -90.0, 115.0, 135.0);

/// A look's proportions.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Build {
    /// The height of the hips.
    pub legs: f64,
    /// Scales.
    torso: [f64; 2],
    head: f64,
    hand: f64,
    /// Widths.
    arm: f64,
    leg: f64,
    #[serde(default)]
    stoop: f64,
    /// Where they are not the skin's colour.
    limbs: Option<Swatch>,
    hands: Option<Swatch>,
    #[serde(default)]
    ribbed: bool,
}

/// Where a look's features are, in the head's space.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Features {
    /// The right eye's centre and radii.
    pub eye: [f64; 4],
    pub iris: f64,
    /// Its radii, as shares of the iris's.
    pub pupil: Option<[f64; 2]>,
    /// Thickness.
    pub brow: f64,
    /// Its y, and half its width.
    pub mouth: [f64; 2],
    /// The upper lip is parted, as a cat's is.
    pub cleft: f64,
    /// They are lights on a screen.
    pub screen: bool,
    pub lashes: bool,
}

/// A built-in character, dressed.
pub struct Figure {
    pub(crate) library: &'static Library,
    pub(crate) build: Build,
    pub(crate) features: Features,
    pub(crate) palette: Palette,
    pub(crate) shapes: Vec<Shape>,
    pub(crate) sleeves: Cloth,
    pub(crate) legs: Cloth,
}

/// The spaces of a figure's parts.
struct Skeleton {
    /// Stretched and lifted.
    whole: Affine,
    /// Within `whole`: about the hips and leaning, then that in an outfit's units.
    trunk: Affine,
    outfit: Affine,
    head: Affine,
}

impl Figure {
    /// The colour that stands for them.
    pub fn colour(&self) -> Color {
        self.palette.top
    }

    /// `dip` lowers the hips.
    fn skeleton(&self, pose: &Pose, lift: f64, dip: f64) -> Skeleton {
        let Build { legs, torso: [across, down], head, stoop, .. } = self.build;
        let whole = Affine::scale_non_uniform(1.0 - 0.6 * pose.stretch, 1.0 + pose.stretch)
            .then_translate(Vec2::new(0.0, -lift));
        let hips = Vec2::new(pose.lean * 1.2, -legs * (1.0 - 0.25 * pose.crouch) + dip);
        let trunk = Affine::rotate(pose.lean.to_radians()).then_translate(hips);
        let down = down * (1.0 - 0.03 * pose.slump);
        let neck = NECK * down + stoop + pose.slump * 9.0 + pose.shoulders.max(0.0) * 5.0 + pose.pitch * 5.0;
        let head = Affine::translate((0.0, -PIVOT)).then_scale(head).then_rotate(pose.tilt.to_radians());
        let (outfit, head) = (trunk.pre_scale_non_uniform(across, down), head.then_translate(Vec2::new(0.0, neck)));
        Skeleton { whole, trunk, outfit, head: trunk * head }
    }

    fn posed(&self, stance: &Stance) -> (Skeleton, Turn) {
        let (pose, [(left, _), (right, _)]) = (&stance.pose, stance.gait.feet);
        // Legs that are apart cannot hold the hips as high.
        let spread = (right.x - left.x + 2.0 * self.foot_apart()) / self.build.legs;
        let dip = self.build.legs * stance.gait.heading.abs() * (0.03 + 0.075 * spread.powi(2).min(1.2));
        let by = Vec2::new(pose.turn.clamp(-1.1, 1.1) * 38.0, pose.pitch * 19.0);
        (self.skeleton(pose, stance.lift, dip), Turn { by, radius: 142.0, swing: stance.swing, ..Turn::NONE })
    }

    /// From the middle to each foot, at rest.
    pub(crate) fn foot_apart(&self) -> f64 {
        22.0 + 32.0 * self.build.torso[0]
    }

    /// Around the head at rest, with its hair and hat.
    pub(crate) fn head_box(&self) -> Rect {
        let shapes = self.shapes.iter().filter(|shape| shape.layer >= Layer::Back);
        let all = shapes.fold(FACE, |all, shape| all.union(shape.path.bounding_box()));
        self.skeleton(&Pose::default(), 0.0, 0.0).head.transform_rect_bbox(Rect { y1: FACE.y1, ..all })
    }

    pub(crate) fn face(&self, stance: &Stance) -> Face {
        let (skeleton, turn) = self.posed(stance);
        let (head, [y, half]) = (skeleton.whole * skeleton.head, self.features.mouth);
        let mouth = Rect::from_center_size(turn.point(Point::new(0.0, y + 14.0), 1.0, 0.0), (half * 2.6, 76.0));
        Face { area: head.transform_rect_bbox(FACE), mouth: head.transform_rect_bbox(mouth) }
    }

    /// The pose of an arm, for this build.
    pub(crate) fn arm(&self, key: &ArmKey, pose: &Pose, side: f64) -> Arm {
        let mut arm = self.library.arm(key);
        if let Some([x, y]) = key.touches {
            let skeleton = self.skeleton(pose, 0.0, 0.0);
            let wrist = skeleton.trunk.inverse() * skeleton.head * Point::new(x * side, y);
            let forearm = wrist - self.arm_joints(&arm, pose, side)[1];
            let angle = (forearm.x * side).atan2(forearm.y).to_degrees();
            // The hand comes up in front of the body, not round the outside.
            arm.angles[1] = if angle > 90.0 { angle - 360.0 } else { angle };
            arm.lengths[1] = forearm.length() / self.arm_lengths()[1];
        }
        arm
    }

    pub(crate) fn draw(&self, stance: &Stance) -> Node {
        let (skeleton, turn) = self.posed(stance);
        let [trunk, outfit, head] = [skeleton.trunk, skeleton.outfit, skeleton.head].map(|it| skeleton.whole * it);
        let body = Turn { by: Vec2::new(stance.facing * 30.0, 0.0), radius: 100.0, ..turn };
        let mut pen = Pen::new(&self.palette);
        shadow(&mut pen, 150.0 * self.build.torso[0], stance.lift);
        // The tail passes behind the body to stay on the side that it faces away from.
        pen.art.transform = outfit.pre_scale_non_uniform((0.9 - 4.0 * stance.facing).clamp(-1.0, 1.0), 1.0);
        pen.layer(&self.shapes, Layer::Tail, &body);
        pen.art.transform = head;
        pen.layer(&self.shapes, Layer::Back, &turn);
        self.draw_arms(&mut pen, trunk, stance, true);
        self.draw_legs(&mut pen, &skeleton, stance);
        pen.art.transform = outfit;
        pen.layer(&self.shapes, Layer::Body, &body);
        pen.art.transform = head;
        self.draw_head(&mut pen, stance, &turn);

        self.draw_arms(&mut pen, trunk, stance, false);
        // A prop stays upright in the palm, and the fingers close in front of it.
        let prop = stance.prop.iter().flat_map(|(prop, arm)| {
            let mut fingers = Pen::new(&self.palette);
            fingers.art.transform = trunk * self.hand_space(stance, *arm);
            self.draw_hand(&mut fingers, &stance.arms[*arm].hand);
            let palm = fingers.art.transform * Point::new(0.0, 42.0);
            [prop.clone().moved((palm.x, palm.y - PROP_SIZE * 0.47)), fingers.finish()]
        });
        let nodes = [pen.finish()].into_iter().chain(prop).chain(mark(self.library, stance, head));
        nodes.collect::<Vec<_>>().into()
    }

    /// The shadow that hair casts on the skull.
    fn shade_forehead(&self, pen: &mut Pen<'_>, turn: &Turn) {
        let outlines = |layer: Layer| {
            let filled = self.shapes.iter().filter(move |shape| shape.layer == layer && shape.fill.is_some());
            filled.map(|shape| turn.path(&shape.path, shape.depth, shape.shift))
        };
        let hair: Vec<_> = outlines(Layer::Hair).collect();
        let Some(skull) = outlines(Layer::Skull).next().filter(|_| !hair.is_empty()) else { return };
        let colour = tone(self.palette.skin, -3.0).with_alpha(0.3);
        pen.inside(&skull, |pen| {
            hair.into_iter().for_each(|it| pen.art.fill(&(Affine::translate((3.0, 10.0)) * it), colour))
        });
    }

    fn draw_head(&self, pen: &mut Pen<'_>, stance: &Stance, turn: &Turn) {
        let (features, pose) = (&self.features, &stance.pose);
        let jaw = if features.screen { 0.0 } else { stance.mouth.open * 13.0 };
        pen.layer(&self.shapes, Layer::Ears, turn);
        pen.layer(&self.shapes, Layer::Skull, &Turn { jaw, ..*turn });
        eyes::cheeks(pen, features, pose, turn);
        mouth::draw(pen, features, pose, &stance.mouth, turn);
        eyes::eyes(pen, features, pose, turn);
        pen.layer(&self.shapes, Layer::Nose, turn);
        self.shade_forehead(pen, turn);
        pen.layer(&self.shapes, Layer::Hair, turn);
        let (head, [x, y, ..]) = (pen.art.transform, features.eye);
        pen.art.transform = head.pre_translate(Vec2::new(0.0, y)).pre_scale(x / 52.0);
        pen.layer(&self.shapes, Layer::Glasses, turn);
        pen.art.transform = head;
        eyes::brows(pen, features, pose, turn);
        pen.layer(&self.shapes, Layer::Hat, turn);
    }
}
