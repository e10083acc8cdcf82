//! The rules of a run: its state and an event give the next state. Nothing here reads a clock, a file or a database,
//! and an event costs only the steps that it touches.

use std::collections::{BTreeSet, HashSet};

use crate::{Feedback, Graph, Output, Phase, RunState, Start, StepState, StepType, fingerprint::Fingerprint};

const INPUTS_DIGITS: usize = 12;
const STAMP_DIGITS: usize = 32;

#[derive(Debug, Clone)]
pub enum Event {
    /// A person starts a held step, or a chat's next turn.
    Release(usize),
    /// Its task went on the board.
    Post(usize),
    Start(usize),
    /// Whoever ran it is gone.
    Interrupt(usize),
    Finish {
        step: usize,
        attempt: u32,
        output: Box<Output>,
    },
    /// With `blame`, it is the fault of the script that this step wrote.
    Fail {
        step: usize,
        attempt: u32,
        error: String,
        blame: Option<usize>,
    },
    Approve {
        step: usize,
        inputs: String,
    },
    Reject {
        step: usize,
        inputs: String,
        note: String,
    },
    Rerun(usize),
    /// A person ends a chat.
    Complete(usize),
    Stop,
    /// The run's files changed. `held` is for the steps that are new.
    Edit {
        graph: Graph,
        held: bool,
    },
}

/// Why an event changed nothing.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("the step has been stopped or run again since")]
    Late,
    #[error("`{step}` is {}, not {wanted}", .phase.label())]
    Phase { step: String, phase: Phase, wanted: &'static str },
    #[error("the inputs of `{0}` have changed since they were shown; look at them again")]
    Changed(String),
    #[error("the run is {}", .0.label())]
    Halted(RunState),
}

#[derive(Debug, Clone)]
pub struct Run {
    pub graph: Graph,
    states: Vec<StepState>,
    pub stopped: bool,
    /// The last attempt number that was given out.
    pub attempts: u32,
    /// The steps in each phase.
    phases: [BTreeSet<usize>; 8],
    changed: BTreeSet<usize>,
}

impl Run {
    /// A run as it was stored.
    pub fn restore(graph: Graph, states: Vec<StepState>, stopped: bool, attempts: u32) -> Self {
        let mut phases: [BTreeSet<usize>; 8] = Default::default();
        states.iter().enumerate().for_each(|(step, state)| _ = phases[state.phase as usize].insert(step));
        Self { graph, states, stopped, attempts, phases, changed: BTreeSet::new() }
    }

    pub fn step(&self, step: usize) -> &StepState {
        &self.states[step]
    }

    pub fn all(&self, phase: Phase) -> &BTreeSet<usize> {
        &self.phases[phase as usize]
    }

    /// The steps that have changed since the last call.
    pub fn take_changed(&mut self) -> BTreeSet<usize> {
        std::mem::take(&mut self.changed)
    }

    pub fn state(&self) -> RunState {
        let has = |phase| !self.all(phase).is_empty();
        match () {
            () if self.stopped => RunState::Stopped,
            () if has(Phase::Failed) => RunState::Failed,
            () if has(Phase::Running) || has(Phase::Ready) => RunState::Running,
            () if has(Phase::Approval) => RunState::WaitingForApproval,
            () if self.all(Phase::Done).len() == self.states.len() => RunState::Done,
            () => RunState::Waiting,
        }
    }

    pub fn is_halted(&self) -> bool {
        matches!(self.state(), RunState::Stopped | RunState::Failed)
    }

    pub fn given(&self, step: usize) -> Vec<usize> {
        self.states[step].given.iter().filter_map(|id| self.graph.find(id)).collect()
    }

    /// The steps whose results `step` gets, the nearest first.
    pub fn earlier(&self, step: usize) -> Vec<usize> {
        Graph::reach(step, |step| self.given(step)).split_off(1)
    }

