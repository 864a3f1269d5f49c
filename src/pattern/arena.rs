//! Nodes in an array, and a table that finds each by its content. Threads may share both.
//!
//! To add a node, a thread writes it to a place of its own, and then publishes that index with one
//! compare-and-swap on an empty slot. If another thread was first, it compares with that one's node
//! and goes on probing. Nothing moves or is removed while the arena is shared: a thread that finds
//! it full gives up, and the owner makes room.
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
/// The memory that a node takes, including its slots in the table.
pub const NODE_BYTES: usize = size_of::<NodeWords>() + SLOTS_PER_NODE * size_of::<u32>();
/// A thread takes at most this many places at a time, so it rarely touches the shared counter.
const CHUNK: usize = 256;

/// One node. Its first words are its key. Any others are for the caller, and start as 0.
pub type NodeWords = [AtomicU64; 4];

/// The places in the array that one thread has taken, and not yet used.
pub type Places = Range<usize>;

/// The arena has no place left for a new node.
pub struct NoPlace;

/// A set of nodes, each with a different key of `KEY` words.
///
/// Node 0 has a key of zeros and is never in the table, so 0 marks a free slot. Any other node with
/// that key is an unused place.
pub struct Arena<const KEY: usize> {
    nodes: Buffer<NodeWords>,
    /// The hash table, which leads from a key to the index of its node.
    slots: Buffer<AtomicU32>,
    /// The bits of a slot that hold the index.
    index_mask: u32,
    /// The hasher is seeded at random, so that a file cannot be made of colliding nodes.
    hasher: Hashing,
    /// How many places have been asked for.
    taken: OwnCacheLine<AtomicUsize>,
}

/// A value that threads write to, kept apart from those that they only read.
#[repr(align(64))]
struct OwnCacheLine<T>(T);

impl<const KEY: usize> Arena<KEY> {
    pub fn new(capacity: usize, budget: &Budget) -> Result<Self> {
        let mut arena = Self {
            nodes: Buffer::new(budget),
            slots: Buffer::new(budget),
            index_mask: 0,
            hasher: Hashing::default(),
            taken: OwnCacheLine(AtomicUsize::new(1)),
        };
        arena.nodes.resize_exact(capacity, NodeWords::default)?;
        arena.rebuild(capacity)?;
        Ok(arena)
    }

    pub fn budget(&self) -> &Budget {
        self.nodes.budget()
    }

    pub fn bytes(&self) -> usize {
        self.nodes.bytes() + self.slots.bytes()
    }

    /// The number of places that have been taken. Every node has a lower index.
    pub fn len(&self) -> usize {
        self.taken.0.load(Relaxed).min(self.nodes.len())
    }

    /// Whether a useful number of places is free.
    pub fn has_room(&self) -> bool {
        self.nodes.len() - self.len() >= self.len() / 16 + 16
    }

    #[inline(always)]
    pub fn node(&self, index: usize) -> &NodeWords {
        &self.nodes[index]
    }

    #[inline(always)]
    pub fn key(&self, index: usize) -> [u64; KEY] {
        let node = self.node(index);
        std::array::from_fn(|at| node[at].load(Relaxed))
    }

