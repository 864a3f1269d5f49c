//! A list of live cells, as `[x, y]` pairs.

use super::scanner::Scanner;
use crate::budget::Budget;
use crate::cost::{self, Work};
use crate::error::{Code, Result};
use crate::format::meter::Meter;
use crate::format::{Sink, number};
use crate::geometry::{Point, Rect};
use crate::pattern::{Pattern, Tree, TreeBuilder};

/// The length of the value that comes next, if it is a valid array of pairs. On a long list this is
/// much faster than the general check of syntax.
pub(super) fn length(mut scanner: Scanner) -> Option<usize> {
    const BATCH: Work = 256;
    let (start, mut count) = (scanner.rest.len(), 0);
    while scanner.take(if count == 0 { b'[' } else { b',' }) {
        let mut scalar_after = |mark| scanner.take(mark) && scanner.scalar().is_some();
        let is_pair = scalar_after(b'[') && scalar_after(b',') && scanner.take(b']');
        count += 1;
        if !is_pair || count % BATCH == 0 && !scanner.meter.allows(cost::read::SKIP_PAIR * BATCH) {
            return None;
        }
    }
    (count > 0 && scanner.take(b']')).then_some(start - scanner.rest.len())
}

/// `text` must be valid JSON.
pub fn read(text: &[u8], budget: &Budget) -> Result<Tree> {
    Meter::run(budget, |meter| read_pairs(Scanner { rest: text, meter }))
}

fn read_pairs(mut scanner: Scanner) -> Result<Tree> {
    let budget = scanner.meter.budget;
    if !scanner.take(b'[') {
        let detail = format!(
            "`cells` is {}, but must be an array such as [[0,1],[5,-2]].",
            scanner.describe()
        );
        return Err(Code::InvalidRequest.because(detail).at("/cells"));
    }
    let mut cells = TreeBuilder::new(budget);
    let mut index = 0;
    while !scanner.take(b']') {
        let cell = pair(&mut scanner).ok_or_else(|| {
            let detail = format!(
                "Entry {index} of `cells` is not two integers [x, y]. A matrix of 0 and 1 goes in `board`."
            );
            Code::InvalidCell.because(detail).at(format!("/cells/{index}"))
        })?;
        budget.spend(cost::read::PAIR)?;
        Rect::new(cell, 1, 1).in_range().map_err(|error| error.at(format!("/cells/{index}")))?;
        cells.add_cell(cell)?;
        scanner.take(b',');
        index += 1;
    }
    cells.finish()
}

/// Two integers in brackets.
fn pair(scanner: &mut Scanner) -> Option<Point> {
    let mut integer_after =
        |mark| scanner.take(mark).then(|| number::integer(scanner.scalar()?))?;
    let cell = Point::new(integer_after(b'[')?, integer_after(b',')?);
    scanner.take(b']').then_some(cell)
}

pub fn write(pattern: Pattern, sink: &mut Sink) -> Result<()> {
    sink.check(pattern.population()?.saturating_mul("[0,0],".len() as u128))?;
    let (mut x_digits, mut y_digits) = (itoa::Buffer::new(), itoa::Buffer::new());
    let mut opening = "[";
    sink.put("[")?;
    pattern.for_each_run(|run| {
        let y = y_digits.format(run.start.y as i64);
        for x in run.start.x..run.start.x + run.length {
            sink.budget().spend(cost::write::CELL)?;
            [opening, x_digits.format(x as i64), ",", y, "]"]
                .iter()
                .try_for_each(|text| sink.put(text))?;
            opening = ",[";
        }
        Ok(())
    })?;
    sink.put("]")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::budget;

    fn length_of(text: &str) -> Option<usize> {
        Meter::run(&budget(), |meter| Ok(length(Scanner { rest: text.as_bytes(), meter }))).unwrap()
    }

    #[test]
    fn only_a_valid_array_of_pairs_has_a_length() {
        for list in ["[[0,1]]", "[ [ -1.5e3 , true ] ,\n[20,0] ]"] {
            assert_eq!(length_of(&format!("{list} ,[0,0]]")), Some(list.len()), "{list}");
        }
        for broken in [
            "]",
            "[[0,1]",
            "[[0,1],]",
            "[,[0,1]]",
            "[[0,1][0,1]]",
            "[[01,1]]",
            "[[0,]]",
            "[[0,1,[0,1]]",
        ] {
            assert_eq!(length_of(broken), None, "{broken}");
        }
    }
}
