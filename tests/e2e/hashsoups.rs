//! `hashsoup` and `symmetry`: the soups of apgsearch and Catagolue.

use serde_json::json;

use crate::command_line::{assert_fails, lifed, printed, run};
use crate::oracle::{self, Cells};
use crate::support::{EXAMPLE, GLIDER, Server, assert_has, cells_in};

const AS_CELLS: &str = "/simulate?generations=0&output=cells";

const SYMMETRIES: [&str; 16] = [
    "C1", "C2_1", "C2_2", "C2_4", "C4_1", "C4_4", "D2_+1", "D2_+2", "D2_x", "D4_+1", "D4_+2",
    "D4_+4", "D4_x1", "D4_x4", "D8_1", "D8_4",
];

/// The SHA-256 of a seed, as `sha256sum` prints it.
fn hash_of(seed: &str) -> &'static str {
    match seed {
        "abc" => "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
        "l_abc" => "71412779235ca7702bc5bdeae49351e94ea2dc9fbc53b10966e108b29f2dc4b7",
        "007" => "629f4cf9337b0d0c76f305d860f98894cfa8c279516b425747514ca8710deb97",
        "7" => "7902699be42c8a8e46fbbb4501726517e86b22c56a189f7625a6da49081b2451",
        "K e 1é" => "8164703c2877b0788d3d1e282c9747ce774d16897d6a408ac8a9e10d1daa1320",
        _ => panic!("no hash is known for {seed}"),
    }
}

/// The square of 16 by 16 cells that a seed's hash fills.
fn square(seed: &str) -> Cells {
    let digits = hash_of(seed).chars().map(|digit| digit.to_digit(16).unwrap());
    let bits: String = digits.map(|digit| format!("{digit:04b}")).collect();
    let live = (0..).zip(bits.chars()).filter(|&(_, bit)| bit == '1');
    live.map(|(at, _)| (at % 16, at / 16)).collect()
}

/// The soup as `docs/formats.md` states it, cell by cell.
fn soup(seed: &str, symmetry: &str) -> Cells {
    let (a, b) = match symmetry {
        "D4_+2" => (1, 0),
        "C2_2" if seed.starts_with("l_") => (1, 0),
        _ if symmetry.ends_with('2') => (0, 1),
        _ if symmetry.ends_with('4') => (1, 1),
        _ => (0, 0),
    };
    let transposed = |cells: &Cells| -> Cells { cells.iter().map(|&(x, y)| (y, x)).collect() };
    let left = |cells: &Cells| -> Cells { cells.iter().map(|&(x, y)| (-a - x, y)).collect() };
    let up = |cells: &Cells| -> Cells { cells.iter().map(|&(x, y)| (x, -b - y)).collect() };
    let four = |p: &Cells, q: &Cells| &(p | &left(&up(p))) | &(&left(q) | &up(q));

    let s = square(seed);
    let upper: Cells = s.iter().copied().filter(|(x, y)| x >= y).collect();
    let lower: Cells = s.iter().copied().filter(|(x, y)| x <= y).collect();
    let u = &upper | &transposed(&upper);
    let l = &lower | &transposed(&lower);
    match symmetry {
        "C1" => s,
        "C2_1" | "C2_2" | "C2_4" => &s | &left(&up(&s)),
        "C4_1" | "C4_4" => four(&s, &transposed(&s)),
        "D2_+1" | "D2_+2" => &s | &up(&s),
        "D2_x" => u,
        "D4_+1" | "D4_+2" | "D4_+4" => four(&s, &s),
        "D4_x1" | "D4_x4" => four(&u, &l),
        "D8_1" | "D8_4" => four(&u, &u),
        _ => panic!("{symmetry} is no symmetry"),
    }
}

#[test]
fn every_symmetry_gives_the_stated_soup() {
    let server = Server::start();
    for seed in ["abc", "l_abc", "007"] {
        for symmetry in SYMMETRIES {
            let request = json!({ "hashsoup": seed, "symmetry": symmetry });
            let state = server.call(AS_CELLS, &request).state();
            assert_eq!(cells_in(&state), soup(seed, symmetry), "{request}");
        }
    }
}

