//! Going through the drawings in a node: to read them, or to draw them differently.

use std::sync::Arc;

use kurbo::{Affine, Rect, Shape};

use crate::{Art, Content, Group, Node, Op, Tag};

/// A drawing, where a node shows it.
pub struct Leaf<'a> {
    pub art: &'a Arc<Art>,
    pub transform: Affine,
    pub opacity: f32,
}

impl Node {
    /// Its drawings from back to front, without those that are only decoration.
    pub fn leaves(&self) -> Vec<Leaf<'_>> {
        let mut leaves = Vec::new();
        self.gather(Affine::IDENTITY, 1.0, &mut leaves);
        leaves
    }

    fn gather<'a>(&'a self, transform: Affine, opacity: f32, leaves: &mut Vec<Leaf<'a>>) {
        match self {
            Self::Art(art) => leaves.push(Leaf { art, transform, opacity }),
            Self::Group(group) if group.tag != Some(Tag::Decoration) => {
                for child in &group.children {
                    child.gather(transform * group.transform, opacity * group.opacity, leaves);
                }
            }
            _ => {}
        }
    }

    /// The same node with each drawing replaced by what `redraw` makes of it. Decoration stays as it is.
    pub fn redrawn(&self, redraw: &mut dyn FnMut(&Arc<Art>) -> Self) -> Self {
        match self {
            Self::Art(art) => redraw(art),
            Self::Group(group) if group.tag != Some(Tag::Decoration) => {
                group.with_children(|child| child.redrawn(redraw)).into()
            }
            _ => self.clone(),
        }
    }
}

impl Art {
    /// Around what its clips leave of it.
    pub fn visible_bounds(&self) -> Rect {
        if !self.ops().iter().any(|(_, op)| matches!(op, Op::PushLayer { .. })) {
            return self.bounds;
        }
        let mut clips = vec![self.bounds];
        let mut all: Option<Rect> = None;
        for (transform, op) in self.ops() {
            let cut = |area: Rect| transform.transform_rect_bbox(area).intersect(clips[clips.len() - 1]);
            let area = match op {
                Op::Fill(path, ..) => cut(path.bounding_box()),
                Op::Stroke(path, stroke, _) => cut(path.bounding_box().inset(stroke.width / 2.0)),
                Op::Glyphs(run, ..) => cut(run.bounds),
                Op::PushLayer { clip, .. } => {
                    clips.push(cut(clip.bounding_box()));
                    continue;
                }
                Op::PopLayer => {
                    clips.truncate((clips.len() - 1).max(1));
                    continue;
                }
            };
            all = Some(all.map_or(area, |all| all.union(area)));
        }
        all.unwrap_or(self.bounds)
    }

    /// Whether any of it can be seen.
    pub fn has_ink(&self) -> bool {
        let shows = |op: &Op| match op {
            Op::Fill(.., ink) | Op::Stroke(.., ink) | Op::Glyphs(.., ink) => {
                ink.colours().iter().any(|colour| colour.components[3] > 0.0)
            }
            Op::PushLayer { .. } | Op::PopLayer => false,
        };
        self.ops().iter().any(|(_, op)| shows(op)) || !matches!(self.content, Content::Ops(_))
    }
}

impl Group {
    /// The same group, with each child changed.
    pub fn with_children(&self, change: impl FnMut(&Node) -> Node) -> Self {
        Self { children: self.children.iter().map(change).collect(), ..self.clone() }
    }
}
