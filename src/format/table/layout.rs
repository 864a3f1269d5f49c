//! Where a table's rows begin, how they are written, and what the lines above them say.
//!
//! A first row with a mistake in it must not pass for a heading. So a line that could be either
//! counts as a row, and its mistake is reported.

use super::fields::{Separator, is_lookalike, is_padding, is_symbol, is_value};
use crate::error::{Code, Result};
use crate::format::pasted::prose;
use crate::format::shared::cell::cell;
use crate::format::shared::document::invalid;
use crate::format::shared::lines::{Line, Lines, span, words};
use crate::format::shared::number;

/// The kind of a line is judged from at most this many fields.
const SAMPLE: usize = 100;

/// How a table is written, and what its headings say.
pub struct TableLayout<'a> {
    /// The separator of the first row. Titles may be punctuated differently.
    pub separator: Separator,
    /// The number of empty columns on the left.
    margin: usize,
    /// The number of filled columns, including any index.
    pub width: usize,
    /// The number of the first line that is no heading.
    pub first_row: usize,
    /// Whether the first filled column labels the rows, and has no cells.
    pub has_index: bool,
    /// The last heading, which may name the columns.
    pub names: Option<Line<'a>>,
    pub size: Option<SizeHeading<'a>>,
}

/// A heading that gives the size of a table, such as `4 6`.
#[derive(Clone, Copy)]
pub struct SizeHeading<'a> {
    pub line: Line<'a>,
    /// The numbers of rows and of columns, in either order.
    pub sides: [i128; 2],
    /// The heading above this one, which may give the generation.
    pub title: Option<Line<'a>>,
}

/// What the first column of a table holds.
struct FirstColumn {
    /// Whether it counts up from 0 or 1.
    counts_up: bool,
    has_a_cell: bool,
    has_only_cells: bool,
}

impl<'a> TableLayout<'a> {
    /// Works out the layout of the table that `lines` hold.
    pub fn find(lines: Lines<'a>) -> Result<Self> {
        let mut rows = lines.clone();
        let mut first = rows.first(is_row)?;
        let mut second = rows.first(is_row)?;
        let row_or_names = lines.clone().first(|line| is_row(line) || names_coordinates(line))?;
        let lists_points = row_or_names.is_some_and(names_coordinates);

        // A size, or the numbers of the columns, look like a row.
        let mut numeric_heading = None;
        if let Some(line) = first
            && !lists_points
            && is_numeric_heading(line, second)
        {
            numeric_heading = Some(line.number);
            first = second;
            second = rows.first(is_row)?;
        }
        if first.is_none() && !lists_points {
            let error = invalid("The table has headings, but no rows of 0 and 1.");
            return Err(error.on_line(numeric_heading.unwrap_or(1)));
        }

        let mut layout = Self::of_rows(first, second.or(first));
        let mut below = lines;
        layout.read_headings(&mut below, numeric_heading)?;
        if let Some(names) = layout.names
            && let Some(first) = first
        {
            layout.has_index =
                layout.has_an_index(names, first, below).map_err(|error| names.locate(error))?;
        }
        Ok(layout)
    }

    /// The layout as far as the first two rows show it.
    fn of_rows(first: Option<Line>, second: Option<Line>) -> Self {
        let separator = first.map_or(Separator::Blanks, Separator::of);
        let margin = |row| separator.fields(row).take_while(|field| field.is_empty()).count();
        // Two rows must agree on the margin, since an empty field in one may be a missing cell.
        let margin = first.map_or(0, margin).min(second.map_or(0, margin));
        let width = first.map_or(0, |first| separator.fields(first).count() - margin);
        let first_row = first.map_or(usize::MAX, |first| first.number);
        Self { separator, margin, width, first_row, has_index: false, names: None, size: None }
    }

    /// Passes the headings and the first row, and notes what the headings say. `numeric_heading` is
    /// the number of a line that looks like a row, but is known to be a heading.
    fn read_headings(
        &mut self,
        lines: &mut Lines<'a>,
        numeric_heading: Option<usize>,
    ) -> Result<()> {
        while let Some(line) = lines.first(is_filled)? {
            if numeric_heading == Some(line.number) {
                if let Some(sides) = size_in(line) {
                    self.size = Some(SizeHeading { line, sides, title: self.names.take() });
                    continue;
                }
            } else if line.number >= self.first_row || !self.is_title(line) {
                self.first_row = line.number;
                break;
            } else if self.has_a_row_in(line) {
                return Err(prose::holds_a_row(line));
            }
            if !is_markdown_underline(line) {
                self.names = Some(line);
            }
        }
        Ok(())
    }

