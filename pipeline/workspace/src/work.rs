//! What only the engine does with runs: take render steps, report on them, and recover from its own end.

use rusqlite::params;
use serde::Deserialize;
use twe_flow::{Event, Output, Phase, Refusal, Step, StepType};

use crate::{Result, RunInfo, Topic, Workspace, database::stored};

/// A render step that has been started.
#[derive(Debug, Clone)]
pub struct RenderStep {
    pub run: RunInfo,
    pub step: Step,
    pub attempt: u32,
    /// Its inputs and their results.
    pub given: Vec<(Step, Output)>,
}

#[derive(Debug, Clone)]
pub struct RenderFailure {
    pub error: String,
    /// The step whose script is at fault.
    pub blame: Option<String>,
}

#[derive(Deserialize)]
struct Key {
    run: i64,
    id: String,
}

impl Workspace {
    /// Whatever the last engine was doing goes back in the queue.
    pub(crate) fn recover(&self) -> Result<()> {
        self.write(|tx| {
            tx.release("leaseUntil IS NULL", [])?;
            tx.expire_leases()?;
            for Key { run, id } in tx.all("SELECT run, id FROM steps WHERE phase = 'running' AND task IS NULL", [])? {
                tx.change(run, |_, live| Ok(live.run.apply(Event::Interrupt(live.find(&id)?))?))?;
            }
            tx.run("UPDATE jobs SET state = 'queued', progress = NULL, activity = NULL WHERE state = 'running'", [])?;
            tx.flush_appends()
        })
    }

    pub fn expire_leases(&self) -> Result<()> {
        self.write(|tx| tx.expire_leases())
    }

    /// Starts the oldest ready render step, if a slot is free.
    pub fn take_render(&self) -> Result<Option<RenderStep>> {
        let sql = "SELECT run, s.id FROM steps s JOIN runs r ON r.id = run WHERE phase = 'ready' AND r.state = 'running' ORDER BY run, position LIMIT 1";
        self.write(|tx| {
            while let Some(Key { run, id }) = tx.first(sql, [])?.filter(|_| tx.has_free_slot().unwrap_or(false)) {
                let taken = tx.change(run, |_, live| {
                    let step = live.find(&id)?;
                    if !live.is_as_written(step)? {
                        return Ok(None);
                    }
                    live.run.apply(Event::Start(step))?;
                    let (run, steps) = (&live.run, &live.run.graph.steps);
                    let given = run
                        .given(step)
                        .into_iter()
                        .filter_map(|at| Some((steps[at].clone(), run.step(at).output.clone()?)));
                    Ok(Some(RenderStep {
                        run: live.info.clone(),
                        step: steps[step].clone(),
                        attempt: run.step(step).attempt,
                        given: given.collect(),
                    }))
                })?;
                if taken.is_some() {
                    return Ok(taken);
                }
            }
            Ok(None)
        })
    }

    /// Whether the result of an attempt would still count.
    pub fn is_wanted(&self, run: i64, step: &str, attempt: u32) -> Result<bool> {
        let sql = "SELECT 1 FROM steps WHERE run = ? AND id = ? AND phase = ? AND state ->> 'attempt' = ?";
        self.read(|tx| Ok(tx.first::<u8>(sql, params![run, step, stored(Phase::Running), attempt])?.is_some()))
    }

    /// Of a claim that the engine holds: `None` if its result is no longer wanted, else whether a person has asked for
    /// its session to end.
    pub fn is_ending(&self, task: i64, lease: &str) -> Result<Option<bool>> {
        self.read(|tx| {
            tx.first("SELECT isEnding FROM tasks WHERE id = ? AND lease = ? AND isCurrent", params![task, lease])
        })
    }

    pub fn report_step(&self, run: i64, step: &str, activity: &str, progress: Option<f64>) -> Result<()> {
        self.write(|tx| {
            let sql = "UPDATE steps SET activity = ?, progress = ? WHERE run = ? AND id = ? AND phase = 'running'";
            tx.run(sql, params![activity, progress, run, step])?;
            tx.changed(Topic::Run, run)
        })
    }

    /// Records a render step's end. One that is no longer wanted changes nothing.
    pub fn end_render(&self, taken: &RenderStep, result: Result<Output, RenderFailure>) -> Result<()> {
        self.write(|tx| {
            tx.change(taken.run.id, |tx, live| {
                let (Some(step), attempt) = (live.run.graph.find(&taken.step.id), taken.attempt) else { return Ok(()) };
                let event = match result.clone() {
                    Ok(output) => Event::Finish { step, attempt, output: Box::new(output) },
                    Err(RenderFailure { error, blame }) => {
                        Event::Fail { step, attempt, error, blame: blame.and_then(|id| live.run.graph.find(&id)) }
                    }
                };
                match (live.run.apply(event), &result) {
                    (Ok(()), Ok(output)) if taken.step.kind == StepType::Video => tx.shelve(output, Some(&live.info)),
                    (Ok(()) | Err(Refusal::Late), _) => Ok(()),
                    (Err(refusal), _) => Err(refusal.into()),
                }
            })
        })
    }
}
