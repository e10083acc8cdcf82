//! The tree of a scene's things.

use std::ops::{Index, IndexMut};

use kurbo::{Rect, Size};
use twe_motion::Dice;

use crate::{
    Camera, Plane, Role, Thing, ThingId,
    effects::{Becoming, Sending},
};

/// A moment that shows what one entry of `do` did.
#[derive(Debug, Clone)]
pub struct Outcome {
    pub time: f64,
    /// Such as `sat follow ring`.
    pub summary: String,
}

#[derive(Clone)]
pub struct Stage {
    pub canvas: Size,
    /// The part of the canvas that the captions and the heading leave.
    pub clear: Rect,
    pub camera: Option<Camera>,
    pub outcomes: Vec<Outcome>,
    /// A parent comes before its children.
    things: Vec<Thing>,
    pub(crate) roots: Vec<ThingId>,
    pub(crate) sendings: Vec<Sending>,
    pub(crate) becomings: Vec<Becoming>,
}

impl Index<ThingId> for Stage {
    type Output = Thing;

    fn index(&self, id: ThingId) -> &Thing {
        &self.things[id.0]
    }
}

impl IndexMut<ThingId> for Stage {
    fn index_mut(&mut self, id: ThingId) -> &mut Thing {
        &mut self.things[id.0]
    }
}

impl Stage {
    pub fn new(canvas: Size) -> Self {
        Self {
            canvas,
            clear: canvas.to_rect(),
            camera: None,
            outcomes: Vec::new(),
            things: Vec::new(),
            roots: Vec::new(),
            sendings: Vec::new(),
            becomings: Vec::new(),
        }
    }

    /// One pixel of a canvas whose shorter side is 1080.
    pub(crate) fn unit(&self) -> f64 {
        self.canvas.min_side() / 1080.0
    }

    /// Puts a thing in front of its siblings. A child is in its parent's plane.
    pub fn add(&mut self, mut thing: Thing, parent: Option<ThingId>) -> ThingId {
        let id = ThingId(self.things.len());
        thing.plane = parent.map_or(thing.plane, |parent| self[parent].plane);
        thing.parent = parent;
        thing.children.clear();
        thing.dice = Dice::new((&thing.name, thing.copy));
        self.things.push(thing);
        self.siblings_mut(id).push(id);
        id
    }

    fn siblings_mut(&mut self, id: ThingId) -> &mut Vec<ThingId> {
        match self[id].parent {
            Some(parent) => &mut self[parent].children,
            None => &mut self.roots,
        }
    }

    /// Moves a thing to just in front of a sibling, or behind them all.
    pub fn put_after(&mut self, id: ThingId, sibling: Option<ThingId>) {
        let siblings = self.siblings_mut(id);
        siblings.retain(|other| *other != id);
        let index = siblings.iter().rposition(|other| Some(*other) == sibling).map_or(0, |index| index + 1);
        siblings.insert(index, id);
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = ThingId> + use<> {
        (0..self.things.len()).map(ThingId)
    }

    pub fn things(&self) -> &[Thing] {
        &self.things
    }

    pub fn roots(&self, plane: Plane) -> impl Iterator<Item = ThingId> {
        self.roots.iter().copied().filter(move |root| self[*root].plane == plane)
    }

    /// A thing, and then those that hold it.
    pub fn lineage(&self, id: ThingId) -> impl Iterator<Item = ThingId> {
        std::iter::successors(Some(id), |id| self[*id].parent)
    }

    /// A thing and all below it, each parent before its children.
    pub fn family(&self, id: ThingId) -> Vec<ThingId> {
        let mut family = vec![id];
        let mut next = 0;
        while let Some(member) = family.get(next) {
            family.extend(self[*member].children.clone());
            next += 1;
        }
        family
    }

    /// Sorts things from back to front.
    pub fn depth_order(&self, id: ThingId) -> Vec<usize> {
        let siblings = |id: ThingId| self[id].parent.map_or(&self.roots, |parent| &self[parent].children);
        let mut order: Vec<_> =
            self.lineage(id).filter_map(|id| siblings(id).iter().position(|other| *other == id)).collect();
        order.push(self[id].plane as usize);
        order.reverse();
        order
    }

    /// The drawing's coordinates that a thing lies in, if it is a part.
    pub fn page_of(&self, id: ThingId) -> Option<ThingId> {
        self.lineage(id).skip(1).find(|outer| matches!(self[*outer].role, Role::Page { .. }))
    }

    /// When a thing gives up its place, by leaving or by turning into another.
    pub fn vacates(&self, id: ThingId) -> f64 {
        let leaves = self[id].leaves();
        let last = self
            .becomings
            .iter()
            .rfind(|becoming| becoming.from == id && becoming.start + becoming.takes >= leaves - 1e-6);
        last.map_or(leaves, |becoming| becoming.start)
    }

    /// Whether it and all that hold it are there.
    pub fn shows(&self, id: ThingId, time: f64) -> bool {
        self.lineage(id).all(|outer| self[outer].shows(time + self[outer].epoch))
    }
}
