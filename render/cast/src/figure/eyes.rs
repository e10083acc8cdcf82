//! Eyes, brows and cheeks.

use kurbo::{Affine, BezPath, Circle, Ellipse, Point, Vec2};
use peniko::Color;
use twe_motion::Lerp;

use super::Features;
use crate::{
    palette::tone,
    pen::{Pen, Turn, between, curve_through, graph},
    pose::{Pose, SIDES},
};

const LASH: Color = Color::from_rgb8(0x35, 0x22, 0x2e);
const WHITE: Color = Color::from_rgb8(0xff, 0xfd, 0xfa);
const BLUSH: Color = Color::from_rgb8(0xf5, 0x54, 0x5e);

/// The space of a feature at a point of the face. It narrows as it turns away.
pub fn space(turn: &Turn, at: Point) -> Affine {
    let [left, centre, right] = [-20.0, 0.0, 20.0].map(|step| turn.point(at + Vec2::new(step, 0.0), 1.0, 0.0));
    Affine::scale_non_uniform(1.0.lerp((right.x - left.x) / 40.0, 0.7).min(1.04), 1.0).then_translate(centre.to_vec2())
}

/// Runs `draw` in the space of each of a pair of features.
fn pair(pen: &mut Pen<'_>, turn: &Turn, at: Point, mut draw: impl FnMut(&mut Pen<'_>, f64)) {
    let head = pen.art.transform;
    for side in SIDES {
        pen.art.transform = head * space(turn, Point::new(at.x * side, at.y));
        draw(pen, side);
    }
    pen.art.transform = head;
}

pub fn cheeks(pen: &mut Pen<'_>, features: &Features, pose: &Pose, turn: &Turn) {
    let [x, y, _, height] = features.eye;
    let at = Point::new(x.min(52.0) + 26.0, y + height + 19.0 - pose.squint * 10.0);
    let colour = BLUSH.with_alpha((0.17 + 0.27 * pose.blush).clamp(0.0, 0.6) as f32);
    let radii = Vec2::new(23.0, 15.0) * if features.screen { 0.7 } else { 1.0 };
    pair(pen, turn, at, |pen, _| pen.art.fill(&Ellipse::new(Point::ZERO, radii, 0.0), colour));
}

pub fn eyes(pen: &mut Pen<'_>, features: &Features, pose: &Pose, turn: &Turn) {
    let [x, y, width, height] = features.eye;
    let (width, height) = (width * (1.0 + pose.eyes * 0.6), height * (1.0 + pose.eyes));
    pair(pen, turn, Point::new(x, y), |pen, side| {
        let lid = (pose.lid - pose.cock * side * 0.12).clamp(0.0, 1.0).lerp(1.0, pose.shut.clamp(0.0, 1.0));
        // Heights are shares of the eye's, and `u` runs across it from −1 to 1.
        let ball = |u: f64| (1.0 - u * u).max(0.0).sqrt();
        let slant = pose.slant.clamp(-1.2, 1.2) * side * 0.3 * (1.0 - lid) * (0.35 + lid * 2.5).min(1.0);
        let lid_line = |u: f64| -1.04 + 1.46 * lid + (0.3 - 0.72 * lid) * u * u + slant * u;
        let upper = |u: f64| lid_line(u).clamp(-ball(u), ball(u)) * height;
        let lower = |u: f64| {
            let cheek = (1.02 - pose.squint.clamp(0.0, 1.0) * (1.25 - 0.9 * u * u)).clamp(-ball(u), ball(u)) * height;
            cheek.lerp(upper(u), lid.powi(6)).max(upper(u))
        };
        let opening = between(width, upper, lower);
        let mut lash = BezPath::new();
        curve_through(&mut lash, graph(width, upper));
        let gaze = Vec2::new(pose.look_x.clamp(-1.2, 1.2) * width * 0.36, pose.look_y.clamp(-1.0, 1.0) * height * 0.3);
        if features.screen {
            return lights(pen, &opening, gaze);
        }
        let skin = pen.palette.skin;
        if pose.bags > 0.01 {
            let bag = between(width * 0.9, |_| height * 0.4, |u| height * (0.4 + 0.9 * ball(u)));
            pen.art.fill(&bag, tone(skin, -2.0).with_alpha(pose.bags.min(1.0) as f32 * 0.6));
        }
        pen.art.fill(&between(width, |u| -ball(u) * height, upper), tone(skin, -0.6));
        pen.inside(&opening, |pen| {
            pen.art.fill(&Ellipse::new(Point::ZERO, (width + 2.0, height + 2.0), 0.0), WHITE);
            // Eyes that are a little crossed seem to look at something near.
            iris(pen, features, Point::new(-side * 2.5, lid * 9.0 - 2.5) + gaze, 1.0 + pose.pupils);
            pen.line(&lash, 17.0, LASH.with_alpha(0.13));
        });
        let weight = if features.lashes { 7.5 } else { 5.0 };
        pen.art.fill(&between(width + 1.5, |u| upper(u) - weight * (0.3 + 0.6 * ball(u)), |u| upper(u) + 1.5), LASH);
        pen.line(&lash, 3.0 + 2.0 * lid, LASH);
        for u in [0.93, 0.72].into_iter().filter(|_| features.lashes) {
            let (root, mut flick) = (Point::new(u * width * side, upper(u * side)), BezPath::new());
            flick.move_to(root);
            flick.quad_to(root + (8.0 * side, -1.0), root + ((16.0 * u - 2.0) * side, -9.0 + 11.0 * lid * lid));
            pen.line(&flick, 4.5, LASH);
        }
    });
}

