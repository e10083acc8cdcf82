//! Settles a display list into sprites at whole-pixel positions: all that a painter has to composite.

mod effort;
mod needs;
mod sprite;

use std::{cell::Cell, rc::Rc, sync::Arc};

pub use effort::effort;
use kurbo::{Affine, Rect, RoundedRect};
pub use needs::Needs;
use peniko::Color;
pub use sprite::{GAUSSIAN, Item, Kernel, Recipe, Sprite, topmost_cover};
use twe_display::{
    Art, Blend, DisplayList, Filter, Group, Mask, Node, Picture, PictureSource, Shader, is_upright, largest_radius,
    scale_of,
};

use crate::{PaintError, region::Region};

/// A frame's sprites are all in memory at once. They may have this many pixels, or this many canvases if that is more.
const MAX_PIXELS: u64 = 1_000_000_000;
const MAX_CANVASES: u64 = 64;

/// How far outside the view a blur still gathers from.
const MAX_BLUR_REACH: i32 = 256;

/// The frame's items, from back to front.
pub fn plan(list: &DisplayList) -> Result<Vec<Item>, PaintError> {
    let (canvas, pixels) = (Region::sized(list.width, list.height), Cell::new(0));
    let mut surface = Surface { canvas, items: Vec::new(), pixels: &pixels };
    surface.node(&list.root, Affine::IDENTITY, canvas);
    let most = MAX_PIXELS.max(MAX_CANVASES * canvas.area());
    if pixels.get() > most { Err(PaintError::Crowded(most / 1_000_000)) } else { Ok(surface.items) }
}

/// The items of the frame, or of one group that is drawn apart. Their positions are the canvas's.
struct Surface<'a> {
    canvas: Region,
    items: Vec<Item>,
    /// Of all the frame's items so far.
    pixels: &'a Cell<u64>,
}

