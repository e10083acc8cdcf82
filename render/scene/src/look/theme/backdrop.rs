//! A theme's backdrop: one still drawing, so that it costs a painter and an encoder almost nothing after the first frame.

use kurbo::{Affine, BezPath, Circle, Line, Point, Rect, Shape, Size, Stroke};
use twe_display::{Art, ArtBuilder};
use twe_script::{Backdrop, Decor, Gradient, Keyword, Role};

use super::Theme;
use crate::{
    layers::polygon,
    load::builder::Builder,
    look::ink::{Fill, Pen},
};

impl Theme {
    fn washed(&self, all: Rect) -> ArtBuilder {
        let mut art = ArtBuilder::default();
        art.fill(&all, self.role(Role::Background));
        self.file.washes.iter().for_each(|wash| art.fill(&all, self.fill(wash).over(all)));
        if !self.file.washes.is_empty() {
            art.end_washes();
        }
        art
    }

    /// The scenery covers the canvas from its bottom edge, where its ground is.
    pub fn scenic_backdrop(&self, backdrop: Backdrop, builder: &mut Builder<'_>) -> Option<Art> {
        let canvas = builder.canvas;
        let file = format!("{}.svg", backdrop.name());
        let (_, text) = twe_assets::BACKDROPS.iter().find(|(name, _)| *name == file)?;
        let scenery = builder.read_svg(text, self).ok()?;
        let onto = Affine::translate((-scenery.view.center().x, -scenery.view.y1))
            .then_scale(canvas.max_side() / scenery.view.width())
            .then_translate((canvas.width / 2.0, canvas.height).into());
        let mut art = self.washed(canvas.to_rect());
        for leaf in scenery.root.node().leaves() {
            leaf.art.ops().iter().for_each(|(transform, op)| art.op(onto * leaf.transform * *transform, op.clone()));
        }
        Some(art.finish())
    }

    pub fn backdrop(&self, canvas: Size) -> Art {
        let (all, Size { width, height }, unit) = (canvas.to_rect(), canvas, canvas.min_side() / 1080.0);
        let tone = |role, alpha| self.role(role).with_alpha(alpha);
        let mut art = self.washed(all);
        match self.file.decor {
            Decor::None => {}
            Decor::Rings => {
                for (centre, role) in
                    [((0.02 * width, -0.04 * height), Role::Accent), ((0.99 * width, 1.04 * height), Role::Secondary)]
                {
                    for ring in 0..4_u8 {
                        let circle = Circle::new(centre, (230.0 + 130.0 * f64::from(ring)) * unit);
                        art.stroke(&circle, Stroke::new(2.0 * unit), tone(role, 0.16 - 0.04 * f32::from(ring)));
                    }
                }
            }
            Decor::Dots => {
                let pitch = 44.0 * unit;
                for (column, row) in
                    (0..14_u8).flat_map(|column| (0..14_u8).map(move |row| (f64::from(column), f64::from(row))))
                {
                    let alpha = 0.22 * (1.0 - column.hypot(row) / 11.0) as f32;
                    let (x, y) = ((column + 0.9) * pitch, (row + 0.9) * pitch);
                    for centre in [(width - x, y), (x, height - y)].into_iter().filter(|_| alpha > 0.0) {
                        art.fill(&Circle::new(centre, 3.2 * unit), tone(Role::Accent, alpha));
                    }
                }
            }
            Decor::Frame => {
                for (inset, width, alpha) in [(26.0, 3.0, 0.55), (36.0, 1.2, 0.35)] {
                    let pen = Pen::new(width * unit, tone(Role::Text, alpha));
                    art.stroke(&all.inset(-inset * unit), pen.sharp(), pen.colour);
                }
            }
            Decor::Stripes => {
                for turn in [0.0, std::f64::consts::PI] {
                    art.transform = Affine::rotate_about(turn, all.center()) * Affine::scale(unit);
                    art.fill(&Circle::new((0.0, 0.0), 520.0), tone(Role::Surface, 0.22));
                    for (from, to, role) in
                        [(0.0, 52.0, Role::Text), (74.0, 104.0, Role::Text), (126.0, 146.0, Role::Accent)]
                    {
                        art.fill(&polygon([(from, 0.0), (to, 0.0), (0.0, to), (0.0, from)]), tone(role, 1.0));
                    }
                }
            }
            Decor::Horizon => {
                let floor = Rect::new(0.0, 0.7 * height, width, height);
                let fading = Fill::Gradient(
                    Gradient::Angle(180.0),
                    vec![(0.0, tone(Role::Secondary, 0.0)), (1.0, tone(Role::Secondary, 0.3))],
                );
                let mut lines = BezPath::new();
                for column in (-24..=24).map(f64::from) {
                    let at = |spread: f64, y| Point::new(width / 2.0 + column * spread * unit, y);
                    lines.extend(Line::new(at(60.0, floor.y0), at(260.0, floor.y1)).path_elements(0.1));
                }
                for y in (1..=7).map(|row| floor.y0 + floor.height() * (f64::from(row) / 7.3).powi(2)) {
                    lines.extend(Line::new((0.0, y), (width, y)).path_elements(0.1));
                }
                art.stroke(&lines, Stroke::new(2.0 * unit), fading.over(floor));
            }
            Decor::Corner => {
                art.fill(&Rect::new(0.0, 0.0, width, 12.0 * unit), tone(Role::Text, 1.0));
                art.fill(&Rect::new(0.0, 0.0, 0.22 * width, 12.0 * unit), tone(Role::Accent, 1.0));
                for (reach, role, alpha) in
                    [(560.0, Role::Accent, 0.05), (340.0, Role::Accent, 0.08), (130.0, Role::Secondary, 0.5)]
                {
                    art.fill(
                        &polygon([(width - reach * unit, height), (width, height - reach * unit), (width, height)]),
                        tone(role, alpha),
                    );
                }
            }
            Decor::Confetti => {
                art.fill(&Circle::new((0.0, 0.0), 330.0 * unit), self.series(3).with_alpha(0.16));
                art.fill(&Circle::new((width, height), 400.0 * unit), tone(Role::Secondary, 0.1));
                // Along the left and right edges, where no content goes.
                for index in 0..14_usize {
                    let scatter = (index as f64 * 0.618_034).fract();
                    let x = (0.012 + 0.036 * scatter) * width;
                    let y = (index as f64 + 0.6) / 14.4 * height;
                    art.transform = Affine::translate((if index % 2 == 0 { x } else { width - x }, y))
                        * Affine::rotate(index as f64 * 1.1)
                        * Affine::scale(unit);
                    let colour = self.series(index % 5).with_alpha(0.55);
                    match index % 3 {
                        0 => art.fill(&Circle::new(Point::ZERO, 11.0), colour),
                        1 => art.fill(&Rect::new(-20.0, -6.0, 20.0, 6.0).to_rounded_rect(6.0), colour),
                        _ => art.stroke(&Circle::new(Point::ZERO, 13.0), Stroke::new(6.0), colour),
                    }
                }
            }
        }
        art.finish()
    }
}
