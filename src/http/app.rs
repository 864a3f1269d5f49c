//! The state of the running service.

use std::sync::Arc;
use std::time::Duration;

use super::observe::Metrics;
use super::pool::{Pool, Tally};
use super::shutdown::Shutdown;
use crate::api::Limits;
use crate::budget::Memory;
use crate::config::Config;

/// The settings and resources that all requests share.
pub struct App {
    pub limits: Limits,
    pub client_timeout: Duration,
    pub idle_timeout: Duration,
    pub memory: Arc<Memory>,
    /// The total size of the large request bodies that are in memory.
    pub large_bodies: Tally,
    pub pool: Arc<Pool>,
    pub metrics: Arc<Metrics>,
    pub shutdown: Shutdown,
}

impl App {
    pub fn new(config: &Config) -> Self {
        let workers = config.resources.workers();
        let memory = Arc::new(Memory::new(config.resources.max_memory(), workers));
        let pool = Pool::new(config, memory.clone());
        Self {
            limits: config.limits(),
            client_timeout: config.client_timeout,
            idle_timeout: config.idle_timeout,
            memory,
            large_bodies: Tally::default(),
            pool: Arc::new(pool),
            metrics: Arc::new(Metrics::new(config)),
            shutdown: Shutdown::default(),
        }
    }
}
