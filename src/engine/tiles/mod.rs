//! The engine for scattered chaos: small tiles, of which only the active rows are computed.
//!
//! A step is up to `STEP` generations, so a cell's next state depends on those within `STEP` of it.
//! Each tile keeps its last few states, its *phases*, in a ring. Where the newest is the same as the
//! one that it replaced, the next is already in the ring, and those rows sleep. Still lifes and the
//! common oscillators thus cost nothing.
//!
//! ```text
//! copy the rows that are awake, with their margins, from many tiles into one strip
//! advance the strip
//! write them into the next phase, and wake the rows near those that differ
//! ```

mod conversion;
mod edge;
mod measure;
mod step;
mod waking;

use std::cell::Cell;

use step::{Band, Bench, TileStep};

use super::Kernel;
use crate::budget::{Budget, Buffer, Map};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::surface::Surface;

pub const STEP: usize = 4;
pub const WIDTH: usize = 32 - 2 * STEP;
pub const HEIGHT: usize = 32;
/// A row's cells start at bit `STEP`, which leaves room for a margin on both sides.
const CELLS: u32 = ((1 << WIDTH) - 1) << STEP;

type TileRows = [u32; HEIGHT];
/// One bit for each row of a tile, and for the `STEP` rows above and below it.
type RowSet = u64;
/// A column and a row, counted in tiles from the tree's centre.
type Place = [i64; 2];

