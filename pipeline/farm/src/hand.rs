//! A worker's child: rebuilds an order's timeline, and makes one piece of it. The script reads nothing but the files
//! of its order, and its speech goes into a cache that ends with this process.

use std::{
    collections::BTreeMap,
    error::Error,
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use base64::prelude::*;
use serde::{Deserialize, Serialize};
use twe_child::Reporter;
use twe_scene::{Locate, Studio, Timeline};
use twe_script::{Document, Source};
use twe_store::{Cache, Digest, Monitor, Shelf};
use twe_video::{Piece, RenderError, Renderer};

use crate::{
    order::Order,
    wire::{Job, Name, Work},
};

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub job: Job,
    pub order: Order,
}

#[derive(Serialize, Deserialize)]
pub enum Made {
    File(PathBuf),
    Differs(String),
}

struct Hand {
    studio: Studio,
    renderer: Renderer,
    inbox: PathBuf,
    scratch: PathBuf,
    last: Option<(Name, Result<Timeline, String>)>,
}

struct Parcels<'a>(&'a Hand, &'a Order);

impl Locate for Parcels<'_> {
    fn locate(&self, src: &str, _: &dyn Monitor) -> Result<PathBuf, String> {
        let Self(hand, order) = self;
        let parcel = order.files.get(src).ok_or(format!("`{src}` did not come with the job"))?;
        let folder = hand.scratch.join(Digest::of(&parcel.files).to_string());
        let is_plain = |name: &String| Path::new(name).file_name() == Some(name.as_ref());
        if !parcel.files.keys().all(is_plain)
            || parcel.entry.as_ref().is_some_and(|entry| !parcel.files.contains_key(entry))
        {
            return Err(format!("`{src}` came under a name that is not a plain file's"));
        }
        if fs::create_dir(&folder).is_ok() {
            let link = |(name, content): (&String, &Name)| {
                std::os::unix::fs::symlink(hand.inbox.join(content.to_string()), folder.join(name))
            };
            parcel.files.iter().try_for_each(link).map_err(|error| error.to_string())?;
        }
        Ok(folder.join(parcel.entry.as_deref().unwrap_or_default()))
    }
}

impl Hand {
    fn resolve(&self, order: &Order, monitor: &dyn Monitor) -> Result<Result<Timeline, String>, Box<dyn Error>> {
        for (key, content) in &order.speech {
            self.studio.cache.put_bytes(Shelf::Speech, key.0, &fs::read(self.inbox.join(content.to_string()))?)?;
        }
        let document = Document::parse(Source { name: "script.json".into(), text: order.script.clone() })
            .map_err(|error| error.message)?;
        let timeline = self.studio.resolve(&document, &Parcels(self, order), &order.choices.options()?, monitor);
        Ok(timeline
            .map_err(|errors| errors.into_iter().find(|it| it.is_error()).map(|it| it.message).unwrap_or_default()))
    }

    fn speak(&self, order: &Order, reporter: &Reporter) -> Result<Vec<u8>, Box<dyn Error>> {
        let (cache, mut lines) = (&self.studio.cache, BTreeMap::new());
        let (resolved, keys) = cache.noting(Shelf::Speech, || self.resolve(order, reporter));
        drop(resolved?);
        for (key, blob) in keys
            .into_iter()
            .filter(|key| !order.speech.contains_key(&Name(*key)))
            .filter_map(|key| Some((key, cache.get(Shelf::Speech, key)?)))
        {
            let mut bytes = Vec::new();
            blob.open()?.read_to_end(&mut bytes)?;
            lines.insert(Name(key), BASE64_STANDARD.encode(bytes));
        }
        Ok(serde_json::to_vec(&lines)?)
    }

    fn answer(&mut self, Request { job, order }: Request, reporter: &Reporter) -> Result<Made, Box<dyn Error>> {
        let path = self.scratch.join("result");
        if self.last.as_ref().is_none_or(|(name, _)| *name != job.order) {
            // No order's speech reaches another.
            self.last = None;
            self.studio.cache.clear();
        }
        let frames = match job.work {
            Work::Speech if job.key == job.order => {
                return Ok(fs::write(&path, self.speak(&order, reporter)?).map(|()| Made::File(path))?);
            }
            Work::Speech => return Err("a job for speech is named after its order".into()),
            Work::Sound => None,
            Work::Frames(start, end) => Some(start..end),
        };
        let last = self
            .last
            .take()
            .map_or_else(|| self.resolve(&order, reporter).map(|timeline| (job.order, timeline)), Ok)?;
        let timeline = match &self.last.insert(last).1 {
            Ok(timeline) => timeline,
            Err(error) => return Ok(Made::Differs(error.clone())),
        };
        let encoding = order.encoding.ok_or("the order says nothing of the encoding")?;
        let (output, piece) =
            (PathBuf::from(format!("video.{}", encoding.extension)), Piece { key: job.key.0, frames });
        // By the names that the client knows its files by.
        let told = |error: RenderError| {
            timeline
                .files
                .iter()
                .fold(error.to_string(), |text, (src, path)| text.replace(&*path.to_string_lossy(), src))
        };
        let Some(blob) =
            self.renderer.piece(timeline, &output, &encoding.settings()?, &piece, reporter).map_err(told)?
        else {
            return Ok(Made::Differs("its frames, painter or encoder come out otherwise".into()));
        };
        std::io::copy(&mut blob.open()?, &mut fs::File::create(&path)?)?;
        Ok(Made::File(path))
    }
}

/// Serves the worker that started this process. `inbox` holds the files that it has fetched.
pub fn serve(scratch: &Path, inbox: &Path) -> ! {
    let studio = Studio::with_cache(&twe_store::home(), Cache::new(&scratch.join("speech"), true));
    let renderer = Renderer::new(Cache::new(&scratch.join("pieces"), false).into());
    let mut hand = Hand { studio, renderer, inbox: inbox.into(), scratch: scratch.into(), last: None };
    twe_child::serve(scratch, |request, reporter| hand.answer(request, reporter))
}
