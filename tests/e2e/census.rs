//! `/census` and `lifed census`, held to `/analyze` of one soup at a time.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{Server, assert_has};

/// What a census must reply, added up from `/analyze`.
fn one_by_one(server: &Server, options: &Value) -> Value {
    let first = options["first"].as_u64().unwrap();
    let mut fates = BTreeMap::<String, u64>::new();
    let mut objects = BTreeMap::<String, Value>::new();
    let mut longest = Vec::new();
    let mut unsettled = Vec::new();
    for number in first..first + options["soups"].as_u64().unwrap() {
        let seed = format!("{}{number}", options["prefix"].as_str().unwrap());
        let mut request = json!({ "hashsoup": seed, "output": "none" });
        for name in ["symmetry", "rule", "max_generations", "max_population"] {
            request[name] = options[name].clone();
        }
        let reply = server.post("/analyze", request.to_string()).state();
        *fates.entry(reply["fate"].as_str().unwrap().into()).or_default() += 1;
        let Some(found) = reply["objects"].as_array() else {
            unsettled.push(json!({ "hashsoup": seed, "fate": reply["fate"] }));
            continue;
        };
        longest.push(json!({ "hashsoup": seed, "generation": reply["generation"] }));
        for object in found {
            let total = objects.entry(object["apgcode"].to_string()).or_insert_with(|| {
                let mut total = object.clone();
                total["count"] = json!(0);
                total["samples"] = json!([]);
                total
            });
            total["count"] =
                json!(total["count"].as_u64().unwrap() + object["count"].as_u64().unwrap());
            let samples = total["samples"].as_array_mut().unwrap();
            samples.push(json!(seed));
            samples.truncate(3);
        }
    }
    // These sorts keep the order of equal entries.
    let mut objects = Vec::from_iter(objects.into_values());
    objects.sort_by_key(|object| Reverse(object["count"].as_u64()));
    longest.sort_by_key(|life| Reverse(life["generation"].as_u64()));
    longest.truncate(10);
    unsettled.truncate(100);
    json!({
        "rule": options["rule"], "symmetry": options["symmetry"], "prefix": options["prefix"],
        "first": first, "soups": options["soups"],
        "fates": fates, "objects": objects, "longest": longest, "unsettled": unsettled,
    })
}

#[test]
fn every_figure_is_what_analyze_gives_one_soup_at_a_time() {
    let server = Server::with(&["--workers", "3"]);
    for (rule, symmetry, first, soups, max_generations, max_population) in [
        ("B3/S23", "C1", 0, 200, 100_000, 100_000),
        // One of these is a switch engine.
        ("B3/S23", "C1", 31_870, 20, 100_000, 100_000),
        ("B3/S23", "D8_1", 7, 100, 100_000, 100_000),
        ("B3/S23", "D2_+1", 95, 60, 100_000, 100_000),
        ("B38/S23", "C2_4", 0, 40, 5000, 2000),
        ("B36/S125", "C4_1", 0, 60, 5000, 2000),
        ("B2-a/S12", "C1", 0, 40, 2000, 2000),
        // Most of these have not settled at the limit, and some have just done so.
        ("B3/S23", "C1", 1000, 200, 181, 100_000),
        ("B3/S23", "C1", 2000, 60, 100_000, 150),
    ] {
        let options = json!({
            "prefix": "k_lifed", "first": first, "soups": soups, "rule": rule, "symmetry": symmetry,
            "max_generations": max_generations, "max_population": max_population,
        });
        assert_eq!(
            server.call("/census", &options).state(),
            one_by_one(&server, &options),
            "{options}"
        );
    }
}

#[test]
fn two_thousand_soups_leave_what_lifelib_finds() {
    let reply =
        Server::start().call("/census", json!({ "prefix": "k_lifed", "soups": 2000 })).state();
    let commonest = reply["objects"].as_array().unwrap()[..4].iter();
    let counts = Vec::from_iter(commonest.map(|object| json!([object["name"], object["count"]])));
    assert_eq!(
        json!(counts),
        json!([["block", 14250], ["blinker", 13231], ["beehive", 7208], ["glider", 3975]])
    );
}

#[test]
fn an_empty_request_takes_the_defaults() {
    let server = Server::start();
    let defaults =
        json!({ "rule": "B3/S23", "symmetry": "C1", "prefix": "", "first": 0, "soups": 1000 });
    assert_has(&server.post("/census", "").state(), &defaults);
    let none = server.post("/census?soups=0", "").state();
    assert_eq!(none["fates"], json!({}));
    assert_eq!(none["objects"], json!([]));
}

#[test]
fn bad_options_are_refused_with_their_cause() {
    let server = Server::start();
    let long_prefix = format!("prefix={}", "a".repeat(98));
    for (query, body, code, advice) in [
        ("rule=B3/S23:T30,30", "", "unsupported_rule", "suffix"),
        ("rule=B03/S23", "", "unsupported_rule", "B0"),
        ("rule=B2/S34H", "", "unsupported_rule", "isotropic"),
        ("symmetry=D3", "", "invalid_request", "D8_1"),
        ("soups=-1", "", "invalid_request", "whole number"),
        (&long_prefix, "", "invalid_request", "shorter `prefix`"),
        ("width=16", "", "invalid_request", "not an option of /census"),
        ("", "bo$2bo$3o!", "invalid_request", "takes no pattern"),
    ] {
        let problem = server.post(&format!("/census?{query}"), body).problem(422, code);
        assert!(problem["detail"].as_str().unwrap().contains(advice), "{problem}");
    }
}

#[test]
fn the_time_limit_says_how_many_soups_were_done() {
    let server = Server::with(&["--time-limit", "500ms"]);
    let problem = server.post("/census?soups=1e18", "").problem(422, "time_limit");
    let detail = problem["detail"].as_str().unwrap();
    let (_, after) = detail.split_once("It had done ").unwrap();
    assert!(after.split(' ').next().unwrap().parse::<u64>().is_ok(), "{detail}");
    assert!(problem["generation"].is_null(), "{problem}");
}

#[test]
fn the_command_prints_the_routes_reply_and_obeys_its_time_limit() {
    let run =
        |flags: &str| Server::command().arg("census").args(flags.split(' ')).output().unwrap();
    let reply = Server::start().post("/census?soups=50&prefix=a&symmetry=C4_4", "").text();
    assert_eq!(run("--soups 50 --prefix a --symmetry C4_4").stdout, reply.as_bytes());

    let stopped = run("--soups 1e18 --time-limit 200ms");
    assert_eq!(stopped.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&stopped.stderr).contains("It had done"));
}
