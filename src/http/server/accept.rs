//! Taking new connections from the listener.

use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::sleep;

use super::connection_limit::ConnectionLimit;
use super::listen::BACKLOG;

/// Accepts connections for ever, and calls `open` for each once it has a permit. A connection is
/// accepted before it has a permit, since only that shows that a client is waiting. It is kept in
/// `waiting_for_room` meanwhile, so that a shutdown can still serve it.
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
                let permit = limit.permit().await;
                if let Some(stream) = waiting_for_room.take() {
                    open(stream, Some(permit));
                }
            }
            // The usual cause is a lack of file descriptors, which does not last.
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

/// The connections that wait to be accepted. The listener closes when this iterator is dropped.
pub fn backlog(listener: TcpListener) -> impl Iterator<Item = TcpStream> {
    let listener = listener.into_std().ok();
    (0..BACKLOG).map_while(move |_| {
        let (stream, _) = listener.as_ref()?.accept().ok()?;
        stream.set_nonblocking(true).ok()?;
        TcpStream::from_std(stream).ok()
    })
}
