//! How a pattern ends, and the first generation at which it does.
//!
//! The pattern runs by [`strides`], and then from one [`checkpoint`] to the next, until a fate is
//! proved. If it has settled, bisection then finds where that began.

use super::ending::{Ending, Proof};
use super::growth::Growth;
use super::objects::{Catalogue, Census, Emitter, Species};
use super::search::{FateSearch, Finding, SearchLimits};
use super::statistics::{self, Statistics};
use super::{checkpoint, strides};
use crate::budget::Buffer;
use crate::error::Result;
use crate::geometry::Point;
use crate::simulation::{Cycle, World};
use crate::surface::Topology;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Extinct,
    StillLife,
    Oscillator {
        period: u64,
    },
    Spaceship(Cycle),
    /// Objects of different velocities, which never meet and never recur as a whole.
    Debris,
    Gun {
        period: u64,
    },
    Rake(Cycle),
    Puffer(Cycle),
    Undecided,
}

impl Fate {
    /// The fate of a pattern that has reached `ending`, and has so large a `population` there.
    pub(super) fn of_ending(ending: &Ending, population: u128) -> Self {
        match ending.cycle() {
            None => Self::Debris,
            Some(Cycle { period: 1, .. }) if population == 0 => Self::Extinct,
            Some(Cycle { period: 1, displacement: Point::ORIGIN }) => Self::StillLife,
            Some(Cycle { period, displacement: Point::ORIGIN }) => Self::Oscillator { period },
            Some(cycle) => Self::Spaceship(cycle),
        }
    }

    pub(super) fn of_emitter(emitter: &Emitter) -> Self {
        let cycle = emitter.cycle();
        if cycle.displacement == Point::ORIGIN {
            Self::Gun { period: cycle.period }
        } else if emitter.emits_only_spaceships() {
            Self::Rake(cycle)
        } else {
            Self::Puffer(cycle)
        }
    }

    /// The word for it in a reply.
    pub fn name(self) -> &'static str {
        match self {
            Self::Extinct => "extinct",
            Self::StillLife => "still_life",
            Self::Oscillator { .. } => "oscillator",
            Self::Spaceship(_) => "spaceship",
            Self::Debris => "debris",
            Self::Gun { .. } => "gun",
            Self::Rake(_) => "rake",
            Self::Puffer(_) => "puffer",
            Self::Undecided => "undecided",
        }
    }

    pub fn period(self) -> Option<u64> {
        match self {
            Self::StillLife => Some(1),
            Self::Oscillator { period } | Self::Gun { period } => Some(period),
            Self::Spaceship(cycle) | Self::Rake(cycle) | Self::Puffer(cycle) => Some(cycle.period),
            Self::Extinct | Self::Debris | Self::Undecided => None,
        }
    }

    /// How far it moves in a period, if it does.
    pub fn displacement(self) -> Option<Point> {
        match self {
            Self::Spaceship(cycle) | Self::Rake(cycle) | Self::Puffer(cycle) => {
                Some(cycle.displacement)
            }
            _ => None,
        }
    }
}

pub struct Analysis {
    pub fate: Fate,
    /// The state in which the pattern settles, from which its growth is proved, or at which the
    /// search gave up.
    pub world: World,
    finding: Finding,
}

/// Finds the fate of `world`. No fate is reported that begins after `max_generations`, nor a cycle
/// whose first period ends after them.
pub fn analyze(world: World, limits: SearchLimits) -> Result<Analysis> {
    let mut catalogue = Catalogue::new(world.rule(), world.budget());
    let mut search = FateSearch::new(world, limits, &mut catalogue)?;
    let finding = find(&mut search)?;
    Analysis::new(search, finding)
}

/// Runs a pattern until it has a fate or reaches a limit.
pub(super) fn find(search: &mut FateSearch) -> Result<Finding> {
    match strides::find(search)? {
        Some(finding) => Ok(finding),
        None => checkpoint::find(search),
    }
}

impl Analysis {
    /// Completes a search, by going back to where an ending began.
    pub(super) fn new(mut search: FateSearch, finding: Finding) -> Result<Self> {
        let proof = match &finding {
            Finding::Nothing(_) => {
                return Ok(Self { fate: Fate::Undecided, world: search.now, finding });
            }
            Finding::Emitter(emitter) => {
                return Ok(Self { fate: Fate::of_emitter(emitter), world: search.now, finding });
            }
            Finding::Ending(proof) => proof,
        };
        let world = first_state_of(proof, &mut search)?;
        let fate = Fate::of_ending(&proof.ending, world.population()?);
        let end_of_first_period = world.generation().saturating_add(fate.period().unwrap_or(0));
        if end_of_first_period > search.last_generation() {
            let world = search.state_at(search.last_generation())?;
            return Ok(Self { fate: Fate::Undecided, world, finding: Finding::Nothing(None) });
        }
        Ok(Self { fate, world, finding })
    }

    /// The steady rise that an undecided pattern was seen to have.
    pub fn growth(&self) -> Option<Growth> {
        match self.finding {
            Finding::Nothing(growth) => growth,
            _ => None,
        }
    }

    /// The statistics of a still life, an oscillator or a spaceship.
    pub fn statistics(&mut self) -> Result<Option<Statistics>> {
        let Finding::Ending(proof) = &self.finding else { return Ok(None) };
        match proof.ending.cycle() {
            Some(cycle) if self.fate != Fate::Extinct => {
                statistics::measure(self.world.try_clone()?, cycle).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// The objects of a pattern that has settled.
    pub fn objects(&mut self) -> Result<Option<Buffer<Species>>> {
        let Finding::Ending(proof) = &self.finding else { return Ok(None) };
        if !self.has_apgcodes() {
            return Ok(None);
        }
        let mut census = Census::new(self.world.budget());
        proof.ending.for_each_species(&mut self.world, |species| census.add(species).map(drop))?;
        Ok(Some(census.finish()))
    }

    /// The objects that a gun, a rake or a puffer puts out in one period.
    pub fn emits(&self) -> Result<Option<Buffer<Species>>> {
        match &self.finding {
            Finding::Emitter(emitter) if self.has_apgcodes() => emitter.census().map(Some),
            _ => Ok(None),
        }
    }

    /// An apgcode stands for an object on the plane in any orientation, so the rule must be isotropic.
    fn has_apgcodes(&self) -> bool {
        self.world.topology() == Topology::Unbounded && self.world.rule().is_isotropic()
    }
}

/// Bisects for the first state in which the ending holds.
fn first_state_of(proof: &Proof, search: &mut FateSearch) -> Result<World> {
    let earliest = proof.ending.earliest_generation(search.start.generation())?;
    let holds = |state: &mut World| -> Result<bool> {
        Ok(state.generation() >= earliest && proof.ending.holds(state)?)
    };

    let mut unsettled = search.state_at(search.last_unrest)?;
    let mut settled_by = proof.generation;
    if holds(&mut unsettled)? {
        // The ending had begun by then, and was missed.
        settled_by = unsettled.generation();
        unsettled = search.start.try_clone()?;
        if holds(&mut unsettled)? {
            return Ok(unsettled);
        }
    }
    while settled_by - unsettled.generation() > 1 {
        let mut middle = unsettled.try_clone()?;
        // Steps that are powers of two suit the engines best.
        middle.advance(1 << (settled_by - unsettled.generation() - 1).ilog2())?;
        if holds(&mut middle)? {
            settled_by = middle.generation();
        } else {
            unsettled = middle;
        }
    }
    unsettled.advance_to(settled_by)?;
    Ok(unsettled)
}