    pub fn apply(&mut self, event: Event) -> Result<(), Refusal> {
        match event {
            Event::Release(step) => {
                self.expect(step, &[Phase::Waiting, Phase::Chatting], "waiting")?;
                self.enter(step, Phase::Waiting).held = false;
                self.resume();
                self.consider(step);
            }
            Event::Post(_) | Event::Start(_) if self.is_halted() => return Err(Refusal::Halted(self.state())),
            Event::Post(step) => {
                self.expect(step, &[Phase::Ready], "ready")?;
                self.enter(step, Phase::Posted);
            }
            Event::Start(step) => {
                self.expect(step, &[Phase::Ready, Phase::Posted], "ready")?;
                self.enter(step, Phase::Running);
            }
            Event::Interrupt(step) => {
                self.expect(step, &[Phase::Running], "running")?;
                if self.inputs_digest(step, &self.given(step)) != self.states[step].inputs {
                    // It was edited while it ran, so its task is out of date and its approval does not hold.
                    self.renew(step, Phase::Waiting);
                    self.consider(step);
                } else if self.graph.steps[step].is_task() {
                    self.enter(step, Phase::Posted);
                } else {
                    self.renew(step, Phase::Ready);
                }
            }
            Event::Finish { step, attempt, output } => {
                self.expect_current(step, attempt)?;
                self.states[step].output = Some(*output);
                if self.graph.steps[step].is_chat() {
                    self.enter(step, Phase::Chatting).approved = None;
                } else {
                    self.finish(step);
                }
            }
            Event::Fail { step, attempt, error, blame } => {
                self.expect_current(step, attempt)?;
                match blame {
                    Some(writer) => self.send_back(step, Some(writer), false, error),
                    None => self.enter(step, Phase::Failed).error = Some(error),
                }
            }
            Event::Approve { step, inputs } => {
                self.expect_shown(step, &inputs)?;
                self.enter(step, Phase::Ready).approved = Some(inputs);
            }
            Event::Reject { step, inputs, note } => {
                self.expect_shown(step, &inputs)?;
                if note.trim().is_empty() {
                    self.enter(step, Phase::Failed).error = Some("Rejected.".into());
                } else {
                    self.send_back(step, self.writer(step), true, note);
                }
            }
            Event::Rerun(step) => {
                // Notes stay with a step that has not managed to answer them yet.
                let answered = (self.states[step].phase == Phase::Done).then_some(step);
                self.states[step].held = false;
                let outdated = self.outdated_by(step);
                self.redo(&outdated);
                for redone in outdated {
                    let state = &mut self.states[redone];
                    state.sent_back = 0;
                    if redone != step || answered.is_some() {
                        (state.feedback, state.previous) = (Vec::new(), None);
                    }
                }
                self.resume();
            }
            Event::Complete(step) => {
                if self.states[step].phase != Phase::Failed || self.states[step].output.is_none() {
                    self.expect(step, &[Phase::Chatting], "a chat that has had its reply")?;
                }
                self.finish(step);
            }
            Event::Stop if matches!(self.state(), RunState::Done | RunState::Stopped) => {
                return Err(Refusal::Halted(self.state()));
            }
            Event::Stop => {
                self.stopped = true;
                for phase in [Phase::Approval, Phase::Ready, Phase::Posted, Phase::Running] {
                    self.all(phase)
                        .clone()
                        .into_iter()
                        .for_each(|step| self.renew(step, Phase::Waiting).approved = None);
                }
            }
            Event::Edit { graph, held } => self.edit(graph, held),
        }
        Ok(())
    }

    fn expect(&self, step: usize, phases: &[Phase], wanted: &'static str) -> Result<(), Refusal> {
        let phase = self.states[step].phase;
        let refusal = || Refusal::Phase { step: self.graph.steps[step].id.clone(), phase, wanted };
        phases.contains(&phase).then_some(()).ok_or_else(refusal)
    }

    fn expect_current(&self, step: usize, attempt: u32) -> Result<(), Refusal> {
        let state = &self.states[step];
        let is_current = state.attempt == attempt && matches!(state.phase, Phase::Posted | Phase::Running);
        is_current.then_some(()).ok_or(Refusal::Late)
    }

