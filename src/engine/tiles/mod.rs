//! The engine for scattered chaos: small tiles, of which only the active rows are computed.
//!
//! A step is up to `MAX_STEP` generations, so a cell's next state depends on those within `MAX_STEP` of it.
//! Each tile keeps its last few states, its *phases*, in a ring. A step overwrites the oldest
//! phase. Where that changes nothing, the pattern is repeating and the ring already has its next
//! state, so those rows sleep. Still lifes and the common oscillators thus cost nothing.
//!
//! ```text
//! copy the rows that are awake, with their margins, from many tiles into one strip
//! advance the strip
//! write them into the next phase, and wake the rows near those that differ
//! ```

mod conversion;
mod edge;
mod measure;
mod position;
mod step;
mod waking;

use std::cell::Cell;

use position::{Direction, Position};
use step::{Scratch, TileBand, TileStep};

use super::Kernel;
use crate::budget::{Budget, Buffer, Map};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::surface::Surface;

/// The most generations in a step, and so the width of the margin that a step reads round a tile.
pub const MAX_STEP: usize = 4;
/// The width of a tile, in cells. With both margins, a row fills 32 bits.
pub const WIDTH: usize = 32 - 2 * MAX_STEP;
/// The height of a tile, in cells.
pub const HEIGHT: usize = 32;
/// The bits of a row that hold its cells. They start at bit `MAX_STEP`, after the west margin.
const CELLS: u32 = ((1 << WIDTH) - 1) << MAX_STEP;

/// The cells of one tile.
type TileRows = [u32; HEIGHT];
/// One bit for each row of a tile, and for the `MAX_STEP` rows above and below it.
type RowSet = u64;

/// The index of the tile that stands for every tile that does not exist. It stays dead.
const ABSENT: u32 = 0;

/// The tiles that there is room for at first. Most soups need no more, and growing to this many
/// would take a good part of their time.
const FIRST_CAPACITY: usize = 100;

/// What is known of a tile, apart from its cells.
#[derive(Clone, Copy, Default)]
struct Tile {
    /// The index of the tile in each [`Direction`], or `ABSENT`.
    neighbours: [u32; 9],
    position: Position,
    /// The rows with a change that can reach this tile. The tile is awake if there are any.
    changed: RowSet,
    /// Whether its margin reaches beyond the edge of the surface.
    is_at_edge: bool,
}

impl Tile {
    #[inline(always)]
    fn neighbour(&self, direction: Direction) -> u32 {
        self.neighbours[direction as usize]
    }
}

/// One state of all the tiles.
struct Phase {
    /// The cells of each tile, and then one dead tile to spare, for reads that run over.
    rows: Buffer<TileRows>,
    /// The population of each tile, if it has been counted.
    counts: Buffer<Cell<Option<u16>>>,
}

impl Phase {
    /// A phase with only the `ABSENT` tile.
    fn new(budget: &Budget) -> Result<Self> {
        let mut counts = Buffer::with_room_for(FIRST_CAPACITY, budget)?;
        counts.push(Cell::new(None))?;
        let mut rows = Buffer::with_room_for(FIRST_CAPACITY, budget)?;
        rows.extend_with([0; HEIGHT], 2)?;
        Ok(Self { rows, counts })
    }

    fn try_clone(&self) -> Result<Self> {
        let rows = self.rows.try_clone()?;
        let counts = Buffer::collect(self.counts.iter().cloned(), self.counts.budget())?;
        Ok(Self { rows, counts })
    }
}

/// The tile engine, with the cells that it runs. A tile has the same index in all its lists.
pub struct Tiles {
    surface: Surface,
    /// The corner of the tile at column 0 and row 0: the centre of the tree that was loaded.
    centre: Point,
    tiles: Buffer<Tile>,
    by_position: Map<Position, u32>,
    /// `phases[0]` is the present. `phases[1]` is the oldest, which the next step overwrites.
    phases: Vec<Phase>,
    /// The tiles that the next step must compute.
    awake: Buffer<u32>,
    /// The rows that the current step computes.
    bands: Buffer<TileBand>,
    /// One scratch space, which is made at the first step.
    scratch: Option<Buffer<Scratch>>,
    /// Dead tiles are cleared away when there are this many tiles in all.
    prune_at: usize,
    /// The work done since the tiles were loaded.
    work: Work,
    /// The work of the latest step.
    step_work: Work,
    /// The generations in the latest step.
    step_length: usize,
    /// How many steps in a row have had that length.
    steps_of_that_length: u64,
}

/// What one call of [`Tiles::advance`] did.
#[derive(Debug, PartialEq)]
pub struct Advanced {
    pub generations: u64,
    pub work: Work,
}

