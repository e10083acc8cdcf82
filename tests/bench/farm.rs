//! Through NATS, with each worker pinned to a core, against the same cores used locally.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use serde_json::{Value, json};

use crate::{
    nats::Nats,
    run::{Bench, best, repository, time},
};

fn pinned(bench: &Bench, cores: &str, arguments: &str) -> Command {
    let mut command = Command::new("taskset");
    command.args(["-c", cores, env!("CARGO_BIN_EXE_twe")]).args(arguments.split(' ')).arg("--json");
    command.current_dir(&bench.folder).env("TWE_HOME", bench.folder.join("home"));
    command
}

/// CPU seconds of a running process.
fn cpu(pid: u32) -> f64 {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    stat.rsplit(')')
        .next()
        .unwrap()
        .split(' ')
        .skip(12)
        .take(2)
        .map(|ticks| ticks.parse::<f64>().unwrap() / 100.0)
        .sum()
}

struct Worker(Child);

impl Drop for Worker {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

fn worker(bench: &Bench, core: usize, url: &str) -> Worker {
    let mut process = pinned(bench, &core.to_string(), &format!("worker --nats {url}"))
        .env("TWE_HOME", bench.folder.join(format!("home/{core}")))
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut log = BufReader::new(process.stderr.take().unwrap()).lines();
    log.next();
    std::thread::spawn(move || log.count());
    Worker(process)
}

pub fn run(bench: &Bench) {
    // Two minutes of moving photos under text, with music: 24 segments.
    let photos = ["Aqua.jpg", "Garden.jpg", "LadyBird.jpg", "TwoWings.jpg", "YellowFlower.jpg"];
    let cases: Value =
        serde_json::from_slice(&std::fs::read(repository("tests/snapshots/cases.json")).unwrap()).unwrap();
    let scene = |at: usize| {
        let background =
            json!({ "type": "image", "src": photos[at % 5], "animate": { "scale": [1, 1.1 + at as f64 / 200.0] } });
        json!({ "duration": 5, "transition": "fade", "background": background, "layers": cases["cards"] })
    };
    bench.write("long.json", json!({ "music": "calm", "scenes": (0..24).map(scene).collect::<Vec<_>>() }));
    let nats = Nats::start("");
    println!(
        "| cores | locally | through NATS | cost | client's CPU, a segment | server's CPU, a segment |\n| --- | --- | --- | --- | --- | --- |"
    );
    let mut times = Vec::new();
    for cores in ["0", "0,1"] {
        let render = |more: &str| {
            time(&mut pinned(bench, cores, &format!("render long.json --no-cache --backend cpu -o long.mp4{more}")))
        };
        let local = best(2, || render("")).seconds;
        let _workers: Vec<_> = (0..cores.split(',').count()).map(|core| worker(bench, core, &nats.url)).collect();
        let before = cpu(nats.pid());
        let far = best(2, || render(&format!(" --nats {}", nats.url)));
        assert_eq!(far.json()["declined"], json!([]));
        let (client, server) = (far.cpu / 24.0 * 1000.0, (cpu(nats.pid()) - before) / 48.0 * 1000.0);
        println!(
            "| {} | {local:.1} s | {:.1} s | {:+.1}% | {client:.0} ms | {server:.0} ms |",
            cores.split(',').count(),
            far.seconds,
            (far.seconds / local - 1.0) * 100.0
        );
        times.push(far.seconds);
    }
    println!(
        "\nTwo workers are {:.2}× as fast as one. A segment is {:.2} MB.",
        times[0] / times[1],
        bench.megabytes("long.mp4") / 24.0
    );
}
