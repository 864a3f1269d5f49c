//! `changes=true`: the cells that were born and that died.

use serde_json::{Value, json};

use crate::oracle::{self, Cells};
use crate::support::{GLIDER, Server, assert_has, field_of_blocks, life_from};

/// As a reply has them.
fn changes(before: &Cells, now: &Cells, is_shown: impl Fn(&(i64, i64)) -> bool) -> Value {
    let sorted = |cells: Cells| {
        let mut cells: Vec<_> = cells.into_iter().filter(&is_shown).collect();
        cells.sort_by_key(|&(x, y)| (y, x));
        cells
    };
    json!({ "born": sorted(now - before), "died": sorted(before - now) })
}

fn on_the_grid(board: oracle::Board) -> Vec<Cells> {
    let boards = std::iter::successors(Some(board), |board| {
        Some(oracle::next_board(board, oracle::Edges::Torus, oracle::life))
    });
    boards.take(61).map(|board| oracle::cells_of(&board)).collect()
}

#[test]
fn changes_are_from_the_request_or_the_line_before_and_within_the_window() {
    let (server, board) = (Server::start(), oracle::soup(70, 11, 8));
    let on_the_plane = life_from(oracle::cells_of(&board)).take(61).collect();
    for (topology, states) in [("torus", on_the_grid(board.clone())), ("unbounded", on_the_plane)] {
        for window in ["", "&window=-3,2,40,5"] {
            let is_shown = |(x, y): &(i64, i64)| {
                window.is_empty() || (-3..37).contains(x) && (2..7).contains(y)
            };
            let call = |route: &str| {
                server.call(
                    &format!("/{route}&changes=true&topology={topology}{window}"),
                    json!(board),
                )
            };
            let between = |from: usize, to: usize| changes(&states[from], &states[to], is_shown);
            assert_has(&call("next?output=rle").state(), &between(0, 1));
            assert_has(&call("simulate?generations=60&output=none").state(), &between(0, 60));
            let lines = call("frames?generations=9&every=4&output=none").lines();
            assert_eq!(lines.len(), 4);
            for (line, (from, to)) in lines.iter().zip([(0, 0), (0, 4), (4, 8), (8, 9)]) {
                assert_has(line, &between(from, to));
            }
        }
    }
}

#[test]
fn changes_cost_what_has_changed_and_not_the_area() {
    let server = Server::start();
    let still = server.call("/next?changes=true&output=none", field_of_blocks(50)).state();
    assert_has(&still, &json!({ "born": [], "died": [] }));
    let far = server.call("/simulate?generations=4e17&changes=true&output=none", GLIDER).state();
    assert_eq!(
        (&far["died"][0], &far["born"][0]),
        (&json!([1, 0]), &json!([1 + 10u64.pow(17), 10u64.pow(17)]))
    );
}

#[test]
fn a_reply_with_changes_is_a_valid_request_and_they_have_no_effect() {
    let server = Server::start();
    let reply = server.call("/next?changes=true", "[[0,0,0],[1,1,1],[0,0,0]]").state();
    let expected =
        json!({ "board": [[0, 0, 0], [1, 1, 1], [0, 0, 0]], "born": null, "died": null });
    assert_has(&server.call("/next", reply).state(), &expected);
    server.call("/next?changes=true&raw=true", GLIDER).problem(422, "invalid_request");
    server.call("/analyze?changes=true", GLIDER).problem(422, "invalid_request");
}
