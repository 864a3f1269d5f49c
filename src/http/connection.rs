//! One client's connection, with a time limit on everything that the client can drag out.

use std::convert::Infallible;
use std::io;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::Duration;

use axum::response::Response;
use futures_util::FutureExt;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::task::yield_now;
use tokio::time::sleep;

use super::activity::{Activity, WatchedSocket};
use super::connections::Membership;
use super::{App, middleware, observe};

/// The most that hyper buffers for a connection, and so the longest URL with its headers.
const BUFFER: usize = 64 << 10;
/// How long a client has to take its last reply from a server that is stopping.
const LAST_CALL: Duration = Duration::from_millis(500);

pub(super) async fn serve(
    mut stream: TcpStream,
    membership: Membership,
    routes: middleware::Service,
    app: Arc<App>,
) {
    // Without this, each small frame of a stream would wait for the last one's acknowledgement.
    stream.set_nodelay(true).ok();
    let activity = membership.activity();
    let may_have_a_reply_to_read = tokio::select! {
        // A request that has just arrived is seen before the connection is given up.
        biased;
        outcome = speak_http(&mut stream, activity, routes, &app) => outcome,
        () = activity.overdue(app.timeouts) => false,
        () = membership.displaced() => false,
    };
    activity.finish();
    if may_have_a_reply_to_read {
        // Closing with a refused body unread would reset the connection, and lose the refusal.
        tokio::select! {
            _ = discard_rest(&mut stream) => {}
            () = sleep(app.timeouts.client) => {}
            () = membership.displaced() => {}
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
async fn speak_http(
    stream: &mut TcpStream,
    activity: &Arc<Activity>,
    routes: middleware::Service,
    app: &App,
) -> bool {
    let answer =
        |request| routes.call(request).map(|Ok(response)| response.map(axum::body::Body::new));
    let service = service_fn(|request| {
        activity.begin_request();
        observe::request(app, request, answer).map(|(response, line)| {
            let watch = |body| activity.clone().begin_reply(body, line);
            Ok::<Response<_>, Infallible>(response.map(watch))
        })
    });
    let socket = WatchedSocket { socket: Pin::new(stream), activity };
    let connection = http1::Builder::new()
        // hyper's own timer cannot tell an idle connection from a slow head.
        .header_read_timeout(None)
        .max_buf_size(BUFFER)
        .serve_connection(TokioIo::new(socket), service);
    let mut connection = pin!(connection);

    // A token of its own, since each poll takes the token's lock.
    let closing = app.shutdown.closing.child_token();
    let outcome = match closing.run_until_cancelled(connection.as_mut()).await {
        Some(outcome) => outcome,
        None => {
            // A first request may be on its way, and gets a moment to arrive.
            if !activity.has_had_a_request()
                && let Some(outcome) =
                    app.shutdown.impatient.run_until_cancelled(connection.as_mut()).await
            {
                return outcome.is_ok();
            }
            connection.as_mut().graceful_shutdown();
            if !activity.has_had_a_request() {
                return false;
            }
            connection.await
        }
    };
    outcome.map_or_else(|error| error.is_parse(), |()| true)
}
