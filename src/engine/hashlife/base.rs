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

/// The rows of a square of 32 cells a side, with the padding that the kernel needs.
pub type SmallRows = [u32; 2 * SIDE + block::PADDING];

impl Recursion<'_, '_> {
    /// Steps squares of 32 cells a side, and leaves their results on top of the stack. With
    /// `walls`, only the cells that are set there may live.
    pub fn small_base_case(
        &mut self,
        squares: Squares,
        walls: Option<&SmallRows>,
    ) -> Result<(), Halt> {
        let forest = self.interner.forest;
        let kernel = self.step.kernel;
        let generations = squares.generations as usize;
        for &id in &self.stack[squares.start..] {
            self.unpolled_work += cost::hashlife::SMALL_BASE_CASE * kernel.cost_factor();
            let square = SmallSquare { forest, quad: forest.quad(id), walls, generations };
            self.leaves.push(kernel.run(square));
        }
        self.add_leaves()
    }

    /// Steps squares of 64 cells a side, and leaves their results on top of the stack.
    pub fn large_base_case(&mut self, squares: Squares) -> Result<(), Halt> {
        let forest = self.interner.forest;
        let kernel = self.step.kernel;
        let count = self.stack.len() - squares.start;
        let generations = squares.generations as usize;
        self.spend(count as Work * cost::hashlife::LARGE_BASE_CASE * kernel.cost_factor())?;
        // All the cells are fetched first, so that the waits overlap.
        for &id in &self.stack[squares.start..] {
            self.quads.extend(forest.quad(id).map(|child| forest.quad(child)));
        }
        self.leaves.extend(self.quads.as_flattened().iter().map(|&id| forest.leaf(id)));
        self.quads.clear();
        // The four leaves of each result overwrite leaves that have already been read.
        for at in 0..count {
            let (sixteens, _) = self.leaves.as_chunks();
            let result = kernel.run(LargeSquare { leaves: &sixteens[at], generations });
            self.leaves[4 * at..][..4].copy_from_slice(&result);
        }
        self.leaves.truncate(4 * count);
        self.add_leaves()?;
        self.join_quarters(count)
    }
}

/// The routine that gives the middle of 2 by 2 leaves, up to 8 generations on.
struct SmallSquare<'a> {
    forest: &'a Forest,
    quad: Quad,
    walls: Option<&'a SmallRows>,
    generations: usize,
}

impl Routine for SmallSquare<'_> {
    type Output = Leaf;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I, logic: &impl Logic<I>) -> Leaf {
        let walls = self.walls.map(|walls| &walls[..]);
        let mut rows: SmallRows = [0; _];
        rows[..2 * SIDE].copy_from_slice(&self.forest.rows(self.quad));
        block::advance(isa, logic, &mut rows, walls, 2 * SIDE, self.generations);
        leaf::cut(&rows[SIDE / 2 - self.generations..], SIDE / 2)
    }
}

/// The routine that gives the middle of 4 by 4 leaves, up to 16 generations on.
struct LargeSquare<'a> {
    /// The four leaves of each quarter in turn.
    leaves: &'a [Leaf; 16],
    generations: usize,
}

impl Routine for LargeSquare<'_> {
    type Output = [Leaf; 4];

    #[inline(always)]
    fn run<I: Isa>(self, isa: I, logic: &impl Logic<I>) -> [Leaf; 4] {
        let mut rows = [0u64; 4 * SIDE + block::PADDING];
        let (quarters, _) = self.leaves.as_chunks();
        for (at, quarter) in quarters.iter().enumerate() {
            let quarter = leaf::join(quarter.each_ref());
            let left = at % 2 * 2 * SIDE;
            let top = at / 2 * 2 * SIDE;
            for (row, cells) in rows[top..].iter_mut().zip(quarter) {
                *row |= u64::from(cells) << left;
            }
        }
        // Only the rows that can reach the middle are advanced.
        let rows = &mut rows[SIDE - self.generations..];
        block::advance(isa, logic, rows, None, 2 * (SIDE + self.generations), self.generations);
        let mut leaves = [leaf::EMPTY; 4];
        for (at, leaf) in leaves.iter_mut().enumerate() {
            let left = (1 + at % 2) * SIDE;
            let top = at / 2 * SIDE;
            for (cells, row) in leaf.iter_mut().zip(&rows[top..][..SIDE]) {
                *cells = (row >> left) as u16;
            }
        }
        leaves
    }
}