impl Tiles {
    /// An estimate of the memory that one leaf of a tree takes, once loaded.
    pub fn leaf_bytes(kernel: &Kernel) -> usize {
        2 * size_of::<Tile>() + phase_count(kernel) * size_of::<TileRows>()
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self {
            tiles: self.tiles.try_clone()?,
            by_position: self.by_position.try_clone()?,
            phases: self.phases.iter().map(Phase::try_clone).collect::<Result<_>>()?,
            awake: self.awake.try_clone()?,
            bands: Buffer::new(self.tiles.budget()),
            scratch: None,
            ..*self
        })
    }

    /// The number of tiles, including the dead ones that have not been pruned.
    pub fn len(&self) -> usize {
        self.tiles.len()
    }

    /// Roughly the memory that the tiles take.
    pub fn bytes(&self) -> usize {
        self.tiles.bytes()
            + self.phases.len() * self.phases[0].rows.bytes()
            + self.by_position.allocation_size()
    }

    /// What a generation cost in the latest step.
    pub fn work_per_generation(&self) -> Work {
        self.step_work / self.step_length.max(1) as Work
    }

    /// Runs `generations`, or stops after the step that uses up `max_work` or passes `max_bytes`.
    pub fn advance(
        &mut self,
        kernel: &Kernel,
        generations: u64,
        max_work: Work,
        max_bytes: usize,
    ) -> Result<Advanced> {
        let longest = kernel.longest_step(self.surface).min(MAX_STEP as u64);
        let cost_factor = kernel.cost_factor();
        let mut scratch = match self.scratch.take() {
            Some(scratch) => scratch,
            None => Buffer::filled(Scratch::EMPTY, 1, self.tiles.budget())?,
        };
        let work_before = self.work;
        let mut left = generations;
        while left > 0 && self.work - work_before < max_work.max(1) {
            let length = left.min(longest);
            kernel.run(TileStep {
                tiles: self,
                scratch: &mut scratch[0],
                generations: length as usize,
                cost_factor,
            })?;
            left -= length;
            if self.awake.is_empty() {
                // Everything repeats, so whole turns of the ring of phases can be skipped.
                left %= length * self.phases.len() as u64;
            }
            if self.bytes() > max_bytes {
                break;
            }
            if self.tiles.len() > self.prune_at {
                self.prune()?;
            }
        }
        self.scratch = Some(scratch);
        Ok(Advanced { generations: generations - left, work: self.work - work_before })
    }

    /// An engine with no tiles but the `ABSENT` one, and so many `phases`.
    fn empty(surface: Surface, centre: Point, phases: usize, budget: &Budget) -> Result<Self> {
        let mut tiles = Buffer::with_room_for(FIRST_CAPACITY, budget)?;
        tiles.push(Tile::default())?;
        Ok(Self {
            surface,
            centre,
            tiles,
            by_position: Map::with_room_for(FIRST_CAPACITY, budget)?,
            phases: (0..phases).map(|_| Phase::new(budget)).collect::<Result<_>>()?,
            awake: Buffer::with_room_for(FIRST_CAPACITY, budget)?,
            bands: Buffer::with_room_for(FIRST_CAPACITY, budget)?,
            scratch: None,
            prune_at: 256,
            work: 0,
            step_work: 0,
            step_length: 0,
            steps_of_that_length: 0,
        })
    }

    /// The present cells of a tile.
    fn rows(&self, index: u32) -> &TileRows {
        &self.phases[0].rows[index as usize]
    }

    /// The cells that the tile at `position` covers.
    fn area(&self, position: Position) -> Rect {
        let x = i128::from(position.column) * WIDTH as i128;
        let y = i128::from(position.row) * HEIGHT as i128;
        Rect::new(self.centre + Point::new(x, y), WIDTH as i128, HEIGHT as i128)
    }

    /// Counts `work`, both as the tiles' own and in the job's budget.
    fn spend(&mut self, work: Work) -> Result<()> {
        self.work += work;
        self.tiles.budget().spend(work)
    }

    /// The index of the tile at `position`. A new tile is made and linked to its neighbours.
    fn find_or_add(&mut self, position: Position) -> Result<u32> {
        if let Some(&index) = self.by_position.get(&position) {
            return Ok(index);
        }
        self.spend(cost::tiles::CREATE)?;
        let index = self.tiles.len() as u32;
        let is_at_edge = self.is_at_edge(position);
        self.tiles.push(Tile { position, is_at_edge, ..Tile::default() })?;
        for Phase { rows, counts } in &mut self.phases {
            rows.push([0; HEIGHT])?;
            counts.push(Cell::new(None))?;
        }
        self.by_position.insert(position, index)?;
        for direction in Direction::ALL {
            if let Some(&neighbour) = self.by_position.get(&position.beside(direction)) {
                self.tiles[index as usize].neighbours[direction as usize] = neighbour;
                self.tiles[neighbour as usize].neighbours[direction.opposite() as usize] = index;
            }
        }
        Ok(index)
    }

    /// Drops the dead tiles that gliders leave behind.
    fn prune(&mut self) -> Result<()> {
        let mut kept =
            Self::empty(self.surface, self.centre, self.phases.len(), self.tiles.budget())?;
        for (old, tile) in self.tiles.iter().enumerate() {
            let is_dead = |phase: &Phase| phase.rows[old] == [0; HEIGHT];
            if tile.changed == 0 && self.phases.iter().all(is_dead) {
                continue;
            }
            let index = kept.find_or_add(tile.position)?;
            for (to, from) in kept.phases.iter_mut().zip(&self.phases) {
                to.rows[index as usize] = from.rows[old];
            }
            if tile.changed != 0 {
                kept.wake(index, tile.changed)?;
            }
        }
        self.prune_at = kept.prune_at + 2 * kept.tiles.len();
        self.work += kept.work;
        self.tiles = kept.tiles;
        self.by_position = kept.by_position;
        self.phases = kept.phases;
        self.awake = kept.awake;
        Ok(())
    }
}

/// How many phases each tile keeps. An oscillator sleeps if its period divides that many steps.
/// More phases take more memory, which is worth it where computing is dear.
fn phase_count(kernel: &Kernel) -> usize {
    if kernel.cost_factor() == cost::kernel::TABLE { 3 } else { 2 }
}
