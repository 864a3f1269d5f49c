//! The command line: `lifed` serves, and `lifed healthcheck` asks whether it does.

use std::io::{Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream, ToSocketAddrs};
use std::process::ExitCode;
use std::time::Duration;

use clap::error::ContextKind;
use clap::{Parser, Subcommand};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

use crate::budget::allocator;
use crate::config::{Config, LogFormat, machine};
use crate::http;

const EXAMPLE: &str = r#"Sizes and times take units, such as 64MiB and 500ms.

Example:
  lifed --port 8080
  curl localhost:8080/next -d '{"board": [[0,1,0],[0,0,1],[1,1,1],[0,0,0]]}'

The playground is at /, and the API's reference at /docs."#;

/// Conway's Game of Life as an HTTP JSON service
#[derive(Parser)]
#[command(name = "lifed", version, after_help = EXAMPLE, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    config: Config,
}

#[derive(Subcommand)]
enum Command {
    /// Exit with 0 if the server on this machine's configured port answers
    Healthcheck,
}

/// Runs the `lifed` program with this process's arguments and environment.
pub fn run() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => {
            eprintln!("lifed: {} (see lifed --help)", in_one_line(&error));
            return ExitCode::from(2);
        }
    };
    let outcome = cli.config.port().and_then(|port| match cli.command {
        Some(Command::Healthcheck) => healthcheck(&cli.config.host, port)
            .map_err(|error| format!("no healthy server on port {port}: {error}")),
        None => {
            allocator::tune(cli.config.max_memory(), machine::cpus());
            start_logging(cli.config.log_format);
            http::run(&cli.config, port)
        }
    });
    outcome
        .inspect_err(|error| eprintln!("lifed: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// The cause without the usage, and with the variable if that is where a bad value came from.
fn in_one_line(error: &clap::Error) -> String {
    let message = error.to_string();
    let cause = message.split("\nUsage:").flat_map(|cause| cause.split("\nFor more")).next();
    let words: Vec<_> = cause.unwrap_or_default().split_whitespace().skip(1).collect();
    let variable = || {
        let flag = error.get(ContextKind::InvalidArg)?.to_string();
        let name = flag.strip_prefix("--")?.split(' ').next()?.replace('-', "_").to_uppercase();
        let value = error.get(ContextKind::InvalidValue)?.to_string();
        (std::env::var(format!("LIFED_{name}")).ok()? == value).then(|| format!("LIFED_{name}: "))
    };
    variable().unwrap_or_default() + &words.join(" ")
}

fn start_logging(format: LogFormat) {
    let filter =
        EnvFilter::builder().with_default_directive(LevelFilter::INFO.into()).from_env_lossy();
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_target(false);
    // Reporting a failure to log would panic if standard error is what failed.
    let log = log.log_internal_errors(false).with_writer(std::io::stderr);
    match format {
        LogFormat::Text => log.init(),
        LogFormat::Json => log.json().flatten_event(true).init(),
    }
    std::panic::set_hook(Box::new(|panic| tracing::error!(cause = panic.to_string(), "panic")));
}

/// One plain request, so that an image needs neither a shell nor curl.
fn healthcheck(host: &str, port: u16) -> std::io::Result<()> {
    const PATIENCE: Duration = Duration::from_secs(3);
    let connect = |address: SocketAddr| {
        let ip = match address.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            ip => ip,
        };
        TcpStream::connect_timeout(&SocketAddr::new(ip, port), PATIENCE)
    };
    let attempts = (host, port).to_socket_addrs()?.map(connect);
    let mut stream =
        attempts.reduce(Result::or).unwrap_or(Err(std::io::ErrorKind::NotFound.into()))?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.write_all(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")?;
    let mut reply = Vec::new();
    stream.take(4096).read_to_end(&mut reply)?;
    if reply.starts_with(b"HTTP/1.1 200") {
        Ok(())
    } else {
        Err(std::io::Error::other("/healthz did not say 200"))
    }
}
