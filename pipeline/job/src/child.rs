//! The child's side: a request on each line in, progress and a result out.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Mutex, mpsc},
    time::{Duration, Instant},
};

use base64::prelude::*;
use twe_flow::{Media, Output};
use twe_media::Quality;
use twe_scene::{Options, Studio, Timeline};
use twe_script::{Code, Diagnostic, Document, SubtitleFormat, write_cues};
use twe_store::{Digest, Monitor, Progress, Shelf, locked};
use twe_video::{Renderer, Settings, contact_sheets, encode_picture, still};
use twe_workspace::{VideoQuality, Workspace};

use crate::{
    Line, Made, Make, Reach, Request, Source,
    bundle::{Bundle, Files, Result},
    extract::name_for,
    report::report,
};

const REPORT_EVERY: Duration = Duration::from_millis(250);

fn send(line: &Line) {
    writeln!(io::stdout(), "{}", serde_json::json!(line)).ok();
}

struct Reporter(Mutex<Instant>);

impl Monitor for Reporter {
    fn report(&self, progress: Progress<'_>) {
        let mut last = locked(&self.0);
        if last.elapsed() >= REPORT_EVERY {
            *last = Instant::now();
            send(&match progress {
                Progress::Download { name, bytes, total } => {
                    Line::Progress(format!("Downloading {name}"), total.map(|total| bytes as f64 / total.max(1) as f64))
                }
                Progress::Speech { lines, total } => {
                    Line::Progress("Speaking".into(), Some(lines as f64 / total as f64))
                }
                Progress::Frames { frames, total } => {
                    Line::Progress("Rendering".into(), Some(frames as f64 / total as f64))
                }
            });
        }
    }
}

struct Resolved {
    source: Source,
    bundle: Option<Bundle>,
    timeline: std::result::Result<Timeline, Vec<Diagnostic>>,
    speech: Vec<Digest>,
}

struct Child {
    workspace: Workspace,
    studio: Studio,
    scratch: PathBuf,
    reporter: Reporter,
}

/// Serves requests until standard input closes, then removes `scratch` and ends the process, whatever is under way.
pub fn serve(root: &Path, scratch: &Path) -> twe_workspace::Result<()> {
    let (sender, requests) = mpsc::channel();
    let leftovers = scratch.to_owned();
    std::thread::spawn(move || {
        io::stdin().lines().map_while(io::Result::ok).for_each(|line| drop(sender.send(line)));
        std::fs::remove_dir_all(leftovers).ok();
        std::process::exit(0);
    });
    let (workspace, studio) = (Workspace::open(root)?, Studio::new(&twe_store::home(), true));
    let child = Child { workspace, studio, scratch: scratch.into(), reporter: Reporter(Mutex::new(Instant::now())) };
    let mut last = None;
    for line in requests {
        let made = serde_json::from_str(&line).map_err(Into::into).and_then(|request| child.answer(request, &mut last));
        send(&made.map_or_else(|error| Line::Failed(error.to_string()), |made| Line::Done(Box::new(made))));
    }
    Ok(())
}

/// A name for a video's files.
fn stem(timeline: &Timeline) -> String {
    let words = timeline
        .title
        .iter()
        .flat_map(|title| title.split(|c: char| !c.is_alphanumeric()))
        .filter(|word| !word.is_empty());
    let stem: String = words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(50).collect();
    if stem.is_empty() { "video".into() } else { stem }
}

impl Child {
    fn resolve(&self, source: Source) -> Result<Resolved> {
        let cache = &self.studio.cache;
        let bundle = source.bundle.as_ref().map(|handle| Bundle::thaw(handle, cache, &self.workspace)).transpose()?;
        let name = match &source.reach {
            Reach::Beside(path) => path.display().to_string(),
            Reach::Confined(_) => name_for(&source.script).into(),
        };
        let files = Files { bundle: bundle.as_ref(), workspace: &self.workspace, reach: &source.reach };
        let options = Options {
            vars: source.vars.iter().map(|(name, value)| (name.as_str(), value.clone())).collect(),
            ..Options::default()
        };
        let text = source.script.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let (timeline, speech) = cache.noting(Shelf::Speech, || {
            let document = Document::parse(twe_script::Source { name, text }).map_err(|error| vec![*error])?;
            self.studio.resolve(&document, &files, &options, &self.reporter)
        });
        Ok(Resolved { source, bundle, timeline, speech })
    }

