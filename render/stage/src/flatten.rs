//! Posed things become a display list.

use kurbo::{Affine, BezPath, Rect};
use twe_display::{ColourMatrix, Filter, Group, Node, Tag, scale_of};
use twe_motion::{progress, smooth};
use twe_script::{Idle, Preset};
use twe_store::Digest;

use crate::{
    Halo, Moment, Move, Plane, Posed, Surroundings, Thing, ThingId,
    geometry::inverse,
    ink::{flowing, has_lines, longest_line, traced},
    morph::morph,
    pose::Pose,
};

/// How far an entrance drifts, as a share of the canvas's shorter side.
const DRIFT: f64 = 1.0 / 22.0;

impl Halo {
    pub fn behind(&self, node: &Node) -> Node {
        self.soften(node.clone().filtered(Filter::Recolour(ColourMatrix::tint(self.colour))))
    }

    /// A shape that has the halo's colour already.
    pub fn soften(&self, shape: Node) -> Node {
        let blurred = if self.sigma > 0.0 { shape.filtered(Filter::Blur(self.sigma)) } else { shape };
        blurred.moved(self.offset).tagged(Tag::Decoration)
    }
}

impl Posed<'_> {
    /// The things of a plane with their marks and effects, on the screen.
    pub fn plane(&self, plane: Plane) -> Node {
        let mut nodes = Vec::new();
        self.stage.roots(plane).for_each(|root| self.add(root, false, &mut nodes));
        let effects = self.effects(plane);
        if !effects.is_empty() {
            nodes.push(Node::from(effects).faded(self.trimmings).tagged(Tag::Decoration));
        }
        let seen = Node::from(nodes).transformed(self.view(plane));
        let is_close =
            self.stage.camera.as_ref().is_some_and(|camera| camera.moves(plane) && camera.is_close(self.time));
        if is_close { seen.tagged(Tag::CloseUp) } else { seen }
    }

    /// From a thing's parent to the screen.
    fn outer(&self, id: ThingId) -> Affine {
        let parent = self.stage[id].parent.and_then(|parent| self.pose(parent));
        self.view(self.stage[id].plane) * parent.map_or(Affine::IDENTITY, |parent| parent.world)
    }

    /// One thing on the screen, taken apart for a morph.
    pub(crate) fn in_pieces(&self, id: ThingId) -> Node {
        let mut nodes = Vec::new();
        if let Some(pose) = self.pose(id) {
            let dressed = self.dressed(id, pose, true).map(|node| node.tagged(Tag::Piece(Digest::default())));
            nodes.extend(dressed.map(|node| node.transformed(pose.local).faded(pose.opacity)));
        }
        Node::from(nodes).transformed(self.outer(id))
    }

    /// Adds a thing in its parent's coordinates.
    fn add(&self, id: ThingId, in_pieces: bool, out: &mut Vec<Node>) {
        let thing = &self.stage[id];
        let Some(pose) = self.pose(id) else { return };
        let time = self.time + thing.epoch;
        let tag = |moving: bool| thing.source.map(|index| Tag::Layer { index, moving });
        if let Some(stand_in) = self.stand_ins.get(&id) {
            let transform = inverse(self.outer(id));
            return out.push(Group { transform, tag: tag(true), ..Group::of(vec![stand_in.clone()]) }.into());
        }
        if pose.opacity <= 0.0 {
            return;
        }
        out.extend(self.trails(id));
        let present: f64 =
            thing.moves_under_way(time).map(|motion| motion.presence(time).clamp(0.0, 1.0).powi(4)).product();
        out.extend(thing.body.frost(time, pose.opacity * present).map(|frost| frost.transformed(pose.local)));
        let Some(mut node) = self.dressed(id, pose, in_pieces) else { return };
        if let Some(key) = thing.name.as_ref().or(thing.alias.as_ref()).filter(|_| in_pieces) {
            node = node.tagged(Tag::Piece(Digest::of((key, thing.copy))));
        }
        let tag = tag(thing.is_sent_off(self.time) || thing.moves_under_way(time).next().is_some());
        let opacity = pose.opacity as f32;
        out.push(
            Group { transform: pose.local, opacity, blend: thing.body.blend(), tag, ..Group::of(vec![node]) }.into(),
        );
    }

    fn moment(&self, id: ThingId, world: Affine) -> Moment<'_> {
        let thing = &self.stage[id];
        let time = self.time + thing.epoch;
        let back = inverse(world);
        Moment {
            time,
            own_move: thing.moves_under_way(time).find(|motion| thing.body.performs(motion)).copied(),
            value: &thing.value,
            ends: thing.joins.map(|end| Some(back.transform_rect_bbox(self.bounds(end?)))),
            in_pieces: false,
            seen: (back * inverse(self.view(thing.plane))).transform_rect_bbox(self.stage.canvas.to_rect()),
        }
    }

    /// A thing and its children in its own coordinates, with all that is done to them. `None` while none of it shows.
    fn dressed(&self, id: ThingId, pose: &Pose, in_pieces: bool) -> Option<Node> {
        let thing = &self.stage[id];
        let moment = Moment { in_pieces, ..self.moment(id, pose.world) };
        let time = moment.time;
        let mut children = Vec::new();
        thing.children.iter().for_each(|child| self.add(*child, in_pieces, &mut children));
        let mut node = if pose.own_opacity < 1.0 {
            children.insert(0, body(thing, &moment, Vec::new()).faded(pose.own_opacity));
            children.into()
        } else {
            body(thing, &moment, children)
        };
        node = thing.tints.apply(node, time);
        if thing.idle == Some(Idle::Flow) {
            node = flowing(&node, time);
        }
        let mut layers: Vec<_> = thing.halos.iter().map(|halo| halo.behind(&node)).collect();
        layers.extend(thing.highlights(pose.area, time));
        let shade = self.shade(id, &node);
        layers.push(node);
        layers.extend(shade.map(|shade| if in_pieces { shade.tagged(Tag::Piece(Digest::of("shade"))) } else { shade }));
        if let Some(face) = &thing.face {
            let face = face.draw(time, thing.tints.of_fill(time)).tagged(Tag::Decoration);
            layers.push(if in_pieces { face.tagged(Tag::Piece(Digest::of("face"))) } else { face });
        }
        let node = if layers.len() == 1 { layers.remove(0) } else { layers.into() };
        let node = thing.flashed(node, time);
        let mut moves = thing.moves_under_way(time).filter(|motion| !thing.body.performs(motion));
        moves.try_fold(node, |node, motion| self.entering(node, motion, id, pose))
    }

    fn entering(&self, node: Node, motion: &Move, id: ThingId, pose: &Pose) -> Option<Node> {
        let thing = &self.stage[id];
        let time = self.time + thing.epoch;
        if motion.preset == Preset::Draw && has_lines(&node) {
            return Some(traced(&node, motion.presence(time).clamp(0.0, 1.0)));
        }
        // Presets round to pixels, so they work at the size that the thing's parent shows at.
        let enlarge = Affine::scale(scale_of(pose.world * inverse(pose.local)).max(1e-6));
        let canvas = self.stage.canvas;
        let around = Surroundings {
            area: enlarge.transform_rect_bbox(pose.area),
            pivot: enlarge * thing.pivot_in(pose.area),
            canvas: (enlarge * inverse(pose.world)).transform_rect_bbox(canvas.to_rect()),
            drift: canvas.min_side() * DRIFT,
        };
        Some(motion.pose(node.transformed(enlarge), time, &around)?.transformed(enlarge.inverse()))
    }

    /// A thing and its children as they are drawn, in its own coordinates, whether or not they show.
    pub fn portrait(&self, id: ThingId) -> Node {
        let locator = self.stage.steady(self.time);
        let world = locator.world(id);
        let child = |child: &ThingId| self.portrait(*child).transformed(locator.local(*child, world).transform);
        let moment = Moment { own_move: None, seen: Rect::new(-1e9, -1e9, 1e9, 1e9), ..self.moment(id, world) };
        self.stage[id].body_at(moment.time).draw(&moment, self.stage[id].children.iter().map(child).collect())
    }

    /// The line along which a thing is followed, in its own coordinates.
    pub(crate) fn line(&self, id: ThingId) -> Option<BezPath> {
        let thing = &self.stage[id];
        thing.body_at(self.time + thing.epoch).line().or_else(|| longest_line(&self.portrait(id)))
    }
}

/// A thing's body, which may be on its way from one revision to the next.
fn body(thing: &Thing, moment: &Moment<'_>, children: Vec<Node>) -> Node {
    let begun = &thing.revisions[..thing.revisions.partition_point(|revision| revision.start <= moment.time)];
    let Some((latest, earlier)) = begun.split_last() else { return thing.body.draw(moment, children) };
    let share = progress(moment.time, latest.start, latest.takes);
    if share >= 1.0 {
        return latest.body.draw(moment, children);
    }
    let apart = Moment { in_pieces: true, ..*moment };
    let before = earlier.last().map_or(&thing.body, |revision| &revision.body).draw(&apart, children.clone());
    morph(&before, &latest.body.draw(&apart, children), smooth(share), 0.0).node.tagged(Tag::InFlight)
}
