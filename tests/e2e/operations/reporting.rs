//! Logs, request ids, metrics, and the encoding of replies.

use flate2::read::GzDecoder;
use reqwest::Method;
use serde_json::{Value, json};

use super::*;
use crate::support::assert_has;

fn post_with(server: &Server, path: &str, (name, value): (&str, &str)) -> Reply {
    Reply::to(server.request(Method::POST, path).header(name, value).body(EXAMPLE))
}

/// The log, once it has `lines` after the one that says where the server listens.
fn log(server: &Server, lines: usize) -> Vec<String> {
    eventually("the log is written", || server.log.lock().unwrap().len() > lines);
    server.log.lock().unwrap()[1..].to_vec()
}

#[test]
fn each_request_is_one_line_with_its_id() {
    let server = Server::start();
    let replies = [server.post("/next", EXAMPLE), server.get("/no%0Asuch")];
    let ids = replies.each_ref().map(|reply| reply.header("x-request-id"));
    assert!(!ids[0].is_empty() && ids[0] != ids[1]);
    let log = log(&server, 2);
    assert_eq!(log.len(), 2);
    for (line, words) in log.iter().zip([[ids[0], "/next", "=200"], [ids[1], "not_found", "=404"]])
    {
        assert!(words.iter().all(|word| line.contains(word)), "{line}");
    }
}

#[test]
fn the_json_log_keeps_a_clients_id_if_it_is_harmless() {
    let server = Server::with(&["--log-format", "json"]);
    let ids = ["trace-7", r#"" status=500"#, &"x".repeat(200)].map(|id| {
        post_with(&server, "/simulate", ("x-request-id", id)).header("x-request-id").to_owned()
    });
    assert_eq!(ids[0], "trace-7");
    assert!(!ids[1].contains("status") && !ids[2].contains('x'));
    for (line, id) in log(&server, 3).iter().zip(ids) {
        let line: Value = serde_json::from_str(line).unwrap();
        let fields = ["request_id", "method", "route", "status", "code"].map(|name| &line[name]);
        assert_eq!(json!(fields), json!([id, "POST", "/simulate", 422, "invalid_request"]));
    }
}

