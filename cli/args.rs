//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use twe_script::Seconds;

use crate::options::{Encoding, Shared};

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
        let workspace = crate::flows::open_workspace(self.workspace.as_deref(), ".".as_ref());
        let workspace = workspace.map_err(|error| error.to_string())?;
        let (_, file) = workspace.media(handle).map_err(|error| error.to_string())?;
        // The handle is in a script or a table that this command was given, and `twe media collect` must find it there.
        let given = std::env::args_os().skip(1).map(PathBuf::from).filter(|path| path.is_file());
        workspace.note_media_users(given).map_err(|error| error.to_string())?;
        Ok(file)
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
        /// Print a page of the manual instead.
        topic: Option<crate::guide::Topic>,
        /// Print every key and name instead.
        #[arg(long, conflicts_with = "topic")]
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

fn stretch(text: &str) -> Result<(Seconds, Seconds), String> {
    let (from, to) = text.split_once("..").or(text.split_once('-')).ok_or("write it as FROM-TO, in seconds")?;
    Some((from.parse()?, to.parse()?)).filter(|(from, to)| from < to).ok_or("it must end after it starts".into())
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
    /// Fill the variables from a row of this table, as `batch` would.
    #[arg(long, value_name = "ROWS")]
    pub data: Option<PathBuf>,
    /// That row, numbered as `batch` and `check` report it. Default: the first.
    #[arg(long, requires = "data")]
    pub row: Option<u32>,
    /// Do it again whenever the script or one of its files is saved.
    #[arg(long)]
    pub watch: bool,
    /// Review and edit it in the browser: the draft with sound, a scrubber and the script beside its frame.
    #[arg(long, conflicts_with_all = ["output", "at", "strip", "watch", "data", "vars", "scene", "size", "scale", "fps", "theme"])]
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
    /// A folder, or a name such as 'out/{{name}}.mp4'. {{row}} counts the videos from 1.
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
