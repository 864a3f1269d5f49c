//! How large the forest may grow, and what a collection keeps.

use super::walls::{WallKey, WallMemo};
use super::{HashLife, StepError, memo};
use crate::error::Result;
use crate::lock::lock;
use crate::pattern::{Full, Id, Marks};

/// A step of this many generations is not worth shortening.
const SHORTEST_STEP: u64 = 4;

impl HashLife {
    /// The memory that the forest and the memos take.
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
            let needed = self.collect_garbage(in_progress, room)?;
            let mut fits = needed <= room / 4 * 3;
            // The results that were kept may all be of the one kind of node.
            if fits && !self.tree.forest().has_room(full) {
                self.collect_garbage(in_progress, 0)?;
                fits = self.try_to_grow(full)?;
            }
            if !fits {
                if generations > SHORTEST_STEP {
                    return Err(StepError::OutOfRoom);
                }
                self.tree.forest_mut().grow(full, usize::MAX)?;
            }
        }
        if self.overdraft.is_none() && self.bytes() > self.tree.budget().fair_share() {
            self.overdraft = Some(self.tree.budget().overdraft());
        }
        Ok(())
    }

    /// Grows the forest within its room. Says whether it could.
    fn try_to_grow(&mut self, full: Full) -> Result<bool> {
        let spare = self.room().saturating_sub(self.bytes());
        match self.tree.forest_mut().grow(full, spare) {
            Err(error) if self.tree.budget().may_go_on_after(&error) => Ok(false),
            has_grown => has_grown,
        }
    }

    /// The most memory that the forest should take just now.
    fn room(&self) -> usize {
        self.tree.budget().room_for_cache(self.bytes()).min(self.max_bytes)
    }

    /// Gives back the memory that the forest holds beyond the job's fair share.
    pub fn give_way(&mut self) -> Result<()> {
        self.repay(&mut [])
    }

    /// Does the same as [`Self::give_way`] in the middle of a step, and keeps the nodes
    /// `in_progress`.
    pub(super) fn repay(&mut self, in_progress: &mut [Id]) -> Result<()> {
        if self.overdraft.is_some() {
            self.collect_garbage(in_progress, self.tree.budget().fair_share())?;
            self.overdraft = None;
        }
        Ok(())
    }

    /// Shrinks the forest to `room`. Returns the bytes that it could not do without.
    ///
    /// It always keeps the pattern, and the nodes `in_progress` with their results, so that the
    /// step goes on from where it halted. Their ids are updated. Up to half of the other room then
    /// goes to more results, newest first: those reused since the last collection, and those of
    /// nodes that stay.
    pub fn collect_garbage(&mut self, in_progress: &mut [Id], room: usize) -> Result<usize> {
        let forest = self.tree.forest();
        let mut marks = Marks::of(&self.tree)?;
        let mut wall_memo = lock(&self.wall_memo);
        for &id in &*in_progress {
            marks.mark(forest, id)?;
            if !id.is_leaf() {
                for result in memo::results(forest.annotation(id)) {
                    marks.mark(forest, result.id)?;
                }
            }
        }
        let wanted: hashbrown::HashSet<_> = in_progress.iter().copied().collect();
        for (key, &result) in wall_memo.iter() {
            if wanted.contains(&key.id) {
                marks.mark(forest, result)?;
            }
        }

        let needed = marks.bytes();
        let enough = needed + room.saturating_sub(needed) / 2;
        for id in forest.branches().rev() {
            if marks.bytes() >= enough {
                break;
            }
            for result in memo::results(forest.annotation(id)) {
                if result.is_reused || marks.has(id) {
                    marks.mark(forest, id)?;
                    marks.mark(forest, result.id)?;
                }
            }
        }

        let room = room.saturating_sub(wall_memo.allocation_size());
        let survivors = self.tree.collect_garbage(marks, room, memo::renumber)?;
        for id in in_progress {
            *id = survivors.new_id(*id);
        }
        let old = std::mem::replace(&mut *wall_memo, WallMemo::new(self.tree.budget()));
        for (&key, &result) in old.iter() {
            if let Some(id) = survivors.get(key.id)
                && let Some(result) = survivors.get(result)
            {
                wall_memo.insert(WallKey { id, ..key }, result)?;
            }
        }
        self.collections += 1;
        Ok(needed)
    }
}
