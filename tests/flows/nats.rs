//! A real `nats-server` on loopback, with its store in a folder of its own.

use std::{
    net::{TcpListener, TcpStream},
    process::{Child, Command, Stdio},
    time::Duration,
};

pub struct Nats {
    pub port: u16,
    pub url: String,
    process: Option<Child>,
    folder: tempfile::TempDir,
}

impl Nats {
    /// `more` goes into its configuration file.
    pub fn start(more: &str) -> Self {
        let (folder, port) =
            (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port());
        let configuration = format!("listen: 127.0.0.1:{port}\njetstream {{ store_dir: {:?} }}\n{more}", folder.path());
        std::fs::write(folder.path().join("nats.conf"), configuration).unwrap();
        let mut nats = Self { port, url: format!("nats://127.0.0.1:{port}"), process: None, folder };
        nats.restart();
        nats
    }

    #[allow(dead_code, reason = "the benchmark uses it")]
    pub fn pid(&self) -> u32 {
        self.process.as_ref().unwrap().id()
    }

    pub fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            process.kill().ok();
            process.wait().ok();
        }
    }

    pub fn restart(&mut self) {
        self.kill();
        let mut command = Command::new("nats-server");
        command.arg("-c").arg(self.folder.path().join("nats.conf")).stdin(Stdio::null()).stderr(Stdio::null());
        self.process = Some(command.spawn().expect("./dev puts nats-server on the PATH"));
        let is_up = |_: &u32| {
            TcpStream::connect(("127.0.0.1", self.port))
                .inspect_err(|_| std::thread::sleep(Duration::from_millis(10)))
                .is_ok()
        };
        (0..6000).find(is_up).expect("nats-server starts");
    }
}

impl Drop for Nats {
    fn drop(&mut self) {
        self.kill();
    }
}
