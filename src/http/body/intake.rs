//! Reading a request in. A client holds memory only for what it has sent.

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Request;
use axum::http::{HeaderMap, header};
use http_body_util::BodyExt;
use tokio::time::timeout;

use crate::api::{Delivery, Input, Options};
use crate::budget::{Budget, Buffer, Demand};
use crate::error::{Code, Result, body_too_large, quote};
use crate::format::gzip;
use crate::http::app::App;
use crate::http::pool::Share;
use crate::http::problem::{self, Kind, Problem};

/// A body of up to this size is read however busy the server is.
const SMALL_BODY: usize = 64 << 10;

pub async fn read(app: &App, request: Request) -> Result<Input, Problem> {
    let (head, body) = request.into_parts();
    let (is_gzipped, budget) = (is_gzipped(&head.headers)?, Budget::new(app.memory.clone()));
    let body = tokio::select! {
        biased;
        body = read_body(app, body, &budget) => body?,
        // Boxed and lazy: most bodies are there already, and need no timer.
        problem = async { Box::pin(out_of_patience(app)).await } => return Err(problem),
    };
    // The operation knows gzip by its signature, so the header is only checked.
    if is_gzipped && !body.is_empty() && !gzip::has_signature(&body) {
        return Err(gzip::broken("it has no gzip header").into());
    }
    Ok(Input {
        body,
        options: head.uri.query().map(options).unwrap_or_default(),
        delivery: if is_form(&head.headers) { Delivery::AsAForm } else { Delivery::Intact },
        may_reply_npy: true,
        limits: app.limits,
        budget,
    })
}

fn options(query: &str) -> Options {
    form_urlencoded::parse(query.as_bytes()).into_owned().collect()
}

fn is_gzipped(headers: &HeaderMap) -> Result<bool, Problem> {
    let values = headers.get_all(header::CONTENT_ENCODING).into_iter();
    let mut codings = values.flat_map(|value| value.as_bytes().split(|&byte| byte == b','));
    codings.try_fold(false, |is_gzipped, coding| match &*coding.trim_ascii().to_ascii_lowercase() {
        b"" | b"identity" => Ok(is_gzipped),
        b"gzip" | b"x-gzip" => Ok(true),
        coding => Err(Kind::UNSUPPORTED_ENCODING.because(format!(
            "The Content-Encoding {} is not read. Use gzip, or none.",
            quote(coding)
        ))),
    })
}

/// `curl -d @file` sends this type, and strips the file's line breaks.
fn is_form(headers: &HeaderMap) -> bool {
    const FORM: &[u8] = b"application/x-www-form-urlencoded";
    let start =
        headers.get(header::CONTENT_TYPE).and_then(|kind| kind.as_bytes().get(..FORM.len()));
    start.is_some_and(|start| start.eq_ignore_ascii_case(FORM))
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

/// A body, and its part in the total of all bodies until it is freed.
struct Received {
    bytes: Buffer<u8>,
    share: Share,
}

impl AsRef<[u8]> for Received {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

async fn read_body(app: &App, mut body: Body, budget: &Budget) -> Result<Bytes> {
    let declared = body.size_hint().exact().map(|length| length.try_into().unwrap_or(usize::MAX));
    let mut received = Received { bytes: Buffer::new(budget), share: app.bodies.share() };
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

/// Gives the jobs that hold more than their share of memory some time to return it.
async fn await_memory(bytes: usize, budget: &Budget) {
    let demand = budget.demand(bytes);
    while let Some(pause) = demand.as_ref().and_then(Demand::pause) {
        tokio::time::sleep(pause).await;
    }
}

/// Refuses a body of `length` as early as can be, but sets nothing aside for it.
fn check_room(app: &App, length: usize, received: &Received) -> Result<()> {
    if length > app.limits.max_body {
        return Err(body_too_large(app.limits.max_body));
    }
    if length <= SMALL_BODY {
        return Ok(());
    }
    app.memory.could_hold(length)?;
    if received.share.amount() == 0 {
        app.pool.check_for_a_place()?;
    }
    // Bodies together get half of the memory, so that their jobs have the rest. A body that has
    // little company may pass that, or one larger than half could never be sent.
    let (half, others) = (app.memory.limit() / 2, received.share.others());
    let has_little_company = others <= half / 4;
    if others + length <= half || has_little_company { Ok(()) } else { Err(app.memory.full()) }
}
