//! The lines in a drawing.

use kurbo::{BezPath, Cap, Join, ParamCurve, ParamCurveArclen, PathSeg, Shape, Stroke};
use twe_display::{Node, Op};

use super::{fainter, rewritten};

/// How far along a line its dashes run in a second, in widths of the line.
const FLOW_SPEED: f64 = 9.0;
/// A line shorter than this many widths is a detail, such as an arrow's head, and stays solid.
const LEAST_FLOWING: f64 = 10.0;

/// The first `share` of a path, by length.
pub fn drawn(path: &BezPath, share: f64) -> BezPath {
    if share >= 1.0 {
        return path.clone();
    }
    let mut left = path.perimeter(0.1) * share;
    let partial = |segment: PathSeg| {
        let (length, wanted) = (segment.arclen(0.1), left);
        left -= length;
        (wanted > 0.0)
            .then(|| if wanted >= length { segment } else { segment.subsegment(0.0..segment.inv_arclen(wanted, 0.1)) })
    };
    BezPath::from_path_segments(path.segments().map_while(partial))
}

fn ops(node: &Node) -> impl Iterator<Item = &Op> {
    node.leaves().into_iter().flat_map(|leaf| leaf.art.ops()).map(|(_, op)| op)
}

/// Whether it has shapes to trace, as text and emoji have not.
pub fn has_lines(node: &Node) -> bool {
    let shapes = node.leaves().into_iter().filter(|leaf| leaf.art.lettering.is_none());
    shapes.flat_map(|leaf| leaf.art.ops()).any(|(_, op)| matches!(op, Op::Fill(..) | Op::Stroke(..)))
}

/// Whether it is lines and nothing else, apart from small fills such as arrows' heads.
pub fn is_only_lines(node: &Node) -> bool {
    let mut longest_line = 0.0_f64;
    let mut largest_fill = 0.0_f64;
    for leaf in node.leaves() {
        for (transform, op) in leaf.art.ops() {
            let side = |area| (leaf.transform * *transform).transform_rect_bbox(area).size().max_side();
            match op {
                Op::Stroke(path, ..) => longest_line = longest_line.max(side(path.bounding_box())),
                Op::Fill(path, ..) if path.area() != 0.0 => largest_fill = largest_fill.max(side(path.bounding_box())),
                Op::Glyphs(run, ..) => largest_fill = largest_fill.max(side(run.bounds)),
                _ => {}
            }
        }
    }
    longest_line > 3.0 * largest_fill
}

/// The longest stroke, or else the longest edge of a fill.
pub fn longest_line(node: &Node) -> Option<BezPath> {
    let has_strokes = ops(node).any(|op| matches!(op, Op::Stroke(..)));
    let lines = node.leaves().into_iter().flat_map(|leaf| {
        leaf.art.ops().iter().filter_map(move |(transform, op)| match op {
            Op::Stroke(path, ..) => Some(leaf.transform * *transform * path),
            Op::Fill(path, ..) if !has_strokes => Some(leaf.transform * *transform * path),
            _ => None,
        })
    });
    lines.max_by(|a, b| a.perimeter(0.1).total_cmp(&b.perimeter(0.1)))
}

/// A node as far as it has drawn itself: lines grow, and fills come in as their outlines close.
pub fn traced(node: &Node, share: f64) -> Node {
    let filled = (share * 3.0 - 2.0).clamp(0.0, 1.0);
    node.redrawn(&mut |art| {
        if art.lettering.is_some() || !has_lines(&Node::Art(art.clone())) {
            return Node::Art(art.clone()).faded(filled);
        }
        let has_strokes = art.ops().iter().any(|(_, op)| matches!(op, Op::Stroke(..)));
        rewritten(art, |op| match op {
            Op::Stroke(path, stroke, ink) => vec![Op::Stroke(drawn(path, share), stroke.clone(), ink.clone())],
            Op::Fill(path, rule, ink) => {
                let width = path.bounding_box().size().max_side() / 90.0;
                let pencil = Stroke::new(width).with_caps(Cap::Round).with_join(Join::Round);
                let sketch = (!has_strokes).then(|| Op::Stroke(drawn(path, share), pencil, fainter(ink, 1.0 - filled)));
                sketch.into_iter().chain([Op::Fill(path.clone(), *rule, fainter(ink, filled))]).collect()
            }
            other => vec![other.clone()],
        })
    })
}

/// A node with dashes running along its lines, from their starts to their ends.
pub fn flowing(node: &Node, time: f64) -> Node {
    node.redrawn(&mut |art| {
        rewritten(art, |op| match op {
            Op::Stroke(path, stroke, ink) if path.perimeter(stroke.width) > stroke.width * LEAST_FLOWING => {
                let mut stroke = stroke.clone();
                if stroke.dash_pattern.is_empty() {
                    stroke.dash_pattern.extend([3.5 * stroke.width, 3.0 * stroke.width]);
                }
                let period: f64 = stroke.dash_pattern.iter().sum();
                stroke.dash_offset = (-time * FLOW_SPEED * stroke.width).rem_euclid(period);
                vec![Op::Stroke(path.clone(), stroke, ink.clone())]
            }
            other => vec![other.clone()],
        })
    })
}
