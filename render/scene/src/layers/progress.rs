//! A bar that fills.

use kurbo::{Rect, Size};
use peniko::Color;
use twe_display::{Art, Mask, Node};
use twe_motion::Curve;
use twe_script::{Easing, Length};

use super::{Content, Moment, Offer};
use crate::{element::Context, layout::Fit, look::ink::Fill};

pub struct Progress {
    value: Curve<f64>,
    fill: Fill,
    colour: Option<Curve<Color>>,
    natural: Size,
    settles: f64,
}

impl Progress {
    pub fn new(keys: &twe_script::Progress, cx: &mut Context<'_, '_>) -> Self {
        let life = cx.site.life.clone();
        let fixed = match keys.value {
            Some(value) => Curve::between(0.0, *value, cx.builds_from() + 0.2..cx.builds_from() + 1.3, Easing::OUT),
            None => Curve::between(0.0, 1.0, life.start..life.end, Easing::Linear),
        };
        cx.chrome.fill = Some(cx.theme().inks.text.with_alpha(0.14).into());
        cx.chrome.radius = Some(Curve::constant(Length::Share(0.5).into()));
        Self {
            settles: if keys.value.is_some() { fixed.end() } else { 0.0 },
            value: cx.own_curve("value", |it| &it.value, |value| *value).unwrap_or(fixed),
            fill: keys.color.as_ref().map_or(cx.theme().inks.accent.into(), |paint| cx.theme().fill(paint)),
            colour: cx.colour_curve(),
            natural: Size::new(if cx.site.in_card { 340.0 } else { 900.0 }, 24.0) * cx.unit(),
        }
    }
}

impl Content for Progress {
    fn measure(&mut self, offer: Offer, fit: &Fit) -> Size {
        Size::new(offer.width.min(self.natural.width * fit.zoom), self.natural.height * fit.zoom).round()
    }

    fn draw(&self, moment: &Moment<'_>) -> Option<Node> {
        let track = moment.size.to_rect();
        let filled = moment.value.over(self.value.at(moment.time), moment.time).clamp(0.0, 1.0) * track.width();
        let ink = self.colour.as_ref().map_or_else(|| self.fill.over(track), |colour| colour.at(moment.time).into());
        // While it is shorter than its round ends, it slides in from behind the track's.
        let bar = Rect { x0: (filled - 2.0 * moment.radius).min(0.0), x1: filled, ..track };
        let node = Node::from(Art::filled(&bar.to_rounded_rect(moment.radius), ink));
        Some(if bar.x0 < 0.0 { node.clipped(Mask::Box(track.to_rounded_rect(moment.radius))) } else { node })
    }

    fn has_value(&self) -> bool {
        true
    }

    fn settles(&self) -> f64 {
        self.settles
    }
}
