//! What a character does in their own beats: moods, props, gestures, jumps and speech.

use twe_motion::Ease;
use twe_script::{Action, CharacterMood, Gesture};
use twe_speech::Utterance;

use super::{Actor, Beat, FLIGHT, action_time, current};
use crate::{
    Character, Stance,
    library::{ArmKey, MoodFile},
    pose::{Gait, Mouth, Pose, SIDES},
};

/// Seconds by which the body is ahead of the voice.
const AHEAD: f64 = 0.14;
/// Degrees a second. A forearm that moved faster would seem to jump.
const FASTEST_SWING: f64 = 400.0;
/// A beat that starts this early sets how the scene opens.
pub const OPENING: f64 = 0.3;

impl Actor {
    pub(super) fn mood_at(&self, time: f64) -> &'static MoodFile {
        self.character.library().mood(current(&self.moods, time).map_or(CharacterMood::Neutral, |(mood, _)| *mood))
    }

    /// The arm that holds a prop, from now on.
    fn holder(&self) -> Option<usize> {
        self.props.last()?.1.as_ref().map(|(_, arm)| *arm)
    }

    fn move_arm(&mut self, index: usize, start: f64, takes: f64, key: &ArmKey, pose: &Pose, ease: Ease) {
        let arm = self.character.arm(key, pose, SIDES[index]);
        let swing = (arm.angles[1] - self.arms[index].at(start).angles[1]).abs();
        self.arms[index].set(start, takes.max(swing / FASTEST_SWING), arm, ease);
    }

    /// Goes back to the posture of the mood.
    fn rest(&mut self, start: f64, ease: Ease) {
        let arms = &self.character.library().arms;
        let free = self.mood_at(f64::MAX).arms.as_ref().unwrap_or(&arms.rest);
        for index in 0..2 {
            let key = if self.holder() == Some(index) { &arms.holding } else { free };
            self.move_arm(index, start, 0.5, key, &Pose::default(), ease);
        }
        self.gesture.set(start, 0.45, Pose::default(), Ease::Smooth);
    }

    pub(super) fn perform(&mut self, beat: &Beat<'_>, board: Option<f64>) {
        let start = (beat.time.start - AHEAD).max(0.0);
        let settled = if beat.time.start < OPENING { -1.0 } else { start };
        let gaze = Some(self.gaze.goal(beat.time.start + 0.2)).filter(|gaze| *gaze != 0.0);
        let side = board.or(gaze).unwrap_or(1.0).signum();
        if let Some(mood) = beat.mood {
            self.feel(mood, settled, side, beat);
        }
        if let Some(prop) = &beat.holds {
            // The hand on the far side takes it, which leaves the near one free to gesture.
            let arm = self.holder().unwrap_or(usize::from(side < 0.0));
            self.props.push((settled + 0.25, prop.clone().map(|prop| (prop, arm))));
        }
        self.rest(settled, Ease::Lively);
        let mut busy_until = beat.action.map_or(f64::MIN, |action| beat.time.start + action_time(action));
        if beat.action == Some(Action::Jump) {
            self.jump(beat.time.start, beat.gesture.is_none());
        }
        if let Some(gesture) = beat.gesture {
            // Someone who walks on gestures when they can be seen.
            let start = if beat.action == Some(Action::Enter) { start + 0.8 } else { start };
            let end = self.gesture(gesture, start, side);
            let is_restful = matches!(gesture, Gesture::ArmsCrossed | Gesture::HandsOnHips | Gesture::Think);
            let release = end.max(if is_restful { beat.time.end } else { beat.time.end.min(end + 2.4) }) + 0.1;
            self.rest(release, Ease::Smooth);
            busy_until = busy_until.max(release + 0.6);
        }
        if let Some(line) = beat.line {
            self.speak(beat.time.start + super::lead_in(beat.action), line, busy_until, side, board.is_some());
        }
    }

    fn feel(&mut self, mood: CharacterMood, start: f64, side: f64, beat: &Beat<'_>) {
        let file = self.character.library().mood(mood);
        self.mood.set(start, 0.42, file.pose.facing(side), Ease::Lively);
        if self.moods.last().is_none_or(|(_, last)| *last != mood) {
            self.moods.push((start, mood));
            // A take: down with the eyes shut, then up into the new face.
            let size = 0.4 + file.gape;
            self.pulse(start, 0.2, Pose { shut: 1.0, stretch: -0.018 * size, ..Pose::default() });
            self.pulse(start + 0.16, 0.4, Pose { stretch: 0.022 * size, ..Pose::default() });
        }
        if beat.line.is_none() {
            let start = beat.time.start + 0.08;
            self.pulse(start, beat.time.end - start, Pose { gape: file.gape, ..Pose::default() });
        }
    }

    /// Gives the time at which its last pose is reached.
    fn gesture(&mut self, gesture: Gesture, mut time: f64, side: f64) -> f64 {
        let (keys, facing) = (self.character.library().gesture(gesture), usize::from(side > 0.0));
        let lead = if self.holder() == Some(facing) { 1 - facing } else { facing };
        for key in keys {
            // Quick swings run on into each other; a pose that is held is struck.
            let ease = if key.takes > 0.25 { Ease::Lively } else { Ease::Smooth };
            if let Some(pose) = key.pose {
                self.gesture.set(time, key.takes, pose.facing(SIDES[lead]), ease);
            }
            let pose = self.mood.goal(time).plus(self.gesture.goal(time), 1.0);
            for index in 0..2 {
                if let Some(arm) = key.arm(index == lead).filter(|_| self.holder() != Some(index)) {
                    self.move_arm(index, time, key.takes, arm, &pose, ease);
                }
            }
            time += key.takes;
        }
        time
    }

    fn jump(&mut self, start: f64, has_free_arms: bool) {
        self.jumps.push(start);
        let crouch = Pose { crouch: 0.75, stretch: -0.04, slump: 0.5, ..Pose::default() };
        self.pulse(start, FLIGHT.start + 0.06, crouch);
        self.pulse(start + FLIGHT.start - 0.04, 0.3, Pose { stretch: 0.07, pitch: -0.4, ..Pose::default() });
        self.pulse(start + FLIGHT.end - 0.04, 0.36, crouch);
        if has_free_arms {
            let (key, holder) = (&self.character.library().arms.jumping, self.holder());
            for index in (0..2).filter(|index| holder != Some(*index)) {
                self.move_arm(index, start + 0.08, 0.36, key, &Pose::default(), Ease::Lively);
            }
            self.rest(start + FLIGHT.end - 0.15, Ease::Smooth);
        }
    }

    /// From `busy_until` on the hands talk too: in turn, or for a presenter only the one on `side`.
    fn speak(&mut self, start: f64, (text, utterance): (&str, &Utterance), busy_until: f64, side: f64, presents: bool) {
        let end = start + utterance.duration;
        self.lips.add(self.character.library(), start, utterance);
        let talks_with_hands = self.mood_at(start).arms.is_none();
        let (mut last, mut last_gesture, mut hand) = (f64::MIN, f64::MIN, side);
        for (index, time) in self.lips.stresses(start).collect::<Vec<_>>().into_iter().enumerate() {
            if time - last < 0.42 {
                continue;
            }
            let dice = self.dice;
            let roll = |question: &str, low, high| dice.between((question, text, index), low, high);
            let (force, tilt) = (roll("force", 0.6, 1.0), roll("tilt", -3.0, 3.0));
            self.pulse(
                time - 0.1,
                0.4,
                Pose { pitch: 0.34 * force, slump: 0.2 * force, flick: -force, ..Pose::default() },
            );
            self.pulse(time - 0.16, 0.62, Pose { brows: 0.5 * force, tilt, lean: side * force, ..Pose::default() });
            last = time;
            if talks_with_hands
                && time > busy_until
                && time - last_gesture > if presents { 3.8 } else { 2.3 }
                && end - time > 0.8
            {
                let from = (time - 0.3).max(start - AHEAD);
                self.rest(from, Ease::Smooth);
                self.gesture(Gesture::Explain, from, hand);
                self.rest((time + 2.6).min(end + 0.1), Ease::Smooth);
                (last_gesture, hand) = (time, if presents { hand } else { -hand });
            }
        }
        if text.ends_with('?') {
            self.pulse(end - 0.45, 1.1, Pose { brows: 0.4, tilt: 4.0 * side, ..Pose::default() });
        }
    }
}

