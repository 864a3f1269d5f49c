//! Naming the format of a text. No reader is tried, and the name is final.

use crate::budget::Budget;
use crate::error::Result;
use crate::format::named::{self, NamedPattern};
use crate::format::pasted::declaration::{DeclaredFormat, declared_by};
use crate::format::pasted::{matrix, picture, prose};
use crate::format::shared::lines::{Line, Lines};
use crate::format::{apgcode, json, npy, pbm, rle, table};

/// The format of an input, which decides its reader.
#[derive(Clone, Copy, PartialEq)]
pub enum InputFormat {
    Npy,
    Pbm,
    /// A JSON object.
    Object,
    /// A matrix with nothing before it, in JSON or as a program spells it.
    Array,
    /// A file with a line that names its format, or an RLE file with a header.
    Declared(DeclaredFormat),
    /// RLE with no header.
    BareRle,
    /// A program's matrix after other text, such as the name of its variable.
    Matrix,
    Apgcode,
    Table,
    Picture,
    Name(&'static NamedPattern),
    Unknown,
}

/// The format of a text, and the line that showed it.
#[derive(Clone, Copy)]
pub struct Recognised {
    pub format: InputFormat,
    /// The number of the header or of the first row. It is 0 if no one line showed the format.
    pub line: usize,
}

/// Tells the format of a text by its signature, else by a header, else by its first row.
pub fn recognise(text: &[u8], budget: &Budget) -> Result<Recognised> {
    let lines = Lines::new(text, budget);
    let start = text.trim_ascii_start();
    let format = if npy::has_signature(text) {
        InputFormat::Npy
    } else if pbm::has_signature(text) {
        InputFormat::Pbm
    } else if json::starts_as_json(text) {
        if start.starts_with(b"{") { InputFormat::Object } else { InputFormat::Array }
    } else if let Some(recognised) = by_header(lines.clone())? {
        return Ok(recognised);
    } else if matrix::is_object(text) {
        InputFormat::Object
    } else if matches!(start, [b'[' | b'{', ..]) {
        InputFormat::Array
    } else if rle::is_bare(lines.clone())? {
        InputFormat::BareRle
    } else if let Some(recognised) = by_first_row(text, lines)? {
        return Ok(recognised);
    } else if let Some(pattern) = named::find(text) {
        InputFormat::Name(pattern)
    } else {
        InputFormat::Unknown
    };
    Ok(Recognised { format, line: 0 })
}

/// The format that a header declares, if there is one above the first row.
fn by_header(lines: Lines) -> Result<Option<Recognised>> {
    // Whether only blank lines and comments have come so far.
    let mut is_first = true;
    for line in lines {
        let line = line?;
        let mut declared = declared_by(line);
        if declared.is_none() && is_first && rle::is_header(line) {
            declared = Some(DeclaredFormat::Rle);
        }
        if let Some(declared) = declared {
            let format = InputFormat::Declared(declared);
            return Ok(Some(Recognised { format, line: line.number }));
        }
        if is_first && rle::is_last_line(line) {
            break; // What follows the `!` of RLE is ignored.
        }
        if line.has_content() && is_surely_a_row(line) {
            break; // A row is no prose.
        }
        is_first &= line.is_blank_or_comment();
    }
    Ok(None)
}

fn is_surely_a_row(line: Line) -> bool {
    rle::starts_a_row(line) || picture::has_both_states(line) || table::is_cells(line)
}

/// The format of the first line that is a row of some format.
///
/// A size, an underline or a lone `x` may head more than one format. Such a line decides only if no
/// row follows it.
fn by_first_row(text: &[u8], lines: Lines) -> Result<Option<Recognised>> {
    let budget = lines.budget;
    let mut guess = None;
    let mut has_sought_a_matrix = false;
    let mut has_size = false;
    let mut has_life_105_block = false;
    for line in lines {
        let line = line?;
        has_life_105_block |= line.directive("#P").is_some();
        let is_a_picture_row = picture::is_row(line);
        if !is_a_picture_row && line.is_blank_or_comment() {
            continue;
        }
        if !is_a_picture_row && !has_sought_a_matrix && has_an_opening_bracket(line) {
            // The search covers the whole text, so once is enough.
            has_sought_a_matrix = true;
            if let Some(first_line) = matrix::first_line(text, budget)? {
                return Ok(Some(Recognised { format: InputFormat::Matrix, line: first_line }));
            }
        }
        let format = if is_a_picture_row && has_life_105_block {
            InputFormat::Declared(DeclaredFormat::Life105)
        } else if is_a_picture_row {
            InputFormat::Picture
        } else if apgcode::resembles(line.text) {
            InputFormat::Apgcode
        } else if table::is_row(line) || table::names_coordinates(line) {
            InputFormat::Table
        } else if rle::starts_a_row(line) {
            InputFormat::BareRle
        } else {
            continue;
        };
        let recognised = Recognised { format, line: line.number };
        let is_size = !has_size && prose::size_in(line).is_some();
        has_size |= is_size;
        let may_be_a_heading =
            is_size || prose::is_underline(line) || matches!(line.text, b"x" | b"X");
        if !may_be_a_heading {
            return Ok(Some(recognised));
        }
        guess = Some(recognised);
    }
    Ok(guess)
}

fn has_an_opening_bracket(line: Line) -> bool {
    line.text.iter().any(|byte| b"[({".contains(byte))
}
