//! A request that computes: its body is read, it runs on the blocking pool, and its reply is sent.

use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{FromRequest, Request};
use axum::http::{HeaderValue, header};
use axum::response::Response;
use futures_util::StreamExt;

use super::problem::{self, Problem, Unread};
use super::{App, headers, intake, stream};
use crate::api::{BatchFn, Encoding, Input, Reply};
use crate::budget::Reservation;
use crate::error;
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
    pub async fn run_on_blocking_pool(
        self,
        run: impl FnOnce(Input) -> error::Result<Reply> + Send + 'static,
    ) -> Result<Response, Problem> {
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
            Some(rest) => stream::respond(app, runner, first, rest),
        };
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type(reply.encoding)));
        if is_gzipped {
            headers.insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
            headers.insert(header::VARY, HeaderValue::from_static("accept-encoding"));
        }
        Ok(response)
    }

    pub async fn run_batch(self, run: BatchFn) -> Result<Response, Problem> {
        let memory = self.accepts_gzip.then(|| self.input.budget.reserve(gzip::ENCODER_BYTES).ok());
        let mut response =
            self.run_on_blocking_pool(move |input| run(input, problem::error_line)).await?;
        if let Some(memory) = memory.flatten() {
            response.extensions_mut().insert(Compressible);
            response = response.map(|body| holding(body, memory));
        }
        Ok(response)
    }
}

/// Marks a stream for the compression layer, once the encoder's memory is reserved.
#[derive(Clone)]
pub struct Compressible;

/// `memory` is freed with the body.
fn holding(body: Body, memory: Reservation) -> Body {
    Body::from_stream(body.into_data_stream().inspect(move |_| _ = &memory))
}

/// Says whether it did. A reply that there is no memory or time to compress is sent as it is, and
/// so is a stream of frames, whose lines a decoder would hold back.
fn compress(reply: &mut Reply) -> bool {
    let is_uncompressed =
        matches!(reply.encoding, Encoding::Json | Encoding::Text | Encoding::Csv | Encoding::Pbm);
    is_uncompressed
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
        Encoding::Pbm => "image/x-portable-bitmap",
        Encoding::Png => "image/png",
        Encoding::Gif => "image/gif",
    }
}
