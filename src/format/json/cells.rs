//! A list of live cells, as `[x, y]` pairs.

use super::scanner::Scanner;
use super::string::unquoted;
use crate::budget::Budget;
use crate::cost;
use crate::error::{Code, Result};
use crate::format::shared::number;
use crate::format::shared::sink::Sink;
use crate::geometry::{Point, Rect};
use crate::pattern::{Pattern, Tree, TreeBuilder};

/// Reads the value of a `cells` field, which must be valid JSON.
pub fn read(text: &[u8], budget: &Budget) -> Result<Tree> {
    let mut scanner = Scanner { rest: text };
    if !scanner.take(b'[') {
        let detail = format!(
            "`cells` is {}, but must be an array such as [[0,1],[5,-2]].",
            scanner.describe()
        );
        return Err(Code::InvalidRequest.because(detail).at("/cells"));
    }
    let mut cells = TreeBuilder::new(budget);
    let mut index = 0;
    let mut has_only_0_and_1 = true;
    while !scanner.take(b']') {
        let Some(cell) = pair(&mut scanner) else {
            let detail = format!(
                "Entry {index} of `cells` is not two integers [x, y]. A matrix of 0 and 1 goes in `board`."
            );
            return Err(Code::InvalidCell.because(detail).at(format!("/cells/{index}")));
        };
        budget.spend(cost::read::TOKEN)?;
        Rect::new(cell, 1, 1).in_range().map_err(|error| error.at(format!("/cells/{index}")))?;
        cells.add_cell(cell)?;
        has_only_0_and_1 &= matches!((cell.x, cell.y), (0 | 1, 0 | 1));
        scanner.take(b',');
        index += 1;
    }
    let cells = cells.finish()?;
    if has_only_0_and_1 && cells.population()? < index {
        let detail = "`cells` repeats an entry and has only 0 and 1, so it is a matrix two cells \
                      wide. A matrix goes in `board`. If these are live cells as [x, y], list each once.";
        return Err(Code::InvalidRequest.because(detail).at("/cells"));
    }
    Ok(cells)
}

/// Reads two integers in brackets.
fn pair(scanner: &mut Scanner) -> Option<Point> {
    let x = integer_after(b'[', scanner)?;
    let y = integer_after(b',', scanner)?;
    scanner.take(b']').then_some(Point::new(x, y))
}

/// Reads `mark` and then an integer. That may be in a string, since JavaScript rounds large
/// numbers.
#[inline]
fn integer_after(mark: u8, scanner: &mut Scanner) -> Option<i128> {
    if !scanner.take(mark) {
        return None;
    }
    match scanner.scalar() {
        Some(digits) => number::integer(digits),
        None => number::integer(unquoted(scanner.string()?).as_bytes()),
    }
}

pub fn write(pattern: Pattern, sink: &mut Sink) -> Result<()> {
    sink.check(pattern.population()?.saturating_mul("[0,0],".len() as u128))?;
    let mut x_digits = itoa::Buffer::new();
    let mut y_digits = itoa::Buffer::new();
    let mut opening = "[";
    sink.put("[")?;
    pattern.for_each_run(|run| {
        let y = y_digits.format(run.start.y as i64);
        for x in run.start.x..run.start.x + run.length {
            sink.budget().spend(cost::write::CELL)?;
            for text in [opening, x_digits.format(x as i64), ",", y, "]"] {
                sink.put(text)?;
            }
            opening = ",[";
        }
        Ok(())
    })?;
    sink.put("]")
}
