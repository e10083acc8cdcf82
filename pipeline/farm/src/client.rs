//! The client: turns a script into an order, and has the workers make its pieces.

use std::{
    collections::{BTreeMap, HashMap},
    io::Read,
    path::{Path, PathBuf},
    sync::Mutex,
};

use base64::prelude::*;
use twe_scene::{Locate, Options, Studio, Timeline};
use twe_script::{Code, Diagnostic, Document};
use twe_store::{Blob, Digest, Monitor, Progress, Shelf, locked};
use twe_video::{BackendChoice, Delivery, Elsewhere, Outcome, Piece, RenderError, Renderer, Settings};

use crate::{
    Address, FarmError, Result, Roster,
    dispatch::{Dispatcher, Heard},
    fonts,
    order::{Choices, Encoding, Order},
    parcels::Outbox,
    wire::{Job, Name, Work},
};

/// Hears who the workers are: when that changes, and every few seconds while none is of use.
type OnRoster<'a> = &'a (dyn Fn(&Roster) + Sync);

pub struct Farm<'a> {
    dispatcher: Dispatcher<'a>,
    outbox: Outbox,
    /// With `--no-cache`: what keeps this run's results apart, and a cache that lasts as long as it does.
    fresh: Option<(Name, tempfile::TempDir)>,
    /// The speech cache tells one resolve at a time which lines it used.
    resolving: Mutex<()>,
}

/// What a timeline was made from, as its order will say.
pub struct Origin {
    script: String,
    choices: Choices,
    speech: Vec<(Digest, Blob)>,
}

impl Origin {
    /// `speech` is the keys in `cache` that resolving it used.
    pub fn new(document: &Document, options: &Options, speech: &[Digest], cache: &twe_store::Cache) -> Self {
        let speech = speech.iter().filter_map(|key| Some((*key, cache.get(Shelf::Speech, *key)?))).collect();
        Self { script: document.to_json().to_string(), choices: Choices::of(options), speech }
    }
}

/// Notes the files that a script names, and keeps it from speaking.
struct Survey<'a> {
    locate: &'a dyn Locate,
    monitor: &'a dyn Monitor,
    files: Mutex<Vec<(String, PathBuf)>>,
}

impl Locate for Survey<'_> {
    fn locate(&self, src: &str, _: &dyn Monitor) -> Result<PathBuf, String> {
        self.locate.locate(src, self.monitor).inspect(|path| locked(&self.files).push((src.into(), path.clone())))
    }
}

impl Monitor for Survey<'_> {
    fn cancelled(&self) -> bool {
        true
    }
}

impl<'a> Farm<'a> {
    pub fn connect(address: &Address, use_cache: bool, on_roster: OnRoster<'a>) -> Result<Self> {
        let outbox = Outbox::new()?;
        let fresh =
            (!use_cache).then(|| tempfile::TempDir::with_prefix("twe-cache-")).transpose().map_err(crate::nats)?;
        let fresh = fresh.map(|folder| (Name(Digest::of((folder.path(), std::time::SystemTime::now()))), folder));
        Ok(Self { dispatcher: Dispatcher::connect(address, on_roster)?, outbox, fresh, resolving: Mutex::default() })
    }

    /// Speech travels through the cache, so even with `--no-cache` there is one.
    pub fn studio(&self, home: &Path) -> Studio {
        Studio::with_cache(
            home,
            twe_store::Cache::new(self.fresh.as_ref().map_or(home, |(_, folder)| folder.path()), true),
        )
    }

    /// How many pieces the workers make at once.
    pub fn slots(&self) -> usize {
        self.dispatcher.roster().slots()
    }

    /// As [`Studio::resolve`]. With `share_speech`, a worker speaks the lines that are not in the cache.
    pub fn resolve(
        &self,
        studio: &Studio,
        document: &Document,
        locate: &dyn Locate,
        options: &Options,
        share_speech: bool,
        monitor: &dyn Monitor,
    ) -> Result<(Timeline, Origin), Vec<Diagnostic>> {
        let attempt = |locate: &dyn Locate, monitor: &dyn Monitor| {
            let _alone = locked(&self.resolving);
            let (timeline, keys) =
                studio.cache.noting(Shelf::Speech, || studio.resolve(document, locate, options, monitor));
            (timeline, Origin::new(document, options, &keys, &studio.cache))
        };
        if share_speech {
            let survey = Survey { locate, monitor, files: Mutex::default() };
            match attempt(&survey, &survey) {
                (Ok(timeline), origin) => return Ok((timeline, origin)),
                (Err(errors), origin) if errors.iter().any(|error| error.code == Code::Voice) => {
                    let order = self.order(&origin, &locked(&survey.files));
                    // Whatever the worker leaves unsaid is said here, where a real fault shows with its place.
                    order
                        .and_then(|order| self.have_spoken(studio, &order, monitor))
                        .unwrap_or_else(|error| tracing::warn!(%error, "speaking here instead"));
                }
                _ => {}
            }
        }
        let (timeline, origin) = attempt(locate, monitor);
        Ok((timeline?, origin))
    }

