//! Chooses where each label stands: clear of ink and of other labels, and moving only when staying would be worse.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use kurbo::Rect;
use twe_display::Node;
use twe_motion::{Ease, Track};
use twe_script::Side;

use super::{Label, Spot, crowding::Crowding, kept_in};
use crate::{Plane, Stage, ThingId, is_only_lines, way::Way};

/// Seconds between the moments that are looked at, and the most of those in a scene.
const INTERVAL: f64 = 0.3;
const MAX_MOMENTS: f64 = 100.0;
/// From its thing, on a canvas whose shorter side is 1080.
const GAPS: [f64; 3] = [16.0, 80.0, 170.0];
/// The directions, the most natural first.
const ANGLES: [f64; 8] = [FRAC_PI_2, -FRAC_PI_2, 0.0, PI, -FRAC_PI_4, -3.0 * FRAC_PI_4, FRAC_PI_4, 3.0 * FRAC_PI_4];
/// What a move costs, in seconds of lying wholly on a shape.
const MOVE_COST: f64 = 0.8;
/// What it costs to stand on another side than the script says. Lying on text, or pushed onto its thing, costs more.
const OTHER_SIDE_COST: f64 = 1.3;
/// Seconds that a move takes.
const MOVE: f64 = 0.5;

/// A place that a label could take, and what it costs even where nothing is in the way.
#[derive(Clone, Copy)]
struct Candidate {
    spot: Spot,
    cost: f64,
}

fn candidates(side: Option<Side>, unit: f64) -> Vec<Candidate> {
    let wanted = match side {
        Some(Side::Below) => Some(0),
        Some(Side::Above) => Some(1),
        Some(Side::Right) => Some(2),
        Some(Side::Left) => Some(3),
        Some(Side::On | Side::Around) | None => None,
    };
    let preference = move |rank: usize| match wanted {
        Some(wanted) if wanted == rank => 0.0,
        Some(_) => OTHER_SIDE_COST + 0.012 * rank as f64,
        None => 0.012 * rank as f64,
    };
    let at_gap = |(far, gap): (usize, f64)| {
        let candidate = move |(rank, angle): (usize, &f64)| Candidate {
            spot: Spot { angle: *angle, gap: gap * unit },
            cost: 0.16 * far as f64 + preference(rank),
        };
        ANGLES.iter().enumerate().map(candidate)
    };
    GAPS.into_iter().enumerate().flat_map(at_gap).collect()
}

/// The choice at each moment that makes the sum of `costs` and moves least (Viterbi's algorithm).
fn cheapest(costs: &[Vec<f64>]) -> Vec<usize> {
    let least = |totals: &[f64]| (0..totals.len()).min_by(|a, b| totals[*a].total_cmp(&totals[*b])).unwrap_or(0);
    let mut totals = vec![0.0; costs.first().map_or(0, Vec::len)];
    let mut came_from = Vec::new();
    for moment in costs {
        let best = least(&totals);
        let moved = totals[best] + MOVE_COST;
        came_from
            .push(Vec::from_iter((0..totals.len()).map(|choice| if totals[choice] <= moved { choice } else { best })));
        totals = totals.iter().zip(moment).map(|(total, cost)| total.min(moved) + cost).collect();
    }
    let mut choice = least(&totals);
    let mut choices: Vec<_> = came_from
        .iter()
        .rev()
        .map(|before| {
            let now = choice;
            choice = before[now];
            now
        })
        .collect();
    choices.reverse();
    choices
}

/// One moment that is looked at.
struct Look {
    time: f64,
    crowding: Crowding,
    /// For each label, what it names then, if it shows.
    subjects: Vec<Option<Rect>>,
}

