//! The base cases, which the kernel steps.
//!
//! A square of 32 cells a side is always one. One of 64 takes about as long to step as to look up
//! its thirteen parts in the cache. So once the forest outgrows the cache, that is a base case too.

use super::recursion::{Halt, Recursion, Squares};
use crate::cost::{self, Work};
use crate::engine::block;
use crate::engine::kernel::Routine;
use crate::engine::logic::Logic;
use crate::engine::vector::Isa;
use crate::pattern::leaf::{self, Leaf, SIDE};
use crate::pattern::{Forest, Quad};

pub type SmallRows = [u32; 2 * SIDE + block::PADDING];

/// Each of these leaves the results on top of the stack.
impl Recursion<'_, '_> {
    pub fn small_base_case(
        &mut self,
        squares: Squares,
        walls: Option<&SmallRows>,
    ) -> Result<(), Halt> {
        let (forest, kernel) = (self.interner.forest, self.step.kernel);
        let generations = squares.generations as usize;
        for &id in &self.stack[squares.start..] {
            self.unpolled_work += cost::hashlife::SMALL_BASE_CASE * kernel.cost_factor();
            self.leaves.push(kernel.run(Small {
                forest,
                quad: forest.quad(id),
                walls,
                generations,
            }));
        }
        self.add_leaves()
    }

    pub fn large_base_case(&mut self, squares: Squares) -> Result<(), Halt> {
        let (forest, kernel) = (self.interner.forest, self.step.kernel);
        let (count, generations) = (self.stack.len() - squares.start, squares.generations as usize);
        self.count(count as Work * cost::hashlife::LARGE_BASE_CASE * kernel.cost_factor())?;
        // All the cells are fetched first, so that the waits overlap.
        for &id in &self.stack[squares.start..] {
            self.quads.extend(forest.quad(id).map(|child| forest.quad(child)));
        }
        self.leaves.extend(self.quads.as_flattened().iter().map(|&id| forest.leaf(id)));
        self.quads.clear();
        for at in 0..count {
            let result = kernel.run(Large { leaves: &self.leaves.as_chunks().0[at], generations });
            self.leaves[4 * at..][..4].copy_from_slice(&result);
        }
        self.leaves.truncate(4 * count);
        self.add_leaves()?;
        self.join_quarters(count)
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
    /// Quarter by quarter.
    leaves: &'a [Leaf; 16],
    generations: usize,
}

impl Routine for Large<'_> {
    type Output = [Leaf; 4];

    #[inline(always)]
    fn run<I: Isa>(self, isa: I, logic: &impl Logic<I>) -> [Leaf; 4] {
        let mut rows = [0u64; 4 * SIDE + block::PADDING];
        for (at, quarter) in self.leaves.as_chunks().0.iter().enumerate() {
            let quarter = leaf::join(quarter.each_ref());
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
