//! Layout. Flexbox and grid are taffy's; what is here chooses how large everything can be and still fit.

mod spec;
mod style;
mod tree;

use kurbo::{Point, Rect, Size};
pub use spec::{Flow, Spec, arrow_room};
use tree::Tree;

use crate::element::Element;

/// One way of sizing a layout.
#[derive(Debug, Clone, Copy)]
pub struct Fit {
    /// Multiplies the theme's sizes.
    pub zoom: f64,
    /// The height that pictures and charts ask for.
    pub media: f64,
    /// Rows are columns.
    pub stacked: bool,
    /// Set for text in a card that lies on its side.
    pub beside_icon: bool,
    /// The room for the whole layout.
    pub area: Size,
}

const MIN_ZOOM: f64 = 0.4;
const MAX_ZOOM: f64 = 1.5;
/// Content grows only while this share of the height stays enough for it.
const BREATHING: f64 = 0.94;

/// The largest value in `low..=high` at which `fits` holds, or `None`.
fn largest(low: f64, high: f64, mut fits: impl FnMut(f64) -> bool) -> Option<f64> {
    if fits(high) {
        return Some(high);
    }
    let (mut good, mut bad) = (fits(low).then_some(low)?, high);
    for _ in 0..6 {
        let middle = (good + bad) / 2.0;
        *if fits(middle) { &mut good } else { &mut bad } = middle;
    }
    Some(good)
}

/// The gap between layers that flow, in theme pixels.
pub const GAP: f64 = 48.0;
/// The most of the safe area's height that a heading takes.
const HEADING_ROOM: f64 = 0.3;

/// Lays out layers on the canvas. A heading that leads those that flow stands at the top of `safe`, the others that
/// flow in a centred column `gap` apart in the rest of it, and the placed ones where they say. Gives the heading's index.
/// `is_over_picture` where a heading leads even with nothing flowing under it.
pub fn lay_out(
    elements: &mut [Element],
    mut safe: Rect,
    gap: f64,
    is_over_picture: bool,
    canvas: Size,
) -> Option<usize> {
    let first = elements.iter().position(|element| element.spec.flows());
    let unit = canvas.min_side() / 1080.0;
    let mut flowing: Vec<_> = elements.iter_mut().filter(|element| element.spec.flows()).collect();
    let is_led = flowing.len() > usize::from(!is_over_picture) && flowing[0].content.leads();
    let (heading, rest) = flowing.split_at_mut(usize::from(is_led));
    if is_led {
        let whole = safe.size();
        let room = Size::new(safe.width(), safe.height() * HEADING_ROOM);
        let mut tree = Tree::column(heading, 0.0, room);
        let fit = best_fit(&mut tree, whole, 1.0);
        tree.settle(&fit, |_| safe.origin(), canvas, Point::ZERO, canvas);
        safe.y0 = (heading[0].frame.rect.y1 + GAP * unit / 2.0).round();
    }
    if !rest.is_empty() {
        let mut tree = Tree::column(rest, gap * unit, safe.size());
        let fit = best_fit(&mut tree, safe.size(), MAX_ZOOM);
        tree.settle(&fit, |size| safe.center() - size.to_vec2() / 2.0, canvas, Point::ZERO, canvas);
    }
    place_children(elements, canvas, Point::ZERO, canvas);
    first.filter(|_| is_led)
}

/// Lays out the placed ones among `children` in a parent of this size, and so on downwards.
fn place_children(children: &mut [Element], parent: Size, corner: Point, canvas: Size) {
    for child in children {
        if !child.spec.flows() {
            let (room, spec) = (child.spec.room(parent), child.spec.clone());
            let own = child.content.own_frame(parent);
            let mut only = [&mut *child];
            let mut tree = Tree::single(&mut only, parent, own.map(|frame| frame.size()), room);
            let fit = best_fit(&mut tree, room, 1.0);
            tree.settle(&fit, |size| spec.corner(size, parent, own), parent, corner, canvas);
        }
        let frame = child.frame;
        place_children(&mut child.children, frame.rect.size(), frame.on_canvas().origin(), canvas);
    }
}

fn best_fit(tree: &mut Tree<'_, '_>, area: Size, max_zoom: f64) -> Fit {
    let least_media = |zoom: f64| (area.height * 0.5).min(area.width * 0.6) * zoom.min(1.0);
    let has_media = tree.has_media();
    let mut search = |stacked: bool| {
        let fit = |zoom: f64| Fit { zoom, media: least_media(zoom), stacked, beside_icon: false, area };
        // Where there is a picture or a chart, the spare room goes to that rather than to the type.
        let most = if has_media { 1.0 } else { max_zoom };
        let zoom = largest(MIN_ZOOM, most, |zoom| tree.fits(&fit(zoom), if zoom > 1.0 { BREATHING } else { 1.0 }));
        // What is too wide at any zoom is no reason for the rest to shrink.
        let at_least = || largest(MIN_ZOOM, 1.0, |zoom| tree.is_low_enough(&fit(zoom))).unwrap_or(MIN_ZOOM);
        (zoom.is_some(), fit(zoom.unwrap_or_else(at_least)))
    };
    let (side_by_side_fits, mut fit) = search(false);
    let is_tall = area.height > area.width * 1.1;
    if fit.zoom < 0.95 || !side_by_side_fits || is_tall {
        let (stacked_fits, stacked) = search(true);
        let margin = if is_tall { 0.8 } else { 1.1 };
        if stacked_fits && (!side_by_side_fits || stacked.zoom > fit.zoom * margin) {
            fit = stacked;
        }
    }
    if has_media {
        fit.media = largest(fit.media, area.height, |media| tree.fits(&Fit { media, ..fit }, 1.0)).unwrap_or(fit.media);
    }
    fit
}
