//! A Piper voice, run on rten.

mod seed;

use std::{collections::HashMap, path::Path};

use rten::{Model, NodeId, ValueOrView};
use rten_tensor::{Tensor, prelude::*};
use serde::Deserialize;
use twe_store::IoContext;

use crate::{
    Phoneme, Result, SpeechError,
    timing::{Recital, is_sound},
    voice::ModelFile,
};

/// The inner value that holds each phoneme id's length in frames.
const DURATIONS: &str = "/Ceil_output_0";

#[derive(Deserialize)]
struct Config {
    audio: Audio,
    espeak: Language,
    inference: Inference,
    phoneme_id_map: HashMap<String, Vec<i32>>,
    #[serde(default)]
    speaker_id_map: HashMap<String, i32>,
}

#[derive(Deserialize)]
struct Audio {
    sample_rate: u32,
}

#[derive(Deserialize)]
struct Language {
    voice: String,
}

#[derive(Deserialize)]
struct Inference {
    noise_scale: f32,
    length_scale: f32,
    noise_w: f32,
}

pub struct Piper {
    model: Model,
    config: Config,
    durations: NodeId,
}

impl Piper {
    /// A voice of the catalogue, which is known by its name.
    pub fn load_installed(path: &Path) -> Result<Self> {
        let config = twe_store::read_text(&path.with_added_extension("json"))?;
        Self::load(path, &config, std::fs::read(path).reading(path)?)
    }

    /// A user's own voice, which is known by its content.
    pub fn load_own(model: &ModelFile) -> Result<Self> {
        let path = &model.weights.path;
        Self::load(path, &model.config.read_text()?, model.weights.read_all().reading(path)?)
    }

    fn load(path: &Path, config: &str, mut weights: Vec<u8>) -> Result<Self> {
        let fail = |cause: &dyn std::fmt::Display| {
            SpeechError::new(format!("{} is not a Piper voice: {cause}", path.display()))
        };
        let config = serde_json::from_str(config).map_err(|error| fail(&error))?;
        seed::seed(&mut weights).ok_or_else(|| fail(&"it is not a whole ONNX file"))?;
        let model = Model::load(weights).map_err(|error| fail(&error))?;
        let durations = model.find_node(DURATIONS).ok_or_else(|| fail(&"it does not give phoneme durations"))?;
        Ok(Self { model, config, durations })
    }

    /// The eSpeak voice whose phonemes it was trained on.
    pub fn language(&self) -> &str {
        &self.config.espeak.voice
    }

    /// Says one sentence of IPA with punctuation.
    pub fn say(&self, ipa: &str, speaker: Option<&str>, speed: f64, pitch: f64) -> Result<Recital> {
        let id = |symbol: char| self.config.phoneme_id_map.get(symbol.encode_utf8(&mut [0; 4]))?.first().copied();
        // Training saw decomposed text.
        let text = format!("^{}$", ipa.replace('ç', "c\u{327}"));
        let symbols: Vec<_> = text.chars().filter_map(|symbol| Some((symbol, id(symbol)?))).collect();
        let mut ids: Vec<_> = symbols.iter().flat_map(|(_, id)| [*id, 0]).collect();
        ids.pop();

        // Pitch is raised by speaking slowly and playing fast. The rate is rounded to keep the resampler small.
        let rate = (f64::from(self.config.audio.sample_rate) * pitch / 50.0).round() as u32 * 50;
        let Inference { noise_scale, length_scale, noise_w } = self.config.inference;
        let scales = vec![noise_scale, length_scale * (pitch / speed) as f32, noise_w];
        let (samples, frames) = self
            .run(ids, scales, self.speaker(speaker)?)
            .map_err(|error| SpeechError::new(format!("the voice failed: {error}")))?;

        let frame = samples.len() as f64 / f64::from(rate) / f64::from(frames.iter().sum::<f32>());
        let (mut phonemes, mut time, mut open) = (Vec::<Phoneme>::new(), 0.0, None);
        for ((symbol, _), frames) in symbols.iter().zip(frames.chunks(2)) {
            let end = time + f64::from(frames.iter().sum::<f32>()) * frame;
            match (symbol, phonemes.last_mut()) {
                // A stress mark's frames already sound as the vowel that follows it.
                ('ˈ' | 'ˌ', _) => open = Some(time),
                _ if is_sound(*symbol) => {
                    phonemes.push(Phoneme { symbol: *symbol, stressed: false, start: open.take().unwrap_or(time), end })
                }
                // Length marks and the gaps between words belong to the sound before; pauses to none.
                (_, Some(last)) if last.end == time && !symbol.is_ascii_punctuation() => last.end = end,
                _ => {}
            }
            time = end;
        }
        Ok(Recital { samples, rate, phonemes, words: Vec::new() })
    }

    fn speaker(&self, name: Option<&str>) -> Result<i32> {
        let speakers = &self.config.speaker_id_map;
        let Some(name) = name else { return Ok(0) };
        let by_number = || name.parse().ok().filter(|number| (0..speakers.len().max(1) as i32).contains(number));
        speakers.get(name).copied().or_else(by_number).ok_or_else(|| {
            SpeechError::new(format!("the voice has no speaker `{name}`"))
                .hint(format!("number them from 0 to {}", speakers.len().max(1) - 1))
        })
    }

    /// The samples, and each id's length in frames.
    fn run(
        &self,
        ids: Vec<i32>,
        scales: Vec<f32>,
        speaker: i32,
    ) -> std::result::Result<(Vec<f32>, Vec<f32>), Box<dyn std::error::Error>> {
        let count = ids.len();
        let mut inputs: Vec<(NodeId, ValueOrView<'_>)> = vec![
            (self.model.node_id("input")?, Tensor::from_data(&[1, count], ids).into()),
            (self.model.node_id("input_lengths")?, Tensor::from_data(&[1], vec![count as i32]).into()),
            (self.model.node_id("scales")?, Tensor::from_data(&[3], scales).into()),
        ];
        inputs.extend(self.model.find_node("sid").map(|node| (node, Tensor::from_data(&[1], vec![speaker]).into())));
        let [sound, frames] = self.model.run_n(inputs, [self.model.node_id("output")?, self.durations], None)?;
        Ok((Tensor::<f32>::try_from(sound)?.to_vec(), Tensor::<f32>::try_from(frames)?.to_vec()))
    }
}
