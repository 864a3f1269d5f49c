//! The life of the process: listen, accept, and drain on a signal.

mod accept;
mod connection;
mod connection_limit;
mod drain;
mod listen;
mod middleware;

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::net::TcpListener;
use tokio::time::sleep;
use tokio_util::task::TaskTracker;

use super::app::App;
use super::routes;
use crate::budget::Memory;
use crate::config::{Config, variables};
use crate::engine::Cpu;
use accept::{accept, backlog};
use connection_limit::ConnectionLimit;
use drain::{GRACE, drain, signal, unless_interrupted};
use listen::listen;

/// Runs the server until a signal stops it. An error is one line that says why it could not start.
pub fn run(config: &Config, port: u16) -> Result<(), String> {
    let limit = Arc::new(ConnectionLimit::new(config.max_connections()));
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
        serve(listener, app, limit, config, signal).await;
        Ok(())
    });
    runtime.shutdown_timeout(GRACE);
    outcome
}

/// Accepts connections until `signal` resolves, and then lets the open ones finish.
async fn serve(
    listener: TcpListener,
    app: Arc<App>,
    limit: Arc<ConnectionLimit>,
    config: &Config,
    signal: impl Future<Output = ()>,
) {
    let connections = TaskTracker::new();
    let routes = middleware::around(
        routes::router(app.clone()),
        app.clone(),
        limit.clone(),
        &config.cors_origin,
    );
    let open = |stream, permit| {
        let connection = connection::serve(stream, routes.clone(), app.clone(), limit.clone());
        // The connection keeps its permit until it has closed.
        connections.spawn(connection.map(move |()| drop(permit)));
    };
    let time_to_close = async {
        signal.await;
        tracing::info!("draining");
        app.shutdown.begun.cancel();
        unless_interrupted(sleep(config.drain_delay)).await;
    };
    let mut waiting_for_room = None;
    tokio::select! {
        () = accept(&listener, &limit, &mut waiting_for_room, open) => {}
        () = trim_when_idle(&app.memory) => {}
        () = time_to_close => {}
    }
    // These clients are connected already, and closing the listener would reset them.
    for stream in waiting_for_room.into_iter().chain(backlog(listener)) {
        open(stream, None);
    }
    connections.close();
    drain(&app, &connections, config.time_limit).await;
    tracing::info!("stopped");
}

/// Gives freed memory back to the system whenever the server is idle. It never returns.
async fn trim_when_idle(memory: &Memory) {
    loop {
        sleep(Duration::from_secs(5)).await;
        if memory.reserved() == 0 {
            memory.trim();
        }
    }
}