impl Character {
    /// How they look when they hold a mood and a gesture still, or say one of the mouth shapes.
    pub fn portrait(&self, mood: CharacterMood, gesture: Option<Gesture>, mouth: Option<&str>) -> Stance {
        let library = self.library();
        let (mood, keys) = (library.mood(mood), gesture.map_or(&[][..], |gesture| library.gesture(gesture)));
        // A gesture is at its height by its second pose.
        let keys = || keys.iter().take(2).rev();
        let mut pose = mood.pose.plus(keys().find_map(|key| key.pose).unwrap_or_default(), 1.0);
        (pose.turn, pose.look_x) = (pose.turn + 0.2 * (1.0 - pose.front), pose.look_x + 0.1);
        let arm = |index: usize| {
            let key = keys().find_map(|key| key.arm(index == 1)).or(mood.arms.as_ref());
            self.arm(key.unwrap_or(&library.arms.rest), &pose, SIDES[index])
        };
        let said = mouth.and_then(|name| library.mouths.get_key_value(name));
        Stance {
            arms: [arm(0), arm(1)],
            mouth: said.map_or(Mouth::gaping(&pose, mood.gape), |(_, mouth)| mouth.shape),
            mouth_name: said.map_or("rest", |(name, _)| name),
            facing: 0.0,
            gait: Gait::default(),
            lift: 0.0,
            swing: 0.0,
            mark: mood.mark.as_ref().map(|mark| (mark, 1.0)),
            prop: None,
            pose,
        }
    }
}
