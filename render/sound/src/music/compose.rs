//! Turns a style into notes: sections that build, a melody made from one motif, and a cadence at the end.

use fastrand::Rng;

use super::styles::Style;
use crate::synth::Instrument::{self, *};

/// Seconds that the last chord has to ring before the video ends.
const RING: f64 = 1.9;

#[derive(Debug, Clone, Copy)]
pub struct Note {
    pub instrument: Instrument,
    pub time: f64,
    pub seconds: f32,
    pub pitch: i32,
    pub gain: f32,
    pub pan: f32,
}

/// A bar of melody: a rhythm, and how many scale steps each note moves.
struct Motif {
    rhythm: &'static str,
    moves: Vec<i32>,
}

struct Composer<'a> {
    style: &'a Style,
    random: Rng,
    /// Seconds in a sixteenth.
    step: f64,
    notes: Vec<Note>,
}

/// Each struck step of a pattern: its index, its sign, and how many steps it is held.
fn hits(pattern: &str) -> impl Iterator<Item = (usize, u8, usize)> {
    let held = |index: usize| 1 + pattern.bytes().skip(index + 1).take_while(|sign| *sign == b'-').count();
    pattern
        .bytes()
        .enumerate()
        .filter(|(_, sign)| !b".-".contains(sign))
        .map(move |(index, sign)| (index, sign, held(index)))
}

pub fn compose(style: &Style, seed: u64, seconds: f64) -> Vec<Note> {
    // The tempo bends a little so that whole bars end where the last chord falls. Where that would be too much, as in
    // a very short video, the first bar is cut instead.
    let body = (seconds - RING.min(seconds * 0.4)).max(0.0);
    let natural = 240.0 / style.tempo;
    let bent = body / (body / natural).round().max(1.0);
    let bar = if (0.88..1.12).contains(&(bent / natural)) { bent } else { natural };
    let bars = (body / bar - 1e-6).ceil().max(0.0) as usize;

    let mut composer = Composer {
        style,
        random: Rng::with_seed(seed.wrapping_mul(0x9e37_79b9) + 7),
        step: bar / 16.0,
        notes: Vec::new(),
    };
    let first = seed as usize % style.progressions.len();
    let motifs: Vec<_> = (0..4).map(|_| composer.motif()).collect();
    for index in 0..bars {
        // Eight-bar sections go verse, chorus, verse, chorus; every fifth thins out to let the ear rest.
        let (section, start) = (index / 8, body - (bars - index) as f64 * bar);
        let progression = style.progressions[(first + section % 2) % style.progressions.len()];
        let chord = match bars - index {
            1 if bars > 1 => 4,
            2 if bars > 3 => 3,
            _ => progression[index % 4],
        };
        let intensity = match section % 5 {
            _ if index < 2 && bars > 5 => 0,
            4 if index % 8 < 4 => 0,
            _ => 1 + u8::from(section % 2 == 1 || bars - index <= 2),
        };
        composer.accompany(start, chord, intensity);
        if intensity > 0 {
            // Call, answer, call, and a long note to close the phrase.
            let closing = Motif { rhythm: "x-----------....", moves: vec![0] };
            let motif = if index % 4 == 3 { &closing } else { &motifs[section % 2 * 2 + index % 2] };
            composer.melody(start, chord, motif, [0, 2, 1, 0][index % 4] + 2 * (section % 2) as i32);
        }
    }
    composer.ending(body, seconds - body);
    composer.notes.retain(|note| note.time >= 0.0);
    composer.notes
}