    fn answer(&self, Request { source, make }: Request, last: &mut Option<Resolved>) -> Result<Made> {
        // Scrubbing asks for frame after frame of one script.
        let known = last
            .take()
            .filter(|last| matches!(make, Make::Frame { .. }) && last.source == source && last.timeline.is_ok());
        let Resolved { source, bundle, timeline, speech } =
            last.insert(known.map_or_else(|| self.resolve(source), Ok)?);
        let failed = |errors: &[Diagnostic]| Made {
            output: Output { report: Some(report(None, errors)), ..Output::default() },
            frame: None,
        };
        let timeline = match timeline {
            Ok(timeline) => &*timeline,
            Err(errors) => return Ok(failed(errors)),
        };
        if let Make::Frame { time, size } = make {
            let scale = (f64::from(size) / f64::from(timeline.width.max(timeline.height))).min(1.0);
            let frame = self.jpeg(timeline, timeline.frame_at(time.max(0.0)).min(timeline.frames.end - 1), scale)?;
            let output = Output { report: Some(report(Some(timeline), &[])), ..Output::default() };
            return Ok(Made { output, frame: Some(BASE64_STANDARD.encode(frame)) });
        }
        let findings = match twe_check::check(timeline) {
            Err(twe_paint::PaintError::Media(error)) => {
                return Ok(failed(&[timeline.place.error(Code::BadFile, error.to_string())]));
            }
            findings => findings?,
        };
        let report = report(Some(timeline), &findings);
        let mut output = Output {
            text: report.summary.clone(),
            script: Some(source.script.clone()),
            report: Some(report),
            ..Output::default()
        };
        if matches!(make, Make::Sheets | Make::Preview) {
            for (page, sheet) in contact_sheets(timeline, &findings)?.into_iter().enumerate() {
                let name = format!("sheet-{}.png", page + 1);
                output.media.push(self.workspace.put_media(&name, &encode_picture(sheet, name.as_ref())?[..])?);
            }
        }
        match make {
            Make::Preview => {
                output.media.push(self.video(timeline, "draft", &Settings::default().draft_of(timeline))?);
                output.bundle = Some(Bundle::freeze(timeline, speech, &self.studio.cache, &self.workspace)?);
            }
            Make::Video(quality) => {
                bundle.iter().try_for_each(|bundle| bundle.must_show(timeline))?;
                (output.text, output.bundle, output.media) =
                    (String::new(), source.bundle.clone(), self.finished(timeline, quality)?);
            }
            _ => {}
        }
        Ok(Made { output, frame: None })
    }

    fn jpeg(&self, timeline: &Timeline, frame: u64, scale: f64) -> Result<Vec<u8>> {
        Ok(encode_picture(still(timeline, frame, &Settings { scale, ..Settings::default() })?, "frame.jpg".as_ref())?)
    }

    fn video(&self, timeline: &Timeline, stem: &str, settings: &Settings) -> Result<Media> {
        let path = self.scratch.join(format!("{stem}.mp4"));
        let rendered = Renderer::new(self.studio.cache.clone()).render(timeline, &path, settings, &self.reporter);
        self.studio.cache.trim();
        let media = self.workspace.put_file(&rendered?.path)?;
        std::fs::remove_file(path)?;
        Ok(media)
    }

    /// The video, its poster and its subtitles.
    fn finished(&self, timeline: &Timeline, quality: VideoQuality) -> Result<Vec<Media>> {
        let (stem, base) = (stem(timeline), Settings::default());
        let settings = match quality {
            VideoQuality::Draft => base.draft_of(timeline),
            VideoQuality::Good => base,
            VideoQuality::Best => Settings { quality: Quality::Best, ..base },
        };
        let poster = self.jpeg(timeline, twe_video::poster_frame(timeline), 1.0)?;
        let mut media = vec![
            self.video(timeline, &stem, &settings)?,
            self.workspace.put_media(&format!("{stem}.jpg"), &poster[..])?,
        ];
        for (ending, format) in [("srt", SubtitleFormat::Srt), ("vtt", SubtitleFormat::WebVtt)]
            .into_iter()
            .filter(|_| !timeline.cues.is_empty())
        {
            media.push(
                self.workspace.put_media(&format!("{stem}.{ending}"), write_cues(&timeline.cues, format).as_bytes())?,
            );
        }
        Ok(media)
    }
}
