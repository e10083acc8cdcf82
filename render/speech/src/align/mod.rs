//! Finds the words of a recording: eSpeak reads the same text, and its times are warped onto the recording's.

mod features;
mod warp;

use features::{Features, HOP};

use crate::{Result, SpeechError, timing::Recital};

/// `recording` with the phonemes and words of `reading`, at the times they have in it.
pub fn align(reading: Recital, recording: Recital) -> Result<Recital> {
    let (read, recorded) = (Features::of(&reading)?, Features::of(&recording)?);
    if recorded.frames.is_empty() {
        return Err(SpeechError::new("the recording is silent, so its text cannot be found in it"));
    }
    let path = warp::path(&read.frames, &recorded.frames);
    // Pauses were left out on both sides, so a start maps to the frame after one and an end to the frame before.
    let frame = |seconds: f64| read.times.partition_point(|time| *time < seconds - HOP / 2.0);
    let first_of = |frame: usize| path.partition_point(|(read, _)| *read < frame);
    let time =
        |step: usize| path.get(step.min(path.len().saturating_sub(1))).map_or(0.0, |(_, at)| recorded.times[*at]);
    let mut aligned = Recital { phonemes: reading.phonemes, words: reading.words, ..recording };
    for phoneme in &mut aligned.phonemes {
        let start = time(first_of(frame(phoneme.start)));
        (phoneme.start, phoneme.end) = (start, (time(first_of(frame(phoneme.end)).saturating_sub(1)) + HOP).max(start));
    }
    for index in 1..aligned.phonemes.len() {
        aligned.phonemes[index - 1].end = aligned.phonemes[index - 1].end.min(aligned.phonemes[index].start);
    }
    Ok(aligned)
}
