//! Collecting a forest's garbage in place: mark what is wanted, and slide it together.

use bytemuck::cast;

use super::Tree;
use super::arena::NODE_BYTES;
use super::forest::{Forest, Id, Quad};
use crate::budget::{Budget, Buffer};
use crate::error::Result;
use crate::{bits, cost};

/// The nodes that a collection is to keep. Each comes with all its descendants.
pub struct Marks {
    branches: IndexSet,
    leaves: IndexSet,
    /// The number of marked nodes.
    count: usize,
}

impl Marks {
    /// The marks for a collection of a tree's forest. At first, only the tree's own nodes are
    /// marked.
    pub fn of(tree: &Tree) -> Result<Self> {
        let forest = &tree.forest;
        let branches = IndexSet::new(forest.branches.len(), tree.budget())?;
        let leaves = IndexSet::new(forest.leaves.len(), tree.budget())?;
        let mut marks = Self { branches, leaves, count: 0 };
        marks.mark(forest, tree.root.id)?;
        Ok(marks)
    }

    /// The memory that the marked nodes take.
    pub fn bytes(&self) -> usize {
        self.count * NODE_BYTES
    }

    pub fn has(&self, id: Id) -> bool {
        let set = if id.is_leaf() { &self.leaves } else { &self.branches };
        set.has(id.index())
    }

    /// Marks a node and all its descendants.
    pub fn mark(&mut self, forest: &Forest, id: Id) -> Result<()> {
        const BATCH: usize = 256;
        let set = if id.is_leaf() { &mut self.leaves } else { &mut self.branches };
        let is_new = set.insert(id.index());
        if !is_new {
            return Ok(());
        }
        self.count += 1;
        if self.count.is_multiple_of(BATCH) {
            forest.budget().spend(cost::pattern::VISIT_NODE * BATCH as u64)?;
        }
        if !id.is_leaf() {
            for child in forest.quad(id) {
                self.mark(forest, child)?;
            }
        }
        Ok(())
    }
}

/// The nodes that a collection kept. It leads from their old ids to their new ones.
pub struct Survivors {
    marks: Marks,
}

impl Survivors {
    /// The new id of a node, if it was kept.
    #[inline]
    pub fn get(&self, id: Id) -> Option<Id> {
        self.marks.has(id).then(|| self.new_id(id))
    }

    /// The new id of a node that is known to have been marked.
    #[inline]
    pub fn new_id(&self, id: Id) -> Id {
        if id.is_leaf() {
            Id::of_leaf(self.marks.leaves.rank(id.index()))
        } else {
            Id::of_branch(self.marks.branches.rank(id.index()))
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
        let survivors = Survivors { marks };
        let forest = &mut self.forest;
        // Each kind of node is likely to need the same share as before.
        let scale = (bytes / NODE_BYTES) as f64 / forest.node_count() as f64;
        let leaf_capacity = (forest.leaves.len() as f64 * scale) as usize;
        let branch_capacity = (forest.branches.len() as f64 * scale) as usize;
        let renumber_branch = |[north, south, first, second]: [u64; 4]| {
            let quad: Quad = cast([north, south]);
            let [north, south]: [u64; 2] = cast(quad.map(|child| survivors.new_id(child)));
            [north, south, renumber(first, &survivors), renumber(second, &survivors)]
        };
        forest.places = Default::default();
        forest.leaves.compact(survivors.marks.leaves.iter(), leaf_capacity, |rows| rows)?;
        forest.branches.compact(
            survivors.marks.branches.iter(),
            branch_capacity,
            renumber_branch,
        )?;
        self.root.id = survivors.new_id(self.root.id);
        Ok(survivors)
    }
}

/// A set of indices in an arena, which always has 0.
struct IndexSet {
    words: Buffer<IndexWord>,
}

/// The part of an [`IndexSet`] that is about 32 successive indices.
#[derive(Clone, Copy, Default)]
struct IndexWord {
    /// One bit for each index.
    members: u32,
    /// How many members the earlier words have, once [`IndexSet::count_ranks`] has run.
    before: u32,
}

impl IndexSet {
    /// A set with room for the indices below `len`.
    fn new(len: usize, budget: &Budget) -> Result<Self> {
        let words = Buffer::filled(IndexWord::default(), len.div_ceil(32), budget)?;
        let mut set = Self { words };
        set.insert(0);
        Ok(set)
    }

    fn has(&self, index: usize) -> bool {
        (self.words[index / 32].members >> (index % 32)) & 1 == 1
    }

    /// Adds an index, and says whether it is new.
    fn insert(&mut self, index: usize) -> bool {
        let is_new = !self.has(index);
        self.words[index / 32].members |= 1 << (index % 32);
        is_new
    }

    /// Prepares for [`Self::rank`], once the set is complete.
    fn count_ranks(&mut self) {
        let mut count = 0;
        for word in self.words.iter_mut() {
            word.before = count;
            count += word.members.count_ones();
        }
    }

    /// How many members are lower than `index`.
    fn rank(&self, index: usize) -> u32 {
        let IndexWord { members, before } = self.words[index / 32];
        let lower = !(u32::MAX << (index % 32));
        before + (members & lower).count_ones()
    }

    /// The members, in ascending order.
    fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.words.iter().enumerate();
        words.flat_map(|(at, word)| bits::ones(word.members.into()).map(move |bit| 32 * at + bit))
    }
}
