//! Life 1.05, which has pictures at given corners, and Life 1.06, which has one cell a line.

use crate::cost;
use crate::error::{Result, quote};
use crate::format::plaintext::RowReader;
use crate::format::shared::document::{Anchor, Content, Document, Heading, Settings, invalid};
use crate::format::shared::lines::{self, Line, Lines};
use crate::format::shared::number;
use crate::format::shared::sink::Sink;
use crate::geometry::Point;
use crate::pattern::{Pattern, TreeBuilder};
use crate::rule::Rule;

/// Reads Life 1.05.
pub(super) fn read_blocks(lines: Lines, mut settings: Settings) -> Result<Document> {
    let mut picture = RowReader::default();
    let mut cells = TreeBuilder::new(lines.budget);
    let mut at = Point::ORIGIN;
    lines.read_each(|line| {
        if let Some(corner) = line.directive("#P") {
            at = if corner.is_empty() { Point::ORIGIN } else { point(corner)? };
        } else if has_cells(line, &mut settings)? {
            picture.read(line, at, |start, bits| cells.add_bits(start, bits))?;
            at.y += 1;
        }
        Ok(())
    })?;
    document(cells, settings)
}

/// Reads Life 1.06.
pub(super) fn read_points(lines: Lines, mut settings: Settings) -> Result<Document> {
    let mut cells = TreeBuilder::new(lines.budget);
    lines.read_each(|line| {
        if has_cells(line, &mut settings)? { cells.add_cell(point(line.text)?) } else { Ok(()) }
    })?;
    document(cells, settings)
}

/// Whether a line has cells. If it names a rule instead, that goes into `settings`.
fn has_cells(line: Line, settings: &mut Settings) -> Result<bool> {
    if let Some(rule) = line.directive("#R")
        && !rule.is_empty()
    {
        settings.set_rule(rule, line.number)?;
    } else if line.directive("#N") == Some(b"") {
        settings.set_rule(b"Life", line.number)?;
    }
    Ok(line.has_content() && !line.starts_with(b'!'))
}

fn point(text: &[u8]) -> Result<Point> {
    match number::two_integers(lines::words(text)) {
        Some([x, y]) => Ok(Point::new(x, y)),
        None => Err(invalid(format!("{} is not two integers, such as `-3 5`.", quote(text)))),
    }
}

fn document(cells: TreeBuilder, settings: Settings) -> Result<Document> {
    let content = Content::File(cells.finish()?, Anchor::Coordinates { corner: None });
    Ok(Document { content, settings })
}

/// Writes Life 1.06. Conway's rule is not named, since few programs expect a `#R` line there.
pub fn write_points(pattern: Pattern, heading: Heading, sink: &mut Sink) -> Result<()> {
    sink.check(pattern.population()?.saturating_mul("0 0\n".len() as u128))?;
    sink.put("#Life 1.06\n")?;
    if heading.rule != Rule::LIFE {
        sink.put(format!("#R {}\n", heading.rule))?;
    }
    let mut x_digits = itoa::Buffer::new();
    let mut y_digits = itoa::Buffer::new();
    pattern.for_each_run(|run| {
        let start = run.start - heading.origin();
        let y = y_digits.format(start.y as i64);
        for x in start.x..start.x + run.length {
            sink.budget().spend(cost::write::CELL)?;
            for text in [x_digits.format(x as i64), " ", y, "\n"] {
                sink.put(text)?;
            }
        }
        Ok(())
    })
}
