//! Proving that a pattern is only objects that never meet again.

use super::catalogue::Catalogue;
use super::cells::{self, Cells};
use super::groups;
use super::meeting::{MAX_CHECKS, Meetings};
use super::orbit::Orbit;
use super::partition::Partition;
use super::species::{Census, Species};
use super::track::{FOREVER, Time, Velocity, joint_period};
use crate::budget::{Budget, Buffer};
use crate::cost;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::rule::Rule;
use crate::simulation::{Cycle, World};

/// A group gets this long to recur, however brief the watch.
pub const COMMON_PERIOD: u64 = 4;

/// Objects that never meet from `generation` on. There may be only one, or they may recur as a whole.
/// The pattern's fate is then a cycle, and not `debris`.
pub struct Debris {
    rule: Rule,
    orbits: Buffer<Orbit>,
    /// The generation that is the orbits' time 0.
    generation: u64,
}

/// What came of trying to split a state into objects.
pub enum Split {
    Proved(Debris),
    /// Some groups do not recur, or meet soon. They may be the parts of one object.
    NeedsLongerWatch,
    /// The groups are objects, but some of them will meet in the far future.
    MeetsLater,
}

impl Debris {
    /// Splits `cells`, which are the state at `generation`. If its clusters are no debris, it is
    /// watched for `watch` generations. A meeting within `horizon` generations counts as soon.
    pub fn split(
        cells: &Cells,
        generation: u64,
        watch: u64,
        horizon: u64,
        catalogue: &mut Catalogue,
    ) -> Result<Split> {
        let budget = cells.budget();
        let clusters = groups::clusters(cells)?;
        let orbits = orbits_of(&clusters, COMMON_PERIOD, catalogue, budget)?;
        let outcome = Self::prove(orbits, catalogue.rule, generation, horizon.max(watch))?;
        if watch == 0 || !matches!(outcome, Split::NeedsLongerWatch) {
            return Ok(outcome);
        }
        drop(clusters);
        let groups = groups::by_watching(cells, catalogue.rule, watch)?;
        let orbits = orbits_of(&groups, watch.max(COMMON_PERIOD), catalogue, budget)?;
        Self::prove(orbits, catalogue.rule, generation + watch, horizon)
    }

