//! The agents that the user has named, in `config.toml` in twe's home. A workspace cannot name any, so cloning a
//! repository never brings a command with it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use twe_flow::{Mode, check_name};
use twe_store::read_text;
use twe_workspace::{Takes, Task};

/// What `--agent` and `twe setup` take besides a configured name.
pub const PRESETS: &str = "claude, codex, gemini-cli, opencode, anthropic:MODEL, gemini:MODEL or openai:MODEL";
/// Gemini's file tool refuses what git ignores, as it does the briefing.
const OPENING: &str = "Read the briefing in {briefing} (with cat, if your file tool refuses it), and do what it asks.";
const LONGEST_VARIABLE_NAME: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    Anthropic,
    Gemini,
    /// Any endpoint that is compatible with OpenAI's chat completions.
    OpenAi,
}

/// For a million tokens.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    /// Default: as `input`.
    pub cached: Option<f64>,
    /// For tokens written to the cache. Default: as `input`.
    pub cache_write: Option<f64>,
    pub output: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub provider: Provider,
    pub model: String,
    pub url: Option<String>,
    /// The variable that holds its key. Default: the provider's usual one, unless there is a `url`.
    pub key_env: Option<String>,
    pub max_tokens: Option<u32>,
    pub price: Option<Price>,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Command {
    /// Gets the briefing on standard input, and answers on standard output.
    pub command: Vec<String>,
    /// Added where the run has a worktree of its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub in_worktree: Vec<String>,
    /// What runs in tmux. Default: `command`.
    pub interactive: Option<Vec<String>>,
    /// Seconds after which a headless call fails. Default: an hour.
    pub timeout: Option<u64>,
    /// The variables that hold its own keys. It inherits them, and no other command does unless it names them too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pass_env: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Agent {
    Model(Model),
    Command(Command),
}

impl Model {
    /// A key goes to another address than its provider's only if the user names its variable.
    pub fn key_variable(&self) -> Option<&str> {
        let usual = ["ANTHROPIC_API_KEY", "GEMINI_API_KEY", "OPENAI_API_KEY"][self.provider as usize];
        self.key_env.as_deref().or(self.url.is_none().then_some(usual))
    }
}

impl Agent {
    /// None has a flag that skips its permission checks. In a worktree, each may edit files there.
    pub fn preset(name: &str) -> Option<Self> {
        let words = |line: &str| line.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
        let command = |headless, in_worktree, interactive| {
            let interactive = Some([words(interactive), vec![OPENING.into()]].concat());
            Self::Command(Command {
                command: words(headless),
                in_worktree: words(in_worktree),
                interactive,
                ..Command::default()
            })
        };
        let model = |provider, model: &str| {
            Self::Model(Model {
                provider,
                model: model.into(),
                url: None,
                key_env: None,
                max_tokens: None,
                price: None,
            })
        };
        Some(match name.split_once(':').unwrap_or((name, "")) {
            ("claude" | "claude-code", "") => command(
                "claude --print --output-format stream-json --verbose",
                "--permission-mode acceptEdits",
                "claude",
            ),
            ("codex", "") => command("codex exec --skip-git-repo-check", "--sandbox workspace-write", "codex"),
            ("gemini-cli" | "gemini", "") => {
                command("gemini", "--approval-mode auto_edit", "gemini --prompt-interactive")
            }
            ("opencode", "") => command("opencode run", "", "opencode --prompt"),
            (_, "") => return None,
            ("anthropic", name) => model(Provider::Anthropic, name),
            ("gemini", name) => model(Provider::Gemini, name),
            ("openai", name) => model(Provider::OpenAi, name),
            _ => return None,
        })
    }

    /// In a few words.
    pub fn describe(&self) -> String {
        match self {
            Self::Command(it) => shell_words::join(&it.command),
            Self::Model(it) => format!("{} at {}", it.model, it.url.clone().unwrap_or(format!("{:?}", it.provider))),
        }
    }
}

/// False for a key that was pasted in its variable's place.
fn is_variable_name(name: &str) -> bool {
    name.len() <= LONGEST_VARIABLE_NAME
        && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
}

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields)]
struct File {
    default: Option<String>,
    #[serde(default)]
    agents: BTreeMap<String, toml::Table>,
}

#[derive(Debug, Clone, Default)]
pub struct Crew {
    pub agents: BTreeMap<String, Agent>,
    /// Takes the tasks that name no agent, where it can.
    pub default: Option<String>,
}

