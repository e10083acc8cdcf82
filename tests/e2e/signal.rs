//! Measuring sound.

use ebur128::{EbuR128, Mode};

pub type Sound = [[f32; 2]];

pub fn between(sound: &Sound, from: f64, to: f64) -> &Sound {
    &sound[(from * 48_000.0) as usize..((to * 48_000.0) as usize).min(sound.len())]
}

fn meter(sound: &Sound) -> EbuR128 {
    let mut meter = EbuR128::new(2, 48_000, Mode::I | Mode::TRUE_PEAK).unwrap();
    meter.add_frames_f32(sound.as_flattened()).unwrap();
    meter
}

pub fn lufs(sound: &Sound) -> f64 {
    meter(sound).loudness_global().unwrap()
}

/// In dBTP.
pub fn true_peak(sound: &Sound) -> f64 {
    let meter = meter(sound);
    20.0 * meter.true_peak(0).unwrap().max(meter.true_peak(1).unwrap()).log10()
}

pub fn peak(sound: &Sound) -> f32 {
    sound.as_flattened().iter().fold(0.0, |peak, sample| peak.max(sample.abs()))
}

/// The amplitude of one frequency in the left channel.
pub fn tone(sound: &Sound, hertz: f64) -> f64 {
    let angle = |index: usize| index as f64 / 48_000.0 * hertz * std::f64::consts::TAU;
    let sum = |wave: fn(f64) -> f64| {
        sound.iter().enumerate().map(|(index, it)| f64::from(it[0]) * wave(angle(index))).sum::<f64>()
    };
    2.0 * sum(f64::sin).hypot(sum(f64::cos)) / sound.len() as f64
}

/// The seconds until the first sample above `level`.
pub fn onset(sound: &Sound, level: f32) -> f64 {
    sound.iter().position(|sample| sample[0].abs() > level).unwrap() as f64 / 48_000.0
}

/// The largest step between neighbouring samples.
pub fn largest_step(sound: &Sound) -> f32 {
    sound.windows(2).map(|pair| (pair[1][0] - pair[0][0]).abs()).fold(0.0, f32::max)
}
