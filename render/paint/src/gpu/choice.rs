//! Which device paints. Each is opened on first use, and shared by all painters of the process.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use twe_store::{Cache, Digest, Shelf};

use super::{
    Gpu,
    device::{Adapter, OpenError},
    stand_in::StandIn,
    trial,
};
use crate::PaintError;

const DEVICE_FILES: [&str; 3] = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"];

type Opened = OnceLock<Result<Arc<Gpu>, OpenError>>;

static BEST: Opened = OnceLock::new();
static SOFTWARE: Opened = OnceLock::new();

fn open_once(slot: &Opened, adapter: Adapter) -> Result<Arc<Gpu>, PaintError> {
    let opened = slot.get_or_init(|| pollster::block_on(Gpu::open(adapter)).map(Arc::new));
    opened.clone().map_err(|error| match error {
        OpenError::NoAdapter => PaintError::NoGpu,
        OpenError::Failed(cause) => PaintError::Gpu(format!("it does not open ({cause})")),
    })
}

impl Gpu {
    /// The best adapter, which may be a software one. It has not been put on trial.
    pub fn shared() -> Result<Arc<Self>, PaintError> {
        open_once(&BEST, Adapter::Best)
    }

    /// False where no GPU has a device file. It loads no driver.
    pub fn is_possible() -> bool {
        !cfg!(target_os = "linux") || DEVICE_FILES.iter().any(|file| Path::new(file).exists())
    }

    /// Whether a test has asked for a device to stand in for a real GPU.
    pub fn has_stand_in() -> bool {
        StandIn::is_asked_for()
    }

    /// The real GPU, once it has painted a frame that agrees with the CPU's. `cache` remembers the answer for each
    /// device and driver. `None` where there is no real GPU, and an error where there is one that cannot be used.
    pub fn trusted(cache: &Cache) -> Result<Option<Arc<Self>>, PaintError> {
        let gpu = match Self::shared() {
            Ok(gpu) if gpu.is_hardware() => gpu,
            Ok(_) | Err(PaintError::NoGpu) => return Ok(None),
            Err(error) => return Err(error),
        };
        gpu.check()?;
        let key =
            |agrees: bool| Digest::of(("trial", gpu.identity(), crate::VERSION, env!("CARGO_PKG_VERSION"), agrees));
        let remembered = [false, true].into_iter().find(|agrees| cache.get(Shelf::Receipts, key(*agrees)).is_some());
        let agrees = remembered.map_or_else(|| gpu.agrees_with_cpu(), Ok)?;
        if remembered.is_none() {
            // If it cannot be kept, the trial is only repeated.
            cache.put_bytes(Shelf::Receipts, key(agrees), gpu.name().as_bytes()).ok();
        }
        if agrees { Ok(Some(gpu)) } else { Err(PaintError::WrongPixels(gpu.name())) }
    }

    /// Keeps this process from using the GPU again after wgpu has panicked, and gives the error to report.
    pub fn abandon_after_panic() -> PaintError {
        const CAUSE: &str = "its driver reported a fatal error";
        if let Some(Ok(gpu)) = BEST.get() {
            gpu.failure.set(CAUSE.into()).ok();
        }
        PaintError::Gpu(CAUSE.into())
    }

    /// The device that runs shaders for the CPU painter. It is a software one wherever there is one, since that
    /// painter is the way back from a GPU that fails.
    pub(crate) fn for_shaders() -> Result<Arc<Self>, PaintError> {
        if let Some(Ok(best)) = BEST.get()
            && !best.is_hardware()
        {
            return Ok(best.clone());
        }
        open_once(&SOFTWARE, Adapter::Software).or_else(|_| {
            let gpu = Self::shared()?;
            if gpu.agrees_with_cpu()? { Ok(gpu) } else { Err(PaintError::WrongPixels(gpu.name())) }
        })
    }

    /// Holds the trial, unless this process has held it already.
    fn agrees_with_cpu(self: &Arc<Self>) -> Result<bool, PaintError> {
        let mut verdict = twe_store::locked(&self.verdict);
        let agrees = verdict.map_or_else(|| trial::agrees_with_cpu(self), Ok)?;
        Ok(*verdict.insert(agrees))
    }
}
