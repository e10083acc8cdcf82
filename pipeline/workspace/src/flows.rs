//! The workspace's own flows and templates, and the built-in ones that they can stand in for.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;
use twe_flow::{Flow, Folder, StepType, check_name};
use twe_starters::{FLOWS, TEMPLATES};
use twe_store::read_text;

use crate::{Actor, Error, Result, Topic, Workspace, database::Tx};

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StoredFlow {
    pub name: String,
    /// It is built in. Saving under its name makes the workspace's own.
    pub is_starter: bool,
    /// The agent that made it.
    pub owner: Option<String>,
    /// Send it back when saving, to be told of a change made elsewhere.
    pub revision: String,
    pub flow: Flow,
    #[serde(skip)]
    pub folder: Option<PathBuf>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FlowSummary {
    pub name: String,
    pub title: String,
    pub description: String,
    pub steps: usize,
    pub is_starter: bool,
    pub owner: Option<String>,
    /// Why its files cannot be read.
    pub error: Option<String>,
}

impl StoredFlow {
    /// The flow in any folder.
    pub fn read(folder: PathBuf) -> Result<Self> {
        let (flow, name) =
            (Folder::read(&folder)?.flow, folder.file_name().unwrap_or_default().to_string_lossy().into_owned());
        Ok(Self { name, is_starter: false, owner: None, revision: flow.revision(), flow, folder: Some(folder) })
    }
}

pub fn check_revision(based_on: Option<&str>, current: &Flow) -> Result<()> {
    match based_on {
        Some(revision) if revision != current.revision() => {
            Err(Error::Conflict("the flow has been changed elsewhere".into()))
        }
        _ => Ok(()),
    }
}

impl Tx<'_> {
    fn flow_names(&self) -> Vec<String> {
        let folders =
            self.workspace.path("flows").read_dir().into_iter().flatten().flatten().filter(|it| it.path().is_dir());
        let mut names: Vec<_> =
            folders.flat_map(|it| it.file_name().into_string()).filter(|it| check_name(it).is_ok()).collect();
        names.sort();
        let starters = FLOWS.iter().map(|it| it.name.to_owned()).filter(|name| !names.contains(name));
        starters.collect::<Vec<_>>().into_iter().chain(names).collect()
    }

    pub fn flow(&self, name: &str) -> Result<StoredFlow> {
        let names = self.flow_names();
        let found = names.iter().find(|it| *it == name).or(names.iter().rfind(|it| twe_script::same_name(it, name)));
        let name = found.ok_or_else(|| Error::unknown("flow", name, names.iter().map(String::as_str)))?;
        let folder = self.workspace.path("flows").join(name);
        match FLOWS.iter().find(|starter| starter.name == name && !folder.is_dir()) {
            Some(starter) => {
                let flow = Folder::parse(starter.files.iter().copied())?.flow;
                Ok(StoredFlow {
                    name: name.clone(),
                    is_starter: true,
                    owner: None,
                    revision: flow.revision(),
                    flow,
                    folder: None,
                })
            }
            None => Ok(StoredFlow { owner: self.owner(name)?, ..StoredFlow::read(folder)? }),
        }
    }

    fn owner(&self, flow: &str) -> Result<Option<String>> {
        self.first("SELECT agent FROM owners WHERE flow = ?", [flow])
    }

    /// Refuses what would only fail later, and what an agent may not name.
    pub fn check_references(&self, actor: &Actor, flow: &Flow) -> Result<()> {
        for step in &flow.steps {
            let placed = |error: Error| {
                Error::Flow(twe_flow::Problem { step: Some(step.id.clone()), ..twe_flow::Problem::new(error) }.into())
            };
            step.template.iter().try_for_each(|name| self.workspace.template(name).map(drop)).map_err(placed)?;
            for image in step.images.iter().filter(|image| {
                step.kind == StepType::Image && (actor.agent().is_some() || image.starts_with("media:"))
            }) {
                self.media(image).map_err(placed)?;
            }
        }
        Ok(())
    }
}