fn iris(pen: &mut Pen<'_>, features: &Features, centre: Point, size: f64) {
    let (radius, colour) = (features.iris * size, pen.palette.eyes);
    let spot = |x: f64, y: f64, share: f64| Circle::new(centre + Vec2::new(x, y) * radius, radius * share);
    pen.art.fill(&spot(0.0, 0.0, 1.0), tone(colour, -2.5));
    pen.art.fill(&spot(0.0, 0.08, 0.82), colour);
    pen.art.fill(&spot(0.0, 0.36, 0.52), tone(colour, 1.2));
    let [across, down] = features.pupil.unwrap_or([0.6; 2]);
    pen.art.fill(&Ellipse::new(centre, (radius * across, radius * down), 0.0), Color::from_rgb8(0x1d, 0x14, 0x22));
    pen.art.fill(&spot(-0.36, -0.4, 0.3), Color::WHITE);
    pen.art.fill(&spot(0.4, 0.38, 0.13), Color::WHITE.with_alpha(0.85));
}

/// A robot's eye, which moves as a whole.
fn lights(pen: &mut Pen<'_>, opening: &BezPath, gaze: Vec2) {
    let (opening, colour) = (Affine::translate(gaze * 0.8) * opening, pen.palette.eyes);
    pen.line(&opening, 17.0, colour.with_alpha(0.16));
    pen.line(&opening, 6.0, colour);
    pen.inside(&opening, |pen| {
        pen.art.fill(&opening, colour);
        pen.art.fill(&Circle::new(Point::new(-7.0, -11.0) + gaze * 1.3, 9.0), Color::WHITE.with_alpha(0.9));
    });
}

pub fn brows(pen: &mut Pen<'_>, features: &Features, pose: &Pose, turn: &Turn) {
    let [x, y, width, height] = features.eye;
    let (colour, room) = if features.screen { (pen.palette.eyes, 0.55) } else { (tone(pen.palette.hair, -1.4), 1.0) };
    pair(pen, turn, Point::new(x, y - height - 19.0), |pen, side| {
        let raised = pose.brows + pose.cock * side * 0.6;
        let middle = |u: f64| {
            let arch = (5.5 + raised.max(0.0) * 3.0 - pose.slant.abs() * 4.0) * (1.0 - u * u);
            (-raised * 13.0 - pose.eyes * 20.0) * room + pose.slant * (u * side * 10.0 - 2.0) - arch + 4.0
        };
        // Thickest at the inner end.
        let thickness =
            |u: f64| (features.brow - 6.0) / 2.0 * (0.8 - 0.4 * u * side) * (1.0 - u.powi(4)).max(0.0).sqrt();
        let brow = between(width.min(30.0) * 0.88, |u| middle(u) - thickness(u), |u| middle(u) + thickness(u));
        pen.art.fill(&brow, colour);
        pen.line(&brow, 6.0, colour);
    });
}
