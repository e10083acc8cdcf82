//! Mel cepstra, normalised so that two voices saying the same sound lie near each other.

use std::f32::consts::{PI, TAU};

use realfft::RealFftPlanner;

use crate::{Result, SpeechError, timing::Recital};

/// Seconds from one frame to the next.
pub const HOP: f64 = 0.01;
const RATE: u32 = 16_000;
const WINDOW: usize = 512;
const BANDS: usize = 26;
/// The lower cepstra carry the sound; the higher ones carry the speaker.
pub const CEPSTRA: usize = 8;

pub type Frame = [f32; 2 * CEPSTRA];

/// The frames in which someone speaks.
pub struct Features {
    pub frames: Vec<Frame>,
    pub times: Vec<f64>,
}

impl Features {
    pub fn of(sound: &Recital) -> Result<Self> {
        let samples = twe_media::resample(&sound.samples, sound.rate.max(1000), RATE).map_err(SpeechError::new)?;
        let spectra = mel_spectra(&samples);
        let mut powers: Vec<f32> = spectra.iter().map(|bands| bands.iter().sum()).collect();
        let loud = powers.clone();
        powers.sort_by(f32::total_cmp);
        let percentile = |share: f64| powers.get((powers.len() as f64 * share) as usize).copied().unwrap_or(0.0);
        // Speech is what stands clear of the room's noise and is within 33 dB of the loud parts.
        let (noise, peak) = (percentile(0.03), percentile(0.95));
        let threshold = (noise * 3.0).clamp(peak / 2000.0, peak / 30.0).max(1e-9);

        let cosines: [[f32; BANDS]; CEPSTRA] = std::array::from_fn(|k| {
            std::array::from_fn(|band| (PI * k as f32 * (band as f32 + 0.5) / BANDS as f32).cos())
        });
        let cepstrum = |bands: &[f32; BANDS]| {
            let logs = bands.map(|power| (power + threshold / BANDS as f32).ln());
            cosines.map(|row| row.iter().zip(logs).map(|(cosine, log)| cosine * log).sum::<f32>())
        };
        let cepstra: Vec<_> = spectra.iter().map(cepstrum).collect();
        let spoken: Vec<_> = (0..loud.len())
            .filter(|at| loud[at.saturating_sub(1)..loud.len().min(at + 2)].iter().any(|it| *it > threshold))
            .collect();
        let frame = |at: &usize| -> Frame {
            let (before, after) = (cepstra[at.saturating_sub(2)], cepstra[(at + 2).min(cepstra.len() - 1)]);
            std::array::from_fn(
                |k| if k < CEPSTRA { cepstra[*at][k] } else { after[k - CEPSTRA] - before[k - CEPSTRA] },
            )
        };
        let mut frames: Vec<_> = spoken.iter().map(frame).collect();
        for k in 0..2 * CEPSTRA {
            let count = frames.len() as f32;
            let mean = frames.iter().map(|frame| frame[k]).sum::<f32>() / count;
            let deviation =
                (frames.iter().map(|frame| (frame[k] - mean).powi(2)).sum::<f32>() / count).sqrt().max(1e-6);
            let weight = 1.0 / (1.0 + 0.2 * (k % CEPSTRA) as f32);
            frames.iter_mut().for_each(|frame| frame[k] = (frame[k] - mean) / deviation * weight);
        }
        Ok(Self { frames, times: spoken.into_iter().map(|at| at as f64 * HOP).collect() })
    }
}

fn mel_spectra(samples: &[f32]) -> Vec<[f32; BANDS]> {
    let fft = RealFftPlanner::new().plan_fft_forward(WINDOW);
    let (mut input, mut output) = (fft.make_input_vec(), fft.make_output_vec());
    let mel = |hertz: f32| (1.0 + hertz / 700.0).ln();
    let band_of = |bin: usize| {
        (mel(bin as f32 * RATE as f32 / WINDOW as f32) - mel(100.0)) / (mel(7600.0) - mel(100.0)) * (BANDS + 1) as f32
    };
    let bands: Vec<_> = (0..output.len()).map(band_of).collect();
    let window: Vec<_> = (0..WINDOW).map(|n| 0.5 - 0.5 * (TAU * n as f32 / WINDOW as f32).cos()).collect();
    let spectrum = |centre: usize| {
        let sample =
            |n: usize| (centre + n).checked_sub(WINDOW / 2 + 1).and_then(|at| samples.get(at)).copied().unwrap_or(0.0);
        input.iter_mut().enumerate().for_each(|(n, slot)| *slot = (sample(n + 1) - 0.9 * sample(n)) * window[n]);
        // It fails only for buffers of the wrong length.
        fft.process(&mut input, &mut output).ok();
        let mut powers = [0.0; BANDS + 2];
        for (bin, band) in output.iter().zip(&bands).filter(|(_, band)| (0.0..(BANDS + 1) as f32).contains(*band)) {
            powers[*band as usize] += bin.norm_sqr() * (1.0 - band.fract());
            powers[*band as usize + 1] += bin.norm_sqr() * band.fract();
        }
        std::array::from_fn(|band| powers[band + 1])
    };
    (0..samples.len()).step_by((f64::from(RATE) * HOP) as usize).map(spectrum).collect()
}
