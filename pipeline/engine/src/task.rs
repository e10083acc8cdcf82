//! A task, done by one of the configured agents.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::atomic::Ordering::Relaxed,
};

use twe_agents::{Crew, Overseer, Wish};
use twe_workspace::{Actor, Answer, Claim};

use crate::Shared;

struct Held<'a>(&'a Shared, &'a Claim);

impl Overseer for Held<'_> {
    fn wish(&self) -> Wish {
        let Self(shared, Claim { task, lease }) = self;
        match shared.host.workspace.is_ending(task.id, lease) {
            _ if shared.is_abandoning.load(Relaxed) => Wish::Abandon,
            Ok(None) => Wish::Abandon,
            Ok(Some(true)) => Wish::WrapUp,
            Ok(Some(false)) | Err(_) => Wish::GoOn,
        }
    }

    fn report(&self, activity: &str) {
        if let (Some(run), Some(step)) = (self.1.task.run, &self.1.task.step) {
            self.0.host.workspace.report_step(run, step, activity, None).ok();
        }
    }
}

pub fn perform(shared: &Shared, crew: &Crew, claim: &Claim) {
    let Claim { task, lease } = claim;
    let agent = task.holder.clone().unwrap_or_default();
    tracing::info!(task = task.id, run = task.run, step = task.step, agent, "task started");
    let work = || crew.perform(&shared.host.workspace, task, shared.host.guide, &Held(shared, claim));
    let answer = catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Some(Answer { result: Err(format!("twe failed while calling `{agent}`")), usage: None }));
    tracing::info!(task = task.id, ok = answer.as_ref().map(|it| it.result.is_ok()), "task ended");
    shared.record(|workspace| match answer.clone() {
        Some(answer) => workspace.answer(&Actor::Agent(agent.clone()), task.id, Some(lease), answer).map(drop),
        None => workspace.release(task.id, lease),
    });
}
