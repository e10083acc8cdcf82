//! After a fault: a message with the file and the cause, the earlier output as it was, and nothing left lying about.

use std::{
    io::Write,
    net::TcpListener,
    os::unix::process::CommandExt,
    process::{Child, Stdio},
    time::Duration,
};

use serde_json::{Value, json};

use crate::desk::Desk;

fn busy(seconds: f64) -> Value {
    let layer =
        json!({ "type": "text", "text": "Busy", "fontSize": 90, "x": 0, "y": 0, "animate": { "rotate": [0, 720] } });
    json!({ "size": [320, 180], "music": "calm", "scenes": [{ "duration": seconds, "layers": [layer] }] })
}

fn end(mut child: Child, signal: i32) {
    // SAFETY: the process is this test's child, and has not been waited for.
    unsafe { libc::kill(child.id() as i32, signal) };
    assert!(!child.wait().unwrap().success());
}

/// A limit on the size of files fails a write just as a full disk does, and needs no rights.
fn with_little_room(desk: &Desk, arguments: &str) -> String {
    let mut command = desk.command(arguments);
    // SAFETY: both calls are safe between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
            libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: 3000, rlim_max: 3000 });
            Ok(())
        })
    };
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_write_that_fails_leaves_the_earlier_output() {
    let desk = Desk::new();
    desk.script(&busy(1.0));
    let cold = with_little_room(&desk, "render s.json");
    assert!(cold.contains("cannot write") && cold.contains("home/cache") && cold.contains("File too large"), "{cold}");
    desk.twe("render s.json");
    for (name, command) in
        [("a.mp4", "render"), ("a.mkv", "render"), ("a.gif", "render"), ("a.wav", "render"), ("a.png", "preview")]
    {
        desk.write(&format!("out/{name}"), "earlier");
        let message = with_little_room(&desk, &format!("{command} s.json -o out/{name}"));
        assert!(
            message.contains(&format!("cannot write out/{name}: ")) && message.contains("File too large"),
            "{message}"
        );
        assert_eq!(desk.read(&format!("out/{name}")), b"earlier");
    }
    assert_eq!((desk.list("out").len(), desk.list("home/cache/work").len()), (5, 0));
}

#[test]
fn what_a_killed_render_was_writing_goes_with_the_next_one() {
    let desk = Desk::new();
    desk.write("out/a.wav", "earlier");
    for (signal, left) in [(libc::SIGINT, 0), (libc::SIGKILL, 1)] {
        let child =
            desk.script(&busy(20_000.0)).command("render s.json -o out/a.wav").stderr(Stdio::null()).spawn().unwrap();
        // The lock, and the output.
        while desk.list(&format!("out/{}", desk.list("out")[0])).len() < 2 {
            std::thread::sleep(Duration::from_millis(2));
        }
        end(child, signal);
        assert_eq!((desk.read("out/a.wav"), desk.list("out").len()), (b"earlier".into(), 1 + left));
    }
    desk.script(&busy(0.1)).twe("render s.json -o out/b.wav");
    assert_eq!(desk.list("out"), ["a.wav", "b.wav"]);
}

#[test]
fn a_download_can_be_interrupted_or_killed_or_fall_short() {
    let (desk, listener) = (Desk::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("http://{}/a.png", listener.local_addr().unwrap());
    desk.script(&json!({ "scenes": [{ "duration": 1, "background": url }] }));
    let stalled = || {
        let child = desk.command("check s.json --json").stdout(Stdio::piped()).spawn().unwrap();
        let mut stream = listener.accept().unwrap().0;
        std::io::BufRead::lines(std::io::BufReader::new(&stream)).map_while(Result::ok).find(String::is_empty);
        stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 9000\r\n\r\nabc").unwrap();
        (child, stream)
    };
    let said = |child: Child| String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();

    let (child, _stream) = stalled();
    end(child, libc::SIGKILL);
    assert_eq!(desk.list("home/cache/work").len(), 1);

    let (child, _stream) = stalled();
    // SAFETY: the process is this test's child, and has not been waited for.
    unsafe { libc::kill(child.id() as i32, libc::SIGINT) };
    assert!(said(child).contains(&format!("cannot download {url}: cancelled")));

    let (child, stream) = stalled();
    drop(stream);
    let message = said(child);
    assert!(message.contains(&format!("cannot download {url}: it ended after 3 of the 9000 bytes")), "{message}");
    assert_eq!(desk.list("home/cache/work"), [""; 0]);
}
