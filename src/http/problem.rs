//! Errors as `application/problem+json` (RFC 9457).

use axum::Extension;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::error::{Code, Error};

/// The status, the code and the title.
pub fn describe(code: Code) -> (u16, &'static str, &'static str) {
    match code {
        Code::Malformed => (400, "malformed", "Malformed body"),
        Code::NotFound => (404, "not_found", "No such route"),
        Code::MethodNotAllowed => (405, "method_not_allowed", "Method not allowed"),
        Code::RequestTimeout => (408, "request_timeout", "Body too slow"),
        Code::BodyTooLarge => (413, "body_too_large", "Body too large"),
        Code::UnsupportedEncoding => (415, "unsupported_encoding", "Unsupported encoding"),
        Code::NotRectangular => (422, "not_rectangular", "Board is not rectangular"),
        Code::InvalidCell => (422, "invalid_cell", "Invalid cell"),
        Code::InvalidRequest => (422, "invalid_request", "Invalid request"),
        Code::InvalidPattern => (422, "invalid_pattern", "Invalid pattern file"),
        Code::UnsupportedRule => (422, "unsupported_rule", "Unsupported rule"),
        Code::OutsideGrid => (422, "outside_grid", "Cell outside the grid"),
        Code::TooLarge => (422, "too_large", "Too large"),
        Code::TimeLimit => (422, "time_limit", "Time limit reached"),
        Code::Overloaded => (429, "overloaded", "Server overloaded"),
        Code::Internal | Code::Cancelled | Code::AllowanceSpent => {
            (500, "internal", "Internal error")
        }
    }
}

pub fn bug() -> Error {
    Code::Internal.because(
        "The request hit a bug in lifed. Report it with the x-request-id header of this reply.",
    )
}

pub fn stopping() -> Error {
    Code::Overloaded.because("The server is shutting down. Try again shortly.")
}

fn problem(error: &Error) -> Value {
    let (status, code, title) = describe(error.code);
    let mut problem =
        json!({ "title": title, "status": status, "code": code, "detail": error.detail });
    if let Some(pointer) = &error.pointer {
        problem["pointer"] = json!(pointer);
    }
    if let Some(line) = error.line {
        problem["line"] = json!(line);
    }
    if let Some(generation) = error.generation {
        problem["generation"] = json!(generation);
    }
    problem
}

/// The line that ends a stream which failed.
pub fn last_line(error: &Error) -> String {
    format!("{}\n", json!({ "error": problem(error) }))
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(describe(self.code).0).unwrap_or_default();
        let media_type = [(header::CONTENT_TYPE, "application/problem+json")];
        let mut response =
            (status, media_type, Extension(self.code), format!("{}\n", problem(&self)))
                .into_response();
        if self.code == Code::Overloaded {
            response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from_static("1"));
        }
        response
    }
}

/// An error that leaves some of the body unread, after which the connection is of no further use.
pub struct Unread(pub Error);

impl IntoResponse for Unread {
    fn into_response(self) -> Response {
        ([(header::CONNECTION, "close")], self.0).into_response()
    }
}
