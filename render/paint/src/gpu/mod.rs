//! The wgpu painter. Frames are converted to YUV on the GPU, and read back through a ring of buffers so that the
//! GPU paints later frames while the encoder takes earlier ones.

mod choice;
mod device;
mod meter;
mod readback;
mod recorder;
mod sprites;
mod stand_in;
mod trial;

use std::{collections::VecDeque, sync::Arc};

pub use device::Gpu;
use readback::Readback;
use sprites::Sprites;
use twe_display::DisplayList;
use twe_media::{Bitmap, Layout};
use twe_store::Digest;

use crate::{
    PaintError, Sink,
    plan::{Sprite, plan},
    region::Region,
};

const RING: usize = 4;

pub struct GpuPainter {
    sprites: Sprites,
    /// Buffers that are not in flight.
    idle: Vec<Readback>,
}

impl GpuPainter {
    pub fn new(gpu: Arc<Gpu>) -> Self {
        Self { sprites: Sprites::new(gpu), idle: Vec::new() }
    }

    pub fn paint<E: From<PaintError>>(
        &mut self,
        lists: impl Iterator<Item = DisplayList>,
        layout: Layout,
        sink: Sink<'_, E>,
    ) -> Result<(), E> {
        // `None` stands for a held frame, which waits its turn but takes no buffer.
        let mut flying: VecDeque<Option<Readback>> = VecDeque::new();
        let mut last = None;
        for list in lists {
            let items = plan(&list)?;
            let frame = Sprite::stack(&items, Region::sized(list.width, list.height));
            let changed = last.replace(frame.key) != Some(frame.key);
            flying.push_back(if changed { Some(self.submit(&frame, layout)?) } else { None });
            while flying.len() >= RING {
                self.land(flying.pop_front().flatten(), sink)?;
            }
        }
        flying.into_iter().try_for_each(|frame| self.land(frame, sink))
    }

    /// Makes one sprite for the CPU painter, which has made its `inputs`.
    pub(crate) fn sprite(
        &mut self,
        sprite: &Sprite,
        inputs: &[(Digest, Arc<Bitmap>)],
        target: &mut Bitmap,
    ) -> Result<(), PaintError> {
        for (key, bitmap) in inputs {
            self.sprites.provide(*key, bitmap)?;
        }
        let readback = self.submit(sprite, Layout::Rgba)?;
        self.land(Some(readback), &mut |pixels| {
            let rows = pixels.iter().flat_map(|pixels| pixels.rows(0));
            rows.zip(target.data.chunks_mut(sprite.width as usize * 4))
                .for_each(|(row, target)| target.copy_from_slice(row));
            Ok(())
        })
    }

    fn submit(&mut self, frame: &Sprite, layout: Layout) -> Result<Readback, PaintError> {
        self.sprites.recorder.gpu.start_frame()?;
        let texture = self.sprites.get(frame)?;
        let recorder = &mut self.sprites.recorder;
        self.idle.retain(|readback| readback.fits(frame.width, frame.height, layout));
        let mut readback =
            self.idle.pop().unwrap_or_else(|| Readback::new(&recorder.gpu, frame.width, frame.height, layout));
        readback.start(recorder, &texture);
        self.sprites.end_frame();
        Ok(readback)
    }

    fn land<E: From<PaintError>>(&mut self, frame: Option<Readback>, sink: Sink<'_, E>) -> Result<(), E> {
        let Some(mut readback) = frame else { return sink(None) };
        readback.finish(&self.sprites.recorder, |pixels| sink(Some(pixels)))??;
        self.idle.push(readback);
        Ok(())
    }
}
