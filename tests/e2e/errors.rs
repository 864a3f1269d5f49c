//! Bad requests: each gets its code, its place, and a detail that says what to do.

use reqwest::Method;
use serde_json::json;

use crate::support::{EXAMPLE, GLIDER, Reply, Server, assert_has, field_of_blocks};

/// Each case is a path, a body, the pointer if there is one, and words of the detail.
#[track_caller]
fn assert_refused(status: u16, code: &str, cases: &[(&str, &str, &str, &str)]) {
    let server = Server::start();
    for &(path, body, pointer, words) in cases {
        let problem = server.call(path, body).problem(status, code);
        assert_eq!(problem["pointer"].as_str().unwrap_or(""), pointer, "{path} {body}: {problem}");
        assert!(problem["detail"].as_str().unwrap().contains(words), "{path} {body}: {problem}");
    }
}

#[test]
fn a_body_that_cannot_be_read() {
    let cases = [
        ("/next", "", "", "empty"),
        ("/render", " \n", "", "`pattern` in the query"),
        ("/next", "{'board': [[1]]}", "", "single quotes"),
        ("/next", "{\"board\": [[1]]\n// one cell\n}", "", "comment"),
        ("/next", "[[1],\n[1],,]", "", "Line 2"),
        ("/next", r#"{"board": [[1]]} {}"#, "", "trailing"),
        ("/next", r#"{"x": 1, "y": 1, "pattern": "o\ud800!"}"#, "/pattern", "lone surrogate"),
        ("/next", r#"{"cells": [], "rule": "\udc00"}"#, "/rule", "lone surrogate"),
        // Syntax is judged before content.
        ("/next", r#"{"board": [[2], [1, 1]"#, "", "JSON"),
    ];
    assert_refused(400, "malformed", &cases);
}

#[test]
fn a_ragged_board() {
    let cases = [
        ("/next", "[[0,1],[1,0],[1],[]]", "/board/2", "same length"),
        ("/analyze", r#"{"board": [[], [0]]}"#, "/board/1", "same length"),
    ];
    assert_refused(422, "not_rectangular", &cases);
}

#[test]
fn a_bad_cell() {
    let cases = [
        ("/next", "[[0,1],[1,2]]", "/board/1/1", "`2`"),
        ("/next", "[[0.5]]", "/board/0/0", "0 or 1"),
        ("/next", r#"{"board": [[0,"1"]]}"#, "/board/0/1", "0 or 1"),
        ("/next", "[[null]]", "/board/0/0", "`null`"),
        ("/next", r#"{"cells": [[0,0],[1,2,3]]}"#, "/cells/1", "two integers"),
        ("/next", r#"{"cells": [[0.5,0]]}"#, "/cells/0", "two integers"),
        ("/next", r#"{"cells": [["1",0],["0.5",0]]}"#, "/cells/1", "two integers"),
        ("/next", r#"{"cells": [[0,""]]}"#, "/cells/0", "two integers"),
        ("/next", r#"{"cells": [["1\",2]",3]]}"#, "/cells/0", "two integers"),
        ("/next", r#"{"cells": ["1,2"]}"#, "/cells/0", "two integers"),
    ];
    assert_refused(422, "invalid_cell", &cases);
}

#[test]
fn cells_that_could_be_a_matrix_two_cells_wide_are_refused() {
    let cases = [
        ("/next", r#"{"cells": [[1,1],[1,1]]}"#, "/cells", "`board`"),
        ("/next", r#"{"cells": [[0,1],[1,0],[0,0],[0,1.0]]}"#, "/cells", "`board`"),
    ];
    assert_refused(422, "invalid_request", &cases);
}

#[test]
fn cells_may_repeat_if_they_cannot_be_a_matrix() {
    let server = Server::start();
    for other in [[2, 0], [0, -1]] {
        let body = json!({ "cells": [[1, 1], [1, 1], other] });
        assert_eq!(server.call("/simulate?generations=0", body).state()["population"], 2);
    }
}

#[test]
fn a_field_of_replies_in_the_query() {
    let cases = [
        ("/analyze?statistics=true", GLIDER, "", "Did you mean `measure`?"),
        ("/analyze?objects=false", GLIDER, "", "Did you mean `census`?"),
        ("/next?statistics=true", GLIDER, "", "`measure`, which is an option of analyze"),
        ("/next?born=true", GLIDER, "", "Did you mean `changes`?"),
        ("/batch/next?died", GLIDER, "", "Did you mean `changes`?"),
        ("/next?partial=false", GLIDER, "", "Did you mean `window`?"),
        ("/analyze?emits=true", GLIDER, "", "Did you mean `census`?"),
        ("/next?file=gun.rle", GLIDER, "", "Did you mean `pattern`?"),
        ("/analyze?fate=true", GLIDER, "", "`fate` is a field of replies"),
        ("/analyze?growth=true", GLIDER, "", "`growth` is a field of replies"),
        ("/render?period=4", GLIDER, "", "`period` is a field of replies"),
        ("/next?displacement=1,1", GLIDER, "", "`displacement` is a field of replies"),
    ];
    assert_refused(422, "invalid_request", &cases);
    assert_eq!(Server::start().post("/next?population=9", GLIDER).state()["population"], 5);
}

#[test]
fn an_unknown_field_gets_a_suggestion_only_if_a_name_is_near() {
    let server = Server::start();
    let suggestion = |name: &str| {
        let path = format!("/simulate?{name}=1");
        let problem = server.call(&path, EXAMPLE).problem(422, "invalid_request");
        let (_, rest) = problem["detail"].as_str()?.split_once("Did you mean `")?;
        rest.split('`').next().map(String::from)
    };
    for name in ["id", "name", "index", "version", "cols", "rows", "description", "z"] {
        assert_eq!(suggestion(name), None, "{name}");
    }
    for (name, meant) in [
        ("heigth", "height"),
        ("rul", "rule"),
        ("X", "x"),
        ("gens", "generation"),
        ("numGenerations", "generations"),
    ] {
        assert_eq!(suggestion(name).as_deref(), Some(meant));
    }
}

#[test]
fn a_missing_unknown_or_conflicting_field() {
    let cases = [
        ("/next", "{}", "", "`board`, `cells` or `pattern`"),
        ("/next", r#"{"board": null}"#, "", "`board`, `cells` or `pattern`"),
        ("/next", r#"{"board": [], "cells": []}"#, "/cells", "both `board` and `cells`"),
        ("/next?pattern=o!", "[[1]]", "", "both `board` and `pattern`"),
        ("/simulate", EXAMPLE, "", "needs `generations`"),
        ("/frames", EXAMPLE, "", "needs `generations`"),
        ("/next", r#"{"board": [], "a/b~": 1}"#, "/a~1b~0", "unknown field `a/b~`"),
        ("/next?toplogy=torus", EXAMPLE, "", "Did you mean `topology`? /next takes"),
        ("/next", r#"{"Board": 1}"#, "/Board", "Did you mean `board`?"),
        ("/next", r#"{"board": [], "generations": 5}"#, "/generations", "/simulate"),
        ("/analyze?generations=5", EXAMPLE, "", "not an option of /analyze"),
        ("/render?output=rle", EXAMPLE, "", "not an option of /render"),
        ("/next", r#"{"grid": [[1]]}"#, "/grid", "Name it `board`"),
        ("/next", r#"{"board": [[1]], "window": [[0,0],[5,5]]}"#, "/window", "four whole numbers"),
        ("/render", r#"{"grid": [[1]]}"#, "/grid", "Name it `board`"),
        ("/next", r#"{"matrix": [ [1]]}"#, "/matrix", "Name it `board`"),
        ("/next", r#"{"board": [], "board": []}"#, "/board", "twice"),
        ("/next", r#"{"board": [], "every": null, "every": null}"#, "/every", "twice"),
        ("/next?output=rle&output=rle", EXAMPLE, "", "twice"),
        ("/next?board=[[1]]", "", "", "goes in the body"),
        ("/next", r#"{"cells": [], "height": 3}"#, "/height", "both `width` and `height`"),
        ("/next?x=1", GLIDER, "", "both `x` and `y`"),
        ("/next?topology=torus", GLIDER, "", "`width` and `height`"),
        ("/next", r#"{"board": [], "partial": true}"#, "/partial", "`window`"),
    ];
    assert_refused(422, "invalid_request", &cases);
}

#[test]
fn a_value_of_the_wrong_kind() {
    let cases = [
        ("/next", r#"{"board": "[[1]]"}"#, "/board", "array of rows"),
        ("/next", "[0, 1]", "/board/0", "array of rows"),
        ("/next", r#"{"cells": {}}"#, "/cells", "array"),
        ("/next", r#"{"pattern": 5}"#, "/pattern", "a string"),
        ("/next", r#"{"cells": [], "rule": 23}"#, "/rule", "a string"),
        ("/next", r#"{"cells": [], "topology": "klein"}"#, "/topology", "bounded, torus"),
        ("/next", r#"{"cells": [], "generation": -1}"#, "/generation", "0 or more"),
        ("/next", r#"{"cells": [], "x": 0, "y": 0.5}"#, "/y", "whole number"),
        ("/next", r#"{"cells": [], "window": [0, 0, 1]}"#, "/window", "four whole numbers"),
        ("/simulate", r#"{"cells": [], "generations": true}"#, "/generations", "whole number"),
        ("/simulate", r#"{"cells": [], "generations": "1e 3"}"#, "/generations", "whole number"),
        ("/render", r#"{"cells": [], "live": 123456}"#, "/live", "RRGGBB"),
        ("/next?output=", GLIDER, "", "board, cells, rle"),
        ("/next?width=-1&height=1", GLIDER, "", "`width` is `-1`"),
        ("/next?window=0,0,-1,1", GLIDER, "", "four whole numbers"),
        ("/next?window=0,0,1,1,1", GLIDER, "", "four whole numbers"),
        ("/simulate?generations=-1", GLIDER, "", "from 0 to"),
        ("/simulate?generations=1000100000000000001", GLIDER, "", "to 1000000000000000000"),
        ("/frames?generations=1&every=0", GLIDER, "", "from 1 to"),
        ("/render?size=4097", GLIDER, "", "from 1 to 4096"),
        ("/render?format=jpeg", GLIDER, "", "png, gif"),
        ("/render?dead=fff", GLIDER, "", "RRGGBB"),
        // A value is quoted as it was given.
        ("/next?soup=k_AbC&width=1&height=1", "", "", "`k_AbC`"),
        ("/next?soup=The+seed&width=1&height=1", "", "", "`The seed`"),
        ("/next?output=PNG", GLIDER, "", "`PNG`"),
        ("/next", r#"{"cells": [], "topology": "Donut"}"#, "/topology", "Donut"),
    ];
    assert_refused(422, "invalid_request", &cases);
}

#[test]
fn a_rule_that_is_not_run() {
    let cases = [
        ("/next", r#"{"board": [], "rule": "B9/S23"}"#, "/rule", "B9/S23"),
        ("/next?rule=B3/S23,B36/S23", EXAMPLE, "", "is two rules"),
        ("/next?rule=23/3+23/36", EXAMPLE, "", "is two rules"),
        ("/next?rule=Life;+HighLife;+Seeds", EXAMPLE, "", "is several rules"),
        ("/next?rule=B3/S23,B39/S23", EXAMPLE, "", "is misspelt"),
        ("/next?rule=B3/S23:S4,5", EXAMPLE, "", "sphere"),
        ("/next?rule=B03/S23", GLIDER, "", "`width` and `height`"),
    ];
    assert_refused(422, "unsupported_rule", &cases);
}

#[test]
fn a_live_cell_off_the_grid() {
    let cases = [
        ("/next?width=3&height=3", r#"{"cells": [[0,0],[3,1]]}"#, "", "(3, 1)"),
        ("/next?width=3&height=3", r#"{"cells": [[0,0],[-1,2]]}"#, "", "(-1, 2)"),
        ("/next?x=0&y=-1", "[[0,1],[0,0]]", "", "(1, -1)"),
        ("/next?rule=B3/S23:T3,2", GLIDER, "", "(0, 2)"),
        ("/next?width=0&height=0", "o!", "", "(0, 0)"),
    ];
    assert_refused(422, "outside_grid", &cases);
}

#[test]
fn a_job_that_can_never_fit() {
    let vast = field_of_blocks(50);
    let cases = [
        ("/next", r#"{"cells": [], "x": 0, "y": -4000000000000000001}"#, "/y", "4e18"),
        ("/next", r#"{"cells": [], "window": [1, 0, 1e19, 0]}"#, "/window", "4e18"),
        ("/next", r#"{"cells": [[0, "-5e18"]]}"#, "/cells/0", "4e18"),
        ("/next", r#"{"cells": [], "generation": 1e40}"#, "/generation", "9e18"),
        ("/next?generation=9e18", GLIDER, "", "9e18"),
        ("/frames?generation=9e18&generations=1", GLIDER, "", "9e18"),
        ("/analyze?generation=9e18", "o!", "", "9e18"),
        ("/next?width=1e19&height=0", "[]", "", "`width`"),
        ("/simulate?generations=1e18&x=3.9e18&y=0", GLIDER, "", "4e18"),
        ("/next?width=1e9&height=1e9&rule=B03/S23", GLIDER, "", "--max-memory"),
        ("/next?width=0&height=1e18", "[]", "", "--max-reply"),
        ("/next?window=0,0,1e9,1e9", EXAMPLE, "", "--max-reply"),
        ("/next?output=cells", &vast, "", "`window`"),
        ("/next?output=rle", &vast, "", "`window`"),
        ("/frames?generations=10001", GLIDER, "", "10000 (--max-frames)"),
        ("/render?generations=10001&format=gif", GLIDER, "", "10000 (--max-frames)"),
    ];
    assert_refused(422, "too_large", &cases);
}

#[test]
fn a_fault_in_a_file_has_its_line_and_its_field() {
    let (server, file) = (Server::start(), "x = 3, y = 1\n\n3?!");
    let in_body = server.call("/next", file).problem(422, "invalid_pattern");
    assert_has(&in_body, &json!({ "line": 3, "pointer": null }));
    let in_field = server.call("/next", json!({ "pattern": file })).problem(422, "invalid_pattern");
    assert_has(&in_field, &json!({ "line": 3, "pointer": "/pattern" }));
}

#[test]
fn errors_of_http_are_problems_too() {
    let server = Server::with(&["--max-body", "1KiB"]);
    let post = || server.request(Method::POST, "/next").body(EXAMPLE);
    for (request, status, code) in [
        (server.request(Method::POST, "/step"), 404, "not_found"),
        (server.request(Method::GET, "/next"), 405, "method_not_allowed"),
        (server.request(Method::POST, "/healthz"), 405, "method_not_allowed"),
        (post().body(format!("{EXAMPLE:1025}")), 413, "body_too_large"),
        (post().header("content-encoding", "br"), 415, "unsupported_encoding"),
        (post().header("content-encoding", "gzip"), 400, "malformed"),
    ] {
        Reply::conforming(request).problem(status, code);
    }
    server.call("/next", format!("{EXAMPLE:1024}")).state();
}

/// `problem` holds each of these to 2 KiB.
#[test]
fn a_long_value_is_not_echoed() {
    let server = Server::start();
    for long in ["\u{1}".repeat(64), "é".repeat(100_000), "\\".repeat(100_000)] {
        for (field, code) in [
            (&*long, "invalid_request"),
            ("output", "invalid_request"),
            ("window", "invalid_request"),
            ("rule", "unsupported_rule"),
        ] {
            server.call("/next", json!({ "cells": [], field: long })).problem(422, code);
        }
    }
}
