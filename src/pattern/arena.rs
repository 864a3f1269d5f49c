//! Nodes in an array, and a table that finds each by its content. Threads may share both.
//!
//! To add a node, a thread writes it to a place of its own, and then publishes that index with one
//! compare-and-swap on an empty slot. If another thread was first, it compares with that one's node
//! and goes on probing. Nothing moves or is removed while the arena is shared: a thread that finds
//! it [`Full`] gives up, and the owner makes room.
//!
//! HashLife spends most of its time here, waiting for memory. So the table is open-addressed, and a
//! slot is four bytes: an index, and above it as many bits of the hash as there is room for.

use std::hash::BuildHasher;
use std::hint::{black_box, select_unpredictable};
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use bytemuck::{NoUninit, cast};

use super::Hashing;
use super::atomic::{AtomicU32, AtomicU64, AtomicUsize};
use crate::budget::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::error::{Code, Result};

const MAX_NODES: usize = 1 << 30;
const SLOTS_PER_NODE: usize = 2;
/// With its slots.
pub const NODE_BYTES: usize = size_of::<Node>() + SLOTS_PER_NODE * size_of::<u32>();
/// A thread takes at most this many places at a time, so it rarely touches the shared counter.
const CHUNK: usize = 256;

/// The first words are its key. Any others are for the caller, and start as 0.
pub type Node = [AtomicU64; 4];

/// The places that one thread has taken, and not yet used.
pub type Places = Range<usize>;

pub struct Full;

/// Node 0 has a key of zeros and is never in the table, so 0 marks a free slot. Any other node with
/// that key is an unused place.
pub struct Arena<const KEY: usize> {
    nodes: Buffer<Node>,
    slots: Buffer<AtomicU32>,
    /// The bits of a slot that hold the index.
    index_mask: u32,
    /// Seeded at random, so that a file cannot be made of colliding nodes.
    hasher: Hashing,
    /// How many places have been asked for.
    taken: OwnCacheLine<AtomicUsize>,
}

#[repr(align(64))]
struct OwnCacheLine<T>(T);

impl<const KEY: usize> Arena<KEY> {
    pub fn new(capacity: usize, budget: &Budget) -> Result<Self> {
        let (nodes, slots) = (Buffer::new(budget), Buffer::new(budget));
        let (hasher, taken) = (Hashing::default(), OwnCacheLine(AtomicUsize::new(1)));
        let mut arena = Self { nodes, slots, index_mask: 0, hasher, taken };
        arena.nodes.resize_exact(capacity, Node::default)?;
        arena.rebuild(capacity)?;
        Ok(arena)
    }

    pub fn budget(&self) -> &Budget {
        self.nodes.budget()
    }

    pub fn bytes(&self) -> usize {
        self.nodes.bytes() + self.slots.bytes()
    }

    /// No node has a higher index.
    pub fn len(&self) -> usize {
        self.taken.0.load(Relaxed).min(self.nodes.len())
    }

    pub fn has_room(&self) -> bool {
        self.nodes.len() - self.len() >= self.len() / 16 + 16
    }

    #[inline(always)]
    pub fn node(&self, index: usize) -> &Node {
        &self.nodes[index]
    }

    #[inline(always)]
    pub fn key(&self, index: usize) -> [u64; KEY] {
        let node = self.node(index);
        std::array::from_fn(|at| node[at].load(Relaxed))
    }

