//! Pictures of `.` and `O` with `!` comments, as in `.cells` files.

use super::Sink;
use super::document::{Anchor, Content, Document, Settings, invalid};
use super::lines::{self, Line};
use super::meter::Meter;
use crate::budget::Budget;
use crate::cost;
use crate::error::{Result, quote};
use crate::geometry::{Point, Rect};
use crate::pattern::{Grid, TreeBuilder};

/// Whether a line could be a row.
pub(super) fn is_row(line: Line) -> bool {
    line.meter.all(line.text, |mark| cell(mark).is_some())
}

/// A `#` line is a comment only if it has words, since some pictures use `#` for a live cell. Nor
/// are Life 1.05's `#R` and `#P` comments: skipping them would lose a rule or a position.
fn is_comment(line: Line) -> bool {
    let has_words =
        || line.meter.any(line.text, |mark| mark.is_ascii_alphabetic() && cell(mark).is_none());
    let has_meaning = || line.directive("#R").or(line.directive("#P")).is_some();
    line.starts_with(b'!') || line.starts_with(b'#') && has_words() && !has_meaning()
}

/// Whether a character is a live cell, if it is a cell at all.
fn cell(mark: u8) -> Option<bool> {
    match mark {
        b'.' => Some(false),
        b'O' | b'o' | b'*' => Some(true),
        _ => None,
    }
}

pub(super) fn read(text: &[u8], settings: Settings, meter: &Meter) -> Result<Document> {
    let mut picture = PictureReader::new(meter.budget);
    let (mut width, mut height, mut y) = (0, 0, 0);
    lines::for_each(text, meter, |line| {
        if is_comment(line) || line.text.is_empty() && height == 0 {
            return Ok(());
        }
        if !line.text.is_empty() {
            picture.add_row(line, Point::new(0, y))?;
            (width, height) = (width.max(line.text.len() as i128), y + 1);
        }
        y += 1;
        Ok(())
    })?;
    let anchor = Anchor::Picture(Rect::new(Point::ORIGIN, width, height));
    Ok(Document { content: Content::File(picture.cells.finish()?, anchor), settings })
}

/// Reads rows of dots and marks, which Life 1.05 has too.
pub(super) struct PictureReader {
    pub cells: TreeBuilder,
    indent: Option<usize>,
}

impl PictureReader {
    pub fn new(budget: &Budget) -> Self {
        Self { cells: TreeBuilder::new(budget), indent: None }
    }

    pub fn add_row(&mut self, line: Line, mut at: Point) -> Result<()> {
        let indent = line.meter.span(line.untrimmed, |byte| byte.is_ascii_whitespace());
        if *self.indent.get_or_insert(indent) != indent {
            return Err(invalid(
                "The row is not indented like the first. If the blanks are dead cells, write them as `.`.",
            ));
        }
        let mut rest = line.text;
        while let [mark, after @ ..] = rest
            && !line.meter.has_stopped()
        {
            let live = cell(*mark).ok_or_else(|| {
                let rest = quote(rest);
                invalid(format!(
                    "{rest} is not a row of a picture, which has `.` for dead and `O` for live."
                ))
            })?;
            let length = 1 + line.meter.span(after, |next| next == *mark);
            if live {
                self.cells.add_run(at, length as i128)?;
            }
            at.x += length as i128;
            rest = &rest[length..];
        }
        Ok(())
    }
}

pub fn length(area: Rect) -> u128 {
    if area.is_empty() {
        2
    } else {
        (area.width() as u128 + 1).saturating_mul(area.height() as u128)
    }
}

pub fn write(grid: &Grid, sink: &mut Sink) -> Result<()> {
    sink.expect(length(grid.area()))?;
    if grid.area().is_empty() {
        sink.put(".")?;
        return sink.put("\n");
    }
    for y in 0..grid.height() {
        for (&word, x) in grid.row(y).iter().zip((0..).step_by(64)) {
            grid.budget().spend(cost::write::PLAINTEXT_WORD)?;
            let marks: [u8; 64] =
                std::array::from_fn(|bit| if word >> bit & 1 == 1 { b'O' } else { b'.' });
            sink.put(&marks[..(grid.width() - x).min(64)])?;
        }
        sink.put("\n")?;
    }
    Ok(())
}
