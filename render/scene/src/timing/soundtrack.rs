//! The plan of the mix: speech, effects, tracks and music.

use twe_media::SoundReader;
use twe_script::{Code, Music, Place, SoundChoice, SoundTrack, Trim};
use twe_sound::{FileSource, Mix, Part, Source};

use crate::{
    load::builder::{Builder, media_file},
    timing::schedule::{Said, sound_length},
};

/// Seconds over which music from a file goes out, where the video's end would cut it.
const MUSIC_FADE: f64 = 1.5;

/// Marks a file that is known to hold sound.
struct HasSound;

fn file(src: &str, place: &Place, trim: Trim, looped: bool, builder: &mut Builder<'_>) -> Option<Source> {
    let file = builder.open(src, place, media_file)?;
    let probe =
        |_: &std::path::Path| SoundReader::open(&file, None, 0.0).map(|_| HasSound).map_err(|error| error.to_string());
    builder.open(src, place, probe)?;
    if trim.start > 0.0
        && SoundReader::open(&file, None, trim.start)
            .and_then(|mut reader| reader.read(&mut [[0.0; 2]]))
            .is_ok_and(|read| read == 0)
    {
        return builder
            .report(place.error(Code::BadValue, format!("`trim` starts at {} s, after the end of {src}", trim.start)));
    }
    Some(Source::File(FileSource { looped, ..FileSource::new((*file).clone(), trim) }))
}

pub fn source(sound: &SoundChoice, trim: Trim, looped: bool, builder: &mut Builder<'_>) -> Option<Source> {
    match sound {
        SoundChoice::Effect(effect) => Some(Source::Effect(*effect)),
        SoundChoice::File(src, place) => file(src, place, trim, looped, builder),
    }
}

/// Adds a line whose clock starts at `origin`.
pub fn add_line(mix: &mut Mix, said: &Said, origin: f64) {
    let Some(sound) = &said.utterance.sound else { return };
    let time = origin + said.start..origin + said.end();
    mix.speech.push(time.clone());
    mix.parts.push(Part {
        gain: said.utterance.gain,
        ..Part::new(Source::File(FileSource::new(sound.file.clone(), sound.trim)), time)
    });
}

/// When a sound that starts at `start` stops. It is decoded for its length only where a fade needs that.
fn stop(sound: &SoundChoice, start: f64, trim: Trim, needs_length: bool, builder: &mut Builder<'_>) -> f64 {
    let own = needs_length.then(|| sound_length(sound, trim.start, builder)).flatten();
    start + own.unwrap_or(f64::INFINITY).min(trim.end.map_or(f64::INFINITY, |end| end - trim.start))
}

pub fn track(
    keys: &SoundTrack,
    start: f64,
    said: Option<&Said>,
    end: f64,
    mix: &mut Mix,
    builder: &mut Builder<'_>,
) -> Option<()> {
    let is_effect = matches!(keys.src, SoundChoice::Effect(_));
    if is_effect && (keys.r#loop || keys.trim != Trim::default()) {
        return builder.report(keys.at.error(Code::BadValue, "an effect cannot be trimmed or looped"));
    }
    let source = source(&keys.src, keys.trim, keys.r#loop, builder)?;
    let stops = if keys.r#loop {
        end
    } else {
        stop(&keys.src, start, keys.trim, is_effect || keys.fade_out.is_some(), builder)
    };
    let late = |message: String| keys.at.key("start").warning(Code::SoundPastEnd, message).seen(start.min(end), None);
    if start >= end {
        builder.found.push(
            late(format!("this sound starts at {start:.2} s, and the video ends at {end:.2} s"))
                .hint("start it earlier, or lengthen a scene"),
        );
    } else if let Some(over) =
        said.and_then(|said| said.words().last()).map(|last| last.end - end).filter(|over| *over > 0.05)
    {
        let warning = keys
            .at
            .warning(Code::SpeechCutOff, format!("the video ends {over:.1} s before this speech does"))
            .seen(end, None);
        builder.found.push(warning.hint(format!("make the scenes {over:.1} s longer")));
    } else if is_effect && end - start < (stops - start) * 0.6 {
        builder.found.push(
            late("the video's end cuts this effect".into())
                .hint(format!("start it by {:.2} s", (end - stops + start).max(0.0))),
        );
    }
    let [fade_in, fade_out] = [keys.fade_in, keys.fade_out].map(|fade| fade.map_or(0.0, |it| it.0));
    mix.speech.extend(said.map(|said| said.start..said.end()));
    let gain = *keys.volume * said.map_or(1.0, |said| said.utterance.gain);
    mix.parts.push(Part { gain, fade_in, fade_out, ..Part::new(source, start..stops.min(end)) });
    Some(())
}

pub fn music(keys: &Music, end: f64, builder: &mut Builder<'_>) -> Option<Part> {
    let (source, stops, fade) = match (keys.mood, &keys.src) {
        _ if !keys.enabled => return None,
        (Some(_), Some(_)) => {
            return builder.report(keys.at.error(Code::BadValue, "music has a `mood` or a `src`, not both"));
        }
        (None, None) if builder.has_errors() => return None,
        (None, None) => {
            return builder.report(
                keys.at.error(Code::MissingKey, "music needs a `mood` or a `src`").hint("try \"music\": \"calm\""),
            );
        }
        (Some(mood), None) => (Source::Tune { mood, seed: keys.seed.map_or(0, |seed| seed.0 as u64) }, end, 0.0),
        (None, Some(src)) => {
            let sound = SoundChoice::File(src.clone(), keys.at.key("src"));
            let source = source(&sound, keys.trim, keys.r#loop, builder)?;
            let stops = if keys.r#loop { f64::INFINITY } else { stop(&sound, 0.0, keys.trim, true, builder) };
            (source, stops.min(end), if stops > end + 0.05 { MUSIC_FADE.min(end / 4.0) } else { 0.0 })
        }
    };
    let (fade_in, fade_out) = (keys.fade_in.map_or(0.0, |it| it.0), keys.fade_out.map_or(fade, |it| it.0));
    Some(Part { gain: *keys.volume, fade_in, fade_out, is_music: true, ..Part::new(source, 0.0..stops) })
}
