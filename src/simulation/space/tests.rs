//! Changes of engine, against the oracle.

use proptest::prelude::*;

use super::{Space, Sparse, Storage, Turns};
use crate::budget::Budget;
use crate::rule::Rule;
use crate::surface::Surface;
use crate::testing::oracle::Edges;
use crate::testing::{self, oracle};

const AMPLE: u64 = 1 << 40;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Engine {
    Dense,
    Tiles,
    HashLife,
}

impl Space {
    /// The engine that ran last.
    fn engine(&self) -> Engine {
        match &self.storage {
            Storage::Dense(_) => Engine::Dense,
            Storage::Sparse(sparse) if sparse.tiles.is_some() => Engine::Tiles,
            Storage::Sparse(_) => Engine::HashLife,
        }
    }

    fn sparse(&mut self) -> &mut Sparse {
        let Storage::Sparse(sparse) = &mut self.storage else { panic!("the cells are dense") };
        sparse
    }

    /// Rigs the accounts, so that the next call goes to `engine` by the usual way.
    fn favour(&mut self, engine: Engine) {
        self.is_always_dense = false;
        self.dense_rate = if engine == Engine::Dense { 1 } else { 1 << 20 };
        self.turns = Turns { rate: Some(1000), expected: 1000, ..Turns::new(AMPLE) };
        match (self.engine(), engine) {
            (Engine::Dense, Engine::Tiles | Engine::HashLife) => {
                self.turns.left = 0;
                self.review_dense(0, 0).unwrap();
            }
            (Engine::Tiles, Engine::Dense) => self.turns.tile_excess = AMPLE,
            _ => {}
        }
        self.turns.credit = if engine == Engine::HashLife { AMPLE } else { 0 };
    }

    fn live_cells(&mut self) -> oracle::Cells {
        let cells = testing::cells(self.pattern().unwrap());
        assert_eq!(self.population().unwrap(), cells.len() as u128);
        cells
    }
}

fn on_plane(cells: &oracle::Cells, rule: Rule, budget: &Budget) -> Space {
    Space::of_tree(testing::tree(cells, budget), Surface::PLANE, rule)
}

fn as_tree(board: &oracle::Board, edges: Edges, rule: Rule, budget: &Budget) -> Space {
    let tree = testing::tree(&oracle::cells_of(board), budget);
    Space::of_tree(tree, testing::surface(board, edges), rule)
}

/// Advances by `steps` in turn, checks the cells, and gives the engine that ended each step.
fn engines_of_run(
    mut space: Space,
    board: &oracle::Board,
    edges: Edges,
    rule: Rule,
    steps: &[u64],
) -> Vec<Engine> {
    let mut engines = Vec::new();
    for &step in steps {
        space.advance(step, drop).unwrap();
        engines.push(space.engine());
    }
    let expected = testing::board_after(board, edges, rule, steps.iter().sum());
    assert!(space.live_cells() == oracle::cells_of(&expected));
    engines
}

/// A large grid with a small soup across its corner.
fn corner_soup(seed: u64) -> oracle::Board {
    let soup = oracle::cells_of(&oracle::soup(8, 8, seed));
    testing::board(&testing::moved(&soup, -3, -3), 455, 219)
}

proptest! {
    #![proptest_config(testing::cases(160))]

    #[test]
    fn a_grid_survives_every_change_of_engine(
        (mut board, edges) in testing::with_any_edges(testing::any_sparse_board()), rule in testing::plane_rule(),
        calls in prop::collection::vec((prop::sample::select(&[Engine::Dense, Engine::Tiles, Engine::HashLife][..]), 1..14u64), 2..7),
    ) {
        let mut space = as_tree(&board, edges, rule, &testing::budget());
        for (engine, generations) in calls {
            space.favour(engine);
            space.advance(generations, drop).unwrap();
            prop_assert_eq!(space.engine(), engine);
            board = testing::board_after(&board, edges, rule, generations);
            prop_assert_eq!(space.live_cells(), oracle::cells_of(&board));
        }
    }
}

proptest! {
    #![proptest_config(testing::cases(4))]

    #[test]
    fn a_quiet_board_leaves_the_dense_engine(seed: u64, edges in testing::common_edges()) {
        let board = corner_soup(seed);
        let grid = testing::grid(&board, &testing::budget());
        let space = Space::of_grid(grid, testing::surface(&board, edges), Rule::LIFE);
        prop_assert_eq!(engines_of_run(space, &board, edges, Rule::LIFE, &[1, 24]), [Engine::Dense, Engine::Tiles]);
    }

    #[test]
    fn b0_is_always_dense(seed: u64, edges in testing::common_edges()) {
        let board = corner_soup(seed);
        let rule = testing::rule("B013/S23");
        let space = as_tree(&board, edges, rule, &testing::budget());
        prop_assert_eq!(engines_of_run(space, &board, edges, rule, &[1, 20]), [Engine::Dense; 2]);
    }

    #[test]
    fn a_board_stays_dense_if_tiles_would_not_fit(edges in testing::common_edges()) {
        let block = |at: i64| [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| (at % 32 * 16 + x + 2, at / 32 * 16 + y + 2));
        let board = testing::board(&(0..512).flat_map(block).collect(), 519, 259);
        for (memory, engine) in [(4 << 20, Engine::Tiles), (128 << 10, Engine::Dense)] {
            let grid = testing::grid(&board, &Budget::of(memory));
            let mut space = Space::of_grid(grid, testing::surface(&board, edges), Rule::LIFE);
            space.anticipate(1000);
            prop_assert_eq!(engines_of_run(space, &board, edges, Rule::LIFE, &[20]), [engine]);
        }
    }
}

