//! The theme, and the type and inks that layers take from it.

pub mod ink;
pub mod theme;
pub mod typeset;
