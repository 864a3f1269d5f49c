//! `openapi.yaml` itself. Other tests hold their requests and replies to it through `Server::call`.

use std::collections::BTreeSet;

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::spec::{SPEC, assert_valid, resolve};
use crate::support::{Reply, Server};

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().unwrap().iter()
}

fn operations(method: &str) -> impl Iterator<Item = (&String, &Value)> {
    entries(&SPEC["paths"]).filter_map(move |(path, item)| Some((path, item.get(method)?)))
}

#[test]
fn the_server_has_this_spec_and_this_version() {
    assert_eq!(Server::start().get("/openapi.yaml").text(), include_str!("../../openapi.yaml"));
    assert_eq!(SPEC["info"]["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn every_example_gets_the_reply_that_is_shown_for_it() {
    let server = Server::start();
    for (path, operation) in operations("post") {
        let content = &operation["requestBody"]["content"];
        let shown = &operation["responses"]["200"]["content"]["application/json"]["examples"];
        let requests = &content["application/json"]["examples"];
        for (name, example) in entries(requests) {
            let reply = server.call(path, &example["value"]);
            assert_eq!(reply.status, 200, "{path} {name}: {}", reply.text());
            if reply.header("content-type") == "application/json" {
                assert_eq!(reply.state(), shown[name]["value"], "{path} {name}");
            }
            if let Some(lines) =
                operation["responses"]["200"]["content"].get("application/x-ndjson")
            {
                // A batch answers in lines if it is asked in lines.
                let one = std::slice::from_ref(&example["value"]);
                let requests = example["value"].as_array().map_or(one, Vec::as_slice);
                let body: String = requests.iter().map(|request| format!("{request}\n")).collect();
                let reply = server.call(path, body);
                assert_eq!(reply.text(), lines["examples"][name]["value"], "{path} {name}");
            }
        }
    }
}

#[test]
fn every_get_answers_as_described() {
    let server = Server::start();
    for (path, operation) in operations("get") {
        let example = operation["parameters"][0]["example"].as_str();
        let query = example.map_or(String::new(), |pattern| format!("?pattern={pattern}"));
        let reply = Reply::conforming(server.request(Method::GET, &format!("{path}{query}")));
        assert_eq!(reply.status, 200, "{path}");
    }
}

#[test]
fn an_unknown_field_gets_the_list_of_those_that_the_spec_has() {
    let server = Server::start();
    for (path, operation) in operations("post").filter(|(path, _)| !path.starts_with("/batch")) {
        let parameters = operation["parameters"].as_array().unwrap().iter().map(resolve);
        let mut listed: BTreeSet<_> = parameters.map(|one| one["name"].as_str().unwrap()).collect();
        if path != "/census" {
            listed.extend(["board", "cells", "bits"]);
        }

        let problem = server.call(path, json!({ "typo": 1 })).problem(422, "invalid_request");
        let (_, taken) = problem["detail"].as_str().unwrap().split_once("takes: ").unwrap();
        assert_eq!(BTreeSet::from_iter(taken.trim_end_matches('.').split(", ")), listed, "{path}");

        let nulls = listed.into_iter().map(|name| (name, Value::Null)).collect();
        assert_valid(&nulls, &operation["requestBody"]["content"]["application/json"]["schema"]);
    }
}

#[test]
fn a_batch_has_the_options_of_its_single_route_but_raw() {
    let names = |operation: &Value| {
        let parameters = operation["parameters"].as_array().unwrap().iter();
        BTreeSet::from_iter(parameters.map(|one| resolve(one)["name"].to_string()))
    };
    for single in ["/next", "/simulate", "/analyze"] {
        let mut expected = names(&SPEC["paths"][single]["post"]);
        expected.remove(r#""raw""#);
        assert_eq!(names(&SPEC["paths"][format!("/batch{single}")]["post"]), expected);
    }
}

#[test]
#[should_panic(expected = "surprise")]
fn a_field_that_the_spec_lacks_fails_the_tests() {
    let problem = json!({ "type": "", "title": "", "status": 400, "code": "malformed", "detail": "", "surprise": 1 });
    assert_valid(&problem, &json!({ "$ref": "#/components/schemas/Problem" }));
}
