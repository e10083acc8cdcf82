//! Values that move from one to the next, and may be interrupted on the way.

use crate::{Ease, INSTANT, Lerp, progress};

#[derive(Debug, Clone)]
struct Key<T> {
    start: f64,
    takes: f64,
    value: T,
    ease: Ease,
}

impl<T> Key<T> {
    fn end(&self) -> f64 {
        self.start + self.takes
    }
}

#[derive(Debug, Clone, Default)]
pub struct Track<T> {
    first: T,
    /// In the order of their starts.
    keys: Vec<Key<T>>,
}

impl<T: Lerp> Track<T> {
    pub fn new(first: T) -> Self {
        Self { first, keys: Vec::new() }
    }

    /// Heads for `value` from `start` on, until a move that starts later takes over.
    pub fn add(&mut self, start: f64, takes: f64, value: T, ease: Ease) {
        self.keys.insert(self.begun(start).len(), Key { start, takes, value, ease });
    }

    /// Heads for `value` from `start` on, instead of whatever was planned from then.
    pub fn set(&mut self, start: f64, takes: f64, value: T, ease: Ease) {
        self.keys.truncate(self.keys.partition_point(|key| key.start < start));
        self.add(start, takes, value, ease);
    }

    fn begun(&self, time: f64) -> &[Key<T>] {
        &self.keys[..self.keys.partition_point(|key| key.start <= time + INSTANT)]
    }

    pub fn at(&self, time: f64) -> T {
        self.over(self.first, time)
    }

    /// The value at `time`, where it would be `under` without any move.
    /// Each move blends in over those still under way, so nothing jumps.
    pub fn over(&self, under: T, time: f64) -> T {
        let begun = self.begun(time);
        let (from, moving) = match begun.iter().rposition(|key| key.end() <= time + INSTANT) {
            Some(done) => (begun[done].value, &begun[done + 1..]),
            None => (under, begun),
        };
        moving.iter().fold(from, |value, key| value.lerp(key.value, key.ease.at(progress(time, key.start, key.takes))))
    }

    /// Where it is heading at `time`.
    pub fn goal(&self, time: f64) -> T {
        self.begun(time).last().map_or(self.first, |key| key.value)
    }

    pub fn is_constant(&self) -> bool {
        self.keys.is_empty()
    }

    /// The first value, and each that it heads for.
    pub fn values(&self) -> impl Iterator<Item = T> {
        [self.first].into_iter().chain(self.keys.iter().map(|key| key.value))
    }

    /// When each move starts.
    pub fn departures(&self) -> impl Iterator<Item = f64> {
        self.keys.iter().map(|key| key.start)
    }

    /// When each move ends.
    pub fn arrivals(&self) -> impl Iterator<Item = f64> {
        self.keys.iter().map(Key::end)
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
