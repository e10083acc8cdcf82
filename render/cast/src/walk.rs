//! A walk. Each foot stays where it is put down until its next step, so nothing slides.

use std::{f64::consts::PI, ops::Range};

use kurbo::Vec2;
use twe_motion::{Lerp, smooth};

use crate::pose::{Gait, SIDES};

/// Seconds that a step takes where there is no hurry.
const STEP: f64 = 0.3;

#[derive(Debug, Clone)]
pub struct Walk {
    /// The time that it may take.
    pub time: Range<f64>,
    pub from: f64,
    pub to: f64,
}

impl Walk {
    /// Where the body is, and the feet from there. `apart` is how far each foot stands from the middle.
    pub fn at(&self, time: f64, (legs, apart): (f64, f64)) -> (f64, Gait) {
        let distance = self.to - self.from;
        // The first step and the last are half ones.
        let steps = (distance.abs() / (legs * 0.82).max(150.0)).ceil().max(1.0) + 1.0;
        let (stride, takes) = (distance / (steps - 1.0), (self.time.end - self.time.start).min(steps * STEP));
        let made = ((time - self.time.start) / takes).clamp(0.0, 1.0) * steps;
        let body = self.from
            + match made {
                ..1.0 => stride * made * made / 2.0,
                _ if made > steps - 1.0 => distance - stride * (steps - made).powi(2) / 2.0,
                _ => stride * (made - 0.5),
            };
        let (current, share) = (made.floor(), made.fract());
        let foot = |side: f64| {
            // Where it lands in a step. On the way the feet fall in line, as they do seen from the side.
            let plant = |step: f64| match step {
                ..0.0 => self.from + side * apart,
                _ if step >= steps - 2.0 => self.to + side * apart,
                _ => self.from + (step + 1.0) * stride + side * apart * 0.2,
            };
            let is_stepping = current < steps && (current % 2.0 == 0.0) == (side * distance > 0.0);
            if !is_stepping {
                return (Vec2::new(plant(current - 1.0) - body - side * apart, 0.0), 0.0);
            }
            let x = plant(current - 2.0).lerp(plant(current), smooth(share));
            let effort = (stride.abs() / 120.0).min(1.0);
            // The heel leaves first, and lands first.
            let tilt = (share * 2.0 * PI).sin() * 0.42 * effort * distance.signum();
            (Vec2::new(x - body - side * apart, -(share * PI).sin() * (16.0 + legs * 0.13) * effort), tilt)
        };
        // A shuffle of one step does not turn the body far.
        let heading = smooth(made.min(steps - made) / 0.9) * (distance / 320.0).clamp(-1.0, 1.0);
        (body, Gait { feet: SIDES.map(foot), heading })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_foot_is_always_planted_and_both_end_under_the_body() {
        for to in [-1100.0, 90.0, 700.0] {
            let walk = Walk { time: 0.0..1.6, from: 0.0, to };
            let feet = |time: f64| {
                let (body, gait) = walk.at(time, (270.0, 45.0));
                gait.feet.map(|(foot, _)| foot + Vec2::new(body, 0.0))
            };
            for step in 0..1700 {
                let (now, next) = (feet(f64::from(step) / 1000.0), feet(f64::from(step + 1) / 1000.0));
                let moved = [0, 1].map(|foot| (next[foot] - now[foot]).length());
                assert!(moved[0].min(moved[1]) < 0.5 && moved[0].max(moved[1]) < 4.0, "{to} {step} {moved:?}");
            }
            assert!(feet(1.6).iter().all(|foot| (*foot - Vec2::new(to, 0.0)).length() < 1e-6));
        }
    }
}
