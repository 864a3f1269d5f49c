//! What the population hints about a pattern's fate. A hint says where to look, and proves nothing.
//!
//! The population of debris is a sum of periodic sequences, one for each object. The sum may take
//! for ever to repeat, but it obeys a linear recurrence whose order is at most the sum of the
//! different periods. Chaos obeys no such recurrence.

use crate::budget::Budget;
use crate::cost::{self, Work};
use crate::error::Result;
use crate::modular::{add, multiply, reduce, subtract};
use crate::simulation::World;

/// A multiple of the commonest periods, which then add nothing to the recurrence.
const SAMPLE_INTERVAL: u64 = 12;
/// Any 2n terms fit a recurrence of order n, so this many more must confirm it.
const CONFIRMING_TERMS: usize = 8;
/// A population that is this many times its first sample is exploding, and not worth following.
const EXPLOSION: u128 = 16;
/// A smaller population may swing widely with the phases of a few objects.
const LARGE: u128 = 10_000;

/// Whether the population is large, and has risen by over a quarter since it was `earlier`.
pub fn plainly_grows(population: u128, earlier: u128) -> bool {
    population > LARGE && population > earlier + earlier / 4
}

/// Whether the population looks like that of still lifes, oscillators and spaceships, through the
/// next `generations`.
pub fn looks_settled(world: &mut World, generations: u64) -> Result<bool> {
    let mut world = world.try_clone()?;
    let first = world.population()?;
    let (mut last, mut changes) = (first, Vec::new());
    for _ in 0..generations / SAMPLE_INTERVAL {
        world.compute(SAMPLE_INTERVAL)?;
        let population = world.population()?;
        if population / EXPLOSION > first {
            return Ok(false);
        }
        changes.push(subtract(reduce(population), reduce(last)));
        last = population;
    }
    is_periodic_about_zero(&changes, world.budget())
}

/// Whether `terms` seem to be a sum of periodic sequences whose mean is 0.
fn is_periodic_about_zero(terms: &[u64], budget: &Budget) -> Result<bool> {
    let coefficients = shortest_recurrence(terms, budget)?;
    let order = coefficients.len() - 1;
    let is_confirmed = 2 * order + CONFIRMING_TERMS <= terms.len();
    // If the last coefficient is 0, the first terms do not obey the recurrence.
    let holds_from_the_start = coefficients[order] != 0;
    // If the coefficients add up to 0, a constant obeys the recurrence: the terms have a trend.
    let has_trend = coefficients.into_iter().fold(0, add) == 0;
    Ok(is_confirmed && holds_from_the_start && !has_trend)
}

/// The fewest coefficients c for which `c[0] * terms[n] + c[1] * terms[n - 1] + ...` is always 0,
/// by the algorithm of Elwyn Berlekamp and James Massey.
fn shortest_recurrence(terms: &[u64], budget: &Budget) -> Result<Vec<u64>> {
    let mut current = vec![1];
    // The recurrence from before it last grew, its error then, and how many terms ago that was.
    let (mut previous, mut previous_error, mut age) = (vec![1], 1, 0);
    for n in 0..terms.len() {
        budget.spend(cost::analysis::COEFFICIENT * current.len() as Work)?;
        age += 1;
        let products = current.iter().zip(terms[..=n].iter().rev());
        let error = products.map(|(&coefficient, &term)| multiply(coefficient, term)).fold(0, add);
        if error == 0 {
            continue;
        }
        // Scale the two recurrences to have the same error. Their difference then has none.
        let mut mended: Vec<_> = current.iter().map(|&c| multiply(c, previous_error)).collect();
        mended.resize(current.len().max(previous.len() + age), 0);
        for (coefficient, &other) in mended[age..].iter_mut().zip(&previous) {
            *coefficient = subtract(*coefficient, multiply(other, error));
        }
        if mended.len() > current.len() {
            (previous, previous_error, age) = (current, error, 0);
        }
        current = mended;
    }
    Ok(current)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing;

    fn seems_settled(populations: &[u64]) -> bool {
        let changes: Vec<_> = populations.windows(2).map(|two| subtract(two[1], two[0])).collect();
        is_periodic_about_zero(&changes, &testing::budget()).unwrap()
    }

    proptest! {
        #![proptest_config(testing::cases(64))]

        #[test]
        fn periodic_objects_are_told_from_growth_and_from_a_transient(
            objects in prop::collection::vec(prop::collection::vec(3..90u64, 1..60), 1..6),
        ) {
            let count = 2 * objects.iter().map(Vec::len).sum::<usize>() + CONFIRMING_TERMS + 3;
            let population = |at: usize| objects.iter().map(|phases| phases[at % phases.len()]).sum();
            let mut populations: Vec<u64> = (0..count).map(population).collect();
            prop_assert!(seems_settled(&populations));

            let with_a_gun: Vec<_> = (0..).zip(&populations).map(|(at, rest)| rest + 2 * at).collect();
            prop_assert!(!seems_settled(&with_a_gun));
            populations[0] += 1;
            prop_assert!(!seems_settled(&populations));
        }

        #[test]
        fn chaos_is_not_settled(populations in prop::collection::vec(0..1000u64, 24..200)) {
            prop_assert!(!seems_settled(&populations));
        }
    }
}
