//! Decodes what a video shows and plays. The cache remembers what has decoded well, so a second check is quick.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::Path,
    sync::Arc,
};

use twe_media::{Clip, Decoders, MediaError, RATE, SoundReader};
use twe_paint::Footage;
use twe_sound::{FileSource, Source};
use twe_store::{Digest, Digester, Shelf, cores, in_parallel};

use super::{
    Rehearsal,
    survey::{Shown, Survey},
};
use crate::{RenderError, Result};

/// One file, and as much of it as the video uses.
enum Use<'a> {
    Shown(&'a Shown),
    Heard { source: &'a FileSource, seconds: f64 },
}

impl Rehearsal<'_> {
    /// An error for each file that does not decode.
    pub(super) fn decode_all(&self, survey: &Survey) -> Result<Vec<MediaError>> {
        let mut uses = self.sounds();
        for (file, shown) in &survey.shown {
            uses.insert(Digest::of((file, &shown.frames)), Use::Shown(shown));
        }
        let uses: Vec<_> = uses.into_iter().collect();
        let decode = |(): &mut (), (name, used): &(Digest, Use<'_>)| match self.decode_once(*name, used) {
            Ok(()) => Ok(None),
            Err(RenderError::Media(error)) => Ok(Some(error)),
            Err(error) => Err(error),
        };
        Ok(in_parallel(&uses, cores(), || (), decode)?.into_iter().flatten().collect())
    }

    /// The script's own sound files. Speech was decoded when it was made.
    fn sounds(&self) -> BTreeMap<Digest, Use<'_>> {
        let mix = &self.timeline.mix;
        let own_files: HashSet<&Path> = self.timeline.files.iter().map(|(_, path)| path.as_path()).collect();
        let mut sounds = BTreeMap::new();
        for part in &mix.parts {
            let Source::File(source) = &part.source else { continue };
            let is_heard = part.gain > 0.0 && part.time.start < mix.window.end && part.time.end > mix.window.start;
            if is_heard && own_files.contains(source.file.path.as_path()) {
                let trimmed = source.trim.end.map_or(f64::INFINITY, |end| end - source.trim.start);
                let seconds = trimmed.min((part.time.end - part.time.start) * source.speed);
                let mut name = Digester::new();
                name.with(source.file.digest).floats(source.origin).floats([source.trim.start, seconds]);
                sounds.insert(name.finish(), Use::Heard { source, seconds });
            }
        }
        sounds
    }

    fn decode_once(&self, name: Digest, used: &Use<'_>) -> Result<()> {
        let receipt = Digest::of(("decodes", name, crate::build()));
        if self.cache.get(Shelf::Receipts, receipt).is_some() {
            return Ok(());
        }
        match used {
            // An animation's frames were all decoded when it was opened.
            Use::Shown(Shown { footage: Footage::Still(still), .. }) => _ = still.pixels(0, 0)?,
            Use::Shown(Shown { footage: Footage::Clip(clip), frames }) => self.decode_clip(clip, frames)?,
            Use::Heard { source, seconds } => self.decode_sound(source, *seconds)?,
        }
        // If it cannot be kept, the file is only decoded again.
        self.cache.put_bytes(Shelf::Receipts, receipt, &[]).ok();
        Ok(())
    }

    fn decode_clip(&self, clip: &Arc<Clip>, frames: &BTreeSet<usize>) -> Result<()> {
        let mut decoders = Decoders::default();
        for (done, frame) in frames.iter().enumerate() {
            self.advance(done, frames.len())?;
            decoders.frame(clip, *frame)?;
            decoders.tick();
        }
        Ok(())
    }

    fn decode_sound(&self, source: &FileSource, seconds: f64) -> Result<()> {
        let mut reader = SoundReader::open(&source.file, source.origin, source.trim.start)?;
        let mut block = vec![[0.0; 2]; RATE as usize];
        let total = (seconds * f64::from(RATE)) as usize;
        for done in (0..total).step_by(block.len()) {
            self.advance(done, total)?;
            let wanted = block.len().min(total - done);
            if reader.read(&mut block[..wanted])? < wanted {
                break;
            }
        }
        Ok(())
    }
}
