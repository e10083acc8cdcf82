//! What a person does to a run: approve, reject, run, edit and stop.

use rusqlite::params;
use twe_flow::{Event, Flow, Folder, Graph, Phase, Role, Step, Turn};

use crate::{
    Actor, Error, Result, Topic, Workspace, appends::append_text, board::must_say, database::Tx, flows::check_revision,
    live::Live,
};

/// The step that is named, or else the only one that waits for approval.
fn awaiting(live: &Live, name: Option<&str>) -> Result<usize> {
    let waiting: Vec<_> = live.run.all(Phase::Approval).iter().copied().collect();
    match (name, &waiting[..]) {
        (Some(name), _) => live.find(name),
        (None, [only]) => Ok(*only),
        (None, []) => Err(Error::Conflict(format!("no step of run {} is waiting for approval", live.info.id))),
        (None, _) => {
            let ids: Vec<_> = waiting.iter().map(|step| live.run.graph.steps[*step].id.as_str()).collect();
            Err(Error::Invalid(format!("several steps are waiting for approval; name one of {}", ids.join(", "))))
        }
    }
}

/// Starts one step by hand, whatever it has done before.
fn start(live: &mut Live, step: usize) -> Result<()> {
    let def = &live.run.graph.steps[step];
    let is_answered = def.is_chat() && Turn::conversation(def).last().is_some_and(|turn| turn.role == Role::Agent);
    if is_answered && live.run.step(step).feedback.is_empty() && live.run.step(step).phase != Phase::Done {
        let file = live.folder.join(&live.files[step]);
        return Err(Error::Conflict(format!(
            "nothing awaits a reply; type more at the end of {}, or complete the chat",
            file.display()
        )));
    }
    Ok(match live.run.step(step).phase {
        Phase::Waiting | Phase::Chatting => live.run.apply(Event::Release(step)),
        Phase::Done | Phase::Failed => live.run.apply(Event::Rerun(step)),
        Phase::Approval | Phase::Ready | Phase::Posted | Phase::Running => Ok(()),
    }?)
}

