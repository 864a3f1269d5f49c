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

/// How the edges of a grid are joined, as Golly's help draws them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edges {
    Walls,
    Torus,
    /// What crosses the bottom moves so far right, or what crosses the right so far down.
    Shifted(i64, i64),
    /// The top and bottom are twisted, with a shift of 0 or 1. An odd side takes no shift.
    KleinRows(i64),
    KleinColumns(i64),
    CrossSurface,
    Sphere,
}

/// The width and the height. A side of 0 has no end.
pub type Size = (i64, i64);

impl Edges {
    /// The cell that is at (x, y), on the grid or next to it.
    fn cell_at(self, (w, h): Size, x: i64, y: i64) -> Option<(i64, i64)> {
        let laps = |at: i64, side: i64| if side == 0 { 0 } else { at.div_euclid(side) };
        let (x, y) = match (self, laps(x, w), laps(y, h)) {
            (_, 0, 0) | (Self::Torus, ..) => (x, y),
            (Self::Walls, ..) => return None,
            (Self::Shifted(dx, dy), across, down) => (x + dx * down, y + dy * across),
            (Self::KleinRows(shift), _, -1 | 1) => (w - 1 - x - shift * (1 - w % 2), y),
            (Self::KleinColumns(shift), -1 | 1, _) => (x, h - 1 - y - shift * (1 - h % 2)),
            (Self::KleinRows(_) | Self::KleinColumns(_), ..) => (x, y),
            (Self::CrossSurface, 0, _) => (w - 1 - x, y),
            (Self::CrossSurface, _, 0) => (x, h - 1 - y),
            (Self::Sphere, 0, _) | (Self::Sphere, _, 0) => (y.clamp(0, w - 1), x.clamp(0, h - 1)),
            // A corner is its own neighbour.
            (Self::CrossSurface | Self::Sphere, ..) => (x.clamp(0, w - 1), y.clamp(0, h - 1)),
        };
        Some((x - w * laps(x, w), y - h * laps(y, h)))
    }

    /// Golly's suffix for a rule.
    pub fn suffix(self, (w, h): Size) -> String {
        match self {
            Self::Walls => format!(":P{w},{h}"),
            Self::Torus => format!(":T{w},{h}"),
            Self::Shifted(dx, dy) => format!(":T{w}{dx:+},{h}{dy:+}"),
            Self::KleinRows(shift) => format!(":K{w}*{shift:+},{h}"),
            Self::KleinColumns(shift) => format!(":K{w},{h}*{shift:+}"),
            Self::CrossSurface => format!(":C{w},{h}"),
            Self::Sphere => format!(":S{w}"),
        }
    }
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
pub fn next_board(board: &Board, edges: Edges, rule: impl Fn(bool, u8) -> bool) -> Board {
    let (height, width) = (board.len() as i64, board.first().map_or(0, Vec::len) as i64);
    let alive = |x, y| {
        edges
            .cell_at((width, height), x, y)
            .is_some_and(|(x, y)| board[y as usize][x as usize] == 1)
    };
    (0..height).map(|y| (0..width).map(|x| u8::from(lives(x, y, alive, &rule))).collect()).collect()
}

/// The same on a tube or a strip, where only live cells and their neighbours can live.
pub fn next_cells_on(
    cells: &Cells,
    edges: Edges,
    size: Size,
    rule: impl Fn(bool, u8) -> bool,
) -> Cells {
    let near =
        cells.iter().flat_map(|&(x, y)| AROUND.map(|(dx, dy)| edges.cell_at(size, x + dx, y + dy)));
    let candidates: Cells = near.flatten().chain(cells.iter().copied()).collect();
    let alive = |x, y| edges.cell_at(size, x, y).is_some_and(|cell| cells.contains(&cell));
    candidates.into_iter().filter(|&(x, y)| lives(x, y, alive, &rule)).collect()
}

/// The same on the unbounded plane.
pub fn next_cells(cells: &Cells, rule: impl Fn(bool, u8) -> bool) -> Cells {
    next_cells_on(cells, Edges::Walls, (0, 0), rule)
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
