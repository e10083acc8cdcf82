//! The parts of the canvas that layers, faces and labels keep to.

use kurbo::{Insets, Rect, Size};
use twe_script::LayerType;

use crate::{element::Element, load::builder::Builder};

/// Where flowing layers go. A tall canvas leaves room for the apps' bars at the top and the bottom.
pub fn safe_area(canvas: Size, captions: Option<Rect>) -> Rect {
    let (top, bottom) = if canvas.height > canvas.width * 1.5 { (0.11, 0.19) } else { (0.07, 0.08) };
    let safe = canvas.to_rect()
        - Insets::new(canvas.width * 0.07, canvas.height * top, canvas.width * 0.07, canvas.height * bottom);
    captions.map_or(safe, |area| beside(safe, area.inset(canvas.min_side() * 0.06), canvas.height * 0.15)).round()
}

/// Where a drawing and its heading go. A picture needs less margin than type, except where the apps have their bars.
pub fn picture_area(canvas: Size, captions: Option<Rect>) -> Rect {
    let (top, bottom) = if canvas.height > canvas.width * 1.5 { (0.11, 0.19) } else { (0.04, 0.04) };
    let side = canvas.width * 0.03;
    let room = canvas.to_rect() - Insets::new(side, canvas.height * top, side, canvas.height * bottom);
    captions.map_or(room, |area| beside(room, area.inset(canvas.min_side() * 0.02), canvas.height * 0.15)).round()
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
    let clear = captions.map_or(whole, |area| beside(whole, area.inset(margin), canvas.height * 0.15));
    let titles = layers.iter().filter(|it| !it.spec.flows() && builder.layers[it.index].kind == LayerType::Text);
    titles.fold(clear, |clear, it| beside(clear, it.frame.rect.inset(margin), canvas.height * 0.45))
}

/// Where labels go, and where the camera puts what it is on: clear of the captions, and under the heading.
pub fn clear_area(canvas: Size, captions: Option<Rect>, heading: Option<Rect>) -> Rect {
    let margin = canvas.min_side() * 0.025;
    let whole = canvas.to_rect().inset(-margin);
    let clear = captions.map_or(whole, |area| beside(whole, area.inset(margin), canvas.height * 0.15));
    Rect { y0: heading.map_or(clear.y0, |heading| clear.y0.max(heading.y1).min(clear.center().y)), ..clear }
}
