//! One frame's display list, flattened into the things that it shows.

use std::sync::Arc;

use kurbo::{Affine, Rect};
use twe_display::{Art, Blend, DisplayList, Lettering, Node, Tag, is_upright, scale_of};
use twe_scene::{Face, Timeline};
use twe_store::{Digest, Digester};

#[derive(Default)]
pub struct Sight {
    pub frame: u64,
    pub digest: Digest,
    /// Of all but the captions.
    pub picture: Digest,
    /// From back to front.
    pub things: Vec<Thing>,
    /// Changes when something that fills much of the canvas does.
    pub large: Digest,
    pub faces: Vec<Face>,
    pub captions: Vec<Rect>,
}

/// What is true of everything inside a group.
#[derive(Clone, Copy)]
pub struct State {
    pub layer: Option<usize>,
    pub opacity: f32,
    /// Entering, leaving or in a transition.
    pub in_flight: bool,
    pub is_changing: bool,
    pub is_close_up: bool,
    /// It belongs to a character.
    pub is_cast: bool,
    pub is_decoration: bool,
    pub is_caption: bool,
    /// Blurred, blended or shaded, so its pixels are not what its geometry says.
    pub is_altered: bool,
    /// What it is cut to.
    pub clip: Rect,
    /// The nearest box that is drawn around it.
    pub holder: Option<Rect>,
    transform: Affine,
}

pub struct Thing {
    pub state: State,
    pub bounds: Rect,
    /// Where nothing shows through it.
    pub solid: Option<Rect>,
    pub text: Option<Text>,
    /// For a picture: how much it is enlarged, and its size in its file.
    pub enlargement: Option<(f64, kurbo::Size)>,
}

pub struct Text {
    art: Arc<Art>,
    /// Tells this text from others, and is the same from frame to frame.
    pub key: Digest,
    pub lines: Vec<Rect>,
    pub size: f64,
    pub is_upright: bool,
}

impl Text {
    pub fn lettering(&self) -> Option<&Lettering> {
        self.art.lettering.as_ref()
    }

    pub fn area(&self) -> Rect {
        self.lines.iter().copied().reduce(|a, b| a.union(b)).unwrap_or_default()
    }
}

impl Sight {
    pub fn of(timeline: &Timeline, frame: u64) -> Self {
        let list = timeline.at(frame);
        let state = State {
            layer: None,
            opacity: 1.0,
            in_flight: false,
            is_changing: false,
            is_close_up: false,
            is_cast: false,
            is_decoration: false,
            is_caption: false,
            is_altered: false,
            clip: Rect::new(-1e9, -1e9, 1e9, 1e9),
            holder: None,
            transform: Affine::IDENTITY,
        };
        let mut walk = Walk { timeline, things: Vec::new(), large: Digester::new() };
        walk.node(&list.root, state);
        let (faces, captions) = (timeline.faces_at(frame), timeline.captions_at(frame));
        let picture = if captions.is_empty() { None } else { Some(without_captions(&list).digest()) };
        let digest = list.digest();
        Self {
            frame,
            digest,
            picture: picture.unwrap_or(digest),
            large: walk.large.finish(),
            things: walk.things,
            faces,
            captions,
        }
    }

    /// The faces of the characters who stand in front of the thing at `index`.
    pub fn faces_in_front_of(&self, index: usize) -> &[Face] {
        if self.things[index + 1..].iter().any(|thing| thing.state.is_cast) { &self.faces } else { &[] }
    }

    /// The solid things in front of the thing at `index`.
    pub fn in_front_of(&self, index: usize) -> impl Iterator<Item = (&Thing, Rect)> {
        self.things[index + 1..].iter().filter_map(|thing| Some((thing, thing.solid?)))
    }
}

fn without_captions(list: &DisplayList) -> DisplayList {
    let Node::Group(root) = &list.root else { return list.clone() };
    let is_caption = |node: &Node| matches!(node, Node::Group(group) if group.tag == Some(Tag::Captions));
    let rest: Vec<_> = root.children.iter().filter(|child| !is_caption(child)).cloned().collect();
    DisplayList { root: rest.into(), ..*list }
}

