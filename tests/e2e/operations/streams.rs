//! Streams and batches under load. They count as any other job, and a 200 is never taken back.

use flate2::read::GzDecoder;
use reqwest::Method;
use serde_json::{Value, json};

use super::*;
use crate::support::assert_has;

const REFUSED: &str = r#"lifed_refusals_total{code="overloaded"}"#;
/// Twenty gigabytes of lines.
const VAST_STREAM: &str = "/frames?generations=9999&width=999&height=999";

/// A stream and a batch that each have one line at once, and then compute for ever.
fn endless_streams() -> [(String, String); 2] {
    let frames = ENDLESS.replace("/simulate?", "/frames?every=1e18&output=none&");
    let batch = ENDLESS.replace("/simulate?generations=1e18", "/batch/simulate?output=none");
    let line = |generations| json!({ "pattern": "2o$2o!", "generations": generations });
    [(frames, EXAMPLE.into()), (batch, format!("{}\n{}", line("1"), line("1e18")))]
}

fn server_with_queue(queue: &str) -> Server {
    let limits = ["--time-limit", NEVER, "--client-timeout", NEVER];
    Server::with(&[&["--workers", "1", "--queue", queue], &limits[..]].concat())
}

#[test]
fn long_streams_and_batches_fill_the_queue_and_the_rest_get_429() {
    for (path, body) in endless_streams() {
        let server = server_with_queue("2");
        let _clients: Vec<_> = (0..12).map(|_| Wire::post(&server, &path, &body)).collect();
        await_metric(&server, REFUSED, 9);
        assert_eq!((metric(&server, RUNNING), metric(&server, WAITING)), (1, 2));
        server.post(&path, body).problem(429, "overloaded");
    }
}

#[test]
fn a_short_stream_or_batch_is_answered_even_if_the_queue_is_full() {
    let server = server_with_queue("0");
    let _busy = Wire::post(&server, ENDLESS, EXAMPLE);
    await_metric(&server, RUNNING, 1);
    assert_eq!(server.post("/frames?generations=9", EXAMPLE).lines().len(), 10);
    let lines = server.post("/batch/next", "3o!\n".repeat(50)).lines();
    assert_eq!(lines.iter().filter(|line| line["population"] == 3).count(), 50);
    server.post(VAST_STREAM, EXAMPLE).problem(429, "overloaded");
}

#[test]
fn a_stream_that_waits_too_long_for_its_first_worker_gets_a_true_429() {
    for (path, body) in endless_streams() {
        let server = Server::with(&["--workers", "1", "--time-limit", "500ms"]);
        let clients: Vec<_> = (0..6).map(|_| Wire::post(&server, &path, &body)).collect();
        let mut statuses = Vec::new();
        for mut client in clients {
            let status = client.reply().status;
            if status == 200 {
                let mut lines = client.0.lines().map(Result::unwrap);
                let error = lines.find(|line| line.contains("error")).unwrap();
                assert!(error.contains("time_limit"), "{error}");
            }
            statuses.push(status);
        }
        assert!(statuses.contains(&200) && statuses.contains(&429), "{statuses:?}");
    }
}

#[test]
fn a_stream_gets_its_worker_back_when_its_reader_goes_on() {
    let server = server_with_queue("1");
    let path = "/frames?generations=500&width=999&height=999";
    let mut stream = server.request(Method::POST, path).body(EXAMPLE).send().unwrap();
    // This is far more than a new job could write on its slice.
    std::io::copy(&mut stream.by_ref().take(100 << 20), &mut std::io::sink()).unwrap();
    await_metric(&server, RUNNING, 0);
    let _younger = Wire::post(&server, ENDLESS, EXAMPLE);
    await_metric(&server, RUNNING, 1);
    let last = BufReader::new(stream).lines().last().unwrap().unwrap();
    assert!(last.contains(r#""generation":500,"#));
}

#[test]
fn streams_that_are_not_read_keep_their_places() {
    let server = server_with_queue("1");
    let mut clients = [(); 2].map(|()| Wire::post(&server, VAST_STREAM, EXAMPLE));
    assert_eq!(clients.each_mut().map(|client| client.reply().status), [200; 2]);
    await_metric(&server, WAITING, 2);
    server.post(ENDLESS, EXAMPLE).problem(429, "overloaded");
    server.post("/next", EXAMPLE).state();
    assert_eq!(metric(&server, REFUSED), 1);
}

#[test]
fn each_of_a_crowd_of_batches_is_answered_whole_or_refused() {
    let server = Server::with(&["--workers", "1", "--queue", "8"]);
    let body = "[[1,1,1]]\n".repeat(300);
    std::thread::scope(|scope| {
        for _ in 0..150 {
            scope.spawn(|| {
                let reply = server.post("/batch/next", body.clone());
                if reply.status == 200 {
                    assert_eq!(reply.text().matches(r#"{"board":[[0,1,0]]"#).count(), 300);
                } else {
                    reply.problem(429, "overloaded");
                }
            });
        }
    });
}

#[test]
fn a_line_that_its_own_batch_leaves_no_room_for_is_too_large() {
    let server = Server::with(&["--max-memory", "16MiB"]);
    // Its reply is 8 MB.
    let line = r#"{"soup":1,"width":2000,"height":2000}"#;
    assert_eq!(server.post("/batch/next", line).lines()[0]["generation"], 1);
    let lines = server.post("/batch/next", line.to_owned() + &"\n".repeat(9 << 20)).lines();
    assert_has(&lines[0]["error"], &json!({ "code": "too_large", "batch_line": 1 }));
}

#[test]
fn a_gzipped_batch_that_reaches_its_time_limit_ends_with_whole_lines() {
    let server = Server::with(&["--time-limit", "300ms"]);
    let request = server.request(Method::POST, "/batch/next?width=1000&height=1000");
    let request = request.header("accept-encoding", "gzip").body("{\"soup\":1}\n".repeat(10_000));
    let text = std::io::read_to_string(GzDecoder::new(request.send().unwrap())).unwrap();
    let lines: Vec<_> = text.lines().collect();
    let (last, whole) = lines.split_last().unwrap();
    assert!(whole.iter().all(|line| line == &whole[0] && line.ends_with("1000}")));
    let last: Value = serde_json::from_str(last).unwrap();
    assert_has(&last["error"], &json!({ "code": "time_limit", "batch_line": lines.len() }));
}
