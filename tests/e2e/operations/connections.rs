//! How long a connection is kept, and who gives way when there are too many.

use std::time::Duration;

use super::*;

fn kept_alive(server: &Server) -> Wire {
    let mut client = Wire::post(server, "/next", EXAMPLE);
    client.reply().state();
    client
}

fn ask_again(client: Wire) -> Reply {
    client.send("GET /healthz HTTP/1.1\r\nHost: lifed\r\n\r\n").reply()
}

#[test]
fn silent_half_spoken_and_idle_clients_are_dropped() {
    let server = Server::with(&["--client-timeout", "500ms", "--idle-timeout", "1s"]);
    let half_spoken = Wire::open(&server).send("POST /next HTTP/1.1\r\nHost: lifed\r\nContent-Le");
    for client in [Wire::open(&server), half_spoken, kept_alive(&server)] {
        assert_eq!(client.rest(), "");
    }
}

#[test]
fn an_idle_connection_may_outlast_the_client_timeout_but_a_slow_first_head_may_not() {
    let server = Server::with(&["--client-timeout", "500ms", "--idle-timeout", NEVER]);
    let idle = kept_alive(&server);
    let half_spoken = Wire::open(&server).send("POST /next HTTP/1.1\r\nHost: lifed\r\nContent-Le");
    assert_eq!(half_spoken.rest(), "");
    assert_eq!(ask_again(idle).status, 200);
}

#[test]
fn a_short_idle_timeout_cuts_neither_a_job_nor_a_reply() {
    let server =
        Server::with(&["--idle-timeout", "500ms", "--client-timeout", NEVER, "--time-limit", "2s"]);
    let mut computing = Wire::post(&server, ENDLESS, EXAMPLE);
    let mut unread = Wire::post(&server, VAST_REPLY, EXAMPLE);
    await_metric(&server, r#"lifed_requests_total{route="/next",status="200"}"#, 1);
    assert_eq!(kept_alive(&server).rest(), "");

    assert_eq!(unread.reply().status, 200);
    computing.reply().problem(422, "time_limit");
}

#[test]
fn the_longest_idle_connection_gives_way() {
    let server = Server::with(&["--max-connections", "3", "--client-timeout", NEVER]);
    let [oldest, silent] = [kept_alive(&server), Wire::open(&server)];
    // A busy server may take up connections that come together in any order.
    std::thread::sleep(Duration::from_millis(300));
    let newest = kept_alive(&server);
    let _probes = [(); 2].map(|()| kept_alive(&server));
    assert_eq!([oldest.rest(), silent.rest()], ["", ""]);
    assert_eq!(ask_again(newest).status, 200);
}

#[test]
fn a_busy_connection_gives_way_only_after_its_reply() {
    let server = Server::with(&["--max-connections", "1", "--client-timeout", NEVER]);
    let busy = Wire::announce(&server, "/next", EXAMPLE.len());
    let mut waiting = Wire::post(&server, "/next", EXAMPLE);
    waiting.0.get_ref().set_read_timeout(Some(Duration::from_millis(500))).unwrap();
    assert!(waiting.0.fill_buf().is_err());
    waiting.0.get_ref().set_read_timeout(Some(PATIENCE)).unwrap();

    let mut busy = busy.send(EXAMPLE);
    let reply = busy.reply();
    assert_eq!((reply.status, reply.header("connection")), (200, "close"));
    waiting.reply().state();
}

#[test]
fn a_probe_passes_stalled_uploads_and_half_spoken_heads_at_the_limit() {
    let server = Server::with(&["--max-connections", "40", "--client-timeout", NEVER]);
    let _uploads: Vec<_> =
        (0..39).map(|_| Wire::announce(&server, "/next", 99).send("[")).collect();
    let _half_spoken = Wire::open(&server).send("GET /hea");
    assert_eq!(ask_again(Wire::open(&server)).status, 200);
}
