//! Music that is composed and played here, so that it is free of rights and ends with the video.

mod compose;
mod styles;

use std::{collections::HashMap, rc::Rc};

use compose::Note;
use twe_media::{Result, Sample};
use twe_script::Mood;

use crate::{
    samples,
    stream::Stream,
    synth::{self, Instrument, Reverb},
};

/// Seconds over which the last chord's tail is taken to silence.
const LAST_FADE: f64 = 0.7;

pub struct Tune {
    /// The latest first.
    waiting: Vec<Note>,
    sounding: Vec<(Note, Rc<[f32]>)>,
    /// A tune has few different notes, so each is synthesised once.
    played: HashMap<(Instrument, i32, u32), Rc<[f32]>>,
    reverb: Reverb,
    position: usize,
    length: usize,
}

impl Tune {
    pub fn new(mood: Mood, seed: u64, seconds: f64) -> Self {
        let style = styles::of(mood);
        let mut waiting = compose::compose(&style, seed, seconds);
        waiting.sort_by(|a, b| b.time.total_cmp(&a.time));
        let (sounding, played) = Default::default();
        Self { waiting, sounding, played, reverb: Reverb::new(style.room), position: 0, length: samples(seconds) }
    }
}

impl Stream for Tune {
    fn read(&mut self, out: &mut [Sample]) -> Result<usize> {
        let count = out.len().min(self.length - self.position);
        let (out, end) = (&mut out[..count], self.position + count);
        while let Some(note) = self.waiting.pop_if(|note| samples(note.time) < end) {
            let sound = self.played.entry((note.instrument, note.pitch, note.seconds.to_bits()));
            self.sounding
                .push((note, sound.or_insert_with(|| note.instrument.play(note.pitch, note.seconds).into()).clone()));
        }
        out.fill([0.0; 2]);
        let mut send = vec![[0.0; 2]; count];
        for (note, sound) in &self.sounding {
            let start = samples(note.time);
            let (sound, from) = (&sound[self.position.saturating_sub(start)..], start.saturating_sub(self.position));
            synth::add(&mut out[from..], sound, note.gain, note.pan);
            // Low notes stay dry, or the room turns them to mud.
            if !matches!(note.instrument, Instrument::Bass | Instrument::Kick) {
                synth::add(&mut send[from..], sound, note.gain * 0.4, note.pan);
            }
        }
        self.sounding.retain(|(note, sound)| samples(note.time) + sound.len() > end);
        self.reverb.add(&send, out);
        let fade = samples(LAST_FADE).min(self.length / 3).max(1);
        for (at, sample) in
            (self.position..).zip(out).skip((self.length - fade.min(self.length)).saturating_sub(self.position))
        {
            *sample = sample.map(|value| value * (self.length - at) as f32 / fade as f32);
        }
        self.position = end;
        Ok(count)
    }
}
