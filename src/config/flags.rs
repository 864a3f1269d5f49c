//! The server's flags. The doc comment of each field is its text in `--help`.

use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use clap::{Args, ValueEnum, value_parser};

use super::machine;
use super::values::{duration, memory, origin, size, timeout};
use crate::api::Limits;

/// The most that hyper buffers for a connection, and so the longest URL with its headers.
pub const CONNECTION_BUFFER: usize = 64 << 10;
/// Not left to clap, since Kubernetes may set it to something that is no port.
pub const PORT_VARIABLE: &str = "LIFED_PORT";

#[derive(Args, Clone, Debug)]
pub struct Config {
    /// The address to listen on; 0.0.0.0 for all of IPv4, and :: for IPv6 too
    #[arg(long, env = "LIFED_HOST", default_value = "127.0.0.1")]
    pub host: String,

    /// The port to listen on; 0 picks a free one [env: LIFED_PORT, then PORT] [default: 8080]
    #[arg(long)]
    port: Option<u16>,

    #[command(flatten)]
    pub resources: Resources,

    /// How many jobs may wait for a worker; more get 429
    #[arg(long, env = "LIFED_QUEUE", value_name = "N", default_value_t = 256)]
    pub queue: u32,

    /// How long a job may compute; one still waiting after this long gets 429
    #[arg(long, env = "LIFED_TIME_LIMIT", value_name = "TIME", default_value = "30s", value_parser = timeout)]
    pub time_limit: Duration,

    /// The largest request body, after decompression
    #[arg(long, env = "LIFED_MAX_BODY", value_name = "SIZE", default_value = "64MiB", value_parser = size)]
    max_body: usize,

    /// The largest reply or frame [default: as --max-body]
    #[arg(long, env = "LIFED_MAX_REPLY", value_name = "SIZE", value_parser = size)]
    max_reply: Option<usize>,

    /// The most frames in one stream or GIF, after the first
    #[arg(long, env = "LIFED_MAX_FRAMES", value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u64).range(1..))]
    max_frames: u64,

    /// The most open connections; idle ones give way, and else more wait
    /// [default: what the open-file limit and the memory allow]
    #[arg(long, env = "LIFED_MAX_CONNECTIONS", value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_connections: Option<u32>,

    /// How long a client may take to send its first headers or a body, or may leave a reply unread
    #[arg(long, env = "LIFED_CLIENT_TIMEOUT", value_name = "TIME", default_value = "30s", value_parser = timeout)]
    pub client_timeout: Duration,

    /// How long a connection may wait for the headers of its next request; it must exceed the
    /// proxy's idle timeout, which is mostly 60s
    #[arg(long, env = "LIFED_IDLE_TIMEOUT", value_name = "TIME", default_value = "75s", value_parser = timeout)]
    pub idle_timeout: Duration,

    /// How long to keep serving after SIGTERM, with /readyz at 503, before draining
    #[arg(long, env = "LIFED_DRAIN_DELAY", value_name = "TIME", default_value = "0s", value_parser = duration)]
    pub drain_delay: Duration,

    /// Origins that browsers may call from, separated by commas; * for any
    #[arg(long, env = "LIFED_CORS_ORIGIN", value_name = "ORIGIN", value_delimiter = ',', value_parser = origin)]
    pub cors_origin: Vec<String>,

    /// The form of the log on standard error; RUST_LOG filters it
    #[arg(long, env = "LIFED_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
}

// These apply to a job on the command line too.
#[derive(Args, Clone, Copy, Debug)]
pub struct Resources {
    /// The most threads for long jobs [default: the CPUs it may use]
    #[arg(long, global = true, display_order = 100, env = "LIFED_WORKERS", value_name = "N", value_parser = value_parser!(u16).range(1..))]
    workers: Option<u16>,

    /// Memory for the inputs, engines and unsent replies of all jobs together
    /// [default: half the machine's or container's, at most 4GiB]
    #[arg(long, global = true, display_order = 100, env = "LIFED_MAX_MEMORY", value_name = "SIZE", value_parser = memory)]
    max_memory: Option<usize>,
}

impl Resources {
    pub fn workers(self) -> usize {
        self.workers.map_or_else(machine::cpus, usize::from)
    }

    pub fn max_memory(self) -> usize {
        let half = || (machine::memory() / 2).min(4 << 30).try_into().unwrap_or(usize::MAX);
        self.max_memory.unwrap_or_else(half)
    }
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

impl Config {
    pub fn port(&self) -> Result<u16, String> {
        let variable = |name| {
            let text = std::env::var(name).ok()?;
            // Kubernetes sets LIFED_PORT to a tcp:// URL for a Service named lifed.
            (!text.is_empty() && !text.starts_with("tcp://")).then_some((name, text))
        };
        match (self.port, variable(PORT_VARIABLE).or_else(|| variable("PORT"))) {
            (Some(port), _) => Ok(port),
            (None, Some((name, text))) => text
                .parse()
                .map_err(|_| format!("{name} is {text:?}, but must be a port from 0 to 65535")),
            (None, None) => Ok(8080),
        }
    }

    pub fn max_connections(&self) -> usize {
        // A connection's buffers are outside the memory budget, so their number follows it.
        let affordable = || (self.resources.max_memory() / (128 << 10)).max(512);
        let files = machine::raise_open_file_limit().saturating_sub(32).max(1);
        self.max_connections.map_or_else(|| files.min(affordable()), |count| count as usize)
    }

    pub fn limits(&self) -> Limits {
        let max_reply = self.max_reply.unwrap_or(self.max_body);
        Limits { max_body: self.max_body, max_reply, max_frames: self.max_frames }
    }
}

/// What `--host` names. An IPv6 address may be in brackets, as in a URL.
pub fn addresses(host: &str, port: u16) -> io::Result<impl Iterator<Item = SocketAddr>> {
    let in_brackets = host.strip_prefix('[').and_then(|host| host.strip_suffix(']'));
    (in_brackets.unwrap_or(host), port).to_socket_addrs()
}
