//! Divides usvg's tree into parts. What lies between the parts is merged into as few drawings as can be.

use kurbo::{Affine, BezPath};
use resvg::usvg;
use twe_display::{Art, ArtBuilder, Content, Lettering, Node, scale_of};
use twe_store::Digest;

use crate::{
    Effects, Part,
    plain::{affine, draw_group, draw_plain, ink, is_plain, outline, rect},
    prepare::{PART, Prepared},
    symbols::EMOJI,
};

pub struct Divider<'a> {
    pub prepared: &'a Prepared,
    /// Names all that the pixels of what resvg draws depend on.
    pub digest: Digest,
    /// How many elements are left to resvg.
    pub left_to_resvg: usize,
    /// The indices of the parts within those, and whether emoji are within them.
    pub fused: Vec<usize>,
    pub has_lost_emoji: bool,
}

fn part_index(node: &usvg::Node) -> Option<usize> {
    node.id().strip_prefix(PART)?.parse().ok()
}

fn emoji_index(node: &usvg::Node) -> Option<usize> {
    let usvg::Node::Path(path) = node else { return None };
    let usvg::Paint::LinearGradient(paint) = path.fill()?.paint() else { return None };
    paint.id().strip_prefix(EMOJI)?.parse().ok()
}

/// Whether `wanted` holds for a node or any below it.
fn any(node: &usvg::Node, wanted: &mut dyn FnMut(&usvg::Node) -> bool) -> bool {
    wanted(node) || matches!(node, usvg::Node::Group(group) if group.children().iter().any(|child| any(child, wanted)))
}

fn only_outline(group: &usvg::Group) -> Option<BezPath> {
    let inner = match group.children() {
        [only @ usvg::Node::Path(path)] if emoji_index(only).is_none() => outline(path.data()),
        [usvg::Node::Group(only)] => only_outline(only)?,
        _ => return None,
    };
    Some(affine(group.transform()) * inner)
}

impl Divider<'_> {
    /// The parts of a group's children. `transform` includes the group's own.
    pub fn children(&mut self, group: &usvg::Group, transform: Affine) -> Vec<Part> {
        let mut parts = Vec::new();
        let mut run = ArtBuilder::default();
        let end_run = |run: &mut ArtBuilder, parts: &mut Vec<Part>| {
            if !run.is_empty() {
                parts.push(Part::of(std::mem::take(run).finish().into()));
            }
        };
        for child in group.children() {
            if is_plain(child) && !any(child, &mut |node| part_index(node).or(emoji_index(node)).is_some()) {
                draw_plain(child, transform, &mut run);
            } else {
                end_run(&mut run, &mut parts);
                parts.push(self.part(child, transform));
            }
        }
        end_run(&mut run, &mut parts);
        parts
    }

    fn part(&mut self, node: &usvg::Node, outer: Affine) -> Part {
        if let Some(emoji) = emoji_index(node).and_then(|index| self.prepared.emoji.get(index)) {
            return Part::of(emoji.clone().transformed(outer));
        }
        match node {
            usvg::Node::Group(wrapper) if let Some(index) = part_index(node) => {
                let mut part = match wrapper.children() {
                    // The element's own opacity and transform become the part's, which verbs can change.
                    [only @ usvg::Node::Group(_)] => self.part(only, outer),
                    _ => Part { frame: outer, ..Part::holding(self.children(wrapper, outer)) },
                };
                part.outline = only_outline(wrapper).map(|outline| outer * outline);
                part.element = self.prepared.elements.get(index).cloned();
                part
            }
            usvg::Node::Group(group) => {
                let frame = outer * affine(group.transform());
                let Some(effects) = Effects::of(group, frame) else { return self.by_resvg(node, outer) };
                let part = Part::holding(self.children(group, frame));
                Part { opacity: group.opacity().get().into(), frame, effects, ..part }
            }
            usvg::Node::Text(text) if text.flattened().children().iter().all(is_plain) => {
                let mut art = ArtBuilder::default();
                draw_group(text.flattened(), Affine::IDENTITY, &mut art);
                let mut art = art.finish();
                art.lettering = lettering(text, &art);
                Part::of(Node::from(art).transformed(outer))
            }
            _ => self.by_resvg(node, outer),
        }
    }

    fn by_resvg(&mut self, node: &usvg::Node, outer: Affine) -> Part {
        any(node, &mut |inner| {
            self.fused.extend(part_index(inner));
            self.has_lost_emoji |= emoji_index(inner).is_some();
            false
        });
        let bounds = match node {
            usvg::Node::Group(group) => group
                .layer_bounding_box()
                .map(|area| affine(group.transform()).transform_rect_bbox(rect(area.to_rect()))),
            _ => node.stroke_bounding_box().map(rect),
        };
        self.left_to_resvg += 1;
        let art = Art {
            content: Content::SvgElement(node.clone()),
            bounds: bounds.unwrap_or_default(),
            digest: Digest::of((self.digest, self.left_to_resvg)),
            solid: None,
            lettering: None,
            washes: 0,
        };
        Part::of(Node::from(art).transformed(outer))
    }
}

/// What checks need to know of a text. `None` where it has no letters, as a lone emoji has not.
fn lettering(text: &usvg::Text, art: &Art) -> Option<Lettering> {
    let words: Vec<_> = text.chunks().iter().map(usvg::TextChunk::text).collect();
    let words = Some(words.join(" "))
        .filter(|words| words.contains(|next: char| next.is_alphanumeric() || next.is_ascii_graphic()))?;
    let spans = || text.chunks().iter().flat_map(usvg::TextChunk::spans);
    let fills = spans().filter_map(|span| ink(span.fill()?.paint(), span.fill()?.opacity().get()));
    let outline = spans().find_map(|span| ink(span.stroke()?.paint(), span.stroke()?.opacity().get()));
    let size = spans().map(|span| f64::from(span.font_size().get())).fold(0.0, f64::max);
    Some(Lettering {
        text: words.into(),
        lines: vec![art.bounds],
        font_size: size * scale_of(affine(text.flattened().transform())),
        colours: fills.flat_map(|ink| ink.colours()).collect(),
        outline: outline.and_then(|ink| ink.colours().first().copied()),
    })
}