    /// Finds the `indices` of the nodes with these keys, which are added if they are new. If it
    /// gives up, each index is still that of some node.
    #[inline(always)]
    pub fn intern(
        &self,
        keys: &[impl NoUninit],
        indices: &mut [u32],
        places: &mut Places,
    ) -> Result<(), NoPlace> {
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

    /// Whether the node at `index` has this key. It compares all the words, to avoid a branch.
    #[inline(always)]
    fn has_key(&self, index: usize, key: &[u64; KEY]) -> bool {
        let mut differences = 0;
        for (own, word) in self.key(index).iter().zip(key) {
            differences |= own ^ word;
        }
        differences == 0
    }

    /// The index of the node with this key, which is added if it is new.
    #[inline(always)]
    fn probe(&self, key: &[u64; KEY], places: &mut Places) -> Result<usize, NoPlace> {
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
    ) -> Result<Option<usize>, NoPlace> {
        if places.start == places.end {
            *places = self.take_places()?;
        }
        let write = |key: &[u64; KEY]| {
            for (to, &word) in self.node(places.start).iter().zip(key) {
                to.store(word, Relaxed);
            }
        };
        write(key);
        let slot = self.slot(hash, places.start);
        if self.slots[at].compare_exchange(0, slot, Release, Acquire).is_ok() {
            return Ok(places.next());
        }
        write(&[0; KEY]);
        Ok(None)
    }

    /// Takes some more places for one thread, and clears them.
    #[cold]
    fn take_places(&self) -> Result<Places, NoPlace> {
        let count = (self.nodes.len() / 16).clamp(1, CHUNK);
        let start = self.taken.0.fetch_add(count, Relaxed);
        let places = start..(start + count).min(self.nodes.len());
        if places.is_empty() {
            return Err(NoPlace);
        }
        for word in self.nodes[places.clone()].as_flattened() {
            word.store(0, Relaxed);
        }
        Ok(places)
    }

    /// Makes more places, with at most `spare` more bytes. Says whether that was enough for a
    /// useful number. After an error the arena is as it was, unless its job has to stop.
    #[cold]
    pub fn grow(&mut self, spare: usize) -> Result<bool> {
        let len = self.nodes.len();
        let affordable = spare / NODE_BYTES;
        // Growing halts a step, so a small arena grows much at once.
        let more = (len / 4).max((3 * len).min(1 << 14)).min(affordable);
        if more <= len / 16 {
            return Ok(false);
        }
        self.taken.0.store(self.len(), Relaxed);
        let needs_slots = len + more / 4 >= self.table_capacity();
        if needs_slots {
            self.rebuild(len + len.max(more).min(affordable))?;
        }
        self.nodes.resize_exact((len + more).min(self.table_capacity()), NodeWords::default)?;
        Ok(true)
    }

    /// The most nodes that the table has slots for.
    fn table_capacity(&self) -> usize {
        self.slots.len() / SLOTS_PER_NODE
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
            for (to, word) in self.node(len).iter().zip(words) {
                to.store(word, Relaxed);
            }
            len += 1;
        }
        self.taken.0.store(len, Relaxed);
        let capacity = capacity.max(len + len / 8 + 16);
        self.nodes.resize_exact(self.nodes.len().min(capacity), NodeWords::default)?;
        // A compaction must not fail for lack of memory, so the table does not grow.
        self.rebuild(capacity.min(self.table_capacity()))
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
        for slot in self.slots.iter_mut().take(old_slots) {
            *slot = AtomicU32::default();
        }
        self.index_mask = capacity.next_power_of_two() as u32 - 1;
        for start in (1..self.len()).step_by(BATCH) {
            self.budget().spend(cost::pattern::MOVE_NODE * BATCH as Work)?;
            let indices = start..self.len().min(start + BATCH);
            // The slots of a batch are fetched first, so that the waits for memory overlap.
            let mut hashes = [0; BATCH];
            for (hash, index) in hashes.iter_mut().zip(indices.clone()) {
                *hash = self.hash(&self.key(index));
                black_box(self.slots[self.home(*hash)].load(Relaxed));
            }
            for (index, hash) in indices.zip(hashes) {
                if is_zero(&self.key(index)) {
                    continue;
                }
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

    /// The slot that a search tries after slot `at`.
    #[inline(always)]
    fn after(&self, at: usize) -> usize {
        if at + 1 == self.slots.len() { 0 } else { at + 1 }
    }

    /// What the table holds for the node with this hash and index.
    #[inline(always)]
    fn slot(&self, hash: u64, index: usize) -> u32 {
        (hash as u32 & !self.index_mask) | index as u32
    }

    /// The index in `slot`, if its node may have this hash.
    #[inline(always)]
    fn index_in(&self, slot: u32, hash: u64) -> Option<usize> {
        let index = slot ^ (hash as u32 & !self.index_mask);
        (index <= self.index_mask).then_some(index as usize)
    }
}

#[inline(always)]
fn is_zero(key: &[u64]) -> bool {
    key.iter().fold(0, |all, word| all | word) == 0
}
