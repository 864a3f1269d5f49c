//! Boards as people type and paste them.
//!
//! These forms have no signature. They are tried only on text that does not read as a file, so they
//! cannot change what any file means.

mod matrix;
mod picture;
mod title;
mod wrapping;

pub use matrix::check as check_matrix;
pub(super) use title::is_title;
pub use wrapping::unwrap;

use super::apgcode;
use super::document::{Content, Document, Settings};
use super::meter::Meter;
use crate::error::{Code, Error, Result};

/// `fault` is why the text is no file. It stands, unless a form here fits the text better.
pub(super) fn read(
    text: &[u8],
    settings: Settings,
    fault: Error,
    meter: &Meter,
) -> Result<Document> {
    if let Some(board) = matrix::read(text, meter)? {
        return Ok(Document { content: Content::Board(board?), settings });
    }
    let fault = match picture::read(text, settings.clone(), meter) {
        Ok(Some(document)) => return Ok(document),
        Err(error) if !error.code.is_about_input() || got_further(&error, &fault) => {
            return Err(error);
        }
        _ => fault,
    };
    Ok(Document { content: apgcode::read(text, meter)?.ok_or(fault)?, settings })
}

/// Whether one line is of a form that has no need of line breaks.
pub(super) fn is_whole(line: &[u8], meter: &Meter) -> bool {
    apgcode::resembles(meter.trim(line)) || matrix::resembles(line, meter)
}

/// On the same line, a table's more exact code wins.
fn got_further(error: &Error, than: &Error) -> bool {
    error.line > than.line || error.line == than.line && than.code == Code::InvalidPattern
}
