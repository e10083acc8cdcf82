//! What a frame would cost the CPU painter more than a GPU.

use std::collections::HashSet;

use twe_store::Digest;

use super::{Item, Recipe, Sprite};

/// The pixels that are resampled, filtered or composited to get from `before` to `after`. Vector art does not count,
/// since both painters rasterise it on the CPU. `None` with a shader, which opens the device whichever painter runs.
pub fn effort(before: &[Item], after: &[Item]) -> Option<u64> {
    let mut made = HashSet::new();
    before.iter().try_for_each(|item| making(&item.sprite, &mut made).map(drop))?;
    let placed: HashSet<_> = before.iter().map(Item::identity).collect();
    let changed = after.iter().filter(|item| !placed.contains(&item.identity()));
    changed.map(|item| Some(making(&item.sprite, &mut made)? + item.visible.area())).sum()
}

fn making(sprite: &Sprite, made: &mut HashSet<Digest>) -> Option<u64> {
    match sprite.recipe {
        Recipe::Shader { .. } => None,
        Recipe::Art(..) => Some(0),
        _ if !made.insert(sprite.key) => Some(0),
        _ => {
            let inputs: Option<u64> = sprite.inputs().into_iter().map(|input| making(input, made)).sum();
            Some(inputs? + sprite.region().area())
        }
    }
}
