//! Soft instruments, each a sum of decaying sines, and a small drum kit.

use std::f32::consts::TAU;

use super::{SAMPLE, closed, glide, noise, struck};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Instrument {
    ElectricPiano,
    Piano,
    Marimba,
    Pluck,
    Bell,
    Pad,
    Strings,
    Bass,
    Kick,
    Snare,
    Clap,
    Rim,
    Hat,
    Shaker,
    Tom,
    Cymbal,
}

/// A frequency ratio, a strength, and the seconds in which it falls by 1/e.
type Partial = (f32, f32, f32);

struct Timbre {
    partials: &'static [Partial],
    attack: f32,
    release: f32,
    /// Each partial sounds once at each of these ratios, which beat against each other.
    detunes: &'static [f32],
}

impl Instrument {
    /// One note: `pitch` is a MIDI number, held for `seconds`. Drums have their own length.
    pub fn play(self, pitch: i32, seconds: f32) -> Vec<f32> {
        let hertz = 440.0 * ((pitch - 69) as f32 / 12.0).exp2();
        let tone =
            |partials, attack, release, detunes| Timbre { partials, attack, release, detunes }.play(hertz, seconds);
        let mixed = |a: Vec<f32>, b: Vec<f32>| {
            a.iter().zip(b.into_iter().chain(std::iter::repeat(0.0))).map(|(a, b)| a + b).collect()
        };
        match self {
            Self::ElectricPiano => tone(
                &[(1.0, 1.0, 1.5), (2.0, 0.32, 0.8), (3.0, 0.1, 0.4), (4.0, 0.04, 0.25), (7.0, 0.035, 0.07)],
                0.005,
                0.3,
                &[0.9993, 1.0007],
            ),
            Self::Piano => tone(
                &[
                    (1.0, 1.0, 1.3),
                    (2.001, 0.45, 0.9),
                    (3.004, 0.22, 0.6),
                    (4.009, 0.12, 0.4),
                    (5.017, 0.06, 0.3),
                    (6.03, 0.03, 0.2),
                ],
                0.003,
                0.35,
                &[0.9996, 1.0004],
            ),
            Self::Marimba => tone(&[(1.0, 1.0, 0.24), (3.98, 0.3, 0.055), (9.9, 0.06, 0.015)], 0.002, 0.6, &[1.0]),
            Self::Pluck => tone(
                &[
                    (1.0, 1.0, 0.3),
                    (2.0, 0.5, 0.17),
                    (3.0, 0.3, 0.11),
                    (4.0, 0.17, 0.08),
                    (5.0, 0.1, 0.06),
                    (6.0, 0.05, 0.04),
                ],
                0.003,
                0.15,
                &[0.998, 1.002],
            ),
            Self::Bell => tone(
                &[(1.0, 1.0, 0.6), (2.0, 0.2, 0.4), (2.76, 0.14, 0.22), (5.4, 0.05, 0.09)],
                0.002,
                1.0,
                &[0.9995, 1.0005],
            ),
            Self::Pad => tone(&[(1.0, 1.0, 30.0), (2.0, 0.3, 12.0), (3.0, 0.1, 8.0)], 0.6, 0.9, &[0.997, 1.003]),
            Self::Strings => tone(
                &[(1.0, 1.0, 30.0), (2.0, 0.5, 30.0), (3.0, 0.3, 20.0), (4.0, 0.16, 12.0), (5.0, 0.08, 8.0)],
                0.45,
                0.7,
                &[0.996, 1.0003, 1.004],
            ),
            Self::Bass => {
                tone(&[(1.0, 1.0, 1.6), (2.0, 0.5, 0.8), (3.0, 0.2, 0.35), (4.0, 0.07, 0.15)], 0.008, 0.08, &[1.0])
            }
            Self::Kick => glide(0.32, &[1.0], |time| 50.0 + 85.0 * (-time / 0.028).exp(), struck(0.002, 0.085)),
            Self::Tom => {
                glide(0.6, &[1.0, 0.2], |time| hertz * (1.0 + 0.5 * (-time / 0.04).exp()), struck(0.002, 0.15))
            }
            Self::Snare => mixed(
                noise(0.25, 1, 0.6, |_| 2800.0, struck(0.001, 0.05)),
                glide(0.15, &[0.45], |_| 190.0, struck(0.001, 0.035)),
            ),
            // Three quick hands, and then the room.
            Self::Clap => noise(
                0.22,
                2,
                1.1,
                |_| 1400.0,
                |time| {
                    2.5 * struck(0.0005, if time < 0.02 { 0.004 } else { 0.04 })(if time < 0.02 {
                        time % 0.01
                    } else {
                        time - 0.02
                    })
                },
            ),
            Self::Rim => glide(0.07, &[1.0, 0.0, 0.35], |_| 560.0, struck(0.0005, 0.011)),
            Self::Hat => noise(0.1, 3, 1.2, |_| 9000.0, struck(0.001, 0.018)),
            Self::Shaker => noise(0.14, 4, 1.3, |_| 6000.0, struck(0.02, 0.025)),
            Self::Cymbal => mixed(
                noise(1.9, 5, 0.8, |time| 7500.0 - 900.0 * time, struck(0.003, 0.42)),
                noise(1.2, 6, 6.0, |_| 4200.0, struck(0.002, 0.25)),
            ),
        }
    }
}

impl Timbre {
    fn play(&self, hertz: f32, seconds: f32) -> Vec<f32> {
        /// Samples made at a time, each by its own oscillator, so that the loop vectorises.
        const LANES: usize = 16;
        let mut sound = vec![0.0; (((seconds + self.release) / SAMPLE) as usize).next_multiple_of(LANES)];
        for (index, (ratio, strength, decay)) in self.partials.iter().enumerate() {
            for (voice, detune) in self.detunes.iter().enumerate().filter(|_| hertz * ratio < 14_000.0) {
                // A decaying sine is a complex number multiplied by the same factor at each step.
                let at = |steps: usize, phase: f32| {
                    let time = steps as f32 * SAMPLE;
                    let (sin, cos) = (TAU * hertz * ratio * detune * time + phase).sin_cos();
                    [cos, sin].map(|part| part * (-time / decay).exp())
                };
                let (phase, [step_re, step_im]) = (voice as f32 * (0.4 + index as f32), at(LANES, 0.0));
                let start = |part: usize| {
                    std::array::from_fn::<_, LANES, _>(|lane| {
                        at(lane, phase)[part] * strength / self.detunes.len() as f32
                    })
                };
                let (mut re, mut im) = (start(0), start(1));
                for chunk in sound.as_chunks_mut::<LANES>().0.iter_mut().take((decay * 12.0 / SAMPLE) as usize / LANES)
                {
                    for lane in 0..LANES {
                        chunk[lane] += im[lane];
                        (re[lane], im[lane]) =
                            (re[lane] * step_re - im[lane] * step_im, re[lane] * step_im + im[lane] * step_re);
                    }
                }
            }
        }
        for (index, sample) in sound.iter_mut().enumerate() {
            let time = index as f32 * SAMPLE;
            let (rise, fall) = ((time / self.attack).min(1.0), (1.0 - (time - seconds) / self.release).clamp(0.0, 1.0));
            *sample *= rise * (2.0 - rise) * fall * fall;
        }
        closed(sound)
    }
}
