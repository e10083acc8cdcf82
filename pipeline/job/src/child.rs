//! The child's side: a script in, a report and media out.

use std::path::Path;

use base64::prelude::*;
use twe_child::Reporter;
use twe_farm::{Address, Farm, Origin, Roster};
use twe_flow::{Backend, Output};
use twe_media::Quality;
use twe_scene::{Options, Studio, Timeline};
use twe_script::{Diagnostic, Document, SubtitleFormat, write_cues};
use twe_store::{Digest, Shelf, StampedFiles};
use twe_video::{BackendChoice, Renderer, Settings, canvas_error, contact_sheets, encode_picture, rehearse, still};
use twe_workspace::{VideoQuality, Workspace};

use crate::{
    Made, Make, Reach, Request, Source,
    bundle::{Bundle, Files, Result},
    extract::name_for,
    report::report,
};

struct Resolved {
    source: Source,
    bundle: Option<Bundle>,
    timeline: std::result::Result<(Document, Timeline), Vec<Diagnostic>>,
    speech: Vec<Digest>,
    read: StampedFiles,
}

struct Child<'a> {
    workspace: &'a Workspace,
    studio: &'a Studio,
    scratch: &'a Path,
    reporter: &'a Reporter,
    farm: Option<Address>,
    /// With the painter that was asked for.
    settings: Settings,
}

/// Serves the process that started this one, in the workspace at `root`.
pub fn serve(scratch: &Path, root: &Path) -> twe_workspace::Result<()> {
    let (workspace, studio, mut last) = (Workspace::open(root)?, Studio::new(&twe_store::home(), true), None);
    twe_child::serve(scratch, |Request { source, make, backend, farm }, reporter| {
        let backend = match backend {
            Backend::Auto => BackendChoice::from_environment()?,
            Backend::Gpu => BackendChoice::Gpu,
            Backend::Cpu => BackendChoice::Cpu,
        };
        let settings = Settings { backend, ..Settings::default() };
        Child { workspace: &workspace, studio: &studio, scratch, reporter, farm, settings }
            .answer(source, make, &mut last)
    })
}

impl Source {
    fn options(&self) -> Options {
        Options {
            vars: self.vars.iter().map(|(name, value)| (name.as_str(), value.clone())).collect(),
            ..Options::default()
        }
    }
}

