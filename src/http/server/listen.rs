//! Opening the port.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use socket2::SockRef;
use tokio::net::{TcpListener, TcpSocket};

use crate::config;

/// The most connections that may wait in the kernel to be accepted.
pub const BACKLOG: u32 = 4096;

/// Opens the port that `--host` and `--port` name.
pub fn listen(host: &str, port: u16) -> io::Result<TcpListener> {
    // A name such as localhost has two addresses. Clients are most likely to try the IPv4 one.
    let address = config::addresses(host, port)?.min_by_key(SocketAddr::is_ipv6);
    let address = address.ok_or(io::ErrorKind::NotFound)?;
    if address.is_ipv4() {
        return bind(TcpSocket::new_v4()?, address);
    }
    if !address.ip().is_unspecified() {
        return bind(TcpSocket::new_v6()?, address);
    }
    // `::` means every address. On a kernel without IPv6, that is every address of IPv4.
    match dual_stack_socket() {
        Ok(socket) => bind(socket, address),
        Err(_) => bind(TcpSocket::new_v4()?, (Ipv4Addr::UNSPECIFIED, port).into()),
    }
}

/// An IPv6 socket that also takes IPv4 clients. Systems differ in whether that is the default.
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
