//! twe's tools for an agent, over MCP. Whoever connects is an agent, and there is no tool that approves.

mod board;
mod flows;
mod leases;
mod video;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use leases::Leases;
use rmcp::{
    RoleServer, ServerHandler, ServiceExt,
    handler::server::router::tool::ToolRouter,
    model::{CallToolResult, ContentBlock, Implementation, ServerCapabilities, ServerConfig},
    service::RequestContext,
    tool_handler,
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::local::LocalSessionManager,
    },
};
use twe_engine::Host;
use twe_flow::{Media, MediaKind};
use twe_job::Pool;
use twe_workspace::{Actor, Error, Result, Workspace};

const INSTRUCTIONS: &str = "twe turns scripts into videos with sound, and runs flows of steps.
To make a video: read script_guide, write a script, look at render_preview, then call render_video and follow it with job_status.
To do work for a flow: claim_task, do what its briefing asks, then complete_task or fail_task.
A person approves steps; you cannot.";
/// Under the minute after which most clients give up on a call.
const LONGEST_WAIT: f64 = 50.0;
const MAX_PICTURES: usize = 8;
const MAX_REQUEST_BYTES: usize = 32 << 20;

type Context = RequestContext<RoleServer>;

/// The tools, as one transport serves them.
#[derive(Clone)]
pub struct Tools {
    host: Arc<Host>,
    pool: Arc<Pool>,
    /// Default: the agent whose token it is, or else the client's own name.
    agent: Option<String>,
    /// The task that twe launched this agent for.
    lead: Option<i64>,
    leases: Arc<Leases>,
    router: ToolRouter<Self>,
}

/// One call of a tool.
struct Call {
    tools: Tools,
    name: String,
    context: Context,
}

impl Call {
    fn workspace(&self) -> &Workspace {
        &self.tools.host.workspace
    }

    fn actor(&self) -> Actor {
        Actor::Agent(self.name.clone())
    }

    /// Asks after each change until the answer is final, the seconds are up or the client has given up.
    fn until<T>(&self, seconds: Option<f64>, ask: impl Fn() -> Result<(T, bool)>) -> Result<T> {
        let end = Instant::now() + Duration::from_secs_f64(seconds.unwrap_or(0.0).clamp(0.0, LONGEST_WAIT));
        let mut seen = self.workspace().last_change()?;
        loop {
            let (answer, is_final) = ask()?;
            if is_final || Instant::now() >= end {
                return Ok(answer);
            }
            seen = self.workspace().wait(seen, Duration::from_millis(250))?;
            if self.context.ct.is_cancelled() || self.context.peer.is_transport_closed() {
                return Ok(answer);
            }
        }
    }

    /// The last few pictures, each after its handle.
    fn pictures<'a>(&self, media: impl IntoIterator<Item = &'a Media>) -> Vec<ContentBlock> {
        let images: Vec<_> = media.into_iter().filter(|media| media.kind == MediaKind::Image).collect();
        let blocks = images[images.len().saturating_sub(MAX_PICTURES)..].iter().filter_map(|media| {
            let (mime, data) = twe_agents::picture(self.workspace(), media)?;
            Some([ContentBlock::text(format!("{}:", media.handle)), ContentBlock::image(data, mime)])
        });
        blocks.flatten().collect()
    }
}

/// A result as JSON, without the nulls that would only cost tokens.
fn json(value: impl serde::Serialize) -> Result<Vec<ContentBlock>> {
    fn prune(value: &mut serde_json::Value) {
        value.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, it| !it.is_null()));
        value.as_object_mut().into_iter().flat_map(|fields| fields.values_mut()).for_each(prune);
        value.as_array_mut().into_iter().flatten().for_each(prune);
    }
    let mut value = serde_json::to_value(value)?;
    prune(&mut value);
    Ok(vec![ContentBlock::text(value.to_string())])
}

impl Tools {
    pub fn new(host: Arc<Host>, pool: Arc<Pool>, agent: Option<String>, lead: Option<i64>) -> Self {
        let router = Self::flow_tools() + Self::board_tools() + Self::video_tools();
        Self { leases: Leases::new(host.clone(), Duration::MAX), host, pool, agent, lead, router }
    }

    fn name(&self, context: &Context) -> String {
        let request = context.extensions.get::<axum::http::request::Parts>();
        let bearer = request.and_then(|request| request.extensions.get::<Actor>()?.agent().map(str::to_owned));
        let client = context.client_info().map(|client| client.name).filter(|name| twe_flow::check_name(name).is_ok());
        self.agent.clone().or(bearer).or(client).unwrap_or_else(|| "agent".into())
    }

    async fn call(
        &self,
        context: Context,
        work: impl FnOnce(&Call) -> Result<Vec<ContentBlock>> + Send + 'static,
    ) -> CallToolResult {
        let call = Call { tools: self.clone(), name: self.name(&context), context };
        let result = tokio::task::spawn_blocking(move || {
            call.tools.leases.hear(&call.name);
            call.workspace().greet(&call.name).and_then(|()| work(&call))
        });
        let result = result.await;
        match result.unwrap_or_else(|error| Err(Error::Conflict(error.to_string()))) {
            Ok(content) => CallToolResult::success(content),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        }
    }

    /// Serves standard input and output until the client leaves or `is_interrupted`.
    pub fn serve_stdio(self, is_interrupted: impl Fn() -> bool) -> std::io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let serve = async {
            let service = self.serve(rmcp::transport::stdio()).await.map_err(std::io::Error::other)?;
            service.waiting().await.map(drop).map_err(std::io::Error::other)
        };
        let interrupted = async {
            while !is_interrupted() {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        };
        let result = runtime.block_on(async {
            tokio::select! {
                result = serve => result,
                () = interrupted => Ok(()),
            }
        });
        runtime.shutdown_background();
        result
    }

    /// Streamable HTTP. The caller checks the token, Host and Origin, and puts the [`Actor`] in the request.
    pub fn over_http(
        host: Arc<Host>,
        pool: Arc<Pool>,
        closing: tokio_util::sync::CancellationToken,
    ) -> StreamableHttpService<Self, LocalSessionManager> {
        let config = StreamableHttpServerConfig::default()
            .with_cancellation_token(closing)
            .with_max_request_body_bytes(MAX_REQUEST_BYTES);
        let tools = Self { leases: Leases::new(host.clone(), leases::OVER_HTTP), ..Self::new(host, pool, None, None) };
        StreamableHttpService::new(move || Ok(tools.clone()), Arc::default(), config)
    }
}

#[tool_handler(router = self.router)]
impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("twe", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }
}
