//! What every request gets: an id, a line in the log, and its place in the metrics.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use axum::extract::Request;
use axum::http::{HeaderName, HeaderValue, Method, header};
use axum::response::Response;
use hyper::body::Incoming;

use super::problem::Kind;
use super::{App, assets, routes};

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

/// nginx's status for a client that left before its reply.
const CLIENT_LEFT: u16 = 499;

/// Wraps the whole router. As a layer, it would be boxed and cloned for each request.
pub(super) async fn request<F: Future<Output = Response>>(
    app: &App,
    request: Request<Incoming>,
    answer: impl FnOnce(Request<Incoming>) -> F,
) -> Response {
    let given = request.headers().get(REQUEST_ID).filter(|id| is_harmless(id.as_bytes()));
    // A clone would keep the connection's whole read buffer.
    let given = given.and_then(|id| HeaderValue::from_bytes(id.as_bytes()).ok());
    let mut record = Record {
        app,
        began: Instant::now(),
        id: given.unwrap_or_else(new_id),
        method: request.method().clone(),
        route: route_label(request.uri().path()),
        status: CLIENT_LEFT,
        problem: None,
    };
    let mut response = answer(request).await;
    (record.status, record.problem) =
        (response.status().as_u16(), response.extensions().get().copied());
    let headers = response.headers_mut();
    headers.insert(REQUEST_ID, record.id.clone());
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    if app.shutdown.begun.is_cancelled() {
        // Moves clients off this replica before it closes their connections under them.
        headers.insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

/// Whether a client's id may go into the log as it is.
fn is_harmless(id: &[u8]) -> bool {
    (1..=128).contains(&id.len())
        && id.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:/+=".contains(byte))
}

/// A random number for the process, and a count.
fn new_id() -> HeaderValue {
    static PROCESS: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(()) >> 16);
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let id = format!("{:012x}-{:x}", *PROCESS, COUNT.fetch_add(1, Relaxed));
    id.try_into().expect("hexadecimal digits are a valid header")
}

/// One of a fixed set, whatever the client asked for.
fn route_label(path: &str) -> &'static str {
    let own = routes::JOBS.into_iter().chain(["/healthz", "/readyz", "/metrics"]);
    let other = if path.starts_with("/assets/") { "asset" } else { "unknown" };
    own.chain(assets::PAGES).find(|&known| known == path).unwrap_or(other)
}

/// Reports a request when dropped, which also happens if its client leaves.
struct Record<'a> {
    app: &'a App,
    began: Instant,
    id: HeaderValue,
    method: Method,
    route: &'static str,
    status: u16,
    problem: Option<Kind>,
}

impl Drop for Record<'_> {
    fn drop(&mut self) {
        let Self { app, route, status, .. } = *self;
        let took = self.began.elapsed();
        app.metrics.count_request(route, status, took);
        self.problem.inspect(|&kind| app.metrics.count_problem(kind));
        tracing::info!(
            request_id = self.id.to_str().unwrap_or_default(),
            method = self.method.as_str().get(..16).unwrap_or(self.method.as_str()),
            route,
            status,
            code = self.problem.map(|kind| kind.code),
            ms = took.as_micros() as f64 / 1000.0,
            "request"
        );
    }
}
