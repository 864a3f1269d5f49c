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

pub async fn serve(
    mut stream: TcpStream,
    routes: impl Routes,
    app: Arc<App>,
    limit: Arc<ConnectionLimit>,
) {
    // Without this, each small frame of a stream would wait for the last one's acknowledgement.
    stream.set_nodelay(true).ok();
    let may_have_a_reply_to_read = speak_http(&mut stream, routes, &app, &limit).await;
    if may_have_a_reply_to_read && !limit.are_crowded() {
        // Closing with a refused body unread would reset the connection, and lose the refusal.
        tokio::select! {
            _ = discard_rest(&mut stream) => {}
            () = sleep(app.client_timeout) => {}
            () = limit.asked_to_give_way() => {}
            () = app.shutdown.closing.cancelled().then(|()| sleep(LAST_CALL)) => {}
        }
    }
}

/// Returns whether the client may still have a reply to read.
async fn speak_http(
    stream: &mut TcpStream,
    routes: impl Routes,
    app: &App,
    limit: &ConnectionLimit,
) -> bool {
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
        .max_buf_size(CONNECTION_BUFFER)
        .serve_connection(TokioIo::new(Box::pin(socket)), service);
    let mut connection = pin!(connection);
    let has_answered = |ended: hyper::Result<()>| ended.err().is_none_or(|error| error.is_parse());

    tokio::select! {
        biased;
        ended = &mut connection => return has_answered(ended),
        () = request_came.notified() => {}
        () = sleep(app.client_timeout) => return false,
        () = limit.asked_to_give_way() => return false,
        () = app.shutdown.impatient.cancelled() => return false,
    }
    let quiet_and_in_the_way = async {
        loop {
            tokio::select! {
                biased;
                () = request_came.notified() => {}
                () = limit.asked_to_give_way() => break,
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
        let read = stream.try_read(&mut [0; CONNECTION_BUFFER]);
        match read {
            Ok(0) => return Ok(()),
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
            // Hundreds of refused uploads must not keep the thread from other requests.
            _ => yield_now().await,
        }
    }
}
