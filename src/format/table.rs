//! Tables of 0 and 1, as spreadsheets, pandas, R and numpy save them.

use super::document::{Cells, Document, Settings, invalid};
use super::lines::{self, Line};
use super::number;
use crate::budget::Budget;
use crate::error::{Code, Result, quote};
use crate::pattern::GridBuilder;

/// Whether a line could be a row: it has fields, and all are numbers or truth values.
pub(super) fn is_row(line: Line) -> bool {
    let mut fields = Separator::of(line).fields(line).filter(|field| !field.is_empty()).peekable();
    has_content(line) && fields.peek().is_some() && fields.take(100).all(is_value)
}

/// Whether any line has a cell among its first fields.
pub(super) fn has_row(text: &[u8], budget: &Budget) -> Result<bool> {
    for line in lines::lines(text, budget) {
        let line = line?;
        if is_row(line) || has_content(line) && Separator::of(line).is_mostly_cells(line) {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(super) fn read(text: &[u8], settings: Settings, budget: &Budget) -> Result<Document> {
    // Titles have their own punctuation, so the last row decides.
    let mut last = None;
    lines::for_each(text, budget, |line| {
        if has_content(line) && (is_row(line) || !last.is_some_and(is_row)) {
            last = Some(line);
        }
        Ok(())
    })?;
    let last = last.ok_or_else(|| invalid("The table has no rows."))?;
    let separator = Separator::of(last);
    let mut table = Table {
        separator,
        width: separator.fields(last).count(),
        has_index: false,
        rows: GridBuilder::new(budget),
    };
    lines::for_each(text, budget, |line| {
        let is_first = table.rows.position() == (0, 0);
        if !has_content(line) || is_first && table.read_heading(line)? {
            return Ok(());
        }
        table.read_row(line, budget)
    })?;
    if table.rows.position() == (0, 0) {
        return Err(last.locate(invalid("The table has headings, but no rows of 0 and 1.")));
    }
    Ok(Document { cells: Cells::Board(table.rows.finish()), settings })
}

/// A spreadsheet saves an empty row as a line of separators.
fn has_content(line: Line) -> bool {
    !line.starts_with(b'#') && line.text.iter().any(|byte| !b",;\t \"".contains(byte))
}

#[derive(Clone, Copy, PartialEq)]
enum Separator {
    Mark(u8),
    Blanks,
    /// Every character is a cell.
    Nothing,
}

impl Separator {
    fn of(line: Line) -> Self {
        match b";\t,".iter().find(|mark| line.text.contains(mark)) {
            Some(&mark) => Self::Mark(mark),
            None if unquoted(line.text).iter().all(u8::is_ascii_digit) => Self::Nothing,
            None => Self::Blanks,
        }
    }

    /// The fields of a line, without the empty ones at its end.
    fn fields(self, line: Line<'_>) -> Box<dyn Iterator<Item = &[u8]> + '_> {
        match self {
            Self::Mark(mark) => {
                let filled = |byte: &u8| *byte != mark && !byte.is_ascii_whitespace();
                let end = line.untrimmed.iter().rposition(filled).map_or(0, |at| at + 1);
                Box::new(line.untrimmed[..end].split(move |&byte| byte == mark).map(unquoted))
            }
            Self::Blanks => Box::new(lines::words(line.text).map(unquoted)),
            Self::Nothing => Box::new(unquoted(line.text).chunks(1)),
        }
    }

    fn is_mostly_cells(self, line: Line) -> bool {
        let votes =
            self.fields(line).take(100).map(|field| if cell(field).is_some() { 1 } else { -1 });
        votes.sum::<i32>() > 0
    }
}

fn unquoted(field: &[u8]) -> &[u8] {
    match field.trim_ascii() {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner.trim_ascii(),
        field => field,
    }
}

fn cell(field: &[u8]) -> Option<bool> {
    match field {
        // Where semicolons or tabs separate, a comma is the decimal point.
        [_, b',', ..] if field.len() <= 32 => {
            let mut spelling = [0; 32];
            spelling[..field.len()].copy_from_slice(field);
            spelling[1] = b'.';
            // "1,000" may as well be a thousand.
            number::bit(&spelling[..field.len()]).filter(|_| field != b"1,000")
        }
        // "01" is more likely two cells that lack a separator.
        [b'0', b'0'..=b'9', ..] => None,
        _ if field.eq_ignore_ascii_case(b"true") => Some(true),
        _ if field.eq_ignore_ascii_case(b"false") => Some(false),
        _ => number::bit(field),
    }
}

/// Whether a field is meant as data, even if it is no valid cell.
fn is_value(field: &[u8]) -> bool {
    let is_number = field.iter().any(u8::is_ascii_digit)
        && field.iter().all(|byte| b"0123456789+-.,eE".contains(byte));
    let words: [&[u8]; 5] = [b"true", b"false", b"nan", b"na", b"null"];
    is_number && !field[0].is_ascii_alphabetic()
        || words.iter().any(|word| field.eq_ignore_ascii_case(word))
}

struct Table {
    separator: Separator,
    /// The number of fields in the last row.
    width: usize,
    has_index: bool,
    rows: GridBuilder,
}

impl Table {
    /// Says whether a line above the first row is a title or the columns' names.
    fn read_heading(&mut self, line: Line) -> Result<bool> {
        let fields = || self.separator.fields(line);
        let has_corner = fields().next().is_some_and(<[u8]>::is_empty);
        let names = || fields().skip(has_corner.into());
        let count = fields().count();
        let counts_from =
            |first| (first..).zip(names()).all(|(at, name)| number::integer(name) == Some(at));
        // Without a corner, `0` and `0,1` are rows.
        let is_count = self.separator != Separator::Nothing
            && (has_corner && (counts_from(0) || count > 2 && counts_from(1))
                || count > 2 && counts_from(0));
        if is_count && count != self.width {
            return Err(Code::NotRectangular.because(format!(
                "This line numbers {count} columns, but the last row has {}. Save the table without its index.",
                self.width
            )));
        }
        // A row with a mistake in it must be reported, so words are only what cannot be such a row.
        let is_words =
            line.text.iter().any(|byte| {
                byte.is_ascii_alphabetic() || !byte.is_ascii() || b"-=_*".contains(byte)
            }) && !is_row(line)
                && !self.separator.is_mostly_cells(line)
                && match self.separator {
                    Separator::Nothing => true,
                    _ => count != self.width || fields().all(|field| cell(field).is_none()),
                };
        self.has_index |= (is_count || is_words) && has_corner && count == self.width;
        Ok(is_count || is_words)
    }

    fn read_row(&mut self, line: Line, budget: &Budget) -> Result<()> {
        for (column, field) in
            (1usize..).zip(self.separator.fields(line)).skip(self.has_index.into())
        {
            if column % 256 == 0 {
                budget.spend(10 * 256)?;
            }
            let live = cell(field).ok_or_else(|| {
                let found = if field.is_empty() { "nothing".to_owned() } else { quote(field) };
                Code::InvalidCell
                    .because(format!("Column {column} has {found}, but a cell is 0 or 1."))
            })?;
            self.rows.push(live.into(), 1)?;
        }
        self.rows.end_row()
    }
}
