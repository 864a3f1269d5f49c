//! Writing RLE as Golly does, so that it opens there at the same place and generation.
//!
//! That holds within ±2^31, beyond which Golly wraps coordinates, and for rules without B0.

use std::hint::select_unpredictable;

use crate::cost;
use crate::error::Result;
use crate::format::shared::document::Heading;
use crate::format::shared::sink::Sink;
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
    let rule = heading.rule_on_surface();
    let generation = heading.generation;
    let Point { x, y } = area.corner() - heading.origin();
    sink.put(format!("#CXRLE Pos={x},{y} Gen={generation}\n"))?;
    sink.put(format!("x = {}, y = {}, rule = {rule}\n", area.width(), area.height()))?;

    let mut lines = LineWriter { sink, line: [0; _], length: 0 };
    let mut at = area.corner();
    pattern.for_each_run(|run| {
        if run.start.y > at.y {
            lines.put((run.start.y - at.y) as u64, b'$')?;
            at.x = area.left;
        }
        lines.put((run.start.x - at.x) as u64, b'b')?;
        at = run.start + Point::new(run.length, 0);
        lines.put(run.length as u64, b'o')
    })?;
    lines.put(1, b'!')?;
    lines.end_line()
}

/// Fills lines with tags, and never parts one from its count.
struct LineWriter<'a> {
    sink: &'a mut Sink,
    /// The line so far. It has room for the spare bytes that [`Self::put`] writes.
    line: [u8; LINE_LENGTH + 2],
    length: usize,
}

impl LineWriter<'_> {
    /// Writes a run: nothing for a count of 0, and only the tag for a count of 1.
    ///
    /// No processor could predict the count, so a short run is always stored as two bytes, of which
    /// only some are kept.
    #[inline(always)]
    fn put(&mut self, count: u64, tag: u8) -> Result<()> {
        if count >= 10 {
            return self.put_long(count, tag);
        }
        let first = select_unpredictable(count == 1, tag, b'0' + count as u8);
        self.claim(count.min(2) as usize)?[..2].copy_from_slice(&[first, tag]);
        Ok(())
    }

    fn put_long(&mut self, count: u64, tag: u8) -> Result<()> {
        let mut digits = itoa::Buffer::new();
        let digits = digits.format(count).as_bytes();
        let room = self.claim(digits.len() + 1)?;
        room[..digits.len()].copy_from_slice(digits);
        room[digits.len()] = tag;
        Ok(())
    }

    /// Takes `bytes` of this line or else of a new one, and returns all from the first of them on.
    #[inline(always)]
    fn claim(&mut self, bytes: usize) -> Result<&mut [u8]> {
        if self.length + bytes > LINE_LENGTH {
            self.end_line()?;
        }
        self.length += bytes;
        Ok(&mut self.line[self.length - bytes..])
    }

    fn end_line(&mut self) -> Result<()> {
        self.sink.budget().spend(cost::write::RLE_LINE)?;
        self.line[self.length] = b'\n';
        self.sink.put(&self.line[..=std::mem::take(&mut self.length)])
    }
}
