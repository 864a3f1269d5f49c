//! Tables of 0 and 1, or of `x` and `y`, as spreadsheets, pandas, R and numpy save them.

mod fields;
mod layout;
mod write;

pub(super) use fields::cell;
pub(super) use layout::{is_cells, is_row, names_coordinates};
pub(super) use write::RowWriter;
pub use write::{check, length, write};

use crate::error::{Code, Error, Result, quote};
use crate::format::pasted::{picture, prose};
use crate::format::shared::document::{AS_COORDINATES, Content, Document, Settings, invalid};
use crate::format::shared::lines::{Line, Lines};
use crate::format::shared::number;
use crate::geometry::{Point, Rect};
use crate::pattern::{Grid, GridBuilder, Tree, TreeBuilder};
use fields::{Separator, has_empty_end, is_failed_formula};
use layout::{Layout, is_empty_row};

pub(super) fn read(lines: Lines, mut settings: Settings) -> Result<Document> {
    let layout = Layout::find(lines.clone())?;
    if layout.names.is_some_and(names_coordinates) {
        return Ok(Document { content: Content::List(read_points(lines, &layout)?), settings });
    }
    let board = read_board(lines, &layout)?;
    if let Some((line, [a, b])) = layout.size {
        let (rows, columns) = (board.height() as i128, board.width() as i128);
        if [a, b] != [rows, columns] && [b, a] != [rows, columns] {
            let error = line.locate(invalid(format!(
                "The heading gives the size as {a} by {b}, but the table has {rows} rows of {columns}."
            )));
            return Err(with_advice(error, columns == 2));
        }
        layout.title.map_or(Ok(()), |title| prose::read_counter(title, &mut settings))?;
    }
    Ok(Document { content: Content::Board(board), settings })
}

fn read_board(lines: Lines, layout: &Layout) -> Result<Grid> {
    let mut rows = GridBuilder::new(lines.budget);
    let (mut has_dead_cell, mut has_live_cell, mut first_gap) = (false, false, None);
    let tabs_count = layout.separator == Separator::Mark(b'\t') || layout.width == 1;
    let outcome = lines.read_each(|line| {
        if line.starts_with(b'#') {
            return skip_comment(line, layout);
        }
        let (is_empty, is_heading) = (is_empty_row(line), line.number < layout.first_row);
        if !has_dead_cell && (is_empty || !is_heading) && has_empty_end(line, tabs_count) {
            first_gap.get_or_insert(line.number);
        }
        if is_empty || is_heading {
            return Ok(());
        }
        for (column, field) in layout.columns(line).skip(layout.has_index.into()) {
            let live = match cell(field) {
                Some(live) => live,
                None if !has_live_cell && is_dots_and_zeros(line) => {
                    return Err(picture::not_a_row(line.text, false));
                }
                None => return Err(invalid_cell(column, field, layout)),
            };
            (has_dead_cell, has_live_cell) = (has_dead_cell | !live, has_live_cell | live);
            rows.push(live.into(), 1)?;
        }
        rows.end_row()
    });
    // Empty rows and outer columns are padding, unless they are how this table shows dead cells.
    match first_gap.filter(|_| {
        !has_dead_cell && outcome.as_ref().err().is_none_or(|error| error.code.is_about_input())
    }) {
        Some(line) => Err(Code::InvalidCell
            .because("The table has empty fields. If they are dead cells, write them as 0.")
            .on_line(line)),
        None => outcome.map(|()| rows.finish()),
    }
}

fn read_points(lines: Lines, layout: &Layout) -> Result<Tree> {
    let mut cells = TreeBuilder::new(lines.budget);
    let y_is_first = layout.names.is_some_and(|names| {
        names
            .text
            .iter()
            .find(|mark| mark.is_ascii_alphabetic())
            .is_some_and(|name| b"yY".contains(name))
    });
    lines.read_each(|line| {
        if line.starts_with(b'#') {
            return skip_comment(line, layout);
        } else if line.number < layout.first_row || is_empty_row(line) {
            return Ok(());
        }
        let mut numbers = layout.fields(line).skip(layout.has_index.into()).map(number::integer);
        let [Some(Some(first)), Some(Some(second)), None] = std::array::from_fn(|_| numbers.next())
        else {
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

fn skip_comment(line: Line, layout: &Layout) -> Result<()> {
    match layout.fields(line).next().filter(|field| is_failed_formula(field)) {
        Some(field) => Err(Code::InvalidCell
            .because(format!("Column 1 has {}. Mend the formula in the sheet.", quote(field)))),
        None => Ok(()),
    }
}

fn is_dots_and_zeros(line: Line) -> bool {
    line.text.contains(&b'.') && line.text.iter().all(|mark| b".0 ".contains(mark))
}

#[cold]
fn invalid_cell(column: usize, field: &[u8], layout: &Layout) -> Error {
    let error = Code::InvalidCell.because(match field {
        [] => format!("Column {column} is empty, but a cell is 0 or 1."),
        _ => format!("Column {column} has {}, but a cell is 0 or 1.", quote(field)),
    });
    if field.iter().any(u8::is_ascii_alphabetic) {
        return error.followed_by("If the line is a remark, start it with `#`.");
    }
    with_advice(error, layout.width == 2 && number::integer(field).is_some())
}

fn with_advice(error: Error, may_be_pairs: bool) -> Error {
    if may_be_pairs {
        error.followed_by(AS_COORDINATES).followed_by("Or head the table `x,y`.")
    } else {
        error
    }
}
