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
//! include an oscillator that never meets the core, but only if that fits the core's own period.

use super::catalogue::Catalogue;
use super::cells::Cells;
use super::debris::COMMON_PERIOD;
use super::emitter::{Emitter, MAX_WATCHED_CELLS};
use super::groups;
use super::partition::Partition;
use crate::budget::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::simulation::World;
use crate::simulation::cycle::Cycle;

const FIRST_WATCH: u64 = 32;
/// The most cycles that are tried after one watch.
const MAX_GUESSES: usize = 8;
/// A larger pattern is not listed cell by cell.
const MAX_POPULATION: u128 = 1 << 21;

/// Looks for an emitter whose period is at most `longest_watch`. On success, `world` has advanced
/// by at most that many generations, to the state from which the proof holds.
///
/// It gives up at once if a cluster has more cells than `largest_cluster`.
pub fn find_emitter(
    world: &mut World,
    longest_watch: u64,
    largest_cluster: u128,
    catalogue: &mut Catalogue,
) -> Result<Option<Emitter>> {
    if world.population()? > MAX_POPULATION {
        return Ok(None);
    }
    let budget = world.budget().clone();
    let clusters = groups::by_distance(&Cells::of(world)?)?;
    if clusters.groups().any(|cluster| cluster.len() as u128 > largest_cluster) {
        return Ok(None);
    }
    let mut activity =
        CoreAndObjects::new(&clusters, COMMON_PERIOD, catalogue, &budget)?.core.bounds();
    if activity.is_empty() {
        activity = world.extent()?;
    }

    let mut watch = FIRST_WATCH.min(longest_watch);
    loop {
        // The long trail that an emitter has left need not be watched.
        let vicinity = cells_near(activity.grown(32 + i128::from(watch) / 4), &clusters, &budget)?;
        if vicinity.len() * watch as usize > MAX_WATCHED_CELLS {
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
    let mut guesses = 0;
    for period in 1..=watch {
        later = later.next(catalogue.rule)?;
        budget.spend(cost::analysis::LIST_CELL * later.len() as Work)?;
        for displacement in places_of(&core, &later, period) {
            let recurring = objects.iter().filter(|object| later.include(object, displacement));
            let body = recurring.copied().flatten().chain(core.iter()).copied();
            let body = Cells::sorted(Buffer::collect(body, budget)?)?;
            let emitter = Emitter::prove(&body, Cycle { period, displacement }, watch, catalogue)?;
            guesses += 1;
            if emitter.is_some() || guesses == MAX_GUESSES {
                return Ok(emitter);
            }
        }
    }
    Ok(None)
}

/// Each displacement by which `core` appears in the state that is so many `generations` `later`.
fn places_of(core: &Cells, later: &Cells, generations: u64) -> impl Iterator<Item = Point> {
    let speed_of_light = Rect::new(Point::ORIGIN, 1, 1).grown(generations.into());
    let displacements = later.iter().map(|&cell| cell - core[0]);
    displacements
        .filter(move |&by| speed_of_light.contains(Rect::new(by, 1, 1)) && later.include(core, by))
}

/// Groups of cells, divided into those that recur alone and those that do not.
struct CoreAndObjects<'a> {
    /// The cells of all the groups that do not recur.
    core: Cells,
    objects: Buffer<&'a [Point]>,
}

impl<'a> CoreAndObjects<'a> {
    fn new(
        groups: &'a Partition,
        longest_period: u64,
        catalogue: &mut Catalogue,
        budget: &Budget,
    ) -> Result<Self> {
        let mut core = Buffer::new(budget);
        let mut objects = Buffer::new(budget);
        for group in groups.groups() {
            budget.spend(cost::analysis::PLACE_OBJECT)?;
            if catalogue.orbit_of(group, longest_period)?.is_some() {
                objects.push(group)?;
            } else {
                core.extend(group)?;
            }
        }
        Ok(Self { core: Cells::sorted(core)?, objects })
    }
}
