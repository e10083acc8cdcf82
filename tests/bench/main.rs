//! `./dev bench`: times the `twe` binary from process start, and prints Markdown tables.
#![allow(clippy::unwrap_used)]

mod fast_loop;
mod parts;
mod quality;
mod run;
mod workloads;

fn main() {
    // `cargo test --all-targets` runs this too, but without `--bench`.
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    let chosen: Vec<_> = arguments.iter().filter(|argument| !argument.starts_with('-')).collect();
    let bench = run::Bench::new();
    type Part = fn(&run::Bench);
    let parts: [(&str, Part); 5] = [
        ("workloads", workloads::run),
        ("gpu", workloads::painters),
        ("speech", fast_loop::speech),
        ("loop", fast_loop::run),
        ("parts", parts::run),
    ];
    for (name, run) in parts.into_iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|it| it == name)) {
        println!("\n## {name}\n");
        run(&bench);
    }
}
