//! The figures by which the Life Lexicon describes an oscillator or a spaceship.

use serde::Serialize;

use crate::error::Result;
use crate::geometry::{Orientation, Point};
use crate::pattern::{Pattern, Snapshot, Tree};
use crate::simulation::World;
use crate::simulation::cycle::Cycle;
use crate::surface::Topology;

#[derive(Clone, Copy, Serialize)]
pub struct Statistics {
    pub min_population: u128,
    pub max_population: u128,
    /// The mean number of cells that change in a generation.
    pub heat: f64,
    /// The share of the cells ever alive that are not always alive. A spaceship has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub volatility: Option<f64>,
    /// The fewest generations after which it is a turned or moved copy of itself, on the plane.
    #[serde(rename = "mod", skip_serializing_if = "Option::is_none")]
    pub modulus: Option<u64>,
}

/// Runs `world`, which has live cells, once round its cycle.
pub fn measure(mut world: World, cycle: Cycle) -> Result<Statistics> {
    let copy = |world: &mut World| Snapshot::of(world.pattern()?, None);
    let (first, population) = (copy(&mut world)?, world.population()?);
    // The deaths of a whole period can pass 128 bits. Their sum is exact up to 2^53.
    let (mut least, mut most, mut deaths) = (population, population, 0.0);
    let stays = cycle.displacement == Point::ORIGIN;
    let mut ever_and_always =
        if stays { Some((copy(&mut world)?, copy(&mut world)?)) } else { None };
    let (is_on_the_plane, mut modulus) = (world.topology() == Topology::Unbounded, None);
    world.anticipate(cycle.period);
    for age in 1..=cycle.period {
        let before = copy(&mut world)?;
        world.compute(1)?;
        let now = world.pattern()?;
        let (died, count) = (before.pattern().without(now)?, now.population()?);
        (least, most) = (least.min(count), most.max(count));
        deaths += died.pattern().population()? as f64;
        if let Some((ever, always)) = &mut ever_and_always {
            (*ever, *always) =
                (ever.pattern().with(now)?, always.pattern().without(died.pattern())?);
        }
        if let (Pattern::Tree(first), Pattern::Tree(now)) = (first.pattern(), now)
            && is_on_the_plane
            && modulus.is_none()
            && count == population
            && is_congruent(first, now)?
        {
            modulus = Some(age);
        }
    }
    let volatility = ever_and_always.map(|(ever, always)| -> Result<f64> {
        let (ever, always) = (ever.pattern().population()?, always.pattern().population()?);
        Ok((ever - always) as f64 / ever as f64)
    });
    Ok(Statistics {
        min_population: least,
        max_population: most,
        // In a whole period as many cells are born as die.
        heat: 2.0 * deaths / cycle.period as f64,
        volatility: volatility.transpose()?,
        modulus,
    })
}

fn is_congruent(first: &Tree, second: &Tree) -> Result<bool> {
    let (from, to) = (first.bounds()?, second.bounds()?);
    for orientation in Orientation::all() {
        let turned = orientation.rect(from);
        if turned.moved(to.corner() - turned.corner()) == to
            && second.displacement_from(&first.turned(orientation)?)?.is_some()
        {
            return Ok(true);
        }
    }
    Ok(false)
}
