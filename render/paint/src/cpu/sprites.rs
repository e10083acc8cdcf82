//! Makes sprites on the CPU, and decides which of them are worth keeping.

use std::{collections::HashMap, sync::Arc};

use kurbo::{Affine, Vec2};
use twe_display::{Blend, PictureSource, is_upright};
use twe_media::{Bitmap, ClipFrame, Decoders};
use twe_store::Digest;
use vello_cpu::Pixmap;

use super::{
    bands::{Room, Source},
    narrow::Narrow,
    scale::Scaler,
};
use crate::{
    Footage, Gpu, GpuPainter, PaintError,
    cache::SpriteCache,
    plan::{Item, Kernel, Recipe, Sprite},
    raster::{self, Rasteriser},
    region::Region,
};

/// A sprite with fewer pixels fits in the processor's cache anyway, and is kept the first time that it is asked for.
const SMALL: u64 = 1 << 16;

#[derive(Default)]
pub struct Sprites {
    pub room: Room,
    cache: SpriteCache<Arc<Bitmap>>,
    /// Large sprites that were made in bands. One that is asked for again is kept.
    seen: SpriteCache<()>,
    /// Pictures that show turned, as `vello_cpu` wants them.
    turned: SpriteCache<Arc<Pixmap>>,
    /// Buffers that recent frames gave up, each with its age in frames. Fresh ones cost a page fault for every 4 KiB.
    spare: Vec<(Vec<u8>, u8)>,
    rasteriser: Rasteriser,
    scaler: Scaler,
    decoders: Decoders,
    tables: HashMap<Blend, Arc<[u8]>>,
    /// Opened by the first shader, since no shader has a twin on the CPU.
    shaders: Option<GpuPainter>,
}

