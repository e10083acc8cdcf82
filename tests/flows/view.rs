//! Snapshots of the live view. `TWE_BLESS=1` writes them afresh.

use std::sync::Arc;

use ratatui::{Terminal, backend::TestBackend, crossterm::event::KeyCode};
use twe_engine::Host;
use twe_flow::Usage;
use twe_tui::Screen;
use twe_workspace::{Actor, Answer};

use crate::desk::{Desk, repository};

fn screen(desk: &Desk) -> Screen {
    let steps = [
        ("plan", "title: Plan the dish; mode: oneshot", "Plan it."),
        ("shop", "title: 買い物; inputs: plan; mode: headless_agent", "Shop."),
        ("cook", "title: Cook it; inputs: plan; approve: true", "Cook."),
        ("serve", "title: Serve; inputs: [shop, cook]; mode: chat", "Serve."),
    ];
    desk.flow("f", &steps);
    desk.twe("flow init lunch --recipe f");
    let workspace = desk.workspace();
    workspace.start_steps(&Actor::Person, 1, &["plan", "shop", "cook"].map(str::to_owned)).unwrap();
    let usage = Usage { cached: 800, uncached: 200, prompt: 40, output: 50, seconds: 2.5, cost: Some(0.0016) };
    for result in [Ok(("Toast it \u{1b}[31mwith gouda.".into(), Vec::new())), Err("The shop is shut.".into())] {
        let claim = workspace.claim("ada", None).unwrap().unwrap();
        workspace
            .answer(&Actor::Person, claim.task.id, Some(&claim.lease), Answer { result, usage: Some(usage) })
            .unwrap();
    }
    Screen::new(Arc::new(Host::new(workspace, desk.path("home"), String::new)), Actor::Person, 1).unwrap()
}

fn drawn(screen: &mut Screen, width: u16, height: u16) -> String {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| screen.draw(frame)).unwrap();
    terminal.backend().to_string()
}

#[test]
fn the_view_is_as_its_snapshots_at_80_by_24() {
    let desk = Desk::office();
    let mut screen = screen(&desk);
    let mut all = String::new();
    for keys in ["", "g", "5", "1j ", "j", "A", "\u{1b}T", "\u{1b}?", "\u{1b}ga"] {
        keys.chars()
            .for_each(|key| _ = screen.press(if key == '\u{1b}' { KeyCode::Esc } else { KeyCode::Char(key) }.into()));
        all += &format!("After {keys:?}:\n{}\n", drawn(&mut screen, 80, 24));
        // Any size at all can be drawn.
        [(1, 1), (12, 4), (300, 90)].iter().for_each(|(width, height)| drop(drawn(&mut screen, *width, *height)));
    }
    let path = repository("tests/snapshots/view.txt");
    if std::env::var_os("TWE_BLESS").is_some() {
        std::fs::write(&path, &all).unwrap();
    }
    assert!(all == std::fs::read_to_string(path).unwrap(), "{all}");
}
