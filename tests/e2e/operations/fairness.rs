//! Short jobs among long ones. The long ones here never end, so a job that waits for one fails.

use std::io::{BufRead, BufReader};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::json;

use super::*;
use crate::oracle;
use crate::support::{GLIDER, R_PENTOMINO};

/// A glider goes round this torus in 4 * 127 * 251 generations. It is too small for HashLife, so
/// each one is computed.
pub const LONG: &str = "/simulate?rule=B38/S23:T127,251&x=0&y=0&output=cells&generations=200000";

fn server_with(workers: &str) -> Server {
    Server::with(&["--workers", workers, "--time-limit", NEVER])
}

/// Returns when the server has that many `waiting`.
fn join_the_queue(server: &Server, path: &str, waiting: u64) -> Wire {
    let client = Wire::post(server, path, GLIDER);
    await_metric(server, RUNNING, 1);
    await_metric(server, WAITING, waiting);
    client
}

#[track_caller]
pub fn assert_is_the_long_jobs(reply: Reply) {
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    let moved = glider.map(|(x, y)| ((x + 50_000) % 127, (y + 50_000) % 251));
    assert_eq!(reply.state()["cells"], json!(moved));
}

#[test]
fn short_jobs_of_every_kind_pass_twenty_long_ones() {
    let [medium, large] = [200, 1000].map(|side| oracle::soup(side, side, 1));
    let medium_next = json!(oracle::next_board(&medium, oracle::Edges::Walls, oracle::life));
    for workers in [1, 2] {
        let server = server_with(&workers.to_string());
        let stream = ENDLESS.replace("/simulate?", "/frames?every=1e18&output=none&");
        let _long: Vec<_> =
            (0..20).map(|at| Wire::post(&server, [ENDLESS, &stream][at % 2], EXAMPLE)).collect();
        await_metric(&server, WAITING, 20 - workers);

        assert_eq!(server.post("/next", json!(medium).to_string()).state()["board"], medium_next);
        assert_eq!(server.post("/next", json!(large).to_string()).state()["height"], 1000);
        assert_eq!(
            server.post("/simulate?generations=1e12", R_PENTOMINO).state()["population"],
            116
        );
        assert_eq!(server.post("/analyze", "ob2o$3o$bo!").state()["generation"], 148);
        assert_eq!(server.post("/render?format=gif&generations=3", GLIDER).gif().len(), 4);
        // These lines are more than a stream may hold back.
        let frames = "/frames?generations=5&output=board&width=127&height=251";
        assert_eq!(server.post(frames, "3o!").lines()[5]["generation"], 5);
        assert_eq!(server.post("/batch/next", "3o!\n".repeat(10)).lines().len(), 10);
        assert_eq!((metric(&server, RUNNING), metric(&server, WAITING)), (workers, 20 - workers));
    }
}

#[test]
fn long_jobs_go_on_in_order_of_arrival() {
    let server = server_with("1");
    let first = join_the_queue(&server, ENDLESS, 0);
    let mut second = join_the_queue(&server, LONG, 1);
    let third = join_the_queue(&server, ENDLESS, 2);
    let mut fourth = join_the_queue(&server, LONG, 3);
    drop(first);
    assert_is_the_long_jobs(second.reply());
    await_metric(&server, WAITING, 1);
    assert_eq!(metric(&server, r#"lifed_requests_total{route="/simulate",status="200"}"#), 1);
    drop(third);
    assert_is_the_long_jobs(fourth.reply());
}

#[test]
fn a_stream_keeps_its_worker_from_line_to_line() {
    let server = server_with("1");
    let path = LONG.replace("/simulate?", "/frames?every=200000&") + "0";
    let reply = server.request(reqwest::Method::POST, &path).body(GLIDER).send().unwrap();
    let mut lines = BufReader::new(reply).lines().map(Result::unwrap);
    lines.nth(1).unwrap();
    let _later = Wire::post(&server, ENDLESS, GLIDER);
    let line = lines.nth(2).unwrap();
    assert!(line.contains(r#""generation":800000"#), "{line}");
}

#[test]
fn a_steady_run_of_short_jobs_does_not_starve_a_long_one() {
    let (server, is_done) = (server_with("1"), AtomicBool::new(false));
    let short = "/simulate?generations=1000&width=127&height=251&output=none";
    std::thread::scope(|scope| {
        scopeguard::defer!(is_done.store(true, Relaxed));
        for _ in 0..4 {
            scope.spawn(|| {
                while !is_done.load(Relaxed) {
                    server.post(short, GLIDER).state();
                }
            });
        }
        let answered = r#"lifed_requests_total{route="/simulate",status="200"}"#;
        eventually("short jobs are coming", || metric(&server, answered) > 10);
        assert_is_the_long_jobs(server.post(LONG, GLIDER));
    });
}

#[test]
fn a_waiting_job_whose_client_leaves_gives_up_its_place() {
    let server = server_with("1");
    let _running = join_the_queue(&server, ENDLESS, 0);
    drop(join_the_queue(&server, ENDLESS, 1));
    await_metric(&server, WAITING, 0);
}

#[test]
fn waiting_jobs_leave_memory_to_the_others() {
    let server = Server::with(&["--workers", "1", "--max-memory", "128MiB", "--time-limit", NEVER]);
    // With B0 the whole grid is computed. Each holds 18 MiB, and a quarter of the memory is 32.
    let large =
        "/simulate?generations=5000&rule=B02/S&topology=torus&width=12288&height=12288&output=none";
    let _running = join_the_queue(&server, ENDLESS, 0);
    let _waiting = [1, 2].map(|waiting| join_the_queue(&server, large, waiting));
    let problem = server.post(large, GLIDER).problem(429, "overloaded");
    assert!(problem["detail"].as_str().unwrap().contains("--max-memory"), "{problem}");
    server.post("/next", padded(8 << 20)).state();
}
