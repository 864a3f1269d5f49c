//! A pattern by name.

use serde_json::json;

use crate::support::{GLIDER, GOSPER_GUN, R_PENTOMINO, Server, assert_has};

/// The objects of a census, each with the population that LifeWiki gives for its smallest phase.
const OBJECTS: &str = "block 4, tub 4, boat 5, beehive 6, ship 6, barge 6, aircraft carrier 6, \
    snake 6, loaf 7, long boat 7, eater 1 7, pond 8, mango 8, long barge 8, long ship 8, \
    shillelagh 8, integral sign 9, hat 9, boat-tie 10, ship-tie 12, bi-loaf 14, paperclip 14, \
    big S 14, bi-pond 16, blinker 3, toad 6, beacon 6, clock 6, pulsar 48, figure eight 12, \
    Kok's galaxy 28, pentadecathlon 12, glider 5, lightweight spaceship 9, \
    middleweight spaceship 11, heavyweight spaceship 13, loafer 20, weekender 36";

#[test]
fn every_name_of_a_census_is_that_object() {
    let server = Server::start();
    for (name, population) in OBJECTS.split(", ").filter_map(|entry| entry.rsplit_once(' ')) {
        let reply = server.call("/analyze?measure=true", json!({ "pattern": name })).state();
        assert_eq!(reply["objects"].as_array().unwrap().len(), 1, "{name}");
        assert_has(&reply["objects"][0], &json!({ "name": name, "count": 1 }));
        assert_eq!(reply["statistics"]["min_population"].to_string(), population, "{name}");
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
        ("lwss", "xq4_6frc"),
        ("Kok’s Galaxy", "xp8_4b23021eaz57840c4d2"),
    ] {
        let expected = server.call("/next", file).state();
        assert_eq!(server.call("/next", json!({ "pattern": name })).state(), expected);
        assert_eq!(server.call("/next", name).state(), expected);
    }
    let acorn = server.post("/analyze?pattern=acorn", "").state();
    assert_has(&acorn, &json!({ "generation": 5206, "population": 633 }));
    // As from `curl -d`.
    let form = server.request(reqwest::Method::POST, "/next").body("block");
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
