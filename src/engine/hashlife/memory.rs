//! How large the forest may grow, and what a collection keeps.

use super::walls::WallMemo;
use super::{HashLife, StepError, memo};
use crate::error::Result;
use crate::lock::lock;
use crate::pattern::{Full, Id, Marks};

/// A step of this many generations is not worth shortening.
const SHORTEST_STEP: u64 = 4;

impl HashLife {
    pub fn bytes(&self) -> usize {
        self.tree.forest().bytes() + lock(&self.wall_memo).allocation_size()
    }

    /// Grows the forest or, if it may not, collects its garbage.
    pub(super) fn make_room(
        &mut self,
        full: Full,
        in_progress: &mut [Id],
        generations: u64,
    ) -> Result<(), StepError> {
        if !self.try_to_grow(full)? {
            let room = self.room().min(self.bytes());
            let mut fits = self.collect_garbage(in_progress, room)? <= room / 4 * 3;
            // The results that were kept may all be of the one kind of node.
            if fits && !self.tree.forest().has_room(full) {
                self.collect_garbage(in_progress, 0)?;
                fits = self.try_to_grow(full)?;
            }
            if !fits && generations > SHORTEST_STEP {
                return Err(StepError::OutOfRoom);
            } else if !fits {
                self.tree.forest_mut().grow(full, usize::MAX)?;
            }
        }
        if self.overdraft.is_none() && self.bytes() > self.tree.budget().fair_share() {
            self.overdraft = Some(self.tree.budget().overdraft());
        }
        Ok(())
    }

    fn try_to_grow(&mut self, full: Full) -> Result<bool> {
        let spare = self.room().saturating_sub(self.bytes());
        match self.tree.forest_mut().grow(full, spare) {
            Err(error) if self.tree.budget().may_go_on_after(&error) => Ok(false),
            has_grown => has_grown,
        }
    }

    /// The most that the forest should take just now.
    fn room(&self) -> usize {
        self.tree.budget().room_for_cache(self.bytes()).min(self.max_bytes)
    }

    /// Returns what the forest holds beyond the job's fair share.
    pub fn give_way(&mut self) -> Result<()> {
        self.repay(&mut [])
    }

    pub(super) fn repay(&mut self, in_progress: &mut [Id]) -> Result<()> {
        if self.overdraft.is_some() {
            self.collect_garbage(in_progress, self.tree.budget().fair_share())?;
            self.overdraft = None;
        }
        Ok(())
    }

    /// Shrinks the forest to `room`. Returns the bytes that it could not do without.
    ///
    /// Those are the pattern, and the nodes `in_progress` with their results, so that the step goes
    /// on from where it halted. Their ids are updated. Up to half of the other room then goes to more
    /// results, newest first: those reused since the last collection, and those of nodes that stay.
    pub fn collect_garbage(&mut self, in_progress: &mut [Id], room: usize) -> Result<usize> {
        let (forest, mut marks) = (self.tree.forest(), Marks::of(&self.tree)?);
        let mut wall_memo = lock(&self.wall_memo);
        for &id in &*in_progress {
            marks.mark(forest, id)?;
            if !id.is_leaf() {
                memo::results(forest.annotation(id))
                    .try_for_each(|(id, _)| marks.mark(forest, id))?;
            }
        }
        let wanted: hashbrown::HashSet<_> = in_progress.iter().copied().collect();
        for (_, &result) in wall_memo.iter().filter(|((id, ..), _)| wanted.contains(id)) {
            marks.mark(forest, result)?;
        }
        let needed = marks.bytes();
        let enough = needed + room.saturating_sub(needed) / 2;
        for id in forest.branches().rev() {
            if marks.bytes() >= enough {
                break;
            }
            for (result, is_reused) in memo::results(forest.annotation(id)) {
                if is_reused || marks.has(id) {
                    marks.mark(forest, id)?;
                    marks.mark(forest, result)?;
                }
            }
        }

        let room = room.saturating_sub(wall_memo.allocation_size());
        let survivors = self.tree.collect_garbage(marks, room, memo::renumber)?;
        in_progress.iter_mut().for_each(|id| *id = survivors.new_id(*id));
        let old = std::mem::replace(&mut *wall_memo, WallMemo::new(self.tree.budget()));
        for (&(id, within, generations), &result) in old.iter() {
            if let (Some(id), Some(result)) = (survivors.get(id), survivors.get(result)) {
                wall_memo.insert((id, within, generations), result)?;
            }
        }
        self.collections += 1;
        Ok(needed)
    }
}
