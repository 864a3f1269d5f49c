//! A matrix in brackets, as a program prints or declares it.
//!
//! ```text
//! int[][] board = {{0, 1}, {1, 0}};      array([[0., 1.],      [[0 1]      [0, 1]      [0 1; 1 0]
//!                                               [1., 0.]])      [1 0]]     [1, 0]
//! ```
//!
//! Anything may name the matrix. Code that could change it, such as `np.pad(` or `.T`, is refused.

mod start;
mod tokens;

use start::{DeclaredSize, MatrixStart, RowStyle, is_value, skip_constructor, starts_a_row};
use tokens::Token::{Call, Close, Comma, End, Open, Semicolon, Word};
use tokens::{Tokens, after_comments};

use crate::budget::Budget;
use crate::cost;
use crate::error::{Code, Error, Result, quote};
use crate::format::json::{Object, Rows};
use crate::format::shared::cell::cell;
use crate::format::shared::document::{AS_COORDINATES, invalid};
use crate::format::shared::lines::{self, span};
use crate::pattern::{Grid, GridBuilder};

/// A matrix whose syntax is right.
pub struct Matrix {
    /// The board, or the first fault of its cells or rows.
    pub cells: Result<Grid>,
}

/// Whether the text starts, after any comments, with a brace that opens no matrix.
pub fn is_object(text: &[u8]) -> bool {
    let Some(inside) = after_comments(text).strip_prefix(b"{") else { return false };
    !starts_a_row(Tokens::new(inside))
}

/// The number of the line on which a matrix starts, if one does.
pub fn first_line(text: &[u8], budget: &Budget) -> Result<Option<usize>> {
    let Some(start) = MatrixStart::find(text, budget)? else { return Ok(None) };
    lines::number_at(text, start.tokens.here, budget).map(Some)
}

/// Reads a body that starts with a bracket, as an object with only a `board`. The body is read as
/// JSON, which is the fast path, or else as a program's matrix.
pub fn read_array(text: &[u8], budget: &Budget) -> Result<Object> {
    let json_error = match Object::read_array(text, budget) {
        Err(error) if error.code == Code::Malformed => error,
        outcome => return outcome,
    };
    match read(text, budget) {
        Ok(matrix) => Ok(Object::of_board(matrix.cells.map(Rows::of_grid))),
        Err(error) if !error.code.is_about_input() => Err(error),
        Err(_) if json_error.cause.is_some() => Err(json_error),
        Err(error) => Err(Code::Malformed
            .because(format!("The input is neither JSON nor a program's matrix. {error}"))),
    }
}

/// Reads a program's matrix. This fails only if the syntax is wrong, or the budget runs out.
pub fn read(text: &[u8], budget: &Budget) -> Result<Matrix> {
    let Some(start) = MatrixStart::find(text, budget)? else {
        let detail = "A matrix has rows in brackets, as in [[0,1],[1,0]], or `;` between its rows.";
        return Err(invalid(detail).on_line(1));
    };
    let mut reader = MatrixReader {
        text,
        budget,
        tokens: start.tokens,
        rows: GridBuilder::new(budget),
        has_commas: None,
        row_length: 0,
        fault: None,
    };
    let syntax = reader.read_statement(start);
    let Some(mut fault) = reader.fault else {
        syntax?;
        return Ok(Matrix { cells: Ok(reader.rows.finish()) });
    };
    // What an ellipsis leaves out may be anything, so the syntax after one does not matter.
    let is_an_ellipsis = fault.code == Code::InvalidPattern;
    if !is_an_ellipsis {
        syntax?;
    }
    if fault.code == Code::InvalidCell && reader.row_length == 2 {
        fault = fault.followed_by(AS_COORDINATES);
    }
    Ok(Matrix { cells: Err(fault) })
}

/// A matrix whose rows are being read.
struct MatrixReader<'a> {
    text: &'a [u8],
    budget: &'a Budget,
    tokens: Tokens<'a>,
    rows: GridBuilder,
    /// Whether commas separate the items. They must be everywhere or nowhere, since a missing one
    /// may have been a cell.
    has_commas: Option<bool>,
    /// The number of cells in the latest row, right or wrong.
    row_length: usize,
    /// The first thing wrong with the cells. Broken syntax after it is reported first, as in JSON.
    fault: Option<Error>,
}

impl<'a> MatrixReader<'a> {
    /// Reads from the first row to the end of the text.
    fn read_statement(&mut self, start: MatrixStart) -> Result<()> {
        if start.other_brackets > 0 {
            return Err(self.locate(invalid(
                "The matrix is inside other brackets. Send it alone, or in a valid JSON object.",
            )));
        }
        if let Some(operation) = start.operation {
            let detail =
                format!("{} may change the matrix. Send the matrix alone.", quote(operation));
            return Err(self.locate(invalid(detail)));
        }
        match start.style {
            RowStyle::Nested(b'}') if self.tokens.current == Open(b')') => {
                return Err(self.locate(invalid(
                    "A set of tuples is not a matrix. If they are live cells, send them in `cells`.",
                )));
            }
            RowStyle::Nested(bracket) => self.read_list(bracket, Self::read_row)?,
            RowStyle::Printed => self.read_printed_rows()?,
            RowStyle::Flat => self.read_flat_rows()?,
        }
        self.check_size(start.declared);
        self.read_end(start.calls)
    }

    /// Notes a fault if the rows that were read are not of the declared size.
    fn check_size(&mut self, declared: DeclaredSize) {
        let (_, rows) = self.rows.position();
        let rows = rows as i128;
        let columns = self.rows.width() as i128;
        let declared_rows = declared.rows.unwrap_or(rows);
        let declared_columns = declared.columns.unwrap_or(columns);
        if declared_rows != rows || declared_columns != columns {
            self.note(Code::NotRectangular.because(format!(
                "The matrix is declared as {declared_rows} by {declared_columns}, but lists {rows} \
                 by {columns}. Write out every cell."
            )));
        }
    }

