//! When to look for a fate, and how hard.
//!
//! A pattern runs at full speed between checkpoints, each at 1.5 times the age of the one before.
//! At each, a copy runs ahead in search of a fate. That look-ahead is brief at most checkpoints, and
//! thorough at the last.

use std::ops::RangeInclusive;

use super::ending::{self, DebrisSearch, Proof};
use super::growth::{self, Observation};
use super::population::{self, Trend};
use super::search::{FateSearch, Finding};
use crate::cost;
use crate::error::Result;
use crate::simulation::World;
use crate::surface::Topology;

const FIRST_CHECKPOINT: u64 = 64;
/// The first checkpoint after this age is thorough too, in case the last one is very far off.
const THOROUGH_AGE: u64 = 100_000;

/// A brief look-ahead covers the generations so far, divided by this.
const BRIEF_DIVISOR: u64 = 32;
const SHORTEST_ON_A_GRID: u64 = 16;
/// The lengths of a brief look-ahead on the plane. It needs an upper bound there, because HashLife
/// can reach a vast age in no time.
const BRIEF_ON_THE_PLANE: RangeInclusive<u64> = 288..=1536;
/// The lengths of a thorough one: enough for objects whose periods add up to 120, and to 1,000.
const THOROUGH_ON_THE_PLANE: RangeInclusive<u64> = 3072..=24_576;

/// Advances the search from one checkpoint to the next, until it finds a fate or reaches a limit.
pub fn find(search: &mut FateSearch) -> Result<Finding> {
    let mut debris = DebrisSearch::new();
    let mut previous_age = search.age();
    let mut previous_population = search.now.population()?;
    if previous_population > search.limits.max_population {
        return Ok(Finding::Nothing(None));
    }
    for age in ages(search.age(), search.limits.max_generations) {
        search.now.advance_to(search.start.generation() + age)?;
        let population = search.now.population()?;
        if population > search.limits.max_population {
            break;
        }
        let is_last = age == search.limits.max_generations;
        let checkpoint = Checkpoint {
            age,
            is_last,
            is_thorough: is_last || (previous_age..age).contains(&THOROUGH_AGE),
            plainly_grows: population::plainly_grows(population, previous_population),
        };
        if let Some(finding) = checkpoint.examine(search, &mut debris)? {
            return Ok(finding);
        }
        if !is_last {
            search.previous = Some(search.now.try_clone()?);
            search.last_unrest = search.now.generation();
        }
        previous_age = age;
        previous_population = population;
    }
    Ok(Finding::Nothing(None))
}

/// The ages at which to look, in order, from `first` on. The last is `last`.
fn ages(first: u64, last: u64) -> Vec<u64> {
    let mut ages = vec![last];
    let mut age = last - last / 3;
    while age >= first.max(FIRST_CHECKPOINT) {
        ages.push(age);
        age -= age / 3;
    }
    ages.reverse();
    ages
}

struct Checkpoint {
    age: u64,
    is_last: bool,
    is_thorough: bool,
    /// Whether the pattern has grown so much since the previous checkpoint that it cannot be debris.
    plainly_grows: bool,
}

impl Checkpoint {
    fn examine(
        &self,
        search: &mut FateSearch,
        debris: &mut DebrisSearch,
    ) -> Result<Option<Finding>> {
        if search.now.topology() != Topology::Unbounded {
            let brief = (self.age / BRIEF_DIVISOR).max(SHORTEST_ON_A_GRID);
            let longest = if self.is_last { self.age } else { brief };
            return Ok(ending::prove_cycle(&mut search.now, longest)?.map(Finding::Ending));
        }

        if self.plainly_grows {
            search.now.anticipate(search.limits.max_generations - self.age);
        } else if let Some(finding) = self.look_ahead(search, debris)? {
            return Ok(Some(finding));
        }
        if self.is_last {
            // Whatever the population hints, no recurrence may be missed.
            let longest = ending::longest_possible_period(&mut search.start, &search.now)?;
            if let Some(proof) = ending::prove_cycle(&mut search.now, longest)? {
                return Ok(Some(Finding::Ending(proof)));
            }
        }
        if self.is_thorough { self.observe_growth(search) } else { Ok(None) }
    }

    /// Looks for the fate at which the coming populations hint.
    fn look_ahead(
        &self,
        search: &mut FateSearch,
        debris: &mut DebrisSearch,
    ) -> Result<Option<Finding>> {
        let ahead = if self.is_thorough {
            clamp(self.age, THOROUGH_ON_THE_PLANE)
        } else {
            clamp(self.age / BRIEF_DIVISOR, BRIEF_ON_THE_PLANE)
        };
        match population::look_ahead(&mut search.now, ahead)? {
            Trend::Settled => {}
            Trend::Rising { span } if !self.is_thorough => {
                return search.look_briefly_for_emitter(span);
            }
            Trend::Rising { .. } | Trend::Other => return Ok(None),
        }
        let proof = match prove_short_cycle(&mut search.now, ahead)? {
            Some(proof) => Some(proof),
            None if self.is_thorough => debris.try_all(&mut search.now, ahead, search.catalogue)?,
            None => debris.try_once(&mut search.now, ahead, search.catalogue)?,
        };
        Ok(proof.map(Finding::Ending))
    }

    /// Counts the population in each of the latest generations, which shows a rise of any period, and
    /// looks for the emitter behind such a rise.
    fn observe_growth(&self, search: &mut FateSearch) -> Result<Option<Finding>> {
        if search.now.population()? > growth::MAX_OBSERVED_POPULATION {
            return Ok(None);
        }
        let generations = growth::observation_length(self.age);
        let mut earlier = search.state_at(search.now.generation() - generations)?;
        let Observation { populations, growth } =
            growth::observe(earlier.try_clone()?, generations)?;
        if let Trend::Rising { span } = population::trend(&populations, 1, earlier.budget())?
            && let Some(finding) = search.look_thoroughly_for_emitter(earlier, span)?
        {
            return Ok(Some(finding));
        }
        Ok(self.is_last.then_some(Finding::Nothing(growth)))
    }
}

fn clamp(length: u64, range: RangeInclusive<u64>) -> u64 {
    length.clamp(*range.start(), *range.end())
}

/// Looks for a cycle, which is cheaper to find than debris is to prove. The larger the pattern, the
/// greater the saving, and so the longer the period that is worth looking for.
fn prove_short_cycle(world: &mut World, ahead: u64) -> Result<Option<Proof>> {
    let worthwhile = (world.population()? / 8).min(cost::analysis::SPLIT_GENERATIONS.into());
    ending::prove_cycle(world, ahead.max(worthwhile as u64))
}
