//! A pattern by name.

use reqwest::Method;
use serde_json::{Value, json};

use crate::command_line;
use crate::support::{GLIDER, GOSPER_GUN, R_PENTOMINO, Reply, Server, assert_has};

/// What one pattern does, from a line of `names.txt`.
struct Expected {
    name: &'static str,
    kind: &'static str,
    /// A period or a lifespan.
    generations: i64,
    /// An apgcode or a displacement, if the kind has one.
    detail: &'static str,
}

fn expected_patterns() -> Vec<Expected> {
    let mut patterns = Vec::new();
    for line in include_str!("names.txt").lines() {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let fields: Vec<_> = line.split(" | ").collect();
        patterns.push(Expected {
            name: fields[0],
            kind: fields[1],
            generations: fields[2].parse().unwrap(),
            detail: fields.get(3).unwrap_or(&""),
        });
    }
    patterns
}

fn expected_of_kinds(kinds: &[&str]) -> Vec<Expected> {
    let mut patterns = expected_patterns();
    patterns.retain(|pattern| kinds.contains(&pattern.kind));
    assert!(!patterns.is_empty());
    patterns
}

fn listed_patterns(server: &Server) -> Vec<Value> {
    Reply::conforming(server.request(Method::GET, "/patterns")).lines()
}

#[test]
fn the_list_has_just_the_expected_names_and_kinds() {
    let listed = listed_patterns(&Server::start());
    let expected = expected_patterns();
    assert_eq!(listed.len(), expected.len());
    for (listed, expected) in listed.iter().zip(expected) {
        assert_has(listed, &json!({ "name": expected.name, "kind": expected.kind }));
    }
}

#[test]
fn the_list_gives_aliases_and_known_discoverers() {
    let listed = listed_patterns(&Server::start());
    let entry = |name: &str| listed.iter().find(|entry| entry["name"] == name).unwrap();
    let eater = json!({ "aliases": ["eater", "fishhook"], "discoverer": "Bill Gosper" });
    assert_has(entry("eater 1"), &eater);
    assert_has(entry("half-bakery"), &json!({ "aliases": ["bi-loaf"] }));
    let block = json!({
        "name": "block",
        "aliases": [],
        "kind": "still_life",
        "pattern": "x = 2, y = 2\n2o$2o!",
    });
    assert_eq!(entry("block"), &block);
}

#[test]
fn the_command_prints_the_list_of_the_route() {
    let output = command_line::run(Server::command().arg("patterns"), "");
    assert!(output.status.success());
    assert_eq!(output.stdout, Server::start().get("/patterns").body);
}

#[test]
fn every_name_and_alias_is_its_listed_file() {
    let server = Server::start();
    for entry in listed_patterns(&server) {
        let file = entry["pattern"].as_str().unwrap();
        let state = server.post("/simulate?generations=0", file.to_owned()).state();
        let header = format!("x = {}, y = {}", state["width"], state["height"]);
        assert!(file.starts_with(&header), "{file}");

        let mut names = entry["aliases"].as_array().unwrap().clone();
        names.push(entry["name"].clone());
        for name in names {
            let name = name.as_str().unwrap().to_owned();
            let alone = server.post("/simulate?generations=0", name.clone()).state();
            assert_eq!(alone, state, "{name}");
            let batch = server.post("/batch/simulate?generations=0", name.clone()).lines();
            assert_eq!(batch[0]["pattern"], state["pattern"], "{name}");
        }
    }
}

#[test]
fn a_named_object_has_its_period_and_a_census_names_it() {
    let server = Server::start();
    for expected in expected_of_kinds(&["still_life", "oscillator", "spaceship"]) {
        let reply = server.call("/analyze", json!({ "pattern": expected.name })).state();
        let fate = json!({
            "generation": 0,
            "fate": expected.kind,
            "period": expected.generations,
            "objects": [{ "apgcode": expected.detail, "name": expected.name, "count": 1 }],
        });
        assert_has(&reply, &fate);
    }
}

#[test]
fn a_methuselah_has_its_lifespan() {
    let server = Server::start();
    for expected in expected_of_kinds(&["methuselah"]) {
        let reply = server.call("/analyze", json!({ "pattern": expected.name })).state();
        assert_eq!(reply["generation"], expected.generations, "{}", expected.name);
    }
}

