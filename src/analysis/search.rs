//! A pattern that is being run in search of its fate.

use super::ending::{LONGEST_WATCH, Proof};
use super::growth::Growth;
use super::objects::{self, Catalogue, Effort, Emitter};
use crate::error::Result;
use crate::simulation::World;

/// An emitter is looked for again only when the pattern is this many times as old.
const EMITTER_BACKOFF: u64 = 3;
/// A brief look for an emitter may watch this many cells for each generation so far. So a pattern
/// that grows only for a while, and then settles, loses little time to it.
const WATCHED_CELLS_PER_GENERATION: u64 = 128;
/// An emitter's period may be this many times that of its population, if it is symmetric.
const MAX_SYMMETRY: u64 = 8;
/// An emitter may always be watched for this many generations. A large one needs them, whatever its period.
const AMPLE_WATCH: u64 = 256;
/// An island that has more cells than this, and twice as many as the whole pattern began with, is
/// taken for a wick or an agar. Such a thing never stops growing, and is slow to watch.
const LARGE_ISLAND: u128 = 500;

/// Where a search gives up.
#[derive(Clone, Copy)]
pub struct SearchLimits {
    pub max_generations: u64,
    pub max_population: u128,
}

/// What a search has found.
pub enum Finding {
    /// The pattern has settled.
    Ending(Proof),
    /// The pattern grows for ever, as is proved from the search's present state.
    Emitter(Emitter),
    /// The search gave up in its present state.
    Nothing(Option<Growth>),
}

/// The states and the limits of one search.
pub struct FateSearch<'a> {
    pub limits: SearchLimits,
    pub catalogue: &'a mut Catalogue,
    pub start: World,
    /// A state between the start and now, from which later ones can be computed again.
    pub previous: Option<World>,
    /// A generation, no earlier than that of `previous`, at which the pattern seemed not to have settled.
    pub last_unrest: u64,
    pub now: World,
    /// The age from which an emitter may be looked for again.
    next_emitter_search: u64,
}

impl<'a> FateSearch<'a> {
    pub fn new(
        mut world: World,
        limits: SearchLimits,
        catalogue: &'a mut Catalogue,
    ) -> Result<Self> {
        Ok(Self {
            limits,
            catalogue,
            start: world.try_clone()?,
            previous: None,
            last_unrest: world.generation(),
            now: world,
            next_emitter_search: 0,
        })
    }

    /// The generations since the start.
    pub fn age(&self) -> u64 {
        self.now.generation() - self.start.generation()
    }

    pub fn last_generation(&self) -> u64 {
        self.start.generation() + self.limits.max_generations
    }

    /// Computes an earlier state again.
    pub fn state_at(&mut self, generation: u64) -> Result<World> {
        let mut state = match &mut self.previous {
            Some(previous) if previous.generation() <= generation => previous.try_clone()?,
            _ => self.start.try_clone()?,
        };
        state.advance_to(generation)?;
        Ok(state)
    }

    /// Looks briefly for an emitter in the present state, unless a recent look failed. The population
    /// rises with about the period `span`.
    pub fn look_briefly_for_emitter(&mut self, span: u64) -> Result<Option<Finding>> {
        if self.age() < self.next_emitter_search {
            return Ok(None);
        }
        self.next_emitter_search = self.age().saturating_mul(EMITTER_BACKOFF);
        let watched_cells = self.age().saturating_mul(WATCHED_CELLS_PER_GENERATION);
        let state = self.now.try_clone()?;
        self.look_for_emitter(state, span, watched_cells.try_into().unwrap_or(usize::MAX))
    }

    /// Looks thoroughly for an emitter in any `state` of the search.
    pub fn look_thoroughly_for_emitter(
        &mut self,
        state: World,
        span: u64,
    ) -> Result<Option<Finding>> {
        self.look_for_emitter(state, span, usize::MAX)
    }

    /// Looks for an emitter. On success, the search goes to the state from which the proof holds.
    fn look_for_emitter(
        &mut self,
        mut state: World,
        span: u64,
        watched_cells: usize,
    ) -> Result<Option<Finding>> {
        let generations_left = self.last_generation() - state.generation();
        let longest_watch = (span * MAX_SYMMETRY).clamp(AMPLE_WATCH, LONGEST_WATCH);
        let effort = Effort {
            longest_watch: longest_watch.min(generations_left),
            watched_cells,
            largest_island: self.start.population()?.saturating_mul(2).max(LARGE_ISLAND),
        };
        let Some(emitter) = objects::find_emitter(&mut state, effort, self.catalogue)? else {
            return Ok(None);
        };
        self.now = state;
        Ok(Some(Finding::Emitter(emitter)))
    }
}
