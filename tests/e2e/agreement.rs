//! A fact that a request states twice must agree.

use serde_json::{Value, json};

use crate::oracle::{self, Cells};
use crate::support::{EXAMPLE, GLIDER, Server, assert_has, bounding_box, cells_in};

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
    for (body, field, values) in [
        (edited(&cells, json!({ "x": 7, "width": 9, "population": null })), "x", ["7", "12"]),
        (
            json!({ "pattern": "x,y\n12,22\n", "x": 7, "y": 22, "width": 1, "height": 1, "topology": "unbounded" }),
            "x",
            ["7", "12"],
        ),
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
        let ways_out: Vec<_> = detail.split("To use ").skip(1).collect();
        assert_eq!(ways_out.len(), 2, "{detail}");
        for (way_out, value) in ways_out.into_iter().zip(values) {
            assert!(way_out.contains(value), "{body}: {detail}");
        }
    }
}

#[test]
fn either_way_out_settles_it() {
    let server = Server::start();
    let body = with_text(&reply(&server, ""), "B3/S23", "B36/S23");
    let dropped = server.call(OPEN, edited(&body, json!({ "rule": null }))).state();
    assert_eq!(dropped["rule"], "B36/S23");
    assert_eq!(server.call(&format!("{OPEN}&rule=B2/S"), body).state()["rule"], "B2/S");

    let body = edited(&reply(&server, "output=cells"), json!({ "x": 50, "population": null }));
    let dropped = server.call(OPEN, edited(&body, json!({ "x": null, "y": null }))).state();
    assert_has(&dropped, &json!({ "x": 2, "y": 2 }));
    assert_has(&server.call(&format!("{OPEN}&x=9"), body).state(), &json!({ "x": 9, "y": 2 }));
}

#[test]
fn the_advice_for_an_edited_rule_first_says_how_to_keep_the_edit() {
    let server = Server::start();
    let body = edited(&reply(&server, ""), json!({ "rule": "B36/S23" }));
    let problem = server.call(OPEN, &body).problem(422, "invalid_request");
    let advice = "To use `B36/S23`, give `rule` in the query, or change the pattern to match. \
                  To use `B3/S23`, drop `rule` from the body.";
    assert!(problem["detail"].as_str().unwrap().ends_with(advice), "{problem}");
    assert_eq!(server.call(&format!("{OPEN}&rule=B36/S23"), body).state()["rule"], "B36/S23");
}

#[test]
fn the_cells_of_a_reply_stay_unless_the_query_moves_them() {
    let server = Server::start();
    let dragged = json!([[61, 0], [62, 1], [60, 2], [61, 2], [62, 2]]);
    for rule in ["Life", "Life:T0,99", "Life:P999,0"] {
        let state = reply(&server, &format!("output=cells&rule={rule}"));
        let body = edited(&state, json!({ "cells": dragged }));
        let without_size = edited(&body, json!({ "width": null, "height": null }));
        for body in [body, without_size] {
            assert_eq!(server.call(OPEN, &body).state()["cells"], dragged, "{body}");
            let moved = server.call(&format!("{OPEN}&x=-4&y=5"), &body).state();
            assert_eq!(moved["cells"], json!([[-3, 5], [-2, 6], [-4, 7], [-3, 7], [-2, 7]]));
        }
    }
}

