//! Small motions that never stop.

use std::f64::consts::TAU;

use kurbo::{Affine, Point, Rect};
use twe_script::Idle;

use crate::{Thing, about};

/// Degrees a second.
const SPIN: f64 = 45.0;

impl Thing {
    /// From −1 to 1 and back in about `period` seconds. Each thing has its own pace and phase.
    fn wave(&self, period: f64, time: f64) -> f64 {
        let period = period * self.dice.between("pace", 0.9, 1.1);
        ((time / period + self.dice.roll("phase")) * TAU).sin()
    }

    /// In its own coordinates, where its body fills `area`.
    pub(crate) fn idle_transform(&self, area: Rect, time: f64) -> Affine {
        let pivot = self.pivot_in(area);
        match self.idle {
            Some(Idle::Float) => Affine::translate((0.0, self.wave(3.2, time) * area.area().sqrt() * 0.04)),
            Some(Idle::Spin) => about(pivot, Affine::rotate((SPIN * (time - self.life.start)).to_radians())),
            Some(Idle::Pulse) => about(pivot, Affine::scale(1.0 + 0.045 * self.wave(1.7, time))),
            Some(Idle::Sway) => {
                let foot = if self.pivot.is_some() { pivot } else { Point::new(pivot.x, area.y1) };
                about(foot, Affine::rotate((4.0 * self.wave(3.0, time)).to_radians()))
            }
            Some(Idle::Wobble) => {
                let squash = 0.045 * self.wave(1.3, time);
                let rock = (4.0 * self.wave(2.3, time)).to_radians();
                about(pivot, Affine::scale_non_uniform(1.0 + squash, 1.0 - squash).then_rotate(rock))
            }
            Some(Idle::Twinkle) => about(pivot, Affine::scale(0.92 + 0.08 * self.wave(1.5, time))),
            Some(Idle::Flow) | None => Affine::IDENTITY,
        }
    }

    pub(crate) fn idle_opacity(&self, time: f64) -> f64 {
        if self.idle == Some(Idle::Twinkle) { 0.68 + 0.32 * self.wave(1.5, time) } else { 1.0 }
    }
}
