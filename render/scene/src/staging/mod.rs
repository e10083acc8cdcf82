//! Puts what has been laid out on the stage, and settles all that depends on where things are.

mod arrows;
pub mod camera;
pub mod faces;
mod filling;
mod keep;
mod room;
mod supplies;

use std::sync::Arc;

pub use keep::Keeping;
use kurbo::{Affine, Rect};
use twe_script::{Code, FaceKeys, Within};
use twe_stage::{Copies, Role, Stage, ThingId, inverse};

use crate::{
    element::{Crowd, Seed, Site},
    layers::Content,
    load::builder::Builder,
};

/// A stage while it is being filled, with what is still to be done for its things.
pub struct Staging {
    pub stage: Stage,
    /// The script moves the view itself, or holds it still.
    pub has_camera: bool,
    faces: Vec<(ThingId, FaceKeys)>,
    crowds: Vec<(ThingId, Crowd)>,
    arrows: Vec<(ThingId, Arc<dyn Content>)>,
    obstacles: Vec<ThingId>,
    /// The pages that may grow, each with the box that it may fill.
    pages: Vec<(ThingId, Rect)>,
    flows: room::Flows,
}

impl Staging {
    pub fn new(stage: Stage) -> Self {
        let (faces, crowds, arrows, obstacles, pages, flows) = Default::default();
        Self { stage, has_camera: false, faces, crowds, arrows, obstacles, pages, flows }
    }

    /// Puts a seed and all in it on the stage.
    pub fn plant(&mut self, seed: Seed, parent: Option<ThingId>, builder: &mut Builder<'_>) -> ThingId {
        let is_visible = !seed.thing.properties.opacity.is_constant() || seed.thing.properties.opacity.at(0.0) > 0.0;
        let id = self.stage.add(seed.thing, parent);
        self.faces.extend(seed.face.map(|face| (id, face)));
        self.crowds.extend(seed.crowd.map(|crowd| (id, crowd)));
        self.arrows.extend(seed.arrow.map(|arrow| (id, arrow)));
        self.obstacles.extend((seed.is_obstacle && is_visible).then_some(id));
        self.pages.extend(seed.may_fill.map(|area| (id, area)));
        if let Some((source, size)) = self.stage[id].source.zip(seed.holder) {
            builder.layers[source].holder = Some(size);
        }
        if seed.flows {
            self.flows.add(id, parent);
        }
        if seed.makes_room {
            self.flows.open(id);
        }
        for child in seed.children {
            self.plant(child, Some(id), builder);
        }
        id
    }

    /// The heading that stands at the top, and the area that it waits in the middle of while it is alone.
    pub fn pin(&mut self, heading: ThingId, safe: Rect) {
        self.flows.pin(heading, safe);
    }

    /// Makes the copies, connects the arrows and carries out the verbs.
    pub fn direct(mut self, site: &Site<'_>, builder: &mut Builder<'_>) -> Stage {
        for (id, keys) in std::mem::take(&mut self.faces) {
            self.stage[id].face = faces::given(&self.stage, id, &keys, builder);
        }
        // The innermost first, so that their copies are copied too.
        for (id, crowd) in std::mem::take(&mut self.crowds).into_iter().rev() {
            self.multiply(id, &crowd, site, builder);
        }
        self.connect_arrows(site, builder);
        builder.found.extend(self.stage.find_lights());
        // Where things go decides how large a drawing can be, and when they come how much room they need. Both move the
        // things in turn, so the verbs are tried once before they count.
        let rehearsal = self.rehearse(site, builder);
        for (page, area) in &self.pages {
            filling::enlarge(&mut self.stage, *page, *area, &rehearsal, site.clock.end, !self.has_camera);
        }
        self.flows.make_room(&mut self.stage, &rehearsal);
        supplies::direct(&mut self.stage, site, builder);
        for (id, source) in self.stage.ids().filter_map(|id| Some((id, self.stage[id].source?))) {
            // Layers have always been animated out of the frame by their `x`, and scenery drifts through it.
            let is_scenery = self
                .stage
                .page_of(id)
                .is_none_or(|page| matches!(self.stage[page].role, Role::Page { is_cut: true, .. }));
            builder.layers[source].travels |=
                if is_scenery { self.stage[id].has_journeys() } else { self.stage[id].travels() };
        }
        self.stage
    }

    fn rehearse(&self, site: &Site<'_>, builder: &mut Builder<'_>) -> Stage {
        let mut rehearsal = self.stage.clone();
        let findings = builder.found.len();
        let layers = builder.layers.len();
        supplies::direct(&mut rehearsal, site, builder);
        builder.found.truncate(findings);
        builder.layers.truncate(layers);
        rehearsal
    }

    fn multiply(&mut self, id: ThingId, crowd: &Crowd, site: &Site<'_>, builder: &mut Builder<'_>) {
        const MAX_THINGS: usize = 20_000;
        /// Of a drawing or the canvas, which copies keep clear of.
        const MARGIN: f64 = 0.03;
        let stage = &self.stage;
        if stage.things().len() + stage.family(id).len() * crowd.count > MAX_THINGS {
            let place = stage[id].source.map(|source| builder.layers[source].place.clone()).unwrap_or_default();
            let error =
                place.error(Code::TooLarge, format!("with its copies, a scene holds at most {MAX_THINGS} things"));
            builder.report::<()>(error.hint("lower `count`"));
            return;
        }
        let back = inverse(stage.parent_world(id, site.life.start));
        let page = stage.page_of(id).map(|page| (stage.world(page, 0.0), stage[page].role));
        let (frame, whole) = match page {
            Some((frame, Role::Page { view, .. })) => (frame, view),
            _ => (Affine::IDENTITY, stage.clear),
        };
        let limit = (back * frame).transform_rect_bbox(whole.inset(-whole.size().min_side() * MARGIN));
        let room = stage[id].parent().filter(|parent| self.flows.is_room(*parent, stage));
        let mut copies =
            Copies { count: crowd.count, arrangement: crowd.arrangement, within: None, is_round: false, limit };
        match &crowd.within {
            Some(Within::Area(area)) => copies.within = Some((back * frame).transform_rect_bbox(*area)),
            Some(Within::Thing(name)) => {
                let Some(holder) = builder.accept(stage.find_one(name)) else { return };
                copies.within = Some(back.transform_rect_bbox(stage.bounds(holder, 0.0)));
                copies.is_round = stage.is_round(holder);
            }
            None => copies.limit = room.map_or(limit, |room| stage[room].placement(0.0).area),
        }
        self.stage.multiply(id, copies);
    }
}
