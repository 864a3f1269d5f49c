//! Opening the port.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use socket2::SockRef;
use tokio::net::{TcpListener, TcpSocket};

use crate::config;

pub const BACKLOG: u32 = 4096;

pub fn listen(host: &str, port: u16) -> io::Result<TcpListener> {
    // For a name such as localhost, clients are surest to try IPv4.
    let address = config::addresses(host, port)?.min_by_key(SocketAddr::is_ipv6);
    match address.ok_or(io::ErrorKind::NotFound)? {
        address if address.is_ipv4() => bind(TcpSocket::new_v4()?, address),
        address if !address.ip().is_unspecified() => bind(TcpSocket::new_v6()?, address),
        // `::` means every address, which on a kernel without IPv6 is those of IPv4.
        address => match dual_stack_socket() {
            Ok(socket) => bind(socket, address),
            Err(_) => bind(TcpSocket::new_v4()?, (Ipv4Addr::UNSPECIFIED, port).into()),
        },
    }
}

/// Systems differ in whether an IPv6 socket takes IPv4 clients unasked.
fn dual_stack_socket() -> io::Result<TcpSocket> {
    let socket = TcpSocket::new_v6()?;
    SockRef::from(&socket).set_only_v6(false)?;
    Ok(socket)
}

fn bind(socket: TcpSocket, address: SocketAddr) -> io::Result<TcpListener> {
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}
