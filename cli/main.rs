//! The `twe` command. Results go to standard output and progress to standard error.

mod args;
mod batch;
mod cast;
mod check;
mod farm;
mod flows;
mod guide;
mod log;
mod machine;
mod options;
mod preview;
mod reference;
mod render;
mod terminal;
mod voices;
mod watch;

use std::process::ExitCode;

use args::{Cli, Command};
use clap::{CommandFactory, Parser};
use terminal::{Failure, Terminal};

fn main() -> ExitCode {
    let Cli { command, json, place } = Cli::parse();
    keep_freed_memory();
    quiet_mesa();
    quiet_svt();
    let terminal = Terminal::new(json);
    let result = run(command, &place, &terminal);
    twe_scene::Folder::forget_downloads();
    terminal.finish(result)
}

fn run(command: Command, place: &args::Place, terminal: &Terminal) -> Result<(), Failure> {
    match command {
        Command::Render(args) => render::run(&args, terminal),
        Command::Preview(args) => preview::run(&args, terminal),
        Command::Check(args) => check::run(&args, terminal),
        Command::Batch(args) => batch::run(&args, terminal),
        Command::Flows(command) => flows::run(command, place.workspace.as_deref(), terminal),
        Command::Worker(args) => farm::work(&args, terminal),
        Command::WorkerChild { scratch, inbox } => twe_farm::serve(&scratch, &inbox),
        Command::New(args) => guide::new(&args, terminal),
        Command::Convert { script } => terminal.document(&twe_scene::Studio::read(&script)?.to_json()),
        Command::Schema => terminal.document(&twe_script::schema()),
        Command::Guide { topic, reference } => {
            let text =
                topic.or(reference.then_some(guide::Topic::Reference)).map_or_else(guide::guide, guide::Topic::page);
            terminal.result(text.trim_end(), serde_json::json!({ "text": text }))
        }
        Command::Icons { words } => guide::icons(&words, terminal),
        Command::Cast(args) => cast::run(&args, terminal),
        Command::Voices(args) => voices::run(&args, terminal),
        Command::Cache { action } => machine::cache(action, terminal),
        Command::Doctor => machine::doctor(terminal),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "twe", &mut script);
            let script = String::from_utf8_lossy(&script);
            terminal.result(&script, serde_json::json!({ "text": script }))
        }
    }
}

/// Sprites are freed and allocated again at every frame, so glibc should keep what is freed. Whole frames are
/// mapped apart: in the heap, each segment's encoder would leave holes that add a third to peak memory.
fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: no other thread is running yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 3_000_000);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
    }
}

/// On a machine with no desktop, Mesa's device chooser complains of that on standard error. wgpu chooses anyway.
fn quiet_mesa() {
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread is running yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

/// SVT-AV1 prints past FFmpeg's log, and has no other switch.
fn quiet_svt() {
    const ERRORS_ONLY: &str = "1";
    if ["TWE_FFMPEG_LOG", "SVT_LOG"].iter().all(|name| std::env::var_os(name).is_none()) {
        // SAFETY: no other thread is running yet.
        unsafe { std::env::set_var("SVT_LOG", ERRORS_ONLY) };
    }
}
