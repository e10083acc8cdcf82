//! Scales with round ticks, grid lines, and the labels under a plot.

use kurbo::{Line, Point, Rect, Stroke};
use twe_display::{ArtBuilder, Node, Tag};
use twe_store::Digest;
use twe_text::{Align, Block};

use super::Data;
use crate::look::typeset::placed;

/// The values that a plot spans.
#[derive(Debug, Clone, PartialEq)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
    pub ticks: Vec<f64>,
}

impl Scale {
    /// Exactly the values and zero.
    pub fn tight(values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = values.fold((0.0_f64, 0.0_f64), |(low, high), value| (low.min(value), high.max(value)));
        Self { low, high: if high == low { 1.0 } else { high }, ticks: Vec::new() }
    }

    /// Widened to multiples of 1, 2, 2.5 or 5 times a power of ten.
    pub fn round(low: f64, high: f64) -> Self {
        let high =
            if high - low > (high.abs() * 1e-12).max(f64::MIN_POSITIVE) { high } else { low + low.abs().max(1.0) };
        let rough = (high - low) / 5.0;
        let power = 10_f64.powf(rough.log10().floor());
        let step =
            [1.0, 2.0, 2.5, 5.0].map(|it| it * power).into_iter().find(|step| *step >= rough).unwrap_or(10.0 * power);
        let (first, last) = ((low / step + 1e-9).floor(), (high / step - 1e-9).ceil());
        let ticks = (0..=(last - first) as u8).map(|index| (first + f64::from(index)) * step).collect();
        Self { low: first * step, high: last * step, ticks }
    }

    /// From 0 at `low` to 1 at `high`.
    pub fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    fn tick_text(&self, data: &Data, tick: f64) -> String {
        data.format.brief(tick, self.high.abs().max(self.low.abs()))
    }

    /// The room that the ticks' figures need on the left.
    pub fn gutter(&self, data: &Data) -> f64 {
        let widths = self
            .ticks
            .iter()
            .map(|tick| data.width_of(&self.tick_text(data, *tick), &data.plain, data.size(28.0)) + 20.0 * data.unit);
        widths.fold(0.0, f64::max)
    }

    /// Level lines with their figures, and a firmer one at zero.
    pub fn grid(&self, data: &Data, plot: Rect) -> Vec<Node> {
        let y = |value: f64| (plot.y1 - self.share(value) * plot.height()).round();
        let mut art = ArtBuilder::default();
        for tick in self.ticks.iter().copied().chain((self.low..=self.high).contains(&0.0).then_some(0.0)) {
            let (width, alpha) = if tick == 0.0 { (3.0, 0.3) } else { (2.0, 0.09) };
            art.stroke(
                &Line::new((plot.x0, y(tick)), (plot.x1, y(tick))),
                Stroke::new(width * data.unit),
                data.inks.text.with_alpha(alpha),
            );
        }
        let figure = |tick: &f64| {
            let at = Point::new(plot.x0 - 20.0 * data.unit, y(*tick));
            data.typesetter.line(
                &self.tick_text(data, *tick),
                &data.plain,
                data.size(28.0),
                data.inks.muted,
                at,
                (1.0, 0.5),
            )
        };
        [art.finish().into()].into_iter().chain(self.ticks.iter().filter_map(figure)).collect()
    }
}

/// The labels along the bottom: all of them if they fit on two lines, and else evenly thinned.
pub struct Categories {
    blocks: Vec<Block>,
    every: usize,
    pub height: f64,
}

impl Categories {
    /// The largest size at which every label fits a slot on two lines.
    pub fn fitting_size(data: &mut Data, slot: f64) -> Option<f64> {
        let room = slot - 14.0 * data.unit;
        [37.0, 33.0, 29.0, 25.0].map(|design| data.size(design)).into_iter().find(|size| {
            data.values
                .iter_mut()
                .all(|datum| datum.label.narrowest(*size) <= room && datum.label.line_count(*size, room) <= 2)
        })
    }

    pub fn new(data: &mut Data, slot: f64) -> Self {
        let fitting = Self::fitting_size(data, slot);
        let size = fitting.unwrap_or(data.size(29.0));
        let widest = data.widest_label(size).min(size * 9.0);
        let every = if fitting.is_some() { 1 } else { ((widest + size * 1.2) / slot.max(0.001)).ceil() as usize };
        let blocks = data.labels(size, if fitting.is_some() { slot - 14.0 * data.unit } else { widest }, Align::Center);
        let shown = blocks.iter().step_by(every.max(1)).filter(|block| !block.text.is_empty());
        let height = shown.map(|block| block.size.height + 20.0 * data.unit).fold(0.0, f64::max);
        Self { blocks, every: every.max(1), height }
    }

    /// `x` gives each value's centre. Labels stay inside `width`.
    pub fn draw(&self, data: &Data, top: f64, width: f64, x: impl Fn(usize) -> f64) -> Vec<Node> {
        let label = |(index, block): (usize, &Block)| {
            let half = (block.size.width / 2.0).min(width / 2.0);
            placed(
                block,
                data.inks.muted,
                Point::new(x(index).clamp(half, width - half), top + 20.0 * data.unit),
                (0.5, 0.0),
            )
            .tagged(Tag::Word(Digest::of(&block.text)))
        };
        self.blocks.iter().enumerate().step_by(self.every).map(label).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Scale;

    #[test]
    fn ticks_are_round_and_span_the_values() {
        assert_eq!(Scale::round(0.0, 87.0).ticks, [0.0, 20.0, 40.0, 60.0, 80.0, 100.0]);
        assert_eq!(Scale::round(-12.0, 31.0).ticks, [-20.0, -10.0, 0.0, 10.0, 20.0, 30.0, 40.0]);
        assert_eq!(Scale::round(0.0, 0.0).high, 1.0);
        assert_eq!(Scale::round(0.0, 5e-324).high, 1.0);
    }
}
