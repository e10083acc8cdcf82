//! Replies on their way into steps' files: committed first, then appended in a way that a restart can repeat.

use std::{fs, io::Write, path::Path};

use serde::Deserialize;
use twe_flow::{Event, Output, Reply};
use twe_store::{FileError, IoContext, read_text, rewrite_text};

use crate::{Result, database::Tx, live::Live, local_time, now};

#[derive(Deserialize)]
struct Append {
    id: i64,
    file: String,
    block: String,
}

/// Only appends, so an edit that was saved meanwhile stays. `more` starts with two line ends.
pub fn append_text(path: &Path, more: &str) -> Result<(), FileError> {
    let bytes = fs::read(path).reading(path)?;
    if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
        return rewrite_text(path, &(read_text(path)? + more));
    }
    let more = &more[bytes.iter().rev().take(2).take_while(|byte| **byte == b'\n').count()..];
    fs::File::options().append(true).open(path).and_then(|mut file| file.write_all(more.as_bytes())).writing(path)
}

/// A result as its step's file shows it.
pub fn as_written(output: &Output) -> String {
    output.media.iter().fold(output.text.clone(), |text, media| format!("{text}\n\n{}: {}", media.name, media.handle))
}

impl Live {
    /// A finished step's reply, if a person has changed its words in the file.
    pub fn edited_reply(&self, step: usize) -> Option<String> {
        let (def, state) = (&self.run.graph.steps[step], self.run.step(step));
        let output = state.output.as_ref().filter(|_| def.is_task() && !def.is_chat())?;
        let reply = Reply::find(state.attempt, &read_text(&self.folder.join(&self.files[step])).ok()?)?;
        let is_same = reply.split_whitespace().eq(twe_flow::defused(&as_written(output)).split_whitespace());
        let attachments = as_written(&Output { text: String::new(), ..output.clone() });
        (!is_same).then(|| reply.strip_suffix(&attachments).unwrap_or(&reply).into())
    }
}

impl Tx<'_> {
    /// Puts a person's text in place of a step's result, and redoes what follows.
    pub fn rewrite(&self, live: &mut Live, step: usize, text: &str) -> Result<()> {
        let media = live.run.step(step).output.iter().flat_map(|output| output.media.clone()).collect();
        let output = Output { media, ..Output::text(text) };
        live.run.apply(Event::Rerun(step))?;
        live.run.apply(Event::Approve { step, inputs: live.run.step(step).inputs.clone() }).unwrap_or_default();
        self.append(live, step, "", "Edited by hand", &as_written(&output))?;
        live.conclude(step, Ok(output))?;
        live.run.apply(Event::Complete(step)).unwrap_or_default();
        Ok(())
    }
    /// Queues a reply for the end of a step's file.
    pub fn append(&self, live: &Live, step: usize, answers: &str, heading: &str, text: &str) -> Result<()> {
        let heading = format!("{heading} ({})", local_time(now()));
        let block = Reply { id: live.run.step(step).attempt, answers, heading: &heading, text }.block();
        let file = self.workspace.stored_path(&live.folder.join(&live.files[step]));
        self.run("INSERT INTO appends (file, block) VALUES (?, ?)", [file, block]).map(drop)
    }

    pub fn flush_appends(&self) -> Result<()> {
        for Append { id, file, block } in self.all("SELECT * FROM appends ORDER BY id", [])? {
            let path = self.workspace.restored_path(&file);
            match read_text(&path)
                .and_then(|text| if Reply::is_in(&block, &text) { Ok(()) } else { append_text(&path, &block) })
            {
                // Tried again later, unless the file is gone. The result is safe in the database.
                Err(error) if path.exists() => tracing::warn!(%error, "a reply is not in its file yet"),
                _ => _ = self.run("DELETE FROM appends WHERE id = ?", [id])?,
            }
        }
        Ok(())
    }
}
