//! A pattern with its rule and topology, which can move forward in time.

use super::cycle;
use super::plane::Plane;
use crate::budget::Budget;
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
}

enum Space {
    Grid(Grid),
    Plane(Box<Plane>),
}

impl World {
    pub fn on_grid(grid: Grid, topology: Topology, rule: Rule) -> Self {
        Self { rule, topology, kernel: Kernel::new(rule, Cpu::best()), space: Space::Grid(grid) }
    }

    /// The rule must leave empty space dead.
    pub fn on_plane(tree: Tree, rule: Rule) -> Self {
        let space = Space::Plane(Box::new(Plane::new(tree)));
        Self { rule, topology: Topology::Unbounded, kernel: Kernel::new(rule, Cpu::best()), space }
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

    /// After an error the state is undefined.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        match self.space {
            Space::Grid(_) => cycle::skip_ahead(self, generations),
            // HashLife skips repetition by its nature.
            Space::Plane(_) => self.compute(generations),
        }
    }

    /// Advances without looking for a cycle.
    pub(super) fn compute(&mut self, generations: u64) -> Result<()> {
        match &mut self.space {
            Space::Grid(grid) => {
                dense::advance(grid, self.topology, &self.kernel, generations, Tuning::DEFAULT)
            }
            Space::Plane(plane) => plane.advance(&self.kernel, generations),
        }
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
