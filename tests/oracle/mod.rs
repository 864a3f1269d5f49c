//! The classic solutions, too simple to be wrong. Every engine is held to them.

use std::collections::BTreeSet;

pub type Board = Vec<Vec<u8>>;
/// Live cells as (x, y).
pub type Cells = BTreeSet<(i64, i64)>;

/// NW, N, NE, W, E, SW, S, SE. A rule is a function of a cell and of these, as bits from 0.
const AROUND: [(i64, i64); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

pub fn life(alive: bool, neighbours: u8) -> bool {
    neighbours.count_ones() == 3 || alive && neighbours.count_ones() == 2
}

fn lives(
    x: i64,
    y: i64,
    alive: impl Fn(i64, i64) -> bool,
    rule: impl Fn(bool, u8) -> bool,
) -> bool {
    let neighbours = (0..8).filter(|&at| alive(x + AROUND[at].0, y + AROUND[at].1));
    rule(alive(x, y), neighbours.map(|at| 1 << at).sum())
}

/// Copies the board, and looks at each cell's neighbours.
pub fn next_board(board: &Board, torus: bool, rule: impl Fn(bool, u8) -> bool) -> Board {
    let (height, width) = (board.len() as i64, board.first().map_or(0, Vec::len) as i64);
    let alive = |x: i64, y: i64| {
        let inside = (0..width).contains(&x) && (0..height).contains(&y);
        (inside || torus) && board[y.rem_euclid(height) as usize][x.rem_euclid(width) as usize] == 1
    };
    (0..height).map(|y| (0..width).map(|x| lives(x, y, alive, &rule).into()).collect()).collect()
}

/// The same on the unbounded plane, where only live cells and their neighbours can live.
pub fn next_cells(cells: &Cells, rule: impl Fn(bool, u8) -> bool) -> Cells {
    let near = cells.iter().flat_map(|&(x, y)| AROUND.map(|(dx, dy)| (x + dx, y + dy)));
    let candidates: Cells = near.chain(cells.iter().copied()).collect();
    let alive = |x, y| cells.contains(&(x, y));
    candidates.into_iter().filter(|&(x, y)| lives(x, y, alive, &rule)).collect()
}

pub fn cells_of(board: &Board) -> Cells {
    let all =
        (0..).zip(board).flat_map(|(y, row)| (0..).zip(row).map(move |(x, &cell)| (x, y, cell)));
    all.filter(|&(_, _, cell)| cell == 1).map(|(x, y, _)| (x, y)).collect()
}

/// Half live, at random but the same for the same seed.
pub fn soup(width: usize, height: usize, seed: u64) -> Board {
    let mut state = seed;
    let mut toss = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 63) as u8
    };
    (0..height).map(|_| (0..width).map(|_| toss()).collect()).collect()
}
