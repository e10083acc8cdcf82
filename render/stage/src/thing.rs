//! One thing on the stage, with all that will happen to it.

use std::{ops::Range, sync::Arc};

use kurbo::{Affine, Point, Rect, Vec2};
use peniko::Color;
use twe_cast::LooseFace;
use twe_motion::{Curve, Dice, INSTANT, Span, Track};
use twe_script::{Idle, Pivot};

use crate::{
    Body, Label, Light, Move,
    effects::{Marking, Playing},
    ink::Tints,
    journey::Journey,
};

/// A thing's index on its stage. It is the same in every frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ThingId(pub(crate) usize);

/// The depths of a scene, from back to front.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Plane {
    Background,
    Layers,
    Cast,
    /// The camera does not move it.
    Front,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// Something to look at.
    Subject,
    /// It is there for its children, as a row or a drawing is.
    Container,
    /// A drawing's own coordinates, with its `viewBox` and whether it shows nothing outside that.
    Page { view: Rect, is_cut: bool },
    /// It covers the canvas, behind all else.
    Ground,
}

/// One coordinate that a script animates.
#[derive(Clone)]
pub struct Axis {
    pub curve: Curve<Span>,
    /// What shares are of.
    pub whole: f64,
    /// The value that means where it is already. `None` where the value is a shift.
    pub rest: Option<f64>,
}

/// The numbers that move and turn a thing.
#[derive(Clone)]
pub struct Properties {
    pub position: [Option<Axis>; 2],
    pub shift: [Curve<f64>; 2],
    pub stretch: [Curve<f64>; 2],
    pub scale: Curve<f64>,
    /// Degrees.
    pub rotate: Curve<f64>,
    pub opacity: Curve<f64>,
}

impl Default for Properties {
    fn default() -> Self {
        let zero = || Curve::constant(0.0);
        let one = || Curve::constant(1.0);
        Self {
            position: [None, None],
            shift: [zero(), zero()],
            stretch: [one(), one()],
            scale: one(),
            rotate: zero(),
            opacity: one(),
        }
    }
}

/// A blur of a thing's own shape, behind it: a shadow or a glow.
#[derive(Debug, Clone, Copy)]
pub struct Halo {
    pub offset: Vec2,
    pub sigma: f64,
    pub colour: Color,
}

/// The body that a thing takes on at some time.
#[derive(Clone)]
pub(crate) struct Revision {
    pub start: f64,
    pub takes: f64,
    pub body: Arc<dyn Body>,
}

/// Its times are on its own clock, which is the scene's unless it is kept from an earlier one.
#[derive(Clone)]
pub struct Thing {
    /// The id that the script gives it.
    pub name: Option<String>,
    /// What else finds it: a bar's label, an item's text, a layer's type.
    pub alias: Option<String>,
    /// Its index in the timeline's list of layers, for checks.
    pub source: Option<usize>,
    pub role: Role,
    pub plane: Plane,
    pub body: Arc<dyn Body>,
    pub life: Range<f64>,
    /// The script says when it starts.
    pub is_timed: bool,
    /// Its entrances and exits, in order.
    pub moves: Vec<Move>,
    pub properties: Properties,
    /// In its own coordinates.
    pub pivot: Option<Pivot>,
    pub idle: Option<Idle>,
    pub halos: Vec<Halo>,
    pub face: Option<LooseFace>,
    pub light: Option<Light>,
    pub labels: Vec<Label>,
    /// How it steps aside for neighbours that come and go.
    pub room: Track<Vec2>,
    /// The things at the ends of an arrow.
    pub joins: [Option<ThingId>; 2],
    pub(crate) parent: Option<ThingId>,
    pub(crate) children: Vec<ThingId>,
    /// Its clock's time when the scene starts.
    pub(crate) epoch: f64,
    /// Which of several copies it is or lies in, and where that stands against the original.
    pub(crate) copy: Option<usize>,
    pub(crate) arranged: Affine,
    pub(crate) dice: Dice,
    pub(crate) journeys: Vec<Journey>,
    pub(crate) revisions: Vec<Revision>,
    pub(crate) plays: Vec<Playing>,
    pub(crate) marks: Vec<Marking>,
    pub(crate) tints: Tints,
    pub(crate) value: Track<f64>,
    /// How far a spotlight on something else has dimmed it, on the scene's clock.
    pub(crate) dimness: Track<f64>,
}

