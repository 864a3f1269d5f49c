//! A matrix of 0 and 1, straight from text to bits and back.

use super::scanner::Scanner;
use crate::budget::Budget;
use crate::cost;
use crate::error::{Code, Error, Result};
use crate::format::shared::digit_rows;
use crate::format::shared::document::AS_COORDINATES;
use crate::format::shared::number;
use crate::format::shared::sink::Sink;
use crate::geometry::Rect;
use crate::pattern::{Grid, GridBuilder};

/// The rows of a matrix, up to the first ragged one.
pub struct Rows {
    packed: Grid,
    ragged: Option<RaggedRow>,
}

/// A row whose length is not that of the first row.
struct RaggedRow {
    y: usize,
    error: Error,
}

impl Rows {
    pub fn of_grid(packed: Grid) -> Self {
        Self { packed, ragged: None }
    }

    /// The board, if it is rectangular.
    pub fn into_rectangle(self) -> Result<Grid> {
        match self.ragged {
            Some(RaggedRow { y, error }) => {
                Err(error.prefaced(&format!("Row {y}:")).at(format!("/board/{y}")))
            }
            None => Ok(self.packed),
        }
    }
}

/// What the scanner found in a matrix.
pub struct ScannedBoard {
    /// The rows, or the first fault of a cell or of the syntax.
    pub rows: Result<Rows>,
    /// The length of the matrix in bytes. It is known only if the matrix has no fault at all, and
    /// only then is its syntax sure to be JSON.
    pub length: Option<usize>,
}

/// Reads the matrix at the start of `text`, up to its first fault. This fails only if the budget
/// runs out.
pub fn read(text: &[u8], budget: &Budget) -> Result<ScannedBoard> {
    let mut scanner = Scanner { rest: text };
    match read_rows(&mut scanner, budget) {
        Err(error) if !error.code.is_about_request() => Err(error),
        Ok(rows) if rows.ragged.is_none() => {
            Ok(ScannedBoard { rows: Ok(rows), length: Some(text.len() - scanner.rest.len()) })
        }
        faulty => Ok(ScannedBoard { rows: faulty, length: None }),
    }
}

fn read_rows(scanner: &mut Scanner, budget: &Budget) -> Result<Rows> {
    let mut rows = GridBuilder::new(budget);
    let not_an_array = |name: &str, value: Scanner| {
        Code::InvalidRequest.because(format!(
            "{name} is {}, but a board is an array of rows, such as [[0,1],[1,0]].",
            value.describe()
        ))
    };
    if !scanner.take(b'[') {
        return Err(not_an_array("`board`", *scanner).at("/board"));
    }
    let mut more = !scanner.take(b']');
    while more {
        let (_, y) = rows.position();
        let left_before = scanner.rest.len();
        if !scanner.take(b'[') {
            return Err(not_an_array(&format!("Row {y}"), *scanner).at(format!("/board/{y}")));
        }
        if !scanner.take(b']') {
            read_cells(scanner, &mut rows)?;
        }
        budget.spend(cost::read::line(left_before - scanner.rest.len()))?;
        match rows.end_row() {
            Err(error) if error.code == Code::NotRectangular => {
                return Ok(Rows { packed: rows.finish(), ragged: Some(RaggedRow { y, error }) });
            }
            ended => ended?,
        }
        more = scanner.take(b',');
        if !more && !scanner.take(b']') {
            return Err(not_an_array("`board`", *scanner));
        }
    }
    Ok(Rows::of_grid(rows.finish()))
}

/// Reads the cells of a row, and its closing bracket.
fn read_cells(scanner: &mut Scanner, rows: &mut GridBuilder) -> Result<()> {
    match scanner.rest.get(2) {
        Some(b' ') => read_octets::<3>(scanner, rows)?,
        _ => read_octets::<2>(scanner, rows)?,
    }
    loop {
        let value = scanner.rest;
        let live = read_cell(scanner);
        let is_last = !scanner.take(b',');
        match live {
            Some(live) if !is_last || scanner.take(b']') => rows.push(live.into(), 1)?,
            _ => return Err(invalid_cell(Scanner { rest: value }, rows.position())),
        }
        if is_last {
            return Ok(());
        }
    }
}

