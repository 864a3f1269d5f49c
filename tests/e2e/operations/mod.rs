//! Running the service: its settings, its limits, rude clients, and stopping.

mod clients;
mod connections;
mod examples;
mod fairness;
mod hashlife;
mod overload;
mod protocol;
mod reporting;
mod settings;
#[cfg(unix)]
mod shutdown;
mod streams;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use crate::support::waiting::{PATIENCE, await_metric, eventually, metric};
use crate::support::{EXAMPLE, Reply, Server};

const NEVER: &str = "1h";

const RUNNING: &str = "lifed_running_jobs";
const WAITING: &str = "lifed_queue_depth";
const RESERVED: &str = "lifed_memory_reserved_bytes";

/// Turns the example into chaos that neither settles nor repeats: years of work.
const ENDLESS: &str = "/simulate?generations=1e18&rule=B2/S&topology=torus&width=509&height=503";
/// Turns the example into a reply of 32 MB, which is more than the sockets' buffers hold.
const VAST_REPLY: &str = "/next?width=4000&height=4000";

/// The example in a body of `bytes`.
fn padded(bytes: usize) -> String {
    EXAMPLE.to_owned() + &" ".repeat(bytes - EXAMPLE.len())
}

#[track_caller]
fn await_idle(server: &Server) {
    for gauge in [RUNNING, WAITING, RESERVED] {
        await_metric(server, gauge, 0);
    }
}

/// A client that does exactly what a test says, however rude. Dropping it disconnects.
struct Wire(BufReader<TcpStream>);

impl Wire {
    fn open(server: &Server) -> Self {
        let stream = TcpStream::connect(&server.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_write_timeout(Some(PATIENCE)).unwrap();
        Self(BufReader::new(stream))
    }

    /// Sends the head of a request.
    fn announce(server: &Server, path: &str, length: usize) -> Self {
        Self::open(server).send(format!(
            "POST {path} HTTP/1.1\r\nHost: lifed\r\nContent-Length: {length}\r\n\r\n"
        ))
    }

    /// Sends a whole request before it reads anything, as most clients do.
    fn post(server: &Server, path: &str, body: &str) -> Self {
        Self::announce(server, path, body.len()).send(body)
    }

    fn send(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.0.get_mut().write_all(bytes.as_ref()).unwrap();
        self
    }

    /// The next reply. A stream's body is left unread.
    fn reply(&mut self) -> Reply {
        let mut lines = self.0.by_ref().lines().map(Result::unwrap);
        let status = lines.next().expect("a reply").split(' ').nth(1).unwrap().parse().unwrap();
        let headers = lines.take_while(|line| !line.is_empty()).map(|line| {
            let (name, value) = line.split_once(": ").unwrap();
            (name.parse().unwrap(), value.parse().unwrap())
        });
        let mut reply = Reply { status, headers: headers.collect(), body: Vec::new() };
        reply.body.resize(reply.header("content-length").parse().unwrap_or(0), 0);
        self.0.read_exact(&mut reply.body).unwrap();
        reply
    }

    /// All that comes until the server closes the connection.
    fn rest(mut self) -> String {
        let mut rest = String::new();
        self.0.read_to_string(&mut rest).expect("an orderly close");
        rest
    }
}
