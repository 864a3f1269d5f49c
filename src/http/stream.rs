//! The channel from a job that streams to the body of its response. It is bounded in bytes.

use std::convert::Infallible;
use std::mem::take;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::HeaderValue;
use axum::response::Response;
use futures_util::future::BoxFuture;
use futures_util::{StreamExt, stream};
use tokio::sync::Notify;
use tokio::time::sleep;

use super::problem::{self, Kind};
use crate::budget::Buffer;
use crate::error::Result;
use crate::lock::lock;

/// A job waits while this many bytes of its stream are unsent.
const WINDOW: usize = 128 << 10;
/// After a short chunk, more lines get this long to gather, or each would cost a system call.
const LINGER: Duration = Duration::from_millis(1);

/// An extension of a streamed response, through which it tells the log of a later failure.
#[derive(Clone, Default)]
pub struct StreamFailure(pub Arc<OnceLock<Kind>>);

#[derive(Default)]
pub struct Channel {
    outbox: Mutex<Outbox>,
    has_more: Notify,
    has_room: Notify,
}

#[derive(Default)]
struct Outbox {
    chunks: Vec<Bytes>,
    /// The short lines after those, copied together.
    gathered: Vec<u8>,
    /// With the chunks that the connection has taken, until it asks for more.
    unsent: usize,
    is_closed: bool,
}

impl Channel {
    /// Never waits, so that a stream which fails ends with a whole line.
    pub fn send(&self, line: &[u8]) {
        self.add(line.len(), |outbox| outbox.gathered.extend_from_slice(line));
    }

    /// The same, but a long line is not copied.
    pub fn send_buffer(&self, line: Buffer<u8>) {
        if line.len() < WINDOW {
            return self.send(&line);
        }
        self.add(line.len(), |outbox| {
            outbox.chunks.extend([take(&mut outbox.gathered).into(), Bytes::from_owner(line)]);
        });
    }

    fn add(&self, length: usize, add: impl FnOnce(&mut Outbox)) {
        let outbox = &mut *lock(&self.outbox);
        if !outbox.is_closed {
            outbox.unsent += length;
            add(outbox);
            self.has_more.notify_one();
        }
    }

    pub fn is_full(&self) -> bool {
        lock(&self.outbox).unsent >= WINDOW
    }

    pub async fn room(&self) {
        while self.is_full() {
            self.has_room.notified().await;
        }
    }

    fn take_chunks(&self) -> Vec<Bytes> {
        let outbox = &mut *lock(&self.outbox);
        let chunks =
            take(&mut outbox.chunks).into_iter().chain([take(&mut outbox.gathered).into()]);
        chunks.filter(|bytes: &Bytes| !bytes.is_empty()).collect()
    }

    fn make_room(&self, sent: usize) {
        lock(&self.outbox).unsent -= sent;
        self.has_room.notify_one();
    }
}

/// A stream that has begun.
pub struct Stream {
    pub head: Response<()>,
    pub lines: Arc<Channel>,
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
        let source = Source { lines, after_an_error, job: Some(job), failure, taken: None };
        let chunks = stream::unfold(source, async |mut source| {
            Some((stream::iter(source.next_chunks().await?), source))
        });
        // The compression layer polls a body again after its end.
        head.map(|()| Body::from_stream(chunks.flatten().map(Ok::<_, Infallible>).fuse()))
    }
}

type Job = BoxFuture<'static, Result<Response>>;

struct Source {
    lines: Arc<Channel>,
    after_an_error: &'static str,
    /// Until it has ended.
    job: Option<Job>,
    failure: StreamFailure,
    /// The bytes of the latest chunks.
    taken: Option<usize>,
}

impl Source {
    async fn next_chunks(&mut self) -> Option<Vec<Bytes>> {
        let job = self.job.as_mut()?;
        if let Some(sent) = self.taken {
            self.lines.make_room(sent);
            if sent < WINDOW / 8 {
                sleep(LINGER).await;
            }
        }
        let outcome = tokio::select! {
            biased;
            outcome = job => Some(outcome),
            () = self.lines.has_more.notified() => None,
        };
        lock(&self.lines.outbox).is_closed = outcome.is_some();
        self.job.take_if(|_| outcome.is_some());
        let mut chunks = self.lines.take_chunks();
        self.taken = Some(chunks.iter().map(Bytes::len).sum());
        if let Some(Err(error)) = outcome {
            self.failure.0.get_or_init(|| Kind::of(error.code));
            chunks.push((problem::error_line(error) + self.after_an_error).into());
        }
        Some(chunks)
    }
}