#[test]
fn a_seed_is_taken_as_text() {
    let server = Server::start();
    for (in_query, seed) in [("007", "007"), ("7", "7"), ("K+e+1%C3%A9", "K e 1é")] {
        let state = server.call(&format!("{AS_CELLS}&hashsoup={in_query}"), "").state();
        assert_eq!(cells_in(&state), square(seed), "{seed}");
    }
    for (body, seed) in [(r#"{"hashsoup": 7}"#, "7"), (r#"{"hashsoup": "K e 1\u00e9"}"#, "K e 1é")]
    {
        assert_eq!(cells_in(&server.call(AS_CELLS, body).state()), square(seed), "{body}");
    }
    // The limit counts characters, and not bytes.
    for seed in [String::new(), "é".repeat(100)] {
        server.call(AS_CELLS, json!({ "hashsoup": seed })).state();
    }
}

#[test]
fn a_query_may_spell_a_symmetry_with_a_blank_or_in_any_case() {
    let server = Server::start();
    for symmetry in ["D4_+2", "D4_%2B2", "D4_%202", "d4_+2"] {
        let path = format!("{AS_CELLS}&hashsoup=abc&symmetry={symmetry}");
        assert_eq!(cells_in(&server.post(&path, "").state()), soup("abc", "D4_+2"), "{symmetry}");
    }
}

#[test]
fn it_acts_as_cells_but_comes_back_as_rle() {
    let server = Server::start();
    let cells = soup("abc", "C2_4");
    let as_a_list = json!({ "cells": cells });
    let as_a_seed = json!({ "hashsoup": "abc", "symmetry": "C2_4" });

    let state = server.call("/next", &as_a_seed).state();
    assert_has(&state, &json!({ "topology": "unbounded", "hashsoup": null, "symmetry": null }));
    assert!(state["pattern"].as_str().unwrap().starts_with("#CXRLE"), "{state}");
    let reopened = server.call(AS_CELLS, state).state();
    assert_eq!(cells_in(&reopened), oracle::next_cells(&cells, oracle::life));

    for path in [
        "/next?output=cells&x=5&y=-7",
        "/simulate?output=board&generations=9&topology=torus&width=40&height=40&x=1&y=2",
        "/frames?output=rle&generations=2",
        "/analyze?output=none",
        "/batch/next?output=bits",
        "/render?generations=3",
    ] {
        let reply = server.call(path, &as_a_seed);
        assert_eq!(reply.status, 200, "{path}: {}", reply.text());
        assert_eq!(reply.body, server.call(path, &as_a_list).body, "{path}");
    }
    server.call("/next?width=40&height=40", as_a_seed).problem(422, "outside_grid");
    assert_eq!(server.get("/render?hashsoup=abc").status, 200);
}

#[test]
fn a_batch_compares_seeds_as_text_and_symmetries_as_names() {
    let server = Server::start();
    let lines = [
        json!({ "hashsoup": "7", "symmetry": "D2_+1" }).to_string(),
        json!({ "hashsoup": "007" }).to_string(),
    ];
    let path = "/batch/simulate?generations=0&output=cells&hashsoup=7&symmetry=d2_+1";
    let answers = server.call(path, lines.join("\n")).lines();
    assert_eq!(cells_in(&answers[0]), soup("7", "D2_+1"));
    assert_eq!(answers[1]["error"]["pointer"], "/hashsoup");
}

#[test]
fn a_fault_is_named_and_located() {
    let server = Server::start();
    let too_long = json!({ "hashsoup": "a".repeat(101) }).to_string();
    for (path, body, pointer, words) in [
        ("/next?symmetry=C2_4", EXAMPLE, "", "option of `hashsoup`"),
        ("/next", r#"{"cells": [], "symmetry": "C1"}"#, "/symmetry", "option of `hashsoup`"),
        ("/next", r#"{"hashsoup": "a", "symmetry": "C3"}"#, "/symmetry", "C4_4, D2_+1"),
        ("/next", &too_long, "/hashsoup", "100 characters"),
        ("/next", r#"{"hashsoup": true}"#, "/hashsoup", "100 characters"),
        ("/next", r#"{"hashsoup": 1e3}"#, "/hashsoup", "100 characters"),
        ("/next", r#"{"soup": 1, "hashsoup": "a"}"#, "/hashsoup", "both `soup` and `hashsoup`"),
        ("/next", r#"{"hashsoup": "a", "density": 0.5}"#, "/density", "option of `soup`"),
        ("/next?hashsoup=a", GLIDER, "", "both a file and `hashsoup`"),
    ] {
        let problem = server.call(path, body).problem(422, "invalid_request");
        assert_eq!(problem["pointer"].as_str().unwrap_or(""), pointer, "{problem}");
        assert!(problem["detail"].as_str().unwrap().contains(words), "{problem}");
    }
}

#[test]
fn the_command_line_takes_a_seed_in_place_of_a_file() {
    let mut command =
        lifed("simulate --generations 0 --output cells --hashsoup 007 --symmetry D4_+2");
    let state = serde_json::from_slice(&printed(run(&mut command, "not read"))).unwrap();
    assert_eq!(cells_in(&state), soup("007", "D4_+2"));
    assert_fails(run(&mut lifed("next - --hashsoup abc"), GLIDER), 2, "--hashsoup");
}
