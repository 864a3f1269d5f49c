//! The channel from a job that streams to the body of its response. It is bounded in bytes.

use std::convert::Infallible;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::HeaderValue;
use axum::response::Response;
use futures_util::future::{BoxFuture, Fuse, FusedFuture};
use futures_util::{FutureExt, StreamExt, stream};
use tokio::sync::{mpsc, watch};
use tokio::time::sleep;

use super::problem::{self, Kind};
use crate::error::{Error, Result};

/// A job waits while this many bytes of its stream are unsent.
const WINDOW: usize = 128 << 10;
/// After a short chunk, more lines get this long to gather, or each would cost a system call.
const LINGER: Duration = Duration::from_millis(1);

/// An extension of a streamed response, through which it tells the log of a later failure.
#[derive(Clone, Default)]
pub struct StreamFailure(pub Arc<OnceLock<Kind>>);

pub fn channel() -> (Sender, Receiver) {
    let (lines, receiver) = mpsc::unbounded_channel();
    (Sender { lines, unsent: watch::Sender::new(0) }, receiver)
}

type Receiver = mpsc::UnboundedReceiver<Line>;

pub struct Sender {
    lines: mpsc::UnboundedSender<Line>,
    unsent: watch::Sender<usize>,
}

impl Sender {
    /// Never waits, so that a stream which fails ends with a whole line.
    pub fn send(&self, bytes: Bytes) {
        self.unsent.send_modify(|unsent| *unsent += bytes.len());
        self.lines.send(Line { bytes, unsent: self.unsent.clone() }).ok();
    }

    /// `None` if there is room already.
    pub fn room_to_wait_for(&self) -> Option<impl Future> {
        let room = async { drop(self.unsent.subscribe().wait_for(|&bytes| bytes < WINDOW).await) };
        (*self.unsent.borrow() >= WINDOW).then_some(room)
    }
}

/// Bytes that count as unsent until they are dropped.
pub struct Line {
    bytes: Bytes,
    unsent: watch::Sender<usize>,
}

impl AsRef<[u8]> for Line {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        let length = std::mem::take(&mut self.bytes).len();
        self.unsent.send_modify(|unsent| *unsent -= length);
    }
}

/// A stream that has begun.
pub struct Stream {
    pub head: Response<()>,
    pub lines: Receiver,
    /// What closes it if its job fails.
    pub after_an_error: &'static str,
}

impl Stream {
    /// Its body is the lines, and then the error of the `job` if it has one.
    pub fn into_response(self, job: Job) -> Response {
        let Self { mut head, lines, after_an_error } = self;
        let failure = StreamFailure::default();
        head.extensions_mut().insert(failure.clone());
        // Asks nginx to pass each line on at once.
        head.headers_mut().insert("x-accel-buffering", HeaderValue::from_static("no"));
        let source = Source {
            lines,
            after_an_error,
            job: job.fuse(),
            failure,
            last_line: None,
            lingers: false,
        };
        let chunks = stream::unfold(source, async |mut source| {
            Some((stream::iter(source.next_chunks().await?), source))
        });
        // The compression layer polls a body again after its end.
        head.map(|()| Body::from_stream(chunks.flatten().map(Ok::<_, Infallible>).fuse()))
    }
}

type Job = BoxFuture<'static, Result<Response>>;

struct Source {
    lines: Receiver,
    after_an_error: &'static str,
    job: Fuse<Job>,
    failure: StreamFailure,
    last_line: Option<Bytes>,
    lingers: bool,
}

impl Source {
    async fn next_chunks(&mut self) -> Option<Vec<Bytes>> {
        if self.lingers {
            sleep(LINGER).await;
        }
        let mut lines = Vec::new();
        while lines.is_empty() {
            tokio::select! {
                biased;
                1.. = self.lines.recv_many(&mut lines, WINDOW) => {}
                outcome = &mut self.job, if !self.job.is_terminated() => self.end(outcome.err()),
                else => return self.last_line.take().map(|line| vec![line]),
            }
        }
        let length: usize = lines.iter().map(|line| line.bytes.len()).sum();
        self.lingers = length < WINDOW / 8;
        Some(if length < 2 * WINDOW {
            vec![Vec::from_iter(lines.iter().map(AsRef::as_ref)).concat().into()]
        } else {
            lines.into_iter().map(Bytes::from_owner).collect()
        })
    }

    fn end(&mut self, error: Option<Error>) {
        self.lines.close();
        if let Some(error) = error {
            self.failure.0.get_or_init(|| Kind::of(error.code));
            self.last_line = Some((problem::error_line(error) + self.after_an_error).into());
        }
    }
}
