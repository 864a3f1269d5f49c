//! Naming the format of a text. No reader is tried, and the name is final.

use crate::budget::Budget;
use crate::error::Result;
use crate::format::named::{self, NamedPattern};
use crate::format::pasted::{matrix, picture, prose};
use crate::format::shared::lines::{Line, Lines};
use crate::format::{apgcode, npy, pbm, rle, table};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Npy,
    Pbm,
    Object,
    /// A matrix with nothing before it, in JSON or as a program spells it.
    Array,
    Rle,
    Macrocell,
    Life105,
    Life106,
    MCell,
    BareRle,
    Matrix,
    Apgcode,
    Table,
    Picture,
    Name(&'static NamedPattern),
    Unknown,
}

/// The format, and the line that told it: by a signature, else a header, else the first row.
pub fn recognise(text: &[u8], budget: &Budget) -> Result<(Format, usize)> {
    let lines = Lines::new(text, budget);
    Ok(if npy::has_signature(text) {
        (Format::Npy, 0)
    } else if pbm::has_signature(text) {
        (Format::Pbm, 0)
    } else if starts_as_json(text) {
        (if text.trim_ascii_start()[0] == b'{' { Format::Object } else { Format::Array }, 0)
    } else if let Some(found) = by_header(lines.clone())? {
        found
    } else if matrix::is_object(text) {
        (Format::Object, 0)
    } else if matches!(text.trim_ascii_start(), [b'[' | b'{', ..]) {
        (Format::Array, 0)
    } else if rle::is_bare(lines.clone())? {
        (Format::BareRle, 0)
    } else {
        match by_first_row(text, lines)? {
            (Format::Unknown, _) => (named::find(text).map_or(Format::Unknown, Format::Name), 0),
            found => found,
        }
    })
}

/// Whether a file's bytes are not text, and so must reach their reader as they are.
pub fn is_binary(file: &[u8]) -> bool {
    npy::has_signature(file) || pbm::has_signature(file)
}

/// Whether the text starts with `{"`, or as a JSON board does. Such text has no wrapping or prose.
pub fn starts_as_json(text: &[u8]) -> bool {
    let mut marks = text.iter().filter(|byte| !byte.is_ascii_whitespace());
    matches!(
        [marks.next(), marks.next(), marks.next()],
        [Some(b'{'), Some(b'"'), _] | [Some(b'['), Some(b'['), Some(b'0'..=b'9' | b']')]
    )
}

/// The format that a line declares wherever it stands, even below prose.
pub fn declared_by(line: Line) -> Option<Format> {
    match line.directive("#Life") {
        Some(version) if version.starts_with(b"1.05") => Some(Format::Life105),
        Some(version) if version.starts_with(b"1.06") => Some(Format::Life106),
        _ if line.after("[M2]").is_some() => Some(Format::Macrocell),
        _ if line.after("#MCell ").is_some() => Some(Format::MCell),
        _ => rle::is_full_header(line).then_some(Format::Rle),
    }
}

fn by_header(lines: Lines) -> Result<Option<(Format, usize)>> {
    let mut is_first = true;
    for line in lines {
        let line = line?;
        if let Some(format) =
            declared_by(line).or((is_first && rle::is_header(line)).then_some(Format::Rle))
        {
            return Ok(Some((format, line.number)));
        } else if is_first && rle::is_last_line(line) {
            break; // What follows the `!` of RLE is ignored.
        } else if line.has_content() && is_surely_a_row(line) {
            break; // A row is no prose.
        }
        is_first &= line.is_blank_or_comment();
    }
    Ok(None)
}

fn is_surely_a_row(line: Line) -> bool {
    rle::starts_a_row(line) || picture::has_both_states(line) || table::is_cells(line)
}

/// A size, an underline or a lone letter may head more than one format, so a later row wins.
fn by_first_row(text: &[u8], lines: Lines) -> Result<(Format, usize)> {
    let (budget, mut guess) = (lines.budget, (Format::Unknown, 0));
    let (mut may_be_a_matrix, mut has_size, mut has_block) = (true, false, false);
    for line in lines {
        let line = line?;
        has_block |= line.directive("#P").is_some();
        let format = match () {
            _ if picture::is_row(line) && has_block => Format::Life105,
            _ if picture::is_row(line) => Format::Picture,
            _ if line.is_blank_or_comment() => continue,
            _ if line.text.iter().any(|byte| b"[({".contains(byte))
                && std::mem::take(&mut may_be_a_matrix)
                && let Some(first_line) = matrix::first_line(text, budget)? =>
            {
                return Ok((Format::Matrix, first_line));
            }
            _ if apgcode::resembles(line.text) => Format::Apgcode,
            _ if table::is_row(line) || table::names_coordinates(line) => Format::Table,
            _ if rle::starts_a_row(line) => Format::BareRle,
            _ => continue,
        };
        let is_size = prose::size_in(line).is_some() && !std::mem::replace(&mut has_size, true);
        if !is_size && !prose::is_underline(line) && !matches!(line.text, b"x" | b"X") {
            return Ok((format, line.number));
        }
        guess = (format, line.number);
    }
    Ok(guess)
}
