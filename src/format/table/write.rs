//! Writing a board as CSV.

use crate::error::{Code, Result};
use crate::format::shared::digit_rows::{RowWriter, length};
use crate::format::shared::sink::Sink;
use crate::geometry::Rect;
use crate::pattern::Grid;

/// Refuses a table that is too large, or that has no cells and so would not open again.
pub fn check(area: Rect, sink: &Sink) -> Result<()> {
    if area.is_empty() {
        return Err(Code::InvalidRequest
            .because("The board has no cells, which a CSV file cannot show. Save the JSON."));
    }
    sink.check(length(area))
}

pub fn write(grid: &Grid, sink: &mut Sink) -> Result<()> {
    sink.reserve(length(grid.area()))?;
    let mut rows = RowWriter::new();
    for y in 0..grid.height() {
        rows.write(grid, y, sink)?;
        sink.put("\n")?;
    }
    Ok(())
}
