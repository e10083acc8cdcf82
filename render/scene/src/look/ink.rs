//! A script's paints, with the theme's colours filled in, fitted to a box when they are drawn.

use std::sync::Arc;

use kurbo::{Affine, Cap, Join, Point, Rect, Stroke, Vec2};
use peniko::Color;
use twe_display::Ink;
use twe_script::Gradient;

#[derive(Debug, Clone)]
pub enum Fill {
    Solid(Color),
    Gradient(Gradient, Vec<(f32, Color)>),
}

impl From<Color> for Fill {
    fn from(colour: Color) -> Self {
        Self::Solid(colour)
    }
}

impl Fill {
    pub fn colours(&self) -> Vec<Color> {
        match self {
            Self::Solid(colour) => vec![*colour],
            Self::Gradient(_, stops) => stops.iter().map(|(_, colour)| *colour).collect(),
        }
    }

    pub fn is_opaque(&self) -> bool {
        self.colours().iter().all(|colour| colour.components[3] >= 1.0)
    }

    /// As CSS lays it over a box.
    pub fn over(&self, area: Rect) -> Ink {
        let (geometry, stops) = match self {
            Self::Solid(colour) => return Ink::Solid(*colour),
            Self::Gradient(geometry, stops) => (*geometry, stops.as_slice()),
        };
        let linear = |direction: Vec2| {
            // The line is just long enough for its ends to pass through the corners.
            let half = direction * (area.width() * direction.x.abs() + area.height() * direction.y.abs()) / 2.0;
            (peniko::Gradient::new_linear(area.center() - half, area.center() + half), Affine::IDENTITY)
        };
        let (gradient, transform) = match geometry {
            Gradient::Angle(degrees) => linear(Vec2::from_angle((degrees - 90.0).to_radians())),
            Gradient::Corner(x, y) => linear(Vec2::from_angle((y * area.width()).atan2(x * area.height()))),
            Gradient::Radial { circle, centre: [x, y] } => {
                let centre = Vec2::new(x.of(area.width()), y.of(area.height()));
                let far = Vec2::new(
                    centre.x.max(area.width() - centre.x).max(1.0),
                    centre.y.max(area.height() - centre.y).max(1.0),
                );
                let squash = if circle { 1.0 } else { far.y / far.x };
                let transform = Affine::scale_non_uniform(1.0, squash).then_translate(area.origin().to_vec2() + centre);
                (peniko::Gradient::new_radial(Point::ZERO, far.x.hypot(far.y / squash) as f32), transform)
            }
        };
        Ink::Gradient(Arc::new(gradient.with_stops(stops)), transform)
    }
}

/// A line along an edge.
#[derive(Debug, Clone, Copy)]
pub struct Pen {
    pub width: f64,
    pub colour: Color,
    /// The length of a dash, and of a gap.
    pub dash: Option<[f64; 2]>,
}

impl Pen {
    pub fn new(width: f64, colour: Color) -> Self {
        Self { width, colour, dash: None }
    }

    /// With round ends and corners, as lines are drawn.
    pub fn round(&self) -> Stroke {
        let stroke = Stroke::new(self.width).with_caps(Cap::Round).with_join(Join::Round);
        match self.dash {
            // Round caps lengthen each dash by the width.
            Some([dash, gap]) => stroke.with_dashes(0.0, [(dash - self.width).max(0.01), gap + self.width]),
            None => stroke,
        }
    }

    /// With square corners, as boxes are.
    pub fn sharp(&self) -> Stroke {
        let stroke = Stroke::new(self.width).with_caps(Cap::Butt).with_join(Join::Miter).with_miter_limit(1.5);
        self.dash.into_iter().fold(stroke, |stroke, dash| stroke.with_dashes(0.0, dash))
    }
}
