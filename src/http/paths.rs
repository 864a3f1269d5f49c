//! The paths that the service knows, in groups.

/// The paths that run a job. Each takes a `POST`.
pub const JOB_PATHS: [&str; 9] = [
    "/next",
    "/simulate",
    "/analyze",
    "/frames",
    "/render",
    "/census",
    "/batch/next",
    "/batch/simulate",
    "/batch/analyze",
];

/// The paths of the pages, the spec and the list of named patterns.
pub const PAGE_PATHS: [&str; 4] = ["/", "/docs", "/openapi.yaml", "/patterns"];

/// The paths that probes and scrapers ask for, many times a minute.
pub const PROBE_PATHS: [&str; 3] = ["/healthz", "/readyz", "/metrics"];

/// The name of a path in the log and in the metrics. It comes from a fixed set, so that a client
/// cannot create new labels.
pub fn route_label(path: &str) -> &'static str {
    let mut known_paths = JOB_PATHS.into_iter().chain(PROBE_PATHS).chain(PAGE_PATHS);
    if let Some(known) = known_paths.find(|&known| known == path) {
        known
    } else if path.starts_with("/assets/") {
        "asset"
    } else {
        "unknown"
    }
}
