//! The nodes of quadtrees, each stored once.
//!
//! A square of cells is a leaf, or a branch of four squares of half its side. Every node is
//! interned, so equal squares have equal ids wherever and whenever they occur. A pattern's
//! memory thus depends on how many different squares it has, and not on its area.

use std::sync::atomic::AtomicU64;

use bytemuck::cast;

use super::Root;
use super::arena::{Arena, Places};
use super::leaf::{self, Leaf};
use crate::budget::{Budget, Map};
use crate::cost::{self, Work};
use crate::error::Result;

/// The name of a node in its forest. Two squares of one size are equal if their ids are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Id(u32);

impl Id {
    /// The dead square, of any size.
    pub const EMPTY: Self = Self(0);
    /// The bit that tells a leaf from a branch. The other bits are an index in an arena.
    const LEAF: u32 = 1 << 31;

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    pub(super) fn of_leaf(index: u32) -> Self {
        if index == 0 { Self::EMPTY } else { Self(index | Self::LEAF) }
    }

    pub(super) fn of_branch(index: u32) -> Self {
        Self(index)
    }

    pub(super) fn index(self) -> usize {
        (self.0 & !Self::LEAF) as usize
    }
}

/// The four quarters of a square: NW, NE, SW, SE.
pub type Quad = [Id; 4];

/// The places that one thread has taken for new nodes, and not yet used.
#[derive(Default)]
pub(super) struct SparePlaces {
    pub leaves: Places,
    pub branches: Places,
}

/// The store of nodes, in which each different square is kept once.
pub struct Forest {
    pub(super) leaves: Arena<4>,
    pub(super) branches: Arena<2>,
    /// The spare places of the thread that owns the forest.
    pub(super) places: SparePlaces,
}

impl Forest {
    pub fn new(budget: &Budget) -> Result<Self> {
        let leaves = Arena::new(16, budget)?;
        let branches = Arena::new(16, budget)?;
        Ok(Self { leaves, branches, places: SparePlaces::default() })
    }

    pub fn budget(&self) -> &Budget {
        self.leaves.budget()
    }

    /// The number of nodes, including garbage and a few unused places.
    pub fn node_count(&self) -> usize {
        self.leaves.len() + self.branches.len()
    }

    pub fn bytes(&self) -> usize {
        self.leaves.bytes() + self.branches.bytes()
    }

    /// All the branches, roughly from the oldest to the newest.
    pub fn branches(&self) -> impl DoubleEndedIterator<Item = Id> {
        (0..self.branches.len() as u32).map(Id::of_branch)
    }

    /// The cells of a leaf.
    #[inline(always)]
    pub fn leaf(&self, id: Id) -> Leaf {
        cast(self.leaves.key(id.index()))
    }

    /// The four children of a branch.
    #[inline(always)]
    pub fn quad(&self, id: Id) -> Quad {
        cast(self.branches.key(id.index()))
    }

    /// The two words that a branch has for a caller's data. They start as zeros.
    #[inline(always)]
    pub fn annotation(&self, id: Id) -> &[AtomicU64; 2] {
        let [_, _, annotation @ ..] = self.branches.node(id.index());
        annotation
    }

    /// The id of the leaf with these cells, which is added if it is new.
    pub fn add_leaf(&mut self, leaf: Leaf) -> Result<Id> {
        let mut ids = [Id::EMPTY];
        self.add_nodes(|interner| interner.add_leaves(&[leaf], &mut ids))?;
        Ok(ids[0])
    }

    /// The id of the branch with these children, which is added if it is new.
    pub fn join(&mut self, quad: Quad) -> Result<Id> {
        let mut ids = [Id::EMPTY];
        self.add_nodes(|interner| interner.join(&[quad], &mut ids))?;
        Ok(ids[0])
    }

    /// Does [`Self::add_leaf`] for many leaves at once, which is faster.
    pub(super) fn add_leaves(&mut self, leaves: &[Leaf], ids: &mut [Id]) -> Result<()> {
        self.budget().spend(cost::pattern::INTERN_NODE * leaves.len() as Work)?;
        self.add_nodes(|interner| interner.add_leaves(leaves, ids))
    }