    /// Reads the items of a list, and the `bracket` that closes it.
    fn read_list(&mut self, bracket: u8, read_item: fn(&mut Self) -> Result<()>) -> Result<()> {
        while !self.tokens.take(Close(bracket)) {
            self.refuse_an_ellipsis()?;
            read_item(self)?;
            let before = self.tokens;
            let has_comma = self.tokens.take(Comma);
            let is_last = matches!(self.tokens.current, Close(_) | End);
            if !is_last && *self.has_commas.get_or_insert(has_comma) != has_comma {
                self.tokens = before;
                return Err(self.unexpected(if has_comma { "a blank" } else { "a comma" }));
            }
        }
        Ok(())
    }

    fn refuse_an_ellipsis(&mut self) -> Result<()> {
        let Word(b"..." | b"\xe2\x80\xa6") = self.tokens.current else { return Ok(()) };
        let fault = self.locate(invalid(
            "`...` stands for rows or columns that were left out. Print the whole matrix: in numpy, \
             with `print(board.tolist())`.",
        ));
        self.fault = Some(fault.clone());
        Err(fault)
    }

    /// Reads rows that end at a `;` or a line break, and the `]` after the last.
    fn read_flat_rows(&mut self) -> Result<()> {
        while !self.tokens.take(Close(b']')) {
            let start = self.tokens;
            self.row_length = 0;
            loop {
                self.refuse_an_ellipsis()?;
                self.read_cell()?;
                self.tokens.take(Comma);
                if self.tokens.take(Semicolon)
                    || self.tokens.starts_a_line
                    || self.tokens.current == Close(b']')
                {
                    break;
                }
            }
            self.end_row(start)?;
        }
        Ok(())
    }

    /// Reads rows with no brackets around them all. There must be two, since one row alone is more
    /// likely a flat list.
    fn read_printed_rows(&mut self) -> Result<()> {
        let mut count = 0;
        while count < 2 || self.tokens.current == Open(b']') {
            self.read_row()?;
            self.tokens.take(Comma);
            count += 1;
        }
        Ok(())
    }

    fn read_row(&mut self) -> Result<()> {
        skip_constructor(&mut self.tokens);
        let start = self.tokens;
        let Open(bracket) = start.current else {
            return Err(self.unexpected("a row in brackets"));
        };
        self.tokens.advance();
        self.row_length = 0;
        self.read_list(bracket, Self::read_cell)?;
        self.end_row(start)
    }

    /// Ends a row. If its length is wrong, the fault is noted at `start`, where the row began.
    fn end_row(&mut self, start: Tokens<'a>) -> Result<()> {
        self.budget.spend(cost::read::TOKEN)?;
        if self.fault.is_some() {
            return Ok(());
        }
        let (_, y) = self.rows.position();
        match self.rows.end_row() {
            Err(error) if error.code == Code::NotRectangular => {
                let end = std::mem::replace(&mut self.tokens, start);
                self.note(error.prefaced(&format!("Row {y}:")));
                self.tokens = end;
                Ok(())
            }
            ended => ended,
        }
    }

    fn read_cell(&mut self) -> Result<()> {
        self.budget.spend(cost::read::TOKEN)?;
        self.row_length += 1;
        let word = match self.tokens.current {
            Word(word) if is_value(word) => word,
            _ => return Err(self.unexpected("a cell, 0 or 1,")),
        };
        if self.fault.is_none() {
            match cell(word) {
                Some(live) => self.rows.push(live.into(), 1)?,
                None => {
                    let (x, y) = self.rows.position();
                    let found = quote(word);
                    let detail = format!("Row {y}, column {x} is {found}, but a cell is 0 or 1.");
                    self.note(Code::InvalidCell.because(detail));
                }
            }
        }
        self.tokens.advance();
        Ok(())
    }

    /// Passes the other arguments of the `calls` around the matrix, such as `dtype=int`.
    fn read_end(&mut self, mut calls: usize) -> Result<()> {
        let mut is_in_an_argument = false;
        while calls > 0 {
            match self.tokens.current {
                Comma => is_in_an_argument = true,
                Close(b')') => calls -= 1,
                Call | Open(b')') if is_in_an_argument => calls += 1,
                Word(_) if is_in_an_argument => {}
                _ => return Err(self.unexpected("`)`")),
            }
            self.tokens.advance();
        }
        if matches!(self.tokens.current, Semicolon | Comma) {
            self.tokens.advance();
        }
        if self.tokens.current == End {
            return Ok(());
        }
        let detail = format!("{} follows the matrix. Send the matrix alone.", self.rest_of_line());
        Err(self.locate(invalid(detail)))
    }

    /// Keeps a fault of the cells, at the current token, unless there is an earlier one.
    fn note(&mut self, fault: Error) {
        if self.fault.is_none() {
            self.fault = Some(self.locate(fault));
        }
    }

    /// The error for a token that is not the `wanted` one.
    fn unexpected(&self, wanted: &str) -> Error {
        self.locate(invalid(match self.tokens.current {
            End => "The matrix ends early. Is it cut short?".into(),
            _ => format!("The matrix needs {wanted} where it has {}.", self.rest_of_line()),
        }))
    }

    /// The line from the current token on, quoted for an error.
    fn rest_of_line(&self) -> String {
        let here = self.tokens.here;
        quote(&here[..span(here, |byte| !matches!(byte, b'\n' | b'\r'))])
    }

    /// Gives an error the line of the current token.
    fn locate(&self, error: Error) -> Error {
        lines::locate(self.text, self.tokens.here, error, self.budget)
    }
}
