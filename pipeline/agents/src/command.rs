//! A headless command agent: the briefing goes in, the answer comes out, and its process group ends with it.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read},
    os::unix::process::CommandExt,
    process::{self, Stdio},
    sync::mpsc,
    time::{Duration, Instant},
};

use serde_json::Value;
use twe_store::path_text;

use crate::{AGENT_VARIABLE, Call, Command, Stop, TASK_VARIABLE, Wish, tether::Tether};

const TIMEOUT: u64 = 3600;
const MAX_OUTPUT: u64 = 64 << 20;

enum Heard {
    Out(String),
    Err(String),
    Exit(std::io::Result<process::ExitStatus>),
}

impl Call<'_> {
    /// `words` with the briefing's path filled in. Each is in the form of [`path_text`].
    pub(crate) fn filled(&self, words: &[String]) -> Vec<String> {
        let briefing = path_text::encode(&self.briefing.path());
        words.iter().map(|word| word.replace("{briefing}", &briefing)).collect()
    }

    /// `program`, in the folder and the environment that `agent` works in.
    pub(crate) fn launch(&self, agent: &Command, program: &str) -> Result<process::Command, Stop> {
        fs::create_dir_all(self.attachments())?;
        if !self.briefing.work_folder.is_dir() {
            return Err(Stop::Failed(format!(
                "the folder to work in, {}, is gone",
                self.briefing.work_folder.display()
            )));
        }
        let mut command = process::Command::new(path_text::decode(program));
        for variable in self.crew.withheld_from(agent) {
            command.env_remove(variable);
        }
        command.current_dir(&self.briefing.work_folder).env(AGENT_VARIABLE, self.name.replace([':', '/'], "-"));
        // opencode takes this for its folder, whatever the real one is.
        command.env("PWD", &self.briefing.work_folder);
        command.env(TASK_VARIABLE, self.task.id.to_string()).env("TWE_WORKSPACE", self.workspace.root());
        command.env("TWE_BRIEFING", self.briefing.path()).env("TWE_ATTACHMENTS", self.attachments());
        Ok(command)
    }

    /// Near the end of Claude Code's stream of JSON lines stands the result, with what it used.
    fn final_record(&mut self, output: &str) -> Option<Result<String, String>> {
        let mut records = output.lines().rev().map_while(|line| serde_json::from_str::<Value>(line).ok());
        let record = records.find(|record| record["type"] == "result")?;
        let tokens = |name: &str| record["usage"][name].as_u64().unwrap_or(0);
        self.count_tokens(
            tokens("cache_read_input_tokens"),
            tokens("input_tokens") + tokens("cache_creation_input_tokens"),
            tokens("output_tokens"),
        );
        self.usage.cost = record["total_cost_usd"].as_f64();
        let text = [&record["result"], &record["errors"][0], &record["subtype"]]
            .into_iter()
            .find_map(Value::as_str)
            .unwrap_or_default()
            .into();
        Some(if record["is_error"] == true { Err(text) } else { Ok(text) })
    }
}

fn listen(pipe: Option<impl Read + Send + 'static>, sender: mpsc::Sender<Heard>, wrap: fn(String) -> Heard) {
    let lines =
        pipe.into_iter().flat_map(|pipe| BufReader::new(pipe.take(MAX_OUTPUT)).split(b'\n').map_while(Result::ok));
    std::thread::spawn(move || {
        { lines }.try_for_each(|line| {
            sender.send(wrap(String::from_utf8_lossy(&line).trim_end_matches('\r').to_owned() + "\n"))
        })
    });
}

pub(crate) fn run(call: &mut Call<'_>, agent: &Command) -> Result<String, Stop> {
    let more = if call.briefing.in_worktree { &agent.in_worktree[..] } else { &[] };
    let words = call.filled(&[&agent.command[..], more].concat());
    let tether = Tether::new("kill -s KILL 0", "")?;
    let mut command = call.launch(agent, &words[0])?;
    command
        .args(words[1..].iter().map(|word| path_text::decode(word)))
        .process_group(tether.group())
        .stdin(File::open(call.briefing.path())?)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| {
        let is_there = error.kind() == std::io::ErrorKind::NotFound && std::path::Path::new(&words[0]).is_file();
        let cause = if is_there {
            "its `#!` line names no program; does it end in a carriage return?".into()
        } else {
            error.to_string()
        };
        Stop::Failed(format!("cannot start `{}`: {cause}", words[0]))
    })?;
    call.log.note(&shell_words::join(&words));
    let (sender, heard) = mpsc::channel();
    listen(child.stdout.take(), sender.clone(), Heard::Out);
    listen(child.stderr.take(), sender.clone(), Heard::Err);
    std::thread::spawn(move || sender.send(Heard::Exit(child.wait())));

    let (mut output, mut errors, mut ended, mut tether) = (String::new(), Vec::new(), None, Some(tether));
    let (started, mut checked, timeout) = (Instant::now(), Instant::now(), agent.timeout.unwrap_or(TIMEOUT));
    loop {
        match heard.recv_timeout(Duration::from_millis(100)) {
            Ok(Heard::Out(line)) => {
                call.log.stream(&line);
                output += &line;
            }
            Ok(Heard::Err(line)) => {
                call.log.stream(&line);
                errors.push(line);
            }
            // Whatever it left running goes now, which also closes the pipes.
            Ok(Heard::Exit(status)) => (ended, _) = (Some((status?, Instant::now())), tether.take()),
            Err(mpsc::RecvTimeoutError::Disconnected) => break,
            // Something that left the group still holds a pipe.
            Err(_) if ended.is_some_and(|(_, at)| at.elapsed() > Duration::from_secs(1)) => break,
            Err(_) => {}
        }
        if checked.elapsed() >= Duration::from_millis(100) {
            checked = Instant::now();
            if call.overseer.wish() == Wish::Abandon {
                return Err(Stop::Abandoned);
            }
            if started.elapsed().as_secs() >= timeout {
                return Err(Stop::Failed(format!("`{}` did not end within its `timeout` of {timeout} s", call.name)));
            }
        }
    }
    match (ended.map(|(status, _)| status), call.final_record(&output)) {
        _ if output.len() as u64 >= MAX_OUTPUT => {
            Err(Stop::Failed(format!("`{}` wrote more than {} MB", call.name, MAX_OUTPUT >> 20)))
        }
        (_, Some(Err(error))) => Err(Stop::Failed(format!("`{}` failed: {error}", call.name))),
        (Some(status), record) if status.success() => Ok(record.and_then(Result::ok).unwrap_or(output)),
        (status, _) => {
            let said = if errors.is_empty() {
                output.lines().last().unwrap_or_default().into()
            } else {
                errors[errors.len().saturating_sub(10)..].concat()
            };
            Err(Stop::Failed(
                format!("`{}` ended with {}\n{said}", call.name, status.unwrap_or_default()).trim_end().into(),
            ))
        }
    }
}
