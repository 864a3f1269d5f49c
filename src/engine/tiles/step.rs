//! One step of the tiles that are awake.

use super::cache::Lookup;
use super::{BLOCK_HEIGHT, BlockRows, CELLS, HEIGHT, STEP, TileRows, Tiles, WIDTH};
use crate::cost::{self, Work};
use crate::engine::block;
use crate::engine::kernel::Routine;
use crate::engine::logic::Logic;
use crate::engine::vector::Isa;
use crate::error::Result;

/// The budget is told of this many tiles at a time.
const BATCH: usize = 1024;

pub struct TileStep<'a> {
    pub tiles: &'a mut Tiles,
    /// At most `STEP`.
    pub generations: usize,
    pub cost_factor: Work,
}

impl Routine for TileStep<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I, logic: &impl Logic<I>) -> Result<()> {
        let Self { tiles: this, generations, cost_factor } = self;
        let (work_per_tile, is_cached) = (cost::tiles::STEP * cost_factor, cost_factor > 1);
        if is_cached {
            this.cache.fit(this.awake.len())?;
        }
        let (mut rows, mut hits): (BlockRows, Work) = ([0; _], 0);
        for at in 0..this.awake.len() {
            if at % BATCH == 0 {
                let batch = BATCH.min(this.awake.len() - at);
                this.tiles.budget().spend(work_per_tile * batch as Work)?;
            }
            let index = this.awake[at];
            let quarters = std::mem::take(&mut this.tiles[index as usize].awake);
            let tile = &this.tiles[index as usize];
            let near = |direction: usize| &this.tiles[tile.neighbours[direction] as usize].rows;
            join_rows(&mut rows[..STEP], [near(0), near(1), near(2)], HEIGHT - STEP);
            join_rows(&mut rows[STEP..][..HEIGHT], [near(3), &tile.rows, near(4)], 0);
            join_rows(&mut rows[STEP + HEIGHT..][..STEP], [near(5), near(6), near(7)], 0);
            let next = if generations < STEP || tile.is_at_edge {
                let place = tile.is_at_edge.then_some(tile.place);
                let edge = place.map(|place| this.add_edge(place, &mut rows)).transpose()?;
                let walls = edge.as_ref().map(|edge| &edge.walls[..]);
                block::advance(isa, logic, &mut rows, walls, BLOCK_HEIGHT, generations);
                let kept = edge.map_or([CELLS; HEIGHT], |edge| edge.grid);
                std::array::from_fn(|y| rows[y + STEP - generations] & kept[y])
            } else {
                match if is_cached { this.cache.look_up(&rows)? } else { Lookup::New } {
                    Lookup::Hit(next) => {
                        hits += 1;
                        next
                    }
                    miss => {
                        let top = STEP * quarters.trailing_zeros() as usize;
                        let bottom = STEP * (quarters.ilog2() as usize + 1);
                        let height = bottom - top + 2 * STEP;
                        block::advance(isa, logic, &mut rows[top..], None, height, STEP);
                        let old = &this.tiles[index as usize].rows;
                        let next = std::array::from_fn(|y| {
                            if (top..bottom).contains(&y) { rows[y] & CELLS } else { old[y] }
                        });
                        if let Lookup::Recurring(entry) = miss {
                            this.cache.fill(entry, next);
                        }
                        next
                    }
                }
            };
            this.results.push((index, next))?;
        }
        let misses = this.awake.len() as Work - hits;
        this.step_work = misses * work_per_tile + hits * cost::tiles::CACHED_STEP;
        this.work += this.step_work;
        this.awake.clear();
        for at in 0..this.results.len() {
            let (index, next) = this.results[at];
            let rows = &mut this.tiles[index as usize].rows;
            let changed = std::array::from_fn(|y| rows[y] ^ next[y]);
            *rows = next;
            this.wake_near(index, &changed)?;
        }
        this.results.clear();
        Ok(())
    }
}

/// Fills `rows` from three tiles side by side, starting at their row `top`.
#[inline(always)]
fn join_rows(rows: &mut [u64], [west, middle, east]: [&TileRows; 3], top: usize) {
    for (y, row) in (top..).zip(rows) {
        *row = west[y] >> WIDTH | middle[y] | east[y] << WIDTH;
    }
}
