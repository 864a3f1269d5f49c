//! The handler of all computing routes: take the request in, run it on the pool, send the reply.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};

use super::intake::Admission;
use super::problem::{self, Unread};
use super::{App, intake};
use crate::budget::Budget;
use crate::error::Result;
use crate::job::{self, Frames, Reply, Route};

pub(super) async fn answer(app: Arc<App>, route: Route, request: Request) -> Response {
    let budget = Budget::new(app.memory.clone());
    let (request, admission) = match intake::read(&app, route, request, &budget).await {
        Ok(admitted) => admitted,
        Err(error) => return Unread(error).into_response(),
    };
    match app.metrics.watch(run(&app, request, admission, &budget)).await {
        Ok((reply, used)) => respond(app, reply, budget, used),
        Err(error) => error.into_response(),
    }
}

async fn run(
    app: &App,
    request: job::Request,
    admission: Option<Admission>,
    budget: &Budget,
) -> Result<(Reply, Duration)> {
    let limits = app.limits;
    let job = move |budget: &Budget| job::run(request, limits, budget);
    let (reply, used) = match admission {
        Some(Admission { ticket, room: _room }) => {
            Box::pin(app.pool.run_long(ticket, budget, Duration::ZERO, job)).await?
        }
        None => app.pool.run_small(budget, job).await?,
    };
    // A stream needs workers for its later lines, and this is its last chance of a 429.
    if reply.frames.is_some() {
        app.pool.admit()?;
    }
    Ok((reply, used))
}

fn respond(app: Arc<App>, reply: Reply, budget: Budget, used: Duration) -> Response {
    // The bytes keep their reservation until the last of them is sent.
    let first = Bytes::from_owner(reply.bytes);
    let is_stream = reply.frames.is_some();
    let mut response = Response::new(match reply.frames {
        None => Body::from(first),
        Some(frames) => {
            let rest = stream::unfold(Some(Stream { app, frames, budget, used }), async |stream| {
                Some(stream?.next_line().await)
            });
            Body::from_stream(stream::once(async { first }).chain(rest).map(Ok::<_, Infallible>))
        }
    });
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(reply.media_type));
    if reply.is_gzipped {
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
                app.metrics.count_error(error.code);
                (problem::last_line(&error).into(), None)
            }
        }
    }
}
