//! Records one frame's passes, and pools the textures that they draw on.

use std::{num::NonZeroU64, sync::Arc};

use twe_shaders::Pass;
use twe_store::Digest;
use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureView};

use super::{Gpu, device::FORMAT, meter::Meter};
use crate::{PaintError, region::Region};

/// The bytes of one uniform block, which is also the largest alignment that any device asks of one.
const BLOCK: usize = 256;
/// The blocks in the uniform buffer. A frame that needs more is submitted in parts.
const BLOCKS: usize = 2048;
/// So is one with more passes: Metal loses the device at 4,096 command buffers, across all painters.
const PASSES: usize = 64;

/// One triangle over part of a target.
pub struct Draw {
    pub pipeline: wgpu::RenderPipeline,
    pub inputs: Vec<TextureView>,
    pub uniforms: Vec<u8>,
    pub params: Vec<u8>,
    pub area: Region,
    /// For a shader with loops.
    pub meter: Option<wgpu::BindGroup>,
}

pub struct Recorder {
    pub gpu: Arc<Gpu>,
    pub encoder: wgpu::CommandEncoder,
    /// One for each shader with loops that has been drawn.
    pub meters: Vec<Meter>,
    uniforms: wgpu::Buffer,
    staged: Vec<u8>,
    /// Since the last submit.
    passes: usize,
    /// Textures that the last frame let go of.
    spare: Vec<TextureView>,
    /// Bound where a pass reads nothing.
    nothing: TextureView,
}

fn create(gpu: &Gpu, width: u32, height: u32, format: TextureFormat) -> TextureView {
    let usage = TextureUsages::TEXTURE_BINDING
        | TextureUsages::RENDER_ATTACHMENT
        | TextureUsages::COPY_DST
        | TextureUsages::COPY_SRC;
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    texture.create_view(&Default::default())
}

impl Recorder {
    pub fn new(gpu: Arc<Gpu>) -> Self {
        let uniforms = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (BLOCK * BLOCKS) as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let (encoder, nothing) = (gpu.device.create_command_encoder(&Default::default()), create(&gpu, 1, 1, FORMAT));
        Self { gpu, encoder, meters: Vec::new(), uniforms, staged: Vec::new(), passes: 0, spare: Vec::new(), nothing }
    }

    /// A texture with any content.
    pub fn texture(&mut self, width: u32, height: u32, format: TextureFormat) -> Result<TextureView, PaintError> {
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        if width.max(height) > limit {
            return Err(PaintError::Gpu(format!("a picture of {width}×{height} is over its limit of {limit}")));
        }
        let fits = |view: &TextureView| {
            (view.texture().width(), view.texture().height(), view.texture().format()) == (width, height, format)
        };
        let spare = self.spare.iter().position(fits).map(|index| self.spare.swap_remove(index));
        Ok(spare.unwrap_or_else(|| create(&self.gpu, width, height, format)))
    }

    /// Call only after a submit: uploads run before a frame's passes, so a texture cannot be reused within one.
    pub fn recycle(&mut self, textures: Vec<TextureView>) {
        self.spare = textures;
    }

    pub fn upload(
        &mut self,
        [width, height]: [u32; 2],
        format: TextureFormat,
        data: &[u8],
        stride: u32,
    ) -> Result<TextureView, PaintError> {
        let view = self.texture(width, height, format)?;
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        self.gpu.queue.write_texture(view.texture().as_image_copy(), data, layout, view.texture().size());
        Ok(view)
    }

    /// A draw of one of the painter's own passes.
    pub fn draw(&self, pass: Pass, inputs: &[&TextureView], uniforms: &[u8], area: Region) -> Draw {
        let pipeline = self.gpu.pipeline(Digest(pass as u128), pass == Pass::Over, || pass.wgsl());
        Draw {
            pipeline,
            inputs: inputs.iter().copied().cloned().collect(),
            uniforms: uniforms.into(),
            params: Vec::new(),
            area,
            meter: None,
        }
    }

    /// The binding of a program's meter, if it has loops.
    pub fn meter(&mut self, program: &twe_display::Program) -> Option<wgpu::BindGroup> {
        let name = program.name.as_ref().filter(|_| twe_shaders::is_metered(&program.wgsl))?;
        if self.meters.iter().all(|meter| meter.name != *name) {
            self.meters.push(Meter::new(&self.gpu, name.clone()));
        }
        self.meters.iter().find(|meter| meter.name == *name).map(|meter| meter.binding.clone())
    }

    /// Clears `target` and draws on it.
    pub fn render(&mut self, target: &TextureView, draws: &[Draw]) {
        let mut load = wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT);
        for draws in draws.chunks(BLOCKS / 4).chain(draws.is_empty().then_some(draws)) {
            if self.staged.len() > BLOCK * (BLOCKS / 2 - 1) || self.passes >= PASSES {
                self.submit();
            }
            self.passes += 1;
            let groups: Vec<_> = draws.iter().map(|draw| self.bind(draw)).collect();
            let ops = wgpu::Operations {
                load: std::mem::replace(&mut load, wgpu::LoadOp::Load),
                store: wgpu::StoreOp::Store,
            };
            let attachment =
                wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
            let descriptor =
                wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
            let mut pass = self.encoder.begin_render_pass(&descriptor);
            for (draw, group) in draws.iter().zip(&groups) {
                pass.set_pipeline(&draw.pipeline);
                pass.set_bind_group(0, group, &[]);
                draw.meter.as_ref().inspect(|meter| pass.set_bind_group(1, *meter, &[]));
                pass.set_scissor_rect(draw.area.x0 as u32, draw.area.y0 as u32, draw.area.width(), draw.area.height());
                pass.draw(0..3, 0..1);
            }
        }
    }

    pub fn submit(&mut self) -> Option<wgpu::SubmissionIndex> {
        self.gpu.queue.write_buffer(&self.uniforms, 0, &self.staged);
        self.staged.clear();
        self.passes = 0;
        let encoder = std::mem::replace(&mut self.encoder, self.gpu.device.create_command_encoder(&Default::default()));
        self.gpu.submit(encoder.finish())
    }

    fn bind(&mut self, draw: &Draw) -> wgpu::BindGroup {
        let [uniforms, params] = [&draw.uniforms, &draw.params].map(|bytes| {
            let offset = self.staged.len();
            self.staged.extend(bytes);
            self.staged.resize(offset + BLOCK, 0);
            wgpu::BufferBinding { buffer: &self.uniforms, offset: offset as u64, size: NonZeroU64::new(BLOCK as u64) }
        });
        let input = |index| BindingResource::TextureView(draw.inputs.get(index).unwrap_or(&self.nothing));
        let sampler = BindingResource::Sampler(&self.gpu.sampler);
        let resources =
            [BindingResource::Buffer(uniforms), input(0), input(1), input(2), sampler, BindingResource::Buffer(params)];
        bind_group(&self.gpu, &self.gpu.bindings, resources)
    }
}

/// Binds resources in order, from binding 0.
pub fn bind_group<'a>(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
