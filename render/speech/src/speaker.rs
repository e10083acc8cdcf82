//! Says lines: from the cache where it can, and otherwise in parallel.

use std::{
    collections::HashMap,
    io::{Cursor, Read},
    path::Path,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use twe_media::{Loudness, MediaFile, RATE, SoundReader};
use twe_script::Trim;
use twe_store::{Blob, Cache, Digest, Monitor, Progress, Shelf, cores, in_parallel, locked};

use crate::{
    Engine, Line, Result, Sound, SpeechError, Utterance, Voice, Voices, Word,
    align::align,
    endpoint,
    espeak::Espeak,
    normalise::normalise,
    piper::Piper,
    timing::{Recital, Sentence, sentences, transfer},
    written_words,
};

/// The level of speech, as the stereo mix plays it.
const LUFS: f64 = -16.0;

type Loaded = Arc<OnceLock<Result<Arc<Piper>>>>;

/// Keeps voices loaded from one script to the next.
pub struct Speaker {
    voices: Voices,
    cache: Arc<Cache>,
    models: Mutex<HashMap<Engine, Loaded>>,
}

pub struct Spoken {
    /// One for each line.
    pub lines: Vec<Result<Utterance>>,
    /// How many were not in the cache.
    pub fresh: usize,
}

impl Speaker {
    pub fn new(home: &Path, cache: Arc<Cache>) -> Self {
        Self { voices: Voices::new(home), cache, models: Mutex::default() }
    }

    pub fn speak(&self, lines: &[Line], monitor: &dyn Monitor) -> Spoken {
        let mut known: HashMap<Digest, Result<Utterance>> = HashMap::new();
        let mut missing: Vec<&Line> = Vec::new();
        for line in lines {
            known.entry(line.key()).or_insert_with(|| {
                self.recall(line).ok_or_else(|| {
                    missing.push(line);
                    SpeechError::new("cancelled")
                })
            });
        }
        // The longest first, so that no core is left alone with a long one at the end.
        missing.sort_by_key(|line| std::cmp::Reverse(line.text.len()));
        let done = AtomicUsize::new(0);
        let say = |(): &mut (), line: &&Line| {
            let utterance = (!monitor.cancelled()).then(|| self.say(line, monitor)).ok_or(())?;
            monitor.report(Progress::Speech { lines: done.fetch_add(1, Relaxed) + 1, total: missing.len() });
            Ok::<_, ()>((line.key(), utterance))
        };
        known.extend(in_parallel(&missing, cores().min(8), || (), say).unwrap_or_default());
        Spoken { lines: lines.iter().map(|line| known[&line.key()].clone()).collect(), fresh: missing.len() }
    }

    fn recall(&self, line: &Line) -> Option<Utterance> {
        let mut json = Vec::new();
        self.cache.get(Shelf::Speech, line.key())?.open().ok()?.read_to_end(&mut json).ok()?;
        let sound = match &line.recording {
            Some((file, trim)) => Sound { file: file.clone(), trim: *trim, _blob: None },
            None => stored(self.cache.get(Shelf::Speech, sound_key(line))?, line).ok()?,
        };
        Some(Utterance { sound: Some(sound), ..serde_json::from_slice(&json).ok()? })
    }

    fn say(&self, line: &Line, monitor: &dyn Monitor) -> Result<Utterance> {
        let said = line.spoken.as_deref().unwrap_or(&line.text);
        let words: Vec<_> = written_words(said).into_iter().map(|word| &said[word]).collect();
        let store = |bytes: &[u8]| stored(self.cache.put_bytes(Shelf::Speech, sound_key(line), bytes)?, line);
        let (sound, recital) = match (&line.recording, &line.voice.engine) {
            (Some((file, trim)), _) => (Sound { file: file.clone(), trim: *trim, _blob: None }, None),
            (_, Engine::Endpoint { url, model, voice }) => {
                if line.voice.pitch != 1.0 {
                    return Err(SpeechError::new("an endpoint's voice has no `pitch`"));
                }
                (store(&endpoint::speak(url, model, voice, said, line.voice.speed)?)?, None)
            }
            _ => {
                let recital = self.recite(&words, &line.voice, monitor)?;
                (store(&wav(&recital).map_err(SpeechError::new)?)?, Some(recital))
            }
        };
        let (heard, loudness, levels) = listen(&sound, recital.is_none())?;
        let recital = match recital {
            Some(recital) => recital,
            None if words.is_empty() => heard,
            None => {
                let reader = Voice { engine: Engine::Espeak(line.voice.language()), speed: 1.0, pitch: 1.0 };
                align(self.recite(&words, &reader, monitor)?, heard)?
            }
        };
        let written = written_words(&line.text);
        let mut times = recital.word_times();
        if line.spoken.is_some() {
            times = transfer(&written.iter().map(|word| &line.text[word.clone()]).collect::<Vec<_>>(), &words, &times);
        }
        // Whole microseconds, so that the times read back from the cache are these exactly.
        let exact = |seconds: f64| (seconds * 1e6).round() / 1e6;
        let utterance = Utterance {
            duration: exact(recital.duration()),
            gain: exact(loudness.gain_to(LUFS)),
            words: written
                .into_iter()
                .zip(times)
                .map(|(bytes, it)| Word { bytes, start: exact(it.start), end: exact(it.end) })
                .collect(),
            phonemes: recital
                .phonemes
                .iter()
                .map(|it| crate::Phoneme { start: exact(it.start), end: exact(it.end), ..*it })
                .collect(),
            levels,
            sound: Some(sound),
        };
        self.cache.put_bytes(Shelf::Speech, line.key(), &serde_json::to_vec(&utterance).map_err(SpeechError::new)?)?;
        Ok(utterance)
    }

    fn recite(&self, words: &[&str], voice: &Voice, monitor: &dyn Monitor) -> Result<Recital> {
        let (model, speaker) = match &voice.engine {
            Engine::Piper { name, speaker } => {
                (self.model(&voice.engine, || Piper::load_installed(&self.voices.get(name, monitor)?))?, speaker)
            }
            Engine::PiperFile { model, speaker } => (self.model(&voice.engine, || Piper::load_own(model))?, speaker),
            Engine::Espeak(name) | Engine::Endpoint { voice: name, .. } => {
                let espeak = Espeak::open(name)?;
                let sentences = sentences(&normalise(words, name), &espeak)?;
                return join(&sentences, voice.speed, |sentence| espeak.say(&sentence.text, voice.speed, voice.pitch));
            }
        };
        let language = if voice.language().starts_with("en") && model.language().starts_with("en") {
            voice.language()
        } else {
            model.language().into()
        };
        let sentences = sentences(&normalise(words, &language), &Espeak::open(model.language())?)?;
        join(&sentences, voice.speed, |sentence| model.say(&sentence.ipa, speaker.as_deref(), voice.speed, voice.pitch))
    }

    fn model(&self, engine: &Engine, load: impl FnOnce() -> Result<Piper>) -> Result<Arc<Piper>> {
        let slot = locked(&self.models).entry(engine.clone()).or_default().clone();
        // A failure is shared with the lines that waited for it, but the next script tries again.
        slot.get_or_init(|| load().map(Arc::new)).clone().inspect_err(|_| drop(locked(&self.models).remove(engine)))
    }
}

fn join(sentences: &[Sentence], speed: f64, say: impl Fn(&Sentence) -> Result<Recital>) -> Result<Recital> {
    let mut line = Recital { rate: RATE, ..Recital::default() };
    for sentence in sentences {
        let said = if sentence.ipa.is_empty() { Recital::default() } else { say(sentence)? };
        line.append(said.match_words(sentence), speed);
    }
    Ok(line)
}

fn sound_key(line: &Line) -> Digest {
    Digest::of((line.key(), "sound"))
}

fn stored(blob: Blob, line: &Line) -> Result<Sound> {
    let file = MediaFile::open_as(blob.path(), sound_key(line))?;
    Ok(Sound { file, trim: Trim::default(), _blob: Some(Arc::new(blob)) })
}

fn wav(recital: &Recital) -> hound::Result<Vec<u8>> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: recital.rate,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec)?;
    recital.samples.iter().try_for_each(|sample| writer.write_sample(twe_media::to_i16(*sample)))?;
    writer.finalize()?;
    Ok(bytes.into_inner())
}

