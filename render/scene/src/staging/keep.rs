//! `keep`: where the things of the scene before go in this one.

use kurbo::{Affine, Rect};
use twe_script::{Code, Diagnostic, Id};
use twe_stage::{Plane, Role, Stage, ThingId, inverse, union};

use super::Staging;
use crate::{
    element::{Seed, Site},
    layers::Room,
    load::builder::Builder,
};

/// Things that flow may grow this much, where there is room.
const GROWTH: f64 = 2.2;

/// What a scene keeps of the one before.
pub struct Keeping<'a> {
    before: &'a Stage,
    /// That scene's.
    length: f64,
    /// From back to front.
    things: Vec<ThingId>,
    /// Those of them that flow, and all that they will cover, on the canvas as they ended.
    flowing: Vec<ThingId>,
    reach: Option<Rect>,
}

impl<'a> Keeping<'a> {
    pub fn new(ids: &[Id], before: &'a Stage, length: f64, builder: &mut Builder<'_>) -> Self {
        let mut things = Vec::new();
        for id in ids {
            let in_the_scene_before = |error: Box<Diagnostic>| Diagnostic {
                message: error.message.replace("this scene", "the scene before"),
                ..*error
            };
            let found =
                builder.accept(before.find(id).map_err(|error| in_the_scene_before(error).into())).unwrap_or_default();
            let is_left =
                |thing: &ThingId| before.shows(*thing, length - 1e-3) && before[*thing].leaves() >= length - 1e-3;
            let refusal = match found.first() {
                Some(first) if before[*first].plane == Plane::Cast => {
                    Some(("is a character", "give them a beat in this scene, or list them in `stage`"))
                }
                Some(_) if !found.iter().any(is_left) => {
                    Some(("is gone by the end of the scene before", "remove its `end` or its exit, or draw it again"))
                }
                _ => None,
            };
            if let Some((cause, hint)) = refusal {
                builder.report::<()>(id.at.error(Code::BadValue, format!("`{}` {cause}", id.name)).hint(hint));
                continue;
            }
            things.extend(found.into_iter().filter(is_left));
        }
        let all = things.clone();
        things.retain(|thing| !before.lineage(*thing).skip(1).any(|outer| all.contains(&outer)));
        things.sort_by_cached_key(|thing| before.depth_order(*thing));
        things.dedup();
        Self { before, length, things, flowing: Vec::new(), reach: None }
    }

    /// The room that they need among flowing layers, if any of them is to flow. `has_drawing` where this scene has one,
    /// which takes the parts of drawings.
    pub fn room(&mut self, has_drawing: bool, site: &Site<'_>) -> Option<Room> {
        let before = self.before;
        let flows = |id: &ThingId| match before.page_of(*id) {
            Some(_) => !has_drawing,
            None => before[*id].plane == Plane::Layers,
        };
        self.flowing = self.things.iter().copied().filter(flows).collect();
        let reach = |id: &ThingId| {
            let area = before.bounds(*id, self.length);
            let now = before[*id].properties.scale.changes().goal(f64::MAX).abs().max(0.01);
            let scales = site.changes(before[*id].name.as_slice()).into_iter().filter_map(|changes| changes.scale);
            Rect::from_center_size(
                area.center(),
                area.size() * scales.map(|scale| scale.abs() / now).fold(1.0, f64::max),
            )
        };
        self.reach = union(self.flowing.iter().map(reach))
            .map(|reach| reach.intersect(before.canvas.to_rect().inset(before.canvas.max_side())));
        let is_all_drawn = self.flowing.iter().all(|id| before.page_of(*id).is_some());
        Some(Room { most: self.reach?.size() * if is_all_drawn { GROWTH } else { 1.0 }, keeps_shape: true })
    }

    /// `room` is the thing that was made of [`Self::room`].
    pub fn plant(&self, staging: &mut Staging, room: Option<ThingId>) {
        let Self { before, length, .. } = *self;
        let stage = &mut staging.stage;
        let pages = || {
            stage
                .ids()
                .filter_map(|id| if let Role::Page { view, .. } = stage[id].role { Some((id, view)) } else { None })
        };
        let page = pages().rfind(|(id, _)| stage[*id].plane == Plane::Layers).or(pages().next());
        let mut kept = Vec::new();
        for id in &self.things {
            let ended = before.parent_world(*id, length);
            let old_page = before.page_of(*id).map(|page| (before.world(page, length), before[page].role));
            let (parent, transform) = match (room.zip(self.reach).filter(|_| self.flowing.contains(id)), page, old_page)
            {
                (Some((room, reach)), ..) => {
                    (Some(room), twe_vector::fit(reach, stage[room].placement(0.0).area) * ended)
                }
                (None, Some((page, view)), Some((frame, Role::Page { view: old_view, .. }))) => {
                    (Some(page), twe_vector::fit(old_view, view) * inverse(frame) * ended)
                }
                _ => (None, ended),
            };
            let area = inverse(ended).transform_rect_bbox(before.bounds(*id, length));
            let mut holder = Seed::holder(transform, area).thing;
            holder.plane = before[*id].plane;
            // Out of its drawing, a part still takes the numbers of that.
            if let Some((frame, role @ Role::Page { .. })) =
                old_page.filter(|_| parent.is_none_or(|parent| Some(parent) == room))
            {
                let mut outer = Seed::holder(transform * inverse(ended) * frame, area).thing;
                outer.role = role;
                outer.plane = holder.plane;
                let outer = stage.add(outer, parent);
                kept.push((*id, stage.add(Seed::holder(inverse(frame) * ended, area).thing, Some(outer))));
                continue;
            }
            let holder = stage.add(holder, parent);
            tuck_in(stage, holder, kept.last().map(|(_, holder)| *holder), transform, area);
            kept.push((*id, holder));
        }
        stage.keep(before, length, &kept);
    }
}

/// Puts a kept thing in front of what is larger and behind what is smaller, but never behind the one `previous`.
fn tuck_in(stage: &mut Stage, id: ThingId, previous: Option<ThingId>, transform: Affine, area: Rect) {
    let size = transform.transform_rect_bbox(area).area();
    let siblings = match stage[id].parent() {
        Some(parent) => stage[parent].children().to_vec(),
        None => stage.roots(stage[id].plane).collect(),
    };
    let is_behind = |other: &ThingId| {
        let placement = stage[*other].placement(0.0);
        *other != id
            && (Some(*other) == previous
                || stage[id].parent().is_some()
                    && placement.transform.transform_rect_bbox(placement.area).area() > size)
    };
    let behind = siblings.into_iter().rfind(is_behind);
    stage.put_after(id, behind);
}
