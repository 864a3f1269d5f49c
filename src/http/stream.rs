//! The body of a streamed reply. It is computed only when the client has room, and holds no thread
//! between.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::HeaderValue;
use axum::response::Response;
use futures_util::{StreamExt, stream};
use tokio::time::timeout;

use super::App;
use super::observe::StreamFailure;
use super::pool::Runner;
use super::problem::{self, Kind};
use crate::api::{Outbox, Stream};

/// How long a line that is ready may wait for the lines that are computed with it.
const LINGER: Duration = Duration::from_millis(20);

pub(super) fn respond(
    app: Arc<App>,
    runner: Runner,
    first: Bytes,
    rest: Box<dyn Stream>,
) -> Response {
    let (outbox, failure) = (Outbox::default(), StreamFailure::default());
    let source = Source { app, runner, outbox: outbox.clone(), failure: failure.clone() };
    let pieces = stream::unfold(Some(source.compute(rest)), move |computing| {
        let outbox = outbox.clone();
        async move {
            let mut computing = computing?;
            let next = match timeout(LINGER, &mut computing.0).await {
                Ok(next) => next,
                Err(_) => Some(computing),
            };
            Some((stream::iter(outbox.take()), next))
        }
    });
    // The compression layer polls a body again after its end.
    let lines = stream::iter([first]).chain(pieces.flatten()).map(Ok::<_, Infallible>).fuse();
    let mut response = Response::new(Body::from_stream(lines));
    response.extensions_mut().insert(failure);
    // Asks nginx to pass each line on at once.
    response.headers_mut().insert("x-accel-buffering", HeaderValue::from_static("no"));
    response
}

struct Source {
    app: Arc<App>,
    runner: Runner,
    outbox: Outbox,
    failure: StreamFailure,
}

/// Fills the outbox once, and gives the next such step if there is one. It starts when polled.
struct Computing(Pin<Box<dyn Future<Output = Option<Computing>> + Send>>);

impl Source {
    fn compute(self, mut stream: Box<dyn Stream>) -> Computing {
        Computing(Box::pin(async move {
            let outbox = self.outbox.clone();
            let job = move || Ok(stream.compute(&outbox)?.then_some(stream));
            match self.app.metrics.watch(self.runner.run_piece(job)).await {
                Ok(rest) => rest.map(|rest| self.compute(rest)),
                Err(error) => {
                    self.app
                        .metrics
                        .count_problem(*self.failure.0.get_or_init(|| Kind::of(error.code)));
                    self.outbox.post_copy(problem::error_line(error).as_bytes());
                    None
                }
            }
        }))
    }
}
