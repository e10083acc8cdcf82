//! Values over time. Layers, verbs, the camera and the cast all move on the one [`Track`].

mod curve;
mod dice;
mod ease;
mod lerp;
mod track;

pub use curve::{Curve, Keyframe, spread};
pub use dice::Dice;
pub use ease::{Ease, bump, progress, smooth};
pub use lerp::{Lerp, Span};
pub use track::Track;

/// Times that differ by less than this are the same moment.
pub const INSTANT: f64 = 1e-9;
