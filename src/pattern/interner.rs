//! Adding nodes to a forest that other threads may be adding to.

use bytemuck::{cast, cast_slice_mut};

use super::forest::{Forest, Id, Quad, SparePlaces};
use super::leaf::Leaf;
use crate::error::Result;

/// The kind of node that there is no place for.
#[derive(Clone, Copy, Debug)]
pub enum Full {
    Leaves,
    Branches,
}

/// One thread's means of adding nodes to a shared forest.
///
/// It adds many nodes at a time, which is faster than one after another. If it gives up, each of
/// the `ids` that it was to set is still that of some node.
pub struct Interner<'a> {
    pub forest: &'a Forest,
    places: SparePlaces,
}

impl Interner<'_> {
    /// Sets `ids` to those of the `leaves`, which are added if they are new.
    #[inline(always)]
    pub fn add_leaves(&mut self, leaves: &[Leaf], ids: &mut [Id]) -> Result<(), Full> {
        let indices = cast_slice_mut(ids);
        let outcome = self.forest.leaves.intern(leaves, indices, &mut self.places.leaves);
        for index in indices {
            *index = cast(Id::of_leaf(*index));
        }
        outcome.map_err(|_| Full::Leaves)
    }

    /// Sets `ids` to those of the branches with these children, which are added if they are new.
    #[inline(always)]
    pub fn join(&mut self, quads: &[Quad], ids: &mut [Id]) -> Result<(), Full> {
        let indices = cast_slice_mut(ids);
        let outcome = self.forest.branches.intern(quads, indices, &mut self.places.branches);
        outcome.map_err(|_| Full::Branches)
    }
}

impl Forest {
    /// An interner for a thread other than the owner. The places that it leaves unused are garbage.
    pub fn interner(&self) -> Interner<'_> {
        Interner { forest: self, places: SparePlaces::default() }
    }

    /// Runs `intern` with the owner's interner. Meanwhile, other threads may share the forest.
    #[inline(always)]
    pub fn with_interner<T>(&mut self, intern: impl FnOnce(&mut Interner) -> T) -> T {
        let mut interner = Interner { places: std::mem::take(&mut self.places), forest: self };
        let outcome = intern(&mut interner);
        self.places = interner.places;
        outcome
    }

    /// Whether a useful number of places is free for that kind of node.
    pub fn has_room(&self, full: Full) -> bool {
        match full {
            Full::Leaves => self.leaves.has_room(),
            Full::Branches => self.branches.has_room(),
        }
    }

    /// Makes more places, with at most `spare` more bytes. Says whether those were enough.
    pub fn grow(&mut self, full: Full, spare: usize) -> Result<bool> {
        match full {
            Full::Leaves => self.leaves.grow(spare),
            Full::Branches => self.branches.grow(spare),
        }
    }

    /// Adds nodes, and grows as far as that takes.
    #[inline(always)]
    pub(super) fn add_nodes(
        &mut self,
        mut intern: impl FnMut(&mut Interner) -> Result<(), Full>,
    ) -> Result<()> {
        while let Err(full) = self.with_interner(&mut intern) {
            self.grow(full, usize::MAX)?;
        }
        Ok(())
    }
}
