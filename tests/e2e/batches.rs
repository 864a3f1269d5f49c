//! `/batch/...`: many requests as one job.

use std::io::{BufRead, BufReader, Read};

use flate2::read::GzDecoder;
use reqwest::Method;
use serde_json::{Value, json};

use crate::oracle;
use crate::support::waiting::{await_metric, eventually, metric};
use crate::support::{EXAMPLE, Server, assert_has, gzip};

/// Chaos that neither settles nor repeats.
const ENDLESS: &str = r#"{"pattern":"bo$2bo$3o!","rule":"B2/S","topology":"torus","width":509,"height":503,"generations":1e18}"#;
const QUICK: &str = r#"{"pattern":"3o!","generations":2}"#;

fn lines_of(
    server: &Server,
    path: &str,
    body: String,
    is_gzipped: bool,
) -> impl Iterator<Item = Value> + use<> {
    let encoding = if is_gzipped { "gzip" } else { "identity" };
    let request = server.request(Method::POST, path).header("accept-encoding", encoding);
    let reply = request.body(body).send().unwrap();
    assert_eq!(reply.headers().contains_key("content-encoding"), is_gzipped);
    let text: Box<dyn Read> =
        if is_gzipped { Box::new(GzDecoder::new(reply)) } else { Box::new(reply) };
    BufReader::new(text).lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap())
}

#[test]
fn each_line_is_what_the_single_route_gives() {
    let server = Server::with(&["--max-reply", "2KiB"]);
    let too_large = r#"{"soup":1,"width":99,"height":99}"#;
    let requests = [
        EXAMPLE,
        "[[0,1],[1]]",
        "{oops",
        r#"{"cells":[[5,5]],"output":"rle"}"#,
        too_large,
        "3o!",
        "[[1]]",
    ];
    // The first request is on line 2, and each is followed by a blank line.
    let body = format!("\u{feff}\n{}", requests.join("\n \r\n"));
    for route in
        ["/next?rule=B36/S23", "/simulate?generations=3&changes=true", "/analyze?measure=true"]
    {
        let expected = (1..).zip(requests).map(|(at, request)| {
            let mut reply = server.call(route, request).lines().remove(0);
            if reply["code"].is_null() {
                return reply;
            }
            reply["batch_line"] = json!(2 * at);
            json!({ "error": reply })
        });
        let reply = server.call(&format!("/batch{route}"), &body);
        assert_eq!(
            (reply.header("content-type"), reply.lines()),
            ("application/x-ndjson", expected.collect())
        );
        assert_eq!(server.post(&format!("/batch{route}"), gzip(body.as_bytes())).body, reply.body);
    }
    assert_eq!(server.call("/batch/next", "\n\n").text(), "");
}

