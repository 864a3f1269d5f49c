//! JSON boards on grids, and the ways in which a request may be written.

use reqwest::Method;
use serde_json::json;

use crate::oracle::{self, Board};
use crate::support::{EXAMPLE, Reply, Server, assert_has, gzip};

const EXAMPLE_REPLY: &str = concat!(
    r#"{"board":[[0,0,0],[1,0,1],[0,1,1],[0,1,0]],"generation":1,"population":5,"#,
    r#""rule":"B3/S23","topology":"bounded","width":3,"height":4}"#,
    "\n"
);

fn run(board: &Board, generations: usize, torus: bool, [births, survivals]: [&str; 2]) -> Board {
    let rule = |alive, neighbours: u8| {
        if alive { survivals } else { births }.contains(&neighbours.count_ones().to_string())
    };
    let edges = if torus { oracle::Edges::Torus } else { oracle::Edges::Walls };
    (0..generations).fold(board.clone(), |board, _| oracle::next_board(&board, edges, rule))
}

#[test]
fn the_first_example_gives_the_same_reply_however_it_is_sent() {
    let server = Server::start();
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{EXAMPLE}").encode_utf16().flat_map(to_bytes).collect()
    };
    let bodies: [(&str, &str, Vec<u8>); 12] = [
        ("content-type", "application/json", EXAMPLE.into()),
        ("content-type", "application/x-www-form-urlencoded", EXAMPLE.into()),
        ("content-type", "image/png", EXAMPLE.into()),
        ("accept", "*/*", "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]".into()),
        ("accept", "*/*", "\r\n[ [0,\t1.0, 0.0],\n[false,-0,true], [1,1e0,1],[0,0,0] ]\n".into()),
        ("accept", "*/*", EXAMPLE.replace('}', r#","cells":null,"generations":null}"#).into()),
        ("accept", "*/*", format!("\u{feff}{}", EXAMPLE.replace('b', r"\u0062")).into()),
        ("accept", "*/*", utf16(u16::to_le_bytes)),
        ("accept", "*/*", utf16(u16::to_be_bytes)),
        ("accept", "*/*", gzip(EXAMPLE.as_bytes())),
        ("content-encoding", "gzip", gzip(EXAMPLE.as_bytes())),
        ("content-encoding", "gzip", gzip(&gzip(&utf16(u16::to_le_bytes)))),
    ];
    for (index, (name, value, body)) in bodies.into_iter().enumerate() {
        let request = server.request(Method::POST, "/next").header(name, value).body(body);
        assert_eq!(Reply::to(request).text(), EXAMPLE_REPLY, "body {index}");
    }
}

#[test]
fn soups_match_the_oracle() {
    let server = Server::start();
    let sizes = [(1, 1), (2, 2), (1, 9), (9, 1), (2, 7), (63, 5), (64, 4), (65, 6), (200, 31)];
    let rules = [["3", "23"], ["36", "23"], ["2", ""], ["012", "08"]];
    for (seed, (width, height)) in (0..).zip(sizes) {
        let board = oracle::soup(width, height, seed);
        for (rule, topology) in rules.iter().flat_map(|&rule| [(rule, "bounded"), (rule, "torus")])
        {
            let spelling = format!("B{}/S{}", rule[0], rule[1]);
            let request = json!({ "board": board, "rule": spelling, "topology": topology });
            for (path, generations) in [("/next", 1), ("/simulate?generations=13", 13)] {
                let end = run(&board, generations, topology == "torus", rule);
                let expected = json!({
                    "board": end, "generation": generations, "rule": spelling, "topology": topology,
                    "population": oracle::cells_of(&end).len(), "width": width, "height": height,
                });
                assert_eq!(server.call(path, &request).state(), expected);
            }
        }
    }
}

#[test]
fn a_board_of_a_million_cells_goes_the_same_way() {
    let board = oracle::soup(1031, 997, 1);
    let reply = Server::start().post("/next", json!(board).to_string()).state();
    assert!(
        reply["board"] == json!(oracle::next_board(&board, oracle::Edges::Walls, oracle::life))
    );
}

#[test]
fn a_board_that_repeats_skips_whole_periods() {
    // A glider crosses a torus of 6 by 7 in 4 * 42 generations.
    let mut board = vec![vec![0; 6]; 7];
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].into_iter().for_each(|(x, y)| board[y][x] = 1);
    let generations = 10u64.pow(18) - 1;
    let request = json!({ "board": board, "topology": "torus", "generations": generations });
    let end = run(&board, (generations % 168) as usize, true, ["3", "23"]);
    let reply = Server::start().call("/simulate", request).state();
    assert_has(&reply, &json!({ "board": end, "generation": generations }));
}

#[test]
fn an_empty_board_comes_back_unchanged() {
    let server = Server::start();
    for (board, height) in [(json!([]), 0), (json!([[]]), 1), (json!([[], [], []]), 3)] {
        let expected = json!({ "board": board, "population": 0, "width": 0, "height": height });
        for path in ["/next", "/next?topology=torus&rule=B0/S", "/simulate?generations=1e18"] {
            assert_has(&server.call(path, json!({ "board": board })).state(), &expected);
        }
        for output in ["board", "cells", "rle", "plaintext", "macrocell"] {
            let saved = server.call(&format!("/next?output={output}"), &board).state();
            assert_has(&server.call("/next?output=board", saved).state(), &expected);
        }
    }
}

#[test]
fn a_whole_number_may_be_written_in_many_ways() {
    let server = Server::start();
    let generation = |path: &str, body: &str| server.call(path, body).state()["generation"].clone();
    for text in
        ["1000", "1e3", "1E+3", "1000.0", "0.1e4", r#""1000""#, r#""+1e3""#, r#""1e\u002B3""#]
    {
        let body = format!(r#"{{"board": [], "generations": {text}}}"#);
        assert_eq!(generation("/simulate", &body), 1000, "{text}");
    }
    for text in ["1000", "1e3", "1e+3", "1e%2B3", "+1000", "1000.0"] {
        assert_eq!(generation(&format!("/simulate?generations={text}"), "[]"), 1000, "{text}");
    }
    // A double would round this one.
    let body = r#"{"board": [], "generation": 8999999999999999.999e3}"#;
    assert_eq!(generation("/next", body), 9_000_000_000_000_000_000u64);
}

#[test]
fn the_query_wins_over_the_body_and_the_body_over_the_file() {
    let server = Server::start();
    let file = "#CXRLE Gen=10\nx = 3, y = 1, rule = B36/S23:T8,6\n3o!";
    let body = json!({ "pattern": file, "rule": "B38/S23", "generation": 20, "output": "cells" });
    for (query, body, expected) in [
        (
            "",
            json!({ "pattern": file, "rule": null }),
            json!({ "rule": "B36/S23", "generation": 11 }),
        ),
        ("", body.clone(), json!({ "rule": "B38/S23", "generation": 21, "topology": "torus" })),
        ("rule=23/3", body.clone(), json!({ "rule": "B3/S23", "generation": 21, "width": 8 })),
        ("generation=0&output=none", body.clone(), json!({ "generation": 1, "cells": null })),
        ("pattern=2o$2o!", body, json!({ "population": 4, "topology": "unbounded" })),
        ("height=9", json!({ "cells": [], "width": 7 }), json!({ "width": 7, "height": 9 })),
    ] {
        assert_has(&server.call(&format!("/next?{query}"), body).state(), &expected);
    }
    assert_eq!(server.call("/next?pattern=3o!", "").state()["population"], 3);
}
