//! The command line: `lifed` serves, and `lifed healthcheck` asks whether it does.

mod healthcheck;
mod logging;

use std::process::ExitCode;

use clap::error::ContextKind;
use clap::{Parser, Subcommand};

use crate::budget::allocator;
use crate::config::{Config, machine};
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
        Some(Command::Healthcheck) => healthcheck::run(&cli.config.host, port)
            .map_err(|error| format!("no healthy server on port {port}: {error}")),
        None => {
            allocator::tune(cli.config.max_memory(), machine::cpus());
            logging::start(cli.config.log_format);
            http::run(&cli.config, port).inspect(|()| logging::flush())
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
