//! Sprites: recipes for pixels, each keyed by everything that its pixels depend on.

use std::{rc::Rc, sync::Arc};

use kurbo::Affine;
use twe_display::{Art, Blend, ColourMatrix, Content, PictureSource, Shader, is_upright};
use twe_store::{Digest, Digester};

use crate::region::Region;

/// The deviation of [`Kernel::Gaussian`], in pixels of its result.
pub const GAUSSIAN: f64 = 1.2;

pub struct Sprite {
    pub key: Digest,
    pub width: u32,
    pub height: u32,
    pub opaque: bool,
    pub recipe: Recipe,
}

/// Inputs are the size of the result, except where it is `Scaled`.
pub enum Recipe {
    Art(Arc<Art>, Affine),
    /// The transform is from the pixels of the source at this level. Past its edges, the edge pixels go on.
    Picture {
        source: PictureSource,
        level: u32,
        transform: Affine,
    },
    Stack(Vec<Item>),
    Scaled(Rc<Sprite>, Kernel),
    Masked {
        content: Rc<Sprite>,
        mask: Rc<Sprite>,
    },
    Recoloured(Rc<Sprite>, ColourMatrix),
    /// `above`, in the colours that the mode gives it over `below`, to be laid on as any other sprite is.
    Blended {
        above: Rc<Sprite>,
        below: Rc<Sprite>,
        mode: Blend,
    },
    Shader {
        shader: Arc<Shader>,
        from_uv: Affine,
        inputs: Vec<Rc<Sprite>>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kernel {
    Triangle,
    Gaussian,
}

/// A sprite laid on a surface.
#[derive(Clone)]
pub struct Item {
    pub sprite: Rc<Sprite>,
    /// Where all of it lies.
    pub at: Region,
    /// The part of that which shows.
    pub visible: Region,
    pub opacity: u8,
}

impl Item {
    /// Items with the same identity draw the same pixels.
    pub fn identity(&self) -> (Digest, Region, Region, u8) {
        (self.sprite.key, self.at, self.visible, self.opacity)
    }

    pub fn hides(&self, region: Region) -> bool {
        self.sprite.opaque && self.opacity == 255 && self.visible.contains(region)
    }
}

/// The items that show in `region`: those that touch it, from the last one that hides all of it.
pub fn topmost_cover(items: &[Item], region: Region) -> impl Iterator<Item = &Item> + Clone {
    let first = items.iter().rposition(|item| item.hides(region)).unwrap_or(0);
    items[first..].iter().filter(move |item| !item.visible.intersect(region).is_empty())
}

impl Sprite {
    pub fn new(at: Region, recipe: Recipe) -> Rc<Self> {
        let whole = at.within(at);
        let mut digester = Digester::new();
        digester.with((whole, std::mem::discriminant(&recipe)));
        let opaque = match &recipe {
            Recipe::Art(art, transform) => {
                digester.with(art.digest).floats(transform.as_coeffs());
                let covers = |solid| Region::inside(transform.transform_rect_bbox(solid)).contains(whole);
                is_upright(*transform) && art.solid.is_some_and(covers)
            }
            Recipe::Picture { source, level, transform } => {
                digester.with((source.identity(), level)).floats(transform.as_coeffs());
                source.is_opaque()
            }
            Recipe::Stack(items) => {
                items.iter().for_each(|item| _ = digester.with(item.identity()));
                items.iter().any(|item| item.hides(whole))
            }
            Recipe::Scaled(content, kernel) => {
                digester.with((content.key, kernel));
                content.opaque
            }
            Recipe::Masked { content, mask } => {
                digester.with((content.key, mask.key));
                content.opaque && mask.opaque
            }
            Recipe::Recoloured(content, matrix) => {
                digester.with(content.key).floats(matrix.values());
                content.opaque && matrix.alpha >= 1.0
            }
            Recipe::Blended { above, below, mode } => {
                digester.with((above.key, below.key, mode));
                above.opaque
            }
            Recipe::Shader { shader, from_uv, inputs } => {
                digester.with((shader.program.digest, shader.params.len(), inputs.len()));
                digester.floats(from_uv.as_coeffs()).floats(shader.params.concat());
                digester.floats([shader.time, shader.progress]).floats([shader.area.width(), shader.area.height()]);
                inputs.iter().for_each(|input| _ = digester.with(input.key));
                false
            }
        };
        Rc::new(Self { key: digester.finish(), width: at.width(), height: at.height(), opaque, recipe })
    }

    pub fn region(&self) -> Region {
        Region::sized(self.width, self.height)
    }

    /// The sprites that it is made from.
    pub fn inputs(&self) -> Vec<&Self> {
        match &self.recipe {
            Recipe::Art(..) | Recipe::Picture { .. } => Vec::new(),
            Recipe::Stack(items) => items.iter().map(|item| &*item.sprite).collect(),
            Recipe::Scaled(content, _) | Recipe::Recoloured(content, _) => vec![content],
            Recipe::Masked { content, mask } => vec![content, mask],
            Recipe::Blended { above, below, .. } => vec![above, below],
            Recipe::Shader { inputs, .. } => inputs.iter().map(|input| &**input).collect(),
        }
    }

    pub fn art(art: Arc<Art>, transform: Affine, at: Region) -> Rc<Self> {
        Self::new(at, Recipe::Art(art, at.localise(transform)))
    }

    /// What `items` draw in `at`.
    pub fn stack(items: &[Item], at: Region) -> Rc<Self> {
        let moved = |item: &Item| Item {
            at: item.at.within(at),
            visible: item.visible.intersect(at).within(at),
            ..item.clone()
        };
        let items: Vec<_> = topmost_cover(items, at).map(moved).collect();
        match &items[..] {
            [only] if only.at == at.within(at) && only.visible == only.at && only.opacity == 255 => only.sprite.clone(),
            _ => Self::new(at, Recipe::Stack(items)),
        }
    }

    /// A blur is a reduction through a Gaussian and an enlargement back, so its cost does not grow with `sigma`.
    pub fn blurred(content: Rc<Self>, sigma: f64) -> Rc<Self> {
        // Variances add, and a triangle's is 1/6.
        let round_trip = (GAUSSIAN * GAUSSIAN + 1.0 / 6.0).sqrt();
        let (ratio, kernel) = match sigma {
            ..0.3 => return content,
            _ if sigma < round_trip * 1.05 => (1.0 + sigma * sigma * 0.7, Kernel::Triangle),
            _ => (sigma / round_trip, Kernel::Gaussian),
        };
        let full = content.region();
        let reduce = |side: u32| (f64::from(side) / ratio).round().max(1.0) as u32;
        let small = Region::sized(reduce(full.width()), reduce(full.height()));
        let content = content.drawn_at(small.width() * 2, small.height() * 2).unwrap_or(content);
        Self::new(full, Recipe::Scaled(Self::new(small, Recipe::Scaled(content, kernel)), Kernel::Triangle))
    }

    /// The same at a much smaller size, if it is one drawing, as a box's shadow is. Coverage is the exact average.
    fn drawn_at(&self, width: u32, height: u32) -> Option<Rc<Self>> {
        let Recipe::Stack(items) = &self.recipe else { return None };
        let [only @ Item { at, opacity: 255, .. }] = &items[..] else { return None };
        let Recipe::Art(art, transform) = &only.sprite.recipe else { return None };
        let (across, down) = (f64::from(width) / f64::from(self.width), f64::from(height) / f64::from(self.height));
        let placed = transform.then_translate(at.rect().origin().to_vec2());
        let drawn = Region::inside(placed.transform_rect_bbox(art.bounds)).intersect(self.region());
        // An SVG may draw past its bounds, where its own sprite would end.
        let is_uncut = only.visible.contains(drawn) && matches!(art.content, Content::Ops(_));
        (is_uncut && across.max(down) < 0.7)
            .then(|| Self::art(art.clone(), placed.then_scale_non_uniform(across, down), Region::sized(width, height)))
    }
}
