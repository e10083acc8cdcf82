//! A run in the terminal: as plain text, and as a live view that steers it.

mod details;
mod dialog;
mod draw;
mod keys;
mod screen;
mod text;
mod tree;

use std::{
    io,
    process::Command,
    sync::Arc,
    time::{Duration, Instant},
};

use ratatui::crossterm::event::{self, Event, KeyEventKind};
pub use screen::{Next, Screen};
pub use text::{columns, files, mark, plain, table, worktree_line};
use twe_engine::{Engine, Host};
use twe_store::path_text;
use twe_workspace::Actor;

/// How often files and the worktree are looked at, which change without an event.
const LOOK_AROUND: Duration = Duration::from_millis(700);

/// Gives the terminal back on any way out. ratatui's own hook does so on a panic.
struct Taken(Option<ratatui::DefaultTerminal>);

impl Taken {
    fn new() -> io::Result<Self> {
        Ok(Self(Some(ratatui::try_init()?)))
    }

    fn draw(&mut self, screen: &mut Screen) -> io::Result<()> {
        if let Some(terminal) = &mut self.0 {
            terminal.draw(|frame| screen.draw(frame))?;
        }
        Ok(())
    }
}

impl Drop for Taken {
    fn drop(&mut self) {
        if let Some(mut terminal) = self.0.take()
            && terminal.show_cursor().is_err()
        {
            // It has been closed. Dropping it would try again and panic on printing the error, as would the panic's
            // own hook, which aborts the process.
            std::mem::forget(terminal);
        }
        ratatui::try_restore().ok();
    }
}

/// Waits a moment for input. crossterm's own wait spins for ever on a terminal that has been closed.
fn next_event() -> io::Result<Option<Event>> {
    for milliseconds in [0, 100] {
        let mut input = libc::pollfd { fd: 0, events: libc::POLLIN, revents: 0 };
        // SAFETY: it is given one valid entry.
        unsafe { libc::poll(&mut input, 1, milliseconds) };
        if input.revents & (libc::POLLHUP | libc::POLLERR) != 0 {
            return Err(io::Error::other("the terminal has been closed"));
        }
        if event::poll(Duration::ZERO)? {
            return event::read().map(Some);
        }
    }
    Ok(None)
}

/// Shows a run until the person leaves or `is_interrupted`, and does its steps meanwhile.
pub fn watch(host: &Arc<Host>, actor: &Actor, run: i64, is_interrupted: &dyn Fn() -> bool) -> io::Result<()> {
    let mut screen = Screen::new(host.clone(), actor.clone(), run).map_err(io::Error::other)?;
    let _engine = Engine::start(host.clone());
    let (mut terminal, mut seen, mut looked) = (Taken::new()?, 0, Instant::now());
    while !is_interrupted() {
        terminal.draw(&mut screen)?;
        match next_event()?
            .and_then(|event| event.as_key_event())
            .filter(|key| key.kind != KeyEventKind::Release)
            .map(|key| screen.press(key))
        {
            Some(Next::Quit) => break,
            Some(Next::Run(words)) => {
                drop(terminal);
                let arguments = words[1..].iter().map(|word| path_text::decode(word));
                let status = Command::new(&words[0]).args(arguments).env_remove("TMUX").status();
                terminal = Taken::new()?;
                status.map_err(|error| screen.say(format!("cannot start {}: {error}", words[0]))).ok();
            }
            _ => {}
        }
        let last = host.workspace.last_change().unwrap_or(seen);
        if looked.elapsed() >= LOOK_AROUND {
            screen.look_around();
            looked = Instant::now();
        } else if last != seen {
            screen.refresh();
        }
        seen = last;
    }
    Ok(())
}
