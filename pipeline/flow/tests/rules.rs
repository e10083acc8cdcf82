//! Seeded property tests: random graphs under random orders of events.

#![allow(clippy::unwrap_used)]

use std::collections::HashMap;

use fastrand::Rng;
use twe_flow::{Event, Graph, Output, Phase, Run, RunState, Start, Step, StepType};

fn random_steps(rng: &mut Rng) -> Vec<Step> {
    let step = |at: usize| Step {
        id: format!("s{at}"),
        kind: if rng.bool() { StepType::Agent } else { StepType::Text },
        inputs: (0..at).filter(|_| rng.u8(..10) < 3).map(|from| format!("s{from}")).collect(),
        start: if rng.u8(..4) == 0 { Start::First } else { Start::All },
        approve: rng.u8(..4) == 0,
        send_back: Some(rng.u32(..3)),
        ..Step::default()
    };
    (0..12).map(step).collect::<Vec<_>>().into_iter().take(rng.usize(1..=12)).collect()
}

fn started(steps: Vec<Step>) -> Run {
    let mut run = Run::restore(Graph::new(Vec::new()).unwrap(), Vec::new(), false, 0);
    run.apply(Event::Edit { graph: Graph::new(steps).unwrap(), held: false }).unwrap();
    run
}

fn finish(run: &Run, step: usize, rng: &mut Rng) -> Event {
    Event::Finish { step, attempt: run.step(step).attempt, output: Box::new(Output::text(rng.u64(..).to_string())) }
}

/// What a well-behaved world does next for a step, if anything.
fn progress(run: &Run, step: usize, rng: &mut Rng) -> Option<Event> {
    Some(match run.step(step).phase {
        Phase::Approval => Event::Approve { step, inputs: run.step(step).inputs.clone() },
        Phase::Ready if run.graph.steps[step].is_task() => Event::Post(step),
        Phase::Ready | Phase::Posted => Event::Start(step),
        Phase::Running => finish(run, step, rng),
        Phase::Failed => Event::Rerun(step),
        _ => return None,
    })
}

fn states(run: &Run) -> Vec<twe_flow::StepState> {
    (0..run.graph.steps.len()).map(|step| run.step(step).clone()).collect()
}

#[test]
fn in_any_order_each_step_starts_once_and_after_its_inputs() {
    for seed in 0..2000 {
        let mut rng = Rng::with_seed(seed);
        let mut run = started(random_steps(&mut rng));
        let mut starts = vec![0; run.graph.steps.len()];
        for _ in 0..100_000 {
            let Some(event) = progress(&run, rng.usize(..starts.len()), &mut rng) else {
                if run.state() == RunState::Done {
                    break;
                }
                continue;
            };
            if let Event::Start(step) = event {
                let inputs = run.graph.inputs(step);
                let done = inputs.iter().filter(|input| run.step(**input).phase == Phase::Done).count();
                let needed = if run.graph.steps[step].start == Start::All { inputs.len() } else { inputs.len().min(1) };
                assert!(done >= needed, "seed {seed}");
                starts[step] += 1;
            }
            run.apply(event).unwrap();
        }
        assert!(run.state() == RunState::Done && starts.iter().all(|count| *count == 1), "seed {seed}: {starts:?}");
    }
}

