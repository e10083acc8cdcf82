//! Makes sprites a few rows at a time, so that one which only a single frame shows never leaves the processor's cache.

use std::sync::Arc;

use twe_display::ColourMatrix;
use twe_media::Bitmap;

use super::{narrow::Narrow, pixels};
use crate::{plan::Item, region::Region};

/// Few enough rows to stay in the cache from the first recipe to YUV.
pub const BAND: i32 = 16;

pub fn bands(region: Region) -> impl Iterator<Item = Region> {
    (region.y0..region.y1).step_by(BAND as usize).map(move |y0| Region { y0, y1: (y0 + BAND).min(region.y1), ..region })
}

/// A sprite's pixels, or the way to make any part of them.
pub enum Source {
    Whole(Arc<Bitmap>),
    Resampled(Arc<Bitmap>, Narrow),
    Stack(Vec<(Item, Source)>),
    /// The content and the mask.
    Masked(Box<[Source; 2]>),
    Recoloured(Box<Source>, ColourMatrix),
    /// What is above and what is below, and the mode's table.
    Blended(Box<[Source; 2]>, Arc<[u8]>),
}

/// Buffers to work in.
#[derive(Default)]
pub struct Room {
    bands: Vec<Vec<u8>>,
    lines: Vec<u32>,
}

impl Source {
    /// Gives `read` the rows of `part`, and the bytes from one to the next.
    pub fn lend(&self, part: Region, room: &mut Room, read: impl FnOnce(&[u8], usize)) {
        match self {
            Self::Whole(bitmap) => {
                let stride = bitmap.width as usize * 4;
                return read(&bitmap.data[offset(part, stride)..], stride);
            }
            // Most bands of a photo or a clip have nothing on top, and need no copy.
            Self::Stack(items) => {
                let top = items.iter().rfind(|(item, _)| !item.visible.intersect(part).is_empty());
                if let Some((item, source)) = top.filter(|(item, _)| item.hides(part)) {
                    return source.lend(part.within(item.at), room, read);
                }
            }
            _ => {}
        }
        let (mut band, stride) = (room.bands.pop().unwrap_or_default(), part.width() as usize * 4);
        band.resize(band.len().max(stride * part.height() as usize), 0);
        self.fill(part, &mut band, stride, room);
        read(&band, stride);
        room.bands.push(band);
    }

    pub fn fill_all(&self, target: &mut Bitmap, room: &mut Room) {
        let stride = target.width as usize * 4;
        for band in bands(Region::sized(target.width, target.height)) {
            self.fill(band, &mut target.data[offset(band, stride)..], stride, room);
        }
    }

    /// Writes `part` to the rows of `target`.
    fn fill(&self, part: Region, target: &mut [u8], stride: usize, room: &mut Room) {
        match self {
            Self::Whole(_) => self.apply(part, target, stride, room, <[u8]>::copy_from_slice),
            Self::Resampled(source, narrow) => narrow.fill(source, part, target, stride, &mut room.lines),
            Self::Stack(items) => {
                let first = items.iter().rposition(|(item, _)| item.hides(part));
                if first.is_none() {
                    rows(part, target, stride).for_each(|row| row.fill(0));
                }
                for (item, source) in &items[first.unwrap_or(0)..] {
                    let shown = item.visible.intersect(part);
                    if shown.is_empty() {
                        continue;
                    }
                    let (own, target) = (shown.within(item.at), &mut target[offset(shown.within(part), stride)..]);
                    if item.hides(shown) {
                        source.fill(own, target, stride, room);
                    } else {
                        source.apply(own, target, stride, room, |row, above| pixels::over(row, above, item.opacity));
                    }
                }
            }
            Self::Masked(pair) => {
                pair[0].fill(part, target, stride, room);
                pair[1].apply(part, target, stride, room, pixels::mask);
            }
            Self::Recoloured(content, matrix) => {
                content.apply(part, target, stride, room, |row, content| pixels::recolour(row, content, matrix));
            }
            Self::Blended(pair, table) => {
                pair[0].fill(part, target, stride, room);
                pair[1].apply(part, target, stride, room, |row, below| pixels::blend(row, below, table));
            }
        }
    }

    /// Changes each row of `target` by the same row of `part`.
    fn apply(&self, part: Region, target: &mut [u8], stride: usize, room: &mut Room, by: impl Fn(&mut [u8], &[u8])) {
        self.lend(part, room, |own, own_stride| {
            rows(part, target, stride).zip(own.chunks(own_stride)).for_each(|(row, own)| by(row, &own[..row.len()]));
        });
    }
}

/// The bytes before a region's corner.
fn offset(region: Region, stride: usize) -> usize {
    region.y0 as usize * stride + region.x0 as usize * 4
}

fn rows(part: Region, target: &mut [u8], stride: usize) -> impl Iterator<Item = &mut [u8]> {
    target.chunks_mut(stride).take(part.height() as usize).map(move |row| &mut row[..part.width() as usize * 4])
}
