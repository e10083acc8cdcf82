//! Rectangles, ellipses, lines and paths.

use kurbo::{Affine, BezPath, Ellipse, Point, Rect, Shape as _, Size};
use peniko::Color;
use twe_display::{ArtBuilder, Node};
use twe_motion::Curve;
use twe_script::{Code, Length, Preset};
use twe_stage::{Edit, Move, drawn};

use super::{Content, Entrance, Moment, Offer};
use crate::{
    element::Context,
    layout::Fit,
    look::ink::{Fill, Pen},
};

#[derive(Clone)]
enum Outline {
    Rect,
    Ellipse,
    /// Across the middle of the box.
    Rule,
    Points(Vec<[Length; 2]>),
    Path(BezPath),
}

#[derive(Clone)]
pub struct Shape {
    outline: Outline,
    fill: Option<Fill>,
    animated_fill: Option<Curve<Color>>,
    pen: Option<Pen>,
    unit: f64,
    /// The parent's size, which points in per cent refer to.
    parent: std::sync::OnceLock<Size>,
    /// The box of the path that it started with. A new path is drawn in the same coordinates.
    first_box: Option<Rect>,
}

pub fn polyline(points: impl IntoIterator<Item = Point>) -> BezPath {
    let mut path = BezPath::new();
    points
        .into_iter()
        .for_each(|point| if path.elements().is_empty() { path.move_to(point) } else { path.line_to(point) });
    path
}

pub fn polygon(points: impl IntoIterator<Item = (f64, f64)>) -> BezPath {
    let mut path = polyline(points.into_iter().map(Point::from));
    path.close_path();
    path
}

pub fn parse_path(data: &str) -> Result<BezPath, String> {
    let path = BezPath::from_svg(data).map_err(|error| format!("this is not SVG path data: {error}"))?;
    let is_sane = path.segments().next().is_some() && Rect::new(-1e6, -1e6, 1e6, 1e6).contains_rect(path.control_box());
    if is_sane { Ok(path) } else { Err("the path is empty, or reaches past a million pixels".into()) }
}

impl Shape {
    fn new(outline: Outline, keys: &twe_script::Shape, is_line: bool, cx: &mut Context<'_, '_>) -> Self {
        let (theme, unit) = (cx.theme().clone(), cx.unit());
        let default = Pen::new(6.0 * unit, theme.inks.accent);
        let animated_fill = cx.own_curve("fill", |it| &it.fill, |colour| theme.colour(*colour));
        let pen = keys
            .stroke
            .as_ref()
            .map_or((is_line && keys.fill.is_none()).then_some(default), |stroke| theme.pen(stroke, default));
        let is_bare = keys.stroke.is_none() && !is_line && cx.common.background.is_none() && cx.common.border.is_none();
        let fill = keys
            .fill
            .as_ref()
            .map(|paint| theme.fill(paint))
            .or(is_bare.then(|| theme.role(twe_script::Role::Accent).into()));
        Self { outline, fill, animated_fill, pen, unit, parent: Default::default(), first_box: None }
    }

    pub fn rect(keys: &twe_script::Shape, cx: &mut Context<'_, '_>) -> Self {
        Self::new(Outline::Rect, keys, false, cx)
    }

    pub fn ellipse(keys: &twe_script::Shape, cx: &mut Context<'_, '_>) -> Self {
        cx.chrome.radius = Some(Curve::constant(Length::Share(0.5).into()));
        Self::new(Outline::Ellipse, keys, false, cx)
    }

    pub fn line(keys: &twe_script::Line, cx: &mut Context<'_, '_>) -> Option<Self> {
        if keys.points.len() == 1 {
            return cx.builder.report(keys.at.key("points").error(Code::BadValue, "a line needs at least two points"));
        }
        let outline = if keys.points.is_empty() { Outline::Rule } else { Outline::Points(keys.points.clone()) };
        Some(Self::new(outline, &keys.shape, true, cx))
    }

    pub fn path(keys: &twe_script::PathShape, cx: &mut Context<'_, '_>) -> Option<Self> {
        let path = cx.builder.check(parse_path(&keys.d), Code::BadValue, &keys.at.key("d"))?;
        let is_open = !keys.d.contains(['z', 'Z']);
        Some(Self::new(Outline::Path(path), &keys.shape, is_open, cx))
    }

