//! Video files: segments are encoded in parallel or taken from the cache, the sound beside them, and all is joined.

use std::{collections::HashMap, io::Read, ops::Range, path::Path};

use twe_media::{AudioCodec, Chapter, Container, Mux, Quality, VideoCodec, VideoEncoder, VideoSettings};
use twe_paint::Painter;
use twe_scene::Timeline;
use twe_store::{Blob, Digest, Digester, PendingFile, Shelf, in_parallel, locked};

use crate::{
    Job, Outcome, Renderer, Result,
    segments::{segments, settles},
    sound,
};

impl Renderer {
    pub(crate) fn movie(
        &self,
        job: &Job<'_>,
        container: Container,
        codec: VideoCodec,
        outcome: Outcome,
    ) -> Result<Outcome> {
        let (timeline, settings) = (job.timeline, job.settings);
        let video = VideoSettings {
            codec,
            quality: settings.quality,
            hardware: settings.hardware,
            crf: settings.crf.map(|crf| crf.to_string()),
            preset: settings.preset.clone(),
            width: job.width,
            height: job.height,
            rate: (timeline.fps.frames, timeline.fps.seconds),
            alpha: matches!(codec, VideoCodec::Vp9 | VideoCodec::ProRes)
                && settings.hardware.is_none()
                && !timeline.is_opaque(),
            settles: None,
        };
        let kilobits = if matches!(settings.quality, Quality::Best | Quality::Lossless) { 256 } else { 128 };
        let audio = match (container, codec) {
            (Container::WebM, _) => AudioCodec::Opus { kilobits },
            (_, VideoCodec::ProRes) => AudioCodec::Pcm,
            _ => AudioCodec::Aac { kilobits },
        };
        let kind = Digest::of((self.probe(&video)?, &outcome.painter, twe_paint::VERSION, env!("CARGO_PKG_VERSION")));
        let segments = segments(timeline);
        let key = |(): &mut (), frames: &Range<u64>| {
            let settles = video.is_tuned().then(|| settles(job, frames)).flatten();
            let mut digester = Digester::new();
            frames.clone().for_each(|frame| _ = digester.with(job.list(frame).digest()));
            job.check_cancelled().map(|()| (digester.with((kind, settles)).finish(), settles))
        };
        let (keys, settlings): (Vec<_>, Vec<_>) =
            in_parallel(&segments, settings.encoders, || (), key)?.into_iter().unzip();
        let chapters = chapters(timeline);
        let whole = Digest::of((&keys, timeline.mix.digest(), audio, container, &timeline.title, &chapters));
        let outcome = Outcome { encoder: video.encoder()?, segments: segments.len(), ..outcome };
        if settings.skip_finished && self.has_receipt(whole, &outcome.path) {
            return Ok(Outcome { reused: segments.len(), skipped: true, ..outcome });
        }
        // Made and dropped, so that a folder that cannot be written to is found before the work and not after.
        PendingFile::create(&outcome.path)?;

        let mut blobs: HashMap<Digest, Option<Blob>> = HashMap::new();
        let mut missing = Vec::new();
        for ((frames, key), settles) in segments.iter().zip(&keys).zip(settlings) {
            let is_new = !blobs.contains_key(key);
            if blobs.entry(*key).or_insert_with(|| self.cache.get(Shelf::Segments, *key)).is_none() && is_new {
                missing.push((frames.clone(), *key, VideoSettings { settles, ..video.clone() }));
            } else {
                job.advance(frames.end - frames.start)?;
            }
        }
        let encode = |painter: &mut Painter, (frames, key, own): &(Range<u64>, Digest, VideoSettings)| -> Result<_> {
            let mut encoder = VideoEncoder::open(own, self.cache.writer()?)?;
            job.paint(painter, frames.clone(), video.layout(), |pixels| Ok(encoder.push(pixels)?))?;
            Ok((*key, Some(self.cache.put(Shelf::Segments, *key, encoder.finish()?)?)))
        };
        let (encoded, sound) = std::thread::scope(|scope| {
            let sound = scope.spawn(|| sound::encoded(job, audio, &self.cache));
            let encoded = in_parallel(&missing, settings.encoders, || job.backend.painter(), encode);
            (encoded, sound.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        blobs.extend(encoded?);

        let (file, sound) = (PendingFile::create(&outcome.path)?, sound?);
        let segments: Vec<_> = keys.iter().flat_map(|key| &blobs[key]).collect();
        let mux = Mux {
            container,
            rate: video.rate,
            segments: &segments,
            sound: sound.as_ref(),
            title: timeline.title.as_deref(),
            chapters: &chapters,
        };
        mux.write(file.path(), &outcome.path)?;
        job.check_cancelled()?;
        file.commit()?;
        if settings.skip_finished {
            self.cache.put_bytes(Shelf::Receipts, receipt_key(whole, &outcome.path), &stamp(&outcome.path))?;
        }
        Ok(Outcome { reused: keys.len() - missing.len(), ..outcome })
    }

    fn probe(&self, video: &VideoSettings) -> Result<Digest> {
        let mut probed = locked(&self.probed);
        if let Some((_, digest)) = probed.iter().find(|(known, _)| known == video) {
            return Ok(*digest);
        }
        let digest = video.probe()?;
        probed.push((video.clone(), digest));
        Ok(digest)
    }

    /// Whether this very video was written to `path`, and the file has not been touched since.
    fn has_receipt(&self, whole: Digest, path: &Path) -> bool {
        let mut noted = Vec::new();
        let receipt = self.cache.get(Shelf::Receipts, receipt_key(whole, path));
        receipt.is_some_and(|receipt| receipt.open().and_then(|mut it| it.read_to_end(&mut noted)).is_ok())
            && noted == stamp(path)
    }
}

fn receipt_key(whole: Digest, path: &Path) -> Digest {
    Digest::of((whole, path.canonicalize().ok()))
}

fn stamp(path: &Path) -> Vec<u8> {
    format!("{:?}", path.metadata().ok().map(|meta| (meta.len(), meta.modified().ok()))).into_bytes()
}

/// One for each scene with an id, running to the next; none unless there are at least two.
fn chapters(timeline: &Timeline) -> Vec<Chapter> {
    let named: Vec<_> = timeline
        .shown_scenes()
        .filter(|scene| scene.id.is_some() || scene.frames.start == timeline.frames.start)
        .collect();
    let chapter = |(index, scene): (usize, &&twe_scene::Scene)| Chapter {
        title: scene.name(),
        frames: scene.frames.start..named.get(index + 1).map_or(timeline.frames.end, |next| next.frames.start),
    };
    named.iter().enumerate().filter(|_| named.len() > 1).map(chapter).collect()
}
