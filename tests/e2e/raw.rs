//! `raw=true`: the bare file, which opens again as the same state.

use serde_json::json;

use crate::oracle;
use crate::support::{EXAMPLE, GLIDER, GOSPER_GUN, Server, assert_has, cells_in, life_from};

const TEXT: &str = "text/plain; charset=utf-8";

#[test]
fn the_example_as_each_file() {
    let server = Server::start();
    for (output, media_type, file) in [
        ("board", "text/csv", "0,0,0\n1,0,1\n0,1,1\n0,1,0\n"),
        ("plaintext", TEXT, "...\nO.O\n.OO\n.O.\n"),
        // A file's (0, 0) is the middle of a grid.
        ("cells", TEXT, "#Life 1.06\n-1 -1\n1 -1\n0 0\n1 0\n0 1\n"),
        ("rle", TEXT, "#CXRLE Pos=-1,-2 Gen=1\nx = 3, y = 4, rule = B3/S23:P3,4\n$obo$b2o$bo!\n"),
    ] {
        let reply = server.call(&format!("/next?raw=true&output={output}"), EXAMPLE);
        assert_eq!((reply.header("content-type"), &*reply.text()), (media_type, file));
    }
}

#[test]
fn a_file_is_the_pattern_of_the_json_reply() {
    let server = Server::start();
    for output in ["rle", "plaintext", "macrocell"] {
        let path = format!("/simulate?generations=900&output={output}");
        let file = server.call(&path, json!({ "pattern": GOSPER_GUN, "raw": true })).text();
        assert!(file.lines().count() > 3);
        assert_eq!(server.call(&format!("{path}&raw=false"), GOSPER_GUN).state()["pattern"], file);
    }
}

#[test]
fn life_106_keeps_the_place_and_another_rule() {
    let server = Server::start();
    let soup =
        oracle::cells_of(&oracle::soup(9, 9, 4)).into_iter().map(|(x, y)| (x - 40, y + (1 << 30)));
    let soup: oracle::Cells = soup.collect();
    let file = server.call("/next?raw=true", json!({ "cells": soup })).text();
    let opened = server.call("/next?output=cells", file).state();
    assert_eq!(cells_in(&opened), life_from(soup).nth(2).unwrap());

    let file = server.call("/next?raw=true&output=cells&rule=B36/S23", GLIDER).text();
    assert_has(&server.call("/next", file).state(), &json!({ "rule": "B36/S23" }));
}

#[test]
fn an_analysis_saves_the_state_that_it_ends_in() {
    let server = Server::start();
    let start = oracle::Cells::from([(0, 0), (1, 0), (2, 0), (1, 1)]);
    // The T-tetromino is a traffic light from generation 9, and is undecided before.
    for (query, generation) in [("output=rle", 9), ("output=macrocell&max_generations=5", 5)] {
        let file = server.call(&format!("/analyze?raw=true&{query}"), json!({ "cells": start }));
        assert_eq!(file.header("content-type"), TEXT);
        let opened = server.call("/simulate?generations=0&output=cells", file.text()).state();
        assert_eq!(opened["generation"], generation);
        assert_eq!(cells_in(&opened), life_from(start.clone()).nth(generation).unwrap());
    }
    let table = server.call("/analyze?raw=true", "[[1,1,0],[1,0,0]]");
    assert_eq!((table.header("content-type"), &*table.text()), ("text/csv", "1,1,0\n1,1,0\n"));

    server.post("/batch/analyze?raw=true", EXAMPLE).problem(422, "invalid_request");
    let lines = server.post("/batch/analyze", r#"{"pattern": "3o!", "raw": true}"#).lines();
    assert_eq!(lines[0]["error"]["pointer"], "/raw");
}

#[test]
fn every_file_of_an_empty_plane_opens_again() {
    let server = Server::start();
    for output in ["cells", "bits", "rle", "plaintext", "macrocell"] {
        let file = server.call(&format!("/next?raw=true&output={output}"), "o!").text();
        assert_has(&server.call("/next", file).state(), &json!({ "population": 0 }));
    }
}

#[test]
fn what_is_no_whole_file_is_refused() {
    let server = Server::with(&["--max-reply", "1KiB"]);
    for (path, code, words) in [
        ("/next?raw=true&window=0,0,2,2", "invalid_request", "`window`"),
        ("/next?raw=true&output=none", "invalid_request", "`output` none"),
        ("/next?raw=true&rule=B/S&topology=unbounded", "invalid_request", "no cells"),
        ("/next?raw=true&output=rle&width=9&height=2000000001", "too_large", "JSON"),
        ("/next?raw=true&output=macrocell&rule=Life:T0,3000000000", "too_large", "JSON"),
        ("/next?raw=yes", "invalid_request", "true or false"),
        ("/frames?raw=true&generations=1", "invalid_request", "/next or /simulate or /analyze"),
        ("/analyze?raw=true&measure=true", "invalid_request", "`measure`"),
        ("/analyze?raw=true&output=none", "invalid_request", "`output` none"),
        ("/analyze?raw=true&window=0,0,2,2", "invalid_request", "`window`"),
        ("/next?raw=true&width=32&height=17", "too_large", "--max-reply"),
    ] {
        let problem = server.call(path, EXAMPLE).problem(422, code);
        assert!(problem["detail"].as_str().unwrap().contains(words), "{problem}");
    }
    assert_eq!(server.call("/next?raw=true&width=32&height=16", EXAMPLE).body.len(), 1024);
}

#[test]
fn coordinates_that_golly_would_wrap_are_written_only_as_macrocell_or_in_json() {
    let server = Server::start();
    for (x, fits) in
        [((1i64 << 31) - 1, true), (1 << 31, false), (-1 << 31, true), (-1 << 40, false)]
    {
        let body = json!({ "cells": [[x, 0]], "generations": 0 });
        for output in ["rle", "cells"] {
            let reply = server.call(&format!("/simulate?raw=true&output={output}"), &body);
            assert_eq!(
                (reply.status == 200, reply.text().contains("output=macrocell")),
                (fits, !fits)
            );
        }
        for query in ["raw=true&output=macrocell", "output=rle"] {
            let saved = server.call(&format!("/simulate?{query}"), &body).text();
            assert_eq!(server.call("/simulate?generations=0", saved).state()["x"], x);
        }
    }
    // A file's coordinates count from the middle of a grid.
    let vast = "/next?raw=true&output=cells&width=1e10&height=1e10";
    assert_eq!(server.call(vast, EXAMPLE).status, 200);
    server.call(&format!("{vast}&x=0&y=0"), EXAMPLE).problem(422, "too_large");
}
