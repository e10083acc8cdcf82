//! A room: eight delay lines that feed one another through a Hadamard matrix.

use twe_media::{RATE, Sample};

/// Primes, from 24 to 81 ms.
const LENGTHS: [usize; 8] = [1153, 1459, 1801, 2129, 2543, 2957, 3407, 3889];

pub struct Reverb {
    lines: [Vec<f32>; 8],
    positions: [usize; 8],
    /// What each line keeps of its signal on one pass.
    feedback: [f32; 8],
    /// The state of the low-pass that makes highs die first.
    damped: [f32; 8],
}

impl Reverb {
    /// `seconds` is how long it takes to fall by 60 dB.
    pub fn new(seconds: f32) -> Self {
        let feedback = LENGTHS.map(|length| 10_f32.powf(-3.0 * length as f32 / (seconds * RATE as f32)) / 8_f32.sqrt());
        Self { lines: LENGTHS.map(|length| vec![0.0; length]), positions: [0; 8], feedback, damped: [0.0; 8] }
    }

    /// Adds the room's answer to `send` onto `out`.
    pub fn add(&mut self, send: &[Sample], out: &mut [Sample]) {
        for (send, out) in send.iter().zip(out) {
            for line in 0..8 {
                self.damped[line] += 0.5 * (self.lines[line][self.positions[line]] - self.damped[line]);
            }
            let d = self.damped;
            *out = [out[0] + 0.3 * (d[0] - d[2] + d[4] - d[6]), out[1] + 0.3 * (d[1] - d[3] + d[5] - d[7])];
            let mut mixed: [f32; 8] = std::array::from_fn(|line| d[line] * self.feedback[line]);
            for span in [1, 2, 4] {
                mixed = std::array::from_fn(|line| {
                    if line & span == 0 { mixed[line] + mixed[line | span] } else { mixed[line ^ span] - mixed[line] }
                });
            }
            for line in 0..8 {
                // The constant keeps a dying tail out of the slow denormal numbers.
                self.lines[line][self.positions[line]] = mixed[line] + send[line % 2] + 1e-18;
                self.positions[line] =
                    if self.positions[line] + 1 == LENGTHS[line] { 0 } else { self.positions[line] + 1 };
            }
        }
    }
}
