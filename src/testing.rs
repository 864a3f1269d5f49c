//! What the unit tests share: the oracle, conversions to and from its types, and random rules.

#[path = "../tests/oracle/mod.rs"]
pub mod oracle;

use oracle::{Board, Cells};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::budget::Budget;
use crate::geometry::{Point, Rect};
use crate::pattern::{Grid, Pattern, Tree, TreeBuilder};
use crate::rule::{Rule, Spelling};

/// The same cases on every run.
pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}

pub fn budget() -> Budget {
    Budget::of(1 << 30)
}

pub fn rule(text: &str) -> Rule {
    Spelling::parse(text).unwrap().rule
}

/// Conway's rule, other B/S rules and isotropic rules, each a third of the time.
pub fn any_rule() -> impl Strategy<Value = Rule> {
    let totalistic = "B0?1?2?3?4?5?6?7?8?/S0?1?2?3?4?5?6?7?8?";
    let half = "0?(1[ce]?)?(2-?[aceikn]{1,3})?(3-?[aceijknqry]{1,5})?(4-?[aceijknqrtwyz]{1,6})?\
                (5-?[aceijknqry]{1,5})?(6-?[aceikn]{1,3})?(7[ce]?)?8?";
    let isotropic = proptest::string::string_regex(&format!("B{half}/S{half}")).unwrap();
    prop_oneof!["Life", totalistic, isotropic].prop_map(|text| rule(&text))
}

pub fn plane_rule() -> impl Strategy<Value = Rule> {
    any_rule().prop_filter("B0", |rule| !rule.fills_the_void())
}

/// A few small soups, near enough to meet, at any alignment.
pub fn any_cells() -> impl Strategy<Value = Cells> {
    let soup = (1..14usize, 1..14usize, any::<u64>(), -60..60i64, -40..40i64);
    prop::collection::vec(soup, 1..4).prop_map(|soups| {
        let placed = soups.into_iter().flat_map(|(width, height, seed, x, y)| {
            moved(&oracle::cells_of(&oracle::soup(width, height, seed)), x, y)
        });
        placed.collect()
    })
}

pub fn moved(cells: &Cells, dx: i64, dy: i64) -> Cells {
    cells.iter().map(|&(x, y)| (x + dx, y + dy)).collect()
}

pub fn cells_after(cells: &Cells, rule: Rule, generations: u64) -> Cells {
    let next =
        |cells: Cells, _| oracle::next_cells(&cells, |alive, around| rule.next(alive, around));
    (0..generations).fold(cells.clone(), next)
}

pub fn grid(board: &Board, budget: &Budget) -> Grid {
    let area = Rect::new(Point::ORIGIN, board[0].len() as i128, board.len() as i128);
    let mut grid = Grid::new(area, budget).unwrap();
    oracle::cells_of(board).into_iter().for_each(|(x, y)| grid.paint(x as usize, y as usize, 1));
    grid
}

pub fn tree(cells: &Cells, budget: &Budget) -> Tree {
    let mut builder = TreeBuilder::new(budget);
    cells.iter().for_each(|&(x, y)| builder.add_cell(Point::new(x.into(), y.into())).unwrap());
    builder.finish().unwrap()
}

pub fn cells(pattern: Pattern) -> Cells {
    let mut cells = Cells::new();
    let visited = pattern.for_each_run(|run| {
        cells.extend((0..run.length).map(|at| ((run.start.x + at) as i64, run.start.y as i64)));
        Ok(())
    });
    visited.unwrap();
    cells
}
