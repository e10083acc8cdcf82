//! Small forms over the view: fields of text, choices and ticks.

use ratatui::{
    crossterm::event::{KeyCode, KeyEvent, KeyModifiers},
    style::Stylize,
    text::Line,
};
use twe_workspace::Result;

use crate::{Next, Screen};

pub enum Field {
    Text(&'static str, String),
    /// Its options, and the one that is chosen.
    Choice(&'static str, Vec<&'static str>, usize),
    Tick(String, bool),
    /// Only to read.
    Note(String),
}

impl Field {
    pub fn text(&self) -> &str {
        if let Self::Text(_, text) = self { text.trim() } else { "" }
    }

    pub fn choice(&self) -> usize {
        if let Self::Choice(.., chosen) = self { *chosen } else { 0 }
    }

    pub fn is_ticked(&self) -> bool {
        matches!(self, Self::Tick(_, true))
    }
}

type Submit = Box<dyn Fn(&mut Screen, &[Field]) -> Result<Next>>;

pub struct Dialog {
    pub title: String,
    pub fields: Vec<Field>,
    pub focus: usize,
    pub submit: Submit,
}

impl Dialog {
    pub fn new(
        title: impl ToString,
        fields: Vec<Field>,
        submit: impl Fn(&mut Screen, &[Field]) -> Result<Next> + 'static,
    ) -> Self {
        let focus = fields.iter().position(|field| !matches!(field, Field::Note(_))).unwrap_or(0);
        Self { title: title.to_string(), fields, focus, submit: Box::new(submit) }
    }

    /// Any key but Enter and Esc.
    pub fn edit(&mut self, key: KeyEvent) {
        let usable = |at: &usize| !matches!(self.fields[*at], Field::Note(_));
        let (next, before) = ((self.focus + 1..self.fields.len()).find(usable), (0..self.focus).rfind(usable));
        match (key.code, self.fields.get_mut(self.focus)) {
            (KeyCode::Down | KeyCode::Tab, _) => self.focus = next.unwrap_or(self.focus),
            (KeyCode::Up | KeyCode::BackTab, _) => self.focus = before.unwrap_or(self.focus),
            (KeyCode::Char(c), Some(Field::Text(_, text))) if !key.modifiers.contains(KeyModifiers::CONTROL) => {
                text.push(c)
            }
            (KeyCode::Backspace, Some(Field::Text(_, text))) => _ = text.pop(),
            (KeyCode::Char(' '), Some(Field::Tick(_, is_ticked))) => *is_ticked = !*is_ticked,
            (KeyCode::Right | KeyCode::Char(' ' | 'Y'), Some(Field::Choice(_, all, chosen))) => {
                *chosen = (*chosen + 1) % all.len()
            }
            (KeyCode::Left, Some(Field::Choice(_, all, chosen))) => *chosen = (*chosen + all.len() - 1) % all.len(),
            _ => {}
        }
    }

    pub fn lines(&self, room: usize) -> Vec<Line<'_>> {
        let line = |(at, field): (usize, &Field)| {
            let has_focus = at == self.focus && !matches!(field, Field::Note(_));
            let text = match field {
                Field::Text(label, text) => {
                    let hidden = text.chars().count().saturating_sub(room.saturating_sub(10));
                    format!(
                        "{label:<8}{}{}",
                        text.chars().skip(hidden).collect::<String>(),
                        if has_focus { "▏" } else { "" }
                    )
                }
                Field::Choice(label, all, chosen) => format!("{label:<8}◂ {} ▸", all[*chosen]),
                Field::Tick(label, is_ticked) => format!("[{}] {label}", if *is_ticked { 'x' } else { ' ' }),
                Field::Note(text) => text.clone(),
            };
            let line = Line::raw(crate::plain(&text));
            if has_focus { line.cyan().bold() } else { line }
        };
        self.fields.iter().enumerate().map(line).collect()
    }
}
