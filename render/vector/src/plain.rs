//! The SVG that plain drawing operations can show: shapes, gradients, clips and opacity. Those are many times faster to
//! paint than resvg is, and verbs can recolour, trace and morph them.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Cap, Join, PathEl, Point, Rect, Stroke};
use peniko::{BlendMode, Color, Extend, Gradient};
use resvg::{tiny_skia, usvg};
use twe_display::{ArtBuilder, Ink};

pub fn affine(transform: tiny_skia::Transform) -> Affine {
    let tiny_skia::Transform { sx, ky, kx, sy, tx, ty } = transform;
    Affine::new([sx, ky, kx, sy, tx, ty].map(f64::from))
}

pub fn rect(area: tiny_skia::Rect) -> Rect {
    Rect::new(area.left().into(), area.top().into(), area.right().into(), area.bottom().into())
}

/// An SVG path as kurbo's.
pub fn outline(path: &tiny_skia::Path) -> BezPath {
    let point = |point: tiny_skia::Point| Point::new(point.x.into(), point.y.into());
    let element = |segment| match segment {
        tiny_skia::PathSegment::MoveTo(p) => PathEl::MoveTo(point(p)),
        tiny_skia::PathSegment::LineTo(p) => PathEl::LineTo(point(p)),
        tiny_skia::PathSegment::QuadTo(p, q) => PathEl::QuadTo(point(p), point(q)),
        tiny_skia::PathSegment::CubicTo(p, q, r) => PathEl::CurveTo(point(p), point(q), point(r)),
        tiny_skia::PathSegment::Close => PathEl::ClosePath,
    };
    path.segments().map(element).collect()
}

/// Whether [`draw_plain`] draws all of it.
pub fn is_plain(node: &usvg::Node) -> bool {
    match node {
        usvg::Node::Group(group) => {
            group.filters().is_empty()
                && group.mask().is_none()
                && group.blend_mode() == usvg::BlendMode::Normal
                && group.children().iter().all(is_plain)
        }
        usvg::Node::Path(path) => {
            let paints = [path.fill().map(usvg::Fill::paint), path.stroke().map(usvg::Stroke::paint)];
            !paints.iter().any(|paint| matches!(paint, Some(usvg::Paint::Pattern(_))))
        }
        usvg::Node::Text(_) | usvg::Node::Image(_) => false,
    }
}

/// `None` for a pattern.
pub fn ink(paint: &usvg::Paint, opacity: f32) -> Option<Ink> {
    let colour =
        |rgb: usvg::Color, alpha: f32| Color::from_rgb8(rgb.red, rgb.green, rgb.blue).with_alpha(alpha * opacity);
    let (gradient, base): (_, &usvg::BaseGradient) = match paint {
        usvg::Paint::Color(rgb) => return Some(colour(*rgb, 1.0).into()),
        usvg::Paint::LinearGradient(line) => {
            (Gradient::new_linear((line.x1(), line.y1()), (line.x2(), line.y2())), line)
        }
        usvg::Paint::RadialGradient(disc) => {
            let focus = (disc.fx(), disc.fy());
            (Gradient::new_two_point_radial(focus, disc.fr().get(), (disc.cx(), disc.cy()), disc.r().get()), disc)
        }
        usvg::Paint::Pattern(_) => return None,
    };
    let stop = |stop: &usvg::Stop| (stop.offset().get(), colour(stop.color(), stop.opacity().get()));
    let stops: Vec<_> = base.stops().iter().map(stop).collect();
    let extend = match base.spread_method() {
        usvg::SpreadMethod::Pad => Extend::Pad,
        usvg::SpreadMethod::Reflect => Extend::Reflect,
        usvg::SpreadMethod::Repeat => Extend::Repeat,
    };
    Some(Ink::Gradient(Arc::new(gradient.with_stops(&stops[..]).with_extend(extend)), affine(base.transform())))
}

