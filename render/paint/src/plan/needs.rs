//! What painting a frame would decode and run.

use std::collections::HashSet;

use twe_display::{PictureSource, Program};
use twe_store::Digest;

use super::{Recipe, Sprite};

#[derive(Default)]
pub struct Needs {
    pub pictures: Vec<PictureSource>,
    pub shaders: Vec<Program>,
}

impl Needs {
    pub(crate) fn of(frame: &Sprite) -> Self {
        let mut needs = Self::default();
        needs.add(frame, &mut HashSet::new());
        needs
    }

    /// Whether one of the shaders may be stopped for running too long.
    pub fn has_loops(&self) -> bool {
        self.shaders.iter().any(|shader| twe_shaders::is_metered(&shader.wgsl))
    }

    fn add(&mut self, sprite: &Sprite, seen: &mut HashSet<Digest>) {
        if !seen.insert(sprite.key) {
            return;
        }
        match &sprite.recipe {
            Recipe::Picture { source, .. } => self.pictures.push(source.clone()),
            Recipe::Shader { shader, .. } => self.shaders.push(shader.program.clone()),
            _ => {}
        }
        for input in sprite.inputs() {
            self.add(input, seen);
        }
    }
}
