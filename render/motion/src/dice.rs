//! Chance that is the same every time.

use std::hash::Hash;

use twe_store::Digest;

use crate::{Lerp, smooth};

/// Each question has its own answer, so asking a new one changes no other.
#[derive(Debug, Clone, Copy)]
pub struct Dice(Digest);

impl Dice {
    pub fn new(seed: impl Hash) -> Self {
        Self(Digest::of(seed))
    }

    /// From 0 up to 1.
    pub fn roll(self, question: impl Hash) -> f64 {
        f64::from(Digest::of((self.0, question)).0 as u32) / (f64::from(u32::MAX) + 1.0)
    }

    pub fn between(self, question: impl Hash, low: f64, high: f64) -> f64 {
        low + (high - low) * self.roll(question)
    }

    pub fn pick<'a, T>(self, question: &str, options: &'a [T]) -> Option<&'a T> {
        options.get((self.roll(question) * options.len() as f64) as usize)
    }

    /// Wanders smoothly between −1 and 1, to a new value at each whole `time`.
    pub fn wander(self, question: &str, time: f64) -> f64 {
        let at = |step: f64| self.between((question, step as i64), -1.0, 1.0);
        let step = time.floor();
        at(step).lerp(at(step + 1.0), smooth(time - step))
    }
}
