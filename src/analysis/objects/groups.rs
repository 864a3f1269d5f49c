//! Dividing cells into groups that may each be an object.
//!
//! The quick way goes by distance, and suits nearly all debris. The thorough way watches which cells
//! meet, and so finds objects whose parts are far apart, and tells apart objects that lie close.

use super::cells::Cells;
use super::partition::{Partition, Sets};
use super::sites::{OwnedSite, for_each_site};
use crate::budget::{Buffer, Map};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::Point;
use crate::rule::Rule;
use crate::simulation::Cycle;

/// Divides cells into *clusters*. Two cells are in one cluster if they have a neighbour in common.
pub fn clusters(cells: &Cells) -> Result<Partition> {
    by_distance::<2>(cells)
}

/// Divides cells into *islands*. Two cells are in one island if they are neighbours.
pub fn islands(cells: &Cells) -> Result<Partition> {
    by_distance::<1>(cells)
}

/// Groups the cells that are at most `REACH` apart along each axis.
fn by_distance<const REACH: usize>(cells: &Cells) -> Result<Partition> {
    let reach = REACH as i128;
    let mut sets = Sets::new(cells.len(), cells.budget())?;
    // For each row in reach above a cell, the first cell that is not too far to the left of it.
    let mut first_in_reach = [0; REACH];
    for (index, &cell) in cells.iter().enumerate() {
        if index % 1024 == 0 {
            cells.budget().spend(1024 * cost::analysis::SITE)?;
        }
        if index > 0 && cells[index - 1] >= cell - Point::new(reach, 0) {
            sets.merge(index as u32, index as u32 - 1);
        }
        for (rows_up, first) in (1..).zip(&mut first_in_reach) {
            let leftmost = cell + Point::new(-reach, -rows_up);
            let rightmost = cell + Point::new(reach, -rows_up);
            while cells[*first] < leftmost {
                *first += 1;
            }
            for other in (*first..).take_while(|&other| cells[other] <= rightmost) {
                sets.merge(index as u32, other as u32);
            }
        }
    }
    Partition::new(cells, |cell| cell as u32, &sets)
}

/// The cells as they are `generations` later, in the smallest groups that never met on the way.
pub fn by_watching(cells: &Cells, rule: Rule, generations: u64) -> Result<Partition> {
    let mut watch = Watch::new(cells, rule)?;
    for _ in 0..generations {
        watch.step()?;
    }
    watch.finish()
}

/// Divides cells that recur after `period` into the smallest groups that never meet. The groups are
/// the same whichever phase is given.
pub fn of_a_cycle(cells: &Cells, rule: Rule, period: u64) -> Result<Partition> {
    let mut watch = Watch::new(cells, rule)?;
    for _ in 0..period {
        watch.step()?;
        if watch.groups.count() <= 1 {
            return watch.finish();
        }
    }
    // Each cell joins the group of the cell that it replaces, so that the groups hold for ever.
    for (replaced, &owner) in (0..).zip(watch.owners.iter()) {
        watch.groups.merge(replaced, owner);
    }
    watch.finish()
}

/// The cells of an emitter's `body` that take part in emitting. The others belong to oscillators or
/// spaceships that merely keep pace with it.
pub fn emitting_part(body: &Cells, rule: Rule, cycle: Cycle) -> Result<Cells> {
    let mut watch = Watch::new(body, rule)?;
    for _ in 0..cycle.period {
        watch.step()?;
    }
    // Each cell joins the group of the cell that it replaces. One that replaces none was emitted.
    let mut emitted = Buffer::new(body.budget());
    for (&cell, &owner) in watch.now.iter().zip(watch.owners.iter()) {
        match body.binary_search(&(cell - cycle.displacement)) {
            Ok(replaced) => watch.groups.merge(replaced as u32, owner),
            Err(_) => emitted.push(owner)?,
        }
    }
    watch.settle_contests()?;
    watch.groups.merge_all(emitted.iter().copied());

    let emitting_group = emitted.first().map(|&owner| watch.groups.find(owner));
    let mut part = Buffer::new(body.budget());
    for (index, &cell) in (0..).zip(body.iter()) {
        if Some(watch.groups.find(index)) == emitting_group {
            part.push(cell)?;
        }
    }
    Ok(Cells(part))
}

/// A run that tracks descent. Each first cell starts a group, a new cell joins the group of its
/// parents, and groups that meet are merged.
struct Watch {
    rule: Rule,
    groups: Sets,
    now: Cells,
    /// A member of the group of each cell in `now`.
    owners: Buffer<u32>,
    /// The sites that stayed dead between several groups, where fewer cells would have caused a
    /// birth. Whether one group alone has just those cells is known only when the groups are complete.
    contested: Map<OwnedSite, ()>,
}

impl Watch {
    fn new(cells: &Cells, rule: Rule) -> Result<Self> {
        let budget = cells.budget();
        Ok(Self {
            rule,
            groups: Sets::new(cells.len(), budget)?,
            now: cells.try_clone()?,
            owners: Buffer::collect(0..cells.len() as u32, budget)?,
            contested: Map::new(budget),
        })
    }

    fn step(&mut self) -> Result<()> {
        let Self { rule, groups, now, owners, contested } = self;
        let mut next = Buffer::with_room_for(now.len(), now.budget())?;
        let mut next_owners = Buffer::with_room_for(now.len(), now.budget())?;
        for_each_site(now, now.budget(), |site| {
            let near = || site.cells().map(|cell| owners[cell]);
            if !site.stays_dead(*rule) {
                groups.merge_all(near());
                if site.lives(*rule) {
                    next.push(site.at)?;
                    next_owners.push(groups.find(near().next().unwrap_or_default()))?;
                }
            } else if site.suppresses_a_birth(*rule) && near().min() != near().max() {
                contested.insert(site.with_owners(|cell| groups.find(owners[cell])), ())?;
            }
            Ok(())
        })?;
        *now = Cells(next);
        *owners = next_owners;
        Ok(())
    }

    fn finish(mut self) -> Result<Partition> {
        self.settle_contests()?;
        Partition::new(&self.now, |cell| self.owners[cell], &self.groups)
    }

    /// Merges the groups that meet at contested sites.
    fn settle_contests(&mut self) -> Result<()> {
        let budget = self.now.budget();
        // A merged group may meet a third that neither of its parts met, so this goes in rounds.
        loop {
            budget.spend(cost::analysis::PLACE_OBJECT * self.contested.len() as Work)?;
            let sites = self.contested.keys();
            let sites = sites.map(|site| site.relabelled(|owner| self.groups.find(owner)));
            let meetings =
                Buffer::collect(sites.filter(|site| site.is_a_meeting(self.rule)), budget)?;
            if meetings.is_empty() {
                return Ok(());
            }
            for meeting in meetings {
                self.groups.merge_all(meeting.owners());
            }
        }
    }
}
