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
        (format!("00-{TRACE}-00000000000000b7-01-more"), json!(null)),
        (format!("01-{TRACE}-00000000000000b7-01-more"), json!(TRACE)),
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
    let starts = ["lifed_", "process_", "# "];
    assert!(text.lines().all(|line| starts.iter().any(|start| line.starts_with(start))));
    assert!(text.ends_with("# EOF\n") && !text.contains("secret"));
}

#[test]
fn metrics_give_the_version_and_the_limits() {
    let limits = [
        ("--workers=3", "lifed_workers 3"),
        ("--queue=5", "lifed_max_queue_depth 5"),
        ("--max-memory=7MB", "lifed_max_memory_bytes 7000000"),
        ("--max-body=11kB", "lifed_max_body_bytes 11000"),
        ("--max-reply=13kB", "lifed_max_reply_bytes 13000"),
        ("--max-frames=17", "lifed_max_frames 17"),
        ("--max-connections=19", "lifed_max_connections 19"),
        ("--time-limit=2500ms", "lifed_time_limit_seconds 2.5"),
    ];
    let server = Server::with(&limits.map(|(flag, _)| flag));
    let text = server.get("/metrics").text();
    for (_, series) in limits {
        assert!(text.lines().any(|line| line == series), "no {series} in {text}");
    }
    let build = concat!("lifed_build_info{version=\"", env!("CARGO_PKG_VERSION"), "\"}");
    assert_eq!(metric(&server, build), 1);
}

#[test]
fn process_metrics_follow_what_the_process_uses() {
    let now = || std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let (before, server) = (now(), Server::start());
    // The system rounds both its own start and the process's down to a second.
    assert!((before - 2..=now()).contains(&metric(&server, "process_start_time_seconds")));

    let files = metric(&server, "process_open_fds");
    let _connections = [(); 20].map(|()| Wire::open(&server));
    eventually("the files are counted", || metric(&server, "process_open_fds") >= files + 20);
    assert!(metric(&server, "process_max_fds") > files + 20);

    let resident = || metric(&server, "process_resident_memory_bytes");
    let at_rest = resident();
    let _unread = Wire::post(&server, VAST_REPLY, EXAMPLE);
    eventually("the reply is resident", || resident() > at_rest + 30_000_000);
    assert!(metric(&server, "process_virtual_memory_bytes") > resident());

    let _job = Wire::post(&server, ENDLESS, EXAMPLE);
    eventually("half a second is spent", || {
        let text = server.get("/metrics").text();
        let seconds = text.lines().find_map(|line| line.strip_prefix("process_cpu_seconds_total "));
        (0.5..10.0).contains(&seconds.unwrap().parse::<f64>().unwrap())
    });
}

#[test]
fn an_unknown_variable_is_warned_of_by_name_unless_kubernetes_set_it() {
    let unknown = ["LIFED_ADMIN_PORT", "LIFED_MAX_MEMROY", "LIFED_STAGING_WORKERS"];
    let mut command = Server::command();
    command.args(["--port", "0"]).envs(unknown.map(|name| (name, "secret")));
    command.envs([("LIFED_LOG_FORMAT", "json"), ("LIFED_WORKERS", "1"), ("LIFEDX", "1")]);
    for service in ["LIFED", "LIFED_STAGING"] {
        let links = "SERVICE_HOST SERVICE_PORT SERVICE_PORT_HTTP PORT PORT_80_TCP PORT_80_TCP_ADDR";
        command.envs(links.split(' ').map(|link| (format!("{service}_{link}"), "80")));
    }
    let server = Server::spawn(&mut command);
    server.get("/docs");
    let log = json_log(&server, unknown.len() + 1);
    for (line, name) in log.iter().zip(unknown) {
        assert_has(line, &json!({ "level": "WARN", "name": name }));
        assert!(!line.to_string().contains("secret"), "{line}");
    }
    assert_eq!(log[unknown.len()]["route"], "/docs");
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
