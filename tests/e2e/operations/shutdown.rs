//! Draining on a signal.

use std::process::Command;

use super::*;

pub fn signal(server: &Server, name: &str) {
    let command = format!("kill -s {name} {}", server.process.id());
    assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
}

fn await_closed_port(server: &Server) {
    eventually("the port closes", || TcpStream::connect(&server.address).is_err());
}

#[track_caller]
fn assert_exits_cleanly(mut server: Server) {
    eventually("the server exits", || server.process.try_wait().unwrap().is_some());
    assert_eq!(server.process.wait().unwrap().code(), Some(0));
}

#[test]
fn both_signals_stop_an_idle_server() {
    for name in ["TERM", "INT"] {
        let server = Server::start();
        signal(&server, name);
        assert_exits_cleanly(server);
    }
}

#[test]
fn during_the_drain_delay_only_readiness_fails() {
    let server = Server::with(&["--drain-delay", NEVER]);
    assert_eq!(server.get("/readyz").status, 200);
    signal(&server, "TERM");
    eventually("/readyz fails", || server.get("/readyz").status == 503);
    assert_eq!(server.get("/healthz").status, 200);
    let mut client = Wire::post(&server, "/next", EXAMPLE);
    let reply = client.reply();
    assert_eq!((reply.status, reply.header("connection")), (200, "close"));
}

#[test]
fn replies_and_streams_in_flight_are_finished() {
    let server = Server::with(&["--time-limit", NEVER, "--client-timeout", NEVER]);
    let mut whole = Wire::post(&server, VAST_REPLY, EXAMPLE);
    let mut stream = Wire::post(&server, "/frames?generations=15&width=999&height=999", EXAMPLE);
    assert_eq!(stream.reply().status, 200);
    await_metric(&server, r#"lifed_requests_total{route="/next",status="200"}"#, 1);
    signal(&server, "TERM");
    await_closed_port(&server);
    assert!(whole.reply().body.len() > 2 * 4000 * 4000);
    assert_eq!(stream.rest().matches(r#""generation":"#).count(), 16);
    assert_exits_cleanly(server);
}

#[test]
fn a_job_in_flight_gets_its_full_time() {
    let server = Server::with(&["--time-limit", "3s"]);
    let mut client = Wire::post(&server, ENDLESS, EXAMPLE);
    await_metric(&server, RUNNING, 1);
    signal(&server, "TERM");
    client.reply().problem(422, "time_limit");
    assert_exits_cleanly(server);
}

#[test]
fn half_sent_requests_do_not_hold_up_the_exit() {
    let server = Server::with(&["--time-limit", NEVER, "--client-timeout", NEVER]);
    let half_a_head = "POST /next HTTP/1.1\r\nHost: lifed\r\nContent-Le";
    let [mut idle, mut regular] = [(); 2].map(|()| Wire::post(&server, "/next", EXAMPLE));
    assert_eq!((idle.reply().status, regular.reply().status), (200, 200));
    let _others =
        [Wire::open(&server), Wire::open(&server).send(half_a_head), regular.send(half_a_head)];
    let mut uploading = Wire::announce(&server, "/next", 1 << 20).send("[[");
    eventually("the upload has begun", || metric(&server, RESERVED) > 0);
    signal(&server, "TERM");
    uploading.reply().problem(429, "overloaded");
    assert_exits_cleanly(server);
}

#[test]
fn a_client_that_never_reads_does_not_hold_up_the_exit() {
    let server = Server::with(&["--time-limit", "1s", "--client-timeout", NEVER]);
    let mut client = Wire::post(&server, "/frames?generations=9999&width=99&height=99", EXAMPLE);
    assert_eq!(client.reply().status, 200);
    signal(&server, "TERM");
    assert_exits_cleanly(server);
}

#[test]
fn a_client_that_waits_to_be_accepted_is_served() {
    let server = Server::with(&["--max-connections", "1", "--client-timeout", NEVER]);
    let _busy = Wire::announce(&server, "/next", 1);
    let waiting = [(); 2].map(|()| Wire::post(&server, "/next", EXAMPLE));
    signal(&server, "TERM");
    waiting.into_iter().for_each(|mut client| drop(client.reply().state()));
    assert_exits_cleanly(server);
}

#[test]
fn a_second_interrupt_gives_up_the_jobs() {
    let server = Server::with(&["--workers", "1", "--time-limit", NEVER]);
    let clients = [(); 2].map(|()| Wire::post(&server, ENDLESS, EXAMPLE));
    await_metric(&server, WAITING, 1);
    signal(&server, "INT");
    await_closed_port(&server);
    signal(&server, "INT");
    clients.into_iter().for_each(|mut client| drop(client.reply().problem(429, "overloaded")));
    assert_exits_cleanly(server);
}
