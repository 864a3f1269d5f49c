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

use start::{Shape, Start, is_value, skip_constructor, starts_a_row};
use tokens::Token::{Call, Close, Comma, End, Open, Semicolon, Word};
use tokens::{Tokens, after_comments};

use crate::budget::Budget;
use crate::cost;
use crate::error::{Code, Error, Result, quote};
use crate::format::json::{self, Rows};
use crate::format::shared::document::{AS_COORDINATES, invalid};
use crate::format::shared::lines::{self, span};
use crate::format::table;
use crate::pattern::{Grid, GridBuilder};

/// Whether the text starts, after any comments, with a brace that opens no matrix.
pub fn is_object(text: &[u8]) -> bool {
    after_comments(text).strip_prefix(b"{").is_some_and(|inside| !starts_a_row(Tokens::new(inside)))
}

/// The line on which a matrix starts, if one does.
pub fn first_line(text: &[u8], budget: &Budget) -> Result<Option<usize>> {
    Start::find(text, budget)?
        .map(|start| lines::number_at(text, start.tokens.here, budget))
        .transpose()
}

/// Reads a board that must be JSON. The outer error is about the syntax, and the inner one about
/// the cells.
pub fn read_json_array(text: &[u8], budget: &Budget) -> Result<Result<Rows>> {
    let (rows, length) = json::board::read(text, budget)?;
    let is_whole = length.is_some_and(|length| text[length..].trim_ascii().is_empty());
    if !is_whole {
        json::check_syntax(text, budget)?;
    }
    Ok(rows)
}

/// Reads a body that starts with a bracket: as JSON, which is the fast path, or else as a program's
/// matrix. The outer error is about the syntax, and the inner one about the cells.
pub fn read_array(text: &[u8], budget: &Budget) -> Result<Result<Rows>> {
    let fault = match read_json_array(text, budget) {
        Err(fault) if fault.code == Code::Malformed => fault,
        outcome => return outcome,
    };
    match read(text, budget) {
        Err(error) if error.code.is_about_input() && fault.cause.is_some() => Err(fault),
        Err(error) if error.code.is_about_input() => Err(Code::Malformed
            .because(format!("The input is neither JSON nor a program's matrix. {error}"))),
        board => Ok(board?.map(Rows::of_grid)),
    }
}

/// The outer error is about the syntax, and the inner one about the cells.
pub fn read(text: &[u8], budget: &Budget) -> Result<Result<Grid>> {
    let start = Start::find(text, budget)?.ok_or_else(|| {
        invalid("A matrix has rows in brackets, as in [[0,1],[1,0]], or `;` between its rows.")
            .on_line(1)
    })?;
    let (tokens, rows) = (start.tokens, GridBuilder::new(budget));
    let mut reader =
        Reader { text, budget, tokens, rows, has_commas: None, fault: None, row_length: 0 };
    let outcome = reader.read_statement(start);
    Ok(match reader.fault {
        // What is left out may be anything, so the syntax after it does not matter.
        Some(fault) if fault.code == Code::InvalidPattern => Err(fault),
        Some(fault) if fault.code == Code::InvalidCell && reader.row_length == 2 => {
            outcome.map(|()| Err(fault.followed_by(AS_COORDINATES)))?
        }
        fault => outcome.map(|()| fault.map_or_else(|| Ok(reader.rows.finish()), Err))?,
    })
}

struct Reader<'a> {
    text: &'a [u8],
    budget: &'a Budget,
    tokens: Tokens<'a>,
    rows: GridBuilder,
    /// Commas are everywhere or nowhere, since one that is missing may have been a cell.
    has_commas: Option<bool>,
    /// The cells in the latest row, right or wrong.
    row_length: usize,
    /// The first thing wrong with the cells. Broken syntax after it is reported first, as in JSON.
    fault: Option<Error>,
}

