//! Addresses, and the corners of HTTP. These tests need IPv6 on loopback.

use std::net::Shutdown;

use reqwest::Method;

use super::*;

#[test]
fn the_server_and_its_healthcheck_take_ipv6_with_or_without_brackets() {
    for (host, reached_at) in [
        ("::1", &["[::1]"][..]),
        ("[::1]", &["[::1]"]),
        ("::", &["[::1]", "127.0.0.1"]),
        ("[::]", &["[::1]", "127.0.0.1"]),
    ] {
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
