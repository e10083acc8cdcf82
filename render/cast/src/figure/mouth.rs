//! A mouth: the shape that speech gives it, bent by the mood.

use kurbo::{BezPath, Ellipse, Point};
use peniko::Color;
use twe_motion::Lerp;

use super::{Features, eyes::space};
use crate::{
    pen::{Pen, Turn, between},
    pose::{Mouth, Pose},
};

const THROAT: Color = Color::from_rgb8(0x62, 0x14, 0x30);
const TONGUE: Color = Color::from_rgb8(0xf2, 0x6d, 0x7d);
const TEETH: Color = Color::from_rgb8(0xff, 0xff, 0xff);
const LIPSTICK: Color = Color::from_rgb8(0xc8, 0x38, 0x50);

pub fn draw(pen: &mut Pen<'_>, features: &Features, pose: &Pose, mouth: &Mouth, turn: &Turn) {
    let ([y, half], head) = (features.mouth, pen.art.transform);
    pen.art.transform = head * space(turn, Point::new(pose.smirk * 9.0 * (1.0 - features.cleft), y));
    let (open, round) = (mouth.open.clamp(0.0, 1.1), mouth.round.clamp(0.0, 1.0));
    let smile = pose.smile.clamp(-1.1, 1.3) * (1.0 - 0.8 * round) * (1.0 - 0.4 * mouth.press);
    let half = half * (1.0 + mouth.wide + pose.wide * (1.0 - round) + 0.17 * smile.max(0.0)).max(0.34);
    let gap = open * if features.screen { 38.0 } else { 50.0 };
    let middle = |u: f64| {
        let cleft = features.cleft * (1.0 - 0.6 * open) * (1.0 - round) * 9.0 * ((u * 2.9).sin().abs() - 0.75);
        let corner = pose.smirk * u * (1.0 + u * pose.smirk.signum()) * 6.5 * (1.0 - round);
        smile * 17.0 * (0.42 - u * u) * (1.0 - 0.35 * open) - corner + cleft - smile.min(0.0) * 5.0
    };
    let profile = |u: f64| (1.0 - u * u).max(0.0).powf(0.56.lerp(0.5, round));
    // A smile opens downwards, and a frown or a round mouth both ways.
    let rises = (0.16 + 0.14 * round - 0.2 * smile).clamp(0.02, 0.4);
    let top = |u: f64| middle(u) - gap * rises * profile(u);
    let bottom = |u: f64| middle(u) + gap * (1.0 - rises) * profile(u);
    let outline = between(half, top, bottom);

    let lips = if features.screen { pen.palette.eyes } else { pen.palette.lips() };
    if features.lashes {
        let full = |u: f64| (1.0 - u * u) * (1.0 - 0.6 * mouth.press);
        let lip =
            between(half * 0.72, |u| bottom(u * 0.72), |u| bottom(u * 0.72) + 2.0 + 8.0 * full(u).max(0.0).sqrt());
        pen.art.fill(&lip, LIPSTICK.lerp_rect(pen.palette.skin, 0.5));
    }
    if features.screen {
        pen.line(&outline, 17.0, lips.with_alpha(0.16));
        pen.art.fill(&outline, lips);
    }
    pen.line(&outline, if features.screen { 7.0 } else { 5.5 } + mouth.press * 1.5, lips);
    if !features.screen && gap > 1.0 {
        inside(pen, &outline, mouth, half, [&top, &bottom]);
    }
    pen.art.transform = head;
}

fn inside(pen: &mut Pen<'_>, outline: &BezPath, mouth: &Mouth, half: f64, [top, bottom]: [&dyn Fn(f64) -> f64; 2]) {
    pen.inside(outline, |pen| {
        pen.art.fill(outline, THROAT);
        let height = 6.0 + 22.0 * mouth.tongue;
        pen.art.fill(&Ellipse::new((0.0, bottom(0.0) + 1.0), (half * 0.62, height), 0.0), TONGUE);
        // A row of teeth follows its lip, and rounds off before the corners.
        let row = |u: f64, shows: f64| 10.5 * shows * (1.0 - u.powi(4)).max(0.0).sqrt() - 1.0;
        let lower = between(half * 0.7, |u| bottom(u * 0.7) - row(u, mouth.lower * 0.8), |u| bottom(u * 0.7) + 3.0);
        pen.art.fill(&lower, TEETH);
        pen.art.fill(&between(half * 0.8, |u| top(u * 0.8) - 3.0, |u| top(u * 0.8) + row(u, mouth.upper)), TEETH);
    });
}
