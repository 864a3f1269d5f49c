//! Every engine, on every instruction set that this processor has, against the oracle.

use std::sync::Arc;

use proptest::prelude::*;

use super::dense::{self, Lockstep, Tuning};
use super::hashlife::{HashLife, StepError};
use super::tiles::Tiles;
use super::vector::Isa;
use super::{Cpu, Kernel};
use crate::budget::{Buffer, Supervisor};
use crate::geometry::{Point, Rect};
use crate::pattern::{Pattern, Stack, Tree};
use crate::rule::Rule;
use crate::surface::Surface;
use crate::testing::oracle::Edges;
use crate::testing::{self, common_edges, oracle};

/// AVX-512's width and three-input gate in plain code, so that any machine tests what they change.
impl Isa for pulp::Scalar512b {
    const HAS_TERNARY: bool = true;

    fn shift_left(self, bits: Self::u64s, by: u32) -> Self::u64s {
        bytemuck::cast(bytemuck::cast::<_, [u64; 8]>(bits).map(|lane| lane.unbounded_shl(by)))
    }

    fn shift_right(self, bits: Self::u64s, by: u32) -> Self::u64s {
        bytemuck::cast(bytemuck::cast::<_, [u64; 8]>(bits).map(|lane| lane.unbounded_shr(by)))
    }

    #[inline(never)]
    fn ternary<const TABLE: i32>(self, inputs: [Self::u64s; 3]) -> Option<Self::u64s> {
        let [a, b, c] = inputs.map(bytemuck::cast::<_, [u64; 8]>);
        let lanes: [u64; 8] = std::array::from_fn(|at| {
            let literal = |bits: u64, on: i32| if on == 0 { !bits } else { bits };
            let term =
                |row| literal(a[at], row & 4) & literal(b[at], row & 2) & literal(c[at], row & 1);
            (0..8).filter(|row| TABLE >> row & 1 == 1).map(term).sum()
        });
        Some(bytemuck::cast(lanes))
    }
}

/// A supervisor that lends as many workers as a job asks for.
struct EndlessWorkers;

impl Supervisor for EndlessWorkers {
    fn lend_worker(&self) -> Option<Box<dyn Send>> {
        Some(Box::new(()))
    }
}

/// The rule's kernel for each instruction set, with the set's name.
fn kernels(rule: Rule) -> impl Iterator<Item = (&'static str, Kernel)> {
    let cpus = Cpu::available().chain([Cpu::Emulated(pulp::Scalar512b)]);
    cpus.map(move |cpu| (cpu.name(), Kernel::new(rule, cpu)))
}

/// Holds the dense engine to the oracle: the cells at the end, and the population on the way.
fn check_grid(board: &oracle::Board, edges: Edges, rule: Rule, generations: u64, tuning: Tuning) {
    let budget = testing::budget();
    let mut later = board.clone();
    let mut populations = Vec::new();
    for _ in 0..generations {
        later = testing::board_after(&later, edges, rule, 1);
        populations.push(oracle::cells_of(&later).len() as u64);
    }
    let expected = testing::grid(&later, &budget);
    let surface = testing::surface(board, edges);
    budget.supervise(Arc::new(EndlessWorkers));
    for (cpu, kernel) in kernels(rule) {
        let mut grid = testing::grid(board, &budget);
        dense::advance(&mut grid, surface, &kernel, generations, tuning, drop).unwrap();
        let size = (grid.width(), grid.height());
        assert!(
            grid.words() == expected.words(),
            "{cpu}: {size:?} {edges:?} {rule} {generations} {tuning:?}"
        );
        if !surface.topology().is_common() {
            continue;
        }
        let mut grid = testing::grid(board, &budget);
        assert_eq!(
            dense::advance_counting(&mut grid, surface, &kernel, generations, tuning).unwrap(),
            populations
        );
        assert!(grid.words() == expected.words(), "{cpu}: counting");
    }
}

/// A number that is a multiple of `unit`, or one more or less than that.
fn near_multiple(unit: usize, most: usize) -> impl Strategy<Value = usize> {
    (0..=most, 0..3usize).prop_map(move |(count, offset)| (count * unit + offset).max(2) - 1)
}

fn any_soup() -> impl Strategy<Value = oracle::Board> {
    let side = || prop_oneof![1..9usize, 9..80usize];
    (side(), side(), any::<u64>())
        .prop_map(|(width, height, seed)| oracle::soup(width, height, seed))
}

