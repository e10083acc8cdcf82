//! The first phase: reads a script and the files, art and voices that it names.

pub mod art;
pub mod builder;
pub mod files;
pub mod studio;
pub mod voices;
