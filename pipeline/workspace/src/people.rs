//! Who is acting, their tokens, and the workspace's settings.

use std::{fs, io::Write, os::unix::fs::OpenOptionsExt, os::unix::fs::PermissionsExt};

use rusqlite::params;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use twe_flow::check_name;
use twe_store::IoContext;

use crate::{Error, Millis, Result, Topic, Workspace, database::Tx, now};

#[derive(Debug, Clone, PartialEq)]
pub enum Actor {
    Person,
    Agent(String),
}

impl Actor {
    pub fn agent(&self) -> Option<&str> {
        match self {
            Self::Person => None,
            Self::Agent(name) => Some(name),
        }
    }

    pub fn must_be_person(&self, to: &str) -> Result<()> {
        self.agent()
            .map_or(Ok(()), |name| Err(Error::Forbidden(format!("only a person can {to}, and `{name}` is an agent"))))
    }

    /// A person can act on anything, and an agent on what it made.
    pub(crate) fn must_own(&self, owner: Option<&str>, what: &str) -> Result<()> {
        match self.agent() {
            Some(name) if !owner.is_some_and(|owner| owner.eq_ignore_ascii_case(name)) => Err(Error::Forbidden(
                format!("an agent can change only what it made, and `{name}` did not make {what}"),
            )),
            _ => Ok(()),
        }
    }
}

/// An agent that has connected, or has a token.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SeenAgent {
    pub name: String,
    pub seen: Option<Millis>,
    /// 1 if it has a token, else 0.
    pub tokens: u32,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    /// How many steps run at once, across all runs.
    pub slots: u32,
    /// Seconds that a claim lasts without a heartbeat.
    pub lease: u32,
}

pub fn secret() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)
        .map_err(|error| Error::Conflict(format!("the system gave no random bytes: {error}")))?;
    Ok(blake3::Hash::from_bytes(bytes).to_hex()[..40].into())
}

/// Tokens are stored and compared as hashes, so neither the database nor a comparison's time gives one away.
fn hashed(token: &str) -> String {
    blake3::hash(token.as_bytes()).to_hex().to_string()
}

/// A key that follows from a token, and does not lead back to it.
pub fn derived_key(token: &str) -> String {
    hashed(&format!("key:{token}"))[..32].into()
}

impl Tx<'_> {
    pub fn settings(&self) -> Result<Settings> {
        let value =
            |name| Ok::<_, Error>(self.first("SELECT value FROM settings WHERE name = ?", [name])?.unwrap_or(1));
        Ok(Settings { slots: value("slots")?, lease: value("lease")? })
    }

    pub fn saw(&self, agent: &str) -> Result<()> {
        check_name(agent).map_err(Error::Invalid)?;
        let sql = "INSERT INTO agents (name, seen) VALUES (?1, ?2)
                   ON CONFLICT DO UPDATE SET seen = ?2 WHERE coalesce(seen, 0) < ?2 - 10000";
        if self.run(sql, params![agent, now()])? > 0 { self.changed(Topic::Agent, agent) } else { Ok(()) }
    }
}

impl Workspace {
    pub fn settings(&self) -> Result<Settings> {
        self.read(|tx| tx.settings())
    }

    pub fn set_settings(&self, actor: &Actor, Settings { slots, lease }: Settings) -> Result<()> {
        actor.must_be_person("change the settings")?;
        if !(1..=256).contains(&slots) || !(1..=86_400).contains(&lease) {
            return Err(Error::Invalid("there are 1 to 256 slots, and a lease lasts 1 to 86,400 seconds".into()));
        }
        self.write(|tx| {
            tx.run("REPLACE INTO settings VALUES ('slots', ?), ('lease', ?)", [slots, lease])?;
            tx.changed(Topic::Agent, "")
        })
    }

    pub fn seen_agents(&self) -> Result<Vec<SeenAgent>> {
        self.read(|tx| tx.all("SELECT name, seen, token IS NOT NULL AS tokens FROM agents ORDER BY name", []))
    }

    /// The user's token, from a file that only they can read. It is made on first use.
    pub fn person_token(&self) -> Result<String> {
        let path = self.path("token");
        self.write(|_| {
            // One that others can read, such as one that came with a clone, is no secret.
            let is_private = path.symlink_metadata().is_ok_and(|meta| meta.permissions().mode() & 0o077 == 0);
            if let Some(token) = fs::read_to_string(&path).ok().filter(|token| is_private && token.trim().len() >= 32) {
                return Ok(token.trim().into());
            }
            fs::remove_file(&path).ok();
            let (token, file) = (secret()?, fs::File::options().write(true).create_new(true).mode(0o600).open(&path));
            file.and_then(|mut file| writeln!(file, "{token}")).writing(&path)?;
            Ok(token)
        })
    }

    /// A new token for an agent, in place of any that it had. It cannot be shown again.
    pub fn grant_token(&self, actor: &Actor, agent: &str) -> Result<String> {
        actor.must_be_person("give out tokens")?;
        check_name(agent).map_err(Error::Invalid)?;
        let token = secret()?;
        self.write(|tx| {
            tx.run(
                "INSERT INTO agents (name, token) VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET token = ?2",
                [agent, &hashed(&token)],
            )?;
            tx.changed(Topic::Agent, agent)
        })?;
        Ok(token)
    }

    pub fn revoke_token(&self, actor: &Actor, agent: &str) -> Result<()> {
        actor.must_be_person("revoke tokens")?;
        self.write(|tx| {
            match tx.run("UPDATE agents SET token = NULL WHERE name = ? AND token IS NOT NULL", [agent])? {
                0 => Err(Error::NotFound(format!("`{agent}` has no token"))),
                _ => tx.changed(Topic::Agent, agent),
            }
        })
    }

    /// Whose token this is, given the user's own.
    pub fn bearer(&self, token: &str, person_token: &str) -> Result<Option<Actor>> {
        if hashed(token) == hashed(person_token) {
            return Ok(Some(Actor::Person));
        }
        self.read(|tx| Ok(tx.first("SELECT name FROM agents WHERE token = ?", [hashed(token)])?.map(Actor::Agent)))
    }
}
