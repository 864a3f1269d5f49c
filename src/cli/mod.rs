//! The command line: `lifed` serves, and `lifed simulate` and the like run one job with no server.

mod arguments;
mod destination;
mod extension;
mod failure;
mod files;
mod healthcheck;
mod invocation;
mod logging;
mod printer;
mod progress;
mod signals;
mod source;
mod terminal;
mod workers;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use arguments::Action;
use failure::Failure;

use crate::budget::allocator;
use crate::config::{Config, machine};
use crate::{api, http};

/// Runs the `lifed` program with this process's arguments and environment.
pub fn run() -> ExitCode {
    match act() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

/// Does what the arguments ask for.
fn act() -> Result<(), Failure> {
    match arguments::parse()? {
        Action::Serve(config) => serve(&config),
        Action::Healthcheck { host, port } => healthcheck::run(&host, port)
            .map_err(|error| Failure::Error(format!("no healthy server on port {port}: {error}"))),
        Action::ListPatterns => list_patterns(),
        Action::Run(invocation) => invocation.run(),
    }
}

fn list_patterns() -> Result<(), Failure> {
    io::stdout()
        .write_all(api::patterns::list().as_bytes())
        .map_err(|error| Failure::cannot_write(Path::new("standard output"), error))
}

fn serve(config: &Config) -> Result<(), Failure> {
    let port = config.port().map_err(Failure::Error)?;
    allocator::tune(config.resources.max_memory(), machine::cpus());
    let _log = logging::start(config.log_format);
    http::run(config, port).map_err(Failure::Error)
}
