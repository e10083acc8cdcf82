//! Tools for scripts, media and videos.

use base64::prelude::*;
use rmcp::{
    handler::server::wrapper::Parameters,
    model::{CallToolResult, ContentBlock},
    tool, tool_router,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use twe_flow::Media;
use twe_job::{Made, Make, Reach, Source};
use twe_scene::{Folder, Locate};
use twe_workspace::{Error, Job, JobRequest, JobState, Result, ScriptText};

use crate::{Call, Context, Tools, json};

const FRAME_SIZE: u32 = 1280;

/// A file, given by exactly one of `text`, `base64` and `path`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMedia {
    /// Such as `logo.svg`.
    name: Option<String>,
    /// For an SVG or another text file.
    text: Option<String>,
    /// For a PNG or any other file.
    #[serde(alias = "data")]
    base64: Option<String>,
    /// A file in the workspace that is not hidden, or a public URL.
    path: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CheckScript {
    script: ScriptText,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RenderPreview {
    script: ScriptText,
    /// The one frame at this many seconds, in place of the contact sheet.
    at: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct JobStatus {
    #[serde(alias = "id")]
    job: i64,
    /// Wait up to this many seconds, at most 50, for it to end.
    wait: Option<f64>,
}

impl Call {
    pub(crate) fn put(&self, new: NewMedia) -> Result<Media> {
        let name = new.name.as_deref().unwrap_or_default();
        match (new.text, new.base64, new.path) {
            (Some(text), None, None) => self.workspace().put_media(name, text.as_bytes()),
            (None, Some(data), None) => {
                let data: String = data.rsplit(',').next().unwrap_or_default().split_whitespace().collect();
                let bytes = BASE64_STANDARD_NO_PAD.decode(data.trim_end_matches('='));
                self.workspace().put_media(
                    name,
                    &bytes.map_err(|error| Error::Invalid(format!("`base64` is not base64: {error}")))?[..],
                )
            }
            (None, None, Some(path)) => {
                let found = Folder::confined(self.workspace().root()).locate(&path, &twe_store::Silent);
                self.workspace().put_file(&found.map_err(Error::Forbidden)?)
            }
            _ => Err(Error::Invalid("give exactly one of `text`, `base64` and `path`".into())),
        }
    }

    pub(crate) fn with_paths(&self, media: &[Media]) -> Vec<Value> {
        let placed = |media: &Media| {
            let mut value = json!(media);
            value["path"] = self.workspace().file_of(media).into();
            value
        };
        media.iter().map(placed).collect()
    }

    fn make(&self, ScriptText(script): ScriptText, make: Make) -> Result<Made> {
        let source = Source::new(script, Reach::Confined(self.workspace().root().into()));
        self.tools.pool.make(source, make).map_err(|fault| Error::Conflict(fault.to_string()))
    }

    fn job(&self, job: Job) -> Result<Vec<ContentBlock>> {
        let media = job.output.as_ref().map(|output| self.with_paths(&output.media));
        let output = job.output.unwrap_or_default();
        json(
            json!({ "job": job.id, "state": job.state, "activity": job.activity, "progress": job.progress, "error": job.error, "media": media,
                "painter": output.painter, "gpuFault": output.gpu_fault }),
        )
    }
}

#[tool_router(router = video_tools, vis = "pub(crate)")]
impl Tools {
    /// The one page that you need to write a good video script. Read it first.
    #[tool(annotations(read_only_hint = true))]
    async fn script_guide(&self, context: Context) -> CallToolResult {
        self.call(context, |call| Ok(vec![ContentBlock::text((call.tools.host.guide)())])).await
    }

    /// Stores a picture, such as a PNG or an SVG of your own, or a clip or a sound. Use its handle as a `src`.
    #[tool(annotations(destructive_hint = false))]
    async fn put_media(&self, Parameters(new): Parameters<NewMedia>, context: Context) -> CallToolResult {
        self.call(context, |call| json(call.put(new)?)).await
    }

    /// Gives a script's errors, what a viewer would see going wrong, and its scenes' times.
    #[tool(annotations(read_only_hint = true))]
    async fn check_script(&self, Parameters(args): Parameters<CheckScript>, context: Context) -> CallToolResult {
        self.call(context, |call| {
            let it = call.make(args.script, Make::Check)?.output.report.unwrap_or_default();
            json(json!({ "ok": it.ok, "duration": it.ok.then_some(it.duration), "scenes": it.scenes, "findings": it.findings }))
        })
        .await
    }

    /// Shows a script: a contact sheet of its scenes with the findings, or one frame.
    #[tool(annotations(read_only_hint = true))]
    async fn render_preview(&self, Parameters(args): Parameters<RenderPreview>, context: Context) -> CallToolResult {
        self.call(context, move |call| {
            let made =
                call.make(args.script, args.at.map_or(Make::Sheets, |time| Make::Frame { time, size: FRAME_SIZE }))?;
            let report = made.output.report.unwrap_or_default();
            match (made.frame, args.at) {
                _ if !report.ok => Err(Error::Invalid(report.summary)),
                (_, Some(time)) if !(0.0..=report.duration).contains(&time) => Err(Error::Invalid(format!(
                    "there is no frame at {time} s: the video is {:.2} s long",
                    report.duration
                ))),
                (Some(frame), _) => Ok(vec![ContentBlock::image(frame, "image/jpeg")]),
                (None, _) => Ok([vec![ContentBlock::text(report.summary)], call.pictures(&made.output.media)].concat()),
            }
        })
        .await
    }

    /// Starts rendering a script to an MP4 with sound. Follow it with job_status.
    #[tool(annotations(destructive_hint = false))]
    async fn render_video(&self, Parameters(request): Parameters<JobRequest>, context: Context) -> CallToolResult {
        self.call(context, move |call| call.job(call.workspace().add_job(&call.actor(), &request)?)).await
    }

    /// A render's progress and, once it is done, its files.
    #[tool(annotations(read_only_hint = true))]
    async fn job_status(&self, Parameters(args): Parameters<JobStatus>, context: Context) -> CallToolResult {
        self.call(context, move |call| {
            let has_ended = |job: Job| (job.clone(), !matches!(job.state, JobState::Queued | JobState::Running));
            call.job(call.until(args.wait, || call.workspace().job(args.job).map(has_ended))?)
        })
        .await
    }
}
