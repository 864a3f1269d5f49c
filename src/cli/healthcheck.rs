//! `lifed healthcheck`: one request to `/healthz`, so that a container needs neither a shell nor curl.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

use crate::config;

/// How long to wait for the connection, and then for the reply.
const PATIENCE: Duration = Duration::from_secs(3);

/// Succeeds if the server at `host` and `port` says that it is healthy.
pub fn run(host: &str, port: u16) -> io::Result<()> {
    let mut stream = connect(host, port)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.write_all(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")?;
    let mut reply = Vec::new();
    stream.take(4096).read_to_end(&mut reply)?;
    if !reply.starts_with(b"HTTP/1.1 200") {
        return Err(io::Error::other("/healthz did not say 200"));
    }
    Ok(())
}

/// Connects to the first of the addresses of `host` that answers.
fn connect(host: &str, port: u16) -> io::Result<TcpStream> {
    let mut last_error = io::ErrorKind::NotFound.into();
    for mut address in config::addresses(host, port)? {
        // A server that listens on every address is asked on IPv4's loopback, since IPv6 may be off.
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        match TcpStream::connect_timeout(&address, PATIENCE) {
            Ok(stream) => return Ok(stream),
            Err(error) => last_error = error,
        }
    }
    Err(last_error)
}
