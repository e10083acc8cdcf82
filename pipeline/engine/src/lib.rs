//! Runs a workspace's render steps, its agents' tasks, its render jobs and its schedules.
//!
//! Every face of twe starts an [`Engine`]. The one that gets the workspace's lock does the work, and another takes
//! over when that one ends.

mod render;
mod task;

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use twe_agents::{Briefing, Crew, Guide};
use twe_workspace::{Actor, Answer, Error, Result, Task, Workspace, now};

/// The longest that a due schedule, a lease that has run out or a free lock goes unnoticed.
const TICK: Duration = Duration::from_millis(100);

/// What every face of twe works with.
pub struct Host {
    pub workspace: Workspace,
    /// Where `config.toml` is.
    pub home: PathBuf,
    pub guide: Guide,
    /// Where finished videos are rendered, if not here.
    pub farm: Option<twe_farm::Address>,
}

impl Host {
    pub fn new(workspace: Workspace, home: PathBuf, guide: Guide) -> Self {
        Self { workspace, home, guide, farm: None }
    }
    /// Read afresh each time, so that `twe setup` takes effect at once.
    pub fn crew(&self) -> Result<Crew> {
        Crew::load(&self.home).map_err(Error::Invalid)
    }

    /// The briefing of a task that an agent from outside has claimed. If there can be none, the task fails.
    pub fn briefing(&self, task: &Task, lease: &str) -> Result<String> {
        let briefing = Briefing::write(&self.workspace, task, self.guide, &self.crew().unwrap_or_default());
        briefing.map(|briefing| briefing.xml()).inspect_err(|error| {
            let holder = Actor::Agent(task.holder.clone().unwrap_or_default());
            self.workspace
                .answer(&holder, task.id, Some(lease), Answer { result: Err(error.to_string()), usage: None })
                .ok();
        })
    }

    /// Whether a run will change without a person or an outside agent doing something.
    pub fn is_under_way(&self, run: i64) -> Result<bool> {
        loop {
            let (seen, crew) = (self.workspace.last_change()?, self.crew()?);
            let is_taken = |task: &Task| crew.would_take(task);
            if self.workspace.is_moving(run)? || self.workspace.startable_tasks(run)?.iter().any(is_taken) {
                return Ok(true);
            }
            // A task may have been claimed between the two questions.
            if self.workspace.last_change()? == seen {
                return Ok(false);
            }
        }
    }
}

struct Shared {
    host: Arc<Host>,
    /// Start nothing more.
    is_closing: AtomicBool,
    /// Drop what is under way; it goes back in the queue.
    is_abandoning: AtomicBool,
    is_busy: AtomicBool,
}

impl Shared {
    /// A result must not be lost to a full disk or a busy database, so storing it is tried until it works.
    fn record(&self, store: impl Fn(&Workspace) -> Result<()>) {
        loop {
            match store(&self.host.workspace) {
                Err(error @ (Error::Database(_) | Error::File(_))) if !self.is_abandoning.load(Relaxed) => {
                    tracing::error!(%error, "cannot store a result; trying again");
                    thread::sleep(Duration::from_secs(1));
                }
                Err(error) => return tracing::info!(%error, "a result came too late"),
                Ok(()) => return,
            }
        }
    }
}

/// Dropping it abandons the work under way, which the next engine does again.
pub struct Engine {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Engine {
    pub fn start(host: Arc<Host>) -> Self {
        let shared =
            Arc::new(Shared { host, is_closing: false.into(), is_abandoning: false.into(), is_busy: false.into() });
        let own = shared.clone();
        Self { shared, thread: Some(thread::spawn(move || lead(&own))) }
    }

    /// Starts nothing more, and tells whether anything is still under way.
    pub fn close(&self) -> bool {
        self.shared.is_closing.store(true, Relaxed);
        self.shared.host.workspace.wake();
        let has_ended = || self.thread.as_ref().is_none_or(JoinHandle::is_finished);
        while !has_ended() && !self.shared.is_busy.load(Relaxed) {
            thread::sleep(Duration::from_millis(1));
        }
        !has_ended()
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.shared.is_abandoning.store(true, Relaxed);
        self.close();
        self.thread.take().map(JoinHandle::join);
    }
}

/// A thread at work, and the agent that it runs.
type Hand = (JoinHandle<()>, Option<String>);

fn lead(shared: &Arc<Shared>) {
    let (workspace, mut last_error) = (&shared.host.workspace, String::new());
    let (mut lock, mut hands, mut seen) = (None, Vec::<Hand>::new(), 0);
    while !shared.is_closing.load(Relaxed) {
        hands.retain(|(thread, _)| !thread.is_finished());
        let mut turn = || {
            seen = workspace.last_change()?;
            if lock.is_none() {
                lock = workspace.lock_engine()?;
            }
            if lock.is_some() { dispatch(shared, &mut hands) } else { Ok(()) }
        };
        let error = turn().err().map(|error| error.to_string()).unwrap_or_default();
        if error != last_error && !error.is_empty() {
            tracing::error!(%error, "the engine cannot go on");
        }
        last_error = error;
        if !workspace.is_in_place() {
            // A twe in its new place takes over.
            shared.is_abandoning.store(true, Relaxed);
            break;
        }
        if workspace.wait(seen, TICK).is_err() {
            thread::sleep(TICK);
        }
    }
    let grace = std::time::Instant::now();
    while hands.iter().any(|(thread, _)| !thread.is_finished()) {
        // One that has stored its result is only tidying up.
        shared.is_busy.store(grace.elapsed() > TICK, Relaxed);
        thread::sleep(Duration::from_millis(2));
    }
    // Taking the lock once more puts what was abandoned back in the queue.
    if lock.take().is_some() {
        workspace.lock_engine().ok();
    }
}

/// Starts all that can start.
fn dispatch(shared: &Arc<Shared>, hands: &mut Vec<Hand>) -> Result<()> {
    let workspace = &shared.host.workspace;
    let spawn = |work: Box<dyn FnOnce(&Shared) + Send>| {
        let shared = shared.clone();
        thread::spawn(move || work(&shared))
    };
    workspace.fire_schedules(now())?;
    workspace.expire_leases()?;
    while let Some(step) = workspace.take_render()? {
        hands.push((spawn(Box::new(move |shared| render::step(shared, &step))), None));
    }
    while let Some((id, request)) = workspace.take_job()? {
        hands.push((spawn(Box::new(move |shared| render::job(shared, id, request))), None));
    }
    let crew = shared.host.crew()?;
    loop {
        let load = |name: &str| hands.iter().filter(|(_, agent)| agent.as_deref() == Some(name)).count();
        let choose = |task: &Task| task.agent.as_deref().or(crew.choose(task.mode, load)).unwrap_or_default().into();
        let Some(claim) = workspace.claim_for_engine(&crew.takes(), choose)? else { return Ok(()) };
        let (agent, crew) = (claim.task.holder.clone(), crew.clone());
        hands.push((spawn(Box::new(move |shared| task::perform(shared, &crew, &claim))), agent));
    }
}
