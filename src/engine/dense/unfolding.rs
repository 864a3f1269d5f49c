//! Grids whose edges are joined with a shift or a turn.
//!
//! Such a grid is copied out with a margin of the cells beyond its edges, and advanced between
//! walls. An error creeps in from those at one cell a generation, so it only just reaches the grid.

use super::Tuning;
use crate::engine::Kernel;
use crate::error::Result;
use crate::geometry::{Orientation, Point};
use crate::pattern::Grid;
use crate::surface::{Patch, Surface};

/// The widest margin, in cells. A wider one would cost more to advance than the copying that it
/// saves.
const WIDEST_MARGIN: u64 = 32;

/// Whether a surface must be unfolded. Bands know only walls and plain tori.
pub fn is_needed(surface: Surface) -> bool {
    !surface.topology().is_common()
}

/// Advances a grid by unfolding it. `report` gets the number of generations done, now and then.
pub fn advance(
    grid: &mut Grid,
    surface: Surface,
    kernel: &Kernel,
    generations: u64,
    tuning: Tuning,
    report: &dyn Fn(u64),
) -> Result<()> {
    let longest = WIDEST_MARGIN.min(surface.deepest_margin()).min(kernel.longest_step(surface));
    for done in (0..generations).step_by(longest as usize) {
        let step = longest.min(generations - done);
        let mut cells = grid.unfolded(surface, surface.area.grown(step.into()))?;
        let walled = Surface::bounded(cells.area());
        super::advance(&mut cells, walled, kernel, step, tuning, drop)?;
        let margin = Point::new(step.into(), step.into());
        let middle = Patch {
            cells: surface.area.moved(margin),
            orientation: Orientation::UPRIGHT,
            offset: -margin,
        };
        grid.words_mut().fill(0);
        grid.paste(&cells, middle)?;
        report(done + step);
    }
    Ok(())
}
