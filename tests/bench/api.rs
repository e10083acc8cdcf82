//! The server: scrubbing, and its answers while renders fill the cores.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Stdio},
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::{
    flows::chain,
    run::{Bench, percentile, repository},
};

pub struct Server {
    process: Child,
    url: String,
    token: String,
    client: reqwest::blocking::Client,
}

impl Server {
    pub fn start(bench: &Bench, workspace: &str) -> Self {
        let mut command = bench.command(&["serve", "--port", "0", "--no-open", "--workspace", workspace]);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line: Value =
            serde_json::from_str(&BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap())
                .unwrap();
        let (url, token) = line["link"].as_str().unwrap().split_once("/#token=").unwrap();
        Self {
            process,
            url: url.into(),
            token: token.into(),
            client: reqwest::blocking::Client::builder().no_proxy().build().unwrap(),
        }
    }

    /// The answer, and its milliseconds. Without a body, it is a GET.
    pub fn call(&self, path: &str, body: Value) -> (Value, f64) {
        let (url, started) = (format!("{}/api/{path}", self.url), Instant::now());
        let request = if body.is_null() { self.client.get(url) } else { self.client.post(url).json(&body) };
        let bytes = request.bearer_auth(&self.token).send().unwrap().error_for_status().unwrap().bytes().unwrap();
        let took = started.elapsed().as_secs_f64() * 1000.0;
        (serde_json::from_slice(&bytes).unwrap_or_default(), took)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

fn row(name: &str, times: &[f64]) {
    let [median, high, worst] = [0.5, 0.99, 1.0].map(|share| percentile(times, share));
    println!("| {name} | {median:.1} | {high:.1} | {worst:.1} |");
}

pub fn run(bench: &Bench) {
    let root = chain(bench, 200, "agent: absent");
    let server = Server::start(bench, "office");
    println!("| milliseconds | median | 99th percentile | worst |\n| --- | --- | --- | --- |");
    for file in repository("starters/slideshow").read_dir().unwrap().flatten() {
        std::fs::copy(file.path(), root.join(file.file_name())).unwrap();
    }
    for starter in ["explainer", "skit", "slideshow"] {
        let script = std::fs::read_to_string(repository(&format!("starters/{starter}/{starter}.json"))).unwrap();
        let duration = server.call("scripts/check", json!({ "script": script })).0["duration"].as_f64().unwrap();
        let frame = |at: u32| {
            server.call("scripts/frame", json!({ "script": script, "time": duration * f64::from(at) / 200.0 })).1
        };
        row(&format!("a scrubbed frame of `{starter}`"), &(0..200).map(frame).collect::<Vec<_>>());
    }

    server.call("flows/chain/runs", json!({}));
    for job in 0..2 {
        let text = json!({ "type": "text", "text": format!("{job} {:?}", std::time::SystemTime::now()) });
        server.call("jobs", json!({ "script": { "scenes": [{ "duration": 600, "camera": "auto", "background": "sea.jpg", "layers": [text] }] } }));
    }
    while (1..=2).any(|job| server.call(&format!("jobs/{job}"), Value::Null).0["progress"].is_null()) {
        std::thread::sleep(Duration::from_millis(100));
    }
    let calls = [
        ("flows/twe-1-video", Value::Null),
        ("runs/1", Value::Null),
        ("tasks", Value::Null),
        ("jobs", Value::Null),
        ("messages", json!({ "text": "Hello" })),
    ];
    let call = |(path, body): &(&str, Value)| {
        std::thread::sleep(Duration::from_millis(5));
        server.call(path, body.clone()).1
    };
    row("the API, during two renders", &calls.iter().cycle().take(1000).map(call).collect::<Vec<_>>());
    assert!((1..=2).all(|job| server.call(&format!("jobs/{job}"), Value::Null).0["state"] == "running"));
}
