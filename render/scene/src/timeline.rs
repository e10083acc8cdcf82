//! A resolved script, and the display list of any of its frames.

use std::{ops::Range, path::PathBuf};

use kurbo::{Affine, Rect, Size};
use peniko::Color;
use twe_cast::Scenery;
use twe_display::{Art, DisplayList, Node, Tag};
use twe_script::{Code, Cue, Diagnostic, Fps, Layer, LayerType, Place};
use twe_sound::Mix;

use crate::{
    Face, SpokenWord,
    camera::Camera,
    captions::{Page, Placing},
    element::Element,
    schedule::Said,
    skit::Skit,
    transition::Transition,
};

pub struct Timeline {
    pub title: Option<String>,
    pub width: u32,
    pub height: u32,
    pub fps: Fps,
    /// The frames to render: all of them, or one scene's.
    pub frames: Range<u64>,
    pub scenes: Vec<Scene>,
    /// The subtitles of `frames`, from their start.
    pub cues: Vec<Cue>,
    pub mix: Mix,
    /// Every layer, by the index in its [`Tag`].
    pub layers: Vec<LayerInfo>,
    /// Each `src` that was read, and the file that it was.
    pub files: Vec<(String, PathBuf)>,
    pub warnings: Vec<Diagnostic>,
    /// How many lines were spoken anew, not taken from the cache.
    pub fresh_lines: usize,
    /// Of the whole script.
    pub place: Place,
    pub(crate) overlay: Vec<Element>,
    /// The captions that are on the video's clock.
    pub(crate) pages: Vec<Page>,
}

pub struct Scene {
    pub id: Option<String>,
    /// From 1.
    pub number: usize,
    pub place: Place,
    pub frames: Range<u64>,
    /// On the video's clock.
    pub words: Vec<SpokenWord>,
    pub(crate) transition: Option<Transition>,
    pub(crate) camera: Option<Camera>,
    /// The camera follows the characters, and the layers stay where they are on the canvas.
    pub(crate) is_directed: bool,
    /// Speech bubbles may leave their place to be above their speakers.
    pub(crate) has_bubbles: bool,
    pub(crate) backdrop: Node,
    /// With its place on the canvas.
    pub(crate) set: Option<(&'static Scenery, Affine)>,
    /// Behind the layers that flow on a set.
    pub(crate) board: Option<Node>,
    pub(crate) skit: Option<Skit>,
    pub(crate) background: Vec<Element>,
    pub(crate) layers: Vec<Element>,
    pub(crate) front: Vec<Element>,
    pub(crate) pages: Vec<Page>,
    /// These also keep their sound from being evicted.
    pub(crate) lines: Vec<Said>,
}

/// What checks need to know of a layer.
pub struct LayerInfo {
    pub place: Place,
    pub kind: LayerType,
    pub allow: Vec<Code>,
    /// On the video's clock.
    pub life: Range<f64>,
    /// The size of its box, where it draws one around what it holds.
    pub holder: Option<Size>,
}

impl LayerInfo {
    pub(crate) fn new(layer: &Layer, life: Range<f64>) -> Self {
        Self {
            place: layer.common.at.clone(),
            kind: layer.kind.layer_type(),
            allow: layer.common.allow.clone(),
            life,
            holder: None,
        }
    }
}

fn drawn(elements: &[Element], time: f64) -> Node {
    let mut nodes = Vec::new();
    elements.iter().for_each(|element| element.draw(time, &mut nodes));
    nodes.into()
}

fn showing(pages: &[Page], time: f64) -> impl Iterator<Item = (&Page, f64)> {
    // Files write times to the millisecond, so a cue may start a little after its frame.
    let time = time + 0.0005;
    let begun = &pages[..pages.partition_point(|page| page.time.start <= time)];
    begun.iter().filter(move |page| time < page.time.end).map(move |page| (page, time))
}

impl Scene {
    /// Its id, or else its number.
    pub fn name(&self) -> String {
        self.id.clone().unwrap_or_else(|| self.number.to_string())
    }