impl Stage {
    /// Call it last, since it looks at the scene through the camera. `length` is the scene's.
    pub fn place_labels(&mut self, length: f64) {
        let of_thing = |id: ThingId| (0..self[id].labels.len()).map(move |index| (id, index));
        let labels: Vec<_> = self.ids().flat_map(of_thing).collect();
        if labels.is_empty() {
            return;
        }
        for (id, index) in &labels {
            self[*id].labels[*index].point = self.middle_of_line(*id, length);
        }
        let count = (length / INTERVAL).clamp(1.0, MAX_MOMENTS).ceil();
        let interval = length / count;
        let mut looks: Vec<_> =
            (0..count as u32).map(|step| self.look((f64::from(step) + 0.5) * interval, &labels)).collect();
        for (number, (id, index)) in labels.into_iter().enumerate() {
            self[id].labels[index].spot = self.place(&self[id].labels[index], number, &mut looks, interval);
        }
    }

    /// The middle of a thing that is an open line.
    fn middle_of_line(&self, id: ThingId, length: f64) -> Option<kurbo::Point> {
        let posed = self.pose(self[id].settles().clamp(0.0, length));
        let line = posed.line(id).filter(|_| is_only_lines(&posed.portrait(id)))?;
        let way = Way::longest(&line).filter(|way| !way.is_closed)?;
        // A figure made of strokes, such as a Y, has no line that runs from one end of it to the other.
        let across = self[id].placement(posed.time).area.size().to_vec2().length();
        if way.point(0.0).distance(way.point(way.length())) < across * 0.7 {
            return None;
        }
        Some(way.point(way.length() / 2.0))
    }

    fn look(&self, time: f64, labels: &[(ThingId, usize)]) -> Look {
        let posed = self.pose(time);
        let planes = [Plane::Background, Plane::Layers, Plane::Cast, Plane::Front].map(|plane| posed.plane(plane));
        let mut crowding = Crowding::of(&Node::from(planes.to_vec()), self.canvas);
        let subject = |(id, index): &(ThingId, usize)| {
            let label = &self[*id].labels[*index];
            posed.subject(*id, label).filter(|_| label.life.contains(&(time + self[*id].epoch)))
        };
        for id in self.ids() {
            let marks = self[id]
                .marks
                .iter()
                .filter_map(|mark| mark.draw(posed.bounds(id), self.clear, self.unit(), time + self[id].epoch));
            marks.for_each(|mark| crowding.include(&mark.transformed(posed.view(self[id].plane))));
        }
        Look { time, crowding, subjects: labels.iter().map(subject).collect() }
    }

    /// Finds one label's way through the scene, and claims it.
    fn place(&self, label: &Label, number: usize, looks: &mut [Look], interval: f64) -> Track<Spot> {
        let candidates = candidates(label.side, self.unit());
        let mut shown: Vec<_> = looks.iter_mut().filter_map(|look| Some((look.subjects[number]?, look))).collect();
        let costs_at = |(subject, look): &(Rect, &mut Look)| {
            let cost = |candidate: &Candidate| {
                let wanted = label.area(*subject, candidate.spot);
                let area = kept_in(wanted, self.clear);
                let pushed = wanted.center().distance(area.center()) / label.size.height;
                let lost_gap = (area.center() - wanted.center()).dot(-kurbo::Vec2::from_angle(candidate.spot.angle));
                let is_on_subject = lost_gap > candidate.spot.gap + label.size.height * 0.15;
                (candidate.cost + look.crowding.cost(area) + 0.3 * pushed + 1.5 * f64::from(is_on_subject)) * interval
            };
            candidates.iter().map(cost).collect()
        };
        let choices = cheapest(&shown.iter().map(costs_at).collect::<Vec<_>>());
        let mut track = Track::new(candidates[choices.first().copied().unwrap_or(0)].spot);
        for ((subject, look), choice) in shown.iter_mut().zip(choices) {
            let spot = candidates[choice].spot;
            if track.goal(look.time) != spot {
                track.add(look.time - MOVE, MOVE, spot, Ease::Smooth);
            }
            look.crowding.claim(kept_in(label.area(*subject, spot), self.clear));
        }
        track
    }
}
