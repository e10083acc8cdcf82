//! What music and effects are made of: instruments, noise and a room.

mod instrument;
mod reverb;

use std::f32::consts::{PI, TAU};

pub use instrument::Instrument;
pub use reverb::Reverb;
use twe_media::{RATE, Sample};

const SAMPLE: f32 = 1.0 / RATE as f32;

/// The sample times of a sound of this length.
fn times(seconds: f32) -> impl Iterator<Item = f32> {
    (0..(seconds * RATE as f32) as usize).map(|index| index as f32 * SAMPLE)
}

/// Rises over `attack` seconds, then falls by 1/e every `decay` seconds.
pub fn struck(attack: f32, decay: f32) -> impl Fn(f32) -> f32 {
    move |time| (time / attack).min(1.0) * (-time / decay).exp()
}

/// Takes the last 10 ms down to silence.
fn closed(mut sound: Vec<f32>) -> Vec<f32> {
    sound.iter_mut().rev().take(480).enumerate().for_each(|(index, sample)| *sample *= index as f32 / 480.0);
    sound
}

/// A tone whose pitch and level are functions of time, with harmonics at these strengths.
pub fn glide(seconds: f32, harmonics: &[f32], hertz: impl Fn(f32) -> f32, level: impl Fn(f32) -> f32) -> Vec<f32> {
    let mut phase = 0.0;
    let sample = |time| {
        phase = (phase + hertz(time) * SAMPLE).fract();
        level(time)
            * harmonics
                .iter()
                .zip(1_u8..)
                .map(|(strength, n)| strength * (TAU * phase * f32::from(n)).sin())
                .sum::<f32>()
    };
    closed(times(seconds).map(sample).collect())
}

/// Noise through a band-pass filter (a trapezoidal state-variable one) whose centre is a function of time.
pub fn noise(seconds: f32, seed: u64, q: f32, hertz: impl Fn(f32) -> f32, level: impl Fn(f32) -> f32) -> Vec<f32> {
    let (mut random, mut band, mut low) = (fastrand::Rng::with_seed(seed), 0.0, 0.0);
    let sample = |time| {
        let g = (PI * hertz(time) * SAMPLE).tan();
        let out = (band + g * (random.f32() * 2.0 - 1.0 - low)) / (1.0 + g * (g + 1.0 / q));
        (band, low) = (2.0 * out - band, low + 2.0 * g * out);
        out / q * level(time)
    };
    closed(times(seconds).map(sample).collect())
}

/// Adds a mono sound to a stereo one. `pan` runs from −1 to 1, at constant power.
pub fn add(target: &mut [Sample], sound: &[f32], gain: f32, pan: f32) {
    let (right, left) = ((pan + 1.0) * PI / 4.0).sin_cos();
    for (target, sample) in target.iter_mut().zip(sound) {
        *target = [target[0] + sample * gain * left, target[1] + sample * gain * right];
    }
}
