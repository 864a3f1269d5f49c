//! Stopping on a signal, without losing the requests that have begun.

use std::io;
use std::time::Duration;

use tokio::time::timeout;
use tokio_util::task::TaskTracker;

use crate::http::app::App;

/// How long a stopping server waits for a request to finish arriving, and for a last reply to be
/// sent.
pub const GRACE: Duration = Duration::from_secs(2);

/// Installs the handlers for SIGTERM and SIGINT, and returns a future that resolves at the first of
/// those signals.
#[cfg(unix)]
pub fn signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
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

/// Goes through the remaining stages of shutdown. Each ends early once no connection is left.
pub async fn drain(app: &App, connections: &TaskTracker, time_limit: Duration) {
    let shutdown = &app.shutdown;
    unless_interrupted(async {
        shutdown.closing.cancel();
        timeout(GRACE, connections.wait()).await.ok();
        shutdown.impatient.cancel();
        timeout(time_limit, connections.wait()).await.ok();
    })
    .await;
    // A Ctrl-C may have skipped this stage.
    shutdown.impatient.cancel();
    app.pool.stopping.cancel();
    timeout(GRACE, connections.wait()).await.ok();
}

/// Awaits `wait`, unless a further Ctrl-C comes first.
pub async fn unless_interrupted(wait: impl Future<Output = ()>) {
    tokio::select! {
        biased;
        () = wait => {}
        Ok(()) = tokio::signal::ctrl_c() => {}
    }
}
