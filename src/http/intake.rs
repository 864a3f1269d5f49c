//! Reading a request in. A large body is read only once its job has a place and memory.

use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderName, header};
use http_body_util::BodyExt;
use tokio::time::timeout;

use super::pool::Ticket;
use super::tally::Share;
use super::{App, problem};
use crate::budget::{Budget, Buffer};
use crate::error::{Code, Error, Result, quote};
use crate::job::{self, Route};

/// A body of up to this size is read at once, and its job starts in the lanes for small ones.
const SMALL_BODY: usize = 64 << 10;

/// What a large body needs before it is read, and keeps until its job is done.
pub(super) struct Admission {
    pub ticket: Ticket,
    pub room: Share,
}

pub(super) async fn read(
    app: &App,
    route: Route,
    request: Request,
    budget: &Budget,
) -> Result<(job::Request, Option<Admission>)> {
    let (head, body) = request.into_parts();
    let is_gzipped = is_gzipped(&head.headers)?;
    let (body, admission) = tokio::select! {
        biased;
        read = read_body(app, body, budget) => read?,
        // Boxed and lazy: most bodies are there already, and need no timer.
        error = async { Box::pin(out_of_patience(app)).await } => return Err(error),
    };
    let request = job::Request {
        route,
        query: head.uri.query().unwrap_or_default().to_owned(),
        body: Arc::new(body),
        is_gzipped,
        is_form: items(&head.headers, header::CONTENT_TYPE)
            .any(|(kind, _)| is(kind, "application/x-www-form-urlencoded")),
        accepts_gzip: items(&head.headers, header::ACCEPT_ENCODING)
            .any(|(coding, weight)| is(coding, "gzip") && !is_zero(weight)),
    };
    Ok((request, admission))
}

async fn out_of_patience(app: &App) -> Error {
    match timeout(app.client_timeout, app.shutdown.impatient.cancelled()).await {
        Ok(()) => problem::stopping(),
        Err(_) => Code::RequestTimeout.because(format!(
            "The body did not arrive in {} (--client-timeout). Send it faster, or compress it.",
            humantime::format_duration(app.client_timeout)
        )),
    }
}

async fn read_body(
    app: &App,
    mut body: Body,
    budget: &Budget,
) -> Result<(Buffer<u8>, Option<Admission>)> {
    let declared = body.size_hint().lower().try_into().unwrap_or(usize::MAX);
    let mut admission = admit(app, declared, None)?;
    let mut bytes = Buffer::new(budget);
    bytes.reserve_exact(declared)?;
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(|_| {
            Code::Malformed
                .because("The body ended early, or its chunks are broken. Send it again.")
        })?;
        let data = frame.into_data().unwrap_or_default();
        if bytes.len() + data.len() > declared {
            admission = admit(app, bytes.len() + data.len(), admission)?;
        }
        bytes.extend(&data)?;
    }
    Ok((bytes, admission))
}

/// Admits a body of `length`. One that comes in chunks is admitted again as it grows.
fn admit(app: &App, length: usize, so_far: Option<Admission>) -> Result<Option<Admission>> {
    if length > app.limits.max_body {
        return Err(app.limits.body_too_large());
    }
    if length <= SMALL_BODY {
        return Ok(None);
    }
    app.memory.could_hold(length)?;
    let ticket = so_far.map_or_else(|| app.pool.admit(), |so_far| Ok(so_far.ticket))?;
    // Bodies get half of the memory, or their jobs would have none. One alone may be larger.
    let ((room, others), half) = (app.bodies.add(length), app.memory.limit() / 2);
    if others > half / 4 && others + length > half {
        return Err(app.memory.full());
    }
    Ok(Some(Admission { ticket, room }))
}

fn is_gzipped(headers: &HeaderMap) -> Result<bool> {
    let mut codings = items(headers, header::CONTENT_ENCODING).map(|item| item.0);
    codings.try_fold(false, |is_gzipped, coding| match coding {
        _ if coding.is_empty() || is(coding, "identity") => Ok(is_gzipped),
        _ if is(coding, "gzip") || is(coding, "x-gzip") => Ok(true),
        _ => Err(Code::UnsupportedEncoding.because(format!(
            "The Content-Encoding {} is not read. Use gzip, or none.",
            quote(coding)
        ))),
    })
}

/// The items of a header that is a list, each with its parameters.
fn items(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = (&[u8], &[u8])> {
    let items = headers
        .get_all(name)
        .into_iter()
        .flat_map(|value| value.as_bytes().split(|&byte| byte == b','));
    items.map(|item| {
        let (name, parameters) =
            item.split_at(item.iter().position(|&byte| byte == b';').unwrap_or(item.len()));
        (name.trim_ascii(), parameters)
    })
}

fn is(item: &[u8], name: &str) -> bool {
    item.eq_ignore_ascii_case(name.as_bytes())
}

/// Whether a weight such as `;q=0.0` refuses its item.
fn is_zero(weight: &[u8]) -> bool {
    weight.contains(&b'0') && !weight.iter().any(|digit| (b'1'..=b'9').contains(digit))
}
