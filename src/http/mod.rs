//! The service around the jobs. Only this module knows of HTTP and tokio.

mod advice;
mod assets;
mod connection;
mod intake;
mod job;
mod metrics;
mod middleware;
mod observe;
mod pool;
mod probes;
mod problem;
mod routes;
mod serve;
mod tally;

use std::sync::Arc;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

pub use serve::run;

use crate::api::Limits;
use crate::budget::Memory;
use crate::config::Config;

/// What all requests share.
struct App {
    limits: Limits,
    client_timeout: Duration,
    memory: Arc<Memory>,
    /// The bytes in the large bodies of admitted jobs.
    bodies: tally::Tally,
    pool: pool::Pool,
    metrics: metrics::Metrics,
    shutdown: Shutdown,
}

/// The stages of stopping, in order.
#[derive(Clone, Default)]
struct Shutdown {
    /// `/readyz` fails, but all is served as before.
    begun: CancellationToken,
    /// No connection is accepted, and open ones close after their request.
    closing: CancellationToken,
    /// Requests that have not arrived whole are given up.
    impatient: CancellationToken,
    /// Jobs that have not finished are given up.
    overdue: CancellationToken,
}

impl App {
    fn new(config: &Config) -> Self {
        let memory =
            Arc::new(Memory::new(config.resources.max_memory(), config.resources.workers()));
        let shutdown = Shutdown::default();
        let pool = pool::Pool::new(
            config.resources.workers(),
            config.queue as usize,
            config.time_limit,
            shutdown.overdue.clone(),
        );
        Self {
            limits: config.limits(),
            client_timeout: config.client_timeout,
            memory,
            bodies: tally::Tally::default(),
            pool,
            metrics: metrics::Metrics::new(),
            shutdown,
        }
    }
}
