//! Render steps and render jobs, each in a child process.

use std::sync::atomic::Ordering::Relaxed;

use twe_flow::{Backend, Output, StepType, Wire};
use twe_job::{Author, Fault, Made, Make, Reach, Source, Watch, extract_script};
use twe_workspace::{JobRequest, JobState, RenderFailure, RenderStep, VideoQuality};

use crate::Shared;

const NO_SCRIPT: &str = "the answer holds no script. Answer with one JSON object that has `scenes`, in a code fence";

enum Subject<'a> {
    Step(&'a RenderStep),
    Job(i64),
}

struct Watched<'a>(&'a Shared, Subject<'a>);

impl Watch for Watched<'_> {
    fn report(&self, activity: &str, progress: Option<f64>) {
        let workspace = &self.0.host.workspace;
        match self.1 {
            Subject::Step(it) => workspace.report_step(it.run.id, &it.step.id, activity, progress),
            Subject::Job(id) => workspace.report_job(id, activity, progress),
        }
        .ok();
    }

    fn is_wanted(&self) -> bool {
        let workspace = &self.0.host.workspace;
        let is_wanted = match self.1 {
            Subject::Step(it) => workspace.is_wanted(it.run.id, &it.step.id, it.attempt),
            Subject::Job(id) => workspace.job(id).map(|job| job.state == JobState::Running),
        };
        is_wanted.unwrap_or(true) && !self.0.is_abandoning.load(Relaxed)
    }
}

impl Watched<'_> {
    fn make(&self, source: Source, make: Make, backend: Backend) -> Result<Made, Fault> {
        twe_job::make(self.0.host.workspace.root(), source, make, backend, self.0.host.farm.clone(), self)
    }
}

/// What a render step renders: a preview's bundle, its own script, a script among its inputs, or the run's input.
/// Also gives the step that wrote it.
fn source(taken: &RenderStep, reach: Reach) -> Result<(Source, Option<String>), RenderFailure> {
    if let Some((_, preview)) = taken.given.iter().find(|(step, _)| step.kind == StepType::Preview) {
        let source = Source::new(preview.script.clone().unwrap_or_default(), reach);
        return Ok((Source { bundle: preview.bundle.clone(), ..source }, preview.writer.clone()));
    }
    let texts: Vec<_> = taken.given.iter().filter(|(step, _)| step.kind.puts_out() == Wire::Text).collect();
    let among = |only_plain: bool| {
        let mut texts = texts.iter().filter(|(step, _)| !only_plain || !step.is_task());
        texts.find_map(|(step, output)| {
            Some((
                extract_script(&output.text, if only_plain { Author::Person } else { Author::Agent })?,
                Some(step.id.clone()),
            ))
        })
    };
    let typed = |text: &str| extract_script(text, Author::Person).map(|script| (script, None));
    let writer = texts.iter().find(|(step, _)| step.is_task()).map(|(step, _)| step.id.clone());
    let found = typed(&taken.step.whole_prompt()).or_else(|| among(false));
    match found.or_else(|| among(true).or_else(|| typed(&taken.run.input)).filter(|_| writer.is_none())) {
        Some((script, writer)) => Ok((Source::new(script, reach), writer)),
        None if writer.is_some() => Err(RenderFailure { error: NO_SCRIPT.into(), blame: writer }),
        None => Err(RenderFailure { error: "it has no script; wire in a step that gives one".into(), blame: None }),
    }
}

/// The text that comes into a Render video step besides its script.
fn caption(taken: &RenderStep, writer: Option<&String>) -> String {
    let texts = taken.given.iter().filter(|(step, _)| step.kind.puts_out() == Wire::Text && Some(&step.id) != writer);
    texts.map(|(_, output)| output.text.as_str()).collect::<Vec<_>>().join("\n\n")
}

pub fn step(shared: &Shared, taken: &RenderStep) {
    tracing::info!(run = taken.run.id, step = taken.step.id, "render started");
    let (reach, is_video) =
        (Reach::Confined(shared.host.workspace.script_folder(&taken.run)), taken.step.kind == StepType::Video);
    let result = match source(taken, reach) {
        Ok((source, writer)) => {
            let (make, is_frozen) =
                (if is_video { Make::Video(VideoQuality::Good) } else { Make::Preview }, source.bundle.is_some());
            match Watched(shared, Subject::Step(taken)).make(source, make, taken.step.backend) {
                Ok(made) if made.is_ok() => {
                    let text = if is_video { caption(taken, writer.as_ref()) } else { made.output.text.clone() };
                    Ok(Output { text, writer, ..made.output })
                }
                Ok(made) => {
                    let report = made.output.report.unwrap_or_default();
                    // Rewriting the script mends neither a bundle nor a voice that cannot be fetched.
                    let is_scripts_fault = !is_frozen
                        && report
                            .findings
                            .iter()
                            .any(|it| it.severity == "error" && !it.message.contains("is not installed"));
                    Err(RenderFailure { error: report.summary, blame: writer.filter(|_| is_scripts_fault) })
                }
                Err(Fault::Cancelled) => return,
                Err(fault) => Err(RenderFailure { error: fault.to_string(), blame: None }),
            }
        }
        Err(failure) => Err(failure),
    };
    tracing::info!(run = taken.run.id, step = taken.step.id, ok = result.is_ok(), "render ended");
    shared.record(|workspace| workspace.end_render(taken, result.clone()));
}

pub fn job(shared: &Shared, id: i64, JobRequest { script, vars, quality, backend }: JobRequest) {
    tracing::info!(job = id, "render started");
    let source = Source { vars, ..Source::new(script.0, Reach::Confined(shared.host.workspace.root().into())) };
    let result = match Watched(shared, Subject::Job(id)).make(source, Make::Video(quality), backend) {
        Ok(made) if made.is_ok() => Ok(made.output),
        Ok(made) => Err(made.output.report.unwrap_or_default().summary),
        Err(Fault::Cancelled) => return,
        Err(fault) => Err(fault.to_string()),
    };
    tracing::info!(job = id, ok = result.is_ok(), "render ended");
    shared.record(|workspace| workspace.end_job(id, result.clone()));
}
