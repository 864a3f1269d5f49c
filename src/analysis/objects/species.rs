//! Counting objects by their kind.

use std::cmp::Reverse;

use serde::Serialize;

use super::cells::{self, Cells};
use super::{apgcode, groups};
use crate::budget::{Budget, Buffer, Map, Reservation};
use crate::error::Result;
use crate::format::named;
use crate::geometry::Point;
use crate::rule::Rule;

/// One kind of object, and how many there are of it.
#[derive(Serialize)]
pub struct Species {
    pub apgcode: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<&'static str>,
    pub count: u64,
    #[serde(skip)]
    _memory: Reservation,
}

impl Species {
    /// What a census is sorted by: the commonest kind comes first, and then the first code.
    pub fn rank(&self) -> (Reverse<u64>, &str) {
        (Reverse(self.count), &self.apgcode)
    }
}

/// A count of objects that is being taken.
pub struct Census {
    species: Buffer<Species>,
    by_code: Map<String, usize>,
}

impl Census {
    pub fn new(budget: &Budget) -> Self {
        Self { species: Buffer::new(budget), by_code: Map::new(budget) }
    }

    /// Counts the objects in `cells`, which recur as a whole after `period`.
    pub fn of_a_cycle(cells: &Cells, rule: Rule, period: u64) -> Result<Self> {
        let budget = cells.budget();
        let partition = groups::of_a_cycle(cells, rule, period)?;
        // Copies of one shape come together, so that it is encoded only once.
        let mut objects = Buffer::collect(partition.groups(), budget)?;
        objects.sort_unstable_by(|a, b| shape(a).cmp(shape(b)));

        let mut census = Self::new(budget);
        for copies in objects.chunk_by(|a, b| cells::displacement(a, b).is_some()) {
            let object = Cells::copied(copies[0], budget)?;
            let apgcode = apgcode::of(&object, rule)?;
            let name = name_of(&object, &apgcode, rule)?;
            census.count(&apgcode, name, copies.len() as u64)?;
        }
        Ok(census)
    }

    /// Adds to the count of one kind, and returns its index in [`Self::species`].
    pub fn add(&mut self, species: &Species) -> Result<usize> {
        self.count(&species.apgcode, species.name, species.count)
    }

    fn count(&mut self, apgcode: &str, name: Option<&'static str>, count: u64) -> Result<usize> {
        if let Some(&index) = self.by_code.get(apgcode) {
            self.species[index].count += count;
            return Ok(index);
        }
        let _memory = self.species.budget().reserve(2 * apgcode.len())?;
        let index = self.species.len();
        self.by_code.insert(apgcode.into(), index)?;
        self.species.push(Species { apgcode: apgcode.into(), name, count, _memory })?;
        Ok(index)
    }

    /// The kinds so far, in the order in which they were first added.
    pub fn species(&self) -> &[Species] {
        &self.species
    }

    /// The kinds, in the order of their rank.
    pub fn finish(mut self) -> Buffer<Species> {
        self.species.sort_unstable_by(|a, b| a.rank().cmp(&b.rank()));
        self.species
    }
}

/// The cells as seen from the first, which is the same wherever they are.
fn shape(cells: &[Point]) -> impl Iterator<Item = Point> {
    cells.iter().map(|&cell| cell - cells[0])
}

/// What people call an object. Names come from Life, so under another rule an object has its name
/// only if it goes through the same phases as in Life.
fn name_of(object: &Cells, apgcode: &str, rule: Rule) -> Result<Option<&'static str>> {
    let mut name = named::name_of(apgcode);
    if name.is_some() && !rule.is_life() {
        object.cycle(rule, u64::MAX, usize::MAX, |phase| {
            if *phase.next(rule)? != *phase.next(Rule::LIFE)? {
                name = None;
            }
            Ok(())
        })?;
    }
    Ok(name)
}
