//! Apgcodes, such as `xq4_153`: strips of five rows, with a digit for each column of a strip.

use crate::budget::{Budget, Buffer};
use crate::error::{Result, quote};
use crate::format::shared::document::{Anchor, Content, invalid};
use crate::format::shared::lines::{Line, Lines};
use crate::format::shared::number;
use crate::geometry::{Point, Rect};
use crate::pattern::{Tree, TreeBuilder};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP_HEIGHT: i128 = 5;

/// Whether a text starts as an apgcode does, even as one that spells no cells.
pub(super) fn resembles(text: &[u8]) -> bool {
    split(text).is_some() || is_without_cells(text)
}

/// Reads a text that is one apgcode, apart from any comments.
pub(super) fn read(mut lines: Lines) -> Result<Content> {
    let budget = lines.budget;
    let mut cells = None;
    while let Some(line) = lines.first(Line::has_content)? {
        if cells.is_some() || !resembles(line.text) {
            let detail =
                format!("{} stands beside the apgcode. Send one code alone.", quote(line.text));
            return Err(line.locate(invalid(detail)));
        }
        cells = Some(read_code(line, budget).map_err(|error| line.locate(error))?);
    }
    let cells = match cells {
        Some(cells) => cells,
        None => TreeBuilder::new(budget).finish()?,
    };
    Ok(Content::File(cells, Anchor::Claimed(Rect::default())))
}

/// The parts of a code such as `xq4_153`.
struct CodeParts<'a> {
    /// `s` for a still life, `p` for an oscillator, or `q` for a spaceship.
    kind: u8,
    /// The population of a still life, or else the period.
    number: i128,
    /// The cells, which follow the `_`.
    strips: &'a [u8],
}

fn split(code: &[u8]) -> Option<CodeParts<'_>> {
    const LONGEST_NUMBER: usize = 30;
    let [b'x' | b'X', kind, rest @ ..] = code else { return None };
    let kind = kind.to_ascii_lowercase();
    if !b"spq".contains(&kind) {
        return None;
    }
    let digits = rest.iter().take(LONGEST_NUMBER).take_while(|byte| byte.is_ascii_digit()).count();
    let number = number::integer(&rest[..digits])?;
    let strips = rest[digits..].strip_prefix(b"_")?;
    Some(CodeParts { kind, number, strips })
}

/// Whether a code is one of Catagolue's names for what grows, is too large, or could not be
/// classed.
fn is_without_cells(code: &[u8]) -> bool {
    matches!(code, [b'y', b'l', b'0'..=b'9', ..] | [b'o', b'v', b'_', ..] | [b'z', b'z', b'_', ..])
}

fn read_code(line: Line, budget: &Budget) -> Result<Tree> {
    let Some(CodeParts { kind, number, strips: strips @ [_, ..] }) = split(line.text) else {
        return Err(invalid(format!(
            "The apgcode {} does not spell any cells. Send the pattern as RLE.",
            quote(line.text)
        )));
    };
    let cells = read_strips(strips, budget)?;
    let population = cells.population()?;
    if kind == b's' && population != number as u128 {
        return Err(invalid(format!(
            "The apgcode names a still life of {number} cells, but spells {population}. Is it cut \
             short?"
        )));
    }
    Ok(cells)
}

/// Reads the part of a code after its `_`.
fn read_strips(mut rest: &[u8], budget: &Budget) -> Result<Tree> {
    let mut cells = TreeBuilder::new(budget);
    let mut at = Point::ORIGIN;
    let value_of = |digit: u8| char::from(digit).to_digit(36);
    while let Some(first) = rest.first().map(u8::to_ascii_lowercase) {
        match first {
            b'w' => at.x += 2,
            b'x' => at.x += 3,
            b'y' if let Some(more) = rest.get(1).copied().and_then(value_of) => {
                at.x += 4 + i128::from(more);
                rest = &rest[1..];
            }
            b'z' => at = Point::new(0, at.y + STRIP_HEIGHT),
            digit if let Some(column @ ..32) = value_of(digit) => {
                for y in 0..STRIP_HEIGHT {
                    if column >> y & 1 == 1 {
                        cells.add_cell(at + Point::new(0, y))?;
                    }
                }
                at.x += 1;
            }
            _ => {
                return Err(invalid(format!(
                    "{} is not part of an apgcode, which has only digits and letters after its \
                     `_`, and one of those after each `y`.",
                    quote(rest)
                )));
            }
        }
        rest = &rest[1..];
    }
    cells.finish()
}

/// A live cell, by its place among the strips. Cells sort in the order in which a code spells them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct StripCell {
    strip: u64,
    x: u64,
    /// The cell's bit in the digit of its column.
    bit: u8,
}

/// Spells cells as the part of a code after its `_`.
pub fn write_strips(
    cells: impl Iterator<Item = Point> + Clone,
    budget: &Budget,
) -> Result<Buffer<u8>> {
    let corner = Rect::around(cells.clone()).corner();
    let in_strips = cells.map(|cell| {
        let Point { x, y } = cell - corner;
        StripCell { strip: (y / STRIP_HEIGHT) as u64, x: x as u64, bit: 1 << (y % STRIP_HEIGHT) }
    });
    let mut cells = Buffer::collect(in_strips, budget)?;
    cells.sort_unstable();

    let mut body = Buffer::new(budget);
    let mut current_strip = 0;
    let mut next_x = 0;
    for column in cells.chunk_by(|a, b| a.strip == b.strip && a.x == b.x) {
        let StripCell { strip, x, .. } = column[0];
        while current_strip < strip {
            body.push(b'z')?;
            current_strip += 1;
            next_x = 0;
        }
        push_zeros(&mut body, x - next_x)?;
        let digit: u8 = column.iter().map(|cell| cell.bit).sum();
        body.push(DIGITS[usize::from(digit)])?;
        next_x = x + 1;
    }
    Ok(body)
}

/// Spells `count` empty columns.
fn push_zeros(body: &mut Buffer<u8>, mut count: u64) -> Result<()> {
    while count > 0 {
        let run = count.min(39);
        match run {
            1..=3 => body.push(b"0wx"[run as usize - 1])?,
            _ => body.extend(&[b'y', DIGITS[run as usize - 4]])?,
        }
        count -= run;
    }
    Ok(())
}