impl Child<'_> {
    fn resolve(&self, source: Source) -> Result<Resolved> {
        let cache = &self.studio.cache;
        let bundle = source.bundle.as_ref().map(|handle| Bundle::thaw(handle, cache, self.workspace)).transpose()?;
        let name = match &source.reach {
            Reach::Beside(path) => path.display().to_string(),
            Reach::Confined(_) => name_for(&source.script).into(),
        };
        let files = Files {
            bundle: bundle.as_ref(),
            workspace: self.workspace,
            reach: &source.reach,
            read: StampedFiles::default(),
        };

        let text = source.script.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let (timeline, speech) = cache.noting(Shelf::Speech, || {
            let document = Document::parse(twe_script::Source { name, text }).map_err(|error| vec![*error])?;
            self.studio
                .resolve(&document, &files, &source.options(), self.reporter)
                .map(|timeline| (document, timeline))
        });
        let read = files.read;
        Ok(Resolved { source, bundle, timeline, speech, read })
    }

    fn answer(&self, source: Source, make: Make, last: &mut Option<Resolved>) -> Result<Made> {
        // Scrubbing asks for frame after frame of one script.
        let known = last
            .take()
            .filter(|last| matches!(make, Make::Frame { .. }) && last.source == source && last.timeline.is_ok())
            .filter(|last| last.read.first_changed().is_none());
        let Resolved { source, bundle, timeline, speech, read } =
            last.insert(known.map_or_else(|| self.resolve(source), Ok)?);
        let failed = |errors: &[Diagnostic]| Made {
            output: Output { report: Some(report(None, errors)), ..Output::default() },
            frame: None,
        };
        let (document, timeline) = match timeline {
            Ok(resolved) => &*resolved,
            Err(errors) => return Ok(failed(errors)),
        };
        if let Make::Frame { time, size } = make {
            let scale = (f64::from(size) / f64::from(timeline.width.max(timeline.height))).min(1.0);
            let frame = self.jpeg(timeline, timeline.frame_at(time.max(0.0)).min(timeline.frames.end - 1), scale)?;
            let output = Output { report: Some(report(Some(timeline), &[])), ..Output::default() };
            return Ok(Made { output, frame: Some(BASE64_STANDARD.encode(frame)) });
        }
        let errors = match make {
            Make::Check => rehearse(timeline, &self.settings, &self.studio.cache, self.reporter)?,
            // The draft finds the rest, but its own sides are always even.
            Make::Preview => canvas_error(timeline, &self.settings).into_iter().collect(),
            _ => Vec::new(),
        };
        if !errors.is_empty() {
            return Ok(failed(&errors));
        }
        let findings = twe_check::check(timeline)?;
        if findings.iter().any(Diagnostic::is_error) {
            return Ok(failed(&findings));
        }
        let report = report(Some(timeline), &findings);
        let mut output = Output {
            text: report.summary.clone(),
            script: Some(source.script.clone()),
            report: Some(report),
            ..Output::default()
        };
        if matches!(make, Make::Sheets | Make::Preview) {
            for (page, sheet) in contact_sheets(timeline, &findings, &self.settings)?.into_iter().enumerate() {
                let name = format!("sheet-{}.png", page + 1);
                output.media.push(self.workspace.put_media(&name, &encode_picture(sheet, name.as_ref())?[..])?);
            }
        }
        match make {
            Make::Preview => {
                output.bundle = Some(Bundle::freeze(timeline, read, speech, &self.studio.cache, self.workspace)?);
                self.add_video(timeline, None, "draft", &self.settings.clone().draft_of(timeline), &mut output)?;
            }
            Make::Video(quality) => {
                bundle.iter().try_for_each(|bundle| bundle.must_show(timeline))?;
                let origin =
                    self.farm.is_some().then(|| Origin::new(document, &source.options(), speech, &self.studio.cache));
                output.text.clear();
                output.bundle = source.bundle.clone();
                self.add_finished(timeline, origin.as_ref(), quality, &mut output)?;
            }
            _ => {}
        }
        Ok(Made { output, frame: None })
    }

    fn jpeg(&self, timeline: &Timeline, frame: u64, scale: f64) -> Result<Vec<u8>> {
        Ok(encode_picture(still(timeline, frame, &Settings { scale, ..self.settings.clone() })?, "frame.jpg".as_ref())?)
    }

    /// With `origin`, it may be made on other machines.
    fn add_video(
        &self,
        timeline: &Timeline,
        origin: Option<&Origin>,
        stem: &str,
        settings: &Settings,
        output: &mut Output,
    ) -> Result<()> {
        let path = self.scratch.join(format!("{stem}.mp4"));
        let (renderer, reporter) = (Renderer::new(self.studio.cache.clone()), self.reporter);
        let tell = |roster: &Roster| reporter.tell(&roster.to_string(), None);
        let rendered = match self.farm.as_ref().zip(origin) {
            Some((address, origin)) => {
                Farm::connect(address, true, &tell)?.render(&renderer, (timeline, origin), &path, settings, reporter)
            }
            None => renderer.render(timeline, &path, settings, reporter),
        };
        self.studio.cache.trim();
        let outcome = rendered?;
        output.media.push(self.workspace.put_file(&outcome.path)?);
        output.painter = Some(outcome.painter);
        output.gpu_fault = outcome.gpu_fault;
        Ok(std::fs::remove_file(path)?)
    }

    /// The video, its poster and its subtitles.
    fn add_finished(
        &self,
        timeline: &Timeline,
        origin: Option<&Origin>,
        quality: VideoQuality,
        output: &mut Output,
    ) -> Result<()> {
        let stem = twe_store::slug(timeline.title.as_deref().unwrap_or_default(), 50, "video");
        let base = self.settings.clone();
        let settings = match quality {
            VideoQuality::Draft => base.draft_of(timeline),
            VideoQuality::Good => base,
            VideoQuality::Best => Settings { quality: Quality::Best, ..base },
        };
        let poster = self.jpeg(timeline, twe_video::poster_frame(timeline), 1.0)?;
        self.add_video(timeline, origin, &stem, &settings, output)?;
        output.media.push(self.workspace.put_media(&format!("{stem}.jpg"), &poster[..])?);
        for (ending, format) in [("srt", SubtitleFormat::Srt), ("vtt", SubtitleFormat::WebVtt)]
            .into_iter()
            .filter(|_| !timeline.cues.is_empty())
        {
            output.media.push(
                self.workspace.put_media(&format!("{stem}.{ending}"), write_cues(&timeline.cues, format).as_bytes())?,
            );
        }
        Ok(())
    }
}
