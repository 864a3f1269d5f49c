//! What the population hints about a pattern's fate. A hint says where to look, and proves nothing.
//!
//! The population of debris is a sum of periodic sequences, one for each object. The sum may take
//! for ever to repeat, but it obeys a linear recurrence whose order is at most the sum of the
//! different periods. So does the population of a gun, which also rises. Chaos obeys no such recurrence.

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

/// What a series of populations looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trend {
    /// A sum of periodic sequences, as from still lifes, oscillators and spaceships.
    Settled,
    /// The same with a steady rise, as from a gun. `span` is about its period in generations, or the
    /// sum of its periods if it has several.
    Rising {
        span: u64,
    },
    Other,
}

/// The trend of the population through the next `generations`.
pub fn look_ahead(world: &mut World, generations: u64) -> Result<Trend> {
    let mut world = world.try_clone()?;
    let first = world.population()?;
    let mut populations = vec![first];
    for _ in 0..generations / SAMPLE_INTERVAL {
        world.compute(SAMPLE_INTERVAL)?;
        let population = world.population()?;
        if population / EXPLOSION > first {
            return Ok(Trend::Other);
        }
        populations.push(population);
    }
    trend(&populations, SAMPLE_INTERVAL, world.budget())
}

/// The trend of `populations` that were taken `interval` generations apart.
pub fn trend(populations: &[u128], interval: u64, budget: &Budget) -> Result<Trend> {
    let change = |two: &[u128]| subtract(reduce(two[1]), reduce(two[0]));
    let changes = Vec::from_iter(populations.windows(2).map(change));
    let coefficients = shortest_recurrence(&changes, budget)?;
    let order = coefficients.len() - 1;
    let is_confirmed = 2 * order + CONFIRMING_TERMS <= changes.len();
    // If the last coefficient is 0, the first terms do not obey the recurrence.
    let holds_from_the_start = coefficients[order] != 0;
    if !is_confirmed || !holds_from_the_start {
        return Ok(Trend::Other);
    }

    // If the coefficients add up to 0, changes that are constant obey the recurrence.
    let has_slope = coefficients.iter().copied().fold(0, add) == 0;
    if !has_slope {
        return Ok(Trend::Settled);
    }
    // If they also do when each is multiplied by its index, so do changes that themselves grow.
    let weighted = (0..).zip(&coefficients).map(|(index, &value)| multiply(index, value));
    let is_curved = weighted.fold(0, add) == 0;
    let (first_half, second_half) = populations.split_at(populations.len() / 2);
    if is_curved || second_half.iter().min() <= first_half.iter().min() {
        return Ok(Trend::Other);
    }
    Ok(Trend::Rising { span: order as u64 * interval })
}

/// The fewest coefficients c for which `c[0] * terms[n] + c[1] * terms[n - 1] + ...` is always 0,
/// by the algorithm of Elwyn Berlekamp and James Massey.
fn shortest_recurrence(terms: &[u64], budget: &Budget) -> Result<Vec<u64>> {
    let mut current = vec![1];
    // The recurrence from before it last grew, its error then, and how many terms ago that was.
    let mut previous = vec![1];
    let mut previous_error = 1;
    let mut age = 0;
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
            previous = current;
            previous_error = error;
            age = 0;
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

    fn trend_of(populations: &[u128]) -> Trend {
        trend(populations, 1, &testing::budget()).unwrap()
    }

    proptest! {
        #![proptest_config(testing::cases(64))]

        #[test]
        fn periodic_objects_are_told_from_growth_and_from_a_transient(
            objects in prop::collection::vec(prop::collection::vec(3..90u128, 1..60), 1..6),
        ) {
            let count = 2 * objects.iter().map(Vec::len).sum::<usize>() + CONFIRMING_TERMS + 5;
            let population = |at: usize| objects.iter().map(|phases| phases[at % phases.len()]).sum();
            let mut populations: Vec<u128> = (0..count).map(population).collect();
            prop_assert_eq!(trend_of(&populations), Trend::Settled);

            let with_a_gun: Vec<_> = (0..).zip(&populations).map(|(at, rest)| rest + 90 * at).collect();
            let is_rising = matches!(trend_of(&with_a_gun), Trend::Rising { .. });
            prop_assert!(is_rising);
            let with_a_breeder: Vec<_> = (0..).zip(&populations).map(|(at, rest)| rest + at * at).collect();
            prop_assert_eq!(trend_of(&with_a_breeder), Trend::Other);
            populations[0] += 1;
            prop_assert_eq!(trend_of(&populations), Trend::Other);
        }

        #[test]
        fn chaos_is_not_settled(populations in prop::collection::vec(0..1000u128, 24..200)) {
            prop_assert_eq!(trend_of(&populations), Trend::Other);
        }
    }
}
