//! `twe preview`.

use std::{path::Path, time::Instant};

use serde_json::json;
use twe_scene::{Options, Studio, Timeline};
use twe_script::Document;
use twe_video::{Format, Settings, contact_sheets, refuse_input, save_picture, still, strip};

use crate::{
    args::Preview,
    render::{self, extension, frame_at, named_after},
    terminal::{Failure, Terminal, findings_json, seconds},
    watch::Watched,
};

pub fn run(args: &Preview, terminal: &Terminal) -> Result<(), Failure> {
    if args.open {
        return crate::flows::open_script(&args.script, args.shared.place.workspace.as_deref(), terminal);
    }
    let output = args.output.clone().unwrap_or_else(|| named_after(&args.script, "preview.png"));
    let is_picture = render::is_picture(&output);
    if !is_picture
        && (!args.at.is_empty() || args.strip.is_some() || Format::of(&output, &Settings::default()).is_err())
    {
        return Err(Failure::Usage(format!(
            "{} does not end in .png or .jpg; a draft video takes no --at or --strip",
            output.display()
        )));
    }
    let studio = args.shared.studio();
    loop {
        let (started, watched) = (Instant::now(), Watched::new(&args.script, args.data.as_deref()));
        let result = Studio::read(&args.script).map_err(Failure::from).and_then(|document| {
            let timeline = studio.resolve(&document, &watched, &options(args, &document)?, terminal)?;
            if is_picture {
                pictures(args, &timeline, &output, terminal)
            } else {
                draft(args, &studio, &timeline, &output, started, terminal)
            }
        });
        if !args.watch {
            return result;
        }
        result.unwrap_or_else(|failure| terminal.fail(&failure));
        if !watched.wait(terminal) {
            return Ok(());
        }
    }
}

/// With `--data`, those of the chosen row.
fn options(args: &Preview, document: &Document) -> Result<Options, Failure> {
    let options = args.shared.options();
    let Some(data) = &args.data else { return Ok(options) };
    let rows = twe_batch::read_rows(data, &document.variables())?;
    let row = rows.iter().find(|row| args.row.is_none_or(|number| row.label == format!("row {number}")));
    let row = row.ok_or_else(|| {
        let [first, last] = [rows.first(), rows.last()].map(|row| row.map_or("", |row| &row.label));
        Failure::Usage(format!("{} has no such row; its values run from {first} to {last}", data.display()))
    })?;
    let vars = row.vars.as_ref().map_err(|cause| anyhow::anyhow!("{}: {cause}", row.label))?;
    Ok(options.with_row(vars))
}

fn draft(
    args: &Preview,
    studio: &Studio,
    timeline: &Timeline,
    output: &Path,
    started: Instant,
    terminal: &Terminal,
) -> Result<(), Failure> {
    let outcome = render::video(studio, timeline, None, output, &args.shared.settings().draft_of(timeline), terminal)?;
    render::report(timeline, &outcome, started, terminal)
}

fn pictures(args: &Preview, timeline: &Timeline, output: &Path, terminal: &Terminal) -> Result<(), Failure> {
    let (mut findings, mut paths) = (Vec::new(), Vec::new());
    let settings = args.shared.settings();
    let mut save = |picture, count: usize| {
        // The first page of a sheet keeps the plain name, so that the name asked for always exists.
        let (number, stem) = (paths.len() + 1, output.file_stem().unwrap_or_default().to_string_lossy());
        let is_plain = count == 1 || number == 1 && args.at.is_empty();
        let path = if is_plain {
            output.into()
        } else {
            output.with_file_name(format!("{stem}-{number}.{}", extension(output)))
        };
        refuse_input(timeline, &path)?;
        save_picture(picture, &path).map(|()| paths.push(path.to_string_lossy().into_owned()))
    };
    if let Some((from, to)) = args.strip {
        save(
            strip(timeline, frame_at(timeline, from)?..frame_at(timeline, to)? + 1, args.frames.into(), &settings)?,
            1,
        )?;
    } else if args.at.is_empty() {
        findings = twe_check::check(timeline)?;
        let pages = contact_sheets(timeline, &findings, &settings)?;
        let count = pages.len();
        pages.into_iter().try_for_each(|page| save(page, count))?;
    }
    for frame in args.at.iter().map(|time| frame_at(timeline, *time)).collect::<Result<Vec<_>, _>>()? {
        save(still(timeline, frame, &settings)?, args.at.len())?;
    }
    terminal.warn(&findings);
    let json = json!({ "ok": true, "output": paths[0], "outputs": paths, "duration": seconds(timeline.duration()), "findings": findings_json(&findings) });
    terminal.result(&paths.join("\n"), json)
}
