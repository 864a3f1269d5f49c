//! The quick way to the fate of a young and small pattern, which is the usual way for a soup.
//!
//! Nearly all objects have a period that divides `STRIDE`. So once a pattern has settled, its
//! population is the same after every stride, and seeing that takes no look-ahead.

use super::ending::Proof;
use super::objects::{Cells, Debris, Split};
use super::population::{self, Trend};
use super::search::{FateSearch, Finding};
use crate::error::Result;
use crate::surface::Topology;

const STRIDE: u64 = 60;
const MAX_STRIDES: u64 = 100;
const MAX_STRIDING_POPULATION: u128 = 2000;
/// A copy of the state is kept once in this many strides, for finding where an ending began.
const STRIDES_PER_COPY: u64 = 16;
/// After these numbers of strides, the latest populations are searched for a steady rise.
const RISE_CHECKS: [u64; 4] = [10, 25, 50, MAX_STRIDES];

/// Advances the search by strides, until it finds a fate or the pattern is too old or too large.
pub fn find(search: &mut FateSearch) -> Result<Option<Finding>> {
    if search.now.topology() != Topology::Unbounded {
        return Ok(None);
    }
    let mut population = search.now.population()?;
    let mut populations = vec![population];
    let mut steady_strides: u64 = 0;
    for stride in 1..=MAX_STRIDES.min(search.limits.max_generations / STRIDE) {
        if population > MAX_STRIDING_POPULATION.min(search.limits.max_population) {
            break;
        }
        let copy =
            if stride % STRIDES_PER_COPY == 0 { Some(search.now.try_clone()?) } else { None };
        let generation_before = search.now.generation();
        let population_before = population;
        search.now.compute(STRIDE)?;
        population = search.now.population()?;
        if population > search.limits.max_population {
            break;
        }
        populations.push(population);

        let mut finding = None;
        if population == population_before {
            steady_strides += 1;
            // A false alarm costs little, and each makes the next watch longer.
            if steady_strides.is_power_of_two() {
                finding = look_for_debris(search, 4 * (steady_strides - 1))?;
            }
        } else {
            steady_strides = 0;
            search.last_unrest = generation_before;
            search.previous = copy.or(search.previous.take());
            if RISE_CHECKS.contains(&stride) {
                finding = look_for_emitter(search, &populations)?;
            }
        }
        if finding.is_some() {
            return Ok(finding);
        }
    }
    Ok(None)
}

fn look_for_debris(search: &mut FateSearch, watch: u64) -> Result<Option<Finding>> {
    let cells = Cells::of(&mut search.now)?;
    match Debris::split(&cells, search.now.generation(), watch, 0, search.catalogue)? {
        Split::Proved(debris) => Ok(Proof::of_debris(debris)?.map(Finding::Ending)),
        Split::NeedsLongerWatch | Split::MeetsLater => Ok(None),
    }
}

fn look_for_emitter(search: &mut FateSearch, populations: &[u128]) -> Result<Option<Finding>> {
    // Up to a quarter is left out at the start, in case the emitter was still forming. But as many
    // strides are kept as the first check has.
    let strides_since_first_check = populations.len() - 1 - RISE_CHECKS[0] as usize;
    let left_out = strides_since_first_check.min(populations.len() / 4);
    let latest = &populations[left_out..];
    match population::trend(latest, STRIDE, search.now.budget())? {
        Trend::Rising { span } => search.look_briefly_for_emitter(span),
        Trend::Settled | Trend::Other => Ok(None),
    }
}
