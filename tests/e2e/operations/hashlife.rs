//! A HashLife job takes the idle workers and nearly all the memory, and gives them back.

use super::fairness::{LONG, assert_is_the_long_jobs};
use super::*;
use crate::support::{GLIDER, field_of_blocks};

/// Chaos spreads from the corners of a field that is too large for any other engine.
const ENDLESS_HASHLIFE: &str = "/simulate?generations=1e18&rule=B2/S&output=none";

fn hog(server: &Server) -> Wire {
    Wire::post(server, ENDLESS_HASHLIFE, &field_of_blocks(30))
}

#[test]
fn its_memory_goes_to_a_large_body_and_to_a_large_job() {
    let server = Server::with(&["--workers", "2", "--max-memory", "16MiB", "--time-limit", NEVER]);
    let client = hog(&server);
    let soup = "/next?soup=1&width=6000&height=6000&output=none";
    for (path, body) in [("/next", padded(5 << 20)), (soup, String::new())] {
        eventually("HashLife has most of the memory", || metric(&server, RESERVED) > 12 << 20);
        assert_eq!(server.post(path, body).state()["generation"], 1);
    }
    eventually("HashLife has it again", || metric(&server, RESERVED) > 12 << 20);
    drop(client);
    await_idle(&server);
}

#[test]
fn its_borrowed_worker_goes_to_a_long_job() {
    let server = Server::with(&["--workers", "2", "--max-memory", "64MiB", "--time-limit", NEVER]);
    let _client = hog(&server);
    eventually("HashLife is well under way", || metric(&server, RESERVED) > 8 << 20);
    assert_is_the_long_jobs(server.post(LONG, GLIDER));
}

#[test]
fn the_time_limit_stops_all_its_threads() {
    let server = Server::with(&["--workers", "8", "--time-limit", "300ms"]);
    hog(&server).reply().problem(422, "time_limit");
    await_idle(&server);
}