    fn expect_shown(&self, step: usize, inputs: &str) -> Result<(), Refusal> {
        self.expect(step, &[Phase::Approval], "waiting for approval")?;
        (self.states[step].inputs == inputs).then_some(()).ok_or(Refusal::Changed(self.graph.steps[step].id.clone()))
    }

    fn enter(&mut self, step: usize, phase: Phase) -> &mut StepState {
        let state = &mut self.states[step];
        self.phases[state.phase as usize].remove(&step);
        self.phases[phase as usize].insert(step);
        self.changed.insert(step);
        state.phase = phase;
        state
    }

    /// Enters a phase under a new attempt, so that what was under way no longer counts.
    fn renew(&mut self, step: usize, phase: Phase) -> &mut StepState {
        self.attempts += 1;
        self.states[step].attempt = self.attempts;
        self.enter(step, phase)
    }

    fn resume(&mut self) {
        if std::mem::take(&mut self.stopped) {
            (0..self.states.len()).for_each(|step| self.consider(step));
        }
    }

    fn inputs_digest(&self, step: usize, given: &[usize]) -> String {
        let stamps: Vec<_> = given.iter().map(|input| self.states[*input].stamp.as_str()).collect();
        Fingerprint::of_digest(self.graph.steps[step].digest()).texts(&stamps).hex(INPUTS_DIGITS)
    }

    /// Moves a waiting step on if its inputs allow.
    fn consider(&mut self, step: usize) {
        let (state, def, inputs) = (&self.states[step], &self.graph.steps[step], self.graph.inputs(step));
        if state.phase != Phase::Waiting || state.held || self.stopped {
            return;
        }
        let is_done = |input: &usize| self.states[*input].phase == Phase::Done;
        let is_fresh = |input: &usize| is_done(input) && !state.stale.contains(&self.graph.steps[*input].id);
        let given = match def.start {
            _ if inputs.is_empty() => Vec::new(),
            Start::All if inputs.iter().rev().all(is_done) => inputs.to_vec(),
            Start::First if inputs.iter().any(is_fresh) => inputs.iter().copied().filter(is_fresh).collect(),
            _ => return,
        };
        let digest = self.inputs_digest(step, &given);
        let asks = def.approve && state.approved.as_ref() != Some(&digest);
        let given = given.iter().map(|input| self.graph.steps[*input].id.clone()).collect();
        let state = self.renew(step, if asks { Phase::Approval } else { Phase::Ready });
        (state.given, state.inputs, state.stale) = (given, digest, Vec::new());
    }

    fn finish(&mut self, step: usize) {
        let state = self.enter(step, Phase::Done);
        let output = serde_json::json!(state.output).to_string();
        state.stamp = Fingerprint::of_text(&state.inputs).text(&output).hex(STAMP_DIGITS);
        // An approval pays for one result.
        (state.approved, state.error, state.sent_back) = (None, None, 0);
        self.graph.outputs(step).to_vec().into_iter().for_each(|next| self.consider(next));
    }

    /// `step`, and then the steps that redoing it puts out of date. A step that started on its first input has no use
    /// for another input that never finished, so trying that one again leaves it alone.
    fn outdated_by(&self, step: usize) -> Vec<usize> {
        let went_ahead =
            |next: usize| self.graph.steps[next].start == Start::First && self.states[next].phase != Phase::Waiting;
        Graph::reach(step, |from| {
            let has_result = self.states[from].phase == Phase::Done;
            self.graph.outputs(from).iter().copied().filter(|next| has_result || !went_ahead(*next)).collect()
        })
    }

