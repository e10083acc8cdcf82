//! Where one thing is at one time. A thing may depend on its parents, and on the hosts of its journeys.

use kurbo::{Affine, Point, Rect, Vec2};
use twe_motion::{INSTANT, Lerp, progress, smooth};

use crate::{
    Placement, Stage, Thing, ThingId, about,
    geometry::{inverse, reach},
    journey::{Bearing, Host},
};

/// Things that circle each other depend on each other without end. Past this depth a host counts as standing still.
const MAX_HOSTS: u8 = 4;

#[derive(Clone, Copy)]
pub struct Locator<'a> {
    stage: &'a Stage,
    /// On the scene's clock.
    time: f64,
    /// Leaves out idling and effects that pass, for verbs that aim at a thing.
    is_steady: bool,
    hosts: u8,
}

impl Stage {
    pub(crate) fn live(&self, time: f64) -> Locator<'_> {
        Locator { stage: self, time, is_steady: false, hosts: 0 }
    }

    pub(crate) fn steady(&self, time: f64) -> Locator<'_> {
        Locator { is_steady: true, ..self.live(time) }
    }

    /// A thing's box on the canvas before the camera, whether or not it shows.
    pub fn bounds(&self, id: ThingId, time: f64) -> Rect {
        self.steady(time).bounds(id)
    }

    /// From a thing's own coordinates to the canvas before the camera.
    pub fn world(&self, id: ThingId, time: f64) -> Affine {
        self.steady(time).world(id)
    }

    /// What idling, effects and verbs have done to a thing, in its parent's coordinates.
    pub fn displacement(&self, id: ThingId, time: f64) -> Affine {
        let locator = self.live(time);
        let rest = self[id].placement(time + self[id].epoch).transform;
        locator.local(id, locator.parent_world(id)).transform * inverse(rest)
    }
}

impl Thing {
    /// Its body's placement, which glides from one revision to the next.
    pub fn placement(&self, time: f64) -> Placement {
        let begun = self.revisions.iter().take_while(|revision| revision.start <= time);
        begun.fold(self.body.placement(time, &self.value), |before, revision| {
            let after = revision.body.placement(time, &self.value);
            let share = smooth(progress(time, revision.start, revision.takes));
            let [from, to] = [before.area, after.area].map(|area| [area.x0, area.y0, area.x1, area.y1]);
            let [x0, y0, x1, y1] = from.lerp(to, share);
            Placement { area: Rect::new(x0, y0, x1, y1), ..after }
        })
    }

    /// How far `animate`'s `x` and `y` take it.
    fn animated_offset(&self, time: f64) -> Vec2 {
        let arranged = self.arranged_offset(time);
        let [x, y] = [(0, arranged.x), (1, arranged.y)].map(|(index, arranged)| {
            let Some(axis) = &self.properties.position[index] else { return 0.0 };
            axis.curve.at(time).of(axis.whole) - axis.rest.map_or(0.0, |rest| rest + arranged)
        });
        Vec2::new(x, y)
    }

    /// How far a copy stands from the original.
    fn arranged_offset(&self, time: f64) -> Vec2 {
        if self.arranged == Affine::IDENTITY {
            return Vec2::ZERO;
        }
        let Placement { transform, area } = self.placement(time);
        let pivot = transform * self.pivot_in(area);
        self.arranged * pivot - pivot
    }
}

impl Locator<'_> {
    pub fn parent_world(self, id: ThingId) -> Affine {
        self.stage[id].parent.map_or(Affine::IDENTITY, |parent| self.world(parent))
    }

    pub fn world(self, id: ThingId) -> Affine {
        let outer = self.parent_world(id);
        outer * self.local(id, outer).transform
    }

    pub fn bounds(self, id: ThingId) -> Rect {
        let outer = self.parent_world(id);
        let Placement { transform, area } = self.local(id, outer);
        reach(outer * transform, area)
    }

    /// Its pivot, on the canvas.
    pub fn pivot(self, id: ThingId) -> Point {
        let outer = self.parent_world(id);
        let Placement { transform, area } = self.local(id, outer);
        outer * transform * self.stage[id].pivot_in(area)
    }

    /// From a host's coordinates to those of a parent, whose own lead to the canvas by `outer`.
    pub fn onto(self, host: Host, outer: Affine) -> Affine {
        match host.thing.filter(|_| host.carries && self.hosts < MAX_HOSTS) {
            Some(thing) => inverse(outer) * Self { hosts: self.hosts + 1, ..self }.world(thing),
            None => host.onto,
        }
    }

    pub fn bearing(self, id: ThingId, outer: Affine) -> Bearing {
        let thing = &self.stage[id];
        let placement = thing.placement(self.time + thing.epoch);
        self.travel(thing, thing.arranged * placement.transform * thing.pivot_in(placement.area), outer)
    }

    /// `rest` is where its pivot is in its parent before anything moves it.
    fn travel(self, thing: &Thing, rest: Point, outer: Affine) -> Bearing {
        let time = self.time + thing.epoch;
        let begun = &thing.journeys[..thing.journeys.partition_point(|journey| journey.start <= time + INSTANT)];
        let first = begun.iter().rposition(|journey| journey.has_taken_over(time)).unwrap_or(0);
        let start = Bearing { point: rest + thing.room.at(time) + thing.animated_offset(time), angle: 0.0 };
        begun[first..]
            .iter()
            .fold(start, |before, journey| journey.bearing(before, self.onto(journey.host, outer), time))
    }

    /// Its placement in its parent with all that moves it. `outer` leads from that parent to the canvas.
    pub fn local(self, id: ThingId, outer: Affine) -> Placement {
        let thing = &self.stage[id];
        let time = self.time + thing.epoch;
        let Placement { transform, area } = thing.placement(time);
        let placed = thing.arranged * transform;
        let pivot = thing.pivot_in(area);
        let bearing = self.travel(thing, placed * pivot, outer);

        let properties = &thing.properties;
        let [right, down] = properties.shift.each_ref().map(|curve| curve.at(time));
        let [wide, high] = properties.stretch.each_ref().map(|curve| curve.at(time) * properties.scale.at(time));
        let turned =
            Affine::rotate(properties.rotate.at(time).to_radians() + bearing.angle).pre_scale_non_uniform(wide, high);
        // Skipped where it does nothing, so that a still thing keeps its exact pixels.
        let turned = if turned == Affine::IDENTITY { turned } else { about(pivot, turned) };
        let passing = if self.is_steady {
            Affine::IDENTITY
        } else {
            thing.play_transform(area, time) * thing.idle_transform(area, time)
        };
        let moved = Affine::translate(bearing.point - placed * pivot + Vec2::new(right, down));
        Placement { transform: moved * placed * turned * passing, area }
    }
}
