//! Which parts of a frame differ from the frame before.

use std::collections::HashMap;

use crate::{plan::Item, region::Region};

/// Damage starts on multiples of this across, so that SIMD conversion splits every row as it does a whole one.
const COLUMNS: i32 = 64;

/// Boxes that do not overlap, and outside which the two frames are the same.
pub fn between(before: &[Item], after: &[Item], canvas: Region) -> Vec<Region> {
    let mut positions: HashMap<_, Vec<usize>> = HashMap::new();
    before.iter().enumerate().for_each(|(index, item)| positions.entry(item.identity()).or_default().push(index));
    // An item is undamaged only if it also keeps its order among the other undamaged ones.
    let (mut kept, mut next) = (vec![false; before.len()], 0);
    let mut changed = Vec::new();
    for item in after {
        match positions.get(&item.identity()).and_then(|all| all.iter().find(|index| **index >= next)) {
            Some(&index) => (kept[index], next) = (true, index + 1),
            None => changed.push(item.visible),
        }
    }
    changed.extend(before.iter().zip(kept).filter(|(_, kept)| !kept).map(|(item, _)| item.visible));

    let mut damage: Vec<Region> = Vec::new();
    for Region { x0, y0, x1, y1 } in changed.into_iter().filter(|region| !region.is_empty()) {
        let mut region =
            Region { x0: x0 & -COLUMNS, y0: y0 & -2, x1: (x1 + COLUMNS - 1) & -COLUMNS, y1: (y1 + 1) & -2 }
                .intersect(canvas);
        while let Some(index) = damage.iter().position(|other| !other.intersect(region).is_empty()) {
            region = region.union(damage.swap_remove(index));
        }
        damage.push(region);
    }
    damage
}
