//! Clients that leave, dawdle or send too much.

use std::time::{Duration, Instant};

use super::*;

fn impatient_server() -> Server {
    Server::with(&["--client-timeout", "500ms", "--time-limit", NEVER])
}

#[test]
fn a_body_needs_no_content_type_and_may_be_large() {
    let server = Server::start();
    assert_eq!(Wire::post(&server, "/next", &padded(3 << 20)).reply().state()["population"], 5);
    // An error does not echo a large value.
    let body = format!(r#"{{"board": [["{}"]]}}"#, "x".repeat(1 << 20));
    server.post("/next", body).problem(422, "invalid_cell");
}

#[test]
fn a_job_stops_when_its_client_leaves() {
    let server = Server::with(&["--time-limit", NEVER]);
    for (earlier, body) in (0..).zip([EXAMPLE, &padded(1 << 20)]) {
        let client = Wire::post(&server, ENDLESS, body);
        await_metric(&server, RUNNING, 1);
        drop(client);
        await_idle(&server);
        assert_eq!(metric(&server, "lifed_cancellations_total"), earlier + 1);
    }
    await_metric(&server, r#"lifed_requests_total{route="/simulate",status="499"}"#, 2);
}

#[test]
fn a_stream_stops_when_its_client_leaves() {
    let server = Server::with(&["--time-limit", NEVER]);
    let path = ENDLESS.replace("/simulate?", "/frames?every=1e17&output=none&");
    let mut client = Wire::post(&server, &path, EXAMPLE);
    // The first line comes although the second never will.
    assert_eq!(client.reply().status, 200);
    assert!(client.0.by_ref().lines().nth(1).unwrap().unwrap().contains(r#""generation":0"#));
    await_metric(&server, RUNNING, 1);
    drop(client);
    await_idle(&server);
}

#[test]
fn the_time_limit_stops_a_job_even_if_its_client_hides_its_leaving() {
    let server = Server::with(&["--time-limit", "1s"]);
    let problem = server.post(ENDLESS, EXAMPLE).problem(422, "time_limit");
    assert!(problem["detail"].as_str().unwrap().contains("1s (--time-limit)"));
    // With bytes of a next request in hand, the server reads no further and misses the close.
    drop(Wire::announce(&server, ENDLESS, EXAMPLE.len()).send(format!("{EXAMPLE}GET /hea")));
    await_metric(&server, r#"lifed_request_duration_seconds_count{route="/simulate"}"#, 2);
    await_idle(&server);
}

#[test]
fn a_refusal_reaches_a_client_that_is_still_sending() {
    let server = Server::with(&["--max-body", "1MiB"]);
    let body = padded(24 << 20);
    Wire::post(&server, "/next", &body).reply().problem(413, "body_too_large");
    Wire::post(&server, "/nowhere", &body).reply().problem(404, "not_found");
    Wire::post(&server, "/healthz", &body).reply().problem(405, "method_not_allowed");
    let chunked = "POST /next HTTP/1.1\r\nHost: lifed\r\nTransfer-Encoding: chunked\r\n\r\n";
    let mut client = Wire::open(&server).send(format!("{chunked}{:x}\r\n", body.len())).send(&body);
    client.reply().problem(413, "body_too_large");
    await_idle(&server);
}

#[test]
fn a_trickled_body_gets_408() {
    let server = impatient_server();
    let mut client = Wire::announce(&server, "/next", 1 << 20);
    eventually("the server gives up", || {
        client.0.get_mut().write_all(b" ").ok();
        metric(&server, r#"lifed_refusals_total{code="request_timeout"}"#) == 1
    });
    let problem = client.reply().problem(408, "request_timeout");
    assert!(problem["detail"].as_str().unwrap().contains("500ms (--client-timeout)"));
    await_idle(&server);
}

#[test]
fn a_client_that_never_reads_loses_its_reply() {
    let server = impatient_server();
    let client = Wire::post(&server, VAST_REPLY, EXAMPLE);
    await_metric(&server, r#"lifed_requests_total{route="/next",status="200"}"#, 1);
    await_idle(&server);
    assert!(client.rest().len() < 2 * 4000 * 4000);
}

#[test]
fn an_upload_holds_only_what_it_has_sent() {
    let server =
        Server::with(&["--max-memory", "256MiB", "--queue", "0", "--client-timeout", NEVER]);
    let lengths = [64 << 20; 2].into_iter().chain([100_000; 258]);
    let _uploads: Vec<_> =
        lengths.map(|length| Wire::announce(&server, "/next", length).send("[")).collect();
    eventually("the bytes have come", || metric(&server, RESERVED) >= 260);
    server.post("/next", padded(32 << 20)).state();
    eventually("little is held", || metric(&server, RESERVED) < 64 << 10);
    assert_eq!(metric(&server, WAITING), 0);
}

#[test]
fn a_stream_that_is_not_read_holds_no_worker() {
    let server = Server::with(&["--workers", "1", "--client-timeout", NEVER]);
    let mut client = Wire::post(&server, "/frames?generations=9999&width=999&height=999", EXAMPLE);
    assert_eq!(client.reply().status, 200);
    server.post("/next", padded(1 << 20)).state();
    await_metric(&server, WAITING, 1);
    await_metric(&server, RUNNING, 0);
    // Twenty gigabytes of lines are still to come, and only the next few exist.
    assert!((1..32 << 20).contains(&metric(&server, RESERVED)));
}

#[test]
fn small_streamed_writes_do_not_wait_for_acknowledgements() {
    const DELAYED_ACKNOWLEDGEMENT: Duration = Duration::from_millis(40);
    let server = Server::start();
    // A connection's first packets are acknowledged at once. After them the fault would slow every
    // stream, whereas a busy machine slows only some.
    let stream = || {
        let began = Instant::now();
        assert_eq!(server.post("/frames?generations=2", EXAMPLE).text().lines().count(), 3);
        began.elapsed()
    };
    let mut times = std::iter::repeat_with(stream).take(200).skip(20);
    assert!(times.any(|time| time < DELAYED_ACKNOWLEDGEMENT));
}
