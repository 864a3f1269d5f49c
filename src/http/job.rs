//! A request that computes: its body is read, it runs on the blocking pool, and its reply is sent.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{FromRequest, Request};
use axum::http::{HeaderValue, header};
use axum::response::Response;
use futures_util::{StreamExt, stream};

use super::App;
use super::intake::{self, Admission, Upload};
use super::problem::{Problem, Unread};
use crate::api::{Encoding, Frames, Input, Reply, Run};
use crate::budget::Budget;
use crate::error::Result;
use crate::format::gzip;

/// A shorter reply fits in one packet anyway.
const WORTH_COMPRESSING: usize = 1024;

pub(super) struct Job {
    app: Arc<App>,
    upload: Upload,
}

impl FromRequest<Arc<App>> for Job {
    type Rejection = Unread;

    async fn from_request(request: Request, app: &Arc<App>) -> std::result::Result<Self, Unread> {
        Ok(Self { app: app.clone(), upload: intake::read(app, request).await.map_err(Unread)? })
    }
}

impl Job {
    pub async fn run_on_blocking_pool(self, run: Run) -> std::result::Result<Response, Problem> {
        let Self { app, upload: Upload { input, accepts_gzip, admission } } = self;
        let budget = input.budget.clone();
        let job = move |_: &Budget| run_and_compress(run, input, accepts_gzip);
        let on_the_pool = async {
            match admission {
                Some(Admission { ticket, room: _room }) => {
                    Box::pin(app.pool.run_long(ticket, &budget, Duration::ZERO, job)).await
                }
                None => app.pool.run_small(&budget, job).await,
            }
        };
        let ((reply, is_gzipped), used) = app.metrics.watch(on_the_pool).await?;
        // A stream needs workers for its later lines, and this is its last chance of a 429.
        if reply.rest.is_some() {
            app.pool.admit()?;
        }
        Ok(respond(app, reply, is_gzipped, budget, used))
    }
}

/// Also says whether the reply is gzipped. A stream never is: decoders would hold its lines back.
fn run_and_compress(run: Run, input: Input, accepts_gzip: bool) -> Result<(Reply, bool)> {
    let mut reply = run(input)?;
    let is_text = matches!(reply.encoding, Encoding::Json | Encoding::Text | Encoding::Csv);
    let is_gzipped = accepts_gzip && is_text && reply.bytes.len() >= WORTH_COMPRESSING;
    if is_gzipped {
        reply.bytes = gzip::compress(&reply.bytes, reply.bytes.budget())?;
    }
    Ok((reply, is_gzipped))
}

fn media_type(encoding: Encoding) -> &'static str {
    match encoding {
        Encoding::Json => "application/json",
        Encoding::JsonLines => "application/x-ndjson",
        Encoding::Text => "text/plain; charset=utf-8",
        Encoding::Csv => "text/csv",
        Encoding::Png => "image/png",
        Encoding::Gif => "image/gif",
    }
}

fn respond(
    app: Arc<App>,
    reply: Reply,
    is_gzipped: bool,
    budget: Budget,
    used: Duration,
) -> Response {
    // The bytes keep their reservation until the last of them is sent.
    let first = Bytes::from_owner(reply.bytes);
    let is_stream = reply.rest.is_some();
    let mut response = Response::new(match reply.rest {
        None => Body::from(first),
        Some(frames) => {
            let rest = stream::unfold(Some(Stream { app, frames, budget, used }), async |stream| {
                Some(stream?.next_line().await)
            });
            Body::from_stream(stream::once(async { first }).chain(rest).map(Ok::<_, Infallible>))
        }
    });
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type(reply.encoding)));
    if is_gzipped {
        headers.insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
        headers.insert(header::VARY, HeaderValue::from_static("accept-encoding"));
    }
    if is_stream {
        // Asks nginx to pass each line on at once.
        headers.insert("x-accel-buffering", HeaderValue::from_static("no"));
    }
    response
}

/// The rest of a stream. It is pulled only when the client has room, and holds no thread between.
struct Stream {
    app: Arc<App>,
    frames: Box<Frames>,
    budget: Budget,
    used: Duration,
}

impl Stream {
    async fn next_line(self) -> (Bytes, Option<Self>) {
        let Self { app, mut frames, budget, used } = self;
        let job = move |_: &Budget| Ok((frames.next_line()?, frames));
        match app.metrics.watch(app.pool.run_long(app.pool.readmit(), &budget, used, job)).await {
            Ok(((line, frames), used)) => (
                Bytes::from_owner(line),
                (!frames.is_finished()).then_some(Self { app, frames, budget, used }),
            ),
            Err(error) => {
                let problem = Problem::from(error);
                app.metrics.count_problem(problem.kind);
                (problem.last_line().into(), None)
            }
        }
    }
}