impl<'a> Reader<'a> {
    fn read_statement(&mut self, start: Start) -> Result<()> {
        if start.others > 0 {
            return Err(self.locate(invalid(
                "The matrix is inside other brackets. Send it alone, or in a valid JSON object.",
            )));
        }
        if let Some(operation) = start.operation {
            let detail =
                format!("{} may change the matrix. Send the matrix alone.", quote(operation));
            return Err(self.locate(invalid(detail)));
        }
        match start.shape {
            Shape::Nested(b'}') if self.tokens.current == Open(b')') => {
                return Err(self.locate(invalid(
                    "A set of tuples is not a matrix. If they are live cells, send them in `cells`.",
                )));
            }
            Shape::Nested(bracket) => self.read_list(bracket, Self::read_row)?,
            Shape::Printed => self.read_printed_rows()?,
            Shape::Flat => self.read_flat_rows()?,
        }
        let (rows, columns) = (self.rows.position().1 as i128, self.rows.width() as i128);
        let declared = (start.declared[0].unwrap_or(rows), start.declared[1].unwrap_or(columns));
        if declared != (rows, columns) {
            self.note(Code::NotRectangular.because(format!(
                "The matrix is declared as {} by {}, but lists {rows} by {columns}. Write out every cell.",
                declared.0, declared.1
            )));
        }
        self.read_end(start.calls)
    }

    /// Passes items, and the `bracket` after them.
    fn read_list(&mut self, bracket: u8, read_item: fn(&mut Self) -> Result<()>) -> Result<()> {
        while !self.tokens.take(Close(bracket)) {
            self.refuse_an_ellipsis()?;
            read_item(self)?;
            let (before, has_comma) = (self.tokens, self.tokens.take(Comma));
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
        Err(self.fault.insert(fault).clone())
    }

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

    /// One row alone is more likely a flat list.
    fn read_printed_rows(&mut self) -> Result<()> {
        for count in 1.. {
            self.read_row()?;
            self.tokens.take(Comma);
            if count > 1 && self.tokens.current != Open(b']') {
                break;
            }
        }
        Ok(())
    }

    fn read_row(&mut self) -> Result<()> {
        skip_constructor(&mut self.tokens);
        let (start, Open(bracket)) = (self.tokens, self.tokens.current) else {
            return Err(self.unexpected("a row in brackets"));
        };
        self.tokens.advance();
        self.row_length = 0;
        self.read_list(bracket, Self::read_cell)?;
        self.end_row(start)
    }

    fn end_row(&mut self, start: Tokens<'a>) -> Result<()> {
        self.budget.spend(cost::read::TOKEN)?;
        if self.fault.is_some() {
            return Ok(());
        }
        let y = self.rows.position().1;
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
        match table::cell(word) {
            _ if self.fault.is_some() => {}
            Some(live) => self.rows.push(live.into(), 1)?,
            None => {
                let ((x, y), found) = (self.rows.position(), quote(word));
                let detail = format!("Row {y}, column {x} is {found}, but a cell is 0 or 1.");
                self.note(Code::InvalidCell.because(detail));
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
        _ = self.tokens.take(Semicolon) || self.tokens.take(Comma);
        if self.tokens.current == End {
            return Ok(());
        }
        let detail = format!("{} follows the matrix. Send the matrix alone.", self.rest_of_line());
        Err(self.locate(invalid(detail)))
    }

    fn note(&mut self, fault: Error) {
        if self.fault.is_none() {
            self.fault = Some(self.locate(fault));
        }
    }

    fn unexpected(&self, wanted: &str) -> Error {
        self.locate(invalid(match self.tokens.current {
            End => "The matrix ends early. Is it cut short?".into(),
            _ => format!("The matrix needs {wanted} where it has {}.", self.rest_of_line()),
        }))
    }

    fn rest_of_line(&self) -> String {
        let here = self.tokens.here;
        quote(&here[..span(here, |byte| !matches!(byte, b'\n' | b'\r'))])
    }

    fn locate(&self, error: Error) -> Error {
        lines::locate(self.text, self.tokens.here, error, self.budget)
    }
}
