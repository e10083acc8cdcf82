//! Where a user's shader says that its loops went past their limit. See `shaders/meter.wgsl`.

use std::sync::Arc;

use wgpu::BufferUsages;

use super::{Gpu, recorder::bind_group};

pub struct Meter {
    /// The shader's file.
    pub name: Arc<str>,
    /// One word, which is 0 until then.
    pub overrun: wgpu::Buffer,
    pub binding: wgpu::BindGroup,
}

impl Meter {
    pub fn new(gpu: &Gpu, name: Arc<str>) -> Self {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let overrun = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4,
            usage,
            mapped_at_creation: false,
        });
        Self { name, binding: bind_group(gpu, &gpu.meter_bindings, [overrun.as_entire_binding()]), overrun }
    }
}
