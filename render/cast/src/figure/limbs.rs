//! Arms, legs and hands. A limb is one curve from its root, so it cannot come apart.

use std::ops::Range;

use kurbo::{Affine, BezPath, CubicBez, Ellipse, Line, ParamCurve, ParamCurveDeriv, Point, Vec2};
use peniko::Color;
use twe_motion::{Lerp, smooth};

use super::{Figure, SHOULDER, Skeleton};
use crate::{
    Stance,
    drawing::{Cloth, Layer},
    palette::{Swatch, tone},
    pen::{Pen, Turn, curve_through},
    pose::{Arm, Hand, Pose, SIDES},
};

/// Above the sole.
const ANKLE: f64 = 40.0;

struct Limb {
    curve: CubicBez,
    /// At its root and at its end.
    widths: [f64; 2],
}

impl Limb {
    fn new([root, joint, end]: [Point; 3], widths: [f64; 2]) -> Self {
        Self { curve: CubicBez::new(root, root.lerp(joint, 0.94), end.lerp(joint, 0.94), end), widths }
    }

    /// Half of its width, across it, at `t`.
    fn across(&self, t: f64, extra: f64) -> Vec2 {
        let direction = Vec2::from_angle(self.curve.deriv().eval(t).to_vec2().atan2());
        direction.turn_90() * (self.widths[0].lerp(self.widths[1], t) + extra) / 2.0
    }

    /// The outline of a stretch of it. `caps` are 1 for round ends. `inset` pulls in the side away from the light.
    fn outline(&self, stretch: &Range<f64>, extra: f64, caps: [f64; 2], inset: f64) -> BezPath {
        const STEPS: u32 = 16;
        let sample = |step: u32| {
            let t = stretch.start.lerp(stretch.end, f64::from(step) / f64::from(STEPS));
            // No shadow at the root, so that the limb grows out of the body without a seam.
            let inset = inset * smooth(t * 4.0);
            (self.curve.eval(t) - Vec2::new(0.26, 0.2) * inset, self.across(t, extra - inset))
        };
        let samples: Vec<_> = (0..=STEPS).map(sample).collect();
        let mut path = BezPath::new();
        let cap = |path: &mut BezPath, (centre, across): (Point, Vec2), roundness: f64| {
            let out = across.turn_90() * (-4.0 / 3.0 * roundness);
            path.curve_to(centre + across + out, centre - across + out, centre - across);
        };
        curve_through(&mut path, samples.iter().map(|(centre, across)| *centre + *across));
        cap(&mut path, samples[STEPS as usize], caps[1]);
        curve_through(&mut path, samples.iter().rev().map(|(centre, across)| *centre - *across));
        cap(&mut path, (samples[0].0, -samples[0].1), caps[0]);
        path.close_path();
        path
    }

    fn fill(&self, pen: &mut Pen<'_>, stretch: Range<f64>, extra: f64, caps: [f64; 2], colour: Color) {
        pen.art.fill(&self.outline(&stretch, extra, caps, 0.0), tone(colour, -1.3));
        pen.art.fill(&self.outline(&stretch, extra, caps, 10.0), colour);
    }

    fn draw_cloth(&self, pen: &mut Pen<'_>, cloth: &Cloth, extra: f64) {
        let Some(colour) = cloth.colour.filter(|_| cloth.share > 0.0) else { return };
        self.fill(pen, 0.0..cloth.share, extra, [1.0, 0.2], pen.palette.get(colour));
        if let Some(cuff) = cloth.cuff {
            let length = if cloth.share > 0.9 { 0.06 } else { 0.12 };
            let outline = self.outline(&(cloth.share - length..cloth.share), extra + 4.0, [0.15, 0.25], 0.0);
            pen.art.fill(&outline, pen.palette.get(cuff));
        }
    }
}

/// Degrees outwards from straight down.
fn direction(degrees: f64, side: f64) -> Vec2 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    Vec2::new(sin * side, cos)
}

impl Figure {
    pub(super) fn arm_lengths(&self) -> [f64; 2] {
        [112.0, 104.0].map(|length| length * self.build.torso[1].max(0.76))
    }

    /// The shoulder, elbow and wrist, in the trunk's space.
    pub(super) fn arm_joints(&self, arm: &Arm, pose: &Pose, side: f64) -> [Point; 3] {
        let ([across, down], [upper, fore]) = (self.build.torso, self.arm_lengths());
        let height = SHOULDER.y * down * (1.0 - 0.03 * pose.slump) - pose.shoulders * 12.0;
        let shoulder = Point::new(SHOULDER.x * across * side, height);
        let elbow = shoulder + direction(arm.angles[0], side) * upper * arm.lengths[0];
        [shoulder, elbow, elbow + direction(arm.angles[1], side) * fore * arm.lengths[1]]
    }

    fn draw_bare(&self, pen: &mut Pen<'_>, limb: &Limb, from: f64) {
        let colour = pen.palette.get(self.build.limbs.unwrap_or(Swatch::SKIN));
        limb.fill(pen, (from - 0.1).max(0.0)..1.0, 0.0, [1.0, 1.0], colour);
        for t in [0.1, 0.22, 0.5, 0.78, 0.9].into_iter().filter(|t| self.build.ribbed && *t > from) {
            let (centre, across) = (limb.curve.eval(t), limb.across(t, -5.0));
            pen.line(&Line::new(centre - across, centre + across), 5.0, tone(colour, -2.2));
        }
    }

