//! What lifed writes, it reads back as the same state.

use proptest::collection::{btree_set, vec};
use proptest::prelude::{Just, Strategy, any, prop_oneof};
use proptest::sample::select;
use serde_json::{Value, json};

use super::{convert, for_all, open};
use crate::oracle::{Cells, cells_of, soup};
use crate::support::{GLIDER, Server};

const OUTPUTS: [&str; 5] = ["board", "cells", "rle", "plaintext", "macrocell"];
const RULES: [&str; 3] = ["B3/S23", "B36/S", "B2-a/S12"];
const FAR: i64 = 4_000_000_000_000_000_000;

/// A request, in which each field is as a reply gives it.
fn state(cells: Cells, rule: &str, generation: u64) -> Value {
    let mut cells = Vec::from_iter(cells);
    cells.sort_by_key(|&(x, y)| (y, x));
    json!({"cells": cells, "rule": rule, "generation": generation})
}

fn assert_round_trips(server: &Server, state: &Value, outputs: &[&str]) {
    for &output in outputs {
        let reply = convert(server, state.to_string(), &format!("output={output}"));
        let written = reply.state();
        let mut files = vec![reply.text()];
        // These two are whole states without the rest of the reply.
        if let ("rle" | "macrocell", Some(file)) = (output, written["pattern"].as_str()) {
            files.push(file.to_owned());
        }
        for file in files {
            let read = open(server, &file);
            for (field, value) in state.as_object().unwrap() {
                assert_eq!(&read[field], value, "{field} in {file}");
            }
        }
    }
}

fn side() -> impl Strategy<Value = usize> {
    select(&[1, 2, 3, 7, 8, 9, 15, 16, 17, 33, 63, 64, 65, 71])
}

/// Soups, full and empty rectangles, and lone cells.
fn filling(width: usize, height: usize) -> impl Strategy<Value = Cells> {
    prop_oneof![
        any::<u64>().prop_map(move |seed| cells_of(&soup(width, height, seed))),
        Just(cells_of(&vec![vec![1; width]; height])),
        btree_set((0..width as i64, 0..height as i64), 0..5),
    ]
}

fn coordinate() -> impl Strategy<Value = i64> {
    prop_oneof![-40..40i64, -FAR..FAR - 71, Just(-FAR), Just(FAR - 71)]
}

#[test]
fn grids() {
    let server = Server::start();
    let grids = (side(), side()).prop_flat_map(|size| (Just(size), filling(size.0, size.1)));
    let settings = (select(&["bounded", "torus"]), select(&RULES), 0..9 * 10u64.pow(18));
    for_all(40, (grids, settings), |(((width, height), cells), (topology, rule, generation))| {
        let mut state = state(cells, rule, generation);
        (state["width"], state["height"]) = (width.into(), height.into());
        state["topology"] = topology.into();
        assert_round_trips(&server, &state, &OUTPUTS);
    });
}

#[test]
fn patterns_anywhere_on_the_plane() {
    let server = Server::start();
    let patterns = (side(), side()).prop_flat_map(|(width, height)| filling(width, height));
    let values = (patterns, coordinate(), coordinate(), select(&RULES));
    for_all(40, values, |(cells, left, top, rule)| {
        let mut state = state(cells.iter().map(|(x, y)| (left + x, top + y)).collect(), rule, 7);
        state["topology"] = "unbounded".into();
        assert_round_trips(&server, &state, &OUTPUTS);
    });
}

#[test]
fn cells_far_apart() {
    let server = Server::start();
    for_all(40, btree_set((coordinate(), coordinate()), 1..8), |cells| {
        assert_round_trips(&server, &state(cells, "B3/S23", 0), &["cells", "rle", "macrocell"]);
    });
}

#[test]
fn long_runs() {
    let server = Server::start();
    let count = || prop_oneof![2..40u64, 1000..1050u64, 2..10u64.pow(17)];
    let steps = vec((prop_oneof![Just('b'), Just('$')], count(), count()), 0..10);
    for_all(40, (count(), steps), |(first, steps)| {
        let runs = steps.iter().map(|(tag, gap, length)| format!("{gap}{tag}{length}o"));
        let body = format!("{first}o{}!", String::from_iter(runs));
        for output in ["output=rle", "output=macrocell"] {
            let written = convert(&server, &body, output).text();
            let state = convert(&server, written, "output=rle").state();
            let lines = state["pattern"].as_str().unwrap().lines().skip(2);
            assert!(lines.clone().all(|line| line.len() <= 70), "{state}");
            assert_eq!(String::from_iter(lines), body);
        }
    });
}

/// bgolly 3.3 opens the RLE and macrocell here with the same cells, grid and generation.
#[test]
fn files_are_written_as_golly_reads_them() {
    let server = Server::start();
    for (options, file) in [
        ("output=rle&x=-5&y=7", "#CXRLE Pos=-5,7 Gen=0\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"),
        (
            "output=rle&rule=B3/S23:T5,4&x=1&y=1&generation=9",
            "#CXRLE Pos=-2,-2 Gen=9\nx = 5, y = 4, rule = B3/S23:T5,4\n$2bo$3bo$b3o!\n",
        ),
        ("output=plaintext", ".O.\n..O\nOOO\n"),
        (
            "output=macrocell",
            "[M2] (lifed)\n#R B3/S23\n#G 0\n$$$$$$$.*$\n4 0 0 1 0\n..*$***$\n4 3 0 0 0\n5 0 2 0 4\n",
        ),
    ] {
        assert_eq!(convert(&server, GLIDER, options).state()["pattern"], file);
    }
    assert_eq!(convert(&server, "b!", "output=plaintext").state()["pattern"], ".\n");
}
