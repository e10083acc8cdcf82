//! A stage at one moment: each thing that shows, with its place. Nothing is drawn yet.

use std::collections::HashMap;

use kurbo::{Affine, Rect};
use twe_display::Node;
use twe_motion::Lerp;

use crate::{Placement, Plane, Stage, ThingId, geometry::reach};

/// The opacity of what a spotlight leaves out.
const DIMMED: f64 = 0.2;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Pose {
    /// To its parent's coordinates, and to the canvas before the camera.
    pub local: Affine,
    pub world: Affine,
    /// What its body fills, in its own coordinates.
    pub area: Rect,
    /// On the canvas before the camera.
    pub bounds: Rect,
    /// Of it and its children together, and of its body alone.
    pub opacity: f64,
    pub own_opacity: f64,
    /// How much there is of it to see, after its entrance and its parents'.
    pub presence: f64,
    /// The same, but counted from the opacity that it is drawn with. Its label is as strong as this.
    pub prominence: f64,
}

pub struct Posed<'a> {
    pub(crate) stage: &'a Stage,
    pub(crate) time: f64,
    /// By thing; `None` for those that do not show.
    pub(crate) poses: Vec<Option<Pose>>,
    /// What a morph draws in a thing's stead, on the screen.
    pub(crate) stand_ins: HashMap<ThingId, Node>,
    /// Of labels, marks and effects, which a morph fades.
    pub(crate) trimmings: f64,
    camera: Affine,
}

impl Stage {
    pub fn pose(&self, time: f64) -> Posed<'_> {
        let locator = self.live(time);
        let mut poses: Vec<Option<Pose>> = Vec::with_capacity(self.things().len());
        for id in self.ids() {
            let thing = &self[id];
            let own_time = time + thing.epoch;
            let parent = thing.parent.map(|parent| poses[parent.0]);
            if matches!(parent, Some(None)) || !thing.shows(own_time) {
                poses.push(None);
                continue;
            }
            let outer = parent.flatten().map_or(Affine::IDENTITY, |parent| parent.world);
            let Placement { transform: local, area } = locator.local(id, outer);
            let set_opacity = thing.properties.opacity.at(own_time).clamp(0.0, 1.0);
            let dimming = 1.0.lerp(DIMMED, thing.dimness.at(time)) * self.ends_presence(id, time);
            let opacity = set_opacity * thing.idle_opacity(own_time) * dimming;
            let entered: f64 =
                thing.moves_under_way(own_time).map(|motion| motion.presence(own_time).clamp(0.0, 1.0)).product();
            let presence = opacity * entered * parent.flatten().map_or(1.0, |parent| parent.presence);
            let drawn_opacity = Some(thing.properties.opacity.at(0.0)).filter(|drawn| *drawn > 0.0).unwrap_or(1.0);
            let strength = (set_opacity / drawn_opacity).min(1.0) * dimming * entered;
            let prominence = strength * parent.flatten().map_or(1.0, |parent| parent.prominence);
            let world = outer * local;
            poses.push(Some(Pose {
                local,
                world,
                area,
                bounds: reach(world, area),
                opacity,
                own_opacity: 1.0,
                presence,
                prominence,
            }));
        }
        let mut posed =
            Posed { stage: self, time, poses, stand_ins: HashMap::new(), trimmings: 1.0, camera: self.view(time) };
        self.becomings.iter().for_each(|becoming| becoming.apply(&mut posed));
        posed
    }

    /// An arrow leaves with either of the things that it joins.
    fn ends_presence(&self, id: ThingId, time: f64) -> f64 {
        const FADE: f64 = 0.3;
        let holders = self[id].joins.iter().flatten().flat_map(|end| self.lineage(*end));
        let gone = holders.filter(|end| self[*end].moves.last().is_some_and(|last| last.is_exit));
        gone.map(|end| 1.0 - twe_motion::progress(time, self[end].leaves(), FADE)).product()
    }
}

impl Posed<'_> {
    pub(crate) fn pose(&self, id: ThingId) -> Option<&Pose> {
        self.poses[id.0].as_ref()
    }

    /// A thing's box on the canvas before the camera, whether or not it shows.
    pub fn bounds(&self, id: ThingId) -> Rect {
        self.pose(id).map_or_else(|| self.stage.live(self.time).bounds(id), |pose| pose.bounds)
    }

    pub fn presence(&self, id: ThingId) -> f64 {
        self.pose(id).map_or(0.0, |pose| pose.presence)
    }

    /// From the canvas to the screen, for the things of a plane.
    pub fn view(&self, plane: Plane) -> Affine {
        if self.stage.camera.as_ref().is_some_and(|camera| camera.moves(plane)) {
            self.camera
        } else {
            Affine::IDENTITY
        }
    }
}
