//! `twe setup`. It writes the configuration, and launches and calls nothing.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use twe_agents::{Agent, Command, Crew, Model, PRESETS, Price};
use twe_store::path_text;
use twe_workspace::Settings;

use super::{
    Desk,
    form::{ask, choose},
};
use crate::terminal::Failure;

#[derive(clap::Args, Default)]
pub struct Args {
    /// claude, codex, gemini-cli, opencode, anthropic:MODEL, gemini:MODEL or openai:MODEL; or a name of your own, with
    /// --model or --command. Without it, a terminal asks.
    agent: Option<String>,
    /// Default with --model: openai, which is also any endpoint that is compatible with it.
    #[arg(long, value_parser = ["anthropic", "gemini", "openai"], requires = "model")]
    provider: Option<String>,
    #[arg(long, requires = "agent")]
    model: Option<String>,
    /// The endpoint, such as http://localhost:11434/v1.
    #[arg(long, requires = "agent")]
    url: Option<String>,
    /// The variable that holds the key. Default: the provider's usual one, and none with --url.
    #[arg(long, value_name = "VARIABLE", requires = "agent")]
    key_env: Option<String>,
    #[arg(long, requires = "agent")]
    max_tokens: Option<u32>,
    /// For a million tokens, to record costs.
    #[arg(long, value_name = "INPUT,OUTPUT[,CACHED]", value_delimiter = ',', requires = "agent")]
    price: Vec<f64>,
    /// Gets the briefing on standard input, and answers on standard output. It is split into words, with no shell.
    #[arg(long, requires = "agent", conflicts_with_all = ["model", "url", "key_env", "max_tokens", "price"])]
    command: Option<String>,
    /// What runs in tmux for an interactive job. Default: the same command.
    #[arg(long, value_name = "COMMAND", requires = "command")]
    interactive: Option<String>,
    /// How long a command may take. Default: an hour.
    #[arg(long, value_name = "SECONDS", requires = "agent")]
    timeout: Option<u64>,
    /// Variables that hold a command's own keys. It is given no other key of twe's or of another agent's.
    #[arg(long, value_name = "VARIABLE,...", value_delimiter = ',', requires = "agent", conflicts_with = "model")]
    pass_env: Vec<String>,
    /// It takes the tasks that name no agent. Otherwise the least busy one does.
    #[arg(long, requires = "agent")]
    default: bool,
    /// Forget this agent.
    #[arg(long, requires = "agent")]
    remove: bool,
    /// How many steps run at once in this workspace.
    #[arg(long)]
    slots: Option<u32>,
    /// How long a claim lasts without a heartbeat.
    #[arg(long, value_name = "SECONDS")]
    lease: Option<u32>,
    /// Only list the agents.
    #[arg(long, conflicts_with = "agent")]
    list: bool,
}

fn form() -> Result<Args, Failure> {
    let kinds = [
        ("claude", "Claude Code"),
        ("codex", "Codex"),
        ("gemini-cli", "Gemini CLI"),
        ("opencode", "opencode"),
        ("anthropic", "A model, with ANTHROPIC_API_KEY"),
        ("gemini", "A model, with GEMINI_API_KEY"),
        ("openai", "A model, with OPENAI_API_KEY"),
        ("local", "A local model, or another OpenAI-compatible endpoint"),
        ("command", "Any command"),
    ];
    let name = kinds[choose("Which agent should twe use?", kinds.map(|(_, label)| label), 0)?].0;
    let args = Args { agent: Some(name.into()), ..Args::default() };
    Ok(match name {
        "anthropic" | "gemini" | "openai" => {
            Args { provider: Some(name.into()), model: Some(ask("The model's name", false)?), ..args }
        }
        "local" => Args {
            url: Some(ask("Its address, such as http://localhost:11434/v1", false)?),
            model: Some(ask("The model's name", false)?),
            key_env: Some(ask("The variable that holds its key, if it needs one", true)?)
                .filter(|name| !name.is_empty()),
            ..args
        },
        "command" => Args { command: Some(ask("The command", false)?), ..args },
        _ => args,
    })
}

fn must_run(program: &str) -> Result<(), String> {
    match std::fs::metadata(path_text::decode(program)).ok().filter(|meta| meta.is_file()) {
        None => Err(format!("there is no file {program}")),
        Some(meta) if meta.permissions().mode() & 0o111 == 0 => {
            Err(format!("{program} is not executable; run: chmod +x {}", shell_words::quote(program)))
        }
        Some(_) => Ok(()),
    }
}

