//! Puts a timeline together: speech, then lengths, then each scene, then what spans them.

mod areas;
mod continuity;
mod ground;
mod scene;
mod set;
mod words;

pub use ground::background_layer;
use kurbo::Size;
use twe_script::{Code, Diagnostic, Script, Seconds, same_name};
use twe_sound::{Mix, Part};
use twe_store::Monitor;

use crate::{
    Locate, Options, Scene, Studio, Timeline,
    frame::transition::Transition,
    load::builder::Builder,
    look::theme::Theme,
    skit::Troupe,
    timing::{
        clock::Clock,
        schedule::{self, Beats, Said},
        soundtrack,
    },
};

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub studio: &'a Studio,
    pub locate: &'a dyn Locate,
    pub options: &'a Options,
    pub monitor: &'a dyn Monitor,
}

/// `found` holds the reader's errors, which this adds to.
pub fn resolve(script: &Script, found: Vec<Diagnostic>, request: Request<'_>) -> Result<Timeline, Vec<Diagnostic>> {
    let canvas = request.options.size.unwrap_or(script.size);
    let (typesetter, files, missing, opened, layers, art, sounds) = Default::default();
    let canvas = Size::new(canvas.width.into(), canvas.height.into());
    let mut builder = Builder { request, canvas, typesetter, found, files, missing, opened, layers, art, sounds };
    // A reader that gave up has left things out, and what follows from that would only mislead.
    let is_whole = !builder.found.iter().any(|it| it.code == Code::TooLarge);
    let timeline = is_whole.then(|| assemble(script, &mut builder)).flatten();
    let Builder { mut found, files, layers, .. } = builder;
    found.sort_by_key(|it| (it.place.source.name != script.at.source.name, it.place.span.start));
    twe_script::limits::keep_first_errors(&mut found);
    match timeline.filter(|_| !found.iter().any(Diagnostic::is_error)) {
        Some(timeline) => Ok(Timeline { warnings: found, files, layers, ..timeline }),
        None => Err(found),
    }
}

/// Each scene's length in frames. Given durations are rounded from their running sum, so that they never drift.
fn frame_counts(script: &Script, beats: &[Beats], builder: &mut Builder<'_>) -> Vec<u64> {
    let (rate, mut given) = (script.fps.rate(), 0.0);
    let count = |(scene, beats): (&twe_script::Scene, &Beats)| {
        let Some(Seconds(duration)) = scene.duration else {
            return (schedule::natural_length(scene, beats, builder) * rate - 1e-6).ceil().max(1.0) as u64;
        };
        let frames = |seconds: f64| (seconds * rate + 1e-6).round() as u64;
        let count = frames(given + duration) - frames(given);
        given += duration;
        let place = scene.at.key("duration");
        let spoken = beats.lines.last().filter(|last| last.utterance.sound.is_some()).map_or(0.0, |last| last.end());
        if duration * rate < 0.5 {
            builder.report::<()>(place.error(Code::BadValue, format!("{duration} s is less than one frame")));
        } else if spoken > duration + 0.07 {
            let error = place
                .error(Code::SpeechCutOff, format!("the speech takes {spoken:.2} s, and the scene lasts {duration} s"));
            builder.report::<()>(
                error.hint(format!("leave `duration` out, or make it {:.1}", (spoken * 10.0).ceil() / 10.0 + 0.3)),
            );
        }
        count.max(1)
    };
    script.scenes.0.iter().zip(beats).map(count).collect()
}

