//! Rows of cells as `0,1,0`, which both CSV and a JSON board are made of.

use super::sink::Sink;
use crate::cost::{self, Work};
use crate::error::Result;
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

/// The length in bytes of the rows of `area`, with a line break after each.
pub fn length(area: Rect) -> u128 {
    (2 * area.width() as u128).max(1).saturating_mul(area.height() as u128)
}

/// Writes the rows of a grid as digits.
pub struct RowWriter {
    /// Room for the text of 8 words of cells.
    text: [[[u8; 16]; 8]; 8],
}

impl RowWriter {
    pub fn new() -> Self {
        Self { text: [[[0; 16]; 8]; 8] }
    }

    /// Writes the digits of row `y`, with commas between them.
    #[inline]
    pub fn write(&mut self, grid: &Grid, y: usize, sink: &mut Sink) -> Result<()> {
        let text_work = 2 * grid.width() as Work / cost::write::BOARD_BYTES_PER_UNIT;
        grid.budget().spend(cost::write::BOARD_ROW + text_work)?;
        // The last cell has no comma.
        let mut left = (2 * grid.width()).saturating_sub(1);
        for words in grid.row(y).chunks(self.text.len()) {
            for (word, text) in words.iter().zip(&mut self.text) {
                *text = word.to_le_bytes().map(|byte| OCTETS[usize::from(byte)]);
            }
            let text = self.text.as_flattened().as_flattened();
            let length = left.min(text.len());
            sink.put(&text[..length])?;
            left -= length;
        }
        Ok(())
    }
}
