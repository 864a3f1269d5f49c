//! What a connection is doing, and so how long its client may take.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use hyper::body::{Frame, SizeHint};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep_until};

use super::observe::LogLine;
use crate::lock::lock;

/// A client has `--client-timeout` to take this much of a reply, or all that is ready if less.
const PIECE_OF_REPLY: usize = 4 << 20;

#[derive(Clone, Copy)]
pub struct Timeouts {
    pub client: Duration,
    pub idle: Duration,
}

#[derive(Clone, Copy)]
enum Phase {
    /// Connected, and nothing sent yet.
    Silent(Instant),
    Idle(Instant),
    ReceivingHead(Instant),
    /// Until all of the reply is with the socket.
    Answering,
}

pub struct Activity {
    status: Mutex<Status>,
    has_had_a_request: AtomicBool,
}

struct Status {
    phase: Phase,
    /// When the client first held up the current piece of its reply, and how much it has taken since.
    stalled: Option<(Instant, usize)>,
    /// The log line of the reply in progress, and whether hyper has the last of its body.
    reply: Option<(LogLine, bool)>,
}

impl Activity {
    pub fn new() -> Self {
        let status = Status { phase: Phase::Silent(Instant::now()), stalled: None, reply: None };
        Self { status: Mutex::new(status), has_had_a_request: AtomicBool::new(false) }
    }

    pub fn has_had_a_request(&self) -> bool {
        self.has_had_a_request.load(Relaxed)
    }

    /// `None` while a request is arriving or being answered.
    pub fn idle_since(&self) -> Option<Instant> {
        match lock(&self.status).phase {
            Phase::Silent(since) | Phase::Idle(since) => Some(since),
            _ => None,
        }
    }

    /// Resolves when the client has taken too long.
    pub async fn overdue(&self, timeouts: Timeouts) {
        loop {
            let (deadline, now) = (self.deadline(timeouts), Instant::now());
            // A wait that begins later cannot end before this, so nothing need wake us for it.
            let next_look = now + timeouts.client.min(timeouts.idle);
            match deadline {
                Some(deadline) if deadline <= now => return,
                _ => sleep_until(deadline.unwrap_or(next_look).min(next_look)).await,
            }
        }
    }

    fn deadline(&self, timeouts: Timeouts) -> Option<Instant> {
        let status = lock(&self.status);
        match (status.stalled, status.phase) {
            (Some((since, _)), _) | (_, Phase::Silent(since) | Phase::ReceivingHead(since)) => {
                Some(since + timeouts.client)
            }
            (_, Phase::Idle(since)) => Some(since + timeouts.idle),
            (_, Phase::Answering) => None,
        }
    }

    pub fn begin_request(&self) {
        self.has_had_a_request.store(true, Relaxed);
        let mut status = lock(&self.status);
        status.phase = Phase::Answering;
        // A client may send its next request before it has read the last reply.
        status.reply.take().into_iter().for_each(|(line, _)| line.delivered());
    }

    /// `line` is logged when the reply has been sent, or the connection ends.
    pub fn begin_reply(self: Arc<Self>, body: Body, line: LogLine) -> WatchedBody {
        lock(&self.status).reply = Some((line, false));
        WatchedBody { body, activity: self }
    }

    /// After its last request, a connection only waits for its client to leave.
    pub fn finish(&self) {
        *lock(&self.status) =
            Status { phase: Phase::Idle(Instant::now()), stalled: None, reply: None };
    }

    fn note_read(&self) {
        let mut status = lock(&self.status);
        if let Phase::Silent(_) | Phase::Idle(_) = status.phase {
            status.phase = Phase::ReceivingHead(Instant::now());
        }
    }

    fn note_write(&self, write: Poll<io::Result<usize>>) -> Poll<io::Result<usize>> {
        let stalled = &mut lock(&self.status).stalled;
        *stalled = match (&write, *stalled) {
            (Poll::Pending, None) => Some((Instant::now(), 0)),
            (Poll::Ready(Ok(more)), Some((since, taken))) => {
                Some((since, taken + more)).filter(|_| taken + more < PIECE_OF_REPLY)
            }
            (_, as_it_was) => as_it_was,
        };
        write
    }

    /// hyper flushes when it has written all that it has.
    fn note_flush(&self) {
        let mut status = lock(&self.status);
        status.stalled = None;
        if let Some((line, _)) = status.reply.take_if(|(_, is_whole)| *is_whole) {
            status.phase = Phase::Idle(Instant::now());
            line.delivered();
        }
    }
}

/// A reply's body, which tells when hyper is done with it.
pub struct WatchedBody {
    body: Body,
    activity: Arc<Activity>,
}

impl HttpBody for WatchedBody {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        Pin::new(&mut self.body).poll_frame(context)
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

impl Drop for WatchedBody {
    fn drop(&mut self) {
        if let Some((_, is_whole)) = &mut lock(&self.activity.status).reply {
            *is_whole = true;
        }
    }
}

/// A socket that tells of its reads and writes.
pub struct WatchedSocket<'a> {
    pub socket: Pin<&'a mut TcpStream>,
    pub activity: &'a Activity,
}

impl AsyncRead for WatchedSocket<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.socket.as_mut().poll_read(context, buffer).map_ok(|()| self.activity.note_read())
    }
}

impl AsyncWrite for WatchedSocket<'_> {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        pieces: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        self.activity.note_write(self.socket.as_mut().poll_write_vectored(context, pieces))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.socket.as_mut().poll_flush(context).map_ok(|()| self.activity.note_flush())
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.socket.as_mut().poll_shutdown(context)
    }
}
