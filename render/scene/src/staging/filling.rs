//! Makes a drawing as large as what it shows allows. Writers leave wide margins in a `viewBox`, and room for what comes
//! later, so it starts close to its first things and draws back as others arrive.

use std::sync::Arc;

use kurbo::{Affine, Rect};
use twe_display::scale_of;
use twe_motion::{Ease, Track};
use twe_stage::{Role, Stage, ThingId, inverse, union};

use crate::layers::Page;

/// Moments that are looked at.
const LOOKS: u32 = 30;
/// Left round the content, as a share of the `viewBox`'s shorter side. A close view leaves room for labels too.
const MARGIN: f64 = 0.015;
const CLOSE_MARGIN: f64 = 0.09;
/// A smaller gain is not worth a drawing's size changing from scene to scene, and a larger one is not what was meant.
const LEAST_GAIN: f64 = 1.05;
const MOST_GAIN: f64 = 1.7;
/// The same for a close view, against the one after it and against the whole `viewBox`.
const LEAST_CLOSE_GAIN: f64 = 1.25;
const MOST_CLOSE_GAIN: f64 = 2.4;
/// A view that gains too little is still worth centring, if it is out by this share of its room's shorter side.
const OFF_CENTRE: f64 = 0.1;
/// Seconds that drawing back takes, the share of those before the room is needed, and the least that a view lasts.
const DRAWING_BACK: f64 = 1.0;
const EARLY: f64 = 0.7;
const SHORTEST_VIEW: f64 = 2.0;

/// All that the parts of a page have covered up to a time, in its own coordinates.
#[derive(Clone, Copy)]
struct Reach {
    time: f64,
    area: Rect,
}

/// In order of time.
fn reaches(stage: &Stage, page: ThingId, length: f64) -> Vec<Reach> {
    let leaves: Vec<_> =
        stage.family(page).into_iter().filter(|id| *id != page && stage[*id].children().is_empty()).collect();
    let even = (0..=LOOKS).map(|step| length * f64::from(step) / f64::from(LOOKS));
    let mut times: Vec<_> =
        even.chain(stage.outcomes.iter().map(|outcome| outcome.time).take(LOOKS as usize)).collect();
    times.sort_by(f64::total_cmp);
    let mut covered = None;
    let reach = |time: f64| {
        let posed = stage.pose(time);
        let counts = |id: &&ThingId| {
            posed.presence(**id) > 0.0 && !stage.lineage(**id).any(|outer| stage[outer].is_sent_off(time))
        };
        let now = union(leaves.iter().filter(counts).map(|id| posed.bounds(*id)));
        let now = now.map(|now| inverse(stage.world(page, time)).transform_rect_bbox(now));
        covered = union(covered.into_iter().chain(now));
        Some(Reach { time, area: covered? })
    };
    times.into_iter().filter_map(reach).collect()
}

/// `area` is the page's box in its parent, and `rehearsal` the same stage with its verbs carried out. `may_move` where
/// nothing else moves the view.
pub fn enlarge(stage: &mut Stage, page: ThingId, area: Rect, rehearsal: &Stage, length: f64, may_move: bool) {
    let Role::Page { view, .. } = stage[page].role else { return };
    let natural = twe_vector::fit(view, area);
    let showing = |content: Rect, margin: f64, most_gain: f64| -> Option<Affine> {
        let wanted = content.inset(view.size().min_side() * margin).intersect(view);
        let least = area.size() / scale_of(natural) / most_gain;
        let shown = Rect::from_center_size(wanted.center(), wanted.size().max(least));
        (wanted.area() > 0.0).then(|| twe_vector::fit(shown, area))
    };
    let reaches = reaches(rehearsal, page, length);
    let whole = reaches.last().and_then(|last| showing(last.area, MARGIN, MOST_GAIN));
    let mut first = whole.filter(|whole| scale_of(*whole) > scale_of(natural) * LEAST_GAIN).unwrap_or(natural);
    // What runs out of the `viewBox`, as a ground does, is meant to stay at the edge.
    let overflows =
        reaches.last().is_some_and(|last| !view.inset(view.size().min_side() * 0.1).contains_rect(last.area));
    // From the last view back to the first, each with the time when it is needed.
    let mut later: Vec<(f64, Affine)> = Vec::new();
    for reach in
        reaches.iter().rev().filter(|reach| may_move && (SHORTEST_VIEW..length - DRAWING_BACK).contains(&reach.time))
    {
        let has_time = later.last().is_none_or(|(next, _)| next - reach.time >= SHORTEST_VIEW);
        let close = showing(reach.area, CLOSE_MARGIN, MOST_CLOSE_GAIN)
            .filter(|close| scale_of(*close) > scale_of(first) * LEAST_CLOSE_GAIN);
        let off_centre = area.center() - first * reach.area.intersect(view).center();
        let will_spread = reaches.last().is_some_and(|last| last.area.intersect(view) != reach.area.intersect(view));
        let centred = (will_spread && !overflows && off_centre.length() > area.size().min_side() * OFF_CENTRE)
            .then(|| first.then_translate(off_centre));
        if let Some(close) = close.or(centred).filter(|_| has_time) {
            later.push((reach.time, first));
            first = close;
        }
    }
    let mut framing = Track::new(first.as_coeffs());
    for (time, transform) in later.into_iter().rev() {
        framing.add(time - DRAWING_BACK * EARLY, DRAWING_BACK, transform.as_coeffs(), Ease::Smooth);
    }
    stage[page].body = Arc::new(Page { view, framing, clip: None });
}
