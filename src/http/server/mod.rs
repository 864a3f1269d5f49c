//! The life of the process: listen, accept, and drain on a signal.

pub mod connection;
mod listen;
mod middleware;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{sleep, timeout};
use tokio_util::task::TaskTracker;

use super::{App, routes};
use crate::budget::Memory;
use crate::config::{Config, variables};
use crate::engine::Cpu;
use connection::Connections;
use listen::{BACKLOG, listen};

/// While draining: how long a request may take to finish arriving, and a last reply to leave.
const GRACE: Duration = Duration::from_secs(2);

pub fn run(config: &Config, port: u16) -> Result<(), String> {
    let app = Arc::new(App::new(config));
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        // Looks for new requests sooner, when hundreds of uploads keep the threads busy.
        .event_interval(8)
        .max_blocking_threads(app.pool.max_threads())
        .build()
        .map_err(|error| format!("cannot start threads: {error}"))?;
    let outcome = runtime.block_on(async {
        let host = &config.host;
        let signal = signal().map_err(|error| format!("cannot handle signals: {error}"))?;
        let cannot_listen = |error| {
            format!("cannot listen on {host}:{port}: {error}. Choose another --host or --port")
        };
        let listener = listen(host, port).map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;
        let max_memory = bytesize::ByteSize(app.memory.limit() as u64).to_string();
        tracing::info!(
            version = env!("CARGO_PKG_VERSION"),
            workers = config.resources.workers(),
            max_memory,
            simd = Cpu::best().name(),
            "listening on http://{address}"
        );
        for name in variables::unknown() {
            tracing::warn!(name, "unknown variable, ignored; lifed --help lists the known ones");
        }
        serve(listener, app, config, signal).await;
        Ok(())
    });
    runtime.shutdown_timeout(GRACE);
    outcome
}

/// Resolves at the first SIGTERM or SIGINT. The handlers are in place on return.
#[cfg(unix)]
fn signal() -> io::Result<impl Future<Output = ()>> {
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
fn signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

async fn serve(
    listener: TcpListener,
    app: Arc<App>,
    config: &Config,
    signal: impl Future<Output = ()>,
) {
    let connections = TaskTracker::new();
    let routes = middleware::around(routes::router(app.clone()), app.clone(), &config.cors_origin);
    let open = |stream, place| {
        let connection = connection::serve(stream, routes.clone(), app.clone());
        connections.spawn(connection.map(move |()| drop(place)));
    };
    let mut waiting_for_room = None;
    tokio::select! {
        () = accept(&listener, &app.connections, &mut waiting_for_room, open) => {}
        () = trim_when_idle(&app.memory) => {}
        () = async {
            signal.await;
            tracing::info!("draining");
            app.shutdown.begun.cancel();
            unless_interrupted(sleep(config.drain_delay)).await;
        } => {}
    }
    // These clients are connected already, and closing the listener would reset them.
    waiting_for_room.into_iter().chain(backlog(listener)).for_each(|stream| open(stream, None));
    connections.close();
    drain(&app, &connections, config.time_limit).await;
    tracing::info!("stopped");
}

/// A client is accepted before there is room for it, since only then is it known to be waiting.
async fn accept(
    listener: &TcpListener,
    connections: &Connections,
    waiting_for_room: &mut Option<TcpStream>,
    open: impl Fn(TcpStream, Option<OwnedSemaphorePermit>),
) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                *waiting_for_room = Some(stream);
                let place = connections.place().await;
                if let Some(stream) = waiting_for_room.take() {
                    open(stream, Some(place));
                }
            }
            // Mostly a lack of file descriptors, which passes.
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

/// The connections that wait to be accepted.
fn backlog(listener: TcpListener) -> impl Iterator<Item = TcpStream> {
    let listener = listener.into_std().ok();
    (0..BACKLOG).map_while(move |_| {
        let (stream, _) = listener.as_ref()?.accept().ok()?;
        stream.set_nonblocking(true).ok()?;
        TcpStream::from_std(stream).ok()
    })
}

/// Asks ever more firmly, until no connection is left.
async fn drain(app: &App, connections: &TaskTracker, time_limit: Duration) {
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
async fn unless_interrupted(wait: impl Future<Output = ()>) {
    tokio::select! {
        biased;
        () = wait => {}
        Ok(()) = tokio::signal::ctrl_c() => {}
    }
}

/// Lets the process shrink again after a busy spell.
async fn trim_when_idle(memory: &Memory) {
    loop {
        sleep(Duration::from_secs(5)).await;
        if memory.reserved() == 0 {
            memory.trim();
        }
    }
}
