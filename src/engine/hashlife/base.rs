//! The base cases, which the kernel steps.
//!
//! A square of 32 cells a side is always one. One of 64 takes about as long to step as to look up
//! its thirteen parts in the cache. So once the forest outgrows the cache, that is a base case too.

use super::recursion::{Halt, Recursion};
use crate::cost;
use crate::engine::block;
use crate::engine::kernel::Routine;
use crate::engine::logic::Logic;
use crate::engine::vector::Isa;
use crate::pattern::leaf::{self, Leaf, SIDE};
use crate::pattern::{Forest, Id, Quad};

pub type SmallRows = [u32; 2 * SIDE + block::PADDING];

impl Recursion<'_, '_> {
    #[inline(always)]
    pub fn small_base_case(
        &mut self,
        quad: Quad,
        walls: Option<&SmallRows>,
        generations: u64,
    ) -> Result<Id, Halt> {
        let (forest, kernel) = (self.planter.forest, self.step.kernel);
        self.unpolled_work += cost::hashlife::SMALL_BASE_CASE * kernel.cost_factor();
        let leaf = kernel.run(Small { forest, quad, walls, generations: generations as usize });
        Ok(self.planter.add_leaves([leaf])?[0])
    }

    pub fn large_base_case(&mut self, quad: Quad, generations: u64) -> Result<Id, Halt> {
        let (forest, kernel) = (self.planter.forest, self.step.kernel);
        self.count(cost::hashlife::LARGE_BASE_CASE * kernel.cost_factor())?;
        let leaves = kernel.run(Large { forest, quad, generations: generations as usize });
        let quad = self.planter.add_leaves(leaves)?;
        Ok(self.planter.join([quad])?[0])
    }
}

/// The middle of 2 by 2 leaves, up to 8 generations on.
struct Small<'a> {
    forest: &'a Forest,
    quad: Quad,
    walls: Option<&'a SmallRows>,
    generations: usize,
}

impl Routine for Small<'_> {
    type Output = Leaf;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I, logic: &impl Logic<I>) -> Leaf {
        let (mut rows, walls): (SmallRows, _) = ([0; _], self.walls.map(|walls| &walls[..]));
        rows[..2 * SIDE].copy_from_slice(&self.forest.rows(self.quad));
        block::advance(isa, logic, &mut rows, walls, 2 * SIDE, self.generations);
        leaf::cut(&rows[SIDE / 2 - self.generations..], SIDE / 2)
    }
}

/// The middle of 4 by 4 leaves, up to 16 generations on.
struct Large<'a> {
    forest: &'a Forest,
    quad: Quad,
    generations: usize,
}

impl Routine for Large<'_> {
    type Output = [Leaf; 4];

    #[inline(always)]
    fn run<I: Isa>(self, isa: I, logic: &impl Logic<I>) -> [Leaf; 4] {
        let mut rows = [0u64; 4 * SIDE + block::PADDING];
        for (at, id) in self.quad.into_iter().enumerate() {
            let quarter = self.forest.rows(self.forest.quad(id));
            for (row, cells) in rows[at / 2 * 2 * SIDE..].iter_mut().zip(quarter) {
                *row |= u64::from(cells) << (at % 2 * 2 * SIDE);
            }
        }
        let rows = &mut rows[SIDE - self.generations..];
        block::advance(isa, logic, rows, None, 2 * (SIDE + self.generations), self.generations);
        let mut leaves = [leaf::EMPTY; 4];
        for (at, leaf) in leaves.iter_mut().enumerate() {
            for (cells, row) in leaf.iter_mut().zip(&rows[at / 2 * SIDE..][..SIDE]) {
                *cells = (row >> ((1 + at % 2) * SIDE)) as u16;
            }
        }
        leaves
    }
}
