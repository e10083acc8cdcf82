//! The objects of a script. Their doc comments are the reference manual.

mod acting;
mod cast;
mod components;
mod drawing;
mod layer;
mod motion;
mod scene;
mod script;
mod sound;
mod text;
mod theme;
mod verbs;
mod wardrobe;

pub use acting::*;
pub use cast::*;
pub use components::*;
pub use drawing::*;
pub use layer::*;
pub use motion::*;
pub use scene::*;
pub use script::*;
pub use sound::*;
pub use text::*;
pub use theme::*;
pub use verbs::*;
pub use wardrobe::*;

use crate::tree::Node;

/// Whether a bare value names a file rather than a keyword.
fn is_file(node: &Node) -> bool {
    node.as_str().is_some_and(|text| text.contains(['.', '/', ':']))
}