impl Thing {
    /// A thing with no name that is always there, and does nothing.
    pub fn new(body: Arc<dyn Body>) -> Self {
        Self {
            name: None,
            alias: None,
            source: None,
            role: Role::Subject,
            plane: Plane::Layers,
            body,
            life: 0.0..f64::INFINITY,
            is_timed: false,
            moves: Vec::new(),
            properties: Properties::default(),
            pivot: None,
            idle: None,
            halos: Vec::new(),
            face: None,
            light: None,
            labels: Vec::new(),
            room: Track::default(),
            joins: [None; 2],
            parent: None,
            children: Vec::new(),
            epoch: 0.0,
            copy: None,
            arranged: Affine::IDENTITY,
            dice: Dice::new(0),
            journeys: Vec::new(),
            revisions: Vec::new(),
            plays: Vec::new(),
            marks: Vec::new(),
            tints: Tints::default(),
            value: Track::default(),
            dimness: Track::default(),
        }
    }

    pub fn parent(&self) -> Option<ThingId> {
        self.parent
    }

    pub fn children(&self) -> &[ThingId] {
        &self.children
    }

    /// Has its main fill and the colour of its text follow these curves, until a verb sets them.
    pub fn animate_colours(&mut self, fill: Option<Curve<Color>>, text: Option<Curve<Color>>) {
        self.tints.animated = [fill, None, text];
    }

    /// Whether it is meant to be on its way out of sight, at a time of the scene's.
    pub fn is_sent_off(&self, time: f64) -> bool {
        let last = self.journeys.iter().rfind(|journey| journey.start <= time + self.epoch);
        last.is_some_and(|journey| journey.goes_off)
    }

    /// Whether a verb takes it anywhere.
    pub fn has_journeys(&self) -> bool {
        !self.journeys.is_empty()
    }

    /// Whether a verb or an animation takes it anywhere.
    pub fn travels(&self) -> bool {
        !self.journeys.is_empty() || self.properties.position.iter().any(Option::is_some)
    }

    /// Whether it is there at a time of its own clock, if its parent is.
    pub(crate) fn shows(&self, time: f64) -> bool {
        let has_begun = |start: f64| time >= start - INSTANT;
        let is_in = match self.moves.iter().rfind(|motion| has_begun(motion.start)) {
            Some(last) => !last.is_exit || !has_begun(last.end()),
            None => self.moves.first().is_none_or(|first| first.is_exit),
        };
        is_in && has_begun(self.life.start) && !has_begun(self.life.end)
    }

    pub(crate) fn moves_under_way(&self, time: f64) -> impl Iterator<Item = &Move> {
        self.moves.iter().filter(move |motion| motion.is_under_way(time))
    }

    pub(crate) fn add_move(&mut self, motion: Move) {
        self.moves.insert(self.moves.partition_point(|other| other.start <= motion.start), motion);
    }

    /// Brings it in with `motion`. Unless it has left before then, this takes the place of its first entrance.
    pub(crate) fn bring_in(&mut self, motion: Move) {
        if !self.moves.iter().any(|other| other.is_exit && other.start <= motion.start) {
            self.moves.retain(|other| other.is_exit || other.start > motion.start);
            self.life.start = self.life.start.min(motion.start);
            self.is_timed = true;
        }
        self.add_move(motion);
    }

    /// The body that it has or is taking on.
    pub(crate) fn body_at(&self, time: f64) -> &Arc<dyn Body> {
        self.revisions.iter().rfind(|revision| revision.start <= time).map_or(&self.body, |revision| &revision.body)
    }

    /// `area` is what its body fills.
    pub fn pivot_in(&self, area: Rect) -> Point {
        match self.pivot {
            None => area.center(),
            Some(Pivot::Point([x, y])) => Point::new(*x, *y),
            Some(Pivot::Anchor(anchor)) => {
                area.origin() + Vec2::new(anchor.shares().x * area.width(), anchor.shares().y * area.height())
            }
        }
    }

    /// When it has come in and built itself up, on the scene's clock.
    pub fn settles(&self) -> f64 {
        let entered = self.moves.first().filter(|first| !first.is_exit).map_or(self.life.start, Move::end);
        entered.max(self.body.settles()) - self.epoch
    }

    /// When it first shows, on the scene's clock.
    pub fn arrives(&self) -> f64 {
        self.moves.first().filter(|first| !first.is_exit).map_or(self.life.start, |first| first.start) - self.epoch
    }

    /// When it starts to leave for good, on the scene's clock.
    pub fn leaves(&self) -> f64 {
        self.moves.last().filter(|last| last.is_exit).map_or(self.life.end, |last| last.start) - self.epoch
    }
}
