//! What trees do without expanding, against doing it to a plain set of cells.

use proptest::prelude::*;

use super::{Pattern, Tree, TreeBuilder};
use crate::geometry::{Point, Rect};
use crate::testing::{self, oracle};

fn point((x, y): (i64, i64)) -> Point {
    Point::new(x.into(), y.into())
}

fn any_offset() -> impl Strategy<Value = i64> {
    prop_oneof![-40..40i64, -1_000_000_000_000_000_000..1_000_000_000_000_000_000i64]
}

proptest! {
    #![proptest_config(testing::cases(128))]

    #[test]
    fn figures_and_crops(cells in testing::any_cells(), window in (-70..70i64, -50..50i64, 0..90i128, 0..90i128)) {
        let tree = testing::tree(&cells, &testing::budget());
        prop_assert_eq!(tree.population().unwrap(), cells.len() as u128);
        prop_assert_eq!(tree.bounds().unwrap(), Rect::around(cells.iter().copied().map(point)));

        let window = Rect::new(point((window.0, window.1)), window.2, window.3);
        let inside = cells.into_iter().filter(|&cell| window.contains(Rect::new(point(cell), 1, 1)));
        prop_assert_eq!(testing::cells(Pattern::Tree(&tree.crop(window).unwrap())), inside.collect());
    }

    #[test]
    fn a_moved_pattern_is_known_again_and_a_changed_one_is_not(
        cells in testing::any_cells(), dx in any_offset(), dy in any_offset(), which: prop::sample::Index,
    ) {
        prop_assume!(cells.len() > 1);
        let (budget, mut moved) = (testing::budget(), testing::moved(&cells, dx, dy));
        let (earlier, later) = (testing::tree(&cells, &budget), testing::tree(&moved, &budget));
        prop_assert_eq!(testing::cells(Pattern::Tree(&later.centred_at(point((dy, dx))).unwrap())), moved.clone());
        prop_assert_eq!(later.displacement_from(&earlier).unwrap(), Some(point((dx, dy))));
        prop_assert_eq!(later.fingerprint().unwrap(), earlier.fingerprint().unwrap());

        moved.remove(&moved.iter().copied().nth(which.index(moved.len())).unwrap());
        let changed = testing::tree(&moved, &budget);
        prop_assert_eq!(changed.displacement_from(&earlier).unwrap(), None);
        prop_assert_ne!(changed.fingerprint().unwrap(), earlier.fingerprint().unwrap());
    }

    #[test]
    fn long_runs_that_overlap(runs in prop::collection::vec((-2000..2000i64, -20..20i64, 1..3000i64), 1..12)) {
        let mut builder = TreeBuilder::new(&testing::budget());
        for &(x, y, length) in &runs {
            builder.add_run(point((x, y)), length.into()).unwrap();
        }
        let expected = runs.into_iter().flat_map(|(x, y, length)| (x..x + length).map(move |x| (x, y)));
        prop_assert_eq!(testing::cells(Pattern::Tree(&builder.finish().unwrap())), expected.collect());
    }

    #[test]
    fn from_a_grid_to_a_tree_and_back(width in 1..150usize, height in 1..40usize, seed: u64, dx in -20..=0i64) {
        let board = oracle::soup(width, height, seed);
        let grid = testing::grid(&board, &testing::budget());
        prop_assert_eq!(testing::cells(Pattern::Grid(&grid)), oracle::cells_of(&board));
        let tree = Tree::from_grid(&grid, grid.area()).unwrap();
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
        testing::tree(&cells, &testing::budget()).fingerprint().unwrap()
    };
    let places: [fn(i64) -> (i64, i64); 3] = [|at| (at, 0), |at| (0, at), |at| (at << 40, 0)];
    let all = places.into_iter().flat_map(|place| [0, 1].map(|parity| fingerprint(parity, place)));
    assert_eq!(all.collect::<std::collections::BTreeSet<_>>().len(), 6);
}
