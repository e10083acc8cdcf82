//! Bars: upright where their labels fit under them, and on their side where not.

use kurbo::{Line, Point, Rect, RoundedRectRadii, Size, Stroke, Vec2};
use twe_display::{Art, ArtBuilder, Node};
use twe_motion::Lerp;
use twe_script::Gradient;
use twe_text::Align;

use super::{
    Data, Plot,
    axis::{Categories, Scale},
};
use crate::look::{ink::Fill, typeset::placed};

pub struct Bars {
    plot: Rect,
    scale: Scale,
    sideways: bool,
    /// The size of the figure on each bar. Where those would collide, an axis has them instead.
    figures: Option<f64>,
    axes: Node,
}

impl Bars {
    pub fn new(data: &mut Data, size: Size) -> Self {
        let count = data.values.len() as f64;
        let rows_fit = size.height / count >= data.least * 1.35;
        if rows_fit
            && Categories::fitting_size(data, size.width / count).is_none_or(|it| it < data.size(29.0))
            && data.widest_label(100.0) > 250.0
        {
            return Self::sideways(data, size);
        }
        let tight = Scale::tight(data.all_values());
        let sizes = [50.0, 44.0, 37.0, 31.0, 26.0].map(|design| data.size(design));
        let figures = sizes.into_iter().find(|it| count <= 16.0 && data.widest_figure(*it) <= size.width / count * 0.9);
        let scale = if figures.is_some() { tight } else { Scale::round(tight.low, tight.high) };
        let left = scale.gutter(data);
        let slot = (size.width - left) / count;
        let categories = Categories::new(data, slot);
        let room = |is_needed: bool| figures.filter(|_| is_needed).map_or(data.size(28.0) * 0.6, |it| it * 1.5);
        let below = size.height - categories.height;
        let plot = Rect::new(left, room(true), size.width, below - if scale.low < 0.0 { room(true) } else { 0.0 });
        let axes = [
            scale.grid(data, plot),
            categories.draw(data, below, size.width, |index| left + slot * (index as f64 + 0.5)),
        ]
        .concat()
        .into();
        Self { plot, scale, sideways: false, figures, axes }
    }

    fn sideways(data: &mut Data, size: Size) -> Self {
        let (count, gap) = (data.values.len() as f64, 24.0 * data.unit);
        let slot = (size.height / count).min(150.0 * data.unit);
        let mut text = data.size(37.0).min((slot * 0.6).max(data.least));
        while text > data.least
            && data.labels(text, size.width * 0.4, Align::Right).iter().any(|block| block.size.height > slot * 0.95)
        {
            text = (text * 0.92).max(data.least);
        }
        let one_line = slot < text * 2.4;
        let labels = data.labels(text, size.width * if one_line { 0.6 } else { 0.4 }, Align::Right);
        let scale = Scale::tight(data.all_values());
        let (figures, widest) = (
            data.size(42.0).min((slot * 0.62).max(data.least)),
            labels.iter().map(|block| block.size.width).fold(0.0, f64::max),
        );
        let (room, top) = (data.widest_figure(figures) + gap, (size.height - slot * count) / 2.0);
        let plot = Rect::new(
            widest + gap + if scale.low < 0.0 { room } else { 0.0 },
            top,
            size.width - room,
            size.height - top,
        );
        let (mut zero, x) = (ArtBuilder::default(), plot.x0 + scale.share(0.0) * plot.width());
        zero.stroke(
            &Line::new((x, plot.y0), (x, plot.y1)),
            Stroke::new(3.0 * data.unit),
            data.inks.text.with_alpha(0.3),
        );
        let label = |(index, block): (usize, &twe_text::Block)| {
            let words =
                placed(block, data.inks.muted, Point::new(widest, top + slot * (index as f64 + 0.5)), (1.0, 0.5));
            words.tagged(twe_display::Tag::Word(twe_store::Digest::of(&block.text)))
        };
        let axes = labels.iter().enumerate().map(label).chain([zero.finish().into()]).collect::<Vec<_>>().into();
        Self { plot, scale, sideways: true, figures: Some(figures), axes }
    }
}

impl Bars {
    fn slot(&self, data: &Data) -> f64 {
        (if self.sideways { self.plot.height() } else { self.plot.width() }) / data.values.len() as f64
    }

    fn half_width(&self, data: &Data) -> f64 {
        (self.slot(data) * 0.33).min(100.0 * data.unit)
    }

    /// Everything is worked out along the bar and across it, and turned only here.
    fn point(&self, across: f64, value: f64) -> Point {
        let Self { plot, scale, .. } = self;
        if self.sideways {
            return Point::new(plot.x0 + scale.share(value) * plot.width(), plot.y0 + across);
        }
        let zero = (plot.y1 - scale.share(0.0) * plot.height()).round();
        Point::new(plot.x0 + across, zero - (scale.share(value) - scale.share(0.0)) * plot.height())
    }
}

impl Plot for Bars {
    fn draw(&self, _: &Data, _: &[f64]) -> Node {
        self.axes.clone()
    }

    fn area(&self, data: &Data, index: usize, value: f64) -> Rect {
        let middle = self.slot(data) * (index as f64 + 0.5);
        let half = self.half_width(data);
        Rect::from_points(self.point(middle - half, 0.0), self.point(middle + half, value))
    }

    fn mark(&self, data: &Data, index: usize, value: f64, grown: f64) -> Node {
        let datum = &data.values[index];
        let bar = self.area(data, index, value * grown);
        let radius = (self.half_width(data) * 0.3).min(16.0 * data.unit);
        let (radii, angle, outwards) = match (self.sideways, value < 0.0) {
            (false, false) => ((radius, radius, 0.0, 0.0), 0.0, Vec2::new(0.0, -1.0)),
            (false, true) => ((0.0, 0.0, radius, radius), 180.0, Vec2::new(0.0, 1.0)),
            (true, false) => ((0.0, radius, radius, 0.0), 90.0, Vec2::new(1.0, 0.0)),
            (true, true) => ((radius, 0.0, 0.0, radius), 270.0, Vec2::new(-1.0, 0.0)),
        };
        let foot = Lerp::lerp(datum.colour, data.inks.ground, 0.22);
        let fill = Fill::Gradient(Gradient::Angle(angle), vec![(0.0, foot), (1.0, datum.colour)]);
        let shape = (bar.area() > 0.0)
            .then(|| Art::filled(&bar.to_rounded_rect(RoundedRectRadii::from(radii)), fill.over(bar)).into());
        let tip = self.point(self.slot(data) * (index as f64 + 0.5), value * grown);
        let at = tip + outwards * if self.sideways { 18.0 } else { 10.0 } * data.unit;
        let anchor = (0.5 - outwards.x / 2.0, 0.5 - outwards.y / 2.0);
        let figure = self.figures.and_then(|size| data.figure(datum, value, grown, size, at, anchor));
        shape.into_iter().chain(figure).collect::<Vec<_>>().into()
    }
}
