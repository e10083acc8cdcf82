//! Copies a response's body, within limits of size and patience.

use std::{
    io::{self, Read, Write},
    sync::mpsc::{self, RecvTimeoutError, SyncSender},
    time::{Duration, Instant},
};

use reqwest::blocking::Response;

use crate::{Download, Monitor, Progress, root_cause};

/// A download that brings less than this within its patience has stalled, even if it still drips.
const LEAST_BYTES: u64 = 16 << 10;

enum Arrival {
    Promise(Option<u64>),
    Bytes(Vec<u8>),
    End(io::Result<()>),
}

fn receive(request: impl FnOnce() -> io::Result<Response>, arrivals: &SyncSender<Arrival>) -> io::Result<()> {
    let send = |arrival| arrivals.send(arrival).map_err(|_| io::ErrorKind::BrokenPipe);
    let mut response = request()?;
    if !response.status().is_success() {
        return Err(io::Error::other(format!("the server answered {}", response.status())));
    }
    send(Arrival::Promise(response.content_length()))?;
    let mut chunk = vec![0; 1 << 16];
    loop {
        match response.read(&mut chunk).map_err(root_cause)? {
            0 => return Ok(()),
            count => send(Arrival::Bytes(chunk[..count].into()))?,
        }
    }
}

impl Download<'_> {
    /// The request runs on a thread of its own, so that a silent server cannot hold up Ctrl-C.
    pub(crate) fn transfer(
        &self,
        request: impl FnOnce() -> io::Result<Response> + Send + 'static,
        patience: Duration,
        sink: &mut impl Write,
        monitor: &dyn Monitor,
    ) -> io::Result<()> {
        let (sender, arrivals) = mpsc::sync_channel(16);
        std::thread::spawn(move || sender.send(Arrival::End(receive(request, &sender))).ok());
        let fail = |cause: String| Err(io::Error::other(cause));
        let (mut bytes, mut total, mut lively) = (0, None, (Instant::now(), 0));
        loop {
            match arrivals.recv_timeout(Duration::from_millis(50)) {
                Ok(Arrival::Promise(length)) => total = length,
                Ok(Arrival::Bytes(chunk)) => {
                    sink.write_all(&chunk)?;
                    bytes += chunk.len() as u64;
                    monitor.report(Progress::Download { name: self.name, bytes, total });
                }
                Ok(Arrival::End(result)) => {
                    return result.or_else(|cause| match total {
                        Some(total) => fail(format!("it ended after {bytes} of the {total} bytes promised ({cause})")),
                        None => Err(cause),
                    });
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(error) => return fail(error.to_string()),
            }
            if bytes.max(total.unwrap_or(0)) > self.max_bytes {
                return fail(format!("it is larger than {} MB", self.max_bytes >> 20));
            } else if monitor.cancelled() {
                return fail("cancelled".into());
            } else if bytes >= lively.1 + LEAST_BYTES {
                lively = (Instant::now(), bytes);
            } else if lively.0.elapsed() > patience {
                return fail(format!("it stalled after {bytes} bytes"));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{
        io::BufRead,
        net::{TcpListener, TcpStream},
    };

    use super::*;

    /// The error from a server that sends `head`, and then does as `body` does.
    fn failure(head: &'static str, patience: Duration, body: fn(&mut TcpStream)) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            let mut stream = listener.accept().unwrap().0;
            io::BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            write!(stream, "HTTP/1.1 200 OK\r\n{head}\r\n\r\n").unwrap();
            body(&mut stream);
        });
        let request = || reqwest::blocking::Client::builder().no_proxy().build()?.get(url).send();
        let download = Download { url: "", name: "", max_bytes: 1 << 20 };
        let result = download.transfer(|| request().map_err(root_cause), patience, &mut io::sink(), &crate::Silent);
        result.unwrap_err().to_string()
    }

    #[test]
    fn a_server_that_lies_about_the_size_is_found_out() {
        let long = Duration::from_secs(600);
        let short = failure("content-length: 9", long, |stream| stream.write_all(b"abc").unwrap());
        assert!(short.starts_with("it ended after 3 of the 9 bytes"), "{short}");
        assert_eq!(failure("content-length: 2000000", long, |_| {}), "it is larger than 1 MB");
        let endless = |stream: &mut TcpStream| while stream.write_all(&[0; 4096]).is_ok() {};
        assert_eq!(failure("connection: close", long, endless), "it is larger than 1 MB");
    }

    #[test]
    fn a_server_that_is_silent_or_only_drips_has_stalled() {
        let silent = |stream: &mut TcpStream| drop(stream.read(&mut [0]));
        let dripping = |stream: &mut TcpStream| {
            while stream.write_all(b"x").is_ok() {
                std::thread::sleep(Duration::from_millis(10));
            }
        };
        for body in [silent, dripping] {
            assert!(failure("content-length: 99999", Duration::from_millis(300), body).starts_with("it stalled"));
        }
    }
}
