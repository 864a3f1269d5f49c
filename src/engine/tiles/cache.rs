//! The results of recent blocks, for rules that cost more to compute than to look up.
//!
//! An oscillator whose period does not divide `STEP` never lets its tile sleep, but it shows the
//! tile the same few blocks again and again.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::{BLOCK_HEIGHT, BlockRows, TileRows};
use crate::budget::{Budget, Buffer};
use crate::error::Result;

/// Enough for a few phases of each tile, with few collisions.
const SLOTS_PER_TILE: usize = 32;
/// The cache takes at most a job's fair share of memory, divided by this.
const MEMORY_DIVISOR: usize = 8;

type Entry = ([u64; BLOCK_HEIGHT], TileRows);

const DEAD: Entry = ([0; _], [0; _]);

pub struct Cache {
    slots: Buffer<Slot>,
    /// Entry 0 stays `DEAD`.
    entries: Buffer<Entry>,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// Of the latest block that came to this slot.
    hash: u32,
    /// 0 until a block comes twice in a row, so that chaos costs no copying and no memory.
    entry: u32,
}

pub enum Lookup {
    Hit(TileRows),
    /// The result belongs in this entry.
    Recurring(usize),
    New,
}

impl Cache {
    pub fn new(budget: &Budget) -> Self {
        Self { slots: Buffer::new(budget), entries: Buffer::new(budget) }
    }

    /// Starts afresh if it is far too small for so many `tiles`.
    pub fn fit(&mut self, tiles: usize) -> Result<()> {
        let budget = self.slots.budget();
        let most = budget.fair_share() / MEMORY_DIVISOR / size_of::<Entry>();
        let slots = (tiles * SLOTS_PER_TILE).min(most).max(1);
        if slots > 2 * self.slots.len() {
            self.entries = Buffer::filled(DEAD, 1, budget)?;
            self.slots = Buffer::filled(Slot::default(), slots, budget)?;
        }
        Ok(())
    }

    pub fn look_up(&mut self, rows: &BlockRows) -> Result<Lookup> {
        let block = &rows[..BLOCK_HEIGHT];
        let hash = FixedState::default().hash_one(block);
        let at = ((hash >> 32) * self.slots.len() as u64) >> 32;
        let slot = &mut self.slots[at as usize];
        if std::mem::replace(&mut slot.hash, hash as u32) != hash as u32 {
            return Ok(Lookup::New);
        }
        let (known, result) = &self.entries[slot.entry as usize];
        if known == block {
            return Ok(Lookup::Hit(*result));
        }
        if slot.entry == 0 {
            self.entries.push(DEAD)?;
            slot.entry = self.entries.len() as u32 - 1;
        }
        self.entries[slot.entry as usize].0.copy_from_slice(block);
        Ok(Lookup::Recurring(slot.entry as usize))
    }

    pub fn fill(&mut self, entry: usize, result: TileRows) {
        self.entries[entry].1 = result;
    }
}
