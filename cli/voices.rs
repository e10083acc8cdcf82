//! `twe voices`.

use serde_json::{Value, json};
use twe_scene::{Folder, Studio};
use twe_script::{Document, Source};
use twe_speech::{Engine, FEATURED, Voices};
use twe_video::Settings;

use crate::{
    args,
    terminal::{Failure, Terminal},
};

pub fn run(args: &args::Voices, terminal: &Terminal) -> Result<(), Failure> {
    let voices = Voices::new(&twe_store::home());
    if let Some(name) = &args.sample {
        return sample(name, args, terminal);
    }
    for name in &args.install {
        match Engine::parse(name, |_| Err(format!("`{name}` is not the name of a Piper voice")))? {
            Engine::Piper { name, .. } => drop(voices.get(&name, terminal)?),
            _ => return Err(Failure::Usage(format!("`{name}` needs no download"))),
        }
    }
    let installed = voices.installed();
    let mut listed: Vec<(String, String)> =
        FEATURED.iter().map(|(name, about)| ((*name).into(), (*about).into())).collect();
    for entry in if args.all { Voices::catalogue()? } else { Vec::new() } {
        let speakers = if entry.num_speakers > 1 {
            format!(", {} speakers: add #0, #1...", entry.num_speakers)
        } else {
            String::new()
        };
        listed.push((entry.key, entry.language.name_english + &speakers));
    }
    listed.extend(installed.iter().map(|name| (name.clone(), String::new())));
    let mut seen = std::collections::HashSet::new();
    listed.retain(|(name, _)| seen.insert(name.clone()));
    listed
        .push(("espeak".into(), "robotic, with no download; espeak:de, espeak:ja... speak over 100 languages".into()));

    let is_here = |name: &String| name == "espeak" || installed.contains(name);
    let line = |(name, about): &(String, String)| {
        format!("{name:<36} {:<10} {about}", if is_here(name) { "installed" } else { "" })
    };
    let json: Value = listed
        .iter()
        .map(|(name, about)| json!({ "name": name, "about": about, "installed": is_here(name) }))
        .collect();
    let more = if args.all {
        ""
    } else {
        "\n\nAny Piper voice downloads on first use: see --all. Hear one with --sample NAME."
    };
    terminal
        .result(&(listed.iter().map(line).collect::<Vec<_>>().join("\n") + more), json!({ "ok": true, "voices": json }))
}

fn sample(name: &str, args: &args::Voices, terminal: &Terminal) -> Result<(), Failure> {
    let started = std::time::Instant::now();
    let text = args.text.as_deref().unwrap_or("Hello! This is how I sound. Shall we make a video together?");
    let script =
        json!({ "voice": name, "captions": false, "vars": { "text": text }, "scenes": [{ "say": ["{{text}}"] }] });
    let document =
        Document::parse(Source { name: "sample".into(), text: format!("{script:#}") }).map_err(|error| vec![*error])?;
    let studio = Studio::new(&twe_store::home(), true);
    let timeline = studio.resolve(&document, &Folder::beside("".as_ref()), &Default::default(), terminal)?;
    let output = args
        .output
        .clone()
        .unwrap_or_else(|| format!("{}.wav", name.replace(|c: char| !c.is_alphanumeric() && c != '_', "-")).into());
    let outcome = crate::render::video(&studio, &timeline, None, &output, &Settings::default(), terminal)?;
    crate::render::report(&timeline, &outcome, started, terminal)
}
