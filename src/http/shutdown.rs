//! How far the server has got in stopping.

use tokio_util::sync::CancellationToken;

/// The stages of stopping, in order. The server enters a stage by cancelling its token.
#[derive(Clone, Default)]
pub struct Shutdown {
    /// The first stage: `/readyz` fails, but every request is served as before.
    pub begun: CancellationToken,
    /// The second stage: no new connection is accepted, and each open one closes after its request.
    pub closing: CancellationToken,
    /// The last stage: the server stops waiting for requests that are still arriving.
    pub impatient: CancellationToken,
}
