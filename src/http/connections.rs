//! The open connections, and making room among them for one that waits.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::timeout;

use super::activity::Activity;
use crate::lock::lock;

/// A connection that has idled for less may be about to get its next request.
const SHORTEST_IDLE: Duration = Duration::from_millis(100);

pub struct Connections {
    limit: usize,
    open: Mutex<HashMap<u64, Arc<Shared>>>,
    count: AtomicU64,
    closed: Notify,
    is_crowded: AtomicBool,
}

struct Shared {
    activity: Arc<Activity>,
    asked_to_leave: Notify,
}

impl Connections {
    pub fn new(limit: usize) -> Self {
        Self {
            limit,
            open: Mutex::default(),
            count: AtomicU64::new(0),
            closed: Notify::new(),
            is_crowded: AtomicBool::new(false),
        }
    }

    /// Whether a client waits for room. Busy connections then close after their reply.
    pub fn is_crowded(&self) -> bool {
        self.is_crowded.load(Relaxed)
    }

    /// Resolves when there is room for one more. Idle connections give way, the longest idle first.
    pub async fn make_room(&self) {
        while lock(&self.open).len() >= self.limit {
            self.is_crowded.store(true, Relaxed);
            self.ask_one_to_leave();
            timeout(SHORTEST_IDLE / 2, self.closed.notified()).await.ok();
        }
        self.is_crowded.store(false, Relaxed);
    }

    fn ask_one_to_leave(&self) {
        let open = lock(&self.open);
        let idle = open.values().filter_map(|shared| Some((shared.activity.idle_since()?, shared)));
        let longest = idle
            .min_by_key(|(since, _)| *since)
            .filter(|(since, _)| since.elapsed() >= SHORTEST_IDLE);
        longest.inspect(|(_, shared)| shared.asked_to_leave.notify_one());
    }

    pub fn add(self: &Arc<Self>) -> Membership {
        let shared =
            Arc::new(Shared { activity: Arc::new(Activity::new()), asked_to_leave: Notify::new() });
        let number = self.count.fetch_add(1, Relaxed);
        lock(&self.open).insert(number, shared.clone());
        Membership { connections: self.clone(), number, shared }
    }
}

/// A connection's place among the open ones, until it is dropped.
pub struct Membership {
    connections: Arc<Connections>,
    number: u64,
    shared: Arc<Shared>,
}

impl Membership {
    pub fn activity(&self) -> &Arc<Activity> {
        &self.shared.activity
    }

    /// Resolves when the connection should close to make room.
    pub async fn displaced(&self) {
        loop {
            self.shared.asked_to_leave.notified().await;
            if self.activity().idle_since().is_some() {
                return;
            }
        }
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        lock(&self.connections.open).remove(&self.number);
        self.connections.closed.notify_waiters();
    }
}
