//! A run in memory, and the one way to change it: apply events, start what can start, and store the difference.

use std::path::PathBuf;

use rusqlite::params;
use serde::Deserialize;
use twe_flow::{Event, Flow, Folder, Graph, MediaKind, Output, Phase, Run, RunState, Step, StepState, StepType};

use crate::{
    Brief, Error, Result, RunInfo, Topic,
    database::{Tx, stored},
    now,
};

/// Runs kept in memory.
const KEPT: usize = 64;

pub struct Live {
    pub info: RunInfo,
    pub run: Run,
    /// The flow's own settings, without its steps.
    pub settings: Flow,
    pub files: Vec<String>,
    pub folder: PathBuf,
    version: i64,
    is_edited: bool,
}

#[derive(Deserialize)]
struct RunRow {
    settings: Flow,
    attempts: u32,
    version: i64,
}

#[derive(Deserialize)]
struct StepRow {
    file: String,
    definition: Step,
    state: StepState,
}

impl Live {
    /// A step by its id, its title or its file's name.
    pub fn find(&self, name: &str) -> Result<usize> {
        let steps = &self.run.graph.steps;
        let is_named = |at: &usize| {
            [&steps[*at].id, &steps[*at].title, &self.files[*at]].iter().any(|it| twe_script::same_name(it, name))
        };
        let found = self.run.graph.find(name).or_else(|| (0..steps.len()).find(is_named).filter(|_| !name.is_empty()));
        found.ok_or_else(|| Error::unknown("step", name, steps.iter().map(|step| step.id.as_str())))
    }

    pub fn flow(&self) -> Flow {
        Flow { steps: self.run.graph.steps.clone(), ..self.settings.clone() }
    }

    /// Takes in whatever has been changed in the run's files. Steps may have other indices afterwards.
    pub fn reread(&mut self) -> Result<()> {
        let folder = Folder::read(&self.folder)?;
        if folder.flow != self.flow() || folder.files != self.files {
            // A step that is added to a run is still being written, so it waits to be started.
            self.run.apply(Event::Edit { graph: folder.graph()?, held: self.info.is_plan || self.version > 0 })?;
            (self.settings, self.files, self.is_edited) =
                (Flow { steps: Vec::new(), ..folder.flow }, folder.files, true);
        }
        Ok(())
    }

    /// Makes sure that a ready step is what its file now says. If not, gives false: look at the run afresh.
    pub fn is_as_written(&mut self, step: usize) -> Result<bool> {
        if Folder::still_says(&self.folder.join(&self.files[step]), &self.run.graph.steps[step]) {
            return Ok(true);
        }
        let before = self.run.graph.steps.clone();
        match self.reread() {
            Ok(()) => Ok(self.run.graph.steps == before),
            Err(error) => self.conclude(step, Err(error)).map(|()| false),
        }
    }

    /// Ends a ready step at once.
    pub fn conclude(&mut self, step: usize, result: Result<Output>) -> Result<()> {
        self.run.apply(Event::Start(step))?;
        let attempt = self.run.step(step).attempt;
        Ok(self.run.apply(match result {
            Ok(output) => Event::Finish { step, attempt, output: Box::new(output) },
            Err(error) => Event::Fail { step, attempt, error: error.to_string(), blame: None },
        })?)
    }
}

