//! Stopping on a signal, without losing the requests that have begun.

use std::io;
use std::time::Duration;

use tokio::time::timeout;
use tokio_util::task::TaskTracker;

use crate::http::app::App;

/// While draining: how long a request may take to finish arriving, and a last reply to leave.
pub const GRACE: Duration = Duration::from_secs(2);

/// Resolves at the first SIGTERM or SIGINT. The handlers are in place on return.
#[cfg(unix)]
pub fn signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub fn signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

/// Asks ever more firmly, until no connection is left.
pub async fn drain(app: &App, connections: &TaskTracker, time_limit: Duration) {
    let shutdown = &app.shutdown;
    unless_interrupted(async {
        for (stage, patience) in [(&shutdown.closing, GRACE), (&shutdown.impatient, time_limit)] {
            stage.cancel();
            timeout(patience, connections.wait()).await.ok();
        }
    })
    .await;
    shutdown.impatient.cancel();
    app.pool.stopping.cancel();
    timeout(GRACE, connections.wait()).await.ok();
}

/// Lets another Ctrl-C cut a wait short.
pub async fn unless_interrupted(wait: impl Future<Output = ()>) {
    tokio::select! {
        biased;
        () = wait => {}
        Ok(()) = tokio::signal::ctrl_c() => {}
    }
}
