//! The orbits of the shapes seen so far. Debris is mostly copies of a few shapes, so each shape is
//! run and named only once, even through a search of millions of soups.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::RandomState;

use super::cells::{self, Cells};
use super::orbit::Orbit;
use crate::budget::{Budget, Map};
use crate::error::Result;
use crate::geometry::Point;
use crate::rule::Rule;

/// The catalogue starts afresh when the phases of its shapes have this many cells.
const MAX_CELLS: usize = 1 << 16;

pub struct Catalogue {
    pub rule: Rule,
    budget: Budget,
    hasher: RandomState,
    /// Each orbit by a hash of its first phase. No answer depends on the hash, or on what is here.
    orbits: Map<u64, Orbit>,
    cells: usize,
}

impl Catalogue {
    pub fn new(rule: Rule, budget: &Budget) -> Self {
        Self {
            rule,
            budget: budget.clone(),
            hasher: RandomState::default(),
            orbits: Map::new(budget),
            cells: 0,
        }
    }

    /// The orbit of a `group` in reading order, if it recurs alone within `longest` generations.
    pub fn orbit_of(&mut self, group: &[Point], longest: u64) -> Result<Option<Orbit>> {
        let hash = self.hash_of_shape(group);
        if let Some(known) = self.orbits.get(&hash)
            && let Some(offset) = cells::displacement(known.first_phase(), group)
        {
            return Ok((known.cycle().period <= longest).then(|| known.moved(offset)));
        }
        let cells = Cells::copied(group, &self.budget)?;
        let Some(orbit) = Orbit::find(&cells, self.rule, longest)? else { return Ok(None) };
        if self.cells > MAX_CELLS {
            self.orbits = Map::new(&self.budget);
            self.cells = 0;
        }
        // One large shape counts as less, or its copies would each be run again.
        self.cells += (group.len() * orbit.period() as usize).min(MAX_CELLS / 64);
        self.orbits.insert(hash, orbit.clone())?;
        Ok(Some(orbit))
    }

    fn hash_of_shape(&self, group: &[Point]) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        for &cell in group {
            let Point { x, y } = cell - group[0];
            hasher.write_u64((y << 32 ^ x) as u64);
        }
        hasher.finish()
    }
}
