//! The engine's own time: from a step's end to its successor's start, and long flows.

use std::{fs, path::PathBuf};

use twe_workspace::Workspace;

use crate::run::{Bench, percentile};

/// A new workspace with the flow `chain`, whose steps each have `settings` and follow the one before.
pub fn chain(bench: &Bench, steps: usize, settings: &str) -> PathBuf {
    let root = bench.folder.join("office");
    fs::remove_dir_all(&root).ok();
    fs::create_dir_all(root.join(".twe/flows/chain")).unwrap();
    for at in 0..steps {
        let inputs = if at == 0 { String::new() } else { format!("inputs: s{}\n", at - 1) };
        fs::write(
            root.join(format!(".twe/flows/chain/{at}-s{at}.md")),
            format!("---\n{inputs}{settings}\n---\nStep {at}\n"),
        )
        .unwrap();
    }
    root
}

pub fn run(bench: &Bench) {
    bench.twe_with(&["setup", "instant", "--command", "echo ok", "--workspace", "office"]);
    let root = chain(bench, 200, "");
    bench.twe("flow run chain --workspace office");
    let steps = Workspace::open(&root).unwrap().run_view(1).unwrap().steps;
    let gaps: Vec<_> =
        steps.windows(2).map(|pair| (pair[1].work.started.unwrap() - pair[0].work.finished.unwrap()) as f64).collect();
    let [median, high, worst] = [0.5, 0.99, 1.0].map(|share| percentile(&gaps, share));
    println!(
        "From a step's end to its successor's start, over 200 agent steps: median {median} ms, 99th percentile {high} ms, worst {worst} ms.\n"
    );

    println!("| flow | 250 steps | 500 | 1,000 | 2,000 |\n| --- | --- | --- | --- | --- |");
    let side_by_side = |root: PathBuf| {
        for file in
            root.join(".twe/flows/chain").read_dir().unwrap().flatten().filter(|file| file.file_name() != "0-s0.md")
        {
            fs::write(file.path(), "---\ninputs: s0\n---\nGo\n").unwrap();
        }
    };
    let kinds = [
        ("a chain of Text steps", "type: text", drop as fn(PathBuf)),
        ("agent steps side by side", "", side_by_side),
        ("a chain of agent steps", "", drop),
    ];
    for (name, settings, shape) in kinds {
        let times = [250, 500, 1000, 2000].map(|steps| {
            shape(chain(bench, steps, settings));
            format!("{:.2} s", bench.twe("flow run chain --workspace office").seconds)
        });
        println!("| {name} | {} |", times.join(" | "));
    }
    bench.twe("setup instant --remove --workspace office");
}
