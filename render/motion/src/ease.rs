//! How a move is spread over its time.

use std::f64::consts::PI;

use twe_script::Easing;

use crate::INSTANT;

/// How far `time` is through the stretch that starts at `start` and lasts `length`, from 0 to 1.
pub fn progress(time: f64, start: f64, length: f64) -> f64 {
    if time >= start + length - INSTANT { 1.0 } else { ((time - start) / length).max(0.0) }
}

/// Eases from 0 to 1 as `share` does, and stays there beyond.
pub fn smooth(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Rises from 0 to 1 and falls again, as `share` goes from 0 to 1.
pub fn bump(share: f64) -> f64 {
    (share.clamp(0.0, 1.0) * PI).sin().powi(2)
}

#[derive(Debug, Clone, Copy)]
pub enum Ease {
    Smooth,
    /// Draws back first, then goes a little too far and settles.
    Lively,
    /// As `Lively`, with the small draw back and overshoot that suit a long way.
    Settling,
    /// Gets up to speed over this share of the time, keeps that speed, and slows down over the same share.
    Cruising(f64),
    /// The script's own.
    Given(Easing),
}

impl Ease {
    pub fn at(self, share: f64) -> f64 {
        match self {
            Self::Smooth => smooth(share),
            Self::Lively => smooth((share - 0.1) / 0.66) - 0.06 * bump(share / 0.3) + 0.1 * bump((share - 0.46) / 0.54),
            Self::Settling => {
                smooth((share - 0.08) / 0.76) - 0.025 * bump(share / 0.26) + 0.035 * bump((share - 0.58) / 0.42)
            }
            Self::Cruising(ramp) => {
                let speed = 1.0 / (1.0 - ramp);
                let from_rest = |time: f64| speed * time * time / (2.0 * ramp);
                match share.clamp(0.0, 1.0) {
                    early if early < ramp => from_rest(early),
                    late if late > 1.0 - ramp => 1.0 - from_rest(1.0 - late),
                    middle => speed * (middle - ramp / 2.0),
                }
            }
            Self::Given(easing) => easing.at(share),
        }
    }
}
