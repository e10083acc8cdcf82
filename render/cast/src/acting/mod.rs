//! Acting: a scene's beats become tracks, and a moment of those a stance.

mod directed;
mod life;
#[cfg(test)]
mod tests;

use std::{ops::Range, sync::Arc};

use kurbo::{Affine, Rect, Vec2};
pub(crate) use life::idle;
use twe_display::Node;
use twe_motion::{Dice, Ease, Lerp, Track, bump, smooth};
use twe_script::{Action, CharacterMood, Gesture};
use twe_speech::Utterance;

use crate::{
    Blocking, Character, Stance,
    blocking::Route,
    lips::Lips,
    pose::{Arm, Gait, Mouth, Pose, SIDES},
};

/// The side of the square that a prop fills, about the origin.
pub const PROP_SIZE: f64 = 146.0;
/// Seconds into a jump at which the feet leave the floor and meet it again, and how high they go.
const FLIGHT: Range<f64> = 0.24..0.74;
const JUMP_HEIGHT: f64 = 150.0;
/// No passing movement lasts longer, in seconds.
const LONGEST_PULSE: f64 = 3.0;

/// One beat of a scene, as those on stage live it.
#[derive(Clone, Default)]
pub struct Beat<'a> {
    pub time: Range<f64>,
    /// An index into the scene's characters. `None` for the narrator, a pause or a sound.
    pub who: Option<usize>,
    pub line: Option<(&'a str, &'a Utterance)>,
    pub has_sound: bool,
    pub mood: Option<CharacterMood>,
    /// `Some(None)` puts the prop away.
    pub holds: Option<Option<Node>>,
    pub gesture: Option<Gesture>,
    pub action: Option<Action>,
    pub to: Option<twe_script::StagePlace>,
}

/// Seconds from a beat's start to its line's. Someone who enters comes into view first.
pub fn lead_in(action: Option<Action>) -> f64 {
    if action == Some(Action::Enter) { 0.9 } else { 0.0 }
}

pub fn action_time(action: Action) -> f64 {
    match action {
        Action::Enter => 1.7,
        Action::Exit | Action::Walk => 1.4,
        Action::Jump => 1.1,
    }
}

/// The seconds that a beat's directions take to be seen.
pub fn acting_time(beat: &twe_script::Beat) -> f64 {
    let is_silent = beat.text.is_none() && beat.audio.is_none() && beat.spoken.is_none();
    let gesture = beat.gesture.map(|_| if is_silent { 1.7 } else { 1.1 });
    let reaction = beat.direction().filter(|_| is_silent && beat.pause.is_none()).map(|_| 1.1);
    let lingers = beat.action == Some(Action::Exit) && (beat.mood.is_some() || beat.gesture.is_some() || !is_silent);
    let action = beat.movement().map(|action| action_time(action) + if lingers { 0.8 } else { 0.0 });
    [gesture, reaction, action].into_iter().flatten().fold(0.0, f64::max)
}

