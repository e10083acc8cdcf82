//! Each mood's tempo, harmony and arrangement.
//!
//! A pattern is one bar of sixteen steps: `.` rests, `-` holds, `x` strikes (`o` softly), and a digit plays that
//! note of the chord, counting up from its root.

use twe_script::Mood;

use crate::synth::Instrument::{self, *};

pub struct Style {
    pub tempo: f64,
    /// How late every second eighth comes, in steps.
    pub swing: f64,
    /// The tonic's MIDI note, near middle C.
    pub tonic: i32,
    pub scale: [i32; 7],
    /// Four-bar progressions, as degrees from 0.
    pub progressions: &'static [[i32; 4]],
    /// Whether whole chords take their seventh.
    pub sevenths: bool,
    pub parts: &'static [Part],
    pub lead: (Instrument, f32),
    /// One-bar rhythms for the melody.
    pub rhythms: &'static [&'static str],
    /// Seconds of reverb.
    pub room: f32,
}

pub struct Part {
    pub instrument: Instrument,
    pub pattern: &'static str,
    pub octave: i32,
    pub gain: f32,
    /// The least intensity, from 0 to 2, at which it plays.
    pub enters: u8,
}

macro_rules! parts {
    ($($instrument:ident $pattern:literal $octave:literal $gain:literal $enters:literal),* $(,)?) => {
        &[$(Part { instrument: $instrument, pattern: $pattern, octave: $octave, gain: $gain, enters: $enters }),*]
    };
}

const MAJOR: [i32; 7] = [0, 2, 4, 5, 7, 9, 11];
const MINOR: [i32; 7] = [0, 2, 3, 5, 7, 8, 10];

#[rustfmt::skip]
pub fn of(mood: Mood) -> Style {
    match mood {
        Mood::Calm => Style {
            tempo: 76.0, swing: 0.12, tonic: 60, scale: MAJOR, sevenths: true, room: 2.8,
            progressions: &[[0, 5, 3, 4], [0, 2, 3, 3], [3, 0, 1, 4], [0, 3, 5, 3]],
            parts: parts![
                Pad           "x---------------" 0 0.075 0,
                ElectricPiano "0-----2---4-----" -1 0.17 0,
                ElectricPiano "....o-------o---" 0 0.06 1,
                Bass          "0---------0-----" -2 0.24 0,
                Shaker        "..o...x...o...x." 0 0.07 1,
                Kick          "x.........o....." 0 0.22 1,
                Rim           "....o.......x..." 0 0.05 2,
            ],
            lead: (ElectricPiano, 0.19),
            rhythms: &["x-----x-x-------", "....x---x---x---", "x-------x---x---", "..x-x---x-------"],
        },
        Mood::Upbeat => Style {
            tempo: 118.0, swing: 0.0, tonic: 62, scale: MAJOR, sevenths: false, room: 1.4,
            progressions: &[[0, 4, 5, 3], [5, 3, 0, 4], [0, 3, 5, 4], [3, 4, 0, 5]],
            parts: parts![
                Pluck  "x-.x-.x-..x-.x-." 0 0.13 0,
                Pad    "x---------------" 0 0.045 1,
                Bass   "0-.0..0-0-.0..3-" -2 0.3 0,
                Kick   "x...x...x...x..." 0 0.42 0,
                Hat    "..x...x...x...xo" 0 0.13 1,
                Clap   "....x.......x..." 0 0.17 1,
                Shaker "oo.ooo.ooo.ooo.o" 0 0.06 2,
            ],
            lead: (Pluck, 0.24),
            rhythms: &["x-.x-.x-x---x---", "x-x-..x-..x-x---", "..x-x-x-x--x--x-", "x--x--x---x-x---"],
        },
        Mood::Playful => Style {
            tempo: 122.0, swing: 0.55, tonic: 65, scale: MAJOR, sevenths: false, room: 1.0,
            progressions: &[[0, 3, 4, 0], [0, 5, 1, 4], [0, 0, 3, 4], [3, 0, 1, 4]],
            parts: parts![
                Bass   "0-......2-....1." -2 0.34 0,
                Pluck  "....x.......x..." 0 0.13 0,
                Shaker "x...x.o.x...x.o." 0 0.09 0,
                Rim    "....x.......x.o." 0 0.07 1,
                Kick   "x.......x......." 0 0.25 1,
                Bell   "..............5." 1 0.035 2,
            ],
            lead: (Marimba, 0.34),
            rhythms: &["x.x.x...x.x.x...", "x...x.x...x.x...", "..x.x.x.x...x...", "x.x...x.x......."],
        },
        Mood::Tense => Style {
            tempo: 96.0, swing: 0.0, tonic: 57, scale: MINOR, sevenths: false, room: 3.0,
            progressions: &[[0, 0, 5, 4], [0, 5, 3, 4], [0, 0, 3, 0], [0, 6, 5, 4]],
            parts: parts![
                Strings "x---------------" 0 0.06 0,
                Bass    "0-0-0-0-0-0-0-0-" -2 0.24 0,
                Kick    "x..o....x..o...." 0 0.34 0,
                Pluck   "0.2.0.3.0.2.0.1." 0 0.1 1,
                Hat     "o.o.x.o.o.o.x.oo" 0 0.06 1,
                Tom     "............0.0." -1 0.16 2,
            ],
            lead: (Piano, 0.13),
            rhythms: &["x-----------x---", "x-------x-------", "......x-x-------"],
        },
        Mood::Inspiring => Style {
            tempo: 98.0, swing: 0.0, tonic: 63, scale: MAJOR, sevenths: false, room: 2.6,
            progressions: &[[5, 3, 0, 4], [0, 4, 5, 3], [3, 0, 4, 5], [3, 4, 5, 0]],
            parts: parts![
                Piano   "0-2-3-4-5-4-3-2-" -1 0.17 0,
                Strings "x---------------" 0 0.055 0,
                Bass    "0-----------0---" -2 0.25 0,
                Kick    "x.....o.x......." 0 0.3 1,
                Shaker  "o.x.o.x.o.x.o.xo" 0 0.06 1,
                Clap    "....x.......x..." 0 0.11 2,
                Strings "3-------4-------" 1 0.035 2,
            ],
            lead: (Piano, 0.23),
            rhythms: &["x-----x-----x---", "x---x---x-------", "x-------x-x-x---", "....x-x-x-------"],
        },
    }
}
