//! Starting, finding and removing runs.

use std::path::{Path, PathBuf};

use rusqlite::params;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use twe_flow::{FLOW_FILE, Flow, Folder, Graph, RunState, StepType};
use twe_store::{IoContext, PendingFile, path_text};

use crate::{
    Actor, Error, Millis, Result, StoredFlow, Topic, Workspace, Worktree,
    database::{Tx, stored},
    now,
};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunInfo {
    pub id: i64,
    /// The name of the flow that it is a copy of.
    pub flow: String,
    pub title: String,
    pub input: String,
    pub state: RunState,
    /// Where its steps' files are, from the workspace's folder.
    pub folder: String,
    pub work_folder: Option<String>,
    pub worktree: Option<Worktree>,
    /// Does the tasks that name no agent.
    pub agent: Option<String>,
    /// The agent that started it.
    pub started_by: Option<String>,
    /// Its steps wait to be started by hand.
    pub is_plan: bool,
    /// Its worktree has been removed, so it runs nothing more.
    #[serde(skip_serializing)]
    #[schemars(skip)]
    pub is_finished: bool,
    /// Where a command is to copy its video once there is one: a file, or a folder.
    #[serde(skip_serializing)]
    #[schemars(skip)]
    deliver_to: Option<String>,
    pub created: Millis,
}

impl RunInfo {
    /// Where a command is to copy its video once there is one.
    pub fn delivery(&self) -> Option<PathBuf> {
        self.deliver_to.as_deref().map(path_text::decode)
    }
}

#[derive(Debug, Clone, Default)]
pub struct NewRun {
    pub input: String,
    /// Handles, for the first Image step that has none.
    pub images: Vec<String>,
    pub agent: Option<String>,
    /// Makes it a plan, in this folder.
    pub plan: Option<PathBuf>,
    /// Where its agents work. Default: the workspace's folder.
    pub work_folder: Option<PathBuf>,
    /// Refuses to start without a worktree.
    pub worktree: bool,
    /// The task that the agent who starts it is doing.
    pub lead: Option<i64>,
}

const LABEL: &str = ".artifacts/run.json";

/// Lies in a plan's folder, so that the plan is known wherever that is moved and whichever workspace is nearest.
#[derive(Serialize, Deserialize)]
pub struct Label {
    #[serde(with = "path_text")]
    pub workspace: PathBuf,
    run: i64,
    created: Millis,
}

impl Label {
    pub fn of(folder: &Path) -> Option<Self> {
        serde_json::from_str(&twe_store::read_text(&folder.join(LABEL)).ok()?).ok()
    }
}

