//! Nodes in the order of their creation, and a table that finds each by its content.
//!
//! HashLife spends most of its time here, waiting for memory. So the table is open-addressed and
//! stores each hash beside its index. A probe then touches one cache line, the cache misses of
//! several probes can overlap, and growing the table reads no node.

use std::hash::{BuildHasher, Hash};
use std::hint::black_box;

use foldhash::fast::RandomState;

use crate::budget::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::error::{Code, Result};

const MAX_NODES: usize = 1 << 30;

/// A node, which is identified by its key alone.
pub trait Keyed: Copy {
    /// The node with no live cells, which has index 0.
    const EMPTY: Self;

    fn key(&self) -> impl Hash + Eq + Copy + use<Self>;
}

/// A hash and an index. Node 0 is never in the table, so that index marks a free slot.
type TableSlot = [u32; 2];

pub struct Arena<T> {
    pub nodes: Buffer<T>,
    /// Their number is a power of two, and at most half are in use.
    slots: Buffer<TableSlot>,
    /// Seeded at random, so that a file cannot be made of colliding nodes.
    hasher: RandomState,
}

impl<T: Keyed> Arena<T> {
    pub fn new(budget: &Budget) -> Result<Self> {
        let (nodes, slots) =
            (Buffer::filled(T::EMPTY, 1, budget)?, Buffer::filled([0; 2], 64, budget)?);
        Ok(Self { nodes, slots, hasher: RandomState::default() })
    }

    pub fn bytes(&self) -> usize {
        self.nodes.bytes() + self.slots.bytes()
    }

    #[inline(always)]
    pub fn intern(&mut self, node: T) -> Result<u32> {
        self.intern_hashed(node, self.hash(&node))
    }

    #[inline(always)]
    pub fn intern_all<const N: usize>(&mut self, nodes: [T; N]) -> Result<[u32; N]> {
        let mut hashes = [0; N];
        for (hash, node) in hashes.iter_mut().zip(&nodes) {
            *hash = self.hash(node);
            // Prefetches the slot and its node. This loop has no branch, so the misses overlap.
            black_box(self.nodes[self.slots[home(*hash, &self.slots)][1] as usize].key());
        }
        let mut indices = [0; N];
        for at in 0..N {
            indices[at] = self.intern_hashed(nodes[at], hashes[at])?;
        }
        Ok(indices)
    }

    #[inline(always)]
    fn hash(&self, node: &T) -> u32 {
        (self.hasher.hash_one(node.key()) >> 32) as u32
    }

    #[inline(always)]
    fn intern_hashed(&mut self, node: T, hash: u32) -> Result<u32> {
        if node.key() == T::EMPTY.key() {
            return Ok(0);
        }
        let mut at = home(hash, &self.slots);
        loop {
            match self.slots[at] {
                [_, 0] => return self.insert(node, hash, at),
                [other, index]
                    if other == hash && self.nodes[index as usize].key() == node.key() =>
                {
                    return Ok(index);
                }
                _ => at = (at + 1) & (self.slots.len() - 1),
            }
        }
    }

    fn insert(&mut self, node: T, hash: u32, slot: usize) -> Result<u32> {
        if 2 * self.nodes.len() > self.slots.len() {
            self.grow()?;
            return self.intern_hashed(node, hash);
        }
        let index = self.nodes.len() as u32;
        self.nodes.push(node)?;
        self.slots[slot] = [hash, index];
        Ok(index)
    }

    /// Slots are placed by the top bits of their hashes, so this writes almost in order.
    #[cold]
    fn grow(&mut self) -> Result<()> {
        if self.nodes.len() >= MAX_NODES {
            return Err(Code::TooLarge
                .because("The pattern has too many different parts. Run fewer generations."));
        }
        let mut slots = Buffer::filled([0; 2], 2 * self.slots.len(), self.slots.budget())?;
        for piece in self.slots.chunks(1 << 12) {
            slots.budget().spend(cost::pattern::MOVE_SLOT * piece.len() as Work)?;
            for &slot in piece.iter().filter(|slot| slot[1] != 0) {
                let mut at = home(slot[0], &slots);
                while slots[at][1] != 0 {
                    at = (at + 1) & (slots.len() - 1);
                }
                slots[at] = slot;
            }
        }
        self.slots = slots;
        Ok(())
    }
}

/// The slot at which the search for a hash starts.
#[inline(always)]
fn home(hash: u32, slots: &[TableSlot]) -> usize {
    ((u64::from(hash) * slots.len() as u64) >> 32) as usize
}
