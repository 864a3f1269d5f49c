//! Cells that have been divided into groups, and the union-find that divides them.

use std::cell::Cell;

use crate::budget::{Budget, Buffer};
use crate::error::Result;
use crate::geometry::Point;

/// Groups of cells. Each group is in reading order.
pub struct Partition {
    /// All the groups, one after another.
    cells: Buffer<Point>,
    /// The index after each group's last cell.
    ends: Buffer<usize>,
}

impl Partition {
    /// Groups `cells` by the set that each one's `owner` is in.
    pub fn new(cells: &[Point], owner: impl Fn(usize) -> u32, sets: &Sets) -> Result<Self> {
        let budget = sets.parents.budget();
        let set_of = |cell: usize| sets.find(owner(cell)) as usize;

        // A counting sort, which keeps the order within each group.
        let mut sizes = Buffer::filled(0, sets.parents.len(), budget)?;
        for cell in 0..cells.len() {
            sizes[set_of(cell)] += 1;
        }
        let mut ends = Buffer::new(budget);
        let mut next_places = sizes;
        let mut start = 0;
        for place in next_places.iter_mut() {
            let size = std::mem::replace(place, start);
            start += size;
            if size > 0 {
                ends.push(start)?;
            }
        }
        let mut grouped = Buffer::filled(Point::ORIGIN, cells.len(), budget)?;
        for (index, &cell) in cells.iter().enumerate() {
            let place = &mut next_places[set_of(index)];
            grouped[*place] = cell;
            *place += 1;
        }
        Ok(Self { cells: grouped, ends })
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn groups(&self) -> impl Iterator<Item = &[Point]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(self.ends.iter()).map(|(start, &end)| &self.cells[start..end])
    }
}

/// Disjoint sets of the numbers from 0 on. Each number starts in a set of its own.
pub struct Sets {
    parents: Buffer<Cell<u32>>,
    count: usize,
}

impl Sets {
    pub fn new(members: usize, budget: &Budget) -> Result<Self> {
        let parents = Buffer::collect((0..members as u32).map(Cell::new), budget)?;
        Ok(Self { parents, count: members })
    }

    /// The number of sets.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The smallest number in the set of `member`.
    pub fn find(&self, mut member: u32) -> u32 {
        let parent = |member: u32| &self.parents[member as usize];
        while parent(member).get() != member {
            let grandparent = parent(parent(member).get()).get();
            parent(member).set(grandparent);
            member = grandparent;
        }
        member
    }

    pub fn merge(&mut self, one: u32, other: u32) {
        let one = self.find(one);
        let other = self.find(other);
        if one != other {
            self.parents[one.max(other) as usize].set(one.min(other));
            self.count -= 1;
        }
    }

    pub fn merge_all(&mut self, mut members: impl Iterator<Item = u32>) {
        if let Some(first) = members.next() {
            members.for_each(|member| self.merge(first, member));
        }
    }
}
