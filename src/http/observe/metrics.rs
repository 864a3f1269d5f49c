//! The figures at `/metrics`. Every label comes from a fixed set.

use std::time::Duration;

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;
use scopeguard::ScopeGuard;

use super::process::ProcessMetrics;
use crate::budget::Memory;
use crate::config::Config;
use crate::error::Code;
use crate::http::pool::Pool;
use crate::http::problem::ProblemKind;

/// The errors that say a limit was reached, and not that a request was wrong.
const REFUSALS: [ProblemKind; 5] = [
    ProblemKind::of(Code::Overloaded),
    ProblemKind::of(Code::TooLarge),
    ProblemKind::of(Code::TimeLimit),
    ProblemKind::of(Code::BodyTooLarge),
    ProblemKind::REQUEST_TIMEOUT,
];
/// The upper bounds of the buckets for the duration of a request.
const SECONDS: [f64; 12] =
    [0.0005, 0.001, 0.005, 0.01, 0.05, 0.1, 0.25, 1.0, 2.5, 10.0, 30.0, 60.0];

/// A set of one label: its name and its value.
type Label = [(&'static str, &'static str); 1];

/// The labels by which requests are counted.
#[derive(Clone, Debug, PartialEq, Eq, Hash, prometheus_client::encoding::EncodeLabelSet)]
struct RouteAndStatus {
    route: &'static str,
    status: u16,
}

/// All figures of the service.
pub struct Metrics {
    registry: Registry,
    requests: Family<RouteAndStatus, Counter>,
    durations: Family<Label, Histogram, fn() -> Histogram>,
    refusals: Family<Label, Counter>,
    cancellations: Counter,
    hung_jobs: Counter,
    queue_depth: Gauge,
    running: Gauge,
    memory: Gauge,
}

impl Metrics {
    pub fn new(config: &Config) -> Self {
        let mut metrics = Self {
            registry: Registry::default(),
            requests: Family::default(),
            durations: Family::new_with_constructor(|| Histogram::new(SECONDS)),
            refusals: Family::default(),
            cancellations: Counter::default(),
            hung_jobs: Counter::default(),
            queue_depth: Gauge::default(),
            running: Gauge::default(),
            memory: Gauge::default(),
        };
        metrics.register(config);
        // A series that starts at 0 shows its first event as an increase.
        for kind in REFUSALS {
            drop(metrics.refusals.get_or_create(&[("code", kind.code)]));
        }
        metrics
    }

    /// Gives each figure its name and its help.
    fn register(&mut self, config: &Config) {
        self.registry.register_collector(Box::new(ProcessMetrics));
        let registry = self.registry.sub_registry_with_prefix("lifed");
        register_version(registry);
        register_limits(registry, config);
        registry.register(
            "requests",
            "Requests by route and status; 499 means the client left",
            self.requests.clone(),
        );
        registry.register(
            "request_duration_seconds",
            "Time until a reply begins",
            self.durations.clone(),
        );
        registry.register(
            "refusals",
            "Requests that reached a limit, by error code",
            self.refusals.clone(),
        );
        registry.register(
            "cancellations",
            "Jobs stopped because their client left",
            self.cancellations.clone(),
        );
        registry.register(
            "hung_jobs",
            "Jobs that did not stop at their time limit, which is a bug",
            self.hung_jobs.clone(),
        );
        registry.register(
            "queue_depth",
            "Jobs that wait for a worker or for their reader",
            self.queue_depth.clone(),
        );
        registry.register("running_jobs", "Workers that jobs hold", self.running.clone());
        registry.register(
            "memory_reserved_bytes",
            "Memory reserved by all requests",
            self.memory.clone(),
        );
    }

    pub fn count_request(&self, route: &'static str, status: u16, took: Duration) {
        self.requests.get_or_create(&RouteAndStatus { route, status }).inc();
        self.durations.get_or_create(&[("route", route)]).observe(took.as_secs_f64());
    }

    /// Counts a problem as a refusal, if its kind is one of the [`REFUSALS`].
    pub fn count_problem(&self, kind: ProblemKind) {
        if REFUSALS.contains(&kind) {
            self.refusals.get_or_create(&[("code", kind.code)]).inc();
        }
    }

    /// A guard that counts a cancelled job when it is dropped, unless it is defused first.
    pub fn cancellation(&self) -> ScopeGuard<(), impl FnOnce(())> {
        scopeguard::guard((), |()| _ = self.cancellations.inc())
    }

    pub fn count_hung_job(&self) {
        self.hung_jobs.inc();
    }

    /// The current figures, in the text format of OpenMetrics.
    pub fn encode(&self, pool: &Pool, memory: &Memory) -> String {
        self.queue_depth.set(pool.waiting_jobs() as i64);
        self.running.set(pool.busy_workers() as i64);
        self.memory.set(memory.reserved() as i64);
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("a String takes any text");
        text
    }
}

/// Registers lifed's version. It is a gauge, since not every scraper knows OpenMetrics' `info`
/// type.
fn register_version(registry: &mut Registry) {
    let build = Family::<Label, Gauge>::default();
    build.get_or_create(&[("version", env!("CARGO_PKG_VERSION"))]).set(1);
    registry.register("build_info", "Always 1, with the version as a label", build);
}

/// Registers the server's limits, so that an alert can compare use with its limit without knowing
/// the flags.
fn register_limits(registry: &mut Registry, config: &Config) {
    let resources = config.resources;
    let limits = config.limits();
    for (name, flag, value) in [
        ("workers", "--workers", resources.workers() as u64),
        ("max_queue_depth", "--queue", config.queue.into()),
        ("max_memory_bytes", "--max-memory", resources.max_memory() as u64),
        ("max_body_bytes", "--max-body", limits.max_body as u64),
        ("max_reply_bytes", "--max-reply", limits.max_reply as u64),
        ("max_frames", "--max-frames", limits.max_frames),
        ("max_connections", "--max-connections", config.max_connections() as u64),
    ] {
        let value = ConstGauge::new(value.try_into().unwrap_or(i64::MAX));
        registry.register(name, format!("The value of {flag}"), value);
    }
    let seconds = ConstGauge::new(config.time_limit.as_secs_f64());
    registry.register("time_limit_seconds", "The value of --time-limit", seconds);
}
