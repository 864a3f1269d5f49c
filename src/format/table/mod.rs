//! Tables of 0 and 1, or of `x` and `y`, as spreadsheets, pandas, R and numpy save them.

mod fields;
mod layout;
mod write;

pub(super) use layout::{is_cells, is_row, names_coordinates};
pub use write::{check, write};

use crate::error::{Code, Error, Result, quote};
use crate::format::pasted::{picture, prose};
use crate::format::shared::cell::cell;
use crate::format::shared::document::{AS_COORDINATES, Content, Document, Settings, invalid};
use crate::format::shared::lines::{Line, Lines};
use crate::format::shared::number;
use crate::geometry::{Point, Rect};
use crate::pattern::{Grid, GridBuilder, Tree, TreeBuilder};
use fields::{Separator, has_empty_end, is_failed_formula};
use layout::{SizeHeading, TableLayout, is_empty_row};

/// Reads a table: a list of cells if its columns are named `x` and `y`, and else a board.
pub(super) fn read(lines: Lines, mut settings: Settings) -> Result<Document> {
    let layout = TableLayout::find(lines.clone())?;
    if let Some(names) = layout.names
        && names_coordinates(names)
    {
        let cells = read_points(lines, &layout, names)?;
        return Ok(Document { content: Content::List(cells), settings });
    }
    let board = read_board(lines, &layout)?;
    if let Some(size) = layout.size {
        check_size(size, &board)?;
        if let Some(title) = size.title {
            prose::read_counter(title, &mut settings)?;
        }
    }
    Ok(Document { content: Content::Board(board), settings })
}

/// Refuses a board that is not of the size that its heading gives.
fn check_size(heading: SizeHeading, board: &Grid) -> Result<()> {
    let rows = board.height() as i128;
    let columns = board.width() as i128;
    if heading.sides == [rows, columns] || heading.sides == [columns, rows] {
        return Ok(());
    }
    let [a, b] = heading.sides;
    let error = heading.line.locate(invalid(format!(
        "The heading gives the size as {a} by {b}, but the table has {rows} rows of {columns}."
    )));
    Err(with_advice(error, columns == 2))
}

/// Reads a table of 0 and 1.
fn read_board(lines: Lines, layout: &TableLayout) -> Result<Grid> {
    let mut rows = GridBuilder::new(lines.budget);
    let mut has_dead_cell = false;
    let mut has_live_cell = false;
    // The first line that starts or ends with an empty field.
    let mut first_gap = None;
    let tabs_count = layout.separator == Separator::Mark(b'\t') || layout.width == 1;
    let outcome = lines.read_each(|line| {
        if line.starts_with(b'#') {
            return skip_comment(line, layout);
        }
        let is_empty = is_empty_row(line);
        let is_heading = line.number < layout.first_row;
        if !has_dead_cell && (is_empty || !is_heading) && has_empty_end(line, tabs_count) {
            first_gap.get_or_insert(line.number);
        }
        if is_empty || is_heading {
            return Ok(());
        }
        for (column, field) in layout.columns(line).skip(layout.has_index.into()) {
            let Some(live) = cell(field) else {
                if !has_live_cell && is_dots_and_zeros(line) {
                    return Err(picture::not_a_row(line.text, false));
                }
                return Err(invalid_cell(column, field, layout));
            };
            has_dead_cell |= !live;
            has_live_cell |= live;
            rows.push(live.into(), 1)?;
        }
        rows.end_row()
    });
    // Empty rows and outer columns are padding, unless they are how this table shows dead cells.
    let was_stopped = outcome.as_ref().is_err_and(|error| !error.code.is_about_input());
    if let Some(line) = first_gap
        && !has_dead_cell
        && !was_stopped
    {
        let detail = "The table has empty fields. If they are dead cells, write them as 0.";
        return Err(Code::InvalidCell.because(detail).on_line(line));
    }
    outcome?;
    Ok(rows.finish())
}

/// Reads a table of the x and y of live cells, whose columns have these `names`.
fn read_points(lines: Lines, layout: &TableLayout, names: Line) -> Result<Tree> {
    let mut cells = TreeBuilder::new(lines.budget);
    let first_name = names.text.iter().find(|mark| mark.is_ascii_alphabetic());
    let y_is_first = matches!(first_name, Some(b'y' | b'Y'));
    lines.read_each(|line| {
        if line.starts_with(b'#') {
            return skip_comment(line, layout);
        }
        if line.number < layout.first_row || is_empty_row(line) {
            return Ok(());
        }
        let fields = layout.fields(line).skip(layout.has_index.into());
        let Some([first, second]) = number::two_integers(fields) else {
            let detail =
                format!("{} is not two integers, the x and y of a live cell.", quote(line.text));
            return Err(Code::InvalidCell.because(detail));
        };
        let cell = if y_is_first { Point::new(second, first) } else { Point::new(first, second) };
        Rect::new(cell, 1, 1).in_range().map_err(|error| error.on_line(line.number))?;
        cells.add_cell(cell)
    })?;
    cells.finish()
}

/// Accepts a `#` line as a comment, unless it is a row that starts with a spreadsheet's error.
fn skip_comment(line: Line, layout: &TableLayout) -> Result<()> {
    let first = layout.fields(line).next().unwrap_or_default();
    if is_failed_formula(first) {
        let detail = format!("Column 1 has {}. Mend the formula in the sheet.", quote(first));
        return Err(Code::InvalidCell.because(detail));
    }
    Ok(())
}

/// Whether a line looks like a row of a picture that was typed with `0` for `O`.
fn is_dots_and_zeros(line: Line) -> bool {
    line.text.contains(&b'.') && line.text.iter().all(|mark| b".0 ".contains(mark))
}

#[cold]
fn invalid_cell(column: usize, field: &[u8], layout: &TableLayout) -> Error {
    let error = Code::InvalidCell.because(match field {
        [] => format!("Column {column} is empty, but a cell is 0 or 1."),
        _ => format!("Column {column} has {}, but a cell is 0 or 1.", quote(field)),
    });
    if field.iter().any(u8::is_ascii_alphabetic) {
        return error.followed_by("If the line is a remark, start it with `#`.");
    }
    with_advice(error, layout.width == 2 && number::integer(field).is_some())
}

/// Adds advice on how to send coordinates, if the rows `may_be_pairs` of them.
fn with_advice(error: Error, may_be_pairs: bool) -> Error {
    if may_be_pairs {
        error.followed_by(AS_COORDINATES).followed_by("Or head the table `x,y`.")
    } else {
        error
    }
}
