//! A pattern with its rule and topology, which can move forward in time.

use super::cycle;
use super::plane::Plane;
use crate::budget::Budget;
use crate::cost;
use crate::engine::dense::{self, Tuning};
use crate::engine::{Cpu, Kernel};
use crate::error::Result;
use crate::geometry::{Point, Topology};
use crate::pattern::{Grid, Pattern, Tree};
use crate::rule::Rule;

pub struct World {
    rule: Rule,
    topology: Topology,
    kernel: Kernel,
    space: Space,
    generation: u64,
    /// A field, so that tests can show that no answer depends on it.
    pub(super) fingerprint: fn(Pattern) -> Result<u64>,
}

enum Space {
    Grid(Grid),
    Plane(Box<Plane>),
}

impl World {
    pub fn on_grid(grid: Grid, topology: Topology, rule: Rule) -> Self {
        Self::new(Space::Grid(grid), topology, rule)
    }

    /// The rule must leave empty space dead.
    pub fn on_plane(tree: Tree, rule: Rule) -> Self {
        Self::new(Space::Plane(Box::new(Plane::new(tree))), Topology::Unbounded, rule)
    }

    fn new(space: Space, topology: Topology, rule: Rule) -> Self {
        let kernel = Kernel::new(rule, Cpu::best());
        let fingerprint = |pattern: Pattern| pattern.fingerprint();
        Self { rule, topology, kernel, space, generation: 0, fingerprint }
    }

    /// Sets the generation counter, and changes no cell.
    pub fn at_generation(self, generation: u64) -> Self {
        Self { generation, ..self }
    }

    pub fn try_clone(&mut self) -> Result<Self> {
        let space = match &mut self.space {
            Space::Grid(grid) => Space::Grid(grid.try_clone()?),
            Space::Plane(plane) => Space::Plane(Box::new(plane.try_clone()?)),
        };
        Ok(Self { kernel: self.kernel.clone(), space, ..*self })
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn topology(&self) -> Topology {
        self.topology
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn budget(&self) -> &Budget {
        match &self.space {
            Space::Grid(grid) => grid.budget(),
            Space::Plane(plane) => plane.budget(),
        }
    }

    pub fn pattern(&mut self) -> Result<Pattern<'_>> {
        Ok(match &mut self.space {
            Space::Grid(grid) => Pattern::Grid(grid),
            Space::Plane(plane) => Pattern::Tree(plane.tree()?),
        })
    }

    pub fn population(&self) -> Result<u128> {
        match &self.space {
            Space::Grid(grid) => grid.population(),
            Space::Plane(plane) => plane.population(),
        }
    }

    /// Says that about `generations` more will be asked for, which may favour another engine.
    pub fn expect(&mut self, generations: u64) {
        if let Space::Plane(plane) = &mut self.space {
            plane.expect(generations);
        }
    }

    /// After an error the state is undefined.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        match self.space {
            Space::Grid(_) => cycle::skip_ahead(self, generations),
            // HashLife's memo already makes repetition cheap.
            Space::Plane(_) => self.compute(generations),
        }
    }

    /// How many generations are worth one call of `advance_counting`. On the plane, none are.
    pub fn countable_generations(&self) -> u64 {
        const MOST: u64 = 256;
        let Space::Grid(grid) = &self.space else { return 0 };
        (cost::dense::COUNTING_RUN / dense::generation_work(grid, &self.kernel)).min(MOST)
    }

    /// Advances a grid, and gives its population after each generation.
    pub fn advance_counting(&mut self, generations: u64) -> Result<Vec<u64>> {
        let Space::Grid(grid) = &mut self.space else { return Ok(Vec::new()) };
        let populations = dense::advance_counting(
            grid,
            self.topology,
            &self.kernel,
            generations,
            Tuning::DEFAULT,
        )?;
        self.generation += generations;
        self.budget().progress().reach(self.generation);
        Ok(populations)
    }

    pub(super) fn advance_to(&mut self, generation: u64) -> Result<()> {
        self.advance(generation - self.generation)
    }

    /// Advances without looking for a cycle.
    pub(super) fn compute(&mut self, generations: u64) -> Result<()> {
        let (budget, start) = (self.budget().clone(), self.generation);
        let report = |done| budget.progress().reach(start + done);
        self.generation += generations;
        match &mut self.space {
            Space::Grid(grid) => {
                let tuning = Tuning::DEFAULT;
                dense::advance(grid, self.topology, &self.kernel, generations, tuning, report)?;
            }
            Space::Plane(plane) => plane.advance(&self.kernel, generations, report)?,
        }
        report(generations);
        Ok(())
    }

    /// Moves only the counter, past `generations` that are known to change nothing.
    pub(super) fn skip(&mut self, generations: u64) {
        self.generation += generations;
    }

    pub(super) fn fingerprint(&mut self) -> Result<u64> {
        (self.fingerprint)(self.pattern()?)
    }

    /// If this is exactly the `earlier` state, how far it has moved. On a grid it may not move.
    pub(super) fn repeats(&mut self, earlier: &mut Self) -> Result<Option<Point>> {
        match (self.pattern()?, earlier.pattern()?) {
            (Pattern::Tree(now), Pattern::Tree(then)) => now.displacement_from(then),
            (Pattern::Grid(now), Pattern::Grid(then)) if now.words() == then.words() => {
                Ok(Some(Point::ORIGIN))
            }
            _ => Ok(None),
        }
    }
}