/// How far above their place at rest the heads of a scene go.
pub fn headroom(beats: &[Beat<'_>]) -> f64 {
    if beats.iter().any(|beat| beat.action == Some(Action::Jump)) { JUMP_HEIGHT + 20.0 } else { 0.0 }
}

/// A character in one scene.
pub struct Actor {
    pub character: Arc<Character>,
    dice: Dice,
    route: Route,
    mood: Track<Pose>,
    gesture: Track<Pose>,
    arms: [Track<Arm>; 2],
    /// The way that they look: −1 for left, 0 for the viewer, 1 for right.
    gaze: Track<f64>,
    lips: Lips,
    /// These are in order of time. A pulse is a pose that comes and goes.
    pulses: Vec<(Range<f64>, Pose)>,
    moods: Vec<(f64, CharacterMood)>,
    props: Vec<(f64, Option<(Node, usize)>)>,
    jumps: Vec<f64>,
}

/// The last of `events` to have begun, when it did, and when the next one does.
fn current<T>(events: &[(f64, T)], time: f64) -> Option<(&T, Range<f64>)> {
    let next = events.partition_point(|(start, _)| *start <= time);
    let (start, event) = events.get(next.checked_sub(1)?)?;
    Some((event, *start..events.get(next).map_or(f64::MAX, |(end, _)| *end)))
}

/// The size of something that pops up at the start of `life`, and shrinks away at its end.
fn popped(life: &Range<f64>, time: f64) -> f64 {
    Ease::Lively.at((time - life.start) / 0.35).max(0.0) * smooth((life.end - time) / 0.15)
}

impl Actor {
    /// `board` is the side on which the scene's layers are, where the cast presents them.
    pub fn new(
        (who, id): (usize, &str),
        character: Arc<Character>,
        beats: &[Beat<'_>],
        blocking: &Blocking,
        board: Option<f64>,
    ) -> Self {
        let library = character.library();
        let rest = library.arm(&library.arms.rest);
        // Seeded by the scene's own first line, so that no other scene can change it.
        let dice = Dice::new((id, beats.iter().find_map(|beat| Some(beat.line?.0))));
        let mut actor = Self {
            character,
            dice,
            route: blocking.routes[who].clone(),
            mood: Track::new(library.mood(CharacterMood::Neutral).pose),
            gesture: Track::new(Pose::default()),
            arms: [Track::new(rest), Track::new(rest)],
            gaze: Track::new(0.0),
            lips: Lips::default(),
            pulses: Vec::new(),
            moods: Vec::new(),
            props: Vec::new(),
            jumps: Vec::new(),
        };
        let scene = life::Scene { who, beats, blocking, board };
        for (index, beat) in beats.iter().enumerate() {
            actor.look(&scene, index);
            if beat.who == Some(who) { actor.perform(beat, board) } else { actor.listen(&scene, index) }
        }
        actor.pulses.sort_by(|a, b| a.0.start.total_cmp(&b.0.start));
        actor
    }

    fn pulse(&mut self, start: f64, takes: f64, pose: Pose) {
        self.pulses.push((start..start + takes.min(LONGEST_PULSE), pose));
    }

    /// Where they are, and their feet.
    fn travel(&self, time: f64) -> (f64, Gait) {
        self.route.walk(time).map_or((self.route.start, Gait::default()), |walk| walk.at(time, self.character.legs()))
    }

    pub fn x(&self, time: f64) -> f64 {
        self.travel(time).0
    }

    pub fn is_walking(&self, time: f64) -> bool {
        self.travel(time).1.heading != 0.0
    }

    /// Around all of them, hands and props included, once the first moves of `time` are made.
    pub(crate) fn reach(&self, time: &Range<f64>) -> Rect {
        let moments = [0.3, 0.45, 0.6, 0.75, 0.9].map(|share| time.start.lerp(time.end, share));
        let bounds =
            moments.iter().filter_map(|time| self.character.draw(&self.stance(*time)).bounds(Affine::IDENTITY));
        bounds.fold(Rect::ZERO, |all, it| all.union(it))
    }

    fn lift(&self, time: f64) -> f64 {
        let Some(start) = self.jumps.iter().rfind(|start| **start <= time) else { return 0.0 };
        let share = ((time - start - FLIGHT.start) / (FLIGHT.end - FLIGHT.start)).clamp(0.0, 1.0);
        4.0 * share * (1.0 - share) * JUMP_HEIGHT
    }

    fn pose(&self, time: f64, heading: f64) -> Pose {
        let mut pose = self.mood.at(time).plus(self.gesture.at(time), 1.0).plus(life::idle(self.dice, time), 1.0);
        let from = self.pulses.partition_point(|(span, _)| span.start < time - LONGEST_PULSE);
        for (span, pulse) in self.pulses[from..].iter().take_while(|(span, _)| span.start < time) {
            // It comes quickly and goes slowly, and a long one holds in between.
            let (rise, fall) = (((span.end - span.start) * 0.4).min(0.25), ((span.end - span.start) * 0.6).min(0.4));
            pose = pose.plus(*pulse, smooth((time - span.start) / rise) * smooth((span.end - time) / fall));
        }
        // The eyes go first, and the head follows.
        let gaze = |time: f64| (self.gaze.at(time) * (1.0 - pose.front)).lerp(heading.signum() * 1.4, heading.abs());
        let (head, eyes) = (gaze(time), gaze(time + 0.13));
        pose.turn += head * 0.62;
        pose.look_x += eyes * 0.72 + (eyes - head) * 0.5;
        pose.lean += heading * 3.5;
        // A mood, a gesture and a stress may all tilt the head the same way.
        pose.tilt = 14.0 * (pose.tilt / 14.0).tanh();
        pose
    }

    fn arm(&self, index: usize, time: f64, pose: &Pose, gait: &Gait) -> Arm {
        // The forearm and the hand trail the upper arm.
        let [upper, fore, hand] = [0.0, 0.035, 0.06].map(|lag| self.arms[index].at(time - lag));
        let mut arm = Arm { angles: [upper.angles[0], fore.angles[1], hand.angles[2]], ..fore };
        let is_hanging = 1.0 - smooth(fore.angles[1].abs() / 60.0);
        let stride = (gait.feet[1 - index].0.x - SIDES[index] * self.character.legs().1) / self.character.legs().0;
        let swing = (stride * 54.0 * SIDES[index] - 5.0) * gait.heading.abs() * (0.15 + 0.85 * is_hanging);
        let bend = gait.heading * SIDES[index] * 24.0 * is_hanging + pose.flick * 11.0 * smooth(fore.angles[1] / 90.0);
        let sway = self.dice.wander(["left", "right"][index], time / 1.7) * 2.0 * is_hanging;
        let extra = [swing + sway * 0.5, swing + bend + sway, swing + bend * 1.5 + sway * 2.0];
        arm.angles.iter_mut().zip(extra).for_each(|(angle, extra)| *angle += extra);
        arm
    }

    pub fn stance(&self, time: f64) -> Stance {
        const TRAIL: f64 = 0.11;
        let ((x, mut gait), (earlier_x, earlier_gait)) = (self.travel(time), self.travel(time - TRAIL));
        let (pose, earlier) = (self.pose(time, gait.heading), self.pose(time - TRAIL, earlier_gait.heading));
        let lift = self.lift(time);
        let tuck = bump(lift / JUMP_HEIGHT / 2.0) * self.character.legs().0 * 0.16;
        gait.feet.iter_mut().for_each(|(foot, _)| *foot -= Vec2::new(0.0, tuck));
        let turned = (earlier.tilt + earlier.lean - pose.tilt - pose.lean) * 0.03 + (pose.turn - earlier.turn) * 0.25;
        let carried = ((x - earlier_x) * 0.001).clamp(-0.1, 0.1) + (lift - self.lift(time - TRAIL)) * 0.0015;
        let (spoken, name) = self.lips.at(time);

        let mark = current(&self.moods, time).and_then(|(mood, life)| {
            let life = life.start + 0.15..life.end.min(life.start.max(0.0) + 2.6);
            Some((self.character.library().mood(*mood).mark.as_ref()?, popped(&life, time)))
        });
        let prop = current(&self.props, time).and_then(|(prop, life)| {
            prop.as_ref().map(|(node, arm)| (node.clone().transformed(Affine::scale(popped(&life, time))), *arm))
        });
        Stance {
            arms: [0, 1].map(|index| self.arm(index, time, &pose, &gait)),
            mouth: spoken.plus(Mouth::gaping(&pose, pose.gape), 1.0),
            mouth_name: if pose.gape > 0.3 { "oh" } else { name },
            facing: (self.gaze.at(time - 0.08) * 0.45).lerp(gait.heading.signum(), gait.heading.abs()),
            swing: (turned + carried).clamp(-0.3, 0.3) + (time * 2.6 + self.dice.roll("swing") * 6.0).sin() * 0.035,
            pose,
            gait,
            lift,
            mark,
            prop,
        }
    }
}