    fn view(&self, time: f64) -> Affine {
        let has_edges = !self.background.is_empty() || self.set.is_some() || self.is_directed;
        self.camera.as_ref().map_or(Affine::IDENTITY, |camera| camera.at(time, has_edges))
    }

    fn draw(&self, time: f64, canvas: Size) -> Node {
        let (view, is_close) = (self.view(time), self.camera.as_ref().is_some_and(|camera| camera.is_close(time)));
        let seen =
            |node: Node| if is_close { node.transformed(view).tagged(Tag::CloseUp) } else { node.transformed(view) };
        let (far, near) = self.set.map(|(scenery, placement)| scenery.draw(placement, view)).unzip();
        let layers = Node::from(self.board.iter().cloned().chain([drawn(&self.layers, time)]).collect::<Vec<_>>());
        let nodes = [
            Some(self.backdrop.clone().tagged(Tag::Decoration)),
            Some(seen(drawn(&self.background, time))),
            far,
            Some(if self.is_directed { layers } else { seen(layers) }),
            self.skit.as_ref().map(|skit| seen(skit.draw(time, view.inverse().transform_rect_bbox(canvas.to_rect())))),
            near.filter(|_| self.board.is_none()),
            Some(drawn(&self.front, time)),
        ];
        nodes.into_iter().flatten().collect::<Vec<_>>().into()
    }
}

impl Timeline {
    pub fn canvas(&self) -> Size {
        Size::new(self.width.into(), self.height.into())
    }

    /// Seconds, of the frames to render.
    pub fn duration(&self) -> f64 {
        self.fps.time(self.frames.end - self.frames.start)
    }

    /// Whether nothing can show through any scene's background.
    pub fn is_opaque(&self) -> bool {
        self.shown_scenes().all(|scene| matches!(&scene.backdrop, Node::Art(art) if art.solid.is_some()))
    }

    /// The scenes to render.
    pub fn shown_scenes(&self) -> impl Iterator<Item = &Scene> {
        self.scenes.iter().filter(|scene| self.frames.contains(&scene.frames.start))
    }

    /// The frame that shows `seconds` after the first one to render.
    pub fn frame_at(&self, seconds: f64) -> u64 {
        // Times are written to a few decimals, so 0.033 means frame 1 at 30 a second.
        self.frames.start + ((seconds + 0.0005) * self.fps.rate()) as u64
    }

    pub fn scene_at(&self, frame: u64) -> &Scene {
        &self.scenes[self.scenes.partition_point(|scene| scene.frames.start <= frame).saturating_sub(1)]
    }

    pub fn is_in_transition(&self, frame: u64) -> bool {
        let scene = self.scene_at(frame);
        scene.transition.as_ref().is_some_and(|it| it.is_under_way(self.fps.time(frame - scene.frames.start)))
    }

    pub fn at(&self, frame: u64) -> DisplayList {
        let scene = self.scene_at(frame);
        let (local, time) = (self.fps.time(frame - scene.frames.start), self.fps.time(frame));
        let mut picture = scene.draw(local, self.canvas());
        if let Some(transition) = scene.transition.as_ref().filter(|it| it.is_under_way(local)) {
            let before = scene.number.checked_sub(2).map(|index| &self.scenes[index]);
            let old = before.map_or_else(
                || Art::filled(&self.canvas().to_rect(), Color::BLACK).into(),
                |old| old.draw(self.fps.time(frame - old.frames.start), self.canvas()),
            );
            picture = transition.draw(old, picture, local, self.canvas()).tagged(Tag::InFlight);
        }
        let captions =
            self.pages_at(frame).map(|(page, time, placing)| page.draw(time, &placing).tagged(Tag::Captions));
        let nodes = [picture, drawn(&self.overlay, time)].into_iter().chain(captions);
        DisplayList { width: self.width, height: self.height, root: nodes.collect::<Vec<_>>().into() }
    }

