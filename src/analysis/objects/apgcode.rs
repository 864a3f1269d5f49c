//! The name that Catagolue and LifeWiki give an object, computed from its cells.

use super::cells::Cells;
use crate::budget::Buffer;
use crate::cost::{self, Work};
use crate::error::{Code, Result};
use crate::format::apgcode::write_strips;
use crate::geometry::{Orientation, Point};
use crate::rule::Rule;
use crate::simulation::Cycle;

/// The apgcode of an `object`, which must recur when it is left alone.
pub fn of(object: &Cells, rule: Rule) -> Result<String> {
    let mut best = Buffer::new(object.budget());
    let cycle = object.cycle(rule, u64::MAX, usize::MAX, |phase| {
        for orientation in Orientation::all() {
            phase.budget().spend(cost::analysis::ENCODE_CELL * phase.len() as Work)?;
            let body =
                write_strips(phase.iter().map(|&cell| orientation.cell(cell)), phase.budget())?;
            // The shortest code wins, and then the first in alphabetical order.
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
