//! Which painter a render takes.

use twe_paint::{Backend, Gpu};
use twe_scene::Timeline;

use crate::{RenderError, Result, Settings, segments::segments};

/// Opening a GPU takes about 0.65 s, in which one CPU painter gets through this many pixels.
const WORTH_A_GPU: u64 = 1_300_000_000;
/// Pairs of frames that stand for the video.
const SAMPLES: u64 = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum BackendChoice {
    /// A real GPU, where there is one that agrees with the CPU and [`repays_a_gpu`] holds. The CPU takes over if it fails.
    #[default]
    Auto,
    Gpu,
    Cpu,
}

impl BackendChoice {
    /// The environment variable that gives the default.
    pub const VARIABLE: &str = "TWE_BACKEND";
    pub const NAMES: &[(&str, Self)] = &[("auto", Self::Auto), ("gpu", Self::Gpu), ("cpu", Self::Cpu)];

    pub fn from_environment() -> Result<Self> {
        let Some(wanted) = std::env::var_os(Self::VARIABLE).filter(|value| !value.is_empty()) else {
            return Ok(Self::Auto);
        };
        let known = Self::NAMES.iter().find(|(name, _)| wanted == *name);
        known.map(|(_, choice)| *choice).ok_or_else(|| {
            RenderError::Refused(format!("{} is `{}`; use auto, gpu or cpu", Self::VARIABLE, wanted.display()))
        })
    }

    /// The painter for work that does not repay a GPU.
    pub(crate) fn open(self) -> Result<Backend> {
        Ok(match self {
            Self::Gpu => Backend::Gpu(Gpu::shared()?),
            Self::Auto | Self::Cpu => Backend::Cpu,
        })
    }
}

/// Whether `auto` should look for a GPU. A test's stand-in is tried on any video, however short.
pub(crate) fn wants_a_gpu(timeline: &Timeline, settings: &Settings) -> bool {
    Gpu::has_stand_in() || Gpu::is_possible() && repays_a_gpu(timeline, settings)
}

/// Whether the CPU painters, side by side, would spend longer on what a GPU does for them than it takes to open one.
pub fn repays_a_gpu(timeline: &Timeline, settings: &Settings) -> bool {
    let steps = timeline.frames.end - timeline.frames.start - 1;
    let samples = SAMPLES.min(steps);
    let effort = |nth: u64| {
        let frame = timeline.frames.start + steps * (2 * nth + 1) / (2 * samples);
        twe_paint::effort(&timeline.at(frame), &timeline.at(frame + 1))
    };
    // From the cores and not from `--jobs`, which never changes the output.
    let painters = Settings::default().encoders.min(segments(timeline).len());
    let sampled: Option<u64> = (0..samples).map(effort).sum();
    sampled.is_none_or(|sampled| {
        let all = sampled as f64 * settings.scale.powi(2) * steps as f64 / samples.max(1) as f64;
        all / painters as f64 >= WORTH_A_GPU as f64
    })
}
