//! Fetching one URL into a writer.

use std::{
    error::Error,
    io::{self, Write},
    net::IpAddr,
    time::Duration,
};

use reqwest::{
    Url,
    blocking::{Client, ClientBuilder, Response},
};

use crate::Monitor;

const MAX_REDIRECTS: usize = 10;
/// How long a download may bring next to nothing.
const PATIENCE: Duration = Duration::from_secs(30);

/// A client that gives up on a server that is silent for a minute.
pub fn http_client() -> io::Result<Client> {
    builder().build().map_err(root_cause)
}

fn builder() -> ClientBuilder {
    Client::builder()
        .user_agent(concat!("twe/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(15))
        .timeout(Duration::from_secs(60))
}

/// Whether an address is on the open internet, and not this computer's or a private or reserved network's.
pub fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => !matches!(
            v4.octets(),
            [0 | 10 | 127 | 224.., ..]
                | [100, 64..=127, ..]
                | [169, 254, ..]
                | [172, 16..=31, ..]
                | [192, 0, 0 | 2, _]
                | [192, 88, 99, _]
                | [192, 168, ..]
                | [198, 18 | 19, ..]
                | [198, 51, 100, _]
                | [203, 0, 113, _]
        ),
        IpAddr::V6(v6) => match v6.segments() {
            // NAT64 leads to the IPv4 address in its last 32 bits.
            [0x64, 0xff9b, 0, 0, 0, 0, ..] => is_public(IpAddr::V4((v6.to_bits() as u32).into())),
            // Tunnels, protocol assignments and documentation.
            [0x2001, ..0x200 | 0xdb8, ..] | [0x2002, ..] | [0x3fff, ..0x1000, ..] => false,
            [first, ..] => (0x2000..0x4000).contains(&first),
        },
    }
}

/// Follows redirects by hand, so that each hop's addresses are checked and then are the very ones connected to.
fn get_from(url: &str, allowed: fn(IpAddr) -> bool) -> io::Result<Response> {
    let mut url = Url::parse(url).map_err(io::Error::other)?;
    for _ in 0..=MAX_REDIRECTS {
        let host = url.host_str().filter(|_| matches!(url.scheme(), "http" | "https"));
        let host = host.ok_or_else(|| io::Error::other(format!("{url} is not an http or https address")))?;
        let addresses = url.socket_addrs(|| None)?;
        if !addresses.iter().all(|address| allowed(address.ip())) {
            return Err(io::Error::other(format!("{host} is not a public address")));
        }
        let client = builder().redirect(reqwest::redirect::Policy::none()).resolve_to_addrs(host, &addresses).build();
        let response = client.and_then(|client| client.get(url.clone()).send()).map_err(root_cause)?;
        match response
            .headers()
            .get("location")
            .and_then(|it| it.to_str().ok())
            .filter(|_| response.status().is_redirection())
        {
            Some(next) => url = url.join(next).map_err(io::Error::other)?,
            None => return Ok(response),
        }
    }
    Err(io::Error::other(format!("it redirects more than {MAX_REDIRECTS} times")))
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
        let url = self.url.to_owned();
        self.transfer(move || http_client()?.get(url).send().map_err(root_cause), PATIENCE, sink, monitor)
    }

    /// The same, only from addresses that are `allowed`.
    pub fn only_from(
        &self,
        allowed: fn(IpAddr) -> bool,
        sink: &mut impl Write,
        monitor: &dyn Monitor,
    ) -> io::Result<()> {
        let url = self.url.to_owned();
        self.transfer(move || get_from(&url, allowed), PATIENCE, sink, monitor)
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

#[cfg(test)]
mod tests {
    use std::{io::BufRead, net::TcpListener};

    use super::*;

    #[test]
    fn only_the_open_internet_is_public() {
        let public = "8.8.8.8 100.128.0.1 172.32.0.1 2606:4700::1 ::ffff:8.8.8.8 64:ff9b::808:808";
        let others = "127.0.0.1 0.0.0.0 10.1.2.3 100.64.0.1 169.254.1.1 172.16.0.1 192.168.1.1 198.18.0.1 224.0.0.1 \
            255.255.255.255 :: ::1 ::ffff:127.0.0.1 ::7f00:1 64:ff9b::a00:1 2002:7f00:1:: 2001:db8::1 fd00::1 fe80::1 ff02::1";
        for (addresses, wanted) in [(public, true), (others, false)] {
            addresses.split(' ').for_each(|it| assert_eq!(is_public(it.parse().unwrap()), wanted, "{it}"));
        }
    }

    #[test]
    fn a_redirect_is_checked_like_the_first_address() {
        let [first, second] = ["127.0.0.1:0", "127.0.0.2:0"].map(|address| TcpListener::bind(address).unwrap());
        let [url, next] = [&first, &second].map(|it| format!("http://{}/", it.local_addr().unwrap()));
        std::thread::spawn(move || {
            let mut stream = first.accept().unwrap().0;
            io::BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            write!(stream, "HTTP/1.1 302 Found\r\nLocation: {next}\r\nContent-Length: 0\r\n\r\n").unwrap();
        });
        let error = get_from(&url, |address| address.to_string() == "127.0.0.1").unwrap_err();
        assert_eq!(error.to_string(), "127.0.0.2 is not a public address");
        second.set_nonblocking(true).unwrap();
        assert!(second.accept().is_err());
    }
}
