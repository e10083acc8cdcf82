//! Speech, and the lengths of scenes that follow from it.

use std::ops::Range;

use twe_media::{Clip, SoundReader};
use twe_script::{Anchor, Beat, Code, Kind, Layer, Place, Script, SoundChoice, Time, Trim};
use twe_speech::{Line, Utterance};

use crate::{
    load::{
        builder::{Builder, media_file},
        voices::voices,
    },
    skit::Troupe,
    timing::clock::{Clock, SpokenWord},
};

/// Seconds before a scene's first spoken line, between lines, and after the last.
const LEAD: f64 = 0.25;
const GAP: f64 = 0.28;
const TAIL: f64 = 0.6;
/// Characters that a viewer reads in a second.
const READING_SPEED: f64 = 15.0;

/// A line and its place in time.
#[derive(Clone)]
pub struct Said {
    pub start: f64,
    pub text: String,
    pub utterance: Utterance,
    /// In the script's cast.
    pub speaker: Option<usize>,
    pub place: Place,
}

impl Said {
    pub fn words(&self) -> impl Iterator<Item = SpokenWord> {
        let word = |word: &twe_speech::Word| SpokenWord {
            text: self.text[word.bytes.clone()].into(),
            start: self.start + word.start,
            end: self.start + word.end,
        };
        self.utterance.words.iter().map(word)
    }

    pub fn end(&self) -> f64 {
        self.start + self.utterance.duration
    }
}

/// A scene's beats, in seconds from its start.
#[derive(Default)]
pub struct Beats {
    pub lines: Vec<Said>,
    pub sounds: Vec<(f64, SoundChoice, f64)>,
    /// For each beat, its time and the index of its line.
    pub times: Vec<(Range<f64>, Option<usize>)>,
    /// Its `end` is where the last beat's is, until the scene has a length.
    pub clock: Clock,
}

/// Every scene's beats, and each track's line if it has one.
pub struct Speech {
    pub scenes: Vec<Beats>,
    pub tracks: Vec<Option<Said>>,
    /// How many lines were spoken anew.
    pub fresh: usize,
}

/// Speaks every line of the script, and puts each scene's beats in order.
pub fn speak(script: &Script, troupe: &Troupe<'_>, builder: &mut Builder<'_>) -> Speech {
    let (narrator, cast_voices) = voices(script, troupe, builder);
    let beats = || script.scenes.0.iter().flat_map(|scene| &scene.say).flat_map(|say| &say.0);
    let recording = |src: &str, place: &Place, trim: Trim, builder: &mut Builder<'_>| {
        Some(((*builder.open(src, place, media_file)?).clone(), trim))
    };

    let mut wanted: Vec<Option<(Line, Option<usize>, Place)>> = Vec::new();
    for beat in beats() {
        let speaker = beat.who.as_ref().and_then(|who| troupe.find(who, &beat.at.key("who"), builder));
        let recording = beat.audio.as_ref().and_then(|src| recording(src, &beat.at.key("audio"), beat.trim, builder));
        let text = beat.text.as_ref().map(|text| text.text.trim().to_owned()).unwrap_or_default();
        let is_line = recording.is_some() || !text.is_empty() || beat.spoken.is_some();
        let voice = speaker.map_or(&narrator, |index| &cast_voices[index]).clone();
        wanted.push(
            is_line.then(|| (Line { text, spoken: beat.spoken.clone(), voice, recording }, speaker, beat.at.clone())),
        );
    }
    for track in &script.audio {
        let line = match (&track.text, &track.src) {
            (Some(text), SoundChoice::File(src, place)) => {
                recording(src, place, track.trim, builder).map(|recording| (text, recording))
            }
            (Some(_), SoundChoice::Effect(_)) => {
                builder.report(track.at.key("text").error(Code::BadValue, "an effect says nothing"))
            }
            (None, _) => None,
        };
        let line = line.map(|(text, recording)| Line {
            text: text.text.clone(),
            spoken: None,
            voice: narrator.clone(),
            recording: Some(recording),
        });
        wanted.push(line.map(|line| (line, None, track.at.clone())));
    }

    // A script that is wrong already is checked further on estimates, and waits for no voice.
    let lines: Vec<_> = wanted.iter().flatten().map(|(line, ..)| line.clone()).collect();
    let spoken = (!builder.has_errors()).then(|| builder.request.studio.speaker.speak(&lines, builder.request.monitor));
    let fresh = spoken.as_ref().map_or(0, |spoken| spoken.fresh);
    let mut results = spoken.into_iter().flat_map(|spoken| spoken.lines);
    let mut failures = Vec::new();
    let mut said = |(line, speaker, place): (Line, Option<usize>, Place)| {
        let result = results.next().map(|result| result.map_err(|error| failures.push((error, place.clone()))));
        let utterance = result.and_then(Result::ok).unwrap_or_else(|| Utterance::estimate(&line.text));
        Said { start: 0.0, text: line.text, utterance, speaker, place }
    };

    let mut all = wanted.into_iter().map(|line| line.map(&mut said)).collect::<Vec<_>>().into_iter();
    for (error, place) in failures {
        // A missing voice fails every line alike.
        if builder.found.iter().all(|other| other.message != error.message) {
            builder.found.push(twe_script::Diagnostic { hint: error.hint, ..place.error(Code::Voice, error.message) });
        }
    }
    let scene = |scene: &twe_script::Scene| {
        let beats: Vec<_> = scene.say.iter().flat_map(|say| &say.0).zip(&mut all).collect();
        order(beats, scene.duration.map(|it| it.0), builder)
    };
    let scenes = script.scenes.0.iter().map(scene).collect();
    Speech { scenes, tracks: all.collect(), fresh }
}

