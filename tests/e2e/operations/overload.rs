//! More work than there are workers, places or memory for.

use flate2::Compression;
use flate2::write::GzEncoder;

use super::*;

fn one_worker(queue: &str) -> Server {
    Server::with(&["--workers", "1", "--queue", queue, "--time-limit", NEVER])
}

#[track_caller]
fn assert_overloaded(reply: &Reply, flag: &str) {
    let problem = reply.problem(429, "overloaded");
    assert!(problem["detail"].as_str().unwrap().contains(flag), "{problem}");
    assert!(reply.header("retry-after").parse::<u32>().unwrap() > 0);
}

/// A figure from the kernel's account of the process.
#[cfg(target_os = "linux")]
fn process_status(server: &Server, field: &str) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    line.split_whitespace().next().unwrap().parse().unwrap()
}

/// The threads that run, or wait only for a CPU.
#[cfg(target_os = "linux")]
fn busy_threads(server: &Server) -> usize {
    let threads = std::fs::read_dir(format!("/proc/{}/task", server.process.id())).unwrap();
    let statuses =
        threads.flatten().flat_map(|thread| std::fs::read_to_string(thread.path().join("status")));
    statuses.filter(|status| status.contains("State:\tR")).count()
}

#[test]
fn small_jobs_pass_two_hundred_heavy_ones_on_one_worker() {
    let server = one_worker("199");
    let bodies = [EXAMPLE.to_owned(), padded(100_000)];
    let heavy: Vec<_> = (0..200).map(|at| Wire::post(&server, ENDLESS, &bodies[at % 2])).collect();
    await_metric(&server, WAITING, 199);
    assert_eq!(metric(&server, RUNNING), 1);

    assert_eq!(server.post("/next", EXAMPLE).state()["population"], 5);
    assert_overloaded(&server.post(ENDLESS, EXAMPLE), "--queue");
    drop(heavy);
    await_idle(&server);
}

#[cfg(target_os = "linux")]
#[test]
fn threads_are_bounded_by_the_queue_and_not_by_the_clients() {
    let server = one_worker("4");
    let threads_at_rest = process_status(&server, "Threads:");
    let _heavy: Vec<_> = (0..200).map(|_| Wire::post(&server, ENDLESS, EXAMPLE)).collect();
    let refused = r#"lifed_refusals_total{code="overloaded"}"#;
    eventually("half are refused", || {
        // The worker, the queue, and 72 for new jobs.
        assert!(process_status(&server, "Threads:") <= threads_at_rest + 1 + 4 + 72);
        metric(&server, refused) >= 100
    });
}

#[test]
fn a_large_body_is_refused_before_it_is_read() {
    let server = one_worker("0");
    let _busy = Wire::post(&server, ENDLESS, EXAMPLE);
    await_metric(&server, RUNNING, 1);
    assert_overloaded(&Wire::announce(&server, "/next", 24 << 20).reply(), "--queue");
    assert_overloaded(&Wire::post(&server, "/next", &padded(24 << 20)).reply(), "--queue");
    assert_eq!(metric(&server, r#"lifed_refusals_total{code="overloaded"}"#), 2);
}

/// The kernel is the witness, because the server's own gauge counts permits and not work.
#[cfg(target_os = "linux")]
#[test]
fn clients_that_leave_do_not_raise_the_number_of_jobs() {
    let server = Server::with(&["--workers", "2", "--time-limit", NEVER]);
    let mut clients: Vec<_> = (0..10).map(|_| Wire::post(&server, ENDLESS, EXAMPLE)).collect();
    while clients.len() >= 2 {
        await_metric(&server, WAITING, clients.len() as u64 - 2);
        eventually("two threads compute", || busy_threads(&server) == 2);
        drop(clients.remove(0));
    }
    drop(clients);
    eventually("no thread computes", || busy_threads(&server) == 0);
    await_idle(&server);
    assert_eq!(metric(&server, "lifed_cancellations_total"), 10);
}

#[test]
fn a_job_that_waits_longer_than_the_time_limit_gets_429() {
    let server = Server::with(&["--workers", "1", "--time-limit", "500ms"]);
    let clients: Vec<_> = (0..6).map(|_| Wire::post(&server, ENDLESS, EXAMPLE)).collect();
    let replies = clients.into_iter().map(|mut client| client.reply());
    let (ran, waited): (Vec<_>, Vec<_>) = replies.partition(|reply| reply.status == 422);
    assert!(!ran.is_empty() && !waited.is_empty());
    waited.iter().for_each(|reply| assert_overloaded(reply, "--time-limit"));
}

#[test]
fn an_unsent_reply_counts_against_the_memory() {
    let server = Server::with(&["--max-memory", "56MiB", "--client-timeout", NEVER]);
    let hoarder = Wire::post(&server, VAST_REPLY, EXAMPLE);
    await_metric(&server, r#"lifed_requests_total{route="/next",status="200"}"#, 1);
    assert_overloaded(&server.post(VAST_REPLY, EXAMPLE), "--max-memory");
    server.post("/next", padded(1 << 20)).state();
    drop(hoarder);
    await_idle(&server);
    assert_eq!(server.post(VAST_REPLY, EXAMPLE).status, 200);
}

#[test]
fn waiting_bodies_leave_memory_for_their_jobs() {
    let server = Server::with(&["--max-memory", "16MiB", "--client-timeout", NEVER]);
    let body = padded(5 << 20);
    let (most, last) = body.split_at(body.len() - 1);
    let first = Wire::announce(&server, "/next", body.len()).send(most);
    eventually("the body has come", || metric(&server, RESERVED) >= most.len() as u64);
    assert_overloaded(&server.post("/next", body.clone()), "--max-memory");
    Wire::announce(&server, "/next", 17 << 20).reply().problem(422, "too_large");
    first.send(last).reply().state();
}

#[test]
fn a_reply_is_sent_plain_if_there_is_no_memory_to_compress_it() {
    let server = Server::with(&["--max-memory", "4MiB", "--client-timeout", NEVER]);
    let ask = || {
        let request = server.request(reqwest::Method::POST, "/next?width=32&height=32");
        Reply::to(request.header("accept-encoding", "gzip").body(EXAMPLE))
    };
    assert_eq!(ask().header("content-encoding"), "gzip");
    const MOST: usize = 3500 << 10;
    let _upload = Wire::announce(&server, "/next", MOST + 1).send(padded(MOST));
    eventually("the body has come", || metric(&server, RESERVED) >= MOST as u64);
    assert_eq!(ask().state()["population"], 5);
}

#[test]
fn what_can_never_fit_is_too_large() {
    let server = Server::with(&["--max-memory", "16MiB"]);
    // 4 bytes of JSON, but a word of 8 in the grid.
    let one_cell_rows = format!("[{}[1]]", "[1],".repeat(2_000_000));
    for reply in [
        server.post("/next?output=none", one_cell_rows),
        server.post("/next?output=none&width=1000000&height=1000000&soup=1", ""),
    ] {
        let problem = reply.problem(422, "too_large");
        assert!(problem["detail"].as_str().unwrap().contains("--max-memory"), "{problem}");
    }
    await_idle(&server);
}

#[test]
fn a_gzip_bomb_stops_at_the_body_limit() {
    let server = Server::with(&["--max-body", "2MiB", "--max-memory", "16MiB"]);
    let mut member = GzEncoder::new(Vec::new(), Compression::default());
    member.write_all(&[b' '; 1 << 20]).unwrap();
    let gigabyte = member.finish().unwrap().repeat(1024);
    server.post("/next", gigabyte).problem(413, "body_too_large");
    await_idle(&server);
}
