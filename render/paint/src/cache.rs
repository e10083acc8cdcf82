//! The sprites that a painter keeps from one frame to the next.

use std::collections::HashMap;

use twe_store::Digest;

use crate::plan::Item;

/// Holds a sprite for as long as each frame uses it, so its size follows the frame and not the video.
pub struct SpriteCache<T> {
    sprites: HashMap<Digest, (T, bool)>,
}

impl<T> Default for SpriteCache<T> {
    fn default() -> Self {
        Self { sprites: HashMap::new() }
    }
}

impl<T: Clone> SpriteCache<T> {
    pub fn get(&mut self, key: Digest) -> Option<T> {
        let (sprite, used) = self.sprites.get_mut(&key)?;
        *used = true;
        Some(sprite.clone())
    }

    pub fn insert(&mut self, key: Digest, sprite: T) -> T {
        self.sprites.insert(key, (sprite.clone(), true));
        sprite
    }

    /// Ends a frame made of `items`, and gives back what it had no use for.
    pub fn sweep(&mut self, items: &[Item]) -> Vec<T> {
        items.iter().for_each(|item| drop(self.get(item.sprite.key)));
        let unused = self.sprites.extract_if(|_, (_, used)| !std::mem::take(used));
        unused.map(|(_, (sprite, _))| sprite).collect()
    }
}
