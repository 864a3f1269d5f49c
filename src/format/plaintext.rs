//! Rows of `.` and `O`, as in `.cells` files, read and written a word at a time.

use crate::cost;
use crate::error::{Result, quote};
use crate::format::shared::document::invalid;
use crate::format::shared::lines::Line;
use crate::format::shared::sink::Sink;
use crate::geometry::{Point, Rect};
use crate::pattern::Grid;

/// The marks of the eight cells in a byte.
static OCTETS: [[u8; 8]; 256] = {
    let mut octets = [[0; 8]; 256];
    let mut cell = 0;
    while cell < 8 * 256 {
        octets[cell / 8][cell % 8] = b".O"[(cell / 8) >> (cell % 8) & 1];
        cell += 1;
    }
    octets
};

/// Whether a line could be a row.
pub(super) fn is_row(line: Line) -> bool {
    line.text.chunks(64).all(|marks| leading_cells(marks) == marks.len())
}

fn is_cell(mark: u8) -> bool {
    (mark == b'.') | is_live(mark)
}

/// Whether a mark is a live cell. This has no branch, which lets the compiler use vectors.
fn is_live(mark: u8) -> bool {
    (mark == b'O') | (mark == b'o') | (mark == b'*')
}

/// Reads rows of dots and marks, which Life 1.05 has too.
#[derive(Default)]
pub(super) struct RowReader {
    /// The number of blanks before the first row.
    indent: Option<usize>,
}

impl RowReader {
    /// Refuses a row that is not indented like the first.
    pub fn check_indent(&mut self, line: Line) -> Result<()> {
        let indent = line.untrimmed.len() - line.untrimmed.trim_ascii_start().len();
        if *self.indent.get_or_insert(indent) != indent {
            return Err(invalid(
                "The row is not indented like the first. If the blanks are dead cells, write them as `.`.",
            ));
        }
        Ok(())
    }

    /// Gives `add` the cells of a row that starts at `corner`, a word at a time.
    pub fn read(
        &mut self,
        line: Line,
        corner: Point,
        mut add: impl FnMut(Point, u64) -> Result<()>,
    ) -> Result<()> {
        self.check_indent(line)?;
        for (marks, x) in line.text.chunks(64).zip((0..).step_by(64)) {
            let count = leading_cells(marks);
            add(corner + Point::new(x as i128, 0), pack(&marks[..count]))?;
            if count < marks.len() {
                let rest = quote(&line.text[x + count..]);
                return Err(invalid(format!(
                    "{rest} is not a row of a picture, which has `.` for dead and `O` for live."
                )));
            }
        }
        Ok(())
    }
}

/// How many of the first marks are cells. Nearly always all are, which vectors can tell.
fn leading_cells(marks: &[u8]) -> usize {
    if marks.iter().fold(true, |all, &mark| all & is_cell(mark)) {
        marks.len()
    } else {
        marks.iter().take_while(|&&mark| is_cell(mark)).count()
    }
}

/// A bit for each of up to 64 marks, which is set for a live cell.
fn pack(marks: &[u8]) -> u64 {
    /// Moves the low bit of byte n to bit 56 + n.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut octets = [[0; 8]; 8];
    for (state, &mark) in octets.as_flattened_mut().iter_mut().zip(marks) {
        *state = is_live(mark).into();
    }
    let gather = |octet| (u64::from_le_bytes(octet).wrapping_mul(GATHER) >> 56) as u8;
    u64::from_le_bytes(octets.map(gather))
}

/// The length in bytes of the picture of `area`. An empty area is written as one dead cell.
pub fn length(area: Rect) -> u128 {
    if area.is_empty() {
        2
    } else {
        (area.width() as u128 + 1).saturating_mul(area.height() as u128)
    }
}

pub fn write(grid: &Grid, sink: &mut Sink) -> Result<()> {
    sink.reserve(length(grid.area()))?;
    if grid.area().is_empty() {
        sink.put(".")?;
        return sink.put("\n");
    }
    for y in 0..grid.height() {
        for (&word, x) in grid.row(y).iter().zip((0..).step_by(64)) {
            grid.budget().spend(cost::write::PLAINTEXT_WORD)?;
            let marks = word.to_le_bytes().map(|byte| OCTETS[usize::from(byte)]);
            sink.put(&marks.as_flattened()[..(grid.width() - x).min(64)])?;
        }
        sink.put("\n")?;
    }
    Ok(())
}