/// Decibels under full scale.
fn level(samples: &[[f32; 2]]) -> u8 {
    let power = samples.as_flattened().iter().map(|it| it * it).sum::<f32>() / (2 * samples.len()) as f32;
    (-10.0 * power.max(1e-10).log10()).round() as u8
}

/// A sound's samples at a third of the rate if `keep`, its loudness as the mix will play it, and its levels.
fn listen(sound: &Sound, keep: bool) -> Result<(Recital, Loudness, Vec<u8>)> {
    let mut reader = SoundReader::open(&sound.file, None, sound.trim.start)?;
    let mut meter = Loudness::default();
    let mut left = sound.trim.end.map_or(usize::MAX, |end| ((end - sound.trim.start) * f64::from(RATE)) as usize);
    let (mut heard, mut block, mut total) = (Recital { rate: RATE / 3, ..Recital::default() }, vec![[0.0; 2]; 4800], 0);
    let mut levels = Vec::new();
    while let count @ 1.. = reader.read(&mut block[..left.min(4800)])? {
        levels.extend(block[..count].chunks((f64::from(RATE) * Utterance::LEVEL_STEP) as usize).map(level));
        meter.hear(&block[..count]);
        heard
            .samples
            .extend(block[..count].chunks(3).filter(|_| keep).map(|it| it.as_flattened().iter().sum::<f32>() / 6.0));
        (left, total) = (left - count, total + count);
    }
    // The meter needs 0.4 s before it gives a reading.
    meter.hear(&vec![[0.0; 2]; (RATE as usize / 2).saturating_sub(total)]);
    Ok((heard, meter, levels))
}
