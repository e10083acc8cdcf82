//! What the live view holds.

use std::{collections::BTreeSet, sync::Arc};

use twe_engine::Host;
use twe_flow::Phase;
use twe_workspace::{Actor, Result, RunView, WorktreeStatus};

use crate::{
    details::Tab,
    dialog::Dialog,
    tree::{Column, Row, tree},
};

/// What the loop does after a key.
#[derive(Debug, PartialEq)]
pub enum Next {
    Stay,
    Quit,
    /// Hands the terminal to this command for a while.
    Run(Vec<String>),
}

pub struct Screen {
    pub(crate) host: Arc<Host>,
    pub(crate) actor: Actor,
    pub(crate) view: RunView,
    pub(crate) rows: Vec<Row>,
    pub(crate) cursor: usize,
    /// Steps' ids.
    pub(crate) selected: BTreeSet<String>,
    pub(crate) columns: Vec<Column>,
    pub(crate) tab: Tab,
    pub(crate) details: String,
    /// Lines from the top of the details, or for the log from its end.
    pub(crate) scroll: usize,
    pub(crate) worktree: Option<Result<WorktreeStatus>>,
    pub(crate) dialog: Option<Dialog>,
    pub(crate) message: String,
    /// What is wrong with the plan's files.
    pub(crate) problem: Option<String>,
}

impl Screen {
    pub fn new(host: Arc<Host>, actor: Actor, run: i64) -> Result<Self> {
        let mut screen = Self {
            view: host.workspace.run_view(run)?,
            host,
            actor,
            rows: Vec::new(),
            cursor: 0,
            selected: BTreeSet::new(),
            columns: vec![Column::Job, Column::Mode, Column::State, Column::Agent, Column::Time],
            tab: Tab::Result,
            details: String::new(),
            scroll: 0,
            worktree: None,
            dialog: None,
            message: String::new(),
            problem: None,
        };
        screen.look_around();
        let wants_a_person =
            |row: &Row| matches!(screen.view.steps[row.step].phase, Phase::Approval | Phase::Chatting | Phase::Failed);
        screen.cursor = screen.rows.iter().position(wants_a_person).unwrap_or(0);
        screen.refresh();
        Ok(screen)
    }

    /// The step under the cursor.
    pub(crate) fn step(&self) -> Option<usize> {
        self.rows.get(self.cursor).map(|row| row.step)
    }

    pub fn say(&mut self, message: impl ToString) {
        self.message = message.to_string();
    }

    /// Takes in edits to the plan's files, and the worktree's state.
    pub fn look_around(&mut self) {
        self.problem = self.host.workspace.reread_run(self.view.run.id).err().map(|error| error.to_string());
        self.refresh();
        self.worktree = self.view.run.worktree.as_ref().map(|worktree| worktree.status());
        self.details = self.tab.text(self);
    }

    /// Reads the run again, and keeps the cursor on its step.
    pub fn refresh(&mut self) {
        let id = self.step().map(|at| self.view.steps[at].id.clone());
        match self.host.workspace.run_view(self.view.run.id) {
            Ok(view) => self.view = view,
            Err(error) => self.say(error),
        }
        self.rows = tree(&self.view);
        self.cursor = self.rows.iter().position(|row| Some(&self.view.steps[row.step].id) == id.as_ref()).unwrap_or(0);
        self.details = self.tab.text(self);
    }
}
