//! Where a table's rows begin, how they are written, and what the lines above them say.
//!
//! A first row with a mistake in it must not pass for a heading. So a line that could be either
//! counts as a row, and its mistake is reported.

use super::fields::{Separator, cell, is_lookalike, is_padding, is_symbol, is_value};
use crate::error::{Code, Result};
use crate::format::pasted::prose;
use crate::format::shared::document::invalid;
use crate::format::shared::lines::{Line, Lines, span, words};
use crate::format::shared::number;

/// The kind of a line is judged from at most this many fields.
const SAMPLE: usize = 100;

pub struct Layout<'a> {
    /// It is taken from a row, since titles may be punctuated differently.
    pub separator: Separator,
    /// The number of empty columns on the left, and of filled ones, with any index.
    margin: usize,
    pub width: usize,
    /// The number of the first line that is no heading.
    pub first_row: usize,
    pub has_index: bool,
    /// The last heading, which may name the columns; and a size, with the heading before it.
    pub names: Option<Line<'a>>,
    pub size: Option<(Line<'a>, [i128; 2])>,
    pub title: Option<Line<'a>>,
}

impl<'a> Layout<'a> {
    pub fn find(lines: Lines<'a>) -> Result<Self> {
        let mut rows = lines.clone();
        let (mut first, mut second) = (rows.first(is_row)?, rows.first(is_row)?);
        let lists_points = lines
            .clone()
            .first(|line| is_row(line) || names_coordinates(line))?
            .is_some_and(names_coordinates);
        // A size, or the numbers of the columns, look like a row.
        let numbers = first.filter(|&line| !lists_points && is_numeric_heading(line, second));
        if numbers.is_some() {
            (first, second) = (second, rows.first(is_row)?);
        }
        let mut layout = Self::of_rows(first, second.or(first));
        if first.is_none() && !lists_points {
            return Err(invalid("The table has headings, but no rows of 0 and 1.")
                .on_line(numbers.map_or(1, |line| line.number)));
        }

        let mut below = lines;
        while let Some(line) = below.first(|line| line.has_content() && !is_empty_row(line))? {
            let is_numbers = numbers.is_some_and(|numbers| numbers.number == line.number);
            if !is_numbers && (line.number >= layout.first_row || !layout.is_title(line)) {
                layout.first_row = line.number;
                break;
            } else if !is_numbers && layout.has_a_row_in(line) {
                return Err(prose::holds_a_row(line));
            } else if let Some(size) = size_in(line).filter(|_| is_numbers) {
                (layout.size, layout.title) = (Some((line, size)), layout.names.take());
            } else if !line.text.iter().all(|mark| b"-=:| ".contains(mark))
                || !line.text.contains(&b'|')
            {
                layout.names = Some(line);
            }
        }
        if let Some((names, first)) = layout.names.zip(first) {
            layout.has_index =
                layout.has_an_index(names, first, below).map_err(|error| names.locate(error))?;
        }
        Ok(layout)
    }

    fn of_rows(first: Option<Line>, second: Option<Line>) -> Self {
        let separator = first.map_or(Separator::Blanks, Separator::of);
        let margin = |row| separator.fields(row).take_while(|field| field.is_empty()).count();
        // Two rows must agree on the margin, since an empty field in one may be a missing cell.
        let margin = first.map_or(0, margin).min(second.map_or(0, margin));
        let width = first.map_or(0, |first| separator.fields(first).count() - margin);
        let first_row = first.map_or(usize::MAX, |first| first.number);
        Self {
            separator,
            margin,
            width,
            first_row,
            has_index: false,
            names: None,
            size: None,
            title: None,
        }
    }

