//! Cycles and fates, against the oracle.

use std::collections::HashMap;

use proptest::prelude::*;

use super::fate::Fate;
use super::{SearchLimits, analyze};
use crate::geometry::Point;
use crate::rule::Rule;
use crate::simulation::{Cycle, World};
use crate::surface::Surface;
use crate::testing::{self, oracle};

/// Every state up to the first that repeats, and the index of the one that it repeats.
fn history(
    mut board: oracle::Board,
    edges: oracle::Edges,
    rule: Rule,
) -> (Vec<oracle::Board>, u64) {
    let mut states = Vec::new();
    let mut seen = HashMap::new();
    loop {
        if let Some(first) = seen.insert(board.clone(), states.len() as u64) {
            return (states, first);
        }
        let next = oracle::next_board(&board, edges, |alive, around| rule.next(alive, around));
        states.push(std::mem::replace(&mut board, next));
    }
}

/// Gives `world` a fingerprint that tells nothing, or next to nothing.
fn blind(mut world: World, sees_parity: bool) -> World {
    world.hash_pattern = match sees_parity {
        true => |pattern, _| Ok(pattern.population()? as u64 % 2),
        false => |_, _| Ok(0),
    };
    world
}

fn within(max_generations: u64) -> SearchLimits {
    SearchLimits { max_generations, max_population: u128::MAX }
}

fn tiny_boards() -> impl Strategy<Value = oracle::Board> {
    (1..6usize, 1..5usize, any::<u64>())
        .prop_map(|(width, height, seed)| oracle::soup(width, height, seed))
}

/// Counts of every magnitude, and many where a run first looks for a cycle.
fn any_count() -> impl Strategy<Value = u64> {
    let of_any_magnitude =
        (0..=1_000_000_000_000_000_000u64, 0..60u32).prop_map(|(count, shift)| count >> shift);
    prop_oneof![of_any_magnitude, 8000..40_000u64]
}

proptest! {
    #![proptest_config(testing::cases(256))]

    #[test]
    fn small_grids_match_a_search_that_keeps_every_state(
        (board, edges) in testing::with_any_edges(tiny_boards()), rule in testing::any_rule(),
        far in any_count(), blindness: Option<bool>, slack in -2..3i64,
    ) {
        let (states, first) = history(board.clone(), edges, rule);
        let period = states.len() as u64 - first;
        let at = |generation: u64| {
            let index = generation.checked_sub(first).map_or(generation, |since| first + since % period);
            oracle::cells_of(&states[index as usize])
        };
        let start = || {
            let world = World::of_grid(testing::grid(&board, &testing::budget()), testing::surface(&board, edges), rule);
            blindness.into_iter().fold(world, blind)
        };

        let mut world = start();
        world.advance(far).unwrap();
        prop_assert_eq!(testing::cells(world.pattern().unwrap()), at(far));
        prop_assert_eq!(world.generation(), far);

        for limit in [(first + period).saturating_add_signed(slack), 1 << 50] {
            let expected = match period {
                1 if at(first).is_empty() && first <= limit => (Fate::Extinct, first),
                _ if first + period > limit => (Fate::Undecided, limit),
                1 => (Fate::StillLife, first),
                _ => (Fate::Oscillator { period }, first),
            };
            let mut analysis = analyze(start(), within(limit)).unwrap();
            prop_assert_eq!((analysis.fate, analysis.world.generation()), expected);
            prop_assert_eq!(testing::cells(analysis.world.pattern().unwrap()), at(expected.1));
        }
    }
}

#[test]
fn a_useless_fingerprint_changes_no_fate_on_the_plane() {
    let row = |length: i64| (0..length).map(|x| (x, 0)).collect::<oracle::Cells>();
    let glider: oracle::Cells = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].into();
    let b_heptomino = [(0, 0), (2, 0), (3, 0), (0, 1), (1, 1), (2, 1), (1, 2)].into();
    // The periods and the B-heptomino's lifespan are the Life Lexicon's.
    for (cells, limit, fate, generation) in [
        (row(2), 100, Fate::Extinct, 1),
        (row(3), 2, Fate::Oscillator { period: 2 }, 0),
        (row(3), 1, Fate::Undecided, 1),
        // Ten in a row become a pentadecathlon.
        (row(10), 1000, Fate::Oscillator { period: 15 }, 2),
        (glider, 1000, Fate::Spaceship(Cycle { period: 4, displacement: Point::new(1, 1) }), 0),
        (b_heptomino, 1000, Fate::Debris, 148),
    ] {
        for sees_parity in [false, true] {
            let world = World::of_tree(
                testing::tree(&cells, &testing::budget()),
                Surface::PLANE,
                Rule::LIFE,
            );
            let analysis = analyze(blind(world, sees_parity), within(limit)).unwrap();
            assert_eq!((analysis.fate, analysis.world.generation()), (fate, generation));
        }
    }
}
