//! Vector content. It is rasterised whole, at the exact transform it shows under, so it is sharp at any scale.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Rect, Shape, Stroke};
use peniko::{BlendMode, Color, Fill, FontData, Gradient};
use resvg::usvg;
use twe_store::{Digest, Digester};

/// An immutable drawing.
pub struct Art {
    pub content: Content,
    pub bounds: Rect,
    pub digest: Digest,
    /// A box in which nothing shows through.
    pub solid: Option<Rect>,
    /// For checks, where the drawing is text.
    pub lettering: Option<Lettering>,
    /// How many of its first operations are soft gradients over all of it, which are summed exactly and dithered.
    pub washes: usize,
}

pub enum Content {
    Ops(Vec<(Affine, Op)>),
    Svg(Box<usvg::Tree>),
    /// One element of an SVG, in its parent's coordinates.
    SvgElement(usvg::Node),
}

#[derive(Clone)]
pub enum Op {
    Fill(BezPath, Fill, Ink),
    Stroke(BezPath, Stroke, Ink),
    Glyphs(GlyphRun, Option<Stroke>, Ink),
    PushLayer { clip: BezPath, blend: BlendMode, opacity: f32 },
    PopLayer,
}

#[derive(Debug, Clone)]
pub enum Ink {
    Solid(Color),
    /// With the transform from the gradient's space to the shape's.
    Gradient(Arc<Gradient>, Affine),
}

impl Ink {
    pub fn colours(&self) -> Vec<Color> {
        match self {
            Self::Solid(colour) => vec![*colour],
            Self::Gradient(gradient, _) => gradient.stops.iter().map(|stop| stop.color.to_alpha_color()).collect(),
        }
    }

    pub fn is_opaque(&self) -> bool {
        self.colours().iter().all(|colour| colour.components[3] >= 1.0)
    }
}

impl From<Color> for Ink {
    fn from(colour: Color) -> Self {
        Self::Solid(colour)
    }
}

/// A font at one point of its variations.
#[derive(Debug)]
pub struct Face {
    pub font: FontData,
    pub coordinates: Vec<i16>,
    /// Degrees of slant, and thickening in ems, where the family has no such style.
    pub slant: f32,
    pub embolden: f32,
    /// Its glyphs bring their own colours.
    pub is_colour: bool,
    pub digest: Digest,
}

#[derive(Debug, Clone, Copy)]
pub struct Glyph {
    pub id: u32,
    pub x: f32,
    pub y: f32,
}

#[derive(Debug, Clone)]
pub struct GlyphRun {
    pub face: Arc<Face>,
    pub size: f32,
    pub glyphs: Vec<Glyph>,
    /// Around the ink.
    pub bounds: Rect,
}

/// What a check needs to know of some text.
#[derive(Debug, Clone)]
pub struct Lettering {
    pub text: Arc<str>,
    /// The ink of each line.
    pub lines: Vec<Rect>,
    pub font_size: f64,
    pub colours: Vec<Color>,
    pub outline: Option<Color>,
}

impl Art {
    pub fn filled(shape: &impl Shape, ink: impl Into<Ink>) -> Self {
        let mut art = ArtBuilder::default();
        art.fill(shape, ink);
        art.finish()
    }

    /// `digest` is that of the SVG's source.
    pub fn svg(tree: usvg::Tree, digest: Digest) -> Self {
        let bounds = Rect::new(0.0, 0.0, tree.size().width().into(), tree.size().height().into());
        Self { content: Content::Svg(Box::new(tree)), bounds, digest, solid: None, lettering: None, washes: 0 }
    }

    /// Its operations, each with its transform. An SVG has none.
    pub fn ops(&self) -> &[(Affine, Op)] {
        if let Content::Ops(ops) = &self.content { ops } else { &[] }
    }
}

