//! Writing a board as CSV, whose rows are also those of a JSON board.

use crate::cost::{self, Work};
use crate::error::{Code, Result};
use crate::format::shared::sink::Sink;
use crate::geometry::Rect;
use crate::pattern::Grid;

/// The text of the eight cells in a byte, each followed by a comma.
static OCTETS: [[u8; 16]; 256] = {
    let mut octets = [[b','; 16]; 256];
    let mut cell = 0;
    while cell < 8 * 256 {
        octets[cell / 8][cell % 8 * 2] = b'0' + ((cell / 8) >> (cell % 8) & 1) as u8;
        cell += 1;
    }
    octets
};

pub fn length(area: Rect) -> u128 {
    (2 * area.width() as u128).max(1).saturating_mul(area.height() as u128)
}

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
    (0..grid.height()).try_for_each(|y| rows.write(grid, y, sink).and_then(|()| sink.put("\n")))
}

/// Room for the text of 8 words of cells.
pub struct RowWriter([[[u8; 16]; 8]; 8]);

impl RowWriter {
    pub fn new() -> Self {
        Self([[[0; 16]; 8]; 8])
    }

    /// Writes the digits of row `y`, with commas between them.
    #[inline]
    pub fn write(&mut self, grid: &Grid, y: usize, sink: &mut Sink) -> Result<()> {
        let text_work = 2 * grid.width() as Work / cost::write::BOARD_BYTES_PER_UNIT;
        grid.budget().spend(cost::write::BOARD_ROW + text_work)?;
        // The last cell has no comma.
        let mut left = (2 * grid.width()).saturating_sub(1);
        for words in grid.row(y).chunks(self.0.len()) {
            for (word, text) in words.iter().zip(&mut self.0) {
                *text = word.to_le_bytes().map(|byte| OCTETS[usize::from(byte)]);
            }
            let text = self.0.as_flattened().as_flattened();
            let length = left.min(text.len());
            sink.put(&text[..length])?;
            left -= length;
        }
        Ok(())
    }
}
