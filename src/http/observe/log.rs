//! The log of requests. Each is counted in the metrics, and is logged when its reply ends.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Instant;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Request, State};
use axum::http::{Extensions, HeaderMap, Method};
use axum::middleware::Next;
use axum::response::Response;
use hyper::body::{Frame, SizeHint};
use tracing::Level;

use super::metrics::Metrics;
use super::request_id::REQUEST_ID;
use crate::config::CONNECTION_BUFFER;
use crate::http::paths::{PROBE_PATHS, route_label};
use crate::http::problem::{ProblemKind, StreamFailure};

/// nginx's status for a client that left before its reply.
const CLIENT_LEFT: u16 = 499;

/// Middleware that logs each request and counts it in the metrics.
pub async fn log_and_count(
    State(metrics): State<Arc<Metrics>>,
    request: Request,
    next: Next,
) -> Response {
    let id = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok());
    // If the client leaves, this future is dropped, which logs the line with `CLIENT_LEFT`.
    let mut line = LogLine {
        metrics,
        began: Instant::now(),
        id: id.unwrap_or_default().to_owned(),
        trace_id: trace_id(request.headers()),
        method: request.method().clone(),
        route: route_label(request.uri().path()),
        status: CLIENT_LEFT,
        extensions: Extensions::new(),
        is_delivered: false,
    };
    let mut response = next.run(request).await;
    line.status = response.status().as_u16();
    line.extensions = std::mem::take(response.extensions_mut());
    line.is_delivered = line.method == Method::HEAD || response.body().is_end_stream();
    line.count();
    response.map(|body| Body::new(LoggedBody { body, last_byte: None, line }))
}

/// What is logged of a request. It is logged when it is dropped, however the request ends.
struct LogLine {
    metrics: Arc<Metrics>,
    began: Instant,
    id: String,
    trace_id: Option<String>,
    method: Method,
    route: &'static str,
    status: u16,
    /// The response's extensions, which name its error.
    extensions: Extensions,
    /// Whether hyper has taken the whole body of the reply.
    is_delivered: bool,
}

impl LogLine {
    /// Counts the request in the metrics, with its error if it has one.
    fn count(&self) {
        self.metrics.count_request(self.route, self.status, self.began.elapsed());
        if let Some(kind) = self.problem() {
            self.metrics.count_problem(kind);
        }
    }

    /// The error that the response reported with its status.
    fn problem(&self) -> Option<ProblemKind> {
        self.extensions.get().copied()
    }
}

impl Drop for LogLine {
    fn drop(&mut self) {
        let stream_failure = self.extensions.get().and_then(StreamFailure::get);
        if let Some(kind) = stream_failure {
            self.metrics.count_problem(kind);
        }
        let mut code = self.problem().or(stream_failure).map(|kind| kind.code);
        if self.status == CLIENT_LEFT {
            self.count();
        } else if !self.is_delivered {
            code = code.or(Some("undelivered"));
        }
        // This is a macro because tracing needs the level as a constant.
        macro_rules! log_at {
            ($level:expr) => {
                tracing::event!(
                    $level,
                    request_id = self.id,
                    trace_id = self.trace_id,
                    method = self.method.as_str().get(..16).unwrap_or(self.method.as_str()),
                    route = self.route,
                    status = self.status,
                    code,
                    ms = self.began.elapsed().as_micros() as f64 / 1000.0,
                    "request"
                )
            };
        }
        if PROBE_PATHS.contains(&self.route) { log_at!(Level::DEBUG) } else { log_at!(Level::INFO) }
    }
}

/// A response's body together with its log line. The line is written when hyper has taken the whole
/// body, or has given up.
struct LoggedBody {
    body: Body,
    /// The last byte of a long frame, which is held back. hyper asks for it only when it has sent
    /// nearly all the rest, which shows that the reply was delivered.
    last_byte: Option<Bytes>,
    line: LogLine,
}

impl HttpBody for LoggedBody {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        let mut frame = match self.last_byte.take() {
            Some(byte) => Some(Ok(Frame::data(byte))),
            None => ready!(Pin::new(&mut self.body).poll_frame(context)),
        };

        if let Some(Ok(frame)) = &mut frame
            && let Some(data) = frame.data_mut()
            && data.len() > CONNECTION_BUFFER
        {
            self.last_byte = Some(data.split_off(data.len() - 1));
        }
        self.line.is_delivered = frame.is_none() || self.is_end_stream();
        Poll::Ready(frame)
    }

    fn is_end_stream(&self) -> bool {
        self.last_byte.is_none() && self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

/// The trace's id in a valid `traceparent` header. W3C Trace Context gives that header four parts:
/// a version, the trace's id, the parent's id and flags.
fn trace_id(headers: &HeaderMap) -> Option<String> {
    let header = headers.get("traceparent")?.to_str().ok()?;
    let parts: Vec<_> = header.splitn(5, '-').collect();
    let [version, trace, parent, flags, ..] = parts[..] else { return None };
    let is_hex = |part: &str, digits| {
        part.len() == digits && part.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
    };
    let is_id = |part: &str, digits| is_hex(part, digits) && part.contains(|digit| digit != '0');
    let is_valid = is_hex(version, 2)
        && version != "ff"
        // Only later versions may have more fields.
        && (version != "00" || parts.len() == 4)
        && is_id(trace, 32)
        && is_id(parent, 16)
        && is_hex(flags, 2);
    if is_valid { Some(trace.to_owned()) } else { None }
}
