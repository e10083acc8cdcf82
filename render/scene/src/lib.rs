//! Resolves a script into a [`Timeline`], and any frame of that into a display list.
//!
//! A timeline has every default, unit, word anchor and layout settled. Each scene is evaluated on its own frame
//! numbers, so editing one changes no frame of another.
//!
//! The phases are `load`, `timing` and `look` for the whole script. Then `resolve` takes each scene through `element`
//! (with `layers`), `layout` and `staging` (with `skit` and `captions`), and `frame` draws the result.

mod captions;
mod element;
mod frame;
mod layers;
mod layout;
mod load;
mod look;
mod resolve;
mod skit;
mod staging;
mod timing;

pub use frame::moments::TellingFrame;
pub use frame::timeline::{LayerInfo, Scene, Timeline};
pub use layers::icon_names;
pub use load::files::{Folder, Locate};
pub use load::studio::{Options, Studio};
pub use look::theme::themes;
pub use skit::{Face, cast_sheet};
pub use timing::clock::SpokenWord;