    fn prove(
        orbits: Option<Buffer<Orbit>>,
        rule: Rule,
        generation: u64,
        horizon: u64,
    ) -> Result<Split> {
        let Some(orbits) = orbits else { return Ok(Split::NeedsLongerWatch) };
        let debris = Self { rule, orbits, generation };
        let Some(time) = debris.meetings().any(0..=FOREVER)? else {
            return Ok(Split::Proved(debris));
        };
        // The search goes backward from the end of time. So if objects meet in every period, it finds
        // one of their last meetings.
        let meets_again_and_again = time >= FOREVER - MAX_CHECKS;
        if meets_again_and_again || debris.meetings().any(0..=horizon.into())?.is_some() {
            return Ok(Split::NeedsLongerWatch);
        }
        Ok(Split::MeetsLater)
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Whether all objects have one velocity, so that they recur as a whole.
    pub fn is_a_cycle(&self) -> bool {
        self.orbits.iter().all(|orbit| orbit.has_velocity_of(&self.orbits[0]))
    }

    /// The shortest cycle of objects that have one velocity, unless that is longer than any run.
    pub fn cycle(&self) -> Result<Option<Cycle>> {
        let periods = self.orbits.iter().map(Orbit::period);
        let Some(mut period) = joint_period(periods.clone(), u64::MAX.into()) else {
            return Ok(None);
        };
        // Objects may take each other's places, and the whole then recurs before they do.
        let longest = periods.max().unwrap_or(1);
        for factor in 2..=longest {
            while period % factor == 0 && self.recurs_after(period / factor)? {
                period /= factor;
            }
        }
        Ok(Some(Cycle { period: period as u64, displacement: self.displacement_in(period) }))
    }

    /// How far objects of one velocity move in `time`, if that is a whole number of cells.
    fn displacement_in(&self, time: Time) -> Point {
        let Some(orbit) = self.orbits.first() else { return Point::ORIGIN };
        let Velocity { distance, generations } = orbit.track.velocity;
        distance * (time / generations)
    }

    /// Whether objects of one velocity together recur after `time`.
    fn recurs_after(&self, time: Time) -> Result<bool> {
        let displacement = self.displacement_in(time);
        let was_live = |cell: Point| {
            let place = Rect::new(cell - displacement, 1, 1);
            self.orbits.iter().any(|orbit| orbit.cells_within(place, 0).next().is_some())
        };
        // One cell of an object that is out of step nearly always rules it out, with no sorting.
        let out_of_step = self.orbits.iter().find(|orbit| time % orbit.period() != 0);
        let sample = out_of_step.and_then(|orbit| orbit.cells_at(time).next());
        if !sample.is_none_or(was_live) {
            return Ok(false);
        }
        Ok(cells::displacement(&self.cells_at(0)?, &self.cells_at(time)?).is_some())
    }

    /// The first generation from `since` on, after which these objects do not meet. The state may
    /// have become these objects then, but no sooner.
    pub fn earliest_generation(&self, since: u64) -> Result<u64> {
        // Only spaceships need checking. If two objects that stay in place had ever met, they would
        // meet again, and the proof has ruled that out.
        let Some(time) = self.meetings().last_of_a_spaceship(self.time_of(since)..=-1)? else {
            return Ok(since);
        };
        Ok((Time::from(self.generation) + time + 1) as u64)
    }

    /// Whether a state has exactly the cells that these objects have in its generation.
    pub fn is_all_of(&self, world: &mut World) -> Result<bool> {
        let time = self.time_of(world.generation());
        let population = self.orbits.iter().map(|orbit| orbit.cells_at(time).len() as u128).sum();
        Ok(world.population()? == population && *Cells::of(world)? == *self.cells_at(time)?)
    }

    /// The orbits with the time counted from `generation`, if they are exactly `cells` then.
    pub fn orbits_as_of(&self, generation: u64, cells: &Cells) -> Result<Option<Buffer<Orbit>>> {
        let time = self.time_of(generation);
        if *self.cells_at(time)? != **cells {
            return Ok(None);
        }
        let orbits = self.orbits.iter().map(|orbit| orbit.delayed(-time));
        Buffer::collect(orbits, cells.budget()).map(Some)
    }

    /// Shows `visit` the objects. One kind may come several times. `cycle` is that of the whole, if
    /// it has one.
    pub fn for_each_species(
        &self,
        cycle: Option<Cycle>,
        mut visit: impl FnMut(&Species) -> Result<()>,
    ) -> Result<()> {
        // Groups that take each other's places are one object.
        if let Some(Cycle { period, .. }) = cycle
            && self.orbits.iter().any(|orbit| period % orbit.cycle().period != 0)
        {
            let census = Census::of_a_cycle(&self.cells_at(0)?, self.rule, period)?;
            return census.finish().iter().try_for_each(visit);
        }
        for orbit in self.orbits.iter() {
            orbit.objects(self.rule)?.iter().try_for_each(&mut visit)?;
        }
        Ok(())
    }

    fn meetings(&self) -> Meetings<'_> {
        Meetings { rule: self.rule, orbits: &self.orbits, subjects: self.orbits.len() }
    }

    fn time_of(&self, generation: u64) -> Time {
        Time::from(generation) - Time::from(self.generation)
    }

    fn cells_at(&self, time: Time) -> Result<Cells> {
        let cells = self.orbits.iter().flat_map(|orbit| orbit.cells_at(time));
        Cells::sorted(Buffer::collect(cells, self.orbits.budget())?)
    }
}

/// The orbit of each group, if every group recurs alone within `longest` generations.
fn orbits_of(
    groups: &Partition,
    longest: u64,
    catalogue: &mut Catalogue,
    budget: &Budget,
) -> Result<Option<Buffer<Orbit>>> {
    let mut orbits = Buffer::with_room_for(groups.len(), budget)?;
    for group in groups.groups() {
        budget.spend(cost::analysis::PLACE_OBJECT)?;
        let Some(orbit) = catalogue.orbit_of(group, longest)? else { return Ok(None) };
        orbits.push(orbit)?;
    }
    Ok(Some(orbits))
}
