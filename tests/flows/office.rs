//! A desk with a workspace, scripted agents and a server.

use std::{
    io::{BufRead, BufReader},
    os::unix::fs::PermissionsExt,
    process::{Child, Stdio},
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use twe_workspace::Workspace;

use crate::desk::Desk;

/// Waits for something that must happen. The limit only keeps a fault from hanging the suite.
#[track_caller]
pub fn until<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(120), "never: {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A one-second script that shows one colour.
pub fn plain_script(colour: &str) -> Value {
    json!({ "size": [320, 180], "scenes": [{ "duration": 1, "background": colour }] })
}

/// Each step's state, in order.
pub fn states(view: &Value) -> Vec<&str> {
    view["steps"].as_array().unwrap().iter().map(|step| step["state"].as_str().unwrap()).collect()
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    assert!(text.to_string().contains(part), "`{part}` is not in: {}", text.to_string());
}

/// Killed when dropped.
pub struct Running(pub Child);

impl Running {
    pub fn signal(&self, signal: i32) {
        // SAFETY: the child is ours and has not been waited for.
        unsafe { libc::kill(self.0.id() as i32, signal) };
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Served {
    pub process: Running,
    pub url: String,
    pub token: String,
    pub client: reqwest::blocking::Client,
}

impl Served {
    pub fn request(&self, method: &str, path: &str) -> reqwest::blocking::RequestBuilder {
        self.client.request(method.parse().unwrap(), format!("{}{path}", self.url))
    }

    pub fn call_as(&self, token: &str, line: &str, body: Value) -> (u16, Value) {
        let (method, path) = line.split_once(' ').unwrap();
        let request = self.request(method, path).bearer_auth(token);
        let response = if body.is_null() { request } else { request.json(&body) }.send().unwrap();
        (response.status().as_u16(), response.json().unwrap_or_default())
    }

    #[track_caller]
    pub fn ok(&self, line: &str, body: Value) -> Value {
        let (status, reply) = self.call_as(&self.token, line, body);
        assert_eq!(status, 200, "{line}: {reply}");
        reply
    }

    /// What `path` gives once its `pointer` is `wanted`.
    #[track_caller]
    pub fn once(&self, path: &str, pointer: &str, wanted: &str) -> Value {
        until(wanted, || {
            Some(self.ok(&format!("GET {path}"), Value::Null)).filter(|it| it.pointer(pointer).unwrap() == wanted)
        })
    }
}

impl Desk {
    /// With a workspace. Its `PATH` has the system's shell tools and `twe`.
    pub fn office() -> Self {
        let mut desk = Self::new();
        desk.write(".twe/flows/.keep", "");
        std::fs::create_dir(desk.path("bin")).unwrap();
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_twe"), desk.path("bin/twe")).unwrap();
        desk.env.extend([
            ("PATH", format!("{}:/usr/bin:/bin", desk.path("bin").display())),
            ("DESK", desk.path("").display().to_string()),
        ]);
        desk
    }

    pub fn workspace(&self) -> Workspace {
        Workspace::open(&self.path("")).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn program(&self, name: &str, shell: &str) {
        self.write(&format!("bin/{name}"), format!("#!/bin/sh\n{shell}\n"));
        std::fs::set_permissions(self.path(&format!("bin/{name}")), PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// Sets up a shell script as a command agent.
    pub fn agent(&self, name: &str, shell: &str) {
        self.program(name, shell);
        self.twe(&format!("setup {name} --command bin/{name}"));
    }

    /// Steps as ids, front matter with `; ` between its lines, and prompts.
    pub fn flow(&self, name: &str, steps: &[(&str, &str, &str)]) {
        for (at, (id, settings, prompt)) in steps.iter().enumerate() {
            self.write(
                &format!(".twe/flows/{name}/{:02}-{id}.md", at + 1),
                format!("---\n{}\n---\n{prompt}\n", settings.replace("; ", "\n")),
            );
        }
    }

    pub fn spawn(&self, arguments: &str) -> Running {
        Running(self.command(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap())
    }

    pub fn serve_with(&self, arguments: &str) -> Served {
        let mut process = self.spawn(&format!("{arguments} --json"));
        let line = BufReader::new(process.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let link = serde_json::from_str::<Value>(&line).unwrap()["link"].as_str().unwrap().to_owned();
        let (url, token) = link.split_once("/#token=").unwrap();
        Served {
            process,
            url: url.into(),
            token: token.into(),
            client: reqwest::blocking::Client::builder().no_proxy().build().unwrap(),
        }
    }

    pub fn serve(&self) -> Served {
        self.serve_with("serve --port 0 --no-open")
    }

    /// Every file under the desk that holds `text`.
    pub fn files_with(&self, text: &str) -> String {
        let found = std::process::Command::new("grep").args(["-rlF", text]).arg(self.path("")).output().unwrap();
        String::from_utf8(found.stdout).unwrap()
    }
}
