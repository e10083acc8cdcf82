//! What resolving leaves: a timeline, which gives the display list of any frame.

pub mod moments;
pub mod timeline;
pub mod transition;
