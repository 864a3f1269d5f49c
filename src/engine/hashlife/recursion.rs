//! One thread's way through a step.
//!
//! It computes a batch of squares together, stage by stage. Their look-ups do not depend on each
//! other, so the processor waits for all of them at once, where one square would wait for each.

use std::hint::select_unpredictable;

use super::memo::Memo;
use super::team::Step;
use crate::cost::{self, Work};
use crate::pattern::leaf::Leaf;
use crate::pattern::{Full, Id, Interner, Quad, Tree};

/// The most squares that a thread computes together.
const BATCH: usize = 16;
/// A thread that has had to help claims this many squares singly, to leave some for the others.
const CROWDING: u32 = 512;
/// A thread polls once in this much work.
const POLL_INTERVAL: Work = 8000;

/// The most generations for which a node determines its middle square.
pub fn full_step(level: u32) -> u64 {
    1 << (level - 2).min(63)
}

/// Why one thread's recursion unwinds, though its step may go on afterwards. The results that it has found are kept.
#[derive(Clone, Copy)]
pub enum Halt {
    Full(Full),
    /// Its poll said not to go on.
    Stopped,
}

impl From<Full> for Halt {
    fn from(full: Full) -> Self {
        Self::Full(full)
    }
}

/// Squares of one level that are to advance alike: all those on the stack, from `start` on.
#[derive(Clone, Copy)]
pub struct Squares {
    pub start: usize,
    pub level: u32,
    /// From 1 to a full step.
    pub generations: u64,
}

pub struct Recursion<'a, 'f> {
    pub step: &'a Step<'a>,
    pub interner: &'a mut Interner<'f>,
    /// Gets the work since it last did, and says whether to go on.
    pub poll: &'a mut dyn FnMut(Work) -> bool,
    pub unpolled_work: Work,
    /// Different for each thread of a step.
    pub number: usize,
    /// How many more squares to claim singly.
    pub crowding: u32,
    /// The nodes in progress. A halt leaves them there, for a collection to keep.
    pub stack: Vec<Id>,
    /// The places on the stack that wait for a result.
    pub waiting: Vec<usize>,
    /// What is about to be interned.
    pub quads: Vec<Quad>,
    pub leaves: Vec<Leaf>,
}

