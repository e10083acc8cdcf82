//! Whose credential each variable is, so that a command agent is given only its own.

use std::path::Path;

use crate::{Agent, Command, Crew};

const SPEECH_KEY: &str = "TWE_SPEECH_KEY";
const SPEECH_URL: &str = "TWE_SPEECH_URL";
/// The address may hold a password, and the others lead to files that do.
const NATS_VARIABLES: [&str; 4] = ["TWE_NATS", "TWE_NATS_CREDS", "TWE_NATS_CERT", "TWE_NATS_KEY_FILE"];
/// It signs in to any provider.
const ANY_PROVIDERS_PROGRAM: &str = "opencode";

/// A preset's program, and the variables that it signs in with.
struct Program {
    name: &'static str,
    keys: &'static [&'static str],
}

/// twe's own calls of a provider use the first of each.
const PROGRAMS: [Program; 3] = [
    Program { name: "claude", keys: &["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"] },
    Program { name: "codex", keys: &["OPENAI_API_KEY", "CODEX_API_KEY"] },
    Program { name: "gemini", keys: &["GEMINI_API_KEY", "GOOGLE_API_KEY"] },
];

impl Command {
    fn runs(&self, program: &str) -> bool {
        self.command.first().is_some_and(|path| Path::new(path).ends_with(program))
    }

    /// The variables that it was set up with, and those of its program.
    fn keys(&self) -> Vec<&str> {
        let programs = PROGRAMS.iter().filter(|program| self.runs(program.name));
        let usual = programs.flat_map(|program| program.keys).copied();
        self.pass_env.iter().map(String::as_str).chain(usual).collect()
    }
}

impl Agent {
    fn keys(&self) -> Vec<&str> {
        match self {
            Self::Model(model) => model.key_variable().into_iter().collect(),
            Self::Command(command) => command.keys(),
        }
    }
}

impl Crew {
    /// The variables that hold a key of twe's or of any agent's.
    pub(crate) fn key_variables(&self) -> Vec<String> {
        let configured = self.agents.values().flat_map(Agent::keys);
        let usual = PROGRAMS.iter().flat_map(|program| program.keys).copied();
        configured.chain(usual).chain([SPEECH_KEY]).map(str::to_owned).collect()
    }

    /// The variables that `command` must not inherit.
    pub(crate) fn withheld_from(&self, command: &Command) -> Vec<String> {
        let mut own = command.keys();
        if command.runs(ANY_PROVIDERS_PROGRAM) {
            let taken: Vec<_> = self.agents.values().flat_map(Agent::keys).collect();
            own.extend(PROGRAMS.iter().map(|program| program.keys[0]).filter(|key| !taken.contains(key)));
        }
        let mut withheld = self.key_variables();
        withheld.extend(NATS_VARIABLES.map(str::to_owned));
        // With a password or a query, the address is a credential itself.
        if std::env::var(SPEECH_URL).is_ok_and(|url| url.contains(['@', '?'])) {
            withheld.push(SPEECH_URL.into());
        }
        withheld.retain(|name| !own.contains(&name.as_str()));
        withheld
    }
}
