//! The server's flags. The doc comment of each field is its text in `--help`.

use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use clap::{Args, ValueEnum, value_parser};

use super::machine;
use super::values::{duration, memory, origin, size, timeout};
use crate::api::Limits;

/// The most bytes that hyper buffers for a connection. A request's URL and headers must fit in it.
pub const CONNECTION_BUFFER: usize = 64 << 10;
/// The variable for `--port`. lifed reads it without clap, since Kubernetes may set it to a URL.
pub const PORT_VARIABLE: &str = "LIFED_PORT";

// The server's settings. clap would put a doc comment here into `--help`.
#[derive(Args, Clone, Debug)]
pub struct Config {
    /// The address to listen on. 0.0.0.0 is every IPv4 address, and :: is every IPv4 and IPv6
    /// address
    #[arg(long, env = "LIFED_HOST", default_value = "127.0.0.1")]
    pub host: String,

    /// The port to listen on. 0 picks a free port [env: LIFED_PORT, or else PORT] [default: 8080]
    #[arg(long)]
    port: Option<u16>,

    #[command(flatten)]
    pub resources: Resources,

    /// How many long jobs may wait for a worker. Any further one gets status 429
    #[arg(long, env = "LIFED_QUEUE", value_name = "N", default_value_t = 256)]
    pub queue: u32,

    /// How long a job may compute. A job that has waited this long for a worker gets status 429
    #[arg(long, env = "LIFED_TIME_LIMIT", value_name = "TIME", default_value = "30s", value_parser = timeout)]
    pub time_limit: Duration,

    /// The largest request body, after decompression
    #[arg(long, env = "LIFED_MAX_BODY", value_name = "SIZE", default_value = "64MiB", value_parser = size)]
    max_body: usize,

    /// The largest reply, or the largest frame of a stream [default: the same as --max-body]
    #[arg(long, env = "LIFED_MAX_REPLY", value_name = "SIZE", value_parser = size)]
    max_reply: Option<usize>,

    /// The most frames in one stream or GIF, not counting the first frame
    #[arg(long, env = "LIFED_MAX_FRAMES", value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u64).range(1..))]
    max_frames: u64,

    /// The most connections that may be open. At this limit, idle connections are closed, and a new
    /// one waits if none is idle [default: what the open-file limit and the memory allow]
    #[arg(long, env = "LIFED_MAX_CONNECTIONS", value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_connections: Option<u32>,

    /// How long to wait for a client to send its first headers, to send a body, or to read more of
    /// a reply
    #[arg(long, env = "LIFED_CLIENT_TIMEOUT", value_name = "TIME", default_value = "30s", value_parser = timeout)]
    pub client_timeout: Duration,

    /// How long to keep a connection open for its next request. Set it above your proxy's idle
    /// timeout, which is usually 60s
    #[arg(long, env = "LIFED_IDLE_TIMEOUT", value_name = "TIME", default_value = "75s", value_parser = timeout)]
    pub idle_timeout: Duration,

    /// How long to keep accepting requests after SIGTERM. Meanwhile /readyz gives status 503
    #[arg(long, env = "LIFED_DRAIN_DELAY", value_name = "TIME", default_value = "0s", value_parser = duration)]
    pub drain_delay: Duration,

    /// The origins whose pages may call the API from a browser, separated by commas. * allows any
    /// origin
    #[arg(long, env = "LIFED_CORS_ORIGIN", value_name = "ORIGIN", value_delimiter = ',', value_parser = origin)]
    pub cors_origin: Vec<String>,

    /// The format of the log on standard error. The variable RUST_LOG chooses what is logged
    #[arg(long, env = "LIFED_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
}

// The settings that the server shares with a job on the command line.
#[derive(Args, Clone, Copy, Debug)]
pub struct Resources {
    /// The most threads that compute long jobs at once [default: the number of CPUs available]
    #[arg(long, global = true, display_order = 100, env = "LIFED_WORKERS", value_name = "N", value_parser = value_parser!(u16).range(1..))]
    workers: Option<u16>,

    /// The memory that all jobs together may use for their input, their engines and their unsent
    /// output [default: half of the machine's or the container's memory, up to 4GiB]
    #[arg(long, global = true, display_order = 100, env = "LIFED_MAX_MEMORY", value_name = "SIZE", value_parser = memory)]
    max_memory: Option<usize>,
}

impl Resources {
    /// The value of `--workers`, or its default on this machine.
    pub fn workers(self) -> usize {
        self.workers.map_or_else(machine::cpus, usize::from)
    }

    /// The value of `--max-memory` in bytes, or its default on this machine.
    pub fn max_memory(self) -> usize {
        if let Some(bytes) = self.max_memory {
            return bytes;
        }
        let default = (machine::memory() / 2).min(4 << 30);
        default.try_into().unwrap_or(usize::MAX)
    }
}

/// The values of `--log-format`.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

impl Config {
    /// The port to listen on. It comes from `--port`, `LIFED_PORT` or `PORT`, in that order.
    pub fn port(&self) -> Result<u16, String> {
        if let Some(port) = self.port {
            return Ok(port);
        }
        for name in [PORT_VARIABLE, "PORT"] {
            let text = std::env::var(name).unwrap_or_default();
            // Kubernetes sets LIFED_PORT to a tcp:// URL for a Service named lifed.
            if text.is_empty() || text.starts_with("tcp://") {
                continue;
            }
            return text
                .parse()
                .map_err(|_| format!("{name} is {text:?}, but must be a port from 0 to 65535"));
        }
        Ok(8080)
    }

    /// The value of `--max-connections`, or its default on this machine. Asking also raises the
    /// process's limit on open files.
    pub fn max_connections(&self) -> usize {
        // A few files are left for the log, the listener and the runtime.
        let allowed_by_files = machine::raise_open_file_limit().saturating_sub(32).max(1);
        if let Some(count) = self.max_connections {
            return count as usize;
        }
        // A connection's buffers are not reserved from --max-memory, so keep them in proportion.
        let allowed_by_memory = (self.resources.max_memory() / (128 << 10)).max(512);
        allowed_by_files.min(allowed_by_memory)
    }

    /// The limits on one request and its reply.
    pub fn limits(&self) -> Limits {
        let max_reply = self.max_reply.unwrap_or(self.max_body);
        Limits { max_body: self.max_body, max_reply, max_frames: self.max_frames }
    }
}

/// The socket addresses that `host` names. An IPv6 address may be in brackets, as in a URL.
pub fn addresses(host: &str, port: u16) -> io::Result<impl Iterator<Item = SocketAddr>> {
    let in_brackets = host.strip_prefix('[').and_then(|host| host.strip_suffix(']'));
    (in_brackets.unwrap_or(host), port).to_socket_addrs()
}