    fn own_path(&self, parent: Size) -> Option<BezPath> {
        match &self.outline {
            Outline::Points(points) => {
                Some(polyline(points.iter().map(|[x, y]| Point::new(x.of(parent.width), y.of(parent.height)))))
            }
            Outline::Path(path) => Some(path.clone()),
            _ => None,
        }
    }

    /// The outline in a box of this size.
    fn path_in(&self, size: Size, radius: f64) -> BezPath {
        let area = size.to_rect();
        let Some(path) = self.own_path(self.parent.get().copied().unwrap_or_default()) else {
            return match self.outline {
                Outline::Ellipse => Ellipse::from_rect(area).to_path(0.01),
                Outline::Rule if size.height > size.width => {
                    polyline([(area.center().x, 0.0), (area.center().x, size.height)].map(Point::from))
                }
                Outline::Rule => polyline([(0.0, area.center().y), (size.width, area.center().y)].map(Point::from)),
                _ => area.to_rounded_rect(radius).to_path(0.01),
            };
        };
        let own = self.first_box.unwrap_or(path.bounding_box());
        let scale = [(size.width, own.width()), (size.height, own.height())]
            .into_iter()
            .filter(|(_, own)| *own > 0.0)
            .map(|(room, own)| room / own);
        Affine::translate(-own.center().to_vec2())
            .then_scale(scale.reduce(f64::min).unwrap_or(1.0))
            .then_translate(area.center().to_vec2())
            * path
    }
}

impl Content for Shape {
    fn measure(&mut self, offer: Offer, fit: &Fit) -> Size {
        let unit = self.unit * fit.zoom;
        match &self.outline {
            Outline::Rule => Size::new(
                if offer.height.is_some() { 0.0 } else { 180.0 * unit },
                self.pen.map_or(0.0, |pen| pen.width),
            ),
            Outline::Path(path) => offer.shaped(
                (path.bounding_box().width().max(0.01) / path.bounding_box().height().max(0.01)).clamp(0.01, 100.0),
                320.0 * unit,
            ),
            _ => offer.shaped(1.0, 220.0 * unit),
        }
    }

    fn own_frame(&self, parent: Size) -> Option<Rect> {
        self.own_path(*self.parent.get_or_init(|| parent)).map(|path| path.bounding_box())
    }

    fn draw(&self, moment: &Moment<'_>) -> Option<Node> {
        let share = moment.drawn_share();
        let (area, path) = (moment.size.to_rect(), self.path_in(moment.size, moment.radius));
        let fill =
            self.animated_fill.as_ref().map(|curve| Fill::Solid(curve.at(moment.time))).or_else(|| self.fill.clone());
        let mut body = ArtBuilder::default();
        match (&fill, &self.outline) {
            (Some(fill), Outline::Rect) => body.fill(&area.to_rounded_rect(moment.radius), fill.over(area)),
            (Some(fill), _) => body.fill(&path, fill.over(area)),
            (None, _) => {}
        }
        let mut edge = ArtBuilder::default();
        if let Some(pen) = self.pen {
            edge.stroke(
                &drawn(&path, share),
                if matches!(self.outline, Outline::Rect) { pen.sharp() } else { pen.round() },
                pen.colour,
            );
        }
        // The fill comes in as the outline closes.
        Some(vec![Node::from(body.finish()).faded(share * 3.0 - 2.0), edge.finish().into()].into())
    }

    fn edited(&self, edit: Edit<'_>) -> Option<Result<Box<dyn Content>, String>> {
        let Edit::Outline(data) = edit else { return None };
        let own = self.own_path(self.parent.get().copied().unwrap_or_default());
        let first_box = self.first_box.or(own.map(|path| path.bounding_box()));
        Some(
            parse_path(data).map(|path| {
                Box::new(Self { outline: Outline::Path(path), first_box, ..self.clone() }) as Box<dyn Content>
            }),
        )
    }

    fn performs(&self, motion: &Move) -> bool {
        motion.preset == Preset::Draw && self.pen.is_some()
    }

    fn entrance(&self) -> Entrance {
        if self.fill.is_none() && self.pen.is_some() { Entrance::Preset(Preset::Draw) } else { Entrance::Themed }
    }

    fn is_box(&self) -> bool {
        matches!(self.outline, Outline::Rect) && self.fill.as_ref().is_some_and(Fill::is_opaque)
    }
}