fn assemble(script: &Script, builder: &mut Builder<'_>) -> Option<Timeline> {
    let (fps, keys) = (script.fps, &script.scenes.0);
    if keys.is_empty() && !builder.has_errors() {
        return builder.report(script.at.key("scenes").error(Code::BadValue, "there are no scenes"));
    }
    let theme = Theme::new(script.theme.as_ref(), builder)?;
    builder.hang_art(script, &theme);
    let troupe = Troupe::new(script, &theme, builder);
    builder.art.cast = troupe.portraits();
    let mut speech = schedule::speak(script, &troupe, builder);
    let counts = frame_counts(script, &speech.scenes, builder);
    let starts: Vec<u64> = counts.iter().scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count))).collect();
    let total = counts.iter().sum();
    if fps.time(total) > f64::from(Seconds::MAX) {
        return builder.report(script.at.key("scenes").error(Code::BadValue, "the video is longer than 24 hours"));
    }

    let mut clock = Clock { end: fps.time(total), ..Clock::default() };
    let mut mix = Mix::default();
    for (index, beats) in speech.scenes.iter_mut().enumerate() {
        let origin = fps.time(starts[index]);
        beats.clock.end = fps.time(counts[index]);
        clock.words.extend(beats.clock.words.iter().map(|word| word.shifted(origin)));
        let first = clock.beats.last().map_or(0, |(index, _)| index + 1);
        clock.beats.extend(beats.clock.beats.iter().map(|(index, start)| (first + index, origin + start)));
        beats.lines.iter().for_each(|said| soundtrack::add_line(&mut mix, said, origin));
        for (start, sound, length) in &beats.sounds {
            let source = soundtrack::source(sound, Default::default(), false, builder);
            mix.parts.extend(
                source.map(|source| Part::new(source, origin + start..(origin + start + length).min(clock.end))),
            );
            if origin + start >= clock.end {
                let warning =
                    keys[index].at.key("say").warning(Code::SoundPastEnd, "a sound here starts after the video's end");
                builder.found.push(warning.seen(clock.end, None).hint("leave the scene's `duration` out"));
            }
        }
    }
    // A track may start on a word of an earlier track.
    for (track, said) in script.audio.iter().zip(&mut speech.tracks) {
        let start = track.start.as_ref().and_then(|time| builder.accept(clock.seconds(time))).unwrap_or(0.0);
        if let Some(said) = said {
            said.start = start;
            clock.words.extend(said.words());
            clock.words.sort_by(|a, b| a.start.total_cmp(&b.start));
        }
        soundtrack::track(track, start, said.as_ref(), clock.end, &mut mix, builder);
    }
    mix.parts.extend(script.music.as_ref().and_then(|music| soundtrack::music(music, clock.end, builder)));
    mix.speech.sort_by(|a, b| a.start.total_cmp(&b.start));

    let tracks: Vec<_> = speech.tracks.into_iter().flatten().collect();
    let mut heard: Vec<_> = tracks.iter().flat_map(Said::words).collect();
    heard.sort_by(|a, b| a.start.total_cmp(&b.start));
    let words = words::Words::new(script, &troupe, &theme, &tracks, builder);
    let mut production =
        scene::Production { troupe: &troupe, theme: &theme, backdrops: ground::Backdrops::new(script), words };
    let transitions = continuity::transitions(keys, builder);
    let mut scenes: Vec<Scene> = Vec::new();
    for (index, mut beats) in speech.scenes.into_iter().enumerate() {
        let (origin, length) = (fps.time(starts[index]), fps.time(counts[index]));
        // What a track says during a scene is there for the scene's anchors too.
        let [first, end] = [origin, origin + length].map(|time| heard.partition_point(|word| word.start < time));
        beats.clock.words.extend(heard[first..end].iter().map(|word| word.shifted(-origin)));
        beats.clock.words.sort_by(|a, b| a.start.total_cmp(&b.start));
        let next = transitions.get(index + 1).and_then(Option::as_ref);
        let run_on = next.map_or(0.0, |next| Transition::duration(next, fps.time(counts[index + 1])));
        let plan = scene::Plan {
            keys: &keys[index],
            transition: transitions[index].as_ref(),
            before: scenes.last(),
            number: index + 1,
            frames: starts[index]..starts[index] + counts[index],
            fps,
            run_on,
            beats,
        };
        scenes.push(scene::build(plan, &mut production, builder));
        for part in builder.sounds.drain(..) {
            let fade_out = (part.time.end - length).max(0.0);
            mix.parts.push(Part { time: origin + part.time.start..origin + part.time.end, fade_out, ..part });
        }
    }
    let overlay = scene::overlay(&script.overlay, &theme, &clock, fps, builder);
    mix.parts.append(&mut builder.sounds);

    let frames = match &builder.request.options.scene {
        Some(wanted) => choose(script, wanted, builder).map(|index| scenes[index].frames.clone())?,
        None => 0..total,
    };
    mix.window = fps.time(frames.start)..fps.time(frames.end);
    let (pages, cues) = production.words.finish(builder.canvas, &mix.window);
    Some(Timeline {
        title: script.title.clone(),
        width: builder.canvas.width as u32,
        height: builder.canvas.height as u32,
        fps,
        frames,
        scenes,
        overlay,
        pages,
        cues,
        mix,
        fresh_lines: speech.fresh,
        place: script.at.clone(),
        warnings: Vec::new(),
        files: Vec::new(),
        layers: Vec::new(),
    })
}

/// The scene that `--scene` names.
fn choose(script: &Script, wanted: &str, builder: &mut Builder<'_>) -> Option<usize> {
    let scenes = &script.scenes.0;
    let by_id = scenes.iter().position(|scene| scene.id.as_ref().is_some_and(|id| same_name(id, wanted)));
    by_id
        .or(wanted.parse().ok().filter(|number| (1..=scenes.len()).contains(number)).map(|number: usize| number - 1))
        .or_else(|| {
            let error = script.at.key("scenes").error(Code::UnknownName, format!("there is no scene `{wanted}`"));
            let ids = scenes.iter().filter_map(|scene| scene.id.as_deref());
            builder.report(error.hint(format!("use a number from 1 to {}", scenes.len())).suggest(wanted, ids))
        })
}
