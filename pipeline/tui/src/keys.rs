//! What each key does.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use twe_flow::{Mode, Phase, Step};
use twe_workspace::{Error, Result};

use crate::{
    Next, Screen,
    details::Tab,
    dialog::{Dialog, Field},
    tree::Column,
};

const HELP: &str = "\
↑ ↓     move             space   select
r       run the selected jobs, or this one; in a chat, its next turn
a       approve          x       send back with a note
A       add a job        Y       change the mode
c       complete a chat or an interactive session
Enter   join an interactive session
e       edit the job's file
Tab     the next page of details (or 1 to 6); PgUp, PgDn scroll
T       pick the columns s       stop the run
M       merge the worktree
C-x     finish: remove the worktree and its branch
q       quit";

fn notes(text: &str) -> Vec<Field> {
    text.lines().map(|line| Field::Note(line.into())).collect()
}

fn modes(chosen: Mode) -> Field {
    Field::Choice("Mode", Mode::ALL.map(Mode::name).into(), chosen as usize)
}

impl Screen {
    pub fn press(&mut self, key: KeyEvent) -> Next {
        self.message.clear();
        let is_break = key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL);
        let result = match self.dialog.take() {
            Some(_) if is_break => Ok(Next::Quit),
            Some(_) if key.code == KeyCode::Esc => Ok(Next::Stay),
            Some(dialog) if key.code == KeyCode::Enter => {
                let result = (dialog.submit)(self, &dialog.fields);
                // What was typed is not lost to a refusal.
                self.dialog =
                    Some(dialog).filter(|it| result.is_err() && it.fields.iter().any(|field| !field.text().is_empty()));
                result
            }
            Some(dialog) if dialog.title == "Keys" => Ok(Next::Stay),
            Some(mut dialog) => {
                dialog.edit(key);
                self.dialog = Some(dialog);
                return Next::Stay;
            }
            None => self.act(if is_break { KeyCode::Char('q').into() } else { key }),
        };
        self.refresh();
        result.unwrap_or_else(|error| {
            self.say(error);
            Next::Stay
        })
    }

    fn open(
        &mut self,
        title: impl ToString,
        fields: Vec<Field>,
        submit: impl Fn(&mut Self, &[Field]) -> Result<()> + 'static,
    ) {
        self.dialog =
            Some(Dialog::new(title, fields, move |screen, fields| submit(screen, fields).map(|()| Next::Stay)));
    }

    fn act(&mut self, key: KeyEvent) -> Result<Next> {
        let (run, last) = (self.view.run.id, self.rows.len().saturating_sub(1));
        let is_running = self.view.steps.iter().any(|step| step.phase == Phase::Running);
        let towards_end = if self.tab == Tab::Log { -5 } else { 5 };
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Char('x'), true) => self.open(
                "Finish the plan?",
                notes("Its worktree and branch are removed, unless work would be lost."),
                move |it, _| it.host.workspace.finish_run(&it.actor, run).map(|said| it.say(said)),
            ),
            (_, true) => {}
            (KeyCode::Char('q'), _) if is_running => {
                let note = notes("Jobs that this view is running end now,\nand start again with the next twe.");
                self.dialog = Some(Dialog::new("Quit?", note, |_, _| Ok(Next::Quit)));
            }
            (KeyCode::Char('q'), _) => return Ok(Next::Quit),
            (KeyCode::Up | KeyCode::Char('k'), _) => (self.cursor, self.scroll) = (self.cursor.saturating_sub(1), 0),
            (KeyCode::Down | KeyCode::Char('j'), _) => (self.cursor, self.scroll) = ((self.cursor + 1).min(last), 0),
            (KeyCode::Home | KeyCode::Char('g'), _) => self.cursor = 0,
            (KeyCode::End | KeyCode::Char('G'), _) => self.cursor = last,
            (KeyCode::Tab | KeyCode::Right, _) => (self.tab, self.scroll) = (Tab::ALL[(self.tab as usize + 1) % 6], 0),
            (KeyCode::BackTab | KeyCode::Left, _) => {
                (self.tab, self.scroll) = (Tab::ALL[(self.tab as usize + 5) % 6], 0)
            }
            (KeyCode::Char(digit @ '1'..='6'), _) => {
                (self.tab, self.scroll) = (Tab::ALL[digit as usize - '1' as usize], 0)
            }
            (KeyCode::PageDown, _) => self.scroll = self.scroll.saturating_add_signed(towards_end),
            (KeyCode::PageUp, _) => self.scroll = self.scroll.saturating_add_signed(-towards_end),
            (KeyCode::Char('?'), _) => self.open("Keys", notes(HELP), |_, _| Ok(())),
            (KeyCode::Char('A'), _) => self.add_job(),
            (KeyCode::Char('T'), _) => {
                let ticks = Column::ALL[1..].iter().map(|it| Field::Tick(format!("{it:?}"), self.columns.contains(it)));
                self.open("Columns", ticks.collect(), |it, fields| {
                    let ticked = Column::ALL[1..].iter().zip(fields).filter(|(_, field)| field.is_ticked());
                    it.columns = [Column::Job].into_iter().chain(ticked.map(|(column, _)| *column)).collect();
                    Ok(())
                });
            }
            (KeyCode::Char('M'), _) => self.host.workspace.merge_run(&self.actor, run).map(|said| self.say(said))?,
            (KeyCode::Char('s'), _) => {
                self.open("Stop the run?", notes("Its tasks stay on the board."), move |it, _| {
                    it.host.workspace.stop(&it.actor, run)
                })
            }
            (code, _) => return self.step().map_or(Ok(Next::Stay), |at| self.act_on(at, code)),
        }
        Ok(Next::Stay)
    }

    fn act_on(&mut self, at: usize, code: KeyCode) -> Result<Next> {
        let (host, run) = (self.host.clone(), self.view.run.id);
        let (workspace, step, def) = (&host.workspace, self.view.steps[at].clone(), self.view.flow.steps[at].clone());
        match code {
            KeyCode::Char(' ') => _ = self.selected.remove(&step.id) || self.selected.insert(step.id),
            KeyCode::Char('r') => {
                let ids: Vec<_> =
                    if self.selected.is_empty() { vec![step.id] } else { self.selected.iter().cloned().collect() };
                workspace.start_steps(&self.actor, run, &ids)?;
                self.selected.clear();
                if !host.is_under_way(run)? && !workspace.startable_tasks(run)?.is_empty() {
                    self.say("No agent that can take it is set up: run `twe setup`, or answer it with `twe task`.");
                }
            }
            KeyCode::Char('a') => _ = workspace.decide(&self.actor, run, Some(&step.id), Some(&step.inputs), None)?,
            KeyCode::Char('x') => {
                self.open("Send it back", vec![Field::Text("Note", String::new())], move |it, fields| {
                    it.host
                        .workspace
                        .decide(&it.actor, run, Some(&step.id), Some(&step.inputs), Some(fields[0].text()))
                        .map(drop)
                })
            }
            KeyCode::Char('c') => workspace.complete_step(&self.actor, run, &step.id)?,
            KeyCode::Char('Y') if !def.is_task() => {
                return Err(Error::Invalid("only a job that an agent does has a mode".into()));
            }
            KeyCode::Char('Y') => self.open(def.name(), vec![modes(def.mode)], move |it, fields| {
                it.host.workspace.edit_run(&it.actor, run, None, |flow| {
                    flow.steps
                        .iter_mut()
                        .filter(|it| it.id == step.id)
                        .for_each(|it| it.mode = Mode::ALL[fields[0].choice()]);
                    Ok(())
                })
            }),
            KeyCode::Char('e') => {
                // The editor's name is a shell's words, and the file is only ever an argument.
                let file = twe_store::path_text::encode(&workspace.run_folder(&self.view.run).join(&step.file));
                return Ok(Next::Run(["sh", "-c", "${VISUAL:-${EDITOR:-vi}} \"$0\"", &file].map(str::to_owned).into()));
            }
            KeyCode::Enter if (step.phase, def.mode) == (Phase::Running, Mode::InteractiveAgent) => {
                return Ok(Next::Run(twe_agents::attach_command(workspace, step.work.task.unwrap_or_default()).into()));
            }
            _ => {}
        }
        Ok(Next::Stay)
    }

    fn add_job(&mut self) {
        let (run, steps) = (self.view.run.id, &self.view.flow.steps);
        let is_chosen = |at: usize| {
            if self.selected.is_empty() { self.step() == Some(at) } else { self.selected.contains(&steps[at].id) }
        };
        let ids: Vec<_> = steps.iter().map(|step| step.id.clone()).collect();
        let head = [
            Field::Text("Title", String::new()),
            Field::Text("Prompt", String::new()),
            modes(Mode::Oneshot),
            Field::Note("After".into()),
        ];
        let fields = head
            .into_iter()
            .chain(steps.iter().enumerate().map(|(at, step)| Field::Tick(step.name().into(), is_chosen(at))))
            .collect();
        self.open("Add a job", fields, move |it, fields| {
            let inputs =
                ids.iter().zip(&fields[4..]).filter(|(_, field)| field.is_ticked()).map(|(id, _)| id.clone()).collect();
            let step = Step {
                title: fields[0].text().into(),
                prompt: fields[1].text().into(),
                mode: Mode::ALL[fields[2].choice()],
                inputs,
                ..Step::default()
            };
            let id = it.host.workspace.add_step(&it.actor, run, step)?;
            it.refresh();
            it.cursor = it.rows.iter().position(|row| it.view.steps[row.step].id == id).unwrap_or(0);
            Ok(())
        });
    }
}
