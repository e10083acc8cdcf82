//! Solves a layout at one [`Fit`], to judge it or to give the elements their frames.

use kurbo::{Point, Rect, Size};
use taffy::prelude::{AlignItems, AvailableSpace, FlexDirection, NodeId, Style, TaffyTree, auto, length};
use twe_script::Length;

use super::{
    Fit,
    style::{Leaf, add, has_media},
};
use crate::{element::Element, layers::Offer};

/// Some elements to be laid out together.
pub struct Tree<'a, 'b> {
    roots: &'a mut [&'b mut Element],
    /// The gap, where the roots are the canvas's column.
    column: Option<f64>,
    /// For a placed layer: its parent's size, and its content's own.
    parent: Size,
    own: Option<Size>,
    room: Size,
}

struct Solved {
    taffy: TaffyTree<Leaf>,
    top: NodeId,
    roots: Vec<NodeId>,
}

impl<'a, 'b> Tree<'a, 'b> {
    pub fn column(roots: &'a mut [&'b mut Element], gap: f64, room: Size) -> Self {
        Self { roots, column: Some(gap), parent: room, own: None, room }
    }

    pub fn single(roots: &'a mut [&'b mut Element], parent: Size, own: Option<Size>, room: Size) -> Self {
        Self { roots, column: None, parent, own, room }
    }

    pub fn has_media(&self) -> bool {
        self.column.is_some() && self.roots.iter().any(|root| has_media(root))
    }

    /// Whether nothing is cramped or spills, within `share` of the room's height.
    pub fn fits(&mut self, fit: &Fit, share: f64) -> bool {
        let Some(Solved { taffy, top, roots }) = self.solve(fit) else { return false };
        let size = rect(&taffy, top).size();
        size.height <= self.room.height * share + 1.0
            && size.width <= self.room.width + 1.0
            && self.roots.iter_mut().zip(roots).all(|(root, node)| {
                holds(root, &taffy, node, fit) && rect(&taffy, node).width() <= self.room.width + 1.0
            })
    }

    /// Whether the column is no higher than its room, however wide it is.
    pub fn is_low_enough(&mut self, fit: &Fit) -> bool {
        let solved = self.solve(fit).filter(|_| self.column.is_some());
        solved.is_some_and(|solved| rect(&solved.taffy, solved.top).height() <= self.room.height + 1.0)
    }

    /// Gives every element its frame. `corner` places the whole from its size; `origin` is the parent's corner on the canvas.
    pub fn settle(&mut self, fit: &Fit, corner: impl Fn(Size) -> Point, parent: Size, origin: Point, canvas: Size) {
        let Some(Solved { taffy, top, roots }) = self.solve(fit) else { return };
        let corner = corner(rect(&taffy, top).size());
        let corner = if self.column.is_some() { corner.round() } else { corner };
        for (root, node) in self.roots.iter_mut().zip(roots) {
            let at = rect(&taffy, node);
            let at = if self.column.is_some() { at.round() } else { at };
            settle(root, &taffy, node, at + corner.to_vec2(), &Surroundings { fit, parent, origin, canvas });
        }
    }

    fn solve(&mut self, fit: &Fit) -> Option<Solved> {
        let mut taffy = TaffyTree::new();
        taffy.disable_rounding();
        let nodes =
            self.roots.iter().enumerate().map(|(index, root)| add(&mut taffy, root, vec![index], fit, false, &|_| {}));
        let roots: Vec<_> = nodes.collect::<Option<_>>()?;
        let mut style =
            Style { flex_direction: FlexDirection::Column, align_items: AlignItems::CENTER, ..Style::default() };
        let top = if let Some(gap) = self.column {
            style.size.width = length(self.room.width as f32);
            style.gap.height = length((gap * fit.zoom.min(1.1)) as f32);
            // Shares of the height are shares of the room, which the column itself may not fill.
            for (root, node) in self.roots.iter().zip(&roots) {
                let mut style = taffy.style(*node).ok()?.clone();
                root.spec.size[1].inspect(|height| style.size.height = length(height.of(self.room.height) as f32));
                taffy.set_style(*node, style).ok()?;
            }
            if self.roots.iter().any(|root| root.spec.grow.is_some()) {
                style.min_size.height = length(self.room.height as f32 * 0.9);
            }
            taffy.new_with_children(style, &roots).ok()?
        } else {
            let mut style = taffy.style(roots[0]).ok()?.clone();
            let side = |given: Option<Length>, whole: f64, own: Option<f64>| {
                given.map(|it| it.of(whole).max(0.0)).or(own).map(|it| length(it as f32))
            };
            let [width, height] = self.roots[0].spec.size;
            let unsized_ = self.own.filter(|_| width.is_none() && height.is_none());
            style.size.width =
                side(width, self.parent.width, unsized_.map(|own| own.width)).unwrap_or(style.size.width);
            style.size.height = side(height, self.parent.height, unsized_.map(|own| own.height)).unwrap_or(auto());
            style.max_size.width =
                if width.is_some() || self.own.is_some() { auto() } else { length(self.room.width as f32) };
            taffy.set_style(roots[0], style).ok()?;
            roots[0]
        };
        let room =
            taffy::Size { width: AvailableSpace::Definite(self.room.width as f32), height: AvailableSpace::MaxContent };
        let elements = &mut *self.roots;
        let measure = |inputs: taffy::LayoutInput, _, leaf: Option<&mut Leaf>, style: &Style| {
            taffy::compute_leaf_layout(
                inputs,
                style,
                |_, _| 0.0,
                |known, available| {
                    let Some((path, beside_icon)) = leaf else { return taffy::Size::ZERO };
                    let element =
                        path[1..].iter().fold(&mut *elements[path[0]], |element, index| &mut element.children[*index]);
                    let width = match available.width {
                        AvailableSpace::Definite(width) => f64::from(width).max(0.0),
                        AvailableSpace::MinContent => 0.0,
                        AvailableSpace::MaxContent => fit.area.width,
                    };
                    let is_set = known.width.is_some() || !style.size.width.is_auto();
                    let height = available.height.into_option().filter(|_| !style.size.height.is_auto()).map(f64::from);
                    let offer = Offer { width, is_set, height };
                    let size = element.content.measure(offer, &Fit { beside_icon: *beside_icon, ..*fit });
                    taffy::Size { width: size.width as f32, height: size.height as f32 }
                },
            )
        };
        taffy.compute_layout_with_measure(top, room, measure).ok()?;
        Some(Solved { taffy, top, roots })
    }
}