/// A pattern, where it lives, and the oracle's cells after some generations.
#[derive(Debug)]
enum Case {
    Plane(oracle::Cells),
    /// A tube or a strip, in the oracle's coordinates.
    Endless(oracle::Cells, Edges, oracle::Size),
    /// A board, with the centre of its tree, which decides how tiles and nodes lie across the edge.
    Grid(oracle::Board, Edges, Point),
}

impl Case {
    fn any() -> impl Strategy<Value = Self> {
        let centre = (-70..70i128, -70..70i128).prop_map(|(x, y)| Point::new(x, y));
        let on_a_grid = (testing::with_any_edges(testing::any_sparse_board()), centre);
        let endless = |(board, edges, is_upright): (oracle::Board, Edges, bool)| {
            let size =
                if is_upright { (board[0].len() as i64, 0) } else { (0, board.len() as i64) };
            Self::Endless(oracle::cells_of(&board), edges, size)
        };
        prop_oneof![
            1 => testing::any_cells().prop_map(Self::Plane),
            1 => (testing::any_sparse_board(), common_edges(), any::<bool>()).prop_map(endless),
            5 => on_a_grid.prop_map(|((board, edges), centre)| Self::Grid(board, edges, centre)),
        ]
    }

    fn start(&self) -> (Tree, Surface) {
        let tree = |cells: &_| testing::tree(cells, &testing::budget());
        match self {
            Self::Plane(cells) => (tree(cells), Surface::PLANE),
            &Self::Endless(ref cells, edges, size) => {
                (tree(&centred(cells, size)), testing::surface_of_size(edges, size))
            }
            Self::Grid(board, edges, centre) => (
                tree(&oracle::cells_of(board)).centred_at(*centre).unwrap(),
                testing::surface(board, *edges),
            ),
        }
    }

    fn after(&self, rule: Rule, generations: u64) -> oracle::Cells {
        match self {
            Self::Plane(cells) => testing::cells_after(cells, rule, generations),
            &Self::Endless(ref cells, edges, size) => {
                let next = |alive, around| rule.next(alive, around);
                let mut cells = cells.clone();
                for _ in 0..generations {
                    cells = oracle::next_cells_on(&cells, edges, size, next);
                }
                centred(&cells, size)
            }
            Self::Grid(board, edges, _) => {
                oracle::cells_of(&testing::board_after(board, *edges, rule, generations))
            }
        }
    }
}

/// The oracle's cells on an endless surface, moved to where lifed has them: about the origin.
fn centred(cells: &oracle::Cells, (width, height): oracle::Size) -> oracle::Cells {
    testing::moved(cells, -width / 2, -height / 2)
}

#[test]
fn conways_network_is_right_for_all_512_neighbourhoods() {
    // Side by side, with a dead column between. Both triples of a pair get a turn as the middle.
    let cell = |x: usize, y: usize| u8::from(x % 5 < 3 && (x / 5) >> (3 * y + x % 5) & 1 == 1);
    let board: oracle::Board = (0..3).map(|y| (0..512 * 5).map(|x| cell(x, y)).collect()).collect();
    for indent in 0..2 {
        let board = board.iter().map(|row| [&vec![0; indent][..], row].concat()).collect();
        let budget = testing::budget();
        let expected =
            testing::grid(&oracle::next_board(&board, Edges::Walls, oracle::life), &budget);
        for (cpu, kernel) in kernels(Rule::LIFE) {
            let mut grid = testing::grid(&board, &budget);
            dense::advance(
                &mut grid,
                testing::surface(&board, Edges::Walls),
                &kernel,
                1,
                Tuning::DEFAULT,
                drop,
            )
            .unwrap();
            assert!(grid.words() == expected.words(), "{cpu}");
        }
    }
}

#[test]
fn every_tiny_grid_and_every_thin_one() {
    let mut sizes = Vec::new();
    for width in 1..=9 {
        sizes.extend((1..=9).map(|height| (width, height)));
    }
    for length in [63, 64, 65, 127, 128, 129, 255, 256, 257, 511, 512, 513] {
        sizes.extend([(1, length), (length, 1), (length, 2)]);
    }
    for (width, height) in sizes {
        let board = oracle::soup(width, height, 7);
        for (edges, rule) in [(Edges::Walls, "B0134/S125"), (Edges::Torus, "B135/S0234")] {
            check_grid(&board, edges, testing::rule(rule), 5, Tuning::DEFAULT);
        }
    }
}

