//! The paths that the service knows, in groups.

/// The paths that take a `POST`.
pub const JOBS: [&str; 8] = [
    "/next",
    "/simulate",
    "/analyze",
    "/frames",
    "/render",
    "/batch/next",
    "/batch/simulate",
    "/batch/analyze",
];

/// The paths that have their own label in logs and metrics.
pub const PAGES: [&str; 4] = ["/", "/docs", "/openapi.yaml", "/patterns"];

/// What probes and scrapers ask for, many times a minute.
pub const ROUTINE: [&str; 3] = ["/healthz", "/readyz", "/metrics"];

/// One of a fixed set, whatever the client asked for.
pub fn route_label(path: &str) -> &'static str {
    let mut known = JOBS.into_iter().chain(ROUTINE).chain(PAGES);
    let other = if path.starts_with("/assets/") { "asset" } else { "unknown" };
    known.find(|&known| known == path).unwrap_or(other)
}
