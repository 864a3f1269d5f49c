//! One plain request, so that an image needs neither a shell nor curl.

use std::io::{self, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream, ToSocketAddrs};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(3);

pub fn run(host: &str, port: u16) -> io::Result<()> {
    let addresses = (host, port).to_socket_addrs()?;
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

/// A server that listens on every address is reached on loopback.
fn connect(mut address: SocketAddr) -> io::Result<TcpStream> {
    address.set_ip(match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
        ip => ip,
    });
    TcpStream::connect_timeout(&address, PATIENCE)
}
