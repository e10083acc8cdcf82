//! One drawing of plain shapes flowing into another: outlines, line widths and colours.

use kurbo::{Affine, BezPath, Rect, Shape, Stroke};
use peniko::Fill;
use twe_display::{Art, ArtBuilder, Ink, Op, scale_of};
use twe_motion::Lerp;

use super::outline;
use crate::ink::fainter;

/// Drawings with different numbers of shapes are only matched up to this many. Past it they would be a tangle.
const MOST_UNLIKE: usize = 3;

/// An outline with its paints, in the coordinates of the morph.
struct Painted {
    path: BezPath,
    fill: Option<(Fill, Ink)>,
    stroke: Option<(Stroke, Ink)>,
}

fn moved(ink: &Ink, transform: Affine) -> Ink {
    match ink {
        Ink::Solid(_) => ink.clone(),
        Ink::Gradient(gradient, own) => Ink::Gradient(gradient.clone(), transform * *own),
    }
}

/// `None` if it has anything but fills and strokes.
fn shapes(art: &Art, outer: Affine) -> Option<Vec<Painted>> {
    let mut shapes: Vec<Painted> = Vec::new();
    for (own, op) in art.ops() {
        let transform = outer * *own;
        match op {
            Op::Fill(path, rule, ink) => {
                shapes.push(Painted {
                    path: transform * path,
                    fill: Some((*rule, moved(ink, transform))),
                    stroke: None,
                });
            }
            Op::Stroke(path, stroke, ink) => {
                let path = transform * path;
                let mut stroke = stroke.clone();
                stroke.width *= scale_of(transform);
                stroke.dash_pattern.iter_mut().for_each(|dash| *dash *= scale_of(transform));
                let stroke = Some((stroke, moved(ink, transform)));
                match shapes.last_mut().filter(|last| last.stroke.is_none() && last.path == path) {
                    Some(filled) => filled.stroke = stroke,
                    None => shapes.push(Painted { path, fill: None, stroke }),
                }
            }
            _ => return None,
        }
    }
    Some(shapes).filter(|shapes| !shapes.is_empty() && art.lettering.is_none())
}

/// The paints that together lie between two. `areas` are the shape's box before, after and now.
fn inks(from: Option<&Ink>, to: Option<&Ink>, areas: [Rect; 3], share: f64) -> Vec<Ink> {
    if let (Some(Ink::Solid(from)), Some(Ink::Solid(to))) = (from, to) {
        return vec![Ink::Solid(Lerp::lerp(*from, *to, share))];
    }
    let frame = |area: Rect| Affine::new([area.width().max(1e-3), 0.0, 0.0, area.height().max(1e-3), area.x0, area.y0]);
    let [before, after, now] = areas.map(frame);
    let is_covered = to.is_some_and(Ink::is_opaque);
    let old = from.map(|ink| fainter(&moved(ink, now * before.inverse()), if is_covered { 1.0 } else { 1.0 - share }));
    let new = to.map(|ink| fainter(&moved(ink, now * after.inverse()), share));
    old.into_iter().chain(new).collect()
}

fn draw(from: &Painted, to: &Painted, share: f64, opacity: f64, art: &mut ArtBuilder) {
    let path = outline::between(&from.path, &to.path, share);
    let areas = [&from.path, &to.path, &path].map(Shape::bounding_box);
    let [old, new] = [from, to].map(|shape| shape.fill.as_ref());
    let nearer = if share < 0.5 { old.or(new) } else { new.or(old) };
    for ink in inks(old.map(|(_, ink)| ink), new.map(|(_, ink)| ink), areas, share) {
        let rule = nearer.map_or(Fill::NonZero, |(rule, _)| *rule);
        art.op(Affine::IDENTITY, Op::Fill(path.clone(), rule, fainter(&ink, opacity)));
    }
    let [old, new] = [from, to].map(|shape| shape.stroke.as_ref());
    let Some((first, _)) = old.or(new) else { return };
    let last = new.map_or(first, |(stroke, _)| stroke);
    let stroke =
        Stroke { width: first.width.lerp(last.width, share), ..if share < 0.5 { first } else { last }.clone() };
    for ink in inks(old.map(|(_, ink)| ink), new.map(|(_, ink)| ink), areas, share) {
        art.op(Affine::IDENTITY, Op::Stroke(path.clone(), stroke.clone(), fainter(&ink, opacity)));
    }
}

/// Each drawing comes with its transform. `None` where they are too unlike to flow.
pub fn between(from: (&Art, Affine), to: (&Art, Affine), share: f64) -> Option<Art> {
    let old = shapes(from.0, from.1)?;
    let new = shapes(to.0, to.1)?;
    let count = old.len().max(new.len());
    if old.len() != new.len() && count > MOST_UNLIKE {
        return None;
    }
    let mut art = ArtBuilder::default();
    for index in 0..count {
        // A shape with no counterpart grows out of the last one, or sinks into it.
        let opacity = f64::from(index < old.len()).lerp(f64::from(index < new.len()), share);
        draw(&old[index.min(old.len() - 1)], &new[index.min(new.len() - 1)], share, opacity, &mut art);
    }
    Some(art.finish())
}
