//! Collecting a forest's garbage in place: mark what is wanted, and slide it together.

use bytemuck::cast;

use super::arena::NODE_BYTES;
use super::forest::{Forest, Id, Quad};
use super::{Root, Tree};
use crate::budget::{Budget, Buffer};
use crate::error::Result;
use crate::{bits, cost};

/// The nodes to keep. Each comes with all its descendants.
pub struct Marks {
    branches: Bits,
    leaves: Bits,
    count: usize,
}

impl Marks {
    /// At first only the pattern is marked.
    pub fn of(tree: &Tree) -> Result<Self> {
        let (forest, budget) = (&tree.forest, tree.budget());
        let branches = Bits::new(forest.branches.len(), budget)?;
        let mut marks =
            Self { branches, leaves: Bits::new(forest.leaves.len(), budget)?, count: 0 };
        marks.mark(forest, tree.root.id)?;
        Ok(marks)
    }

    /// What the marked nodes take.
    pub fn bytes(&self) -> usize {
        self.count * NODE_BYTES
    }

    pub fn has(&self, id: Id) -> bool {
        if id.is_leaf() { &self.leaves } else { &self.branches }.has(id.index())
    }

    pub fn mark(&mut self, forest: &Forest, id: Id) -> Result<()> {
        const BATCH: usize = 256;
        if !if id.is_leaf() { &mut self.leaves } else { &mut self.branches }.insert(id.index()) {
            return Ok(());
        }
        self.count += 1;
        if self.count.is_multiple_of(BATCH) {
            forest.budget().spend(cost::pattern::VISIT_NODE * BATCH as u64)?;
        }
        if !id.is_leaf() {
            forest.quad(id).into_iter().try_for_each(|child| self.mark(forest, child))?;
        }
        Ok(())
    }
}

/// The new ids after a collection.
pub struct Survivors(Marks);

impl Survivors {
    #[inline]
    pub fn get(&self, id: Id) -> Option<Id> {
        self.0.has(id).then(|| self.new_id(id))
    }

    /// Only for a node that was marked.
    #[inline]
    pub fn new_id(&self, id: Id) -> Id {
        match id.is_leaf() {
            true => Id::of_leaf(self.0.leaves.rank(id.index())),
            false => Id::of_branch(self.0.branches.rank(id.index())),
        }
    }
}

impl Tree {
    /// Keeps only the marked nodes, in a forest of about `bytes` at most. `renumber` must mend the
    /// ids in each word of an annotation.
    pub fn collect_garbage(
        &mut self,
        mut marks: Marks,
        bytes: usize,
        renumber: impl Fn(u64, &Survivors) -> u64,
    ) -> Result<Survivors> {
        marks.branches.count_ranks();
        marks.leaves.count_ranks();
        let (forest, survivors) = (&mut self.forest, Survivors(marks));
        // Each kind of node is likely to need the same share as before.
        let nodes = (bytes / NODE_BYTES) as f64 / forest.node_count() as f64;
        let [branches, leaves] =
            [forest.branches.len(), forest.leaves.len()].map(|len| (len as f64 * nodes) as usize);
        forest.places = Default::default();
        forest.leaves.compact(survivors.0.leaves.iter(), leaves, |rows| rows)?;
        forest.branches.compact(
            survivors.0.branches.iter(),
            branches,
            |[north, south, a, b]| {
                let quad: Quad = cast([north, south]);
                let [north, south]: [u64; 2] = cast(quad.map(|child| survivors.new_id(child)));
                [north, south, renumber(a, &survivors), renumber(b, &survivors)]
            },
        )?;
        self.root = Root { id: survivors.new_id(self.root.id), ..self.root };
        Ok(survivors)
    }
}

/// A set of indices, which always has 0. Beside each word is the count of the bits before it.
struct Bits(Buffer<[u32; 2]>);

impl Bits {
    fn new(len: usize, budget: &Budget) -> Result<Self> {
        let mut bits = Self(Buffer::filled([0; 2], len.div_ceil(32), budget)?);
        bits.insert(0);
        Ok(bits)
    }

    fn has(&self, index: usize) -> bool {
        self.0[index / 32][0] >> (index % 32) & 1 == 1
    }

    /// Says whether it is new.
    fn insert(&mut self, index: usize) -> bool {
        let is_new = !self.has(index);
        self.0[index / 32][0] |= 1 << (index % 32);
        is_new
    }

    fn count_ranks(&mut self) {
        let mut count = 0;
        for [word, before] in self.0.iter_mut() {
            (*before, count) = (count, count + word.count_ones());
        }
    }

    /// How many lower indices the set has.
    fn rank(&self, index: usize) -> u32 {
        let [word, before] = self.0[index / 32];
        before + (word & !(u32::MAX << (index % 32))).count_ones()
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.0.iter().enumerate();
        words.flat_map(|(at, &[word, _])| bits::ones(word.into()).map(move |bit| 32 * at + bit))
    }
}
