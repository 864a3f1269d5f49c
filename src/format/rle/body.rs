//! The cells of an RLE file: tags with counts, among blanks and line breaks that mean nothing.

use super::short_runs::{self, ShortRuns};
use crate::budget::Budget;
use crate::error::{Result, quote};
use crate::format::shared::document::{Settings, invalid};
use crate::format::shared::lines::{Line, span};
use crate::geometry::{MAX_COORDINATE, Point, Rect, out_of_range};
use crate::pattern::{RowBuilder, Tree};

/// Whether a line could be the cells of a file with no header. Words such as `oops!` are made of
/// tags too, so the rarer tags need a count or a `$` beside them.
pub fn is_body(line: &[u8]) -> bool {
    let is_common = |tag: u8| b"boBOA.".contains(&tag) || tag.is_ascii_whitespace();
    let is_rare = |tag| matches!(tag, b'A'..=b'X' | b'p'..=b'z');
    let is_structure = |tag: u8| tag == b'$' || tag.is_ascii_digit();
    let tags = &line[..memchr::memchr(b'!', line).unwrap_or(line.len())];
    let has_structure = tags.iter().copied().any(is_structure);
    tags.iter()
        .copied()
        .all(|tag| is_common(tag) || is_structure(tag) || (has_structure && is_rare(tag)))
}

/// Reads the cells, up to the `!`. `claimed` is the rectangle in which the header puts them.
pub fn read<'a>(
    lines: impl Iterator<Item = Result<Line<'a>>> + Clone,
    claimed: Rect,
    settings: &Settings,
    budget: &Budget,
) -> Result<Tree> {
    let mut decoder = Decoder {
        settings,
        in_capitals: !settings.is_annotated() && is_in_capitals(lines.clone())?,
        cells: RowBuilder::new(budget)?,
        claimed,
        at: claimed.corner(),
        count: None,
        prefix: None,
    };
    let mut last_line = None;
    let mut has_end = false;
    for line in lines {
        let line = line?;
        last_line = Some(line);
        has_end = decoder.read(line).map_err(|error| line.locate(error))?;
        if has_end {
            break;
        }
    }
    decoder.finish(has_end).map_err(|error| match last_line {
        Some(line) => line.locate(error),
        None => error,
    })
}

/// Whether `B` and `O` are `b` and `o` in capitals, and not states 2 and 15. They are if the file
/// has an `O` and no other states, since no program would write only those two.
fn is_in_capitals<'a>(lines: impl Iterator<Item = Result<Line<'a>>>) -> Result<bool> {
    let mut has_live = false;
    for line in lines {
        let text = line?.text;
        let undecided = span(text, |tag| {
            has_live |= tag == b'O';
            matches!(tag, b'B' | b'O') || !(tag.is_ascii_alphabetic() || matches!(tag, b'.' | b'!'))
        });
        if let Some(&tag) = text.get(undecided) {
            return Ok(tag == b'!' && has_live);
        }
    }
    Ok(has_live)
}

/// The cells of a file so far, and the part of a run that has been read.
struct Decoder<'a> {
    settings: &'a Settings,
    /// Whether `B` and `O` stand for `b` and `o`.
    in_capitals: bool,
    cells: RowBuilder,
    claimed: Rect,
    /// Where the next run starts.
    at: Point,
    /// Digits whose tag is yet to come, maybe on the next line.
    count: Option<i128>,
    /// A letter from `p` to `y`: the start of a state above 24 if a capital follows, else live.
    prefix: Option<u8>,
}

impl Decoder<'_> {
    /// Reads one line, and says whether it ended the pattern.
    fn read(&mut self, line: Line) -> Result<bool> {
        let mut rest = line.text;
        while let &[tag, ref after @ ..] = rest {
            let from_tag = rest;
            if self.add_short_runs(&mut rest)? {
                continue;
            }
            rest = after;
            if tag.is_ascii_whitespace() {
                continue;
            }
            if !matches!(tag, b'A'..=b'X') {
                self.add_lone_prefix()?;
            }
            match tag {
                b'0'..=b'9' => {
                    let count = 10 * self.count.unwrap_or(0) + i128::from(tag - b'0');
                    if count > 4 * MAX_COORDINATE {
                        return Err(out_of_range().on_line(line.number));
                    }
                    self.count = Some(count);
                }
                b'b' | b'.' => self.add(0)?,
                b'o' | b'z' => self.add(1)?,
                b'$' => self.at = Point::new(self.claimed.left, self.at.y + self.take_count()?),
                b'!' => return Ok(true),
                b'B' | b'O' if self.in_capitals => self.add((tag == b'O').into())?,
                b'A'..=b'X' => {
                    let high = self.prefix.take().map_or(0, |prefix| u32::from(prefix - b'o'));
                    self.add(24 * high + u32::from(tag - b'A') + 1)?;
                }
                b'p'..=b'y' => self.prefix = Some(tag),
                _ => {
                    return Err(invalid(format!(
                        "{} is not RLE, which has counts, `b` for dead, `o` for live, `$` for a \
                         new row and `!` at the end.",
                        quote(from_tag)
                    )));
                }
            }
        }
        Ok(false)
    }

    /// Passes any short runs that start `text`, and says whether there were some.
    #[inline]
    fn add_short_runs(&mut self, text: &mut &[u8]) -> Result<bool> {
        if self.count.is_some() || self.prefix.is_some() {
            return Ok(false);
        }
        let ShortRuns { cells, width } = short_runs::take(text);
        if cells != 0 {
            self.cells.add_bits(self.at, cells)?;
        }
        self.at.x += i128::from(width);
        Ok(width > 0)
    }

    /// The cells, unless the file seems to be cut short. `has_end` says whether its `!` came.
    fn finish(mut self, has_end: bool) -> Result<Tree> {
        self.add_lone_prefix()?;
        let cells = self.cells.finish()?;
        let rows = self.at.y - self.claimed.top + i128::from(self.at.x > self.claimed.left);
        // Some files have a stray count before their `!`. A count with no cells at all before it is
        // more likely a row of digits.
        if let Some(count) = self.count
            && (!has_end || cells.root().id.is_empty())
        {
            return Err(invalid(format!(
                "The count {count} has no cell after it. Is the file cut short?"
            )));
        }
        if !has_end && rows < self.claimed.height() {
            return Err(invalid(format!(
                "The file is cut off: it has {rows} of the {} rows that its header gives. If it is \
                 whole, end it with `!`.",
                self.claimed.height()
            )));
        }
        Ok(cells)
    }

    /// Adds a run of live cells for a letter from `p` to `y` that no capital has followed.
    #[inline]
    fn add_lone_prefix(&mut self) -> Result<()> {
        if self.prefix.take().is_some() {
            self.add(1)?;
        }
        Ok(())
    }

    /// Adds a run of cells in `state`, as long as the count before it.
    #[inline]
    fn add(&mut self, state: u32) -> Result<()> {
        let count = self.take_count()?;
        if self.settings.is_live(state)? {
            self.cells.add_run(self.at, count)?;
        }
        self.at.x += count;
        Ok(())
    }

    /// Uses up the count before a tag, which is 1 if there is none.
    #[inline]
    fn take_count(&mut self) -> Result<i128> {
        match self.count.take() {
            Some(0) => {
                Err(invalid("A count is 0, which programs read differently. Leave that run out."))
            }
            count => Ok(count.unwrap_or(1)),
        }
    }
}
