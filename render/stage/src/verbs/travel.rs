//! `moveTo`, `follow`, `orbit` and `swap`.

use std::{
    f64::consts::{FRAC_PI_2, TAU},
    sync::Arc,
};

use kurbo::{Point, Rect, Vec2};
use twe_display::scale_of;
use twe_motion::Ease;
use twe_script::{Destination, Id, Offstage, Preset, Side};

use super::{Director, Turn, timing};
use crate::{
    Move, Role, Stage, ThingId,
    geometry::{inverse, rim, union},
    journey::{Heading, Host, Journey, Route, Trail},
    way::Way,
};

/// How far a way bows: to another thing, to a point, and in a swap.
const BOW: f64 = 0.14;
const SLIGHT_BOW: f64 = 0.05;
const SWAP_BOW: f64 = 0.3;
/// Between things that stand side by side, on a canvas whose shorter side is 1080.
const GAP: f64 = 24.0;

/// Where one thing is to go.
#[derive(Clone, Copy)]
struct Goal {
    /// Of its pivot, on the canvas before the camera.
    point: Point,
    host: Option<ThingId>,
    /// It stands round its host, and faces the middle from this direction.
    around: Option<f64>,
}

impl Stage {
    /// Aims each journey to a thing at where that is when the journey ends, now that all of its verbs are known.
    pub(super) fn aim_again(&mut self) {
        let of_thing = |id: ThingId| (0..self[id].journeys.len()).map(move |index| (id, index));
        let mut journeys: Vec<_> = self.ids().flat_map(of_thing).collect();
        let end = |stage: &Self, (id, index): (ThingId, usize)| stage[id].journeys[index].end() - stage[id].epoch;
        journeys.sort_by(|a, b| end(self, *a).total_cmp(&end(self, *b)));
        for (id, index) in journeys {
            let Host { thing: Some(host), carries: false, .. } = self[id].journeys[index].host else { continue };
            let arrived = self.steady(end(self, (id, index)));
            self[id].journeys[index].host.onto = inverse(arrived.parent_world(id)) * arrived.world(host);
        }
    }

    /// The `viewBox` of the drawing that a thing is a part of, on the canvas, if what lies outside it would show.
    fn open_view(&self, id: ThingId, time: f64) -> Option<Rect> {
        let page = self.page_of(id)?;
        let Role::Page { view, is_cut: false } = self[page].role else { return None };
        Some(self.world(page, time).transform_rect_bbox(view))
    }
}

