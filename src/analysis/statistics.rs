//! The figures by which the Life Lexicon describes an oscillator or a spaceship.

use serde::Serialize;

use crate::error::Result;
use crate::geometry::{Orientation, Point};
use crate::pattern::{Pattern, Snapshot, Tree};
use crate::simulation::{Cycle, World};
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
    let is_on_the_plane = world.topology() == Topology::Unbounded;
    let first = snapshot(&mut world)?;
    let first_population = world.population()?;
    let mut min_population = first_population;
    let mut max_population = first_population;
    // The deaths of a whole period can pass 128 bits. Their sum is exact up to 2^53.
    let mut deaths = 0.0;
    let mut modulus = None;
    let mut history = None;
    if cycle.displacement == Point::ORIGIN {
        history = Some(History { ever: snapshot(&mut world)?, always: snapshot(&mut world)? });
    }

    world.anticipate(cycle.period);
    for age in 1..=cycle.period {
        let before = snapshot(&mut world)?;
        world.compute(1)?;
        let now = world.pattern()?;
        let died = before.pattern().without(now)?;
        let population = now.population()?;
        min_population = min_population.min(population);
        max_population = max_population.max(population);
        deaths += died.pattern().population()? as f64;
        if let Some(history) = &mut history {
            history.ever = history.ever.pattern().with(now)?;
            history.always = history.always.pattern().without(died.pattern())?;
        }
        if let (Pattern::Tree(first), Pattern::Tree(now)) = (first.pattern(), now)
            && is_on_the_plane
            && modulus.is_none()
            && population == first_population
            && is_congruent(first, now)?
        {
            modulus = Some(age);
        }
    }
    Ok(Statistics {
        min_population,
        max_population,
        // In a whole period as many cells are born as die.
        heat: 2.0 * deaths / cycle.period as f64,
        volatility: history.map(History::volatility).transpose()?,
        modulus,
    })
}

fn snapshot(world: &mut World) -> Result<Snapshot> {
    Snapshot::of(world.pattern()?, None)
}

/// The cells that have been alive in some phase so far, and those that have been in every phase.
struct History {
    ever: Snapshot,
    always: Snapshot,
}

impl History {
    fn volatility(self) -> Result<f64> {
        let ever = self.ever.pattern().population()?;
        let always = self.always.pattern().population()?;
        Ok((ever - always) as f64 / ever as f64)
    }
}

/// Whether one pattern is the other, turned, mirrored or moved.
fn is_congruent(first: &Tree, second: &Tree) -> Result<bool> {
    let from = first.bounds()?;
    let to = second.bounds()?;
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
