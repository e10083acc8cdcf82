//! Which parts of a frame differ from the frame before.

use std::collections::HashMap;

use super::bands::{BAND, bands};
use crate::{plan::Item, region::Region};

/// Damage starts on multiples of this across, so that SIMD conversion splits every row as it does a whole one.
const COLUMNS: i32 = 64;

/// Parts of bands that do not overlap, and outside which the two frames are the same.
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

    tiled(&changed, canvas)
}

/// Each run of tiles that `regions` touch, from the top. A tile is one band high.
fn tiled(regions: &[Region], canvas: Region) -> Vec<Region> {
    let across = canvas.width().div_ceil(COLUMNS as u32) as usize;
    let mut tiles = vec![false; across * canvas.height().div_ceil(BAND as u32) as usize];
    for region in regions.iter().map(|region| region.intersect(canvas)).filter(|region| !region.is_empty()) {
        let columns = (region.x0 / COLUMNS) as usize..=((region.x1 - 1) / COLUMNS) as usize;
        for row in region.y0 / BAND..=(region.y1 - 1) / BAND {
            tiles[row as usize * across..][columns.clone()].fill(true);
        }
    }
    let mut damage = Vec::new();
    for (band, row) in bands(canvas).zip(tiles.chunks(across)) {
        let mut x0 = 0;
        for run in row.chunk_by(|a, b| a == b) {
            let x1 = x0 + run.len() as i32 * COLUMNS;
            if run[0] {
                damage.push(Region { x0, x1, ..band }.intersect(canvas));
            }
            x0 = x1;
        }
    }
    damage
}