impl Director<'_> {
    /// The things that an id names, unless one of them is moved by this entry or lies in one that is.
    fn hosts(&mut self, id: &Id, key: &str) -> Option<Vec<ThingId>> {
        let hosts = self.find(id)?;
        let is_moved =
            |host: &ThingId| self.stage.lineage(*host).any(|outer| self.turns.iter().any(|turn| turn.id == outer));
        if hosts.iter().any(is_moved) {
            self.refuse(key, format!("`{}` is this thing or a part of it", id.name), "name another thing");
            return None;
        }
        Some(hosts)
    }

    fn host(&self, turn: Turn, thing: ThingId, carries: bool, time: f64) -> Host {
        let locator = self.stage.steady(time);
        Host { thing: Some(thing), carries, onto: inverse(locator.parent_world(turn.id)) * locator.world(thing) }
    }

    /// A journey with the entry's heading and trail.
    fn journey(&mut self, turn: Turn, route: Route, host: Host, takes: f64, ease: Ease) -> Journey {
        let now = self.stage.steady(turn.start);
        let bearing = now.bearing(turn.id, now.parent_world(turn.id));
        let heading = match &route {
            _ if !self.event.turn => Heading::Fixed(bearing.angle),
            Route::To { point, .. } => Heading::Fixed((host.onto * *point - bearing.point).angle()),
            Route::Along { .. } | Route::Orbit { .. } => Heading::Ahead,
        };
        let colour = self.colour().unwrap_or(self.supplier.palette()[0]);
        let trail = self.event.trail.then(|| Trail { colour, until: self.until() + turn.own_start - turn.start });
        Journey { start: turn.own_start, takes, ease: self.ease(ease), route, host, heading, trail, goes_off: false }
    }

    fn set_out(&mut self, turn: Turn, journey: Journey) {
        // A part that waits outside its drawing is not seen there.
        let waits = self
            .stage
            .open_view(turn.id, turn.start)
            .is_some_and(|view| !view.overlaps(self.stage.bounds(turn.id, turn.start)));
        let thing = &mut self.stage[turn.id];
        if waits && thing.journeys.is_empty() {
            thing.bring_in(Move::preset(Preset::Fade, false, None, 0).at(journey.start));
        }
        thing.journeys.insert(thing.journeys.partition_point(|other| other.start <= journey.start), journey);
    }

    fn go(&mut self, turn: Turn, goal: Goal, bow: f64, goes_off: bool) {
        let takes = self.takes(timing::MOVE);
        let end = turn.start + takes;
        let host = goal.host.map_or(Host::NONE, |host| self.host(turn, host, goal.around.is_some(), end));
        let point = inverse(self.stage.parent_world(turn.id, end) * host.onto) * goal.point;
        let bow = self.event.arc.map_or(bow, |arc| *arc * bow.signum());
        let mut journey =
            Journey { goes_off, ..self.journey(turn, Route::To { point, bow }, host, takes, Ease::Settling) };
        if let Some((angle, host)) = goal.around.filter(|_| self.event.turn).zip(goal.host) {
            let [across, down, ..] = self.stage.world(host, end).as_coeffs();
            journey.heading = Heading::WithHost(angle - FRAC_PI_2 - down.atan2(across));
        }
        self.set_out(turn, journey);
    }

    pub(super) fn move_to(&mut self) {
        match &self.event.move_to {
            Some(Destination::Thing(id)) => self.move_to_things(id),
            Some(Destination::Point([x, y])) => {
                let pivots = self
                    .turns
                    .iter()
                    .map(|turn| Rect::from_center_size(self.stage.steady(turn.start).pivot(turn.id), (0.0, 0.0)));
                let middle = union(pivots).unwrap_or_default().center();
                for turn in self.turns.clone() {
                    let end = turn.start + self.takes(timing::MOVE);
                    let page = self.stage.page_of(turn.id);
                    let (frame, whole) = match page.map(|page| (page, self.stage[page].role)) {
                        Some((page, Role::Page { view, .. })) => (self.stage.world(page, end), view.size()),
                        _ => (kurbo::Affine::IDENTITY, self.stage.canvas),
                    };
                    // Several things keep their formation.
                    let offset = self.stage.steady(turn.start).pivot(turn.id) - middle;
                    let point = frame * Point::new(x.of(whole.width), y.of(whole.height)) + offset;
                    let outside = self.stage.open_view(turn.id, end).filter(|view| !view.contains(point));
                    let is_out = !frame.transform_rect_bbox(whole.to_rect()).contains(point) && page.is_some();
                    self.go(turn, Goal { point, host: None, around: None }, SLIGHT_BOW, is_out);
                    let area = self.stage.bounds(turn.id, end);
                    if outside.is_some_and(|view| !view.overlaps(area)) {
                        let fade = Move::preset(Preset::Fade, true, None, 0);
                        self.stage[turn.id].add_move(fade.at(end + turn.own_start - turn.start - fade.duration));
                    }
                }
            }
            Some(Destination::Offstage(edge)) => {
                for turn in self.turns.clone() {
                    let point = self.offstage(turn, *edge);
                    self.go(turn, Goal { point, host: None, around: None }, SLIGHT_BOW, true);
                }
            }
            None => {}
        }
    }

    fn offstage(&self, turn: Turn, edge: Offstage) -> Point {
        let area = self.stage.bounds(turn.id, turn.start + self.takes(timing::MOVE));
        let outside =
            self.stage.canvas.to_rect().inset(area.size().max_side() * 0.3 + self.stage.canvas.max_side() * 0.04);
        self.stage.steady(turn.start).pivot(turn.id)
            + match edge {
                Offstage::Left => Vec2::new(outside.x0 - area.x1, 0.0),
                Offstage::Right => Vec2::new(outside.x1 - area.x0, 0.0),
                Offstage::Top => Vec2::new(0.0, outside.y0 - area.y1),
                Offstage::Bottom => Vec2::new(0.0, outside.y1 - area.y0),
            }
    }

    /// Where the id has copies, the travellers are dealt out among them.
    fn move_to_things(&mut self, id: &Id) {
        let Some(hosts) = self.hosts(id, "moveTo") else { return };
        for (index, host) in hosts.iter().enumerate() {
            let party: Vec<_> = self.turns.iter().skip(index).step_by(hosts.len()).copied().collect();
            match self.event.side.unwrap_or(if party.len() > 1 { Side::Around } else { Side::On }) {
                Side::Around => self.surround(party, *host),
                side => self.stand_by(&party, *host, side),
            }
        }
    }

    fn stand_by(&mut self, party: &[Turn], host: ThingId, side: Side) {
        let end = party.last().map_or(0.0, |turn| turn.start) + self.takes(timing::MOVE);
        let arrived = self.stage.steady(end);
        let Some(own) = union(party.iter().map(|turn| arrived.bounds(turn.id))) else { return };
        let target = arrived.bounds(host);
        let apart = (target.size() + own.size()).to_vec2() / 2.0 + Vec2::splat(GAP * self.stage.unit());
        let centre = target.center()
            + match side {
                Side::Left => Vec2::new(-apart.x, 0.0),
                Side::Right => Vec2::new(apart.x, 0.0),
                Side::Above => Vec2::new(0.0, -apart.y),
                Side::Below => Vec2::new(0.0, apart.y),
                Side::On | Side::Around => Vec2::ZERO,
            };
        // A lone thing with a pivot of its own lands on it, as a pin does on its point.
        let handle = match party {
            [only] if side == Side::On => arrived.pivot(only.id),
            _ => own.center(),
        };
        let points: Vec<_> = party.iter().map(|turn| arrived.pivot(turn.id) + (centre - handle)).collect();
        for (turn, point) in party.iter().zip(points) {
            self.go(*turn, Goal { point, host: Some(host), around: None }, BOW, false);
        }
    }

    /// Evenly, and in the order that they come from, so that their ways do not cross.
    fn surround(&mut self, mut party: Vec<Turn>, host: ThingId) {
        let takes = self.takes(timing::MOVE);
        let bearing = |stage: &Stage, turn: &Turn| {
            (stage.bounds(turn.id, turn.start).center() - stage.bounds(host, turn.start + takes).center()).angle()
        };
        let Some(nearest) = party.first().map(|turn| bearing(self.stage, turn)) else { return };
        // A ring has a place at the top, so that it can be drawn to fit. One alone comes the shortest way.
        let step = TAU / party.len() as f64;
        let first = if party.len() == 1 { nearest } else { ((nearest + FRAC_PI_2) / step).round() * step - FRAC_PI_2 };
        party.sort_by_cached_key(|turn| ((bearing(self.stage, turn) - nearest).rem_euclid(TAU) * 1e6) as u64);
        for (index, turn) in party.iter().enumerate() {
            let arrived = self.stage.steady(turn.start + takes);
            let own = arrived.bounds(turn.id);
            let angle = first + step * index as f64;
            let way = Vec2::from_angle(angle);
            let centre = rim(arrived.bounds(host), way) + way * own.size().max_side() * 0.36;
            let point = centre + (arrived.pivot(turn.id) - own.center());
            self.go(*turn, Goal { point, host: Some(host), around: Some(angle) }, BOW, false);
        }
    }

    pub(super) fn follow(&mut self) {
        let Some(id) = &self.event.follow else { return };
        let Some(hosts) = self.hosts(id, "follow") else { return };
        let laps = self.event.laps.map_or(1.0, |laps| *laps);
        let takes = self.takes(timing::of_laps(self.event));
        let posed = self.stage.pose(self.turns[0].start);
        let ways: Option<Vec<_>> = hosts.iter().map(|host| Way::longest(&posed.line(*host)?).map(Arc::new)).collect();
        let Some(ways) = ways else {
            return self.refuse(
                "follow",
                format!("`{}` has no line to follow", id.name),
                "name a path, a shape or an arrow; or use `moveTo`",
            );
        };
        for (index, turn) in self.turns.clone().into_iter().enumerate() {
            let host = hosts[index % hosts.len()];
            let way = ways[index % hosts.len()].clone();
            let here = inverse(self.stage.world(host, turn.start)) * self.stage.steady(turn.start).pivot(turn.id);
            let nearest = way.nearest(here);
            let [start, end] = if laps < 0.0 { [way.length(), 0.0] } else { [0.0, way.length()] };
            // On an open line it goes on from where it stands, if it stands on the line and not at its end.
            let goes_on =
                way.point(nearest).distance(here) < way.length() * 0.02 && (end - nearest).abs() > way.length() * 0.02;
            let from = if way.is_closed || goes_on { nearest } else { start };
            let to = from + laps * way.length();
            let distance = if way.is_closed { to - from } else { to.clamp(0.0, way.length()) - from };
            let host = self.host(turn, host, true, turn.start);
            let journey = self.journey(turn, Route::Along { way, from, distance }, host, takes, cruising(takes));
            self.set_out(turn, journey);
        }
    }

    pub(super) fn orbit(&mut self) {
        let Some(hosts) = self.event.orbit.as_ref().and_then(|id| self.hosts(id, "orbit")) else { return };
        let takes = self.takes(timing::of_laps(self.event)).max(0.01);
        let laps = self.event.laps.map(|laps| *laps).or(self.event.duration.map(|_| 1.0));
        for (index, turn) in self.turns.clone().into_iter().enumerate() {
            let thing = hosts[index % hosts.len()];
            let now = self.stage.steady(turn.start);
            let outer = now.parent_world(turn.id);
            let host = self.host(turn, thing, true, turn.start);
            let centre = inverse(now.world(thing)) * now.pivot(thing);
            let outwards = now.bearing(turn.id, outer).point - host.onto * centre;
            // One that stands on its host first steps clear of it.
            let clear =
                (now.bounds(thing).size().max_side() + now.bounds(turn.id).size().max_side()) * 0.6 / scale_of(outer);
            let natural = if outwards.length() < clear * 0.1 { clear } else { outwards.length() };
            let radius = self.event.radius.map_or(natural, |radius| *radius);
            let route = Route::Orbit { centre, radius, angle: outwards.angle(), laps };
            let journey = self.journey(turn, route, host, takes, cruising(takes));
            self.set_out(turn, journey);
        }
    }

    pub(super) fn swap(&mut self) {
        let Some(others) = self.event.swap.as_ref().and_then(|id| self.hosts(id, "swap")) else { return };
        if others.len() != self.turns.len() {
            return self.refuse("swap", "`swap` needs as many things on each side", "name one copy, as in `cell[0]`");
        }
        for (turn, other) in self.turns.clone().into_iter().zip(others) {
            let now = self.stage.steady(turn.start);
            let way = now.bounds(other).center() - now.bounds(turn.id).center();
            let [there, here] = [now.pivot(turn.id) + way, now.pivot(other) - way];
            let theirs = Turn { id: other, own_start: turn.start + self.stage[other].epoch, ..turn };
            // One passes over and the other under. Upright ways bow to opposite sides already.
            let under = if way.x == 0.0 { SWAP_BOW } else { -SWAP_BOW };
            self.go(turn, Goal { point: there, host: None, around: None }, SWAP_BOW, false);
            self.go(theirs, Goal { point: here, host: None, around: None }, under, false);
        }
    }
}

/// An even speed, with about half a second to start and to stop.
fn cruising(takes: f64) -> Ease {
    Ease::Cruising((0.6 / takes).clamp(0.02, 0.45))
}
