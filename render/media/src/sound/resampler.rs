//! Changes the sample rate, with no delay and an exact length.

use std::collections::VecDeque;

use rubato::{Fft, FixedSync, Resampler as _, audioadapter_buffers::direct::InterleavedSlice};

use super::Sample;

pub struct Resampler {
    pub from: u32,
    to: u32,
    fft: Fft<f32>,
    pending: Vec<Sample>,
    block: Vec<Sample>,
    /// The filter's delay, which is dropped from the start.
    to_skip: usize,
    taken: u64,
    given: u64,
}

impl Resampler {
    pub fn new(from: u32, to: u32) -> Result<Self, String> {
        if !(1000..=768_000).contains(&from) {
            return Err(format!("its sample rate is {from} Hz"));
        }
        let fft = Fft::new(from as usize, to as usize, 1024, 2, FixedSync::Both).map_err(|error| error.to_string())?;
        let (block, to_skip) = (vec![[0.0; 2]; fft.output_frames_max()], fft.output_delay());
        Ok(Self { from, to, fft, pending: Vec::new(), block, to_skip, taken: 0, given: 0 })
    }

    pub fn push(&mut self, input: &[Sample], out: &mut VecDeque<Sample>) {
        self.taken += input.len() as u64;
        self.pending.extend(input);
        self.run(out);
    }

    pub fn finish(&mut self, out: &mut VecDeque<Sample>) {
        let (delay, block) =
            (self.fft.output_delay() * self.from as usize / self.to as usize, self.fft.input_frames_next());
        self.pending.resize(self.pending.len() + delay + 2 * block, [0.0; 2]);
        self.run(out);
    }

    fn run(&mut self, out: &mut VecDeque<Sample>) {
        let due = (self.taken * u64::from(self.to) + u64::from(self.from / 2)) / u64::from(self.from);
        let (size, room) = (self.fft.input_frames_next(), self.block.len());
        for input in self.pending.chunks_exact(size) {
            let input = InterleavedSlice::new(input.as_flattened(), 2, size);
            let output = InterleavedSlice::new_mut(self.block.as_flattened_mut(), 2, room);
            let (Ok(input), Ok(mut output)) = (input, output) else { continue };
            let made = self.fft.process_into_buffer(&input, &mut output, None).map_or(0, |(_, made)| made);
            let skipped = self.to_skip.min(made);
            let count = (made - skipped).min((due - self.given) as usize);
            out.extend(&self.block[skipped..skipped + count]);
            self.to_skip -= skipped;
            self.given += count as u64;
        }
        self.pending.drain(..self.pending.len() / size * size);
    }
}

/// Resamples a whole mono sound.
pub fn resample(mono: &[f32], from: u32, to: u32) -> Result<Vec<f32>, String> {
    if from == to {
        return Ok(mono.to_vec());
    }
    let (mut resampler, mut out) = (Resampler::new(from, to)?, VecDeque::new());
    resampler.push(&mono.iter().map(|sample| [*sample; 2]).collect::<Vec<_>>(), &mut out);
    resampler.finish(&mut out);
    Ok(out.into_iter().map(|[sample, _]| sample).collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_tone_keeps_its_phase_and_length() {
        let tone = |rate: u32| -> Vec<f32> {
            (0..rate).map(|n| (f64::from(n) / f64::from(rate) * 1000.0 * std::f64::consts::TAU).sin() as f32).collect()
        };
        let (made, exact) = (super::resample(&tone(22_050), 22_050, 48_000).unwrap(), tone(48_000));
        assert_eq!(made.len(), 48_000);
        let worst = (2000..46_000).map(|n| (made[n] - exact[n]).abs()).fold(0.0, f32::max);
        // A shift of one sample is 0.13.
        assert!(worst < 0.15, "{worst}");
    }
}
