//! Runs the engine until a run has to wait, and tells of its steps meanwhile.

use std::{
    collections::HashMap,
    path::PathBuf,
    time::{Duration, Instant},
};

use twe_engine::Engine;
use twe_flow::{Phase, RunState};
use twe_store::Monitor;
use twe_tui::plain;
use twe_workspace::RunView;

use super::Desk;
use crate::terminal::Failure;

/// A large run is read at most this often.
const REDRAW: Duration = Duration::from_millis(100);

/// How a command that sets a run going goes on.
#[derive(clap::Args, Default)]
pub struct Following {
    /// Return at once, and leave the work to `twe serve` or a later command.
    #[arg(long)]
    pub no_wait: bool,
    /// Also wait for agents from outside and for approval given elsewhere.
    #[arg(long, conflicts_with = "no_wait")]
    pub wait: bool,
    /// Copy the run's finished video here, now or when a later command finishes it.
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl Desk<'_> {
    fn tell(&self, view: &RunView, told: &mut HashMap<String, (String, u32)>) {
        let is_first = told.is_empty();
        for (step, def) in view.steps.iter().zip(&view.flow.steps) {
            let detail = match step.phase {
                Phase::Running if def.mode == twe_flow::Mode::InteractiveAgent => step.work.activity.as_ref(),
                Phase::Running => step.work.agent.as_ref(),
                _ => None,
            };
            let back = step
                .feedback
                .last()
                .filter(|_| step.phase == Phase::Running)
                .map(|it| format!(", sent back by {}", it.from));
            let line = format!(
                "{}{}{}",
                step.phase.label(),
                detail.map(|it| format!(" ({it})")).unwrap_or_default(),
                back.unwrap_or_default()
            );
            let is_new =
                told.insert(step.id.clone(), (line.clone(), step.attempt)) != Some((line.clone(), step.attempt));
            if is_new
                && (step.phase == Phase::Running || !is_first && matches!(step.phase, Phase::Done | Phase::Failed))
            {
                self.terminal.note(&plain(&format!("{} {}: {line}", twe_tui::mark(step.phase), def.name())));
            }
        }
        match view.steps.iter().find_map(|step| step.work.activity.as_ref().zip(step.work.progress)) {
            Some((activity, progress)) => {
                self.terminal.show("{msg} {wide_bar:.cyan} {percent}%", activity, (progress * 1000.0) as u64, 1000)
            }
            None => self.terminal.clear(),
        }
    }

    /// Gives the run once nothing more happens without a person or, unless `patient`, an agent from outside.
    pub(super) fn drive(&self, run: i64, patient: bool) -> Result<RunView, Failure> {
        let (workspace, engine) = (self.workspace(), Engine::start(self.host.clone()));
        let (mut told, mut seen, mut drawn) = (HashMap::new(), -1, None::<Instant>);
        loop {
            let is_open = || {
                Ok::<_, Failure>(matches!(
                    workspace.run_info(run)?.state,
                    RunState::Waiting | RunState::Running | RunState::WaitingForApproval
                ))
            };
            let goes_on = self.host.is_under_way(run)? || patient && is_open()?;
            if self.terminal.cancelled() {
                self.terminal.note(&format!("`twe flow run {run}` goes on from here."));
                return Err(anyhow::anyhow!("interrupted").into());
            }
            if !goes_on || drawn.is_none_or(|drawn| drawn.elapsed() >= REDRAW) {
                self.tell(&workspace.run_view(run)?, &mut told);
                drawn = Some(Instant::now());
            }
            if !goes_on {
                break;
            }
            seen = workspace.wait(seen, REDRAW)?;
            std::thread::sleep(Duration::from_millis(10));
        }
        if engine.close() {
            self.terminal
                .note("Finishing the steps of other runs that this command had started. Ctrl-C leaves them for later.");
            while engine.close() && !self.terminal.cancelled() {
                std::thread::sleep(REDRAW);
            }
        }
        Ok(workspace.run_view(run)?)
    }

    /// Drives a run as asked, and reports where it stands.
    pub(super) fn go_on(&self, run: i64, how: &Following) -> Result<RunState, Failure> {
        if let Some(path) = &how.output {
            self.deliver_to(run, path)?;
        }
        let view = if how.no_wait { self.workspace().run_view(run)? } else { self.drive(run, how.wait)? };
        self.show(&view, self.deliver(&view)?.as_deref())?;
        Ok(view.run.state)
    }

    /// The same, with the run's state as the exit status.
    pub(super) fn follow(&self, run: i64, how: &Following) -> Result<(), Failure> {
        match self.go_on(run, how)? {
            RunState::Failed | RunState::Stopped => Err(Failure::Reported),
            _ if how.no_wait => Ok(()),
            RunState::Done => Ok(()),
            _ => Err(Failure::Waiting),
        }
    }
}
