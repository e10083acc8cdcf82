//! The two painters: wgpu, and SIMD libraries for machines without a GPU.
//!
//! Both start from the same `plan`, which settles every bound, mask and blur into a tree of sprites, and both
//! rasterise vector art with `vello_cpu`. What is left to each is resampling and compositing.

mod cache;
mod cpu;
mod footage;
mod gpu;
mod plan;
mod raster;
mod region;
mod wash;

use std::sync::Arc;

pub use cpu::CpuPainter;
pub use footage::Footage;
pub use gpu::{Gpu, GpuPainter};
pub use plan::Needs;
use twe_display::DisplayList;
use twe_media::{Bitmap, Layout, MediaError, Pixels};
use twe_store::Digest;

#[derive(Debug, thiserror::Error)]
pub enum PaintError {
    #[error(transparent)]
    Media(#[from] MediaError),
    #[error("there is no GPU, and no software Vulkan driver; on Debian or Ubuntu, install mesa-vulkan-drivers")]
    NoGpu,
    #[error("the GPU failed: {0}")]
    Gpu(String),
    #[error("the GPU ({0}) paints a test frame that differs from the CPU's")]
    WrongPixels(String),
    #[error("the loops of the shader {0} take over {most} turns for one pixel", most = twe_shaders::MAX_TURNS)]
    Overrun(String),
    #[error("the layers of one frame cover over {0} megapixels together")]
    Crowded(u64),
    #[error("the display list has a picture of a type that the painters cannot decode")]
    UnknownPicture,
}

/// Raise it when the same display list would be painted differently. It is part of every segment's key.
pub const VERSION: u32 = 3;

/// Receives frames in order. `None` is the same picture as the frame before.
pub type Sink<'a, E> = &'a mut dyn FnMut(Option<Pixels<'_>>) -> Result<(), E>;

/// Names the topmost thing that hides all of the canvas: a frame's background, as far as its pixels go.
pub fn ground(list: &DisplayList) -> Option<Digest> {
    let canvas = region::Region::sized(list.width, list.height);
    plan::plan(list).ok()?.iter().rfind(|item| item.hides(canvas)).map(|item| Digest::of(item.identity()))
}

/// The pixels that the CPU painter would work through, and a GPU spare it, to paint `after` once it has painted
/// `before`. `None` if they have a shader.
pub fn effort(before: &DisplayList, after: &DisplayList) -> Option<u64> {
    plan::effort(&plan::plan(before).unwrap_or_default(), &plan::plan(after).unwrap_or_default())
}

/// What painting a frame would decode and run. It fails where planning the frame would.
pub fn needs(list: &DisplayList) -> Result<Needs, PaintError> {
    let canvas = region::Region::sized(list.width, list.height);
    Ok(Needs::of(&plan::Sprite::stack(&plan::plan(list)?, canvas)))
}

/// Which painter runs.
#[derive(Clone)]
pub enum Backend {
    Cpu,
    Gpu(Arc<Gpu>),
}

impl Backend {
    /// As results name it.
    pub fn name(&self) -> String {
        match self {
            Self::Cpu => "cpu".into(),
            Self::Gpu(gpu) => format!("gpu ({})", gpu.name()),
        }
    }

    /// As cache keys name it.
    pub fn identity(&self) -> Digest {
        match self {
            Self::Cpu => Digest::of("cpu"),
            Self::Gpu(gpu) => gpu.identity(),
        }
    }

    pub fn painter(&self) -> Painter {
        match self {
            Self::Cpu => Painter::Cpu(Box::default()),
            Self::Gpu(gpu) => Painter::Gpu(Box::new(GpuPainter::new(gpu.clone()))),
        }
    }
}

/// One thread's painter. It keeps sprites and open clips from frame to frame.
pub enum Painter {
    Cpu(Box<CpuPainter>),
    Gpu(Box<GpuPainter>),
}

impl Painter {
    /// Paints a run of frames of one size.
    pub fn paint<E: From<PaintError>>(
        &mut self,
        lists: impl Iterator<Item = DisplayList>,
        layout: Layout,
        sink: Sink<'_, E>,
    ) -> Result<(), E> {
        match self {
            Self::Cpu(painter) => painter.paint(lists, layout, sink),
            Self::Gpu(painter) => painter.paint(lists, layout, sink),
        }
    }

    pub fn still(&mut self, list: DisplayList) -> Result<Bitmap, PaintError> {
        let mut bitmap = Bitmap::new(0, 0);
        self.paint(std::iter::once(list), Layout::Rgba, &mut |pixels| {
            pixels.inspect(|pixels| bitmap = pixels.to_bitmap());
            Ok::<_, PaintError>(())
        })?;
        Ok(bitmap)
    }
}
