//! Checking and showing a script while it is typed.

use axum::{
    Extension, Json,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};
use base64::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use twe_flow::{Output, Report};
use twe_job::{Fault, Made, Make, Reach, Source};
use twe_store::{Digest, read_text, rewrite_text};
use twe_workspace::{Actor, Error, Result, ScriptText};

use crate::{
    App, Routes, Server, blocking,
    error::{Outcome, Reply},
    route,
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route("/api/scripts/schema", route!(get_with get_script_schema "The JSON Schema of a script"))
        .api_route("/api/scripts/check", route!(post_with check_script "A script's scenes and findings"))
        .api_route("/api/scripts/frame", route!(post_with draw_frame "One frame as a JPEG; 422 if the script has errors"))
        .api_route("/api/scripts/preview", route!(post_with preview_script "A script's contact sheets and a draft with sound"))
        .api_route("/api/file", route!(get_with get_file "The script that `twe preview --open` shows", put_with save_file "Save that script"))
}

#[derive(Deserialize, JsonSchema)]
struct Draft {
    script: ScriptText,
    /// The run whose files it may read.
    #[serde(default)]
    run: Option<i64>,
    /// The preview whose speech and files it starts from.
    #[serde(default)]
    bundle: Option<String>,
    /// It is the open file, and reads the files beside that.
    #[serde(default)]
    file: bool,
}

#[derive(Deserialize, JsonSchema)]
struct FrameRequest {
    #[serde(flatten)]
    draft: Draft,
    /// Seconds. Past the end, it is the last frame.
    time: f64,
    /// The longer side at most, from 64 to 3840. Default: 960.
    #[serde(default)]
    size: Option<u32>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct OpenFile {
    text: String,
    /// Saving answers 409 if the file has been changed since this.
    revision: String,
}

impl Server {
    fn open_file(&self, actor: &Actor) -> Result<&std::path::Path> {
        actor.must_be_person("use the open file")?;
        self.file.as_deref().ok_or(Error::NotFound("no file is open; `twe preview SCRIPT --open` opens one".into()))
    }
}

async fn make(app: &App, actor: Actor, draft: Draft, make: Make) -> Outcome<Made> {
    blocking(app, move |server| {
        let workspace = &server.host.workspace;
        let reach = match draft.run {
            _ if draft.file => Reach::Beside(server.open_file(&actor)?.into()),
            Some(run) => Reach::Confined(workspace.script_folder(&workspace.run_info(run)?)),
            None => Reach::Confined(workspace.root().into()),
        };
        let made = server.pool.make(Source { bundle: draft.bundle, ..Source::new(draft.script.0, reach) }, make);
        made.map_err(|fault| {
            if matches!(fault, Fault::Busy) {
                Error::Busy(fault.to_string())
            } else {
                Error::Invalid(fault.to_string())
            }
        })
    })
    .await
}

async fn get_script_schema() -> Json<serde_json::Value> {
    Json(twe_script::schema())
}

async fn check_script(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Json(draft): Json<Draft>,
) -> Reply<Report> {
    Ok(Json(make(&app, actor, draft, Make::Check).await?.output.report.unwrap_or_default()))
}

async fn preview_script(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Json(draft): Json<Draft>,
) -> Reply<Output> {
    Ok(Json(make(&app, actor, draft, Make::Preview).await?.output))
}

async fn draw_frame(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Json(request): Json<FrameRequest>,
) -> Outcome<Response> {
    let made = make(
        &app,
        actor,
        request.draft,
        Make::Frame { time: request.time, size: request.size.unwrap_or(960).clamp(64, 3840) },
    )
    .await?;
    let jpeg = made.frame.and_then(|frame| BASE64_STANDARD.decode(frame).ok());
    let jpeg = jpeg.ok_or_else(|| Error::Invalid(made.output.report.unwrap_or_default().summary))?;
    Ok(([(header::CONTENT_TYPE, "image/jpeg")], jpeg).into_response())
}

fn read(path: &std::path::Path) -> Result<OpenFile> {
    let text = read_text(path).map_err(|error| Error::Conflict(error.to_string()))?;
    Ok(OpenFile { revision: Digest::of(&text).to_string(), text })
}

async fn get_file(State(app): State<App>, Extension(actor): Extension<Actor>) -> Reply<OpenFile> {
    blocking(&app, move |server| read(server.open_file(&actor)?)).await.map(Json)
}

async fn save_file(
    State(app): State<App>,
    Extension(actor): Extension<Actor>,
    Json(edit): Json<OpenFile>,
) -> Reply<OpenFile> {
    let saved = blocking(&app, move |server| {
        let path = server.open_file(&actor)?;
        if read(path)?.revision != edit.revision {
            return Err(Error::Conflict("the file has been changed elsewhere".into()));
        }
        rewrite_text(path, &edit.text)?;
        read(path)
    });
    saved.await.map(Json)
}
