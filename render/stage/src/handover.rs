//! The morph from one scene into the next: what they share glides, and the rest leaves and arrives.

use std::collections::{HashMap, HashSet};

use twe_display::{DisplayList, Node};
use twe_store::Digest;

use crate::{
    Posed, Role, Stage, ThingId,
    morph::{arriving, leaving, morph},
};

/// How far the way of a gliding thing bows.
const BOW: f64 = 0.08;
/// Types of layer that are taken for the same thing where each scene has one and neither gives it an id.
const SINGULAR: [&str; 3] = ["heading", "chart", "code"];

#[derive(Clone, Copy)]
struct Pair {
    old: ThingId,
    new: ThingId,
}

pub struct Handover {
    pairs: Vec<Pair>,
}

/// What makes a thing the same in both scenes: its id, its type, or for a shape with no name its very look.
fn identity(posed: &Posed<'_>, id: ThingId) -> Option<Digest> {
    let thing = &posed.stage[id];
    let singular = thing.alias.as_ref().filter(|alias| SINGULAR.contains(&alias.as_str()));
    match thing.name.as_ref().or(singular) {
        Some(name) => Some(Digest::of((name, thing.copy))),
        None if thing.role == Role::Subject && thing.children.is_empty() && posed.stage.page_of(id).is_some() => {
            Some(DisplayList { width: 0, height: 0, root: posed.portrait(id) }.digest())
        }
        None => None,
    }
}

/// The things that are there, by identity. `None` stands for several that share one.
fn identities(posed: &Posed<'_>, is_there: impl Fn(ThingId) -> bool) -> HashMap<Digest, Option<ThingId>> {
    let mut found = HashMap::new();
    for id in posed.stage.ids().filter(|id| is_there(*id)) {
        if let Some(identity) = identity(posed, id) {
            found.entry(identity).and_modify(|known| *known = None).or_insert(Some(id));
        }
    }
    found
}

fn holders(stage: &Stage, things: impl Iterator<Item = ThingId>) -> HashSet<ThingId> {
    things.flat_map(|id| stage.lineage(id).skip(1)).collect()
}

impl Handover {
    /// Things that glide in need no entrance, so this takes theirs away. `length` is the old scene's.
    pub fn new(old: &Stage, length: f64, new: &mut Stage) -> Self {
        let ended = old.pose(length - 1e-3);
        let before = identities(&ended, |id| ended.presence(id) > 0.0);
        let after = identities(&new.pose(0.0), |id| !new.lineage(id).any(|outer| new[outer].is_timed));
        let shared =
            after.iter().filter_map(|(identity, new)| Some(Pair { old: (*before.get(identity)?)?, new: (*new)? }));
        let mut pairs: Vec<_> = shared.collect();
        pairs.sort_by_key(|pair| pair.new);

        // A container that holds shared things leaves them to glide alone. Anything else takes its own along.
        let holding = holders(new, pairs.iter().map(|pair| pair.new));
        pairs.retain(|pair| new[pair.new].role != Role::Container || !holding.contains(&pair.new));
        let olds: HashSet<_> = pairs.iter().map(|pair| pair.old).collect();
        let news: HashSet<_> = pairs.iter().map(|pair| pair.new).collect();
        let is_within = |stage: &Stage, id: ThingId, all: &HashSet<ThingId>| {
            stage.lineage(id).skip(1).any(|outer| all.contains(&outer))
        };
        pairs.retain(|pair| !is_within(old, pair.old, &olds) && !is_within(new, pair.new, &news));

        for pair in &pairs {
            let related: Vec<_> = new.lineage(pair.new).chain(new.family(pair.new)).collect();
            for id in related {
                if new[id].epoch == 0.0 && !new[id].is_timed {
                    new[id].life.start = 0.0;
                    if new[id].moves.first().is_some_and(|first| !first.is_exit) {
                        new[id].moves.remove(0);
                    }
                }
            }
        }
        Self { pairs }
    }

    /// Changes both scenes so that the new, drawn over the old, is the morph `share` of the way through.
    pub fn apply(&self, old: &mut Posed<'_>, new: &mut Posed<'_>, share: f64) {
        for pair in &self.pairs {
            let morphed = morph(&old.in_pieces(pair.old), &new.in_pieces(pair.new), share, BOW);
            old.stand_in(pair.old, Vec::new().into(), morphed.bounds);
            new.stand_in(pair.new, morphed.node, morphed.bounds);
        }
        old.fade_the_rest(self.pairs.iter().map(|pair| pair.old).collect(), leaving(share), 1.0);
        new.fade_the_rest(self.pairs.iter().map(|pair| pair.new).collect(), arriving(share), share);
    }

    /// Fades the texts of one picture that lie on a different text of the other, so that a fade between two scenes
    /// never shows both.
    pub fn part_texts(old: &Node, new: &Node, share: f64) -> [Node; 2] {
        let texts = |picture: &Node| -> Vec<_> {
            let texts = picture.leaves().into_iter().filter(|leaf| leaf.art.lettering.is_some());
            texts.map(|leaf| (leaf.art.digest, leaf.transform.transform_rect_bbox(leaf.art.bounds))).collect()
        };
        let [before, after] = [old, new].map(texts);
        let without_clashes =
            |picture: &Node, own: &[(Digest, kurbo::Rect)], other: &[(Digest, kurbo::Rect)], opacity: f64| {
                // While one text enters word by word, all that it will lie on gives way together.
                let clashes =
                    own.iter().any(|text| !other.contains(text) && other.iter().any(|(_, area)| area.overlaps(text.1)));
                let changing: HashSet<_> =
                    own.iter().filter(|text| clashes && !other.contains(text)).map(|(digest, _)| *digest).collect();
                if changing.is_empty() { picture.clone() } else { fade_drawings(picture, &changing, opacity) }
            };
        [without_clashes(old, &before, &after, leaving(share)), without_clashes(new, &after, &before, arriving(share))]
    }
}

/// Fades these drawings wherever they are, their shadows included.
fn fade_drawings(node: &Node, digests: &HashSet<Digest>, opacity: f64) -> Node {
    match node {
        Node::Art(art) if digests.contains(&art.digest) => node.clone().faded(opacity),
        Node::Group(group) => group.with_children(|child| fade_drawings(child, digests, opacity)).into(),
        _ => node.clone(),
    }
}

impl Posed<'_> {
    /// Fades all but the `shared` things. What covers the canvas has an opacity of its own.
    fn fade_the_rest(&mut self, shared: HashSet<ThingId>, opacity: f64, ground: f64) {
        let stage = self.stage;
        let grounds = stage.ids().filter(|id| stage[*id].role == Role::Ground);
        let holding = holders(stage, shared.iter().copied().chain(grounds));
        self.trimmings = opacity;
        for id in stage.ids().filter(|id| !shared.contains(id)) {
            let is_reached =
                stage[id].parent.is_none_or(|parent| holding.contains(&parent) && !shared.contains(&parent));
            match self.poses[id.0].as_mut().filter(|_| is_reached) {
                Some(pose) if stage[id].role == Role::Ground => pose.opacity *= ground,
                Some(_) if matches!(stage[id].role, Role::Page { .. }) && holding.contains(&id) => {}
                Some(pose) if holding.contains(&id) => pose.own_opacity = opacity,
                Some(pose) => pose.opacity *= opacity,
                None => {}
            }
        }
    }
}
