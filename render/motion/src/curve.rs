//! A property as a script animates it: keyframes or a formula, with the verbs' changes on top.

use std::ops::Range;

use twe_script::{Easing, Formula, Inputs};

use crate::{Ease, Lerp, Track, progress};

#[derive(Debug, Clone, Copy)]
pub struct Keyframe<T> {
    /// Without one, it lies evenly between its neighbours.
    pub time: Option<f64>,
    pub value: T,
    /// Leads into it.
    pub easing: Easing,
}

/// Fills in the times that are not given: evenly between their neighbours, or the ends of `life`.
pub fn spread(mut times: Vec<Option<f64>>, life: &Range<f64>) -> Vec<f64> {
    times.first_mut().map(|first| first.get_or_insert(life.start));
    times.last_mut().map(|last| last.get_or_insert(life.end));
    let given: Vec<_> = times.iter().enumerate().filter_map(|(index, time)| Some((index, (*time)?))).collect();
    let stretches = given.array_windows().flat_map(|[(first, from), (last, to)]| {
        (0..last - first).map(move |step| from.lerp(*to, step as f64 / (last - first) as f64))
    });
    stretches.chain(given.last().map(|(_, time)| *time)).collect()
}

#[derive(Debug, Clone)]
struct Driver {
    formula: Formula,
    life: Range<f64>,
    copy: usize,
    copies: usize,
}

impl Driver {
    fn at(&self, time: f64) -> Option<f64> {
        self.formula.value(&Inputs {
            seconds: (time - self.life.start).max(0.0),
            share: progress(time, self.life.start, self.life.end - self.life.start),
            copy: self.copy as f64,
            copies: self.copies as f64,
        })
    }
}

#[derive(Debug, Clone)]
pub struct Curve<T> {
    /// With a formula, this holds the value for the times at which that gives none.
    keyframes: Track<T>,
    driver: Option<Box<Driver>>,
    changes: Track<T>,
}

impl<T: Lerp> Curve<T> {
    pub fn constant(value: T) -> Self {
        Self { keyframes: Track::new(value), driver: None, changes: Track::new(value) }
    }

    pub fn between(from: T, to: T, time: Range<f64>, easing: Easing) -> Self {
        let mut curve = Self::constant(from);
        curve.keyframes.add(time.start, time.end - time.start, to, Ease::Given(easing));
        curve
    }

    /// Keyframes with no time lie evenly between their neighbours, or the ends of `life`. `None` if there are none.
    pub fn new(mut keys: Vec<Keyframe<T>>, life: &Range<f64>) -> Option<Self> {
        let times = spread(keys.iter().map(|key| key.time).collect(), life);
        keys.iter_mut().zip(times).for_each(|(key, time)| key.time = Some(time));
        let time = |key: &Keyframe<T>| key.time.unwrap_or(life.end);
        keys.sort_by(|a, b| time(a).total_cmp(&time(b)));
        let mut curve = Self::constant(keys.first()?.value);
        for [before, key] in keys.array_windows() {
            curve.keyframes.add(time(before), time(key) - time(before), key.value, Ease::Given(key.easing));
        }
        Some(curve)
    }

    /// `otherwise` stands in where the formula gives no number.
    pub fn of_formula(formula: Formula, life: Range<f64>, otherwise: T) -> Self {
        Self { driver: Some(Box::new(Driver { formula, life, copy: 0, copies: 1 })), ..Self::constant(otherwise) }
    }

    /// Makes it the curve of one of several copies.
    pub fn number(&mut self, copy: usize, copies: usize) {
        if let Some(driver) = &mut self.driver {
            driver.copy = copy;
            driver.copies = copies;
        }
    }

    /// Glides to `value`, and stays there whatever the keyframes do.
    pub fn change(&mut self, start: f64, takes: f64, value: T, ease: Ease) {
        self.changes.add(start, takes, value, ease);
    }

    pub fn at(&self, time: f64) -> T {
        let driven = self.driver.as_ref().and_then(|driver| T::of_number(driver.at(time)?));
        self.changes.over(driven.unwrap_or_else(|| self.keyframes.at(time)), time)
    }

    /// What verbs do to it.
    pub fn changes(&self) -> &Track<T> {
        &self.changes
    }

    pub fn is_constant(&self) -> bool {
        self.driver.is_none() && self.keyframes.is_constant() && self.changes.is_constant()
    }

    /// The values that it takes at its keyframes, or at even steps through a formula's life.
    pub fn values(&self) -> Vec<T> {
        const STEPS: u32 = 64;
        let Some(driver) = &self.driver else { return self.keyframes.values().collect() };
        (0..=STEPS)
            .map(|step| self.at(driver.life.start.lerp(driver.life.end, f64::from(step) / f64::from(STEPS))))
            .collect()
    }

    /// When it takes its last value.
    pub fn end(&self) -> f64 {
        let driven = self.driver.iter().map(|driver| driver.life.end);
        self.keyframes.arrivals().chain(driven).fold(0.0, f64::max)
    }
}
