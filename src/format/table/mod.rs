//! Tables of 0 and 1, as spreadsheets, pandas, R and numpy save them.
//!
//! Titles and column names above the table are skipped. A first row with a mistake in it must not
//! be skipped too, so a line that could be either is read as a row, and its mistake is reported.

mod fields;
mod write;

pub(super) use fields::cell;
pub(super) use write::RowWriter;
pub use write::{check, length, write};

use super::document::{Content, Document, Settings, invalid};
use super::lines::{self, Line, lines};
use super::meter::Meter;
use super::number;
use crate::error::{Code, Error, Result, quote};
use crate::pattern::GridBuilder;
use fields::{Separator, is_failed_formula, is_lookalike, is_padding, is_symbol, is_value};

/// The kind of a line is judged from at most this many fields.
const SAMPLE: usize = 100;

pub(super) fn has_row(text: &[u8], meter: &Meter) -> Result<bool> {
    Ok(lines::find(lines(text, meter), is_row)?.is_some())
}

pub(super) fn read(text: &[u8], settings: Settings, meter: &Meter) -> Result<Document> {
    let mut table = Table {
        layout: Layout::find(text, meter)?,
        has_index: false,
        has_dead_cell: false,
        first_gap: None,
        rows: GridBuilder::new(meter.budget),
    };
    lines::for_each(text, meter, |line| table.read_line(line))?;
    // Empty rows and outer columns are padding, unless they are how this table shows dead cells.
    if let Some(line) = table.first_gap.filter(|_| !table.has_dead_cell) {
        let detail =
            "The table has empty fields and no 0. If they are dead cells, write them as 0.";
        return Err(Code::InvalidCell.because(detail).on_line(line));
    }
    Ok(Document { content: Content::Board(table.rows.finish()), settings })
}

/// A spreadsheet saves an empty row as a line of separators.
fn is_empty_row(line: Line) -> bool {
    line.meter.all(line.text, |byte| is_padding(byte) || byte == b'"')
}

/// The first fields of a line that are filled, by its own separator.
fn sample(line: Line<'_>) -> impl Iterator<Item = &[u8]> {
    Separator::of(line).fields(line).filter(|field| !field.is_empty()).take(SAMPLE)
}

fn is_values(line: Line) -> bool {
    sample(line).all(|field| is_value(field, line.meter))
}

/// Whether a line is a row of cells or of other numbers.
pub(super) fn is_row(line: Line) -> bool {
    let is_numbers = || line.meter.any(line.text, |byte| byte.is_ascii_digit()) && is_values(line);
    line.has_content() && (is_mostly_cells(sample(line)) || is_numbers())
}

/// On a tie the first field decides: `0,x` is a row, and `Generation 0` is not.
fn is_mostly_cells<'a>(fields: impl Iterator<Item = &'a [u8]>) -> bool {
    let votes = fields.take(SAMPLE).enumerate().map(|(at, field)| {
        let weight = if at == 0 { 3 } else { 2 };
        if cell(field).is_some() { weight } else { -weight }
    });
    votes.sum::<i32>() > 0
}

/// Whether all `count` fields of a line look like cells. One alone is more likely a title, or the
/// `x` with which R names a column.
fn is_mistyped_row<'a>(
    mut fields: impl Iterator<Item = &'a [u8]>,
    count: usize,
    width: usize,
) -> bool {
    match count {
        1 => width == 1 && fields.all(is_lookalike),
        _ => fields.all(|field| is_lookalike(field) || is_symbol(field)),
    }
}

fn is_words(line: Line) -> bool {
    let mut last = [0; 3];
    let is_underline = line.meter.any(line.text, |byte| {
        last = [last[1], last[2], byte];
        matches!(&last, b"---" | b"===")
    });
    let has_letter =
        line.meter.any(line.text, |byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
    (is_underline || has_letter) && !is_values(line) && !is_row(line)
}

/// Whether a line numbers the columns, as `,0,1` or `0,1,2` does. `0` and `0,1` are rows of cells.
fn is_numbering<'a>(fields: impl Iterator<Item = &'a [u8]> + Clone) -> bool {
    let has_corner = fields.clone().next().is_some_and(<[u8]>::is_empty);
    let names = fields.skip(has_corner.into());
    let counts = |first, at_least: usize| {
        (first..).zip(names.clone()).all(|(at, name)| number::integer(name) == Some(at))
            && names.clone().nth(at_least - 1).is_some()
    };
    if has_corner { counts(0, 1) || counts(1, 2) } else { counts(0, 3) }
}

