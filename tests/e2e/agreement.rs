//! A fact that a request states twice must agree.

use serde_json::{Value, json};

use crate::support::{EXAMPLE, GLIDER, Server, assert_has};

const OPEN: &str = "/simulate?generations=0";

fn reply(server: &Server, query: &str) -> Value {
    server.call(&format!("/simulate?generations=8&{query}"), GLIDER).state()
}

/// `state` with the fields of `changes`, in which null drops one.
fn edited(state: &Value, changes: Value) -> Value {
    let mut fields = state.as_object().unwrap().clone();
    fields.extend(changes.as_object().unwrap().clone());
    fields.retain(|_, value| !value.is_null());
    fields.into()
}

fn with_text(state: &Value, old: &str, new: &str) -> Value {
    let text = state["pattern"].as_str().unwrap();
    assert!(text.contains(old), "{text}");
    edited(state, json!({ "pattern": text.replace(old, new) }))
}

#[test]
fn an_edit_that_contradicts_a_reply_is_refused_with_both_values_and_both_ways_out() {
    let server = Server::start();
    let [cells, rle, macrocell, board, torus, picture, tube] = [
        "output=cells&x=10&y=20",
        "x=10&y=20",
        "output=macrocell&x=10&y=20",
        "output=board",
        "rule=Life:T7,6",
        "rule=Life:P7,9&output=plaintext",
        "rule=Life:T0,9",
    ]
    .map(|query| reply(&server, query));
    let shifted = json!({ "cells": [[63, 22], [64, 23], [62, 24], [63, 24], [64, 24]] });
    for (body, field, values) in [
        (edited(&cells, shifted), "x", ["12", "62"]),
        (edited(&cells, json!({ "y": 5, "width": null, "height": null })), "y", ["5", "22"]),
        (edited(&cells, json!({ "x": 7, "width": 9, "population": null })), "x", ["7", "12"]),
        (with_text(&rle, "B3/S23", "B36/S23"), "rule", ["B3/S23", "B36/S23"]),
        (with_text(&rle, "B3/S23", "B3/S2x"), "rule", ["B3/S23", "B3/S2x"]),
        (with_text(&rle, "B3/S23", "B3/S23:T0,99"), "topology", ["unbounded", "tube"]),
        (with_text(&rle, "Pos=12,22", "Pos=12,-4"), "y", ["22", "-4"]),
        (with_text(&rle, "Gen=8", "Gen=99"), "generation", ["8", "99"]),
        (edited(&macrocell, json!({ "x": 13 })), "x", ["13", "12"]),
        (with_text(&macrocell, "#G 8", "#G 77"), "generation", ["8", "77"]),
        (edited(&board, json!({ "board": [[1, 1, 1], [1, 0, 1]] })), "height", ["3", "2"]),
        (edited(&board, json!({ "board": [[1], [1], [1]] })), "width", ["3", "1"]),
        (edited(&board, json!({ "board": [] })), "height", ["3", "0"]),
        (with_text(&torus, ":T7,6", ":T7,8"), "height", ["6", "8"]),
        (with_text(&torus, ":T7,6", ":P7,6"), "topology", ["torus", "bounded"]),
        (edited(&torus, json!({ "rule": "Life:T40,6" })), "width", ["7", "40"]),
        (edited(&picture, json!({ "height": 12 })), "height", ["12", "9"]),
        (with_text(&tube, ":T0,9", ":T0,11"), "rule", [":T0,9", ":T0,11"]),
    ] {
        let problem = server.call(OPEN, &body).problem(422, "invalid_request");
        let detail = problem["detail"].as_str().unwrap();
        assert_eq!(problem["pointer"], format!("/{field}"), "{body}: {detail}");
        let mut words = values.into_iter().chain(["Drop", "query"]);
        assert!(words.all(|word| detail.contains(word)), "{body}: {detail}");
    }
}

#[test]
fn either_way_out_settles_it() {
    let server = Server::start();
    let body = with_text(&reply(&server, ""), "B3/S23", "B36/S23");
    let dropped = server.call(OPEN, edited(&body, json!({ "rule": null }))).state();
    assert_eq!(dropped["rule"], "B36/S23");
    assert_eq!(server.call(&format!("{OPEN}&rule=B2/S"), body).state()["rule"], "B2/S");

    let body = edited(&reply(&server, "output=cells"), json!({ "x": 50 }));
    let dropped = server.call(OPEN, edited(&body, json!({ "x": null, "y": null }))).state();
    assert_has(&dropped, &json!({ "x": 2, "y": 2 }));
    assert_has(&server.call(&format!("{OPEN}&x=9"), body).state(), &json!({ "x": 9, "y": 2 }));
}

