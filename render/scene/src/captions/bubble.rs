//! A page of captions as a speech bubble, which keeps above its speaker as they and the camera move.

use kurbo::{Affine, BezPath, Join, Point, Rect, Shape, Size, Stroke, Vec2};
use peniko::Color;
use twe_display::{ArtBuilder, Node};
use twe_motion::progress;
use twe_script::{CaptionStyle, Easing};
use twe_stage::about;

use super::Page;
use crate::skit::Anchor;

/// In ems: the least length of the tail.
pub const TAIL: f64 = 0.85;

/// Where a page is at one moment.
#[derive(Default)]
pub struct Placing {
    pub shift: Vec2,
    /// Where its tail ends, after the shift.
    tip: Option<Point>,
}

impl Page {
    /// `None` for a bubble that would linger after the camera has left its speaker.
    pub fn placing(&self, anchor: Option<Anchor>, time: f64, canvas: Size) -> Option<Placing> {
        let Some(Anchor { crown, skyline }) = anchor.filter(|_| self.style == CaptionStyle::Bubble) else {
            return Some(Placing::default());
        };
        let (body, em) = (self.area(), self.block.font_size);
        if !(0.0..canvas.width).contains(&crown.x) && self.words.last().is_some_and(|(_, said)| time > said.end) {
            return None;
        }
        let free = ((canvas.width - body.width()) / 2.0 - em * 0.6).max(0.0);
        let down = (skyline - (TAIL + 0.3) * em - body.y1).max(0.0);
        let shift = Vec2::new((crown.x - body.center().x).clamp(-free, free), down).round();
        let body = body + shift;
        let length = ((crown.y - body.y1) * 0.6).clamp(TAIL * em, 2.6 * em);
        let tip = Point::new(crown.x.max(body.x0).min(body.x1), body.y1 + length).round();
        Some(Placing { shift, tip: (crown.y > body.y1).then_some(tip) })
    }

    /// Puts `words`, which are where the page was set, in their bubble.
    pub(super) fn in_bubble(&self, words: Node, placing: &Placing, time: f64) -> Node {
        let (body, em) = ((self.area() + placing.shift).round(), self.block.font_size);
        let mut outline = body.to_rounded_rect(em * 0.75).to_path(0.05);
        outline.extend(placing.tip.iter().flat_map(|tip| tail(body, *tip, em)));
        let mut art = ArtBuilder::default();
        art.fill(&(Affine::translate((0.0, em * 0.16)) * &outline), Color::from_rgba8(20, 14, 40, 50));
        art.stroke(&outline, Stroke::new(em * 0.18).with_join(Join::Round), self.highlight);
        art.fill(&outline, self.panel.unwrap_or(Color::WHITE));
        let scale = 0.8 + 0.2 * Easing::SPRING.at(progress(time, self.time.start, 0.35));
        let root = placing.tip.unwrap_or(body.center());
        Node::from(vec![art.finish().into(), words.moved(placing.shift)]).transformed(about(root, Affine::scale(scale)))
    }
}

/// It runs the same way round as the body, so that the two fill as one.
fn tail(body: Rect, tip: Point, em: f64) -> BezPath {
    let free = (body.width() / 2.0 - em * 1.2).max(0.0);
    let root = body.center().x + (tip.x - body.center().x - em * 0.35).clamp(-free, free);
    let (y, bend) = (body.y1 - 1.0, (body.y1 + tip.y) / 2.0);
    let mut path = BezPath::new();
    path.move_to((root + em * 0.42, y));
    path.quad_to((root + em * 0.25, bend), tip.into());
    path.quad_to((root - em * 0.3, bend + em * 0.1), (root - em * 0.42, y));
    path.close_path();
    path
}
