//! Takes a picture apart at its `Tag::Piece`s.

use kurbo::{Affine, Point, Rect};
use twe_display::{Blend, Node, Op, Tag};
use twe_store::Digest;

use crate::geometry::union;

/// Something that is not taken apart any further.
pub struct Leaf {
    pub node: Node,
    pub transform: Affine,
    pub opacity: f64,
}

impl Leaf {
    pub fn placed(&self) -> Node {
        self.node.clone().transformed(self.transform).faded(self.opacity)
    }

    pub fn bounds(&self) -> Rect {
        self.node.bounds(self.transform).unwrap_or_default()
    }

    /// What it says, if it is text: its glyphs, or the characters of an SVG's text.
    pub fn letters(&self) -> Option<Digest> {
        let Node::Art(art) = &self.node else { return None };
        let runs = art.ops().iter().filter_map(|(_, op)| if let Op::Glyphs(run, ..) = op { Some(run) } else { None });
        let glyphs: Vec<_> = runs.flat_map(|run| &run.glyphs).map(|glyph| glyph.id).collect();
        let lettering = art.lettering.as_ref()?;
        Some(if glyphs.is_empty() { Digest::of(&lettering.text) } else { Digest::of(glyphs) })
    }
}

pub struct Piece {
    pub key: Digest,
    pub is_word: bool,
    /// Upright, and about the origin.
    pub leaves: Vec<Leaf>,
    pub centre: Point,
    pub angle: f64,
}

impl Piece {
    fn frame(&self) -> Affine {
        Affine::rotate(self.angle).then_translate(self.centre.to_vec2())
    }

    pub fn content(&self) -> Node {
        self.leaves.iter().map(Leaf::placed).collect::<Vec<_>>().into()
    }

    pub fn node(&self) -> Node {
        self.content().transformed(self.frame())
    }

    pub fn bounds(&self) -> Rect {
        union(self.leaves.iter().filter_map(|leaf| leaf.node.bounds(self.frame() * leaf.transform))).unwrap_or_default()
    }

    /// Moves its leaves from where they show to its own frame.
    fn centred(mut self) -> Self {
        let upright = Affine::rotate(-self.angle);
        let area = union(self.leaves.iter().filter_map(|leaf| leaf.node.bounds(upright * leaf.transform)));
        self.centre = Affine::rotate(self.angle) * area.unwrap_or_default().center();
        let back = self.frame().inverse();
        self.leaves.iter_mut().for_each(|leaf| leaf.transform = back * leaf.transform);
        self
    }
}

/// What is true of all inside a group.
#[derive(Clone, Copy)]
struct Within {
    transform: Affine,
    opacity: f64,
    key: Digest,
    is_word: bool,
    angle: f64,
}

/// From back to front. What lies on either side of an inner piece makes a piece each, so the order holds.
pub fn of(node: &Node) -> Vec<Piece> {
    let mut pieces = Vec::new();
    gather(
        node,
        Within { transform: Affine::IDENTITY, opacity: 1.0, key: Digest::default(), is_word: false, angle: 0.0 },
        &mut pieces,
        &mut true,
    );
    pieces.into_iter().map(Piece::centred).collect()
}

fn gather(node: &Node, mut within: Within, pieces: &mut Vec<Piece>, starts_piece: &mut bool) {
    match node {
        Node::Group(group) if group.clip.is_none() && group.filters.is_empty() && group.blend == Blend::Normal => {
            within.transform *= group.transform;
            within.opacity *= f64::from(group.opacity);
            let key = if let Some(Tag::Piece(key) | Tag::Word(key)) = group.tag { Some(key) } else { None };
            if let Some(key) = key {
                // By its y axis, which a thing that is mirrored to face the other way keeps.
                let [_, _, across, down, ..] = within.transform.as_coeffs();
                within.is_word = matches!(group.tag, Some(Tag::Word(_)));
                within.angle = (-across).atan2(down);
                within.key = if key == Digest::default() { within.key } else { key };
            }
            *starts_piece |= key.is_some();
            group.children.iter().for_each(|child| gather(child, within, pieces, starts_piece));
            *starts_piece |= key.is_some();
        }
        _ if node.bounds(within.transform).is_none() => {}
        _ => {
            if std::mem::take(starts_piece) {
                pieces.push(Piece {
                    key: within.key,
                    is_word: within.is_word,
                    leaves: Vec::new(),
                    centre: Point::ZERO,
                    angle: within.angle,
                });
            }
            if let Some(piece) = pieces.last_mut() {
                piece.leaves.push(Leaf { node: node.clone(), transform: within.transform, opacity: within.opacity });
            }
        }
    }
}
