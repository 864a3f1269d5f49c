//! The state: its topology, where its cells go, the unbounded plane, and the forms of a reply.

use serde_json::{Value, json};

use crate::oracle::{self, Cells};
use crate::support::{
    GLIDER, GOSPER_GUN, Server, assert_has, bounding_box, cells_in, field_of_blocks, life_from,
};

const WHOLE_OUTPUTS: [&str; 5] = ["board", "cells", "rle", "plaintext", "macrocell"];

#[track_caller]
fn convert(server: &Server, query: &str, body: impl ToString) -> Value {
    server.call(&format!("/simulate?generations=0&{query}"), body).state()
}

#[test]
fn the_first_topology_and_size_that_apply_are_taken() {
    let server = Server::start();
    let (board, on_torus) = ("[[0,1,1],[0,0,0]]", "x = 2, y = 1, rule = B3/S23:T8,6\n2o!");
    let on_sphere = &*on_torus.replace("T8,6", "S8");
    for (query, body, topology, width, height) in [
        ("", board, "bounded", 3, 2),
        ("", r#"{"cells": [[5,5]]}"#, "unbounded", 1, 1),
        ("", "x = 9, y = 9\n2o!", "unbounded", 2, 1),
        ("", on_torus, "torus", 8, 6),
        ("topology=torus", board, "torus", 3, 2),
        ("topology=unbounded", board, "unbounded", 2, 1),
        ("topology=unbounded&width=1&height=1", on_torus, "unbounded", 2, 1),
        ("topology=bounded", on_torus, "bounded", 8, 6),
        ("width=5&height=4", GLIDER, "bounded", 5, 4),
        ("width=5&height=4", on_torus, "torus", 5, 4),
        ("rule=B3/S23:T5,4", board, "torus", 5, 4),
        ("rule=B3/S23:P5,4", on_torus, "bounded", 5, 4),
        ("rule=B36/S23", on_torus, "torus", 8, 6),
        ("topology=unbounded", on_sphere, "unbounded", 2, 1),
        ("topology=torus&width=5&height=4", on_sphere, "torus", 5, 4),
    ] {
        let state = convert(&server, query, body);
        assert_has(&state, &json!({ "topology": topology, "width": width, "height": height }));
        assert_eq!(state["x"].is_i64(), topology == "unbounded", "{state}");
    }
}

#[test]
fn cells_are_placed_as_in_golly() {
    let server = Server::start();
    // Where one live cell goes: on the plane, on a grid of 11 by 8, and with x = 3 and y = 2.
    for (body, [on_plane, on_grid, with_corner]) in [
        (r#"{"cells": [[4,5]]}"#, [(4, 5), (4, 5), (3, 2)]),
        ("[[0,0,0,0],[0,1,0,0],[0,0,0,0]]", [(1, 1), (4, 4), (4, 3)]),
        ("....\n.O\n.\n", [(1, 1), (4, 4), (4, 3)]),
        ("x = 4, y = 3\n$bo!", [(1, 1), (4, 4), (4, 3)]),
        ("x = 12, y = 3\n$bo!", [(1, 1), (1, 1), (4, 3)]),
        ("x = 0, y = 0\n$bo!", [(1, 1), (1, 1), (4, 3)]),
        ("$bo!", [(1, 1), (1, 1), (4, 3)]),
        ("#CXRLE Pos=-3,-2\nx = 4, y = 3\n$bo!", [(-2, -1), (3, 3), (4, 3)]),
        ("#Life 1.05\n#P -3 -2\n.\n.*\n", [(-2, -1), (3, 3), (3, 2)]),
        ("#Life 1.06\n-2 -1\n", [(-2, -1), (3, 3), (3, 2)]),
        ("[M2]\n$$$$$$......*$\n4 1 0 0 0\n", [(-2, -1), (3, 3), (3, 2)]),
    ] {
        for (query, cell) in [
            ("topology=unbounded", on_plane),
            ("width=11&height=8", on_grid),
            ("topology=unbounded&x=3&y=2", with_corner),
            ("width=11&height=8&x=3&y=2", with_corner),
        ] {
            let state = convert(&server, &format!("output=cells&{query}"), body);
            assert_eq!(cells_in(&state), Cells::from([cell]), "{query} {body}");
        }
    }
}

#[test]
fn soups_on_the_plane_match_the_oracle() {
    let server = Server::start();
    for (seed, offset) in (0..).zip([0, -9, 1 << 40, -3_999_999_999_999_999_000]) {
        let soup = oracle::cells_of(&oracle::soup(20, 17, seed));
        let start: Cells = soup.iter().map(|(x, y)| (x + offset, y - offset)).collect();
        for (generations, end) in life_from(start.clone()).enumerate().step_by(37).take(3) {
            let mut by_rows = Vec::from_iter(&end);
            by_rows.sort_by_key(|(x, y)| (y, x));
            let [x, y, width, height] = bounding_box(&end);
            let expected = json!({
                "cells": by_rows, "generation": generations, "population": end.len(),
                "rule": "B3/S23", "topology": "unbounded",
                "x": x, "y": y, "width": width, "height": height,
            });
            let request = json!({ "cells": start, "generations": generations });
            assert_eq!(server.call("/simulate", request).state(), expected);
        }
    }
}

#[test]
fn a_gun_gains_a_glider_every_thirty_generations() {
    let path = "/simulate?generations=999999999999999990&output=none";
    let expected = json!({ "population": 36 + 5 * (999_999_999_999_999_990u64 / 30) });
    assert_has(&Server::start().call(path, GOSPER_GUN).state(), &expected);
}

#[test]
fn a_population_may_pass_64_bits() {
    let reply = Server::start().call("/next?output=none", field_of_blocks(60));
    let population = 4 * (1u128 << 57).pow(2);
    assert!(reply.text().contains(&format!(r#""population":{population},"#)), "{}", reply.text());
}

#[test]
fn the_output_follows_the_input_unless_it_is_named() {
    let server = Server::start();
    let rle = "#CXRLE Pos=0,0 Gen=0\nx = 2, y = 2, rule = B3/S23\n2o$bo!\n";
    let on_grid = "#CXRLE Pos=-1,-1 Gen=0\nx = 3, y = 2, rule = B3/S23:P3,2\n2o$bo!\n";
    for (query, body, field, expected) in [
        ("", "110\n010\n", "board", json!([[1, 1, 0], [0, 1, 0]])),
        ("", r#"{"cells": [[2,1],[0,0],[2,1]]}"#, "cells", json!([[0, 0], [2, 1]])),
        ("", "OO\n.O\n", "pattern", json!(rle)),
        ("output=board", "2b2o$3bo!", "board", json!([[1, 1], [0, 1]])),
        ("output=rle", "110\n010\n", "pattern", json!(on_grid)),
        ("output=plaintext", "110\n010\n", "pattern", json!("OO.\n.O.\n")),
        ("output=plaintext", r#"{"cells": []}"#, "pattern", json!(".\n")),
        ("output=none", "110\n010\n", "population", json!(3)),
    ] {
        let mut only = json!({ "board": null, "cells": null, "pattern": null });
        only[field] = expected;
        assert_has(&convert(&server, query, body), &only);
    }
    let state = convert(&server, "", field_of_blocks(5));
    assert!(state["pattern"].as_str().unwrap().starts_with("[M2]"), "{state}");
}

#[test]
fn a_reply_posted_back_goes_on_as_one_longer_run() {
    let server = Server::start();
    let soup = json!(oracle::soup(13, 10, 3)).to_string();
    for (query, body) in [
        ("topology=bounded&width=21&height=16", &*soup),
        ("topology=torus&rule=B36/S23&generation=7", &soup),
        ("topology=torus&rule=B013/S2", &soup),
        ("topology=unbounded&rule=B2-a/S12&x=-1e18&y=33", &soup),
        ("topology=unbounded", "[[1]]"),
        ("topology=torus", "[[0,1,0],[0,0,0]]"),
    ] {
        for output in WHOLE_OUTPUTS {
            let run = |generations, query, body: &str| {
                let path = format!("/simulate?generations={generations}&output={output}&{query}");
                server.call(&path, body).text()
            };
            let whole = run(25, query, body);
            assert!(whole.contains(r#""population""#), "{whole}");
            assert_eq!(run(16, "", &run(9, query, body)), whole, "{query} {output}");
        }
    }
}

#[test]
fn a_verdict_may_be_posted_back_but_a_part_of_a_state_may_not() {
    let server = Server::start();
    let analysis = server.call("/analyze", GLIDER).state();
    assert_eq!(server.call("/next", analysis).state(), server.call("/next", GLIDER).state());
    for (query, words) in [("window=-9,-9,20,20", "`window`"), ("output=none", "`output=none`")] {
        let problem = server.call("/next", convert(&server, query, GLIDER));
        problem.problem(422, "invalid_request");
        assert!(problem.text().contains(words), "{}", problem.text());
    }
}

#[test]
fn a_window_shows_its_cells_and_counts_them_all() {
    let server = Server::start();
    let soup = oracle::soup(70, 40, 5);
    let all = oracle::cells_of(&soup);
    for window @ [x, y, width, height] in [
        [0, 0, 70, 40],
        [15, 7, 51, 18],
        [-3, -2, 9, 5],
        [64, 35, 20, 20],
        [-99, 99, 2, 2],
        [5, 5, 0, 2],
    ] {
        let row = |y| (x..x + width).map(|x| u8::from(all.contains(&(x, y)))).collect();
        let board: oracle::Board = (y..y + height).map(row).collect();
        let inside: Cells =
            oracle::cells_of(&board).iter().map(|at| (x + at.0, y + at.1)).collect();
        for topology in ["torus", "unbounded"] {
            let request = json!({ "board": soup, "topology": topology, "window": window });
            let expected = json!({
                "board": board, "population": all.len(), "partial": true,
                "x": x, "y": y, "width": width, "height": height,
            });
            assert_has(&convert(&server, "", &request), &expected);
            assert_eq!(cells_in(&convert(&server, "output=cells", &request)), inside);
            for output in ["output=rle", "output=macrocell"] {
                let file = convert(&server, output, &request)["pattern"].clone();
                let reopened = convert(&server, "output=cells", json!({ "pattern": file }));
                assert_eq!(cells_in(&reopened), inside, "{file}");
            }
        }
    }
}

#[test]
fn a_window_on_a_vast_pattern_does_not_expand_it() {
    let server = Server::start();
    // A macrocell's rows are one lower than its columns.
    let state = convert(&server, "output=board&window=-1e17,1e17,3,4", field_of_blocks(60));
    assert_eq!(state["board"], json!([[0, 0, 0], [1, 1, 0], [1, 1, 0], [0, 0, 0]]));
    let part = convert(&server, "window=1,2,8e8,8e8", field_of_blocks(60))["pattern"].clone();
    let counted = convert(&server, "output=none", json!({ "pattern": part }));
    assert_eq!(counted["population"], 4 * 10u64.pow(16));
}

#[test]
fn an_edited_reply_stays_where_it_is() {
    let server = Server::start();
    let block = json!([[10, 20], [11, 20], [10, 21], [11, 21]]);
    for (before, edited) in [
        (&block, json!([[3, 4], [10, 20], [11, 20], [10, 21], [11, 21]])),
        (&block, json!([[11, 20], [11, 21]])),
        (&block, json!([[10, 21], [11, 21]])),
        (&block, json!([])),
        (&json!([]), json!([[-7, 9]])),
    ] {
        let mut reply = convert(&server, "", json!({ "cells": before }));
        reply["cells"] = edited.clone();
        // A size in the query means nothing on the plane.
        for query in ["", "width=1&height=2"] {
            assert_eq!(convert(&server, query, &reply)["cells"], edited, "{query} {reply}");
        }
    }
}

#[test]
fn x_and_y_place_cells_that_are_not_an_edited_reply() {
    let server = Server::start();
    for (query, mut body, [x, y]) in [
        // The body lacks one of the four.
        ("topology=unbounded&width=9&height=9", json!({ "x": 1, "y": 2 }), [1, 2]),
        ("topology=unbounded&y=2", json!({ "x": 1, "width": 9, "height": 9 }), [1, 2]),
        // The query always places them.
        ("topology=unbounded&x=3&y=4", json!({ "x": 1, "y": 2, "width": 9, "height": 9 }), [3, 4]),
        ("topology=unbounded&x=3", json!({ "x": 1, "y": 6, "width": 9, "height": 9 }), [3, 6]),
        // On a grid, the size is the grid's.
        ("topology=torus", json!({ "x": 1, "y": 2, "width": 9, "height": 9 }), [1, 2]),
    ] {
        body["cells"] = json!([[5, 6], [6, 6]]);
        let placed = convert(&server, query, &body);
        assert_eq!(placed["cells"], json!([[x, y], [x + 1, y]]), "{query} {body}");
    }
}

#[test]
fn a_coordinate_may_be_a_string() {
    let (server, far) = (Server::start(), (1i64 << 60) + 1);
    let blinker =
        format!(r#"{{"cells": [["{far}", "-1e0"], [{far}, "0"], [ "{far}" , "\u0031" ]]}}"#);
    let across = json!([[far - 1, 0], [far, 0], [far + 1, 0]]);
    assert_eq!(server.call("/next", blinker).state()["cells"], across);
}
