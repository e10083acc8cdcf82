//! Gives each arrow the things at its ends, and those in its way.

use twe_script::{ArrowEnd, Id};
use twe_stage::{Plane, ThingId, inverse};

use super::Staging;
use crate::{element::Site, layers::Surroundings, load::builder::Builder};

impl Staging {
    pub(super) fn connect_arrows(&mut self, site: &Site<'_>, builder: &mut Builder<'_>) {
        if self.arrows.is_empty() {
            return;
        }
        let moving = site.events.iter().filter(|event| {
            event.move_to.is_some() || event.follow.is_some() || event.orbit.is_some() || event.swap.is_some()
        });
        let ids = moving.flat_map(|event| event.id.0.iter().chain(&event.swap));
        let travellers: Vec<_> = ids.flat_map(|id| self.stage.find(id).unwrap_or_default()).collect();
        for (arrow, content) in &self.arrows {
            let Some(ends) = content.ends() else { continue };
            let stage = &self.stage;
            let thing = |end: &ArrowEnd| {
                let ArrowEnd::Layer(target) = end else { return None };
                builder.accept(stage.find_one(&Id { name: target.id.clone(), at: target.at.clone() }))
            };
            let joins = ends.each_ref().map(thing);
            let is_held = |id: ThingId| {
                let stands = |outer: ThingId| !travellers.contains(&outer) && !stage[outer].travels();
                stage.page_of(id).is_none() && stage[id].plane != Plane::Cast && stage.lineage(id).all(stands)
            };
            let time = stage[*arrow].life.start;
            let back = inverse(stage.world(*arrow, time));
            let area = |id: ThingId| back.transform_rect_bbox(stage.bounds(id, time));
            let obstacles =
                self.obstacles.iter().map(|id| area(*id)).filter(|area| area.area() < stage.canvas.area() * 0.5);
            content.connect(&Surroundings {
                ends: joins.map(|end| end.map(area)),
                obstacles: obstacles.collect(),
                parent: stage[*arrow].placement(time).area,
                is_loose: !joins.into_iter().flatten().all(is_held),
            });
            self.stage[*arrow].joins = joins;
        }
    }
}
