//! Video files: segments are encoded in parallel or taken from the cache, the sound beside them, and all is joined.

use std::{collections::HashMap, io::Read, ops::Range, path::Path};

use twe_media::{Chapter, Container, Mux, VideoCodec, VideoSettings};
use twe_paint::Painter;
use twe_scene::Timeline;
use twe_store::{Blob, Digest, IoContext, PendingFile, Shelf, in_parallel};

use crate::{Delivery, Elsewhere, Job, Outcome, Piece, Renderer, Result, segments::segments, sound};

type Missing = (Range<u64>, Digest, VideoSettings);

impl Renderer {
    pub(crate) fn movie(
        &self,
        job: &Job<'_>,
        container: Container,
        codec: VideoCodec,
        elsewhere: Option<&dyn Elsewhere>,
        outcome: Outcome,
    ) -> Result<Outcome> {
        let (timeline, settings, recipe) = (job.timeline, job.settings, self.recipe(job, container, codec)?);
        let (segments, audio) = (segments(timeline), recipe.audio);
        let key = |(): &mut (), frames: &Range<u64>| job.check_cancelled().map(|()| recipe.segment(job, frames));
        let (keys, owns): (Vec<_>, Vec<_>) = in_parallel(&segments, settings.encoders, || (), key)?.into_iter().unzip();
        let chapters = chapters(timeline);
        let whole = Digest::of((&keys, timeline.mix.digest(), audio, container, &timeline.title, &chapters));
        let mut outcome = Outcome { encoder: recipe.video.encoder()?, segments: segments.len(), ..outcome };
        if settings.skip_finished && self.has_receipt(whole, &outcome.path) {
            return Ok(Outcome { reused: segments.len(), skipped: true, ..outcome });
        }
        // Made and dropped, so that a folder that cannot be written to is found before the work and not after.
        PendingFile::create(&outcome.path)?;

        let mut blobs: HashMap<Digest, Option<Blob>> = HashMap::new();
        let mut missing = Vec::new();
        for ((frames, key), own) in segments.iter().zip(&keys).zip(owns) {
            let is_new = !blobs.contains_key(key);
            if blobs.entry(*key).or_insert_with(|| self.cache.get(Shelf::Segments, *key)).is_none() && is_new {
                missing.push((frames.clone(), *key, own));
            } else {
                job.advance(frames.end - frames.start)?;
            }
        }
        outcome.reused = keys.len() - missing.len();
        let sound_key = sound::key(job, audio);
        if let Some(elsewhere) = elsewhere {
            let sound = sound_key.filter(|key| self.cache.get(Shelf::Sound, *key).is_none());
            blobs.extend(self.commission(job, elsewhere, sound, &missing, &mut outcome.declined)?);
            missing.retain(|(_, key, _)| blobs[key].is_none());
        }
        // The longest first, so that the encoders end together.
        missing.sort_by_key(|(frames, ..)| std::cmp::Reverse(frames.end - frames.start));
        let encode = |painter: &mut Painter, (frames, key, own): &Missing| {
            self.encode(job, painter, frames, *key, own).map(|blob| (*key, Some(blob)))
        };
        let delivered = sound_key.and_then(|key| blobs.remove(&key)?);
        let (encoded, sound) = std::thread::scope(|scope| {
            let sound =
                scope.spawn(|| delivered.map_or_else(|| sound::encoded(job, audio, &self.cache), |it| Ok(Some(it))));
            let encoded = in_parallel(&missing, settings.encoders, || job.backend.painter(), encode);
            (encoded, sound.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        blobs.extend(encoded?);

        let (file, sound) = (PendingFile::create(&outcome.path)?, sound?);
        let segments: Vec<_> = keys.iter().flat_map(|key| &blobs[key]).collect();
        let mux = Mux {
            container,
            rate: recipe.video.rate,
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
        Ok(outcome)
    }

    /// Has pieces made elsewhere, and gives those that were. The sound goes first, since it cannot be split.
    fn commission(
        &self,
        job: &Job<'_>,
        elsewhere: &dyn Elsewhere,
        sound: Option<Digest>,
        missing: &[Missing],
        declined: &mut Vec<String>,
    ) -> Result<Vec<(Digest, Option<Blob>)>> {
        let segments = missing.iter().map(|(frames, key, _)| Piece { key: *key, frames: Some(frames.clone()) });
        let pieces: Vec<_> = sound.map(|key| Piece { key, frames: None }).into_iter().chain(segments).collect();
        let mut made = Vec::new();
        let mut deliver = |piece: &Piece, delivery: Delivery<'_>| {
            match delivery {
                Delivery::Declined(reason) => declined.push(reason),
                Delivery::Made(content) => {
                    let (mut writer, shelf) =
                        (self.cache.writer()?, if piece.frames.is_some() { Shelf::Segments } else { Shelf::Sound });
                    std::io::copy(content, &mut writer).writing(self.cache.root())?;
                    made.push((piece.key, Some(self.cache.put(shelf, piece.key, writer)?)));
                    job.advance(piece.frames.as_ref().map_or(0, |frames| frames.end - frames.start))?;
                }
            }
            Ok(())
        };
        if !pieces.is_empty() {
            elsewhere.make(&pieces, &mut deliver)?;
        }
        Ok(made)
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