struct Walk<'a> {
    timeline: &'a Timeline,
    things: Vec<Thing>,
    large: Digester,
}

impl Walk<'_> {
    fn node(&mut self, node: &Node, mut state: State) {
        let onto = |rect: Rect| state.transform.transform_rect_bbox(rect);
        let (identity, solid, text, enlargement) = match node {
            Node::Group(group) => {
                state.transform *= group.transform;
                state.opacity *= group.opacity;
                state.is_altered |= group.blend != Blend::Normal || group.blur() > 0.0;
                state.clip = group
                    .clip
                    .iter()
                    .fold(state.clip, |clip, mask| clip.intersect(state.transform.transform_rect_bbox(mask.bounds())));
                match group.tag {
                    Some(Tag::Layer { index, moving }) => {
                        let own = self.timeline.layers[index]
                            .holder
                            .map(|size| state.transform.transform_rect_bbox(size.to_rect()));
                        state = State {
                            layer: Some(index),
                            in_flight: state.in_flight || moving,
                            holder: own.or(state.holder),
                            ..state
                        };
                    }
                    Some(Tag::InFlight) => state.in_flight = true,
                    Some(Tag::Changing) => {
                        state.is_changing = true;
                        state.is_cast = state.layer.is_none();
                    }
                    Some(Tag::CloseUp) => state.is_close_up = true,
                    Some(Tag::Decoration) => state.is_decoration = true,
                    Some(Tag::Captions) => state.is_caption = true,
                    Some(Tag::Piece(_) | Tag::Word(_)) | None => {}
                }
                // Colour filters on a large group can flash too.
                for filter in group.filters.iter().filter(|_| !state.is_decoration) {
                    if let twe_display::Filter::Recolour(matrix) = filter {
                        self.large.floats(matrix.values());
                    }
                }
                return group.children.iter().filter(|_| state.opacity > 0.0).for_each(|child| self.node(child, state));
            }
            Node::Frost { .. } => return,
            Node::Shader(shader) => {
                shader.inputs.iter().for_each(|input| self.node(input, State { is_altered: true, ..state }));
                (shader.program.digest, None, None, None)
            }
            Node::Picture(picture) => {
                let size = picture.source.size();
                let enlargement = scale_of(state.transform) * (picture.placed.area() / size.area()).sqrt();
                (
                    picture.source.identity().0,
                    picture.source.is_opaque().then(|| picture.area.rect()),
                    None,
                    Some((enlargement, size)),
                )
            }
            Node::Art(art) => (art.digest, art.solid, self.text(art, &state), None),
        };
        let Some(bounds) = node.bounds(state.transform).map(|bounds| bounds.intersect(state.clip)) else { return };
        let canvas = self.timeline.canvas().to_rect();
        if text.is_none() && !state.is_changing && bounds.intersect(canvas).area() > canvas.area() * 0.2 {
            self.large.with(identity).floats([state.opacity]);
        }
        let hides = state.opacity > 0.85 && !state.is_altered && !state.is_decoration && is_upright(state.transform);
        self.things.push(Thing {
            state,
            bounds,
            solid: solid.filter(|_| hides).map(|solid| onto(solid).intersect(state.clip)),
            text,
            enlargement,
        });
    }

    fn text(&self, art: &Arc<Art>, state: &State) -> Option<Text> {
        let lettering = art.lettering.as_ref().filter(|_| !state.is_decoration)?;
        // A chart may show the same figure twice, so texts are told apart by how many of their like came before.
        let same = |thing: &&Thing| {
            thing.text.as_ref().and_then(Text::lettering).is_some_and(|other| other.text == lettering.text)
        };
        // The parts of a text that enters word by word are all that one text.
        let earlier = self
            .things
            .iter()
            .rev()
            .take_while(|thing| !state.in_flight && thing.state.layer == state.layer)
            .filter(same)
            .count();
        Some(Text {
            key: Digest::of((state.layer, if state.is_changing { "" } else { &*lettering.text }, earlier)),
            lines: lettering.lines.iter().map(|line| state.transform.transform_rect_bbox(*line)).collect(),
            size: lettering.font_size * scale_of(state.transform),
            is_upright: is_upright(state.transform),
            art: art.clone(),
        })
    }
}
