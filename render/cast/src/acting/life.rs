//! What nobody directs: breathing, blinking, looking and listening.

use std::f64::consts::TAU;

use twe_motion::{Dice, Ease, smooth};
use twe_script::{CharacterMood, Keyword};

use super::{Actor, Beat, directed::OPENING};
use crate::{Blocking, pose::Pose};

/// A scene, as one of its characters sees it.
pub struct Scene<'a> {
    pub who: usize,
    pub beats: &'a [Beat<'a>],
    pub blocking: &'a Blocking,
    pub board: Option<f64>,
}

impl Scene<'_> {
    /// The way to someone else on the stage. Someone who has walked off is looked after.
    fn way_to(&self, other: usize, time: f64) -> Option<f64> {
        let (own, route) = (self.blocking.mark(self.who, time)?, &self.blocking.routes[other]);
        let is_seen =
            self.blocking.mark(other, time).is_some() || route.walk(time).is_some_and(|it| time < it.time.end);
        (other != self.who && is_seen).then(|| (route.mark(time) - own).signum())
    }

    /// Towards whoever spoke last, or else speaks next, or else is there.
    fn way_to_partner(&self, index: usize, time: f64) -> Option<f64> {
        let (before, after) = self.beats.split_at(index);
        let speakers = before.iter().rev().take(1).chain(after.iter().take(3)).chain(before.iter().rev());
        let mut others = speakers.filter_map(|beat| beat.who).chain(0..self.blocking.routes.len());
        others.find_map(|other| self.way_to(other, time))
    }
}

pub fn idle(dice: Dice, time: f64) -> Pose {
    const BLINK_EVERY: f64 = 3.1;
    let breath = ((time / dice.between("breath", 3.2, 4.0) + dice.roll("phase")) * TAU).sin();
    // One blink in each stretch of time, anywhere but at its ends.
    let clock = time + dice.roll("blinks") * BLINK_EVERY;
    let stretch = (clock / BLINK_EVERY).floor();
    let since = clock - (stretch + dice.between(("blink", stretch as i64), 0.05, 0.8)) * BLINK_EVERY;
    // Eyes do not drift: they dart, and rest.
    let dart = |question| dice.wander(question, (time / 1.1).floor() + smooth((time / 1.1).rem_euclid(1.0) * 14.0));
    Pose {
        slump: breath * 0.16,
        shoulders: -breath * 0.13,
        shut: smooth(since / 0.06) * smooth((0.21 - since) / 0.11),
        lean: dice.wander("lean", time / 2.9) * 0.8,
        tilt: dice.wander("tilt", time / 2.1) * 1.5,
        turn: dice.wander("turn", time / 2.5) * 0.05,
        look_x: dart("across") * 0.13,
        look_y: dart("down") * 0.12,
        ..Pose::default()
    }
}

impl Actor {
    fn turn_to(&mut self, time: f64, way: f64) {
        if (self.gaze.goal(time) - way).abs() > 0.9 && time > 0.0 {
            self.pulse(time - 0.02, 0.2, Pose { shut: 1.0, ..Pose::default() });
            self.pulse(time, 0.36, Pose { pitch: 0.2, ..Pose::default() });
        }
        self.gaze.set(time, 0.34, way, Ease::Smooth);
    }

    /// Chooses where to look during a beat.
    pub(super) fn look(&mut self, scene: &Scene<'_>, index: usize) {
        let beat = &scene.beats[index];
        let (during, is_own) = (beat.time.start + 0.21, beat.who == Some(scene.who));
        let way = match beat.who {
            Some(_) if is_own => scene.way_to_partner(index, during).unwrap_or(0.0),
            Some(other) => scene.way_to(other, during).unwrap_or(0.0),
            // A sound is for the viewer, and so is the look that goes with it.
            None if beat.has_sound || beat.line.is_some() => scene.board.unwrap_or(0.0),
            None => return,
        };
        let delay = if is_own { -0.2 } else { self.dice.between(("notice", index), 0.05, 0.3) };
        self.turn_to(if beat.time.start < OPENING { -1.0 } else { beat.time.start + delay }, way);
        // In a long speech a presenter glances at what they show, and anyone else at the viewer.
        let glance = if way == 0.0 { scene.board.unwrap_or(0.0) } else { way * 0.25 };
        let mut time = beat.time.start + self.dice.between(("glance", index), 1.0, 1.8);
        while is_own && time + 1.6 < beat.time.end {
            self.turn_to(time, glance);
            self.turn_to(time + 1.0, way);
            time += self.dice.between(("next", time as u64), 3.0, 4.5);
        }
    }

    /// Reacts to someone else's beat.
    pub(super) fn listen(&mut self, scene: &Scene<'_>, index: usize) {
        let (beat, library) = (&scene.beats[index], self.character.library());
        let (start, end) = (beat.time.start, beat.time.end);
        let own = self.mood_at(start);
        // The speaker's mood shows a little in a face that has none of its own.
        if let Some(answer) = beat.mood.and_then(|mood| CharacterMood::parse(library.mood(mood).answer.as_ref()?)) {
            let share = if self.moods.is_empty() { 0.55 } else { 0.2 };
            let change = library.mood(answer).pose.plus(own.pose, -1.0);
            self.pulse(start + 0.4, (end - start).max(0.8), Pose::default().plus(change, share));
        }
        let Some((text, utterance)) = beat.line else { return };
        for (number, word) in utterance.words.iter().enumerate() {
            let time = start
                + super::lead_in(beat.action)
                + word.end
                + self.dice.between(("react", index, number), -0.15, 0.1);
            match text[word.bytes.clone()].chars().next_back() {
                Some('!') => self.pulse(time, 0.7, Pose { brows: 0.6, eyes: 0.07, pitch: -0.2, ..Pose::default() }),
                Some('?') => self.pulse(time, 0.9, Pose { brows: 0.25, cock: 0.5, tilt: -4.0, ..Pose::default() }),
                Some('.' | ',') if own.pose.smile > 0.0 && self.dice.roll(("nod", index, number)) < 0.7 => {
                    self.pulse(time, 0.3, Pose { pitch: 0.45, lid: 0.12, ..Pose::default() });
                    self.pulse(time + 0.28, 0.3, Pose { pitch: 0.28, ..Pose::default() });
                }
                _ => {}
            }
        }
    }
}