impl Tx<'_> {
    fn load(&mut self, id: i64) -> Result<Live> {
        let version: Option<i64> = self.first("SELECT version FROM runs WHERE id = ?", [id])?;
        if let Some(live) = self.runs.remove(&id).filter(|live| Some(live.version) == version) {
            return Ok(live);
        }
        let (info, row): (RunInfo, RunRow) = (self.by_id("runs", "run", id)?, self.by_id("runs", "run", id)?);
        let steps: Vec<StepRow> =
            self.all("SELECT file, definition, state FROM steps WHERE run = ? ORDER BY position", [id])?;
        let (files, (defs, states)) = steps.into_iter().map(|it| (it.file, (it.definition, it.state))).unzip();
        let run = Run::restore(Graph::new(defs)?, states, info.state == RunState::Stopped, row.attempts);
        let folder = self.workspace.run_folder(&info);
        Ok(Live { info, run, settings: row.settings, files, folder, version: row.version, is_edited: false })
    }

    fn keep_run(&mut self, live: Live) {
        if self.runs.len() >= KEPT {
            self.runs.clear();
        }
        self.runs.insert(live.info.id, live);
    }

    pub fn look<T>(&mut self, id: i64, work: impl FnOnce(&mut Self, &Live) -> Result<T>) -> Result<T> {
        let live = self.load(id)?;
        let result = work(self, &live);
        self.keep_run(live);
        result
    }

    pub fn change<T>(&mut self, id: i64, work: impl FnOnce(&mut Self, &mut Live) -> Result<T>) -> Result<T> {
        let mut live = self.load(id)?;
        let value = work(self, &mut live)?;
        let posted = self.advance(&mut live)?;
        self.store(&mut live)?;
        for (step, attempt) in posted {
            if let Some(step) = live.run.graph.find(&step).filter(|step| live.run.step(*step).attempt == attempt) {
                self.post_step(&live, step)?;
            }
        }
        self.keep_run(live);
        Ok(value)
    }

    /// Does the ready steps that take no time, and gives those whose tasks go on the board. Renders stay ready.
    fn advance(&self, live: &mut Live) -> Result<Vec<(String, u32)>> {
        let mut posted = Vec::new();
        while !live.run.is_halted() {
            let is_ours =
                |step: &&usize| !matches!(live.run.graph.steps[**step].kind, StepType::Preview | StepType::Video);
            let Some(&step) = live.run.all(Phase::Ready).iter().find(is_ours) else { break };
            if !live.is_as_written(step)? {
                continue;
            }
            let def = &live.run.graph.steps[step];
            if def.is_task() {
                posted.push((def.id.clone(), live.run.step(step).attempt));
                live.run.apply(Event::Post(step))?;
            } else {
                let result = if def.kind == StepType::Image {
                    self.images(def, live)
                } else {
                    Ok(Output::text(def.whole_prompt()))
                };
                live.conclude(step, result)?;
            }
        }
        Ok(posted)
    }

    fn images(&self, step: &Step, live: &Live) -> Result<Output> {
        if step.images.is_empty() && !step.optional {
            return Err(Error::Invalid("it has no images; add one to four".into()));
        }
        let image = |name: &String| {
            let media = match name.starts_with("media:") {
                true => self.media(name)?.0,
                false => self.keep(self.workspace.receive_file(&live.folder.join(name))?)?,
            };
            (media.kind == MediaKind::Image)
                .then_some(media.clone())
                .ok_or(Error::Invalid(format!("{} is not a picture", media.name)))
        };
        Ok(Output { media: step.images.iter().map(image).collect::<Result<_>>()?, ..Output::default() })
    }

    fn post_step(&self, live: &Live, step: usize) -> Result<()> {
        let (def, run) = (&live.run.graph.steps[step], live.info.id);
        self.run(
            "UPDATE tasks SET state = 'withdrawn' WHERE run = ? AND step = ? AND state = 'open'",
            params![run, def.id],
        )?;
        let (agent, brief) =
            (def.agent.as_ref().or(live.info.agent.as_ref()), Brief::of(&live.run, step, &live.info.input));
        let is_chosen = def.agent.is_none() && agent.is_some();
        let task = self.insert(
            "INSERT INTO tasks (title, brief, mode, agent, isChosen, run, step, attempt, created) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![def.name(), stored(brief), def.mode.name(), agent, is_chosen, run, def.id, live.run.step(step).attempt, now()],
        )?;
        self.run("UPDATE steps SET task = ? WHERE run = ? AND id = ?", params![task, run, def.id])?;
        self.changed(Topic::Task, task)
    }

    fn store(&self, live: &mut Live) -> Result<()> {
        let (run, changed, stopped) = (live.info.id, live.run.take_changed(), live.run.stopped);
        let is_edited = std::mem::take(&mut live.is_edited);
        if changed.is_empty() && !is_edited && live.info.state == live.run.state() {
            return Ok(());
        }
        // Tasks of an attempt that is over. After Stop they stay on the board.
        let outdate = |step: &str, attempt: u32| {
            let sql = "UPDATE tasks SET isCurrent = 0, state = iif(state = 'open' AND NOT ?, 'withdrawn', state)
                       WHERE run = ? AND step = ? AND attempt != ? AND isCurrent RETURNING id";
            self.all::<i64>(sql, params![stopped, run, step, attempt])?
                .iter()
                .try_for_each(|task| self.changed(Topic::Task, task))
        };
        if is_edited {
            for gone in self
                .all::<String>("SELECT id FROM steps WHERE run = ?", [run])?
                .iter()
                .filter(|id| live.run.graph.find(id).is_none())
            {
                self.run("DELETE FROM steps WHERE run = ? AND id = ?", params![run, gone])?;
                outdate(gone, 0)?;
            }
            for (position, (def, file)) in live.run.graph.steps.iter().zip(&live.files).enumerate() {
                let sql = "INSERT INTO steps (run, id, position, file, definition) VALUES (?1, ?2, ?3, ?4, ?5)
                           ON CONFLICT DO UPDATE SET position = ?3, file = ?4, definition = ?5";
                self.run(sql, params![run, def.id, position, file, stored(def)])?;
            }
            self.run("UPDATE runs SET settings = ? WHERE id = ?", params![stored(&live.settings), run])?;
        }
        for step in changed {
            let (id, state) = (&live.run.graph.steps[step].id, live.run.step(step));
            let sql = "UPDATE steps SET state = ?3, phase = ?4,
                         progress = iif(phase = ?4, progress, NULL), activity = iif(phase = ?4, activity, NULL),
                         task = iif(?4 IN ('waiting', 'approval', 'ready'), NULL, task),
                         started = CASE WHEN phase = ?4 THEN started WHEN ?4 = 'running' THEN ?5
                                        WHEN ?4 IN ('done', 'failed', 'chatting') THEN coalesce(started, ?5) END,
                         finished = CASE WHEN phase = ?4 THEN finished WHEN ?4 IN ('done', 'failed', 'chatting') THEN ?5 END
                       WHERE run = ?1 AND id = ?2";
            self.run(sql, params![run, id, stored(state), stored(state.phase), now()])?;
            outdate(id, state.attempt)?;
        }
        (live.version, live.info.state) = (live.version + 1, live.run.state());
        let sql = "UPDATE runs SET state = ?, attempts = ?, version = ? WHERE id = ?";
        self.run(sql, params![stored(live.info.state), live.run.attempts, live.version, run])?;
        self.changed(Topic::Run, run)
    }
}