    /// Clears these steps, and starts again from the first.
    fn redo(&mut self, redone: &[usize]) {
        let step = redone[0];
        let set: HashSet<_> = redone.iter().collect();
        for &later in redone {
            let kept = self
                .graph
                .inputs(later)
                .iter()
                .filter(|it| !set.contains(it) && self.states[**it].phase == Phase::Done);
            let stale = kept.map(|input| self.graph.steps[*input].id.clone()).collect();
            let had_begun = self.states[later].phase != Phase::Waiting;
            let state = self.renew(later, Phase::Waiting);
            (state.output, state.error, state.given) = (None, None, Vec::new());
            if later != step && had_begun {
                state.stale = stale;
            } else if later != step {
                state.stale.retain(|id| stale.contains(id));
            }
        }
        self.consider(step);
    }

    /// The step that wrote the script which `step` is given, or else the nearest that an agent does.
    fn writer(&self, step: usize) -> Option<usize> {
        let earlier = self.earlier(step);
        let named = |step: &usize| self.graph.find(self.states[*step].output.as_ref()?.writer.as_ref()?);
        let of_script = self.given(step).iter().find_map(named);
        of_script.into_iter().chain(earlier).find(|step| self.graph.steps[*step].is_task())
    }

    fn send_back(&mut self, step: usize, writer: Option<usize>, rejected: bool, note: String) {
        let def = &self.graph.steps[step];
        let (from, count) = (def.id.clone(), self.states[step].sent_back);
        let target = def.send_back_to.as_ref().and_then(|id| self.graph.find(id)).or(writer);
        let leads_here = |it: &usize| Graph::reach(step, |at| self.graph.inputs(at).to_vec())[1..].contains(it);
        let target = target.filter(|it| self.graph.steps[*it].is_task() && leads_here(it) && count < def.send_backs());
        let Some(target) = target else {
            let tried = if count > 0 {
                format!("\n\nIt has been sent back {count} times, which is this step's limit (`sendBack`).")
            } else {
                String::new()
            };
            self.enter(step, Phase::Failed).error =
                Some(format!("{}{note}{tried}", if rejected { "Rejected: " } else { "" }));
            return;
        };
        self.states[step].sent_back += 1;
        // A note is about the preview that its writer saw, which is about to be cleared.
        let previews =
            self.given(step).into_iter().filter(|it| rejected && self.graph.steps[*it].kind == StepType::Preview);
        let seen: Vec<_> = previews.flat_map(|it| self.states[it].output.clone()).flat_map(|it| it.media).collect();
        let state = &mut self.states[target];
        // A person's notes all hold; a check's findings are about one answer only.
        state.feedback.retain(|feedback| feedback.rejected);
        state.feedback.push(Feedback { from, rejected, note });
        state.previous = state.output.take().or(state.previous.take());
        state.previous.iter_mut().for_each(|previous| previous.media.extend(seen.clone()));
        let mut outdated = self.outdated_by(target);
        if !outdated.contains(&step) {
            // It went ahead without the target, and now asks for that step's work.
            outdated = Graph::reach(target, |from| self.graph.outputs(from).to_vec());
        }
        self.redo(&outdated);
    }

    fn edit(&mut self, graph: Graph, held: bool) {
        let old = std::mem::replace(self, Self::restore(graph, Vec::new(), self.stopped, self.attempts));
        let before: Vec<_> = self.graph.steps.iter().map(|step| old.graph.find(&step.id)).collect();
        for (step, before) in before.into_iter().enumerate() {
            let state = before.map_or(StepState { held, ..StepState::default() }, |at| old.states[at].clone());
            let is_same = before.is_some_and(|at| old.graph.steps[at].digest() == self.graph.steps[step].digest());
            let phase = state.phase;
            self.states.push(state);
            let changed_sort =
                before.is_some_and(|at| old.graph.steps[at].is_task() != self.graph.steps[step].is_task());
            match phase {
                Phase::Waiting | Phase::Approval | Phase::Ready | Phase::Posted if !is_same => {
                    self.renew(step, Phase::Waiting).stale.clear()
                }
                Phase::Running if changed_sort => _ = self.renew(step, Phase::Waiting),
                _ => _ = self.enter(step, phase),
            }
        }
        (0..self.states.len()).for_each(|step| self.consider(step));
    }
}
