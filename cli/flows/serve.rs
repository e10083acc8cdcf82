//! `twe serve`, `twe mcp` and `twe token`.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, anyhow};
use serde_json::json;
use twe_engine::Engine;
use twe_server::Bound;
use twe_store::{IoContext, Monitor};

use super::Desk;
use crate::terminal::{Failure, Terminal};

const USUAL_PORT: u16 = 7431;

#[derive(clap::Args, Default)]
pub struct Args {
    /// Default: 7431, or any free one if that is in use. 0 is any free one.
    #[arg(long)]
    port: Option<u16>,
    /// Do not open a browser.
    #[arg(long)]
    no_open: bool,
    /// Print the API's OpenAPI document, and exit.
    #[arg(long)]
    openapi: bool,
    #[command(flatten)]
    pub nats: crate::farm::Nats,
}

pub fn has_desktop() -> bool {
    cfg!(target_os = "macos")
        || ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"].iter().any(|name| std::env::var_os(name).is_some())
}

/// With `file`, it shows that script and runs no steps.
pub fn run(desk: &Desk<'_>, args: &Args, file: Option<PathBuf>) -> Result<(), Failure> {
    if args.openapi {
        return desk.terminal.document(&twe_server::openapi());
    }
    desk.actor.must_be_person("start the server, whose link carries the user's token")?;
    // A wrong address shows now, and not at the first render.
    args.nats.connect(true, &|_| ())?;
    let port = args.port.unwrap_or(USUAL_PORT);
    let bound = match Bound::new(desk.host.clone(), port) {
        Err(error) if error.kind() == ErrorKind::AddrInUse && args.port.is_none() => Bound::new(desk.host.clone(), 0),
        bound => bound,
    };
    let bound = bound.map_err(|error| anyhow!("cannot listen on port {port}: {error}"))?;
    let (root, link) = (desk.workspace().root().to_string_lossy(), bound.link());
    let subject = file.as_ref().map_or(root.clone(), |file| file.to_string_lossy());
    desk.terminal.result(
        &format!("Serving {subject}. Ctrl-C ends it.\n{link}"),
        json!({ "ok": true, "url": bound.url(), "link": link, "workspace": root }),
    )?;
    if !args.no_open && has_desktop() {
        open::that_detached(bound.link_for_once()).ok();
    }
    let engine = file.is_none().then(|| Engine::start(desk.host.clone()));
    bound.serve(file, || desk.terminal.cancelled()).context("the server failed")?;
    // Steps under way go back in the queue.
    drop(engine);
    Ok(())
}

/// `twe preview SCRIPT --open`.
pub fn open_script(script: &Path, workspace: Option<&Path>, terminal: &Terminal) -> Result<(), Failure> {
    twe_store::read_text(script)?;
    let file = std::path::absolute(script).reading(script)?;
    crate::log::start(false);
    let workspace = super::open_workspace(workspace, &file)?;
    workspace.note_media_users([file.clone()])?;
    run(&Desk::new(workspace, None, terminal), &Args { port: Some(0), ..Args::default() }, Some(file))
}

pub fn mcp(desk: &Desk<'_>, agent: Option<String>) -> Result<(), Failure> {
    let agent = agent.or(desk.actor.agent().map(str::to_owned));
    agent.iter().try_for_each(|name| twe_flow::check_name(name)).map_err(Failure::Usage)?;
    let (_engine, pool) = (Engine::start(desk.host.clone()), Arc::new(twe_job::Pool::new(desk.workspace().root())));
    let tools = twe_mcp::Tools::new(desk.host.clone(), pool, agent, desk.lead());
    Ok(tools.serve_stdio(|| desk.terminal.cancelled()).map_err(|error| anyhow!("MCP failed: {error}"))?)
}

pub fn token(desk: &Desk<'_>, agent: &str, revoke: bool) -> Result<(), Failure> {
    if revoke {
        desk.workspace().revoke_token(&desk.actor, agent)?;
        return desk.done(&format!("Revoked the token of {agent}."));
    }
    let token = desk.workspace().grant_token(&desk.actor, agent)?;
    desk.terminal.result(&token, json!({ "ok": true, "token": token }))
}