#[test]
fn a_game_that_toggles_cells_between_ticks_follows_the_oracle() {
    let server = Server::start();
    let mut seed = 7u64;
    let mut below = |limit: i64| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as i64 % limit
    };
    let mut moves_that_keep_the_size = 0;
    let mut cells = Cells::new();
    let mut state = Value::Null;
    for tick in 0..900 {
        // A small pattern is the most likely to have its box moved by an edit.
        if tick % 3 == 0 {
            state = reply(&server, "output=cells");
            cells = cells_in(&state);
        }
        let [x, y, width, height] =
            ["x", "y", "width", "height"].map(|name| state[name].as_i64().unwrap());
        let live = cells.iter().nth(below(cells.len().max(1) as i64) as usize).copied();
        let nearby = (x - 1 + below(width + 2), y - 1 + below(height + 2));
        for cell in live.into_iter().chain([nearby]) {
            if !cells.remove(&cell) {
                cells.insert(cell);
            }
        }
        if !cells.is_empty() {
            let bounds = bounding_box(&cells);
            let is_moved = bounds[..2] != [x, y] && bounds[2..] == [width, height];
            moves_that_keep_the_size += usize::from(is_moved);
        }
        state["cells"] = json!(cells);
        state = server.post("/next", state.to_string()).state();
        cells = oracle::next_cells(&cells, oracle::life);
        assert_eq!(cells_in(&state), cells, "tick {tick}");
    }
    assert!(moves_that_keep_the_size > 0);
}

#[test]
fn a_board_may_not_be_larger_than_its_own_body_says() {
    let server = Server::start();
    let board = json!([[0, 0, 0, 0], [0, 1, 1, 0], [0, 1, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0]]);
    let body = json!({ "board": board, "width": 4, "height": 5 });
    for (changes, pointer, size) in [
        (json!({ "height": 4 }), "/height", "4 by 4"),
        (json!({ "width": 2, "height": 9, "topology": "torus" }), "/width", "2 by 9"),
        (json!({ "height": 3, "x": 0, "y": 0 }), "/height", "4 by 3"),
        (json!({ "height": 1, "topology": "unbounded" }), "/height", "4 by 1"),
    ] {
        let problem = server.call(OPEN, edited(&body, changes)).problem(422, "invalid_request");
        let detail = problem["detail"].as_str().unwrap();
        assert!(detail.contains("4 by 5") && detail.contains(size), "{detail}");
        assert_eq!(problem["pointer"], pointer);
    }
    let table = json!({ "pattern": "0,0\n1,1\n0,0\n", "width": 2, "height": 1 });
    server.call(OPEN, table).problem(422, "invalid_request");

    let cut_through = edited(&body, json!({ "width": 1 }));
    server.call(OPEN, &cut_through).problem(422, "outside_grid");
    server
        .call(OPEN, edited(&cut_through, json!({ "population": 4 })))
        .problem(422, "invalid_request");

    for body in [&board, &body, &cut_through] {
        let cut = server.call(&format!("{OPEN}&width=2&height=2"), body).state();
        assert_eq!(cut["board"], json!([[1, 1], [1, 1]]));
    }
}

#[test]
fn what_only_looks_different_agrees() {
    let server = Server::start();
    let (rle, cells) = (reply(&server, ""), reply(&server, "output=cells"));
    for (body, expected) in [
        (edited(&rle, json!({ "rule": "Life", "x": "2e0", "population": 99 })), &rle),
        (edited(&rle, json!({ "pattern": GLIDER })), &rle),
        (edited(&rle, json!({ "file": "a.rle", "emits": [] })), &rle),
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
fn bits_must_have_the_size_of_a_grid_in_the_suffix() {
    let server = Server::start();
    let bits = json!({ "bits": "QCDgAA==", "width": 3, "height": 4 });
    let saved = server.call(OPEN, &bits).state();
    for body in [&bits, &saved] {
        for (query, body) in [
            ("&rule=Life:T40,30", body.clone()),
            ("&rule=Life:K40*,30", body.clone()),
            ("", edited(body, json!({ "rule": "Life:P40,30" }))),
        ] {
            let problem =
                server.call(&format!("{OPEN}{query}"), body).problem(422, "invalid_request");
            let detail = problem["detail"].as_str().unwrap();
            assert!(detail.contains("3 by 4") && detail.contains("40 by 30"), "{detail}");
        }
        for (suffix, topology) in [("T3,4", "torus"), ("T0,30", "tube"), ("P40,0", "strip")] {
            let state = server.call(&format!("{OPEN}&rule=Life:{suffix}"), body).state();
            assert_has(&state, &json!({ "topology": topology, "population": 5 }));
        }
    }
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
