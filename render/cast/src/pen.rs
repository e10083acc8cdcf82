//! Draws shapes, bent by the turn of the head or body that they lie on.

use kurbo::{Affine, BezPath, Cap, Join, PathEl, Point, Shape as _, Stroke, Vec2};
use peniko::{BlendMode, Color};
use twe_display::{ArtBuilder, Node};
use twe_motion::smooth;

use crate::{
    drawing::{Layer, Shape},
    palette::{Palette, tone},
};

/// Makes a flat drawing turn like a ball: its middle moves, and its edges stay.
#[derive(Debug, Clone, Copy)]
pub struct Turn {
    /// How far the middle moves.
    pub by: Vec2,
    pub radius: f64,
    /// How far the chin drops.
    pub jaw: f64,
    /// Radians that loose parts trail by.
    pub swing: f64,
    /// Lengthens the side that it turns to, as a foot's toes do.
    pub toes: f64,
}

impl Turn {
    pub const NONE: Self = Self { by: Vec2::ZERO, radius: 1.0, jaw: 0.0, swing: 0.0, toes: 0.0 };

    pub fn point(&self, point: Point, depth: f64, shift: f64) -> Point {
        let bulge = |at: f64, radius: f64| (1.0 - (at / radius).powi(2)).max(0.0);
        let across = depth * bulge(point.x, self.radius);
        let down = across * bulge(point.y, self.radius * 1.3) + shift * 0.6;
        let jaw = self.jaw * smooth((point.y - 60.0) / 70.0);
        let toes = (self.toes * point.x).max(0.0).copysign(point.x) * smooth((point.y + 52.0) / 30.0);
        point + Vec2::new(self.by.x * (across + shift) + toes, self.by.y * down + jaw)
    }

    pub fn path(&self, path: &BezPath, depth: f64, shift: f64) -> BezPath {
        mapped(path, |point| self.point(point, depth, shift))
    }
}

pub fn mapped(path: &BezPath, map: impl Fn(Point) -> Point) -> BezPath {
    let element = |element| match element {
        PathEl::MoveTo(p) => PathEl::MoveTo(map(p)),
        PathEl::LineTo(p) => PathEl::LineTo(map(p)),
        PathEl::QuadTo(p, q) => PathEl::QuadTo(map(p), map(q)),
        PathEl::CurveTo(p, q, r) => PathEl::CurveTo(map(p), map(q), map(r)),
        PathEl::ClosePath => PathEl::ClosePath,
    };
    path.iter().map(element).collect()
}

/// Goes on to the first of `points`, and from there smoothly to the last.
pub fn curve_through(path: &mut BezPath, points: impl IntoIterator<Item = Point>) {
    let points: Vec<_> = points.into_iter().collect();
    let [first, .., last] = points[..] else { return };
    if path.elements().is_empty() {
        path.move_to(first)
    } else {
        path.line_to(first)
    }
    points[1..].windows(2).for_each(|pair| path.quad_to(pair[0], pair[0].midpoint(pair[1])));
    path.line_to(last);
}

/// The graph of `y` from −1 to 1, stretched to `half_width`. Its points crowd at the ends, where round shapes bend.
pub fn graph(half_width: f64, y: impl Fn(f64) -> f64) -> impl DoubleEndedIterator<Item = Point> {
    const STEPS: u32 = 26;
    (0..=STEPS).map(move |step| {
        let across = -(f64::from(step) / f64::from(STEPS) * std::f64::consts::PI).cos();
        Point::new(across * half_width, y(across))
    })
}

/// What lies between two graphs.
pub fn between(half_width: f64, top: impl Fn(f64) -> f64, bottom: impl Fn(f64) -> f64) -> BezPath {
    let mut path = BezPath::new();
    curve_through(&mut path, graph(half_width, top));
    curve_through(&mut path, graph(half_width, bottom).rev());
    path.close_path();
    path
}

pub struct Pen<'a> {
    pub art: ArtBuilder,
    pub palette: &'a Palette,
}

impl<'a> Pen<'a> {
    pub fn new(palette: &'a Palette) -> Self {
        Self { art: ArtBuilder::default(), palette }
    }

    pub fn finish(self) -> Node {
        self.art.finish().into()
    }

    pub fn line(&mut self, path: &impl kurbo::Shape, width: f64, colour: Color) {
        self.art.stroke(path, Stroke::new(width).with_caps(Cap::Round).with_join(Join::Round), colour);
    }

    pub fn inside(&mut self, clip: &BezPath, draw: impl FnOnce(&mut Self)) {
        self.art.push_layer(clip, BlendMode::default(), 1.0);
        draw(self);
        self.art.pop_layer();
    }

    pub fn layer(&mut self, shapes: &[Shape], layer: Layer, turn: &Turn) {
        shapes.iter().filter(|shape| shape.layer == layer).for_each(|shape| self.shape(shape, turn));
    }

    fn shape(&mut self, shape: &Shape, turn: &Turn) {
        let mut path = turn.path(&shape.path, shape.depth, shape.shift);
        if let Some((pivot, gain)) = shape.swing {
            path.apply_affine(Affine::rotate_about(turn.swing * gain, turn.point(pivot, shape.depth, shape.shift)));
        }
        let palette = self.palette;
        let colour = |swatch| palette.get(swatch).multiply_alpha(shape.opacity);
        match shape.fill.map(colour) {
            Some(fill) if shape.shade > 0.0 || !shape.inside.is_empty() => self.inside(&path, |pen| {
                let area = path.bounding_box().inset(2.0);
                pen.art.fill(&area, fill);
                shape.inside.iter().for_each(|shape| pen.shape(shape, turn));
                // The shadow is what the shape leaves bare when it moves towards the light.
                if shape.shade > 0.0 {
                    let mut bare = Affine::translate((-shape.shade, -shape.shade * 0.6)) * &path;
                    bare.extend(area.inset(shape.shade).path_elements(0.1));
                    pen.art.fill_even_odd(bare, tone(fill, -3.5).multiply_alpha(0.3));
                }
            }),
            Some(fill) => self.art.fill(&path, fill),
            None => {}
        }
        if let Some((swatch, width)) = shape.stroke {
            self.line(&path, width, colour(swatch));
        }
    }
}
