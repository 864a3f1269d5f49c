//! Errors as `application/problem+json` (RFC 9457).

use std::sync::{Arc, OnceLock};

use axum::Extension;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use super::advice;
use crate::error::{Cause, Code, Error, Limit};

/// A kind of problem: its HTTP status, its stable code and its title.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProblemKind {
    pub status: u16,
    pub code: &'static str,
    title: &'static str,
}

impl ProblemKind {
    pub const NOT_FOUND: Self = Self::new(404, "not_found", "No such route");
    pub const METHOD_NOT_ALLOWED: Self = Self::new(405, "method_not_allowed", "Method not allowed");
    pub const REQUEST_TIMEOUT: Self = Self::new(408, "request_timeout", "Body too slow");
    pub const UNSUPPORTED_ENCODING: Self =
        Self::new(415, "unsupported_encoding", "Unsupported encoding");

    const fn new(status: u16, code: &'static str, title: &'static str) -> Self {
        Self { status, code, title }
    }

    /// The kind of problem that an error with this `code` becomes.
    pub const fn of(code: Code) -> Self {
        match code {
            Code::Malformed => Self::new(400, "malformed", "Malformed body"),
            Code::BodyTooLarge => Self::new(413, "body_too_large", "Body too large"),
            Code::NotRectangular => Self::new(422, "not_rectangular", "Board is not rectangular"),
            Code::InvalidCell => Self::new(422, "invalid_cell", "Invalid cell"),
            Code::InvalidRequest => Self::new(422, "invalid_request", "Invalid request"),
            Code::InvalidPattern => Self::new(422, "invalid_pattern", "Invalid pattern file"),
            Code::UnsupportedRule => Self::new(422, "unsupported_rule", "Unsupported rule"),
            Code::OutsideGrid => Self::new(422, "outside_grid", "Cell outside the grid"),
            Code::TooLarge => Self::new(422, "too_large", "Too large"),
            Code::TimeLimit => Self::new(422, "time_limit", "Time limit reached"),
            Code::Overloaded => Self::new(429, "overloaded", "Server overloaded"),
            Code::Internal | Code::Cancelled => Self::new(500, "internal", "Internal error"),
        }
    }

    /// A problem of this kind, which `detail` explains.
    pub fn because(self, detail: String) -> Problem {
        let Self { status, code, title } = self;
        let fields = ProblemFields {
            batch_line: None,
            code,
            detail,
            generation: None,
            line: None,
            pointer: None,
            status,
            title,
            r#type: format!("/docs#{code}"),
        };
        Problem { kind: self, fields: Box::new(fields) }
    }
}

/// An error as a client gets it.
pub struct Problem {
    kind: ProblemKind,
    fields: Box<ProblemFields>,
}

/// The JSON body of a problem.
#[derive(Serialize)]
struct ProblemFields {
    #[serde(skip_serializing_if = "Option::is_none")]
    batch_line: Option<usize>,
    code: &'static str,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    generation: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pointer: Option<String>,
    status: u16,
    title: &'static str,
    /// A link to the explanation of the code. It names no host, so it is the same on every server.
    r#type: String,
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self::new(&error, advice::detail(&error))
    }
}

impl Problem {
    /// The problem for `error`, with a `detail` that has the advice of some front end.
    pub fn new(error: &Error, detail: String) -> Self {
        let mut problem = ProblemKind::of(error.code).because(detail);
        problem.fields.line = error.line;
        problem.fields.pointer = error.pointer.clone();
        problem.fields.batch_line = error.batch_line;
        if let Some(Cause::Limit(Limit::Time { generation })) = error.cause {
            problem.fields.generation = generation;
        }
        problem
    }

    /// The problem as one line of a stream: `{"error": {...}}`.
    pub fn line(&self) -> String {
        format!("{{\"error\":{}}}\n", self.json())
    }

    fn json(&self) -> String {
        serde_json::to_string(&self.fields).expect("strings and numbers are valid JSON")
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.kind.status).unwrap_or_default();
        let media_type = [(header::CONTENT_TYPE, "application/problem+json")];
        let mut response =
            (status, media_type, Extension(self.kind), self.json() + "\n").into_response();
        let headers = response.headers_mut();
        if status == StatusCode::TOO_MANY_REQUESTS {
            headers.insert(header::RETRY_AFTER, HeaderValue::from_static("1"));
        }
        if status == StatusCode::UNSUPPORTED_MEDIA_TYPE {
            headers.insert(header::ACCEPT_ENCODING, HeaderValue::from_static("gzip"));
        }
        response
    }
}

/// A problem that was found before the request's body was read to its end. Its response closes the
/// connection, since the rest of that body is in the way of the next request.
pub struct Unread(pub Problem);

impl IntoResponse for Unread {
    fn into_response(self) -> Response {
        ([(header::CONNECTION, "close")], self.0).into_response()
    }
}

/// The error that ended a stream, once there is one. It travels in the extensions of the response,
/// so that the log learns of a failure that came after the status was sent.
#[derive(Clone, Default)]
pub struct StreamFailure(Arc<OnceLock<ProblemKind>>);

impl StreamFailure {
    pub fn set(&self, kind: ProblemKind) {
        self.0.get_or_init(|| kind);
    }

    pub fn get(&self) -> Option<ProblemKind> {
        self.0.get().copied()
    }
}

/// An error as one line of a stream, with the advice for a client of the server.
pub fn error_line(error: Error) -> String {
    Problem::from(error).line()
}

/// The error for a request that made lifed panic.
pub fn bug() -> Error {
    Code::Internal.because(
        "The request hit a bug in lifed. Report it with the x-request-id header of this reply.",
    )
}

/// The error for a job that the server gives up because it is shutting down.
pub fn stopping() -> Error {
    Code::Overloaded.because("The server is shutting down. Try again shortly.")
}
