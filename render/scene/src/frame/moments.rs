//! The frames that tell what a scene shows.

use crate::{Scene, Timeline};

/// Seconds within which two moments are shown by one frame. What verbs did may be closer.
const APART: f64 = 0.8;
const OUTCOMES_APART: f64 = 0.35;

pub struct TellingFrame {
    pub frame: u64,
    /// The entries of `do` whose result it shows, such as `sat follow ring`.
    pub actions: Vec<String>,
}

impl Timeline {
    /// The frame at a time of a scene's, but none that still shows the scene before.
    fn frame_in(&self, scene: &Scene, time: f64) -> u64 {
        let arrived =
            scene.transition.as_ref().map_or(0.0, |transition| (transition.duration * self.fps.rate()).ceil());
        (scene.frames.start + (time * self.fps.rate()).max(arrived) as u64).min(scene.frames.end - 1)
    }

    /// This frame, or if it is in a transition the first of its scene that is not.
    pub fn clear_of_transition(&self, frame: u64) -> u64 {
        if self.is_in_transition(frame) { self.frame_in(self.scene_at(frame), 0.0) } else { frame }
    }

    /// The frames that show a scene at rest: just before anything in it leaves, and when all has arrived.
    pub fn settled_frames(&self, scene: &Scene) -> Vec<u64> {
        let step = self.fps.time(1);
        let length = self.fps.time(scene.frames.end - scene.frames.start);
        let things = scene.stage.things();
        let leaving: Vec<_> = things
            .iter()
            .filter(|thing| thing.leaves() > thing.arrives().max(0.0))
            .map(|thing| thing.leaves())
            .collect();
        let rests = things.iter().map(|thing| thing.settles()).fold(0.0, f64::max);
        // Of the frames after the last arrival, one with the last caption on it.
        let captioned = scene.pages.last().map_or(length / 2.0, |page| page.time.start.midpoint(page.time.end));
        let first_exit_after = leaving.iter().copied().filter(|time| *time > rests).fold(f64::MAX, f64::min) - step;
        let shots = scene.stage.camera.iter().filter(|_| !scene.is_directed).flat_map(twe_stage::Camera::arrivals);
        let beats = scene
            .skit
            .iter()
            .filter(|_| scene.has_bubbles || scene.is_directed)
            .flat_map(|skit| skit.moments.iter().copied());
        let exits = leaving.iter().map(|time| time - step);
        let during = shots.chain(beats).chain(exits).filter(|time| *time < length - 2.0 * step);
        let times = during.chain([(rests + 0.05).max(captioned).min(first_exit_after)]);
        let mut frames: Vec<_> = times.map(|time| self.frame_in(scene, time)).collect();
        frames.sort_unstable();
        frames.dedup_by(|later, earlier| self.fps.time(*later - *earlier) < APART);
        frames
    }

    /// A frame for the result of each of a scene's actions, with up to `most` of its settled frames between them.
    pub fn telling_frames(&self, scene: &Scene, most: usize) -> Vec<TellingFrame> {
        let stage = &scene.stage;
        let verbs = stage.outcomes.iter().map(|outcome| (outcome.time, outcome.summary.clone()));
        let late_parts = stage.ids().filter(|id| stage.page_of(*id).is_some()).map(|id| &stage[id]);
        let entrances = late_parts
            .filter(|part| part.is_timed && part.arrives() > 0.0)
            .filter_map(|part| Some((part.settles(), format!("{} enters", part.name.as_ref()?))))
            .filter(|(time, _)| stage.outcomes.iter().all(|outcome| !(0.0..APART).contains(&(outcome.time - time))));
        let mut outcomes: Vec<_> =
            verbs.chain(entrances).map(|(time, summary)| (self.frame_in(scene, time), summary)).collect();
        // Copies enter under one name, and the last of them shows them all.
        outcomes.reverse();
        outcomes.dedup_by(|earlier, later| earlier.1 == later.1 && earlier.1.ends_with(" enters"));
        outcomes.reverse();
        outcomes.sort_by_key(|(frame, _)| *frame);
        let mut told: Vec<TellingFrame> = Vec::new();
        let mut first_of_last = 0;
        for (frame, summary) in outcomes {
            match told.last_mut().filter(|_| self.fps.time(frame - first_of_last) < OUTCOMES_APART) {
                Some(last) => {
                    last.frame = frame;
                    last.actions.push(summary);
                }
                None => {
                    first_of_last = frame;
                    told.push(TellingFrame { frame, actions: vec![summary] });
                }
            }
        }
        let opening = self.frame_in(scene, 0.0);
        let is_drawn = stage.ids().any(|id| stage.page_of(id).is_some());
        if is_drawn && told.first().is_some_and(|first| self.fps.time(first.frame - opening) >= APART) {
            told.push(TellingFrame { frame: opening, actions: Vec::new() });
        }
        let settled = self.settled_frames(scene);
        // Spread out, and ending on the last.
        let count = settled.len().min(most);
        for frame in (0..count).map(|nth| settled[settled.len() - 1 - nth * settled.len() / count]) {
            if told.iter().all(|other| other.actions.is_empty() || self.fps.time(other.frame.abs_diff(frame)) >= APART)
            {
                told.push(TellingFrame { frame, actions: Vec::new() });
            }
        }
        told.sort_by_key(|telling| telling.frame);
        told
    }
}
