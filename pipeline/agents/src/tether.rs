//! Cleans up after a command even if twe is killed.

use std::{
    io,
    os::unix::process::CommandExt,
    process::{Child, Command, Stdio},
};

/// A shell in a new process group, waiting on a pipe from this process. When the tether is dropped, or the system
/// closes the pipe because this process is gone, the shell runs its script.
pub struct Tether(Child);

impl Tether {
    /// `argument` is the script's `$1`.
    pub fn new(script: &str, argument: &str) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &format!("read -r _; {script}"), "twe-tether", argument]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    pub fn group(&self) -> i32 {
        self.0.id() as i32
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        // Closes the pipe first.
        self.0.wait().ok();
    }
}
