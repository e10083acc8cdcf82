//! The painter for machines without a GPU. It repaints and converts only what changed since the frame before.

mod bands;
mod damage;
mod frame;
mod narrow;
mod pixels;
mod scale;
mod sprites;

use bands::bands;
use frame::Frame;
use sprites::Sprites;
use twe_display::DisplayList;
use twe_media::Layout;

use crate::{
    PaintError, Sink,
    plan::{Item, plan, topmost_cover},
    region::Region,
};

#[derive(Default)]
pub struct CpuPainter {
    sprites: Sprites,
}

impl CpuPainter {
    pub fn paint<E: From<PaintError>>(
        &mut self,
        lists: impl Iterator<Item = DisplayList>,
        layout: Layout,
        sink: Sink<'_, E>,
    ) -> Result<(), E> {
        let mut last: Option<(Frame, Vec<Item>)> = None;
        for list in lists {
            let (canvas, items) = (Region::sized(list.width, list.height), plan(&list)?);
            let (mut frame, damage) = match last.take() {
                Some((frame, before)) => (frame, damage::between(&before, &items, canvas)),
                None => (Frame::new(list.width, list.height, layout), bands(canvas).collect()),
            };
            if !damage.is_empty() {
                self.repaint(&items, &damage, &mut frame)?;
                self.sprites.end_frame(&items);
            }
            sink((!damage.is_empty()).then(|| frame.pixels()))?;
            last = Some((frame, items));
        }
        Ok(())
    }

    fn repaint(&mut self, items: &[Item], damage: &[Region], frame: &mut Frame) -> Result<(), PaintError> {
        let Some(all) = damage.iter().copied().reduce(Region::union) else { return Ok(()) };
        let shown = self.sprites.stack(topmost_cover(items, all))?;
        for part in damage {
            shown.lend(*part, &mut self.sprites.room, |rgba, stride| frame.write(*part, rgba, stride));
        }
        Ok(())
    }
}
