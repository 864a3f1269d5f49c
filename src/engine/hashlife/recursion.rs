//! One thread's way through a step.

use std::hint::select_unpredictable;

use super::memo::Memo;
use super::team::Step;
use crate::cost::{self, Work};
use crate::pattern::{Full, Id, Planter, Quad, Tree};

/// A thread polls once in this much work.
const POLL_INTERVAL: Work = 8000;

/// The most generations for which a node determines its middle square.
pub fn full_step(level: u32) -> u64 {
    1 << (level - 2).min(63)
}

/// Why a thread unwinds. The results that it has found are kept.
#[derive(Clone, Copy)]
pub enum Halt {
    Full(Full),
    /// Its poll said so.
    Told,
}

impl From<Full> for Halt {
    fn from(full: Full) -> Self {
        Self::Full(full)
    }
}

pub struct Recursion<'a, 'f> {
    pub step: &'a Step<'a>,
    pub planter: &'a mut Planter<'f>,
    /// Gets the work since it last did, and says whether to go on.
    pub poll: &'a mut dyn FnMut(Work) -> bool,
    pub unpolled_work: Work,
    /// Different for each thread of a step.
    pub number: usize,
    /// After a halt, the nodes whose results this thread was using or waiting for.
    pub in_progress: Vec<Id>,
}

impl<'f> Recursion<'_, 'f> {
    /// Replaces each node with its middle after `generations`, which is from 1 to a full step.
    #[inline(always)]
    pub fn results<const N: usize>(
        &mut self,
        ids: &mut [Id; N],
        level: u32,
        generations: u64,
    ) -> Result<(), Halt> {
        let (tag, mut unknown, mut claimed) = (self.step.tag(level, generations), 0u32, 0u32);
        // This loop has no branch to mispredict.
        for (at, id) in ids.iter_mut().enumerate() {
            let result = self.memo(*id, tag).reused_result();
            unknown |= u32::from(result.is_none() & !id.is_empty()) << at;
            *id = select_unpredictable(result.is_some(), result.unwrap_or_default(), *id);
        }
        while unknown != 0 {
            let at = unknown.trailing_zeros() as usize;
            let memo = self.memo(ids[at], tag);
            match memo.reuse() {
                Some(result) => ids[at] = result,
                None if memo.is_claimed() => claimed |= 1 << at,
                None => ids[at] = self.compute(ids[at], level, generations)?,
            }
            unknown &= unknown - 1;
        }
        if claimed != 0 {
            self.help(ids, claimed, level, generations)?;
        }
        Ok(())
    }

    /// Finds the results that other threads had `claimed`. Each thread starts at another of them.
    #[cold]
    fn help(
        &mut self,
        ids: &mut [Id],
        claimed: u32,
        level: u32,
        generations: u64,
    ) -> Result<(), Halt> {
        let (count, tag) = (claimed.count_ones() as usize, self.step.tag(level, generations));
        let places = (0..ids.len()).filter(|at| claimed >> at & 1 == 1);
        for at in places.cycle().skip(self.number % count).take(count) {
            ids[at] = match self.memo(ids[at], tag).reuse() {
                Some(result) => result,
                None => self.compute(ids[at], level, generations)?,
            };
        }
        Ok(())
    }

    #[inline(always)]
    fn memo(&self, id: Id, tag: u32) -> Memo<'f> {
        Memo::new(self.planter.forest.annotation(id), tag)
    }

    fn compute(&mut self, id: Id, level: u32, generations: u64) -> Result<Id, Halt> {
        let (quad, memo) =
            (self.planter.forest.quad(id), self.memo(id, self.step.tag(level, generations)));
        let result = if level == Tree::MIN_LEVEL {
            self.small_base_case(quad, None, generations)?
        } else {
            memo.claim();
            if level == Tree::MIN_LEVEL + 1 && self.step.has_large_base {
                self.large_base_case(quad, generations)?
            } else {
                self.recurse(quad, level - 1, generations, Open)?
            }
        };
        memo.set(result, !self.step.notes_reuse);
        Ok(result)
    }

    /// The result of the square made of `quad`, whose members have this `level`.
    #[inline(always)]
    pub fn recurse(
        &mut self,
        quad: Quad,
        level: u32,
        generations: u64,
        ground: impl Ground,
    ) -> Result<Id, Halt> {
        self.count(cost::hashlife::BRANCH)?;
        let (mut nine, mut four) = ([Id::EMPTY; 9], [Id::EMPTY; 4]);
        let result = self.advance_parts(quad, level, generations, ground, (&mut nine, &mut four));
        if result.is_err() {
            self.in_progress.extend(nine.into_iter().chain(four));
        }
        result
    }

    /// Leaves the parts that it has reached in `nine` and `four`.
    #[inline(always)]
    fn advance_parts(
        &mut self,
        quad @ [nw, ne, sw, se]: Quad,
        level: u32,
        mut generations: u64,
        ground: impl Ground,
        (nine, four): (&mut [Id; 9], &mut [Id; 4]),
    ) -> Result<Id, Halt> {
        let overlaps @ [_, n, _, w, middle, e, _, s, _] = self.planter.forest.overlaps(quad);
        let mut halfway;
        if generations > full_step(level) {
            let [n, w, middle, e, s] = self.planter.join([n, w, middle, e, s])?;
            halfway = [nw, n, ne, w, middle, e, sw, s, se];
            *nine = halfway;
            ground.results(self, &mut halfway, level, full_step(level))?;
            generations -= full_step(level);
        } else {
            halfway = self.planter.centres(overlaps, level - 1)?;
        }
        let square = |at: usize| [halfway[at], halfway[at + 1], halfway[at + 3], halfway[at + 4]];
        let mut quarters = self.planter.join([square(0), square(1), square(3), square(4)])?;
        *four = quarters;
        ground.results(self, &mut quarters, level, generations)?;
        Ok(self.planter.join([quarters])?[0])
    }

    #[inline(always)]
    pub fn count(&mut self, work: Work) -> Result<(), Halt> {
        self.unpolled_work += work;
        if self.unpolled_work < POLL_INTERVAL
            || (self.poll)(std::mem::take(&mut self.unpolled_work))
        {
            Ok(())
        } else {
            Err(Halt::Told)
        }
    }
}

/// What a square lies on, which decides how the results of its nine or four parts are found.
pub trait Ground: Copy {
    fn results<const N: usize>(
        self,
        recursion: &mut Recursion,
        parts: &mut [Id; N],
        level: u32,
        generations: u64,
    ) -> Result<(), Halt>;
}

/// No wall passes through the square.
#[derive(Clone, Copy)]
struct Open;

impl Ground for Open {
    #[inline(always)]
    fn results<const N: usize>(
        self,
        recursion: &mut Recursion,
        parts: &mut [Id; N],
        level: u32,
        generations: u64,
    ) -> Result<(), Halt> {
        recursion.results(parts, level, generations)
    }
}
