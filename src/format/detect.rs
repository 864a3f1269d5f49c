//! Telling the format of a file from its content.

use super::document::{Document, Settings, invalid};
use super::lines::{self, Line, lines};
use super::meter::Meter;
use super::{life, macrocell, pasted, pbm, plaintext, rle, table};
use crate::budget::Budget;
use crate::error::{Error, Result, quote};

type Reader = fn(&[u8], Settings, &Meter) -> Result<Document>;

pub fn read_file(text: &[u8], settings: Settings, budget: &Budget) -> Result<Document> {
    match read_saved(text, settings.clone(), budget) {
        Err(fault) if fault.code.is_about_input() => Meter::run(budget, |meter| {
            if is_declared(text, meter)? {
                Err(fault)
            } else {
                pasted::read(text, settings, fault, meter)
            }
        }),
        document => document,
    }
}

/// Reads the formats that programs save.
pub(super) fn read_saved(text: &[u8], settings: Settings, budget: &Budget) -> Result<Document> {
    let read =
        |settings| Meter::run(budget, |meter| reader_for(text, meter)?(text, settings, meter));
    if !pbm::has_signature(text) {
        return read(settings);
    }
    match Meter::run(budget, |meter| pbm::read(text, settings.clone(), meter)) {
        // `P1` may also be the title of a table.
        Err(fault) if fault.code.is_about_input() => read(settings).or(Err(fault)),
        image => image,
    }
}

/// Whether one line is a whole file, so that it cannot have lost any line breaks that mattered.
pub fn is_whole_line(line: &[u8], budget: &Budget) -> Result<bool> {
    Meter::run(budget, |meter| {
        let cells = meter.trim(line).strip_suffix(b"!").unwrap_or_default();
        let is_rle =
            !cells.is_empty() && !meter.contains(cells, b'!') && rle::is_body(cells, meter);
        Ok(is_rle || pasted::is_whole(line, meter))
    })
}

fn reader_for(text: &[u8], meter: &Meter) -> Result<Reader> {
    let line = telling_line(text, meter)?
        .ok_or_else(|| invalid("The file has no cells: it is empty, or holds only comments."))?;
    declared_by(line).map_or_else(|| guess(text, line, meter), Ok)
}

/// Most files say what they are, at the latest on their first line that is not a comment.
fn telling_line<'a>(text: &'a [u8], meter: &'a Meter) -> Result<Option<Line<'a>>> {
    lines::find(lines(text, meter), |line| is_declaration(line) || has_cells(line))
}

pub(super) fn is_declared(text: &[u8], meter: &Meter) -> Result<bool> {
    Ok(telling_line(text, meter)?.is_some_and(is_declaration))
}

pub(super) fn is_declaration(line: Line) -> bool {
    declared_by(line).is_some()
}

fn declared_by(line: Line) -> Option<Reader> {
    match line.directive("#Life") {
        Some(version) if version.starts_with(b"1.05") => Some(life::read_blocks),
        Some(version) if version.starts_with(b"1.06") => Some(life::read_points),
        _ if line.after("[M2]").is_some() => Some(macrocell::read),
        _ if line.after("#MCell ").is_some() => Some(refuse_mcell),
        _ if rle::is_header(line) => Some(rle::read),
        _ => None,
    }
}

fn has_cells(line: Line) -> bool {
    line.has_content() && !line.starts_with(b'!')
}

/// The format of a file with no header, whose first line that is not a comment is `first`.
fn guess(text: &[u8], first: Line, meter: &Meter) -> Result<Reader> {
    let clues = Clues::gather(text, first, meter)?;
    let picture: Reader = if clues.block_above { life::read_blocks } else { plaintext::read };
    let ends_as_rle = clues.final_bang && !clues.bang_above;
    if plaintext::is_row(first) && !clues.dollar && !ends_as_rle {
        Ok(picture)
    } else if (clues.dollar || clues.final_bang || clues.bang_below)
        && rle::is_body(first.text, meter)
    {
        Ok(rle::read)
    } else if table::has_row(text, meter)? {
        Ok(table::read)
    // Any other file is broken. The reader of the likeliest format gives the best error.
    } else if meter.contains(first.text, 0) {
        Err(unknown(first))
    } else if clues.dollar && pasted::is_title(first) {
        Err(first.locate(invalid(format!(
            "{} is not part of a pattern. If the rest is RLE, it needs a header such as \
             `x = 3, y = 3` to be told from the words above it.",
            quote(first.text)
        ))))
    } else if clues.dollar {
        Ok(rle::read)
    } else if clues.bang_above || clues.picture_row || first.starts_with(b'.') {
        Ok(picture)
    } else {
        Err(unknown(first))
    }
}

#[derive(Default)]
struct Clues {
    /// Above or below the first cells, a line starts with `!`.
    bang_above: bool,
    bang_below: bool,
    /// A `#P` line comes first.
    block_above: bool,
    /// Outside comments, a line has a `$`, ends in `!`, or could be a row of a picture.
    dollar: bool,
    final_bang: bool,
    picture_row: bool,
}

impl Clues {
    fn gather(text: &[u8], first: Line, meter: &Meter) -> Result<Self> {
        let mut clues = Self::default();
        lines::for_each(text, meter, |line| {
            if line.number < first.number {
                clues.bang_above |= line.starts_with(b'!');
                clues.block_above |= line.directive("#P").is_some();
            } else if has_cells(line) {
                clues.dollar |= meter.contains(line.text, b'$');
                clues.final_bang |= line.text.ends_with(b"!");
                clues.picture_row = clues.picture_row || plaintext::is_row(line);
            } else {
                clues.bang_below |= line.starts_with(b'!');
            }
            Ok(())
        })?;
        Ok(clues)
    }
}

fn unknown(first: Line) -> Error {
    let is_wide = first.meter.contains(first.text, 0);
    let hint = if is_wide { " If it is UTF-16, save it as UTF-8." } else { "" };
    first.locate(invalid(format!(
        "{} is not the start of a pattern. lifed reads JSON, a matrix or table of 0 and 1, a \
         picture of `.` and `O`, RLE, macrocell, Life 1.05 or 1.06, or an apgcode.{hint}",
        quote(first.text)
    )))
}

/// Reports an unsupported rule first. Most MCell files have one, and converting would not help.
fn refuse_mcell(text: &[u8], mut settings: Settings, meter: &Meter) -> Result<Document> {
    lines::for_each(text, meter, |line| {
        let rule = line.directive("#GOLLY").or(line.directive("#RULE"));
        rule.map_or(Ok(()), |rule| settings.set_rule(rule, line.number))
    })?;
    Err(invalid("lifed does not read MCell files. Open it in Golly, and save it as RLE."))
}
