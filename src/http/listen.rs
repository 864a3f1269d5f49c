//! Opening the port.

use std::io;

use tokio::net::{TcpListener, TcpSocket};

pub const BACKLOG: u32 = 4096;

pub fn listen(host: &str, port: u16) -> io::Result<TcpListener> {
    let addresses = std::net::ToSocketAddrs::to_socket_addrs(&(host, port))?;
    // For a name such as localhost, clients are surest to try IPv4.
    let address =
        addresses.min_by_key(|address| address.is_ipv6()).ok_or(io::ErrorKind::NotFound)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}
