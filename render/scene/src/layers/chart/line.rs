//! A line over a shaded area, with its figure riding on its tip.

use kurbo::{Circle, Point, Rect, Size};
use twe_display::{ArtBuilder, Node, Tag};
use twe_script::Gradient;

use super::{
    Data, Plot,
    axis::{Categories, Scale},
};
use crate::{
    layers::polyline,
    look::ink::{Fill, Pen},
};

/// The radii of a value's dot and of the line's tip, in pixels of the design.
const DOT: f64 = 10.0;
const TIP: f64 = 14.0;
const MAX_DOTS: usize = 16;

fn dot(art: &mut ArtBuilder, centre: Point, radius: f64, colour: peniko::Color, data: &Data) {
    art.fill(&Circle::new(centre, radius), colour);
    art.fill(&Circle::new(centre, radius * 0.45), data.inks.ground);
}

pub struct Line {
    plot: Rect,
    points: Vec<Point>,
    /// The y that the area under the line closes on.
    floor: f64,
    axes: Node,
}

impl Line {
    pub fn new(data: &mut Data, size: Size) -> Self {
        let (low, high) =
            data.values.iter().fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it.value), high.max(it.value)));
        // It starts from zero unless that would flatten it.
        let scale = if low > 0.6 * high && low < high {
            Scale::round(low, high)
        } else {
            Scale::round(low.min(0.0), high.max(0.0))
        };
        let (left, right) = (scale.gutter(data), data.widest_figure(data.size(42.0)) + 28.0 * data.unit);
        let (count, inset) = (data.values.len(), 36.0 * data.unit);
        let slot = (size.width - left - right - inset) / (count - 1).max(1) as f64;
        let categories = Categories::new(data, slot);
        let plot = Rect::new(
            left,
            data.size(42.0) * 0.7,
            size.width - right,
            size.height - categories.height.max(data.size(28.0) * 0.6),
        );
        let (x, y) = (
            |index: usize| left + inset + slot * index as f64,
            |value: f64| plot.y1 - scale.share(value) * plot.height(),
        );
        let points =
            data.values.iter().enumerate().map(|(index, datum)| Point::new(x(index), y(datum.value))).collect();
        let axes = [scale.grid(data, plot), categories.draw(data, plot.y1, size.width, x)].concat().into();
        Self { plot, points, floor: y(0_f64.clamp(scale.low, scale.high)), axes }
    }
}

impl Plot for Line {
    fn draw(&self, data: &Data, grown: &[f64]) -> Node {
        let count = grown.iter().rposition(|grown| *grown > 0.0).map_or(0, |last| last + 1);
        let mut points = self.points[..count].to_vec();
        let Some(tip) = points.last_mut() else { return self.axes.clone() };
        let (before, share) = (count.saturating_sub(2), grown[count - 1]);
        *tip = self.points[before].lerp(*tip, share);
        let (tip, colour, unit) = (*tip, data.values[0].colour, data.unit);

        let mut art = ArtBuilder::default();
        let area =
            polyline(points.iter().copied().chain([(tip.x, self.floor), (points[0].x, self.floor)].map(Point::from)));
        let floor = ((self.floor - self.plot.y0) / self.plot.height().max(1.0)) as f32;
        let stops = vec![
            (0.0, colour.with_alpha(0.38)),
            (floor, colour.with_alpha(0.03)),
            (1.0, colour.with_alpha(if floor < 0.99 { 0.3 } else { 0.03 })),
        ];
        art.fill(&area, Fill::Gradient(Gradient::Angle(180.0), stops).over(self.plot));
        art.stroke(
            &polyline(points.iter().copied()),
            Pen::new(if grown.len() > 60 { 4.0 } else { 7.0 } * unit, colour).round(),
            colour,
        );
        // The tip's dot rides ahead of those of the values.
        if count < grown.len() || share < 1.0 {
            dot(&mut art, tip, TIP * unit, data.values[count - 1].colour, data);
        }
        let (from, to) = (data.values[before].value, data.values[count - 1].value);
        let (text, at) = (data.format.towards(from + (to - from) * share, to), tip + (24.0 * unit, 0.0));
        let figure = data.typesetter.line(&text, &data.bold, data.size(42.0), data.inks.text, at, (0.0, 0.5));
        let figure =
            figure.map(|figure| if count < grown.len() || share < 1.0 { figure.tagged(Tag::InFlight) } else { figure });
        [self.axes.clone(), art.finish().into()].into_iter().chain(figure).collect::<Vec<_>>().into()
    }

    fn mark(&self, data: &Data, index: usize, _: f64, grown: f64) -> Node {
        let is_last = index + 1 == self.points.len();
        let mut art = ArtBuilder::default();
        if grown >= 1.0 && (is_last || self.points.len() <= MAX_DOTS) {
            dot(
                &mut art,
                self.points[index],
                if is_last { TIP } else { DOT } * data.unit,
                data.values[index].colour,
                data,
            );
        }
        art.finish().into()
    }

    fn area(&self, data: &Data, index: usize, _: f64) -> Rect {
        Rect::from_center_size(self.points[index], Size::ZERO).inset(TIP * data.unit)
    }
}