/// Draws a node under its parent's transform. Text, pictures, patterns, filters and masks are left out.
pub fn draw_plain(node: &usvg::Node, outer: Affine, art: &mut ArtBuilder) {
    match node {
        usvg::Node::Group(group) => draw_group(group, outer, art),
        usvg::Node::Path(path) => draw_path(path, outer, 1.0, art),
        usvg::Node::Text(_) | usvg::Node::Image(_) => {}
    }
}

pub fn draw_group(group: &usvg::Group, outer: Affine, art: &mut ArtBuilder) {
    let transform = outer * affine(group.transform());
    let opacity = group.opacity().get();
    // A layer costs far more than a paint that is less opaque.
    if let ([usvg::Node::Path(only)], None) = (group.children(), group.clip_path()) {
        return draw_path(only, transform, opacity, art);
    }
    let area = group.layer_bounding_box().filter(|_| opacity < 1.0);
    let area = area.map(|area| outline(&tiny_skia::PathBuilder::from_rect(area.to_rect())));
    let layer = group.clip_path().map(clip_outline).or(area);
    if let Some(clip) = &layer {
        art.transform = transform;
        art.push_layer(clip, BlendMode::default(), opacity);
    }
    group.children().iter().for_each(|child| draw_plain(child, transform, art));
    if layer.is_some() {
        art.pop_layer();
    }
}

pub fn clip_outline(clip: &usvg::ClipPath) -> BezPath {
    fn of_group(group: &usvg::Group) -> BezPath {
        let child = |node: &usvg::Node| match node {
            usvg::Node::Group(group) => affine(group.transform()) * of_group(group),
            usvg::Node::Path(path) => outline(path.data()),
            usvg::Node::Text(text) => of_group(text.flattened()),
            usvg::Node::Image(_) => BezPath::new(),
        };
        group.children().iter().flat_map(child).collect()
    }
    affine(clip.transform()) * of_group(clip.root())
}

fn draw_path(path: &usvg::Path, transform: Affine, opacity: f32, art: &mut ArtBuilder) {
    if !path.is_visible() {
        return;
    }
    let shape = outline(path.data());
    art.transform = transform;
    let draw_stroke = |art: &mut ArtBuilder| {
        if let Some(line) = path.stroke()
            && let Some(ink) = ink(line.paint(), line.opacity().get() * opacity)
        {
            art.stroke(&shape, stroke(line), ink);
        }
    };
    if path.paint_order() == usvg::PaintOrder::StrokeAndFill {
        draw_stroke(art);
    }
    if let Some(fill) = path.fill()
        && let Some(ink) = ink(fill.paint(), fill.opacity().get() * opacity)
    {
        match fill.rule() {
            usvg::FillRule::NonZero => art.fill(&shape, ink),
            usvg::FillRule::EvenOdd => art.fill_even_odd(shape.clone(), ink),
        }
    }
    if path.paint_order() == usvg::PaintOrder::FillAndStroke {
        draw_stroke(art);
    }
}

fn stroke(line: &usvg::Stroke) -> Stroke {
    /// Shorter dashes than this share of the width are a solid line to the eye, and millions of shapes to paint.
    const LEAST_PERIOD: f64 = 0.05;
    let cap = match line.linecap() {
        usvg::LineCap::Butt => Cap::Butt,
        usvg::LineCap::Round => Cap::Round,
        usvg::LineCap::Square => Cap::Square,
    };
    let join = match line.linejoin() {
        usvg::LineJoin::Round => Join::Round,
        usvg::LineJoin::Bevel => Join::Bevel,
        usvg::LineJoin::Miter | usvg::LineJoin::MiterClip => Join::Miter,
    };
    let width = f64::from(line.width().get());
    let solid = Stroke::new(width).with_caps(cap).with_join(join).with_miter_limit(line.miterlimit().get().into());
    let dashes: Vec<f64> = line.dasharray().unwrap_or_default().iter().map(|dash| f64::from(*dash)).collect();
    if dashes.iter().sum::<f64>() < width * LEAST_PERIOD {
        solid
    } else {
        solid.with_dashes(line.dashoffset().into(), dashes)
    }
}
