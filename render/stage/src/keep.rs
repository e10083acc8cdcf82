//! Carries things on into the next scene, as they ended.

use std::collections::HashMap;

use kurbo::Affine;
use twe_motion::{INSTANT, Track};

use crate::{Stage, ThingId};

impl Stage {
    /// Adds things of the scene before, each with all below it, under the parent that it is listed with. Their clocks
    /// run on from `length`, that scene's, so they go on idling and circling. Gives each one's id here.
    pub fn keep(&mut self, before: &Self, length: f64, kept: &[(ThingId, ThingId)]) -> Vec<ThingId> {
        let grafts: Vec<_> = kept.iter().map(|(id, parent)| self.graft(before.family_of(*id), Some(*parent))).collect();
        let copies: HashMap<_, _> = grafts.iter().flatten().copied().collect();
        let ended = before.steady(length);
        for (old, new) in grafts.iter().flatten() {
            let thing = &mut self[*new];
            thing.epoch += length;
            thing.dice = before[*old].dice;
            thing.is_timed = false;
            thing.dimness = Track::default();
            thing.marks.clear();
            if thing.life.end >= thing.epoch - INSTANT {
                thing.life.end = f64::INFINITY;
            }
            for host in thing.journeys.iter_mut().map(|journey| &mut journey.host) {
                host.onto = ended.onto(*host, ended.parent_world(*old));
                host.thing = host.thing.and_then(|thing| copies.get(&thing).copied()).filter(|_| host.carries);
            }
            thing.joins = thing.joins.map(|end| copies.get(&end?).copied());
        }
        grafts.iter().map(|graft| graft[0].1).collect()
    }

    /// From the coordinates of a thing's parent to the canvas before the camera.
    pub fn parent_world(&self, id: ThingId, time: f64) -> Affine {
        self.steady(time).parent_world(id)
    }
}
