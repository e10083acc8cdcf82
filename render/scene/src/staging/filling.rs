//! Makes a drawing as large as all that happens in it allows. Writers leave wide margins in a `viewBox`, and on a tall
//! canvas those would cost a third of its size.

use std::sync::Arc;

use kurbo::Rect;
use twe_display::scale_of;
use twe_stage::{Placement, Role, Stage, ThingId, inverse, union};

use crate::layers::Page;

/// Moments that are looked at.
const LOOKS: u32 = 30;
/// Left round the content, as a share of the `viewBox`'s shorter side.
const MARGIN: f64 = 0.015;
/// A smaller gain is not worth a drawing's size changing from scene to scene, and a larger one is not what was meant.
const LEAST_GAIN: f64 = 1.05;
const MOST_GAIN: f64 = 1.7;

/// All that the parts of a page cover during the scene, in its own coordinates.
fn content(stage: &Stage, page: ThingId, length: f64) -> Option<Rect> {
    let leaves: Vec<_> =
        stage.family(page).into_iter().filter(|id| *id != page && stage[*id].children().is_empty()).collect();
    let even = (0..=LOOKS).map(|step| length * f64::from(step) / f64::from(LOOKS));
    let times = even.chain(stage.outcomes.iter().map(|outcome| outcome.time).take(LOOKS as usize));
    union(times.filter_map(|time| {
        let posed = stage.pose(time);
        let counts = |id: &&ThingId| {
            posed.presence(**id) > 0.0 && !stage.lineage(**id).any(|outer| stage[outer].is_sent_off(time))
        };
        let all = union(leaves.iter().filter(counts).map(|id| posed.bounds(*id)))?;
        Some(inverse(stage.world(page, time)).transform_rect_bbox(all))
    }))
}

/// `area` is the page's box in its parent, and `rehearsal` the same stage with its verbs carried out.
pub fn enlarge(stage: &mut Stage, page: ThingId, area: Rect, rehearsal: &Stage, length: f64) {
    let Role::Page { view, .. } = stage[page].role else { return };
    let Some(content) = content(rehearsal, page, length) else { return };
    let wanted = content.inset(view.size().min_side() * MARGIN).intersect(view);
    let natural = scale_of(twe_vector::fit(view, area));
    let least = area.size() / natural / MOST_GAIN;
    let transform = twe_vector::fit(Rect::from_center_size(wanted.center(), wanted.size().max(least)), area);
    if wanted.area() > 0.0 && scale_of(transform) > natural * LEAST_GAIN {
        stage[page].body = Arc::new(Page { placement: Placement { transform, area: view }, clip: None });
    }
}
