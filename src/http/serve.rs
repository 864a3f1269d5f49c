//! The life of the process: listen, accept, and drain on a signal.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_util::task::TaskTracker;

use super::{App, connection, routes};
use crate::config::Config;
use crate::engine::Cpu;

/// While draining: how long a request may take to finish arriving, and a last reply to leave.
const GRACE: Duration = Duration::from_secs(2);

pub fn run(config: &Config, port: u16) -> Result<(), String> {
    let app = Arc::new(App::new(config));
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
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
        let max_memory = bytesize::ByteSize(config.max_memory() as u64).to_string();
        tracing::info!(
            workers = config.workers(),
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
    socket.listen(4096)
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
    let (shutdown, connections) = (&app.shutdown, TaskTracker::new());
    let router = routes::router(app.clone(), &config.cors_origin);
    tokio::select! {
        () = accept(listener, router, &app, &connections, config.max_connections()) => {}
        () = async {
            signal.await;
            tracing::info!("draining");
            shutdown.begun.cancel();
            sleep(config.drain_delay).await;
        } => {}
    }
    connections.close();
    let stages = [
        (&shutdown.closing, GRACE),
        (&shutdown.impatient, config.time_limit),
        (&shutdown.overdue, GRACE),
    ];
    for (stage, patience) in stages {
        stage.cancel();
        if timeout(patience, connections.wait()).await.is_ok() {
            break;
        }
    }
    tracing::info!("stopped");
}

async fn accept(
    listener: TcpListener,
    router: Router,
    app: &Arc<App>,
    connections: &TaskTracker,
    most: usize,
) {
    let places = Arc::new(Semaphore::new(most));
    while let Ok(place) = places.clone().acquire_owned().await {
        match listener.accept().await {
            Ok((stream, _)) => {
                let connection = connection::serve(stream, router.clone(), app.clone());
                connections.spawn(async move {
                    connection.await;
                    drop(place);
                });
            }
            // Mostly a lack of file descriptors, which passes.
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
}
