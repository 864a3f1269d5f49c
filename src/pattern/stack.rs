//! Many boards of one size, as an array holds them.

use super::Grid;
use crate::bits;
use crate::budget::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::Rect;

/// Many boards of one size.
///
/// Each board fills whole words, with one bit for each cell in reading order. Spare bits are 0.
pub struct Stack {
    /// The array's axes before those of a board. With none, the stack holds one board.
    pub axes: Vec<u64>,
    /// The size of each board.
    pub area: Rect,
    /// Whether the array has one more axis after the columns, of length 1, as Keras has.
    pub has_channel: bool,
    pub words: Buffer<u64>,
}

impl Stack {
    /// A stack of dead boards.
    pub fn new(axes: Vec<u64>, area: Rect, has_channel: bool, budget: &Budget) -> Result<Self> {
        let mut stack = Self { axes, area, has_channel, words: Buffer::new(budget) };
        let words = stack.len().saturating_mul(stack.words_per_board());
        stack.words = Buffer::filled(0, words, budget)?;
        Ok(stack)
    }

    /// The number of boards.
    pub fn len(&self) -> usize {
        let length = |&axis| usize::try_from(axis).unwrap_or(usize::MAX);
        self.axes.iter().map(length).fold(1, usize::saturating_mul)
    }

    pub fn cells_per_board(&self) -> usize {
        let cells = self.area.width().saturating_mul(self.area.height());
        cells.try_into().unwrap_or(usize::MAX)
    }

    pub fn words_per_board(&self) -> usize {
        self.cells_per_board().div_ceil(64)
    }

    /// The words of one board.
    pub fn words_of(&self, board: usize) -> &[u64] {
        &self.words[board * self.words_per_board()..][..self.words_per_board()]
    }

    /// A copy of one board, at the expense of `budget`.
    pub fn board(&self, index: usize, budget: &Budget) -> Result<Grid> {
        let from = self.words_of(index);
        let mut grid = Grid::new(self.area, budget)?;
        budget.spend(cost::pattern::GRID_WORD * grid.words().len() as Work)?;
        let places = places_of_words(&grid);
        for (word, WordPlace { start, left_in_row }) in grid.words_mut().iter_mut().zip(places) {
            let low = from[start / 64];
            let high = from.get(start / 64 + 1).copied().unwrap_or(0);
            let pair = u128::from(low) | u128::from(high) << 64;
            *word = (pair >> (start % 64)) as u64 & bits::span(0, left_in_row as i128);
        }
        Ok(grid)
    }

    /// Writes the cells of `grid` over the words of one `board`.
    pub fn store(grid: &Grid, board: &mut [u64]) -> Result<()> {
        board.fill(0);
        for (&word, WordPlace { start, .. }) in grid.words().iter().zip(places_of_words(grid)) {
            let pair = u128::from(word) << (start % 64);
            board[start / 64] |= pair as u64;
            if let Some(next) = board.get_mut(start / 64 + 1) {
                *next |= (pair >> 64) as u64;
            }
        }
        grid.budget().spend(cost::pattern::GRID_WORD * grid.words().len() as Work)
    }
}

/// Some of an array's cells, one bit each. They come in lines, each of which starts a new word: the
/// rows of a [`Grid`], or the boards of a [`Stack`].
#[derive(Clone, Copy)]
pub struct PackedCells<'a> {
    pub words: &'a [u64],
    /// The number of cells in each line, which is not 0.
    pub per_line: usize,
}

impl<'a> From<&'a Grid> for PackedCells<'a> {
    fn from(grid: &'a Grid) -> Self {
        Self { words: grid.words(), per_line: grid.width() }
    }
}

/// Where one word of a grid lies among the grid's cells.
struct WordPlace {
    /// The number of its first cell, in reading order.
    start: usize,
    /// The number of cells from that one to the end of the row.
    left_in_row: usize,
}

/// The place of each word of a grid, in order.
fn places_of_words(grid: &Grid) -> impl Iterator<Item = WordPlace> + use<> {
    let width = grid.width();
    let rows = if width == 0 { 0 } else { grid.height() };
    (0..rows).flat_map(move |y| {
        let place = move |x| WordPlace { start: y * width + x, left_in_row: width - x };
        (0..width).step_by(64).map(place)
    })
}

/// The index along each axis, as in `[3, 0]`, of the item at `place` in C order.
pub fn index_in(shape: &[u64], place: usize) -> String {
    let mut rest = place as u64;
    let mut index = shape.to_vec();
    for axis in index.iter_mut().rev() {
        let length = *axis;
        *axis = rest % length;
        rest /= length;
    }
    format!("{index:?}")
}