impl<'f> Recursion<'_, 'f> {
    /// Pushes the result of each square.
    pub fn results(&mut self, squares: Squares) -> Result<(), Halt> {
        let (tag, forest) = (self.step.tag(squares), self.interner.forest);
        let (end, first) = (self.stack.len(), self.waiting.len());
        self.stack.extend_from_within(squares.start..);
        self.waiting.resize(first + end - squares.start, 0);
        let (mut last, waiting) = (first, &mut self.waiting[..]);
        // This loop has no branch to mispredict.
        for (at, id) in (end..).zip(&mut self.stack[end..]) {
            let result = Memo::new(forest.annotation(*id), tag).reused_result();
            waiting[last] = at;
            last += usize::from(result.is_none() & !id.is_empty());
            *id = select_unpredictable(result.is_some(), result.unwrap_or_default(), *id);
        }
        self.waiting.truncate(last);
        self.settle(first, last, squares, false)?;
        // What is left was claimed. Each thread starts to help at another of those.
        let claimed = &mut self.waiting[last..];
        if !claimed.is_empty() {
            claimed.rotate_left(self.number * BATCH % claimed.len());
            self.settle(last, self.waiting.len(), squares, true)?;
        }
        self.waiting.truncate(first);
        Ok(())
    }

    /// Replaces the squares at the `waiting` places from `next` to `last` with their results. Unless
    /// it `helps`, those that are claimed go to the back of the queue.
    #[inline(always)]
    fn settle(
        &mut self,
        mut next: usize,
        last: usize,
        squares: Squares,
        helps: bool,
    ) -> Result<(), Halt> {
        let (tag, forest) = (self.step.tag(squares), self.interner.forest);
        while next < last {
            let (start, first, mut count) = (self.stack.len(), next, 0);
            let most = if helps || self.crowding == 0 { BATCH } else { 1 };
            while next < last && count < most {
                let at = self.waiting[next];
                let id = self.stack[at];
                let memo = Memo::new(forest.annotation(id), tag);
                match memo.reuse() {
                    Some(result) => self.stack[at] = result,
                    None if memo.is_claimed() && !helps => self.waiting.push(at),
                    None => {
                        memo.claim();
                        self.stack.push(id);
                        self.waiting[first + count] = at;
                        count += 1;
                    }
                }
                next += 1;
            }
            if count > 0 {
                self.crowding = if helps { CROWDING } else { self.crowding.saturating_sub(1) };
                self.compute(Squares { start, ..squares })?;
                let results = self.stack.len() - count;
                for (offset, &at) in self.waiting[first..][..count].iter().enumerate() {
                    let result = self.stack[results + offset];
                    let id = std::mem::replace(&mut self.stack[at], result);
                    Memo::new(forest.annotation(id), tag).set(result, !self.step.notes_reuse);
                }
                self.stack.truncate(start);
            }
        }
        Ok(())
    }

    /// Leaves the results on top of the stack.
    fn compute(&mut self, squares: Squares) -> Result<(), Halt> {
        if squares.level == Tree::MIN_LEVEL {
            self.small_base_case(squares, None)
        } else if squares.level == Tree::MIN_LEVEL + 1 && self.step.has_large_base {
            self.large_base_case(squares)
        } else {
            self.recurse(squares, Self::results)
        }
    }

    /// Leaves the results on top of the stack, given a way to push the `results` of smaller squares.
    #[inline(always)]
    pub fn recurse(
        &mut self,
        Squares { start, level, mut generations }: Squares,
        mut results: impl FnMut(&mut Self, Squares) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let (forest, count, level) = (self.interner.forest, self.stack.len() - start, level - 1);
        self.count(count as Work * cost::hashlife::BRANCH)?;
        let squares = self.stack[start..].iter().map(|&id| forest.overlaps(forest.quad(id)));
        if generations > full_step(level) {
            // The four at the corners are the children, so only five are looked up.
            squares.for_each(|[_, n, _, w, c, e, _, s, _]| self.quads.extend([n, w, c, e, s]));
            let (fives, nines) = (self.join()?, self.stack.len());
            for at in 0..count {
                let [nw, ne, sw, se] = forest.quad(self.stack[start + at]);
                let [n, w, c, e, s] = self.stack[fives..].as_chunks().0[at];
                self.stack.extend([nw, n, ne, w, c, e, sw, s, se]);
            }
            results(self, Squares { start: nines, level, generations: full_step(level) })?;
            generations -= full_step(level);
        } else if level == Tree::MIN_LEVEL {
            self.leaves.extend(squares.flatten().map(|quad| forest.centre_of_leaves(quad)));
            self.add_leaves()?;
        } else {
            squares
                .for_each(|nine| self.quads.extend(nine.iter().map(|&quad| forest.centre(quad))));
            self.join()?;
        }
        for halfway in self.stack[self.stack.len() - 9 * count..].as_chunks::<9>().0 {
            let quad = |at: usize| [halfway[at], halfway[at + 1], halfway[at + 3], halfway[at + 4]];
            self.quads.extend([quad(0), quad(1), quad(3), quad(4)]);
        }
        let start = self.join()?;
        results(self, Squares { start, level, generations })?;
        self.join_quarters(count)
    }

    pub fn top(&self) -> Id {
        self.stack[self.stack.len() - 1]
    }

    /// Makes `count` squares, each of four from the top of the stack.
    #[inline(always)]
    pub fn join_quarters(&mut self, count: usize) -> Result<(), Halt> {
        self.quads.extend_from_slice(self.stack[self.stack.len() - 4 * count..].as_chunks().0);
        self.join().map(drop)
    }

    /// Moves the `quads` to the stack, as nodes. Returns where they start.
    fn join(&mut self) -> Result<usize, Halt> {
        let start = self.stack.len();
        self.stack.resize(start + self.quads.len(), Id::EMPTY);
        self.interner.join(&self.quads, &mut self.stack[start..])?;
        self.quads.clear();
        Ok(start)
    }

    /// Moves the `leaves` to the stack, as nodes.
    pub fn add_leaves(&mut self) -> Result<(), Halt> {
        let start = self.stack.len();
        self.stack.resize(start + self.leaves.len(), Id::EMPTY);
        self.interner.add_leaves(&self.leaves, &mut self.stack[start..])?;
        self.leaves.clear();
        Ok(())
    }

    #[inline(always)]
    pub fn count(&mut self, work: Work) -> Result<(), Halt> {
        self.unpolled_work += work;
        if self.unpolled_work < POLL_INTERVAL
            || (self.poll)(std::mem::take(&mut self.unpolled_work))
        {
            Ok(())
        } else {
            Err(Halt::Stopped)
        }
    }
}
