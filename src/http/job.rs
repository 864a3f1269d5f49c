//! A request that computes: its body is read, it runs on the blocking pool, and its reply is sent.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{FromRequest, Request};
use axum::http::{HeaderValue, header};
use axum::response::Response;
use futures_util::{StreamExt, stream};

use super::observe::StreamFailure;
use super::pool::Runner;
use super::problem::{Problem, Unread};
use super::{App, headers, intake};
use crate::api::{Encoding, Frames, Input, Reply, RunFn};
use crate::format::gzip;

/// A shorter reply fits in one packet anyway.
const WORTH_COMPRESSING: usize = 1024;

pub(super) struct Job {
    app: Arc<App>,
    input: Input,
    accepts_gzip: bool,
}

impl FromRequest<Arc<App>> for Job {
    type Rejection = Unread;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Unread> {
        let accepts_gzip = headers::accepts_gzip(request.headers());
        let input = intake::read(app, request).await.map_err(Unread)?;
        Ok(Self { app: app.clone(), input, accepts_gzip })
    }
}

impl Job {
    pub async fn run_on_blocking_pool(self, run: RunFn) -> Result<Response, Problem> {
        let Self { app, input, accepts_gzip } = self;
        let runner = app.pool.enrol(input.budget.clone());
        let job = move || {
            let mut reply = run(input)?;
            Ok((accepts_gzip && compress(&mut reply), reply))
        };
        let (is_gzipped, reply) = app.metrics.watch(runner.run(job)).await?;

        // The bytes keep their reservation until the last of them is sent.
        let first = Bytes::from_owner(reply.bytes);
        let mut response = match reply.rest {
            None => Response::new(Body::from(first)),
            Some(frames) => {
                Stream { app, runner, failure: StreamFailure::default() }.respond(first, frames)
            }
        };
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type(reply.encoding)));
        if is_gzipped {
            headers.insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
            headers.insert(header::VARY, HeaderValue::from_static("accept-encoding"));
        }
        Ok(response)
    }
}

/// Says whether it did. A reply that there is no memory or time to compress is sent as it is, and
/// so is a stream, whose lines a decoder would hold back.
fn compress(reply: &mut Reply) -> bool {
    let is_text = matches!(reply.encoding, Encoding::Json | Encoding::Text | Encoding::Csv);
    is_text
        && reply.bytes.len() >= WORTH_COMPRESSING
        && gzip::compress(&reply.bytes, reply.bytes.budget())
            .map(|packed| reply.bytes = packed)
            .is_ok()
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

/// The rest of a stream. It is pulled only when the client has room, and holds no thread between.
struct Stream {
    app: Arc<App>,
    runner: Runner,
    failure: StreamFailure,
}

impl Stream {
    fn respond(self, first: Bytes, frames: Box<Frames>) -> Response {
        let failure = self.failure.clone();
        let rest = stream::unfold((self, Some(frames)), async |(stream, frames)| {
            let (line, frames) = stream.next_line(frames?).await;
            Some((line, (stream, frames)))
        });
        let lines = stream::once(async { first }).chain(rest).map(Ok::<_, Infallible>);
        let mut response = Response::new(Body::from_stream(lines));
        response.extensions_mut().insert(failure);
        // Asks nginx to pass each line on at once.
        response.headers_mut().insert("x-accel-buffering", HeaderValue::from_static("no"));
        response
    }

    async fn next_line(&self, mut frames: Box<Frames>) -> (Bytes, Option<Box<Frames>>) {
        let job = move || Ok((frames.next_line()?, frames));
        match self.app.metrics.watch(self.runner.run(job)).await {
            Ok((line, frames)) => {
                (Bytes::from_owner(line), Some(frames).filter(|frames| !frames.is_finished()))
            }
            Err(error) => {
                let problem = Problem::from(error);
                self.app.metrics.count_problem(*self.failure.0.get_or_init(|| problem.kind));
                (problem.last_line().into(), None)
            }
        }
    }
}
