//! `twe render`.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::anyhow;
use serde_json::{Value, json};
use twe_farm::{Farm, Origin};
use twe_scene::{Folder, Studio, Timeline};
use twe_script::{Seconds, SubtitleFormat, write_cues};
use twe_store::{PendingFile, counted};
use twe_video::{Format, Outcome, Renderer, Settings, refuse_input, save_picture, still};

use crate::{
    args::Render,
    terminal::{Failure, Terminal, findings_json, seconds},
};

/// The script's name with another ending, in the current folder.
pub fn named_after(script: &Path, ending: &str) -> PathBuf {
    Path::new(script.file_name().unwrap_or_default()).with_extension(ending)
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn is_picture(path: &Path) -> bool {
    ["png", "jpg", "jpeg"].contains(&extension(path).as_str())
}

/// The frame at a time that the user gave. The very end means the last frame.
pub fn frame_at(timeline: &Timeline, Seconds(time): Seconds) -> Result<u64, Failure> {
    if time > timeline.duration() + 0.005 {
        return Err(anyhow!("there is no frame at {time} s: the video is {:.2} s long", timeline.duration()).into());
    }
    Ok(timeline.frame_at(time).min(timeline.frames.end - 1))
}

pub fn run(args: &Render, terminal: &Terminal) -> Result<(), Failure> {
    let started = Instant::now();
    let output = args.output.clone().unwrap_or_else(|| named_after(&args.script, "mp4"));
    let settings = args.encoding.settings(&args.shared);
    Format::of(&output, &settings).map_err(|error| Failure::Usage(error.to_string()))?;
    let subtitles = args.subtitles.as_ref().map(|path| match extension(path).as_str() {
        "srt" => Ok((path, SubtitleFormat::Srt)),
        "vtt" => Ok((path, SubtitleFormat::WebVtt)),
        _ => Err(Failure::Usage(format!("{} does not end in .srt or .vtt", path.display()))),
    });
    let subtitles = subtitles.transpose()?;
    if let Some(poster) = args.poster.as_ref().filter(|poster| !is_picture(poster)) {
        return Err(Failure::Usage(format!("{} does not end in .png or .jpg", poster.display())));
    }

    let tell = crate::farm::roster_notes(terminal);
    let farm = args.encoding.nats.connect(args.shared.uses_cache(), &tell)?;
    let (studio, options) = (args.shared.studio_for(farm.as_ref()), args.shared.options());
    let (timeline, origin) = match &farm {
        Some(farm) => {
            let (timeline, origin) = farm.resolve(
                &studio,
                &Studio::read(&args.script)?,
                &Folder::beside(&args.script),
                &options,
                false,
                terminal,
            )?;
            (timeline, Some(origin))
        }
        None => (studio.load(&args.script, &options, terminal)?, None),
    };
    args.subtitles.iter().chain(&args.poster).try_for_each(|path| refuse_input(&timeline, path))?;
    let poster_frame =
        args.poster_at.map_or_else(|| Ok(twe_video::poster_frame(&timeline)), |time| frame_at(&timeline, time))?;
    let outcome = video(&studio, &timeline, farm.as_ref().zip(origin.as_ref()), &output, &settings, terminal)?;
    if let Some((path, format)) = subtitles {
        PendingFile::write(path, write_cues(&timeline.cues, format))?;
    }
    if let Some(path) = &args.poster {
        save_picture(still(&timeline, poster_frame, &settings)?, path)?;
    }
    report(&timeline, &outcome, started, terminal)
}

pub fn video(
    studio: &Studio,
    timeline: &Timeline,
    farm: Option<(&Farm<'_>, &Origin)>,
    output: &Path,
    settings: &Settings,
    terminal: &Terminal,
) -> Result<Outcome, Failure> {
    terminal.warn(&timeline.warnings);
    let renderer = Renderer::new(studio.cache.clone());
    let outcome = match farm {
        Some((farm, origin)) => farm.render(&renderer, (timeline, origin), output, settings, terminal),
        None => renderer.render(timeline, output, settings, terminal),
    };
    studio.cache.trim();
    Ok(outcome?)
}

pub fn fallback_note(gpu_fault: &str) -> String {
    format!("The CPU painted this video, because {gpu_fault}")
}

pub fn outcome_json(outcome: &Outcome) -> Value {
    let Outcome { path, bytes, frames, width, height, painter, encoder, segments, reused, .. } = outcome;
    json!({
        "ok": true, "output": path.to_string_lossy(), "bytes": bytes, "frames": frames, "width": width, "height": height,
        "painter": painter, "gpuFault": outcome.gpu_fault,
        "encoder": encoder, "segments": segments, "reusedSegments": reused, "declined": outcome.declined,
    })
}

pub fn report(timeline: &Timeline, outcome: &Outcome, started: Instant, terminal: &Terminal) -> Result<(), Failure> {
    let (duration, took) = (timeline.duration(), started.elapsed().as_secs_f64());
    let Outcome { path, bytes, width, height, painter, encoder, segments, reused, .. } = outcome;
    let picture = if extension(path) == "wav" { String::new() } else { format!(", {width}×{height}") };
    let cached = if *reused > 0 { format!("; {reused} of {segments} segments from the cache") } else { String::new() };
    let text = format!(
        "{}: {duration:.2} s{picture}, {:.1} MB, made in {took:.2} s (painter {painter}, encoder {encoder}{cached})",
        path.display(),
        *bytes as f64 / 1e6
    );
    if let Some(fault) = &outcome.gpu_fault {
        terminal.note(&fallback_note(fault));
    }
    if let Some(reason) = outcome.declined.first() {
        terminal.note(&twe_tui::plain(&format!("{} made here: {reason}", counted(outcome.declined.len(), "piece"))));
    }
    let mut json = outcome_json(outcome);
    let more = [
        ("duration", json!(seconds(duration))),
        ("fps", json!(seconds(timeline.fps.rate()))),
        ("elapsed", json!(seconds(took))),
    ];
    for (key, value) in more
        .into_iter()
        .chain([("spokenLines", json!(timeline.fresh_lines)), ("findings", findings_json(&timeline.warnings))])
    {
        json[key] = value;
    }
    terminal.result(&text, json)
}
