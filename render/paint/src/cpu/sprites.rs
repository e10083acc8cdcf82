//! Makes sprites on the CPU.

use std::{collections::HashMap, sync::Arc};

use kurbo::{Affine, Vec2};
use twe_display::{Blend, PictureSource, is_upright};
use twe_media::{Bitmap, ClipFrame, Decoders};
use twe_store::Digest;
use vello_cpu::Pixmap;

use super::{compose, pixels, scale::Scaler};
use crate::{
    Gpu, GpuPainter, PaintError,
    cache::SpriteCache,
    plan::{Item, Kernel, Recipe, Sprite},
    raster::{self, Rasteriser},
    region::Region,
};

#[derive(Default)]
pub struct Sprites {
    cache: SpriteCache<Arc<Bitmap>>,
    /// Pictures that show turned, as `vello_cpu` wants them.
    turned: SpriteCache<Arc<Pixmap>>,
    /// Buffers that recent frames gave up, each with its age in frames. Fresh ones cost a page fault for every 4 KiB.
    spare: Vec<(Vec<u8>, u8)>,
    rasteriser: Rasteriser,
    scaler: Scaler,
    decoders: Decoders,
    tables: HashMap<Blend, Vec<u8>>,
    /// Opened by the first shader, since no shader has a twin on the CPU.
    shaders: Option<GpuPainter>,
}

impl Sprites {
    pub fn all(&mut self, items: &[Item]) -> Result<Vec<Arc<Bitmap>>, PaintError> {
        items.iter().map(|item| self.get(&item.sprite)).collect()
    }

    pub fn end_frame(&mut self, items: &[Item]) {
        let unused = self.cache.sweep(items).into_iter().filter_map(Arc::into_inner);
        // A clip slower than the video needs a new buffer only on some frames, so one waits a few before it goes.
        self.spare.retain_mut(|(_, age)| std::mem::replace(age, *age + 1) < 2);
        self.spare.extend(unused.map(|bitmap| (bitmap.data, 0)));
        self.turned.sweep(&[]);
        self.decoders.tick();
    }

    /// A bitmap with any content.
    fn blank(spare: &mut Vec<(Vec<u8>, u8)>, width: u32, height: u32) -> Bitmap {
        let length = width as usize * height as usize * 4;
        let fitting = spare.iter().position(|(buffer, _)| (length..=length * 2).contains(&buffer.capacity()));
        let Some((mut data, _)) = fitting.map(|index| spare.swap_remove(index)) else {
            return Bitmap::new(width, height);
        };
        data.resize(length, 0);
        Bitmap { width, height, data }
    }

    fn get(&mut self, sprite: &Sprite) -> Result<Arc<Bitmap>, PaintError> {
        if let Some(bitmap) = self.cache.get(sprite.key) {
            return Ok(bitmap);
        }
        let mut target = Self::blank(&mut self.spare, sprite.width, sprite.height);
        match &sprite.recipe {
            Recipe::Art(art, transform) => self.rasteriser.art(art, *transform, &mut target),
            Recipe::Picture { source, level, transform } => self.picture(source, *level, *transform, &mut target)?,
            Recipe::Stack(items) => compose(items, &self.all(items)?, sprite.region(), &mut target.data),
            Recipe::Scaled(content, kernel) => {
                let (across, down) = (
                    f64::from(sprite.width) / f64::from(content.width),
                    f64::from(sprite.height) / f64::from(content.height),
                );
                let content = self.get(content)?;
                self.scaler.scale(&content, Affine::scale_non_uniform(across, down), *kernel, &mut target);
            }
            Recipe::Masked { content, mask } => {
                pixels::mask(target.pixels_mut(), self.get(content)?.pixels(), self.get(mask)?.pixels())
            }
            Recipe::Recoloured(content, matrix) => {
                pixels::recolour(target.pixels_mut(), self.get(content)?.pixels(), matrix)
            }
            Recipe::Blended { above, below, mode } => {
                let (above, below) = (self.get(above)?, self.get(below)?);
                let table = self.tables.entry(*mode).or_insert_with(|| mode.table());
                pixels::blend(target.pixels_mut(), above.pixels(), below.pixels(), table);
            }
            Recipe::Shader { inputs, .. } => {
                let inputs: Result<Vec<_>, PaintError> =
                    inputs.iter().map(|input| Ok((input.key, self.get(input)?))).collect();
                let painter = match &mut self.shaders {
                    Some(painter) => painter,
                    none => none.insert(GpuPainter::new(Gpu::shared()?)),
                };
                painter.sprite(sprite, &inputs?, &mut target)?;
            }
        }
        Ok(self.cache.insert(sprite.key, Arc::new(target)))
    }

