//! `/frames`: the states of a run, sent as they are computed and no faster than they are read.

use std::io::{BufRead, BufReader};
use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};

use crate::oracle;
use crate::support::waiting::{await_metric, eventually, metric};
use crate::support::{GLIDER, GOSPER_GUN, Server, assert_has};

/// Each frame is half a megabyte, so that a few of them fill the sockets' buffers.
const WIDE: &str = "pattern=3o!&width=512&height=512&output=board";
/// Chaos that never repeats, so that its second frame never comes.
const ENDLESS: &str = "pattern=bo$2bo$3o!&rule=B2/S&topology=torus&width=509&height=503&output=none\
                       &generations=1e18&every=1e18";

fn stream(server: &Server, query: &str) -> impl Iterator<Item = String> + use<> {
    let request = server.request(Method::POST, &format!("/frames?{query}"));
    let response = request.header("accept-encoding", "gzip").send().unwrap();
    assert_eq!(response.headers()["content-type"], "application/x-ndjson");
    BufReader::new(response).lines().map(Result::unwrap)
}

#[track_caller]
fn assert_generation(line: Option<String>, generation: u64) {
    let state: Value = serde_json::from_str(&line.unwrap()).unwrap();
    assert_eq!(state["generation"], generation, "{}", state["error"]);
}

#[test]
fn each_line_is_what_simulate_gives() {
    let server = Server::start();
    let soup = json!(oracle::soup(19, 12, 2)).to_string();
    let cases: [(&str, &str, u64, &[u64]); 6] = [
        ("", &soup, 1, &[0]),
        ("topology=torus&generation=100", &soup, 1, &[0, 1, 2, 3]),
        ("topology=unbounded&output=cells", &soup, 40, &[0, 40, 80, 90]),
        ("window=0,0,5,5&output=plaintext", GLIDER, 100, &[0, 7]),
        ("output=macrocell", GOSPER_GUN, 1_000_003, &[0, 1_000_003, 2_000_006]),
        ("output=rle", "2o!", 1, &[0, 1, 2]),
    ];
    for (query, body, every, generations) in cases {
        let last = generations.last().unwrap();
        let frames =
            server.call(&format!("/frames?generations={last}&every={every}&{query}"), body);
        assert_eq!((frames.status, frames.header("content-type")), (200, "application/x-ndjson"));
        let simulate =
            |to| server.call(&format!("/simulate?generations={to}&{query}"), body).text();
        assert_eq!(frames.text(), generations.iter().map(simulate).collect::<String>());
    }
}

#[test]
fn the_frame_limit_counts_the_frames_after_the_first() {
    let server = Server::with(&["--max-frames", "2"]);
    assert_eq!(server.call("/frames?generations=10&every=5", GLIDER).lines().len(), 3);
    server.call("/frames?generations=11&every=5", GLIDER).problem(422, "too_large");
}

#[test]
fn the_first_line_comes_at_once_and_a_reader_that_leaves_stops_the_work() {
    let server = Server::with(&["--time-limit", "1h"]);
    let mut lines = stream(&server, ENDLESS);
    assert_generation(lines.next(), 0);
    await_metric(&server, "lifed_running_jobs", 1);
    drop(lines);
    await_metric(&server, "lifed_running_jobs", 0);
    await_metric(&server, "lifed_memory_reserved_bytes", 0);
}

#[test]
fn a_slow_reader_holds_no_worker_and_little_memory() {
    let server =
        Server::with(&["--workers", "1", "--max-memory", "16MiB", "--client-timeout", "1h"]);
    let mut slow = stream(&server, &format!("{WIDE}&generations=9999"));
    assert_generation(slow.next(), 0);
    eventually("the stream waits for its reader", || {
        std::thread::sleep(Duration::from_millis(100));
        (0..10).all(|_| metric(&server, "lifed_running_jobs") == 0)
    });
    assert_generation(stream(&server, &format!("{WIDE}&generations=3")).last(), 3);
    // Together these are three times the memory limit.
    assert_generation(slow.nth(99), 100);
}

#[test]
fn waiting_for_the_reader_is_not_counted_against_the_time_limit() {
    let server = Server::with(&["--time-limit", "3s"]);
    let lines = stream(&server, &format!("{WIDE}&generations=40"));
    std::thread::sleep(Duration::from_millis(3200));
    assert_generation(lines.last(), 40);
}

#[test]
fn a_failure_is_an_error_reply_at_first_and_a_last_line_later() {
    let server = Server::with(&["--max-reply", "2KiB", "--time-limit", "1s"]);
    server.call(&format!("/frames?{WIDE}&generations=1"), "").problem(422, "too_large");
    for (query, body, code) in [
        ("generations=2e6&every=1e6", GOSPER_GUN, "too_large"),
        ("generations=1e18&every=1e18&x=3.9e18&y=0", GLIDER, "too_large"),
        (ENDLESS, "", "time_limit"),
    ] {
        let lines = server.call(&format!("/frames?{query}"), body).lines();
        assert_eq!((lines.len(), &lines[0]["generation"]), (2, &json!(0)), "{lines:?}");
        assert_has(&lines[1]["error"], &json!({ "status": 422, "code": code }));
    }
}

#[test]
fn a_population_curve_is_the_oracles() {
    let (server, board) = (Server::start(), oracle::soup(70, 9, 5));
    for (topology, every) in [("torus", 1), ("bounded", 7), ("torus", 256), ("torus", 257)] {
        let edges = if topology == "torus" { oracle::Edges::Torus } else { oracle::Edges::Walls };
        let next = |board: &_| Some(oracle::next_board(board, edges, oracle::life));
        let states = std::iter::successors(Some(board.clone()), next).take(601).enumerate();
        let frames = states.filter(|(at, _)| at % every == 0 || *at == 600);
        let expected = frames.map(|(at, board)| {
            let population = oracle::cells_of(&board).len();
            json!({ "generation": at + 5, "population": population, "rule": "B3/S23", "topology": topology, "width": 70, "height": 9 })
        });
        let path = format!(
            "/frames?generations=600&every={every}&output=none&topology={topology}&generation=5"
        );
        assert_eq!(server.call(&path, json!(board)).lines(), Vec::from_iter(expected));
    }
}