#[test]
fn an_engine_has_its_period_and_its_displacement() {
    let server = Server::start();
    for expected in expected_of_kinds(&["gun", "puffer", "rake"]) {
        let displacement: Vec<i64> =
            expected.detail.split(',').map(|distance| distance.parse().unwrap()).collect();
        let fate = json!({
            "fate": expected.kind,
            "period": expected.generations,
            "displacement": if expected.kind == "gun" { None } else { Some(displacement) },
        });
        assert_has(&server.call("/analyze?output=none", expected.name).state(), &fate);
    }
}

#[test]
fn the_standard_spaceships_and_the_loafer_fly_left() {
    let server = Server::start();
    for (name, dx) in [("LWSS", -2), ("MWSS", -2), ("HWSS", -2), ("loafer", -1)] {
        assert_eq!(server.call("/analyze", name).state()["displacement"], json!([dx, 0]), "{name}");
    }
}

#[test]
fn a_name_is_its_pattern_in_any_spelling_and_any_place() {
    let server = Server::start();
    for (name, file) in [
        ("GLIDER\r\n", GLIDER),
        ("r pentomino", R_PENTOMINO),
        ("Gosper glider gun", GOSPER_GUN),
        ("Glider-Gun", GOSPER_GUN),
        ("gosper_glider_gun", GOSPER_GUN),
        ("mwss", "xq4_27dee6"),
        ("Kok’s Galaxy", "xp8_4b23021eaz57840c4d2"),
    ] {
        let expected = server.call("/next", file).state();
        assert_eq!(server.call("/next", json!({ "pattern": name })).state(), expected);
        assert_eq!(server.call("/next", name).state(), expected);
    }
    let acorn = server.post("/analyze?pattern=acorn", "").state();
    assert_has(&acorn, &json!({ "generation": 5206, "population": 633 }));
    // As from `curl -d`.
    let form = server.request(Method::POST, "/next").body("block");
    let form = form.header("content-type", "application/x-www-form-urlencoded");
    assert_eq!(form.send().unwrap().status(), 200);
}

#[test]
fn a_grid_centres_it_unless_the_request_places_it() {
    let server = Server::start();
    let path = "/simulate?pattern=block&generations=0&output=cells";
    for (query, x, y) in
        [("", 0, 0), ("width=6&height=4", 2, 1), ("width=6&height=4&x=4&y=0", 4, 0)]
    {
        let cells = json!([[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]]);
        assert_eq!(server.post(&format!("{path}&{query}"), "").state()["cells"], cells);
    }
    server.post(&format!("{path}&width=1&height=9"), "").problem(422, "outside_grid");
}

#[test]
fn the_replicator_brings_highlife_unless_the_request_has_a_rule() {
    let server = Server::start();
    // It is two of itself after 12 generations.
    let copied = server.call("/simulate?generations=12", "replicator").state();
    assert_has(&copied, &json!({ "rule": "B36/S23", "population": 24 }));
    assert_eq!(server.call("/next?rule=Life", "replicator").state()["rule"], "B3/S23");
}

#[test]
fn a_name_above_a_pattern_is_only_its_title() {
    let server = Server::start();
    for file in ["Block\n.O.\nOOO\n", "glider\n0,1,0\n1,1,1\n", "replicator\nx = 3, y = 2\nbo$3o!"]
    {
        let state = server.call("/simulate?generations=0", file).state();
        assert_has(&state, &json!({ "population": 4, "rule": "B3/S23" }));
    }
}

#[test]
fn an_unknown_name_is_refused_with_the_nearest() {
    let server = Server::start();
    for (text, words) in [
        ("pulser", "nearest name is `pulsar`"),
        ("glider\nblock", "must stand alone"),
        ("Gemini", "a name such as `glider`"),
        ("'", "a name such as `glider`"),
        (&"glider ".repeat(100_000), "a name such as `glider`"),
    ] {
        let reply = server.call("/next", json!({ "pattern": text }));
        let problem = reply.problem(422, "invalid_pattern");
        assert!(problem["detail"].as_str().unwrap().contains(words), "{problem}");
        assert_eq!(problem["pointer"], "/pattern");
    }
}
