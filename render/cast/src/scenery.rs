//! The illustrated sets. They are turned into plain paths, which a moving camera can afford to draw for each frame.

use std::sync::{Arc, OnceLock};

use kurbo::{Affine, BezPath, Cap, Join, PathEl, Point, Rect, Size, Stroke};
use peniko::{BlendMode, Color, Extend, Gradient};
use resvg::{tiny_skia, usvg};
use twe_display::{ArtBuilder, Ink, Node};
use twe_script::{Keyword, Set};

use crate::{AssetError, asset, pose::Blend};

/// A set's square, and the point of it that is the stage's origin.
const SIDE: f64 = 2400.0;
const ORIGIN: Point = Point::new(1200.0, 1700.0);
/// How much of the camera's movement the far and the near parts take.
const FAR: f64 = 0.94;
const NEAR: f64 = 1.08;

pub struct Scenery {
    far: Node,
    mid: Node,
    near: Node,
}

impl Scenery {
    pub fn get(set: Set) -> Result<&'static Self, AssetError> {
        static SETS: [OnceLock<Result<Scenery, AssetError>>; Set::ALL.len()] =
            [const { OnceLock::new() }; Set::ALL.len()];
        SETS[set as usize].get_or_init(|| Self::read(&format!("{}.svg", set.name()))).as_ref().map_err(Clone::clone)
    }

    fn read(file: &str) -> Result<Self, AssetError> {
        let tree =
            usvg::Tree::from_data(asset(twe_assets::SETS, file)?.as_bytes(), &Default::default(), &Default::default());
        let tree = tree.map_err(|error| AssetError::new(file, error))?;
        let art = |node: &usvg::Node, is_ground: bool| {
            let mut art = ArtBuilder::default();
            if is_ground {
                // Tells the painters that nothing shows through.
                art.fill(&Rect::new(0.0, 0.0, SIDE, SIDE), Color::BLACK);
            }
            draw(node, &mut art).map(|()| Node::from(art.finish())).map_err(|cause| AssetError::new(file, cause))
        };
        let group = |id| tree.node_by_id(id).ok_or_else(|| AssetError::new(file, format!("it has no group `{id}`")));
        // Each near thing is a sprite of its own, since together they would span the frame.
        let near = match group("near") {
            Ok(usvg::Node::Group(near)) => near.children().iter().map(|it| art(it, false)).collect::<Result<_, _>>()?,
            _ => Vec::new(),
        };
        Ok(Self { far: art(group("far")?, true)?, mid: art(group("mid")?, false)?, near: near.into() })
    }

    /// From the set to the canvas: centred, with its floor at `floor`, and at `scale` or as much larger as fills it.
    pub fn placement(canvas: Size, floor: f64, scale: f64) -> Affine {
        let needs = [canvas.width / SIDE, floor / ORIGIN.y, (canvas.height - floor) / (SIDE - ORIGIN.y)];
        let scale = needs.into_iter().map(|it| it * 1.002).fold(scale, f64::max);
        Affine::translate(-ORIGIN.to_vec2()).then_scale(scale).then_translate((canvas.width / 2.0, floor).into())
    }

    /// What is behind the cast, and what is in front.
    pub fn draw(&self, placement: Affine, camera: Affine) -> (Node, Node) {
        let seen = |node: &Node, share: f64| {
            node.clone()
                .transformed(Affine::new(Affine::IDENTITY.as_coeffs().blend(camera.as_coeffs(), share)) * placement)
        };
        (vec![seen(&self.far, FAR), seen(&self.mid, 1.0)].into(), seen(&self.near, NEAR))
    }
}

