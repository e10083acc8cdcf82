//! The command line.

use std::path::PathBuf;

use clap::{
    Args, Parser, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use twe_media::{Hardware, PRESETS, Quality, VideoCodec};
use twe_scene::{Options, Studio};
use twe_script::{Canvas, Fps, Seconds};
use twe_video::{BackendChoice, Settings};

/// Turns scripts, images and captions into preview frames and finished videos with sound.
#[derive(Parser)]
#[command(name = "twe", version, after_help = "New here? Run `twe new explainer`, then `twe render explainer.json`.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print the result as JSON.
    #[arg(long, global = true)]
    pub json: bool,
    #[command(flatten)]
    pub place: Place,
}

#[derive(Args, Clone)]
pub struct Place {
    /// The folder whose .twe holds the flows, runs and media. Default: the nearest above, or else one in twe's home.
    #[arg(long, global = true, value_name = "DIR", env = "TWE_WORKSPACE", hide_env_values = true)]
    pub workspace: Option<PathBuf>,
}

impl twe_scene::Locate for Place {
    fn locate(&self, handle: &str, _: &dyn twe_store::Monitor) -> Result<PathBuf, String> {
        let workspace =
            twe_workspace::Workspace::open(&crate::flows::workspace_root(self.workspace.as_deref(), ".".as_ref()));
        workspace.and_then(|workspace| Ok(workspace.media(handle)?.1)).map_err(|error| error.to_string())
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Render a script to a video.
    Render(Render),
    /// Draw a contact sheet, single frames, a strip of motion or a draft video.
    Preview(Preview),
    /// Report a script's errors and what a viewer would see going wrong.
    Check(Check),
    /// Render one video for each row of a table, or for each of many scripts.
    Batch(Batch),
    #[command(flatten)]
    Flows(crate::flows::Command),
    /// Render for others, taking jobs from a NATS server.
    Worker(crate::farm::Worker),
    #[command(name = twe_farm::CHILD_COMMAND, hide = true)]
    WorkerChild { scratch: PathBuf, inbox: PathBuf },
    /// Copy a starter script here, or list the starters.
    New(New),
    /// Print a script, such as one in Markdown, as JSON.
    Convert { script: PathBuf },
    /// Print the JSON Schema of a script.
    Schema,
    /// Print the one page that a model needs to write a good script.
    Guide {
        /// Print every key and name instead.
        #[arg(long)]
        reference: bool,
    },
    /// Search the names of the line icons and the emoji.
    Icons { words: Vec<String> },
    /// Draw a sheet of the looks, moods and gestures that characters can have.
    Cast(crate::cast::Args),
    /// List voices, download them, or write a sample.
    Voices(Voices),
    /// Show or clear the cache.
    Cache {
        #[command(subcommand)]
        action: Option<CacheAction>,
    },
    /// Report what this machine can do: GPU, encoders, fonts and voices.
    Doctor,
    /// Print completions for a shell.
    Completions { shell: clap_complete::Shell },
}

#[derive(Subcommand, Clone, Copy)]
pub enum CacheAction {
    /// Remove every entry. Voices stay.
    Clear,
}

/// A parser for a fixed list of names.
fn choice<T: Copy + Send + Sync + 'static>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    let value =
        |name: String| choices.iter().find(|(known, _)| *known == name).map(|(_, value)| *value).ok_or("unknown name");
    PossibleValuesParser::new(choices.iter().map(|(name, _)| *name)).try_map(value)
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("write it as NAME=VALUE")
}

fn within(text: &str, range: std::ops::RangeInclusive<f64>) -> Result<f64, String> {
    text.parse().ok().filter(|value| range.contains(value)).ok_or(format!(
        "use a number from {} to {}",
        range.start(),
        range.end()
    ))
}