#[test]
fn an_array_of_requests_gets_an_array_of_answers() {
    let server = Server::start();
    let requests = ["[[1,1,1]]", r#"{"pattern": "],\""}"#, EXAMPLE];
    let lines = server.call("/batch/next", requests.join("\n")).lines();
    for separator in [",", " ,\r\n\n\t"] {
        let body = format!("\n[ {} ]\n", requests.join(separator));
        assert_eq!(server.call("/batch/next", body).state(), json!(lines));
    }
    assert_eq!(server.call("/batch/next", " [ ]").state(), json!([]));
    let answers = server.call("/batch/next", "[{}, 1]").state();
    assert_has(&answers[1]["error"], &json!({ "code": "invalid_request", "batch_line": 2 }));
    server.call("/batch/next", format!("[{EXAMPLE},")).problem(400, "malformed");
}

#[test]
fn an_array_that_is_stopped_is_closed() {
    let server = Server::with(&["--time-limit", "300ms"]);
    for requests in [&[ENDLESS][..], &[QUICK, ENDLESS, QUICK]] {
        let answers = server.call("/batch/simulate", format!("[{}]", requests.join(","))).lines();
        let expected = json!({ "code": "time_limit", "batch_line": answers.len() });
        assert_has(&answers[requests.len() / 2]["error"], &expected);
    }
}

#[test]
fn many_lines_keep_their_order_on_any_number_of_workers() {
    let boards: Vec<_> = (0..6000).map(|seed| oracle::soup(3 + seed % 9, 4, seed as u64)).collect();
    let body: String = boards.iter().map(|board| format!("{}\r\n", json!(board))).collect();
    for (workers, is_gzipped) in [("1", false), ("5", true)] {
        let server = Server::with(&["--workers", workers]);
        let lines: Vec<_> = lines_of(&server, "/batch/next", body.clone(), is_gzipped).collect();
        assert_eq!(lines.len(), boards.len());
        for (line, board) in lines.iter().zip(&boards) {
            assert_eq!(
                line["board"],
                json!(oracle::next_board(board, oracle::Edges::Walls, oracle::life))
            );
        }
        await_metric(&server, "lifed_memory_reserved_bytes", 0);
    }
}

#[test]
fn lines_that_each_fill_the_streams_window_all_come() {
    let (server, board) = (Server::start(), oracle::soup(400, 400, 1));
    let next = json!(oracle::next_board(&board, oracle::Edges::Walls, oracle::life));
    for is_gzipped in [false, true] {
        let body = format!("{}\n", json!(board)).repeat(3);
        let boards =
            lines_of(&server, "/batch/next", body, is_gzipped).map(|line| line["board"] == next);
        assert_eq!(Vec::from_iter(boards), [true; 3]);
    }
}

#[test]
fn a_fault_in_the_query_is_an_ordinary_error() {
    let server = Server::start();
    for (path, code) in [
        ("/batch/next?topolgy=torus", "invalid_request"),
        ("/batch/next?generations=2", "invalid_request"),
        ("/batch/next?raw=true", "invalid_request"),
        ("/batch/simulate?output=png", "invalid_request"),
        ("/batch/analyze?rule=B9", "unsupported_rule"),
    ] {
        server.call(path, EXAMPLE).problem(422, code);
    }
    let problem = server.call("/next", "[[1]]\n[[0]]\n").problem(400, "malformed");
    assert!(problem["detail"].as_str().unwrap().contains("/batch/"), "{problem}");
    let lines = server
        .call("/batch/simulate", format!("{EXAMPLE}\n{}", QUICK.replace('}', r#","raw":true}"#)))
        .lines();
    assert_has(&lines[0]["error"], &json!({ "code": "invalid_request", "batch_line": 1 }));
    assert_has(&lines[1]["error"], &json!({ "pointer": "/raw", "batch_line": 2 }));
}

#[test]
fn the_time_limit_ends_a_batch_at_the_first_request_not_answered() {
    for workers in ["1", "3"] {
        let server = Server::with(&["--workers", workers, "--time-limit", "1s"]);
        let lines =
            server.call("/batch/simulate", [QUICK, "", ENDLESS, QUICK, ENDLESS].join("\n")).lines();
        assert_eq!((lines.len(), &lines[0]["population"]), (2, &json!(3)));
        assert_has(&lines[1]["error"], &json!({ "code": "time_limit", "batch_line": 3 }));
    }
}

#[test]
fn lines_that_are_each_too_short_to_be_checked_share_the_limit() {
    let server = Server::with(&["--time-limit", "50ms"]);
    let text = server.post("/batch/next?output=none", "[]\n".repeat(3_000_000)).text();
    let last: Value = serde_json::from_str(text.lines().last().unwrap()).unwrap();
    assert_has(
        &last["error"],
        &json!({ "code": "time_limit", "batch_line": text.lines().count() }),
    );
}

#[test]
fn a_line_comes_while_the_next_computes_and_a_client_that_leaves_stops_them_all() {
    for is_gzipped in [false, true] {
        let server = Server::with(&["--workers", "2", "--time-limit", "1h"]);
        let mut lines =
            lines_of(&server, "/batch/simulate", [QUICK, ENDLESS, ENDLESS].join("\n"), is_gzipped);
        assert_eq!(lines.next().unwrap()["population"], 3);
        server.post("/simulate?generations=1e12", "b2o$2o$bo!").state();
        drop(lines);
        await_metric(&server, "lifed_running_jobs", 0);
        await_metric(&server, "lifed_memory_reserved_bytes", 0);
    }
}

#[test]
fn a_batch_borrows_an_idle_worker() {
    let server = Server::with(&["--workers", "2", "--time-limit", "1h"]);
    let large = ENDLESS.replace("509", "8000").replace("503", "8000");
    let _lines = lines_of(&server, "/batch/simulate", [&*large; 3].join("\n"), false);
    // A grid is 8 MB, and its search for a cycle copies it once.
    eventually("two grids are running", || {
        metric(&server, "lifed_memory_reserved_bytes") > 24_000_000
    });
}

#[test]
fn a_batch_that_is_not_read_holds_little_beyond_its_body() {
    let server = Server::with(&["--client-timeout", "1h"]);
    // Two gigabytes of reply.
    let body = "{\"soup\":1}\n".repeat(100_000);
    let _lines = lines_of(&server, "/batch/next?width=100&height=100", body.clone(), false);
    eventually("it waits for its reader", || {
        (0..20).all(|_| metric(&server, "lifed_running_jobs") == 0)
    });
    assert!(metric(&server, "lifed_memory_reserved_bytes") < body.len() as u64 + (1 << 20));
}

#[test]
fn lines_that_fit_one_at_a_time_do_not_refuse_each_other() {
    let body: String = (0..6).map(|seed| format!("\n{{\"soup\":{seed}}}\n")).collect();
    let path = "/batch/next?width=3300&height=3300";
    let [alone, shared] = ["1", "4"].map(|workers| {
        let server = Server::with(&["--workers", workers, "--max-memory", "32MiB"]);
        server.post(path, format!("{body}[[2]]")).text()
    });
    assert_eq!(alone.lines().filter(|line| line.starts_with(r#"{"board""#)).count(), 6);
    assert!(alone.contains(r#""batch_line":13"#) && alone == shared);
}

#[test]
fn a_window_that_is_out_of_range_is_one_error_for_the_whole_batch() {
    Server::start()
        .post("/batch/next?window=5e18,0,1,1", "[[1]]\n[[1]]\n")
        .problem(422, "too_large");
}

#[test]
fn the_time_limit_of_a_batch_names_no_generation_that_was_never_run() {
    let server = Server::with(&["--workers", "1", "--time-limit", "200ms"]);
    let text = server.post("/batch/next?output=none", "[[1]]\n".repeat(5_000_000)).text();
    let last: Value = serde_json::from_str(text.lines().last().unwrap()).unwrap();
    assert_eq!(last["error"]["code"], "time_limit");
    assert!(last["error"]["generation"].as_u64().unwrap_or(0) <= 1, "{last}");
}