fn json_log(server: &Server, lines: usize) -> Vec<Value> {
    log(server, lines).iter().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_stream_is_logged_when_it_ends_with_its_error() {
    let server = Server::with(&["--log-format", "json", "--time-limit", "500ms"]);
    let path = ENDLESS.replace("/simulate?", "/frames?every=1e18&output=none&");
    assert_eq!(server.post(&path, EXAMPLE).lines().len(), 2);
    let line = &json_log(&server, 1)[0];
    assert_has(line, &json!({ "route": "/frames", "status": 200, "code": "time_limit" }));
    assert!(line["ms"].as_f64().unwrap() >= 500.0, "{line}");
}

#[test]
fn a_reply_is_logged_when_it_has_been_sent_or_lost() {
    let server = Server::with(&["--log-format", "json"]);
    let [mut read, left] = [(); 2].map(|()| Wire::post(&server, VAST_REPLY, EXAMPLE));
    await_metric(&server, r#"lifed_requests_total{route="/next",status="200"}"#, 2);
    server.get("/docs");
    assert_eq!(json_log(&server, 1)[0]["route"], "/docs");
    read.reply();
    assert_has(&json_log(&server, 2)[1], &json!({ "route": "/next", "status": 200, "code": null }));
    drop(left);
    assert_has(&json_log(&server, 3)[2], &json!({ "status": 200, "code": "undelivered" }));
}

#[test]
fn the_trace_id_of_a_valid_traceparent_is_logged() {
    const TRACE: &str = "0123456789abcdef0123456789abcdef";
    let server = Server::with(&["--log-format", "json"]);
    let cases = [
        (format!("00-{TRACE}-00000000000000b7-01"), json!(TRACE)),
        (format!("00-{}-00000000000000b7-01", "0".repeat(32)), json!(null)),
        (format!("00-{TRACE}"), json!(null)),
        (format!("00-\" {}-00000000000000b7-01", &TRACE[2..]), json!(null)),
    ];
    for (at, (header, logged)) in cases.iter().enumerate() {
        post_with(&server, "/next", ("traceparent", header)).state();
        assert_eq!(&json_log(&server, at + 1)[at]["trace_id"], logged, "{header}");
    }
}

#[test]
fn probes_and_scrapes_are_logged_only_at_debug() {
    for (filter, routes) in
        [("info", &["/docs"][..]), ("lifed=debug", &["/healthz", "/readyz", "/metrics", "/docs"])]
    {
        let flags = ["--port", "0", "--log-format", "json"];
        let server = Server::spawn(Server::command().env("RUST_LOG", filter).args(flags));
        for path in ["/healthz", "/readyz", "/metrics", "/docs"] {
            server.get(path);
        }
        let logged = json_log(&server, routes.len());
        assert_eq!(
            Vec::from_iter(logged.iter().map(|line| line["route"].as_str().unwrap())),
            routes
        );
    }
}

#[test]
#[cfg(unix)]
fn rust_log_filters_the_log() {
    let filter = "info,lifed::http::observe=off";
    let server = Server::spawn(Server::command().env("RUST_LOG", filter).args(["--port", "0"]));
    server.post("/next", EXAMPLE).state();
    shutdown::signal(&server, "TERM");
    let log = log(&server, 2);
    assert!(log[0].ends_with("draining") && log[1].ends_with("stopped"), "{log:?}");
}

#[test]
fn a_log_that_nobody_reads_does_not_stall_the_server() {
    let server = Server::start();
    let _the_reader_waits = server.log.lock().unwrap();
    // Several times what a pipe holds.
    for _ in 0..1000 {
        post_with(&server, "/next", ("x-request-id", &"x".repeat(128))).state();
    }
}

#[test]
fn metrics_count_requests_under_fixed_labels() {
    let server = Server::start();
    for path in ["/next", "/next?secret=1", "/next", "/secret", "/next/secret"] {
        server.post(path, EXAMPLE);
    }
    for (series, count) in [
        (r#"lifed_requests_total{route="/next",status="200"}"#, 2),
        (r#"lifed_requests_total{route="/next",status="422"}"#, 1),
        (r#"lifed_requests_total{route="unknown",status="404"}"#, 2),
        (r#"lifed_request_duration_seconds_count{route="/next"}"#, 3),
    ] {
        assert_eq!(metric(&server, series), count, "{series}");
    }
    let reply = server.get("/metrics");
    let text = reply.text();
    assert!(reply.header("content-type").starts_with("application/openmetrics-text"));
    assert!(text.lines().all(|line| line.starts_with("lifed_") || line.starts_with("# ")));
    assert!(text.ends_with("# EOF\n") && !text.contains("secret"));
}

#[test]
fn replies_are_compressed_when_asked_for_and_worth_it() {
    const LARGE: &str = "/next?width=300&height=300";
    let server = Server::start();
    let packed = post_with(&server, LARGE, ("accept-encoding", "br, GZIP;q=0.5"));
    assert_eq!(packed.header("content-encoding"), "gzip");
    let unpacked = std::io::read_to_string(GzDecoder::new(&packed.body[..])).unwrap();
    assert_eq!(unpacked, server.post(LARGE, EXAMPLE).text());
    assert!(packed.body.len() < unpacked.len() / 10);

    assert_eq!(post_with(&server, LARGE, ("accept-encoding", "*")).body, packed.body);

    let stream = "/frames?generations=2&width=300&height=300";
    for (path, accepted) in [
        (LARGE, "br"),
        (LARGE, "gzip;q=0"),
        (LARGE, "*, gzip;q=0"),
        (LARGE, "*;q=0"),
        ("/next", "gzip"),
        (stream, "gzip"),
    ] {
        let plain = post_with(&server, path, ("accept-encoding", accepted));
        assert_eq!((plain.header("content-encoding"), plain.body[0]), ("", b'{'), "{path}");
    }
}
