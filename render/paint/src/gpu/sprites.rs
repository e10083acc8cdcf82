//! Makes sprites on the GPU.

use std::sync::Arc;

use bytemuck::bytes_of;
use kurbo::Affine;
use twe_display::{PictureSource, Shader, is_upright};
use twe_media::{Bitmap, ClipFrame, Decoders};
use twe_shaders::{Effect, FromYuv, Over, Pass, Recolour, Resample};
use twe_store::Digest;
use wgpu::{TextureFormat::R8Unorm, TextureView};

use super::{
    Gpu,
    device::FORMAT,
    recorder::{Draw, Recorder},
};
use crate::{
    Footage, PaintError,
    cache::SpriteCache,
    plan::{GAUSSIAN, Kernel, Recipe, Sprite},
    raster::Rasteriser,
    region::Region,
};

type Texture = Result<TextureView, PaintError>;

pub struct Sprites {
    pub recorder: Recorder,
    cache: SpriteCache<TextureView>,
    /// Textures that only this frame needs.
    scratch: Vec<TextureView>,
    rasteriser: Rasteriser,
    decoders: Decoders,
}

/// An affine transform as the shaders take it.
fn rows(transform: Affine) -> [[f32; 4]; 2] {
    let [a, b, c, d, x, y] = transform.as_coeffs().map(|value| value as f32);
    [[a, c, x, 0.0], [b, d, y, 0.0]]
}

fn upload(recorder: &mut Recorder, bitmap: &Bitmap) -> Texture {
    recorder.upload([bitmap.width, bitmap.height], FORMAT, &bitmap.data, bitmap.width * 4)
}

impl Sprites {
    pub fn new(gpu: Arc<Gpu>) -> Self {
        let (cache, scratch, rasteriser, decoders) = Default::default();
        Self { recorder: Recorder::new(gpu), cache, scratch, rasteriser, decoders }
    }

    pub fn end_frame(&mut self) {
        self.scratch.extend(self.cache.sweep(&[]));
        self.recorder.recycle(std::mem::take(&mut self.scratch));
        self.decoders.tick();
    }

    /// Takes a sprite that was made elsewhere.
    pub fn provide(&mut self, key: Digest, bitmap: &Bitmap) -> Texture {
        self.cached(key, |this| upload(&mut this.recorder, bitmap))
    }

    fn cached(&mut self, key: Digest, make: impl FnOnce(&mut Self) -> Texture) -> Texture {
        match self.cache.get(key) {
            Some(texture) => Ok(texture),
            None => make(self).map(|texture| self.cache.insert(key, texture)),
        }
    }

    pub fn get(&mut self, sprite: &Sprite) -> Texture {
        self.cached(sprite.key, |this| this.make(sprite))
    }

    fn make(&mut self, sprite: &Sprite) -> Texture {
        let whole = sprite.region();
        match &sprite.recipe {
            Recipe::Art(art, transform) => {
                let mut bitmap = Bitmap::new(sprite.width, sprite.height);
                self.rasteriser.art(art, *transform, &mut bitmap);
                upload(&mut self.recorder, &bitmap)
            }
            Recipe::Picture { source, level, transform } => {
                let pixels =
                    self.cached(Digest::of((source.identity(), level)), |this| this.picture(source, *level))?;
                self.resample(&pixels, transform.inverse(), [0.0; 2], whole)
            }
            Recipe::Stack(items) => {
                let mut draws = Vec::new();
                for item in items {
                    let texture = self.get(&item.sprite)?;
                    let over = Over {
                        offset: [item.at.x0 as f32, item.at.y0 as f32],
                        opacity: f32::from(item.opacity) / 255.0,
                        unused: 0.0,
                    };
                    draws.push(self.recorder.draw(Pass::Over, &[&texture], bytes_of(&over), item.visible));
                }
                self.render(whole, &draws)
            }
            Recipe::Scaled(content, kernel) => {
                let texture = self.get(content)?;
                let (across, down) = (
                    f64::from(content.width) / f64::from(sprite.width),
                    f64::from(content.height) / f64::from(sprite.height),
                );
                if *kernel == Kernel::Triangle {
                    return self.resample(&texture, Affine::scale_non_uniform(across, down), [0.0; 2], whole);
                }
                // A Gaussian is wide, so it is worth a pass for each axis.
                let sigma = |ratio: f64| if ratio > 1.0 { GAUSSIAN as f32 } else { 0.0 };
                let between = Region::sized(content.width, sprite.height);
                let half =
                    self.resample(&texture, Affine::scale_non_uniform(1.0, down), [0.0, sigma(down)], between)?;
                self.scratch.push(half.clone());
                self.resample(&half, Affine::scale_non_uniform(across, 1.0), [sigma(across), 0.0], whole)
            }
            Recipe::Masked { content, mask } => {
                let inputs = [&self.get(content)?, &self.get(mask)?];
                self.pass(Pass::Mask, &inputs, &[], whole)
            }
            Recipe::Recoloured(content, matrix) => {
                let ([red, green, blue], texture) = (matrix.rows, self.get(content)?);
                self.pass(
                    Pass::Recolour,
                    &[&texture],
                    bytes_of(&Recolour { red, green, blue, alpha: [matrix.alpha; 4] }),
                    whole,
                )
            }
            Recipe::Blended { above, below, mode } => {
                let table =
                    self.cached(Digest::of(mode), |this| this.recorder.upload([256; 2], R8Unorm, &mode.table(), 256))?;
                let inputs = [&self.get(above)?, &self.get(below)?, &table];
                self.pass(Pass::Blend, &inputs, &[], whole)
            }
            Recipe::Shader { shader, from_uv, inputs } => {
                let inputs = inputs.iter().map(|input| self.get(input)).collect::<Result<_, _>>()?;
                self.shader(shader, *from_uv, inputs, whole)
            }
        }
    }

