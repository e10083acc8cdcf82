//! One value of a chart, as a thing: its bar, its dot or its slice.

use std::sync::Arc;

use kurbo::{Affine, Point};
use twe_display::Node;
use twe_motion::Track;
use twe_script::ChartKind;
use twe_stage::{Body, Moment, Placement};

use super::Plotted;
use crate::element::Seed;

struct Value {
    chart: Arc<Plotted>,
    index: usize,
    /// Of the chart, in its layer's box.
    corner: Point,
    /// How it looks once it has grown.
    settled: Node,
}

pub(super) fn seed(chart: &Arc<Plotted>, index: usize, corner: Point) -> Seed {
    let datum = &chart.data.values[index];
    let settled = chart.plot.mark(&chart.data, index, datum.value, 1.0);
    let mut seed = Seed::new(Arc::new(Value { chart: chart.clone(), index, corner, settled }));
    seed.thing.alias = Some(datum.label.text.to_string()).filter(|label| !label.is_empty());
    seed
}

impl Value {
    fn first(&self) -> f64 {
        self.chart.data.values[self.index].value
    }
}

impl Body for Value {
    fn placement(&self, time: f64, value: &Track<f64>) -> Placement {
        let area = self.chart.plot.area(&self.chart.data, self.index, value.over(self.first(), time));
        Placement { transform: Affine::translate(self.corner.to_vec2()), area }
    }

    fn draw(&self, moment: &Moment<'_>, _: Vec<Node>) -> Node {
        let value = moment.value.over(self.first(), moment.time);
        let grown = self.chart.grown(self.index, moment.time);
        if grown == 1.0 && value == self.first() {
            return self.settled.clone();
        }
        self.chart.plot.mark(&self.chart.data, self.index, value, grown)
    }

    fn has_value(&self) -> bool {
        self.chart.kind == ChartKind::Bar
    }
}
