//! A look-ahead limiter on true peaks, with no delay in its output.

use std::{collections::VecDeque, f32::consts::PI};

use twe_media::Sample;

/// −2 dBTP: lossy encoding adds up to a decibel, and the promise is −1 after decoding.
const CEILING: f32 = 0.794;
/// Samples over which the gain comes down before a peak.
const ATTACK: usize = 240;
/// How much of the way back to 1 the gain goes each sample: a time constant of 80 ms.
const RELEASE: f32 = 1.0 / 3840.0;
/// Samples on each side from which the values between samples are interpolated.
const REACH: usize = 12;
const DELAY: usize = ATTACK + REACH;

pub struct Limiter {
    /// Windowed sincs for a quarter, a half and three quarters of a sample.
    phases: [[f32; 2 * REACH]; 3],
    /// The input that has not been put out, after the history that interpolation needs.
    input: Vec<Sample>,
    /// The gains that samples in the attack window need, as a rising queue whose front is the least.
    needed: VecDeque<(usize, f32)>,
    /// The last `ATTACK` held gains, whose mean is the gain.
    held: VecDeque<f32>,
    held_sum: f64,
    count: usize,
}

impl Default for Limiter {
    fn default() -> Self {
        let tap = |phase: usize, index: usize| {
            let x = PI * (index as f32 - (REACH - 1) as f32 - (phase + 1) as f32 / 4.0);
            x.sin() / x * (0.5 + 0.5 * (x / REACH as f32).cos())
        };
        Self {
            phases: std::array::from_fn(|phase| std::array::from_fn(|index| tap(phase, index))),
            input: vec![[0.0; 2]; DELAY],
            needed: VecDeque::new(),
            held: vec![1.0; ATTACK].into(),
            held_sum: ATTACK as f64,
            count: 0,
        }
    }
}

impl Limiter {
    /// Over all calls, as many samples come out as went in.
    pub fn process(&mut self, block: &[Sample], is_last: bool, out: &mut Vec<Sample>) {
        self.input.extend(block);
        self.input.extend(std::iter::repeat_n([0.0; 2], if is_last { DELAY } else { 0 }));
        for newest in DELAY..self.input.len() {
            let needed = (CEILING / self.true_peak(&self.input[newest + 1 - 2 * REACH..=newest])).min(1.0);
            // The least gain over the window, then its mean over the same length: never above what any peak needs.
            while self.needed.pop_back_if(|(_, gain)| *gain >= needed).is_some() {}
            self.needed.push_back((self.count, needed));
            self.needed.pop_front_if(|(at, _)| *at + ATTACK < self.count);
            let last = self.held.back().copied().unwrap_or(1.0);
            let held = self.needed[0].1.min(last + (1.0 - last) * RELEASE + 1e-7);
            self.held_sum += f64::from(held) - f64::from(self.held.pop_front().unwrap_or(1.0));
            self.held.push_back(held);
            if self.count >= DELAY {
                out.push(self.input[newest - DELAY].map(|sample| sample * (self.held_sum / ATTACK as f64) as f32));
            }
            self.count += 1;
        }
        self.input.drain(..self.input.len() - DELAY);
    }

    /// The largest value from the window's middle sample up to the next.
    fn true_peak(&self, window: &[Sample]) -> f32 {
        let peak = window[REACH - 1..=REACH].as_flattened().iter().fold(0.0_f32, |peak, sample| peak.max(sample.abs()));
        if peak < CEILING / 2.0 {
            return peak;
        }
        let between = |taps: &[f32; 2 * REACH], channel: usize| {
            taps.iter().zip(window).map(|(tap, it)| tap * it[channel]).sum::<f32>().abs()
        };
        self.phases.iter().fold(peak, |peak, taps| peak.max(between(taps, 0)).max(between(taps, 1)))
    }
}
