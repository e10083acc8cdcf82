//! A flowing layer takes its room when it comes, and its neighbours glide aside. Layout has placed them all as if they
//! were there at once; this shifts those that are, at each moment, so that they stand together in the middle.

use std::collections::{BTreeMap, BTreeSet};

use kurbo::{Rect, Size, Vec2};
use twe_motion::{Ease, Track};
use twe_stage::{Role, Stage, ThingId, union};

/// Seconds that a glide takes. It starts this long before something comes, or after something starts to leave.
const GLIDE: f64 = 0.6;
const AHEAD: f64 = 0.35;
const BEHIND: f64 = 0.15;
/// A heading that would stand over an empty page for longer than this waits in the middle.
const LONGEST_ALONE: f64 = 1.2;

#[derive(Default)]
pub struct Flows {
    /// The things that flow in each container. `None` is the canvas.
    members: BTreeMap<Option<ThingId>, Vec<ThingId>>,
    /// The containers whose members may close ranks.
    open: BTreeSet<ThingId>,
    heading: Option<(ThingId, Rect)>,
}

/// The flows of a stage on which the verbs have been carried out.
struct Ranks<'a> {
    flows: &'a Flows,
    stage: &'a Stage,
}

/// How a container's members stand at one moment.
struct Standing {
    /// For each, how far it is from its place, if it is there.
    shifts: Vec<Option<Vec2>>,
    /// What they have given up of the container's size.
    spared: Size,
}

impl Flows {
    pub fn add(&mut self, id: ThingId, parent: Option<ThingId>) {
        self.members.entry(parent).or_default().push(id);
    }

    pub fn open(&mut self, id: ThingId) {
        self.open.insert(id);
    }

    pub fn pin(&mut self, heading: ThingId, safe: Rect) {
        self.members.entry(None).or_default().retain(|id| *id != heading);
        self.heading = Some((heading, safe));
    }

    /// Whether a thing only holds room in a flow, for what is put into it.
    pub fn is_room(&self, id: ThingId, stage: &Stage) -> bool {
        let flows = self.members.get(&stage[id].parent()).is_some_and(|members| members.contains(&id));
        flows && stage[id].role == Role::Container && !self.members.contains_key(&Some(id))
    }

    /// `rehearsal` is the same stage with its verbs carried out.
    pub fn make_room(&self, stage: &mut Stage, rehearsal: &Stage) {
        let ranks = Ranks { flows: self, stage: rehearsal };
        for (container, members) in
            self.members.iter().filter(|(container, _)| container.is_none_or(|id| self.open.contains(&id)))
        {
            let changes = ranks.changes(*container);
            let mut tracks: Vec<Option<Track<Vec2>>> = vec![None; members.len()];
            for (time, begins) in [(f64::MIN, 0.0)].into_iter().chain(changes) {
                for (track, shift) in tracks.iter_mut().zip(ranks.standing(members, time).shifts) {
                    match (track.as_mut(), shift.map(Vec2::round)) {
                        (None, Some(shift)) => *track = Some(Track::new(shift)),
                        (Some(track), Some(shift)) if track.goal(f64::MAX) != shift => {
                            track.add(begins, GLIDE, shift, Ease::Smooth)
                        }
                        _ => {}
                    }
                }
            }
            members.iter().zip(tracks).for_each(|(id, track)| stage[*id].room = track.unwrap_or_default());
        }
        if let Some((heading, safe)) = self.heading {
            let members = ranks.members(None);
            let is_occupied = |time: f64| ranks.standing(members, time).shifts.iter().any(Option::is_some);
            let first = ranks.changes(None).into_iter().find(|(time, _)| is_occupied(*time));
            if let Some((_, begins)) = first.filter(|(time, _)| !is_occupied(f64::MIN) && *time > LONGEST_ALONE) {
                let mut track = Track::new(Vec2::new(0.0, (safe.center().y - ranks.rect(heading).center().y).round()));
                track.add(begins - BEHIND, GLIDE, Vec2::ZERO, Ease::Smooth);
                stage[heading].room = track;
            }
        }
    }
}

