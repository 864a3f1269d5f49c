//! The rarer grids and neighbourhoods: the oracle against bgolly, and every route against the oracle.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use serde_json::{Value, json};

use crate::oracle::{self, Cells, Edges, Size};
use crate::support::{GLIDER, Server, assert_has, cells_in};

/// The first has no symmetry, so it tells every neighbour from every other.
pub const RULES: [&str; 4] = [
    "MAPRXx2nznYZEGZwOW9vPvIWzfOkcveH8Gw6mtE8TBDbdcp/mm9nozrpqB9HewlsbCH7+JsB/8NIdfbCzN3dzilxg",
    "B24/S135H",
    "B13/S012V",
    "MAPf+OBUQ",
];

/// What bgolly 3.3 makes of [`soup`] in 7 generations under each rule, as a [`summary`].
type Answers = [(usize, i64); 4];
#[rustfmt::skip]
const GRIDS: [(Edges, Size, Answers); 16] = [
    (Edges::Walls, (8, 6), [(26, 322732), (22, 264219), (29, 354943), (28, 335364)]),
    (Edges::Torus, (8, 6), [(23, 279539), (20, 233693), (31, 369753), (26, 309905)]),
    (Edges::Shifted(3, 0), (8, 6), [(22, 262916), (24, 300999), (27, 323918), (30, 365826)]),
    (Edges::Shifted(0, -2), (8, 6), [(25, 306802), (22, 264284), (34, 407201), (29, 342240)]),
    (Edges::KleinRows(0), (8, 6), [(25, 300642), (21, 252102), (22, 264554), (24, 288312)]),
    (Edges::KleinRows(1), (8, 6), [(23, 284403), (23, 266403), (21, 260865), (23, 278298)]),
    (Edges::KleinRows(1), (7, 6), [(22, 261784), (22, 247534), (29, 340977), (18, 212979)]),
    (Edges::KleinColumns(0), (8, 6), [(28, 342239), (22, 250994), (23, 268224), (26, 307768)]),
    (Edges::KleinColumns(1), (8, 6), [(30, 360592), (19, 230935), (30, 359147), (25, 298363)]),
    (Edges::CrossSurface, (8, 6), [(25, 294141), (25, 296456), (26, 301367), (25, 304856)]),
    (Edges::Sphere, (7, 7), [(31, 374262), (27, 328386), (27, 320909), (25, 322065)]),
    (Edges::Torus, (0, 6), [(61, 764607), (50, 579309), (83, 1014486), (79, 974407)]),
    (Edges::Torus, (7, 0), [(87, 1356683), (64, 896878), (88, 1180407), (88, 1197480)]),
    (Edges::Walls, (0, 5), [(60, 740527), (36, 440894), (68, 826229), (65, 767608)]),
    (Edges::Walls, (8, 0), [(66, 973375), (50, 644635), (113, 1648228), (95, 1345946)]),
    (Edges::Walls, (0, 0), [(258, 3733907), (119, 1942075), (243, 3467152), (209, 2982703)]),
];

fn summary(cells: &Cells) -> (usize, i64) {
    (cells.len(), cells.iter().map(|(x, y)| (x + 20) * (y + 20) * (y + 20)).sum())
}

/// It fills a grid, and is 9 cells long on an endless side.
fn soup((width, height): Size) -> oracle::Board {
    let side = |side| if side == 0 { 9 } else { side as usize };
    oracle::soup(side(width), side(height), 1)
}

/// The oracle's reading of a rule such as those of [`RULES`].
pub fn lives(rule: &str, alive: bool, around: u8) -> bool {
    let [nw, n, ne, w, e, sw, s, se] = std::array::from_fn(|at| around >> at & 1);
    let Some(map) = rule.strip_prefix("MAP") else {
        let corners = match rule.chars().last() {
            Some('V') => 0,
            Some('H') => nw + se,
            _ => nw + se + ne + sw,
        };
        let count = n + w + e + s + corners;
        return rule.split('/').nth(alive.into()).unwrap().contains(&count.to_string());
    };
    let config =
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::RequireNone);
    let table = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(map).unwrap();
    let c = alive.into();
    let cells =
        if table.len() == 4 { vec![n, w, c, e, s] } else { vec![nw, n, ne, w, c, e, sw, s, se] };
    let index = cells.iter().fold(0, |index, &cell| 2 * index + usize::from(cell));
    table[index / 8] << (index % 8) >= 128
}

fn after(generations: u64, edges: Edges, size: Size, rule: &str) -> Cells {
    let next = |cells, _| {
        oracle::next_cells_on(&cells, edges, size, |alive, around| lives(rule, alive, around))
    };
    (0..generations).fold(oracle::cells_of(&soup(size)), next)
}

#[test]
fn the_oracle_agrees_with_bgolly() {
    for (edges, size, answers) in GRIDS {
        assert_eq!(
            RULES.map(|rule| summary(&after(7, edges, size, rule))),
            answers,
            "{edges:?} {size:?}"
        );
    }
}