    fn render(&mut self, whole: Region, draws: &[Draw]) -> Texture {
        let target = self.recorder.texture(whole.width(), whole.height(), FORMAT)?;
        self.recorder.render(&target, draws);
        Ok(target)
    }

    fn pass(&mut self, pass: Pass, inputs: &[&TextureView], uniforms: &[u8], whole: Region) -> Texture {
        let draw = self.recorder.draw(pass, inputs, uniforms, whole);
        self.render(whole, &[draw])
    }

    fn resample(&mut self, source: &TextureView, to_source: Affine, sigma: [f32; 2], whole: Region) -> Texture {
        let [x, y] = rows(to_source);
        let mut width = [x, y].map(|row| row[0].hypot(row[1]).max(1.0));
        if !is_upright(to_source) {
            // The CPU painter reduces a turned picture only by halves.
            width = width.map(|width| width.log2().floor().exp2());
        }
        self.pass(Pass::Resample, &[source], bytes_of(&Resample { x, y, width, sigma }), whole)
    }

    fn picture(&mut self, source: &PictureSource, level: u32) -> Texture {
        let planar = match Footage::of(source)? {
            Footage::Still(still) => return upload(&mut self.recorder, &*still.pixels(source.frame(), level)?),
            Footage::Clip(clip) => match self.decoders.frame(&clip, source.frame())? {
                ClipFrame::Converted(bitmap) => return upload(&mut self.recorder, &bitmap),
                ClipFrame::Planar(planar) => planar,
            },
        };
        let mut planes = Vec::new();
        for ((data, stride), [across, down]) in
            planar.planes.into_iter().zip([[1, 1], planar.subsampling, planar.subsampling])
        {
            planes.push(self.recorder.upload(
                [planar.width.div_ceil(across), planar.height.div_ceil(down)],
                R8Unorm,
                data,
                stride,
            )?);
        }
        let range = if planar.full_range { [0.0, 255.0, 255.0, 0.0] } else { [16.0, 219.0, 224.0, 0.0] };
        let uniforms =
            FromYuv { weights: planar.weights, subsampling: planar.subsampling.map(|step| step as f32), range };
        let whole = Region::sized(planar.width, planar.height);
        self.scratch.extend(planes.iter().cloned());
        self.pass(Pass::FromYuv, &planes.iter().collect::<Vec<_>>(), bytes_of(&uniforms), whole)
    }

    fn shader(&mut self, shader: &Shader, from_uv: Affine, inputs: Vec<TextureView>, whole: Region) -> Texture {
        let to_texture =
            from_uv.then_scale_non_uniform(1.0 / f64::from(whole.width()), 1.0 / f64::from(whole.height()));
        let ([to_uv_x, to_uv_y], [mut from_uv_x, mut from_uv_y]) = (rows(from_uv.inverse()), rows(to_texture));
        (from_uv_x[3], from_uv_y[3]) = (whole.width() as f32, whole.height() as f32);
        let size = [shader.area.width() as f32, shader.area.height() as f32];
        let effect =
            Effect { to_uv_x, to_uv_y, from_uv_x, from_uv_y, size, time: shader.time, progress: shader.progress };
        let pipeline = self.recorder.gpu.pipeline(shader.program.digest, false, || shader.program.wgsl.to_string());
        let (uniforms, params) = (bytes_of(&effect).into(), bytemuck::cast_slice(&shader.params).into());
        let meter = self.recorder.meter(&shader.program);
        self.render(whole, &[Draw { pipeline, inputs, uniforms, params, area: whole, meter }])
    }
}
