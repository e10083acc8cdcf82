//! The options that several commands share, and the settings that they make.

use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use twe_media::{Hardware, PRESETS, Quality, VideoCodec};
use twe_scene::{Options, Studio};
use twe_script::{Canvas, Fps};
use twe_video::{BackendChoice, Settings};

use crate::args::Place;

/// A parser for a fixed list of names.
fn choice<T: Copy + Send + Sync + 'static>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    let value =
        |name: String| choices.iter().find(|(known, _)| *known == name).map(|(_, value)| *value).ok_or("unknown name");
    PossibleValuesParser::new(choices.iter().map(|(name, _)| *name)).try_map(value)
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("write it as NAME=VALUE")
}

pub fn within(text: &str, range: std::ops::RangeInclusive<f64>) -> Result<f64, String> {
    text.parse().ok().filter(|value| range.contains(value)).ok_or(format!(
        "use a number from {} to {}",
        range.start(),
        range.end()
    ))
}

/// What every command that reads a script takes.
#[derive(Args)]
pub struct Shared {
    /// Set a {{variable}}.
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = variable)]
    vars: Vec<(String, String)>,
    /// Only this scene: its id, or its number from 1.
    #[arg(long)]
    scene: Option<String>,
    /// Another canvas, such as 9:16 or 1280x720. Flowing layers are laid out again.
    #[arg(long)]
    size: Option<Canvas>,
    /// The same picture, larger or smaller.
    #[arg(long, default_value = "1", value_parser = |text: &str| within(text, 0.01..=16.0))]
    scale: f64,
    /// Another frame rate.
    #[arg(long)]
    fps: Option<Fps>,
    /// A built-in theme in place of the script's.
    #[arg(long)]
    theme: Option<String>,
    /// Which painter to use.
    #[arg(long, default_value = "auto", env = BackendChoice::VARIABLE, value_parser = choice(BackendChoice::NAMES))]
    backend: BackendChoice,
    /// Neither read nor fill the cache.
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    pub place: Place,
}

impl Shared {
    pub fn uses_cache(&self) -> bool {
        !self.no_cache
    }

    pub fn studio(&self) -> Studio {
        self.studio_for(None)
    }

    pub fn studio_for(&self, farm: Option<&twe_farm::Farm<'_>>) -> Studio {
        let home = twe_store::home();
        let mut studio = farm.map_or_else(|| Studio::new(&home, !self.no_cache), |farm| farm.studio(&home));
        studio.media = Some(Box::new(self.place.clone()));
        studio
    }

    pub fn options(&self) -> Options {
        let vars = self.vars.iter().rev().map(|(name, value)| (name.as_str(), value.as_str().into())).collect();
        Options { vars, size: self.size, fps: self.fps, theme: self.theme.clone(), scene: self.scene.clone() }
    }

    pub fn settings(&self) -> Settings {
        Settings { backend: self.backend, scale: self.scale, ..Settings::default() }
    }
}

pub const CODECS: &[(&str, VideoCodec)] = &[
    ("h264", VideoCodec::H264),
    ("hevc", VideoCodec::Hevc),
    ("av1", VideoCodec::Av1),
    ("vp9", VideoCodec::Vp9),
    ("prores", VideoCodec::ProRes),
];
pub const HARDWARE: &[(&str, Hardware)] =
    &[("nvenc", Hardware::Nvenc), ("vaapi", Hardware::Vaapi), ("videotoolbox", Hardware::VideoToolbox)];
const QUALITIES: &[(&str, Quality)] =
    &[("draft", Quality::Draft), ("good", Quality::Good), ("best", Quality::Best), ("lossless", Quality::Lossless)];

#[derive(Args)]
#[command(next_help_heading = "Encoding")]
pub struct Encoding {
    #[arg(long, default_value = "good", value_parser = choice(QUALITIES))]
    quality: Quality,
    /// Default: H.264 in .mp4 and .mkv, VP9 in .webm, ProRes in .mov.
    #[arg(long, value_parser = choice(CODECS))]
    codec: Option<VideoCodec>,
    /// Use a hardware encoder. It is an error if it does not open.
    #[arg(long, value_parser = choice(HARDWARE))]
    encoder: Option<Hardware>,
    /// The encoder's own rate factor, in place of twe's tuning.
    #[arg(long, value_parser = |text: &str| within(text, 0.0..=63.0))]
    crf: Option<f64>,
    /// x264's or x265's own preset, in place of twe's tuning.
    #[arg(long, value_parser = PRESETS)]
    preset: Option<String>,
    /// How many segments to encode at once. Default: from the cores. It does not change the output.
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=64))]
    jobs: Option<u8>,
    #[command(flatten)]
    pub nats: crate::farm::Nats,
}

impl Encoding {
    pub fn settings(&self, shared: &Shared) -> Settings {
        let (base, crf) = (shared.settings(), self.crf.map(|crf| crf as f32));
        // Consumer GPUs allow only a few encoding sessions at once.
        let encoders =
            self.jobs.map_or(if self.encoder.is_some() { base.encoders.min(2) } else { base.encoders }, usize::from);
        Settings {
            quality: self.quality,
            codec: self.codec,
            hardware: self.encoder,
            crf,
            preset: self.preset.clone(),
            encoders,
            ..base
        }
    }
}
