//! One plain request, so that an image needs neither a shell nor curl.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::time::Duration;

use crate::config;

const PATIENCE: Duration = Duration::from_secs(3);

pub fn run(host: &str, port: u16) -> io::Result<()> {
    let addresses = config::addresses(host, port)?;
    let nowhere = Err(io::ErrorKind::NotFound.into());
    let mut stream =
        addresses.fold(nowhere, |stream, address| stream.or_else(|_| connect(address)))?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.write_all(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")?;
    let mut reply = Vec::new();
    stream.take(4096).read_to_end(&mut reply)?;
    match reply.starts_with(b"HTTP/1.1 200") {
        true => Ok(()),
        false => Err(io::Error::other("/healthz did not say 200")),
    }
}

/// A server that listens on every address is reached on IPv4's loopback, since IPv6 may be off.
fn connect(mut address: SocketAddr) -> io::Result<TcpStream> {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    TcpStream::connect_timeout(&address, PATIENCE)
}