    /// Does [`Self::join`] for many branches at once, which is faster.
    pub(super) fn join_all(&mut self, quads: &[Quad], ids: &mut [Id]) -> Result<()> {
        self.budget().spend(cost::pattern::INTERN_NODE * quads.len() as Work)?;
        self.add_nodes(|interner| interner.join(quads, ids))
    }

    /// The rows of four leaves.
    #[inline(always)]
    pub fn rows(&self, [nw, ne, sw, se]: Quad) -> [u32; 2 * leaf::SIDE] {
        leaf::join([&self.leaf(nw), &self.leaf(ne), &self.leaf(sw), &self.leaf(se)])
    }

    /// The square in the middle of four leaves.
    #[inline(always)]
    pub fn centre_of_leaves(&self, quad: Quad) -> Leaf {
        leaf::cut(&self.rows(quad)[leaf::SIDE / 2..], leaf::SIDE / 2)
    }

    /// The square in the middle of four branches.
    #[inline(always)]
    pub fn centre(&self, [nw, ne, sw, se]: Quad) -> Quad {
        [self.quad(nw)[3], self.quad(ne)[2], self.quad(sw)[1], self.quad(se)[0]]
    }

    /// The nine overlapping 2 by 2 blocks in the 4 by 4 children of four branches, in reading
    /// order.
    #[inline(always)]
    pub fn overlaps(&self, quad: Quad) -> [Quad; 9] {
        let nw = self.quad(quad[0]);
        let ne = self.quad(quad[1]);
        let sw = self.quad(quad[2]);
        let se = self.quad(quad[3]);
        let beside = |west: Quad, east: Quad| [west[1], east[0], west[3], east[2]];
        let below = |north: Quad, south: Quad| [north[2], north[3], south[0], south[1]];
        let west = below(nw, sw);
        let east = below(ne, se);
        [nw, beside(nw, ne), ne, west, beside(west, east), east, sw, beside(sw, se), se]
    }

    /// A root of twice the side, with this one in its middle and dead cells all round.
    pub fn pad(&mut self, root: Root) -> Result<Root> {
        let children = self.quad(root.id);
        let quad = try_quad(|quarter| {
            let mut padded = [Id::EMPTY; 4];
            padded[3 - quarter] = children[quarter];
            self.join(padded)
        })?;
        Ok(Root { id: self.join(quad)?, level: root.level + 1, ..root })
    }

    /// Whether all the live cells of a branch of branches are in its middle square.
    pub(super) fn is_padded(&self, id: Id) -> bool {
        self.quad(id).into_iter().enumerate().all(|(quarter, child)| {
            let parts = self.quad(child);
            (0..4).all(|part| part == 3 - quarter || parts[part].is_empty())
        })
    }

    /// Copies a node of another forest, without any annotations.
    pub fn import(&mut self, from: &Self, id: Id) -> Result<Id> {
        let mut copies = Map::new(self.budget());
        self.copy(from, id, &mut copies)
    }

    /// The recursion of [`Self::import`]. `copies` has the branches that are already copied.
    fn copy(&mut self, from: &Self, id: Id, copies: &mut Map<Id, Id>) -> Result<Id> {
        if id.is_empty() || id.is_leaf() {
            return self.add_leaf(from.leaf(id));
        }
        if let Some(&copy) = copies.get(&id) {
            return Ok(copy);
        }
        let children = from.quad(id);
        let quad = try_quad(|quarter| self.copy(from, children[quarter], copies))?;
        let copy = self.join(quad)?;
        copies.insert(id, copy)?;
        Ok(copy)
    }
}

/// Makes four things, one for each quarter.
#[inline(always)]
pub fn try_quad<T>(mut make: impl FnMut(usize) -> Result<T>) -> Result<[T; 4]> {
    Ok([make(0)?, make(1)?, make(2)?, make(3)?])
}