#[test]
fn an_explosion_leaves_the_tiles() {
    let board = corner_soup(1);
    let rule = testing::rule("B1/S1");
    let space = as_tree(&board, Edges::Torus, rule, &testing::budget());
    assert_eq!(
        engines_of_run(space, &board, Edges::Torus, rule, &[8, 130]),
        [Engine::Tiles, Engine::Dense]
    );
}

#[test]
fn a_busy_but_regular_torus_goes_to_hashlife() {
    // Ten in a row become a pentadecathlon, of period 15, which never lets a tile sleep.
    let row = |at: i64| (0..10).map(move |x| (at % 8 * 32 + x + 8, at / 8 * 16 + 8));
    let board = testing::board(&(0..128).flat_map(row).collect(), 256, 256);
    let grid = testing::grid(&board, &testing::budget());
    let mut space = Space::of_grid(grid, testing::surface(&board, Edges::Torus), Rule::LIFE);
    space.advance(2 + 15 * 20_000, drop).unwrap();
    assert_eq!(space.engine(), Engine::HashLife);
    let expected = testing::board_after(&board, Edges::Torus, Rule::LIFE, 2);
    assert!(space.live_cells() == oracle::cells_of(&expected));
}

proptest! {
    #![proptest_config(testing::cases(24))]

    #[test]
    fn the_plane_survives_changes_of_engine(
        mut cells in testing::any_cells(),
        rule in prop::sample::select(&["Life", "B36/S23", "B3-cnqy/S23-k4r"][..]),
        calls in prop::collection::vec(1..100u64, 2..6),
    ) {
        let rule = testing::rule(rule);
        let mut space = on_plane(&cells, rule, &testing::budget());
        for (generations, engine) in calls.into_iter().zip([Engine::Tiles, Engine::HashLife].into_iter().cycle()) {
            space.favour(engine);
            space.advance(generations, drop).unwrap();
            prop_assert_eq!(space.engine(), engine);
            cells = testing::cells_after(&cells, rule, generations);
            prop_assert_eq!(&space.live_cells(), &cells);
        }
    }

    #[test]
    fn the_plane_survives_steps_that_run_out_of_work_or_room(
        mut cells in testing::any_cells(),
        calls in prop::collection::vec((0..150u64, 0..400_000u64, 1..40_000usize), 1..6),
    ) {
        let mut space = on_plane(&cells, Rule::LIFE, &testing::budget());
        for (generations, credit, max_bytes) in calls {
            space.turns.credit = credit;
            space.sparse().hashlife.max_bytes = max_bytes;
            space.advance(generations, drop).unwrap();
            cells = testing::cells_after(&cells, Rule::LIFE, generations);
            prop_assert_eq!(&space.live_cells(), &cells);
        }
    }

    #[test]
    fn a_grid_survives_steps_that_run_out_of_work_or_room(
        (board, edges) in testing::with_any_edges(testing::any_sparse_board()),
        generations in 1..150u64, credit in 0..400_000u64, max_bytes in 1..40_000usize,
    ) {
        let mut space = as_tree(&board, edges, Rule::LIFE, &testing::budget());
        space.favour(Engine::HashLife);
        space.turns.credit = credit;
        space.sparse().hashlife.max_bytes = max_bytes;
        engines_of_run(space, &board, edges, Rule::LIFE, &[generations]);
    }
}

#[test]
fn tiles_that_outgrow_their_memory_give_way_to_hashlife() {
    // By Edward Fredkin's rule, one cell has become nine after any power of two generations.
    let mut space = on_plane(&[(0, 0)].into(), testing::rule("B1357/S02468"), &Budget::of(1 << 20));
    space.favour(Engine::Tiles);
    space.advance(4096, drop).unwrap();
    assert_eq!((space.engine(), space.population().unwrap()), (Engine::HashLife, 9));
}

#[test]
fn a_run_that_outgrows_its_memory_collects_and_goes_on() {
    // Andrew Trevorrow's rabbits settle at 1,744 cells.
    let rabbits = [(0, 0), (4, 0), (5, 0), (6, 0), (0, 1), (1, 1), (2, 1), (5, 1), (1, 2)].into();
    for (memory, collects) in [(1 << 30, false), (2 << 20, true)] {
        let mut space = on_plane(&rabbits, Rule::LIFE, &Budget::of(memory));
        space.advance(200_000, drop).unwrap();
        assert_eq!(space.population().unwrap(), 1744);
        assert_eq!(space.sparse().hashlife.collections > 0, collects);
        assert!(space.budget().held() <= memory / 4 * 3);
    }
}
