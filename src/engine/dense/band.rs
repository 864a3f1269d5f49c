//! Some rows of a grid, arranged so that all the neighbours of a cell are at the same bit as it is.
//!
//! Rows are interleaved (see [`interleave`]), so a cell's west and east neighbours are in the words
//! before and after its own. The band stores word k of all its rows together, as one *word column*:
//!
//! ```text
//!                 row 0  row 1  row 2 ...
//! west ghost        .      .      .        the last word column, shifted by one bit
//! word column 0     .      .      .
//! word column 1     .      .      .        a vector holds adjacent rows of one word column
//! ...
//! east ghost        .      .      .        word column 0, shifted the other way
//! ```
//!
//! The kernel walks down this picture, with no shifts and with its sums in registers. It writes the
//! new row y over the old row y - 1, which is no longer needed, so one buffer is enough.

use std::sync::atomic::Ordering::Relaxed;

use super::{GridShape, Pass, interleave};
use crate::budget::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::engine::kernel::Routine;
use crate::engine::logic::{Logic, Pair, Triple};
use crate::engine::vector::{Isa, MAX_LANES, Vector};
use crate::error::Result;

/// One thread's buffer for a band and its ghost rows.
pub struct Band {
    words: Buffer<u64>,
    /// The first word that starts a cache line.
    start: usize,
    /// The distance from one word column to the next.
    pitch: usize,
    words_per_row: usize,
    /// Room for the change of layout: one vector for each word column.
    scratch: Buffer<u64>,
}

impl Band {
    pub(super) fn new(shape: GridShape, rows: usize, budget: &Budget) -> Result<Self> {
        // An odd number of cache lines spreads the word columns over all the cache's sets.
        let pitch = ((rows.div_ceil(MAX_LANES) + 1) | 1) * MAX_LANES;
        let words = Buffer::filled(
            0,
            (shape.words + 2).saturating_mul(pitch).saturating_add(MAX_LANES),
            budget,
        )?;
        let start = words.as_ptr().addr().wrapping_neg() / 8 % MAX_LANES;
        let scratch = Buffer::filled(0, shape.words * MAX_LANES, budget)?;
        Ok(Self { words, start, pitch, words_per_row: shape.words, scratch })
    }

    /// Takes the first `count` rows of `sources`, which are not empty.
    pub fn load(&mut self, sources: [&[u64]; 3], count: usize) {
        let words = self.words_per_row;
        let word_columns = &mut self.words[self.start + self.pitch..];
        let mut rows = sources.into_iter().flat_map(|rows| rows.chunks_exact(words));
        // A cache line of each word column at a time. Any rows beyond `count` are never used.
        for y in (0..count).step_by(MAX_LANES) {
            let rows: [_; MAX_LANES] =
                std::array::from_fn(|_| &rows.next().unwrap_or(sources[0])[..words]);
            for k in 0..words {
                word_columns[k * self.pitch + y..][..MAX_LANES]
                    .copy_from_slice(&rows.map(|row| row[k]));
            }
        }
    }

    pub fn store(&self, rows: &mut [u64]) {
        let words = self.words_per_row;
        let word_columns = &self.words[self.start + self.pitch..];
        for (y, rows) in (0..).step_by(MAX_LANES).zip(rows.chunks_mut(MAX_LANES * words)) {
            for k in 0..words {
                let line = &word_columns[k * self.pitch + y..][..MAX_LANES];
                for (at, &word) in line.iter().enumerate() {
                    if let Some(to) = rows.get_mut(at * words + k) {
                        *to = word;
                    }
                }
            }
        }
    }
}

/// One pass over the band whose own rows, without the ghosts, start at row `top` of the grid.
pub(super) struct BandPass<'a> {
    pub band: &'a mut Band,
    pub pass: Pass<'a>,
    pub top: usize,
    pub height: usize,
}

impl Routine for BandPass<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I, logic: &impl Logic<I>) -> Result<()> {
        let Self { band, pass, top, height } = self;
        let Pass { shape, kernel, depth, is_first, is_last, populations } = pass;
        let pitch = band.pitch;
        let budget = band.words.budget().clone();
        let all = &mut band.words[band.start..][..(shape.words + 2) * pitch];
        let lanes = Vector::<I>::lanes::<u64>();
        let vectors = |rows: usize| (0..rows.div_ceil(lanes)).map(move |vector| vector * lanes);

