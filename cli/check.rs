//! `twe check`.

use std::io::IsTerminal;

use serde_json::{Value, json};
use twe_scene::{Folder, Options, Studio, Timeline};
use twe_script::{Diagnostic, Document};
use twe_store::{Monitor, counted};

use crate::{
    args::Check,
    terminal::{Failure, Terminal, findings_json, seconds},
};

/// Shows no progress, which would say that a video is being rendered.
struct Quiet<'a>(&'a Terminal);

impl Monitor for Quiet<'_> {
    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}

/// What checking one script, with one set of variables, found.
struct Verdict {
    /// `None` where there are errors.
    timeline: Option<Timeline>,
    findings: Vec<Diagnostic>,
}

impl Verdict {
    fn of(
        document: &Document,
        args: &Check,
        studio: &Studio,
        options: &Options,
        terminal: &Terminal,
    ) -> Result<Self, Failure> {
        Ok(match studio.resolve(document, &Folder::beside(&args.script), options, terminal) {
            Ok(timeline) => {
                let errors = twe_video::rehearse(&timeline, &args.shared.settings(), &studio.cache, &Quiet(terminal))?;
                if !errors.is_empty() {
                    return Ok(Self::failed([errors, timeline.warnings].concat()));
                }
                let findings = twe_check::check(&timeline)?;
                Self { timeline: (!findings.iter().any(Diagnostic::is_error)).then_some(timeline), findings }
            }
            Err(findings) => Self::failed(findings),
        })
    }

    fn failed(findings: Vec<Diagnostic>) -> Self {
        Self { timeline: None, findings }
    }

    fn text(&self, name: &str) -> String {
        let errors = self.findings.iter().filter(|finding| finding.is_error()).count();
        let tally =
            [(errors, "error"), (self.findings.len() - errors, "warning")].into_iter().filter(|(count, _)| *count > 0);
        let tally: Vec<_> = tally.map(|(count, noun)| counted(count, noun)).collect();
        let video = self
            .timeline
            .as_ref()
            .map(|it| format!("{}, {:.1} s, ", counted(it.shown_scenes().count(), "scene"), it.duration()));
        let found = if tally.is_empty() { "no findings".into() } else { tally.join(", ") };
        format!(
            "{}{name}: {}{found}",
            Terminal::rendered(&self.findings, std::io::stdout().is_terminal()),
            video.unwrap_or_default()
        )
    }

    fn json(&self) -> Value {
        let scenes = self.timeline.iter().flat_map(|timeline| {
            let (fps, zero) = (timeline.fps, timeline.fps.time(timeline.frames.start));
            timeline.shown_scenes().map(move |scene| {
                let word = |it: &twe_scene::SpokenWord| json!({ "text": it.text, "start": seconds(it.start - zero), "end": seconds(it.end - zero) });
                let (start, duration) = (fps.time(scene.frames.start) - zero, fps.time(scene.frames.end - scene.frames.start));
                json!({ "id": scene.name(), "start": seconds(start), "duration": seconds(duration), "words": scene.words.iter().map(word).collect::<Value>() })
            })
        });
        let duration = self.timeline.as_ref().map(|timeline| seconds(timeline.duration()));
        json!({ "ok": self.timeline.is_some(), "duration": duration, "scenes": scenes.collect::<Value>(), "findings": findings_json(&self.findings) })
    }
}

pub fn run(args: &Check, terminal: &Terminal) -> Result<(), Failure> {
    let (studio, options, name) = (args.shared.studio(), args.shared.options(), args.script.display().to_string());
    let verdict = match (Studio::read(&args.script), &args.data) {
        (Ok(document), Some(data)) => {
            return rows(&document, twe_batch::read_rows(data, &document.variables())?, args, &studio, terminal);
        }
        (Ok(document), None) => Verdict::of(&document, args, &studio, &options, terminal)?,
        (Err(findings), _) => Verdict::failed(findings),
    };
    terminal.result(&verdict.text(&name), verdict.json())?;
    verdict.timeline.map(drop).ok_or(Failure::Reported)
}

fn rows(
    document: &Document,
    rows: Vec<twe_batch::Row>,
    args: &Check,
    studio: &Studio,
    terminal: &Terminal,
) -> Result<(), Failure> {
    let (mut texts, mut results, mut findings, base) = (Vec::new(), Vec::new(), Vec::new(), args.shared.options());
    for (done, row) in rows.iter().enumerate().take_while(|_| !terminal.cancelled()) {
        terminal.show("Checking {wide_bar:.cyan} {pos}/{len} rows", "", done as u64, rows.len() as u64);
        let (text, mut json) = match &row.vars {
            Ok(vars) => {
                let verdict = Verdict::of(document, args, studio, &base.with_row(vars), terminal)?;
                (verdict.text(&row.label), verdict.json())
            }
            Err(cause) => {
                (format!("{}: error: {cause}", row.label), json!({ "ok": false, "error": cause, "findings": [] }))
            }
        };
        json["row"] = row.label.as_str().into();
        for mut finding in json["findings"].as_array().cloned().unwrap_or_default() {
            finding["row"] = json["row"].clone();
            findings.push(finding);
        }
        texts.push(text);
        results.push(json);
    }
    let ok = results.len() == rows.len() && results.iter().all(|result| result["ok"] == true);
    terminal.result(&texts.join("\n"), json!({ "ok": ok, "rows": results, "findings": findings }))?;
    if ok { Ok(()) } else { Err(Failure::Reported) }
}
