//! `become` and `send`.

use kurbo::Vec2;
use twe_motion::Ease;
use twe_script::Preset;

use super::{Director, timing};
use crate::{
    Move, ThingId,
    effects::{Becoming, Sending},
    geometry::inverse,
    journey::{Heading, Host, Journey, Route},
};

/// How far the way of what is sent bows.
const BOW: f64 = 0.16;

impl Director<'_> {
    pub(super) fn turn_into(&mut self) {
        let Some(id) = &self.event.r#become else { return };
        let Some(successors) = self.find(id) else { return };
        let holds = |outer: ThingId, inner: ThingId| self.stage.lineage(inner).any(|other| other == outer);
        if self.turns.iter().any(|turn| successors.iter().any(|into| holds(turn.id, *into) || holds(*into, turn.id))) {
            return self.refuse(
                "become",
                format!("`{}` is this thing, holds it or is a part of it", id.name),
                "name another thing",
            );
        }
        let takes = self.takes(timing::BECOME);
        let ease = self.ease(Ease::Smooth);
        let at_once = |is_exit: bool| Move::preset(Preset::None, is_exit, None, 0);
        // Several may become one, and one several.
        for index in 0..self.turns.len().max(successors.len()) {
            let turn = self.turns[index % self.turns.len()];
            let into = successors[index % successors.len()];
            if index < successors.len() {
                self.take_place(into, turn.id, turn.start);
                let start = turn.start + self.stage[into].epoch;
                self.stage[into].bring_in(at_once(false).at(start));
            }
            if index < self.turns.len() {
                self.stage[turn.id].add_move(at_once(true).at(turn.own_start + takes));
            }
            self.stage.becomings.push(Becoming { from: turn.id, into, start: turn.start, takes, ease });
        }
    }

    /// A successor that is drawn on top of a thing goes to wherever that has been moved. One drawn elsewhere stays there.
    fn take_place(&mut self, successor: ThingId, of: ThingId, time: f64) {
        let drawn = |id: ThingId| {
            let placement = self.stage[id].placement(0.0);
            (self.stage.parent_world(id, time) * self.stage[id].arranged * placement.transform)
                .transform_rect_bbox(placement.area)
        };
        let [old, new] = [of, successor].map(drawn);
        let now = self.stage.steady(time);
        let way = (now.bounds(of).center() - old.center()) - (now.bounds(successor).center() - new.center());
        if way != Vec2::ZERO && (old.contains(new.center()) || new.contains(old.center())) {
            let point = inverse(now.parent_world(successor)) * (now.pivot(successor) + way);
            let thing = &mut self.stage[successor];
            let journey = Journey {
                start: time + thing.epoch,
                takes: 0.0,
                ease: Ease::Smooth,
                route: Route::To { point, bow: 0.0 },
                host: Host::NONE,
                heading: Heading::Fixed(0.0),
                trail: None,
                goes_off: false,
            };
            thing.journeys.insert(thing.journeys.partition_point(|other| other.start <= journey.start), journey);
        }
    }

    pub(super) fn send(&mut self) {
        const STAGGER: f64 = 0.08;
        let Some((name, ids)) = self.event.send.as_ref().zip(self.event.to.as_ref()) else { return };
        let receivers: Vec<_> = ids.0.iter().filter_map(|id| self.find(id)).flatten().collect();
        let token = self.supplier.token(name, self.colour(), &self.event.at.key("send"));
        let Some(token) = token.filter(|_| !receivers.is_empty()) else { return };
        let stagger = self.event.stagger.map_or(STAGGER.min(1.0 / receivers.len() as f64), |stagger| stagger.0);
        for index in 0..self.turns.len().max(receivers.len()) {
            let turn = self.turns[index % self.turns.len()];
            let to = receivers[index % receivers.len()];
            let joins = |ends: [ThingId; 2]| self.stage.ids().rfind(|id| self.stage[*id].joins == ends.map(Some));
            let sending = Sending {
                token: token.clone(),
                from: turn.id,
                to,
                arrow: joins([turn.id, to]).or_else(|| joins([to, turn.id])),
                start: turn.start + stagger * (index / self.turns.len()) as f64,
                takes: self.takes(timing::SEND),
                ease: self.ease(Ease::Cruising(0.35)),
                bow: self.event.arc.map_or(BOW, |arc| *arc),
            };
            self.stage.sendings.push(sending);
        }
    }
}
