use proptest::prelude::*;

use super::Plane;
use crate::budget::Budget;
use crate::engine::{Cpu, Kernel};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::testing;

proptest! {
    #![proptest_config(testing::cases(24))]

    #[test]
    fn the_state_survives_changes_of_engine_and_collections(
        cells in testing::any_cells(),
        rule in prop::sample::select(&["Life", "B36/S23", "B3-cnqy/S23-k4r"][..]),
        calls in prop::collection::vec((0..150u64, prop::option::of(0..400_000u64), 1..40_000usize), 1..6),
    ) {
        let rule = testing::rule(rule);
        let kernel = Kernel::new(rule, Cpu::best());
        let (mut plane, mut expected) = (Plane::new(testing::tree(&cells, &testing::budget())), cells);
        for (generations, credit, forest_bytes) in calls {
            (plane.race.credit, plane.forest_bytes) = (credit.unwrap_or(0), forest_bytes);
            plane.advance(&kernel, generations).unwrap();
            expected = testing::cells_after(&expected, rule, generations);
            prop_assert_eq!(plane.population().unwrap(), expected.len() as u128);
            prop_assert_eq!(&testing::cells(Pattern::Tree(plane.tree().unwrap())), &expected);
        }
    }
}

#[test]
fn a_run_that_outgrows_its_memory_collects_and_goes_on() {
    // Andrew Trevorrow's rabbits settle at 1,744 cells.
    let rabbits = [(0, 0), (4, 0), (5, 0), (6, 0), (0, 1), (1, 1), (2, 1), (5, 1), (1, 2)].into();
    let mut plane = Plane::new(testing::tree(&rabbits, &Budget::of(4 << 20)));
    plane.advance(&Kernel::new(Rule::LIFE, Cpu::best()), 200_000).unwrap();
    assert_eq!(plane.population().unwrap(), 1744);
}
