//! The second phase: speaks the lines, and settles when each scene, word and sound comes.

pub mod clock;
pub mod schedule;
pub mod soundtrack;