impl Workspace {
    /// Changes a run as its files now stand.
    fn steer<T>(&self, run: i64, work: impl FnOnce(&mut Tx<'_>, &mut Live) -> Result<T>) -> Result<T> {
        // In a transaction of its own, so that an edit shows even if what follows is refused because of it.
        self.reread_run(run)?;
        self.write(|tx| {
            tx.change(run, |tx, live| match live.info.is_finished {
                true => {
                    Err(Error::Conflict(format!("run {run} is finished and its worktree is gone; start a new one")))
                }
                false => work(tx, live),
            })
        })
    }

    /// Takes in edits to a run's files.
    pub fn reread_run(&self, run: i64) -> Result<()> {
        self.write(|tx| tx.flush_appends().and_then(|()| tx.change(run, |_, live| live.reread())))
    }

    /// Takes in the edits that have been saved to the latest runs' files since `time`.
    pub fn reread_edited(&self, time: std::time::SystemTime) -> Result<()> {
        let is_newer =
            |path: &std::path::Path| path.metadata().and_then(|meta| meta.modified()).is_ok_and(|it| it >= time);
        for run in self.runs(None, 30)? {
            let folder = self.run_folder(&run);
            if is_newer(&folder) || folder.read_dir().into_iter().flatten().flatten().any(|file| is_newer(&file.path()))
            {
                // A file that is half written says so when its step is run.
                self.reread_run(run.id).ok();
            }
        }
        Ok(())
    }

    /// Approves a step, or with `rejection` sends it back. `inputs` names what the person saw; without it, that is
    /// what the terminal last showed. Gives the step's id.
    pub fn decide(
        &self,
        actor: &Actor,
        run: i64,
        step: Option<&str>,
        inputs: Option<&str>,
        rejection: Option<&str>,
    ) -> Result<String> {
        actor.must_be_person("approve or reject")?;
        // Without an edit that nobody has been shown.
        let before = self.read(|tx| {
            tx.look(run, |_, live| Ok(awaiting(live, step).ok().map(|it| live.run.step(it).inputs.clone())))
        })?;
        let adopted = self.steer(run, |tx, live| {
            let mut earlier = live.run.earlier(awaiting(live, step)?).into_iter().filter(|_| rejection.is_none());
            let Some((edited, text)) = earlier.find_map(|at| Some((at, live.edited_reply(at)?))) else {
                return Ok(None);
            };
            tx.rewrite(live, edited, &text).map(|()| Some(live.files[edited].clone()))
        })?;
        if let Some(file) = adopted {
            self.write(|tx| tx.flush_appends())?;
            return Err(Error::Conflict(format!(
                "the reply in {file} has been edited, so nothing was approved: the run goes on from that edit, and will ask again (`twe flow run {run}`)"
            )));
        }
        self.steer(run, |tx, live| {
            let step = awaiting(live, step)?;
            let id = live.run.graph.steps[step].id.clone();
            let shown: Option<Option<String>> =
                tx.first("SELECT shown FROM steps WHERE run = ? AND id = ?", params![run, id])?;
            let inputs = inputs.map(str::to_owned).or(shown.flatten()).or(before).unwrap_or_default();
            live.run.apply(match rejection {
                Some(note) => Event::Reject { step, inputs, note: note.into() },
                None => Event::Approve { step, inputs },
            })?;
            tx.run("UPDATE steps SET shown = NULL WHERE run = ? AND id = ?", params![run, id])?;
            Ok(id)
        })
    }

    /// Notes that the terminal has shown a step's inputs for approval.
    pub fn note_shown(&self, run: i64, step: &str, inputs: &str) -> Result<()> {
        self.write(|tx| {
            tx.run("UPDATE steps SET shown = ? WHERE run = ? AND id = ?", params![inputs, run, step]).map(drop)
        })
    }

    /// Runs a step again, as now edited, with everything after it.
    pub fn rerun(&self, actor: &Actor, run: i64, step: &str) -> Result<()> {
        self.steer(run, |_, live| {
            actor.must_own(live.info.started_by.as_deref(), &format!("run {run}"))?;
            let step = live.find(step)?;
            Ok(live.run.apply(Event::Rerun(step))?)
        })
    }

    /// Starts these steps of a plan, each once its inputs are done; with none, all that have not been started.
    pub fn start_steps(&self, actor: &Actor, run: i64, names: &[String]) -> Result<()> {
        self.steer(run, |_, live| {
            actor.must_own(live.info.started_by.as_deref(), &format!("run {run}"))?;
            let mut steps = names.iter().map(|name| live.find(name)).collect::<Result<Vec<_>>>()?;
            if names.is_empty() {
                let waiting = live.run.all(Phase::Waiting).clone();
                return waiting.into_iter().try_for_each(|step| match live.run.step(step).phase {
                    Phase::Waiting => Ok(live.run.apply(Event::Release(step))?),
                    // Resuming a stopped run has moved it on.
                    _ => Ok(()),
                });
            }
            // The later ones first, so that none starts on a result that is about to be redone.
            steps.sort_by_cached_key(|step| {
                std::cmp::Reverse(Graph::reach(*step, |at| live.run.graph.inputs(at).to_vec()).len())
            });
            steps.into_iter().try_for_each(|step| start(live, step))
        })
    }

    /// Types more at the end of a chat's file, and has it answered.
    pub fn add_turn(&self, actor: &Actor, run: i64, step: &str, text: &str) -> Result<()> {
        actor.must_be_person("write in a chat")?;
        must_say(text, "text")?;
        self.steer(run, |_, live| {
            let at = live.find(step)?;
            if !live.run.graph.steps[at].is_chat() {
                return Err(Error::Conflict(format!("`{step}` is not a chat")));
            }
            append_text(&live.folder.join(&live.files[at]), &format!("\n\n{}\n", twe_flow::defused(text.trim())))?;
            live.reread()?;
            start(live, live.find(step)?)
        })
    }

    /// Ends a chat, or an interactive agent's session.
    pub fn complete_step(&self, actor: &Actor, run: i64, step: &str) -> Result<()> {
        actor.must_be_person("complete a step")?;
        self.steer(run, |tx, live| {
            let step = live.find(step)?;
            let sql = "UPDATE tasks SET isEnding = 1 WHERE run = ? AND step = ? AND isCurrent AND state = 'claimed'
                       AND mode = 'interactive_agent' AND leaseUntil IS NULL";
            match tx.run(sql, params![run, live.run.graph.steps[step].id])? {
                0 => Ok(live.run.apply(Event::Complete(step))?),
                _ => tx.changed(Topic::Run, run),
            }
        })
    }

    pub fn stop(&self, actor: &Actor, run: i64) -> Result<()> {
        self.write(|tx| {
            tx.change(run, |_, live| {
                actor.must_own(live.info.started_by.as_deref(), &format!("run {run}"))?;
                Ok(live.run.apply(Event::Stop)?)
            })
        })
    }

    /// Changes a run's own copy of its flow.
    pub fn edit_run(
        &self,
        actor: &Actor,
        run: i64,
        based_on: Option<&str>,
        edit: impl FnOnce(&mut Flow) -> Result<()>,
    ) -> Result<()> {
        actor.must_be_person("edit a run")?;
        self.write(|tx| {
            tx.flush_appends()?;
            tx.change(run, |tx, live| {
                let mut flow = Folder::read(&live.folder)?.flow;
                check_revision(based_on, &flow)?;
                edit(&mut flow)?;
                tx.check_references(actor, &flow)?;
                Folder::write(&live.folder, &flow)?;
                live.reread()
            })
        })
    }

    /// Adds a step, with an id made from its title. Gives that id.
    pub fn add_step(&self, actor: &Actor, run: i64, mut step: Step) -> Result<String> {
        must_say(&step.title, "title")?;
        if step.prompt.trim().is_empty() {
            step.prompt.clone_from(&step.title);
        }
        let stem = twe_store::slug(&step.title, 28, "job");
        self.steer(run, |_, live| {
            step.inputs
                .iter_mut()
                .try_for_each(|name| live.find(name).map(|at| name.clone_from(&live.run.graph.steps[at].id)))
        })?;
        self.edit_run(actor, run, None, |flow| {
            step.id = twe_store::free_name(&stem, |id| flow.steps.iter().all(|it| it.id.to_lowercase() != id));
            flow.steps.push(step.clone());
            Ok(())
        })?;
        Ok(step.id)
    }

    /// Puts a person's own script in place of the one that a render step used, and redoes what follows.
    pub fn replace_script(&self, actor: &Actor, run: i64, step: &str, script: &str) -> Result<()> {
        actor.must_be_person("replace a script")?;
        self.steer(run, |tx, live| {
            let render = live.find(step)?;
            let named = live
                .run
                .step(render)
                .output
                .as_ref()
                .filter(|output| output.script.is_some())
                .map(|it| it.writer.clone());
            let writer = named.ok_or_else(|| Error::Conflict(format!("`{step}` has not rendered a script")))?;
            let Some(writer) = writer.and_then(|id| live.run.graph.find(&id)) else {
                let mut flow = live.flow();
                flow.steps[render].prompt = script.into();
                Folder::write(&live.folder, &flow)?;
                live.reread()?;
                return Ok(live.run.apply(Event::Rerun(live.find(step)?))?);
            };
            tx.rewrite(live, writer, script)
        })?;
        self.write(|tx| tx.flush_appends())
    }
}
