//! The limit on how many connections are open.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep_until, timeout};

/// A connection whose latest request is newer than this may be about to get its next.
const SHORTEST_IDLE: Duration = Duration::from_millis(100);

pub struct ConnectionLimit {
    places: Arc<Semaphore>,
    /// Asks the connection whose latest request is the oldest to close.
    make_room: Notify,
    are_crowded: AtomicBool,
}

impl ConnectionLimit {
    pub fn new(limit: usize) -> Self {
        Self {
            places: Semaphore::new(limit).into(),
            make_room: Notify::new(),
            are_crowded: false.into(),
        }
    }

    /// Whether a client waits for a place. Busy connections then close after their reply.
    pub fn are_crowded(&self) -> bool {
        self.are_crowded.load(Relaxed)
    }

    /// Waits for a place, and meanwhile asks ever more connections to give way.
    pub async fn place(&self) -> OwnedSemaphorePermit {
        let mut asked = 1;
        loop {
            if self.places.available_permits() == 0 {
                self.are_crowded.store(true, Relaxed);
                (0..asked).for_each(|_| self.make_room.notify_one());
                asked = (4 * asked).min(1024);
            }
            let place = self.places.clone().acquire_owned();
            if let Ok(Ok(place)) = timeout(SHORTEST_IDLE * 5 / 4, place).await {
                self.are_crowded.store(false, Relaxed);
                return place;
            }
        }
    }

    pub async fn asked_to_give_way(&self) {
        let since = Instant::now();
        self.make_room.notified().await;
        sleep_until(since + SHORTEST_IDLE).await;
    }
}
