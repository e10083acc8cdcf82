//! Changes speed and keeps pitch, by overlapping grains that are each shifted to continue the last (WSOLA).

use std::{collections::VecDeque, f32::consts::PI};

use twe_media::{Result, Sample};

use super::Stream;

/// Samples put out for each grain: 15 ms.
const HOP: usize = 720;
/// How far a grain may shift: over half the period of the lowest voices.
const SEARCH: usize = 360;

pub struct Stretch {
    source: Box<dyn Stream>,
    speed: f64,
    /// The source from sample `first` on, padded with silence past `end`.
    input: Vec<Sample>,
    first: usize,
    end: Option<usize>,
    /// Where the last grain would go on.
    continuation: usize,
    grains: usize,
    ready: VecDeque<Sample>,
}

impl Stretch {
    pub fn new(source: Box<dyn Stream>, speed: f64) -> Self {
        Self {
            source,
            speed,
            input: Vec::new(),
            first: 0,
            end: None,
            continuation: 0,
            grains: 0,
            ready: VecDeque::new(),
        }
    }

    /// False once the source is used up.
    fn grain(&mut self) -> Result<bool> {
        let ideal = ((self.grains * HOP) as f64 * self.speed) as usize;
        let (have, need) = (self.input.len(), (ideal + SEARCH).max(self.continuation) + HOP - self.first);
        if need > have {
            self.input.resize(need, [0.0; 2]);
            let read = self.source.read(&mut self.input[have..])?;
            self.end = self.end.or((read < need - have).then_some(self.first + have + read));
        }
        if self.end.is_some_and(|end| ideal >= end) {
            return Ok(false);
        }
        let grain = |start: usize| &self.input[start - self.first..][..HOP];
        let likeness = |start: usize| {
            let pairs =
                grain(start).iter().zip(grain(self.continuation)).step_by(4).map(|(a, b)| (a[0] + a[1], b[0] + b[1]));
            let (product, energy) =
                pairs.fold((0.0, 1e-9), |(product, energy), (a, b)| (product + a * b, energy + a * a));
            // Between equals, as in silence, the least shift wins.
            product / f32::sqrt(energy) - start.abs_diff(ideal) as f32 * 1e-9
        };
        let starts =
            (ideal.saturating_sub(SEARCH).max(self.first)..=ideal + SEARCH).map(|start| (likeness(start), start));
        let best = starts.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(ideal, |(_, start)| start);
        for (index, (old, new)) in grain(self.continuation).iter().zip(grain(best)).enumerate() {
            let share = 0.5 - 0.5 * (PI * index as f32 / HOP as f32).cos();
            self.ready.push_back([0, 1].map(|channel| old[channel] + (new[channel] - old[channel]) * share));
        }
        (self.continuation, self.grains) = (best + HOP, self.grains + 1);
        let keep = ideal.saturating_sub(SEARCH).min(self.continuation).max(self.first);
        self.input.drain(..keep - self.first);
        self.first = keep;
        Ok(true)
    }
}

impl Stream for Stretch {
    fn read(&mut self, out: &mut [Sample]) -> Result<usize> {
        while self.ready.len() < out.len() && self.grain()? {}
        let count = out.len().min(self.ready.len());
        out.iter_mut().zip(self.ready.drain(..count)).for_each(|(slot, sample)| *slot = sample);
        Ok(count)
    }
}