/// NW, N, NE, W, E, SW, S, SE, so that direction d is opposite to 7 - d.
const DIRECTIONS: [Place; 8] =
    [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

/// Tile 0 stands for every tile that does not exist, and stays dead.
const ABSENT: u32 = 0;

#[derive(Clone, Copy, Default)]
struct Tile {
    neighbours: [u32; 8],
    place: Place,
    /// The rows with a change that can reach this tile. It is awake if there are any.
    changed: RowSet,
    is_at_edge: bool,
}

/// One state of all the tiles.
struct Phase {
    rows: Buffer<TileRows>,
    /// The population of each tile, if it has been counted.
    counts: Buffer<Cell<Option<u16>>>,
}

pub struct Tiles {
    surface: Surface,
    centre: Point,
    tiles: Buffer<Tile>,
    by_place: Map<Place, u32>,
    /// The present state, and then the earlier ones from the oldest on.
    phases: Vec<Phase>,
    awake: Buffer<u32>,
    /// Room for the work of one step.
    bands: Buffer<Band>,
    bench: Option<Buffer<Bench>>,
    /// Dead tiles are cleared away when there are this many in all.
    prune_at: usize,
    /// The work done since the tiles were loaded.
    work: Work,
    /// The latest step: its work, and its generations.
    step_work: Work,
    step_length: usize,
    steps_of_that_length: u64,
}

impl Tiles {
    /// An estimate of the memory that one leaf of a tree takes, once loaded.
    pub fn leaf_bytes(kernel: &Kernel) -> usize {
        2 * size_of::<Tile>() + phases(kernel) * size_of::<TileRows>()
    }

    pub fn try_clone(&self) -> Result<Self> {
        let budget = self.tiles.budget();
        let copy = |Phase { rows, counts }: &Phase| {
            Ok(Phase {
                rows: rows.try_clone()?,
                counts: Buffer::collect(counts.iter().cloned(), budget)?,
            })
        };
        Ok(Self {
            tiles: self.tiles.try_clone()?,
            by_place: self.by_place.try_clone()?,
            phases: self.phases.iter().map(copy).collect::<Result<_>>()?,
            awake: self.awake.try_clone()?,
            bands: Buffer::new(budget),
            bench: None,
            ..*self
        })
    }

    pub fn len(&self) -> usize {
        self.tiles.len()
    }

    pub fn bytes(&self) -> usize {
        self.tiles.bytes()
            + self.phases.len() * self.phases[0].rows.bytes()
            + self.by_place.allocation_size()
    }

    /// What a generation cost in the latest step.
    pub fn work_per_generation(&self) -> Work {
        self.step_work / self.step_length.max(1) as Work
    }

    /// Runs `generations`, or stops after the step that uses up `max_work` or passes `max_bytes`.
    /// Returns the generations run and the work done.
    pub fn advance(
        &mut self,
        kernel: &Kernel,
        generations: u64,
        max_work: Work,
        max_bytes: usize,
    ) -> Result<(u64, Work)> {
        let (start, mut left) = (self.work, generations);
        let longest = kernel.longest_step(self.surface).min(STEP as u64);
        let new_bench = || Buffer::filled(Bench::EMPTY, 1, self.tiles.budget());
        let (mut bench, cost_factor) =
            (self.bench.take().map_or_else(new_bench, Ok)?, kernel.cost_factor());
        while left > 0 && self.work - start < max_work.max(1) {
            let length = left.min(longest);
            kernel.run(TileStep {
                tiles: self,
                bench: &mut bench[0],
                generations: length as usize,
                cost_factor,
            })?;
            left -= length;
            if self.awake.is_empty() {
                left %= length * self.phases.len() as u64;
            }
            if self.bytes() > max_bytes {
                break;
            } else if self.tiles.len() > self.prune_at {
                self.prune()?;
            }
        }
        self.bench = Some(bench);
        Ok((generations - left, self.work - start))
    }

    fn empty(surface: Surface, centre: Point, phases: usize, budget: &Budget) -> Result<Self> {
        let dead = |_| {
            let counts = Buffer::filled(Cell::new(None), 1, budget)?;
            Ok(Phase { rows: Buffer::filled([0; HEIGHT], 1, budget)?, counts })
        };
        Ok(Self {
            surface,
            centre,
            tiles: Buffer::filled(Tile::default(), 1, budget)?,
            by_place: Map::new(budget),
            phases: (0..phases).map(dead).collect::<Result<_>>()?,
            awake: Buffer::new(budget),
            bands: Buffer::new(budget),
            bench: None,
            prune_at: 256,
            work: 0,
            step_work: 0,
            step_length: 0,
            steps_of_that_length: 0,
        })
    }

    fn rows(&self, index: u32) -> &TileRows {
        &self.phases[0].rows[index as usize]
    }

    fn area(&self, [column, row]: Place) -> Rect {
        let (width, height) = (WIDTH as i128, HEIGHT as i128);
        let corner = Point::new(i128::from(column) * width, i128::from(row) * height);
        Rect::new(self.centre + corner, width, height)
    }

    fn spend(&mut self, work: Work) -> Result<()> {
        self.work += work;
        self.tiles.budget().spend(work)
    }

    /// The tile at `place`, which is made and linked to its neighbours if it is new.
    fn at(&mut self, place: Place) -> Result<u32> {
        if let Some(&index) = self.by_place.get(&place) {
            return Ok(index);
        }
        self.spend(cost::tiles::CREATE)?;
        let index = self.tiles.len() as u32;
        self.tiles.push(Tile { place, is_at_edge: self.is_at_edge(place), ..Tile::default() })?;
        for Phase { rows, counts } in &mut self.phases {
            rows.push([0; HEIGHT])?;
            counts.push(Cell::new(None))?;
        }
        self.by_place.insert(place, index)?;
        for direction in 0..8 {
            if let Some(&neighbour) = self.by_place.get(&beside(place, direction)) {
                self.tiles[index as usize].neighbours[direction] = neighbour;
                self.tiles[neighbour as usize].neighbours[7 - direction] = index;
            }
        }
        Ok(index)
    }

    /// Drops the dead tiles that gliders leave behind.
    fn prune(&mut self) -> Result<()> {
        let mut kept =
            Self::empty(self.surface, self.centre, self.phases.len(), self.tiles.budget())?;
        for (old, tile) in self.tiles.iter().enumerate() {
            if tile.changed == 0 && self.phases.iter().all(|phase| phase.rows[old] == [0; HEIGHT]) {
                continue;
            }
            let index = kept.at(tile.place)?;
            for (to, from) in kept.phases.iter_mut().zip(&self.phases) {
                to.rows[index as usize] = from.rows[old];
            }
            if tile.changed != 0 {
                kept.wake(index, tile.changed)?;
            }
        }
        (self.prune_at, self.work) = (kept.prune_at + 2 * kept.tiles.len(), self.work + kept.work);
        (self.tiles, self.by_place) = (kept.tiles, kept.by_place);
        (self.phases, self.awake) = (kept.phases, kept.awake);
        Ok(())
    }
}

/// What has a period that divides this many steps sleeps. More phases take more memory, which is
/// worth it where computing is dear.
fn phases(kernel: &Kernel) -> usize {
    if kernel.cost_factor() == cost::kernel::TABLE { 3 } else { 2 }
}

fn beside([column, row]: Place, direction: usize) -> Place {
    [column + DIRECTIONS[direction][0], row + DIRECTIONS[direction][1]]
}
