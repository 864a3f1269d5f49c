//! Reading a request in. A large body is read only once its job has a place and memory.

use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderName, header};
use http_body_util::BodyExt;
use tokio::time::sleep;

use super::App;
use super::pool::Ticket;
use crate::budget::{Budget, Buffer};
use crate::error::{Code, Result, quote};
use crate::job::{self, Route};

/// A body of up to this size is read at once, and its job starts in the lanes for small ones.
const SMALL_BODY: usize = 64 << 10;

pub(super) async fn read(
    app: &App,
    route: Route,
    request: Request,
    budget: &Budget,
) -> Result<(job::Request, Option<Ticket>)> {
    let (head, body) = request.into_parts();
    let is_gzipped = is_gzipped(&head.headers)?;
    let (body, ticket) = tokio::select! {
        biased;
        read = read_body(app, body, budget) => read?,
        () = async { sleep(app.client_timeout).await } => {
            return Err(Code::RequestTimeout.because(format!(
                "The body did not arrive in {} (--client-timeout). Send it faster, or compress it.",
                humantime::format_duration(app.client_timeout)
            )));
        }
        () = app.shutdown.impatient.cancelled() => return Err(super::pool::stopping()),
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
    Ok((request, ticket))
}

async fn read_body(
    app: &App,
    mut body: Body,
    budget: &Budget,
) -> Result<(Buffer<u8>, Option<Ticket>)> {
    let mut ticket = None;
    let mut admit = |length: usize| {
        if length > app.limits.max_body {
            return Err(app.limits.body_too_large());
        }
        if length > SMALL_BODY {
            if ticket.is_none() {
                ticket = Some(app.pool.admit()?);
            }
            budget.admit_body(length)?;
        }
        Ok(())
    };
    let declared = body.size_hint().lower().try_into().unwrap_or(usize::MAX);
    admit(declared)?;
    let mut bytes = Buffer::new(budget);
    bytes.reserve_exact(declared)?;
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(|_| {
            Code::Malformed
                .because("The body ended early, or its chunks are broken. Send it again.")
        })?;
        let data = frame.into_data().unwrap_or_default();
        if bytes.len() + data.len() > declared {
            admit(bytes.len() + data.len())?;
        }
        bytes.extend(&data)?;
    }
    Ok((bytes, ticket))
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
