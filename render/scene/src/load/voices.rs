//! Who speaks in which voice.

use twe_script::{Code, Script};
use twe_speech::{Engine, Voice};

use crate::{load::builder::Builder, skit::Troupe};

/// Voices for speakers who have no look, or whose look's are all taken: a model, and a pitch.
const STOCK_VOICES: [(&str, f64); 6] =
    [("john", 1.0), ("ljspeech", 1.1), ("john", 1.22), ("ljspeech", 0.88), ("john", 0.86), ("ljspeech", 1.3)];
/// Two pitches of one model that are closer than this ratio sound like one person.
const DISTINCT: f64 = 1.12;

fn voice(keys: Option<&twe_script::Voice>, default: Voice, builder: &mut Builder<'_>) -> Voice {
    let Some(keys) = keys else { return default };
    for (key, value) in [("speed", *keys.speed), ("pitch", *keys.pitch)].into_iter().filter(|(_, value)| *value < 0.5) {
        builder.report::<()>(keys.at.key(key).error(Code::BadValue, format!("{value} is too small: the least is 0.5")));
    }
    let named = keys.name.as_ref().and_then(|name| match Engine::parse(name, |src| builder.locate(src)) {
        Ok(engine) => Some(Voice { engine, ..Voice::default() }),
        Err(error) => builder.report(twe_script::Diagnostic {
            hint: error.hint,
            ..keys.at.key("name").error(Code::Voice, error.message)
        }),
    });
    let base = named.unwrap_or(default);
    Voice { speed: base.speed * *keys.speed, pitch: (base.pitch * *keys.pitch).clamp(0.5, 2.0), ..base }
}

fn stock(name: &str, pitch: f64, speed: f64) -> Option<Voice> {
    Engine::parse(name, |_| Err(String::new())).ok().map(|engine| Voice { engine, speed, pitch })
}

fn are_alike(a: &Voice, b: &Voice) -> bool {
    a.engine == b.engine && a.pitch.max(b.pitch) / a.pitch.min(b.pitch) < DISTINCT
}

/// The narrator's voice, and each speaker's.
pub fn voices(script: &Script, troupe: &Troupe<'_>, builder: &mut Builder<'_>) -> (Voice, Vec<Voice>) {
    let narrator = voice(script.voice.as_ref(), Voice::default(), builder);
    // The narrator's is taken even if unused, so that a line added to one scene changes no voice in another.
    let mut taken = vec![narrator.clone()];
    // Those that the script names, and those of speakers with no look, are settled first.
    let mut order: Vec<_> = troupe.0.iter().enumerate().collect();
    order.sort_by_key(|(_, it)| it.is_drawn && it.keys.voice.as_ref().is_none_or(|voice| voice.name.is_none()));
    let mut cast = vec![narrator.clone(); order.len()];
    for (index, member) in order {
        let default = match &narrator.engine {
            Engine::Piper { name, .. } if name.starts_with("en_") => {
                let suited = member.voices.iter().filter_map(|it| stock(&it.0, it.1, it.2));
                let others = STOCK_VOICES.iter().cycle().skip(index).take(STOCK_VOICES.len());
                let all: Vec<_> = suited.chain(others.filter_map(|(name, pitch)| stock(name, *pitch, 1.0))).collect();
                let is_free = |it: &&Voice| !member.is_drawn || !taken.iter().any(|other| are_alike(it, other));
                all.iter().find(is_free).or(all.first()).unwrap_or(&narrator).clone()
            }
            Engine::Endpoint { .. } => narrator.clone(),
            // The stock voices are English, so in another language, or offline, the narrator's is varied instead.
            _ => Voice { pitch: [0.8, 1.25, 0.68, 1.5, 0.9, 1.12][index % 6], ..narrator.clone() },
        };
        cast[index] = voice(member.keys.voice.as_ref(), default, builder);
        taken.push(cast[index].clone());
    }
    (narrator, cast)
}