impl Tx<'_> {
    /// A flow that can leave its folder: without replies, and with every image as a handle.
    fn with_handles(&self, source: &StoredFlow) -> Result<Flow> {
        let mut flow = source.flow.clone();
        for step in &mut flow.steps {
            (step.prompt, step.turns) =
                (if step.is_chat() { step.prompt.clone() } else { step.whole_prompt() }, Vec::new());
            for image in step.images.iter_mut().filter(|image| !image.starts_with("media:")) {
                let path = source.folder.clone().unwrap_or_default().join(&*image);
                *image = self.keep(self.workspace.receive_file(&path)?)?.handle;
            }
        }
        Ok(flow)
    }

    /// The run's own copy.
    fn copy(&self, actor: &Actor, source: &StoredFlow, images: &[String]) -> Result<Flow> {
        let mut flow = self.with_handles(source)?;
        if !images.is_empty() {
            let step = flow.steps.iter_mut().find(|step| step.kind == StepType::Image && step.images.is_empty());
            step.ok_or_else(|| Error::Invalid(format!("`{}` has no empty Image step to take images", source.name)))?
                .images = images.into();
        }
        self.check_references(actor, &flow)?;
        Graph::new(flow.steps.clone())?;
        if flow.steps.is_empty() { Err(Error::Invalid(format!("`{}` has no steps", source.name))) } else { Ok(flow) }
    }

    pub fn start_run(&mut self, actor: &Actor, source: &StoredFlow, new: &NewRun) -> Result<i64> {
        let (flow, workspace) = (self.copy(actor, source, &new.images)?, self.workspace);
        if let Some(plan) =
            new.plan.as_ref().filter(|plan| plan.read_dir().is_ok_and(|mut files| files.next().is_some()))
        {
            return Err(Error::Conflict(format!("{} is not empty; choose a new folder for the plan", plan.display())));
        }
        let title = if flow.title.is_empty() { &source.name } else { &flow.title };
        let work_folder = new.work_folder.as_ref().map(|folder| workspace.stored_path(folder));
        let id = self.insert(
            "INSERT INTO runs (flow, title, input, state, folder, workFolder, agent, startedBy, isPlan, created)
             VALUES (?, ?, ?, 'waiting', '', ?, ?, ?, ?, ?)",
            params![source.name, title, new.input, work_folder, new.agent, actor.agent(), new.plan.is_some(), now()],
        )?;
        let folder = new.plan.clone().unwrap_or_else(|| workspace.path("runs").join(format!("{id}-{}", source.name)));
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let repository = new.work_folder.as_deref().unwrap_or(workspace.root());
        let worktree = match new.worktree || flow.worktree && Worktree::is_possible(repository) {
            true => Some(Worktree::create(repository, &workspace.path("worktrees"), &name)?),
            false => None,
        };
        if new.plan.is_none() {
            // Left by a start that never committed, or by a database that has since been deleted.
            workspace.remove_folder(&folder, &[])?;
        }
        Folder::write_copy(&folder, &flow, source.folder.as_deref())?;
        PendingFile::write(&folder.join(".artifacts/.gitignore"), "*\n")?;
        if new.plan.is_some() {
            let label = Label {
                workspace: workspace.root().into(),
                run: id,
                created: self.by_id::<RunInfo>("runs", "run", id)?.created,
            };
            PendingFile::write(&folder.join(LABEL), serde_json::to_vec(&label)?)?;
        }
        let folder = workspace.stored_path(&folder.canonicalize().reading(&folder)?);
        self.run("UPDATE runs SET folder = ?, worktree = ? WHERE id = ?", params![folder, stored(worktree), id])?;
        // An agent that waits for a run of its own takes no slot meanwhile.
        let sql = "INSERT INTO leads SELECT id, ?1 FROM tasks WHERE state = 'claimed' AND iif(?2 IS NULL, holder = ?3, id = ?2)";
        self.run(sql, params![id, new.lead, actor.agent()])?;
        self.change(id, |_, live| live.reread())?;
        Ok(id)
    }
}

impl Workspace {
    pub fn start_run(&self, actor: &Actor, source: &StoredFlow, new: &NewRun) -> Result<i64> {
        self.write(|tx| tx.start_run(actor, source, new))
    }

    pub(crate) fn with_handles(&self, source: &StoredFlow) -> Result<Flow> {
        self.write(|tx| tx.with_handles(source))
    }

    /// Has `agent` do a run's tasks that name none, those on the board too.
    pub fn choose_agent(&self, actor: &Actor, run: i64, agent: &str) -> Result<()> {
        actor.must_be_person("choose a run's agent")?;
        self.write(|tx| {
            tx.run("UPDATE runs SET agent = ?, version = version + 1 WHERE id = ?", params![agent, run])?;
            let sql = "UPDATE tasks SET agent = ?, isChosen = 1 WHERE run = ? AND state = 'open' AND isCurrent AND (agent IS NULL OR isChosen)";
            tx.run(sql, params![agent, run])?;
            tx.changed(Topic::Run, run)
        })
    }

    /// The newest first.
    pub fn runs(&self, flow: Option<&str>, limit: u32) -> Result<Vec<RunInfo>> {
        self.read(|tx| {
            tx.all("SELECT * FROM runs WHERE ?1 IS NULL OR flow = ?1 ORDER BY id DESC LIMIT ?2", params![flow, limit])
        })
    }

    pub fn run_info(&self, id: i64) -> Result<RunInfo> {
        self.read(|tx| tx.by_id("runs", "run", id))
    }

    /// The run whose files are in `folder`.
    pub fn run_in(&self, folder: &Path) -> Result<Option<i64>> {
        let Ok(folder) = folder.canonicalize() else { return Ok(None) };
        let place = self.stored_path(&folder);
        self.write(|tx| {
            let labelled = |it: Label| {
                tx.first::<RunInfo>("SELECT * FROM runs WHERE id = ? AND created = ?", [it.run, it.created])
            };
            // It has been moved, not copied.
            if let Some(run) =
                Label::of(&folder).map(labelled).transpose()?.flatten().filter(|run| !self.run_folder(run).exists())
            {
                tx.run("UPDATE runs SET folder = ?, version = version + 1 WHERE id = ?", params![place, run.id])?;
            }
            tx.first("SELECT id FROM runs WHERE folder = ? ORDER BY id DESC LIMIT 1", [&place])
        })
    }

