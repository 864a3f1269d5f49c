//! The nodes of quadtrees, each stored once.
//!
//! A square of cells is a leaf, or a branch of four squares of half its side. Every node is
//! interned, so equal squares have equal ids wherever and whenever they occur. A pattern's
//! memory thus depends on how many different squares it has, and not on its area.

use std::hash::Hash;

use super::Root;
use super::arena::{Arena, Keyed};
use super::leaf::{self, Leaf};
use crate::budget::{Budget, Map};
use crate::error::Result;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Id(u32);

impl Id {
    /// The dead square, of any size.
    pub const EMPTY: Self = Self(0);
    const LEAF: u32 = 1 << 31;

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    fn index(self) -> usize {
        (self.0 & !Self::LEAF) as usize
    }
}

/// The four quarters of a square: NW, NE, SW, SE.
pub type Quad = [Id; 4];

/// Room in each branch for a caller's data. It starts as zeros, and the forest never reads it.
pub type Annotation = [u64; 2];

#[derive(Clone, Copy)]
struct Branch {
    quad: Quad,
    annotation: Annotation,
}

pub struct Forest {
    leaves: Arena<Leaf>,
    branches: Arena<Branch>,
}

impl Forest {
    pub fn new(budget: &Budget) -> Result<Self> {
        Ok(Self { leaves: Arena::new(budget)?, branches: Arena::new(budget)? })
    }

    pub fn budget(&self) -> &Budget {
        self.leaves.nodes.budget()
    }

    pub fn node_count(&self) -> usize {
        self.leaves.nodes.len() + self.branches.nodes.len()
    }

    pub fn bytes(&self) -> usize {
        self.leaves.bytes() + self.branches.bytes()
    }

    #[inline]
    pub fn leaf(&self, id: Id) -> &Leaf {
        &self.leaves.nodes[id.index()]
    }

    #[inline]
    pub fn quad(&self, id: Id) -> Quad {
        self.branches.nodes[id.index()].quad
    }

    #[inline]
    pub fn annotation_mut(&mut self, id: Id) -> &mut Annotation {
        &mut self.branches.nodes[id.index()].annotation
    }

    #[inline]
    pub fn add_leaf(&mut self, leaf: Leaf) -> Result<Id> {
        Ok(match self.leaves.intern(leaf)? {
            0 => Id::EMPTY,
            index => Id(index | Id::LEAF),
        })
    }

    #[inline]
    pub fn join(&mut self, quad: Quad) -> Result<Id> {
        Ok(Id(self.branches.intern(Branch::new(quad))?))
    }

    /// Joins several quads, faster than one after another.
    #[inline(always)]
    pub fn join_all<const N: usize>(&mut self, quads: [Quad; N]) -> Result<[Id; N]> {
        Ok(self.branches.intern_all(quads.map(Branch::new))?.map(Id))
    }

    /// The rows of four leaves.
    #[inline(always)]
    pub fn rows(&self, [nw, ne, sw, se]: Quad) -> [u32; 2 * leaf::SIDE] {
        leaf::join([self.leaf(nw), self.leaf(ne), self.leaf(sw), self.leaf(se)])
    }

    /// Four branches have 4 by 4 children. This gives the nine overlapping 2 by 2 blocks of those.
    #[inline(always)]
    pub fn overlaps(&self, [nw, ne, sw, se]: Quad) -> [[Quad; 3]; 3] {
        let (nw, ne, sw, se) = (self.quad(nw), self.quad(ne), self.quad(sw), self.quad(se));
        let beside = |west: Quad, east: Quad| [west[1], east[0], west[3], east[2]];
        let below = |north: Quad, south: Quad| [north[2], north[3], south[0], south[1]];
        let (west, east) = (below(nw, sw), below(ne, se));
        [[nw, beside(nw, ne), ne], [west, beside(west, east), east], [sw, beside(sw, se), se]]
    }

    /// The square in the middle of `quad`, of the same size as its members.
    #[inline]
    pub fn centre(&mut self, quad: Quad) -> Result<Id> {
        if quad.iter().any(|id| id.is_leaf()) {
            let half = leaf::SIDE / 2;
            self.add_leaf(leaf::cut(&self.rows(quad)[half..], half))
        } else {
            let [nw, ne, sw, se] = quad;
            self.join([self.quad(nw)[3], self.quad(ne)[2], self.quad(sw)[1], self.quad(se)[0]])
        }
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

    fn copy(&mut self, from: &Self, id: Id, copies: &mut Map<Id, Id>) -> Result<Id> {
        if id.is_empty() || id.is_leaf() {
            return self.add_leaf(*from.leaf(id));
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

impl Branch {
    const fn new(quad: Quad) -> Self {
        Self { quad, annotation: [0; 2] }
    }
}

impl Keyed for Leaf {
    const EMPTY: Self = leaf::EMPTY;

    #[inline]
    fn key(&self) -> impl Hash + Eq + Copy + use<> {
        <(u128, u128)>::from(bytemuck::cast::<_, [u128; 2]>(*self))
    }
}

impl Keyed for Branch {
    const EMPTY: Self = Self::new([Id::EMPTY; 4]);

    #[inline]
    fn key(&self) -> impl Hash + Eq + Copy + use<> {
        bytemuck::cast::<_, u128>(self.quad)
    }
}
