//! Few cells on grids that are far too large to compute whole.

use serde_json::json;

use crate::oracle::{self, Cells};
use crate::support::{GLIDER, GOSPER_GUN, Server, cells_in};

const GLIDER_CELLS: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn in_little_memory() -> Server {
    Server::with(&["--max-memory", "32MiB"])
}

#[test]
fn a_glider_goes_round_any_torus() {
    let server = in_little_memory();
    for (width, height, generations) in [
        (2000, 1999, 100_000),
        (300, 299, 10i64.pow(18)),
        (1_000_003, 999_983, 10i64.pow(9)),
        (7, 10i64.pow(15), 4000),
        (4 * 10i64.pow(18), 10i64.pow(17), 10i64.pow(18)),
    ] {
        let path = format!(
            "/simulate?rule=B3/S23:T{width},{height}&x=0&y=0&generations={generations}&output=cells"
        );
        let moved = |(x, y)| ((x + generations / 4) % width, (y + generations / 4) % height);
        let expected = Cells::from(GLIDER_CELLS.map(moved));
        assert_eq!(cells_in(&server.call(&path, GLIDER).state()), expected, "{path}");
    }
}

#[test]
fn a_glider_ends_in_a_far_corner_as_it_does_in_a_near_one() {
    const NEAR: i64 = 12;
    let cell = |x, y| GLIDER_CELLS.contains(&(x, y)).into();
    let board = (0..NEAR).map(|y| (0..NEAR).map(|x| cell(x, y)).collect()).collect();
    let end = (0..100)
        .fold(board, |board, _| oracle::next_board(&board, oracle::Edges::Walls, oracle::life));
    let server = in_little_memory();
    for side in [1000, 100_001, 10i64.pow(15)] {
        let path = format!("/simulate?width={side}&height={side}&x=0&y=0&generations=1e18");
        let state = server.call(&(path + "&output=cells"), GLIDER).state();
        let moved = |(x, y)| (x + side - NEAR, y + side - NEAR);
        assert_eq!(cells_in(&state), oracle::cells_of(&end).into_iter().map(moved).collect());
    }
}

#[test]
fn a_gun_fires_at_a_wall_for_ever() {
    let path = "/simulate?width=100000&height=100000&x=0&y=0&generations=1e18&output=none";
    // The gun has 36 cells, and its stream has 5 in every 7.5 rows.
    let population = in_little_memory().call(path, GOSPER_GUN).state()["population"].as_u64();
    assert!((66_650..66_750).contains(&population.unwrap()), "{population:?}");
}

#[test]
fn every_route_follows_the_live_part() {
    let (server, grid) = (in_little_memory(), "width=1e9&height=1e9&x=5&y=5");
    let lines = server.call(&format!("/frames?{grid}&generations=2&changes=true"), "3o!").lines();
    assert_eq!(lines[2]["born"], json!([[5, 5], [7, 5]]));
    let fate = server.call(&format!("/analyze?{grid}"), "10o!").state();
    assert_eq!((&fate["period"], &fate["generation"]), (&json!(15), &json!(2)));
    let gif = server.call(&format!("/render?{grid}&generations=2&format=gif"), "3o!").gif();
    assert_eq!(gif.len(), 3);
}

#[test]
fn a_grid_of_one_row_takes_little_more_than_its_cells() {
    // In one row under B1/S, a cell lives if it was dead and just one of its two neighbours lived.
    let soup = "/simulate?soup=1&width=7e7&height=1&rule=B1/S&window=69999900,0,100,1&generations=";
    let server = in_little_memory();
    let [before, after] = [0, 3].map(|more| server.post(&format!("{soup}{more}"), "").state());
    let b1 = |alive: bool, around: u8| !alive && around.count_ones() == 1;
    let board = serde_json::from_value(before["board"].clone()).unwrap();
    let expected =
        (0..3).fold(board, |board, _| oracle::next_board(&board, oracle::Edges::Walls, b1));
    let after: oracle::Board = serde_json::from_value(after["board"].clone()).unwrap();
    assert_eq!(after[0][3..], expected[0][3..]);
}
