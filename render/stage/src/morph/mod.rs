//! One picture on its way to being another. This one morph serves `become`, `set` and the transition between scenes.
//!
//! Each side is taken apart into pieces: named things and words. Pieces with the same key glide from one place, size
//! and turn to the other, and their shapes flow into each other. The rest leave and arrive.

mod outline;
mod pieces;
mod shapes;

use kurbo::{Affine, Point, Rect};
use pieces::{Leaf, Piece};
use similar::{Algorithm, DiffOp, capture_diff_slices};
use twe_display::Node;
use twe_motion::{Lerp, smooth};

use crate::geometry::{along_arc, turn_between, union};

/// What has no counterpart is gone by this share of the time, or starts to come this long before the end.
const FADE: f64 = 0.45;

pub fn leaving(share: f64) -> f64 {
    1.0 - smooth(share / FADE)
}

pub fn arriving(share: f64) -> f64 {
    leaving(1.0 - share)
}

pub struct Morphed {
    pub node: Node,
    /// Where it has got to.
    pub bounds: Rect,
}

/// Takes what lies in `own` towards `other`, as a whole and without stretching it.
fn towards(own: Rect, other: Rect, centre: Point, share: f64) -> Affine {
    let side = |area: Rect| area.size().to_vec2().length().max(1e-6);
    let scale = 1.0.lerp(side(other) / side(own), share);
    Affine::translate(-own.center().to_vec2()).then_scale(scale).then_translate(centre.to_vec2())
}

/// For each new piece, the old one that becomes it: in order where they keep their order, as a diff finds them.
fn counterparts(old: &[Piece], new: &[Piece]) -> Vec<Option<usize>> {
    let [old_keys, new_keys] = [old, new].map(|pieces| pieces.iter().map(|piece| piece.key).collect::<Vec<_>>());
    let mut found = vec![None; new.len()];
    let mut is_taken = vec![false; old.len()];
    for change in capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys) {
        if let DiffOp::Equal { old_index, new_index, len } = change {
            for step in 0..len {
                found[new_index + step] = Some(old_index + step);
                is_taken[old_index + step] = true;
            }
        }
    }
    for (key, slot) in new_keys.iter().zip(&mut found).filter(|(_, slot)| slot.is_none()) {
        *slot = (0..old.len()).find(|index| !is_taken[*index] && old_keys[*index] == *key);
        slot.iter().for_each(|index| is_taken[*index] = true);
    }
    found
}

/// Both pictures are in the same coordinates. The whole travels on an arc that bows by `bow`.
pub fn morph(from: &Node, to: &Node, share: f64, bow: f64) -> Morphed {
    let [old, new] = [from, to].map(pieces::of);
    let [before, after] = [&old, &new].map(|pieces| union(pieces.iter().map(Piece::bounds)));
    let start = before.or(after).unwrap_or_default();
    let end = after.unwrap_or(start);
    let straight = start.center().lerp(end.center(), share);
    let lift = along_arc(start.center(), end.center(), bow, share) - straight;

    let counterparts = counterparts(&old, &new);
    let mut nodes = Vec::new();
    for (_, piece) in old.iter().enumerate().filter(|(index, _)| !counterparts.contains(&Some(*index))) {
        nodes.push(piece.node().transformed(towards(start, end, straight, share)).faded(leaving(share)));
    }
    for (piece, counterpart) in new.iter().zip(&counterparts) {
        nodes.push(match counterpart {
            Some(index) => glide(&old[*index], piece, share),
            None => piece.node().transformed(towards(end, start, straight, 1.0 - share)).faded(arriving(share)),
        });
    }
    let size = start.size().to_vec2().lerp(end.size().to_vec2(), share).to_size();
    Morphed { node: Node::from(nodes).moved(lift), bounds: Rect::from_center_size(straight + lift, size) }
}

/// A piece between its two states.
fn glide(from: &Piece, to: &Piece, share: f64) -> Node {
    let mut nodes = Vec::new();
    if from.leaves.len() == to.leaves.len() {
        nodes.extend(from.leaves.iter().zip(&to.leaves).map(|(old, new)| between(old, new, to.is_word, share)));
    } else {
        let whole = |piece: &Piece| Leaf { node: piece.content(), transform: Affine::IDENTITY, opacity: 1.0 };
        nodes.push(between(&whole(from), &whole(to), to.is_word, share));
    }
    let angle = from.angle + turn_between(from.angle, to.angle) * share;
    Node::from(nodes).transformed(Affine::rotate(angle).then_translate(from.centre.lerp(to.centre, share).to_vec2()))
}

fn between(from: &Leaf, to: &Leaf, is_same_word: bool, share: f64) -> Node {
    let opacity = from.opacity.lerp(to.opacity, share);
    if let (Node::Art(old), Node::Art(new)) = (&from.node, &to.node) {
        if old.digest == new.digest {
            let transform = Affine::new(from.transform.as_coeffs().lerp(to.transform.as_coeffs(), share));
            return to.node.clone().transformed(transform).faded(opacity);
        }
        if let Some(art) = shapes::between((old, from.transform), (new, to.transform), share) {
            return Node::from(art).faded(opacity);
        }
    }
    let [start, end] = [from, to].map(Leaf::bounds);
    let centre = start.center().lerp(end.center(), share);
    // Two different texts must never be read on top of each other. Anything else overlaps, so as never to look thin.
    let are_texts = !is_same_word && from.letters().zip(to.letters()).is_some_and(|(old, new)| old != new);
    let [out, in_] =
        if are_texts { [leaving(share), arriving(share)] } else { [smooth((1.0 - share) / 0.5), smooth(share / 0.5)] };
    vec![
        from.placed().transformed(towards(start, end, centre, share)).faded(out),
        to.placed().transformed(towards(end, start, centre, 1.0 - share)).faded(in_),
    ]
    .into()
}
