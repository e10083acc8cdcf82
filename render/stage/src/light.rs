//! Shades the side of a thing that faces away from what lights it.

use kurbo::Affine;
use peniko::{Color, Gradient};
use twe_display::{Art, ColourMatrix, Filter, Ink, Mask, Node, Tag};
use twe_script::{Diagnostic, Id};

use crate::{Posed, Stage, ThingId, geometry::inverse};

/// What the dark side keeps of its colours, and the blue that it gains.
const BRIGHTNESS: f32 = 0.38;
const BLUE: f32 = 0.14;
/// Half the width of the twilight, as a share of the thing's size.
const TWILIGHT: f64 = 0.03;

#[derive(Clone)]
pub struct Light {
    name: Id,
    source: Option<ThingId>,
}

impl Light {
    pub fn new(name: Id) -> Self {
        Self { name, source: None }
    }
}

impl Stage {
    /// Finds what lights each thing. A thing that is kept into a scene without its light is lit evenly.
    pub fn find_lights(&mut self) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        for id in self.ids() {
            let Some(name) = self[id].light.as_ref().map(|light| light.name.clone()) else { continue };
            let found = self.find_one(&name);
            self[id].light = Some(Light { name, source: found.as_ref().ok().copied() });
            let is_kept = self[id].epoch > 0.0;
            errors.extend(found.err().filter(|_| !is_kept).map(|error| *error));
        }
        errors
    }
}

impl Posed<'_> {
    /// The dark side of a thing that looks like `node`, in its own coordinates. The edge runs through its pivot.
    pub(crate) fn shade(&self, id: ThingId, node: &Node) -> Option<Node> {
        let thing = &self.stage[id];
        let source = thing.light.as_ref()?.source?;
        let pose = self.pose(id)?;
        let middle = thing.pivot_in(pose.area);
        let way = inverse(pose.world) * self.bounds(source).center() - middle;
        let twilight = Some(way.normalize() * pose.area.size().min_side() * TWILIGHT).filter(|it| it.is_finite())?;
        let night =
            Gradient::new_linear(middle + twilight, middle - twilight).with_stops([Color::TRANSPARENT, Color::BLACK]);
        let mask = Art::filled(&node.bounds(Affine::IDENTITY)?, Ink::Gradient(night.into(), Affine::IDENTITY));
        let mut dimmed = ColourMatrix::linear(BRIGHTNESS, 0.0);
        dimmed.rows[2][3] = BLUE;
        Some(node.clone().filtered(Filter::Recolour(dimmed)).clipped(Mask::Art(mask.into())).tagged(Tag::Decoration))
    }
}