fn affine(it: tiny_skia::Transform) -> Affine {
    Affine::new([it.sx, it.ky, it.kx, it.sy, it.tx, it.ty].map(f64::from))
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

fn ink(paint: &usvg::Paint, opacity: f32) -> Result<Ink, &'static str> {
    let colour = |it: usvg::Color, alpha: f32| Color::from_rgb8(it.red, it.green, it.blue).with_alpha(alpha * opacity);
    let (gradient, base): (_, &usvg::BaseGradient) = match paint {
        usvg::Paint::Color(it) => return Ok(colour(*it, 1.0).into()),
        usvg::Paint::LinearGradient(it) => (Gradient::new_linear((it.x1(), it.y1()), (it.x2(), it.y2())), it),
        usvg::Paint::RadialGradient(it) => {
            (Gradient::new_two_point_radial((it.fx(), it.fy()), it.fr().get(), (it.cx(), it.cy()), it.r().get()), it)
        }
        usvg::Paint::Pattern(_) => return Err("a set has no patterns"),
    };
    let stops: Vec<_> =
        base.stops().iter().map(|it| (it.offset().get(), colour(it.color(), it.opacity().get()))).collect();
    let extend = match base.spread_method() {
        usvg::SpreadMethod::Pad => Extend::Pad,
        usvg::SpreadMethod::Reflect => Extend::Reflect,
        usvg::SpreadMethod::Repeat => Extend::Repeat,
    };
    Ok(Ink::Gradient(Arc::new(gradient.with_stops(&stops[..]).with_extend(extend)), affine(base.transform())))
}

fn draw(node: &usvg::Node, art: &mut ArtBuilder) -> Result<(), &'static str> {
    let group = match node {
        usvg::Node::Group(group) if group.filters().is_empty() && group.mask().is_none() => group,
        usvg::Node::Path(path) => return draw_path(path, 1.0, art),
        _ => return Err("a set has no text, pictures, filters or masks"),
    };
    let opacity = group.opacity().get();
    // A layer costs far more than a paint that is less opaque.
    if let ([usvg::Node::Path(only)], None) = (group.children(), group.clip_path()) {
        return draw_path(only, opacity, art);
    }
    let clip = group
        .clip_path()
        .map(|clip| affine(group.abs_transform()) * affine(clip.transform()) * clip_outline(clip.root()));
    let area = group
        .abs_layer_bounding_box()
        .filter(|_| opacity < 1.0)
        .map(|it| outline(&tiny_skia::PathBuilder::from_rect(it.to_rect())));
    let layer = clip.or(area);
    art.transform = Affine::IDENTITY;
    layer.iter().for_each(|clip| art.push_layer(clip, BlendMode::default(), opacity));
    group.children().iter().try_for_each(|child| draw(child, art))?;
    layer.iter().for_each(|_| art.pop_layer());
    Ok(())
}

fn clip_outline(group: &usvg::Group) -> BezPath {
    let child = |node: &usvg::Node| match node {
        usvg::Node::Group(group) => affine(group.transform()) * clip_outline(group),
        usvg::Node::Path(path) => outline(path.data()),
        _ => BezPath::new(),
    };
    group.children().iter().flat_map(child).collect()
}

fn draw_path(path: &usvg::Path, opacity: f32, art: &mut ArtBuilder) -> Result<(), &'static str> {
    let shape = outline(path.data());
    art.transform = affine(path.abs_transform());
    if let Some(fill) = path.fill() {
        let ink = ink(fill.paint(), fill.opacity().get() * opacity)?;
        match fill.rule() {
            usvg::FillRule::NonZero => art.fill(&shape, ink),
            usvg::FillRule::EvenOdd => art.fill_even_odd(shape.clone(), ink),
        }
    }
    if let Some(it) = path.stroke() {
        let cap = match it.linecap() {
            usvg::LineCap::Butt => Cap::Butt,
            usvg::LineCap::Round => Cap::Round,
            usvg::LineCap::Square => Cap::Square,
        };
        let join = match it.linejoin() {
            usvg::LineJoin::Round => Join::Round,
            usvg::LineJoin::Bevel => Join::Bevel,
            _ => Join::Miter,
        };
        let dashes = it.dasharray().unwrap_or_default().iter().map(|dash| f64::from(*dash));
        let stroke = Stroke::new(it.width().get().into()).with_caps(cap).with_join(join);
        art.stroke(
            &shape,
            stroke.with_dashes(it.dashoffset().into(), dashes),
            ink(it.paint(), it.opacity().get() * opacity)?,
        );
    }
    Ok(())
}