fn rect(taffy: &TaffyTree<Leaf>, node: NodeId) -> Rect {
    let Ok(layout) = taffy.layout(node) else { return Rect::ZERO };
    Rect::from_origin_size(
        (f64::from(layout.location.x), f64::from(layout.location.y)),
        (f64::from(layout.size.width), f64::from(layout.size.height)),
    )
}

/// The fit as one node sees it, and its padding.
fn inside(taffy: &TaffyTree<Leaf>, node: NodeId, fit: &Fit) -> (Fit, kurbo::Insets) {
    let padding = taffy
        .layout(node)
        .map_or([0.0; 4], |it| [it.padding.left, it.padding.top, it.padding.right, it.padding.bottom].map(f64::from));
    let beside_icon = taffy.get_node_context(node).is_some_and(|leaf| leaf.1);
    (Fit { beside_icon, ..*fit }, kurbo::Insets::new(padding[0], padding[1], padding[2], padding[3]))
}

fn holds(element: &mut Element, taffy: &TaffyTree<Leaf>, node: NodeId, fit: &Fit) -> bool {
    let (own, padding) = inside(taffy, node, fit);
    let inner = rect(taffy, node).size().to_rect() - padding;
    let children = element.children.iter_mut().filter(|child| child.spec.flows());
    let mut children = children.zip(taffy.children(node).unwrap_or_default());
    element.content.is_comfortable(inner.size(), &own)
        && children
            .all(|(child, node)| inner.inset(1.0).contains_rect(rect(taffy, node)) && holds(child, taffy, node, fit))
}

struct Surroundings<'a> {
    fit: &'a Fit,
    parent: Size,
    origin: Point,
    canvas: Size,
}

fn settle(element: &mut Element, taffy: &TaffyTree<Leaf>, node: NodeId, mut at: Rect, around: &Surroundings<'_>) {
    let (fit, padding) = inside(taffy, node, around.fit);
    let inner = at - padding;
    // A picture's box hugs it, so that its corners and shadow are the picture's.
    if let Some(hugged) = element.content.hug(inner.size()) {
        at = Rect::from_center_size(inner.center(), hugged).round() + padding;
    }
    element.frame.padding = padding;
    element.place(at, around.parent, around.origin, around.canvas);
    element.content.arrange((at - padding).size(), &fit);
    let within = Surroundings { parent: at.size(), origin: element.frame.on_canvas().origin(), ..*around };
    let children = element.children.iter_mut().filter(|child| child.spec.flows());
    for (child, node) in children.zip(taffy.children(node).unwrap_or_default()) {
        settle(child, taffy, node, rect(taffy, node).round(), &within);
    }
}
