//! A rectangle of cells, one bit each.

use crate::bits;
use crate::budget::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::error::{Code, Result};
use crate::geometry::{Point, Rect};
use crate::surface::{Patch, Surface};

/// A rectangle of cells, one bit each, with its corner at (0, 0).
///
/// Each row fills whole words. Column x is bit `x % 64` of word `x / 64`, and spare bits are 0.
pub struct Grid {
    width: usize,
    height: usize,
    words: Buffer<u64>,
}

impl Grid {
    /// A dead grid of the size of `area`.
    pub fn new(area: Rect, budget: &Budget) -> Result<Self> {
        // A side that overflows saturates, and the budget refuses it.
        let width = usize::try_from(area.width()).unwrap_or(usize::MAX);
        let height = usize::try_from(area.height()).unwrap_or(usize::MAX);
        let words = Buffer::filled(0, width.div_ceil(64).saturating_mul(height), budget)?;
        Ok(Self { width, height, words })
    }

    /// The number of words in a grid of the size of `area`.
    pub fn words_for(area: Rect) -> u128 {
        (area.width() as u128).div_ceil(64) * area.height() as u128
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { words: self.words.try_clone()?, ..*self })
    }

    pub fn budget(&self) -> &Budget {
        self.words.budget()
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub fn area(&self) -> Rect {
        Rect::new(Point::ORIGIN, self.width as i128, self.height as i128)
    }

    pub fn words_per_row(&self) -> usize {
        self.width.div_ceil(64)
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    pub fn row(&self, y: usize) -> &[u64] {
        &self.words[y * self.words_per_row()..][..self.words_per_row()]
    }

    /// Turns on the cells from (x, y) rightward that are set in `bits`, which must all fit.
    pub fn paint(&mut self, x: usize, y: usize, bits: u64) {
        let at = y * self.words_per_row() + x / 64;
        self.words[at] |= bits << (x % 64);
        let carried = bits.unbounded_shr(64 - (x % 64) as u32);
        if carried != 0 {
            self.words[at + 1] |= carried;
        }
    }

    /// Replaces the words of row `y` from word `start` on. Cells beyond the width are dropped.
    pub fn set_words(&mut self, start: usize, y: usize, words: &[u64]) {
        let length = self.words_per_row();
        let row = &mut self.words[y * length..][..length];
        row[start..][..words.len()].copy_from_slice(words);
        row[length - 1] &= u64::MAX >> (64 * length - self.width);
    }

    /// A copy of the cells in `area`, which may reach beyond the edges of `surface`. This grid must
    /// be the whole of that surface.
    pub fn unfolded(&self, surface: Surface, area: Rect) -> Result<Self> {
        let mut cells = Self::new(area, self.budget())?;
        for patch in surface.cover(area) {
            cells.paste(self, Patch { offset: patch.offset - area.corner(), ..patch })?;
        }
        Ok(cells)
    }

    /// Turns on the live cells in a patch of another grid. They must all fit.
    pub fn paste(&mut self, from: &Self, patch: Patch) -> Result<()> {
        let cells = patch.cells;
        let left = cells.left as usize;
        let right = cells.right as usize;
        let row_work = if patch.is_turned() { cells.width() } else { 1 + cells.width() / 64 };
        for y in cells.top as usize..cells.bottom as usize {
            self.budget().spend(cost::pattern::GRID_WORD * row_work as Work)?;
            for at in left / 64..right.div_ceil(64) {
                let start = left.max(64 * at);
                let end = right.min(64 * at + 64);
                let row = (from.row(y)[at] >> (start % 64)) & bits::span(0, (end - start) as i128);
                patch.paint_row(Point::new(start as i128, y as i128), row, |to, row| {
                    self.paint(to.x as usize, to.y as usize, row);
                });
            }
        }
        Ok(())
    }

    pub fn population(&self) -> Result<u128> {
        let mut population = 0;
        for piece in self.pieces() {
            let live: u32 = piece?.iter().map(|word| word.count_ones()).sum();
            population += u128::from(live);
        }
        Ok(population)
    }

    /// The words, in pieces. Each piece is charged to the budget, so a job can stop between them.
    pub(super) fn pieces(&self) -> impl Iterator<Item = Result<&[u64]>> {
        self.words.chunks(1 << 16).map(|piece| {
            self.budget().spend(cost::pattern::GRID_WORD * piece.len() as Work)?;
            Ok(piece)
        })
    }
}

/// A grid that is being read. It packs the rows of cells as they come, when the size is not known
/// beforehand.
pub struct GridBuilder {
    words: Buffer<u64>,
    /// The cells of the current row that do not fill a word yet.
    word: u64,
    width: usize,
    /// The column and the row of the next cell.
    x: usize,
    y: usize,
}

impl GridBuilder {
    pub fn new(budget: &Budget) -> Self {
        Self { words: Buffer::new(budget), word: 0, width: 0, x: 0, y: 0 }
    }

    /// The column and row of the next cell.
    pub fn position(&self) -> (usize, usize) {
        (self.x, self.y)
    }

    /// The length of the first row, or 0 until that row has ended.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Appends the low `count` bits of `cells`, at most 64, to the current row.
    #[inline]
    pub fn push(&mut self, cells: u64, count: usize) -> Result<()> {
        let used = self.x % 64;
        self.word |= cells << used;
        self.x += count;
        if used + count >= 64 {
            self.words.push(self.word)?;
            self.word = cells.unbounded_shr(64 - used as u32);
        }
        Ok(())
    }

    /// Ends the current row. It is an error if its length differs from the first row's.
    pub fn end_row(&mut self) -> Result<()> {
        if self.y == 0 {
            self.width = self.x;
        } else if self.x != self.width {
            return Err(Code::NotRectangular.because(format!(
                "Its length is {}, but the first row's is {}. Give all rows the same length.",
                self.x, self.width
            )));
        }
        if !self.x.is_multiple_of(64) {
            self.words.push(self.word)?;
        }
        self.word = 0;
        self.x = 0;
        self.y += 1;
        Ok(())
    }

    pub fn finish(self) -> Grid {
        Grid { width: self.width, height: self.y, words: self.words }
    }
}
