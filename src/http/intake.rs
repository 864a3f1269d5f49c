//! Reading a request in. A large body is read only once its job has a place and memory.

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderName, header};
use http_body_util::BodyExt;
use tokio::time::timeout;

use super::App;
use super::pool::Ticket;
use super::problem::{self, Kind, Problem};
use super::tally::Share;
use crate::api::{Input, Options};
use crate::budget::{Budget, Buffer};
use crate::error::{Code, body_too_large, quote};
use crate::format::gzip;

type Result<T> = std::result::Result<T, Problem>;

/// A body of up to this size is read at once, and its job starts in the lanes for small ones.
const SMALL_BODY: usize = 64 << 10;

/// What a large body needs before it is read, and keeps until its job is done.
pub(super) struct Admission {
    pub ticket: Ticket,
    pub room: Share,
}

pub(super) struct Upload {
    pub input: Input,
    pub accepts_gzip: bool,
    pub admission: Option<Admission>,
}

pub(super) async fn read(app: &App, request: Request) -> Result<Upload> {
    let (head, body) = request.into_parts();
    let (is_gzipped, budget) = (is_gzipped(&head.headers)?, Budget::new(app.memory.clone()));
    let (body, admission) = tokio::select! {
        biased;
        read = read_body(app, body, &budget) => read?,
        // Boxed and lazy: most bodies are there already, and need no timer.
        problem = async { Box::pin(out_of_patience(app)).await } => return Err(problem),
    };
    // The operation knows gzip by its signature, so the header is only checked.
    if is_gzipped && !body.is_empty() && !gzip::has_signature(&body) {
        return Err(gzip::broken("it has no gzip header").into());
    }
    let input = Input {
        body: Bytes::from_owner(body),
        options: head.uri.query().map(options).unwrap_or_default(),
        // `curl -d @file` sends this type, and strips line breaks.
        may_have_lost_line_breaks: items(&head.headers, header::CONTENT_TYPE)
            .any(|(kind, _)| is(kind, "application/x-www-form-urlencoded")),
        limits: app.limits,
        budget,
    };
    let accepts_gzip = items(&head.headers, header::ACCEPT_ENCODING)
        .any(|(coding, weight)| is(coding, "gzip") && !is_zero(weight));
    Ok(Upload { input, accepts_gzip, admission })
}

fn options(query: &str) -> Options {
    form_urlencoded::parse(query.as_bytes()).into_owned().collect()
}

async fn out_of_patience(app: &App) -> Problem {
    match timeout(app.client_timeout, app.shutdown.impatient.cancelled()).await {
        Ok(()) => problem::stopping().into(),
        Err(_) => Kind::REQUEST_TIMEOUT.because(format!(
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
        return Err(body_too_large(app.limits.max_body).into());
    }
    if length <= SMALL_BODY {
        return Ok(None);
    }
    app.memory.could_hold(length)?;
    let ticket = so_far.map_or_else(|| app.pool.admit(), |so_far| Ok(so_far.ticket))?;
    // Bodies get half of the memory, or their jobs would have none. One alone may be larger.
    let ((room, others), half) = (app.bodies.add(length), app.memory.limit() / 2);
    if others > half / 4 && others + length > half {
        return Err(app.memory.full().into());
    }
    Ok(Some(Admission { ticket, room }))
}

fn is_gzipped(headers: &HeaderMap) -> Result<bool> {
    let mut codings = items(headers, header::CONTENT_ENCODING).map(|item| item.0);
    codings.try_fold(false, |is_gzipped, coding| match coding {
        _ if coding.is_empty() || is(coding, "identity") => Ok(is_gzipped),
        _ if is(coding, "gzip") || is(coding, "x-gzip") => Ok(true),
        _ => Err(Kind::UNSUPPORTED_ENCODING.because(format!(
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