        if is_first {
            for y in vectors(height + 2 * depth) {
                budget.spend(interleave::work(shape))?;
                interleave::scatter(isa, shape, &mut all[pitch + y..], pitch, &mut band.scratch);
            }
        }
        for ghosts in (1..=depth).rev() {
            let rows = height + 2 * ghosts;
            let sweeping = (rows * (shape.words + 1)) as Work / cost::dense::WORDS_PER_UNIT;
            budget.spend(cost::dense::BAND_GENERATION + sweeping * kernel.cost_factor())?;
            if !shape.wraps {
                // The rows just above and below a bounded grid must stay dead. The band's row 0 is
                // now the grid's row `top - ghosts`.
                let edges = [ghosts.wrapping_sub(top + 1), shape.height + ghosts - top];
                for edge in edges.into_iter().filter(|&edge| edge < rows) {
                    all[edge..].iter_mut().step_by(pitch).for_each(|word| *word = 0);
                }
            }
            fill_sides(isa, shape, all, pitch, rows);
            for y in vectors(rows - 2) {
                sweep(isa, logic, all, pitch, y);
            }
            if let Some(population) = populations.get(depth - ghosts) {
                population
                    .fetch_add(count(shape, &all[pitch + ghosts - 1..], pitch, height), Relaxed);
            }
        }
        if is_last {
            for y in vectors(height) {
                budget.spend(interleave::work(shape))?;
                interleave::gather(isa, shape, &mut all[pitch + y..], pitch, &mut band.scratch);
            }
        }
        Ok(())
    }
}

/// The live cells in the first `height` rows of each word column.
#[inline(always)]
fn count(shape: GridShape, word_columns: &[u64], pitch: usize, height: usize) -> u64 {
    let mut population = 0;
    for k in 0..shape.words {
        let within_the_grid = u64::MAX >> (64 - (shape.width - k).div_ceil(shape.words));
        for word in &word_columns[k * pitch..][..height] {
            population += u64::from((word & within_the_grid).count_ones());
        }
    }
    population
}

/// Fills the two ghosts, and sets the cells just outside the grid, at x = -1 and x = `width`: dead
/// on a bounded grid, and copies of the opposite edge on a torus.
///
/// Bits beyond x = `width` may hold anything. They cannot reach the grid, because the cells at
/// x = `width` are set again before every generation.
#[inline(always)]
fn fill_sides<I: Isa>(isa: I, shape: GridShape, all: &mut [u64], pitch: usize, rows: usize) {
    let GridShape { width, words, wraps, .. } = shape;
    let lanes = Vector::<I>::lanes::<u64>();
    let length = rows.next_multiple_of(lanes);
    let (west, rest) = all.split_at_mut(pitch);
    let (word_columns, east) = rest.split_at_mut(words * pitch);
    let (west, east) = (&mut west[..length], &mut east[..length]);
    let place = |x: usize| (x % words * pitch, (x / words) as u32);
    let (one, wrap) = (Vector::splat(isa, 1), Vector::splat(isa, wraps.into()));

    if width < 64 * words {
        let (beyond, bit) = place(width);
        for y in (0..length).step_by(lanes) {
            let others = Vector::load(isa, &word_columns[beyond + y..]) & !(one << bit);
            let first = Vector::load(isa, &word_columns[y..]) & wrap;
            (others | first << bit).store(&mut word_columns[beyond + y..]);
        }
    }
    let word_column = |start: usize| word_columns[start..][..length].chunks_exact(lanes);
    let (edge, bit) = place(width - 1);
    for ((ghost, last), edge) in
        west.chunks_exact_mut(lanes).zip(word_column((words - 1) * pitch)).zip(word_column(edge))
    {
        (Vector::load(isa, last) << 1 | Vector::load(isa, edge) >> bit & wrap).store(ghost);
    }
    for (ghost, first) in east.chunks_exact_mut(lanes).zip(word_column(0)) {
        let first = Vector::load(isa, first);
        (first >> 1 | (first & wrap) << 63).store(ghost);
    }
}

/// Advances the vector of rows after `y` in every word column, two word columns at a time.
#[inline(always)]
pub(super) fn sweep<I: Isa>(
    isa: I,
    logic: &impl Logic<I>,
    all: &mut [u64],
    pitch: usize,
    y: usize,
) {
    let rows = y..y + Vector::<I>::lanes::<u64>() + 2;
    let (west_ghost, rest) = all.split_at_mut(pitch);
    let (first, rest) = rest.split_at_mut(pitch);
    let mut pairs = rest.chunks_exact_mut(2 * pitch);
    let mut word_column = &mut first[rows.clone()];
    let mut a = Triple::load(isa, &west_ghost[rows.clone()]);
    let mut b = Triple::load(isa, word_column);

    for pair in &mut pairs {
        let (next, after) = pair.split_at_mut(pitch);
        let (next, after) = (&mut next[rows.clone()], &mut after[rows.clone()]);
        let c = Triple::load(isa, next);
        let shared = Pair::new(b, c);
        logic.next(shared, a).store(word_column);
        let d = Triple::load(isa, after);
        logic.next(shared.flipped(), d).store(next);
        (a, b, word_column) = (c, d, after);
    }
    if let Some(east_ghost) = pairs.into_remainder().get(rows) {
        logic.next(Pair::new(b, Triple::load(isa, east_ghost)), a).store(word_column);
    }
}
