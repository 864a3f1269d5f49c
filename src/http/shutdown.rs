//! How far the server has got in stopping.

use tokio_util::sync::CancellationToken;

/// The stages of stopping, in order.
#[derive(Clone, Default)]
pub struct Shutdown {
    /// `/readyz` fails, but all is served as before.
    pub begun: CancellationToken,
    /// No connection is accepted, and open ones close after their request.
    pub closing: CancellationToken,
    /// Requests that have not arrived whole are given up.
    pub impatient: CancellationToken,
}
