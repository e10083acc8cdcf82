//! Entrances and exits. Each preset is a pose for how much of the thing is present, from 0 to 1.

use kurbo::{Affine, Point, Rect, Size, Vec2};
use twe_display::{Filter, Node};
use twe_motion::{INSTANT, progress};
use twe_script::{Easing, Preset, Unit};

use crate::about;

/// An entrance or an exit, on its thing's clock.
#[derive(Debug, Clone, Copy)]
pub struct Move {
    pub preset: Preset,
    pub start: f64,
    pub duration: f64,
    pub easing: Easing,
    pub by: Option<Unit>,
    pub is_exit: bool,
}

/// What a pose is measured against.
#[derive(Debug, Clone, Copy)]
pub struct Surroundings {
    /// The moving thing, in its own coordinates.
    pub area: Rect,
    pub pivot: Point,
    /// The canvas, in the same.
    pub canvas: Rect,
    /// How far a drift goes.
    pub drift: f64,
}

impl Move {
    /// `parts` is how many letters or words there are to get through.
    pub fn new(motion: &twe_script::Motion, is_exit: bool, parts: usize) -> Self {
        let preset = Self::preset(motion.r#type, is_exit, motion.by, parts);
        let duration = motion.duration.map_or(preset.duration, |it| it.0);
        Self { duration, easing: motion.easing.unwrap_or(preset.easing), ..preset }
    }

    pub fn preset(preset: Preset, is_exit: bool, by: Option<Unit>, parts: usize) -> Self {
        let (duration, easing) = match (preset, is_exit) {
            (Preset::None, _) => (0.0, Easing::Linear),
            (Preset::Typewriter, _) => ((parts as f64 * 0.035).clamp(0.4, 2.2), Easing::Linear),
            (Preset::Draw, _) => (0.8, Easing::IN_OUT),
            (_, true) => (0.4, Easing::IN),
            (Preset::Pop | Preset::Spin | Preset::Flip, _) => (0.7, Easing::SPRING),
            (Preset::Drop, _) => (0.75, Easing::Spring { bounce: 0.55 }),
            (Preset::Stamp, _) => (0.35, Easing::OUT),
            _ => (0.6, Easing::OUT),
        };
        let cascade = if by.is_some() && preset != Preset::Typewriter && duration > 0.0 { 0.4 } else { 0.0 };
        Self { preset, start: 0.0, duration: duration + cascade, easing, by, is_exit }
    }

    pub fn at(self, start: f64) -> Self {
        Self { start, ..self }
    }

    pub fn end(&self) -> f64 {
        self.start + self.duration
    }

    pub fn is_under_way(&self, time: f64) -> bool {
        let has_begun = if self.is_exit { time > self.start } else { time >= self.start - INSTANT };
        has_begun && time < self.end() - INSTANT
    }

    /// How much is present at `time`. A spring takes it past 1.
    pub fn presence(&self, time: f64) -> f64 {
        let eased = self.easing.at(progress(time, self.start, self.duration));
        if self.is_exit { 1.0 - eased } else { eased }
    }

    /// The move of one of `count` parts, which overlap and together take the whole duration.
    pub fn part(&self, index: usize, count: usize) -> Self {
        let own = self.duration * (1.0 - 0.12 * (count - 1) as f64).max(0.55);
        let order = index as f64 / (count - 1).max(1) as f64;
        Self { start: self.start + (self.duration - own) * order, duration: own, ..*self }
    }

    /// `node` as it is at `time`; `None` while none of it shows.
    pub fn pose(&self, node: Node, time: f64, around: &Surroundings) -> Option<Node> {
        let present = self.presence(time);
        if present == 1.0 || present <= 0.0 {
            return (present > 0.0).then_some(node);
        }
        let Surroundings { area, pivot, canvas, drift } = *around;
        // An entrance travels towards its place and an exit away from it, both in the direction of its name.
        let away = (1.0 - present) * if self.is_exit { 1.0 } else { -1.0 };
        let drifted = |x: f64, y: f64| node.clone().moved(Vec2::new(x, y) * away * drift).faded(present);
        let slid = |x: f64, y: f64| {
            let outside = |towards: f64, before: f64, after: f64| if (towards > 0.0) == self.is_exit { after } else { before } + drift;
            let reach = Vec2::new(
                x * outside(x, area.x1 - canvas.x0, canvas.x1 - area.x0),
                y * outside(y, area.y1 - canvas.y0, canvas.y1 - area.y0),
            );
            node.clone().moved((reach * away).round())
        };
        let about = |transform: Affine| node.clone().transformed(about(pivot, transform));
        let quickly = (present * 2.5).min(1.0);
        Some(match self.preset {
            Preset::None => node,
            Preset::Fade => node.faded(present),
            Preset::FadeUp => drifted(0.0, -1.0),
            Preset::FadeDown => drifted(0.0, 1.0),
            Preset::FadeLeft => drifted(-1.0, 0.0),
            Preset::FadeRight => drifted(1.0, 0.0),
            Preset::SlideLeft => slid(-1.0, 0.0),
            Preset::SlideRight => slid(1.0, 0.0),
            Preset::SlideUp => slid(0.0, -1.0),
            Preset::SlideDown => slid(0.0, 1.0),
            Preset::Pop => about(Affine::scale(0.4 + 0.6 * present)).faded(quickly),
            Preset::Zoom => about(Affine::scale(0.82 + 0.18 * present)).faded(present),
            Preset::Stamp => about(Affine::scale(2.2 - 1.2 * present)).faded(present),
            // Where the spring would overshoot, it bounces back up instead.
            Preset::Drop => {
                node.moved((0.0, away.abs() * drift * if self.is_exit { 3.0 } else { -3.0 })).faded(quickly)
            }
            Preset::Spin => about(Affine::rotate(away * 2.6).pre_scale(present)).faded(quickly),
            Preset::Flip => {
                about(Affine::scale_non_uniform(1.0, (present * std::f64::consts::FRAC_PI_2).sin())).faded(quickly)
            }
            Preset::Blur => node.filtered(Filter::Blur((1.0 - present).max(0.0) * drift * 0.4)).faded(present),
            Preset::Rise => {
                let slot = area.inflate(drift, area.height() * 0.12);
                node.moved((0.0, -away * slot.height())).cropped(slot.expand())
            }
            Preset::Wipe | Preset::Draw | Preset::Typewriter => {
                let all = node.bounds(Affine::IDENTITY)?.expand();
                let edge = (all.width() * (1.0 - present)).round().max(0.0);
                node.cropped(if self.is_exit {
                    Rect { x0: all.x0 + edge, ..all }
                } else {
                    Rect { x1: all.x1 - edge, ..all }
                })
            }
        })
    }
}

impl Surroundings {
    /// For something whose canvas is not known, such as a part of a layer.
    pub fn local(area: Rect, canvas: Size, drift: f64) -> Self {
        Self {
            area,
            pivot: area.center(),
            canvas: Rect::from_center_size(area.center(), canvas * 2.0 - area.size()),
            drift,
        }
    }
}