proptest! {
    #![proptest_config(testing::cases(64))]

    #[test]
    fn grids_at_word_and_vector_boundaries(
        width in prop_oneof![near_multiple(64, 9), 1..400usize],
        height in near_multiple(4, 9),
        edges in common_edges(), rule in testing::any_rule(), generations in 0..30u64, seed: u64,
    ) {
        check_grid(&oracle::soup(width, height, seed), edges, rule, generations, Tuning::DEFAULT);
    }

    #[test]
    fn grids_with_shifted_and_turned_edges(
        (board, edges) in testing::with_any_edges(any_soup()), rule in testing::any_rule(), generations in 0..70u64,
    ) {
        check_grid(&board, edges, rule, generations, Tuning::DEFAULT);
    }

    #[test]
    fn grids_wider_than_one_transposition(
        width in prop_oneof![near_multiple(4096, 2), 4000..9000usize], height in 1..6usize,
        edges in common_edges(), rule in testing::any_rule(), generations in 1..5u64, seed: u64,
    ) {
        check_grid(&oracle::soup(width, height, seed), edges, rule, generations, Tuning::DEFAULT);
    }

    #[test]
    fn grids_in_many_bands_passes_and_threads(
        width in 1..140usize, height in 1..150usize,
        edges in common_edges(), rule in testing::any_rule(), generations in 1..20u64, seed: u64,
        max_depth in 1..9usize, band_depths in 1..25usize, cache_words in 1..200usize, thread_words in 1..400usize,
    ) {
        let tuning = Tuning { max_depth, band_depths, cache_words, thread_words, ..Tuning::DEFAULT };
        check_grid(&oracle::soup(width, height, seed), edges, rule, generations, tuning);
    }

    #[test]
    fn flat_grids_in_panels(
        width in prop_oneof![near_multiple(64, 6), 130..400usize], height in 1..4usize, panel_words in 1..3usize,
        edges in common_edges(), rule in testing::any_rule(), generations in near_multiple(64, 1), seed: u64,
    ) {
        let tuning = Tuning { panel_words, ..Tuning::DEFAULT };
        check_grid(&oracle::soup(width, height, seed), edges, rule, generations as u64, tuning);
    }
}

proptest! {
    #![proptest_config(testing::cases(256))]

    #[test]
    fn tiles_in_steps_of_any_length(
        case in Case::any(), rule in testing::plane_rule(), steps in prop::collection::vec(prop_oneof![0..11u64, 11..40u64], 1..4),
    ) {
        let expected = case.after(rule, steps.iter().sum());
        for (cpu, kernel) in kernels(rule) {
            let (mut tree, surface) = case.start();
            let mut tiles = Tiles::load(&tree, surface, &kernel).unwrap();
            for &step in &steps {
                prop_assert_eq!(tiles.advance(&kernel, step, u64::MAX, usize::MAX).unwrap().generations, step);
            }
            tiles.save(&mut tree).unwrap();
            prop_assert_eq!(tiles.population().unwrap(), expected.len() as u128);
            let points = expected.iter().map(|&(x, y)| Point::new(x.into(), y.into()));
            prop_assert_eq!(tiles.bounds().unwrap(), Rect::around(points));
            let mut listed = Buffer::new(tree.budget());
            tiles.for_each_cell(|cell| listed.push((cell.x as i64, cell.y as i64))).unwrap();
            listed.sort_unstable();
            prop_assert!(listed.iter().eq(&expected));
            prop_assert_eq!(&testing::cells(Pattern::Tree(&tree)), &expected, "{}", cpu);
        }
    }

    #[test]
    fn hashlife_in_steps_of_any_length_and_after_giving_up(
        case in Case::any(), rule in testing::plane_rule(), steps in prop::collection::vec(1..19u64, 1..3),
        has_collected: bool,
    ) {
        let expected = case.after(rule, steps.iter().sum());
        for (cpu, kernel) in kernels(rule) {
            let (tree, surface) = case.start();
            let mut hashlife = HashLife::new(tree, surface);
            let longest = kernel.longest_step(surface);
            for step in steps.iter().flat_map(|&step| vec![step.min(longest); step.div_ceil(longest) as usize]) {
                // That also brings the larger base case into use.
                if has_collected {
                    hashlife.collect_garbage(&mut [], 1 << 20).unwrap();
                }
                let mut allowances = (0..).step_by(5000);
                while let Err(stop) = hashlife.advance(&kernel, step, &mut allowances.next().unwrap()) {
                    prop_assert!(matches!(stop, StepError::OutOfWork));
                }
            }
            prop_assert_eq!(&testing::cells(Pattern::Tree(&hashlife.tree)), &expected, "{}", cpu);
        }
    }
}

