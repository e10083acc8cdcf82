//! Tasks and messages.

use axum::{
    Extension, Json,
    extract::{Path, Query, State},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use twe_workspace::{Actor, Answer, Claim, Error, Message, NewTask, Task};

use crate::{
    App, Routes, answer, blocking,
    error::{Done, Reply, done},
    overview::Numbered,
    route,
    runs::Said,
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route("/api/tasks", route!(get_with list_tasks "Open and claimed tasks, then the latest finished ones", post_with create_task "Put a task on the board"))
        .api_route("/api/tasks/{id}", route!(get_with get_task "One task", delete_with withdraw_task "Take a task that no run waits for off the board"))
        .api_route("/api/claims", route!(post_with claim_task "Claim a task, with an agent's token; null if there is none"))
        .api_route("/api/tasks/{id}/heartbeat", route!(post_with renew_lease "Renew a lease"))
        .api_route("/api/tasks/{id}/complete", route!(post_with complete_task "Answer a task"))
        .api_route("/api/tasks/{id}/fail", route!(post_with fail_task "Give up a task"))
        .api_route("/api/messages", route!(get_with list_messages "Up to 200 messages, the oldest first", post_with post_message "Post a message"))
}

#[derive(Deserialize, JsonSchema)]
struct Finished {
    /// How many finished tasks to give. Default: 30.
    finished: Option<u8>,
}

#[derive(Deserialize, JsonSchema)]
struct After {
    after: Option<i64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ClaimRequest {
    /// Default: the oldest that this agent may do.
    #[serde(default)]
    task: Option<i64>,
}

#[derive(Serialize, JsonSchema)]
struct Claimed {
    #[serde(flatten)]
    claim: Claim,
    /// XML.
    briefing: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Lease {
    lease: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Completion {
    result: String,
    /// Media handles.
    #[serde(default)]
    attachments: Vec<String>,
    /// A person needs none.
    #[serde(default)]
    lease: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Failure {
    error: String,
    #[serde(default)]
    lease: Option<String>,
}

async fn list_tasks(State(app): State<App>, Query(Finished { finished }): Query<Finished>) -> Reply<Vec<Task>> {
    answer(&app, move |it| it.tasks(finished.unwrap_or(30).into())).await
}

async fn create_task(State(app): State<App>, Json(new): Json<NewTask>) -> Reply<Task> {
    answer(&app, move |it| it.add_task(&new)).await
}

async fn get_task(State(app): State<App>, Path(Numbered { id }): Path<Numbered>) -> Reply<Task> {
    answer(&app, move |it| it.task(id)).await
}

async fn withdraw_task(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(Numbered { id }): Path<Numbered>,
) -> Reply<Done> {
    answer(&app, move |it| it.withdraw_task(&actor, id).map(done)).await
}

async fn claim_task(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Json(wanted): Json<ClaimRequest>,
) -> Reply<Option<Claimed>> {
    let claimed = blocking(&app, move |server| {
        let agent = actor
            .agent()
            .ok_or(Error::Forbidden("claiming takes an agent's token; a person answers without claiming".into()))?;
        let briefed = |claim: Claim| Ok(Claimed { briefing: server.host.briefing(&claim.task, &claim.lease)?, claim });
        server.host.workspace.claim(agent, wanted.task)?.map(briefed).transpose()
    });
    claimed.await.map(Json)
}

async fn renew_lease(
    State(app): State<App>,
    Path(Numbered { id }): Path<Numbered>,
    Json(Lease { lease }): Json<Lease>,
) -> Reply<Done> {
    answer(&app, move |it| it.heartbeat(id, &lease).map(done)).await
}

async fn complete_task(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(Numbered { id }): Path<Numbered>,
    Json(said): Json<Completion>,
) -> Reply<Task> {
    answer(&app, move |it| {
        it.answer(
            &actor,
            id,
            said.lease.as_deref(),
            Answer { result: Ok((said.result, said.attachments)), usage: None },
        )
    })
    .await
}

async fn fail_task(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(Numbered { id }): Path<Numbered>,
    Json(said): Json<Failure>,
) -> Reply<Task> {
    answer(&app, move |it| {
        it.answer(&actor, id, said.lease.as_deref(), Answer { result: Err(said.error), usage: None })
    })
    .await
}

async fn list_messages(State(app): State<App>, Query(After { after }): Query<After>) -> Reply<Vec<Message>> {
    answer(&app, move |it| it.messages(after)).await
}

async fn post_message(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Json(said): Json<Said>,
) -> Reply<Message> {
    answer(&app, move |it| it.post_message(&actor, &said.text)).await
}
