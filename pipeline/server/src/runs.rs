//! Runs and their steps. Each change answers with the run as it then stands.

use axum::{
    Extension, Json,
    extract::{Path, Query, State},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use twe_workspace::{Actor, Error, Result, RunInfo, RunView, ScriptText, Workspace};

use crate::{
    App, Routes, answer,
    error::{Done, Reply, done},
    flows::FlowEdit,
    overview::Numbered,
    route,
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route("/api/runs", route!(get_with list_runs "Runs, the newest first"))
        .api_route(
            "/api/runs/{id}",
            route!(get_with get_run "A run with its steps", delete_with delete_run "Delete a run that is over"),
        )
        .api_route("/api/runs/{id}/flow", route!(put_with edit_run "Change the run's own copy of its flow"))
        .api_route(
            "/api/runs/{id}/start",
            route!(post_with start_run "Start all the steps of a plan that wait to be started"),
        )
        .api_route("/api/runs/{id}/stop", route!(post_with stop_run "End the run; its tasks stay on the board"))
        .api_route("/api/runs/{id}/steps/{step}/approve", route!(post_with approve_step "Approve a step"))
        .api_route(
            "/api/runs/{id}/steps/{step}/reject",
            route!(post_with reject_step "Send the work back with a note, or without one fail the step"),
        )
        .api_route(
            "/api/runs/{id}/steps/{step}/rerun",
            route!(post_with rerun_step "Run a step, as now edited, and everything after it"),
        )
        .api_route(
            "/api/runs/{id}/steps/{step}/turns",
            route!(post_with add_turn "Say more in a chat, and have it answered"),
        )
        .api_route(
            "/api/runs/{id}/steps/{step}/complete",
            route!(post_with complete_step "End a chat or an interactive session"),
        )
        .api_route(
            "/api/runs/{id}/steps/{step}/script",
            route!(put_with replace_script "Replace the script that a render step used, and redo what follows"),
        )
        .api_route(
            "/api/runs/{id}/steps/{step}/artifacts",
            route!(get_with get_artifacts "The briefing and the log of a step's latest call"),
        )
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    flow: Option<String>,
    /// Default: 100.
    limit: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
struct StepPath {
    id: i64,
    step: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Approval {
    /// The step's `inputs` as they were shown. If they are others now, the answer is 409.
    inputs: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Rejection {
    inputs: String,
    #[serde(default)]
    note: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewScript {
    script: ScriptText,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Said {
    pub text: String,
}

#[derive(Serialize, JsonSchema)]
struct Artifacts {
    folder: String,
    briefing: String,
    log: String,
}

async fn change(app: &App, id: i64, work: impl FnOnce(&Workspace) -> Result<()> + Send + 'static) -> Reply<RunView> {
    answer(app, move |it| work(it).and_then(|()| it.run_view(id))).await
}

async fn list_runs(State(app): State<App>, Query(which): Query<Which>) -> Reply<Vec<RunInfo>> {
    answer(&app, move |it| it.runs(which.flow.as_deref(), which.limit.unwrap_or(100))).await
}

async fn get_run(State(app): State<App>, Path(Numbered { id }): Path<Numbered>) -> Reply<RunView> {
    answer(&app, move |it| it.run_view(id)).await
}

async fn delete_run(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(Numbered { id }): Path<Numbered>,
) -> Reply<Done> {
    answer(&app, move |it| it.delete_run(&actor, id).map(done)).await
}

async fn edit_run(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(Numbered { id }): Path<Numbered>,
    Json(edit): Json<FlowEdit>,
) -> Reply<RunView> {
    change(&app, id, move |it| {
        // So that after a 409 the run shows the edit that caused it.
        it.reread_run(id)?;
        it.edit_run(&actor, id, edit.revision.as_deref(), |flow| {
            *flow = edit.flow;
            Ok(())
        })
    })
    .await
}

async fn start_run(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(Numbered { id }): Path<Numbered>,
) -> Reply<RunView> {
    change(&app, id, move |it| it.start_steps(&actor, id, &[])).await
}

async fn stop_run(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(Numbered { id }): Path<Numbered>,
) -> Reply<RunView> {
    change(&app, id, move |it| it.stop(&actor, id)).await
}

async fn approve_step(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(at): Path<StepPath>,
    Json(seen): Json<Approval>,
) -> Reply<RunView> {
    change(&app, at.id, move |it| it.decide(&actor, at.id, Some(&at.step), Some(&seen.inputs), None).map(drop)).await
}

async fn reject_step(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(at): Path<StepPath>,
    Json(seen): Json<Rejection>,
) -> Reply<RunView> {
    change(&app, at.id, move |it| {
        it.decide(&actor, at.id, Some(&at.step), Some(&seen.inputs), Some(&seen.note)).map(drop)
    })
    .await
}

async fn rerun_step(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(at): Path<StepPath>,
) -> Reply<RunView> {
    change(&app, at.id, move |it| it.rerun(&actor, at.id, &at.step)).await
}

async fn add_turn(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(at): Path<StepPath>,
    Json(said): Json<Said>,
) -> Reply<RunView> {
    change(&app, at.id, move |it| it.add_turn(&actor, at.id, &at.step, &said.text)).await
}

async fn complete_step(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(at): Path<StepPath>,
) -> Reply<RunView> {
    change(&app, at.id, move |it| it.complete_step(&actor, at.id, &at.step)).await
}

async fn replace_script(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(at): Path<StepPath>,
    Json(new): Json<NewScript>,
) -> Reply<RunView> {
    change(&app, at.id, move |it| it.replace_script(&actor, at.id, &at.step, &new.script.0)).await
}

async fn get_artifacts(State(app): State<App>, Path(at): Path<StepPath>) -> Reply<Artifacts> {
    answer(&app, move |it| {
        let view = it.run_view(at.id)?;
        let step = view
            .steps
            .iter()
            .find(|step| step.id == at.step)
            .ok_or_else(|| Error::NotFound(format!("there is no step `{}`", at.step)))?;
        let folder = it.artifacts(&view.run, &step.id, step.attempt);
        let [briefing, log] = [twe_agents::BRIEFING, twe_agents::LOG].map(|name| twe_agents::artifact(&folder, name));
        Ok(Artifacts { folder: folder.display().to_string(), briefing, log })
    })
    .await
}
