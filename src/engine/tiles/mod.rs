//! The engine for scattered chaos: small tiles, of which only the active ones are computed.
//!
//! A step is `STEP` generations, so a tile's next state depends on the cells within `STEP` of it.
//! If none of those changed in the last step, neither will the tile, and it sleeps. Still lifes and
//! blinkers thus cost nothing. A tile wakes in quarters, from top to bottom, of `STEP` rows each.
//!
//! ```text
//! for each tile that is awake:  copy it and its margin into a block, and advance that
//! for each of those that changed:  wake it, and the neighbours near the change
//! ```

mod cache;
mod edge;
mod step;

use cache::Cache;
use step::TileStep;

use super::{Kernel, block};
use crate::budget::{Budget, Buffer, Map};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::pattern::{Tree, leaf};
use crate::surface::Surface;

pub const STEP: usize = 4;
/// A tile is this many leaves side by side.
const ACROSS: usize = 3;
pub const WIDTH: usize = ACROSS * leaf::SIDE;
const HEIGHT: usize = leaf::SIDE;
pub const BLOCK_HEIGHT: usize = HEIGHT + 2 * STEP;
/// A row's cells start at this bit, which leaves room for a margin on both sides.
const INSET: usize = (64 - WIDTH) / 2;
const CELLS: u64 = ((1 << WIDTH) - 1) << INSET;

type TileRows = [u64; HEIGHT];
/// A tile with its margin.
type BlockRows = [u64; BLOCK_HEIGHT + block::PADDING];
/// One bit for each quarter of a tile.
type Quarters = u8;
/// A column and a row, counted in tiles from the tree's centre.
type Place = [i64; 2];

