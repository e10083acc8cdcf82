//! Who stands where, and when they walk.

use std::ops::Range;

use twe_script::{Action, StagePlace};

use crate::{Beat, acting::action_time, walk::Walk};

/// The most characters on the stage at once.
const MOST: usize = 4;

/// A direction that cannot be followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Misdirection {
    #[error("is on stage already")]
    AlreadyThere,
    #[error("is not on stage")]
    NotThere,
    #[error("would be the fifth on stage, and there is room for four")]
    Crowded,
}

/// One character's way through a scene. The wings are at infinity until the view is known.
#[derive(Debug, Clone)]
pub(crate) struct Route {
    pub start: f64,
    pub walks: Vec<Walk>,
}

impl Route {
    /// The last walk that has begun.
    pub fn walk(&self, time: f64) -> Option<&Walk> {
        self.walks[..self.walks.partition_point(|walk| walk.time.start <= time)].last()
    }

    /// Where they stand, or are walking to.
    pub fn mark(&self, time: f64) -> f64 {
        self.walk(time).map_or(self.start, |walk| walk.to)
    }
}

pub struct Blocking {
    pub(crate) routes: Vec<Route>,
    /// From the leftmost place that anyone stands on to the rightmost.
    pub span: Range<f64>,
    /// Beyond these, a character cannot be seen.
    pub(crate) wings: Range<f64>,
    /// With the index of the beat, or `None` for the opening line-up.
    pub errors: Vec<(Option<usize>, Misdirection)>,
}

fn sign(place: StagePlace) -> f64 {
    match place {
        StagePlace::Left => -1.0,
        StagePlace::Center => 0.0,
        StagePlace::Right => 1.0,
    }
}

impl Blocking {
    /// `opening` stands there at the start, left to right. `gap` is the room between two of `count` characters.
    pub fn new(count: usize, opening: &[usize], beats: &[Beat<'_>], gap: f64) -> Self {
        let routes = vec![Route { start: f64::INFINITY, walks: Vec::new() }; count];
        let mut blocking = Self { routes, span: 0.0..0.0, wings: f64::MIN..f64::MAX, errors: Vec::new() };
        for (rank, who) in opening.iter().enumerate() {
            blocking.routes[*who].start = (rank as f64 - (opening.len() - 1) as f64 / 2.0) * gap;
        }
        blocking.errors.extend((opening.len() > MOST).then_some((None, Misdirection::Crowded)));
        let mut line = opening.to_vec();
        for (index, beat) in beats.iter().enumerate() {
            let result = beat.who.map_or(Ok(()), |who| blocking.follow(who, beat, &mut line, gap));
            blocking.errors.extend(result.err().map(|error| (Some(index), error)));
        }
        let marks = blocking.routes.iter().flat_map(|it| it.walks.iter().map(|walk| walk.to).chain([it.start]));
        let spans = marks.filter(|x| x.is_finite()).map(|x| x..x);
        blocking.span = spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default();
        blocking
    }

    /// `line` is who is on stage, left to right.
    fn follow(&mut self, who: usize, beat: &Beat<'_>, line: &mut Vec<usize>, gap: f64) -> Result<(), Misdirection> {
        let (start, is_there) = (beat.time.start, line.contains(&who));
        let here = self.routes[who].mark(start);
        let action = match beat.action {
            Some(Action::Enter) if is_there => return Err(Misdirection::AlreadyThere),
            Some(Action::Enter) if line.len() >= MOST => return Err(Misdirection::Crowded),
            Some(Action::Enter) => Action::Enter,
            _ if !is_there && (beat.action.is_some() || beat.gesture.is_some()) => return Err(Misdirection::NotThere),
            None | Some(Action::Jump) => return Ok(()),
            Some(action) => action,
        };
        let time = start..start + action_time(action);
        line.retain(|other| *other != who);
        let (nearer, given) = (if here < 0.0 { -1.0 } else { 1.0 }, beat.to.map(sign));
        if action == Action::Exit {
            let to = given.filter(|side| *side != 0.0).unwrap_or(nearer) * f64::INFINITY;
            // They leave as the beat ends, so that its words and its mood are seen first.
            let time = (beat.time.end - action_time(action)).max(start)..beat.time.end;
            self.routes[who].walks.push(Walk { time, from: here, to });
            return Ok(());
        }
        let side = given.unwrap_or(match action {
            Action::Enter if line.is_empty() => 0.0,
            Action::Enter if line.iter().map(|it| self.routes[*it].mark(start)).sum::<f64>() > 1.0 => -1.0,
            Action::Enter => 1.0,
            _ => -nearer,
        });
        let mut to = side * gap * line.len().max(1) as f64 / 2.0;
        // Someone who is there already still takes a step that way.
        to += if (to - here).abs() < 1.0 { side * gap * 0.3 } else { 0.0 };
        let rank = match side {
            0.0 if is_there => line.partition_point(|it| self.routes[*it].mark(start) < here.clamp(-1.0, 1.0)),
            _ => ((side + 1.0) / 2.0 * line.len() as f64).round() as usize,
        };
        let from =
            if is_there { here } else { f64::INFINITY * if rank * 2 < line.len() || to < 0.0 { -1.0 } else { 1.0 } };
        self.routes[who].walks.extend((from != to).then(|| Walk { time: time.clone(), from, to }));
        let (left, right) = line.split_at(rank);
        self.make_room(left.iter().rev(), to, -gap, &time);
        self.make_room(right.iter(), to, gap, &time);
        line.insert(rank, who);
        Ok(())
    }

    /// Moves `others`, the nearest first, until each is `gap` beyond the one before.
    fn make_room<'a>(&mut self, others: impl Iterator<Item = &'a usize>, mut edge: f64, gap: f64, time: &Range<f64>) {
        for other in others {
            let route = &mut self.routes[*other];
            let from = route.mark(time.start);
            edge = if (from - edge) / gap < 0.99 { edge + gap } else { from };
            route.walks.extend((edge != from).then_some(Walk { time: time.start + 0.2..time.end, from, to: edge }));
        }
    }

    /// Brings the wings in to just outside the widest view.
    pub fn set_view(&mut self, view: Range<f64>) {
        const HALF_BODY: f64 = 290.0;
        self.wings = view.start - HALF_BODY..view.end + HALF_BODY;
        for route in &mut self.routes {
            let ends = route.walks.iter_mut().flat_map(|walk| [&mut walk.from, &mut walk.to]);
            ends.chain([&mut route.start]).for_each(|x| *x = x.clamp(self.wings.start, self.wings.end));
        }
    }

    /// Where someone stands or is walking to, unless that is off the stage.
    pub fn mark(&self, who: usize, time: f64) -> Option<f64> {
        Some(self.routes[who].mark(time)).filter(|x| self.shows(*x))
    }

    pub fn shows(&self, x: f64) -> bool {
        x > self.wings.start + 1e-6 && x < self.wings.end - 1e-6
    }
}
