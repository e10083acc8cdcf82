//! The agents that twe runs itself: models behind an API, and commands. None is called until the user has named it.

mod briefing;
mod command;
mod config;
mod config_edit;
mod context;
mod credentials;
mod log;
mod model;
mod picture;
mod secrets;
mod tether;
mod tmux;

use std::{path::PathBuf, time::Instant};

pub use briefing::Briefing;
pub use config::{Agent, Command, Crew, Model, PRESETS, Price, Provider};
pub use log::{BRIEFING, LOG, artifact};
pub use picture::picture;
pub use tmux::attach_command;
use twe_flow::{Mode, Usage};
use twe_workspace::{Answer, Task, Workspace};

/// Set for a command that twe launches: the agent's name, and its task's id.
pub const AGENT_VARIABLE: &str = "TWE_AGENT";
pub const TASK_VARIABLE: &str = "TWE_TASK";

/// Gives the script guide.
pub type Guide = fn() -> String;

/// Whether a result is still wanted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Wish {
    GoOn,
    /// A person has ended an interactive session; what it holds is the result.
    WrapUp,
    Abandon,
}

/// The engine's side of a call.
pub trait Overseer {
    fn wish(&self) -> Wish;
    fn report(&self, activity: &str);
}

enum Stop {
    Failed(String),
    Abandoned,
}

impl<E: std::error::Error> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Failed(error.to_string())
    }
}

/// One agent at one task.
struct Call<'a> {
    name: &'a str,
    crew: &'a Crew,
    workspace: &'a Workspace,
    task: &'a Task,
    briefing: Briefing,
    log: log::Log,
    overseer: &'a dyn Overseer,
    usage: Usage,
}

impl Call<'_> {
    /// A command leaves files here to attach them.
    fn attachments(&self) -> PathBuf {
        self.briefing.artifacts.join("attachments")
    }

    fn answer(&mut self, agent: &Agent) -> Result<(String, Vec<String>), Stop> {
        std::fs::remove_dir_all(self.attachments()).ok();
        let text = match (agent, self.task.mode) {
            (Agent::Command(command), Mode::InteractiveAgent) => tmux::session(self, command)?,
            (Agent::Command(command), _) => command::run(self, command)?,
            (Agent::Model(_), Mode::HeadlessAgent | Mode::InteractiveAgent) => {
                return Err(Stop::Failed(format!(
                    "the mode {} needs a command agent, and `{}` is a model",
                    self.task.mode.name(),
                    self.name
                )));
            }
            (Agent::Model(model), _) => model::ask(self, model)?,
        };
        let mut files: Vec<_> =
            self.attachments().read_dir().into_iter().flatten().flatten().map(|file| file.path()).collect();
        files.sort();
        let handles =
            files.iter().map(|file| Ok(self.workspace.put_file(file)?.handle)).collect::<Result<Vec<_>, Stop>>()?;
        std::fs::remove_dir_all(self.attachments()).ok();
        if text.trim().is_empty() && handles.is_empty() {
            return Err(Stop::Failed(format!("`{}` gave an empty answer", self.name)));
        }
        Ok((self.briefing.secrets.redact(text.trim()), handles))
    }
}

impl Crew {
    /// Has the task's holder do it. `None` if the result stopped being wanted.
    pub fn perform(&self, workspace: &Workspace, task: &Task, guide: Guide, overseer: &dyn Overseer) -> Option<Answer> {
        let (name, started) = (task.holder.as_deref().unwrap_or_default(), Instant::now());
        let prepare = || {
            let agent = self.agent(name, task.is_chosen).map_err(Stop::Failed)?;
            let briefing = Briefing::write(workspace, task, guide, self)?;
            let log = log::Log::open(&briefing.artifacts, briefing.secrets.clone())?;
            Ok((agent, Call { name, crew: self, workspace, task, briefing, log, overseer, usage: Usage::default() }))
        };
        let (result, usage) = match prepare() {
            Ok((agent, mut call)) => {
                let result = call.answer(&agent).map_err(|stop| match stop {
                    Stop::Failed(error) => Stop::Failed(call.briefing.secrets.redact_log(&error)),
                    Stop::Abandoned => Stop::Abandoned,
                });
                call.usage.seconds = started.elapsed().as_secs_f64();
                call.log.conclude(name, &call.briefing, &result, &call.usage);
                (result, Some(call.usage))
            }
            Err(stop) => (Err(stop), None),
        };
        match result {
            Ok(answer) => Some(Answer { result: Ok(answer), usage }),
            Err(Stop::Failed(error)) => Some(Answer { result: Err(error), usage }),
            Err(Stop::Abandoned) => None,
        }
    }
}
