//! One buffer of the readback ring.

use std::{sync::mpsc, time::Duration};

use twe_media::{Layout, Pixels};
use twe_shaders::ToYuv;
use wgpu::{BindingResource, Buffer, BufferUsages, TextureView};

use super::{
    Gpu,
    meter::Meter,
    recorder::{Recorder, bind_group},
};
use crate::PaintError;

/// The longest that a frame may take.
const PATIENCE: Duration = Duration::from_secs(30);

/// Further shaders with loops are still stopped at their limit, and only the telling is lost.
const MAX_METERS: usize = 1024;

type Mapping = Result<(), wgpu::BufferAsyncError>;

pub struct Readback {
    width: u32,
    height: u32,
    layout: Layout,
    /// Where each plane starts, and its stride.
    planes: [(usize, usize); 3],
    /// The pixels' bytes. In `mapped` they are followed by a word for each meter.
    size: usize,
    mapped: Buffer,
    /// What `mapped` held, where the device could be lost while the pixels are lent.
    copy: Vec<u8>,
    /// For YUV: the compute pass's output and uniforms.
    conversion: Option<(Buffer, Buffer)>,
    flight: Option<(Option<wgpu::SubmissionIndex>, mpsc::Receiver<Mapping>)>,
}

impl Readback {
    pub fn new(gpu: &Gpu, width: u32, height: u32, layout: Layout) -> Self {
        let (planes, size) = match layout {
            Layout::Rgba => {
                let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT) as usize;
                ([(0, stride), (0, 0), (0, 0)], stride * height as usize)
            }
            Layout::Yuv420 => {
                let stride = width.next_multiple_of(8) as usize;
                let luma = stride * height.next_multiple_of(2) as usize;
                ([(0, stride), (luma, stride / 2), (luma * 5 / 4, stride / 2)], luma * 3 / 2)
            }
        };
        let buffer = |size: usize, usage| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: size as u64,
                usage,
                mapped_at_creation: false,
            })
        };
        let conversion = (layout == Layout::Yuv420).then(|| {
            let words = |bytes: usize| bytes as u32 / 4;
            let values = ToYuv {
                stride: words(planes[0].1),
                u_start: words(planes[1].0),
                v_start: words(planes[2].0),
                unused: 0,
            };
            let uniforms = buffer(size_of::<ToYuv>(), BufferUsages::UNIFORM | BufferUsages::COPY_DST);
            gpu.queue.write_buffer(&uniforms, 0, bytemuck::bytes_of(&values));
            (buffer(size, BufferUsages::STORAGE | BufferUsages::COPY_SRC), uniforms)
        });
        let mapped = buffer(size + 4 * MAX_METERS, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        Self { width, height, layout, planes, size, mapped, copy: Vec::new(), conversion, flight: None }
    }

    pub fn fits(&self, width: u32, height: u32, layout: Layout) -> bool {
        (self.width, self.height, self.layout) == (width, height, layout)
    }

    /// Submits the frame and asks for its pixels, without waiting.
    pub fn start(&mut self, recorder: &mut Recorder, frame: &TextureView) {
        let Recorder { gpu, encoder, meters, .. } = recorder;
        for (index, meter) in meters.iter().enumerate().take(MAX_METERS) {
            encoder.copy_buffer_to_buffer(&meter.overrun, 0, &self.mapped, (self.size + 4 * index) as u64, 4);
        }
        if let Some((words, uniforms)) = &self.conversion {
            let pipeline = gpu.yuv_pipeline();
            let resources =
                [uniforms.as_entire_binding(), BindingResource::TextureView(frame), words.as_entire_binding()];
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &bind_group(gpu, &pipeline.get_bind_group_layout(0), resources), &[]);
            pass.dispatch_workgroups(self.width.div_ceil(64), self.height.div_ceil(16), 1);
            drop(pass);
            encoder.copy_buffer_to_buffer(words, 0, &self.mapped, 0, words.size());
        } else {
            let layout = wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(self.planes[0].1 as u32),
                rows_per_image: None,
            };
            let target = wgpu::TexelCopyBufferInfo { buffer: &self.mapped, layout };
            encoder.copy_texture_to_buffer(frame.texture().as_image_copy(), target, frame.texture().size());
        }
        let (submission, (mapped, on_mapped)) = (recorder.submit(), mpsc::channel());
        self.mapped.map_async(wgpu::MapMode::Read, .., move |result| drop(mapped.send(result)));
        self.flight = Some((submission, on_mapped));
    }

    /// Waits for the pixels and lends them.
    pub fn finish<T>(&mut self, recorder: &Recorder, lend: impl FnOnce(Pixels<'_>) -> T) -> Result<T, PaintError> {
        let Recorder { gpu, meters, .. } = recorder;
        let fail = |cause: &dyn std::fmt::Display| gpu.check().err().unwrap_or(PaintError::Gpu(cause.to_string()));
        gpu.check()?;
        let (submission, on_mapped) = self.flight.take().ok_or_else(|| fail(&"no frame was submitted"))?;
        let wait = wgpu::PollType::Wait { submission_index: submission, timeout: Some(PATIENCE) };
        gpu.poll(wait).map_err(|_| {
            let suspects: String =
                meters.iter().map(|meter| format!("; the shader {} has loops", meter.name)).collect();
            fail(&format!("a frame took over {} s{suspects}", PATIENCE.as_secs()))
        })?;
        // Another painter's poll may be the one that runs the callback.
        on_mapped.recv_timeout(PATIENCE).map_err(|error| fail(&error))?.map_err(|error| fail(&error))?;
        let view = || gpu.check().and_then(|()| self.mapped.get_mapped_range(..).map_err(|error| fail(&error)));
        let result = match gpu.hold_buffers() {
            Some(held) => {
                self.copy.clear();
                self.copy.extend_from_slice(&view()?);
                drop(held);
                self.pixels(&self.copy, meters).map(lend)
            }
            None => self.pixels(&view()?, meters).map(lend),
        };
        self.mapped.unmap();
        result
    }

    /// The frame in what was read back, unless one of its shaders ran too long.
    fn pixels<'a>(&self, bytes: &'a [u8], meters: &[Meter]) -> Result<Pixels<'a>, PaintError> {
        let (pixels, overruns) = bytes.split_at(self.size);
        if let Some((meter, _)) = meters.iter().zip(overruns.chunks(4)).find(|(_, word)| *word != [0; 4]) {
            return Err(PaintError::Overrun(meter.name.to_string()));
        }
        let planes = self.planes.map(|(start, stride)| (&pixels[start..], stride));
        Ok(Pixels { width: self.width, height: self.height, layout: self.layout, planes })
    }
}
