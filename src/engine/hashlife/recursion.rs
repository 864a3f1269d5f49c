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

/// Why one thread's recursion unwinds. The results that it has found are kept, and its step may go
/// on afterwards.
#[derive(Clone, Copy)]
pub enum Halt {
    /// The forest has no place for a node.
    Full(Full),
    /// The thread's poll said not to go on.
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
    /// How far they advance: from 1 generation to a full step.
    pub generations: u64,
}

/// What to do with a square that another thread has claimed.
#[derive(Clone, Copy, PartialEq)]
enum IfClaimed {
    /// Send it to the back of the queue, in the hope that the other thread finishes it.
    Postpone,
    /// Descend into it, to help the other thread.
    Help,
}

/// The state of one thread in a step.
pub struct Recursion<'a, 'f> {
    pub step: &'a Step<'a>,
    pub interner: &'a mut Interner<'f>,
    /// A function that is told the work since its last call, and says whether to go on.
    pub poll: &'a mut dyn FnMut(Work) -> bool,
    /// The work since the last poll.
    pub unpolled_work: Work,
    /// The thread's number, which no other thread of the step has.
    pub number: usize,
    /// How many more squares to claim singly.
    pub crowding: u32,
    /// The nodes in progress. A halt leaves them there, for a collection to keep.
    pub stack: Vec<Id>,
    /// The places on the stack that wait for a result.
    pub waiting: Vec<usize>,
    /// The branches that are about to be interned.
    pub quads: Vec<Quad>,
    /// The leaves that are about to be interned.
    pub leaves: Vec<Leaf>,
}

impl<'f> Recursion<'_, 'f> {
    /// Pushes the result of each square.
    pub fn results(&mut self, squares: Squares) -> Result<(), Halt> {
        let tag = self.step.tag(squares);
        let forest = self.interner.forest;
        let end = self.stack.len();
        let first = self.waiting.len();
        self.stack.extend_from_within(squares.start..);
        self.waiting.resize(first + end - squares.start, 0);
        let waiting = &mut self.waiting[..];
        let mut last = first;
        // Each copy is replaced with its result if that is known, and else joins those that wait.
        // This loop has no branch to mispredict.
        for (at, id) in (end..).zip(&mut self.stack[end..]) {
            let result = Memo::new(forest.annotation(*id), tag).reused_result();
            waiting[last] = at;
            last += usize::from(result.is_none() & !id.is_empty());
            *id = select_unpredictable(result.is_some(), result.unwrap_or_default(), *id);
        }
        self.waiting.truncate(last);
        self.settle(first, last, squares, IfClaimed::Postpone)?;
        // What is left was claimed. Each thread starts to help at another of those.
        let claimed = &mut self.waiting[last..];
        if !claimed.is_empty() {
            claimed.rotate_left(self.number * BATCH % claimed.len());
            self.settle(last, self.waiting.len(), squares, IfClaimed::Help)?;
        }
        self.waiting.truncate(first);
        Ok(())
    }

    /// Replaces the squares at the `waiting` places from `next` to `last` with their results.
    #[inline(always)]
    fn settle(
        &mut self,
        mut next: usize,
        last: usize,
        squares: Squares,
        if_claimed: IfClaimed,
    ) -> Result<(), Halt> {
        let helps = if_claimed == IfClaimed::Help;
        let tag = self.step.tag(squares);
        let forest = self.interner.forest;
        while next < last {
            // Claim a batch. Its squares go on the stack from `start`, and their places are
            // gathered in `waiting` from `first`.
            let start = self.stack.len();
            let first = next;
            let mut count = 0;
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

    /// Computes the results of squares that are not in the memo, and leaves them on top of the
    /// stack.
    fn compute(&mut self, squares: Squares) -> Result<(), Halt> {
        if squares.level == Tree::MIN_LEVEL {
            self.small_base_case(squares, None)
        } else if squares.level == Tree::MIN_LEVEL + 1 && self.step.has_large_base {
            self.large_base_case(squares)
        } else {
            self.recurse(squares, Self::results)
        }
    }

    /// Computes the results of squares from those of their parts, and leaves them on top of the
    /// stack. `results` pushes the results of the parts.
    #[inline(always)]
    pub fn recurse(
        &mut self,
        squares: Squares,
        mut results: impl FnMut(&mut Self, Squares) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let Squares { start, mut generations, .. } = squares;
        // The level of the parts.
        let level = squares.level - 1;
        let forest = self.interner.forest;
        let count = self.stack.len() - start;
        self.spend(count as Work * cost::hashlife::BRANCH)?;

        // The first half leaves nine nodes for each square on the stack. They are the results of
        // its nine parts or, if the second half can do all the generations, just the parts'
        // middles.
        let parts = self.stack[start..].iter().map(|&id| forest.overlaps(forest.quad(id)));
        if generations > full_step(level) {
            // The four at the corners are the children, so only five are looked up.
            for [_, n, _, w, c, e, _, s, _] in parts {
                self.quads.extend([n, w, c, e, s]);
            }
            let fives = self.join()?;
            let nines = self.stack.len();
            for at in 0..count {
                let [nw, ne, sw, se] = forest.quad(self.stack[start + at]);
                let [n, w, c, e, s] = self.stack[fives..].as_chunks().0[at];
                self.stack.extend([nw, n, ne, w, c, e, sw, s, se]);
            }
            results(self, Squares { start: nines, level, generations: full_step(level) })?;
            generations -= full_step(level);
        } else if level == Tree::MIN_LEVEL {
            self.leaves.extend(parts.flatten().map(|quad| forest.centre_of_leaves(quad)));
            self.add_leaves()?;
        } else {
            for nine in parts {
                self.quads.extend(nine.iter().map(|&quad| forest.centre(quad)));
            }
            self.join()?;
        }

        // The second half joins each nine into four squares, and advances those.
        let (nines, _) = self.stack[self.stack.len() - 9 * count..].as_chunks::<9>();
        for halfway in nines {
            let quad = |at: usize| [halfway[at], halfway[at + 1], halfway[at + 3], halfway[at + 4]];
            self.quads.extend([quad(0), quad(1), quad(3), quad(4)]);
        }
        let start = self.join()?;
        results(self, Squares { start, level, generations })?;
        self.join_quarters(count)
    }

    /// The node on top of the stack.
    pub fn top(&self) -> Id {
        self.stack[self.stack.len() - 1]
    }

    /// Makes `count` squares, each of four from the top of the stack.
    #[inline(always)]
    pub fn join_quarters(&mut self, count: usize) -> Result<(), Halt> {
        let (quads, _) = self.stack[self.stack.len() - 4 * count..].as_chunks();
        self.quads.extend_from_slice(quads);
        self.join()?;
        Ok(())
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

    /// Counts `work`, and polls if a poll is due.
    #[inline(always)]
    pub fn spend(&mut self, work: Work) -> Result<(), Halt> {
        self.unpolled_work += work;
        if self.unpolled_work < POLL_INTERVAL {
            return Ok(());
        }
        let may_go_on = (self.poll)(std::mem::take(&mut self.unpolled_work));
        if may_go_on { Ok(()) } else { Err(Halt::Stopped) }
    }
}