impl Composer<'_> {
    fn pitch(&self, degree: i32) -> i32 {
        self.style.tonic + 12 * degree.div_euclid(7) + self.style.scale[degree.rem_euclid(7) as usize]
    }

    /// The chord's notes, each in the octave around the tonic, so that voices move as little as they can.
    fn voicing(&self, chord: i32) -> Vec<i32> {
        let count = if self.style.sevenths && chord != 4 { 4 } else { 3 };
        let lowest = self.style.tonic - 5;
        let mut pitches: Vec<_> =
            (0..count).map(|third| lowest + (self.pitch(chord + 2 * third) - lowest).rem_euclid(12)).collect();
        pitches.sort_unstable();
        // Two neighbours a semitone apart would grind, so the lower one goes down an octave.
        (1..pitches.len())
            .for_each(|index| pitches[index - 1] -= 12 * i32::from(pitches[index] - pitches[index - 1] == 1));
        pitches
    }

    fn note(&mut self, instrument: Instrument, time: f64, seconds: f64, pitch: i32, gain: f32, pan: f32) {
        // A player is never exact. The drums' low end stays tight.
        let late = if matches!(instrument, Kick | Bass) { 0.0 } else { self.random.f64() * 0.008 };
        let gain = gain * (0.88 + 0.24 * self.random.f32());
        self.notes.push(Note { instrument, time: time + late + 1e-9, seconds: seconds as f32, pitch, gain, pan });
    }

    fn time(&self, bar: f64, step: usize) -> f64 {
        bar + (step as f64 + if step % 4 == 2 { self.style.swing } else { 0.0 }) * self.step
    }

    fn accompany(&mut self, bar: f64, chord: i32, intensity: u8) {
        for part in self.style.parts.iter().filter(|part| part.enters <= intensity) {
            for (step, sign, held) in hits(part.pattern) {
                let (time, gain) = (self.time(bar, step), part.gain * if sign == b'o' { 0.55 } else { 1.0 });
                // Keys ring on, as under a pedal, but not into the next chord.
                let held =
                    if matches!(part.instrument, Piano | ElectricPiano) { (held + 4).min(16 - step) } else { held };
                let pitches = match (sign, part.instrument) {
                    (_, Kick | Snare | Clap | Rim | Hat | Shaker | Cymbal) => vec![0],
                    (b'0'..=b'9', _) => {
                        let (nth, root) = (i32::from(sign - b'0'), if chord > 4 { chord - 7 } else { chord });
                        vec![self.pitch(root + nth / 3 * 7 + nth % 3 * 2) + 12 * part.octave]
                    }
                    _ => self.voicing(chord).into_iter().map(|pitch| pitch + 12 * part.octave).collect(),
                };
                for (voice, pitch) in pitches.iter().enumerate() {
                    let pan = match part.instrument {
                        Kick | Bass | Clap => 0.0,
                        Hat | Shaker => 0.4,
                        _ if pitches.len() > 1 => voice as f32 / (pitches.len() - 1) as f32 * 1.2 - 0.6,
                        _ => -0.3,
                    };
                    let pitch = if part.instrument == Bass && *pitch < 31 { pitch + 12 } else { *pitch };
                    self.note(part.instrument, time, held as f64 * self.step, pitch, gain, pan);
                }
            }
        }
    }

    fn motif(&mut self) -> Motif {
        let rhythm = self.style.rhythms[self.random.usize(..self.style.rhythms.len())];
        // Mostly steps, in an arch: up at first and down again.
        let count = hits(rhythm).count();
        let step = |index: usize| [1, 1, 2, -1, 1][self.random.usize(..5)] * if index * 2 <= count { 1 } else { -1 };
        Motif { rhythm, moves: (0..count).map(step).collect() }
    }

    fn melody(&mut self, bar: f64, chord: i32, motif: &Motif, height: i32) {
        let (instrument, gain) = self.style.lead;
        let mut degree = 5 + height;
        for ((step, _, held), moved) in hits(motif.rhythm).zip(&motif.moves) {
            degree += moved;
            // Notes on the beat, and long ones, belong to the chord; those between may pass.
            if step % 8 == 0 || held >= 3 {
                let in_chord = |degree: &i32| matches!((degree - chord).rem_euclid(7), 0 | 2 | 4);
                degree = [degree, degree + moved.signum(), degree - 1, degree + 1]
                    .into_iter()
                    .find(in_chord)
                    .unwrap_or(degree);
            }
            self.note(instrument, self.time(bar, step), held as f64 * self.step, self.pitch(degree), gain, 0.15);
        }
    }

    /// The tonic chord, rolled, on every pitched instrument.
    fn ending(&mut self, time: f64, ring: f64) {
        let (lead, gain) = self.style.lead;
        for (index, degree) in [-7, -3, 0, 2, 4, 7].into_iter().enumerate() {
            self.note(
                lead,
                time + 0.025 * index as f64,
                ring * 0.8,
                self.pitch(degree),
                gain * 0.55,
                index as f32 * 0.2 - 0.5,
            );
        }
        self.voicing(0).into_iter().for_each(|pitch| self.note(Pad, time, ring * 0.5, pitch, 0.06, 0.0));
        self.note(Bass, time, ring * 0.8, self.style.tonic - 24, 0.3, 0.0);
        self.note(Kick, time, 0.0, 0, 0.3, 0.0);
        self.note(Cymbal, time, 0.0, 0, 0.05, 0.3);
    }
}

#[cfg(test)]
mod tests {
    use twe_script::{Keyword, Mood};

    use super::*;

    #[test]
    fn every_mood_stays_in_key_and_ends_on_its_tonic_in_time() {
        for (mood, seconds) in Mood::ALL.iter().flat_map(|mood| [0.5, 4.0, 17.3, 95.0].map(|seconds| (*mood, seconds)))
        {
            let style = super::super::styles::of(mood);
            let notes = compose(&style, 3, seconds);
            let mut pitched = notes.iter().filter(|note| note.pitch != 0);
            assert!(pitched.all(|note| style.scale.contains(&(note.pitch - style.tonic).rem_euclid(12))), "{mood:?}");
            let last =
                notes.iter().filter(|note| note.instrument == Bass).max_by(|a, b| a.time.total_cmp(&b.time)).unwrap();
            assert_eq!((last.pitch - style.tonic) % 12, 0);
            assert!((last.time - (seconds - RING.min(seconds * 0.4))).abs() < 1e-6);
        }
    }
}
