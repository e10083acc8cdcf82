//! A layer while it is built and laid out. After that it becomes a thing on the stage.

mod body;
mod build;
mod chrome;
mod conduct;
mod context;
mod filters;
mod plate;

pub use build::{build_all, room};
pub use chrome::Chrome;
pub use conduct::{Animator, Crowd, Seed};
pub use context::{Context, Joined, Site};
use filters::Filters;
use kurbo::{Insets, Point, Rect, Size};
pub use plate::{Plate, label};
use twe_display::Blend;
use twe_motion::{Curve, Span};

use crate::{layers::Content, layout::Spec};

pub struct Element {
    /// In the timeline's list of layers.
    pub index: usize,
    /// How it behaves. Its body is added once it is laid out.
    pub seed: Seed,
    pub spec: Spec,
    /// Where layout put it.
    pub frame: Frame,
    pub chrome: Chrome,
    pub content: Box<dyn Content>,
    pub children: Vec<Element>,
    /// Its animated `x` and `y`, and its animated width and height.
    position: [Option<Curve<Span>>; 2],
    size: [Option<Curve<Span>>; 2],
    blend: Blend,
    filters: Filters,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Frame {
    /// In its parent.
    pub rect: Rect,
    pub padding: Insets,
    pub parent: Size,
    /// The canvas, from the box's own corner.
    pub canvas: Rect,
}

impl Frame {
    pub fn on_canvas(&self) -> Rect {
        self.rect.size().to_rect() - self.canvas.origin().to_vec2()
    }
}

impl Element {
    /// What a bare group shows, in its own coordinates: it is as large as its parent, but turns about its children.
    fn extent(&self) -> Option<Rect> {
        let extent = |child: &Self| {
            child.extent().unwrap_or(child.frame.rect.size().to_rect()) + child.frame.rect.origin().to_vec2()
        };
        twe_stage::union(self.children.iter().filter(|_| self.spec.fills_parent).map(extent))
    }

    /// Gives it its place. `corner` is its parent's, on the canvas.
    pub fn place(&mut self, rect: Rect, parent: Size, corner: Point, canvas: Size) {
        let offset = corner.to_vec2() + rect.origin().to_vec2();
        self.frame = Frame { rect, parent, canvas: canvas.to_rect() - offset, ..self.frame };
    }
}
