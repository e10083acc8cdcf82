//! A drawing's elements, as things with the behaviour that `parts` gives them.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Rect, Shape};
use twe_display::{Node, Op, Tag};
use twe_motion::{Span, Track};
use twe_script::{Code, LayerType, Length, PartKeys, Preset, Svg};
use twe_stage::{Axis, Body, Edit, Move, Placement, inverse, is_only_lines, union};
use twe_store::Digest;
use twe_vector::{Effects, Element, Illustration, Part};

use crate::{
    LayerInfo,
    element::{Animator, Seed, Site},
    load::builder::Builder,
};

/// The properties of `animate` that a part has.
const ANIMATED: [&str; 11] =
    ["x", "y", "translateX", "translateY", "scale", "scaleX", "scaleY", "rotate", "opacity", "fill", "color"];

struct PartBody {
    ink: Option<Node>,
    effects: Effects,
    frame: Affine,
    outline: Option<BezPath>,
    area: Rect,
    /// What it takes to draw it again after an edit.
    origin: Option<(Arc<Illustration>, Element)>,
}

/// Around its shapes, without the spare room that a sprite leaves for the corners of lines.
fn extent(part: &Part) -> Option<Rect> {
    let own = part.ink.iter().flat_map(Node::leaves).flat_map(|leaf| {
        let shapes = leaf.art.ops().iter().filter_map(move |(transform, op)| {
            let transform = leaf.transform * *transform;
            match op {
                Op::Fill(path, ..) => Some((transform * path).bounding_box()),
                Op::Stroke(path, stroke, _) => {
                    Some((transform * path).bounding_box().inset(stroke.width / 2.0 * twe_display::scale_of(transform)))
                }
                Op::Glyphs(run, ..) => Some(transform.transform_rect_bbox(run.bounds)),
                Op::PushLayer { .. } | Op::PopLayer => None,
            }
        });
        // A clip leaves less than its shapes, and what resvg draws has no shapes to go by.
        let all = leaf.transform.transform_rect_bbox(leaf.art.visible_bounds());
        Some(union(shapes).map_or(all, |shapes| shapes.intersect(all)))
    });
    let drawn = union(own.chain(part.children.iter().filter_map(extent))).map(|area| part.effects.cut(area));
    drawn.or(part.outline.as_ref().map(Shape::bounding_box))
}

impl PartBody {
    fn new(part: &Part, illustration: &Arc<Illustration>) -> Self {
        Self {
            ink: part.ink.clone(),
            effects: part.effects.clone(),
            frame: part.frame,
            outline: part.outline.clone(),
            area: extent(part).unwrap_or_default(),
            origin: part.element.clone().map(|element| (illustration.clone(), element)),
        }
    }
}

impl Body for PartBody {
    fn placement(&self, _: f64, _: &Track<f64>) -> Placement {
        Placement { transform: Affine::IDENTITY, area: self.area }
    }

    fn draw(&self, moment: &twe_stage::Moment<'_>, children: Vec<Node>) -> Node {
        let content = match &self.ink {
            // In its own frame, so that a morph turns it from one `transform` to the other.
            Some(ink) if moment.in_pieces => ink
                .clone()
                .transformed(inverse(self.frame))
                .tagged(Tag::Piece(Digest::default()))
                .transformed(self.frame),
            Some(ink) => ink.clone(),
            None => return self.effects.apply(children.into()),
        };
        self.effects.apply(if children.is_empty() {
            content
        } else {
            [content].into_iter().chain(children).collect::<Vec<_>>().into()
        })
    }

    fn line(&self) -> Option<BezPath> {
        self.outline.clone()
    }

    fn edited(&self, edit: Edit<'_>) -> Option<Result<Arc<dyn Body>, String>> {
        let (illustration, element) = self.origin.as_ref()?;
        let edit = match edit {
            Edit::Text(markup) => twe_vector::Edit::Text(&markup.text),
            Edit::Outline(data) => match crate::layers::shape::parse_path(data) {
                Ok(_) => twe_vector::Edit::Path(data),
                Err(message) => return Some(Err(message)),
            },
        };
        let body = |part: Part| {
            Arc::new(Self { origin: self.origin.clone(), ..Self::new(&part, illustration) }) as Arc<dyn Body>
        };
        Some(illustration.edited(element, edit)?.map(body))
    }
}

struct Sower<'a, 'b> {
    illustration: &'a Arc<Illustration>,
    svg: &'a Svg,
    keys: &'a [(String, PartKeys)],
    builder: &'a mut Builder<'b>,
}

/// A seed for each thing at the top of a drawing.
pub fn seeds(
    illustration: &Arc<Illustration>,
    svg: &Svg,
    keys: &twe_script::Drawing,
    site: &Site<'_>,
    builder: &mut Builder<'_>,
) -> Vec<Seed> {
    let keys = keys.parts.as_ref().map_or(&[][..], |parts| &parts.0);
    let mut sower = Sower { illustration, svg, keys, builder };
    sower.refuse_unknown();
    let root = &illustration.root;
    if root.ink.is_some() {
        return vec![sower.seed(root, site)];
    }
    root.children.iter().map(|part| sower.seed(part, site)).collect()
}

fn gather_ids<'a>(part: &'a Part, ids: &mut Vec<&'a str>) {
    ids.extend(part.element.as_ref().and_then(|element| element.id.as_deref()));
    part.children.iter().for_each(|child| gather_ids(child, ids));
}

