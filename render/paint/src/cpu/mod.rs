//! The painter for machines without a GPU. It repaints and converts only what changed since the frame before.

mod damage;
mod narrow;
mod pixels;
mod scale;
mod sprites;

use std::sync::Arc;

use sprites::Sprites;
use twe_display::DisplayList;
use twe_media::{Bitmap, Layout, Pixels};
use yuv::{BufferStoreMut, YuvConversionMode, YuvPlanarImageMut, YuvRange, YuvStandardMatrix};

use crate::{
    PaintError, Sink,
    plan::{Item, plan, topmost_cover},
    region::Region,
};

/// Rows composited and converted at a time: few enough to stay in the processor's cache in between.
const BAND: i32 = 16;

#[derive(Default)]
pub struct CpuPainter {
    sprites: Sprites,
    band: Vec<u8>,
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
                None => (Frame::new(list.width, list.height, layout), vec![canvas]),
            };
            for region in &damage {
                self.repaint(&items, *region, &mut frame)?;
            }
            if !damage.is_empty() {
                self.sprites.end_frame(&items);
            }
            sink((!damage.is_empty()).then(|| frame.pixels()))?;
            last = Some((frame, items));
        }
        Ok(())
    }

    fn repaint(&mut self, items: &[Item], region: Region, frame: &mut Frame) -> Result<(), PaintError> {
        let shown: Vec<_> = topmost_cover(items, region).cloned().collect();
        let bitmaps = self.sprites.all(&shown)?;
        for y0 in (region.y0..region.y1).step_by(BAND as usize) {
            let band = Region { y0, y1: (y0 + BAND).min(region.y1), ..region };
            let mut touching = shown.iter().zip(&bitmaps).filter(|(item, _)| !item.visible.intersect(band).is_empty());
            match touching.next_back() {
                // Most bands of a photo or a clip have nothing on top, and need no copy.
                Some((item, bitmap)) if item.hides(band) => {
                    let (from, stride) = (band.within(item.at), bitmap.width as usize * 4);
                    frame.write(band, &bitmap.data[from.y0 as usize * stride + from.x0 as usize * 4..], stride);
                }
                _ => {
                    self.band.resize(band.area() as usize * 4, 0);
                    compose(&shown, &bitmaps, band, &mut self.band);
                    frame.write(band, &self.band, band.width() as usize * 4);
                }
            }
        }
        Ok(())
    }
}

/// Draws `items`, whose pixels are `bitmaps`, into the rows of `target`, which is exactly `region`.
fn compose(items: &[Item], bitmaps: &[Arc<Bitmap>], region: Region, target: &mut [u8]) {
    let first = items.iter().rposition(|item| item.hides(region));
    if first.is_none() {
        target.fill(0);
    }
    let stride = region.width() as usize * 4;
    for (item, bitmap) in items.iter().zip(bitmaps).skip(first.unwrap_or(0)) {
        let part = item.visible.intersect(region);
        if part.is_empty() {
            continue;
        }
        let (from, to, length) = (part.within(item.at), part.within(region), part.width() as usize * 4);
        let sources = bitmap.data.chunks_exact(bitmap.width as usize * 4).skip(from.y0 as usize);
        for (source, target) in
            sources.zip(target.chunks_exact_mut(stride).skip(to.y0 as usize)).take(part.height() as usize)
        {
            let (source, target) =
                (&source[from.x0 as usize * 4..][..length], &mut target[to.x0 as usize * 4..][..length]);
            if item.sprite.opaque && item.opacity == 255 {
                target.copy_from_slice(source);
            } else {
                pixels::over(target, source, item.opacity);
            }
        }
    }
}

/// The output, which persists so that undamaged parts need no work.
struct Frame {
    width: u32,
    height: u32,
    layout: Layout,
    /// Each with its stride.
    planes: [(Vec<u8>, usize); 3],
}

impl Frame {
    fn new(width: u32, height: u32, layout: Layout) -> Self {
        // With a spare row, so that a band at any x can borrow whole strides.
        let plane = |stride: u32, rows: u32| (vec![0; stride as usize * (rows as usize + 1)], stride as usize);
        let chroma = || plane(width.div_ceil(2), height.div_ceil(2));
        let planes = match layout {
            Layout::Rgba => [plane(width * 4, height), plane(0, 0), plane(0, 0)],
            Layout::Yuv420 => [plane(width, height), chroma(), chroma()],
        };
        Self { width, height, layout, planes }
    }

    fn pixels(&self) -> Pixels<'_> {
        let planes = [0, 1, 2].map(|plane| (&self.planes[plane].0[..], self.planes[plane].1));
        Pixels { width: self.width, height: self.height, layout: self.layout, planes }
    }

    /// Stores RGBA rows as `band`, whose corner is even.
    fn write(&mut self, band: Region, rgba: &[u8], stride: usize) {
        let (x, y, width, height) = (band.x0 as usize, band.y0 as usize, band.width(), band.height());
        let [(luma, y_stride), (u, u_stride), (v, v_stride)] = &mut self.planes;
        if self.layout == Layout::Rgba {
            for (row, source) in luma.chunks_mut(*y_stride).skip(y).zip(rgba.chunks(stride)).take(height as usize) {
                row[x * 4..][..width as usize * 4].copy_from_slice(&source[..width as usize * 4]);
            }
            return;
        }
        let chroma = y / 2 * *u_stride + x / 2..(y / 2 + height.div_ceil(2) as usize) * *u_stride + x / 2;
        let mut image = YuvPlanarImageMut {
            y_plane: BufferStoreMut::Borrowed(&mut luma[y * *y_stride + x..][..height as usize * *y_stride]),
            u_plane: BufferStoreMut::Borrowed(&mut u[chroma.clone()]),
            v_plane: BufferStoreMut::Borrowed(&mut v[chroma]),
            y_stride: *y_stride as u32,
            u_stride: *u_stride as u32,
            v_stride: *v_stride as u32,
            width,
            height,
        };
        let rgba = &rgba[..rgba.len().min(height as usize * stride)];
        let (range, matrix) = (YuvRange::Limited, YuvStandardMatrix::Bt709);
        let converted =
            yuv::rgba_to_yuv420(&mut image, rgba, stride as u32, range, matrix, YuvConversionMode::Balanced);
        assert!(converted.is_ok(), "a band lies within its frame: {converted:?}");
    }
}
