//! Some rows of a grid, arranged so that every neighbour of a cell is in the same bit of another word.
//!
//! Rows are strided (see [`stride`]), so a cell's west and east neighbours are in the words before
//! and after its own. The band stores word k of all its rows together, as one *file*:
//!
//! ```text
//!               row 0  row 1  row 2 ...
//! west ghost      .      .      .          the last file, shifted by one bit
//! file 0          .      .      .
//! file 1          .      .      .          a vector is adjacent rows of one file
//! ...
//! east ghost      .      .      .          file 0, shifted the other way
//! ```
//!
//! The kernel walks down this picture, with no shift and with its sums in registers. It writes each
//! row over the one before it, which nothing reads again, so it needs no second buffer.

use super::{Pass, Shape, stride};
use crate::budget::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::engine::kernel::Routine;
use crate::engine::logic::{Line, Logic, Pair};
use crate::engine::vector::{Isa, MAX_LANES, Vector};
use crate::error::Result;

pub struct Band {
    words: Buffer<u64>,
    /// The first word that starts a cache line.
    start: usize,
    /// The length of a file, and their number without the ghosts.
    pitch: usize,
    files: usize,
    /// Room for the change of layout: one vector for each file.
    spare: Buffer<u64>,
}

impl Band {
    pub(super) fn new(shape: Shape, rows: usize, budget: &Budget) -> Result<Self> {
        // An odd number of cache lines spreads the files over all the cache's sets.
        let pitch = ((rows.div_ceil(MAX_LANES) + 1) | 1) * MAX_LANES;
        let words = Buffer::filled(
            0,
            (shape.words + 2).saturating_mul(pitch).saturating_add(MAX_LANES),
            budget,
        )?;
        let start = words.as_ptr().addr().wrapping_neg() / 8 % MAX_LANES;
        let spare = Buffer::filled(0, shape.words * MAX_LANES, budget)?;
        Ok(Self { words, start, pitch, files: shape.words, spare })
    }

    /// Takes the first `count` rows of `sources`.
    pub fn load(&mut self, sources: [&[u64]; 3], count: usize) {
        let files = &mut self.words[self.start + self.pitch..];
        let rows = sources.into_iter().flat_map(|rows| rows.chunks_exact(self.files));
        for (y, row) in rows.take(count).enumerate() {
            for (file, &word) in files[y..].chunks_exact_mut(self.pitch).zip(row) {
                file[0] = word;
            }
        }
    }

    pub fn store(&self, rows: &mut [u64]) {
        let files = &self.words[self.start + self.pitch..];
        for (y, row) in rows.chunks_exact_mut(self.files).enumerate() {
            for (file, word) in files[y..].chunks_exact(self.pitch).zip(row) {
                *word = file[0];
            }
        }
    }
}

/// One pass over the band whose own rows, without the ghosts, start at row `top` of the grid.
pub(super) struct Trip<'a> {
    pub band: &'a mut Band,
    pub pass: Pass<'a>,
    pub top: usize,
    pub height: usize,
}

impl Routine for Trip<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I, logic: &mut impl Logic<I>) -> Result<()> {
        let Self { band, pass: Pass { shape, kernel, depth, first, last }, top, height } = self;
        let (pitch, budget) = (band.pitch, band.words.budget().clone());
        let all = &mut band.words[band.start..][..(shape.words + 2) * pitch];
        let lanes = Vector::<I>::lanes::<u64>();
        let vectors = |rows: usize| (0..rows.div_ceil(lanes)).map(move |vector| vector * lanes);

