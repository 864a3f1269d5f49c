//! What trees do without expanding, against doing it to a plain set of cells.

use proptest::prelude::*;

use super::{Pattern, RowBuilder, Tree, TreeBuilder};
use crate::geometry::{Point, Rect};
use crate::testing::{self, oracle};

fn point((x, y): (i64, i64)) -> Point {
    Point::new(x.into(), y.into())
}

fn fingerprint(tree: &Tree) -> u64 {
    Pattern::Tree(tree).fingerprint(tree.bounds().unwrap().corner()).unwrap()
}

fn any_offset() -> impl Strategy<Value = i64> {
    prop_oneof![-40..40i64, -1_000_000_000_000_000_000..1_000_000_000_000_000_000i64]
}

fn any_descent() -> impl Strategy<Value = i64> {
    prop_oneof![8 => 0..2i64, 2 => 0..40i64, 1 => 0..1i64 << 50]
}

fn any_gap() -> impl Strategy<Value = i64> {
    prop_oneof![4 => 0..3i64, 4 => 0..70i64, 1 => 0..1i64 << 50]
}

fn cells_of_word(x: i64, y: i64, bits: u64) -> impl Iterator<Item = (i64, i64)> {
    (0..64).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| (x + bit, y))
}

proptest! {
    #![proptest_config(testing::cases(128))]

    #[test]
    fn figures_and_crops(
        cells in testing::any_cells(), corner in (-70..70i64, -50..50i64), width in 0..90i128, height in 0..90i128,
    ) {
        let tree = testing::tree(&cells, &testing::budget());
        prop_assert_eq!(tree.population().unwrap(), cells.len() as u128);
        prop_assert_eq!(tree.bounds().unwrap(), Rect::around(cells.iter().copied().map(point)));

        let window = Rect::new(point(corner), width, height);
        let inside = cells.into_iter().filter(|&cell| window.contains(Rect::new(point(cell), 1, 1)));
        prop_assert_eq!(testing::cells(Pattern::Tree(&tree.crop(window).unwrap())), inside.collect());
    }

    #[test]
    fn a_moved_pattern_is_known_again_and_a_changed_one_is_not(
        cells in testing::any_cells(), dx in any_offset(), dy in any_offset(), which: prop::sample::Index,
    ) {
        prop_assume!(cells.len() > 1);
        let budget = testing::budget();
        let mut moved = testing::moved(&cells, dx, dy);
        let earlier = testing::tree(&cells, &budget);
        let later = testing::tree(&moved, &budget);
        prop_assert_eq!(testing::cells(Pattern::Tree(&later.centred_at(point((dy, dx))).unwrap())), moved.clone());
        prop_assert_eq!(later.displacement_from(&earlier).unwrap(), Some(point((dx, dy))));
        prop_assert_eq!(fingerprint(&later), fingerprint(&earlier));

        moved.remove(&moved.iter().copied().nth(which.index(moved.len())).unwrap());
        let changed = testing::tree(&moved, &budget);
        prop_assert_eq!(changed.displacement_from(&earlier).unwrap(), None);
        prop_assert_ne!(fingerprint(&changed), fingerprint(&earlier));
    }

    #[test]
    fn words_that_overlap_in_any_order(
        words in prop::collection::vec((-100..100i64, -20..20i64, any::<u64>()), 0..30),
    ) {
        let mut builder = TreeBuilder::new(&testing::budget());
        for &(x, y, bits) in &words {
            builder.add_bits(point((x, y)), bits).unwrap();
        }
        let expected = words.into_iter().flat_map(|(x, y, bits)| cells_of_word(x, y, bits));
        prop_assert_eq!(testing::cells(Pattern::Tree(&builder.finish().unwrap())), expected.collect());
    }

    #[test]
    fn runs_and_words_in_reading_order(
        left in any_offset(), top in any_offset(),
        pieces in prop::collection::vec((any_descent(), any_gap(), 1..300i64, any::<Option<u64>>()), 0..40),
    ) {
        let mut builder = RowBuilder::new(&testing::budget()).unwrap();
        let (mut x, mut y) = (left, top);
        let mut expected = oracle::Cells::new();
        for (descent, gap, length, word) in pieces {
            if descent > 0 {
                x = left;
                y += descent;
            }
            x += gap;
            if let Some(bits) = word {
                builder.add_bits(point((x, y)), bits).unwrap();
                expected.extend(cells_of_word(x, y, bits));
                x += 64;
            } else {
                builder.add_run(point((x, y)), length.into()).unwrap();
                expected.extend((x..x + length).map(|x| (x, y)));
                x += length;
            }
        }
        prop_assert_eq!(testing::cells(Pattern::Tree(&builder.finish().unwrap())), expected);
    }

    #[test]
    fn from_a_grid_to_a_tree_and_back(width in 1..150usize, height in 1..40usize, seed: u64, dx in -20..=0i64) {
        let board = oracle::soup(width, height, seed);
        let grid = testing::grid(&board, &testing::budget());
        prop_assert_eq!(testing::cells(Pattern::Grid(&grid)), oracle::cells_of(&board));
        let tree = Tree::from_grid(&grid, grid.area()).unwrap();
        let as_grid = Pattern::Grid(&grid);
        let as_tree = Pattern::Tree(&tree);
        prop_assert!(as_grid.equals(as_tree).unwrap());
        prop_assert_eq!(as_grid.fingerprint(point((dx, 3))).unwrap(), as_tree.fingerprint(point((dx, 3))).unwrap());
        let wider = tree.to_grid(Rect { left: dx.into(), ..grid.area() }).unwrap();
        prop_assert_eq!(testing::cells(Pattern::Grid(&wider)), testing::moved(&oracle::cells_of(&board), -dx, 0));
    }
}

/// Such pairs have the same polynomial hash modulo 2^64, whatever its bases.
#[test]
fn the_thue_morse_sequence_and_its_complement_have_different_fingerprints() {
    let fingerprint = |parity: u32, place: fn(i64) -> (i64, i64)| {
        let chosen = (0..4096i64).filter(|at| at.count_ones() % 2 == parity);
        let cells = chosen.chain([-1, 4096]).map(place).collect();
        fingerprint(&testing::tree(&cells, &testing::budget()))
    };
    let places: [fn(i64) -> (i64, i64); 3] = [|at| (at, 0), |at| (0, at), |at| (at << 40, 0)];
    let all = places.into_iter().flat_map(|place| [0, 1].map(|parity| fingerprint(parity, place)));
    assert_eq!(all.collect::<std::collections::BTreeSet<_>>().len(), 6);
}
