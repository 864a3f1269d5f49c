//! Finding the cells of an emitter, and its cycle. These are guesses, which [`Emitter`] then proves.
//!
//! ```text
//! watch the part of the pattern that is not plainly objects, and split it into groups
//! the groups that do not recur alone are the core
//! run on until the core appears again, anywhere: that gives a period and a displacement
//! the body is the core, and each object around it that has also appeared again
//! ```
//!
//! The body may so include some of the objects that it has emitted, which does no harm. It may also
//! include an oscillator that is no part of the emitter, but not if that makes the period longer.

use super::catalogue::Catalogue;
use super::cells::Cells;
use super::debris::COMMON_PERIOD;
use super::emitter::{Emitter, MAX_EMITTER_WATCH_CELLS};
use super::groups;
use super::orbit::Orbit;
use super::partition::Partition;
use super::track::{Time, Velocity};
use crate::budget::{Budget, Buffer, Map};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::simulation::{Cycle, World};

const FIRST_WATCH: u64 = 32;
/// The most cycles that are tried after one watch.
const MAX_GUESSES: usize = 4;
/// A larger pattern is not listed cell by cell.
const MAX_LISTED_POPULATION: u128 = 1 << 21;

/// How far a search for an emitter goes.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The longest watch, and so the longest period that can be found.
    pub longest_watch: u64,
    /// The most cells times generations in one watch.
    pub watched_cells: usize,
    /// The search gives up at once if an island has more cells than this.
    pub largest_island: u128,
}

/// Looks for an emitter. On success, `world` has advanced by at most the longest watch, to the state
/// from which the proof holds.
pub fn find_emitter(
    world: &mut World,
    effort: Effort,
    catalogue: &mut Catalogue,
) -> Result<Option<Emitter>> {
    let Effort { longest_watch, watched_cells, largest_island } = effort;
    if world.population()? > MAX_LISTED_POPULATION {
        return Ok(None);
    }
    let budget = world.budget().clone();
    let cells = Cells::of(world)?;
    if groups::islands(&cells)?.groups().any(|island| island.len() as u128 > largest_island) {
        return Ok(None);
    }
    let clusters = groups::clusters(&cells)?;
    let mut activity =
        CoreAndObjects::new(&clusters, COMMON_PERIOD, catalogue, &budget)?.core.bounds();
    if activity.is_empty() {
        activity = world.extent()?;
    }

    let mut watch = FIRST_WATCH.min(longest_watch);
    loop {
        // The long trail that an emitter has left need not be watched.
        let vicinity = cells_near(activity.grown(32 + i128::from(watch) / 4), &clusters, &budget)?;
        if vicinity.len() * watch as usize > watched_cells.min(MAX_EMITTER_WATCH_CELLS) {
            return Ok(None);
        }
        if let Some(emitter) = guess_and_prove(&vicinity, watch, catalogue)? {
            let mut state = world.try_clone()?;
            state.advance(watch)?;
            if emitter.explains(&Cells::of(&mut state)?, watch, catalogue)? {
                *world = state;
                return Ok(Some(emitter));
            }
        }
        if watch == longest_watch {
            return Ok(None);
        }
        watch = longest_watch.min(2 * watch);
    }
}

/// The cells of each cluster that reaches into `area`.
fn cells_near(area: Rect, clusters: &Partition, budget: &Budget) -> Result<Cells> {
    let is_inside = |&cell: &Point| area.contains(Rect::new(cell, 1, 1));
    let near = clusters.groups().filter(|cluster| cluster.iter().any(is_inside));
    Cells::sorted(Buffer::collect(near.flatten().copied(), budget)?)
}

/// The emitter that is in `vicinity` after `watch` generations, if its period is no longer than that.
fn guess_and_prove(
    vicinity: &Cells,
    watch: u64,
    catalogue: &mut Catalogue,
) -> Result<Option<Emitter>> {
    let budget = vicinity.budget();
    let groups = groups::by_watching(vicinity, catalogue.rule, watch)?;
    let CoreAndObjects { core, objects } = CoreAndObjects::new(&groups, watch, catalogue, budget)?;
    if core.is_empty() {
        return Ok(None);
    }

    let mut later = Cells::sorted(Buffer::collect(groups.groups().flatten().copied(), budget)?)?;
    let mut tried = Vec::new();
    for period in 1..=watch {
        later = later.next(catalogue.rule)?;
        budget.spend(cost::analysis::LIST_CELL * later.len() as Work)?;
        for displacement in places_of(&core, &later, period) {
            let cycle = Cycle { period, displacement };
            // A multiple of a cycle that was tried would not be the smallest period.
            if tried.contains(&Velocity::of(cycle)) {
                continue;
            }
            tried.push(Velocity::of(cycle));
            let body = body_of(&core, &objects, &later, cycle)?;
            if let Some(emitter) = Emitter::prove(&body, cycle, watch, catalogue)?
                && !emitter.has_a_shorter_period(&core)?
            {
                return Ok(Some(emitter));
            }
            if tried.len() == MAX_GUESSES {
                return Ok(None);
            }
        }
    }
    Ok(None)
}

/// The core, and the objects that recur with it. `later` is the state one `cycle` later.
fn body_of(core: &Cells, objects: &[Orbit], later: &Cells, cycle: Cycle) -> Result<Cells> {
    let budget = core.budget();
    let first_cell = |object: &Orbit, time: Time| object.cells_at(time).next().unwrap_or_default();
    let mut recurring = Map::new(budget);
    let mut strays = Buffer::new(budget);
    for object in objects {
        if object.cells_at(0).all(|cell| later.binary_search(&(cell + cycle.displacement)).is_ok())
        {
            *recurring.get_or_default(first_cell(object, 0))? = Some(object);
        } else {
            strays.push(object)?;
        }
    }
    // An object only seems to recur if a stray takes its place, as in a row of blocks beside a rake.
    for mut stray in strays {
        loop {
            let place = first_cell(stray, cycle.period.into()) - cycle.displacement;
            let Some(replaced) = recurring.get_or_default(place)?.take() else { break };
            stray = replaced;
        }
    }
    let cells = recurring.values().flatten().flat_map(|object| object.cells_at(0));
    Cells::sorted(Buffer::collect(cells.chain(core.iter().copied()), budget)?)
}

/// Each displacement by which `core` appears in the state that is so many `generations` `later`.
fn places_of(core: &Cells, later: &Cells, generations: u64) -> impl Iterator<Item = Point> {
    let speed_of_light = Rect::new(Point::ORIGIN, 1, 1).grown(generations.into());
    let displacements = later.iter().map(|&cell| cell - core[0]);
    displacements.filter(move |&by| {
        speed_of_light.contains(Rect::new(by, 1, 1)) && later.contains_all(core, by)
    })
}

/// Groups of cells, divided into those that recur alone and those that do not.
struct CoreAndObjects {
    /// The cells of all the groups that do not recur.
    core: Cells,
    objects: Buffer<Orbit>,
}

impl CoreAndObjects {
    fn new(
        groups: &Partition,
        longest_period: u64,
        catalogue: &mut Catalogue,
        budget: &Budget,
    ) -> Result<Self> {
        let mut core = Buffer::new(budget);
        let mut objects = Buffer::new(budget);
        for group in groups.groups() {
            budget.spend(cost::analysis::PLACE_OBJECT)?;
            match catalogue.orbit_of(group, longest_period)? {
                Some(orbit) => objects.push(orbit)?,
                None => core.extend(group)?,
            }
        }
        Ok(Self { core: Cells::sorted(core)?, objects })
    }
}