/// Advances boards of one size in lockstep, and holds each to the oracle.
fn check_lockstep(boards: &[oracle::Board], edges: Edges, rule: Rule, generations: u64) {
    let budget = testing::budget();
    let surface = testing::surface(&boards[0], edges);
    let words_per_board = (boards[0].len() * boards[0][0].len()).div_ceil(64);
    let stack_after = |generations| {
        let mut words = vec![0; boards.len() * words_per_board];
        for (board, words) in boards.iter().zip(words.chunks_mut(words_per_board)) {
            let later = testing::board_after(board, edges, rule, generations);
            Stack::store(&testing::grid(&later, &budget), words).unwrap();
        }
        words
    };
    let expected = stack_after(generations);
    for (cpu, kernel) in kernels(rule) {
        let mut words = stack_after(0);
        let mut lockstep = Lockstep::new(surface, kernel, &budget).unwrap();
        lockstep.load(&words);
        lockstep.advance(generations).unwrap();
        lockstep.store(&mut words, words_per_board);
        assert!(words == expected, "{cpu}: {edges:?} {rule} {generations}");
    }
}

proptest! {
    #![proptest_config(testing::cases(256))]

    /// So many rules give each term of `Totals` each function that it can have.
    #[test]
    fn birth_and_survival_rules_on_grids_and_in_lockstep(
        rule in "B0?1?2?3?4?5?6?7?8?/S0?1?2?3?4?5?6?7?8?",
        width in 129..200usize, height in 3..12usize, edges in common_edges(), seed: u64,
    ) {
        let rule = testing::rule(&rule);
        check_grid(&oracle::soup(width, height, seed), edges, rule, 2, Tuning::DEFAULT);
        let boards = [0, 1, 2].map(|board| oracle::soup(width / 8, height, seed ^ board));
        check_lockstep(&boards, edges, rule, 2);
    }
}

#[test]
fn tiles_drop_the_trail_of_a_glider() {
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].into();
    let mut tree = testing::tree(&glider, &testing::budget());
    let kernel = Kernel::new(Rule::LIFE, Cpu::best());
    let mut tiles = Tiles::load(&tree, Surface::PLANE, &kernel).unwrap();
    tiles.advance(&kernel, 400_000, u64::MAX, usize::MAX).unwrap();
    tiles.save(&mut tree).unwrap();
    assert_eq!(testing::cells(Pattern::Tree(&tree)), testing::moved(&glider, 100_000, 100_000));
    assert!(tiles.len() < 300, "{} tiles", tiles.len());
}

#[test]
fn tiles_stop_when_their_work_is_used_up() {
    let glider = [(11, 5), (12, 6), (10, 7), (11, 7), (12, 7)].into();
    let tree = testing::tree(&glider, &testing::budget());
    let kernel = Kernel::new(Rule::LIFE, Cpu::best());
    let load = || Tiles::load(&tree, Surface::PLANE, &kernel).unwrap();
    let first = load().advance(&kernel, 8, u64::MAX, usize::MAX).unwrap();
    assert_eq!(first.generations, 8);
    assert_eq!(load().advance(&kernel, 1000, first.work, usize::MAX).unwrap(), first);
}

#[test]
fn what_dies_in_the_first_step_does_not_come_back_from_an_old_phase() {
    let block_and_a_far_cell = [(0, 0), (1, 0), (0, 1), (1, 1), (5, 20)].into();
    for rule in ["B3/S23", "B3/S2-i34q"].map(testing::rule) {
        for generations in 1..20 {
            let tree = testing::tree(&block_and_a_far_cell, &testing::budget());
            let kernel = Kernel::new(rule, Cpu::best());
            let mut tiles = Tiles::load(&tree, Surface::PLANE, &kernel).unwrap();
            tiles.advance(&kernel, generations, u64::MAX, usize::MAX).unwrap();
            assert_eq!(tiles.population().unwrap(), 4, "{rule} {generations}");
        }
    }
}
