//! Writing RLE as Golly does, so that it opens there at the same place and generation.
//!
//! That holds within ±2^31, beyond which Golly wraps coordinates, and for rules without B0.

use crate::cost;
use crate::error::Result;
use crate::format::{Heading, Sink};
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;

const LINE_LENGTH: usize = 70;

/// Writes the cells of `pattern`, which are all inside `area`.
pub fn write(pattern: Pattern, area: Rect, heading: Heading, sink: &mut Sink) -> Result<()> {
    if let Pattern::Tree(tree) = pattern {
        // Refuse a vast file early. Each change of state along a row of a leaf takes a byte.
        let changes = |row: &u16| ((row ^ row >> 1) & 0x7fff).count_ones();
        sink.check(tree.sum(|leaf| leaf.iter().map(changes).sum())?)?;
        // So does each row with a live cell. That catches a solid block, which has no changes.
        sink.check(tree.population()? / area.width().max(1) as u128)?;
    }
    let Heading { rule, suffix, generation } = heading;
    let Point { x, y } = area.corner() - heading.origin();
    sink.put(format!("#CXRLE Pos={x},{y} Gen={generation}\n"))?;
    sink.put(format!("x = {}, y = {}, rule = {rule}{suffix}\n", area.width(), area.height()))?;

    let mut line_length = 0;
    let mut put = |count: i128, tag: &str| {
        let mut digits = itoa::Buffer::new();
        let digits = match count {
            0 => return Ok(()),
            1 => "",
            _ => digits.format(count as u64),
        };
        if line_length + digits.len() >= LINE_LENGTH {
            sink.budget().spend(cost::write::RLE_LINE)?;
            sink.put("\n")?;
            line_length = 0;
        }
        line_length += digits.len() + 1;
        sink.put(digits)?;
        sink.put(tag)
    };
    let mut at = area.corner();
    pattern.for_each_run(|run| {
        if run.start.y > at.y {
            put(run.start.y - at.y, "$")?;
            at.x = area.left;
        }
        put(run.start.x - at.x, "b")?;
        at = run.start + Point::new(run.length, 0);
        put(run.length, "o")
    })?;
    put(1, "!")?;
    sink.put("\n")
}
