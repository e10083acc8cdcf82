//! A small HTTP server on loopback.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    sync::{Arc, Mutex},
};

pub struct Server {
    pub url: String,
    /// Each request's head and body.
    pub requests: Arc<Mutex<Vec<(String, String)>>>,
}

/// `answer` gives the status and the body for a path.
pub fn serve(answer: impl Fn(&str) -> (u16, Vec<u8>) + Send + 'static) -> Server {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = Server { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
    let requests = server.requests.clone();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten().map(BufReader::new) {
            let mut head = String::new();
            while !head.ends_with("\r\n\r\n") && stream.read_line(&mut head).unwrap() > 0 {}
            let length =
                head.to_lowercase().lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            let mut body = vec![0; length.unwrap_or(0)];
            stream.read_exact(&mut body).unwrap();
            let (status, reply) = answer(head.split(' ').nth(1).unwrap_or_default());
            requests.lock().unwrap().push((head, String::from_utf8_lossy(&body).into()));
            let head = format!("HTTP/1.1 {status} X\r\ncontent-length: {}\r\nconnection: close\r\n\r\n", reply.len());
            stream.get_mut().write_all(&[head.as_bytes(), &reply].concat()).ok();
        }
    });
    server
}