impl Args {
    fn agent(&self, name: &str, crew: &Crew) -> Result<Agent, String> {
        let words = |line: &String| {
            shell_words::split(line).map_err(|error| format!("cannot split `{line}` into words: {error}"))
        };
        let agent = match (&self.command, &self.model) {
            (Some(line), _) => {
                // A path from here, since the command will run in another folder.
                let placed = |mut words: Vec<String>| {
                    let program = words.first_mut().filter(|it| it.contains('/'));
                    program.into_iter().for_each(|it| {
                        *it = std::path::absolute(&*it).map_or(it.clone(), |path| path_text::encode(&path))
                    });
                    words
                };
                let interactive = self.interactive.as_ref().map(words).transpose()?.map(placed);
                Some(Agent::Command(Command { command: placed(words(line)?), interactive, ..Command::default() }))
            }
            (_, Some(model)) => {
                let provider = self.provider.as_deref().or(["anthropic", "gemini"].into_iter().find(|it| *it == name));
                Agent::preset(&format!("{}:{model}", provider.unwrap_or("openai")))
            }
            _ => crew.agent(name, true).ok(),
        };
        let price = match self.price[..] {
            [] => None,
            [input, output] | [input, output, _] => {
                Some(Price { input, output, cached: self.price.get(2).copied(), cache_write: None })
            }
            _ => return Err("write --price as INPUT,OUTPUT or INPUT,OUTPUT,CACHED".into()),
        };
        // Limits and prices outlast a new model or command. A key does not follow to a new address or command.
        let (old_model, old_command) = match crew.agents.get(name.split(':').next().unwrap_or(name)) {
            Some(Agent::Model(old)) => (Some(old), None),
            Some(Agent::Command(old)) => (None, Some(old)),
            None => (None, None),
        };
        Ok(match agent.ok_or(format!("give `{name}` a --model or a --command, or use one of {PRESETS}"))? {
            Agent::Model(it) => Agent::Model(Model {
                url: self.url.clone().or(it.url),
                key_env: self.key_env.clone().or(it.key_env.filter(|_| self.url.is_none())),
                max_tokens: self.max_tokens.or(old_model.and_then(|old| old.max_tokens)),
                price: price.or(old_model.and_then(|old| old.price)),
                ..it
            }),
            Agent::Command(it) => {
                if let Some(program) = it.command.first().filter(|program| program.contains('/')) {
                    must_run(program)?;
                }
                let timeout = self.timeout.or(old_command.and_then(|old| old.timeout));
                let pass_env = if self.pass_env.is_empty() { it.pass_env } else { self.pass_env.clone() };
                Agent::Command(Command { timeout, pass_env, ..it })
            }
        })
    }
}

pub fn run(desk: &Desk<'_>, args: Args) -> Result<(), Failure> {
    let (workspace, home) = (desk.workspace(), &desk.host.home);
    let has_settings = args.slots.is_some() || args.lease.is_some();
    let args = if args.agent.is_none() && !has_settings && !args.list && desk.can_ask() { form()? } else { args };
    if has_settings {
        let old = workspace.settings()?;
        workspace.set_settings(
            &desk.actor,
            Settings { slots: args.slots.unwrap_or(old.slots), lease: args.lease.unwrap_or(old.lease) },
        )?;
    }
    if let Some(name) = &args.agent {
        desk.actor.must_be_person("set up agents")?;
        let agent =
            (!args.remove).then(|| args.agent(name, &desk.host.crew().map_err(|error| error.to_string())?)).transpose();
        let short = name.split(':').next().unwrap_or(name);
        Crew::save(home, short, agent.map_err(Failure::Usage)?.as_ref(), args.default).map_err(anyhow::Error::msg)?;
    }
    let (crew, settings) = (desk.host.crew()?, workspace.settings()?);
    let rows = crew.agents.iter().map(|(name, agent)| {
        let variable = if let Agent::Model(model) = agent { model.key_variable() } else { None };
        let key = variable
            .map(|it| if std::env::var_os(it).is_some() { format!("key in {it}") } else { format!("{it} is not set") });
        vec![
            name.clone(),
            if crew.default.as_ref() == Some(name) { "default".into() } else { String::new() },
            agent.describe(),
            key.unwrap_or_default(),
        ]
    });
    let agents = match crew.agents.is_empty() {
        true => {
            format!("No agent is set up. Run `twe setup` in a terminal, or `twe setup AGENT` with one of\n{PRESETS}.")
        }
        false => twe_tui::columns(rows),
    };
    let text = format!(
        "{agents}\n\nAgents are kept in {}. Up to {} steps run at once in {}.",
        Crew::path(home).display(),
        settings.slots,
        workspace.root().display()
    );
    desk.terminal
        .result(&text, json!({ "ok": true, "agents": crew.agents, "default": crew.default, "settings": settings }))
}
