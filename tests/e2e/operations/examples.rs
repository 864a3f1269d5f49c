//! Each example of an error in `openapi.yaml` is a real reply. No request can ask for the one of
//! `internal`, so a unit test in `src/http/job.rs` checks that.

use reqwest::Method;
use serde_json::Value;

use super::*;
use crate::support::spec::SPEC;

fn example(response: &str) -> &'static Value {
    &SPEC["components"]["responses"][response]["content"]["application/problem+json"]["example"]
}

#[track_caller]
fn assert_is_example(reply: &Reply, response: &str) {
    assert_eq!(&serde_json::from_slice::<Value>(&reply.body).unwrap(), example(response));
}

#[test]
fn every_example_of_an_error_is_a_real_reply() {
    let server = Server::with(&["--workers", "1", "--queue", "2", "--time-limit", NEVER]);
    assert_is_example(&server.post("/next", ""), "Malformed");
    assert_is_example(&server.post("/next", "[[0,2,0]]"), "Refused");
    assert_is_example(&Wire::announce(&server, "/next", 100 << 20).reply(), "BodyTooLarge");
    let brotli = server.request(Method::POST, "/next").header("content-encoding", "br");
    assert_is_example(&Reply::to(brotli.body(EXAMPLE)), "UnsupportedEncoding");

    let _busy: Vec<_> = (0..3).map(|_| Wire::post(&server, ENDLESS, EXAMPLE)).collect();
    await_metric(&server, WAITING, 2);
    assert_is_example(&server.post(ENDLESS, EXAMPLE), "Overloaded");

    let impatient = Server::with(&["--client-timeout", "1s"]);
    assert_is_example(&Wire::announce(&impatient, "/next", 10).reply(), "RequestTimeout");

    let responses = SPEC["components"]["responses"].as_object().unwrap();
    assert_eq!(responses.keys().filter(|name| example(name).is_object()).count(), 7);
}
