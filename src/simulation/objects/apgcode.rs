//! The name that Catagolue and LifeWiki give an object, computed from its cells.

use super::cells::Cells;
use crate::budget::Buffer;
use crate::cost::{self, Work};
use crate::error::{Code, Result};
use crate::geometry::{Orientation, Point, Rect};
use crate::rule::Rule;
use crate::simulation::cycle::Cycle;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP_HEIGHT: i128 = 5;

/// `object` must recur when left alone.
pub fn of(object: &Cells, rule: Rule) -> Result<String> {
    let mut best = Buffer::new(object.budget());
    let cycle = object.cycle(rule, u64::MAX, |phase| {
        for orientation in Orientation::all() {
            let body = encode(phase, orientation)?;
            if best.is_empty() || (body.len(), &*body) < (best.len(), &*best) {
                best = body;
            }
        }
        Ok(())
    })?;
    let Cycle { period, displacement } =
        cycle.ok_or_else(|| Code::Internal.because("An object did not recur alone."))?;
    let body = String::from_utf8_lossy(&best);
    Ok(match (period, displacement) {
        (1, Point::ORIGIN) => format!("xs{}_{body}", object.len()),
        (_, Point::ORIGIN) => format!("xp{period}_{body}"),
        _ => format!("xq{period}_{body}"),
    })
}

/// Strips of five rows joined by `z`, with one digit for each column of a strip.
fn encode(cells: &Cells, orientation: Orientation) -> Result<Buffer<u8>> {
    cells.budget().spend(cost::analysis::ENCODE_CELL * cells.len() as Work)?;
    let oriented = cells.iter().map(|&cell| orientation.cell(cell));
    let corner = Rect::around(oriented.clone()).corner();
    let in_strips = oriented.map(|cell| {
        let Point { x, y } = cell - corner;
        ((y / STRIP_HEIGHT) as u64, x as u64, 1u8 << (y % STRIP_HEIGHT))
    });
    let mut bits = Buffer::collect(in_strips, cells.budget())?;
    bits.try_sort()?;

    let mut body = Buffer::new(cells.budget());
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
