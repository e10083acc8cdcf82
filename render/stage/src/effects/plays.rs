//! Effects that play once.

use std::f64::consts::{PI, TAU};

use kurbo::{Affine, Cap, Circle, Line, Point, Rect, Stroke, Vec2};
use peniko::Color;
use twe_display::{ArtBuilder, ColourMatrix, Filter, Node};
use twe_motion::{Dice, Lerp, bump, progress, smooth};
use twe_script::{Easing, Play};

use crate::{Thing, about, geometry::rim};

#[derive(Clone)]
pub struct Playing {
    pub play: Play,
    pub start: f64,
    pub takes: f64,
    /// The first is the effect's own. Confetti has them all.
    pub colours: Vec<Color>,
}

impl Playing {
    /// The share of a `pop` in which the thing swells, before it is gone.
    pub const SWELLING: f64 = 0.25;

    pub fn is_under_way(&self, time: f64) -> bool {
        time >= self.start && time < self.start + self.takes
    }

    fn share(&self, time: f64) -> f64 {
        progress(time, self.start, self.takes)
    }

    fn colour(&self, index: usize) -> Color {
        self.colours[index % self.colours.len()]
    }

    /// What it does to its thing, which fills `area`.
    fn transform(&self, area: Rect, pivot: Point, time: f64) -> Affine {
        let share = self.share(time);
        let size = area.area().sqrt();
        match self.play {
            Play::Pulse => {
                about(pivot, Affine::scale(1.0 + 0.12 * bump(share / 0.6) - 0.04 * bump((share - 0.5) / 0.5)))
            }
            Play::Shake => {
                let swing = (share * 4.0 * TAU).sin() * (share * PI).sin();
                about(pivot, Affine::rotate(swing * 0.05)).then_translate(Vec2::new(swing * size * 0.08, 0.0))
            }
            Play::Bounce => {
                let flight = |from: f64, to: f64| (((share - from) / (to - from)).clamp(0.0, 1.0) * PI).sin();
                let height = 0.26 * flight(0.14, 0.6) + 0.07 * flight(0.68, 0.92);
                let squash = 0.12 * bump(share / 0.2) + 0.1 * bump((share - 0.55) / 0.18);
                let foot = Point::new(area.center().x, area.y1);
                about(foot, Affine::scale_non_uniform(1.0 + squash, 1.0 - squash))
                    .then_translate(Vec2::new(0.0, -height * size))
            }
            Play::Pop => about(area.center(), Affine::scale(1.0 + 0.3 * (share / Self::SWELLING).min(1.0).powi(2))),
            Play::Flash | Play::Confetti | Play::Ripple => Affine::IDENTITY,
        }
    }

    /// What it draws round a thing that fills `area`.
    pub fn draw(&self, area: Rect, dice: Dice, unit: f64, time: f64) -> Option<Node> {
        let share = self.share(time);
        let radius = (area.area().sqrt() / 2.0).max(30.0 * unit);
        match self.play {
            Play::Ripple => Some(self.ripple(area.center(), radius, unit, share)),
            Play::Pop if share > Self::SWELLING => {
                Some(self.burst(area.center(), radius, unit, (share - Self::SWELLING) / (1.0 - Self::SWELLING)))
            }
            Play::Confetti => Some(self.confetti(area, dice, unit, share)),
            _ => None,
        }
    }

    fn ripple(&self, centre: Point, radius: f64, unit: f64, share: f64) -> Node {
        const RINGS: u32 = 3;
        const APART: f64 = 0.17;
        let mut art = ArtBuilder::default();
        for ring in 0..RINGS {
            let age = (share - APART * f64::from(ring)) / (1.0 - APART * f64::from(RINGS - 1));
            if (0.0..1.0).contains(&age) {
                let circle = Circle::new(centre, radius + (radius + 170.0 * unit) * (age * PI / 2.0).sin());
                let opacity = smooth(age / 0.1) * (1.0 - age);
                art.stroke(
                    &circle,
                    Stroke::new(10.0.lerp(3.0, age) * unit),
                    self.colour(0).multiply_alpha(opacity as f32),
                );
            }
        }
        art.finish().into()
    }

    fn burst(&self, centre: Point, radius: f64, unit: f64, share: f64) -> Node {
        const RAYS: usize = 12;
        let mut art = ArtBuilder::default();
        let flown = Easing::OUT.at(share);
        let flash = self.colour(0).multiply_alpha((1.0 - flown).powi(2) as f32 * 0.8);
        art.fill(&Circle::new(centre, radius * (1.2 + 0.3 * flown)), flash);
        for ray in 0..RAYS {
            let way = Vec2::from_angle(ray as f64 / RAYS as f64 * TAU) * radius * if ray % 2 == 0 { 1.0 } else { 0.85 };
            let line = Line::new(centre + way * 0.6.lerp(1.9, smooth(share)), centre + way * 1.0.lerp(1.9, flown));
            art.stroke(
                &line,
                Stroke::new(radius.min(120.0 * unit) * 0.17 * (1.0 - share * share)).with_caps(Cap::Round),
                self.colour(ray % 3),
            );
        }
        art.finish().into()
    }

    /// Each scrap is a drawing of its own, so that the space between them costs nothing to paint.
    fn confetti(&self, area: Rect, dice: Dice, unit: f64, share: f64) -> Node {
        const SCRAPS: usize = 70;
        let scrap = |index: usize| {
            let way = Vec2::from_angle(dice.between(("way", index), -PI * 1.15, PI * 0.15));
            let source = rim(area, way);
            let thrown = way * dice.between(("far", index), 80.0, 480.0) * (1.0 - (-5.0 * share).exp());
            let fallen = Vec2::new((share * 7.0 + index as f64).sin() * 18.0 * share, 420.0 * share * share);
            let spin = dice.between(("spin", index), -14.0, 14.0) * share + index as f64;
            let size = unit * smooth(share / 0.06) * smooth((1.0 - share) / 0.25);
            let mut art = ArtBuilder::default();
            art.transform = Affine::scale_non_uniform(size, size * (0.65 + 0.35 * (spin * 1.7).cos()))
                .then_rotate(spin)
                .then_translate(source.to_vec2() + (thrown + fallen) * unit);
            art.fill(&Rect::new(-13.0, -8.0, 13.0, 8.0).to_rounded_rect(3.0), self.colour(index));
            Node::from(art.finish())
        };
        (0..SCRAPS).map(scrap).collect::<Vec<_>>().into()
    }
}

impl Thing {
    fn playing(&self, time: f64) -> impl Iterator<Item = &Playing> {
        self.plays.iter().filter(move |playing| playing.is_under_way(time))
    }

    /// In its own coordinates, where its body fills `area`.
    pub(crate) fn play_transform(&self, area: Rect, time: f64) -> Affine {
        self.playing(time)
            .fold(Affine::IDENTITY, |all, playing| all * playing.transform(area, self.pivot_in(area), time))
    }

    /// Its picture, lit by any `flash` under way.
    pub(crate) fn flashed(&self, node: Node, time: f64) -> Node {
        self.playing(time).filter(|playing| playing.play == Play::Flash).fold(node, |node, playing| {
            let strength = 0.55 * bump(playing.share(time).powf(0.6)) as f32;
            let mut matrix = ColourMatrix::linear(1.0 - strength, 0.0);
            for (row, level) in matrix.rows.iter_mut().zip(playing.colour(0).components) {
                row[3] = level * strength;
            }
            node.filtered(Filter::Recolour(matrix))
        })
    }
}