#[test]
fn what_only_looks_different_agrees() {
    let server = Server::start();
    let (rle, cells) = (reply(&server, ""), reply(&server, "output=cells"));
    for (body, expected) in [
        (edited(&rle, json!({ "rule": "Life", "x": "2e0", "population": 99 })), &rle),
        (edited(&rle, json!({ "pattern": GLIDER })), &rle),
        // A cell is added beyond the box, and none is moved.
        (edited(&cells, json!({ "cells": [[-5, 0], [3, 2]] })), &json!({ "x": -5, "width": 9 })),
        (edited(&cells, json!({ "cells": [] })), &json!({ "population": 0 })),
    ] {
        assert_has(&server.call(OPEN, body).state(), expected);
    }
}

#[test]
fn every_unedited_reply_opens() {
    let server = Server::start();
    let surfaces = ["", ":P7,9", ":T7,6", ":T7+2,6", ":K8*+1,6", ":S7", ":T0,6", ":P9,0"];
    let queries = surfaces.map(|suffix| format!("rule=Life{}", suffix.replace('+', "%2B")));
    let empty = ["width=5&height=0", "width=0&height=5&topology=torus", "topology=unbounded"];
    let requests = queries.iter().map(|query| (&**query, GLIDER));
    for (query, body) in requests.chain(empty.map(|query| (query, "[]"))) {
        for output in ["board", "cells", "bits", "rle", "plaintext", "macrocell"] {
            let path = format!("{OPEN}&output={output}");
            let state = server.call(&format!("{path}&{query}"), body).state();
            assert_eq!(server.call(&path, &state).state(), state);
        }
    }
}

#[test]
fn a_suffix_in_the_query_wins_over_a_replys_own_surface() {
    let server = Server::start();
    let state = server.call("/next", EXAMPLE).state();
    let moved = server.call(&format!("{OPEN}&rule=Life:T9,8"), state).state();
    assert_has(&moved, &json!({ "topology": "torus", "width": 9, "height": 8, "population": 5 }));
}

#[test]
fn bits_keep_their_size() {
    let (server, body) = (Server::start(), json!({ "bits": "QCDgAA==", "width": 3, "height": 4 }));
    let problem = server.call("/next?width=16&height=2", &body).problem(422, "invalid_request");
    assert_eq!(problem["pointer"], "/width");
    assert_eq!(server.call("/next?width=3.0&height=4", body).state()["population"], 5);
}

#[test]
fn a_line_may_repeat_its_batchs_query_but_not_contradict_it() {
    let server = Server::start();
    let state = reply(&server, "rule=B36/S23");
    let request = |fields: Value| edited(&json!({ "pattern": GLIDER }), fields);
    let (lines, pointers): (Vec<_>, Vec<_>) = [
        (request(json!({ "generations": "4e0", "rule": "23/3", "output": "NONE" })), None),
        (request(json!({ "window": [0, "0", 2.0, 2] })), None),
        (request(json!({ "generations": 3 })), Some("/generations")),
        (request(json!({ "rule": "HighLife" })), Some("/rule")),
        (request(json!({ "window": [0, 0, 2, 3] })), Some("/window")),
        (state.clone(), None),
        (edited(&state, json!({ "output": "rle" })), Some("/output")),
    ]
    .into_iter()
    .map(|(line, pointer)| (line.to_string(), pointer))
    .unzip();
    let path = "/batch/simulate?generations=4&rule=Life&output=none&window=0,0,2,2";
    let answers = server.call(path, lines.join("\n")).lines();
    assert_eq!(
        Vec::from_iter(answers.iter().map(|line| line["error"]["pointer"].as_str())),
        pointers
    );
    assert_has(&answers[5], &json!({ "rule": "B3/S23", "generation": 12 }));
}

#[test]
fn a_picture_takes_a_counter_only_from_a_reply_or_beside_generations() {
    let server = Server::start();
    let state = reply(&server, "");
    for (path, body) in [
        ("/render?generation=9", json!({ "pattern": GLIDER })),
        ("/render", json!({ "pattern": GLIDER, "generation": 9 })),
        ("/render?generation=9", state.clone()),
    ] {
        let problem = server.call(path, &body).problem(422, "invalid_request");
        assert!(problem["detail"].as_str().unwrap().contains("`generations`"), "{problem}");
        assert_eq!(server.call(path, edited(&body, json!({ "generations": 0 }))).status, 200);
    }
    assert_eq!(server.call("/render", state).status, 200);
}
