//! Proving that a pattern is a gun, a rake or a puffer, with any objects around it.
//!
//! An *emitter* is the repeating part of such a pattern, which Life's users call its engine. After
//! each period it is itself again, perhaps moved, and beside it are some new objects. So the
//! pattern's cells are known for all time, if no part ever meets another. There are endlessly many
//! parts, but two finite checks suffice:
//!
//! 1. The first objects that it emits never meet it, each other, or any later copies. Every later
//!    period repeats this picture, so then no emitted object ever meets an emitted one or the emitter.
//! 2. The objects around it never meet it, each other, or any copies.
//!
//! Each check lists the few copies that come near its objects, and asks [`Meetings`] as debris does.

use std::ops::RangeInclusive;

use super::catalogue::Catalogue;
use super::cells::Cells;
use super::debris::{Debris, Split};
use super::groups;
use super::meeting::{MAX_CHECKS, Meetings};
use super::orbit::Orbit;
use super::species::{Census, Species};
use super::stream::Stream;
use super::track::{FOREVER, Time, Velocity, joint_period};
use crate::budget::{Buffer, Map};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::Point;
use crate::rule::Rule;
use crate::simulation::Cycle;

/// The most cells in all the phases of an emitter together.
const MAX_CELLS_OF_PHASES: usize = 1 << 22;
/// The most cells times generations in one watch, since watching goes cell by cell.
pub const MAX_EMITTER_WATCH_CELLS: usize = 1 << 23;
/// The most pairs of a stream and an object that are examined.
const MAX_PAIRS: usize = 1 << 24;
/// The most copies that may come near the objects.
const MAX_COPIES: i128 = 1 << 16;
/// No later copy is examined, so that its position cannot overflow.
const LAST_COPY: i128 = 1 << 70;

/// An emitter that is proved never to meet what it emits.
pub struct Emitter {
    rule: Rule,
    /// The emitter's phases. Each includes what has been emitted so far in that period.
    body: Orbit,
    /// The objects that left it at time 0. They are copy 0 of each stream.
    emitted: Buffer<Orbit>,
}

impl Emitter {
    /// Proves that `body`, left alone, is an emitter with this `cycle`. What it emits may be watched
    /// for up to `longest_watch` generations.
    pub fn prove(
        body: &Cells,
        cycle: Cycle,
        longest_watch: u64,
        catalogue: &mut Catalogue,
    ) -> Result<Option<Self>> {
        let rule = catalogue.rule;
        let mut phases = Buffer::new(body.budget());
        let mut phase = body.try_clone()?;
        let mut kept_cells = 0;
        for _ in 0..cycle.period {
            kept_cells += phase.len();
            if kept_cells > MAX_CELLS_OF_PHASES {
                return Ok(None);
            }
            let next = phase.next(rule)?;
            phases.push(std::mem::replace(&mut phase, next))?;
        }
        let Some(new_cells) = phase.moved_without(-cycle.displacement, body)? else {
            return Ok(None);
        };
        let Some(emitted) = objects_in(&new_cells, longest_watch, catalogue)? else {
            return Ok(None);
        };

        let body = Orbit::of_phases(phases, cycle.displacement);
        // An object that keeps pace with the emitter would be in the way of its own next copy.
        if emitted.is_empty() || emitted.iter().any(|object| object.has_velocity_of(&body)) {
            return Ok(None);
        }
        let emitter = Self { rule, body, emitted };
        Ok(emitter.never_meets(&emitter.emitted)?.then_some(emitter))
    }

    /// Whether `state` is this emitter at time 0, and otherwise only objects that never meet anything.
    pub fn explains(
        &self,
        state: &Cells,
        longest_watch: u64,
        catalogue: &mut Catalogue,
    ) -> Result<bool> {
        let Some(rest) = state.moved_without(Point::ORIGIN, self.body.first_phase())? else {
            return Ok(false);
        };
        let Some(objects) = objects_in(&rest, longest_watch, catalogue)? else { return Ok(false) };
        self.never_meets(&objects)
    }