impl Sprites {
    pub fn stack<'a>(&mut self, items: impl Iterator<Item = &'a Item>) -> Result<Source, PaintError> {
        items.map(|item| Ok((item.clone(), self.source(&item.sprite)?))).collect::<Result<_, _>>().map(Source::Stack)
    }

    pub fn end_frame(&mut self, items: &[Item]) {
        let unused = self.cache.sweep(items).into_iter().filter_map(Arc::into_inner);
        // A clip slower than the video needs a new buffer only on some frames, so one waits a few before it goes.
        self.spare.retain_mut(|(_, age)| std::mem::replace(age, *age + 1) < 2);
        self.spare.extend(unused.map(|bitmap| (bitmap.data, 0)));
        self.seen.sweep(items);
        self.turned.sweep(&[]);
        self.decoders.tick();
    }

    /// A bitmap with any content.
    fn blank(spare: &mut Vec<(Vec<u8>, u8)>, size: Region) -> Bitmap {
        let length = size.area() as usize * 4;
        let fitting = spare.iter().position(|(buffer, _)| (length..=length * 2).contains(&buffer.capacity()));
        // With room to grow, as under a zoom it does at every frame.
        let mut data = fitting.map_or_else(|| vec![0; length + length / 4], |index| spare.swap_remove(index).0);
        data.resize(length, 0);
        Bitmap { width: size.width(), height: size.height(), data }
    }

    fn source(&mut self, sprite: &Sprite) -> Result<Source, PaintError> {
        if sprite.region().area() < SMALL || self.seen.get(sprite.key).is_some() {
            return self.kept(sprite).map(Source::Whole);
        }
        self.seen.insert(sprite.key, ());
        self.cache.get(sprite.key).map_or_else(|| self.make(sprite), |bitmap| Ok(Source::Whole(bitmap)))
    }

    fn kept(&mut self, sprite: &Sprite) -> Result<Arc<Bitmap>, PaintError> {
        if let Some(bitmap) = self.cache.get(sprite.key) {
            return Ok(bitmap);
        }
        let source = match self.make(sprite)? {
            Source::Whole(bitmap) => return Ok(bitmap),
            source => source,
        };
        let mut target = Self::blank(&mut self.spare, sprite.region());
        source.fill_all(&mut target, &mut self.room);
        Ok(self.cache.insert(sprite.key, Arc::new(target)))
    }

    /// For the recipes that cannot be made in bands.
    fn whole(&mut self, sprite: &Sprite, fill: impl FnOnce(&mut Self, &mut Bitmap)) -> Source {
        let mut target = Self::blank(&mut self.spare, sprite.region());
        fill(self, &mut target);
        Source::Whole(self.cache.insert(sprite.key, Arc::new(target)))
    }

    fn make(&mut self, sprite: &Sprite) -> Result<Source, PaintError> {
        Ok(match &sprite.recipe {
            Recipe::Art(art, transform) => {
                self.whole(sprite, |this, target| this.rasteriser.art(art, *transform, target))
            }
            Recipe::Picture { source, level, transform } => self.picture(sprite, source, *level, *transform)?,
            Recipe::Stack(items) => self.stack(items.iter())?,
            Recipe::Scaled(content, kernel) => {
                let (across, down) = (
                    f64::from(sprite.width) / f64::from(content.width),
                    f64::from(sprite.height) / f64::from(content.height),
                );
                let content = self.kept(content)?;
                self.scaled(sprite, content, Affine::scale_non_uniform(across, down), *kernel)
            }
            Recipe::Masked { content, mask } => Source::Masked([self.source(content)?, self.source(mask)?].into()),
            Recipe::Recoloured(content, matrix) => Source::Recoloured(self.source(content)?.into(), *matrix),
            Recipe::Blended { above, below, mode } => {
                let table = self.tables.entry(*mode).or_insert_with(|| mode.table().into()).clone();
                Source::Blended([self.source(above)?, self.source(below)?].into(), table)
            }
            Recipe::Shader { inputs, .. } => {
                let inputs: Result<Vec<_>, PaintError> =
                    inputs.iter().map(|input| Ok((input.key, self.kept(input)?))).collect();
                let painter = match &mut self.shaders {
                    Some(painter) => painter,
                    none => none.insert(GpuPainter::new(Gpu::for_shaders()?)),
                };
                let mut target = Self::blank(&mut self.spare, sprite.region());
                painter.sprite(sprite, &inputs?, &mut target)?;
                Source::Whole(self.cache.insert(sprite.key, Arc::new(target)))
            }
        })
    }

    fn scaled(&mut self, sprite: &Sprite, pixels: Arc<Bitmap>, transform: Affine, kernel: Kernel) -> Source {
        match (kernel == Kernel::Triangle).then(|| Narrow::new(&pixels, transform, sprite.region())).flatten() {
            Some(narrow) => Source::Resampled(pixels, narrow),
            None => self.whole(sprite, |this, target| this.scaler.scale(&pixels, transform, kernel, target)),
        }
    }

    fn picture(
        &mut self,
        sprite: &Sprite,
        source: &PictureSource,
        level: u32,
        transform: Affine,
    ) -> Result<Source, PaintError> {
        // Of a clip, only the part that shows is converted, with room for the kernel.
        let reach = (2.0 / twe_display::scale_of(transform)).ceil().min(1e4) as i32 + 2;
        let shown = Region::around(transform.inverse().transform_rect_bbox(sprite.region().rect()));
        let part = Region { x0: (shown.x0 - reach) & -2, y0: (shown.y0 - reach) & -2, ..shown.grown(reach) };
        let (pixels, corner) = match Footage::of(source)? {
            Footage::Still(still) => (still.pixels(source.frame(), level)?, Vec2::ZERO),
            Footage::Clip(clip) => match self.decoders.frame(&clip, source.frame())? {
                ClipFrame::Converted(bitmap) => (Arc::new(bitmap), Vec2::ZERO),
                ClipFrame::Planar(planar) => {
                    let all = Region::sized(planar.width, planar.height);
                    let part = Some(part.intersect(all))
                        .filter(|part| !part.is_empty() && is_upright(transform))
                        .unwrap_or(all);
                    let mut bitmap = Self::blank(&mut self.spare, part);
                    planar.convert([part.x0 as u32, part.y0 as u32], &mut bitmap);
                    (Arc::new(bitmap), part.rect().origin().to_vec2())
                }
            },
        };
        // Held until the next frame, which keeps a still from being evicted and hands a clip's buffer on.
        let key = Digest::of((source.identity(), level));
        let pixels = self.cache.insert(Digest::of((key, sprite.key)), pixels);
        Ok(if is_upright(transform) {
            self.scaled(sprite, pixels, transform.pre_translate(corner), Kernel::Triangle)
        } else {
            self.whole(sprite, |this, target| this.turned_picture(key, &pixels, source.is_opaque(), transform, target))
        })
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
