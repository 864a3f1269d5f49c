//! The limit on how many connections are open.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep_until, timeout};

/// How long a connection is kept open after its latest request, even if room is needed. Its next
/// request may be on the way.
const SHORTEST_IDLE: Duration = Duration::from_millis(100);

/// The permits for open connections. When all are taken, idle connections close to make room.
pub struct ConnectionLimit {
    permits: Arc<Semaphore>,
    /// Asks the connection whose latest request is the oldest to close.
    make_room: Notify,
    is_crowded: AtomicBool,
}

impl ConnectionLimit {
    pub fn new(limit: usize) -> Self {
        Self {
            permits: Semaphore::new(limit).into(),
            make_room: Notify::new(),
            is_crowded: false.into(),
        }
    }

    /// Whether a new client is waiting for a permit. Busy connections then close after their reply.
    pub fn is_crowded(&self) -> bool {
        self.is_crowded.load(Relaxed)
    }

    /// Waits for a permit for a new connection. The longer that takes, the more connections are
    /// asked to close.
    pub async fn permit(&self) -> OwnedSemaphorePermit {
        let mut asked = 1;
        loop {
            if self.permits.available_permits() == 0 {
                self.is_crowded.store(true, Relaxed);
                for _ in 0..asked {
                    self.make_room.notify_one();
                }
                asked = (4 * asked).min(1024);
            }
            let permit = self.permits.clone().acquire_owned();
            if let Ok(Ok(permit)) = timeout(SHORTEST_IDLE * 5 / 4, permit).await {
                self.is_crowded.store(false, Relaxed);
                return permit;
            }
        }
    }

    /// Resolves when the calling connection should close to make room for a new one.
    pub async fn asked_to_give_way(&self) {
        let since = Instant::now();
        self.make_room.notified().await;
        sleep_until(since + SHORTEST_IDLE).await;
    }
}
