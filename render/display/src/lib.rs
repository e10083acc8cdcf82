//! The display list: what one frame shows, as plain data with a digest.
//!
//! Pixels depend on the list alone. That gives held frames, damage, the segment cache and the geometric checks,
//! and it keeps the painters ignorant of charts, captions and transitions.

mod art;
mod colour;
mod digest;
mod picture;
mod walk;

use std::sync::Arc;

pub use art::{Art, ArtBuilder, Content, Face, Glyph, GlyphRun, Ink, Lettering, Op};
pub use colour::{ColourMatrix, contrast, luminance};
use kurbo::{Affine, Rect, RoundedRect, Vec2};
pub use picture::{Picture, PictureFile, PictureSource};
use twe_store::Digest;
pub use walk::Leaf;

/// One frame.
#[derive(Clone)]
pub struct DisplayList {
    pub width: u32,
    pub height: u32,
    pub root: Node,
}

impl DisplayList {
    /// The same picture on a canvas of another size.
    pub fn resized(self, width: u32, height: u32) -> Self {
        let scale = Affine::scale_non_uniform(
            f64::from(width) / f64::from(self.width),
            f64::from(height) / f64::from(self.height),
        );
        Self { width, height, root: self.root.transformed(scale) }
    }
}

#[derive(Clone)]
pub enum Node {
    Art(Arc<Art>),
    Picture(Arc<Picture>),
    Group(Arc<Group>),
    /// Blurs what has been drawn behind an area.
    Frost {
        area: RoundedRect,
        sigma: f64,
        opacity: f32,
    },
    Shader(Arc<Shader>),
}

/// Children drawn as one: filtered, then clipped, then faded and blended.
#[derive(Clone)]
pub struct Group {
    pub transform: Affine,
    pub opacity: f32,
    pub clip: Option<Mask>,
    pub blend: Blend,
    pub filters: Vec<Filter>,
    pub children: Vec<Node>,
    /// For checks; it changes no pixel and is not in the digest.
    pub tag: Option<Tag>,
}

impl Group {
    pub fn of(children: Vec<Node>) -> Self {
        Self {
            transform: Affine::IDENTITY,
            opacity: 1.0,
            clip: None,
            blend: Blend::Normal,
            filters: Vec::new(),
            children,
            tag: None,
        }
    }
}

#[derive(Clone)]
pub enum Mask {
    Box(RoundedRect),
    /// Its alpha.
    Art(Arc<Art>),
}

impl Mask {
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Box(area) => area.rect(),
            Self::Art(art) => art.bounds,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Filter {
    /// A Gaussian's standard deviation.
    Blur(f64),
    Recolour(ColourMatrix),
}

/// CSS's separable blend modes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Blend {
    Normal,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
    Add,
}

/// Says where a group came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    /// A layer, a part or a label, by its index in the timeline. `moving` while it enters or exits.
    Layer {
        index: usize,
        moving: bool,
    },
    /// A part of a layer that is still on its way in or out.
    InFlight,
    /// Redrawn from frame to frame, as a counter's text and a character are.
    Changing,
    /// Seen through a camera that has moved in, so the canvas's edge cuts it on purpose.
    CloseUp,
    /// Shadows, glows and backdrops: seen, but not content.
    Decoration,
    Captions,
    /// What a morph keeps together, and finds again by this key: a named thing, or a word.
    Piece(Digest),
    /// A piece that is one word. Another with its key is the same word, if perhaps in another case.
    Word(Digest),
}

/// WGSL run over an area.
pub struct Shader {
    /// A whole module; see `twe_shaders::effect`.
    pub program: Program,
    pub area: Rect,
    pub time: f32,
    pub progress: f32,
    pub params: Vec<[f32; 4]>,
    /// Up to two pictures for it to read.
    pub inputs: Vec<Node>,
}

