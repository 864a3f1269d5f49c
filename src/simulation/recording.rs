//! The frames of one run, as the cells of an array.

use super::World;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::{PackedCells, Pattern, Stack};

/// A function that takes the cells of an array, a part at a time and in order.
pub type Consumer<'a> = dyn FnMut(PackedCells) -> Result<()> + 'a;

/// Which cells of a run go into an array.
pub struct Recording<Steps> {
    /// The rectangle that each frame shows.
    pub area: Rect,
    /// The generations to advance before each frame. The longest step is one of the first two.
    pub steps: Steps,
    /// The number of frames, which is also the number of steps.
    pub frames: u64,
}

impl<Steps: Iterator<Item = u64> + Clone> Recording<Steps> {
    /// Gives each frame to `consumer` as soon as it is computed.
    pub fn stream(&self, mut world: World, consumer: &mut Consumer) -> Result<()> {
        if self.area.is_empty() {
            return Ok(());
        }
        for step in self.steps.clone() {
            world.advance(step)?;
            match world.pattern()? {
                Pattern::Grid(grid) if grid.area() == self.area => consumer(grid.into())?,
                cells => self.stream_in_bands(cells, consumer)?,
            }
        }
        Ok(())
    }

    /// Gives one frame some rows at a time, since a window may be far larger than the pattern in
    /// it.
    fn stream_in_bands(&self, cells: Pattern, consumer: &mut Consumer) -> Result<()> {
        /// A band is a tree before it is a grid, and so needs several times the memory of its
        /// words.
        const COPIES: usize = 4;
        let words_per_row = (self.area.width() as usize).div_ceil(64);
        let rows = (words_to_hold(cells.budget()) / COPIES / words_per_row).max(1);
        for top in (self.area.top..self.area.bottom).step_by(rows) {
            let bottom = self.area.bottom.min(top + rows as i128);
            let band = Rect { top, bottom, ..self.area };
            let grid = cells.crop(band)?.to_grid(band)?;
            consumer((&grid).into())?;
        }
        Ok(())
    }

    /// Fills `words` with all the frames, laid out as the boards of a [`Stack`] are.
    pub(super) fn store(&self, mut world: World, words: &mut [u64]) -> Result<()> {
        let area = self.area;
        for (frame, step) in words.chunks_mut(self.words_per_frame()).zip(self.steps.clone()) {
            world.advance(step)?;
            match world.pattern()? {
                Pattern::Grid(grid) if grid.area() == area => Stack::store(grid, frame)?,
                cells => Stack::store(&cells.crop(area)?.to_grid(area)?, frame)?,
            }
        }
        Ok(())
    }

    /// The cells in one frame, or `usize::MAX` if there are more.
    pub(super) fn cells_per_frame(&self) -> usize {
        let cells = self.area.width().saturating_mul(self.area.height());
        cells.try_into().unwrap_or(usize::MAX)
    }

    fn words_per_frame(&self) -> usize {
        self.cells_per_frame().div_ceil(64)
    }

    /// The number of words that [`Self::store`] fills.
    pub(super) fn words_per_run(&self) -> usize {
        let frames = self.frames.try_into().unwrap_or(usize::MAX);
        self.words_per_frame().saturating_mul(frames)
    }
}

/// How many words of an array a job may hold before it hands them over.
pub(super) fn words_to_hold(budget: &Budget) -> usize {
    /// Enough to keep many workers busy.
    const MOST_BYTES: usize = 32 << 20;
    (budget.fair_share() / 4).min(MOST_BYTES) / size_of::<u64>()
}
