//! A flag that is set once, and that tasks can wait for.

use tokio_util::sync::CancellationToken;

/// Clones share the flag.
#[derive(Clone, Default)]
pub struct Latch(CancellationToken);

impl Latch {
    pub fn set(&self) {
        self.0.cancel();
    }

    pub fn is_set(&self) -> bool {
        self.0.is_cancelled()
    }

    /// Resolves when the flag is set.
    pub async fn wait(&self) {
        self.0.cancelled().await;
    }
}