    fn order(&self, Origin { script, choices, speech }: &Origin, files: &[(String, PathBuf)]) -> Result<Order> {
        let line = |(key, blob): &(Digest, Blob)| {
            let mut bytes = Vec::new();
            Ok((Name(*key), self.outbox.bytes(*key, || blob.open()?.read_to_end(&mut bytes).map(|_| bytes))?))
        };
        Ok(Order {
            script: script.into(),
            choices: choices.clone(),
            files: files
                .iter()
                .map(|(src, path)| Ok((src.clone(), self.outbox.parcel(path)?)))
                .collect::<Result<_>>()?,
            speech: speech.iter().map(line).collect::<Result<_>>()?,
            salt: self.fresh.as_ref().map(|(salt, _)| *salt),
            ..Order::default()
        })
    }

    fn have_spoken(&self, studio: &Studio, order: &Order, monitor: &dyn Monitor) -> Result<()> {
        let job = |name| vec![Job { order: name, key: name, salt: None, work: Work::Speech }];
        self.dispatcher.run(&self.outbox, order, job, monitor, |_, heard| {
            let Heard::Result(mut content) = heard else { return Ok(()) };
            let lines: BTreeMap<Name, String> = serde_json::from_reader(std::io::BufReader::new(&mut content))?;
            let _alone = locked(&self.resolving);
            // A line that another row has brought meanwhile stays, so that rows agree on what they share.
            for (key, data) in lines.iter().filter(|(key, _)| studio.cache.get(Shelf::Speech, key.0).is_none()) {
                studio.cache.put_bytes(
                    Shelf::Speech,
                    key.0,
                    &BASE64_STANDARD.decode(data).map_err(|error| FarmError::Malformed(error.to_string()))?,
                )?;
            }
            Ok(())
        })
    }

    /// As [`Renderer::render`], with the segments and the sound made by the workers. GIF, PNG and WAV are made here.
    pub fn render(
        &self,
        renderer: &Renderer,
        (timeline, origin): (&Timeline, &Origin),
        output: &Path,
        settings: &Settings,
        monitor: &dyn Monitor,
    ) -> Result<Outcome, RenderError> {
        // One video has one painter, and only the CPU's is on every machine.
        let backend = if settings.backend == BackendChoice::Gpu { BackendChoice::Gpu } else { BackendChoice::Cpu };
        let settings = Settings { backend, ..settings.clone() };
        let encoding = Encoding::of(&settings, output.extension().unwrap_or_default().to_string_lossy().to_lowercase());
        renderer.render_with(
            timeline,
            output,
            &settings,
            monitor,
            Some(&Commission { farm: self, timeline, origin, encoding, monitor }),
        )
    }
}

struct Commission<'a> {
    farm: &'a Farm<'a>,
    timeline: &'a Timeline,
    origin: &'a Origin,
    encoding: Encoding,
    monitor: &'a dyn Monitor,
}

impl Commission<'_> {
    fn order(&self) -> Result<Order> {
        let mut order =
            Order { encoding: Some(self.encoding.clone()), ..self.farm.order(self.origin, &self.timeline.files)? };
        for face in fonts::unbundled(self.timeline) {
            let name = self.farm.outbox.bytes(face.digest, || Ok(face.font.data.data().into()))?;
            if !order.contents().any(|own| own == name) {
                order.fonts.insert(name);
            }
        }
        Ok(order)
    }
}

impl Elsewhere for Commission<'_> {
    fn make(
        &self,
        pieces: &[Piece],
        deliver: &mut dyn FnMut(&Piece, Delivery<'_>) -> Result<(), RenderError>,
    ) -> Result<(), RenderError> {
        let frames = |piece: &Piece| piece.frames.as_ref().map_or(0, |frames| frames.end - frames.start);
        let total = self.timeline.frames.end - self.timeline.frames.start;
        let (mut done, mut partly) = (total - pieces.iter().map(frames).sum::<u64>(), HashMap::new());
        let mut run = || {
            let order = self.order()?;
            let work = |piece: &Piece| {
                piece.frames.as_ref().map_or(Work::Sound, |frames| Work::Frames(frames.start, frames.end))
            };
            let jobs = |name| {
                pieces
                    .iter()
                    .map(|piece| Job { order: name, key: Name(piece.key), salt: order.salt, work: work(piece) })
                    .collect()
            };
            self.farm.dispatcher.run(&self.farm.outbox, &order, jobs, self.monitor, |at, heard| {
                partly.remove(&at);
                match heard {
                    Heard::Progress(share) => {
                        _ = partly.insert(at, (share.clamp(0.0, 1.0) * frames(&pieces[at]) as f64) as u64)
                    }
                    Heard::Differs(reason) => deliver(&pieces[at], Delivery::Declined(reason))?,
                    Heard::Result(mut content) => {
                        deliver(&pieces[at], Delivery::Made(&mut content))?;
                        done += frames(&pieces[at]);
                    }
                }
                self.monitor.report(Progress::Frames { frames: done + partly.values().sum::<u64>(), total });
                Ok(())
            })
        };
        run().map_err(|error| match error {
            FarmError::Render(error) => error,
            FarmError::Cancelled => RenderError::Cancelled,
            other => RenderError::Refused(other.to_string()),
        })
    }
}
