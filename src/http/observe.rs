//! What every request gets: an id, its place in the metrics, and a line in the log when it ends.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Instant;

use axum::extract::Request;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, header};
use axum::response::Response;
use hyper::body::Incoming;
use tracing::Level;

use super::problem::Kind;
use super::{App, assets, routes};

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

/// nginx's status for a client that left before its reply.
const CLIENT_LEFT: u16 = 499;
/// What probes and scrapers ask for, many times a minute.
const ROUTINE: [&str; 3] = ["/healthz", "/readyz", "/metrics"];

/// An extension of a streamed response, through which it tells the log of a later failure.
#[derive(Clone, Default)]
pub struct StreamFailure(pub Arc<OnceLock<Kind>>);

/// Wraps the whole router. As a layer, it would be boxed and cloned for each request.
pub(super) async fn request<F: Future<Output = Response>>(
    app: &App,
    request: Request<Incoming>,
    answer: impl FnOnce(Request<Incoming>) -> F,
) -> (Response, LogLine) {
    let line = LogLine::new(&request);
    let count =
        |line: &LogLine| app.metrics.count_request(line.route, line.status, line.began.elapsed());
    // If the client leaves, this future is dropped.
    let unanswered = scopeguard::guard(line, |line| count(&line));
    let mut response = answer(request).await;
    let mut line = scopeguard::ScopeGuard::into_inner(unanswered);
    line.status = response.status().as_u16();
    line.problem = response.extensions().get().copied();
    line.stream_failure = response.extensions().get().cloned();
    count(&line);
    line.problem.inspect(|&kind| app.metrics.count_problem(kind));

    let headers = response.headers_mut();
    headers.insert(REQUEST_ID, line.id.clone());
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // A client that is told need not find its connection closed under its next request.
    if app.connections.is_crowded() || app.shutdown.begun.is_cancelled() {
        headers.insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    (response, line)
}

/// It is logged when it is dropped, however its request ends.
pub struct LogLine {
    began: Instant,
    id: HeaderValue,
    trace_id: Option<String>,
    method: Method,
    route: &'static str,
    status: u16,
    problem: Option<Kind>,
    stream_failure: Option<StreamFailure>,
    is_delivered: bool,
}

impl LogLine {
    fn new(request: &Request<Incoming>) -> Self {
        let given = request.headers().get(REQUEST_ID).filter(|id| is_harmless(id.as_bytes()));
        // A clone would keep the connection's whole read buffer.
        let given = given.and_then(|id| HeaderValue::from_bytes(id.as_bytes()).ok());
        Self {
            began: Instant::now(),
            id: given.unwrap_or_else(new_id),
            trace_id: trace_id(request.headers()),
            method: request.method().clone(),
            route: route_label(request.uri().path()),
            status: CLIENT_LEFT,
            problem: None,
            stream_failure: None,
            is_delivered: false,
        }
    }

    pub fn delivered(mut self) {
        self.is_delivered = true;
    }

    fn code(&self) -> Option<&'static str> {
        let later = self.stream_failure.as_ref().and_then(|failure| failure.0.get().copied());
        let is_cut_short = !self.is_delivered && self.status != CLIENT_LEFT;
        self.problem.or(later).map(|kind| kind.code).or(is_cut_short.then_some("undelivered"))
    }
}

impl Drop for LogLine {
    fn drop(&mut self) {
        // An event's level must be a constant.
        macro_rules! log_at {
            ($level:expr) => {
                tracing::event!(
                    $level,
                    request_id = self.id.to_str().unwrap_or_default(),
                    trace_id = self.trace_id,
                    method = self.method.as_str().get(..16).unwrap_or(self.method.as_str()),
                    route = self.route,
                    status = self.status,
                    code = self.code(),
                    ms = self.began.elapsed().as_micros() as f64 / 1000.0,
                    "request"
                )
            };
        }
        if ROUTINE.contains(&self.route) { log_at!(Level::DEBUG) } else { log_at!(Level::INFO) }
    }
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

/// From W3C Trace Context's `traceparent`: a version, the trace's id, the parent's id and flags.
fn trace_id(headers: &HeaderMap) -> Option<String> {
    let parts: Vec<_> = headers.get("traceparent")?.to_str().ok()?.splitn(5, '-').collect();
    let [version, trace, parent, flags, ..] = parts[..] else { return None };
    let is_hex = |part: &str, digits| {
        part.len() == digits && part.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
    };
    let is_id = |part: &str, digits| is_hex(part, digits) && part.contains(|digit| digit != '0');
    let is_valid = is_hex(version, 2)
        && version != "ff"
        && is_id(trace, 32)
        && is_id(parent, 16)
        && is_hex(flags, 2);
    is_valid.then(|| trace.to_owned())
}

/// One of a fixed set, whatever the client asked for.
fn route_label(path: &str) -> &'static str {
    let mut known = routes::JOBS.into_iter().chain(ROUTINE).chain(assets::PAGES);
    let other = if path.starts_with("/assets/") { "asset" } else { "unknown" };
    known.find(|&known| known == path).unwrap_or(other)
}
