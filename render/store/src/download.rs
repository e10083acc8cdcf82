//! Fetching one URL into a writer.

use std::{
    error::Error,
    io::{self, Read, Write},
    time::Duration,
};

use crate::{Monitor, Progress};

/// A client that gives up on a server that is silent for a minute.
pub fn http_client() -> io::Result<reqwest::blocking::Client> {
    reqwest::blocking::Client::builder()
        .user_agent(concat!("twe/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(15))
        .timeout(Duration::from_secs(60))
        .build()
        .map_err(root_cause)
}

/// One file to fetch.
pub struct Download<'a> {
    pub url: &'a str,
    /// What the progress bar calls it.
    pub name: &'a str,
    pub max_bytes: u64,
}

impl Download<'_> {
    pub fn to(&self, sink: &mut impl Write, monitor: &dyn Monitor) -> io::Result<()> {
        let mut response = http_client()?.get(self.url).send().map_err(root_cause)?;
        if !response.status().is_success() {
            return Err(io::Error::other(format!("the server answered {}", response.status())));
        }
        let total = response.content_length();
        let (mut bytes, mut chunk) = (0, vec![0; 1 << 16]);
        loop {
            if bytes.max(total.unwrap_or(0)) > self.max_bytes {
                return Err(io::Error::other(format!("it is larger than {} MB", self.max_bytes >> 20)));
            }
            if monitor.cancelled() {
                return Err(io::Error::other("cancelled"));
            }
            let count = response.read(&mut chunk).map_err(root_cause)?;
            if count == 0 {
                return Ok(());
            }
            sink.write_all(&chunk[..count])?;
            bytes += count as u64;
            monitor.report(Progress::Download { name: self.name, bytes, total });
        }
    }
}

/// HTTP errors wrap the useful part ("connection refused") several layers deep.
pub fn root_cause(error: impl Error) -> io::Error {
    let mut cause: &dyn Error = &error;
    while let Some(deeper) = cause.source() {
        cause = deeper;
    }
    io::Error::other(cause.to_string())
}
