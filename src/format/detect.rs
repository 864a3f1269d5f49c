//! Telling the format of a file from its content.

use super::document::{Document, Settings, invalid};
use super::lines::{Line, lines};
use super::{life, macrocell, plaintext, rle, table, text};
use crate::budget::Budget;
use crate::error::{Result, quote};

type Reader = fn(&[u8], Settings, &Budget) -> Result<Document>;

pub fn read_file(text: &[u8], settings: Settings, budget: &Budget) -> Result<Document> {
    let text = text::without_bom(text);
    reader_for(text, budget)?(text, settings, budget)
}

/// Whether one line is a whole file, so that it cannot have lost any line breaks that mattered.
pub fn is_headerless_rle(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    line.ends_with(b"!")
        && !line.starts_with(b"#")
        && !line.starts_with(b"!")
        && !line.contains(&b'=')
}

fn reader_for(text: &[u8], budget: &Budget) -> Result<Reader> {
    let (mut first, mut last) = (None::<Line>, None::<Line>);
    let (mut has_blocks, mut has_bang_comment, mut has_dollar, mut ends_in_bang) =
        (false, false, false, false);
    for line in lines(text, budget) {
        let line = line?;
        if first.is_none() {
            if line.after("[M2]").is_some() {
                return Ok(macrocell::read);
            } else if line.directive("#Life") == Some(b"1.05") {
                return Ok(life::read_blocks);
            } else if line.directive("#Life") == Some(b"1.06") {
                return Ok(life::read_points);
            } else if rle::is_header(line) {
                return Ok(rle::read);
            }
            has_bang_comment |= line.starts_with(b'!');
        }
        has_blocks |= line.directive("#P").is_some();
        if line.starts_with(b'!') {
            ends_in_bang = true;
        } else if !line.text.is_empty() && !line.starts_with(b'#') {
            has_dollar |= line.text.contains(&b'$');
            ends_in_bang = line.text.ends_with(b"!");
            (first, last) = (first.or(Some(line)), Some(line));
        }
    }
    let (Some(first), Some(last)) = (first, last) else {
        return Err(invalid("The file has no cells: it is empty, or holds only comments."));
    };
    let is_picture = |line: Line| line.text.iter().all(|&mark| plaintext::cell(mark).is_some());
    if has_bang_comment || is_picture(first) && !has_dollar && !last.text.ends_with(b"!") {
        Ok(if has_blocks { life::read_blocks } else { plaintext::read })
    } else if ends_in_bang || has_dollar && !table::is_row(last) {
        Ok(rle::read)
    } else if table::has_row(text, budget)? {
        Ok(table::read)
    } else if first.text.starts_with(b".") || is_picture(last) {
        Ok(plaintext::read)
    } else {
        let hint = if first.text.contains(&0) { " If it is UTF-16, save it as UTF-8." } else { "" };
        Err(first.locate(invalid(format!(
            "{} is not the start of a pattern. Send JSON, RLE, plaintext, Life 1.05 or 1.06, \
             macrocell, or a table of 0 and 1.{hint}",
            quote(first.text)
        ))))
    }
}
