//! An open device, with its pipelines.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, OnceLock, PoisonError, RwLock, RwLockWriteGuard,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use twe_store::Digest;
use wgpu::{BindGroupLayoutEntry, BindingType, BufferBindingType, ShaderStages};

use super::stand_in::StandIn;
use crate::PaintError;

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub struct Gpu {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    /// Uniforms, three textures, a sampler and an effect's parameters: one layout serves every render pass.
    pub(super) bindings: wgpu::BindGroupLayout,
    /// The second group of a shader with loops: its [`super::meter::Meter`].
    pub(super) meter_bindings: wgpu::BindGroupLayout,
    pub(super) sampler: wgpu::Sampler,
    info: wgpu::AdapterInfo,
    pipelines: Mutex<HashMap<Digest, wgpu::RenderPipeline>>,
    to_yuv: OnceLock<wgpu::ComputePipeline>,
    /// The first thing that went wrong. wgpu reports errors to a callback, not to the call that caused them.
    pub(super) failure: Arc<OnceLock<String>>,
    /// Once a device is lost, any thread's submit or poll frees its buffers, even one that another thread is reading.
    /// So those calls share this lock, and a reader takes it alone.
    buffers: RwLock<()>,
    /// Whether it agrees with the CPU, once this process has tried.
    pub(super) verdict: Mutex<Option<bool>>,
    stand_in: Option<StandIn>,
    frames_started: AtomicU64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Adapter {
    /// Real hardware if there is any.
    Best,
    Software,
}

#[derive(Debug, Clone)]
pub(super) enum OpenError {
    NoAdapter,
    Failed(String),
}

impl Gpu {
    pub(super) async fn open(adapter: Adapter) -> Result<Self, OpenError> {
        let stand_in = match adapter {
            Adapter::Best => StandIn::from_environment().map_err(OpenError::Failed)?,
            Adapter::Software => None,
        };
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            force_fallback_adapter: adapter == Adapter::Software,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&wanted).await.map_err(|_| OpenError::NoAdapter)?;
        let mut required_limits = adapter.limits();
        if stand_in == Some(StandIn::Unopenable) {
            required_limits.max_texture_dimension_2d = u32::MAX;
        }
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) =
            adapter.request_device(&descriptor).await.map_err(|error| OpenError::Failed(error.to_string()))?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            drop(on_error.set(on_one_line(&error.to_string())))
        }));
        device.set_device_lost_callback(move |_, cause| {
            let detail = if cause.is_empty() { cause } else { format!(" ({cause})") };
            on_loss.set(format!("the device was lost{detail}")).ok();
        });

        let uniform =
            BindingType::Buffer { ty: BufferBindingType::Uniform, has_dynamic_offset: false, min_binding_size: None };
        let texture = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let types =
            [uniform, texture, texture, texture, BindingType::Sampler(wgpu::SamplerBindingType::Filtering), uniform];
        let entry =
            |(binding, ty)| BindGroupLayoutEntry { binding, visibility: ShaderStages::FRAGMENT, ty, count: None };
        let entries: Vec<_> = (0..).zip(types).map(entry).collect();
        let bindings =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let ty = BufferBindingType::Storage { read_only: false };
        let entries = &[entry((0, BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }))];
        let meter_bindings = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let linear = wgpu::FilterMode::Linear;
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: linear,
            min_filter: linear,
            ..Default::default()
        });
        let (pipelines, to_yuv) = Default::default();
        Ok(Self {
            device,
            queue,
            bindings,
            meter_bindings,
            sampler,
            info: adapter.get_info(),
            pipelines,
            to_yuv,
            failure,
            buffers: RwLock::default(),
            verdict: Mutex::default(),
            stand_in,
            frames_started: AtomicU64::new(0),
        })
    }

    pub fn name(&self) -> String {
        let posing = self.stand_in.map(|stand_in| format!(", standing in as {stand_in}")).unwrap_or_default();
        format!("{}, {}{posing}", self.info.name, self.info.backend)
    }

    /// Names the device and its driver, on which its pixels depend.
    pub(crate) fn identity(&self) -> Digest {
        Digest::of((self.name(), self.info.vendor, self.info.device, &self.info.driver, &self.info.driver_info))
    }

    pub fn is_hardware(&self) -> bool {
        self.info.device_type != wgpu::DeviceType::Cpu || self.stand_in.is_some()
    }

    pub(super) fn submit(&self, commands: wgpu::CommandBuffer) -> Option<wgpu::SubmissionIndex> {
        let _shared = self.buffers.read().unwrap_or_else(PoisonError::into_inner);
        self.queue.submit([commands])
    }

    pub(super) fn poll(&self, wait: wgpu::PollType) -> Result<wgpu::PollStatus, wgpu::PollError> {
        let _shared = self.buffers.read().unwrap_or_else(PoisonError::into_inner);
        self.device.poll(wait)
    }

    /// Keeps mapped buffers from being freed. `None` for a software device, which is never lost.
    pub(super) fn hold_buffers(&self) -> Option<RwLockWriteGuard<'_, ()>> {
        self.is_hardware().then(|| self.buffers.write().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn start_frame(&self) -> Result<(), PaintError> {
        if self.stand_in == Some(StandIn::LostAfter(self.frames_started.fetch_add(1, Relaxed))) {
            let _held = self.hold_buffers();
            self.device.destroy();
        }
        self.check()
    }

    pub(super) fn check(&self) -> Result<(), PaintError> {
        self.failure.get().map_or(Ok(()), |cause| Err(PaintError::Gpu(cause.clone())))
    }

    fn module(&self, wgsl: &str) -> wgpu::ShaderModule {
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(wgsl.into()),
        })
    }

    /// The pipeline known as `key`, compiled on first use.
    pub(super) fn pipeline(&self, key: Digest, blended: bool, wgsl: impl FnOnce() -> String) -> wgpu::RenderPipeline {
        let compile = || {
            let wgsl = wgsl();
            let (module, groups) = (self.module(&wgsl), [Some(&self.bindings), Some(&self.meter_bindings)]);
            let bind_group_layouts = &groups[..=usize::from(twe_shaders::is_metered(&wgsl))];
            let layout = self
                .device
                .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() });
            let blended = blended && self.stand_in != Some(StandIn::Wrong);
            let blend = blended.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            let targets = &[Some(wgpu::ColorTargetState { blend, ..FORMAT.into() })];
            self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets,
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        };
        twe_store::locked(&self.pipelines).entry(key).or_insert_with(compile).clone()
    }

    pub(super) fn yuv_pipeline(&self) -> &wgpu::ComputePipeline {
        self.to_yuv.get_or_init(|| {
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &self.module(twe_shaders::TO_YUV),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        })
    }
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use twe_display::{Art, DisplayList};

    use super::*;
    use crate::Backend;

    #[test]
    fn a_lost_device_is_an_error_for_the_painters_that_are_open_and_for_new_ones() {
        let gpu = Arc::new(pollster::block_on(Gpu::open(Adapter::Best)).unwrap());
        let square = |side: f64| Art::filled(&kurbo::Rect::new(0.0, 0.0, side, side), peniko::Color::WHITE).into();
        let list = |side| DisplayList { width: 16, height: 16, root: square(side) };
        let mut painter = Backend::Gpu(gpu.clone()).painter();
        assert_eq!(painter.still(list(8.0)).unwrap().pixel(1, 1), [255; 4]);
        gpu.device.destroy();
        for mut painter in [painter, Backend::Gpu(gpu).painter()] {
            let error = painter.still(list(9.0)).err().unwrap().to_string();
            assert!(error.starts_with("the GPU failed: the device was lost"), "{error}");
        }
    }
}