    /// A hand's space within the trunk's.
    pub(super) fn hand_space(&self, stance: &Stance, index: usize) -> Affine {
        let (arm, side) = (&stance.arms[index], SIDES[index]);
        let (wrist, along) =
            (self.arm_joints(arm, &stance.pose, side)[2], direction(arm.angles[2], side) * self.build.hand);
        let across = -along.turn_90() * side;
        Affine::new([across.x, across.y, along.x, along.y, wrist.x, wrist.y])
    }

    /// The arms in front of the body, or the one that swings behind it in a walk. A hand that holds a prop is left out.
    pub(super) fn draw_arms(&self, pen: &mut Pen<'_>, trunk: Affine, stance: &Stance, behind: bool) {
        for (index, (arm, side)) in stance.arms.iter().zip(SIDES).enumerate() {
            let holds = stance.prop.as_ref().is_some_and(|(_, holder)| *holder == index);
            if behind != (stance.gait.heading * side > 0.15 && arm.lengths[1] > 0.97 && arm.angles[1] > -45.0) {
                continue;
            }
            pen.art.transform = trunk;
            let limb = Limb::new(self.arm_joints(arm, &stance.pose, side), [1.08, 0.82].map(|it| it * self.build.arm));
            self.draw_bare(pen, &limb, self.sleeves.share);
            limb.draw_cloth(pen, &self.sleeves, 9.0);
            // A forearm that is folded up lies in front of its own sleeve.
            if (0.01..0.8).contains(&self.sleeves.share) {
                let colour = pen.palette.get(self.build.limbs.unwrap_or(Swatch::SKIN));
                limb.fill(pen, self.sleeves.share.max(0.6) + 0.04..1.0, 0.0, [0.3, 1.0], colour);
            }
            if !holds {
                pen.art.transform = trunk * self.hand_space(stance, index);
                self.draw_hand(pen, &arm.hand);
            }
        }
    }

    pub(super) fn draw_hand(&self, pen: &mut Pen<'_>, hand: &Hand) {
        // A little lighter than the face, which it may lie on.
        let colour = tone(pen.palette.get(self.build.hands.unwrap_or(Swatch::SKIN)), 0.35);
        let (edge, palm) = (tone(colour, -2.6), Ellipse::new((0.0, 21.0), (23.5, 24.0), 0.0));
        pen.art.fill(&Ellipse::new((0.0, 23.0), (25.5, 24.5), 0.0), edge);
        for (index, [base, knuckle, tip]) in hand.iter().enumerate() {
            let mut finger = BezPath::new();
            finger.move_to((base[0], base[1]));
            [knuckle, tip].iter().for_each(|[x, y]| finger.line_to((*x, *y)));
            let width = if index == 4 { 16.5 } else { 13.5 };
            pen.line(&finger, width + 4.0, edge);
            pen.line(&finger, width, colour);
        }
        pen.art.fill(&palm, colour);
    }

    pub(super) fn draw_legs(&self, pen: &mut Pen<'_>, skeleton: &Skeleton, stance: &Stance) {
        let (build, heading) = (&self.build, stance.gait.heading);
        for (side, (step, tilt)) in SIDES.into_iter().zip(stance.gait.feet) {
            let sole = Point::new(side * self.foot_apart(), 0.0) + step;
            let foot = Affine::rotate(tilt).then_scale(build.hand * 1.12).then_translate(sole.to_vec2());
            let apart = (84.0 * build.torso[0] - build.leg / 2.0 - 1.5) * (1.0 - 0.45 * heading.abs());
            let (hip, ankle) = (skeleton.trunk * Point::new(side * apart, 0.0), foot * Point::new(0.0, -ANKLE));
            // The knee takes up the slack: outwards when standing, and forwards when walking.
            let (length, span) = (build.legs - ANKLE * build.hand * 1.12, hip.distance(ankle));
            let slack = (length * length - span * span).max(0.0).sqrt() / 2.0;
            let bend = (side * 0.45).lerp(heading.signum(), heading.abs()) * slack;
            let knee = hip.midpoint(ankle) + Vec2::from_angle((hip - ankle).atan2()).turn_90() * bend;
            let slim = if self.legs.share > 0.0 || self.sleeves.share > 0.0 { 0.82 } else { 1.0 };
            pen.art.transform = skeleton.whole;
            if self.legs.share < 1.0 {
                let bare = Limb::new([hip, knee, ankle], [build.leg * slim, build.leg * slim * 0.74]);
                self.draw_bare(pen, &bare, self.legs.share);
            }
            pen.art.transform = skeleton.whole * foot;
            let toes = (side * 0.55 + stance.facing * 0.5).lerp(heading.signum(), heading.abs());
            let turn = Turn { by: Vec2::new(toes * 16.0, 0.0), toes: toes * 0.75, ..Turn::NONE };
            pen.layer(&self.shapes, Layer::Foot, &turn);
            pen.art.transform = skeleton.whole;
            let widths = [build.leg.max(56.0), (build.leg * 0.68).max(42.0)];
            Limb::new([hip, knee, ankle], widths).draw_cloth(pen, &self.legs, 4.0);
        }
    }
}