impl Crew {
    pub fn path(home: &Path) -> PathBuf {
        home.join("config.toml")
    }

    pub(crate) fn text(home: &Path) -> Result<String, String> {
        if Self::path(home).exists() {
            read_text(&Self::path(home)).map_err(|error| error.to_string())
        } else {
            Ok(String::new())
        }
    }

    pub fn load(home: &Path) -> Result<Self, String> {
        Self::parse(&Self::text(home)?).map_err(|error| format!("{}: {error}", Self::path(home).display()))
    }

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        // Without the line itself, in case someone has pasted a key there.
        let line =
            |error: &toml::de::Error| error.span().map_or(0, |span| text[..span.start].matches('\n').count()) + 1;
        let file: File = toml::from_str(text).map_err(|error| format!("line {}: {}", line(&error), error.message()))?;
        let read = |(name, table): (String, toml::Table)| {
            check_name(&name)?;
            let agent = if table.contains_key("command") {
                table.try_into().map(Agent::Command)
            } else {
                table.try_into().map(Agent::Model)
            };
            match agent.map_err(|error| format!("agent `{name}`: {}", error.message()))? {
                Agent::Command(it) if it.command.is_empty() || it.interactive.as_ref().is_some_and(Vec::is_empty) => {
                    Err(format!("agent `{name}` has an empty command"))
                }
                Agent::Command(command) if !command.pass_env.iter().all(|name| is_variable_name(name)) => Err(format!(
                    "agent `{name}`: `pass_env` has the names of variables, such as OPENAI_API_KEY, and never a key"
                )),
                Agent::Model(Model { key_env: Some(variable), .. }) if !is_variable_name(&variable) => Err(format!(
                    "agent `{name}`: `key_env` is the name of a variable, such as OPENAI_API_KEY, and never the key"
                )),
                Agent::Model(Model { url: Some(it), .. })
                    if !reqwest::Url::parse(&it).is_ok_and(|url| url.scheme().starts_with("http")) =>
                {
                    Err(format!("agent `{name}`: its `url` must start with http:// or https://"))
                }
                agent => Ok((name, agent)),
            }
        };
        let crew =
            Self { agents: file.agents.into_iter().map(read).collect::<Result<_, String>>()?, default: file.default };
        match crew.default.as_ref().filter(|name| !crew.agents.contains_key(*name)) {
            Some(name) => Err(format!("the default, `{name}`, is not among the agents")),
            None => Ok(crew),
        }
    }

    /// The configured agent of this name; or, if the user `chose` it themselves, a preset.
    pub fn agent(&self, name: &str, chose: bool) -> Result<Agent, String> {
        let configured =
            self.agents.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, agent)| agent.clone());
        configured.or_else(|| Agent::preset(name).filter(|_| chose)).ok_or_else(|| {
            let known: String = self.agents.keys().map(|name| format!("{name}, ")).collect();
            format!("there is no agent `{name}`; use {known}{PRESETS}, or add one with `twe setup`")
        })
    }

    pub fn takes(&self) -> Takes {
        let modes = Mode::ALL.into_iter().filter(|mode| self.choose(*mode, |_| 0).is_some()).collect();
        Takes { names: self.agents.keys().cloned().collect(), modes }
    }

    /// Whether one of these agents would do a task.
    pub fn would_take(&self, task: &Task) -> bool {
        task.agent
            .as_ref()
            .map_or(self.choose(task.mode, |_| 0).is_some(), |name| task.is_chosen || self.agent(name, false).is_ok())
    }

    /// For a task that names no agent: of those that suit its mode, the default, or else the least busy.
    pub fn choose(&self, mode: Mode, load: impl Fn(&str) -> usize) -> Option<&str> {
        let is_model = |agent: &Agent| matches!(agent, Agent::Model(_));
        let able = self
            .agents
            .iter()
            .filter(|(_, agent)| !is_model(agent) || !matches!(mode, Mode::HeadlessAgent | Mode::InteractiveAgent));
        let rank = |(name, agent): &(&String, &Agent)| {
            (
                matches!(mode, Mode::Oneshot | Mode::Chat) && !is_model(agent),
                self.default.as_ref() != Some(name),
                load(name),
            )
        };
        able.min_by_key(rank).map(|(name, _)| name.as_str())
    }
}