    /// Whether the `core` of the body recurs sooner than the whole does, once any part of it that
    /// emits nothing is left out. The period is then not the emitter's own.
    pub fn has_a_shorter_period(&self, core: &Cells) -> Result<bool> {
        let budget = core.budget();
        let emitting = groups::emitting_part(self.body.first_phase(), self.rule, self.cycle())?;
        let emits = |cell: &Point| emitting.binary_search(cell).is_ok();
        let core = Buffer::collect(core.iter().copied().filter(emits), budget)?;
        let Velocity { distance, generations } = self.body.track.velocity;
        for time in (generations..self.body.period()).step_by(generations as usize) {
            if self.body.period() % time == 0 {
                let phase = Cells(Buffer::collect(self.body.cells_at(time), budget)?);
                if phase.contains_all(&core, distance * (time / generations)) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    pub fn cycle(&self) -> Cycle {
        self.body.cycle()
    }

    pub fn emits_only_spaceships(&self) -> bool {
        self.emitted.iter().all(Orbit::is_moving)
    }

    /// The objects that one period puts out.
    pub fn census(&self) -> Result<Buffer<Species>> {
        let mut census = Census::new(self.emitted.budget());
        for orbit in self.emitted.iter() {
            for species in orbit.objects(self.rule)? {
                census.add(species)?;
            }
        }
        Ok(census.finish())
    }

    /// Whether, from time 0 on, `objects` never meet each other, the body, or any copy from 1 on.
    fn never_meets(&self, objects: &[Orbit]) -> Result<bool> {
        let budget = self.emitted.budget();
        if objects.len().saturating_mul(self.emitted.len()) > MAX_PAIRS {
            return Ok(false);
        }
        let mut orbits = Buffer::collect(objects.iter().cloned(), budget)?;
        orbits.push(self.body.clone())?;

        for stream in self.streams() {
            let mut listed = Map::new(budget);
            for object in objects {
                budget.spend(cost::analysis::PLACE_OBJECT)?;
                let Some(numbers) = self.copies_to_check(&stream, object, objects)? else {
                    return Ok(false);
                };
                for number in numbers {
                    if !listed.contains_key(&number) {
                        listed.insert(number, ())?;
                        orbits.push(stream.copy(number))?;
                    }
                }
                if orbits.len() - objects.len() > MAX_COPIES as usize {
                    return Ok(false);
                }
            }
        }
        let meetings = Meetings { rule: self.rule, orbits: &orbits, subjects: objects.len() };
        Ok(meetings.any(0..=FOREVER)?.is_none())
    }

    fn streams(&self) -> impl Iterator<Item = Stream<'_>> {
        self.emitted.iter().map(|first| Stream { first, cycle: self.cycle() })
    }

    /// The copies that decide whether `object` meets a stream. There is no result if they are too many.
    fn copies_to_check(
        &self,
        stream: &Stream,
        object: &Orbit,
        all_objects: &[Orbit],
    ) -> Result<Option<RangeInclusive<i128>>> {
        let mut numbers = stream.copies_near(object);
        if numbers.is_empty() {
            return Ok(Some(numbers));
        }
        if *numbers.end() == FOREVER && stream.runs_clear_of(object)? {
            return Ok(Some(RangeInclusive::new(1, 0)));
        }
        if object.has_velocity_of(&self.body) {
            let Some(end) = self.end_of_first_repeat(object, all_objects)? else { return Ok(None) };
            let first_pass = self.first_pass(stream, object);
            numbers = 1..=1 + (end - first_pass.start()).max(0) / self.body.period();
        }
        let are_few = numbers.end() - numbers.start() < MAX_COPIES && *numbers.end() <= LAST_COPY;
        Ok(are_few.then_some(numbers))
    }

    /// The times at which copy 1 of a stream is near `object`.
    fn first_pass(&self, stream: &Stream, object: &Orbit) -> RangeInclusive<Time> {
        stream.copy(1).track.times_near(object.track, &(self.body.period()..=FOREVER))
    }

    /// For an `object` that keeps pace with the emitter, a time by which everything that will ever
    /// happen near it has happened once.
    ///
    /// Such an object is passed by every copy of a stream or by none, as a block is beside a gun's
    /// lane. Once the head of each stream has gone by, the scene repeats.
    fn end_of_first_repeat(&self, object: &Orbit, all_objects: &[Orbit]) -> Result<Option<Time>> {
        let comparisons = all_objects.len() + self.emitted.len();
        self.emitted.budget().spend(cost::analysis::APPROACH * comparisons as Work)?;
        let mut heads_have_passed = 0;
        for stream in self.streams() {
            let pass = self.first_pass(&stream, object);
            if !pass.is_empty() {
                heads_have_passed = heads_have_passed.max(*pass.end());
            }
        }
        let stays_near = |other: &&Orbit| {
            other.has_velocity_of(object)
                && !other.track.times_near(object.track, &(0..=0)).is_empty()
        };
        let scene = all_objects.iter().filter(stays_near).chain([&self.body]);
        let period = joint_period(scene.map(Orbit::period), MAX_CHECKS);
        Ok(period.map(|period| heads_have_passed + period))
    }
}

/// The orbits of `cells`, if those are only objects that never meet each other.
fn objects_in(
    cells: &Cells,
    longest_watch: u64,
    catalogue: &mut Catalogue,
) -> Result<Option<Buffer<Orbit>>> {
    let longest_watch = longest_watch.min((MAX_EMITTER_WATCH_CELLS / cells.len().max(1)) as u64);
    let mut watch = 4;
    loop {
        match Debris::split(cells, 0, watch, longest_watch, catalogue)? {
            Split::Proved(debris) => return debris.orbits_as_of(0, cells),
            Split::NeedsLongerWatch if watch < longest_watch => {
                watch = longest_watch.min(4 * watch)
            }
            _ => return Ok(None),
        }
    }
}