/// NW, N, NE, W, E, SW, S, SE, so that direction d is opposite to 7 - d.
const DIRECTIONS: [Place; 8] =
    [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

const TOP: Quarters = 0b0001;
const BOTTOM: Quarters = 0b1000;
const WHOLE: Quarters = 0b1111;

/// Tile 0 stands for every tile that does not exist, and stays dead.
const ABSENT: u32 = 0;

#[derive(Clone, Copy)]
struct Tile {
    rows: TileRows,
    neighbours: [u32; 8],
    place: Place,
    awake: Quarters,
    is_at_edge: bool,
}

pub struct Tiles {
    surface: Surface,
    centre: Point,
    tiles: Buffer<Tile>,
    by_place: Map<Place, u32>,
    awake: Buffer<u32>,
    /// The tiles computed in the current step, with their new rows.
    results: Buffer<(u32, TileRows)>,
    cache: Cache,
    /// Dead tiles are cleared away when there are this many in all.
    prune_at: usize,
    /// The work done since the tiles were loaded.
    work: Work,
    /// The latest step: its work, and its generations.
    step_work: Work,
    step_length: usize,
}

impl Tiles {
    /// An estimate of the memory that one leaf of a tree takes, once loaded.
    pub const LEAF_BYTES: usize = 2 * size_of::<Tile>();

    pub fn load(tree: &Tree, surface: Surface) -> Result<Self> {
        let mut tiles = Self::empty(surface, tree.root().centre, tree.budget())?;
        tree.for_each_leaf(&mut |corner, leaf| {
            let from_centre = corner - tree.root().centre;
            let [column, row] = [from_centre.x, from_centre.y].map(|at| (at >> leaf::LEVEL) as i64);
            let tile = tiles.at([column.div_euclid(ACROSS as i64), row])?;
            let x = column.rem_euclid(ACROSS as i64) as usize * leaf::SIDE;
            for (row, &bits) in tiles.tiles[tile as usize].rows.iter_mut().zip(leaf) {
                *row |= u64::from(bits) << (INSET + x);
            }
            Ok(())
        })?;
        tiles.prune_at += 2 * tiles.tiles.len();
        Ok(tiles)
    }

    /// Writes the cells into the tree that they were loaded from.
    pub fn save(&self, tree: &mut Tree) -> Result<()> {
        let leaves = |tile: &'_ Tile| {
            let (rows, [column, row]) = (tile.rows, tile.place);
            (0..ACROSS).map(move |x| {
                let leaf = rows.map(|cells| (cells >> (INSET + x * leaf::SIDE)) as u16);
                ([column * ACROSS as i64 + x as i64, row], leaf)
            })
        };
        tree.replace_leaves(self.tiles.iter().filter(|tile| tile.is_alive()).flat_map(leaves))
    }

    pub fn population(&self) -> Result<u128> {
        self.tiles.budget().spend(cost::tiles::SCAN * self.tiles.len() as Work)?;
        let live = |tile: &Tile| tile.rows.iter().map(|row| row.count_ones()).sum::<u32>();
        Ok(self.tiles.iter().map(|tile| u128::from(live(tile))).sum())
    }

    /// The bounding box of the live cells; all zero if there are none.
    pub fn bounds(&self) -> Result<Rect> {
        self.tiles.budget().spend(cost::tiles::SCAN * self.tiles.len() as Work)?;
        let live = self.tiles.iter().filter(|tile| tile.is_alive());
        Ok(live
            .map(|tile| self.bounds_of(tile.place, &tile.rows))
            .fold(Rect::default(), Rect::union))
    }

    pub fn len(&self) -> usize {
        self.tiles.len()
    }

    pub fn bytes(&self) -> usize {
        self.tiles.bytes() + self.results.bytes() + self.by_place.allocation_size()
    }

    /// What a generation cost in the latest step.
    pub fn work_per_generation(&self, kernel: &Kernel) -> Work {
        self.step_work / kernel.longest_step(self.surface).min(STEP as Work)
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
        while left > 0 && self.work - start < max_work.max(1) {
            let length = left.min(STEP as u64).min(kernel.longest_step(self.surface)) as usize;
            // A tile that repeats after one length of step may still change after another.
            if std::mem::replace(&mut self.step_length, length) != length {
                self.wake_all()?;
            }
            left = if self.awake.is_empty() { left % length as u64 } else { left - length as u64 };
            self.step(kernel, length)?;
            if self.bytes() > max_bytes {
                break;
            } else if self.tiles.len() > self.prune_at {
                self.prune()?;
            }
        }
        Ok((generations - left, self.work - start))
    }

    fn step(&mut self, kernel: &Kernel, generations: usize) -> Result<()> {
        kernel.run(TileStep { tiles: self, generations, cost_factor: kernel.cost_factor() })
    }

    fn area(&self, [column, row]: Place) -> Rect {
        let (width, height) = (WIDTH as i128, HEIGHT as i128);
        let corner = Point::new(i128::from(column) * width, i128::from(row) * height);
        Rect::new(self.centre + corner, width, height)
    }

    /// The bounding box of some `cells` of the tile at `place`.
    fn bounds_of(&self, place: Place, cells: &TileRows) -> Rect {
        let columns = cells.iter().fold(0, |all, row| all | row) >> INSET;
        let rows = cells.iter().rev().fold(0, |all, &row| all << 1 | u64::from(row != 0));
        Rect::around_bits(columns, rows).moved(self.area(place).corner())
    }

    fn spend(&mut self, work: Work) -> Result<()> {
        self.work += work;
        self.tiles.budget().spend(work)
    }

    fn empty(surface: Surface, centre: Point, budget: &Budget) -> Result<Self> {
        Ok(Self {
            surface,
            centre,
            tiles: Buffer::filled(Tile::dead([0, 0]), 1, budget)?,
            by_place: Map::new(budget),
            awake: Buffer::new(budget),
            results: Buffer::new(budget),
            cache: Cache::new(budget),
            prune_at: 256,
            work: 0,
            step_work: 0,
            step_length: 0,
        })
    }

    /// The tile at `place`, which is made and linked to its neighbours if it is new.
    fn at(&mut self, place: Place) -> Result<u32> {
        if let Some(&index) = self.by_place.get(&place) {
            return Ok(index);
        }
        self.spend(cost::tiles::CREATE)?;
        let index = self.tiles.len() as u32;
        self.tiles.push(Tile { is_at_edge: self.is_at_edge(place), ..Tile::dead(place) })?;
        self.by_place.insert(place, index)?;
        for direction in 0..8 {
            if let Some(&neighbour) = self.by_place.get(&beside(place, direction)) {
                self.tiles[index as usize].neighbours[direction] = neighbour;
                self.tiles[neighbour as usize].neighbours[7 - direction] = index;
            }
        }
        Ok(index)
    }

    #[inline(always)]
    fn wake(&mut self, index: u32, quarters: Quarters) -> Result<()> {
        let awake = &mut self.tiles[index as usize].awake;
        let was_asleep = *awake == 0;
        *awake |= quarters;
        if was_asleep { self.awake.push(index) } else { Ok(()) }
    }

    /// Wakes the tiles that the `changed` cells of one tile can affect.
    #[inline(always)]
    fn wake_near(&mut self, index: u32, changed: &TileRows) -> Result<()> {
        const WEST: u64 = ((1 << STEP) - 1) << INSET;
        const EAST: u64 = WEST << (WIDTH - STEP);
        let quarters: [u64; 4] = std::array::from_fn(|at| {
            changed[at * STEP..][..STEP].iter().fold(0, |all, row| all | row)
        });
        let ([north, .., south], all) = (quarters, quarters.iter().fold(0, |all, row| all | row));
        if all == 0 {
            return Ok(());
        }
        if let Tile { is_at_edge: true, place, .. } = self.tiles[index as usize] {
            return self.wake_across_edge(place, changed);
        }
        let own = nonzero(&quarters);
        let beside_it = (own << 1 | own | own >> 1) & WHOLE;
        self.wake(index, beside_it)?;
        let near = [
            north & WEST,
            north,
            north & EAST,
            all & WEST,
            all & EAST,
            south & WEST,
            south,
            south & EAST,
        ];
        let woken = [BOTTOM, BOTTOM, BOTTOM, beside_it, beside_it, TOP, TOP, TOP];
        let mut directions = nonzero(&near);
        while directions != 0 {
            let (tile, direction) =
                (&self.tiles[index as usize], directions.trailing_zeros() as usize);
            let neighbour = match tile.neighbours[direction] {
                ABSENT => self.at(beside(tile.place, direction))?,
                neighbour => neighbour,
            };
            self.wake(neighbour, woken[direction])?;
            directions &= directions - 1;
        }
        Ok(())
    }

    fn wake_all(&mut self) -> Result<()> {
        for index in 1..self.tiles.len() {
            self.spend(cost::tiles::SCAN)?;
            self.wake_near(index as u32, &{ self.tiles[index].rows })?;
        }
        Ok(())
    }

    /// Drops the dead tiles that gliders leave behind.
    fn prune(&mut self) -> Result<()> {
        let mut kept = Self::empty(self.surface, self.centre, self.tiles.budget())?;
        for tile in self.tiles.iter().filter(|tile| tile.awake != 0 || tile.is_alive()) {
            let index = kept.at(tile.place)?;
            kept.tiles[index as usize].rows = tile.rows;
            if tile.awake != 0 {
                kept.wake(index, tile.awake)?;
            }
        }
        kept.prune_at += 2 * kept.tiles.len();
        kept.work += self.work;
        (kept.step_work, kept.step_length) = (self.step_work, self.step_length);
        std::mem::swap(&mut kept.cache, &mut self.cache);
        *self = kept;
        Ok(())
    }
}

impl Tile {
    fn dead(place: Place) -> Self {
        Self { rows: [0; HEIGHT], neighbours: [ABSENT; 8], place, awake: 0, is_at_edge: false }
    }

    fn is_alive(&self) -> bool {
        self.rows != [0; HEIGHT]
    }
}

/// One bit for each of at most eight `words`, which is set if that is not 0.
#[inline(always)]
fn nonzero(words: &[u64]) -> u8 {
    words.iter().rev().fold(0, |bits, &word| bits << 1 | u8::from(word != 0))
}

fn beside([column, row]: Place, direction: usize) -> Place {
    [column + DIRECTIONS[direction][0], row + DIRECTIONS[direction][1]]
}
