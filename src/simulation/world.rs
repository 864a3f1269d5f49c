//! A pattern with its rule and topology, which can move forward in time.

use super::cycle::Cycle;
use super::space::Space;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::pattern::{Grid, Pattern, Tree};
use crate::rule::Rule;
use crate::surface::{Surface, Topology};

/// A state that can advance: cells, their rule and surface, and a generation counter.
pub struct World {
    rule: Rule,
    space: Space,
    generation: u64,
    /// The hash of a pattern, as seen from a corner. Tests replace it with a bad one, to show that
    /// no answer depends on it.
    pub hash_pattern: fn(Pattern, Point) -> Result<u64>,
}

impl World {
    /// A world whose `grid` is the whole of `surface`.
    pub fn of_grid(grid: Grid, surface: Surface, rule: Rule) -> Self {
        Self::new(Space::of_grid(grid, surface, rule), rule)
    }

    /// A world with the cells of `tree`, which must all be on the surface. If the surface is
    /// endless, the rule must leave empty space dead.
    pub fn of_tree(tree: Tree, surface: Surface, rule: Rule) -> Self {
        Self::new(Space::of_tree(tree, surface, rule), rule)
    }

    fn new(space: Space, rule: Rule) -> Self {
        let hash_pattern = |pattern: Pattern, corner| pattern.fingerprint(corner);
        Self { rule, space, generation: 0, hash_pattern }
    }

    /// Sets the generation counter, and changes no cell.
    pub fn at_generation(self, generation: u64) -> Self {
        Self { generation, ..self }
    }

    pub fn try_clone(&mut self) -> Result<Self> {
        Ok(Self { space: self.space.try_clone()?, ..*self })
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn surface(&self) -> Surface {
        self.space.surface()
    }

    pub fn topology(&self) -> Topology {
        self.surface().topology()
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn budget(&self) -> &Budget {
        self.space.budget()
    }

    /// The live cells. If tiles hold them, they are first written into a tree.
    pub fn pattern(&mut self) -> Result<Pattern<'_>> {
        self.space.pattern()
    }

    /// Visits the live cells, in no particular order.
    pub fn for_each_cell(&mut self, visit: impl FnMut(Point) -> Result<()>) -> Result<()> {
        self.space.for_each_cell(visit)
    }

    /// The grid, or on an endless surface the bounding box of the live cells.
    pub fn extent(&self) -> Result<Rect> {
        self.space.extent()
    }

    pub fn population(&self) -> Result<u128> {
        self.space.population()
    }

    /// Says that about `generations` more will be asked for, which may favour another engine.
    pub fn anticipate(&mut self, generations: u64) {
        self.space.anticipate(generations);
    }

    /// Advances by a multiple of `every` and at most `most`, and gives the population after each
    /// generation. It does so only as far as that is cheap, which may be not at all.
    pub fn advance_counting(&mut self, every: u64, most: u64) -> Result<Vec<u64>> {
        let populations = self.space.advance_counting(every, most)?;
        self.generation += populations.len() as u64;
        self.budget().progress().reach(self.generation);
        Ok(populations)
    }

    /// Advances without looking for a cycle. [`advance`](Self::advance), in `skipping.rs`, does look.
    pub fn compute(&mut self, generations: u64) -> Result<()> {
        let budget = self.budget().clone();
        let start = self.generation;
        self.generation += generations;
        self.space.advance(generations, |done| budget.progress().reach(start + done))
    }

    /// Passes `count` whole periods of a cycle that the state is on.
    pub fn skip(&mut self, count: u64, cycle: Cycle) -> Result<()> {
        self.generation += count * cycle.period;
        self.space.translate(cycle.displacement * count.into())
    }

    /// A hash of the cells. Two states have the same hash if one [`repeats`](Self::repeats) the
    /// other.
    pub fn fingerprint(&mut self) -> Result<u64> {
        let corner = self.surface().endless_part(self.extent()?.corner());
        (self.hash_pattern)(self.pattern()?, corner)
    }

    /// How far the cells have moved, if they are otherwise exactly those of the `earlier` state.
    /// Only a move along the surface's endless sides counts as a repeat.
    pub fn repeats(&mut self, earlier: &mut Self) -> Result<Option<Point>> {
        let surface = self.surface();
        match (self.pattern()?, earlier.pattern()?) {
            (Pattern::Tree(now), Pattern::Tree(then)) if surface.grid().is_none() => {
                let displacement = now.displacement_from(then)?;
                Ok(displacement.filter(|&by| surface.endless_part(by) == by))
            }
            (now, then) => Ok(now.equals(then)?.then_some(Point::ORIGIN)),
        }
    }
}