#[test]
fn every_reply_has_the_oracles_cells_and_is_a_request() {
    let server = Server::start();
    for ((edges, size, _), rule) in GRIDS.iter().flat_map(|&grid| RULES.map(|rule| (grid, rule))) {
        let board = soup(size);
        // On a tube or a strip, the board is centred on (0, 0).
        let (dx, dy) = if (size.0 == 0) == (size.1 == 0) {
            (0, 0)
        } else {
            (board[0].len() / 2, board.len() / 2)
        };
        let expected: Cells = after(7, edges, size, rule)
            .iter()
            .map(|(x, y)| (x - dx as i64, y - dy as i64))
            .collect();
        let request = json!({"board": board, "rule": format!("{rule}{}", edges.suffix(size))});
        for output in [
            "board",
            "cells",
            "bits",
            "rle",
            "plaintext",
            "macrocell",
            "rle&raw=true",
            "macrocell&raw=true",
        ] {
            let halfway = server
                .post(&format!("/simulate?generations=3&output={output}"), request.to_string());
            let end = server.post("/simulate?generations=4&output=cells", halfway.text()).state();
            assert_eq!(cells_in(&end), expected, "{request} {output}");
        }
        let frames = server.call("/frames?generations=7&output=none", &request).lines();
        assert_eq!(frames[7]["population"], expected.len(), "{request}");
    }
}

fn glider_on(server: &Server, suffix: &str, path: &str) -> Value {
    server.call(&format!("{path}&rule=Life:{suffix}"), format!("x = 3, y = 3\n{GLIDER}")).state()
}

#[test]
fn a_glider_winds_along_a_tube_for_ever() {
    let server = Server::start();
    let fate = json!({"fate": "spaceship", "period": 24, "displacement": [6, 0], "topology": "tube", "objects": null});
    assert_has(&glider_on(&server, "T0,6", "/analyze?output=none"), &fate);
    let far = glider_on(&server, "T0,6", "/simulate?generations=6e17");
    assert_has(
        &far,
        &json!({"x": 150_000_000_000_000_000_i64 - 1, "y": -1, "rule": "B3/S23:T0,6"}),
    );
}

#[test]
fn a_glider_comes_back_from_the_far_side_of_a_vast_grid() {
    let server = Server::start();
    // It goes diagonally from the middle, and is as it was after two laps in each direction.
    for suffix in ["K2000*,4000", "T2000%2B1000,4000"] {
        let [start, end] = [0, 32_000].map(|count| {
            glider_on(&server, suffix, &format!("/simulate?output=cells&generations={count}"))
        });
        assert_eq!(cells_in(&start), cells_in(&end), "{suffix}");
    }
    let vast =
        glider_on(&server, "C1000000000,3000000000", "/simulate?generations=4e9&output=none");
    assert_has(&vast, &json!({"population": 5, "topology": "cross_surface"}));
}

#[test]
fn fields_win_over_a_suffix() {
    let server = Server::start();
    for (suffix, query, expected) in [
        ("K8*,6", "topology=torus", json!({"rule": "B3/S23", "width": 8, "height": 6})),
        ("T0,6", "topology=unbounded", json!({"rule": "B3/S23", "x": 0, "y": 0})),
        (
            "K8*+1,6",
            "width=9&height=4",
            json!({"rule": "B3/S23:K9*,4", "topology": "klein_bottle"}),
        ),
        ("P5,0", "width=99&height=99&x=0&y=7", json!({"rule": "B3/S23:P5,0", "width": 3, "y": 7})),
    ] {
        assert_has(
            &glider_on(&server, suffix, &format!("/simulate?generations=0&{query}")),
            &expected,
        );
    }
    for (query, code, words) in [
        ("topology=sphere&width=5&height=5", "invalid_request", ":S30"),
        ("topology=tube&rule=Life:P0,6", "invalid_request", ":T0,20"),
        ("rule=Life:S5&width=5&height=6", "invalid_request", "square"),
        ("rule=Life:C5&width=0&height=0", "invalid_request", "no cells"),
        ("rule=B0/S:T0,6", "unsupported_rule", "B0"),
        ("rule=Life:T0,6&x=0&y=1", "outside_grid", "(0, 3) is outside the rows -3 to 2"),
    ] {
        let problem = server.call(&format!("/next?{query}"), GLIDER).problem(422, code);
        assert!(problem["detail"].as_str().unwrap().contains(words), "{problem}");
    }
}

#[test]
fn a_rule_that_is_not_isotropic_has_no_census() {
    let server = Server::start();
    // Each cell becomes what its western neighbour was.
    let drift = server.call("/analyze", "x = 2, y = 1, rule = MAPAP8A/w==\n2o!").state();
    assert_has(&drift, &json!({"fate": "spaceship", "displacement": [1, 0], "objects": null}));
    let isotropic = server.call("/analyze?rule=B/S1V", "2o!").state();
    assert_eq!(isotropic["objects"], json!([{"apgcode": "xs2_3", "count": 1}]));
}
