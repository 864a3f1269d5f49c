//! Taking new connections from the listener.

use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::sleep;

use super::connection_limit::ConnectionLimit;
use super::listen::BACKLOG;

/// A client is accepted before there is room for it, since only then is it known to be waiting.
pub async fn accept(
    listener: &TcpListener,
    limit: &ConnectionLimit,
    waiting_for_room: &mut Option<TcpStream>,
    open: impl Fn(TcpStream, Option<OwnedSemaphorePermit>),
) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                *waiting_for_room = Some(stream);
                let place = limit.place().await;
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
pub fn backlog(listener: TcpListener) -> impl Iterator<Item = TcpStream> {
    let listener = listener.into_std().ok();
    (0..BACKLOG).map_while(move |_| {
        let (stream, _) = listener.as_ref()?.accept().ok()?;
        stream.set_nonblocking(true).ok()?;
        TcpStream::from_std(stream).ok()
    })
}
