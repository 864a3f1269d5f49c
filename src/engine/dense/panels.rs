//! Grids so wide and flat that a band's ghost rows would outweigh them.
//!
//! Such a grid is cut into panels, side by side. Each is copied out with a word of ghost columns on
//! either side, and advanced as a grid of its own. An error creeps in from a cut at one cell a
//! generation, so the panel itself is right for 64 generations.

use std::ops::Range;

use super::{Tuning, run};
use crate::engine::Kernel;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::Grid;
use crate::surface::Surface;

/// The most generations for which a word of ghost columns keeps a panel right.
const MAX_GENERATIONS: u64 = 64;

/// Whether panels suit a grid. They do if three of them take less memory than one band, which has
/// about 32 rows at the least, with its ghosts.
pub fn suit(grid: &Grid, tuning: Tuning) -> bool {
    grid.words_per_row() > tuning.panel_words
        && 3 * tuning.panel_words * grid.height() < 32 * grid.words_per_row()
}

/// Advances a grid in panels. `report` gets the number of generations done, now and then.
pub fn advance(
    grid: &mut Grid,
    surface: Surface,
    kernel: &Kernel,
    generations: u64,
    tuning: Tuning,
    report: impl Fn(u64),
) -> Result<()> {
    for done in (0..generations).step_by(MAX_GENERATIONS as usize) {
        let more = (generations - done).min(MAX_GENERATIONS);
        advance_each(grid, surface, kernel, more, tuning)?;
        report(done + more);
    }
    Ok(())
}

/// Advances each panel once, by at most `MAX_GENERATIONS`.
fn advance_each(
    grid: &mut Grid,
    surface: Surface,
    kernel: &Kernel,
    generations: u64,
    tuning: Tuning,
) -> Result<()> {
    // A panel is stored once no other needs its old cells. On a torus the last panel needs those of
    // the first, so the first waits until the end.
    let mut first = None;
    let mut previous = None;
    for start in (0..grid.words_per_row()).step_by(tuning.panel_words) {
        let words = start..(start + tuning.panel_words).min(grid.words_per_row());
        let mut panel = Panel::load(grid, surface, words)?;
        run(&mut panel.cells, surface, kernel, generations, &[], tuning, drop)?;
        if start == 0 {
            first = Some(panel);
        } else if let Some(finished) = previous.replace(panel) {
            finished.store(grid);
        }
    }
    for panel in [first, previous].into_iter().flatten() {
        panel.store(grid);
    }
    Ok(())
}

/// A copy of some columns of a grid, with their ghost columns.
struct Panel {
    cells: Grid,
    /// The words of each row of the grid that are the panel's own.
    words: Range<usize>,
    /// The words of ghost columns before those: 1, or 0 at a wall.
    west_ghosts: usize,
}

impl Panel {
    fn load(grid: &Grid, surface: Surface, words: Range<usize>) -> Result<Self> {
        let left = 64 * words.start as i128;
        let right = 64 * words.end as i128;
        let area = Rect { left: left - 64, right: right + 64, ..grid.area() };
        let area = area.intersection(surface.walls().unwrap_or(area));
        let cells = grid.unfolded(surface, area)?;
        Ok(Self { cells, words, west_ghosts: (left - area.left) as usize / 64 })
    }

    fn store(self, grid: &mut Grid) {
        for y in 0..grid.height() {
            let own = &self.cells.row(y)[self.west_ghosts..][..self.words.len()];
            grid.set_words(self.words.start, y, own);
        }
    }
}
