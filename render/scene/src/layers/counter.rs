//! A number that counts.

use kurbo::Size;
use peniko::Color;
use twe_display::{Node, Tag};
use twe_motion::Curve;
use twe_script::{Code, Easing, Markup, TextStyle, Track};
use twe_text::{Align, Look};

use super::{Content, Moment, Offer, Sizing, figures::Format, text::default_align};
use crate::{
    element::Context,
    layout::Fit,
    look::typeset::{Type, Typesetter},
};

pub struct Counter {
    value: Curve<f64>,
    format: Format,
    kind: Type,
    align: Align,
    colour: Option<Curve<Color>>,
    typesetter: Typesetter,
    /// In ems, of the widest keyframe.
    width: f64,
    font_size: f64,
    /// The last figure, which is what most frames show.
    last: Option<Node>,
}

impl Counter {
    pub fn new(keys: &twe_script::Counter, cx: &mut Context<'_, '_>) -> Option<Self> {
        let theme = cx.theme().clone();
        let mut kind = Type::themed(&theme, keys.style.unwrap_or(TextStyle::Title), cx.unit());
        if keys.style.is_none() {
            (kind.size, kind.fill) = (kind.size * if cx.site.in_card { 0.85 } else { 1.3 }, theme.inks.accent.into());
            cx.themed_glow();
        }
        if keys.keys.font_size.is_some() {
            kind.style.letter_spacing = 0.0;
        }
        kind.transform = twe_script::TextTransform::None;
        let kind = kind.with(&keys.keys, &theme, cx.builder);
        cx.shade_on_picture();
        let (colour, life) = (cx.colour_curve(), cx.site.life.clone());
        let length = keys.duration.map_or(1.4_f64.min((life.end - life.start) * 0.55), |it| it.0);
        let counted = keys.to.as_ref().map(|to| {
            Curve::between(keys.from.value, to.value, cx.builds_from()..cx.builds_from() + length, Easing::OUT)
        });
        let Some(value) = cx
            .own_curve("value", |it| &it.value, |value| *value)
            .or(counted)
            .or(keys.value.as_ref().map(|it| Curve::constant(it.value)))
        else {
            // A figure that could not be read has been reported already.
            let is_wrong =
                cx.builder.found.iter().any(|it| it.is_error() && keys.at.span.contains(&it.place.span.start));
            let error = keys.at.error(Code::MissingKey, "`to` is missing").hint("give `to`, or animate `value`");
            return if is_wrong { None } else { cx.builder.report(error) };
        };
        let mut values = value.values();
        values.extend(cx.changes().iter().filter_map(|changes| changes.value));
        // What a formula passes through is no sign of the decimals that are wanted.
        let is_driven =
            cx.common.traits.animate.as_ref().is_some_and(|keys| matches!(keys.value, Some(Track::Formula(_))));
        let shown: Vec<_> = values.iter().map(|value| if is_driven { value.round() } else { *value }).collect();
        let format = Format::new(&keys.figures, &shown, keys.to.iter().chain(&keys.value));
        kind.shape(&Markup::plain("−0123456789.,"), &keys.at, cx.builder)?;
        let widths = values.into_iter().map(|it| {
            Some(kind.shape(&Markup::plain(format.steady(it)), &keys.at, cx.builder)?.paragraph.widest(1000.0) / 1000.0)
        });
        let width = widths.collect::<Option<Vec<_>>>()?.into_iter().fold(0.0, f64::max);
        let (align, typesetter) = (kind.align.unwrap_or(default_align(cx)), cx.builder.typesetter.clone());
        Some(Self { value, format, font_size: kind.size, kind, align, colour, typesetter, width, last: None })
    }

    fn font_size(&self, fit: &Fit) -> f64 {
        self.kind.size * if self.kind.is_fixed { 1.0 } else { fit.zoom }
    }

    fn figure(&self, value: f64, time: f64, size: Size) -> Option<Node> {
        let mut paragraph = self.typesetter.shape(&self.kind.cased(&self.format.steady(value)), &self.kind.style)?;
        let block = paragraph.set(self.font_size, paragraph.widest(self.font_size), self.align, false);
        let ink =
            self.colour.as_ref().map_or_else(|| self.kind.fill.over(block.ink()), |colour| colour.at(time).into());
        let look = Look { outline: self.kind.outline.map(|pen| (pen.width, pen.colour)), ..Look::of(ink) };
        let share = match self.align {
            Align::Center => 0.5,
            Align::Right | Align::End => 1.0,
            Align::Left | Align::Start => 0.0,
        };
        Some(
            Node::from(block.art(&block.all(), &look))
                .moved(((size.width - block.size.width) * share, (size.height - block.size.height) / 2.0)),
        )
    }
}

impl Content for Counter {
    fn measure(&mut self, _: Offer, fit: &Fit) -> Size {
        (Size::new(self.width, self.kind.style.line_height) * self.font_size(fit)).ceil()
    }

    fn is_comfortable(&mut self, size: Size, fit: &Fit) -> bool {
        self.kind.is_fixed || self.width * self.font_size(fit) <= size.width + 1.0
    }

    fn arrange(&mut self, size: Size, fit: &Fit) {
        self.font_size =
            self.font_size(fit).min(if self.kind.is_fixed { f64::MAX } else { (size.width + 1.0) / self.width });
        self.align = if fit.beside_icon { Align::Start } else { self.align };
        self.last =
            self.figure(self.value.at(self.value.end()), self.value.end(), size).filter(|_| self.colour.is_none());
    }

    fn draw(&self, moment: &Moment<'_>) -> Option<Node> {
        let own = self.value.at(moment.time);
        let value = moment.value.over(own, moment.time);
        let is_counting = moment.time < self.value.end() || value != own && value != moment.value.goal(moment.time);
        if is_counting {
            return Some(self.figure(value, moment.time, moment.size)?.tagged(Tag::Changing));
        }
        self.last.clone().filter(|_| value == own).or_else(|| self.figure(value, moment.time, moment.size))
    }

    fn has_value(&self) -> bool {
        true
    }

    fn sizing(&self) -> Sizing {
        Sizing::Text
    }

    fn settles(&self) -> f64 {
        self.value.end()
    }
}