impl Ranks<'_> {
    fn members(&self, container: Option<ThingId>) -> &[ThingId] {
        let is_open = container.is_none_or(|id| self.flows.open.contains(&id));
        self.flows.members.get(&container).filter(|_| is_open).map_or(&[], |members| members)
    }

    /// Its place in its container.
    fn rect(&self, id: ThingId) -> Rect {
        let placement = self.stage[id].placement(f64::MAX);
        placement.transform.transform_rect_bbox(placement.area)
    }

    /// When it claims its room: as it comes, or as an arrow points at where it will be.
    fn claims(&self, id: ThingId) -> f64 {
        let stage = self.stage;
        if !stage[id].is_timed {
            return f64::MIN;
        }
        let points_at_it = |arrow: &&twe_stage::Thing| {
            arrow.joins.iter().flatten().any(|end| stage.lineage(*end).any(|outer| outer == id))
        };
        let claims = stage
            .things()
            .iter()
            .filter(points_at_it)
            .map(twe_stage::Thing::arrives)
            .fold(stage[id].arrives(), f64::min);
        if claims > 0.0 { claims } else { f64::MIN }
    }

    /// When it gives its room up, if it does before the scene ends.
    fn yields(&self, id: ThingId) -> f64 {
        if self.stage[id].moves.last().is_some_and(|last| last.is_exit) { self.stage.vacates(id) } else { f64::MAX }
    }

    /// Each time at which what is in a container changes, in order, with when the glide for it begins.
    fn changes(&self, container: Option<ThingId>) -> Vec<(f64, f64)> {
        let mut changes = Vec::new();
        for id in self.members(container) {
            changes.push((self.claims(*id), self.claims(*id) - AHEAD));
            changes.push((self.yields(*id), self.yields(*id) + BEHIND));
            changes.extend(self.stage[*id].properties.scale.changes().departures().map(|time| (time, time)));
            changes.extend(self.changes(Some(*id)));
        }
        changes.retain(|(time, _)| *time > f64::MIN && *time < f64::MAX);
        changes.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        changes.dedup_by_key(|(time, _)| *time);
        changes
    }

    /// The size that it needs at a time, if it is there.
    fn size(&self, id: ThingId, time: f64) -> Option<Size> {
        let inside = self.standing(self.members(Some(id)), time);
        let is_empty = !inside.shifts.is_empty() && inside.shifts.iter().all(Option::is_none);
        let scale = self.stage[id].properties.scale.changes();
        let growth = if scale.departures().any(|start| start <= time) { scale.goal(time).abs() } else { 1.0 };
        (self.claims(id) <= time && time < self.yields(id) && !is_empty)
            .then(|| (self.rect(id).size() - inside.spared) * growth)
    }

    fn standing(&self, members: &[ThingId], time: f64) -> Standing {
        let rects: Vec<_> = members.iter().map(|id| self.rect(*id)).collect();
        let sizes: Vec<_> = members.iter().map(|id| self.size(*id, time)).collect();
        let gaps =
            |gap: fn(&[Rect; 2]) -> f64| rects.array_windows().map(gap).reduce(f64::min).filter(|least| *least >= -1.0);
        let (axis, gap) = match (gaps(|[a, b]| b.y0 - a.y1), gaps(|[a, b]| b.x0 - a.x1)) {
            (Some(gap), _) => (Vec2::new(0.0, 1.0), gap),
            (None, Some(gap)) => (Vec2::new(1.0, 0.0), gap),
            // The cells of a grid keep their places, and are centred as a whole.
            (None, None) => {
                let all = union(rects.iter().copied()).unwrap_or_default();
                let present = union(rects.iter().zip(&sizes).filter(|(_, size)| size.is_some()).map(|(rect, _)| *rect))
                    .unwrap_or(all);
                let shifts = sizes.iter().map(|size| size.map(|_| all.center() - present.center())).collect();
                return Standing { shifts, spared: all.size() - present.size() };
            }
        };
        let spare = |(rect, size): (&Rect, &Option<Size>)| {
            size.map_or(rect.size().to_vec2().dot(axis) + gap, |size| (rect.size() - size).to_vec2().dot(axis))
        };
        let spares: Vec<_> = rects.iter().zip(&sizes).map(spare).collect();
        let total: f64 = spares.iter().sum();
        let mut before = 0.0;
        let shift = |(size, spare): (&Option<Size>, &f64)| {
            before += spare;
            size.map(|_| axis * (total / 2.0 - before + spare / 2.0))
        };
        Standing { shifts: sizes.iter().zip(&spares).map(shift).collect(), spared: (axis * total).to_size() }
    }
}
