//! What the unit tests share: the oracle, conversions to and from its types, and random rules.

#[path = "../tests/oracle/mod.rs"]
pub mod oracle;

use oracle::{Board, Cells, Edges, Size};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::budget::Budget;
use crate::geometry::Point;
use crate::pattern::{Grid, Pattern, Tree, TreeBuilder};
use crate::rule::{Rule, Spelling, Suffix};
use crate::surface::Surface;

/// The settings for a property test that tries the same `cases` on every run.
pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}

/// A budget with ample memory, and no other limit.
pub fn budget() -> Budget {
    Budget::of(1 << 30)
}

pub fn rule(text: &str) -> Rule {
    Spelling::parse(text).unwrap().rule
}

/// Any rule: Conway's, or one in any other notation. A `MAP` rule has no symmetry at all.
pub fn any_rule() -> impl Strategy<Value = Rule> {
    let totalistic = "B0?1?2?3?4?5?6?7?8?/S0?1?2?3?4?5?6?7?8?";
    let half = "0?(1[ce]?)?(2-?[aceikn]{1,3})?(3-?[aceijknqry]{1,5})?(4-?[aceijknqrtwyz]{1,6})?\
                (5-?[aceijknqry]{1,5})?(6-?[aceikn]{1,3})?(7[ce]?)?8?";
    let isotropic = proptest::string::string_regex(&format!("B{half}/S{half}")).unwrap();
    let partial = "B0?1?2?3?4?/S0?1?2?3?4?V|B0?1?2?3?4?5?6?/S0?1?2?3?4?5?6?H";
    let map = "MAP([A-Za-z0-9+/]{6}|[A-Za-z0-9+/]{86})";
    prop_oneof![3 => "Life", 2 => totalistic, 2 => isotropic, 2 => partial, 3 => map]
        .prop_map(|text| rule(&text))
}

/// Any rule that can run on the endless plane, which is one without B0.
pub fn plane_rule() -> impl Strategy<Value = Rule> {
    any_rule().prop_filter("B0", |rule| !rule.has_b0())
}

/// A few small soups, near enough to meet, at any alignment.
pub fn any_cells() -> impl Strategy<Value = Cells> {
    let soup = (1..14usize, 1..14usize, any::<u64>(), -60..60i64, -40..40i64);
    prop::collection::vec(soup, 1..4).prop_map(|soups| {
        let mut cells = Cells::new();
        for (width, height, seed, x, y) in soups {
            cells.extend(soup_at(width, height, seed, x, y));
        }
        cells
    })
}

/// The cells of a soup whose top-left corner is at `(x, y)`.
fn soup_at(width: usize, height: usize, seed: u64, x: i64, y: i64) -> Cells {
    moved(&oracle::cells_of(&oracle::soup(width, height, seed)), x, y)
}

/// Walls or a torus.
pub fn common_edges() -> impl Strategy<Value = Edges> {
    prop_oneof![Just(Edges::Walls), Just(Edges::Torus)]
}

/// The edges of any kind of finite grid.
pub fn any_edges() -> impl Strategy<Value = Edges> {
    prop_oneof![
        3 => common_edges(),
        1 => (-200..200i64).prop_map(|shift| Edges::Shifted(shift, 0)),
        1 => (-200..200i64).prop_map(|shift| Edges::Shifted(0, shift)),
        1 => (0..2i64).prop_map(Edges::KleinRows),
        1 => (0..2i64).prop_map(Edges::KleinColumns),
        1 => Just(Edges::CrossSurface),
        1 => Just(Edges::Sphere),
    ]
}

/// One of `boards` with any kind of edges. For a sphere, the board is cut to a square.
pub fn with_any_edges(
    boards: impl Strategy<Value = Board>,
) -> impl Strategy<Value = (Board, Edges)> {
    (boards, any_edges()).prop_map(|(mut board, edges)| {
        if edges == Edges::Sphere {
            let side = board.len().min(board[0].len());
            board.truncate(side);
            for row in &mut board {
                row.truncate(side);
            }
        }
        (board, edges)
    })
}

/// A board with a few small soups, many of them across an edge or a corner. A third of its sides
/// are shorter than a tile's margins.
pub fn any_sparse_board() -> impl Strategy<Value = Board> {
    let side = |most: usize| prop_oneof![1..9usize, 9..most, 9..most];
    let place = || prop_oneof![-6..0i64, 0..200i64];
    let soups = prop::collection::vec((any::<u64>(), place(), place()), 1..4);
    (side(150), side(60), soups).prop_map(|(width, height, soups)| {
        let mut cells = Cells::new();
        for (seed, x, y) in soups {
            cells.extend(soup_at(7, 7, seed, x, y));
        }
        board(&cells, width, height)
    })
}

/// A board of this size with `cells` alive. Cells beyond its edges wrap around.
pub fn board(cells: &Cells, width: usize, height: usize) -> Board {
    let mut board = vec![vec![0; width]; height];
    for (x, y) in cells {
        board[y.rem_euclid(height as i64) as usize][x.rem_euclid(width as i64) as usize] = 1;
    }
    board
}

/// The board some `generations` later, according to the oracle.
pub fn board_after(board: &Board, edges: Edges, rule: Rule, generations: u64) -> Board {
    let rule = |alive, around| rule.next(alive, around);
    let mut board = board.clone();
    for _ in 0..generations {
        board = oracle::next_board(&board, edges, rule);
    }
    board
}

/// The surface that has the size of `board`, and these `edges`.
pub fn surface(board: &Board, edges: Edges) -> Surface {
    surface_of_size(edges, (board[0].len() as i64, board.len() as i64))
}

pub fn surface_of_size(edges: Edges, size: Size) -> Surface {
    Suffix::parse(&edges.suffix(size)).unwrap().unwrap()
}

pub fn moved(cells: &Cells, dx: i64, dy: i64) -> Cells {
    cells.iter().map(|&(x, y)| (x + dx, y + dy)).collect()
}

/// The cells on the plane some `generations` later, according to the oracle.
pub fn cells_after(cells: &Cells, rule: Rule, generations: u64) -> Cells {
    let mut cells = cells.clone();
    for _ in 0..generations {
        cells = oracle::next_cells(&cells, |alive, around| rule.next(alive, around));
    }
    cells
}

/// The oracle's `board` as a [`Grid`].
pub fn grid(board: &Board, budget: &Budget) -> Grid {
    let mut grid = Grid::new(surface(board, Edges::Walls).area, budget).unwrap();
    for (x, y) in oracle::cells_of(board) {
        grid.paint(x as usize, y as usize, 1);
    }
    grid
}

/// The oracle's `cells` as a [`Tree`].
pub fn tree(cells: &Cells, budget: &Budget) -> Tree {
    let mut builder = TreeBuilder::new(budget);
    for &(x, y) in cells {
        builder.add_cell(Point::new(x.into(), y.into())).unwrap();
    }
    builder.finish().unwrap()
}

/// The live cells of `pattern`, as the oracle's type.
pub fn cells(pattern: Pattern) -> Cells {
    let mut cells = Cells::new();
    let visited = pattern.for_each_run(|run| {
        cells.extend((0..run.length).map(|at| ((run.start.x + at) as i64, run.start.y as i64)));
        Ok(())
    });
    visited.unwrap();
    cells
}