/// Seconds, from `start` in it.
pub fn sound_length(sound: &SoundChoice, start: f64, builder: &mut Builder<'_>) -> Option<f64> {
    struct Length(f64);
    match sound {
        SoundChoice::Effect(effect) => Some(twe_sound::effect_length(*effect)),
        SoundChoice::File(src, place) => {
            let file = builder.open(src, place, media_file)?;
            let measure = |_: &std::path::Path| {
                SoundReader::open(&file, None, 0.0)
                    .and_then(SoundReader::remaining)
                    .map(Length)
                    .map_err(|error| error.to_string())
            };
            builder.open(src, place, measure).map(|length| length.0 - start)
        }
    }
}

fn order(beats: Vec<(&Beat, Option<Said>)>, duration: Option<f64>, builder: &mut Builder<'_>) -> Beats {
    // A recording keeps its own pauses; only a voice is given breath.
    let is_voiced = |index: usize| beats.get(index).is_some_and(|(beat, said)| said.is_some() && beat.audio.is_none());
    let gaps: Vec<_> =
        (0..beats.len()).map(|index| if is_voiced(index) && is_voiced(index + 1) { GAP } else { 0.0 }).collect();
    let sounds: Vec<_> =
        beats.iter().map(|(beat, _)| beat.sound.as_ref().and_then(|sound| sound_length(sound, 0.0, builder))).collect();
    let wait = |beat: &Beat| twe_cast::lead_in(beat.movement());
    let length = |index: usize| {
        let (beat, said) = &beats[index];
        let spoken = said.as_ref().map_or(0.0, |said| wait(beat) + said.utterance.duration + gaps[index]);
        spoken
            .max(beat.pause.map_or(0.0, |pause| pause.0))
            .max(sounds[index].unwrap_or(0.0))
            .max(twe_cast::acting_time(beat))
    };
    let lengths: Vec<_> = (0..beats.len()).map(length).collect();
    let spare = duration.map_or(LEAD, |duration| (duration - lengths.iter().sum::<f64>()).clamp(0.0, LEAD));
    let (mut time, mut ordered) = (if is_voiced(0) { spare } else { 0.0 }, Beats::default());
    for (index, (beat, said)) in beats.into_iter().enumerate() {
        ordered.clock.beats.push((beat.at.index(), time));
        ordered.times.push((time..time + lengths[index], said.is_some().then_some(ordered.lines.len())));
        ordered.lines.extend(said.map(|said| Said { start: time + wait(beat), ..said }));
        ordered.sounds.extend(beat.sound.clone().zip(sounds[index]).map(|(sound, length)| (time, sound, length)));
        time += lengths[index];
    }
    ordered.clock.words = ordered.lines.iter().flat_map(Said::words).collect();
    ordered.clock.end = time;
    ordered
}

