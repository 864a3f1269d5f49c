//! Cycles and fates on grids, against the oracle.

use std::collections::HashMap;

use proptest::prelude::*;

use super::{Fate, World, analyze};
use crate::geometry::Topology;
use crate::rule::Rule;
use crate::testing::{self, oracle};

/// Every state up to the first that repeats, and the index of the one that it repeats.
fn history(mut board: oracle::Board, is_torus: bool, rule: Rule) -> (Vec<oracle::Board>, u64) {
    let (mut states, mut seen) = (Vec::new(), HashMap::new());
    loop {
        if let Some(first) = seen.insert(board.clone(), states.len() as u64) {
            return (states, first);
        }
        let next = oracle::next_board(&board, is_torus, |alive, around| rule.next(alive, around));
        states.push(std::mem::replace(&mut board, next));
    }
}

proptest! {
    #![proptest_config(testing::cases(256))]

    #[test]
    fn small_grids_match_a_search_that_keeps_every_state(
        width in 1..6usize, height in 1..5usize, is_torus: bool, rule in testing::any_rule(), seed: u64,
        far in 0..=1_000_000_000_000_000_000u64, slack in -2..3i64,
    ) {
        let board = oracle::soup(width, height, seed);
        let (states, first) = history(board.clone(), is_torus, rule);
        let period = states.len() as u64 - first;
        let at = |generation: u64| {
            let index = generation.checked_sub(first).map_or(generation, |since| first + since % period);
            oracle::cells_of(&states[index as usize])
        };
        let topology = if is_torus { Topology::Torus } else { Topology::Bounded };
        let start = || World::on_grid(testing::grid(&board, &testing::budget()), topology, rule);

        let mut world = start();
        world.advance(far).unwrap();
        prop_assert_eq!(testing::cells(world.pattern().unwrap()), at(far));

        for limit in [(first + period).saturating_add_signed(slack), 1 << 50] {
            let expected = match period {
                1 if at(first).is_empty() && first <= limit => (Fate::Extinct, first),
                _ if first + period > limit => (Fate::Undecided, limit),
                1 => (Fate::StillLife, first),
                _ => (Fate::Oscillator { period }, first),
            };
            let mut analysis = analyze(start(), limit).unwrap();
            prop_assert_eq!((analysis.fate, analysis.generations), expected);
            prop_assert_eq!(testing::cells(analysis.world.pattern().unwrap()), at(expected.1));
        }
    }
}
