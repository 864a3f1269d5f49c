//! One client's connection, from its first byte to its close.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::sync::Notify;
use tokio::task::yield_now;
use tokio::time::sleep;
use tokio_io_timeout::TimeoutStream;

use super::connection_limit::ConnectionLimit;
use super::middleware::Routes;
use crate::config::CONNECTION_BUFFER;
use crate::http::app::App;

/// How long a client has to take its last reply from a server that is stopping.
const LAST_CALL: Duration = Duration::from_millis(500);

/// Serves a connection's requests, and then closes it in a way that lets the client read the last
/// reply.
pub async fn serve(
    mut stream: TcpStream,
    routes: impl Routes,
    app: Arc<App>,
    limit: Arc<ConnectionLimit>,
) {
    // Without this, each small frame of a stream would wait for the last one's acknowledgement.
    stream.set_nodelay(true).ok();
    let may_have_a_reply_to_read = speak_http(&mut stream, routes, &app, &limit).await;
    if may_have_a_reply_to_read && !limit.is_crowded() {
        // Closing with a refused body unread would reset the connection, and lose the refusal.
        tokio::select! {
            _ = discard_rest(&mut stream) => {}
            () = sleep(app.client_timeout) => {}
            () = limit.asked_to_give_way() => {}
            () = app.shutdown.closing.cancelled().then(|()| sleep(LAST_CALL)) => {}
        }
    }
}

/// Answers requests until the connection ends or should close. Returns whether the client may still
/// have a reply to read.
async fn speak_http(
    stream: &mut TcpStream,
    routes: impl Routes,
    app: &App,
    limit: &ConnectionLimit,
) -> bool {
    let routes = TowerToHyperService::new(routes);
    let request_came = Notify::new();
    let service = service_fn(|request| {
        request_came.notify_one();
        routes.call(request)
    });
    let mut socket = TimeoutStream::new(stream);
    socket.set_write_timeout(Some(app.client_timeout));
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(app.idle_timeout)
        .max_buf_size(CONNECTION_BUFFER)
        .serve_connection(TokioIo::new(Box::pin(socket)), service);
    let mut connection = pin!(connection);

    // Before the first request there is no reply to lose, so the connection can simply be dropped.
    tokio::select! {
        biased;
        ended = &mut connection => return has_answered(ended),
        () = request_came.notified() => {}
        () = sleep(app.client_timeout) => return false,
        () = limit.asked_to_give_way() => return false,
        () = app.shutdown.impatient.cancelled() => return false,
    }

    // After it, hyper must first finish any request that is under way.
    let asked_to_close_while_idle = async {
        loop {
            tokio::select! {
                biased;
                () = request_came.notified() => {}
                () = limit.asked_to_give_way() => break,
            }
        }
    };
    // Each poll takes the token's lock, so every connection gets a child token of its own.
    let closing = app.shutdown.closing.child_token();
    tokio::select! {
        biased;
        ended = &mut connection => return has_answered(ended),
        _ = closing.run_until_cancelled(asked_to_close_while_idle) => {}
    }
    connection.as_mut().graceful_shutdown();
    has_answered(connection.await)
}

/// Whether a connection that `ended` in this way has sent a last reply. hyper answers a request that
/// it cannot parse, and then reports an error.
fn has_answered(ended: hyper::Result<()>) -> bool {
    match ended {
        Ok(()) => true,
        Err(error) => error.is_parse(),
    }
}

/// Closes the sending side, and discards what arrives until the client closes too.
async fn discard_rest(stream: &mut TcpStream) -> io::Result<()> {
    stream.shutdown().await?;
    loop {
        stream.readable().await?;
        // The buffer is on the thread's stack, so a waiting connection has none.
        let read = stream.try_read(&mut [0; CONNECTION_BUFFER]);
        match read {
            Ok(0) => return Ok(()),
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
            // Hundreds of refused uploads must not keep the thread from other requests.
            _ => yield_now().await,
        }
    }
}
