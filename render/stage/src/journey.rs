//! Where verbs take a thing: to a point, along a line, or round another thing.

use std::{f64::consts::TAU, sync::Arc};

use kurbo::{Affine, Point, Vec2};
use peniko::Color;
use twe_motion::{Ease, INSTANT, progress, smooth};

use crate::{
    ThingId,
    geometry::{along_arc, turn_between},
    way::Way,
};

/// Seconds that a thing takes to get onto a line or an orbit.
const JOINING: f64 = 0.5;

/// Its points are in the coordinates of the journey's host.
#[derive(Clone)]
pub enum Route {
    To {
        point: Point,
        bow: f64,
    },
    Along {
        way: Arc<Way>,
        from: f64,
        distance: f64,
    },
    /// The radius and the angle are in the traveller's parent. With no `laps` it goes on, at one lap for each `takes`.
    Orbit {
        centre: Point,
        radius: f64,
        angle: f64,
        laps: Option<f64>,
    },
}

/// The thing that a route is laid against.
#[derive(Clone, Copy)]
pub struct Host {
    pub thing: Option<ThingId>,
    /// The route moves with it. Otherwise the route stays where the host is when the journey ends.
    pub carries: bool,
    /// From the host's coordinates to those of the traveller's parent, where the route stays.
    pub onto: Affine,
}

impl Host {
    /// For a route in the parent's own coordinates.
    pub const NONE: Self = Self { thing: None, carries: false, onto: Affine::IDENTITY };
}

#[derive(Clone, Copy)]
pub enum Heading {
    /// Radians, in the parent.
    Fixed(f64),
    /// Radians, in the host.
    WithHost(f64),
    Ahead,
}

#[derive(Clone, Copy)]
pub struct Trail {
    pub colour: Color,
    pub until: f64,
}

#[derive(Clone)]
pub struct Journey {
    pub start: f64,
    pub takes: f64,
    pub ease: Ease,
    pub route: Route,
    pub host: Host,
    pub heading: Heading,
    pub trail: Option<Trail>,
    /// It is meant to end out of sight.
    pub goes_off: bool,
}

/// Where a thing's pivot is in its parent, and how far its journeys have turned it.
#[derive(Debug, Clone, Copy)]
pub struct Bearing {
    pub point: Point,
    pub angle: f64,
}

impl Journey {
    pub fn end(&self) -> f64 {
        self.start + self.takes
    }

    fn joining(&self) -> f64 {
        if matches!(self.route, Route::To { .. }) { self.takes } else { JOINING.min(self.takes / 2.0) }
    }

    /// Whether the journeys before it no longer matter.
    pub fn has_taken_over(&self, time: f64) -> bool {
        time >= self.start + self.joining() - INSTANT
    }

    /// `before` is where the thing would be without this journey, and `onto` leads from the host to the parent.
    pub fn bearing(&self, before: Bearing, onto: Affine, time: f64) -> Bearing {
        let share = self.ease.at(progress(time, self.start, self.takes));
        let joined = smooth(progress(time, self.start, self.joining()));
        let turned = |way: Vec2| onto * way.to_point() - onto * Point::ZERO;
        let (point, ahead) = match &self.route {
            Route::To { point, bow } => (along_arc(before.point, onto * *point, *bow, share), Vec2::ZERO),
            Route::Along { way, from, distance } => {
                let along = from + distance * share;
                (before.point.lerp(onto * way.point(along), joined), turned(way.direction(along)) * distance.signum())
            }
            Route::Orbit { centre, radius, angle, laps } => {
                let since = (time - self.start).max(0.0);
                // It gets up to speed as it joins.
                let endless = (since - self.joining() * (1.0 - (-since / self.joining()).exp())) / self.takes;
                let outwards = Vec2::from_angle(angle + TAU * laps.map_or(endless, |laps| laps * share));
                let point = onto * *centre + outwards * *radius;
                (before.point.lerp(point, joined), outwards.turn_90() * laps.unwrap_or(1.0).signum())
            }
        };
        let angle = match self.heading {
            Heading::Fixed(angle) => angle,
            Heading::WithHost(angle) => turned(Vec2::from_angle(angle)).angle(),
            Heading::Ahead => ahead.angle(),
        };
        Bearing { point, angle: before.angle + turn_between(before.angle, angle) * joined }
    }
}
