//! The life of the process: listen, accept, and drain on a signal.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};
use tokio_util::task::TaskTracker;

use super::{App, Shutdown, connection, middleware, routes};
use crate::budget::Memory;
use crate::config::Config;
use crate::engine::Cpu;

/// While draining: how long a request may take to finish arriving, and a last reply to leave.
const GRACE: Duration = Duration::from_secs(2);
const BACKLOG: u32 = 4096;

pub fn run(config: &Config, port: u16) -> Result<(), String> {
    let app = Arc::new(App::new(config));
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        // Looks for new requests sooner, when hundreds of uploads keep the threads busy.
        .event_interval(8)
        .max_blocking_threads(app.pool.threads())
        .build()
        .map_err(|error| format!("cannot start threads: {error}"))?;
    let outcome = runtime.block_on(async {
        let host = &config.host;
        let signal = signal().map_err(|error| format!("cannot handle signals: {error}"))?;
        let cannot_listen = |error| {
            format!("cannot listen on {host}:{port}: {error}. Choose another --host or --port")
        };
        let listener = listen(host, port).await.map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;
        let max_memory = bytesize::ByteSize(app.memory.limit() as u64).to_string();
        tracing::info!(
            workers = config.resources.workers(),
            max_memory,
            simd = Cpu::best().name(),
            "listening on http://{address}"
        );
        serve(listener, app, config, signal).await;
        Ok(())
    });
    runtime.shutdown_timeout(GRACE);
    outcome
}

async fn listen(host: &str, port: u16) -> io::Result<TcpListener> {
    let addresses = std::net::ToSocketAddrs::to_socket_addrs(&(host, port))?;
    // For a name such as localhost, clients are surest to try IPv4.
    let address =
        addresses.min_by_key(|address| address.is_ipv6()).ok_or(io::ErrorKind::NotFound)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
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
    let routes = middleware::around(routes::router(app.clone()), &config.cors_origin);
    let open = |stream, place| {
        let (routes, app) = (routes.clone(), app.clone());
        connections.spawn(connection::serve(stream, routes, app).map(|()| drop(place)));
    };
    tokio::select! {
        () = accept(&listener, config.max_connections(), open) => {}
        () = trim_when_idle(&app.memory) => {}
        () = async {
            signal.await;
            tracing::info!("draining");
            app.shutdown.begun.cancel();
            unless_interrupted(sleep(config.drain_delay)).await;
        } => {}
    }
    // These clients are connected already, and closing the listener would reset them.
    backlog(listener).for_each(|stream| open(stream, None));
    connections.close();
    drain(&app.shutdown, &connections, config.time_limit).await;
    tracing::info!("stopped");
}

async fn accept(
    listener: &TcpListener,
    most: usize,
    open: impl Fn(TcpStream, Option<OwnedSemaphorePermit>),
) {
    let places = Arc::new(Semaphore::new(most));
    while let Ok(place) = places.clone().acquire_owned().await {
        match listener.accept().await {
            Ok((stream, _)) => open(stream, Some(place)),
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
async fn drain(shutdown: &Shutdown, connections: &TaskTracker, time_limit: Duration) {
    unless_interrupted(async {
        for (stage, patience) in [(&shutdown.closing, GRACE), (&shutdown.impatient, time_limit)] {
            stage.cancel();
            timeout(patience, connections.wait()).await.ok();
        }
    })
    .await;
    shutdown.impatient.cancel();
    shutdown.overdue.cancel();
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