    /// Finds the `indices` of the nodes with these keys, which are added if they are new. If it gives
    /// up, each index is still that of some node.
    #[inline(always)]
    pub fn intern(
        &self,
        keys: &[impl NoUninit],
        indices: &mut [u32],
        places: &mut Places,
    ) -> Result<(), Full> {
        for (keys, indices) in keys.chunks(64).zip(indices.chunks_mut(64)) {
            // Most keys are at their first slot. These two loops have no branch to mispredict, so
            // the processor waits for many slots at once, and then for many nodes.
            for (index, &key) in indices.iter_mut().zip(keys) {
                let key = &cast(key);
                let hash = self.hash(key);
                let guess = self.index_in(self.slots[self.home(hash)].load(Acquire), hash);
                *index = select_unpredictable(is_zero(key), 0, guess.unwrap_or(0) as u32);
            }
            let mut wrong = 0u64;
            for (at, (&index, &key)) in indices.iter().zip(keys).enumerate() {
                wrong |= u64::from(!self.has_key(index as usize, &cast(key))) << at;
            }
            while wrong != 0 {
                let at = wrong.trailing_zeros() as usize;
                indices[at] = self.probe(&cast(keys[at]), places)? as u32;
                wrong &= wrong - 1;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn has_key(&self, index: usize, key: &[u64; KEY]) -> bool {
        self.key(index).iter().zip(key).fold(0, |all, (own, word)| all | own ^ word) == 0
    }

    #[inline(always)]
    fn probe(&self, key: &[u64; KEY], places: &mut Places) -> Result<usize, Full> {
        let hash = self.hash(key);
        let mut at = self.home(hash);
        loop {
            let slot = self.slots[at].load(Acquire);
            if slot == 0 {
                match self.publish(key, hash, at, places)? {
                    Some(index) => return Ok(index),
                    None => continue,
                }
            }
            if let Some(index) = self.index_in(slot, hash)
                && self.has_key(index, key)
            {
                return Ok(index);
            }
            at = self.after(at);
        }
    }

    /// Adds a node at the free slot `at`, unless another thread fills that first.
    #[inline(always)]
    fn publish(
        &self,
        key: &[u64; KEY],
        hash: u64,
        at: usize,
        places: &mut Places,
    ) -> Result<Option<usize>, Full> {
        if places.start == places.end {
            *places = self.take_places()?;
        }
        let write = |key: &[u64; KEY]| {
            self.node(places.start).iter().zip(key).for_each(|(to, &word)| to.store(word, Relaxed));
        };
        write(key);
        if self.slots[at]
            .compare_exchange(0, self.slot(hash, places.start), Release, Acquire)
            .is_ok()
        {
            return Ok(places.next());
        }
        write(&[0; KEY]);
        Ok(None)
    }

    #[cold]
    fn take_places(&self) -> Result<Places, Full> {
        let count = (self.nodes.len() / 16).clamp(1, CHUNK);
        let start = self.taken.0.fetch_add(count, Relaxed);
        let places = start..(start + count).min(self.nodes.len());
        self.nodes.get(places.clone()).filter(|nodes| !nodes.is_empty()).ok_or(Full)?;
        self.nodes[places.clone()].iter().flatten().for_each(|word| word.store(0, Relaxed));
        Ok(places)
    }

    /// Makes more places, with at most `spare` more bytes. Says whether that was enough for a useful
    /// number. After an error the arena is as it was, unless its job has to stop.
    #[cold]
    pub fn grow(&mut self, spare: usize) -> Result<bool> {
        let (len, capacity) = (self.nodes.len(), self.slots.len() / SLOTS_PER_NODE);
        // Growing halts a step, so a small arena grows much at once.
        let more = (len / 4).max((3 * len).min(1 << 14)).min(spare / NODE_BYTES);
        if more <= len / 16 {
            return Ok(false);
        }
        self.taken.0.store(self.len(), Relaxed);
        let needs_slots = len + more / 4 >= capacity;
        if needs_slots {
            self.rebuild(len + len.max(more).min(spare / NODE_BYTES))?;
        }
        let capacity = self.slots.len() / SLOTS_PER_NODE;
        self.nodes.resize_exact((len + more).min(capacity), Node::default)?;
        Ok(true)
    }

    /// Keeps the nodes at the `kept` indices, which ascend from 0, and numbers them in that order.
    /// `rewrite` may change their words. There is then room for at most `capacity` nodes.
    pub fn compact(
        &mut self,
        kept: impl Iterator<Item = usize>,
        capacity: usize,
        mut rewrite: impl FnMut([u64; 4]) -> [u64; 4],
    ) -> Result<()> {
        let mut len = 0;
        for from in kept {
            if len % CHUNK == 0 {
                self.budget().spend(cost::pattern::MOVE_NODE * CHUNK as Work)?;
            }
            let words = rewrite(self.node(from).each_ref().map(|word| word.load(Relaxed)));
            self.node(len).iter().zip(words).for_each(|(to, word)| to.store(word, Relaxed));
            len += 1;
        }
        self.taken.0.store(len, Relaxed);
        let capacity = capacity.max(len + len / 8 + 16);
        self.nodes.resize_exact(self.nodes.len().min(capacity), Node::default)?;
        // It must not fail for lack of memory, so the table does not grow.
        self.rebuild(capacity.min(self.slots.len() / SLOTS_PER_NODE))
    }

    /// Makes a table for `capacity` nodes, in the memory of the old one.
    fn rebuild(&mut self, capacity: usize) -> Result<()> {
        const BATCH: usize = 32;
        if capacity > MAX_NODES {
            return Err(Code::TooLarge
                .because("The pattern has too many different parts. Run fewer generations."));
        }
        let old_slots = self.slots.len();
        self.slots.resize_exact(SLOTS_PER_NODE * capacity, AtomicU32::default)?;
        self.slots.iter_mut().take(old_slots).for_each(|slot| *slot = AtomicU32::default());
        self.index_mask = capacity.next_power_of_two() as u32 - 1;
        for start in (1..self.len()).step_by(BATCH) {
            self.budget().spend(cost::pattern::MOVE_NODE * BATCH as Work)?;
            let (indices, mut hashes) = (start..self.len().min(start + BATCH), [0; BATCH]);
            for (hash, index) in hashes.iter_mut().zip(indices.clone()) {
                *hash = self.hash(&self.key(index));
                black_box(self.slots[self.home(*hash)].load(Relaxed));
            }
            for (index, hash) in indices.zip(hashes).filter(|(at, _)| !is_zero(&self.key(*at))) {
                let mut at = self.home(hash);
                while self.slots[at].load(Relaxed) != 0 {
                    at = self.after(at);
                }
                self.slots[at].store(self.slot(hash, index), Relaxed);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn hash(&self, key: &[u64; KEY]) -> u64 {
        let wide = |at: usize| u128::from(key[at]) | u128::from(key[at + 1]) << 64;
        if KEY == 2 {
            self.hasher.hash_one(wide(0))
        } else {
            self.hasher.hash_one((wide(0), wide(2)))
        }
    }

    /// The slot at which the search for a hash starts.
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn after(&self, at: usize) -> usize {
        if at + 1 == self.slots.len() { 0 } else { at + 1 }
    }

    #[inline(always)]
    fn slot(&self, hash: u64, index: usize) -> u32 {
        hash as u32 & !self.index_mask | index as u32
    }

    /// The index in `slot`, if its node may have this hash.
    #[inline(always)]
    fn index_in(&self, slot: u32, hash: u64) -> Option<usize> {
        let index = slot ^ hash as u32 & !self.index_mask;
        (index <= self.index_mask).then_some(index as usize)
    }
}

#[inline(always)]
fn is_zero(key: &[u64]) -> bool {
    key.iter().fold(0, |all, word| all | word) == 0
}