/// How the rows are written. It is taken from a row, since titles may be punctuated differently.
#[derive(Clone, Copy)]
struct Layout {
    separator: Separator,
    /// The number of empty columns on the left.
    margin: usize,
    /// The number of filled columns, with any index.
    width: usize,
    has_empty_columns_after: bool,
}

impl Layout {
    fn find(text: &[u8], meter: &Meter) -> Result<Self> {
        let is_data = |line: Line| {
            let separator = Separator::of(line);
            is_row(line)
                && (separator == Separator::Nothing || !is_numbering(separator.fields(line)))
        };
        let mut lines = lines(text, meter);
        let first = lines::find(&mut lines, is_data)?
            .ok_or_else(|| invalid("The table has headings, but no rows of 0 and 1."))?;
        let separator = Separator::of(first);
        let margin = |row| separator.fields(row).take_while(|field| field.is_empty()).count();
        // Two rows must agree on the margin, since an empty field in one may be a missing cell.
        let margin = margin(first).min(margin(lines::find(lines, is_row)?.unwrap_or(first)));
        let width = separator.fields(first).count() - margin;
        Ok(Self { separator, margin, width, has_empty_columns_after: ends_in_gap(first) })
    }

    /// Each field with its column, from 1.
    fn columns(self, line: Line<'_>) -> impl Iterator<Item = (usize, &[u8])> + Clone {
        let columns = (1..).zip(self.separator.fields(line));
        columns.skip_while(move |&(column, field)| column <= self.margin && field.is_empty())
    }

    fn fields(self, line: Line<'_>) -> impl Iterator<Item = &[u8]> + Clone {
        self.columns(line).map(|(_, field)| field)
    }
}

fn starts_with_gap(line: Line) -> bool {
    matches!(line.text, [b',' | b';', ..])
}

fn ends_in_gap(line: Line) -> bool {
    matches!(line.text, [.., b',' | b';'])
}

struct Table {
    layout: Layout,
    has_index: bool,
    has_dead_cell: bool,
    /// The first line, other than a heading, that starts or ends with an empty field.
    first_gap: Option<usize>,
    rows: GridBuilder,
}

impl Table {
    fn read_line(&mut self, line: Line) -> Result<()> {
        if line.starts_with(b'#') {
            let failed = self
                .layout
                .fields(line)
                .next()
                .filter(|field| is_failed_formula(field, line.meter));
            return failed.map_or(Ok(()), |field| Err(invalid_cell(line, 1, field)));
        }
        let is_above = self.rows.position() == (0, 0);
        let is_empty = is_empty_row(line);
        if is_above && !is_empty && self.read_heading(line)? {
            return Ok(());
        }
        if starts_with_gap(line) || ends_in_gap(line) {
            self.first_gap.get_or_insert(line.number);
        }
        if is_empty { Ok(()) } else { self.read_row(line) }
    }

    /// Says whether a line above the first row is a title or the columns' names.
    fn read_heading(&mut self, line: Line) -> Result<bool> {
        let Layout { separator, width, has_empty_columns_after, .. } = self.layout;
        let fields = self.layout.fields(line);
        let is_numbering = separator != Separator::Nothing && is_numbering(fields.clone());
        let count = fields.clone().count();
        let could_be_row = || {
            is_mostly_cells(fields.clone())
                || is_mistyped_row(fields.clone(), count, width)
                || count == width && fields.clone().any(|field| cell(field).is_some())
        };
        if !is_numbering && (!is_words(line) || could_be_row()) {
            return Ok(false);
        }
        if is_numbering && count != width || has_empty_columns_after && count > width {
            return Err(Code::NotRectangular.because(format!(
                "This line names {count} columns, but the first row fills {width}. Give each name \
                 a column of cells, and save the table without its index."
            )));
        }
        self.has_index |= count == width && fields.clone().next().is_some_and(<[u8]>::is_empty);
        Ok(true)
    }

    fn read_row(&mut self, line: Line) -> Result<()> {
        for (column, field) in self.layout.columns(line).skip(self.has_index.into()) {
            let live = cell(field).ok_or_else(|| invalid_cell(line, column, field))?;
            self.has_dead_cell |= !live;
            self.rows.push(live.into(), 1)?;
        }
        self.rows.end_row()
    }
}

#[cold]
fn invalid_cell(line: Line, column: usize, field: &[u8]) -> Error {
    let found = if field.is_empty() { "nothing".to_owned() } else { quote(field) };
    let hint = if line.has_content() && line.meter.any(field, |byte| byte.is_ascii_alphabetic()) {
        " If the line is a remark, start it with `#`."
    } else {
        ""
    };
    Code::InvalidCell.because(format!("Column {column} has {found}, but a cell is 0 or 1.{hint}"))
}