#[test]
fn no_order_of_mishaps_breaks_a_promise() {
    let mut late_results = 0;
    for seed in 0..2000 {
        let mut rng = Rng::with_seed(seed);
        let mut run = started(random_steps(&mut rng));
        let count = run.graph.steps.len();
        // Results of work that was begun, to be delivered at any later time; and what each approval was shown.
        let (mut in_flight, mut approved) = (Vec::new(), HashMap::new());
        let shown = |run: &Run, step| {
            let results: Vec<_> = run.earlier(step).iter().map(|it| run.step(*it).output.clone()).collect();
            (run.graph.steps[step].prompt.clone(), results)
        };
        for _ in 0..200 {
            let step = rng.usize(..count);
            let (attempt, inputs) = (run.step(step).attempt, run.step(step).inputs.clone());
            let event = match rng.u8(..40) {
                0 => Event::Stop,
                1 | 2 => Event::Rerun(step),
                3 => Event::Interrupt(step),
                4 => Event::Fail { step, attempt, error: "no".into(), blame: run.given(step).first().copied() },
                5 | 6 => Event::Reject { step, inputs, note: "again".into() },
                7 => {
                    let mut steps = run.graph.steps.clone();
                    steps[step].prompt = rng.u64(..).to_string();
                    Event::Edit { graph: Graph::new(steps).unwrap(), held: false }
                }
                8..12 if !in_flight.is_empty() => in_flight.swap_remove(rng.usize(..in_flight.len())),
                _ => match progress(&run, step, &mut rng) {
                    Some(event) => event,
                    None => continue,
                },
            };
            let (before, was_halted) = (run.clone(), run.is_halted());
            if run.apply(event.clone()).is_err() {
                late_results += usize::from(matches!(event, Event::Finish { .. }));
                assert_eq!(states(&run), states(&before), "seed {seed}: a refused event changed the run");
                continue;
            }
            match event {
                Event::Approve { step, .. } => drop(approved.insert(step, shown(&run, step))),
                Event::Start(step) => {
                    assert!(!was_halted, "seed {seed}");
                    assert!(!run.graph.steps[step].approve || approved[&step] == shown(&run, step), "seed {seed}");
                    in_flight.push(finish(&run, step, &mut rng));
                }
                Event::Finish { step, attempt, .. } => assert!(!before.stopped && before.step(step).attempt == attempt),
                Event::Rerun(step) => {
                    let after = Graph::reach(step, |at| run.graph.outputs(at).to_vec());
                    for at in 0..count {
                        if at == step || before.earlier(at).contains(&step) {
                            assert_eq!(run.step(at).output, None, "seed {seed}");
                        } else if !after.contains(&at) || before.step(step).phase == Phase::Failed {
                            assert_eq!(run.step(at).output, before.step(at).output, "seed {seed}");
                        }
                    }
                }
                _ => {}
            }
            let changed = run.take_changed();
            for at in 0..count {
                assert!(changed.contains(&at) || run.step(at) == before.step(at), "seed {seed}: a change went untold");
                assert!(run.step(at).sent_back <= run.graph.steps[at].send_backs(), "seed {seed}");
                let has_begun = run.step(at).phase != Phase::Waiting;
                assert!(!has_begun || run.given(at).iter().all(|it| run.step(*it).phase == Phase::Done), "seed {seed}");
            }
        }
        // Whatever happened, the run can still be brought to its end.
        if run.stopped {
            run.apply(Event::Rerun(0)).unwrap();
        }
        for step in (0..count).cycle().take(count * count * 8) {
            progress(&run, step, &mut rng).map(|event| run.apply(event));
        }
        assert_eq!(run.state(), RunState::Done, "seed {seed}");
    }
    assert!(late_results > 1000);
}

/// `write` feeds `check`, and `join` starts after the first of `check` and `other`. Only `check` has not finished.
fn race_that_other_won() -> Run {
    let step = |id: &str, inputs: &[&str]| Step {
        id: id.into(),
        inputs: inputs.iter().map(|input| input.to_string()).collect(),
        ..Step::default()
    };
    let join = Step { start: Start::First, ..step("join", &["check", "other"]) };
    let mut run = started(vec![step("write", &[]), step("check", &["write"]), step("other", &[]), join]);
    for id in ["write", "other", "join"] {
        let step = run.graph.find(id).unwrap();
        run.apply(Event::Start(step)).unwrap();
        run.apply(finish(&run, step, &mut Rng::with_seed(1))).unwrap();
    }
    run
}

#[test]
fn a_first_step_keeps_its_result_while_an_unfinished_input_is_tried_again() {
    let [write, check, join] = [0, 1, 3];
    for blame in [None, Some(write)] {
        let mut run = race_that_other_won();
        let joined = run.step(join).clone();
        run.apply(Event::Start(check)).unwrap();
        run.apply(Event::Fail { step: check, attempt: run.step(check).attempt, error: "no".into(), blame }).unwrap();
        assert_eq!(run.step(join), &joined);
        run.apply(Event::Rerun(check)).unwrap();
        run.apply(Event::Rerun(write)).unwrap();
        assert_eq!(run.step(join), &joined);
    }
}

#[test]
fn bad_wires_are_refused_with_their_place() {
    let step = |id: &str, kind, inputs: &[&str]| Step {
        id: id.into(),
        kind,
        inputs: inputs.iter().map(|it| it.to_string()).collect(),
        ..Step::default()
    };
    let steps = vec![
        step("write", StepType::Agent, &["review"]),
        step("review", StepType::Agent, &["write"]),
        step("video", StepType::Video, &["wirte"]),
        step("look", StepType::Preview, &["video"]),
    ];
    assert_eq!(
        Graph::new(steps).unwrap_err().to_string(),
        "step `video`: its input `wirte` is not a step; did you mean `write`?\n\
         step `look`: the wire from `video` is of the wrong type: Render preview takes text and images, not video\n\
         step `review`: the wires make a cycle: write → review → write"
    );
}