    /// The pages that show, each with the time on its own clock.
    fn pages_at(&self, frame: u64) -> impl Iterator<Item = (&Page, f64, Placing)> {
        let scene = self.scene_at(frame);
        let (local, skit) =
            (self.fps.time(frame - scene.frames.start), scene.skit.as_ref().filter(|_| scene.has_bubbles));
        showing(&scene.pages, local).chain(showing(&self.pages, self.fps.time(frame))).filter_map(
            move |(page, time)| {
                let anchor = skit
                    .zip(page.speaker)
                    .and_then(|(skit, who)| skit.anchor(who, page.time.start, local, scene.view(local)));
                Some((page, time, page.placing(anchor, time, self.canvas())?))
            },
        )
    }

    /// The boxes of the captions that a frame shows.
    pub fn captions_at(&self, frame: u64) -> Vec<Rect> {
        self.pages_at(frame).map(|(page, _, placing)| page.area() + placing.shift).collect()
    }

    /// The faces of those on stage at a frame.
    pub fn faces_at(&self, frame: u64) -> Vec<Face> {
        let scene = self.scene_at(frame);
        let time = self.fps.time(frame - scene.frames.start);
        let speaker =
            scene.lines.iter().find(|line| (line.start..line.end()).contains(&time)).and_then(|line| line.speaker);
        scene.skit.as_ref().map_or(Vec::new(), |skit| skit.faces(time, scene.view(time), speaker))
    }

    /// The frames that show a scene at rest: just before anything in it leaves, and when all has arrived.
    pub fn settled_frames(&self, scene: &Scene) -> Vec<u64> {
        let (rate, length) = (self.fps.rate(), scene.frames.end - scene.frames.start);
        let (mut leaving, mut rests) = (Vec::new(), scene.transition.as_ref().map_or(0.0, |it| it.duration));
        for root in scene.background.iter().chain(&scene.layers).chain(&scene.front) {
            root.walk(&mut |element| {
                leaving.extend(Some(element.leaves()).filter(|time| *time > element.life.start));
                rests = rests.max(element.settles());
            });
        }
        // Of the frames after the last arrival, one with the last caption on it.
        let captioned =
            scene.pages.last().map_or(self.fps.time(length) / 2.0, |page| (page.time.start + page.time.end) / 2.0);
        let shots = scene.camera.iter().filter(|_| !scene.is_directed).flat_map(Camera::arrivals);
        let beats = scene
            .skit
            .iter()
            .filter(|_| scene.has_bubbles || scene.is_directed)
            .flat_map(|skit| skit.moments.iter().copied());
        let arrivals = shots.chain(beats).filter(|time| *time < self.fps.time(length - 1));
        let exits = leaving.iter().filter(|time| **time < self.fps.time(length - 1)).map(|time| time - 1.0 / rate);
        let first_exit_after =
            leaving.iter().copied().filter(|time| *time > rests).fold(f64::MAX, f64::min) - 1.0 / rate;
        let times = exits.chain(arrivals).chain([(rests + 0.05).max(captioned).min(first_exit_after)]);
        let mut frames: Vec<_> =
            times.map(|time| scene.frames.start + ((time * rate) as u64).min(length - 1)).collect();
        frames.sort_unstable();
        frames.dedup_by(|later, earlier| ((*later - *earlier) as f64) < rate * 0.8);
        frames
    }

    /// The line that is being said at a frame, or the last one before it in its scene.
    pub fn line_at(&self, frame: u64) -> Option<&str> {
        let scene = self.scene_at(frame);
        let time = self.fps.time(frame - scene.frames.start);
        scene.lines.iter().rfind(|line| line.start <= time).or(scene.lines.first()).map(|line| line.text.as_str())
    }
}
