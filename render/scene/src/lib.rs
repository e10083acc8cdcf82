//! Resolves a script into a [`Timeline`], and any frame of that into a display list.
//!
//! A timeline has every default, unit, word anchor and layout settled. Each scene is evaluated on its own frame
//! numbers, so editing one changes no frame of another.

mod art;
mod builder;
mod camera;
mod captions;
mod clock;
mod element;
mod files;
mod ink;
mod layers;
mod layout;
mod moments;
mod resolve;
mod schedule;
mod skit;
mod soundtrack;
mod staging;
mod studio;
mod theme;
mod timeline;
mod transition;
mod typeset;
mod voices;

pub use clock::SpokenWord;
pub use files::{Folder, Locate};
pub use layers::icon_names;
pub use moments::TellingFrame;
pub use skit::{Face, cast_sheet};
pub use studio::{Options, Studio};
pub use theme::themes;
pub use timeline::{LayerInfo, Scene, Timeline};
