//! A scene's camera.

use kurbo::{Affine, Point, Size};
use twe_motion::{Ease, Lerp, Track};

use crate::{Plane, Stage, ThingId};

/// What the camera shows.
#[derive(Debug, Clone, Copy)]
pub struct Framing {
    /// The point of the canvas at the middle of the view.
    pub centre: Point,
    pub zoom: f64,
    /// Radians.
    pub angle: f64,
}

impl Framing {
    pub fn wide(canvas: Size) -> Self {
        Self { centre: canvas.to_rect().center(), zoom: 1.0, angle: 0.0 }
    }
}

impl Lerp for Framing {
    fn lerp(self, to: Self, share: f64) -> Self {
        // By its logarithm, so that a zoom keeps its pace.
        let zoom = if self.zoom == to.zoom { to.zoom } else { self.zoom.ln().lerp(to.zoom.ln(), share).exp() };
        Self { centre: self.centre.lerp(to.centre, share), zoom, angle: self.angle.lerp(to.angle, share) }
    }
}

/// A move of the camera.
#[derive(Debug, Clone)]
pub struct Shot {
    pub start: f64,
    pub takes: f64,
    pub ease: Ease,
    /// As it is on arrival.
    pub framing: Framing,
    /// The view moves with this thing.
    pub follows: Option<ThingId>,
}

#[derive(Clone)]
struct Followed {
    thing: ThingId,
    /// Where it is when its shot arrives.
    origin: Point,
    /// How much of its movement the camera takes.
    weight: Track<f64>,
}

#[derive(Clone)]
pub struct Camera {
    framing: Track<Framing>,
    followed: Vec<Followed>,
    /// It stops at the canvas's edges, which a background picture ends at.
    pub keeps_inside: bool,
    /// It follows the cast, and the layers stay where they are on the canvas.
    pub leaves_layers: bool,
}

impl Camera {
    /// The first shot is where it starts.
    pub fn new(shots: &[Shot], stage: &Stage) -> Option<Self> {
        let (first, rest) = shots.split_first()?;
        let mut framing = Track::new(first.framing);
        rest.iter().for_each(|shot| framing.add(shot.start, shot.takes, shot.framing, shot.ease));
        let followed = |(index, own): (usize, &Shot)| {
            let thing = own.follows?;
            let mut weight = Track::new(f64::from(index == 0));
            for (other, shot) in shots.iter().enumerate().skip(index.max(1)).take(2) {
                weight.add(shot.start, shot.takes, f64::from(other == index), shot.ease);
            }
            Some(Followed { thing, origin: stage.bounds(thing, own.start + own.takes).center(), weight })
        };
        let followed = shots.iter().enumerate().filter_map(followed).collect();
        Some(Self { framing, followed, keeps_inside: false, leaves_layers: false })
    }

    pub(crate) fn moves(&self, plane: Plane) -> bool {
        match plane {
            Plane::Background | Plane::Cast => true,
            Plane::Layers => !self.leaves_layers,
            Plane::Front => false,
        }
    }

    /// When it arrives at each shot.
    pub fn arrivals(&self) -> impl Iterator<Item = f64> {
        self.framing.arrivals()
    }

    /// Whether it shows anything but the whole canvas.
    pub(crate) fn is_close(&self, time: f64) -> bool {
        const GENTLE_PUSH: f64 = 1.062;
        let framing = self.framing.at(time);
        framing.zoom > GENTLE_PUSH
            || framing.angle != 0.0
            || self.followed.iter().any(|followed| followed.weight.at(time) > 0.0)
    }
}

impl Stage {
    /// From the canvas to the screen.
    pub fn view(&self, time: f64) -> Affine {
        let Some(camera) = &self.camera else { return Affine::IDENTITY };
        let Framing { mut centre, zoom, angle } = camera.framing.at(time);
        for followed in camera.followed.iter().filter(|followed| followed.weight.at(time) != 0.0) {
            centre += (self.bounds(followed.thing, time).center() - followed.origin) * followed.weight.at(time);
        }
        if camera.keeps_inside && zoom >= 1.0 {
            let inside = |at: f64, whole: f64| at.min(whole - whole / 2.0 / zoom).max(whole / 2.0 / zoom);
            centre = Point::new(inside(centre.x, self.canvas.width), inside(centre.y, self.canvas.height));
        }
        Affine::translate(-centre.to_vec2())
            .then_scale(zoom)
            .then_rotate(-angle)
            .then_translate(self.canvas.to_vec2() / 2.0)
    }
}