    /// Each field with its column, from 1.
    pub fn columns<'t>(
        &self,
        line: Line<'t>,
    ) -> impl Iterator<Item = (usize, &'t [u8])> + Clone + use<'t> {
        let (columns, margin) = ((1..).zip(self.separator.fields(line)), self.margin);
        columns.skip_while(move |&(column, field)| column <= margin && field.is_empty())
    }

    pub fn fields<'t>(&self, line: Line<'t>) -> impl Iterator<Item = &'t [u8]> + Clone + use<'t> {
        self.columns(line).map(|(_, field)| field)
    }

    /// Whether a line is words or an underline, and could not be a row with mistakes in it.
    fn is_title(&self, line: Line) -> bool {
        let is_underline = line.text.windows(3).any(|marks| matches!(marks, b"---" | b"==="));
        let has_letter =
            line.text.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
        let (mut fields, count) = (self.fields(line), self.fields(line).count());
        let could_be_row = is_mostly_cells(fields.clone())
            || count == self.width && fields.clone().any(|field| cell(field).is_some())
            // One field alone is more likely a title, or the `x` with which R names a column.
            || (count > 1 || self.width == 1) && fields.all(|field| is_lookalike(field) || count > 1 && is_symbol(field));
        (is_underline || has_letter) && !sample(line).all(is_value) && !could_be_row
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
        words.filter(|word| !word.is_empty()).any(|word| {
            run = if cell(word).is_some() {
                run + 1
            } else {
                usize::from(self.width > 1 && ends_in_a_cell(word))
            };
            run >= self.width.max(1)
        })
    }

    /// Whether the first column is an index. A heading marks one with an empty first name, or by
    /// being one name short. `below` are the lines after the `first` row.
    fn has_an_index(&self, names: Line, first: Line, below: Lines) -> Result<bool> {
        let (count, is_numbering) = (self.fields(names).count(), is_numbering(names, 1));
        let has_corner = self.fields(names).next().is_some_and(<[u8]>::is_empty);
        if count + 1 == self.width && !has_corner && self.separator != Separator::Nothing {
            let (counts, has_a_cell, has_only_cells) = self.survey_first_column(first, below)?;
            let is_title =
                (count == 1 || self.separator == Separator::Blanks) && is_a_phrase(names, first);
            if names_coordinates(names) || !has_a_cell && !is_title || counts && !has_only_cells {
                return Ok(true);
            } else if counts && !is_title {
                return Err(invalid(
                    "This line has one name fewer than the rows have fields, so their first may be an \
                     index or a cell. Save the table without its index, or start a title with `#`.",
                ));
            }
        }
        let names_empty_columns =
            count > self.width && matches!(first.untrimmed, [.., b',' | b';' | b'\t']);
        if is_numbering && count != self.width || names_empty_columns {
            return Err(Code::NotRectangular.because(format!(
                "This line names {count} columns, but the first row fills {}. Give each name a \
                 column of cells.",
                self.width
            )));
        }
        Ok(count == self.width && has_corner)
    }

    /// Whether the first column counts up from 0 or 1, has any cell, and has nothing but cells.
    fn survey_first_column(&self, first: Line, mut below: Lines) -> Result<(bool, bool, bool)> {
        let label = |row| self.fields(row).next().unwrap_or_default();
        let mut next = number::integer(label(first)).filter(|start| (0..=1).contains(start));
        let (mut row, mut has_a_cell, mut has_only_cells) = (Some(first), false, true);
        while let Some(label) = row.map(label) {
            next = next.filter(|&next| number::integer(label) == Some(next)).map(|next| next + 1);
            has_a_cell |= cell(label).is_some();
            has_only_cells &= cell(label).is_some();
            row = below.first(|line| line.has_content() && !is_empty_row(line))?;
        }
        Ok((next.is_some(), has_a_cell, has_only_cells))
    }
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

/// A spreadsheet saves an empty row as a line of separators.
pub fn is_empty_row(line: Line) -> bool {
    line.text.iter().all(|&byte| is_padding(byte) || byte == b'"')
}

/// The first fields of a line that are filled, by its own separator.
fn sample(line: Line<'_>) -> impl Iterator<Item = &[u8]> {
    Separator::of(line).fields(line).filter(|field| !field.is_empty()).take(SAMPLE)
}

/// On a tie the first field decides: `0,x` is a row, and `Generation 0` is not.
fn is_mostly_cells<'a>(fields: impl Iterator<Item = &'a [u8]>) -> bool {
    let votes = fields.take(SAMPLE).enumerate().map(|(at, field)| {
        let weight = if at == 0 { 3 } else { 2 };
        if cell(field).is_some() { weight } else { -weight }
    });
    votes.sum::<i32>() > 0
}

/// Whether a line of numbers is a heading of the `next` one, and no row.
fn is_numeric_heading(line: Line, next: Option<Line>) -> bool {
    let count = |line| Separator::of(line).fields(line).count();
    let is_one_short = next.is_some_and(|next| count(line) + 1 == count(next));
    let has_index = is_one_short || has_corner(line) && !next.is_some_and(has_corner);
    // `0` and `0,1` are rows of cells, unless the next row has an index.
    let fewest = if has_index { 1 + usize::from(is_one_short) } else { 3 };
    is_numbering(line, fewest) || size_in(line).is_some() && next.is_some()
}

/// Whether a line's first field is empty.
fn has_corner(line: Line) -> bool {
    Separator::of(line).fields(line).next().is_some_and(<[u8]>::is_empty)
}

/// A size, unless it could be a row of cells or the numbers of two columns.
fn size_in(line: Line) -> Option<[i128; 2]> {
    prose::size_in(line).filter(|&[a, b]| a.min(b) > 0 && a.max(b) > 1 && !line.starts_with(b','))
}

/// Whether a line numbers at least the `fewest` columns: from 0, or after a corner from 1.
fn is_numbering(line: Line, fewest: usize) -> bool {
    let separator = Separator::of(line);
    let names = separator.fields(line).skip(has_corner(line).into());
    let counts = |first, fewest: usize| {
        (first..).zip(names.clone()).all(|(at, name)| number::integer(name) == Some(at))
            && names.clone().nth(fewest - 1).is_some()
    };
    separator != Separator::Nothing && (counts(0, fewest) || has_corner(line) && counts(1, 2))
}