    fn picture(
        &mut self,
        source: &PictureSource,
        level: u32,
        transform: Affine,
        target: &mut Bitmap,
    ) -> Result<(), PaintError> {
        // Of a clip, only the part that shows is converted, with room for the kernel.
        let reach = (2.0 / twe_display::scale_of(transform)).ceil().min(1e4) as i32 + 2;
        let shown =
            Region::around(transform.inverse().transform_rect_bbox(Region::sized(target.width, target.height).rect()));
        let part = Region { x0: (shown.x0 - reach) & -2, y0: (shown.y0 - reach) & -2, ..shown.grown(reach) };
        let (pixels, corner) = match source {
            PictureSource::Still(still, frame) => (still.pixels(*frame, level)?, Vec2::ZERO),
            PictureSource::Clip(clip, frame) => match self.decoders.frame(clip, *frame)? {
                ClipFrame::Converted(bitmap) => (Arc::new(bitmap), Vec2::ZERO),
                ClipFrame::Planar(planar) => {
                    let all = Region::sized(planar.width, planar.height);
                    let part = Some(part.intersect(all))
                        .filter(|part| !part.is_empty() && is_upright(transform))
                        .unwrap_or(all);
                    let mut bitmap = Self::blank(&mut self.spare, part.width(), part.height());
                    planar.convert([part.x0 as u32, part.y0 as u32], &mut bitmap);
                    (Arc::new(bitmap), part.rect().origin().to_vec2())
                }
            },
        };
        let key = Digest::of((source.identity(), level));
        if is_upright(transform) {
            self.scaler.scale(&pixels, transform.pre_translate(corner), Kernel::Triangle, target);
        } else {
            self.turned_picture(key, &pixels, source.is_opaque(), transform, target);
        }
        // Held until the next frame, which keeps a still from being evicted and hands a clip's buffer on.
        self.cache.insert(key, pixels);
        Ok(())
    }

    /// `vello_cpu` samples four pixels whatever the scale, so a picture that shrinks is first reduced to its size.
    fn turned_picture(&mut self, key: Digest, pixels: &Bitmap, opaque: bool, transform: Affine, target: &mut Bitmap) {
        let [a, b, c, d, ..] = transform.as_coeffs();
        let side = |side: u32, scale: f64| {
            (f64::from(side) * (scale * 2.0).log2().floor().exp2().min(1.0)).ceil().clamp(1.0, 32_768.0) as u32
        };
        let (width, height) = (side(pixels.width, a.hypot(b)), side(pixels.height, c.hypot(d)));
        let reduce = Affine::scale_non_uniform(
            f64::from(width) / f64::from(pixels.width),
            f64::from(height) / f64::from(pixels.height),
        );
        let key = Digest::of((key, width, height));
        let pixmap = self.turned.get(key).unwrap_or_else(|| {
            let mut reduced = Bitmap::new(width, height);
            self.scaler.scale(pixels, reduce, Kernel::Triangle, &mut reduced);
            self.turned.insert(key, Arc::new(raster::pixmap(&reduced, opaque)))
        });
        self.rasteriser.picture(pixmap, transform * reduce.inverse(), target);
    }
}