        if first {
            for y in vectors(height + 2 * depth) {
                budget.spend(stride::work(shape))?;
                stride::scatter(isa, shape, &mut all[pitch + y..], pitch, &mut band.spare);
            }
        }
        for ghosts in (1..=depth).rev() {
            let rows = height + 2 * ghosts;
            let sweeping = (rows * (shape.words + 1)) as Work / cost::dense::WORDS_PER_UNIT;
            budget.spend(cost::dense::BAND_GENERATION + sweeping * kernel.cost_factor())?;
            if !shape.wraps {
                // The band's row 0 is the grid's row `top - ghosts`. These are its rows -1 and `height`.
                let edges = [ghosts.wrapping_sub(top + 1), shape.height + ghosts - top];
                for edge in edges.into_iter().filter(|&edge| edge < rows) {
                    all[edge..].iter_mut().step_by(pitch).for_each(|word| *word = 0);
                }
            }
            fill_sides(isa, shape, all, pitch, rows);
            for y in vectors(rows - 2) {
                sweep(isa, logic, all, pitch, y);
            }
        }
        if last {
            for y in vectors(height) {
                budget.spend(stride::work(shape))?;
                stride::gather(isa, shape, &mut all[pitch + y..], pitch, &mut band.spare);
            }
        }
        Ok(())
    }
}

/// Sets the ghost files and, in them or not, the columns just beyond the grid: -1 and `width`.
/// Any further columns hold noise, which that one keeps out.
#[inline(always)]
fn fill_sides<I: Isa>(isa: I, shape: Shape, all: &mut [u64], pitch: usize, rows: usize) {
    let Shape { width, words, wraps, .. } = shape;
    let lanes = Vector::<I>::lanes::<u64>();
    let length = rows.next_multiple_of(lanes);
    let (west, rest) = all.split_at_mut(pitch);
    let (files, east) = rest.split_at_mut(words * pitch);
    let (west, east) = (&mut west[..length], &mut east[..length]);
    let place = |column: usize| (column % words * pitch, (column / words) as u32);
    let (one, wrap) = (Vector::splat(isa, 1), Vector::splat(isa, wraps.into()));

    if width < 64 * words {
        let (beyond, bit) = place(width);
        for y in (0..length).step_by(lanes) {
            let others = Vector::load(isa, &files[beyond + y..]) & !(one << bit);
            let first = Vector::load(isa, &files[y..]) & wrap;
            (others | first << bit).store(&mut files[beyond + y..]);
        }
    }
    let file = |start: usize| files[start..][..length].chunks_exact(lanes);
    let (edge, bit) = place(width - 1);
    for ((ghost, last), edge) in
        west.chunks_exact_mut(lanes).zip(file((words - 1) * pitch)).zip(file(edge))
    {
        (Vector::load(isa, last) << 1 | Vector::load(isa, edge) >> bit & wrap).store(ghost);
    }
    for (ghost, first) in east.chunks_exact_mut(lanes).zip(file(0)) {
        let first = Vector::load(isa, first);
        (first >> 1 | (first & wrap) << 63).store(ghost);
    }
}

/// Advances the vector of rows after `y` in every file, two files at a time.
#[inline(always)]
fn sweep<I: Isa>(isa: I, logic: &mut impl Logic<I>, all: &mut [u64], pitch: usize, y: usize) {
    let reach = y..y + Vector::<I>::lanes::<u64>() + 2;
    let (west_ghost, rest) = all.split_at_mut(pitch);
    let (first, mut rest) = rest.split_at_mut(pitch);
    let mut file = &mut first[reach.clone()];
    let mut a = Line::load(isa, &west_ghost[reach.clone()]);
    let mut b = Line::load(isa, file);

    while let Some(pair) = rest.split_off_mut(..2 * pitch) {
        let (next, after) = pair.split_at_mut(pitch);
        let (next, after) = (&mut next[reach.clone()], &mut after[reach.clone()]);
        let c = Line::load(isa, next);
        let shared = Pair::new(b, c);
        logic.next(shared, a).store(file);
        let d = Line::load(isa, after);
        logic.next(shared.flipped(), d).store(next);
        (a, b, file) = (c, d, after);
    }
    if let Some(east_ghost) = rest.get(reach) {
        logic.next(Pair::new(b, Line::load(isa, east_ghost)), a).store(file);
    }
}