/// Passes a value, and returns its state if it is a cell.
#[inline]
fn read_cell(scanner: &mut Scanner) -> Option<bool> {
    // A lone digit, read without a branch on its value, which no processor could predict.
    if let text @ [digit @ b'0'..=b'1', b',' | b']', ..] = scanner.skip_blanks() {
        scanner.rest = &text[1..];
        return Some(*digit == b'1');
    }
    match scanner.scalar()? {
        b"true" => Some(true),
        b"false" => Some(false),
        text => number::bit(text),
    }
}

/// The error for a `value` that is no cell, in column `x` of row `y`.
#[cold]
fn invalid_cell(mut value: Scanner, (x, y): (usize, usize)) -> Error {
    let detail = format!("Row {y}, column {x} is {}, but a cell is 0 or 1.", value.describe());
    let error = Code::InvalidCell.because(detail).at(format!("/board/{y}/{x}"));
    let is_integer = value.scalar().and_then(number::integer).is_some();
    let is_in_a_pair = match x {
        0 => value.take(b',') && value.scalar().is_some() && value.take(b']'),
        1 => value.take(b']'),
        _ => false,
    };
    if is_integer && is_in_a_pair { error.followed_by(AS_COORDINATES) } else { error }
}

/// Reads eight cells at a time, while each takes `CELL_BYTES` bytes: `0,` or Python's `0, `.
///
/// Eight cells fill `CELL_BYTES` words. An XOR with the text of eight dead cells must leave only
/// the low bit of each digit. One multiplication for each word gathers those bits into a byte.
#[inline]
fn read_octets<const CELL_BYTES: usize>(
    scanner: &mut Scanner,
    rows: &mut GridBuilder,
) -> Result<()> {
    let layout = const { OctetLayout::<CELL_BYTES>::new() };
    let (words, _) = scanner.rest.as_chunks::<8>();
    let (octets, _) = words.as_chunks::<CELL_BYTES>();
    let mut count = 0;
    let mut word = 0;
    for octet in octets {
        let Some(cells) = layout.cells(octet) else { break };
        word |= cells << (count % 64);
        count += 8;
        if count % 64 == 0 {
            rows.push(std::mem::take(&mut word), 64)?;
        }
    }
    scanner.rest = &scanner.rest[count * CELL_BYTES..];
    rows.push(word, count % 64)
}

/// Masks for the text of eight cells, one for each word of that text.
struct OctetLayout<const CELL_BYTES: usize> {
    /// The text of eight dead cells.
    dead: [u64; CELL_BYTES],
    /// The low bit of each digit.
    digits: [u64; CELL_BYTES],
    /// A factor that moves the digit of cell n to bit 56 + n.
    gather: [u64; CELL_BYTES],
}

impl<const CELL_BYTES: usize> OctetLayout<CELL_BYTES> {
    const fn new() -> Self {
        let mut layout =
            Self { dead: [0; CELL_BYTES], digits: [0; CELL_BYTES], gather: [0; CELL_BYTES] };
        let mut byte = 0;
        while byte < 8 * CELL_BYTES {
            let word = byte / 8;
            let bit = byte % 8 * 8;
            layout.dead[word] |= (b"0, "[byte % CELL_BYTES] as u64) << bit;
            if byte % CELL_BYTES == 0 {
                layout.digits[word] |= 1 << bit;
                layout.gather[word] |= 1 << (56 + byte / CELL_BYTES - bit);
            }
            byte += 1;
        }
        layout
    }

    /// The eight cells that `text` spells, as bits, unless it has anything else in it.
    #[inline(always)]
    fn cells(&self, text: &[[u8; 8]; CELL_BYTES]) -> Option<u64> {
        let mut strays = 0;
        let mut cells = 0;
        for (at, &word) in text.iter().enumerate() {
            let live = u64::from_le_bytes(word) ^ self.dead[at];
            strays |= live & !self.digits[at];
            cells |= live.wrapping_mul(self.gather[at]);
        }
        (strays == 0).then_some(cells >> 56)
    }
}

/// The length in bytes of a board of this size, without its outer brackets.
pub fn length(area: Rect) -> u128 {
    // A row has two brackets and a comma where CSV has a line break.
    digit_rows::length(area).saturating_add(2 * area.height() as u128)
}

pub fn write(grid: &Grid, sink: &mut Sink) -> Result<()> {
    sink.reserve(length(grid.area()))?;
    let mut rows = digit_rows::RowWriter::new();
    sink.put("[")?;
    for y in 0..grid.height() {
        sink.put(if y == 0 { "[" } else { ",[" })?;
        rows.write(grid, y, sink)?;
        sink.put("]")?;
    }
    sink.put("]")
}
