//! Dividing cells into the smallest groups that do not interact for a given time.

use std::cell::Cell;

use super::cells::{Cells, Site};
use crate::budget::Buffer;
use crate::error::Result;
use crate::geometry::Point;
use crate::rule::Rule;

/// The cells `generations` later, in groups that never met on the way. The largest come first, and
/// copies of one shape together.
///
/// Every cell starts as a group, a new cell joins the group of its parents, and groups that meet
/// are merged. If the cells then recur with a `displacement`, each also joins the group of the cell
/// that it replaces, so the groups hold for ever.
pub fn split(
    cells: &Cells,
    rule: Rule,
    generations: u64,
    displacement: Option<Point>,
) -> Result<Buffer<Cells>> {
    let groups = Groups::new(cells)?;
    // A first step, whose result is dropped, merges the cells that touch.
    groups.step(cells, &groups.of_first_cells()?, rule)?;
    // Three groups may share a neighbourhood without meeting. If two of them merge later, the
    // merged group may have met the third there, so the run is repeated until nothing merges.
    loop {
        let count = groups.count.get();
        groups.three_came_near.set(false);
        let (mut now, mut owners) = (cells.try_clone()?, groups.of_first_cells()?);
        for _ in 0..generations {
            (now, owners) = groups.step(&now, &owners, rule)?;
            // A single group cannot merge further, and since it recurs, any phase of it will do.
            if displacement.is_some() && groups.count.get() <= 1 {
                return groups.cells_by_group(&now, &owners);
            }
        }
        if displacement.is_some() {
            (0..).zip(owners.iter()).for_each(|(first, &last)| groups.merge(first, last));
        }
        if groups.count.get() == count || !groups.three_came_near.get() {
            return groups.cells_by_group(&now, &owners);
        }
    }
}

/// A union-find over the first generation's cells.
struct Groups {
    parents: Buffer<Cell<u32>>,
    count: Cell<usize>,
    three_came_near: Cell<bool>,
}

impl Groups {
    fn new(cells: &Cells) -> Result<Self> {
        let parents = Buffer::collect((0..cells.len() as u32).map(Cell::new), cells.budget())?;
        Ok(Self { parents, count: Cell::new(cells.len()), three_came_near: Cell::new(false) })
    }

    fn of_first_cells(&self) -> Result<Buffer<u32>> {
        Buffer::collect(0..self.parents.len() as u32, self.parents.budget())
    }

    fn find(&self, mut member: u32) -> u32 {
        let parent = |member: u32| &self.parents[member as usize];
        while parent(member).get() != member {
            parent(member).set(parent(parent(member).get()).get());
            member = parent(member).get();
        }
        member
    }

    fn merge(&self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        if a != b {
            self.parents[a.max(b) as usize].set(a.min(b));
            self.count.set(self.count.get() - 1);
        }
    }

    /// The next generation, with a group for each of its cells.
    fn step(&self, cells: &Cells, owners: &[u32], rule: Rule) -> Result<(Cells, Buffer<u32>)> {
        let (mut next, mut next_owners) =
            (Buffer::new(cells.budget()), Buffer::new(cells.budget()));
        cells.for_each_site(|site| {
            let mut cells = site.cells();
            let Some(first) = cells.next() else { return Ok(()) };
            // Most sites are within one group, which is quick to see.
            if !cells.fold(true, |is_one, cell| is_one & (owners[cell] == owners[first])) {
                self.merge_if_meeting(site, owners, rule);
            }
            if site.lives(rule) {
                next.push(site.at)?;
                next_owners.push(self.find(owners[first]))?;
            }
            Ok(())
        })?;
        Ok((Cells(next), next_owners))
    }

    fn merge_if_meeting(&self, site: &Site, owners: &[u32], rule: Rule) {
        let owner = |cell: usize| self.find(owners[cell]);
        let mut near = site.cells().map(owner);
        let Some(first) = near.next() else { return };
        let mut others = near.filter(|&other| other != first);
        let Some(second) = others.next() else { return };
        if site.is_a_meeting(rule, owner) {
            site.cells().for_each(|cell| self.merge(first, owners[cell]));
        } else if others.any(|third| third != second) {
            self.three_came_near.set(true);
        }
    }

    fn cells_by_group(&self, cells: &Cells, owners: &[u32]) -> Result<Buffer<Cells>> {
        let budget = cells.budget();
        let owned = owners.iter().zip(cells.iter()).map(|(&owner, &cell)| (self.find(owner), cell));
        let mut owned = Buffer::collect(owned, budget)?;
        owned.sort_unstable();
        let mut groups = Buffer::<Cells>::new(budget);
        for group in owned.chunk_by(|a, b| a.0 == b.0) {
            groups.push(Cells(Buffer::collect(group.iter().map(|entry| entry.1), budget)?))?;
        }
        groups
            .sort_unstable_by(|a, b| b.len().cmp(&a.len()).then_with(|| a.shape().cmp(b.shape())));
        Ok(groups)
    }
}