impl Surface<'_> {
    /// The pixels to make for something with these bounds. What is no larger than the canvas is made whole, so
    /// that its sprite survives sliding in or out of view.
    fn extent(&self, bounds: Rect, view: Region) -> Option<Region> {
        let whole = Region::around(bounds);
        let longest = self.canvas.width().max(self.canvas.height());
        let is_modest = whole.area() <= self.canvas.area() && whole.width().max(whole.height()) <= longest;
        let seen = whole.intersect(view);
        (bounds.is_finite() && !seen.is_empty()).then_some(if is_modest { whole } else { seen })
    }

    fn place(&mut self, sprite: Rc<Sprite>, at: Region, view: Region, opacity: f32) {
        self.pixels.update(|pixels| pixels + at.area());
        self.items.push(Item { sprite, at, visible: at.intersect(view), opacity: (opacity * 255.0).round() as u8 });
    }

    fn node(&mut self, node: &Node, transform: Affine, view: Region) {
        if transform.determinant().abs() < 1e-12 {
            return;
        }
        match node {
            Node::Group(group) => self.group(group, transform, view),
            Node::Frost { area, sigma, opacity } => self.frost(*area, *sigma, *opacity, transform, view),
            _ => {
                let Some(at) = node.bounds(transform).and_then(|bounds| self.extent(bounds, view)) else { return };
                let sprite = match node {
                    Node::Art(art) => Sprite::art(art.clone(), transform, at),
                    Node::Picture(picture) => self::picture(picture, transform, at),
                    Node::Shader(shader) => self.shader(shader, transform, at),
                    _ => return,
                };
                self.place(sprite, at, view, 1.0);
            }
        }
    }

    /// Draws nodes apart from everything else, into one sprite.
    fn apart(&self, nodes: &[Node], transform: Affine, at: Region) -> Rc<Sprite> {
        let mut surface = Self { items: Vec::new(), ..*self };
        nodes.iter().for_each(|node| surface.node(node, transform, at));
        Sprite::stack(&surface.items, at)
    }

    fn group(&mut self, group: &Group, outer: Affine, mut view: Region) {
        if group.opacity < 0.5 / 255.0 {
            return;
        }
        let transform = outer * group.transform;
        let mut mask = group.clip.as_ref();
        if let Some(clip) = mask {
            view = view.intersect(Region::around(transform.transform_rect_bbox(clip.bounds())));
            mask = mask.filter(|clip| !matches!(clip, Mask::Box(area) if covers(*area, transform, view)));
        }
        if view.is_empty() {
            return;
        }
        if mask.is_none() && group.filters.is_empty() && group.blend == Blend::Normal && group.opacity >= 1.0 {
            return group.children.iter().for_each(|child| self.node(child, transform, view));
        }

        let children = group.children.iter().filter_map(|child| child.bounds(transform));
        let Some(content) = children.reduce(|a, b| a.union(b)) else { return };
        let scale = scale_of(transform);
        // Blurring a picture that fills the canvas must not let what is behind it in at the edges.
        let fills_canvas = Region::around(content).contains(self.canvas);
        let reach = if fills_canvas { 0.0 } else { (3.0 * group.blur() * scale).ceil() };
        let gathered = view.grown((reach as i32).min(MAX_BLUR_REACH));
        let Some(at) = self.extent(content.inflate(reach, reach), gathered).filter(|at| !at.intersect(view).is_empty())
        else {
            return;
        };
        let mut sprite = self.apart(&group.children, transform, at);
        for filter in &group.filters {
            sprite = match filter {
                Filter::Blur(sigma) => Sprite::blurred(sprite, sigma * scale),
                Filter::Recolour(matrix) => Sprite::new(at, Recipe::Recoloured(sprite, *matrix)),
            };
        }
        if let Some(mask) = mask {
            sprite = masked(sprite, mask, transform, at);
        }
        if group.blend != Blend::Normal {
            sprite = Sprite::new(
                at,
                Recipe::Blended { above: sprite, below: Sprite::stack(&self.items, at), mode: group.blend },
            );
        }
        self.place(sprite, at, view, group.opacity.min(1.0));
    }

    /// What lies behind is drawn again into the sprite, so its key covers all that its pixels depend on.
    fn frost(&mut self, area: RoundedRect, sigma: f64, opacity: f32, transform: Affine, view: Region) {
        let sigma = sigma * scale_of(transform);
        let shown = Region::around(transform.transform_rect_bbox(area.rect())).intersect(view).intersect(self.canvas);
        if !shown.is_empty() {
            let at = shown.grown(((2.0 * sigma) as i32).min(MAX_BLUR_REACH)).intersect(self.canvas);
            let blurred = Sprite::blurred(Sprite::stack(&self.items, at), sigma);
            self.place(masked(blurred, &Mask::Box(area), transform, at), at, shown, opacity);
        }
    }

    fn shader(&self, shader: &Arc<Shader>, transform: Affine, at: Region) -> Rc<Sprite> {
        let inputs = shader.inputs.iter().map(|input| self.apart(std::slice::from_ref(input), transform, at)).collect();
        let Rect { x0, y0, .. } = shader.area;
        let from_uv =
            at.localise(transform * Affine::new([shader.area.width(), 0.0, 0.0, shader.area.height(), x0, y0]));
        Sprite::new(at, Recipe::Shader { shader: shader.clone(), from_uv, inputs })
    }
}

/// Whether a square-cornered `area` covers every pixel of `region` whole.
fn covers(area: RoundedRect, transform: Affine, region: Region) -> bool {
    let square = largest_radius(area) <= 0.0 && is_upright(transform);
    square && Region::inside(transform.transform_rect_bbox(area.rect())).contains(region)
}

fn masked(content: Rc<Sprite>, mask: &Mask, transform: Affine, at: Region) -> Rc<Sprite> {
    let art = match mask {
        Mask::Box(area) if covers(*area, transform, at) => return content,
        Mask::Box(area) => Arc::new(Art::filled(area, Color::WHITE)),
        Mask::Art(art) => art.clone(),
    };
    Sprite::new(at, Recipe::Masked { content, mask: Sprite::art(art, transform, at) })
}

fn picture(picture: &Picture, transform: Affine, at: Region) -> Rc<Sprite> {
    let Picture { source, placed, area } = picture;
    let onto = |size: kurbo::Size| {
        transform
            * Affine::new([placed.width() / size.width, 0.0, 0.0, placed.height() / size.height, placed.x0, placed.y0])
    };
    // A still is reduced once, to the smallest halving that is still as large as it shows.
    let (level, size) = match source {
        PictureSource::Still(..) => {
            let [a, b, c, d, ..] = onto(source.size()).as_coeffs();
            let level = (-a.hypot(b).max(c.hypot(d)).log2() + 1e-6).clamp(0.0, 12.0) as u32;
            (level, (source.size() / f64::from(1_u32 << level)).ceil())
        }
        PictureSource::Clip(..) => (0, source.size()),
    };
    let pixels = Sprite::new(at, Recipe::Picture { source: source.clone(), level, transform: at.localise(onto(size)) });
    masked(pixels, &Mask::Box(*area), transform, at)
}
