use twe_script::{Keyword, Look};

use super::*;
use crate::{Choices, Library};

fn character(look: Look) -> Arc<Character> {
    let (figure, _) = Library::get().unwrap().dress("x", &Choices { look: Some(look), ..Choices::default() }).unwrap();
    Arc::new(Character::Figure(Box::new(figure)))
}

/// The first of two, who stands on the left.
fn actor(beats: &[Beat<'_>]) -> Actor {
    Actor::new((0, "x"), character(Look::Woman), beats, &Blocking::new(2, &[0, 1], beats, 500.0), None)
}

fn beat(index: usize, who: usize) -> Beat<'static> {
    Beat { time: index as f64 * 1.4..(index + 1) as f64 * 1.4, who: Some(who), ..Beat::default() }
}

#[test]
fn no_two_looks_moods_and_gestures_draw_alike() {
    let mut seen = std::collections::HashSet::new();
    for who in Look::ALL[1..].iter().map(|look| character(*look)) {
        for mood in CharacterMood::ALL {
            for gesture in Gesture::ALL.iter().copied().map(Some).chain([None]) {
                let root = who.draw(&who.portrait(*mood, gesture, None));
                assert!(
                    seen.insert(twe_display::DisplayList { width: 1, height: 1, root }.digest()),
                    "{mood:?} {gesture:?}"
                );
            }
        }
    }
    assert_eq!(seen.len(), 8 * 12 * 13);
}

#[test]
fn nothing_jumps_between_any_two_gestures_while_moods_change_and_feet_move() {
    let pairs = Gesture::ALL.iter().flat_map(|a| Gesture::ALL.iter().flat_map(move |b| [*a, *b]));
    let directed = |(index, gesture): (usize, Gesture)| Beat {
        gesture: Some(gesture),
        mood: Some(CharacterMood::ALL[index * 5 % CharacterMood::ALL.len()]),
        action: [Some(Action::Walk), None, None, Some(Action::Jump), None].get(index % 7).copied().flatten(),
        ..beat(index, 0)
    };
    let beats: Vec<_> = pairs.enumerate().map(directed).collect();
    let actor = actor(&beats);
    let numbers = |time: f64| {
        let Stance { arms: [a, b], pose, lift, gait, facing, .. } = actor.stance(time);
        let body = [pose.tilt * 4.0, pose.lean * 4.0, pose.turn * 40.0, pose.smile * 40.0, facing * 40.0, lift / 2.0];
        let feet = gait.feet.map(|(foot, _)| (foot.x + actor.x(time)) / 3.0);
        [&a.angles[..], &b.angles, &body, &feet].concat()
    };
    // A jump is as large however short the step is, and in half a millisecond nothing else moves far.
    let mut before = numbers(0.0);
    for time in (1..beats.len() * 2800).map(|step| step as f64 * 0.0005) {
        let now = numbers(time);
        assert!(now.iter().zip(&before).all(|(a, b)| (a - b).abs() < 1.5), "at {time}: {before:?} to {now:?}");
        before = now;
    }
}

#[test]
fn a_listener_blinks_breathes_turns_to_the_speaker_and_answers_a_mood() {
    let calm = actor(&[beat(0, 1), Beat { time: 1.4..20.0, ..beat(1, 1) }]);
    let poses: Vec<_> = (0..600).map(|frame| calm.stance(f64::from(frame) / 30.0).pose).collect();
    let blinks = poses.windows(2).filter(|pair| pair[0].shut < 0.7 && pair[1].shut >= 0.7).count();
    assert!((5..=8).contains(&blinks), "{blinks}");
    assert!(poses.iter().any(|it| it.slump > 0.1) && poses.iter().any(|it| it.slump < -0.1));
    assert!(poses.iter().all(|it| it.turn > 0.4 && it.look_x > 0.4));
    let scolded = actor(&[beat(0, 1), Beat { mood: Some(CharacterMood::Angry), ..beat(1, 1) }]);
    assert!(scolded.stance(2.4).pose.slant > calm.stance(2.4).pose.slant + 0.3);
}

#[test]
fn a_speaker_nods_and_lifts_their_brows_on_a_stress() {
    let pose = |stressed: bool| {
        let phonemes = vec![twe_speech::Phoneme { symbol: 'a', stressed, start: 0.5, end: 0.7 }];
        let utterance = Utterance { duration: 1.0, phonemes, ..Utterance::default() };
        actor(&[Beat { line: Some(("Ah", &utterance)), ..beat(0, 0) }]).stance(0.58).pose
    };
    assert!(pose(true).pitch > pose(false).pitch + 0.15 && pose(true).brows > pose(false).brows + 0.25);
}
