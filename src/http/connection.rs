//! One client's connection, with a time limit on everything that the client can drag out.

use std::convert::Infallible;
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use axum::body::Body;
use futures_util::FutureExt;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::task::yield_now;
use tokio::time::sleep;
use tokio_io_timeout::TimeoutWriter;

use super::middleware;
use super::{App, observe};

/// The most that hyper buffers for a connection, and so the longest URL with its headers.
const BUFFER: usize = 64 << 10;
/// How long a client has to take its last reply from a server that is stopping.
const LAST_CALL: Duration = Duration::from_millis(500);

pub(super) async fn serve(mut stream: TcpStream, routes: middleware::Service, app: Arc<App>) {
    // Without this, each small frame of a stream would wait for the last one's acknowledgement.
    stream.set_nodelay(true).ok();
    if speak_http(&mut stream, routes, &app).await {
        // Closing with a refused body unread would reset the connection, and lose the refusal.
        tokio::select! {
            _ = discard_rest(&mut stream) => {}
            () = sleep(app.client_timeout) => {}
            () = app.shutdown.closing.cancelled().then(|()| sleep(LAST_CALL)) => {}
        }
    }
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

/// Returns whether the client may still have a reply to read.
async fn speak_http(stream: &mut TcpStream, routes: middleware::Service, app: &App) -> bool {
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(app.client_timeout));
    let stream = pin!(stream);

    let has_begun = AtomicBool::new(false);
    let answer = |request| routes.call(request).map(|Ok(response)| response.map(Body::new));
    let service = service_fn(|request| {
        has_begun.store(true, Relaxed);
        observe::request(app, request, answer).map(Ok::<_, Infallible>)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(app.client_timeout)
        .max_buf_size(BUFFER)
        .serve_connection(TokioIo::new(stream), service);
    let mut connection = pin!(connection);

    // A token of its own, since each poll takes the token's lock.
    let closing = app.shutdown.closing.child_token();
    let outcome = match closing.run_until_cancelled(connection.as_mut()).await {
        Some(outcome) => outcome,
        None => {
            // A first request may be on its way, and gets a moment to arrive.
            if !has_begun.load(Relaxed)
                && let Some(outcome) =
                    app.shutdown.impatient.run_until_cancelled(connection.as_mut()).await
            {
                return outcome.is_ok();
            }
            connection.as_mut().graceful_shutdown();
            if !has_begun.load(Relaxed) {
                return false;
            }
            connection.await
        }
    };
    outcome.map_or_else(|error| error.is_parse(), |()| true)
}
