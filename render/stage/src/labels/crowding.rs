//! A coarse map of where a frame has ink, for finding room for labels.

use kurbo::{Affine, PathEl, Point, Rect, Shape, Size};
use twe_display::{Node, Op};

/// Cells along the canvas's shorter side.
const CELLS: f64 = 36.0;
/// What it costs to cover a cell of each kind.
const TEXT: f32 = 12.0;
const SHAPE: f32 = 1.0;
const LINE: f32 = 0.7;
/// A shape over this share of the canvas is ground, on which a label may lie.
const GROUND: f64 = 0.2;

pub struct Crowding {
    canvas: Size,
    cell: f64,
    columns: usize,
    costs: Vec<f32>,
}

impl Crowding {
    pub fn of(picture: &Node, canvas: Size) -> Self {
        let cell = canvas.min_side() / CELLS;
        let columns = (canvas.width / cell).ceil() as usize;
        let mut map =
            Self { canvas, cell, columns, costs: vec![0.0; columns * (canvas.height / cell).ceil() as usize] };
        map.include(picture);
        map
    }

    pub fn include(&mut self, picture: &Node) {
        for leaf in picture.leaves().into_iter().filter(|leaf| leaf.opacity > 0.25) {
            if leaf.art.lettering.is_some() {
                self.claim(leaf.transform.transform_rect_bbox(leaf.art.bounds));
            } else {
                leaf.art.ops().iter().for_each(|(transform, op)| self.add(leaf.transform * *transform, op));
            }
        }
    }

    fn add(&mut self, transform: Affine, op: &Op) {
        match op {
            Op::Glyphs(run, ..) => self.cover(transform.transform_rect_bbox(run.bounds), SHAPE, |_| true),
            Op::Fill(path, _, ink) => {
                let area = transform.transform_rect_bbox(path.bounding_box());
                let opacity = ink.colours().iter().map(|colour| colour.components[3]).fold(1.0, f32::min);
                let is_small = area.size().max_side() < 3.0 * self.cell;
                let back = crate::inverse(transform);
                if area.area() < self.canvas.area() * GROUND && area.area() > self.cell * self.cell / 4.0 {
                    self.cover(area, SHAPE * opacity, |point| is_small || path.contains(back * point));
                }
            }
            Op::Stroke(path, ..) => {
                let mut last = Point::ZERO;
                kurbo::flatten(transform * path, self.cell / 4.0, |element| {
                    if let PathEl::LineTo(next) = element {
                        let steps = (last.distance(next) / self.cell).ceil().min(CELLS * 4.0);
                        for step in 0..steps as u32 {
                            self.cover(
                                Rect::from_center_size(last.lerp(next, f64::from(step) / steps), Size::ZERO),
                                LINE,
                                |_| true,
                            );
                        }
                    }
                    last = element.end_point().unwrap_or(last);
                });
            }
            Op::PushLayer { .. } | Op::PopLayer => {}
        }
    }

    /// The index and the centre of each cell that `area` touches.
    fn cells(&self, area: Rect) -> impl Iterator<Item = (usize, Point)> + use<> {
        let Self { cell, columns, .. } = *self;
        let span = |from: f64, to: f64, count: usize| (from / cell) as usize..((to / cell + 1.0) as usize).min(count);
        let across = span(area.x0, area.x1, columns);
        span(area.y0, area.y1, self.costs.len() / columns).flat_map(move |row| {
            let centre = move |column: usize| Point::new((column as f64 + 0.5) * cell, (row as f64 + 0.5) * cell);
            across.clone().map(move |column| (row * columns + column, centre(column)))
        })
    }

    fn cover(&mut self, area: Rect, cost: f32, is_inside: impl Fn(Point) -> bool) {
        for (index, centre) in self.cells(area) {
            if self.costs[index] < cost && is_inside(centre) {
                self.costs[index] = cost;
            }
        }
    }

    /// Marks an area as text, which no label should cover.
    pub fn claim(&mut self, area: Rect) {
        self.cover(area, TEXT, |_| true);
    }

    /// The mean cost of the cells under an area.
    pub fn cost(&self, area: Rect) -> f64 {
        let costs: Vec<_> = self.cells(area).map(|(index, _)| f64::from(self.costs[index])).collect();
        costs.iter().sum::<f64>() / costs.len().max(1) as f64
    }
}
