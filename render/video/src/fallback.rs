//! A render that takes the GPU only if it can be trusted, and starts again on the CPU if it fails.

use std::panic::{AssertUnwindSafe, catch_unwind};

use twe_paint::{Backend, Gpu, PaintError};
use twe_store::Cache;

use crate::{Outcome, RenderError, Result};

/// One video has one painter, so nothing that the GPU painted goes into a video that the CPU finishes.
pub fn on_gpu_or_else_cpu(cache: &Cache, render: impl Fn(Backend) -> Result<Outcome>) -> Result<Outcome> {
    let on_gpu = || match Gpu::trusted(cache) {
        Ok(Some(gpu)) => Attempt::of(render(Backend::Gpu(gpu))),
        Ok(None) => Attempt::NoGpu,
        Err(fault) => Attempt::Failed(fault),
    };
    // wgpu reports some faults of a driver by panicking. A panic with another cause comes again on the CPU.
    let panicked = |_| Attempt::Failed(Gpu::abandon_after_panic());
    let gpu_fault = match catch_unwind(AssertUnwindSafe(on_gpu)).unwrap_or_else(panicked) {
        Attempt::Ended(result) => return result,
        Attempt::NoGpu => None,
        Attempt::Failed(fault) => Some(fault.to_string()),
    };
    Ok(Outcome { gpu_fault, ..render(Backend::Cpu)? })
}

enum Attempt {
    /// With a video, or with an error that the CPU would meet too.
    Ended(Result<Outcome>),
    NoGpu,
    Failed(PaintError),
}

impl Attempt {
    fn of(result: Result<Outcome>) -> Self {
        match result {
            Err(RenderError::Paint(fault @ PaintError::Gpu(_))) => Self::Failed(fault),
            other => Self::Ended(other),
        }
    }
}