/// Records a drawing, with its bounds and digest.
#[derive(Default)]
pub struct ArtBuilder {
    /// Applies to what is drawn next.
    pub transform: Affine,
    pub lettering: Option<Lettering>,
    ops: Vec<(Affine, Op)>,
    bounds: Option<Rect>,
    solid: Option<Rect>,
    washes: usize,
    digester: Digester,
}

/// How far a curve may stray from its shape, in the drawing's units.
const TOLERANCE: f64 = 0.01;

impl ArtBuilder {
    pub fn fill(&mut self, shape: &impl Shape, ink: impl Into<Ink>) {
        let ink = ink.into();
        if self.ops.is_empty() && self.transform == Affine::IDENTITY && ink.is_opaque() {
            let inset = |area: kurbo::RoundedRect| area.rect().inset(-crate::largest_radius(area) * 0.3);
            self.solid = shape.as_rect().or(shape.as_rounded_rect().map(inset));
        }
        self.push(Op::Fill(shape.to_path(TOLERANCE), Fill::NonZero, ink), Some(shape.bounding_box()));
    }

    /// Fills what an odd number of the path's outlines surround.
    pub fn fill_even_odd(&mut self, path: BezPath, ink: impl Into<Ink>) {
        let bounds = path.bounding_box();
        self.push(Op::Fill(path, Fill::EvenOdd, ink.into()), Some(bounds));
    }

    pub fn stroke(&mut self, shape: &impl Shape, stroke: Stroke, ink: impl Into<Ink>) {
        let reach = stroke.width / 2.0 * if stroke.join == kurbo::Join::Miter { stroke.miter_limit } else { 1.5 };
        let bounds = shape.bounding_box().inflate(reach, reach);
        self.push(Op::Stroke(shape.to_path(TOLERANCE), stroke, ink.into()), Some(bounds));
    }

    pub fn glyphs(&mut self, run: GlyphRun, stroke: Option<Stroke>, ink: impl Into<Ink>) {
        let reach = stroke.as_ref().map_or(0.0, |stroke| stroke.width / 2.0);
        let bounds = run.bounds.inflate(reach, reach);
        self.push(Op::Glyphs(run, stroke, ink.into()), Some(bounds));
    }

    pub fn push_layer(&mut self, clip: &impl Shape, blend: BlendMode, opacity: f32) {
        self.push(Op::PushLayer { clip: clip.to_path(TOLERANCE), blend, opacity }, None);
    }

    pub fn pop_layer(&mut self) {
        self.push(Op::PopLayer, None);
    }

    /// Declares all that is drawn so far to be washes: an opaque colour, and soft gradients over the same box.
    pub fn end_washes(&mut self) {
        self.washes = self.ops.len();
        self.digester.with(self.washes);
    }

    /// Adds an operation of another drawing.
    pub fn op(&mut self, transform: Affine, op: Op) {
        self.transform = transform;
        match op {
            Op::Fill(path, Fill::NonZero, ink) => self.fill(&path, ink),
            Op::Fill(path, Fill::EvenOdd, ink) => self.fill_even_odd(path, ink),
            Op::Stroke(path, stroke, ink) => self.stroke(&path, stroke, ink),
            Op::Glyphs(run, stroke, ink) => self.glyphs(run, stroke, ink),
            Op::PushLayer { .. } | Op::PopLayer => self.push(op, None),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.ops.is_empty()
    }

    pub fn finish(mut self) -> Art {
        let (bounds, digest) = (self.bounds.unwrap_or_default(), self.digester.finish());
        Art {
            content: Content::Ops(self.ops),
            bounds,
            digest,
            solid: self.solid,
            lettering: self.lettering,
            washes: self.washes,
        }
    }

    fn push(&mut self, op: Op, bounds: Option<Rect>) {
        if let Some(bounds) = bounds.map(|bounds| self.transform.transform_rect_bbox(bounds)) {
            if !bounds.is_finite() {
                return;
            }
            self.bounds = Some(self.bounds.map_or(bounds, |all| all.union(bounds)));
        }
        op.digest_into(self.transform, &mut self.digester);
        self.ops.push((self.transform, op));
    }
}
