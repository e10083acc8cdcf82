//! Which scenes morph into each other.

use std::collections::HashSet;

use twe_script::{Background, Kind, Layer, Scene, Transition, TransitionKind};

use crate::load::builder::Builder;

fn gather(layer: &Layer, ids: &mut HashSet<String>, builder: &mut Builder<'_>) {
    ids.extend(layer.common.id.clone());
    match &layer.kind {
        Kind::Drawing(keys) => ids.extend(builder.svg_of(keys).iter().flat_map(|svg| twe_vector::ids(&svg.text))),
        Kind::List(list) => ids.extend(list.items.iter().filter_map(|item| item.id.clone())),
        other => other.children().iter().for_each(|child| gather(child, ids, builder)),
    }
}

/// The ids that a scene writes or keeps.
fn ids(scene: &Scene, builder: &mut Builder<'_>) -> HashSet<String> {
    let mut ids: HashSet<_> = scene.keep.iter().flat_map(|ids| &ids.0).map(|id| id.name.clone()).collect();
    let is_drawn = matches!(scene.background, Some(Background::Layer(_) | Background::Art(_)));
    let background = is_drawn.then(|| super::background_layer(scene, builder)).flatten();
    background.iter().chain(&scene.layers).for_each(|layer| gather(layer, &mut ids, builder));
    ids
}

/// The transition into each scene: its own, or a morph where it has an id of the scene before or keeps something.
pub fn transitions(scenes: &[Scene], builder: &mut Builder<'_>) -> Vec<Option<Transition>> {
    let mut before = HashSet::new();
    let transition = |scene: &Scene| {
        let own = ids(scene, builder);
        let carries_on = scene.keep.is_some() || !own.is_disjoint(&before);
        before = own;
        let morph = Transition { at: scene.at.clone(), r#type: TransitionKind::Morph, duration: None, easing: None };
        scene.transition.clone().or(carries_on.then_some(morph))
    };
    scenes.iter().map(transition).collect()
}
