//! Waiting for what a server does in its own time.

use std::time::{Duration, Instant};

use super::Server;

/// Far longer than anything takes, even on a busy machine.
pub const PATIENCE: Duration = Duration::from_secs(60);

#[track_caller]
pub fn eventually(what: &str, mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !is_so() {
        assert!(Instant::now() < deadline, "it never came true that {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A series that is absent has counted nothing.
pub fn metric(server: &Server, series: &str) -> u64 {
    let text = server.get("/metrics").text();
    let value = text.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' '));
    assert!(value.is_some() || series.contains('{'), "no {series} in {text}");
    value.map_or(0, |value| value.parse().unwrap())
}

#[track_caller]
pub fn await_metric(server: &Server, series: &str, value: u64) {
    eventually(&format!("{series} is {value}"), || metric(server, series) == value);
}
