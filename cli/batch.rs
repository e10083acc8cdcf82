//! `twe batch`.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Instant,
};

use serde_json::{Value, json};
use twe_batch::{Batch, Failure as RowFailure, Item};
use twe_scene::Studio;
use twe_store::{Monitor, Progress};
use twe_video::{Format, Outcome};

use crate::{
    args,
    render::outcome_json,
    terminal::{Failure, Terminal, findings_json, seconds},
};

const BAR: &str = "Rendering {wide_bar:.cyan} {pos}/{len} videos, {eta} left";

/// Keeps single videos' progress from replacing the batch's.
struct Overall<'a>(&'a Terminal);

impl Monitor for Overall<'_> {
    fn report(&self, progress: Progress<'_>) {
        if let Progress::Download { .. } = progress {
            self.0.report(progress);
        }
    }

    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}

pub fn run(args: &args::Batch, terminal: &Terminal) -> Result<(), Failure> {
    let (started, options, settings) = (Instant::now(), args.shared.options(), args.encoding.settings(&args.shared));
    let items = match (&args.scripts[..], &args.data) {
        ([script], Some(data)) => twe_batch::of_rows(script, Studio::read(script)?, data, &args.output, &options)?,
        (_, Some(_)) => return Err(Failure::Usage("--data goes with one script".into())),
        (scripts, None) => twe_batch::of_scripts(scripts, &args.output)?,
    };
    if let Some(Err(error)) =
        items.iter().find_map(|item| item.output.as_ref().ok()).map(|output| Format::of(output, &settings))
    {
        return Err(Failure::Usage(error.to_string()));
    }
    let tell = crate::farm::roster_notes(terminal);
    let farm = args.encoding.nats.connect(args.shared.uses_cache(), &tell)?;
    let (studio, done, total) = (args.shared.studio_for(farm.as_ref()), AtomicU64::new(0), items.len() as u64);
    terminal.show(BAR, "", 0, total);
    let batch = Batch {
        studio: &studio,
        options: &options,
        settings: &settings,
        monitor: &Overall(terminal),
        farm: farm.as_ref(),
    };
    let results = batch.run(&items, |_, _| terminal.show(BAR, "", done.fetch_add(1, Relaxed) + 1, total));

    let (lines, rows): (Vec<_>, Vec<_>) = items.iter().zip(&results).map(|(item, result)| row(item, result)).unzip();
    let count = |status: &str| rows.iter().filter(|row| row["status"] == status).count();
    let (rendered, skipped, failed, took) =
        (count("rendered"), count("skipped"), count("failed"), started.elapsed().as_secs_f64());
    let text = format!("{}\n{rendered} rendered, {skipped} skipped, {failed} failed, in {took:.1} s", lines.join("\n"));
    terminal.result(&text, json!({ "ok": failed == 0, "rendered": rendered, "skipped": skipped, "failed": failed, "elapsed": seconds(took), "rows": rows }))?;
    if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
}

fn row(item: &Item, result: &Result<Outcome, RowFailure>) -> (String, Value) {
    let (status, detail, mut json) = match result {
        Ok(outcome) => (
            if outcome.skipped { "skipped" } else { "rendered" },
            match &outcome.gpu_fault {
                Some(fault) => format!("{} (painter {}, because {fault})", outcome.path.display(), outcome.painter),
                None => outcome.path.display().to_string(),
            },
            outcome_json(outcome),
        ),
        Err(RowFailure::Other(cause)) => ("failed", cause.clone(), json!({ "ok": false, "error": cause })),
        Err(RowFailure::Script(findings)) => {
            let errors = findings.iter().filter(|it| it.is_error());
            let errors: Vec<_> = errors
                .map(|it| format!("{} ({}:{}, {})", it.message, it.place.source.name, it.place.line(), it.place.path))
                .collect();
            (
                "failed",
                errors.join("; "),
                json!({ "ok": false, "error": errors.join("; "), "findings": findings_json(findings) }),
            )
        }
    };
    (json["row"], json["status"]) = (item.label.as_str().into(), status.into());
    (format!("{}: {status}: {detail}", item.label), json)
}
