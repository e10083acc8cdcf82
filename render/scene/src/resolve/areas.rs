//! The parts of the canvas that layers, faces and labels keep to.

use kurbo::{Insets, Rect, Size};
use twe_script::LayerType;

use crate::{element::Element, load::builder::Builder};

/// Shares of the canvas's width, of its height, and of its shorter side.
struct Margins {
    sides: f64,
    top: f64,
    bottom: f64,
    captions: f64,
}

/// Where flowing layers go.
pub fn safe_area(canvas: Size, captions: Option<Rect>) -> Rect {
    within(Margins { sides: 0.07, top: 0.07, bottom: 0.08, captions: 0.06 }, canvas, captions)
}

/// Where a drawing and its heading go. A picture needs less margin than type.
pub fn picture_area(canvas: Size, captions: Option<Rect>) -> Rect {
    within(Margins { sides: 0.03, top: 0.04, bottom: 0.04, captions: 0.02 }, canvas, captions)
}

/// A tall canvas leaves room for the apps' bars at the top and the bottom, whatever the margins.
fn within(margins: Margins, canvas: Size, captions: Option<Rect>) -> Rect {
    let is_tall = canvas.height > canvas.width * 1.5;
    let margins = if is_tall { Margins { top: 0.11, bottom: 0.19, ..margins } } else { margins };
    let side = canvas.width * margins.sides;
    let room = canvas.to_rect() - Insets::new(side, canvas.height * margins.top, side, canvas.height * margins.bottom);
    clear_of(captions, canvas.min_side() * margins.captions, room, canvas).round()
}

/// The part of `room` that keeps `margin` from any captions.
fn clear_of(captions: Option<Rect>, margin: f64, room: Rect, canvas: Size) -> Rect {
    captions.map_or(room, |area| beside(room, area.inset(margin), canvas.height * 0.15))
}

/// The larger part of `room` above or below `taken`, unless that is under `least` high.
fn beside(room: Rect, taken: Rect, least: f64) -> Rect {
    let (above, below) = (Rect { y1: room.y1.min(taken.y0), ..room }, Rect { y0: room.y0.max(taken.y1), ..room });
    Some(if above.height() >= below.height() { above } else { below })
        .filter(|rest| rest.height() > least)
        .unwrap_or(room)
}

/// Where faces go: clear of the captions, and of placed text where that leaves room enough.
pub fn face_area(canvas: Size, captions: Option<Rect>, layers: &[Element], builder: &Builder<'_>) -> Rect {
    let (whole, margin) = (canvas.to_rect(), canvas.min_side() * 0.012);
    let clear = clear_of(captions, margin, whole, canvas);
    let titles = layers.iter().filter(|it| !it.spec.flows() && builder.layers[it.index].kind == LayerType::Text);
    titles.fold(clear, |clear, it| beside(clear, it.frame.rect.inset(margin), canvas.height * 0.45))
}

/// Where labels go, and where the camera puts what it is on: clear of the captions, and under the heading.
pub fn clear_area(canvas: Size, captions: Option<Rect>, heading: Option<Rect>) -> Rect {
    let margin = canvas.min_side() * 0.025;
    let whole = canvas.to_rect().inset(-margin);
    let clear = clear_of(captions, margin, whole, canvas);
    Rect { y0: heading.map_or(clear.y0, |heading| clear.y0.max(heading.y1).min(clear.center().y)), ..clear }
}