#[derive(Clone)]
pub struct Program {
    pub wgsl: Arc<str>,
    pub digest: Digest,
    /// The file of a user's own shader.
    pub name: Option<Arc<str>>,
}

impl Program {
    pub fn new(wgsl: String) -> Self {
        Self { digest: Digest::of(&wgsl), wgsl: wgsl.into(), name: None }
    }
}

impl From<Art> for Node {
    fn from(art: Art) -> Self {
        Self::Art(Arc::new(art))
    }
}

impl From<Group> for Node {
    fn from(group: Group) -> Self {
        Self::Group(Arc::new(group))
    }
}

impl From<Vec<Node>> for Node {
    fn from(children: Vec<Node>) -> Self {
        Group::of(children).into()
    }
}

impl Node {
    fn wrapped(self) -> Group {
        Group::of(vec![self])
    }

    pub fn transformed(self, transform: Affine) -> Self {
        if transform == Affine::IDENTITY { self } else { Group { transform, ..self.wrapped() }.into() }
    }

    pub fn moved(self, by: impl Into<Vec2>) -> Self {
        self.transformed(Affine::translate(by))
    }

    pub fn faded(self, opacity: f64) -> Self {
        if opacity >= 1.0 { self } else { Group { opacity: opacity.max(0.0) as f32, ..self.wrapped() }.into() }
    }

    pub fn clipped(self, clip: Mask) -> Self {
        Group { clip: Some(clip), ..self.wrapped() }.into()
    }

    pub fn cropped(self, rect: Rect) -> Self {
        self.clipped(Mask::Box(rect.to_rounded_rect(0.0)))
    }

    pub fn filtered(self, filter: Filter) -> Self {
        Group { filters: vec![filter], ..self.wrapped() }.into()
    }

    pub fn tagged(self, tag: Tag) -> Self {
        Group { tag: Some(tag), ..self.wrapped() }.into()
    }

    /// A box around everything that it draws, under `transform`. `None` if it draws nothing.
    pub fn bounds(&self, transform: Affine) -> Option<Rect> {
        let local = match self {
            Self::Art(art) => art.bounds,
            Self::Picture(picture) => picture.area.rect(),
            Self::Frost { area, .. } => area.rect(),
            Self::Shader(shader) => shader.area,
            Self::Group(group) => return group.bounds(transform),
        };
        (local.area() > 0.0).then(|| transform.transform_rect_bbox(local))
    }
}

impl Group {
    /// The deviation of all its blurs together, in its own units.
    pub fn blur(&self) -> f64 {
        self.filters.iter().map(|filter| if let Filter::Blur(sigma) = filter { *sigma } else { 0.0 }).sum()
    }

    pub fn bounds(&self, outer: Affine) -> Option<Rect> {
        let transform = outer * self.transform;
        let children = self.children.iter().filter(|_| self.opacity > 0.0);
        let content = children.filter_map(|child| child.bounds(transform)).reduce(|a, b| a.union(b))?;
        let reach = 3.0 * self.blur() * scale_of(transform);
        let bounds = content.inflate(reach, reach);
        let clipped =
            self.clip.as_ref().map_or(bounds, |clip| bounds.intersect(transform.transform_rect_bbox(clip.bounds())));
        (clipped.area() > 0.0).then_some(clipped)
    }
}

/// The radius of a box's roundest corner.
pub fn largest_radius(area: RoundedRect) -> f64 {
    let radii = area.radii();
    radii.top_left.max(radii.top_right).max(radii.bottom_right).max(radii.bottom_left)
}

/// How much a transform enlarges, on average.
pub fn scale_of(transform: Affine) -> f64 {
    transform.determinant().abs().sqrt()
}

/// Whether boxes stay upright boxes, the same way round.
pub fn is_upright(transform: Affine) -> bool {
    let [a, b, c, d, ..] = transform.as_coeffs();
    a > 0.0 && d > 0.0 && b.abs() < 1e-9 && c.abs() < 1e-9
}