impl Sower<'_, '_> {
    fn refuse_unknown(&mut self) {
        let mut ids = Vec::new();
        gather_ids(&self.illustration.root, &mut ids);
        for (id, keys) in self.keys.iter().filter(|(id, _)| !ids.contains(&id.as_str())) {
            let error = if self.illustration.fused.iter().any(|element| element.id.as_ref() == Some(id)) {
                let error =
                    keys.at.error(Code::BadValue, format!("`{id}` cannot move, since a mask or a filter holds it"));
                error.hint("put the mask or the filter on the element itself, or use a `clipPath`")
            } else {
                let error =
                    keys.at.error(Code::UnknownName, format!("nothing that this drawing shows has the id `{id}`"));
                error.hint("give an element outside <defs> that `id`").suggest(id, ids.iter().copied())
            };
            self.builder.report::<()>(error);
        }
    }

    fn seed(&mut self, part: &Part, site: &Site<'_>) -> Seed {
        let body = PartBody::new(part, self.illustration);
        let area = body.area;
        let mut seed = Seed::new(Arc::new(body));
        seed.thing.name = part.element.as_ref().and_then(|element| element.id.clone());
        seed.thing.properties.opacity = twe_motion::Curve::constant(part.opacity);
        seed.thing.life = site.life.clone();
        let keys = self.keys.iter().find(|(id, _)| Some(id) == seed.thing.name.as_ref()).map(|(_, keys)| keys);
        let mut site = site.clone();
        if let Some(keys) = keys {
            site.life = Animator { builder: self.builder, site: &site, traits: &keys.traits }.life(0.0, &keys.at);
            site.copies = keys.traits.count.map_or(site.copies, |count| count.0);
        }
        if let Some(element) = &part.element {
            let inherited = site.parent.map_or(&[][..], |parent| &self.builder.layers[parent].allow);
            let listed = LayerInfo {
                name: element.id.clone(),
                allow: inherited.iter().chain(keys.iter().flat_map(|keys| &keys.traits.allow)).copied().collect(),
                // An invisible shape is there to be followed or aimed at.
                must_show: part.opacity > 0.0 && part.node().leaves().iter().any(|leaf| leaf.art.has_ink()),
                ..site.listing(&self.svg.place(element.bytes.clone()), LayerType::Drawing, site.life.clone())
            };
            site.parent = Some(self.builder.list(listed));
            seed.thing.source = site.parent;
        }
        if let Some(keys) = keys {
            self.conduct(&mut seed, part, area, keys, &site);
        }
        seed.children = part.children.iter().map(|child| self.seed(child, &site)).collect();
        seed
    }

    fn conduct(&mut self, seed: &mut Seed, part: &Part, area: Rect, keys: &PartKeys, site: &Site<'_>) {
        let traits = &keys.traits;
        self.refuse_unanimated(keys);
        let mut animator = Animator { builder: self.builder, site, traits };
        let natural = if is_only_lines(&part.node()) && traits.count.is_none() { Preset::Draw } else { Preset::Pop };
        let enter = traits.enter.as_ref().map(|motion| Move::new(motion, false, 0));
        let enter = enter.or(traits.start.as_ref().map(|_| Move::preset(natural, false, None, 0)));
        let exit = traits.exit.as_ref().map(|motion| Move::new(motion, true, 0));
        let exit = exit.or(traits.end.as_ref().map(|_| Move::preset(Preset::Fade, true, None, 0)));
        animator.conduct(seed, enter, exit);

        let thing = &mut seed.thing;
        // One that is drawn invisible and then told to enter is meant to be seen.
        let drawn = if part.opacity == 0.0 && enter.is_some() { 1.0 } else { part.opacity };
        thing.properties = animator.properties(keys.scale, keys.rotate, keys.opacity.map_or(drawn, |opacity| *opacity));
        let pivot = thing.pivot_in(area);
        let view = self.illustration.view;
        let span = |length: &Length| Span::from(*length);
        thing.properties.position = [
            animator.curve(|keys| &keys.x, span).map(|curve| Axis { curve, whole: view.width(), rest: Some(pivot.x) }),
            animator.curve(|keys| &keys.y, span).map(|curve| Axis { curve, whole: view.height(), rest: Some(pivot.y) }),
        ];
        let colour = |colour: &twe_script::Color| site.theme.colour(*colour);
        thing.animate_colours(animator.curve(|keys| &keys.fill, colour), animator.curve(|keys| &keys.color, colour));
        let shadows = traits.shadow.iter().flat_map(|shadows| site.theme.shadows(shadows, 1.0)).rev();
        let glows = traits.glow.iter().flat_map(|glow| site.theme.glow(glow));
        thing.halos = shadows.chain(glows).map(|shadow| shadow.halo()).collect();
    }

    fn refuse_unanimated(&mut self, keys: &PartKeys) {
        let Some(animate) = &keys.traits.animate else { return };
        for key in animate.at.keys().filter(|key| !ANIMATED.iter().any(|known| twe_script::same_name(known, key))) {
            // A key that `animate` never has is reported already.
            let place = animate.at.key(key);
            if !self.builder.found.iter().any(|finding| finding.place.path == place.path) {
                let error = place.error(Code::UnknownKey, format!("a part has no `{key}` to animate"));
                self.builder.report::<()>(error.hint(format!("it has {}", ANIMATED.join(", "))));
            }
        }
    }
}
