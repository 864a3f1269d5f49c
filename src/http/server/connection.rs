//! One client's connection, and the limit on how many are open.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use futures_util::FutureExt;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};
use tokio::task::yield_now;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_io_timeout::TimeoutStream;

use super::middleware::Routes;
use crate::http::App;

/// The most that hyper buffers for a connection, and so the longest URL with its headers.
pub const BUFFER: usize = 64 << 10;
/// A connection whose latest request is newer than this may be about to get its next.
const SHORTEST_IDLE: Duration = Duration::from_millis(100);
/// How long a client has to take its last reply from a server that is stopping.
const LAST_CALL: Duration = Duration::from_millis(500);

pub struct Connections {
    places: Arc<Semaphore>,
    /// Asks the connection whose latest request is the oldest to close.
    make_room: Notify,
    are_crowded: AtomicBool,
}

impl Connections {
    pub fn new(limit: usize) -> Self {
        Self {
            places: Semaphore::new(limit).into(),
            make_room: Notify::new(),
            are_crowded: false.into(),
        }
    }

    /// Whether a client waits for a place. Busy connections then close after their reply.
    pub fn are_crowded(&self) -> bool {
        self.are_crowded.load(Relaxed)
    }

    /// Waits for a place, and meanwhile asks ever more connections to give way.
    pub async fn place(&self) -> OwnedSemaphorePermit {
        let mut asked = 1;
        loop {
            if self.places.available_permits() == 0 {
                self.are_crowded.store(true, Relaxed);
                (0..asked).for_each(|_| self.make_room.notify_one());
                asked = (4 * asked).min(1024);
            }
            let place = self.places.clone().acquire_owned();
            if let Ok(Ok(place)) = timeout(SHORTEST_IDLE * 5 / 4, place).await {
                self.are_crowded.store(false, Relaxed);
                return place;
            }
        }
    }

    async fn asked_to_give_way(&self) {
        let since = Instant::now();
        self.make_room.notified().await;
        sleep_until(since + SHORTEST_IDLE).await;
    }
}

pub async fn serve(mut stream: TcpStream, routes: impl Routes, app: Arc<App>) {
    // Without this, each small frame of a stream would wait for the last one's acknowledgement.
    stream.set_nodelay(true).ok();
    let may_have_a_reply_to_read = speak_http(&mut stream, routes, &app).await;
    if may_have_a_reply_to_read && !app.connections.are_crowded() {
        // Closing with a refused body unread would reset the connection, and lose the refusal.
        tokio::select! {
            _ = discard_rest(&mut stream) => {}
            () = sleep(app.client_timeout) => {}
            () = app.connections.asked_to_give_way() => {}
            () = app.shutdown.closing.cancelled().then(|()| sleep(LAST_CALL)) => {}
        }
    }
}

/// Returns whether the client may still have a reply to read.
async fn speak_http(stream: &mut TcpStream, routes: impl Routes, app: &App) -> bool {
    let (routes, request_came) = (TowerToHyperService::new(routes), Notify::new());
    let service = service_fn(|request| {
        request_came.notify_one();
        routes.call(request)
    });
    let mut socket = TimeoutStream::new(stream);
    socket.set_write_timeout(Some(app.client_timeout));
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(app.idle_timeout)
        .max_buf_size(BUFFER)
        .serve_connection(TokioIo::new(Box::pin(socket)), service);
    let mut connection = pin!(connection);
    let has_answered = |ended: hyper::Result<()>| ended.err().is_none_or(|error| error.is_parse());

    tokio::select! {
        biased;
        ended = &mut connection => return has_answered(ended),
        () = request_came.notified() => {}
        () = sleep(app.client_timeout) => return false,
        () = app.connections.asked_to_give_way() => return false,
        () = app.shutdown.impatient.cancelled() => return false,
    }
    let quiet_and_in_the_way = async {
        loop {
            tokio::select! {
                biased;
                () = request_came.notified() => {}
                () = app.connections.asked_to_give_way() => break,
            }
        }
    };
    // A token of its own, since each poll takes the token's lock.
    let closing = app.shutdown.closing.child_token();
    tokio::select! {
        biased;
        ended = &mut connection => return has_answered(ended),
        _ = closing.run_until_cancelled(quiet_and_in_the_way) => {}
    }
    connection.as_mut().graceful_shutdown();
    has_answered(connection.await)
}

/// Says goodbye, and reads until the client does too.
async fn discard_rest(stream: &mut TcpStream) -> io::Result<()> {
    stream.shutdown().await?;
    loop {
        stream.readable().await?;
        // The buffer is on the thread's stack, so a waiting connection has none.
        let read = stream.try_read(&mut [0; BUFFER]);
        match read {
            Ok(0) => return Ok(()),
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
            // Hundreds of refused uploads must not keep the thread from other requests.
            _ => yield_now().await,
        }
    }
}
