//! Adding nodes to a forest that other threads may be adding to.

use bytemuck::cast;

use super::arena::Places;
use super::forest::{Forest, Id, Quad};
use super::leaf::{self, Leaf};
use crate::error::Result;

/// The kind of node that there is no place for.
#[derive(Clone, Copy, Debug)]
pub enum Full {
    Leaves,
    Branches,
}

/// One thread's right to add nodes.
pub struct Planter<'a> {
    pub forest: &'a Forest,
    /// For leaves, and for branches.
    places: [Places; 2],
}

impl Planter<'_> {
    #[inline(always)]
    pub fn add_leaves<const N: usize>(&mut self, leaves: [Leaf; N]) -> Result<[Id; N], Full> {
        let indices = self.forest.leaves.intern(&map(leaves, cast), &mut self.places[0]);
        Ok(map(indices.map_err(|_| Full::Leaves)?, Id::of_leaf))
    }

    /// Joins several quads, faster than one after another.
    #[inline(always)]
    pub fn join<const N: usize>(&mut self, quads: [Quad; N]) -> Result<[Id; N], Full> {
        let indices = self.forest.branches.intern(&map(quads, cast), &mut self.places[1]);
        Ok(map(indices.map_err(|_| Full::Branches)?, Id::of_branch))
    }

    /// The square in the middle of each quad, of the same size as its members, which have `level`.
    #[inline(always)]
    pub fn centres<const N: usize>(
        &mut self,
        quads: [Quad; N],
        level: u32,
    ) -> Result<[Id; N], Full> {
        let (forest, half) = (self.forest, leaf::SIDE / 2);
        if level == leaf::LEVEL {
            self.add_leaves(map(quads, |quad| leaf::cut(&forest.rows(quad)[half..], half)))
        } else {
            self.join(map(quads, |quad| std::array::from_fn(|at| forest.quad(quad[at])[3 - at])))
        }
    }
}

impl Forest {
    /// For another thread. The places that it leaves unused are garbage.
    pub fn planter(&self) -> Planter<'_> {
        Planter { forest: self, places: Default::default() }
    }

    /// Lends the owner's planter, while the forest can be shared.
    #[inline(always)]
    pub fn with_planter<T>(&mut self, plant: impl FnOnce(&mut Planter) -> T) -> T {
        let mut planter = Planter { places: std::mem::take(&mut self.places), forest: self };
        let outcome = plant(&mut planter);
        self.places = planter.places;
        outcome
    }

    /// Whether a useful number of places is free.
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

    /// Adds one node, and grows as far as that takes.
    #[inline(always)]
    pub(super) fn plant(
        &mut self,
        plant: impl Fn(&mut Planter) -> Result<[Id; 1], Full>,
    ) -> Result<Id> {
        loop {
            match self.with_planter(&plant) {
                Ok([id]) => return Ok(id),
                Err(full) => self.grow(full, usize::MAX)?,
            };
        }
    }
}

/// The arrays' own `map` is not always inlined.
#[inline(always)]
fn map<T, U: Copy + Default, const N: usize>(items: [T; N], convert: impl Fn(T) -> U) -> [U; N] {
    let mut converted = [U::default(); N];
    for (to, item) in converted.iter_mut().zip(items) {
        *to = convert(item);
    }
    converted
}
