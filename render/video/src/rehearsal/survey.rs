//! Plans every frame, and gathers what they show.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::Mutex,
};

use twe_paint::{Footage, Needs};
use twe_store::{Digest, cores, in_parallel, locked};

use super::Rehearsal;
use crate::{Result, segments::segments};

#[derive(Default)]
pub struct Survey {
    /// By each file's content and kind.
    pub shown: BTreeMap<Digest, Shown>,
    /// The first frame of each shader, which tells whether it compiles.
    first_frames: BTreeMap<Digest, u64>,
    /// The frames with a shader whose loops may run too long, by their display lists.
    looping_frames: BTreeMap<Digest, u64>,
}

/// A picture or a clip, and those of its frames that show.
pub struct Shown {
    pub footage: Footage,
    pub frames: BTreeSet<usize>,
}

impl Survey {
    pub(super) fn of(rehearsal: &Rehearsal<'_>, width: u32, height: u32) -> Result<Self> {
        let timeline = rehearsal.timeline;
        let survey = Mutex::new(Self::default());
        let look = |(): &mut (), frames: &Range<u64>| -> Result<()> {
            rehearsal.advance(frames.start as usize, timeline.frames.end as usize)?;
            for frame in frames.clone() {
                let list = timeline.at(frame).resized(width, height);
                let needs = twe_paint::needs(&list)?;
                if needs.has_loops() {
                    locked(&survey).looping_frames.entry(list.digest()).or_insert(frame);
                }
                locked(&survey).add(frame, &needs)?;
            }
            Ok(())
        };
        in_parallel(&segments(timeline), cores(), || (), look)?;
        Ok(std::mem::take(&mut *locked(&survey)))
    }

    fn add(&mut self, frame: u64, needs: &Needs) -> Result<()> {
        for source in &needs.pictures {
            let footage = Footage::of(source)?;
            let file = Digest::of((source.file().digest(), matches!(footage, Footage::Clip(_))));
            let shown = self.shown.entry(file).or_insert_with(|| Shown { footage, frames: BTreeSet::new() });
            shown.frames.insert(source.frame());
        }
        for shader in &needs.shaders {
            let first = self.first_frames.entry(shader.digest).or_insert(frame);
            *first = frame.min(*first);
        }
        Ok(())
    }

    /// The frames that must be painted to know that the shaders run, in order.
    pub fn shader_frames(&self) -> Vec<u64> {
        let frames: BTreeSet<u64> = self.first_frames.values().chain(self.looping_frames.values()).copied().collect();
        frames.into_iter().collect()
    }
}
