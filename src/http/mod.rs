//! The service around the jobs. Only this module knows of HTTP and tokio.

mod advice;
mod assets;
mod body;
mod job;
mod observe;
mod pool;
mod probes;
mod problem;
mod routes;
mod server;

use std::sync::Arc;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

pub use problem::error_line;
pub use server::run;

use observe::metrics;
use pool::tally;
use server::connection;

use crate::api::Limits;
use crate::budget::Memory;
use crate::config::Config;

/// What all requests share.
struct App {
    limits: Limits,
    client_timeout: Duration,
    idle_timeout: Duration,
    memory: Arc<Memory>,
    /// The bytes in the large bodies that have been received and not yet read.
    bodies: tally::Tally,
    pool: Arc<pool::Pool>,
    connections: connection::Connections,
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
}

impl App {
    fn new(config: &Config) -> Self {
        let workers = config.resources.workers();
        let memory = Arc::new(Memory::new(config.resources.max_memory(), workers));
        let pool = pool::Pool::new(config, memory.clone());
        Self {
            limits: config.limits(),
            client_timeout: config.client_timeout,
            idle_timeout: config.idle_timeout,
            memory,
            bodies: tally::Tally::default(),
            pool: Arc::new(pool),
            connections: connection::Connections::new(config.max_connections()),
            metrics: metrics::Metrics::new(config),
            shutdown: Shutdown::default(),
        }
    }
}
