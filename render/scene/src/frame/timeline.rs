//! A resolved script, and the display list of any of its frames.

use std::{ops::Range, path::PathBuf, sync::Arc};

use kurbo::{Affine, Rect, Size};
use peniko::Color;
use twe_cast::Scenery;
use twe_display::{Art, DisplayList, Node, Tag};
use twe_script::{Code, Cue, Diagnostic, Fps, LayerType, Place};
use twe_sound::Mix;
use twe_stage::{Handover, Plane, Posed, Role, Stage};

use crate::{
    Face, SpokenWord,
    captions::{Page, Placing},
    frame::transition::Transition,
    skit::Skit,
    timing::schedule::Said,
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
    pub(crate) overlay: Stage,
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
    /// Where its transition is a morph out of the scene before.
    pub(crate) handover: Option<Handover>,
    /// All its things, and its camera.
    pub stage: Stage,
    /// The camera follows the characters, and the layers stay where they are on the canvas.
    pub(crate) is_directed: bool,
    /// Speech bubbles may leave their place to be above their speakers.
    pub(crate) has_bubbles: bool,
    pub(crate) backdrop: Node,
    /// With its place on the canvas.
    pub(crate) set: Option<(&'static Scenery, Affine)>,
    /// Behind the layers that flow on a set.
    pub(crate) board: Option<Node>,
    pub(crate) skit: Option<Arc<Skit>>,
    pub(crate) pages: Vec<Page>,
    /// These also keep their sound from being evicted.
    pub(crate) lines: Vec<Said>,
}

/// What checks need to know of a layer, a drawing's part or a label.
pub struct LayerInfo {
    pub place: Place,
    pub kind: LayerType,
    pub name: Option<String>,
    /// The index of what it lies in, which comes before it.
    pub parent: Option<usize>,
    pub allow: Vec<Code>,
    /// On the video's clock.
    pub life: Range<f64>,
    /// The size of its box, where it draws one around what it holds.
    pub holder: Option<Size>,
    /// It is a fault if it is never seen.
    pub must_show: bool,
    pub is_label: bool,
    /// It travels, and is expected to stay in the frame.
    pub travels: bool,
}

impl LayerInfo {
    pub(crate) fn new(place: &Place, kind: LayerType, parent: Option<usize>, life: Range<f64>) -> Self {
        let place = place.clone();
        Self {
            place,
            kind,
            name: None,
            parent,
            allow: Vec::new(),
            life,
            holder: None,
            must_show: true,
            is_label: false,
            travels: false,
        }
    }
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

    /// `scenery` is the opacity of what is not a thing: the backdrop, the set and the board.
    fn flatten(&self, posed: &Posed<'_>, scenery: f64, has_backdrop: bool) -> Node {
        let (far, near) = self.set.map(|(scenery, placement)| scenery.draw(placement, posed.view(Plane::Cast))).unzip();
        let faded = |node: Node| node.faded(scenery);
        let nodes = [
            has_backdrop.then(|| faded(self.backdrop.clone()).tagged(Tag::Decoration)),
            Some(posed.plane(Plane::Background)),
            far.map(faded),
            self.board.clone().map(|board| faded(board.transformed(posed.view(Plane::Layers)))),
            Some(posed.plane(Plane::Layers)),
            Some(posed.plane(Plane::Cast)),
            near.filter(|_| self.board.is_none()).map(faded),
            Some(posed.plane(Plane::Front)),
            Some(posed.labels()),
        ];
        nodes.into_iter().flatten().collect::<Vec<_>>().into()
    }

    fn draw(&self, time: f64) -> Node {
        self.flatten(&self.stage.pose(time), 1.0, true)
    }

    /// Whether something of its own hides its backdrop.
    fn has_ground(&self) -> bool {
        self.set.is_some() || self.stage.things().iter().any(|thing| thing.role == Role::Ground)
    }

    /// This scene at `time`, morphing out of the one `before`, which is at its own time.
    fn morph(&self, handover: &Handover, before: (&Self, f64), time: f64, share: f64) -> Node {
        let (before, old_time) = before;
        let mut old = before.stage.pose(old_time);
        let mut new = self.stage.pose(time);
        handover.apply(&mut old, &mut new, share);
        let is_same =
            matches!((&before.backdrop, &self.backdrop), (Node::Art(old), Node::Art(new)) if old.digest == new.digest);
        let is_clear = is_same && !before.has_ground() && before.board.is_none();
        vec![before.flatten(&old, 1.0, true), self.flatten(&new, share, !is_clear && !self.has_ground())].into()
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
        let before = scene.number.checked_sub(2).map(|index| &self.scenes[index]);
        let before = before.map(|before| (before, self.fps.time(frame - before.frames.start)));
        let picture = match (
            scene.transition.as_ref().filter(|transition| transition.is_under_way(local)),
            scene.handover.as_ref().zip(before),
        ) {
            (None, _) => scene.draw(local),
            (Some(transition), Some((handover, before))) => {
                scene.morph(handover, before, local, transition.share(local)).tagged(Tag::InFlight)
            }
            (Some(transition), None) => {
                let black = || Art::filled(&self.canvas().to_rect(), Color::BLACK).into();
                let old = before.map_or_else(black, |(before, time)| before.draw(time));
                transition.draw(old, scene.draw(local), local, self.canvas()).tagged(Tag::InFlight)
            }
        };
        let overlay = self.overlay.pose(time);
        let captions =
            self.pages_at(frame).map(|(page, time, placing)| page.draw(time, &placing).tagged(Tag::Captions));
        let nodes = [picture, overlay.plane(Plane::Layers), overlay.plane(Plane::Front), overlay.labels()]
            .into_iter()
            .chain(captions);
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
                    .and_then(|(skit, who)| skit.anchor(who, page.time.start, local, &scene.stage));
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
        scene.skit.as_ref().map_or(Vec::new(), |skit| skit.faces(time, &scene.stage, speaker))
    }

    /// The line that is being said at a frame, or the last one before it in its scene.
    pub fn line_at(&self, frame: u64) -> Option<&str> {
        let scene = self.scene_at(frame);
        let time = self.fps.time(frame - scene.frames.start);
        scene.lines.iter().rfind(|line| line.start <= time).or(scene.lines.first()).map(|line| line.text.as_str())
    }
}
