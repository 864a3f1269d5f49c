//! The quick way to the ending of a small pattern, which is the usual one for a soup.
//!
//! Nearly all objects have a period that divides `STRIDE`. So once a pattern has settled, its
//! population is the same after every stride, and seeing that takes no look-ahead.

use super::ending::{self, Proof};
use super::objects::Debris;
use crate::error::Result;
use crate::simulation::World;
use crate::surface::Topology;

const STRIDE: u64 = 60;
const MAX_STRIDES: u64 = 100;
const MAX_POPULATION: u128 = 2000;

/// Advances `now` by at most `limit` generations, while it is young and small. `previous` becomes
/// the state before the last change in population.
pub fn follow(now: &mut World, previous: &mut World, limit: u64) -> Result<Option<Proof>> {
    if now.topology() != Topology::Unbounded {
        return Ok(None);
    }
    let (mut population, mut steady_strides) = (now.population()?, 0u64);
    for _ in 0..MAX_STRIDES.min(limit / STRIDE) {
        if population > MAX_POPULATION {
            break;
        }
        let before = now.try_clone()?;
        now.compute(STRIDE)?;
        if std::mem::replace(&mut population, now.population()?) != population {
            (*previous, steady_strides) = (before, 0);
            continue;
        }
        steady_strides += 1;
        // A false alarm costs little, and each makes the next watch longer.
        if steady_strides.is_power_of_two()
            && let Some(debris) = Debris::split(now, steady_strides, 0)?
            && let Some(proof) = ending::prove_objects(debris)?
        {
            return Ok(Some(proof));
        }
    }
    Ok(None)
}
