//! Every request has its place in the metrics, and a line in the log when its reply ends.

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
use crate::http::paths::{ROUTINE, route_label};
use crate::http::problem::{Kind, StreamFailure};

/// nginx's status for a client that left before its reply.
const CLIENT_LEFT: u16 = 499;

pub async fn log_and_count(
    State(metrics): State<Arc<Metrics>>,
    request: Request,
    next: Next,
) -> Response {
    let id = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok());
    // If the client leaves, this future is dropped, and the line with it.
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
    is_delivered: bool,
}

impl LogLine {
    fn count(&self) {
        self.metrics.count_request(self.route, self.status, self.began.elapsed());
        self.extensions.get().inspect(|&&kind| self.metrics.count_problem(kind));
    }
}

impl Drop for LogLine {
    fn drop(&mut self) {
        let later = self.extensions.get().and_then(|StreamFailure(kind)| kind.get());
        later.inspect(|&&kind| self.metrics.count_problem(kind));
        let mut code = self.extensions.get::<Kind>().or(later).map(|kind| kind.code);
        if self.status == CLIENT_LEFT {
            self.count();
        } else if !self.is_delivered {
            code = code.or(Some("undelivered"));
        }
        // An event's level must be a constant.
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
        if ROUTINE.contains(&self.route) { log_at!(Level::DEBUG) } else { log_at!(Level::INFO) }
    }
}

/// A response's body, which keeps its line until hyper has taken all of it or has given up.
struct LoggedBody {
    body: Body,
    /// Held back from a long frame. hyper asks for it only when it has sent nearly all the rest.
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
        let data = frame.as_mut().and_then(|frame| frame.as_mut().ok()?.data_mut());
        if let Some(data) = data.filter(|data| data.len() > CONNECTION_BUFFER) {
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
        // Only later versions may have more fields.
        && (version != "00" || parts.len() == 4)
        && is_id(trace, 32)
        && is_id(parent, 16)
        && is_hex(flags, 2);
    is_valid.then(|| trace.to_owned())
}
