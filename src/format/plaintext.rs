//! Pictures of `.` and `O` with `!` comments, as in `.cells` files.

use super::Sink;
use super::document::{Anchor, Content, Document, Settings, invalid};
use super::lines::{self, Line};
use super::meter::Meter;
use crate::cost;
use crate::error::{Result, quote};
use crate::geometry::{Point, Rect};
use crate::pattern::{Grid, RowBuilder};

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
    line.meter.all(line.text, is_cell)
}

/// A `#` line is a comment only if it has words, since some pictures use `#` for a live cell. Nor
/// are Life 1.05's `#R` and `#P` comments: skipping them would lose a rule or a position.
pub(super) fn is_comment(line: Line) -> bool {
    let has_words =
        || line.meter.any(line.text, |mark| mark.is_ascii_alphabetic() && !is_cell(mark));
    let has_meaning = || line.directive("#R").or(line.directive("#P")).is_some();
    line.starts_with(b'!') || line.starts_with(b'#') && has_words() && !has_meaning()
}

fn is_cell(mark: u8) -> bool {
    (mark == b'.') | is_live(mark)
}

/// Has no branch, which lets the compiler use vectors.
fn is_live(mark: u8) -> bool {
    (mark == b'O') | (mark == b'o') | (mark == b'*')
}

pub(super) fn read(text: &[u8], settings: Settings, meter: &Meter) -> Result<Document> {
    let (mut picture, mut cells) = (PictureReader::default(), RowBuilder::new(meter.budget)?);
    let (mut width, mut height, mut y) = (0, 0, 0);
    lines::for_each(text, meter, |line| {
        if is_comment(line) || line.text.is_empty() && height == 0 {
            return Ok(());
        }
        if !line.text.is_empty() {
            picture.read_row(line, Point::new(0, y), |start, bits| cells.add_bits(start, bits))?;
            (width, height) = (width.max(line.text.len() as i128), y + 1);
        }
        y += 1;
        Ok(())
    })?;
    let anchor = Anchor::Picture(Rect::new(Point::ORIGIN, width, height));
    Ok(Document { content: Content::File(cells.finish()?, anchor), settings })
}

/// Reads rows of dots and marks, which Life 1.05 has too.
#[derive(Default)]
pub(super) struct PictureReader {
    indent: Option<usize>,
}

impl PictureReader {
    /// Gives `add` the cells of a row that starts at `corner`, a word at a time.
    pub fn read_row(
        &mut self,
        line: Line,
        corner: Point,
        mut add: impl FnMut(Point, u64) -> Result<()>,
    ) -> Result<()> {
        let indent = line.meter.span(line.untrimmed, |byte| byte.is_ascii_whitespace());
        if *self.indent.get_or_insert(indent) != indent {
            return Err(invalid(
                "The row is not indented like the first. If the blanks are dead cells, write them as `.`.",
            ));
        }
        for (marks, x) in line.text.chunks(64).zip((0..).step_by(64)) {
            line.meter.budget.spend(cost::read::PICTURE_WORD)?;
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

/// A bit for each of up to 64 marks.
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
