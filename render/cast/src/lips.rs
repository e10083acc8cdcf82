//! Lip-sync: from the times of phonemes and the level of the sound to the shape of a mouth.

use std::ops::Range;

use twe_motion::smooth;
use twe_speech::Utterance;

use crate::{Library, pose::Mouth};

/// Seconds on each side over which one shape blends into the next.
const BLEND: f64 = 0.05;
/// Seconds that lips take to part or to meet.
const SNAP: f64 = 0.04;
/// The least that m, b and p hold the lips together: a frame at 24 a second, so that one always shows it.
const CLOSURE: f64 = 0.042;
/// A frame shows until the next, and lips move before they sound, so it takes a later mouth.
const LEAD: f64 = 0.024;
/// The shortest silence that closes the mouth, in levels. A shorter one is part of a t or a k.
const PAUSE: usize = 9;

struct Sound {
    time: Range<f64>,
    name: &'static str,
    shape: Mouth,
    is_stressed: bool,
}

/// One character's speech in a scene.
#[derive(Default)]
pub struct Lips {
    /// Both in order of time.
    sounds: Vec<Sound>,
    closed: Vec<Range<f64>>,
}

/// The level from which on a sound counts as silence. It rises with a recording's noise.
fn silence(levels: &[u8]) -> u8 {
    let mut sorted = levels.to_vec();
    sorted.sort_unstable();
    let (Some(peak), Some(noise)) = (sorted.first(), sorted.get(sorted.len() * 19 / 20)) else { return 0 };
    noise.saturating_sub(5).clamp(peak.saturating_add(22), peak.saturating_add(36)).min(70)
}

/// The time of each sound, the name of its shape, and whether it is stressed.
fn sounds(library: &'static Library, utterance: &Utterance) -> Vec<(Range<f64>, &'static str, bool)> {
    let name = |symbol: char| {
        library.mouths.iter().find(|(_, mouth)| mouth.sounds.contains(symbol)).map_or("eh", |(name, _)| name.as_str())
    };
    if !utterance.phonemes.is_empty() {
        return utterance.phonemes.iter().map(|it| (it.start..it.end, name(it.symbol), it.stressed)).collect();
    }
    // A recording with no text has only its loudness to go by.
    let levels: Vec<_> = utterance.levels.chunks(5).filter_map(|chunk| chunk.iter().min().copied()).collect();
    let step = 5.0 * Utterance::LEVEL_STEP;
    let guess = |(index, level): (usize, &u8)| {
        let loudest = |reach: usize| levels.iter().skip(index.saturating_sub(reach)).take(2 * reach + 1).min();
        let under = level - loudest(20).unwrap_or(level);
        let shapes = ["ah", "eh", "oh", "ee", "ss"];
        let name = shapes[(usize::from(under) / 4).min(shapes.len() - 1)];
        (index as f64 * step..(index + 1) as f64 * step, name, under < 4 && loudest(3) == Some(level))
    };
    let threshold = silence(&utterance.levels);
    levels.iter().enumerate().filter(|(_, level)| **level < threshold).map(guess).collect()
}

impl Lips {
    /// Adds a line, which must start after the last one.
    pub fn add(&mut self, library: &'static Library, start: f64, utterance: &Utterance) {
        let (mut closed, threshold) = (Vec::new(), silence(&utterance.levels));
        for (time, name, is_stressed) in sounds(library, utterance) {
            let time = start + time.start..start + time.end;
            let Some(mut shape) = library.mouths.get(name).map(|mouth| mouth.shape) else { continue };
            shape.open *= if is_stressed { 1.1 } else { 0.85 };
            if name == "mbp" {
                let (middle, half) =
                    ((time.start + time.end) / 2.0, ((time.end - time.start) * 0.6).max(CLOSURE) / 2.0);
                closed.push(middle - half..middle + half);
            }
            self.sounds.push(Sound { time, name, shape, is_stressed });
        }
        let mut time = start;
        for run in utterance.levels.chunk_by(|a, b| (*a >= threshold) == (*b >= threshold)) {
            let end = time + run.len() as f64 * Utterance::LEVEL_STEP;
            let is_at_edge = time == start || end >= start + utterance.duration;
            closed.extend((run[0] >= threshold && (run.len() >= PAUSE || is_at_edge)).then_some(time..end));
            time = end;
        }
        closed.sort_by(|a, b| a.start.total_cmp(&b.start));
        for span in closed {
            match self.closed.last_mut() {
                Some(last) if last.end >= span.start => last.end = last.end.max(span.end),
                _ => self.closed.push(span),
            }
        }
    }

    /// When each stressed sound from `start` on begins.
    pub fn stresses(&self, start: f64) -> impl Iterator<Item = f64> {
        let from = self.sounds.partition_point(|sound| sound.time.start < start);
        self.sounds[from..].iter().filter(|sound| sound.is_stressed).map(|sound| sound.time.start)
    }

    /// The mouth, and the name of the shape that it is most like.
    pub fn at(&self, time: f64) -> (Mouth, &'static str) {
        let time = time + LEAD;
        let from = self.sounds.partition_point(|sound| sound.time.end < time - BLEND);
        let (mut mouth, mut strongest, mut least) = (Mouth::default(), (0.0, "rest"), 0.0_f64);
        for sound in self.sounds[from..].iter().take_while(|sound| sound.time.start < time + BLEND) {
            let passed = |edge: f64| smooth((time - edge) / (2.0 * BLEND) + 0.5);
            let weight = passed(sound.time.start) - passed(sound.time.end);
            mouth = mouth.plus(sound.shape, weight);
            strongest = if weight > strongest.0 && sound.name != "mbp" { (weight, sound.name) } else { strongest };
            // However short a stressed vowel is, its neighbours do not swallow it.
            if sound.is_stressed {
                least = least.max(sound.shape.open * (1.0 - smooth(distance(&sound.time, time) / SNAP)));
            }
        }
        let next = self.closed.partition_point(|span| span.end < time);
        let near = self.closed.iter().skip(next.saturating_sub(1)).take(2).map(|span| distance(span, time));
        mouth.open = mouth.open.max(least) * smooth(near.fold(SNAP, f64::min) / SNAP);
        let shut = if mouth.press > 0.4 { "mbp" } else { "rest" };
        (mouth, if mouth.open < 0.1 { shut } else { strongest.1 })
    }
}

fn distance(span: &Range<f64>, time: f64) -> f64 {
    (span.start - time).max(time - span.end).max(0.0)
}

#[cfg(test)]
mod tests {
    use twe_speech::Phoneme;

    use super::*;

    #[test]
    fn some_frame_shows_each_short_m_b_and_p_shut_between_open_vowels() {
        let library = Library::get().unwrap();
        for (symbol, offset) in
            "mbp".chars().flat_map(|symbol| (0..10).map(move |step| (symbol, f64::from(step) / 240.0)))
        {
            let sound = |symbol, start, end| Phoneme { symbol, stressed: symbol == 'ɑ', start, end };
            let phonemes = vec![sound('ɑ', 0.0, 0.2), sound(symbol, 0.2, 0.22), sound('ɑ', 0.22, 0.42)];
            let mut lips = Lips::default();
            lips.add(
                library,
                offset,
                &Utterance { duration: 0.42, phonemes, levels: vec![20; 42], ..Default::default() },
            );
            let frames: Vec<_> = (2..9).map(|frame| lips.at(f64::from(frame) / 24.0).0.open).collect();
            assert!(frames[0] > 0.9 && frames.contains(&0.0) && frames[6] > 0.9, "{symbol} {frames:?}");
        }
    }
}