    pub fn set_delivery(&self, run: i64, path: Option<&Path>) -> Result<()> {
        let path = path.map(path_text::encode);
        self.write(|tx| {
            tx.run("UPDATE runs SET deliverTo = ?, version = version + 1 WHERE id = ?", params![path, run]).map(drop)
        })
    }

    /// Where a run's steps' files are.
    pub fn run_folder(&self, run: &RunInfo) -> PathBuf {
        self.restored_path(&run.folder)
    }

    /// Where a run's agents work.
    pub fn work_folder(&self, run: &RunInfo) -> PathBuf {
        let chosen = || self.restored_path(run.work_folder.as_deref().unwrap_or_default());
        run.worktree.as_ref().map_or_else(chosen, |worktree| worktree.path.clone())
    }

    /// The folder whose files a run's scripts may read.
    pub fn script_folder(&self, run: &RunInfo) -> PathBuf {
        run.worktree.as_ref().map_or(self.root(), |worktree| &worktree.path).into()
    }

    /// Where one attempt's briefing, log and transcript are kept.
    pub fn artifacts(&self, run: &RunInfo, step: &str, attempt: u32) -> PathBuf {
        self.run_folder(run).join(".artifacts").join(step).join(attempt.to_string())
    }

    /// Forgets a run that is over. A plan's folder stays, and so do finished videos. Gives the place of any files that
    /// a person had put in its folder.
    pub fn delete_run(&self, actor: &Actor, id: i64) -> Result<Option<PathBuf>> {
        actor.must_be_person("delete a run")?;
        let mut own = vec![FLOW_FILE.to_owned(), ".artifacts".to_owned()];
        let run = self.write(|tx| {
            let run: RunInfo = tx.by_id("runs", "run", id)?;
            if !matches!(run.state, RunState::Done | RunState::Stopped) {
                return Err(Error::Conflict(format!("run {id} is {}; stop it first", run.state.label())));
            }
            if run.worktree.is_some() {
                return Err(Error::Conflict(format!("run {id} has a worktree; `twe flow finish {id}` removes that")));
            }
            own.extend(tx.all::<String>("SELECT file FROM steps WHERE run = ?", [id])?);
            tx.run("DELETE FROM runs WHERE id = ?", [id])?;
            tx.changed(Topic::Run, id).map(|()| run)
        })?;
        if run.is_plan { Ok(None) } else { self.remove_folder(&self.run_folder(&run), &own) }
    }

    /// Merges a run's worktree into the branch that it came from, and says what it did.
    pub fn merge_run(&self, actor: &Actor, id: i64) -> Result<String> {
        actor.must_be_person("merge a plan")?;
        let worktree =
            self.run_info(id)?.worktree.ok_or_else(|| Error::Conflict(format!("run {id} has no worktree")))?;
        Ok(match worktree.merge()? {
            0 => format!("{} has all of {} already.", worktree.base, worktree.branch),
            _ => format!("Merged {} into {}.", worktree.branch, worktree.base),
        })
    }

    /// Ends a run and removes its worktree and branch, unless work would be lost. Says what it did.
    pub fn finish_run(&self, actor: &Actor, id: i64) -> Result<String> {
        actor.must_be_person("finish a plan")?;
        self.write(|tx| {
            let removed = tx.look(id, |_, live| {
                if let Some(step) = live.run.all(twe_flow::Phase::Running).first() {
                    return Err(Error::Conflict(format!("`{}` is still running", live.run.graph.steps[*step].id)));
                }
                live.info.worktree.as_ref().map(|worktree| worktree.remove(&self.kept_place(&worktree.path))).transpose()
            })?;
            tx.run("UPDATE runs SET isFinished = isFinished OR worktree IS NOT NULL, worktree = NULL, version = version + 1 WHERE id = ?", [id])?;
            // One that is over already refuses.
            tx.change(id, |_, live| Ok(live.run.apply(twe_flow::Event::Stop).ok()))?;
            tx.changed(Topic::Run, id)?;
            Ok(format!("Finished run {id}. {}", removed.unwrap_or_default()).trim_end().into())
        })
    }
}
