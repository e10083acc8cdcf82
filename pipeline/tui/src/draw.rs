//! The live view's layout.

use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::{Color, Style, Stylize},
    text::Line,
    widgets::{Block, BorderType, Borders, Cell, Clear, Padding, Paragraph, Row, Table, TableState, Tabs, Wrap},
};
use twe_flow::Phase;

use crate::{
    Screen,
    details::Tab,
    dialog::Dialog,
    plain,
    text::{heading, width},
    tree::Column,
    worktree_line,
};

const HINTS: &str = "space select  r run  a approve  A add  c complete  M merge  ? keys  q quit";

fn colour(phase: Phase) -> Color {
    match phase {
        Phase::Waiting | Phase::Ready => Color::Reset,
        Phase::Approval | Phase::Chatting | Phase::Posted => Color::Yellow,
        Phase::Running => Color::Cyan,
        Phase::Done => Color::Green,
        Phase::Failed => Color::Red,
    }
}

fn wrapped(text: &str) -> Paragraph<'_> {
    Paragraph::new(text).wrap(Wrap { trim: false })
}

impl Screen {
    pub fn draw(&mut self, frame: &mut Frame<'_>) {
        let area = frame.area();
        let message =
            plain(Some(&self.message).filter(|it| !it.is_empty()).or(self.problem.as_ref()).map_or("", String::as_str));
        let footer = if message.is_empty() { Paragraph::new(HINTS).dim() } else { wrapped(&message).yellow() };
        let jobs = (self.rows.len() + 2).min(usize::from(area.height / 2)) as u16;
        let heights = [
            Constraint::Length(1),
            Constraint::Length(jobs),
            Constraint::Fill(1),
            Constraint::Length(footer.line_count(area.width).clamp(1, 6) as u16),
        ];
        let [top, table, details, bottom] = Layout::vertical(heights).areas(area);

        let worktree = self.view.run.worktree.as_ref().and(self.worktree.as_ref());
        let is_dirty = worktree.is_some_and(|status| !status.as_ref().is_ok_and(|it| it.uncommitted.is_empty()));
        let (title, state) = (heading(&self.view), worktree.map(worktree_line).unwrap_or_default());
        let [left, right] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(width(&state) as u16)]).spacing(1).areas(top);
        frame.render_widget(Line::raw(title).bold(), left);
        frame.render_widget(Line::raw(state).fg(if is_dirty { Color::Yellow } else { Color::Green }), right);
        self.draw_jobs(frame, table);
        self.draw_details(frame, details);
        frame.render_widget(footer, bottom);
        self.dialog.iter().for_each(|dialog| draw_dialog(dialog, frame, table.union(details)));
    }

    fn draw_jobs(&self, frame: &mut Frame<'_>, area: Rect) {
        let cells = |row| self.columns.iter().map(|column| plain(&column.cell(&self.view, row))).collect::<Vec<_>>();
        let texts: Vec<_> = self.rows.iter().map(cells).collect();
        let widths = self.columns.iter().enumerate().map(|(at, column)| {
            let widest =
                texts.iter().map(|row| width(&row[at])).chain([format!("{column:?}").len()]).max().unwrap_or(0) as u16;
            if *column == Column::Job {
                Constraint::Min(widest.min(area.width * 2 / 5))
            } else {
                Constraint::Length(widest)
            }
        });
        let widths: Vec<_> = [Constraint::Length(1)].into_iter().chain(widths).collect();
        let rows = self.rows.iter().zip(texts.iter()).map(|(row, texts)| {
            let step = &self.view.steps[row.step];
            let cell = |(text, column): (&String, &Column)| match column {
                Column::Job | Column::State => Cell::new(text.clone()).fg(colour(step.phase)),
                _ => Cell::new(text.clone()),
            };
            Row::new(
                [Cell::new(if self.selected.contains(&step.id) { "▶" } else { "" })]
                    .into_iter()
                    .chain(texts.iter().zip(&self.columns).map(cell)),
            )
        });
        let header =
            Row::new([String::new()].into_iter().chain(self.columns.iter().map(|column| format!("{column:?}")))).dim();
        let table = Table::new(rows, widths).header(header).row_highlight_style(Style::new().reversed());
        frame.render_stateful_widget(
            table.block(Block::new().borders(Borders::TOP).border_style(Style::new().dim())),
            area,
            &mut TableState::new().with_selected(self.cursor),
        );
    }

    fn draw_details(&mut self, frame: &mut Frame<'_>, area: Rect) {
        let block = Block::new().borders(Borders::TOP).border_style(Style::new().dim()).padding(Padding::horizontal(1));
        let inner = block.inner(area);
        frame.render_widget(block, area);
        let tabs = Tabs::new(Tab::ALL.map(|tab| format!("{tab:?}")))
            .select(self.tab as usize)
            .divider("─")
            .highlight_style(Style::new().reversed().not_dim());
        frame.render_widget(tabs, Rect { height: area.height.min(1), ..area });
        // Only the end of a long log is laid out.
        let skipped = if self.tab == Tab::Log {
            self.details.rmatch_indices('\n').nth(self.scroll + 500).map_or(0, |(at, _)| at + 1)
        } else {
            0
        };
        let text = wrapped(&self.details[skipped..]);
        let hidden = text.line_count(inner.width).saturating_sub(inner.height.into());
        self.scroll = self.scroll.min(hidden);
        let top = if self.tab == Tab::Log { hidden - self.scroll } else { self.scroll };
        frame.render_widget(text.scroll((top.try_into().unwrap_or(u16::MAX), 0)), inner);
    }
}

fn draw_dialog(dialog: &Dialog, frame: &mut Frame<'_>, within: Rect) {
    let area = within.centered(Constraint::Length(74), Constraint::Length(dialog.fields.len().min(100) as u16 + 2));
    let block = Block::bordered().border_type(BorderType::Rounded).padding(Padding::horizontal(1));
    let block = block
        .title(format!(" {} ", plain(&dialog.title)))
        .title_bottom(Line::raw(" Enter confirms, Esc cancels ").right_aligned());
    let inner = block.inner(area);
    let top = (dialog.focus + 1).saturating_sub(inner.height.into()) as u16;
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(dialog.lines(inner.width.into())).scroll((top, 0)).block(block), area);
}
