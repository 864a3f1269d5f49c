//! Up to 64 boards of one size, advanced together. Each is one bit of every word.
//!
//! A word is then one cell of all the boards, and a vector holds adjacent cells of one column. No
//! width wastes any bits, and any edge is a list of words to copy.

use super::interleave::transpose;
use crate::budget::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::engine::Kernel;
use crate::engine::kernel::Routine;
use crate::engine::logic::{Logic, Pair, Triple};
use crate::engine::vector::{Isa, MAX_LANES, Vector};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::surface::Surface;

/// The spare words before the cells. Each generation moves all the cells back by one word.
const SLACK: usize = 256;

/// Up to 64 boards that advance together.
pub struct Lockstep {
    kernel: Kernel,
    width: usize,
    height: usize,
    /// The distance from one column to the next.
    pitch: usize,
    /// The columns, with a ring of ghost cells around them. They begin at `start`.
    words: Buffer<u64>,
    start: usize,
    /// The places of the cells, in reading order. A place is an index in `words`, counted from
    /// `start`.
    cells: Buffer<u32>,
    /// The places of the ghosts that are dead.
    walls: Buffer<u32>,
    joins: Buffer<Join>,
}

/// The places of a ghost beyond a joined edge, and of the cell that it copies.
#[derive(Clone, Copy)]
struct Join {
    ghost: u32,
    cell: u32,
}

impl Lockstep {
    /// The most boards: one for each bit of a word.
    pub const BOARDS: usize = 64;

    /// Whether so many `boards` are faster together than one by one.
    pub fn suits(area: Rect, boards: usize) -> bool {
        const CACHED_CELLS: i128 = 1 << 16;
        let cells = area.width().saturating_mul(area.height());
        // A board that runs alone uses this many bits of each word.
        let bits_used = area.width().min(64) as usize;
        (1..=CACHED_CELLS).contains(&cells) && 2 * boards >= bits_used
    }

    pub fn new(surface: Surface, kernel: Kernel, budget: &Budget) -> Result<Self> {
        let area = surface.area;
        let (width, height) = (area.width() as usize, area.height() as usize);
        let pitch = (height.next_multiple_of(MAX_LANES) + 2) | 1;
        let place = |cell: Point| ((cell.x + 1) * pitch as i128 + cell.y + 1) as u32;
        let mut walls = Buffer::new(budget);
        let mut joins = Buffer::new(budget);
        let rows = (-1..=area.right).flat_map(|x| [-1, area.bottom].map(|y| Point::new(x, y)));
        let columns = (0..area.bottom).flat_map(|y| [-1, area.right].map(|x| Point::new(x, y)));
        for ghost in rows.chain(columns) {
            match surface.cover(Rect::new(ghost, 1, 1)).next() {
                Some(patch) => {
                    joins.push(Join { ghost: place(ghost), cell: place(patch.cells.corner()) })?
                }
                None => walls.push(place(ghost))?,
            }
        }
        let cells = (0..area.bottom).flat_map(|y| (0..area.right).map(move |x| Point::new(x, y)));
        let cells = Buffer::collect(cells.map(place), budget)?;
        let words = Buffer::filled(0, SLACK + (width + 2) * pitch, budget)?;
        Ok(Self { kernel, width, height, pitch, words, start: SLACK, cells, walls, joins })
    }

    /// Takes boards as a [`Stack`](crate::pattern::Stack) has them, one after another.
    pub fn load(&mut self, boards: &[u64]) {
        let words = &mut self.words[self.start..];
        let words_per_board = self.cells.len().div_ceil(64);
        for (at, places) in self.cells.chunks(64).enumerate() {
            let square = transposed(boards[at..].iter().step_by(words_per_board).copied());
            for (&place, cell) in places.iter().zip(square) {
                words[place as usize] = cell;
            }
        }
    }

    /// Writes the boards out as a stack has them, but with their starts `stride` words apart.
    pub fn store(&self, boards: &mut [u64], stride: usize) {
        let words = &self.words[self.start..];
        for (at, places) in self.cells.chunks(64).enumerate() {
            let square = transposed(places.iter().map(|&place| words[place as usize]));
            for (to, word) in boards[at..].iter_mut().step_by(stride).zip(square) {
                *to = word;
            }
        }
    }

    pub fn advance(&mut self, generations: u64) -> Result<()> {
        let kernel = self.kernel.clone();
        let work = super::generation_work((self.width * self.height) as u128, &kernel);
        self.words.budget().spend(cost::dense::TRANSPOSE * (self.words.len() / 64) as Work)?;
        kernel.run(LockstepRun { boards: self, generations, work })
    }
}

/// The transpose of the first 64 words. Any that are missing count as 0.
#[inline]
fn transposed(words: impl Iterator<Item = u64>) -> [u64; 64] {
    let isa = pulp::Scalar;
    let mut square = [Vector::splat(isa, 0); 64];
    for (row, word) in square.iter_mut().zip(words) {
        *row = Vector::splat(isa, word);
    }
    transpose(isa, &mut square);
    let mut result = [0; 64];
    for (row, word) in square.iter().zip(result.chunks_exact_mut(1)) {
        row.store(word);
    }
    result
}

/// The routine that advances the boards.
struct LockstepRun<'a> {
    boards: &'a mut Lockstep,
    generations: u64,
    /// The work of one generation.
    work: Work,
}

impl Routine for LockstepRun<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I, logic: &impl Logic<I>) -> Result<()> {
        let Lockstep { width, height, pitch, words, start, walls, joins, .. } = self.boards;
        let length = (*width + 2) * *pitch;
        for _ in 0..self.generations {
            words.budget().spend(self.work)?;
            if *start == 0 {
                words.copy_within(..length, SLACK);
                *start = SLACK;
            }
            let all = &mut words[*start..][..length];
            for &ghost in walls.iter() {
                all[ghost as usize] = 0;
            }
            for &Join { ghost, cell } in joins.iter() {
                all[ghost as usize] = all[cell as usize];
            }
            for y in (0..*height).step_by(Vector::<I>::lanes::<u64>()) {
                sweep(isa, logic, all, *pitch, y);
            }
            *start -= 1;
        }
        Ok(())
    }
}

/// Advances the vector of cells after row `y` in every column, two columns at a time. Each new cell
/// is written over the old one above it.
#[inline(always)]
fn sweep<I: Isa>(isa: I, logic: &impl Logic<I>, all: &mut [u64], pitch: usize, y: usize) {
    let rows = y..y + Vector::<I>::lanes::<u64>() + 2;
    let (west_ghost, rest) = all.split_at_mut(pitch);
    let (first, rest) = rest.split_at_mut(pitch);
    let mut pairs = rest.chunks_exact_mut(2 * pitch);
    let mut column = &mut first[rows.clone()];
    let mut a = Triple::load(isa, &west_ghost[rows.clone()]);
    let mut b = Triple::load(isa, column);

    for pair in &mut pairs {
        let (next, after) = pair.split_at_mut(pitch);
        let next = &mut next[rows.clone()];
        let after = &mut after[rows.clone()];
        let c = Triple::load(isa, next);
        let d = Triple::load(isa, after);
        let [new_b, new_c] = logic.next_two(a, Pair::new(b, c), d);
        new_b.store(column);
        new_c.store(next);
        (a, b) = (c, d);
        column = after;
    }
    if let Some(east_ghost) = pairs.into_remainder().get(rows) {
        logic.next(Pair::new(b, Triple::load(isa, east_ghost)), a).store(column);
    }
}
