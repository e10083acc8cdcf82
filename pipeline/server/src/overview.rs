//! The workspace itself: its agents, tokens and settings.

use std::collections::BTreeMap;

use axum::{
    Extension, Json,
    extract::{Path, State},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use twe_flow::{StepType, Wire};
use twe_workspace::{Actor, SeenAgent, Settings, derived_key};

use crate::{
    App, Routes, answer, blocking,
    error::{Done, Reply, done},
    route,
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route("/api/session", route!(post_with open_session "Trade the start-up link's token for the lasting one"))
        .api_route("/api/workspace", route!(get_with get_workspace "The workspace, its agents and what a flow can be made of"))
        .api_route("/api/settings", route!(put_with set_settings "Change the number of slots and the length of a lease"))
        .api_route("/api/agents/{name}/token", route!(post_with grant_token "Give an agent a new token", delete_with revoke_token "Revoke an agent's token"))
}

#[derive(Deserialize, JsonSchema)]
pub struct Named {
    pub name: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct Numbered {
    pub id: i64,
}

#[derive(Serialize, JsonSchema)]
struct Token {
    token: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct StepKind {
    #[serde(rename = "type")]
    kind: StepType,
    label: &'static str,
    puts_out: Wire,
    /// Why it takes no wire from a step of another type, by that type.
    refuses: BTreeMap<String, &'static str>,
}

/// An agent that twe runs itself.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ConfiguredAgent {
    name: String,
    description: String,
    is_model: bool,
    is_default: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Overview {
    folder: String,
    version: &'static str,
    time_zone: Option<String>,
    settings: Settings,
    /// As `?key=`, it stands in for the token on `GET /api/media/{handle}`. Only a person is given it.
    media_key: Option<String>,
    agents: Vec<ConfiguredAgent>,
    /// Why the configuration cannot be read.
    agents_error: Option<String>,
    /// Agents from outside.
    seen_agents: Vec<SeenAgent>,
    templates: Vec<String>,
    step_types: Vec<StepKind>,
    /// The script that `twe preview --open` shows.
    file: Option<String>,
}

async fn open_session(State(app): State<App>, Extension(actor): Extension<Actor>) -> Reply<Token> {
    actor.must_be_person("open the canvas")?;
    Ok(Json(Token { token: app.token.clone() }))
}

async fn get_workspace(State(app): State<App>, Extension(actor): Extension<Actor>) -> Reply<Overview> {
    let overview = blocking(&app, move |server| {
        let (workspace, crew, is_person) = (&server.host.workspace, server.host.crew(), actor == Actor::Person);
        let agents = crew.iter().flat_map(|crew| {
            crew.agents.iter().map(|(name, agent)| ConfiguredAgent {
                name: name.clone(),
                description: if is_person { agent.describe() } else { String::new() },
                is_model: matches!(agent, twe_agents::Agent::Model(_)),
                is_default: crew.default.as_ref() == Some(name),
            })
        });
        let step_kind = |kind: StepType| {
            let refuses = StepType::ALL
                .into_iter()
                .filter_map(|from| Some((serde_json::json!(from).as_str()?.into(), kind.refuses(from)?)));
            StepKind { kind, label: kind.label(), puts_out: kind.puts_out(), refuses: refuses.collect() }
        };
        Ok(Overview {
            folder: workspace.root().display().to_string(),
            version: env!("CARGO_PKG_VERSION"),
            time_zone: jiff::tz::TimeZone::system().iana_name().map(str::to_owned),
            settings: workspace.settings()?,
            media_key: is_person.then(|| derived_key(&server.token)),
            agents: agents.collect(),
            agents_error: crew.as_ref().err().map(ToString::to_string),
            seen_agents: workspace.seen_agents()?,
            templates: workspace.templates(),
            step_types: StepType::ALL.map(step_kind).into(),
            file: server.file.as_ref().map(|file| file.display().to_string()),
        })
    });
    overview.await.map(Json)
}

async fn set_settings(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Json(settings): Json<Settings>,
) -> Reply<Done> {
    answer(&app, move |it| it.set_settings(&actor, settings).map(done)).await
}

async fn grant_token(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(Named { name }): Path<Named>,
) -> Reply<Token> {
    answer(&app, move |it| Ok(Token { token: it.grant_token(&actor, &name)? })).await
}

async fn revoke_token(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Path(Named { name }): Path<Named>,
) -> Reply<Done> {
    answer(&app, move |it| it.revoke_token(&actor, &name).map(done)).await
}
