//! Values that move from pose to pose, and may be interrupted on the way.

use std::f64::consts::PI;

use crate::pose::Blend;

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
}

impl Ease {
    pub fn at(self, share: f64) -> f64 {
        match self {
            Self::Smooth => smooth(share),
            Self::Lively => smooth((share - 0.1) / 0.66) - 0.06 * bump(share / 0.3) + 0.1 * bump((share - 0.46) / 0.54),
        }
    }
}

struct Key<T> {
    start: f64,
    takes: f64,
    value: T,
    ease: Ease,
}

pub struct Track<T> {
    first: T,
    keys: Vec<Key<T>>,
}

impl<T: Blend> Track<T> {
    pub fn new(first: T) -> Self {
        Self { first, keys: Vec::new() }
    }

    /// Heads for `value` from `start` on, instead of whatever was planned from then.
    pub fn set(&mut self, start: f64, takes: f64, value: T, ease: Ease) {
        self.keys.truncate(self.keys.partition_point(|key| key.start < start));
        self.keys.push(Key { start, takes, value, ease });
    }

    /// Each move blends in over those still under way, so nothing jumps.
    pub fn at(&self, time: f64) -> T {
        let begun = &self.keys[..self.keys.partition_point(|key| key.start <= time)];
        let done = begun.iter().rposition(|key| key.start + key.takes <= time);
        let (from, moving) = done.map_or((self.first, begun), |done| (begun[done].value, &begun[done + 1..]));
        moving.iter().fold(from, |value, key| value.blend(key.value, key.ease.at((time - key.start) / key.takes)))
    }

    /// Where it is heading at `time`.
    pub fn goal(&self, time: f64) -> T {
        self.keys[..self.keys.partition_point(|key| key.start <= time)].last().map_or(self.first, |key| key.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lively_move_anticipates_overshoots_and_never_jumps_when_interrupted() {
        let mut track = Track::new(0.0);
        track.set(0.0, 1.0, 1.0, Ease::Lively);
        assert!(track.at(0.12) < -0.03 && track.at(0.75) > 1.05 && track.at(1.0) == 1.0);
        track.set(0.4, 0.5, -1.0, Ease::Lively);
        let step = |at: u32| (track.at(f64::from(at + 1) / 1000.0) - track.at(f64::from(at) / 1000.0)).abs();
        assert!((0..1200).all(|at| step(at) < 0.012) && track.at(0.9) == -1.0);
    }
}