    /// The fields of a line after the margin, each with the number of its column, from 1.
    pub fn columns<'t>(
        &self,
        line: Line<'t>,
    ) -> impl Iterator<Item = (usize, &'t [u8])> + Clone + use<'t> {
        let margin = self.margin;
        let columns = (1..).zip(self.separator.fields(line));
        columns.skip_while(move |&(column, field)| column <= margin && field.is_empty())
    }

    /// The fields of a line after the margin.
    pub fn fields<'t>(&self, line: Line<'t>) -> impl Iterator<Item = &'t [u8]> + Clone + use<'t> {
        self.columns(line).map(|(_, field)| field)
    }

    /// Whether a line is words or an underline, and could not be a row with mistakes in it.
    fn is_title(&self, line: Line) -> bool {
        let is_underline = line.text.windows(3).any(|marks| matches!(marks, b"---" | b"==="));
        let has_letter =
            line.text.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
        (is_underline || has_letter) && !sample(line).all(is_value) && !self.could_be_a_row(line)
    }

    /// Whether a line could be a row with mistakes in it.
    fn could_be_a_row(&self, line: Line) -> bool {
        if is_mostly_cells(self.fields(line)) {
            return true;
        }
        let count = self.fields(line).count();
        if count == self.width && self.fields(line).any(|field| cell(field).is_some()) {
            return true;
        }
        if count > 1 {
            return self.fields(line).all(|field| is_lookalike(field) || is_symbol(field));
        }
        // One field alone is more likely a title, or the `x` with which R names a column.
        self.width == 1 && self.fields(line).all(is_lookalike)
    }

    /// Whether a title has as many cells side by side as a row. The first may be joined to a word.
    fn has_a_row_in(&self, title: Line) -> bool {
        if self.separator == Separator::Nothing && self.width > 1 {
            let mut numbers = title.text.split(|byte| !byte.is_ascii_digit());
            return numbers.any(|digits| {
                digits.len() == self.width && digits.iter().all(|digit| b"01".contains(digit))
            });
        }
        let ends_in_a_cell = |word: &[u8]| {
            (1..=5).any(|length| cell(&word[word.len().saturating_sub(length)..]).is_some())
        };
        let words = title.text.split(|&byte| is_padding(byte) || b":\"'()".contains(&byte));
        let mut run = 0;
        for word in words.filter(|word| !word.is_empty()) {
            if cell(word).is_some() {
                run += 1;
            } else if self.width > 1 && ends_in_a_cell(word) {
                run = 1;
            } else {
                run = 0;
            }
            if run >= self.width.max(1) {
                return true;
            }
        }
        false
    }

    /// Whether the first column is an index. A heading marks one with an empty first name, or by
    /// being one name short. `below` are the lines after the `first` row.
    fn has_an_index(&self, names: Line, first: Line, below: Lines) -> Result<bool> {
        let count = self.fields(names).count();
        let has_corner = self.fields(names).next().is_some_and(<[u8]>::is_empty);
        if count + 1 == self.width && !has_corner && self.separator != Separator::Nothing {
            let column = self.survey_first_column(first, below)?;
            let is_title =
                (count == 1 || self.separator == Separator::Blanks) && is_a_phrase(names, first);
            let has_labels = !column.has_a_cell && !is_title;
            let has_row_numbers = column.counts_up && !column.has_only_cells;
            if names_coordinates(names) || has_labels || has_row_numbers {
                return Ok(true);
            }
            if column.counts_up && !is_title {
                return Err(invalid(
                    "This line has one name fewer than the rows have fields, so their first may be an \
                     index or a cell. Save the table without its index, or start a title with `#`.",
                ));
            }
        }
        let numbers_other_columns = count != self.width && is_numbering(names, 1);
        let names_empty_columns =
            count > self.width && matches!(first.untrimmed, [.., b',' | b';' | b'\t']);
        if numbers_other_columns || names_empty_columns {
            return Err(Code::NotRectangular.because(format!(
                "This line names {count} columns, but the first row fills {}. Give each name a \
                 column of cells.",
                self.width
            )));
        }
        Ok(count == self.width && has_corner)
    }

    /// Looks at the first field of the `first` row and of each row `below` it.
    fn survey_first_column(&self, first: Line, mut below: Lines) -> Result<FirstColumn> {
        let label_of = |row| self.fields(row).next().unwrap_or_default();
        let starts_at_1 = number::integer(label_of(first)) == Some(1);
        let mut expected = i128::from(starts_at_1);
        let mut column = FirstColumn { counts_up: true, has_a_cell: false, has_only_cells: true };
        let mut next_row = Some(first);
        while let Some(row) = next_row {
            let label = label_of(row);
            let is_a_cell = cell(label).is_some();
            column.counts_up &= number::integer(label) == Some(expected);
            column.has_a_cell |= is_a_cell;
            column.has_only_cells &= is_a_cell;
            expected += 1;
            next_row = below.first(is_filled)?;
        }
        Ok(column)
    }
}

