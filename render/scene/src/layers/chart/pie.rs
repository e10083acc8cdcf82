//! A ring, with a legend beside or under it.

use std::f64::consts::{FRAC_PI_2, TAU};

use kurbo::{CircleSegment, Point, Rect, Shape, Size};
use twe_display::{Art, ArtBuilder, Node, Tag};
use twe_text::Align;

use super::{Data, Plot};
use crate::look::typeset::placed;

pub struct Pie {
    centre: Point,
    radius: f64,
    /// Where each slice starts, and where the last ends.
    angles: Vec<f64>,
    /// Each row, and the value that it appears with.
    legend: Vec<(usize, Node)>,
}

impl Pie {
    pub fn new(data: &mut Data, size: Size) -> Self {
        let (count, is_wide, gap) = (data.values.len(), size.width > size.height * 1.3, 70.0 * data.unit);
        let room = if is_wide { size.height } else { size.height * 0.45 };
        let text = (room / count as f64 / 1.8).clamp(data.least, data.size(44.0));
        let (indent, figures) = (text * 1.25, data.widest_figure(text) + text);
        let most = if is_wide { size.width - size.height.min(size.width * 0.42) - gap } else { size.width };
        let labels = data.labels(text, (most - indent - figures).max(text * 3.0), Align::Left);
        let height = |index: usize| labels[index].size.height + text * 0.6;

        // Where there is no room for every row, the smallest values share the last one.
        let mut rows: Vec<_> = (0..count).collect();
        rows.sort_by(|a, b| data.values[*b].value.total_cmp(&data.values[*a].value));
        let fitting = (1..=count.min(64))
            .take_while(|taken| rows[..*taken].iter().map(|index| height(*index)).sum::<f64>() <= room + 1.0)
            .count();
        rows.truncate(if fitting < count { fitting.saturating_sub(1) } else { count });
        rows.sort_unstable();
        let more = (rows.len() < count).then(|| format!("+{}", count - rows.len()));

        let width = indent + rows.iter().map(|index| labels[*index].size.width).fold(0.0, f64::max) + figures;
        let legend = Size::new(
            width,
            rows.iter().map(|index| height(*index)).sum::<f64>() + more.as_ref().map_or(0.0, |_| text * 1.75),
        );
        let (radius, centre, corner);
        if is_wide {
            radius = size.height.min(size.width - legend.width - gap).max(0.0) / 2.0;
            let left = (size.width - 2.0 * radius - gap - legend.width) / 2.0;
            (centre, corner) = (
                Point::new(left + radius, size.height / 2.0),
                Point::new(left + 2.0 * radius + gap, (size.height - legend.height) / 2.0),
            );
        } else {
            radius = (size.width * 0.8).min(size.height - legend.height - gap * 0.6).max(0.0) / 2.0;
            let top = (size.height - 2.0 * radius - gap * 0.6 - legend.height) / 2.0;
            (centre, corner) = (
                Point::new(size.width / 2.0, top + radius),
                Point::new((size.width - legend.width) / 2.0, top + 2.0 * radius + gap * 0.6),
            );
        }
        let mut y = corner.y;
        let row = |index: &usize| {
            y += height(*index);
            let (datum, middle) = (&data.values[*index], y - height(*index) / 2.0);
            let swatch = Rect::from_center_size((corner.x + text * 0.36, middle), (text * 0.72, text * 0.72))
                .to_rounded_rect(text * 0.2);
            let label = placed(&labels[*index], data.inks.muted, Point::new(corner.x + indent, middle), (0.0, 0.5));
            let figure =
                data.figure(datum, datum.value, 1.0, text, Point::new(corner.x + legend.width, middle), (1.0, 0.5));
            (
                *index,
                Node::from(
                    [Art::filled(&swatch, datum.colour).into(), label].into_iter().chain(figure).collect::<Vec<_>>(),
                ),
            )
        };
        let mut legend: Vec<_> = rows.iter().map(row).collect();
        let at = Point::new(corner.x + indent, y + text * 0.875);
        legend.extend(
            more.and_then(|more| data.typesetter.line(&more, &data.plain, text, data.inks.muted, at, (0.0, 0.5)))
                .map(|node| (count - 1, node)),
        );
        let total: f64 = data.values.iter().map(|datum| datum.value).sum();
        let mut angles = vec![-FRAC_PI_2];
        for datum in &data.values {
            angles.push(angles[angles.len() - 1] + datum.value / total * TAU);
        }
        Self { centre, radius, angles, legend }
    }
}

impl Pie {
    fn ring(&self, start: f64, sweep: f64) -> CircleSegment {
        CircleSegment::new(self.centre, self.radius, self.radius * 0.58, start, sweep)
    }

    fn slice(&self, data: &Data, index: usize, grown: f64) -> CircleSegment {
        let [start, end] = [self.angles[index], self.angles[index + 1]];
        let sweep = end - start;
        let parting = if sweep < TAU - 1e-9 { (sweep / 4.0).min(6.0 * data.unit / self.radius.max(1.0)) } else { 0.0 };
        self.ring(start + parting / 2.0, (sweep - parting) * grown)
    }
}

impl Plot for Pie {
    fn mark(&self, data: &Data, index: usize, value: f64, grown: f64) -> Node {
        if value * grown > 0.0 {
            Art::filled(&self.slice(data, index, grown).to_path(0.01), data.values[index].colour).into()
        } else {
            Vec::new().into()
        }
    }

    fn area(&self, data: &Data, index: usize, _: f64) -> Rect {
        self.slice(data, index, 1.0).to_path(1.0).bounding_box()
    }

    fn draw(&self, data: &Data, grown: &[f64]) -> Node {
        let mut art = ArtBuilder::default();
        if grown.iter().any(|grown| *grown < 1.0) {
            art.fill(&self.ring(0.0, TAU), data.inks.text.with_alpha(0.07));
        }
        let row = |(index, row): &(usize, Node)| match grown[*index] {
            1.0.. => row.clone(),
            grown => row.clone().faded(grown).tagged(Tag::InFlight),
        };
        [art.finish().into()].into_iter().chain(self.legend.iter().map(row)).collect::<Vec<_>>().into()
    }
}
