//! The files that Golly would open as another state, without a warning. They are not written.

use crate::error::{Code, Result};
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::surface::Surface;

/// Golly cuts a longer side of a grid to this.
const LONGEST_SIDE: i128 = 2_000_000_000;

/// Refuses a surface that Golly would shrink.
pub fn check_surface(surface: Surface) -> Result<()> {
    let Point { x, y } = surface.size();
    if x.max(y) <= LONGEST_SIDE {
        return Ok(());
    }
    Err(Code::TooLarge.because(format!(
        "Golly would cut the grid's side of {} to 2e9 without a warning. Save the JSON, not a bare \
         file.",
        x.max(y)
    )))
}

/// Refuses cells whose coordinates Golly would wrap at 32 bits, as it does in RLE and Life 1.06.
pub fn check_coordinates(cells: Pattern, surface: Surface) -> Result<()> {
    let range = Rect::new(surface.area.middle(), 0, 0).grown(1 << 31);
    let area = cells.area()?;
    if range.contains(area) || range.contains(cells.crop(area)?.bounds()?) {
        return Ok(());
    }
    Err(Code::TooLarge.because(
        "A cell lies beyond ±2^31, where Golly would wrap this format's coordinates without a \
         warning. Ask for `output=macrocell`, a .mc file, which is exact.",
    ))
}