fn stretch(text: &str) -> Result<(Seconds, Seconds), String> {
    let (from, to) = text.split_once("..").or(text.split_once('-')).ok_or("write it as FROM-TO, in seconds")?;
    Some((from.parse()?, to.parse()?)).filter(|(from, to)| from < to).ok_or("it must end after it starts".into())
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
    #[arg(long, default_value = "auto", value_parser = choice(&[("auto", BackendChoice::Auto), ("gpu", BackendChoice::Gpu), ("cpu", BackendChoice::Cpu)]))]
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
        let encoders = self.jobs.map_or(base.encoders, usize::from);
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

#[derive(Args)]
pub struct Render {
    /// JSON or Markdown.
    pub script: PathBuf,
    /// .mp4, .mov, .webm, .mkv, .gif, .wav, or .png for numbered frames. Default: the script's name with .mp4.
    #[arg(short, long)]
    pub output: Option<PathBuf>,
    /// Also write the captions as .srt or .vtt.
    #[arg(long, value_name = "FILE")]
    pub subtitles: Option<PathBuf>,
    /// Also write a poster frame as .png or .jpg.
    #[arg(long, value_name = "FILE")]
    pub poster: Option<PathBuf>,
    /// The poster's time. Default: the first scene, once it has settled.
    #[arg(long, value_name = "SECONDS", requires = "poster")]
    pub poster_at: Option<Seconds>,
    #[command(flatten)]
    pub shared: Shared,
    #[command(flatten)]
    pub encoding: Encoding,
}

#[derive(Args)]
pub struct Preview {
    pub script: PathBuf,
    /// A .png or .jpg; or a video's name for a draft with sound. Default: the script's name with .preview.png.
    #[arg(short, long)]
    pub output: Option<PathBuf>,
    /// The frame at this time, at full size. Several, with commas, go to numbered files.
    #[arg(long, value_name = "SECONDS", value_delimiter = ',')]
    pub at: Vec<Seconds>,
    /// Frames spread over a stretch, such as 2-3.5, on one picture.
    #[arg(long, value_name = "FROM-TO", value_parser = stretch, conflicts_with = "at")]
    pub strip: Option<(Seconds, Seconds)>,
    /// How many frames the strip has.
    #[arg(long, default_value = "12", requires = "strip", value_parser = clap::value_parser!(u8).range(1..=48))]
    pub frames: u8,
    /// Do it again whenever the script or one of its files is saved.
    #[arg(long)]
    pub watch: bool,
    /// Review and edit it in the browser: the draft with sound, a scrubber and the script beside its frame.
    #[arg(long, conflicts_with_all = ["output", "at", "strip", "watch", "vars", "scene", "size", "scale", "fps", "theme"])]
    pub open: bool,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args)]
pub struct Check {
    pub script: PathBuf,
    /// Check the script once for each row of this table.
    #[arg(long, value_name = "ROWS")]
    pub data: Option<PathBuf>,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args)]
pub struct Batch {
    #[arg(required = true)]
    pub scripts: Vec<PathBuf>,
    /// Rows of variables: CSV, TSV, xlsx, JSON or JSON Lines.
    #[arg(long, value_name = "ROWS")]
    pub data: Option<PathBuf>,
    /// A folder, or a name such as 'out/{{name}}.mp4'. {{row}} is the row's number.
    #[arg(short, long)]
    pub output: String,
    #[command(flatten)]
    pub shared: Shared,
    #[command(flatten)]
    pub encoding: Encoding,
}

#[derive(Args)]
pub struct New {
    /// Leave it out to list them.
    pub starter: Option<String>,
    /// The folder to copy it into.
    #[arg(short, long, default_value = ".")]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct Voices {
    /// List all of Piper's voices, which needs the network.
    #[arg(long)]
    pub all: bool,
    /// Download a voice now rather than on first use.
    #[arg(long, value_name = "VOICE", conflicts_with = "all")]
    pub install: Vec<String>,
    /// Write a sample of a voice.
    #[arg(long, value_name = "VOICE", conflicts_with_all = ["all", "install"])]
    pub sample: Option<String>,
    /// What the sample says.
    #[arg(long, requires = "sample")]
    pub text: Option<String>,
    /// The sample's file. Default: the voice's name with .wav.
    #[arg(short, long, requires = "sample")]
    pub output: Option<PathBuf>,
}
