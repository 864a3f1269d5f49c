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

pub(super) fn resembles(text: &[u8]) -> bool {
    split(text).is_some() || is_without_cells(text)
}

pub(super) fn read(mut lines: Lines) -> Result<Content> {
    let (budget, mut cells) = (lines.budget, None);
    while let Some(line) = lines.first(Line::has_content)? {
        if cells.is_some() || !resembles(line.text) {
            let detail =
                format!("{} stands beside the apgcode. Send one code alone.", quote(line.text));
            return Err(line.locate(invalid(detail)));
        }
        cells = Some(read_code(line, budget).map_err(|error| line.locate(error))?);
    }
    let cells = cells.map_or_else(|| TreeBuilder::new(budget).finish(), Ok)?;
    Ok(Content::File(cells, Anchor::Claimed(Rect::default())))
}

/// The kind of object, its population or period, and its cells.
fn split(code: &[u8]) -> Option<(u8, i128, &[u8])> {
    const LONGEST_NUMBER: usize = 30;
    let [b'x' | b'X', kind, rest @ ..] = code else { return None };
    let digits = rest.iter().take(LONGEST_NUMBER).take_while(|byte| byte.is_ascii_digit()).count();
    let kind = Some(kind.to_ascii_lowercase()).filter(|kind| b"spq".contains(kind))?;
    Some((kind, number::integer(&rest[..digits])?, rest[digits..].strip_prefix(b"_")?))
}

/// Catagolue's names for what grows, is too large, or could not be classed.
fn is_without_cells(code: &[u8]) -> bool {
    matches!(code, [b'y', b'l', b'0'..=b'9', ..] | [b'o', b'v', b'_', ..] | [b'z', b'z', b'_', ..])
}

fn read_code(line: Line, budget: &Budget) -> Result<Tree> {
    let Some((kind, number, strips @ [_, ..])) = split(line.text) else {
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

fn read_strips(mut rest: &[u8], budget: &Budget) -> Result<Tree> {
    let (mut cells, mut at) = (TreeBuilder::new(budget), Point::ORIGIN);
    let value = |rest: &[u8], at: usize| char::from(*rest.get(at)?).to_digit(36);
    while let Some(first) = rest.first().map(u8::to_ascii_lowercase) {
        match (first, value(rest, 0), value(rest, 1)) {
            (b'w', ..) => at.x += 2,
            (b'x', ..) => at.x += 3,
            (b'y', _, Some(more)) => (at.x, rest) = (at.x + 4 + i128::from(more), &rest[1..]),
            (b'z', ..) => at = Point::new(0, at.y + STRIP_HEIGHT),
            (_, Some(column @ ..32), _) => {
                let mut live = (0..STRIP_HEIGHT).filter(|y| column >> y & 1 == 1);
                live.try_for_each(|y| cells.add_cell(at + Point::new(0, y)))?;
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

/// The part of a code after its `_`.
pub fn write_strips(
    cells: impl Iterator<Item = Point> + Clone,
    budget: &Budget,
) -> Result<Buffer<u8>> {
    let corner = Rect::around(cells.clone()).corner();
    let in_strips = cells.map(|cell| {
        let Point { x, y } = cell - corner;
        ((y / STRIP_HEIGHT) as u64, x as u64, 1u8 << (y % STRIP_HEIGHT))
    });
    let mut bits = Buffer::collect(in_strips, budget)?;
    bits.sort_unstable();

    let mut body = Buffer::new(budget);
    let (mut strip, mut next_column) = (0, 0);
    for column in bits.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        while strip < column[0].0 {
            body.push(b'z')?;
            (strip, next_column) = (strip + 1, 0);
        }
        push_zeros(&mut body, column[0].1 - next_column)?;
        body.push(DIGITS[column.iter().map(|bit| usize::from(bit.2)).sum::<usize>()])?;
        next_column = column[0].1 + 1;
    }
    Ok(body)
}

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