/// The seconds that a scene takes if the script does not say.
pub fn natural_length(scene: &twe_script::Scene, beats: &Beats, builder: &mut Builder<'_>) -> f64 {
    let mut needs = Needs::default();
    let background = crate::resolve::background_layer(scene, builder);
    background.iter().chain(&scene.layers).for_each(|layer| needs.add(layer, 0.0, &beats.clock, builder));
    let spoken =
        if beats.lines.is_empty() && beats.sounds.is_empty() { beats.clock.end } else { beats.clock.end + TAIL };
    // An effect's own tail is the scene's.
    let spoken = beats.lines.last().map_or(spoken, |last| spoken.min((last.end() + TAIL).max(beats.clock.end + 0.2)));
    let acted = last_action(scene, &beats.clock);
    match spoken.max(needs.clips) {
        0.0 => (1.2 + needs.characters / READING_SPEED).max(needs.last_event).max(acted + 2.0 * TAIL).max(3.0),
        length if acted > 0.0 => length.max(acted + TAIL / 3.0),
        length => length,
    }
}

/// When the last entry of `do` is over. Those that count from the scene's end, or never stop, do not hold it up.
fn last_action(scene: &twe_script::Scene, clock: &Clock) -> f64 {
    let mut last = 0.0_f64;
    let mut previous = twe_stage::FIRST_ACTION;
    for event in &scene.r#do {
        let start = event
            .at_
            .as_ref()
            .map_or(Some(previous), |time| clock.seconds(time).ok().filter(|_| time.anchor != Anchor::End));
        let is_endless = event.orbit.is_some() && event.laps.is_none() && event.duration.is_none();
        previous = start.map_or(0.0, |start| start + if is_endless { 0.0 } else { twe_stage::seconds_of(event) });
        last = last.max(previous);
    }
    last
}

/// Encoders pad sound to whole packets, and this much of it is no reason to hold a clip's last frame.
const SOUND_PADDING: f64 = 0.05;

/// What a scene's layers ask of its length.
#[derive(Default)]
struct Needs {
    clips: f64,
    characters: f64,
    last_event: f64,
}

impl Needs {
    fn add(&mut self, layer: &Layer, parent: f64, clock: &Clock, builder: &mut Builder<'_>) {
        let time = |time: &Option<Time>| time.as_ref().and_then(|time| clock.seconds(time).ok());
        let (start, end) = (
            time(&layer.common.traits.start).unwrap_or(parent).max(parent),
            time(&layer.common.traits.end).filter(|end| *end > 0.0),
        );
        let count = |text: &str| text.chars().count() as f64;
        let (characters, last_part) = match &layer.kind {
            Kind::Text(text) => (count(&text.text.text), None),
            Kind::Code(code) => (count(&code.text) * 0.6, None),
            Kind::Counter(_) => (20.0, None),
            Kind::Drawing(drawing) => {
                let parts = drawing.parts.iter().flat_map(|parts| &parts.0);
                (30.0, parts.filter_map(|(_, part)| time(&part.traits.start)).reduce(f64::max))
            }
            Kind::List(list) => (
                list.items.iter().map(|item| count(&item.text.text)).sum(),
                list.items.iter().filter_map(|it| time(&it.start)).reduce(f64::max),
            ),
            Kind::Chart(chart) => (
                25.0 + 7.0 * chart.data.0.len().min(8) as f64,
                chart.data.0.iter().filter_map(|it| time(&it.start)).reduce(f64::max),
            ),
            Kind::Video(video) if !video.r#loop => {
                let clip = builder.clip(&video.image.src, &video.at.key("src"));
                let plays_on = |clip: &Clip| !video.muted && clip.duration_with_sound > clip.duration + SOUND_PADDING;
                let whole = clip.map(|clip| if plays_on(&clip) { clip.duration_with_sound } else { clip.duration });
                let length = whole
                    .map_or(0.0, |whole| video.trim.end.unwrap_or(f64::MAX).min(whole) - video.trim.start)
                    / video.speed.max(0.05);
                self.clips = self.clips.max((start + length).min(end.unwrap_or(f64::MAX)));
                (0.0, None)
            }
            _ => (0.0, None),
        };
        self.characters += characters;
        let read = last_part.map_or(start + 1.5 + characters / READING_SPEED, |last| last + 2.5);
        self.last_event = self.last_event.max(end.unwrap_or(read));
        layer.kind.children().iter().for_each(|child| self.add(child, start, clock, builder));
    }
}
