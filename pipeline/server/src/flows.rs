//! Flows and their schedules.

use axum::{
    Extension, Json,
    extract::{Path, State},
};
use schemars::JsonSchema;
use serde::Deserialize;
use twe_flow::{Flow, Graph};
use twe_workspace::{Actor, Error, FlowSummary, NewRun, NewSchedule, RunView, Schedule, StoredFlow};

use crate::{
    App, Routes, answer, blocking,
    error::{Done, Reply, done},
    overview::{Named, Numbered},
    route,
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route("/api/flows", route!(get_with list_flows "The flows and the starters", post_with create_flow "Save a new flow"))
        .api_route("/api/flows/{name}", route!(get_with get_flow "One flow", put_with save_flow "Save a flow", delete_with delete_flow "Delete a flow; its runs stay"))
        .api_route("/api/flows/{name}/runs", route!(post_with run_flow "Start a run"))
        .api_route("/api/flow-checks", route!(post_with check_flow "Refuse a flow as saving it would, and change nothing"))
        .api_route("/api/schedules", route!(get_with list_schedules "The schedules", post_with create_schedule "Add a schedule"))
        .api_route("/api/schedules/{id}", route!(put_with save_schedule "Change or pause a schedule", delete_with delete_schedule "Delete a schedule"))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewFlow {
    name: String,
    flow: Flow,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FlowEdit {
    pub flow: Flow,
    /// The revision that was edited. If the flow has another now, the answer is 409.
    #[serde(default)]
    pub revision: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RunRequest {
    /// Goes into every step's prompt.
    #[serde(default)]
    input: String,
    /// Up to four handles, for the flow's first empty Image step.
    #[serde(default)]
    images: Vec<String>,
    /// A configured agent, for the tasks that name none.
    #[serde(default)]
    agent: Option<String>,
}

async fn list_flows(State(app): State<App>) -> Reply<Vec<FlowSummary>> {
    answer(&app, |it| it.flows()).await
}

async fn get_flow(State(app): State<App>, Path(Named { name }): Path<Named>) -> Reply<StoredFlow> {
    answer(&app, move |it| it.flow(&name)).await
}

async fn create_flow(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Json(new): Json<NewFlow>,
) -> Reply<StoredFlow> {
    answer(&app, move |it| it.save_flow(&actor, &new.name, &new.flow, Some(""))).await
}

async fn save_flow(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(Named { name }): Path<Named>,
    Json(edit): Json<FlowEdit>,
) -> Reply<StoredFlow> {
    answer(&app, move |it| it.save_flow(&actor, &name, &edit.flow, edit.revision.as_deref())).await
}

async fn delete_flow(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(Named { name }): Path<Named>,
) -> Reply<Done> {
    answer(&app, move |it| it.delete_flow(&actor, &name).map(done)).await
}

async fn check_flow(State(app): State<App>, Json(flow): Json<Flow>) -> Reply<Done> {
    answer(&app, |_| Ok(Graph::new(flow.steps).map(done)?)).await
}

async fn run_flow(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(Named { name }): Path<Named>,
    Json(run): Json<RunRequest>,
) -> Reply<RunView> {
    let started = blocking(&app, move |server| {
        let (workspace, RunRequest { input, images, agent }) = (&server.host.workspace, run);
        if let Some(agent) = &agent {
            server.host.crew()?.agent(agent, false).map_err(Error::Invalid)?;
        }
        workspace.run_view(workspace.start_run(
            &actor,
            &workspace.flow(&name)?,
            &NewRun { input, images, agent, ..NewRun::default() },
        )?)
    });
    started.await.map(Json)
}

async fn list_schedules(State(app): State<App>) -> Reply<Vec<Schedule>> {
    answer(&app, |it| it.schedules()).await
}

async fn create_schedule(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Json(new): Json<NewSchedule>,
) -> Reply<Schedule> {
    answer(&app, move |it| it.save_schedule(&actor, None, new)).await
}

async fn save_schedule(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(Numbered { id }): Path<Numbered>,
    Json(new): Json<NewSchedule>,
) -> Reply<Schedule> {
    answer(&app, move |it| it.save_schedule(&actor, Some(id), new)).await
}

async fn delete_schedule(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(Numbered { id }): Path<Numbered>,
) -> Reply<Done> {
    answer(&app, move |it| it.delete_schedule(&actor, id).map(done)).await
}