impl Workspace {
    pub fn flows(&self) -> Result<Vec<FlowSummary>> {
        let summary = |tx: &Tx<'_>, name: String| {
            let (found, owner) = (tx.flow(&name), tx.owner(&name)?);
            let (error, is_starter) =
                (found.as_ref().err().map(Error::to_string), found.as_ref().is_ok_and(|it| it.is_starter));
            let Flow { title, description, steps, .. } = found.map(|it| it.flow).unwrap_or_default();
            let title = if title.is_empty() { name.clone() } else { title };
            Ok(FlowSummary { name, title, description, steps: steps.len(), is_starter, owner, error })
        };
        self.read(|tx| tx.flow_names().into_iter().map(|name| summary(tx, name)).collect())
    }

    pub fn flow(&self, name: &str) -> Result<StoredFlow> {
        self.read(|tx| tx.flow(name))
    }

    /// With `based_on`, refuses if the flow's revision is another; an empty one means that the flow must be new.
    pub fn save_flow(&self, actor: &Actor, name: &str, flow: &Flow, based_on: Option<&str>) -> Result<StoredFlow> {
        self.save_flow_from(actor, name, flow, based_on, None)
    }

    /// Saves a copy of `source`, with its comments, and with its images as handles.
    pub fn copy_flow(
        &self,
        actor: &Actor,
        name: &str,
        source: &StoredFlow,
        based_on: Option<&str>,
    ) -> Result<StoredFlow> {
        self.save_flow_from(actor, name, &self.with_handles(source)?, based_on, source.folder.as_deref())
    }

    fn save_flow_from(
        &self,
        actor: &Actor,
        name: &str,
        flow: &Flow,
        based_on: Option<&str>,
        source: Option<&Path>,
    ) -> Result<StoredFlow> {
        check_name(name).map_err(Error::Invalid)?;
        self.write(|tx| {
            let existing = tx.flow_names().into_iter().rfind(|it| twe_script::same_name(it, name));
            match (&existing, based_on) {
                (Some(name), Some("")) => {
                    return Err(Error::Conflict(format!("there is a flow called `{name}` already")));
                }
                (Some(name), _) => actor.must_own(tx.owner(name)?.as_deref(), &format!("the flow `{name}`"))?,
                (None, Some("") | None) => _ = tx.run("DELETE FROM owners WHERE flow = ?", [name])?,
                (None, Some(_)) => return Err(Error::Conflict("the flow has been deleted elsewhere".into())),
            }
            if let (Some(name), Some(_)) = (&existing, based_on) {
                check_revision(based_on, &tx.flow(name)?.flow)?;
            }
            let name = existing.as_deref().unwrap_or(name);
            tx.check_references(actor, flow)?;
            Folder::write_copy(&self.path("flows").join(name), flow, source)?;
            actor.agent().map(|agent| tx.run("REPLACE INTO owners VALUES (?, ?)", [name, agent])).transpose()?;
            tx.changed(Topic::Flow, name)?;
            tx.flow(name)
        })
    }

    /// Its runs stay. A starter that it stood in for comes back. Gives the place of its folder's other files.
    pub fn delete_flow(&self, actor: &Actor, name: &str) -> Result<Option<PathBuf>> {
        self.write(|tx| {
            let folder = self.path("flows").join(name);
            if check_name(name).is_err() || !folder.is_dir() {
                return Err(Error::NotFound(format!("this workspace has no flow of its own called `{name}`")));
            }
            actor.must_own(tx.owner(name)?.as_deref(), &format!("the flow `{name}`"))?;
            let sql = "SELECT id FROM schedules WHERE action ->> 'flow' = ? AND (next IS NOT NULL OR paused)";
            if let Some(id) = tx.first::<i64>(sql, [name])?.filter(|_| FLOWS.iter().all(|starter| starter.name != name))
            {
                return Err(Error::Conflict(format!("schedule {id} runs `{name}`; delete or change that first")));
            }
            let mut own = Folder::file_names(&folder)?;
            own.retain(|name| !folder.join(name).is_dir());
            let kept = self.remove_folder(&folder, &own)?;
            tx.run("DELETE FROM owners WHERE flow = ?", [name])?;
            tx.changed(Topic::Flow, name)?;
            Ok(kept)
        })
    }

    pub fn templates(&self) -> Vec<String> {
        let own = self.path("templates").read_dir().into_iter().flatten().flatten();
        let own = own.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".md")?.to_owned()));
        let mut names: Vec<_> = own.chain(TEMPLATES.iter().map(|(name, _)| (*name).to_owned())).collect();
        names.sort();
        names.dedup();
        names
    }

    pub fn template(&self, name: &str) -> Result<String> {
        let names = self.templates();
        let found = names.iter().find(|it| twe_script::same_name(it, name));
        let name = found.ok_or_else(|| Error::unknown("template", name, names.iter().map(String::as_str)))?;
        let path = self.path("templates").join(format!("{name}.md"));
        match TEMPLATES.iter().find(|(known, _)| known == name && !path.exists()) {
            Some((_, text)) => Ok((*text).into()),
            None => Ok(read_text(&path)?),
        }
    }
}
