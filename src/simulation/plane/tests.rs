use proptest::prelude::*;

use super::{Plane, Turns};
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
        calls in prop::collection::vec((1..100u64, any::<bool>()), 2..6),
    ) {
        let rule = testing::rule(rule);
        let kernel = Kernel::new(rule, Cpu::best());
        let (mut plane, mut expected) = (Plane::new(testing::tree(&cells, &testing::budget())), cells);
        for (call, (generations, collects)) in calls.into_iter().enumerate() {
            let is_hashlife = call % 2 == 1;
            const AMPLE: u64 = 1 << 40;
            plane.turns = Turns { length: AMPLE, left: AMPLE, credit: if is_hashlife { AMPLE } else { 0 }, ..plane.turns };
            plane.advance(&kernel, generations, drop).unwrap();
            prop_assert_eq!(plane.tiles.is_none(), is_hashlife);
            if collects {
                let live_nodes = plane.tree.try_clone().unwrap().forest().node_count();
                plane.max_forest_bytes = 0;
                plane.advance(&kernel, 0, drop).unwrap();
                prop_assert_eq!(plane.tree.forest().node_count(), live_nodes);
            }
            expected = testing::cells_after(&expected, rule, generations);
            prop_assert_eq!(plane.population().unwrap(), expected.len() as u128);
            prop_assert_eq!(&testing::cells(Pattern::Tree(plane.tree().unwrap())), &expected);
        }
    }

    #[test]
    fn the_state_survives_steps_that_run_out_of_work_or_room(
        cells in testing::any_cells(),
        calls in prop::collection::vec((0..150u64, 0..400_000u64, 1..40_000usize), 1..6),
    ) {
        let kernel = Kernel::new(Rule::LIFE, Cpu::best());
        let (mut plane, mut expected) = (Plane::new(testing::tree(&cells, &testing::budget())), cells);
        for (generations, credit, max_forest_bytes) in calls {
            (plane.turns.credit, plane.max_forest_bytes) = (credit, max_forest_bytes);
            plane.advance(&kernel, generations, drop).unwrap();
            expected = testing::cells_after(&expected, Rule::LIFE, generations);
            prop_assert_eq!(&testing::cells(Pattern::Tree(plane.tree().unwrap())), &expected);
        }
    }
}

#[test]
fn a_run_that_outgrows_its_memory_collects_and_goes_on() {
    // Andrew Trevorrow's rabbits settle at 1,744 cells.
    let rabbits = [(0, 0), (4, 0), (5, 0), (6, 0), (0, 1), (1, 1), (2, 1), (5, 1), (1, 2)].into();
    let forest_after = |memory| {
        let mut plane = Plane::new(testing::tree(&rabbits, &Budget::of(memory)));
        plane.advance(&Kernel::new(Rule::LIFE, Cpu::best()), 200_000, drop).unwrap();
        assert_eq!(plane.population().unwrap(), 1744);
        plane.tree.forest().bytes()
    };
    const LITTLE: usize = 4 << 20;
    assert!(forest_after(1 << 30) > LITTLE, "the run fits without a collection");
    assert!(forest_after(LITTLE) < LITTLE);
}
