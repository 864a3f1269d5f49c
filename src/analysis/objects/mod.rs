//! Taking a settled pattern apart into still lifes, oscillators and spaceships.

mod apgcode;
mod approach;
mod cells;
mod debris;
mod groups;
mod orbit;

pub use debris::Debris;

use cells::Cells;

use crate::budget::{Budget, Buffer, Map, Reservation};
use crate::error::Result;
use crate::format::named;
use crate::rule::Rule;
use crate::simulation::World;
use crate::simulation::cycle::Cycle;

/// One kind of object in a census.
pub struct Species {
    pub apgcode: String,
    pub name: Option<&'static str>,
    pub count: u64,
    _memory: Reservation,
}

/// The objects of a whole state that recurs.
pub fn census(world: &mut World, cycle: Cycle) -> Result<Buffer<Species>> {
    let mut census = Census::new(world.rule(), world.budget());
    census.add(&Cells::of(world)?, cycle, 1)?;
    census.finish()
}

struct Census {
    rule: Rule,
    species: Buffer<Species>,
    by_code: Map<String, usize>,
}

impl Census {
    fn new(rule: Rule, budget: &Budget) -> Self {
        Self { rule, species: Buffer::new(budget), by_code: Map::new(budget) }
    }

    /// Counts the objects in `count` copies of `cells`, which together have this cycle.
    fn add(&mut self, cells: &Cells, cycle: Cycle, count: u64) -> Result<()> {
        let objects = groups::split(cells, self.rule, cycle.period, Some(cycle.displacement))?;
        for copies in objects.chunk_by(Cells::is_a_copy_of) {
            let (apgcode, count) =
                (apgcode::of(&copies[0], self.rule)?, count * copies.len() as u64);
            if let Some(&index) = self.by_code.get(&apgcode) {
                self.species[index].count += count;
                continue;
            }
            let _memory = self.species.budget().reserve(2 * apgcode.len())?;
            let name = named::name_of(&apgcode).filter(|_| self.rule.is_life());
            self.by_code.insert(apgcode.clone(), self.species.len())?;
            self.species.push(Species { apgcode, name, count, _memory })?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Buffer<Species>> {
        self.species
            .sort_unstable_by(|a, b| b.count.cmp(&a.count).then_with(|| a.apgcode.cmp(&b.apgcode)));
        Ok(self.species)
    }
}