/// Whether a line is neither blank, nor a `#` comment, nor an empty row.
fn is_filled(line: Line) -> bool {
    line.has_content() && !is_empty_row(line)
}

/// Whether a line is the `|---|---|` below the names of a Markdown table.
fn is_markdown_underline(line: Line) -> bool {
    line.text.contains(&b'|') && line.text.iter().all(|mark| b"-=:| ".contains(mark))
}

/// Whether a line reads as a title, and is neither quoted nor aligned as programs print names.
fn is_a_phrase(line: Line, first_row: Line) -> bool {
    let is_word = |word: &[u8]| word.len() > 2 && !word.iter().any(u8::is_ascii_digit);
    let indent = |line: Line| span(line.untrimmed, |byte| byte == b' ');
    (words(line.text).any(is_word) || words(line.text).nth(1).is_none())
        && !line.starts_with(b'"')
        && indent(line) <= indent(first_row)
        && !line.text.windows(2).any(|pair| pair == b"  ")
}

/// Whether a line is a row of cells or of other numbers.
pub fn is_row(line: Line) -> bool {
    let is_numbers = || line.text.iter().any(u8::is_ascii_digit) && sample(line).all(is_value);
    line.has_content() && (is_mostly_cells(sample(line)) || is_numbers())
}

/// Whether a line is two or more cells, and nothing else.
pub fn is_cells(line: Line) -> bool {
    Separator::of(line) != Separator::Nothing
        && sample(line).count() > 1
        && sample(line).all(|field| cell(field).is_some())
}

/// Whether a line is the names `x` and `y`, in either order.
pub fn names_coordinates(line: Line) -> bool {
    let names: Vec<_> = sample(line).take(3).collect();
    matches!(names[..], [b"x" | b"X", b"y" | b"Y"] | [b"y" | b"Y", b"x" | b"X"])
}

/// Whether a line has only separators, which is how a spreadsheet saves an empty row.
pub fn is_empty_row(line: Line) -> bool {
    line.text.iter().all(|&byte| is_padding(byte) || byte == b'"')
}

/// The first fields of a line that are filled, by its own separator.
fn sample(line: Line<'_>) -> impl Iterator<Item = &[u8]> {
    Separator::of(line).fields(line).filter(|field| !field.is_empty()).take(SAMPLE)
}

/// Whether most of the first fields are cells. On a tie the first field decides: `0,x` is a row,
/// and `Generation 0` is not.
fn is_mostly_cells<'a>(fields: impl Iterator<Item = &'a [u8]>) -> bool {
    let mut votes = 0;
    for (at, field) in fields.take(SAMPLE).enumerate() {
        let weight = if at == 0 { 3 } else { 2 };
        votes += if cell(field).is_some() { weight } else { -weight };
    }
    votes > 0
}

/// Whether a line of numbers is a heading of the `next` one, and no row.
fn is_numeric_heading(line: Line, next: Option<Line>) -> bool {
    let count = |line| Separator::of(line).fields(line).count();
    let is_one_short = next.is_some_and(|next| count(line) + 1 == count(next));
    let has_index = is_one_short || (has_corner(line) && !next.is_some_and(has_corner));
    // `0` and `0,1` are rows of cells, unless the next row has an index.
    let fewest_columns = if is_one_short {
        2
    } else if has_index {
        1
    } else {
        3
    };
    is_numbering(line, fewest_columns) || (size_in(line).is_some() && next.is_some())
}

/// Whether a line's first field is empty.
fn has_corner(line: Line) -> bool {
    Separator::of(line).fields(line).next().is_some_and(<[u8]>::is_empty)
}

/// The size that a line gives, unless it could be a row of cells or the numbers of two columns.
fn size_in(line: Line) -> Option<[i128; 2]> {
    let [a, b] = prose::size_in(line)?;
    if a.min(b) == 0 || a.max(b) == 1 || line.starts_with(b',') {
        return None;
    }
    Some([a, b])
}

/// Whether a line numbers at least the `fewest` columns: from 0, or after a corner from 1.
fn is_numbering(line: Line, fewest: usize) -> bool {
    let separator = Separator::of(line);
    let names = separator.fields(line).skip(has_corner(line).into());
    let counts = |first, fewest: usize| {
        (first..).zip(names.clone()).all(|(at, name)| number::integer(name) == Some(at))
            && names.clone().nth(fewest - 1).is_some()
    };
    separator != Separator::Nothing && (counts(0, fewest) || (has_corner(line) && counts(1, 2)))
}
