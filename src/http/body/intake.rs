//! Reading a request into an [`Input`]. Memory is reserved as the body arrives, so a client holds
//! memory only for what it has sent.

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Request;
use axum::http::{HeaderMap, header};
use http_body_util::BodyExt;
use tokio::time::timeout;

use crate::api::{self, Delivery, Input, Options};
use crate::budget::{Budget, Buffer, Demand};
use crate::error::{Code, Result, body_too_large, quote};
use crate::format::gzip;
use crate::http::app::App;
use crate::http::pool::Share;
use crate::http::problem::{self, Problem, ProblemKind};

/// The size of the largest body that is read however busy the server is.
const SMALL_BODY: usize = 64 << 10;

/// Reads a request's body and query. It fails if the body is too large or too slow.
pub async fn read(app: &App, request: Request) -> Result<Input, Problem> {
    let (head, body) = request.into_parts();
    let is_gzipped = is_gzipped(&head.headers)?;
    let budget = Budget::new(app.memory.clone());
    let body = tokio::select! {
        biased;
        body = read_body(app, body, &budget) => body?,
        // Most bodies have arrived already, so the timer is made only if this branch is polled.
        problem = async { Box::pin(out_of_patience(app)).await } => return Err(problem),
    };
    // The operation recognises gzip by its signature, and decompresses the body itself.
    if is_gzipped && !body.is_empty() && !gzip::has_signature(&body) {
        return Err(gzip::broken("it has no gzip header").into());
    }
    Ok(Input {
        body: api::Body::Bytes(body),
        options: head.uri.query().map(options).unwrap_or_default(),
        delivery: if is_form(&head.headers) { Delivery::AsAForm } else { Delivery::Intact },
        may_reply_npy: true,
        limits: app.limits,
        budget,
    })
}

/// The names and values in a query.
fn options(query: &str) -> Options {
    form_urlencoded::parse(query.as_bytes()).into_owned().collect()
}

/// Whether `Content-Encoding` says gzip. Any other compression is an error.
fn is_gzipped(headers: &HeaderMap) -> Result<bool, Problem> {
    let mut is_gzipped = false;
    for list in headers.get_all(header::CONTENT_ENCODING) {
        for coding in list.as_bytes().split(|&byte| byte == b',') {
            match coding.trim_ascii().to_ascii_lowercase().as_slice() {
                b"" | b"identity" => {}
                b"gzip" | b"x-gzip" => is_gzipped = true,
                unknown => {
                    return Err(ProblemKind::UNSUPPORTED_ENCODING.because(format!(
                        "The Content-Encoding {} is not read. Use gzip, or none.",
                        quote(unknown)
                    )));
                }
            }
        }
    }
    Ok(is_gzipped)
}

/// Whether the body is labelled as a web form. `curl -d @file` sends that label, and strips the
/// line breaks from the file.
fn is_form(headers: &HeaderMap) -> bool {
    const FORM: &[u8] = b"application/x-www-form-urlencoded";
    let Some(media_type) = headers.get(header::CONTENT_TYPE) else { return false };
    let start = media_type.as_bytes().get(..FORM.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(FORM))
}

/// Resolves when the server stops waiting for a body: after `--client-timeout`, or in the last
/// stage of shutdown.
async fn out_of_patience(app: &App) -> Problem {
    match timeout(app.client_timeout, app.shutdown.impatient.cancelled()).await {
        Ok(()) => problem::stopping().into(),
        Err(_) => ProblemKind::REQUEST_TIMEOUT.because(format!(
            "The body did not arrive in {} (--client-timeout). Send it faster, or compress it.",
            humantime::format_duration(app.client_timeout)
        )),
    }
}

/// The bytes of a body. A large body counts towards [`App::large_bodies`] until it is freed.
struct Received {
    bytes: Buffer<u8>,
    share: Share,
}

impl AsRef<[u8]> for Received {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// Collects a body in memory that is reserved from `budget`.
async fn read_body(app: &App, mut body: Body, budget: &Budget) -> Result<Bytes> {
    let declared = body.size_hint().exact().map(|length| length.try_into().unwrap_or(usize::MAX));
    let mut received = Received { bytes: Buffer::new(budget), share: app.large_bodies.share() };
    check_room(app, declared.unwrap_or(0), &received)?;
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(|_| {
            Code::Malformed
                .because("The body ended early, or its chunks are broken. Send it again.")
        })?;
        let data = frame.into_data().unwrap_or_default();
        let length = declared.unwrap_or(received.bytes.len() + data.len());
        check_room(app, length, &received)?;
        if length > SMALL_BODY {
            await_memory(length - received.bytes.len(), budget).await;
        }
        received.bytes.reserve_towards(data.len(), declared.unwrap_or(app.limits.max_body))?;
        received.bytes.extend(&data)?;
        if length > SMALL_BODY {
            received.share.resize(received.bytes.bytes());
        }
    }
    Ok(Bytes::from_owner(received))
}

/// Waits a short while, if `bytes` will fit only when other jobs have shrunk their caches.
async fn await_memory(bytes: usize, budget: &Budget) {
    let demand = budget.demand(bytes);
    while let Some(pause) = demand.as_ref().and_then(Demand::pause) {
        tokio::time::sleep(pause).await;
    }
}

/// Fails if there is no room for a body of `length` bytes. It reserves nothing, so it can be asked
/// before the body arrives.
fn check_room(app: &App, length: usize, received: &Received) -> Result<()> {
    if length > app.limits.max_body {
        return Err(body_too_large(app.limits.max_body));
    }
    if length <= SMALL_BODY {
        return Ok(());
    }
    app.memory.could_hold(length)?;
    let is_first_piece = received.share.amount() == 0;
    if is_first_piece {
        app.pool.check_for_a_place()?;
    }
    // All bodies together get half of the memory, so that their jobs have the rest. One body may
    // pass that limit while the others are small, or a body above half could never be sent.
    let half = app.memory.limit() / 2;
    let others = received.share.others();
    let others_are_small = others <= half / 4;
    if others + length <= half || others_are_small { Ok(()) } else { Err(app.memory.full()) }
}
