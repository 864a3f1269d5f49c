//! Addresses, and the corners of HTTP.

use std::net::{Shutdown, TcpListener};

use reqwest::Method;

use super::*;

#[test]
fn the_server_and_its_healthcheck_take_ipv6_with_or_without_brackets() {
    let has_ipv6 = TcpListener::bind("[::1]:0").is_ok();
    let with_ipv6 = [
        ("::1", &["[::1]"][..]),
        ("[::1]", &["[::1]"]),
        ("::", &["[::1]", "127.0.0.1"]),
        ("[::]", &["[::1]", "127.0.0.1"]),
    ];
    // On a machine with no IPv6, `::` still serves IPv4.
    let without = [("::", &["127.0.0.1"][..]), ("[::]", &["127.0.0.1"])];
    for &(host, reached_at) in if has_ipv6 { &with_ipv6[..] } else { &without } {
        let mut server = Server::with(&["--host", host]);
        let port = server.address.rsplit(':').next().unwrap().to_owned();
        for address in reached_at {
            server.address = format!("{address}:{port}");
            server.post("/next", EXAMPLE).state();
        }
        let healthcheck = ["healthcheck", "--host", host, "--port", &port];
        assert!(Server::command().args(healthcheck).status().unwrap().success(), "{host}");
    }
}

#[test]
fn an_accept_encoding_that_cannot_be_met_is_ignored() {
    let server = Server::start();
    for accepted in ["br, identity;q=0", "identity;q=0", "*;q=0", "gzip;q=0, identity;q=0"] {
        for (method, path, status) in [
            (Method::POST, "/next?width=99&height=99", 200),
            (Method::POST, "/simulate", 422),
            (Method::GET, "/healthz", 200),
            (Method::GET, "/metrics", 200),
            (Method::GET, "/docs", 200),
        ] {
            let request = server.request(method, path).header("accept-encoding", accepted);
            let reply = Reply::to(request.body(EXAMPLE));
            assert_eq!((reply.status, reply.header("content-encoding")), (status, ""), "{path}");
        }
    }
}

#[test]
fn a_refused_encoding_is_answered_with_the_one_that_is_read() {
    let server = Server::start();
    let request = server.request(Method::POST, "/next").header("content-encoding", "br");
    let reply = Reply::to(request.body(EXAMPLE));
    reply.problem(415, "unsupported_encoding");
    assert_eq!(reply.header("accept-encoding"), "gzip");
    // RFC 9110 keeps the header for this fault alone.
    assert_eq!(server.post("/next", "{").header("accept-encoding"), "");
}

#[test]
fn a_client_that_half_closes_has_left() {
    let server = Server::start();
    let client = Wire::post(&server, ENDLESS, EXAMPLE);
    await_metric(&server, RUNNING, 1);
    client.0.get_ref().shutdown(Shutdown::Write).unwrap();
    assert_eq!(client.rest(), "");
    await_metric(&server, "lifed_cancellations_total", 1);
}

#[test]
fn only_a_request_of_http_1_0_may_lack_a_host() {
    let server = Server::start();
    for (head, status) in [("1.0", 200), ("1.1", 400), ("1.1\r\nHost: a\r\nHost: b", 400)] {
        let mut client = Wire::open(&server).send(format!("GET /healthz HTTP/{head}\r\n\r\n"));
        assert_eq!(client.reply().status, status, "{head}");
    }
}
